"""A statement with its proof, the report on checking it, and the registry of the derivations that can be cited."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import sympy
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from symluck._symbolic import as_expression
from symluck._text import UnknownName, quoted
from symluck.errors import DomainError
from symluck.numerics.arithmetic import with_flint_lock
from symluck.proofs import rendering
from symluck.proofs._checker import Cited, check, check_by_id
from symluck.proofs._proof import CheckResult, Outcome
from symluck.proofs._registry import Registry, suggest_id
from symluck.proofs._steps import Cases, Chain, ConditionsLike, Proposition, read_text, set_fields
from symluck.proofs._theorem import OUTSIDE, Theorem, one_or_many

_Part: TypeAlias = Chain | Cases | str
_Example: TypeAlias = Mapping[str, object] | Mapping[Symbol, object] | Iterable[tuple[str | Symbol, object]]


@dataclass(frozen=True, init=False, repr=False)
class Derivation(Theorem):
    """A statement together with its proof. Nothing is checked until you call `check`.

    It prints as text, renders as mathematics in Jupyter, and gives LaTeX through `latex`.

    Parameters
    ----------
    statement : sympy.Rel
        What is claimed.
    parts : list of Chain, Cases or str
        The proof, in order. One chain must run from one side of the statement to the other, and it may use what
        earlier parts have proved. A string is an argument in words, and is reported as not checked.
    hypotheses : sympy.Rel or list of sympy.Rel, optional
        The conditions under which the statement is claimed. ``Eq(symbol, formula)`` is a definition. A printout omits
        any that follows directly from the others, or that shares no symbol with the derivation.
    assumptions : str or list of str, optional
        Further conditions, in words. They are printed and never checked.
    id, title, source, note : str, optional
        A short name, a heading, where the result is published, and a remark.
    verdict : str, optional
        For a published result: ``"holds"``, ``"repaired"`` or ``"corrected"``.
    example : dict, optional
        Values that meet the hypotheses. Give them if the checker reports that it found none.
    uses : list of str, optional
        The ids of results on which the argued steps rely. They must pass their own checks.
    formula : sympy.Expr, optional
        The formula that the derivation arrives at, if its purpose is to find one.

    Raises
    ------
    DomainError
        If an argument is not of the kind described.

    Examples
    --------
    >>> from symluck.proofs import Chain, Derivation
    >>> from sympy import sqrt
    >>> from symluck.symbols import m
    >>> chain = Chain(1 / m).symbolic("<=", 1 / sqrt(m), "as m >= 1")
    >>> Derivation(1 / m <= 1 / sqrt(m), [chain], hypotheses=[m >= 1]).check().ok
    True
    >>> Derivation(1 / m <= 1 / sqrt(m), [chain]).check().ok
    False
    """

    parts: tuple[_Part, ...]
    verdict: str
    note: str
    example: tuple[tuple[str, Expr], ...]
    uses: tuple[str, ...]
    formula: Expr | None = None
    _proposition: Proposition | None = field(default=None, init=False)

    def __init__(
        self,
        statement: Boolean,
        parts: _Part | Sequence[_Part] = (),
        *,
        hypotheses: ConditionsLike = (),
        assumptions: str | Sequence[str] = (),
        id: str = "derivation",
        title: str = "",
        source: str = "",
        verdict: str = "",
        note: str = "",
        example: _Example = (),
        uses: str | Sequence[str] = (),
        formula: Expr | None = None,
    ) -> None:
        super().__init__(statement, hypotheses=hypotheses, assumptions=assumptions, id=id, title=title, source=source)
        set_fields(
            self,
            parts=tuple(map(_read_part, one_or_many(parts))),
            verdict=read_text(verdict, "verdict"),
            note=read_text(note, "note"),
            example=_read_example(example),
            uses=tuple(read_text(name, "an id in uses") for name in one_or_many(uses)),
            formula=formula,
        )

    def __setstate__(self, state: list[tuple[str, object]] | dict[str, object]) -> None:
        super().__setstate__(state)
        # In format 1, SymPy evaluates relations as they are unpickled. A library result is restored from the library.
        if isinstance(state, dict) and self.id in RESULTS:
            evaluated = state["statement"] is sympy.true or state["hypotheses"] != self.hypotheses
            if evaluated and _skeleton(self) == _skeleton(original := RESULTS[self.id]):
                set_fields(self, **vars(original))

    @property
    def rests_on(self) -> tuple[str, ...]:
        """The ids of the results and outside theorems that its steps cite, or that its argued steps use.

        Examples
        --------
        >>> import symluck as sl
        >>> sl.results["corollary-29"].rests_on
        ('corollary-28',)
        """
        return self._proof.rests_on

    def check(self) -> "Report":
        """Check every step, every result that a step cites, and that the steps imply the statement.

        Returns
        -------
        Report
            True if the derivation passes. A step that is wrong or unproved is reported there, and raises nothing.

        Examples
        --------
        >>> import symluck as sl
        >>> sl.results["lemma-18"].check().ok
        True
        """
        result = check(self._proof, resolve)
        return Report(self, result.steps, result.problems, result.argued_in)

    @with_flint_lock
    def latex(self, *, checks: bool = False) -> str:
        """Typeset the statement and its proof for a paper.

        Parameters
        ----------
        checks : bool, default False
            Run `check`, and mark each step with how it was checked.

        Returns
        -------
        str
            LaTeX in ASCII, which needs only ``amsmath``.

        Examples
        --------
        >>> import symluck as sl
        >>> "Proof." in sl.results["lemma-18"].latex()
        True
        """
        return rendering.as_latex(self._proof, check(self._proof, resolve) if checks else None)


def stated_as(proposition: Proposition, derivation: Derivation) -> Derivation:
    """Make a new derivation print as this proposition, with its proof in prose."""
    set_fields(derivation, _proposition=proposition)
    return derivation


RESULTS: Registry[Derivation] = Registry("result")


def check_results(ids: Sequence[str]) -> Iterator["Report"]:
    """The reports on some of the library's results, in turn."""
    for key, result in zip(ids, check_by_id(ids, resolve), strict=True):
        yield Report(RESULTS[key], result.steps, result.problems, result.argued_in)


