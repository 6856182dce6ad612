"""A search returns what it proved, and its refusals are typed."""

import pytest
import sympy

import symluck as sl
from symluck.engine.search import search_for
from symluck.errors import NeverMet
from symluck.symbols import m


def test_an_answer_says_whether_it_is_proven_and_gives_no_warning(recwarn):
    assert search_for(sl.Bound(1 / m), {"epsilon": 0.1}) == (10, True)
    assert search_for(sl.bounds.vc, {"epsilon": 0.1, "m": 10**5, "delta": 0.05}, "d") == (495, True)
    hidden_zero = sympy.sin(2 * m) - 2 * sympy.sin(m) * sympy.cos(m)
    assert search_for(sl.Bound(1 / m + hidden_zero), {"epsilon": 0.3}) == (4, False)
    assert not recwarn


def test_never_met_is_claimed_only_with_proof():
    with pytest.raises(NeverMet):
        sl.Bound(1 + 1 / m).min_samples(epsilon=0.5)
    with pytest.raises(sl.NoSolution, match="was not found") as refusal:
        sl.Bound(sympy.sin(m) ** 2 + sympy.cos(m) ** 2).min_samples(epsilon=0.5)
    assert not isinstance(refusal.value, NeverMet)
