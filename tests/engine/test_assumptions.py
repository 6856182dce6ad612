import json
import pickle
import pickletools
from fractions import Fraction
from pathlib import Path

import pytest

import symluck as sl
from symluck import experiments as ex
from symluck.engine import Assumption, Kind, assumed
from symluck.symbols import d, m

COIN = ex.Distribution([(0, 1), (0, 0)])
ALWAYS_0 = ex.ignores_order(lambda sample: lambda x: 0)


def test_an_assumption_is_its_text_wherever_users_see_it():
    found, text = sl.bounds.vc.assumptions[0], "no training error"
    assert (found, hash(found), repr(found), json.dumps(found)) == (text, hash(text), repr(text), f'"{text}"')
    assert type(pickle.loads(pickle.dumps(found))) is str and b"symluck" not in pickle.dumps(found)


@pytest.mark.parametrize(
    ("words", "denies"),
    [
        ("no training error", True),
        ("Zero training errors", True),
        ("no errors on the sample", True),
        ("0-1 loss, and zero empirical risk", True),
        ("the hypothesis makes no training mistakes", True),
        ("the training error is 0", True),
        ("rhat = 0", True),
        ("the learner is consistent with the sample", True),
        ("rhat = 0.1", False),
        ("non-zero training error", False),
        ("not necessarily zero training error", False),
        ("a consistent estimator", False),
    ],
)
def test_tables_and_experiments_read_a_users_words_alike(words, denies):
    mine = sl.Bound(1 / m, assumptions=[words])
    assert (sl.compare(mine, m=4, k=1)[0].value is None) == denies
    assert ex.failure_probability(mine, ALWAYS_0, COIN, m=4).no_claim == Fraction(15, 16) * denies


def test_an_experiment_makes_no_claim_for_any_entry_that_allows_no_error():
    found = ex.failure_probability("campi_garatti", ALWAYS_0, COIN, m=4, d=0, delta=0.5)
    assert found.no_claim == Fraction(15, 16)


def test_the_kind_does_not_depend_on_the_wording():
    bound = sl.Bound(d / m, assumptions=[Assumption("fits", Kind.NO_TRAINING_ERROR)])
    for other in (bound.subs(d=1), sl.Bound(bound)):
        assert sl.compare(other, m=4, d=1, k=1)[0].reason == "needs fits, but k = 1"


def test_the_first_releases_bounds_open_with_the_kinds_that_code_acts_on():
    stored = pickle.loads((Path(__file__).parents[1] / "stored" / "format-1" / "bounds.pickle").read_bytes())
    for name in stored.keys() & sl.catalogue.keys():
        old, new = pickle.loads(stored[name]), sl.catalogue[name]
        assert old.setting.kind == new.setting.kind
        for kind in (Kind.NO_TRAINING_ERROR, Kind.ZERO_ONE_LOSS):
            assert assumed(old.assumptions, kind) == assumed(new.assumptions, kind)


@pytest.mark.parametrize("bound", [sl.bounds.vc, sl.bounds.test_set.subs(k=3), sl.Luckiness(m**d)])
def test_a_pickle_names_no_private_file(bound):
    texts = [text for _, text, _ in pickletools.genops(pickle.dumps(bound)) if isinstance(text, str)]
    assert "Bound" in texts and {text for text in texts if text.startswith("symluck")} == {"symluck"}
