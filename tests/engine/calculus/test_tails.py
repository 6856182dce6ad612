"""Tails, confidence bounds, means and inverses, against roots and integrals that mpmath finds."""

from fractions import Fraction

import pytest
import sympy
from sympy import Rational, exp, log, pi, sqrt

import symluck as sl
from symluck.functions import CountingFunction
from symluck.symbols import d, delta, epsilon, m, rhat, t, tau
from tests.cases import seeds, typical
from tests.independent import BOUND_FORMULAS, LEMMA_FORMULAS, ctx, real


def tail(text, *conditions):
    return sl.Bound(sl.parse(text), conditions, quantity="probability")


def in_mpmath(bound):
    """The formula as SymPy's own printer gives it to mpmath, so that none of symluck's numerics is in it."""
    functions = {
        "Min": min,
        "Max": max,
        "exp": ctx.exp,
        "log": ctx.log,
        "sqrt": ctx.sqrt,
        "erfc": ctx.erfc,
        "mpf": ctx.mpf,
    }
    formula = sympy.lambdify(bound.parameters, bound.expr, [functions, "mpmath"])
    return lambda **values: formula(*(real(values[symbol.name]) for symbol in bound.parameters))


def first_at_most(function, level, low, high):
    """By bisection, for a function that falls."""
    low, high = real(low), real(high)
    for _ in range(200):
        middle = (low + high) / 2
        low, high = (low, middle) if function(middle) <= level else (middle, high)
    return high


def close(value, expected, tolerance=1e-12):
    return abs(real(value) - expected) <= tolerance * abs(expected)


def test_hoeffdings_tail_gives_his_bound_and_the_gaussian_integral():
    assert sl.lemmas.hoeffding_tail.confidence().expr == sqrt(log(1 / delta) / (2 * m))
    assert sl.lemmas.hoeffding_tail.expectation().expr == sqrt(pi / (8 * m))


@pytest.mark.parametrize("name", ["bernstein_tail", "bennett_tail", "chernoff_tail", "mcdiarmid_tail", "swap_count"])
def test_a_classical_tail_gives_its_exact_confidence_bound(name):
    bound = getattr(sl.lemmas, name).confidence()
    for rng in seeds(name, 8):
        small = {one: Fraction(rng.randint(1, 999), 10 ** rng.randint(3, 9)) for one in ("p", "v", "c", "delta")}
        drawn = small | {"m": rng.randint(1, 9) * 10 ** rng.randint(0, 9)}
        values = {symbol.name: drawn[symbol.name] for symbol in bound.parameters}
        rest = {one: real(value) for one, value in values.items() if one != "delta"}
        top = 1 - values["p"] if "p" in values else 10**6
        expected = first_at_most(lambda x, rest=rest: LEMMA_FORMULAS[name](t=x, **rest), real(values["delta"]), 0, top)
        assert close(bound.evaluate(**values), expected), values


def test_chernoffs_bound_stops_where_the_mean_is_one():
    bound = sl.lemmas.chernoff_tail.confidence()
    assert str(bound.evaluate(m=100, p=0.1, delta=0.05, digits=9)) == "0.0807169146"
    # The probability that both of two variables are 1 is 1/4.
    assert close(bound.evaluate(m=2, p=0.5, delta=0.25), real("0.5"))
    assert bound.evaluate(m=2, p=0.5, delta=0.2) == 0.5


USERS = {
    "2*H*exp(-2*m*t^2)": 0,
    "H*(1 - t)^m": 0,
    "4*(2*m)^d*exp(-m*t^2/8)": 0,
    "H^2/(m*t^2)": 0,
    "H/(H + m*t^2)": 0,
    "exp(-m*t^2/(2*H^2))/t": 0,
    "2*exp(-m*min(t^2/H^2, t/H))": 0,
    "exp(-m*t^2/(2*(H + d*t/3)))": 0,
    "t^(-d)*exp(-m*t^2)": 0,
    "(exp(t)/(1 + t)^(1 + t))^m": 0,
    "exp(-m*t^2/(2 + t))": 0,
    "(1 + m*t)*exp(-m*t)": 0,
    "(t*exp(1 - t))^(m/2)": 1,
    "exp(-m*t^(1/d))": 0,
    "exp(-m*(H - t)^2)": "H",
    "exp(-m*t) + delta/4": 0,
}


