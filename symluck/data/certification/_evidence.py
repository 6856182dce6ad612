"""What a method of certification hands back."""

from dataclasses import dataclass
from typing import Any

from symluck.data._inputs import Indices
from symluck.data.geometry import MarginQuantities


@dataclass(frozen=True, eq=False)
class Evidence:
    """A model, its rows, and the counts to put in the named bound beside δ. Unless they give m, it is all the rows."""

    model: Any
    indices: Indices
    bound: str
    counts: dict[str, int]
    training_errors: int
    assumptions: tuple[str, ...]
    notes: tuple[str, ...] = ()
    quantities: MarginQuantities | None = None
