"""Our own theorems survive each attack, and the same attack breaks them once their constant is lowered."""

from fractions import Fraction
from itertools import product
from math import comb

import pytest

import symluck as sl
from symluck import experiments as ex
from tests.bounds.attacks import BOUNDS, Claim, attacks_on, empty_cells, forgiving_learner, own_loss, random_problem

each_attack = pytest.mark.parametrize(
    ("name", "attack"),
    [(name, attack) for name in BOUNDS for attack in attacks_on(name)],
    ids=lambda part: getattr(part, "__name__", part),
)


@each_attack
def test_it_survives(name, attack):
    assert max(attack(Claim(name), False)) <= 1


@each_attack
def test_a_lowered_constant_is_caught(name, attack):
    # Forty examples on three letters catch only a gross error, and the search stops at the first learner that does.
    small = attack.__name__.endswith("_learners")
    assert any(ratio > 1 for ratio in attack(Claim(name, Fraction(1, 5 if small else 2)), small))


def test_the_closed_forms_agree_with_enumeration():
    # Two hypotheses that err independently at the rate 1/3, and a claim that fails at up to one error in six.
    letters = ex.Distribution({(x, 0): Fraction(2 ** (2 - sum(x)), 9) for x in product((0, 1), repeat=2)})

    def errors(sample):
        return [sum(x[h] for x, _ in sample) for h in (0, 1)]

    best = ex.ignores_order(lambda sample: lambda x: x[errors(sample).index(min(errors(sample)))])
    claim = ex.ignores_order(lambda sample: int(min(errors(sample)) > 1))
    single = Fraction(sum(comb(6, i) * 2 ** (6 - i) for i in (0, 1)), 3**6)
    assert ex.failure_probability(claim, best, letters, m=6).probability == 1 - (1 - single) ** 2

    unseen = ex.ignores_order(lambda sample: lambda x: int((x, 0) not in sample))
    cells = ex.Distribution([(x, 0) for x in range(5)])
    assert ex.failure_probability("3/10", unseen, cells, m=6).probability == empty_cells(6, 5, 2)


@pytest.mark.parametrize("seed", range(4))
def test_the_attackers_keep_to_the_assumptions(seed):
    distribution, learner, _, _, luckiness, omega = random_problem(Claim("fast, ω observed"), seed, 3)
    assert ex.omega_smallness(learner, luckiness, omega, distribution, m=3, loss=own_loss)
    double_sample = [(x, 0) for x in (0, 1, 1, seed % 3, 2, 2)]
    stability = ex.nu_stability(forgiving_learner([0, 1, 1], Fraction(1, 2)), double_sample, loss=own_loss)
    assert 0 < stability.by_distance[1] <= Fraction(1, 6)


def test_a_nu_measured_on_distinct_points_gives_a_false_bound():
    """The memoriser has ν(m, 1) = 1/m on distinct points. Its risk is near 1, and it makes no training error."""
    assert ex.nu_stability(ex.memoriser, [(x, 1) for x in range(8)]).by_distance[1] == Fraction(1, 4)
    assert sl.bounds.nu_stability_sharp.evaluate(m=1000, rhat=0, nu="1/1000", delta=0.05) < 0.12
    assert ex.nu_stability(ex.memoriser, [(x, 1) for x in (0, 1, 2, 3, 4, 4, 4, 4)]).by_distance[1] > Fraction(1, 2)
