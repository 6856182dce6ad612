"""No variable is captured, no number hangs SymPy, and none of its errors gets out."""

from fractions import Fraction
from math import log as ln, tan

import pytest
import sympy
from sympy import Integral, Min, Mod, Product, Sum, binomial, ceiling, log, sqrt
from sympy.codegen.cfunctions import log1p, log2

import symluck as sl
from symluck.symbols import d, delta, k, m, rhat

x, i, B = sympy.Symbol("x"), sympy.Symbol("i", integer=True), sl.Bound


@pytest.mark.parametrize("index", [k, sympy.Symbol("k", integer=True)])
def test_an_index_captures_nothing(index):
    assert B(Sum(x / index, (index, 1, 3)) / m).subs(x=k).evaluate(k=10, m=1) == pytest.approx(55 / 3)
    assert B(Product(x + index, (index, 1, 2))).subs(x=k).evaluate(k=10) == 132
    nested = B(Sum(x * index * i, (index, 1, i), (i, 1, 2)))
    assert nested.subs(x=k + i).evaluate(k=10, i=90) == 700
    shared = sl.stratify(B(Sum(log(1 / delta) / (index + 1), (index, 0, d)) / m), 1 / ((k + 1) * (k + 2)))
    assert shared.evaluate(m=1000, d=2, k=50, delta=0.05) == pytest.approx(11 / 6 * ln(20 * 51 * 52) / 1000)


def test_a_free_symbol_may_share_its_name_with_an_index():
    index = sympy.Symbol("k", integer=True)
    assert sl.evaluate(Sum(k * index, (index, 1, 3)), k=10) == B(Sum(k * index, (index, 1, 3))).evaluate(k=10) == 60


def test_the_variable_of_an_integral_is_bound_too():
    assert B(Integral(d * x, (x, 0, 1)) + k).subs(d=x).expr.doit() == x / 2 + k
    assert "sqrt(x), (x, 0, 1))/m" in repr(B(Integral(sqrt(2 * x), (x, 0, 1)) / m))


@pytest.mark.parametrize("binary", [log(m, 2, evaluate=False), log2(m)])
def test_the_formula_shown_is_the_one_evaluated(binary):
    bound = B(binary / m)
    assert bound.evaluate(m=8) == Fraction(3, 8)
    assert all(r"\log_2" in text for text in (sl.latex(bound), sl.latex(binary), bound._repr_markdown_()))


def test_other_spellings_have_values():
    assert sl.evaluate(sympy.harmonic(x), x=0) == 0
    assert sl.evaluate(sympy.tan(x + sympy.pi / 2), x=1) == pytest.approx(-1 / tan(1))
    assert sl.evaluate(log1p(x), x=1) == pytest.approx(ln(2))


@pytest.mark.parametrize(
    "call",
    [
        lambda: B(Min(1, rhat + sqrt(log(m / d) / m))).subs(m=10, d=100),
        lambda: B(1 / m, [m >= 1 / d]).subs(d=0),
        lambda: B(Mod(m, d)).subs(d=0),
        lambda: B(sqrt(-delta / ceiling(m))).relax(),
        lambda: B(Mod(ceiling(m**d), 2) / m).subs(d=10**7).relax(),
    ],
)
def test_what_has_no_value_is_an_error_of_ours(call):
    with pytest.raises(sl.SymluckError):
        call()


def test_a_long_sum_of_numbers_prints():
    bound = B(1 + Sum(delta**i * binomial(m, i), (i, 0, d))).subs(m=10**12, d=500, delta="1e-9")
    assert "500" in repr(bound) and "500" in sl.latex(bound)


def test_sympys_own_lambdify_works_with_numpy():
    vc = sympy.lambdify(sl.bounds.vc.parameters, sl.bounds.vc.expr)
    assert vc(1000, 3, 0.05) == pytest.approx(0.0732686405052043)
    patterns = sum(sympy.binomial(2000, j) for j in range(301))
    assert vc(1000, 300, 0.05) == pytest.approx(ln(int(80 * patterns), 2) / 500)
