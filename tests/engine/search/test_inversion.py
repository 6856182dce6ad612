from fractions import Fraction
from math import comb, isqrt, lgamma, sin

import pytest
import sympy
from sympy import ceiling, exp, log, sqrt

import symluck as sl
from symluck.symbols import d, delta, epsilon, m
from tests.independent import FORMULAS, ctx, hypergeometric_cdf, lg, real

bounds, TWENTIETH = sl.bounds, Fraction(1, 20)


def last_failure(formula, target, sizes):
    return max(size for size in sizes if formula(size) > real(target))


def test_the_jumps_of_a_ceiling():
    def sparsity(size):
        return FORMULAS["sparsity"](size, 50, TWENTIETH)

    assert sparsity(6494) <= real("0.15") < sparsity(6493)
    assert last_failure(sparsity, "0.15", range(6400, 7000)) == 6506
    assert bounds.sparsity.min_samples(epsilon=0.15, d=50, delta="5%") == 6507


@pytest.mark.parametrize(("name", "count"), [("sparsity", 3), ("margin", 2), ("margin_cover", 2)])
def test_every_target_against_a_scan(name, count):
    values = {size: FORMULAS[name](size, count, TWENTIETH) for size in range(5, 900)}
    for target in (Fraction(i, 200) for i in range(60, 200, 3)):
        assert bounds.catalogue[name].min_samples(epsilon=target, d=count, delta=0.05) == 1 + last_failure(
            values.get, target, values
        )


def test_a_target_met_exactly():
    assert bounds.algorithmic_luckiness.min_samples(epsilon=0.1, d=6, delta=0.25) == 200
    assert bounds.test_set.min_samples(epsilon=0.5, k=0, delta="1/8") == 3
    assert bounds.nu_stability.min_samples(epsilon=0.5, rhat=0.1, nu=0.05, delta=0.25) == 800
    assert sl.lemmas.makovoz.min_samples(epsilon=0.1, rho=0.5, l1=2) == 400


def test_the_conditions_set_the_least_size():
    assert bounds.mcallester.min_samples(epsilon=5, rhat=0, KL=0, delta=0.5) == 8
    assert bounds.vc.subs(d=m / 100).min_samples(epsilon=0.3, delta=0.05) == 100
    assert bounds.covering.subs(delta=100 / m).min_samples(epsilon=1, d=0) == 100


def test_a_tiny_target():
    least = bounds.covering.min_samples(epsilon="1e-9999", d=0, delta=1)
    with ctx.workdps(10_020):
        assert least == int(ctx.ceil(4 * ctx.log(2) * ctx.mpf(10) ** 9999))
    least = bounds.sparsity.min_samples(epsilon="1e-300", d=50, delta=0.05)
    with ctx.workdps(400):
        assert (
            FORMULAS["sparsity"](least, 50, TWENTIETH)
            <= real("1e-300")
            < FORMULAS["sparsity"](least - 1, 50, TWENTIETH)
        )


@pytest.mark.parametrize(
    ("bound", "values", "message"),
    [
        (bounds.vc_agnostic, {"epsilon": 0.01, "rhat": 0.02, "d": 3}, "never stays .* tends to 0.02"),
        (bounds.vc_agnostic, {"epsilon": 0.02, "rhat": 0.02, "d": 3}, "never stays .* tends to 0.02"),
        (bounds.pac_bayes_kl, {"epsilon": 0.02, "rhat": 0.02, "KL": 3}, "tends to 0.02"),
        (bounds.algorithmic_luckiness_agnostic, {"epsilon": 0.05, "rhat": 0.02, "tau": 0.01, "d": 3}, "tends to 0.06"),
        (
            bounds.uniform_stability,
            {"epsilon": 0.5, "rhat": 0, "beta": 1e-4},
            r"without limit as m does, from a floor of about 0\.098\d* at m=2500",
        ),
        (bounds.test_set.subs(k=m / 10), {"epsilon": 0.05}, "tends to 0.1"),
        (bounds.test_set.subs(k=m / 10), {"epsilon": 0.1}, "tends to 0.1"),
        (bounds.hypergeometric, {"epsilon": 0.01, "k": 0, "d": 10, "g": 100}, "0.1"),
    ],
)
def test_a_target_that_is_never_met_names_the_limit(bound, values, message):
    with pytest.raises(sl.NoSolution, match=message):
        bound.min_samples(delta=0.05, **values)


