"""The confidence limit that the ghost-sample argument gives when neither of its two tails is estimated."""

from typing import Any

import sympy
from flint import arb, fmpq

from symluck.functions._base import CountingFunction
from symluck.functions._facts import FALLS, PROBABILITY, RISES, Declaration, Estimate
from symluck.functions._hypergeometric import HypergeometricTailInverse
from symluck.functions._inverses import BinomialTailInverse, exact_tail_inverse
from symluck.numerics.arithmetic import (
    NotExact,
)
from symluck.numerics.evaluator import Operation, on_rationals
from symluck.numerics.kernels import ghost_errors, ghost_limit, risk_for_ghost_errors
from symluck.numerics.ranges import (
    Growth,
    Interval,
    Span,
    Unbounded,
    binomial_tail_inverse_growth,
    binomial_tail_inverse_span,
    span_rules,
    spare_marks_growth,
    spare_marks_span,
)


def _exact(k: fmpq, m: fmpq, level: fmpq, ghost: fmpq, chance: fmpq) -> fmpq:
    errors = ghost_errors(k, m, level, ghost, chance)
    if not isinstance(errors, fmpq):
        raise NotExact
    return exact_tail_inverse(errors - 1, ghost, 1 - chance)


def _by_corners(errors: Span, ghost: Span, chance: Span) -> Span:
    if not (chance.value.lo > 0 and chance.value.hi < 1):
        raise Unbounded
    return span_rules.monotone(risk_for_ghost_errors, (1, -1, 1), (errors, ghost.widened_to_integers(), chance))


def _span(k: Span, m: Span, level: Span, ghost: Span, chance: Span) -> Span:
    errors = spare_marks_span(k, m, level, ghost)
    fewest, most = errors.ends()
    if (
        isinstance(fewest, fmpq)
        and fewest == most
        and ghost.value.lo > arb(fewest)
        and isinstance(chance.constant, fmpq)
    ):
        return binomial_tail_inverse_span(Span.of(fewest - 1), ghost, Span.of(1 - chance.constant))
    return _by_corners(errors, ghost, chance)


def _growth(k: Growth, m: Growth, level: Growth, ghost: Growth, chance: Growth) -> Growth:
    """By the corners if the ghost is bounded, and otherwise as the inverse binomial tail that it is."""
    if not (level.value.hi < 1 and chance.value.hi < 1):
        raise Unbounded
    errors = spare_marks_growth(k, m, level, ghost)
    if ghost.is_bounded and chance.value.lo > 0:
        counts = Span(errors.value.intersection(Interval(arb(1), (ghost + 1).value.hi))).widened_to_integers()
        return m.constant(_by_corners(counts, ghost.span(), chance.span()).value)
    return binomial_tail_inverse_growth(errors.greatest(m.constant(1)) - 1, ghost, 1 - chance)


class GhostLimit(CountingFunction):
    """BinomialTailInverse(J - 1, g, 1 - r), with J = HypergeometricTailInverse(k, m, eta, m + g) - k; 1 at k = m.

    It prints as that formula. It is kept whole because the two together have a closer estimate than each has alone, and
    because 1 - r would round a tiny r away. J is at least 1, even at eta = 1.
    """

    _operation = Operation(ghost_limit, on_rationals(_exact), _span, _growth, probability=True)
    _argument_names = ("k", "m", "eta", "g", "r")

    @staticmethod
    def _formula(*args: Any) -> Any:
        k, m, level, ghost, chance = args
        marks = HypergeometricTailInverse(k, m, level, m + ghost, evaluate=False)
        return BinomialTailInverse(marks - k - 1, ghost, 1 - chance, evaluate=False)

    @staticmethod
    def _declare(*args: Any) -> Declaration:
        k, m, level, ghost, chance = args
        nats = sympy.log(1 / level)
        # docs/tighter.md has the argument for this estimate.
        value = (k + sympy.sqrt(2 * k * nats * (1 + m / ghost)) + nats * (1 + m / (2 * ghost))) / m + 1 / ghost
        reason = "the binomial median, and Chernoff's bound on the fraction of the errors in the ghost sample"
        return Declaration(
            domain=(k >= 0, k <= m, m >= 1, level > 0, level <= 1, ghost >= 1, chance > 0, chance < 1),
            counts=(k, m, ghost),
            range=PROBABILITY,
            trends=(RISES, FALLS, FALLS, (), RISES),
            relaxations=(Estimate(1, value, reason, (chance <= sympy.S.Half,)),),
        )

    @classmethod
    def eval(cls, k: sympy.Expr, m: sympy.Expr, *rest: sympy.Expr) -> sympy.Expr | None:
        return sympy.S.One if k == m else None

    def _sympystr(self, printer: Any) -> str:
        return printer._print(self._formula(*self.args))

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        return self._formula(*self.args)._latex(printer, exp)
