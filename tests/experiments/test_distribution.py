from fractions import Fraction
from math import comb

import pytest

from symluck import DomainError, experiments as ex

COIN = ex.Distribution({(0, 1): 0.3, (0, 0): "70%", (5, 0): 0})


def ones(sample):
    return sum(y for _, y in sample)


def binomial(k, n):
    return comb(n, k) * Fraction(3, 10) ** k * Fraction(7, 10) ** (n - k)


@pytest.mark.parametrize("declare", [ex.ignores_order, lambda event: event])
def test_probabilities_are_binomial(declare):
    assert COIN.probability(declare(lambda sample: ones(sample) == 2), m=7) == binomial(2, 7)
    both = declare(lambda sample, ghost: (ones(sample), ones(ghost)) == (1, 3))
    assert COIN.probability(both, m=3, g=5) == binomial(1, 3) * binomial(3, 5)


def test_an_event_may_depend_on_order():
    assert COIN.probability(lambda sample: sample[0][1] < sample[1][1], m=3) == Fraction(21, 100)


def test_the_risk_of_the_tightest_threshold():
    # The risk is at least j/4 exactly when the j points nearest the threshold are all missed.
    risks = ex.risk_distribution(ex.thresholds, ex.Distribution([(0, 0), (1, 1), (2, 1), (3, 1)]), m=10)
    assert risks == {Fraction(j, 4): Fraction((4 - j) ** 10 - (3 - j) ** 10, 4**10) for j in range(4)}


def test_a_repeated_example_is_likelier():
    assert ex.Distribution([(0, 1), (0, 1), (1, 0)]).risk(lambda x: 0) == Fraction(2, 3)


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        ({(x, 0): 1 / 3 for x in range(3)}, "sum to exactly 1"),
        ({(0, 0): 2, (1, 0): -1}, "must not be negative"),
        ({0: 1}, "must be a pair"),
        ({}, "got none"),
    ],
)
def test_a_bad_distribution_is_refused(examples, message):
    with pytest.raises(DomainError, match=message):
        ex.Distribution(examples)


@pytest.mark.parametrize(
    ("m", "message"),
    [(0, "m must be"), (2.5, "m must be"), (10**100, "m must be"), (10**5, "100,001 samples of 100,000 examples")],
)
def test_a_bad_size_is_refused(m, message):
    with pytest.raises(DomainError, match=message):
        ex.risk_distribution(ex.thresholds, COIN, m=m)
