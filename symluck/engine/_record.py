"""How a derived bound was made."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, Self

from symluck._symbolic import frozen, thawed


@dataclass(frozen=True)
class Step:
    """The last operation that made a bound. Its premises hold the earlier ones; a bound that was declared has none.

    `rule` is the operation's name, `premises` are the bounds that it was applied to, and `given` holds whatever else
    an explanation needs, as SymPy expressions or tuples of them. Pickles store the rule's name and the keys.
    """

    rule: str
    premises: tuple[Any, ...]
    given: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "given", MappingProxyType(dict(self.given)))

    def stored(self) -> tuple[Any, ...]:
        """Plain data, for a bound's pickle."""
        return self.rule, self.premises, {name: frozen(value) for name, value in self.given.items()}

    @classmethod
    def restored(cls, rule: str, premises: tuple[Any, ...], given: Mapping[str, Any]) -> Self:
        """The inverse of `stored`."""
        return cls(rule, premises, {name: thawed(value) for name, value in given.items()})
