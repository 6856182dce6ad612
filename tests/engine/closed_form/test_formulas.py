from fractions import Fraction

import pytest
import sympy
from sympy import ceiling, exp, log, sqrt

import symluck as sl
from symluck.symbols import d, delta, epsilon, m
from tests.independent import real

bounds, TWENTIETH = sl.bounds, Fraction(1, 20)
c, N = sympy.symbols("c N")


def test_a_formula_takes_values():
    assert bounds.covering.sample_complexity(epsilon=0.5, delta=1) == 8 * (d + log(2))


def test_learning_from_data_in_the_users_own_symbols():
    size, dimension, confidence = sympy.symbols("m d delta")
    mine = sl.Bound(sqrt(8 / size * log(4 * (2 * size) ** dimension / confidence)))
    formula = mine.sample_complexity()
    assert formula.free_symbols == {dimension, confidence, epsilon} and formula.has(sympy.LambertW)
    assert 452956 < formula.subs({dimension: 10, confidence: 0.05, epsilon: 0.05}).evalf() <= 452957
    assert mine.min_samples(epsilon=0.05, d=10, delta=0.05) == 452957


@pytest.mark.parametrize(
    ("expr", "tight"),
    [
        (c / m, True),
        (c / N ** sympy.Rational(1, 3), True),
        (c * log(m) / sqrt(m), True),
        ((log(m) / m) ** sympy.Rational(2, 3), True),
        (c / sqrt(m) + 1 / m, True),
        (c / (m + 5), True),
        (c * exp(-m / 50), True),
        (m**3 * exp(-m / 50), True),
        ((1 - 1 / c / 10) ** m, True),
        (sympy.Max(c / m, 1 / sqrt(m)), True),
        (sqrt((d * (log(2 * m / d) + 1) - log(delta / 4)) / m), True),
        (1 / log(m + 1) / 50, False),
        (ceiling(c * log(m)) / m, False),
        (d / (m - 1) + m**2 * exp(-m / (5 * c)), False),
        (sqrt(log(m + 1) / m) + c / m, False),
        (sqrt(2 * log(2 * m * sl.BinomialSum(m, d)) / m) + sqrt(2 * log(1 / delta) / m) + 1 / m, False),
        (log(m) ** 2 / m, True),
        (m ** (-1 / (d + 2)), True),
        (m ** (-(d + 1) / 2), True),
        (sqrt(8 / m * log(4 * ((2 * m) ** d + 1) / delta)), False),
        (sqrt(0.5 * log(2 / delta) / m), True),
        (log(sympy.Sum(sympy.binomial(2 * m, c), (c, 0, d))) / m, False),
    ],
)
def test_closed_forms_come_from_the_shape(expr, tight):
    mine = sl.Bound(expr)
    values = {s.name: {"c": 3, "d": 4, "delta": 0.1}[s.name] for s in mine.parameters if s.name not in "mN"}
    least = mine.min_samples(epsilon=0.01, **values)
    lambert, elementary = (
        sl.evaluate(mine.sample_complexity(f), epsilon=0.01, **values) for f in ("lambert", "elementary")
    )
    assert least - 1 < lambert <= elementary < 10 * least
    assert not tight or real(lambert) < least + real(1e-6)


def test_a_formula_is_never_finite_under_the_floor():
    with pytest.raises(sl.DomainError, match="no finite"):
        sl.evaluate(bounds.vc_agnostic.sample_complexity(), epsilon=0.01, rhat=0.02, d=3, delta=0.05)


def test_a_formula_where_every_size_suffices():
    mine = sl.Bound(log(m) / m)
    assert sl.evaluate(mine.sample_complexity(), epsilon=0.5) == 2
    assert 0 < sl.evaluate(mine.sample_complexity("elementary"), epsilon=0.5) <= 2


