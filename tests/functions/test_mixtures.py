"""The special functions of our own bounds. docs/tighter.md has the arguments for their estimates."""

from fractions import Fraction
from itertools import pairwise
from math import comb, pi

import pytest
import sympy
from flint import arb

import symluck as sl
from symluck.functions import BinomialPeak, GhostLimit, SwapKLInverse, facts_of
from tests.independent import ctx, exact_limit, kl_inverse, real


def test_the_finite_check_behind_the_estimate_of_swap_kl_inverse():
    """1 <= sqrt(2 κ z)/(1 - z) + 3κ/2 for z in [0, 1/2], where κ(z) is the integral of v/((1 + tv)(z + (1 - z)v)).

    Here t = 1/(1 - z). On each stretch of z and of v every factor is taken at its worse end, so this is a proof.
    """
    ends = [arb(z) / 10**4 for z in (0, 1, 10, *range(100, 5001, 100))]
    cuts = [arb(i) / 400 for i in range(401)]
    for low, high in pairwise(ends):
        kappa = sum(a / (high + (1 - high) * a) / (1 + b / (1 - high)) for a, b in pairwise(cuts)) / 400
        assert (2 * kappa * low).sqrt() / (1 - low) + 3 * kappa / 2 > 1


@pytest.mark.parametrize(("q", "c"), [("1/2", "1/100"), ("1/100", "1/5"), ("9/10", "1/2")])
def test_each_case_of_swap_kl_inverse_has_its_value_and_its_slope(q, c):
    x, y = sympy.symbols("x y", positive=True)

    def expected(budget):
        rate, u = real(q), kl_inverse(Fraction(q), budget)
        return u if u * u <= rate else min(1, rate + (u - rate) ** 2 / (u * (1 - u)))

    step = Fraction(1, 10**10)
    slope = (expected(Fraction(c) + step) - expected(Fraction(c) - step)) / real(2 * step)
    assert sl.evaluate(SwapKLInverse(x, y), x=q, y=c) == pytest.approx(float(expected(Fraction(c))), rel=1e-13)
    assert sl.evaluate(SwapKLInverse(x, y).diff(y), x=q, y=c) == pytest.approx(float(slope), rel=1e-12)


def test_the_peak_is_the_likeliest_probability():
    assert BinomialPeak(3, 10).doit() == sympy.S(comb(10, 3) * 3**3 * 7**7) / 10**10
    assert sl.evaluate(BinomialPeak(10**40, 2 * 10**40)) == pytest.approx((pi * 1e40) ** -0.5, rel=1e-14)


@pytest.mark.parametrize("level", [Fraction(1, 10**9), Fraction(9, 10)])
def test_a_tiny_irrational_chance_keeps_its_digits(level):
    """1 - r would round it away. At the larger level a single ghost error is enough, which is another branch."""
    chance = Fraction(str(ctx.exp(-100)))
    value = sl.evaluate(GhostLimit(0, 50, sympy.S(level), 70, sympy.exp(-100)))
    assert value == pytest.approx(float(exact_limit(50, 0, 70, level, chance)), rel=1e-13, abs=0)


@pytest.mark.parametrize(("q", "level"), [("0", "1/3"), ("1/100", "3/10"), ("1/2", "3/5"), ("1/2", "9/10")])
def test_the_declared_inverse_is_where_the_level_is_reached(q, level):
    c = sympy.Symbol("c")
    budget = facts_of(SwapKLInverse(sympy.Rational(q), c)).inverse(sympy.Rational(level)).relation.rhs
    assert sl.evaluate(SwapKLInverse(sympy.Rational(q), budget)) == pytest.approx(float(Fraction(level)), rel=1e-13)
