"""The parts that a derivation is made of: chains of steps, and finite cases."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice
from math import prod
from typing import Literal, TypeAlias, cast

from sympy import Basic, Expr, Indexed, Symbol, true
from sympy.logic.boolalg import Boolean

from symluck._symbolic import (
    Relation,
    as_conditions,
    as_expression,
    as_relation,
    from_tuples,
    relation,
    to_tuples,
    variables,
)
from symluck._text import quoted
from symluck.errors import DomainError

Kind = Literal["symbolic", "exhaustive", "cited", "argued"]
KINDS: tuple[Kind, ...] = ("symbolic", "exhaustive", "cited", "argued")

# What the constructors accept. Text is read as a number, and never as a formula.
ExprLike: TypeAlias = Expr | Fraction | float | str
ConditionsLike: TypeAlias = Boolean | Iterable[Boolean | Iterable[Boolean]]
_RangesLike: TypeAlias = (
    Mapping[Symbol, Iterable[object]] | Mapping[str, Iterable[object]] | Iterable[tuple[Symbol | str, Iterable[object]]]
)
_Ranges: TypeAlias = tuple[tuple[Symbol | str, tuple[object, ...]], ...]
# The fields of a MonotoneStep, as plain tuples so that they can be pickled.
_Movement: TypeAlias = tuple[Expr, tuple[tuple[Expr, Expr, Expr], ...]]

_SIGNS = {"=": "==", "==": "==", "<": "<", ">": ">", "<=": "<=", ">=": ">=", "≤": "<=", "≥": ">="}
_MAX_CASES = 20_000


def read_text(value: object, role: str) -> str:
    if not isinstance(value, str):
        raise DomainError(f"{role} must be text, got {quoted(value)}")
    return value


def read_relation(value: object, role: str) -> Relation:
    """A single comparison, which is not evaluated."""
    return cast(Relation, as_relation(value, role, as_written=True))


def read_hypotheses(values: object) -> tuple[Relation, ...]:
    return cast(tuple[Relation, ...], as_conditions(values, "a hypothesis", as_written=True))


def relations_of(conditions: Iterable[Basic]) -> list[Relation]:
    """The conditions that the checker can assume. It has no use for a compound one."""
    return [one for one in conditions if isinstance(one, Relation)]


def set_fields(instance: object, **fields: object) -> None:
    """Initialise fields of a frozen dataclass."""
    for name, value in fields.items():
        object.__setattr__(instance, name, value)


class PickledUnevaluated:
    """A frozen dataclass whose formulas are not evaluated when it is unpickled, as SymPy's own would be."""

    def __getstate__(self) -> list[tuple[str, object]]:
        return [(name, to_tuples(value)) for name, value in vars(self).items()]

    def __setstate__(self, state: list[tuple[str, object]] | dict[str, object]) -> None:
        if not isinstance(state, dict):
            set_fields(self, **{name: from_tuples(value) for name, value in state})
            return
        # In format 1, a condition that follows from the symbols' assumptions has been evaluated to True.
        for name, value in state.items():
            if name in ("hypotheses", "given") and isinstance(value, tuple):
                value = tuple(condition for condition in value if condition is not true)
            set_fields(self, **{name: value})


Part: TypeAlias = Basic | str | tuple[Basic, ...]


@dataclass(frozen=True)
class Sentence(PickledUnevaluated):
    """Words about the formulas of a step.

    Attributes
    ----------
    template
        The words, with {0}, {1}, ... for the parts. It holds no text of the user's. A tuple of formulas is listed;
        with {0:chain} its relations are joined into one, and with {0:ranges} its conditions are grouped. With
        {0:defined} its new letters are defined at once, and not at the end of the sentence.
    letters
        The definitions of the letters that it brings in. Each is printed where its letter first appears.
    position
        Its place in the proof. The checker takes the steps in another order: each after those that it uses.
    """

    template: str
    parts: tuple[Part, ...] = ()
    letters: tuple[Relation, ...] = ()
    position: int = 0
    starts_paragraph: bool = False


