"""The finite computations behind the exhaustive steps: sanity checks of argued steps, and the counterexamples."""

from fractions import Fraction
from itertools import combinations, permutations, product
from math import comb, factorial
from typing import Any

from sympy import E, Rational

from symluck import bounds, experiments as ex
from symluck._symbolic import Formula, relation
from symluck.proofs.library._notation import at

Vector = dict[int, Fraction]


def swaps_rarely_hide_errors(m: int) -> bool:
    hidden = ex.ignores_order(lambda first, second: not any(first))
    return all(
        ex.swap_share(hidden, losses) <= Fraction(1, 2 ** sum(losses)) for losses in product((0, 1), repeat=2 * m)
    )


def reorderings_hide_errors(m: int) -> bool:
    """The share of reorderings that put k errors all in the ghost half is the product that the proof uses."""
    hidden, share = ex.ignores_order(lambda first, second: not any(first)), Fraction(1)
    for errors in range(1, m + 1):
        share *= Fraction(m - errors + 1, 2 * m - errors + 1)
        if ex.reordering_share(hidden, [1] * errors + [0] * (2 * m - errors)) != share:
            return False
    return True


def swaps_differ_from_equation_20() -> Formula:
    def event(first: tuple[int, ...], second: tuple[int, ...]) -> bool:
        return set(first) == {1, 3}

    return relation(Rational(ex.swap_measure(event, [1, 2, 3, 4])), ">", Rational(ex.swap_share(event, [1, 2, 3, 4])))


def averaged_swaps_equal_equation_20(m: int) -> bool:
    orders = [first + second for first in permutations(range(m)) for second in permutations(range(m, 2 * m))]

    def agree(half: set[int]) -> bool:
        def event(first: tuple[int, ...], second: tuple[int, ...]) -> bool:
            return set(first) == half

        averaged = sum(ex.swap_share(event, order) for order in orders) / len(orders)
        return averaged == ex.swap_measure(ex.ignores_order(event), range(2 * m))

    return all(agree(set(half)) for half in combinations(range(2 * m), m))


