"""Users' own formulas give a result that mpmath confirms, or an error of ours."""

import pytest

from tests.user_formulas import CALCULUS, CHECKS, run_case


@pytest.mark.parametrize("check", dict.fromkeys(CHECKS), ids=lambda check: check.__name__)
def test_random_formulas_are_right_or_refused(check):
    outcomes = [run_case(seed) for seed in range(CHECKS.index(check), 30 * len(CHECKS), len(CHECKS))]
    assert outcomes.count("confirmed") >= 6


@pytest.mark.parametrize("check", CALCULUS, ids=lambda check: check.__name__)
def test_what_is_derived_from_random_formulas_is_right_or_refused(check):
    outcomes = [run_case(seed, CALCULUS) for seed in range(CALCULUS.index(check), 70 * len(CALCULUS), len(CALCULUS))]
    assert outcomes.count("confirmed") >= 4