@dataclass(frozen=True)
class Proposition(PickledUnevaluated):
    """What a generated derivation proves. The sentences state the `worded` hypotheses, and the rest are listed."""

    sentences: tuple[Sentence, ...]
    worded: tuple[Relation, ...]


@dataclass(frozen=True)
class Step(PickledUnevaluated):
    """One step of a chain: the previous expression stands in the relation `sign` to the expression `to`."""

    sign: str
    to: Expr
    how: Kind
    reason: str = ""
    source: object = None
    values: tuple[tuple[str, Expr], ...] = ()
    # The solver's hints, which the checker verifies: the relations that the step uses, and the parts that it replaces.
    _using: tuple[Relation, ...] | None = field(default=None, repr=False)
    _movement: _Movement | None = field(default=None, repr=False)
    _sentences: tuple[Sentence, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.sign, str) or self.sign not in _SIGNS:
            raise DomainError(f'the relation of a step must be "=", "<", "<=", ">" or ">=", got {quoted(self.sign)}')
        if self.how not in ("symbolic", "cited", "argued"):
            raise DomainError(f"a step of a chain is symbolic, cited or argued, got {quoted(self.how)}")
        if not read_text(self.reason, "the reason for a step").strip() and self.how == "argued":
            raise DomainError("an argued step needs its argument in words")
        values = tuple((name, as_expression(value, name, as_written=True)) for name, value in self.values)
        to = as_expression(self.to, "the end of a step", as_written=True)
        set_fields(self, sign=_SIGNS[self.sign], to=to, values=values)


