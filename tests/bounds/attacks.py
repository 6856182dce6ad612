"""Learners that try to break our own theorems, and the exact probability that each succeeds.

Each attack takes a claim, and yields the probability of failure over δ in each of its settings. A true bound never
gives more than 1. ``python -m tests.bounds.attacks`` runs them at length, and prints the table in docs/tighter.md.
"""

import random
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import comb, prod
from typing import NamedTuple

import symluck as sl
from symluck import experiments as ex
from tests.cases import names
from tests.independent import binomial_cdf, ctx, real

DELTAS = (Fraction(1, 2), Fraction(1, 20), Fraction(1, 10**6))
_READ = sl.Luckiness(sl.symbols.n)
_FORMS = ("exact", "fast", "bernstein")
BOUNDS = {
    **{f"algorithmic_luckiness_{form}": sl.catalogue[f"algorithmic_luckiness_{form}"] for form in _FORMS},
    **{f"{form}, ω observed": _READ.bound(form=form) for form in _FORMS},
    **{name: sl.catalogue[name] for name in ("vc_exact", "vc_consistent", "vc_kl")},
    **{name: sl.catalogue[name] for name in ("nu_stability_sharp", "test_set_anytime")},
}


@cache
def _value(name, **values):
    """The lower end of the enclosure, so that rounding can only add failures."""
    return Fraction(str(BOUNDS[name].enclose(digits=12, **values).lower))


class Claim(NamedTuple):
    """A bound, with its distance from the empirical risk multiplied by `factor`."""

    name: str
    factor: Fraction = Fraction(1)

    def __call__(self, m, errors, delta, count=1, d=0, **others):
        """`count` is ω, and d a VC dimension. A claim of 1 is no claim."""
        if errors and self.name == "vc_consistent":
            return Fraction(1)
        bits = d if self.name.startswith("vc") else (count - 1).bit_length()
        rate = Fraction(errors, m)
        known = {"m": m, "k": errors, "rhat": rate, "delta": delta, "d": bits, "n": count, "tau": 0, "nu": 0}
        known |= {"g": m, "r": Fraction(1, 10)} | others
        value = _value(self.name, **{key: known[key] for key in names(BOUNDS[self.name])})
        return min(Fraction(1), rate + self.factor * (value - rate))


def _any_of(count, chance):
    return -ctx.expm1(count * ctx.log1p(-chance))