def test_a_late_hump_is_not_missed():
    assert sl.Bound(1 / m + exp(-((m - 10**9) ** 2))).min_samples(epsilon=0.1) == 10**9 + 2
    with pytest.raises(sl.NoSolution):
        sl.Bound(1 / m + log(m) / 10**6).min_samples(epsilon=0.1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bounds.vc.min_samples(epsilon=0, d=1, delta=0.1), "epsilon must be above 0"),
        (lambda: bounds.vc.min_samples(d=1, delta=0.1), "needs a value for epsilon"),
        (lambda: bounds.vc.min_samples(epsilom=0.1, d=1, delta=0.1), "Did you mean epsilon"),
        (lambda: bounds.vc.min_samples(epsilon=0.1, m=5, d=1, delta=0.1), "m is what is being solved for"),
        (lambda: bounds.vc.solve("detla", epsilon=0.1, m=5, d=1), "Did you mean delta"),
        (lambda: bounds.vc.min_samples(0.1, 1, 0.1), "by keyword"),
        (lambda: bounds.vc.lambdify()(100, 1, 0.1), "by keyword"),
        (lambda: bounds.vc.sample_complexity(form="short"), "form must be"),
        (lambda: sl.Bound(epsilon / m).min_samples(epsilon=0.1), "name of the target"),
        (lambda: bounds.vc.subs(d=sqrt(m)).min_samples(epsilon=0.1, delta=0.1), "sympy.ceiling"),
        (lambda: bounds.margin_cover.solve("d", epsilon=0.1, m=1, delta=0.1), "no d meets the conditions"),
    ],
)
def test_bad_requests(call, message):
    with pytest.raises(sl.DomainError, match=message):
        call()


def test_solve_for_a_count():
    largest = bounds.vc.solve("d", epsilon=0.1, m=10**5, delta=0.05)
    assert type(largest) is int
    assert FORMULAS["vc"](10**5, largest, TWENTIETH) <= real("0.1") < FORMULAS["vc"](10**5, largest + 1, TWENTIETH)
    assert sl.lemmas.makovoz.solve("n", epsilon=0.3, rho=1, l1=1) == 48


def test_solve_for_a_real_rounds_to_the_safe_side():
    bits, expected = bounds.luckiness.solve("d", epsilon=0.1, m=1000, delta=0.05, digits=40), 50 - lg(80)
    assert 0 <= expected - real(bits) < 1e-39 and 0 <= expected - real(str(bits)) < 1e-37
    level, expected = bounds.covering.solve("delta", epsilon=0.1, m=10**12, d=10), 2 * ctx.exp(10 - real(10**12) / 40)
    assert 0 <= real(level) / expected - 1 < 1e-15
    assert str(bounds.luckiness.solve("d", epsilon=0.1, m=1001, delta=0.25)) == "46.05"
    assert str(bounds.algorithmic_luckiness_sharp.solve("d", epsilon="5/8", m=8, delta="1/8")) == "0"


def test_solve_finds_a_dip():
    with pytest.raises(sl.NoSolution):
        bounds.hypergeometric.solve("g", epsilon=0.01, m=10000, d=8, k=20, delta=0.05)
    x = sympy.Symbol("x", positive=True)
    assert str(sl.Bound(x + 4 / x).solve("x", epsilon=5)) == "1"


def test_solve_with_no_answer():
    with pytest.raises(sl.NoSolution, match=r"never at or under epsilon=0\.001: it is 0\.0126439 at d=0"):
        bounds.vc.solve("d", epsilon=0.001, m=1000, delta=0.05)
    with pytest.raises(sl.NoSolution, match="however large d is"):
        bounds.vc.solve("d", epsilon=5, m=1000, delta=0.05)
    assert bounds.sparsity.solve("d", epsilon=5, m=1000, delta=0.05) == 1000


def test_a_symbol_of_no_stated_sign_is_taken_as_positive_first():
    size, margin, x = sympy.symbols("H gamma x")
    largest = sl.Bound((log(size) + log(1 / delta)) / m).solve("H", m=1000, epsilon=0.1, delta=0.05)
    assert 0 <= 1 - real(largest) / (ctx.exp(100) / 20) < 1e-15
    assert str(sl.Bound(1 / (margin**2 * m)).solve("gamma", m=1000, epsilon=0.1)) == "0.1"
    assert str(sl.Bound(x + 3).solve("x", epsilon=1)) == "-2"
    assert 0 <= 5 + ctx.exp(4) - real(sl.Bound(log(x - 5)).solve("x", epsilon=4)) < 1e-14


def test_an_answer_is_never_rounded_out_of_the_stretch_that_meets_the_target():
    narrow = sl.Bound((d - sympy.Rational(1234, 1000)) ** 2)
    with pytest.raises(sl.PrecisionError, match="too narrow for 2 digits"):
        narrow.solve("d", epsilon=1e-8, digits=2)
    assert str(narrow.solve("d", epsilon=1e-8)) == "1.2339"