@dataclass(frozen=True, init=False)
class Chain(PickledUnevaluated):
    """A sequence of equalities and inequalities, each starting where the previous one ended.

    Start it with an expression, and add steps with `symbolic`, `cited` and `argued`. Each returns a new, longer chain.

    Parameters
    ----------
    start : sympy.Expr
        The first expression.
    title : str, optional
        A sentence to print above the chain.
    given : sympy.Rel or list of sympy.Rel, optional
        Further hypotheses, for this chain alone.
    steps : tuple, optional
        The steps so far. The three methods fill this in.

    Raises
    ------
    DomainError
        If ``start`` is not an expression, or a hypothesis is not a relation.

    Examples
    --------
    >>> from symluck.proofs import Chain
    >>> from symluck.symbols import m
    >>> chain = Chain(4 * m).symbolic("<=", (m + 1) ** 2, "complete the square").symbolic("<", (m + 2) ** 2)
    >>> [step.sign for step in chain.steps]
    ['<=', '<']
    """

    start: Expr
    title: str
    given: tuple[Relation, ...]
    steps: tuple[Step, ...]

    def __init__(
        self, start: ExprLike, title: str = "", given: ConditionsLike = (), steps: tuple[Step, ...] = ()
    ) -> None:
        read_text(title, "the title of a chain")
        if not isinstance(steps, tuple) or not all(isinstance(step, Step) for step in steps):
            raise DomainError("add steps to a chain with its methods symbolic, cited and argued")
        start = as_expression(start, "the start of a chain", as_written=True)
        set_fields(self, start=start, title=title, given=read_hypotheses(given), steps=steps)

    def symbolic(self, sign: str, to: ExprLike, reason: str = "") -> "Chain":
        """Add a step that the checker must prove for all values that meet the hypotheses.

        Parameters
        ----------
        sign : {"=", "<", "<=", ">", ">="}
            How the end of the chain so far compares with ``to``.
        to : sympy.Expr
            The next expression.
        reason : str, optional
            Why the step holds, for the reader. A long reason is printed as prose above the line.

        Returns
        -------
        Chain
            The chain with this step added.

        Raises
        ------
        DomainError
            If the sign is unknown, or ``to`` is not an expression.

        Examples
        --------
        >>> from symluck.proofs import Chain, Derivation
        >>> from symluck.symbols import m
        >>> chain = Chain(2 * m).symbolic("<=", m**2 + 1, "a square is not negative")
        >>> Derivation(2 * m <= m**2 + 1, chain).check().ok
        True
        """
        return self._extended(Step(sign, cast(Expr, to), "symbolic", reason))

    def cited(self, sign: str, to: ExprLike, source: object, reason: str = "", /, **values: ExprLike) -> "Chain":
        """Add a step that follows from another result. The checker also proves that result's hypotheses.

        Parameters
        ----------
        sign : {"=", "<", "<=", ">", ">="}
            How the end of the chain so far compares with ``to``.
        to : sympy.Expr
            The next expression.
        source : str or Derivation
            An id from ``symluck.results`` or ``symluck.proofs.outside``, or a derivation of your own.
        reason : str, optional
            Why the step holds, for the reader. A long reason is printed as prose above the line.
        **values
            The values to substitute for the symbols of the result. A symbol that is given no value keeps its name.

        Returns
        -------
        Chain
            The chain with this step added.

        Raises
        ------
        DomainError
            If the sign is unknown, or ``to`` is not an expression.

        Examples
        --------
        >>> from symluck.proofs import Chain, Derivation, whole
        >>> from sympy import E
        >>> from symluck import BinomialSum
        >>> from symluck.symbols import m
        >>> chain = Chain(BinomialSum(m, 2)).cited("<=", (E * m / 2) ** 2, "lemma-18", d=2)
        >>> Derivation(BinomialSum(m, 2) <= (E * m / 2) ** 2, chain, hypotheses=[whole(m), m >= 2]).check().ok
        True
        """
        pairs = tuple((name, cast(Expr, value)) for name, value in values.items())
        return self._extended(Step(sign, cast(Expr, to), "cited", reason, source, pairs))

    def argued(self, sign: str, to: ExprLike, reason: str) -> "Chain":
        """Add a step that is justified only in words. It is always reported as not checked.

        Parameters
        ----------
        sign : {"=", "<", "<=", ">", ">="}
            How the end of the chain so far compares with ``to``.
        to : sympy.Expr
            The next expression.
        reason : str
            The argument.

        Returns
        -------
        Chain
            The chain with this step added.

        Raises
        ------
        DomainError
            If the sign is unknown, or ``to`` is not an expression, or the reason is empty.

        Examples
        --------
        >>> from symluck.proofs import Chain
        >>> from sympy import Function
        >>> from symluck.symbols import delta
        >>> chain = Chain(Function("failure")(delta)).argued("<=", delta, "by the union bound")
        >>> chain.steps[0].how
        'argued'
        """
        return self._extended(Step(sign, cast(Expr, to), "argued", reason))

    def _extended(self, step: Step) -> "Chain":
        return replace(self, steps=(*self.steps, step))

    @property
    def _claims(self) -> tuple[Relation, ...]:
        """The relation that each step asserts."""
        starts = (self.start, *(step.to for step in self.steps))
        return tuple(relation(start, step.sign, step.to) for start, step in zip(starts, self.steps, strict=False))

    @property
    def _conclusion(self) -> Relation | None:
        """The relation between the two ends. None if there are no steps, or inequalities in both directions."""
        signs = {step.sign for step in self.steps}
        if not signs or (signs & {"<", "<="} and signs & {">", ">="}):
            return None
        return relation(self.start, min(signs, key=["<", ">", "<=", ">=", "=="].index), self.steps[-1].to)


