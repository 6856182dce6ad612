"""Finite computations behind the exhaustive steps of our own theorems. Each tests an argued step on small cases."""

from fractions import Fraction
from itertools import combinations, permutations, product
from math import comb, prod
from random import Random
from typing import Any

from symluck import experiments as ex
from symluck.functions import HypergeometricCDF


def the_least_lucky_ordering_covers_the_others(seed: int) -> bool:
    """For a random learner and luckiness that heed order, on four points. A random ω makes some orders irregular."""
    rng, points = Random(seed), [(x, 0) for x in range(4)]
    halves: list[Any] = list(permutations(points, 2))
    learnt = {half: tuple(rng.randrange(2) for _ in points) for half in halves}
    score = {half: rng.randrange(5) for half in halves}
    omega = [rng.randint(1, 9) for _ in range(5)]

    def is_regular(half: tuple[tuple[int, int], ...]) -> bool:
        double = [*half, *sorted({*points} - {*half})]
        lucky = ex.lucky_set(lambda sample: learnt[sample].__getitem__, lambda sample: score[sample], double)
        return len(lucky) <= omega[score[half]]

    regular = list(filter(is_regular, halves))
    return all(len({learnt[half] for half in regular if omega[score[half]] <= w}) <= w for w in omega)


def the_hypergeometric_tail_is_a_p_value(m: int, g: int) -> bool:
    """Over all the ways to choose the training half, for each number of errors."""
    halves = list(combinations(range(m + g), m))
    for errors in range(m + g + 1):
        tails = [HypergeometricCDF(k, m, errors, m + g) for k in range(m + 1)]
        seen = [tails[sum(place < errors for place in half)] for half in halves]
        if any(sum(bool(tail <= level) for tail in seen) > level * len(halves) for level in tails):
            return False
    return True


def swaps_keep_the_product_at_one(m: int) -> bool:
    """For each 0-1 pattern, the mean over swaps of ∏(1 + b - a) is 1, and that of ∏(1 - a)(1 + b) is at most 1."""
    for pairs in product(product((0, 1), repeat=2), repeat=m):
        swapped = list(product(*((pair, pair[::-1]) for pair in pairs)))
        linear = sum(prod(1 + b - a for a, b in one) for one in swapped)
        if linear != 2**m or sum(prod((1 - a) * (1 + b) for a, b in one) for one in swapped) > 2**m:
            return False
    return True


def the_peaks_sum_to_little(m: int) -> bool:
    peaks = sum(comb(m, i) * Fraction(i, m) ** i * Fraction(m - i, m) ** (m - i) for i in range(m + 1))
    return peaks**2 <= 4 * m


def a_half_and_its_complement_cover(m: int) -> bool:
    overlaps = (sum(place < m for place in half) for half in combinations(range(2 * m), m))
    return all(min(m - shared, shared) <= m // 2 for shared in overlaps)
