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
    assert all(sl.evaluate(mine.sample_complexity(form), epsilon=0.5) == 2 for form in ("lambert", "elementary"))


@pytest.mark.parametrize(
    "bound",
    [
        bounds.uniform_stability,
        sl.Bound(sympy.sin(m) / m),
        sl.Bound(1 / m, [m <= 100]),
        sl.Bound(sympy.Piecewise((log(m), m < 10), (5, True)) / sqrt(m)),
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


def test_symbolic_powers_under_a_root_are_refused():
    with pytest.raises(sl.NoSolution):
        sl.Bound((sqrt(m**d + 1) + 1) / m**d).sample_complexity()
