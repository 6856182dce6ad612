import dataclasses
import pickle
from pathlib import Path

import pytest

import symluck as sl
from symluck.engine import last_step
from symluck.symbols import m


def history(bound):
    step = last_step(bound)
    return [bound.expr] + ([step.rule, dict(step.given), *map(history, step.premises)] if step else [])


def test_the_record_of_steps_is_frozen_and_survives_pickling():
    given = sl.bounds.vc.subs(delta=1 / m)
    derived = given.relax()
    expected = [derived.expr, "weaken", {}, [given.expr, "subs", {"delta": 1 / m}, [sl.bounds.vc.expr]]]
    assert history(derived) == history(pickle.loads(pickle.dumps(derived))) == expected
    assert history(sl.Bound(derived, name="mine")) == expected
    with pytest.raises(dataclasses.FrozenInstanceError):
        last_step(derived).rule = "other"
    with pytest.raises(TypeError):
        last_step(given).given["delta"] = 1


def test_a_pickle_of_the_first_release_has_no_record():
    stored = pickle.loads((Path(__file__).parents[1] / "stored" / "format-1" / "bounds.pickle").read_bytes())
    old = pickle.loads(stored["vc"])
    assert last_step(old) is None and old.description == ""
    assert last_step(old.subs(d=3)).premises == (old,)
