"""The special functions against exact sums, with every method and every switch between methods in reach."""

from fractions import Fraction
from math import isqrt

import pytest
import sympy

import symluck as sl
from symluck.numerics.kernels import _beta, _hypergeometric
from tests import independent
from tests.cases import probability, seeds, up_to
from tests.independent import ctx, real

a, b, c, e = sympy.symbols("a b c e")
CDF, HYPERGEOMETRIC = sl.BinomialCDF(a, b, c), sl.HypergeometricCDF(a, b, c, e)


def assert_holds(result, expected, digits, context=None, error="1e-60"):
    lower, upper, slack = real(result.lower), real(result.upper), abs(expected) * real(error)
    assert lower - slack <= expected <= upper + slack, context
    assert upper - lower <= abs(expected) * real(10) ** -digits, context


def near_the_mode(rng, mean, variance, largest):
    distance = rng.choice([0, rng.uniform(-1, 1), rng.uniform(-4, 4), rng.uniform(-15, 15)])
    return max(0, min(largest, int(mean) + int(distance * isqrt(int(variance) + 1))))


def test_the_binomial_distribution_function_matches_its_sum():
    for rng in seeds("cdf", 150):
        n, p, digits = up_to(rng, 6000), probability(rng, 5), rng.randint(1, 40)
        k = near_the_mode(rng, n * p, n * p * (1 - p), n)
        assert_holds(sl.enclose(CDF, digits, a=k, b=n, c=p), independent.binomial_cdf(k, n, p), digits, (k, n, p))


def test_the_binomial_sum_matches_exact_integers():
    for rng in seeds("sum", 150):
        n, digits = up_to(rng, 6000), rng.randint(1, 40)
        d = rng.choice([near_the_mode(rng, n / 2, n / 4, n), up_to(rng, n + 3)])
        assert_holds(sl.enclose(sl.BinomialSum(a, b), digits, a=n, b=d), real(independent.phi(n, d)), digits, (n, d))


def test_the_continuation_matches_mpmath_between_whole_numbers():
    for rng in seeds("continued", 60):
        n, p, digits = Fraction(rng.randint(1, 900), 7), Fraction(rng.randint(1, 999), 1000), rng.randint(1, 40)
        k = min(n - Fraction(1, 9), near_the_mode(rng, n * p, n * p * (1 - p), 200) - Fraction(rng.randint(0, 9), 10))
        expected = ctx.betainc(real(n - k), real(k + 1), 0, real(1 - p), regularized=True)
        assert_holds(sl.enclose(CDF, digits, a=k, b=n, c=p), expected, digits, (k, n, p))


def test_the_two_tails_add_to_one_at_any_size():
    # Near the mode the two sides go through different starting points, and often through different methods.
    for rng in seeds("tails", 100):
        n, p = 2 + up_to(rng, 10 ** rng.choice([4, 9, 18, 100])), Fraction(rng.randint(1, 99), 100 ** rng.randint(1, 3))
        k = near_the_mode(rng, n * p, n * p * (1 - p), n - 2)
        step = sympy.binomial(b, a + 1) * c ** (a + 1) * (1 - c) ** (b - a - 1)
        parts = [sl.enclose(f, 30, a=k, b=n, c=p) for f in (CDF, step, sl.BinomialCDF(b - a - 2, b, 1 - c))]
        assert sum(real(part.lower) for part in parts) <= 1 + real("1e-70"), (k, n, p)
        assert sum(real(part.upper) for part in parts) >= 1 - real("1e-70"), (k, n, p)


