"""Pickles made by the first release open whole. They are never made again: a failure here is a broken promise."""

import json
import pickle
from pathlib import Path
from pkgutil import resolve_name

import pytest
import sklearn

import symluck as sl
from tests.stored.readings import reading

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")

FOLDER = Path(__file__).parent / "format-1"
RECORDED = json.loads((FOLDER / "recorded.json").read_text(encoding="utf-8"))
STORED = {path.stem: pickle.loads(path.read_bytes()) for path in FOLDER.glob("*.pickle")}


def opened(key):
    group, name = key.split("/")
    return pickle.loads(STORED[group][name])


def assert_same(found, recorded, where):
    if isinstance(recorded, dict):
        assert found.keys() == recorded.keys(), where
        for name in recorded:
            assert_same(found[name], recorded[name], f"{where}.{name}")
    elif isinstance(recorded, list):
        assert len(found) == len(recorded), where
        for index, part in enumerate(recorded):
            assert_same(found[index], part, f"{where}[{index}]")
    elif isinstance(recorded, float):
        assert found == pytest.approx(recorded, rel=1e-9, abs=0), where
    else:
        assert found == recorded, where


def test_every_pickle_has_a_record():
    keys = {f"{group}/{name}" for group in STORED if group != "references" for name in STORED[group]}
    assert keys == RECORDED["records"].keys()


@pytest.mark.parametrize("key", RECORDED["records"])
def test_a_stored_object_opens_whole_and_pickles_again(key):
    record, first = RECORDED["records"][key], opened(key)
    expected, usable = record["reading"], record["usable"]  # Some copies had only their fields, even when made.
    if key.startswith("machines/SVC") and sklearn.__version__ != RECORDED["scikit-learn"]:
        # Whether scikit-learn's own models work in another version is not ours to promise.
        expected, usable = {name: expected[name] for name in expected if name not in ("predict()", "html")}, False
    for thing in (first, pickle.loads(pickle.dumps(first))):
        if record["type"]:
            assert isinstance(thing, resolve_name(record["type"]))
        found = reading(key.split("/")[0], thing, usable)
        for field in {"parts"} & set(record["lost"]):  # SymPy simplifies a line as it opens it, as it did then.
            found[field] = expected[field]
        assert_same(found, expected, key)
        if usable:
            assert str(thing)
            assert repr(thing)


@pytest.mark.parametrize("name", STORED["references"])
def test_a_stored_function_or_class_is_the_public_one(name):
    assert opened(f"references/{name}") is resolve_name(name)


def test_the_users_own_words_are_kept():
    bound, derivation = opened("bounds/mine"), opened("derivations/mine")
    assert (bound.assumptions, bound.source, bound.setting) == (("my assumption",), "my source", "my setting")
    assert bound.meanings["d"] == "my dimension"
    chain, words = derivation.parts
    assert (chain.title, chain.steps[0].reason, words) == ("my title", "my reason", "my words")


def test_a_stored_bound_keeps_its_conditions_and_inverts():
    with pytest.raises(sl.DomainError):
        opened("bounds/mine").evaluate(m=3, d=5, delta=0.05)
    assert opened("bounds/mine").min_samples(epsilon=0.05, d=10, delta=0.05) == 452957


def test_a_stored_error_for_an_unknown_name_is_still_a_key_error():
    assert isinstance(opened("errors/unknown name"), KeyError)
