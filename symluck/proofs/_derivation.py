"""A statement, and a statement together with the steps that lead to it."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

import sympy

from symluck._symbolic import Formula, as_conditions, as_expression, as_relation, substitute, variables
from symluck._text import UnknownName, quoted, unknown_parameter
from symluck.errors import DomainError
from symluck.numerics.arithmetic import exclusive
from symluck.proofs import _render
from symluck.proofs._checker import check
from symluck.proofs._report import Report
from symluck.proofs._shelves import OUTSIDE, RESULTS, advice
from symluck.proofs._steps import AsWritten, Cases, Chain, read_text, settle


@dataclass(frozen=True, repr=False)
class Theorem(AsWritten):
    """A relation that holds under `hypotheses` (SymPy relations) and `assumptions` (words)."""

    statement: Formula
    _: KW_ONLY
    hypotheses: Any = ()
    assumptions: Any = ()
    id: str = "derivation"
    title: str = ""
    source: str = ""

    def __post_init__(self) -> None:
        for name in ("id", "title", "source"):
            read_text(getattr(self, name), name)
        words = self.assumptions if isinstance(self.assumptions, list | tuple) else (self.assumptions,)
        settle(
            self,
            statement=as_relation(self.statement, "the statement", as_written=True),
            hypotheses=as_conditions(self.hypotheses, "a hypothesis", as_written=True),
            assumptions=tuple(read_text(text, "an assumption") for text in words),
        )

    def at(self, /, **values: object) -> Formula:
        """The statement with these values for its parameters. Only citing it checks the hypotheses."""
        return substitute(self.statement, self._bind(values), as_written=True)

    def _bind(self, values: Mapping[str, object]) -> dict[Formula, Formula]:
        symbols = variables(self.statement, *self.hypotheses)
        names = [symbol.name for symbol in symbols]
        for name in values:
            if name not in names:
                raise unknown_parameter(self.id, name, names)
        return {s: as_expression(values[s.name], s.name, as_written=True) for s in symbols if s.name in values}

    def __setstate__(self, state: Any) -> None:
        super().__setstate__(state)
        # Format 1 let SymPy decide relations as they were opened. For our own results the library has them whole.
        shelf = RESULTS if isinstance(self, Derivation) else OUTSIDE
        if isinstance(state, dict) and self.id in shelf and sympy.true in (state["statement"], *state["hypotheses"]):
            ours = shelf[self.id]
            if all(state[name] == getattr(ours, name) for name in ("title", "source", "assumptions")):
                settle(self, **vars(ours))

    def __repr__(self) -> str:
        return _render.as_text(self)

    def _repr_markdown_(self) -> str:
        return _render.as_markdown(self)


@dataclass(frozen=True, repr=False)
class Derivation(Theorem):
    """A statement, its hypotheses, and the chains and cases that establish it. Nothing is checked until `check`.

    One chain must run from one side of the statement to the other. A part that is text is an argued step, and `uses`
    names the results that argued steps lean on. `example` gives values that meet the hypotheses, where the checker
    cannot find any by itself. `formula` is the sample complexity that it derives, if it derives one.

    >>> from sympy import sqrt
    >>> from symluck.symbols import m
    >>> chain = Chain(1 / m).symbolic("<=", 1 / sqrt(m), "as m >= 1")
    >>> Derivation(1 / m <= 1 / sqrt(m), [chain], hypotheses=[m >= 1]).check().ok
    True
    >>> Derivation(1 / m <= 1 / sqrt(m), [chain]).check().ok
    False
    """

    parts: Any = ()
    _: KW_ONLY
    verdict: str = ""
    note: str = ""
    example: Any = ()
    uses: Any = ()
    formula: Any = None

    def __post_init__(self) -> None:
        super().__post_init__()
        parts = tuple(self.parts) if isinstance(self.parts, list | tuple) else (self.parts,)
        for part in parts:
            if not isinstance(part, Chain | Cases | str):
                raise DomainError(
                    f"each part of a derivation must be a Chain, Cases or an argument in words, got {quoted(part)}"
                )
        for name in ("verdict", "note"):
            read_text(getattr(self, name), name)
        try:
            pairs = dict(self.example).items()
        except (TypeError, ValueError):
            raise DomainError(f"example must map symbols or names to numbers, got {quoted(self.example)}") from None
        example = tuple((str(name), as_expression(value, str(name), as_written=True)) for name, value in pairs)
        if any(value.free_symbols for _, value in example):
            raise DomainError("the values in example must be numbers")
        uses = self.uses if isinstance(self.uses, list | tuple) else (self.uses,)
        settle(self, parts=parts, example=example, uses=tuple(read_text(name, "an id in uses") for name in uses))

    @property
    def rests_on(self) -> tuple[str, ...]:
        """The ids of the results and outside theorems that its steps cite, or that its argued steps use."""
        steps = (step for part in self.parts if isinstance(part, Chain) for step in part.steps if step.how == "cited")
        return tuple(dict.fromkeys([*map(_render.cited_name, steps), *self.uses]))

    def check(self) -> Report:
        """Check every step, and every result that a step cites."""
        return check(self, resolve)

    @exclusive
    def latex(self) -> str:
        """The statement and its steps in LaTeX, in ASCII and for amsmath, with the reason under each step."""
        return _render.as_latex(self)


def resolve(source: object) -> tuple[Theorem, bool]:
    """What a step cites, and whether it is an outside theorem."""
    if isinstance(source, Derivation):
        return source, False
    if isinstance(source, Theorem) and source.id in OUTSIDE and source == OUTSIDE[source.id]:
        return source, True
    if isinstance(source, str) and source in OUTSIDE:
        return OUTSIDE[source], True
    if isinstance(source, str) and source in RESULTS:
        return RESULTS[source], False
    raise UnknownName(f"there is no result or outside theorem {quoted(source)}.{advice(source, [*RESULTS, *OUTSIDE])}")