@pytest.mark.parametrize(
    ("fraction_from", "series_up_to"), [(1 / 16, 8), (1 / 64, 8), (1, 10**9), (1 / 16, 10**9), (1 / 16, 5), (1 / 8, 5)]
)
@pytest.mark.parametrize("n", [1300, 2900, 3600, 5000])
def test_each_method_is_right_on_both_sides_of_its_boundary(monkeypatch, fraction_from, series_up_to, n):
    monkeypatch.setattr(_beta, "FRACTION_FROM_SQUARED_DISTANCE", fraction_from)
    monkeypatch.setattr(_beta, "SERIES_UP_TO_VARIANCE", series_up_to)
    for p in (Fraction(1, 2), Fraction(1, 5), Fraction(4, 5)):
        spread = isqrt(int(n * p * (1 - p)))
        for k in range(int(n * p) - 3 * spread, int(n * p) + 3 * spread, spread // 2):
            assert_holds(sl.enclose(CDF, 15, a=k, b=n, c=p), independent.binomial_cdf(k, n, p), 15, (k, n, p))


def test_the_tail_inverse_solves_its_equation_at_any_size():
    inverse = sl.BinomialTailInverse(a, b, c)
    for rng in seeds("inverse", 100):
        n = 1 + up_to(rng, 10 ** rng.choice([2, 6, 18, 60]))
        k, delta = up_to(rng, n - 1), probability(rng, rng.choice([3, 900]))
        result = sl.enclose(inverse, 20, a=k, b=n, c=delta)
        at_lower, at_upper = (sl.enclose(CDF, 30, a=k, b=n, c=p) for p in (result.lower, result.upper))
        assert real(at_lower.upper) >= real(delta) * (1 - real("1e-70")), (k, n, delta)
        assert real(at_upper.lower) <= real(delta) * (1 + real("1e-70")), (k, n, delta)


def test_the_kl_inverse_matches_bisection():
    for rng in seeds("kl", 60):
        q, budget = probability(rng, 12), probability(rng, 12) * rng.choice([1, 1, 100])
        result = sl.enclose(sl.KLInverse(a, b), 20, a=q, b=budget)
        assert_holds(result, independent.kl_inverse(q, budget), 20, (q, budget), "1e-30")


def test_the_hypergeometric_functions_match_enumeration():
    for rng in seeds("hypergeometric", 150):
        total = 1 + up_to(rng, 400)
        n, marked, digits = max(1, up_to(rng, total)), up_to(rng, total), rng.randint(1, 40)
        k = near_the_mode(rng, n * marked / total, n * marked / total, n - 1)
        tail = independent.hypergeometric_cdf(k, n, marked, total)
        assert_holds(sl.enclose(HYPERGEOMETRIC, digits, a=k, b=n, c=marked, e=total), real(tail), digits)
        delta = rng.choice([tail or 1, probability(rng)])
        found = sl.evaluate(sl.HypergeometricTailInverse(a, b, c, e), a=k, b=n, c=delta, e=total)
        assert found == independent.hypergeometric_inverse(k, n, delta, total), (k, n, delta, total)


@pytest.mark.parametrize("offset", [-3000, -400, 0, 1, 700])
def test_the_polynomial_sum_agrees_with_the_sum_of_terms(monkeypatch, offset):
    values = {"a": 10**6 + offset, "b": 4 * 10**6, "c": 5 * 10**6, "e": 20 * 10**6}
    monkeypatch.setattr(_hypergeometric, "TERMS_PER_BIT", 10**9)
    by_terms = sl.enclose(HYPERGEOMETRIC, 40, **values)
    monkeypatch.setattr(_hypergeometric, "TERMS_PER_BIT", 2)
    assert_holds(sl.enclose(HYPERGEOMETRIC, 20, **values), real(by_terms.lower), 20, error="1e-39")


def test_the_hypergeometric_tails_add_to_one_at_any_size():
    for rng in seeds("large hypergeometric", 8):
        total = 10 ** rng.choice([9, 18, 40])
        n, marked = (total // rng.randint(2, 50) for _ in range(2))
        k = near_the_mode(rng, n * marked // total, n * marked // (2 * total), n)
        step = sympy.binomial(c, a + 1) * sympy.binomial(e - c, b - a - 1) / sympy.binomial(e, b)
        upper_tail = sl.HypergeometricCDF(b - a - 2, b, e - c, e)
        parts = [sl.enclose(f, 25, a=k, b=n, c=marked, e=total) for f in (HYPERGEOMETRIC, step, upper_tail)]
        assert sum(real(part.lower) for part in parts) <= 1 <= sum(real(part.upper) for part in parts), (k, n, marked)