@pytest.mark.parametrize("text", USERS)
def test_a_users_tail_gives_its_exact_confidence_bound(text):
    bound, chance = tail(text).confidence(), in_mpmath(tail(text))
    for rng in seeds(text, 3):
        drawn = {
            "m": rng.randint(2, 10**5),
            "d": rng.randint(1, 9),
            "H": rng.randint(1, 50),
            "delta": Fraction(1, rng.randint(3, 10**4)),
        }
        start, top = drawn.get(USERS[text], USERS[text]), 1 if "(1 - t)^m" in text else 10**6
        expected = first_at_most(lambda x, drawn=drawn: chance(t=x, **drawn), real(drawn["delta"]), start, top)
        assert close(bound.evaluate(**{symbol.name: drawn[symbol.name] for symbol in bound.parameters}), expected)


def test_terms_with_no_common_root_share_delta():
    bound = tail("exp(-m*t^2) + exp(-m*t)")
    value = bound.confidence().evaluate(m=50, delta=0.1)
    assert 0.1 / 2 <= in_mpmath(bound)(m=50, t=value) <= 0.1


def test_a_tails_conditions_follow_it():
    bound = tail("exp(-m*t^2/3)", t <= 1).confidence()
    assert close(bound.evaluate(m=30, delta=0.05), ctx.sqrt(ctx.log(20) / 10))
    with pytest.raises(sl.DomainError, match="condition"):
        bound.evaluate(m=3, delta=0.05)


@pytest.mark.parametrize("name", sl.catalogue)
def test_a_catalogue_bound_has_a_tail_that_gives_it_back(name):
    bound, values = sl.catalogue[name], typical(sl.catalogue[name])
    chance, others = bound.tail(), typical(bound, without=["delta"])
    assert chance.quantity == "probability" and set(bound.assumptions) < set(chance.assumptions)
    assert chance.confidence() == bound
    level = Fraction(str(bound.evaluate(digits=30, **values)))
    at_level = Fraction(str(chance.evaluate(epsilon=level, digits=30, **others)))
    # The tail is valid: at its own value for delta, the bound is at most the level.
    assert at_level >= 1 or BOUND_FORMULAS[name](**values | {"delta": at_level}) <= real(level) * (1 + real("1e-25"))
    if not any(part.has(delta) for part in bound.expr.atoms(sympy.ceiling, CountingFunction)):
        assert close(at_level, real(values["delta"]))


@pytest.mark.parametrize("name", ["vc", "vapnik", "empirical_bernstein", "test_set", "pac_bayes_kl", "vc_consistent"])
def test_a_union_bound_over_a_bounds_tail_divides_its_delta(name):
    values = typical(sl.catalogue[name])
    expected = BOUND_FORMULAS[name](**values | {"delta": values["delta"] / 7})
    assert close(sl.catalogue[name].tail().times(7).confidence().evaluate(**values), expected)


def test_a_tail_holds_only_above_the_floor_and_says_what_is_observed():
    chance = sl.bounds.hoeffding.tail()
    assert "observed rhat" in chance.assumptions[-1]
    assert chance.min_samples(epsilon=0.06, rhat=0.05, delta=0.05) == int(ctx.ceil(ctx.log(20) / real("0.0002")))
    with pytest.raises(sl.DomainError, match="epsilon >= rhat"):
        chance.evaluate(m=100, epsilon=0.01, rhat=0.05)


def five_steps(one_pattern, ghost_condition):
    return sl.Bound(one_pattern.times(2**d).plus(delta / 4).times(2), ghost_condition).confidence()