def independent_hypotheses(claim, thorough):
    """Each hypothesis errs independently, at a rate just over the bound at k errors. The learner takes one with at most
    k, if there is one.

    A fixed ω counts them all, and under 2^(d + 1) of them have a VC dimension of at most d. For an observed ω they are
    listed, the learner takes the first, and ω is its place; each block of places gets its own rate.
    """
    for m in (10, 100, 1000, 10**4) if thorough else (30, 1000):
        for k in sorted({0, 1, m // 20, m // 5, m // 2}) if thorough else (0, m // 10):
            for delta in DELTAS:
                if "observed" in claim.name:
                    tops = [*range(1, 9), *(2**bits for bits in range(4, 41 if thorough else 8))]
                    blocks = [[(top - last, {"count": top}) for last, top in zip([0, *tops], tops, strict=False)]]
                elif claim.name.startswith("vc"):
                    tunings = [{}, {"g": 10 * m, "r": Fraction(1, 2)}, {"g": m // 5, "r": Fraction(1, 10**6)}]
                    tunings = tunings if claim.name == "vc_exact" else [{}]
                    blocks = [[(2 ** (d + 1) - 1, {"d": d, **tuning})] for d in (0, 1, 5) for tuning in tunings]
                elif "luckiness" in claim.name:
                    blocks = [[(2**d, {"count": 2**d})] for d in ((0, 1, 5, 20, 100) if thorough else (0, 20))]
                else:
                    blocks = [[(1, {})]]
                for block in blocks:
                    rates = ((count, claim(m, k, delta, **values)) for count, values in block)
                    safe = prod(1 - _any_of(count, binomial_cdf(k, m, rate)) for count, rate in rates if rate < 1)
                    yield (1 - safe) / real(delta)


def empty_cells(m, cells, d):
    """The probability that m draws miss at least d of so many equally likely cells, by inclusion and exclusion."""
    ways = ((-1) ** (j - d) * comb(j - 1, d - 1) * comb(cells, j) * (cells - j) ** m for j in range(d, cells + 1))
    return Fraction(sum(ways), cells**m)


def unseen_cells(claim, thorough):
    """The class errs on any d of many equal cells, which is VC dimension d. The learner takes d that it never saw."""
    for m in (30, 300, 2000) if thorough else (300,):
        for d in (1, 2, 10):
            for delta in DELTAS:
                cells = -(-d // claim(m, 0, delta, d=d)) - 1  # the most that leave the risk d/cells over the bound
                if cells > d:
                    yield real(empty_cells(m, cells, d) / delta)


def vc_dimension(pool):
    places = range(len(pool[0]))
    subsets = (chosen for size in range(len(places) + 1) for chosen in combinations(places, size))
    return max(
        len(chosen) for chosen in subsets if len({tuple(h[x] for x in chosen) for h in pool}) == 2 ** len(chosen)
    )


def random_problem(claim, seed, m):
    """A distribution on three letters, a learner, the claim on each sample, and δ; then a luckiness and its ω.

    A hypothesis is its vector of losses. The luckiness is the place of the learnt one in a random list. Every other
    learner is a random function of the sample, and the rest take whatever passes its bound by most.
    """
    rng = random.Random(f"attack {seed}")
    masses, delta = [rng.randint(1, 12) for _ in range(3)], DELTAS[seed % 3]
    levels = [Fraction(i, 4) for i in (0, 0, 1, 2, 3, 4, 4)] if "bernstein" in claim.name else [0, 1]
    pool = list(dict.fromkeys(tuple(rng.choice(levels) for _ in masses) for _ in range(rng.randint(1, 6))))
    d = vc_dimension(pool)

    risks = [Fraction(sum(map(prod, zip(h, masses, strict=True))), sum(masses)) for h in pool]

    @cache
    def after(place, errors):
        return claim(m, errors, delta, place + 1 if "observed" in claim.name else len(pool), d)

    def stated(place, sample):
        return after(place, sum(loss * sample.count((x, 0)) for x, loss in enumerate(pool[place])))

    @cache
    def chosen(sample):
        if seed % 2:
            return random.Random(f"{seed} {sample}").randrange(len(pool))
        return max(range(len(pool)), key=lambda place: risks[place] - stated(place, sample))

    def on_samples(function):
        return ex.ignores_order(lambda sample: function(chosen(tuple(sorted(sample))), sample))

    distribution = ex.Distribution({(x, 0): Fraction(mass, sum(masses)) for x, mass in enumerate(masses)})
    learner = on_samples(lambda place, sample: pool[place].__getitem__)
    luckiness = on_samples(lambda place, sample: -place)
    return distribution, learner, on_samples(stated), delta, luckiness, lambda level, m, delta: 1 - level


def own_loss(prediction, y):
    return prediction


def random_learners(claim, thorough):
    for seed in range(48 if thorough else 6):
        distribution, learner, stated, delta, *_ = random_problem(claim, seed, 40)
        failure = ex.failure_probability(stated, learner, distribution, m=40, loss=own_loss, progress=False)
        yield real(failure.probability / delta)


def forgiving_learner(start, pull):
    """Its loss on a letter falls by `pull` times that letter's share of the sample.

    So ν(m, 1) is at most pull/m, and one vector covers all that it learns at the scale pull/2.
    """

    def learner(sample):
        return lambda x: max(0, start[x] - pull * Fraction(sample.count((x, 0)), len(sample)))

    return ex.ignores_order(learner)


def stable_learners(claim, thorough):
    m = 40
    for seed in range(48 if thorough else 6):
        rng = random.Random(f"stable {seed}")
        masses, delta = [rng.randint(1, 12) for _ in range(3)], DELTAS[seed % 3]
        pull = rng.choice([0, Fraction(1, 20), Fraction(1, 4), 1])
        learner = forgiving_learner([0, 1, Fraction(rng.randint(0, 2), 2)], pull)

        def stated(sample, learner=learner, delta=delta, pull=pull):
            errors = sum(learner(sample)(x) * sample.count((x, 0)) for x in range(3))
            if "bernstein" in claim.name:
                return claim(m, errors, delta, tau=Fraction(pull, 2))
            return Fraction(errors, m) + claim(m, 0, delta, nu=Fraction(pull, m))

        distribution = ex.Distribution({(x, 0): Fraction(mass, sum(masses)) for x, mass in enumerate(masses)})
        failure = ex.failure_probability(
            ex.ignores_order(stated), learner, distribution, m=m, loss=own_loss, progress=False
        )
        yield real(failure.probability / delta)


def continual_checking(claim, thorough):
    """One hypothesis is checked after each example, and fails if the bound is ever under its risk."""
    for risk in (Fraction(1, 20), Fraction(1, 2), Fraction(9, 10)):
        for delta in DELTAS:
            # The probability of each count of errors from `least` up, among the runs that have not failed.
            alive, least, failed, p = [ctx.mpf(1)], 0, 0, real(risk)
            for m in range(1, 1001 if thorough else 101):
                alive = [same * (1 - p) + fewer * p for same, fewer in zip([*alive, 0], [0, *alive], strict=True)]
                while claim(m, least, delta) < risk:
                    failed, least = failed + alive.pop(0), least + 1
            yield failed / real(delta)


def attacks_on(name):
    if name == "test_set_anytime":
        return [independent_hypotheses, continual_checking]
    if name == "nu_stability_sharp":
        return [independent_hypotheses, stable_learners]
    if name == "algorithmic_luckiness_bernstein":
        return [independent_hypotheses, random_learners, stable_learners]
    return [independent_hypotheses, random_learners, *[unseen_cells] * name.startswith("vc")]


def caught_at(name, attack):
    """A factor, in tenths, at which the attack succeeds and a tenth above which it does not."""
    caught, safe = 0, 10
    while safe - caught > 1:
        middle = (caught + safe + 1) // 2
        broken = any(ratio > 1 for ratio in attack(Claim(name, Fraction(middle, 10)), True))
        caught, safe = (middle, safe) if broken else (caught, middle)
    return caught / 10


def main():
    for name in BOUNDS:
        for attack in attacks_on(name):
            worst = ctx.nstr(max(attack(Claim(name), True)), 5)
            print(f"{name:33}{attack.__name__:24}worst {worst:10}caught at {caught_at(name, attack)}", flush=True)


if __name__ == "__main__":
    main()
