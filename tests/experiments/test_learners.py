import pickle
from itertools import product
from math import inf

import pytest

import symluck as sl
from symluck import DomainError, experiments as ex

EXAMPLES = list(product(range(3), (0, 1)))
SAMPLES = [sample for m in range(5) for sample in product(EXAMPLES, repeat=m)]


def errors(rule, sample):
    return sum(rule(x) != y for x, y in sample)


@pytest.mark.parametrize(("learner", "right_ends"), [(ex.thresholds, [inf]), (ex.intervals, range(3))])
def test_no_rule_of_the_class_makes_fewer_errors(learner, right_ends):
    rules = [lambda x, a=a, b=b: a <= x <= b for a in range(4) for b in right_ends]
    for sample in SAMPLES:
        assert errors(learner(sample), sample) == min(errors(rule, sample) for rule in rules)


@pytest.mark.parametrize("learner", [ex.thresholds, ex.intervals, ex.memoriser])
def test_order_is_ignored_and_the_support_rebuilds_the_rule(learner):
    for sample in SAMPLES:
        rule = learner(sample)
        assert rule == learner(sorted(sample)) == learner(rule.support)
        assert set(rule.support) <= set(sample)


def test_the_memoriser_knows_only_what_it_saw():
    rule = ex.memoriser([("a", 1), ("b", 0)])
    assert [rule(x) for x in "abc"] == [1, 0, 0]


@pytest.mark.parametrize(
    ("sample", "message"),
    [
        ([(1, -1)], "labels 0 and 1, got -1"),
        ([1, 2], "pairs"),
        ([([1], 1)], "hashable"),
        ([(1, 1), ("a", 1)], "sorted"),
        ([(float("nan"), 1)], "nan"),
    ],
)
def test_a_sample_that_cannot_be_learnt_is_refused(sample, message):
    with pytest.raises(DomainError, match=message):
        ex.thresholds(sample)


def test_learners_pickle():
    assert pickle.loads(pickle.dumps(sl.experiments.thresholds)) is sl.experiments.thresholds
    assert pickle.loads(pickle.dumps(sl.experiments.ignores_order(len)))([1, 2]) == 2