def test_the_five_steps_rebuild_theorems_8_and_9():
    eight = five_steps(sl.lemmas.swap_count.subs(t=epsilon), m * epsilon >= 2)
    assert eight.expr == sl.bounds.algorithmic_luckiness.expr
    assert set(eight.conditions) == set(sl.bounds.algorithmic_luckiness.conditions)
    nine = five_steps(sl.lemmas.swap_tail.subs(t=(epsilon - rhat) / 2 - 2 * tau), m * (epsilon - rhat) ** 2 >= 2)
    assert nine.expr == rhat + sqrt(8 / m) * sqrt(d * log(2) + log(4 / delta)) + 4 * tau
    assert sl.dominates(nine, sl.bounds.algorithmic_luckiness_agnostic)


@pytest.mark.parametrize(
    ("chance", "start", "slack"),
    [
        (tail("H*exp(-m*t)"), 0, 1),
        (tail("exp(-m*t)/H"), 0, 1),
        (tail("H*exp(-m*t)", m * t >= 3), "3/m", 1),
        (tail("H/(m*t^3)"), 0, 1),
        (tail("H/(m*t^3)", t >= 2), "2", 1),
        (tail("H/(H + m*t^2)"), 0, 1),
        (tail("H*exp(-m*t^2/(2*H + t))"), 0, 1),
        (tail("H*exp(-m*min(t^2, t))"), 0, 1),
        (tail("H*exp(-m*t^2)"), 0, 1.13),
        (tail("H*exp(-m*t^2)", m * t**2 >= 2), "sqrt(2/m)", 1.13),
    ],
    ids=lambda part: str(getattr(part, "expr", part)),
)
def test_a_mean_is_the_area_under_the_tail(chance, start, slack):
    mean, function = chance.expectation(), in_mpmath(chance)
    for rng in seeds("mean", 2):
        values = {"m": rng.randint(1, 500), "H": rng.randint(1, 40)}
        low = real(sl.evaluate(sl.parse(f"{start} + 0*m"), **({"m": values["m"]} if "m" in str(start) else {})))
        knee = first_at_most(lambda x, values=values: function(t=x, **values), 1, low, 10**4)
        with ctx.workdps(20):
            corners = sorted({knee, max(knee, 1), knee + 1, knee + 10, ctx.inf})
            area = knee + ctx.quad(lambda x, values=values: function(t=x, **values), corners)
        assert area * (1 - 1e-9) <= real(mean.evaluate(**values)) <= area * (slack + 1e-9)


def test_past_its_range_a_tail_keeps_its_last_value():
    chance = tail("exp(-m*t)", t <= 1)
    assert close(chance.expectation(largest=5).evaluate(m=2), (1 - ctx.exp(-2)) / 2 + 4 * ctx.exp(-2))
    with pytest.raises(sl.NoSolution, match="largest="):
        chance.expectation()
    area = ctx.quad(lambda x: LEMMA_FORMULAS["chernoff_tail"](m=10, p=real("0.2"), t=x), [0, 0.1, real("0.8")])
    assert close(sl.lemmas.chernoff_tail.expectation().evaluate(m=10, p=0.2), area)


def test_the_sample_size_for_a_mean_that_is_an_integral_is_proven():
    size = sl.lemmas.bernstein_tail.expectation().min_samples(epsilon=0.05, v=0.1)
    with ctx.workdps(20):
        areas = [
            ctx.quad(lambda x, n=n: LEMMA_FORMULAS["bernstein_tail"](n, x, 0.1), [0, 1, ctx.inf])
            for n in (size, size - 1)
        ]
    assert areas[0] <= 0.05 < areas[1]


@pytest.mark.parametrize(
    ("name", "variable", "slack"),
    [
        ("covering", "d", 0),
        ("hoeffding", "rhat", 0),
        ("empirical_bernstein", "v", 0),
        ("vapnik", "rhat", 0),
        ("pac_bayes_kl", "KL", 0),
        ("bousquet_elisseeff", "beta", 0),
        ("algorithmic_luckiness_agnostic", "tau", 0),
        ("vc", "d", 0.02),
        ("test_set", "k", 0.03),
    ],
)
def test_an_inverse_is_where_the_bound_meets_its_target(name, variable, slack):
    bound, target = sl.catalogue[name], Fraction(1, 10) if variable != "v" else Fraction(1, 40)
    values = typical(bound, without=[variable]) | {"m": 20_000}
    root = Fraction(str(sl.evaluate(bound.invert(variable), 25, epsilon=target, **values)))
    inside, outside = (
        (int(root), int(root * (1 + Fraction(str(slack)))) + 1) if slack else (root, root * Fraction(1001, 1000))
    )
    meets, misses = (BOUND_FORMULAS[name](**values | {variable: x}) for x in (inside, outside))
    assert meets <= real(target) * (1 + real("1e-20")) < misses