@pytest.mark.parametrize(
    "bound",
    [
        bounds.uniform_stability,
        sl.Bound(sympy.sin(m) / m),
        sl.Bound(1 / m, [m <= 100]),
        sl.Bound(sympy.Sum(1 / (m + c), (c, 1, m))),
    ],
)
def test_no_closed_form(bound):
    with pytest.raises(sl.NoSolution):
        bound.sample_complexity()


def test_a_hole_in_the_domain_counts_as_a_failure():
    holed = sl.Bound(log((m - 1000) ** 2) / m)
    assert holed.min_samples(epsilon=0.5) == 1001
    assert sl.evaluate(holed.sample_complexity(), epsilon=0.5) > 1000


def test_a_threshold_that_may_be_negative_does_not_hide_another():
    mine = sl.Bound(log(m + 1000) / (m + 1000) + 10**6 / (m + 1000) ** 2)
    assert mine.min_samples(epsilon=1) == 4 <= sl.evaluate(mine.sample_complexity(), epsilon=1)


def test_a_case_that_lasts_and_symbolic_powers_under_a_root():
    cases = sl.Bound(sympy.Piecewise((log(m), m < 10), (5, True)) / sqrt(m))
    assert cases.sample_complexity(epsilon=0.1) == 2500
    for power in (Fraction(1, 2), 1, 3):
        size = float(sl.evaluate(sl.Bound((sqrt(m**d + 1) + 1) / m**d).sample_complexity(), d=power, epsilon=0.1))
        assert 120 - 1e-9 <= size**power < 200  # (sqrt(x + 1) + 1)/x is 1/10 at x = 120


@pytest.mark.parametrize("form", ["lambert", "elementary", "textbook"])
def test_a_formula_stays_where_the_bound_has_a_value(form):
    assert sl.evaluate(sl.Bound(sqrt(log(m / d) / m)).sample_complexity(form), d=1000, epsilon=0.1) >= 1000
    assert 1 <= sl.Bound(m / (m**2 + 256)).sample_complexity(form, epsilon=0.5) <= 2


def test_the_name_of_the_size_does_not_matter():
    with_n, with_m = (sl.Bound(sqrt(8 / size * log(4 * ((2 * size) ** d + 1) / delta))) for size in (N, m))
    assert with_n.sample_complexity() == with_m.sample_complexity()


@pytest.mark.parametrize(
    "bound",
    [bounds.vapnik.subs(rhat=0, d=5), sl.Bound(1 - delta ** (1 / m) + 1 / m), sl.Bound(exp(1 / m) - delta ** (1 / m))],
)
def test_what_falls_has_a_formula(bound):
    least = bound.min_samples(epsilon=0.05, delta=0.05)
    assert least - 1 < sl.evaluate(bound.sample_complexity(), epsilon=0.05, delta=0.05) < 1.1 * least


def test_an_exponent_of_unknown_sign_is_named():
    alpha = sympy.Symbol("alpha", positive=True)
    with pytest.raises(sl.NoSolution, match="depends on the sign of 2 - alpha"):
        sl.Bound(m ** (-1 / (2 - alpha))).sample_complexity()
    assert sl.Bound(m ** (-1 / (2 - alpha)), [alpha <= 1]).sample_complexity(alpha="1/2", epsilon="1/4") == 8


def test_the_better_option_of_a_min_is_taken():
    formula = sl.Bound(sympy.Min(1 / sqrt(m), d / m)).sample_complexity()
    assert [sl.evaluate(formula, d=size, epsilon=0.1) for size in (2, 50)] == [20, 100]


def test_the_target_of_a_tail_in_epsilon_is_delta():
    tail = sl.Bound(2 * exp(-2 * m * epsilon**2), quantity="probability")
    assert tail.sample_complexity("textbook") == log(2 / delta) / (2 * epsilon**2)
    assert tail.min_samples(epsilon=0.01, delta=0.05) == 18445  # ln(40)/0.0002 = 18444.4
