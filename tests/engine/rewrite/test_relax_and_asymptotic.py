import pytest
import sympy
from sympy import E, Rational, ceiling, floor, log, oo, sqrt

import symluck as sl
from symluck.symbols import d, delta, m, rhat
from tests.cases import seeds

PHI, x = sl.BinomialSum(m, d), sympy.Symbol("x")
c, a = sympy.symbols("c a", positive=True)


def test_the_relaxed_vc_bound_is_the_textbook_one():
    assert (sl.bounds.vc.relax().expr - 2 / m * (d * log(2 * E * m / d) + log(4 / delta)) / log(2)).expand() == 0


@pytest.mark.parametrize(
    "expr",
    [
        1 - ceiling(m / 3),
        1 / PHI,
        -log(PHI) + floor(m / 3),
        x * ceiling(m / 7),
        2 ** -ceiling(m / 7) + 3 ** floor(m / 7),
        ceiling(m / 3) * floor(d / 2),
        1 / (1 + floor(m / 3)),
        (ceiling(m / 3) - 5) ** 2,
        sympy.binomial(m, ceiling(d / 2)),
        sl.BinomialCDF(d, m, "1/2") - sl.KLInverse(1 / m, d),
        sl.BinaryKL(d / (m + d), "1/3"),
        sympy.binomial(100 * floor(x / 4 + Rational(1, 5)) - 90 + m * 4, 2),
        sl.BinomialCDF(x / 4, m, "1/100"),
    ],
)
def test_a_step_is_taken_only_on_the_side_that_raises_the_bound(expr):
    mine, compared = sl.Bound(expr, quantity="value"), 0
    relaxed = mine.relax()
    for rng in seeds(str(expr), 60):
        drawn = {"m": rng.randint(1, 40), "d": rng.randint(0, 20), "x": rng.randint(-3, 3)}
        values = {symbol.name: drawn[symbol.name] for symbol in mine.parameters}
        try:
            above = relaxed.evaluate(**values)
        except sl.DomainError:
            continue
        compared += 1
        assert mine.enclose(**values).lower <= above, values
    assert compared > 0


@pytest.mark.parametrize("expr", [sympy.sin(ceiling(m / 3)), 1 / sl.BinomialCDF(d, m, "1/2")])
def test_a_part_of_unknown_effect_is_not_relaxed(expr):
    with pytest.raises(sl.NoSolution, match="no rule"):
        sl.Bound(expr).relax()


def test_relaxing_at_values_outside_its_steps():
    with pytest.raises(sl.DomainError, match="does not apply"):
        sl.Bound(sl.BinomialSum(m, "1/2")).relax()


def limit_at(leading, exponent):
    return sympy.limit(leading.subs({a: exponent, c: 1, delta: Rational(1, 20), rhat: Rational(1, 50)}), m, oo)


@pytest.mark.parametrize(
    ("bound", "critical"),
    [
        (sl.bounds.uniform_stability.subs(beta=c / m**a), Rational(1, 2)),
        (sl.bounds.bousquet_elisseeff.subs(beta=c / m**a), Rational(1, 2)),
        (sl.bounds.nu_stability.subs(nu=2 * m * c / m**a), 1),
    ],
)
def test_when_each_stability_bound_converges(bound, critical):
    leading = bound.asymptotic("m")
    assert limit_at(leading, critical - Rational(1, 10)) == oo
    assert Rational(1, 50) < limit_at(leading, critical) < oo
    assert limit_at(leading, critical + Rational(1, 10)) == limit_at(leading, 3) == Rational(1, 50)
    assert bound.subs(a=critical + 1).asymptotic() == leading.subs(a, critical + 1)


@pytest.mark.parametrize(
    ("bound", "expected"),
    [
        (sl.bounds.vc, 2 * d * log(m) / (m * log(2))),
        (sl.bounds.hoeffding, rhat + sqrt(log(1 / delta) / (2 * m))),
        (sl.bounds.test_set.subs(k=0), -log(delta) / m),
        (sl.bounds.vc.subs(d=ceiling(sqrt(m))), log(m) / (sqrt(m) * log(2))),
        (sl.Bound(log(1 + 1 / m)), 1 / m),
        (sl.Bound(log(log(m)) / m + 2**-m), log(log(m)) / m),
        (sl.Bound(sqrt(m + 1) - sqrt(m)), 1 / (2 * sqrt(m))),
        (sl.Bound(rhat + 1 - m / (m + d)), rhat + d / m),
        (sl.Bound(1 - sqrt(1 - d / m)), d / (2 * m)),
        (sl.Bound((rhat + d / m) / (1 - 1 / sqrt(m))), rhat + rhat / sqrt(m)),
        (sl.Bound(1 - delta ** (1 / m) + log(delta) / m), -(log(delta) ** 2) / (2 * m**2)),
        (sl.Bound(sympy.exp(1 / m) - 1 - 1 / m + 1 / m**3), 1 / (2 * m**2)),
        (sl.Bound(1 - sympy.exp(-1 / m) - 1 / m + 1 / (2 * m**2)), 1 / (6 * m**3)),
        (sl.Bound((log(6) - log(2) - log(3)) * m + 1 / m), 1 / m),
        (sl.Bound((log(c * a) - log(c) - log(a)) * m + 1 / m), 1 / m),
        (sl.Bound(sympy.exp(-1 - 1 / m)), 1 / E - 1 / (E * m)),
        (sl.Bound((1 + 1 / m) ** m), E - E / (2 * m)),
        (sl.Bound(m ** (-Rational(1, 2) - 1 / a)), m ** (-Rational(1, 2) - 1 / a)),
        (sl.Bound(sympy.Max(sqrt((d + log(1 / delta)) / m), (d + log(1 / delta)) / m)), sqrt((d + log(1 / delta)) / m)),
        (sl.Bound(8 ** (log(m, 2) + 1) / m**4), 8 / m),
        (sl.Bound(log(sympy.factorial(m))), m * log(m)),
        (sl.Bound(sympy.binomial(2 * m, m) / 4**m), 1 / sqrt(sympy.pi * m)),
        (sl.Bound(sympy.Piecewise((1, m < 100), (c / m, True))), c / m),
    ],
)
def test_leading_terms(bound, expected):
    assert sympy.simplify(bound.asymptotic("m") - expected) == 0


def test_a_series_is_not_trusted_past_its_last_term():
    assert sl.Bound(sympy.exp(1 / m) - 1 - 1 / m - 1 / (2 * m**2) + 1 / m**4).asymptotic() == 1 / (6 * m**3)
    with pytest.raises(sl.NoSolution):
        sl.Bound(sympy.exp(1 / m) - sum(m**-i / sympy.factorial(i) for i in range(9)) + 1 / m**12).asymptotic()


def test_a_condition_settles_an_exponent_and_keeps_its_boundary():
    assert sl.Bound(m ** (-1 / (2 - a)) + m**-2, [a <= 1]).asymptotic() == m ** (-1 / (2 - a))
    leading = sl.Bound(m**-a + 1 / m, [a <= 1]).asymptotic()
    assert (leading.subs(a, Rational(1, 3)), leading.subs(a, 1)) == (m ** -Rational(1, 3), 2 / m)


def test_another_variable():
    assert sl.bounds.covering.asymptotic("d") == 4 * d / m