@dataclass(frozen=True, init=False)
class Cases(PickledUnevaluated):
    """An exhaustive step: a claim that is checked in exact arithmetic at every combination of some values.

    Parameters
    ----------
    claim : sympy.Rel or str
        A relation whose symbols are the keys of ``over``; or, together with ``test``, a claim in words.
    over : dict, optional
        The values of each symbol or name. Combinations that violate a hypothesis of the derivation are skipped.
    reason : str, optional
        A remark for the reader.
    test : callable, optional
        Decides a claim in words. It takes the keys of ``over`` as keywords, and returns True, False or a SymPy
        relation between numbers.

    Raises
    ------
    DomainError
        If a symbol has no values, a claim in words has no test, or there are more than 20,000 combinations.

    Examples
    --------
    >>> from symluck.proofs import Cases, Derivation, whole
    >>> from symluck.symbols import m
    >>> cases = Cases(m**2 <= 2**m, over={m: range(4, 21)})
    >>> Derivation(m**2 <= 2**m, cases, hypotheses=[whole(m), m >= 4, m <= 20]).check().ok
    True
    """

    # With a test, the claim is text and the ranges are by name. Otherwise they give numbers to each symbol.
    claim: Relation | str
    over: _Ranges
    reason: str
    test: Callable[..., object] | None

    def __init__(
        self, claim: Boolean | str, over: _RangesLike = (), reason: str = "", test: Callable[..., object] | None = None
    ) -> None:
        read_text(reason, "the reason for a step")
        ranges = _read_ranges(over)
        if test is not None:
            if not callable(test):
                raise DomainError(f"test must be a function, got {quoted(test)}")
            read_text(claim, "a claim that comes with a test")
            ranges = tuple((str(name), values) for name, values in ranges)
        elif isinstance(claim, str):
            raise DomainError("a claim in words needs test=, a function that decides each case; text is never run")
        else:
            claim = read_relation(claim, "the claim")
            ranges = _ranges_by_symbol(claim, ranges)
        set_fields(self, claim=claim, over=ranges, reason=reason, test=test)

    @property
    def _size(self) -> int:
        """The number of combinations."""
        return prod(len(values) for _, values in self.over)

    @property
    def _values_by_symbol(self) -> dict[Symbol, tuple[Expr, ...]]:
        """The ranges, for a claim that is a relation."""
        return cast(dict[Symbol, tuple[Expr, ...]], dict(self.over))


def _read_ranges(over: object) -> _Ranges:
    pairs = list(over.items()) if isinstance(over, Mapping) else over
    usage = f"over must map each symbol or name to its values, as in {{m: range(1, 9)}}, got {quoted(over)}"
    if not isinstance(pairs, list | tuple) or not all(isinstance(pair, tuple) and len(pair) == 2 for pair in pairs):
        raise DomainError(usage)
    for name, values in pairs:
        if not isinstance(name, str | Symbol) or isinstance(values, str) or not isinstance(values, Iterable):
            raise DomainError(usage)
    if len({str(name) for name, _ in pairs}) < len(pairs):
        raise DomainError("over names one symbol twice")
    ranges = tuple((name, tuple(islice(values, _MAX_CASES + 1))) for name, values in pairs)
    if prod(len(values) for _, values in ranges) > _MAX_CASES:
        raise DomainError(f"an exhaustive step may have at most {_MAX_CASES:,} cases; loop inside a test for more")
    return ranges


def _ranges_by_symbol(claim: Relation, ranges: _Ranges) -> _Ranges:
    """The ranges with each name replaced by its symbol, and each value read as an exact number."""
    if claim.has(Indexed):
        raise DomainError("cases cannot range over a family such as c[h]; use a symbol for each member, or test=")
    symbols = {symbol.name: symbol for symbol in variables(claim)}
    by_symbol = {
        name if isinstance(name, Symbol) else symbols.get(name, Symbol(name)): _read_numbers(str(name), values)
        for name, values in ranges
    }
    if missing := [symbol.name for symbol in variables(claim) if symbol not in by_symbol]:
        raise DomainError(f"over gives no values for {quoted(', '.join(missing))}")
    return tuple(by_symbol.items())


def _read_numbers(name: str, values: tuple[object, ...]) -> tuple[Expr, ...]:
    numbers = tuple(as_expression(value, name, as_written=True) for value in values)
    if any(number.free_symbols for number in numbers):
        raise DomainError(f"the values of {quoted(name)} must be numbers")
    return numbers
