"""Crossovers against a scan, and dominance in each of its three verdicts."""

from fractions import Fraction

import pytest
from sympy import Rational

import symluck as sl
from symluck.symbols import m, t, v
from tests.cases import names
from tests.independent import BOUND_FORMULAS

RATE, DELTA = Fraction(1, 20), Fraction(1, 20)


def bound(text):
    return sl.Bound(sl.parse(text))


@pytest.mark.parametrize(
    ("first", "second", "values"),
    [
        ("vapnik", "rademacher_vc", {"d": 10, "rhat": RATE}),
        ("vapnik", "vc_agnostic", {"d": 10, "rhat": RATE}),
        ("empirical_bernstein", "hoeffding", {"rhat": RATE, "v": RATE}),
        ("stable_compression", "sparsity", {"d": 10}),
        ("covering", "vc", {"d": 10}),
    ],
)
def test_a_crossover_is_just_after_the_last_size_at_which_the_first_is_larger(first, second, values):
    values = values | {"delta": DELTA}
    size = sl.crossover(sl.catalogue[first], sl.catalogue[second], **values)

    def is_larger(count):
        a, b = (
            BOUND_FORMULAS[name](**{one: (values | {"m": count})[one] for one in names(sl.catalogue[name])})
            for name in (first, second)
        )
        return a > b

    assert is_larger(size - 1) and not any(map(is_larger, [*range(size, size + 100), 10 * size, 10**9]))
    assert first != "vapnik" or second != "rademacher_vc" or size == 573


def test_crossovers_of_a_users_bounds():
    assert sl.crossover(bound("100/m"), bound("1/sqrt(m)")) == 10_000
    # The bump is above 1/m for three sizes on each side of its centre: exp(-9) > 1e-6 > exp(-16).
    assert sl.crossover(bound("1/m + exp(-(m - 10^6)^2)"), bound("2/m")) == 10**6 + 4
    # It dips under the other at m = 1, and rises above it again.
    assert sl.crossover(bound("(m - 1)*100/m^2"), bound("1/sqrt(m)")) == next(
        n for n in range(20_000, 0, -1) if ((n - 2) * 100) ** 2 > (n - 1) ** 3
    )
    assert sl.crossover(sl.bounds.vc, sl.bounds.vc, d=3, delta=0.1) == 1


def test_no_crossover_is_an_error():
    with pytest.raises(sl.NoSolution, match="never stays"):
        sl.crossover(sl.bounds.rademacher_vc, sl.bounds.vapnik, d=10, rhat=0.05, delta=0.05)
    with pytest.raises(sl.DomainError, match="no training error"):
        sl.crossover(sl.bounds.vc, sl.bounds.vapnik, d=10, rhat=0.05, delta=0.05)
    with pytest.raises(sl.DomainError, match="needs a value for rhat"):
        sl.crossover(sl.bounds.vapnik, sl.bounds.rademacher_vc, d=10, delta=0.05)


@pytest.mark.parametrize("name", sl.catalogue)
def test_a_bound_is_proved_to_lie_under_its_relaxation(name):
    assert sl.dominates(sl.catalogue[name], sl.catalogue[name].relax())


@pytest.mark.parametrize(
    ("first", "second"), [("pac_bayes_kl", "mcallester"), ("test_set", "hoeffding"), ("vc", "vapnik")]
)
def test_a_tighter_bound_is_proved_so_and_the_converse_is_refuted(first, second):
    assert sl.dominates(sl.catalogue[first], sl.catalogue[second]).verdict == "proved"
    report = sl.dominates(sl.catalogue[second], sl.catalogue[first])
    assert not report and report.verdict == "refuted"
    low, high = (
        BOUND_FORMULAS[name](**{one: report.witness[one] for one in names(sl.catalogue[name])})
        for name in (first, second)
    )
    assert low < high


def test_conditions_decide_the_verdict():
    fast, slow = bound("100/m"), bound("1/sqrt(m)")
    assert sl.dominates(fast, slow, given=m >= 10_000)
    assert sl.dominates(fast, slow, given=[m >= 9_999]).witness == {"m": 9_999}
    assert sl.dominates(sl.lemmas.bernstein_tail, sl.lemmas.hoeffding_tail, v + t / 3 <= Rational(1, 4))
    assert sl.dominates(bound("1/m + 1e-60"), bound("1/m")).verdict == "refuted"


def test_what_is_neither_proved_nor_refuted_is_undecided():
    # It is false at one size only, which no number in it names.
    report = sl.dominates(bound("1/m"), bound("1/m + (m^2 - 152399025)^2 - 1/10"))
    assert not report and report.verdict == "undecided" and report.witness is None
    assert sl.dominates(bound("2/m"), bound("1/m"), given=[m >= 5, m <= 4]).verdict == "undecided"