def test_the_inverse_of_a_tail_in_epsilon_is_in_delta():
    assert tail("2*H*exp(-2*m*epsilon^2)").invert("H") == delta * exp(2 * m * epsilon**2) / 2
    assert sl.bounds.hoeffding.invert("m") == sl.bounds.hoeffding.sample_complexity()
    with pytest.raises(sl.DomainError, match="no finite real value"):
        sl.evaluate(sl.bounds.hoeffding.invert("delta"), m=100, epsilon=0.01, rhat=0.05)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sl.bounds.vc.confidence(), r"Call tail\(\) first"),
        (lambda: sl.lemmas.hoeffding_tail.tail(), "is a tail"),
        (lambda: sl.lemmas.makovoz.tail(), "no failure probability"),
        (lambda: sl.bounds.vc.subs(delta=0.05).tail(), "fails with a probability of 1/20"),
        (lambda: sl.bounds.vc.subs(delta=2 * delta).tail(), r"fails with a probability of 2\*delta"),
        (lambda: tail("exp(-m*x^2)").confidence(), "Name its deviation"),
        (lambda: tail("exp(m*t)").confidence(), "does not fall"),
        (lambda: tail("exp(-m*t) + delta").confidence(), "never falls to delta"),
        (lambda: sl.lemmas.hoeffding_tail.plus(2 * delta).confidence(), "never falls to delta"),
        (lambda: tail("1/t").expectation(), "diverges"),
        (lambda: tail("1/(1 + t)").expectation(), "diverges"),
        (lambda: sl.lemmas.hoeffding_tail.plus(Rational(1, 100)).expectation(), "diverges"),
        (lambda: sl.bounds.vapnik.tail().expectation(), "observed rhat"),
        (lambda: sl.Bound(sl.parse("(x - 1)^2")).invert("x"), "not shown to rise or to fall"),
    ],
)
def test_what_would_not_be_a_guarantee_is_refused(call, message):
    with pytest.raises(sl.SymluckError, match=message):
        call()


def test_a_deviation_with_no_stated_sign_is_not_taken_below_zero():
    x = sympy.Symbol("x")
    with pytest.raises(sl.DomainError, match="condition"):
        sl.Bound(exp(-x) / 100, quantity="probability").confidence(x).evaluate(delta=0.05)


def test_a_whole_deviation_is_rounded_up():
    count = sympy.Symbol("t", integer=True, nonnegative=True)
    assert sl.Bound(2**-count, quantity="probability").confidence().evaluate(delta=0.3) == 2


def test_a_mean_at_a_number_of_errors_assumes_that_number():
    mean = sl.bounds.test_set.subs(k=3).tail().expectation()
    assert close(mean.evaluate(m=100), real("4/101")) and "k is at most 3 on every sample" in mean.assumptions


def test_chernoffs_confidence_bound_has_the_sample_complexity_of_its_tail():
    formula = sl.lemmas.chernoff_tail.confidence().sample_complexity()
    per_example = -ctx.log(LEMMA_FORMULAS["chernoff_tail"](m=1, p=Fraction(1, 10), t=Fraction(1, 20)))
    assert close(sl.evaluate(formula, p=0.1, epsilon=0.05, delta=0.05), ctx.log(20) / per_example)


def test_no_inverse_is_given_where_the_tail_never_falls_so_far():
    deviation = sl.lemmas.chernoff_tail.invert("t")
    assert close(sl.evaluate(deviation, m=100, p=0.1, delta=0.05), real("0.0807169145"), 1e-9)
    with pytest.raises(sl.DomainError, match="no finite real value"):  # its last value is 1/4
        sl.evaluate(deviation, m=2, p=0.5, delta=0.2)