def summary_of(report: "Report") -> str:
    """The sentences that end a report: its problems, and how many steps there were of each kind."""
    return "\n".join(rendering.summary(report.derivation._proof, report._result))


def resolve(source: object) -> Cited:
    """The theorem that a step cites."""
    if isinstance(source, Derivation):
        return Cited(source._proof, trusted=False)
    if isinstance(source, Theorem) and source.id in OUTSIDE:
        registered = OUTSIDE[source.id]
        if (source.statement, source.hypotheses) == (registered.statement, registered.hypotheses):
            return Cited(registered._proof, trusted=True)
    if isinstance(source, str) and source in OUTSIDE:
        return Cited(OUTSIDE[source]._proof, trusted=True)
    if isinstance(source, str) and source in RESULTS:
        return Cited(RESULTS[source]._proof, trusted=False)
    suggestion = suggest_id(source, [*RESULTS, *OUTSIDE])
    raise UnknownName(f"there is no result or outside theorem {quoted(source)}.{suggestion}")


def _read_part(part: object) -> _Part:
    if not isinstance(part, Chain | Cases | str):
        raise DomainError(
            f"each part of a derivation must be a Chain, Cases or an argument in words, got {quoted(part)}"
        )
    return part


def _read_example(example: _Example) -> tuple[tuple[str, Expr], ...]:
    try:
        pairs = list(example.items()) if isinstance(example, Mapping) else list(dict(example).items())
    except (TypeError, ValueError):
        raise DomainError(f"example must map symbols or names to numbers, got {quoted(example)}") from None
    values = tuple((str(name), as_expression(value, str(name), as_written=True)) for name, value in pairs)
    if any(value.free_symbols for _, value in values):
        raise DomainError("the values in example must be numbers")
    return values


def _skeleton(derivation: Derivation) -> tuple[str, list[list[tuple[str, str]]]]:
    """The verdict, and the relation and kind of each step: what neither unpickling nor rewording can change."""
    chains = derivation._proof.chains
    return derivation.verdict, [[(step.sign, step.how) for step in chain.steps] for chain in chains]


@dataclass(frozen=True, repr=False)
class Report:
    """The result of `Derivation.check`. It is true only if no step failed and the steps imply the statement.

    It prints as the derivation, with the outcome beside each step.

    Attributes
    ----------
    derivation : Derivation
        What was checked.
    steps : tuple
        One outcome for each step, with the attributes ``claim``, ``how``, ``ok``, ``reason`` and ``detail``.
    problems : tuple of str
        The faults that do not belong to a single step.
    argued_in : tuple of str
        The ids of the derivations, among this one and those that it rests on, that have argued steps.

    Examples
    --------
    >>> import symluck as sl
    >>> report = sl.results["corollary-29"].check()
    >>> bool(report), report.argued_in
    (True, ('corollary-28', 'theorem-27'))
    """

    derivation: Derivation
    steps: tuple[Outcome, ...]
    problems: tuple[str, ...]
    argued_in: tuple[str, ...]

    @property
    def ok(self) -> bool:
        """Whether the derivation passes. It may still rest on argued steps: see ``argued_in``.

        Examples
        --------
        >>> import symluck as sl
        >>> sl.results["lemma-18"].check().ok
        True
        """
        return self._result.ok

    def __bool__(self) -> bool:
        return self.ok

    @property
    def counts(self) -> dict[str, int]:
        """The number of steps of each kind.

        Examples
        --------
        >>> import symluck as sl
        >>> sl.results["lemma-18"].check().counts
        {'symbolic': 6, 'exhaustive': 0, 'cited': 0, 'argued': 0}
        """
        return self._result.counts

    def as_dict(self) -> dict[str, Any]:
        """Give the report as data for JSON, as ``symluck check --json`` prints it.

        Returns
        -------
        dict
            With the keys ``id``, ``verdict``, ``ok``, ``steps`` and ``problems``.

        Examples
        --------
        >>> import symluck as sl
        >>> sl.results["lemma-18"].check().as_dict()["steps"][0]["how"]
        'symbolic'
        """
        keys = ("claim", "how", "ok", "reason", "detail")
        return {
            "id": self.derivation.id,
            "verdict": self.derivation.verdict,
            "ok": self.ok,
            "steps": [{key: getattr(step, key) for key in keys} for step in self.steps],
            "problems": list(self.problems),
        }

    @property
    def _result(self) -> CheckResult:
        return CheckResult(self.steps, self.problems, self.argued_in)

    def __repr__(self) -> str:
        return rendering.as_text(self.derivation._proof, self._result)

    def _repr_markdown_(self) -> str:
        return rendering.as_markdown(self.derivation._proof, self._result)