def test_a_count_tied_to_m_by_a_ceiling():
    least = bounds.vc.subs(d=ceiling(sqrt(m))).min_samples(epsilon=0.5, delta=0.05)
    values = {size: FORMULAS["vc"](size, isqrt(size - 1) + 1, TWENTIETH) for size in range(1, 2000)}
    assert least == 1 + last_failure(values.get, "0.5", values)


def test_a_sample_size_past_the_limit():
    for bound in (sl.Bound(1 / log(m + 1)), sl.Bound(1 / m, [m >= sympy.Integer(2) ** (2**17 + 5)])):
        with pytest.raises(sl.DomainError, match="39,000 digits"):
            bound.min_samples(epsilon=1e-6)


def test_no_marks_are_needed_at_delta_one():
    mine = sl.Bound(sl.HypergeometricTailInverse(sympy.floor(m / 10), m, delta, 2 * m) / m + 1 / m)
    assert mine.min_samples(epsilon=0.05, delta=1) == 20


def test_a_count_that_sits_on_the_target_for_good():
    assert bounds.hypergeometric.min_samples(epsilon=1, d=145, k=3, g=55, delta=0.48) == 3
    values = {"d": 1, "k": 0, "g": 10, "delta": Fraction(1, 20)}
    least = bounds.hypergeometric.min_samples(epsilon=0.1, **values)
    assert (
        FORMULAS["hypergeometric"](m=least, **values) == real("0.1") < FORMULAS["hypergeometric"](m=least - 1, **values)
    )


def test_a_long_stretch_of_error_counts_is_proven():
    values = {"m": 107_594_749, "d": 1, "g": 6, "delta": 0.41}
    most = bounds.hypergeometric.solve("k", epsilon=0.167, **values)
    level = Fraction(41, 100) / (4 * (values["m"] + 7))
    # The bound is 1/6 while k + 2 marks are enough: at least 2 of them must then fall among the 6 ghosts.
    tails = [1 - hypergeometric_cdf(1, 6, k + 2, values["m"] + 6) for k in (most, most + 1)]
    assert tails[0] <= level < tails[1]


@pytest.mark.parametrize(
    ("formula", "target", "fails", "limit"),
    [
        (sl.HypergeometricCDF(0, m, 20, 1000), 0.05, lambda n: 20 * comb(980, n) > comb(1000, n), 1000),
        (
            sl.BinomialCDF(3, m, "1/100"),
            0.05,
            lambda n: 20 * sum(comb(n, i) * 99 ** (n - i) for i in range(min(n, 3) + 1)) > 100**n,
            1500,
        ),
        (sympy.sqrt((1 - m / 1000) / m), 0.05, lambda n: 400 * (1000 - n) > 1000 * n, 1000),
        ((2 + sympy.sin(m)) / m, 0.001, lambda n: 2 + sin(n) > n / 1000, 4000),
        ((1 + sympy.Mod(m, 7)) / m, 0.001, lambda n: 1000 * (1 + n % 7) > n, 8000),
        (sympy.Piecewise((10 / m, sympy.Eq(sympy.Mod(m, 97), 0)), (1 / m, True)), 0.001, lambda n: n % 97 == 0, 10_000),
        (
            sympy.Sum(1 / (m + sympy.Symbol("i")), (sympy.Symbol("i"), 0, 1)),
            0.1,
            lambda n: 1 / n + 1 / (n + 1) > 0.1,
            99,
        ),
        (log(sympy.factorial(m)) / m**2, 0.05, lambda n: lgamma(n + 1) / n**2 > 0.05, 999),
    ],
)
def test_tails_jumps_and_cases_are_proven(formula, target, fails, limit):
    assert sl.Bound(formula).min_samples(epsilon=target) == max(filter(fails, range(1, limit))) + 1


def test_each_argument_of_a_special_function_is_searched_with_proof():
    x = sympy.Symbol("x")

    def at_most_two(marked, total):
        return Fraction(sum(comb(marked, i) * comb(total - marked, 100 - i) for i in range(3)), comb(total, 100))

    marked = sl.Bound(sl.HypergeometricCDF(2, 100, x, 1000)).solve("x", epsilon=0.05)
    assert at_most_two(marked, 1000) <= Fraction(1, 20) < at_most_two(marked - 1, 1000)
    total = sl.Bound(sl.HypergeometricCDF(2, 100, 30, x)).solve("x", epsilon=0.05)
    assert at_most_two(30, total) <= Fraction(1, 20) < at_most_two(30, total + 1)
    for conditions in ([x > 0, x < 1], [x >= 0, x <= 1], []):
        lower = sl.Bound(sl.BinaryKL("1/10", x), conditions).solve("x", epsilon=0.05)
        assert lower == pytest.approx(0.0312783962722793, rel=1e-13)
