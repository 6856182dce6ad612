"""The kinds of fact that a function declares, and the same facts at the arguments of one call."""

from collections.abc import Callable, Mapping
from functools import cache, cached_property
from typing import Any, NamedTuple

import sympy
from sympy import Expr
from sympy.logic.boolalg import Boolean

from symluck._symbolic import integrality, substitute

Conditions = tuple[Boolean, ...]


class Trend(NamedTuple):
    """The function never falls (1), or never rises (-1), in one argument along a stretch where the conditions hold."""

    direction: int
    conditions: Conditions = ()


RISES, FALLS = (Trend(1),), (Trend(-1),)


class Estimate(NamedTuple):
    """A formula that is never below (side 1) or never above (side -1) the function, where the conditions hold.

    `logarithm` is that of the value, as a sum. Under the weaker conditions `in_the_limit`, the estimate holds if its
    value is read as a limit. An estimate that does not plainly rise with the arguments names a call to go `through`:
    the arguments are relaxed there first. `lemma` is the id of a result that proves it. `reason` is a noun phrase,
    as a proof puts "By" before it.
    """

    side: int
    value: Expr
    reason: str = ""
    conditions: Conditions = ()
    logarithm: Expr | None = None
    in_the_limit: Conditions | None = None
    through: Expr | None = None
    lemma: str = ""


NONNEGATIVE = (Estimate(-1, sympy.S.Zero, "nonnegativity"),)
PROBABILITY = (*NONNEGATIVE, Estimate(1, sympy.S.One, "the fact that a probability is at most 1"))


class Inverse(NamedTuple):
    """Where the conditions hold, the function is at most a level exactly when the relation holds."""

    relation: sympy.Le | sympy.Lt | sympy.Ge | sympy.Gt
    conditions: Conditions


class Regime(NamedTuple):
    """The function, or its logarithm, is value + O(error) as a variable grows, if the arguments behave as listed.

    `large` formulas tend to +∞, `small` ones to 0, `positive` ones end up above 0, and `fixed` ones do not move.
    """

    value: Expr
    error: Expr = sympy.S.Zero
    large: tuple[Expr, ...] = ()
    small: tuple[Expr, ...] = ()
    positive: tuple[Expr, ...] = ()
    fixed: tuple[Expr, ...] = ()
    of_logarithm: bool = False


class Declaration(NamedTuple):
    """What a function says of itself, in terms of its arguments. Every fact is meant inside the domain.

    `counts` are the arguments that must be integers. The value is an integer if all of `integer_with` are;
    None claims nothing. An `elementary` function may be left standing in a relaxed formula.
    """

    domain: Conditions = ()
    counts: tuple[Expr, ...] = ()
    range: tuple[Estimate, ...] = ()
    integer_with: tuple[Expr, ...] | None = None
    trends: tuple[tuple[Trend, ...], ...] = ()
    relaxations: tuple[Estimate, ...] = ()
    inverse: Callable[[Expr], Inverse] | None = None
    regimes: tuple[Regime, ...] = ()
    elementary: bool = False


@cache
def declared(declare: Callable[..., Declaration], count: int) -> tuple[tuple[sympy.Dummy, ...], Declaration]:
    """Stand-ins for a function's arguments, and its declaration in them. It is built on first use."""
    slots = tuple(sympy.Dummy() for _ in range(count))
    return slots, declare(*slots)


def instantiate(fact: Any, values: Mapping[sympy.Dummy, Expr]) -> Any:
    """A fact, or a tuple of them, with values for the stand-ins."""
    if isinstance(fact, tuple):
        return getattr(fact, "_make", tuple)(instantiate(part, values) for part in fact)
    return substitute(fact, values) if isinstance(fact, sympy.Basic) else fact


class Facts:
    """A function's declaration at the arguments of one call. A condition that they decide is SymPy's true or false."""

    def __init__(self, declare: Callable[..., Declaration], arguments: tuple[Expr, ...]) -> None:
        slots, self.general = declared(declare, len(arguments))
        self.arguments = dict(zip(slots, arguments, strict=True))

    @cached_property
    def domain(self) -> Conditions:
        """The relations that the arguments must meet, integrality included."""
        counts = [
            integrality(count) for count in instantiate(self.general.counts, self.arguments) if not count.is_integer
        ]
        return tuple(c for c in (*counts, *instantiate(self.general.domain, self.arguments)) if c is not sympy.true)

    @cached_property
    def range(self) -> tuple[Estimate, ...]:
        """The ends between which the value lies."""
        return tuple(instantiate(self.general.range, self.arguments))

    @cached_property
    def integer_with(self) -> tuple[Expr, ...] | None:
        """The value is an integer if all of these are. None claims nothing."""
        return (
            None if self.general.integer_with is None else tuple(instantiate(self.general.integer_with, self.arguments))
        )

    @cached_property
    def trends(self) -> tuple[tuple[Trend, ...], ...]:
        """For each argument, the ways in which the function is known to move with it."""
        return tuple(instantiate(self.general.trends, self.arguments)) or ((),) * len(self.arguments)

    @cached_property
    def relaxations(self) -> tuple[Estimate, ...]:
        """The estimates. The first on each side is elementary; a later one may name a simpler special function."""
        return tuple(instantiate(self.general.relaxations, self.arguments))

    def inverse(self, level: Expr) -> Inverse | None:
        """What it takes for the call to be at most the level."""
        if self.general.inverse is None:
            return None
        slot = sympy.Dummy()
        return Inverse(*instantiate(self.general.inverse(slot), self.arguments | {slot: level}))