def lucky_permutations_exceed_equation_6(m: int) -> Formula:
    """The paper's luckiness for a VC class is a constant; here that of the thresholds."""

    def luckiness(sample: tuple[int, ...]) -> int:
        return -1

    sample = tuple(range(2 * m))
    share = ex.reordering_share(lambda first, second: luckiness(first) >= luckiness(sample[:m]), sample)
    return relation(Rational(share * factorial(2 * m)), ">", factorial(2 * m) // factorial(m))


def lucky_hypotheses_can_reach_equation_6(m: int) -> bool:
    def remember_order(sample: Any) -> Any:
        return lambda x: next((place for place, (seen, _) in enumerate(sample, 1) if seen == x), 0)

    found = ex.reachable_set(remember_order, [(x, 0) for x in range(2 * m)], loss=lambda place, y: place)
    return len(found) == factorial(2 * m) // factorial(m)


def every_class_obeys_sauer(m: int) -> bool:
    patterns = range(2**m)  # a pattern, like a set of points, is a mask of m bits
    for family in range(1, 2 ** len(patterns)):
        members = [pattern for pattern in patterns if family >> pattern & 1]
        shattered = (s for s in patterns if len({pattern & s for pattern in members}) == 2 ** s.bit_count())
        dimension = max(points.bit_count() for points in shattered)
        if len(members) > sum(comb(m, size) for size in range(dimension + 1)):
            return False
    return True


def intervals_obey_theorem_12(m: int) -> bool:
    sparsity = ex.ignores_order(lambda sample: -len(ex.intervals(sample).support))

    def omega(luckiness: int, m: int, delta: Fraction) -> int:
        return sum(comb(2 * m, size) for size in range(1 - int(luckiness)))

    samples = (list(enumerate(labels)) for labels in product((0, 1), repeat=2 * m))
    return all(ex.omega_smallness(ex.intervals, sparsity, omega, sample) for sample in samples)


def the_mean_obeys_lemma_16(m: int) -> bool:
    @ex.ignores_order
    def mean(sample: Any) -> Any:
        return lambda x: Fraction(sum(y for _, y in sample), len(sample))

    def distance(prediction: Fraction, y: int) -> Fraction:
        return abs(prediction - y)

    beta = ex.beta_stability(mean, [(0, 0), (0, 1)], m=m, loss=distance).value
    samples = ([(0, int(place < ones)) for place in range(2 * m)] for ones in range(2 * m + 1))
    found = (ex.nu_stability(mean, sample, loss=distance).by_distance for sample in samples)
    return all(nu <= 2 * exchanged * beta for by_distance in found for exchanged, nu in enumerate(by_distance))


def prefix_luckiness_is_small(m: int) -> bool:
    points = [(x, 1) for x in range(2 * m)]
    rules = [ex.memoriser(chosen) for size in range(1, 2 * m + 1) for chosen in combinations(points, size)]
    learnt_from = {rule: set(rule.support) for rule in rules}

    def is_prefix(rule: Any, sample: Any) -> int:
        return int(learnt_from[rule] == set(sample[: len(learnt_from[rule])]))

    def omega(luckiness: int, m: int, delta: Fraction) -> int:
        return 2 * m if luckiness else 4**m

    return ex.classical_omega_smallness(rules, is_prefix, omega, points).probability == 0


def the_memoriser_breaks_theorem_5(m: int, points: int) -> Formula:
    """A sample with no repeats is the memoriser's best, so the bound fails on every sample if it fails on this one."""
    world = [(x, 1) for x in range(points)]
    risk = ex.Distribution(world).risk(ex.memoriser(world[:m]))
    promise = at(bounds.luckiness, m=m, d=(2 * m - 1).bit_length(), delta="0.05")
    return relation(Rational(risk), ">", promise)


def _dot(one: Vector, other: Vector) -> Fraction:
    return sum((value * other[axis] for axis, value in one.items() if axis in other), Fraction(0))


def _clusters_and_probes(m: int, s: int) -> tuple[list[Vector], list[Vector]]:
    cluster = [{0: Fraction(1), t: Fraction(1, 4)} for t in range(1, m + s + 1)]
    return cluster, [{0: Fraction(-1, 8 * m), t: Fraction(1)} for t in range(1, m - s + 1)]


def _probe_errors(half: Any, probes: list[Vector]) -> tuple[int, ...] | None:
    """The probes that the maximum-margin solution on this half gets wrong; None unless its luckiness is -4."""
    w = {axis: Fraction(sum(x.get(axis, 0) for x in half), len(half)) for axis in set().union(*half)}
    norm = _dot(w, w)
    # A point of the hull with this score on every example is the one of least norm: the solution, with ‖α‖₁² = 1/norm.
    optimal = all(_dot(x, w) == norm for x in half)
    radius = max(_dot(x, x) - 2 * x[0] + 1 for x in half)  # squared, about the first basis vector
    margin = min(norm / _dot(x, x) for x in half)  # Γ²
    if not (optimal and radius / norm / margin <= 1):
        return None
    return tuple(t for t, probe in enumerate(probes) if _dot(probe, w) <= 0)


def probes_make_many_patterns(m: int, s: int) -> bool:
    cluster, probes = _clusters_and_probes(m, s)
    patterns = {_probe_errors(half, probes) for half in combinations(cluster, m)}
    return None not in patterns and len(patterns) == sum(comb(m - s, size) for size in range(s + 1))


def patterns_exceed_theorem_17(m: int, s: int) -> Formula | bool:
    """Up to relabelling the axes, a half omits the first few probes' points, so one of each size is enough."""
    cluster, probes = _clusters_and_probes(m, s)
    count = 0
    for size in range(s + 1):
        if _probe_errors(cluster[size : size + m], probes) != tuple(range(size)):
            return False
        count += comb(m - s, size)
    return relation(count, ">", (2 * E * m / 4) ** 8)
