import copy
import decimal
import math
import pickle
from fractions import Fraction

import mpmath
import pytest
import sympy

import symluck as sl
from tests.cases import seeds

x = sympy.Symbol("x")


def test_printing_is_correctly_rounded_outwards():
    for rng in seeds("printing", 300):
        value = Fraction(rng.randint(-(10**12), 10**12), rng.choice([1, 3, 7, 2**20, 10**9])) * Fraction(
            10
        ) ** rng.randint(-40, 40)
        digits = rng.randint(1, 30)
        result = sl.enclose(x, digits, x=value)
        for end, rounding in ((result.lower, decimal.ROUND_FLOOR), (result.upper, decimal.ROUND_CEILING)):
            expected = decimal.Context(prec=digits, rounding=rounding).divide(value.numerator, value.denominator)
            assert decimal.Decimal(str(end)) == expected, (value, digits)


@pytest.mark.parametrize(
    ("expr", "digits", "text"),
    [
        (sympy.Rational(17, 1000), 15, "[0.017, 0.017]"),
        (sympy.sqrt(x), 5, "[1.4142, 1.4143]"),
        (-sympy.sqrt(x), 5, "[-1.4143, -1.4142]"),
        (sympy.log(x**3) / sympy.log(2) / 10, 15, "[0.3, 0.3]"),
        (sympy.sqrt(x) * sympy.sqrt(4 * x) - 4, 15, "[0, 0]"),
        (sympy.Rational(99999, 10000), 3, "[9.99, 10.0]"),
        (sympy.Integer(123456), 3, "[1.23e+5, 1.24e+5]"),
        (10 ** (-x * 10**30) / 3, 4, f"[3.333e-{2 * 10**30 + 1}, 3.334e-{2 * 10**30 + 1}]"),
    ],
)
def test_text(expr, digits, text):
    assert str(sl.enclose(expr, digits, x=2)) == text


def test_all_the_digits_print_whatever_mpmath_is_set_to():
    with mpmath.workdps(5):
        value = sl.evaluate(sympy.pi, digits=50)
        assert str(value) == f"{value}" == "3.1415926535897932384626433832795028841971693993752"
        assert repr(value) == f"mpf('{value}')" and isinstance(value, mpmath.mpf)


def test_formats_round_outwards():
    result = sl.enclose(sympy.Rational(1, 3))
    assert [f"{result.lower:.3f}", f"{result.upper:.3f}", f"{result.upper:.1%}"] == ["0.333", "0.334", "33.4%"]


def test_floats_past_their_range_stay_on_the_safe_side():
    huge, tiny = sl.enclose(x, x="1e400"), sl.enclose(x, x="1e-400")
    assert [float(end) for end in (huge.upper, tiny.lower, tiny.upper)] == [math.inf, 0.0, 5e-324]
    assert 1e308 < float(huge.lower) < math.inf


def test_results_pickle_and_copy_with_their_digits():
    for result in (sl.enclose(sympy.pi, 40), sl.enclose(sympy.Rational(17, 1000)), sl.enclose(0)):
        for twin in (pickle.loads(pickle.dumps(result)), copy.deepcopy(result)):
            assert twin == result and str(twin) == str(result) and hash(twin) == hash(result)


def test_rounding_and_complements_stay_on_the_safe_side():
    value = sl.bounds.test_set.evaluate(m=2000, k=10, delta=0.05)  # 0.00846...
    assert (round(value, 3), round(value), round(1 - value, 3)) == (0.009, 1, 0.991)
    assert (f"{1 - value:.1%}", f"{100 * value:.1f}", f"{-value:.3f}", f"{value / 2 + 1:.3f}") == (
        "99.1%",
        "0.9",
        "-0.009",
        "1.005",
    )
    assert round(sl.evaluate(sympy.Integer(1201)), -2) == 1300


def test_a_number_too_long_to_write_out_takes_an_exponent():
    assert f"{sl.lemmas.growth_function.evaluate(m=10**12, d=10**12):.3f}" == "9.577e+301029995663"
