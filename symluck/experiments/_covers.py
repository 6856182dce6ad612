"""Exact covering numbers in the mean absolute distance, by branch and bound."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from math import comb, lcm
from operator import sub
from typing import Any, Literal, TypeAlias

from symluck._text import quoted
from symluck.errors import DomainError
from symluck.experiments._centre import Point, smallest_ball
from symluck.experiments._enumeration import LIMIT, Cases
from symluck.experiments._inputs import Exact, Pattern, exact, listed, non_negative

Centres: TypeAlias = Literal["anywhere", "members"]
# A group of points, as a bit mask, and a centre within the radius of them all.
_Ball: TypeAlias = tuple[int, Pattern]
# A step of the search is far cheaper than a call to a learner.
_STEPS_PER_CASE = 10


def smallest_cover(
    patterns: Iterable[Iterable[Any]], tau: Any = 0, *, centres: Centres = "anywhere", limit: int = LIMIT
) -> tuple[Pattern, ...]:
    """Find the fewest centres such that every loss pattern is within distance τ of one.

    Parameters
    ----------
    patterns : LossPatterns, or a list of tuples of numbers
        The loss patterns, all of one length.
    tau : number, default 0
        The radius, in mean absolute difference. At 0 each distinct pattern needs a centre of its own.
    centres : {"anywhere", "members"}, default "anywhere"
        Where the centres of a cover may lie. The paper lets them lie anywhere. Taking them from the patterns is much
        quicker, and never needs fewer.
    limit : int, default 2,000,000
        The budget for the search. The problem is NP-hard.

    Returns
    -------
    tuple of tuple
        The centres, in exact numbers.

    Raises
    ------
    DomainError
        If the patterns differ in length, or ``tau`` is negative. Also if the budget runs out, and then the message
        gives the range in which the covering number lies.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> ex.smallest_cover([(0, 0), (0, 1)], "1/4")
    ((0, Fraction(1, 2)),)
    """
    found = {tuple(exact(loss, "a loss") for loss in listed(row, "a pattern")) for row in listed(patterns, "patterns")}
    if len(lengths := {len(pattern) for pattern in found}) > 1:
        raise DomainError(f"the patterns must all have one length, got lengths {quoted(sorted(lengths))}.")
    return search_cover(found, non_negative(tau, "tau"), read_centres(centres), limit)


def covering_number(
    patterns: Iterable[Iterable[Any]], tau: Any = 0, *, centres: Centres = "anywhere", limit: int = LIMIT
) -> int:
    """Count the fewest balls of radius τ that hold every loss pattern.

    Parameters
    ----------
    patterns : LossPatterns, or a list of tuples of numbers
        The loss patterns, all of one length.
    tau : number, default 0
        The radius, in mean absolute difference. At 0 each distinct pattern needs a centre of its own.
    centres : {"anywhere", "members"}, default "anywhere"
        Where the centres of a cover may lie. The paper lets them lie anywhere. Taking them from the patterns is much
        quicker, and never needs fewer.
    limit : int, default 2,000,000
        The budget for the search. The problem is NP-hard.

    Returns
    -------
    int
        The number of centres in `smallest_cover`.

    Raises
    ------
    DomainError
        If the patterns differ in length, or ``tau`` is negative. Also if the budget runs out, and then the message
        gives the range in which the covering number lies.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> square = [(0, 0), (0, 1), (1, 0), (1, 1)]
    >>> ex.covering_number(square), ex.covering_number(square, "1/2")
    (4, 1)
    >>> ex.covering_number(square, "1/2", centres="members")
    2
    """
    return len(smallest_cover(patterns, tau, centres=centres, limit=limit))


def read_centres(centres: Centres) -> Centres:
    if centres not in ("anywhere", "members"):
        raise DomainError(f"centres must be 'anywhere' or 'members', got {quoted(centres)}.")
    return centres


def search_cover(patterns: Collection[Pattern], tau: Exact, centres: Centres, limit: int) -> tuple[Pattern, ...]:
    ordered = sorted(patterns)
    if tau == 0:
        return tuple(ordered)
    pairs = comb(len(ordered), 2)
    Cases(pairs, pairs, "distances between patterns").check(limit)
    scale = lcm(*(loss.denominator for pattern in ordered for loss in pattern))
    points = [tuple(int(loss * scale) for loss in pattern) for pattern in ordered]
    search = _Search(points, tau * scale * len(points[0]), centres, limit)
    return tuple(sorted(tuple(exact(Fraction(x, scale), "a loss") for x in centre) for centre in search.run()))


def _distance(one: Sequence[Exact], other: Sequence[Exact]) -> Exact:
    return sum(map(abs, map(sub, one, other)))


def _members(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


class _Search:
    """Covers of whole-number points by balls of one radius in the 1-norm. Sets of points are bit masks."""

    def __init__(self, points: list[Point], radius: Exact, centres: Centres, limit: int) -> None:
        self._points, self._radius, self._anywhere = points, radius, centres == "anywhere"
        self._steps_left = int(non_negative(limit, "limit")) * _STEPS_PER_CASE
        self._all = (1 << len(points)) - 1
        self._near = [1 << i for i in range(len(points))]
        # Two points can share a ball only if they are partners.
        self._partners = list(self._near)
        within, across = int(radius), int(2 * radius)
        for i, point in enumerate(points):
            for j in range(i):
                distance = _distance(point, points[j])
                for masks, reach in ((self._near, within), (self._partners, across)):
                    if distance <= reach:
                        masks[i] |= 1 << j
                        masks[j] |= 1 << i
        self._loneliest_first = sorted(range(len(points)), key=lambda i: self._partners[i].bit_count())
        self._at_least = len(self._packing(self._all))
        self._centres: dict[int, Pattern | None] = {}
        self._best: list[Pattern] = self._greedy()

    def run(self) -> list[Pattern]:
        if self._anywhere:
            self._group_points()
        else:
            self._choose_members()
        return self._best

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            hint = " centres='members' is quicker, and gives an upper bound." * self._anywhere
            raise DomainError(
                f"the search for the smallest cover of {len(self._points):,} patterns reached its limit: the covering "
                f"number is from {self._at_least} to {len(self._best)}.{hint} Take fewer patterns, or raise limit=."
            )

    def _packing(self, among: int) -> list[int]:
        """Points of which no two can share a ball."""
        chosen = []
        for i in self._loneliest_first:
            if among >> i & 1:
                chosen.append(i)
                among &= ~self._partners[i]
        return chosen

    def _greedy(self) -> list[Pattern]:
        cover: list[Pattern] = []
        left = self._all
        while left:
            _, i = max(((near & left).bit_count(), i) for i, near in enumerate(self._near))
            cover.append(self._points[i])
            left &= ~self._near[i]
        return cover

    def _choose_members(self) -> None:
        """Some member must cover the uncovered point that has the fewest choices: try each, then rule it out."""
        stack: list[tuple[int, int, list[int]]] = [(self._all, self._all, [])]
        while stack and len(self._best) > self._at_least:
            left, allowed, chosen = stack.pop()
            self._spend(3 * len(self._points))
            if len(chosen) + len(self._packing(left)) >= len(self._best):
                continue
            if not left:
                self._best = [self._points[i] for i in chosen]
                continue
            choices = min((self._near[i] & allowed for i in _members(left)), key=int.bit_count)
            gains = sorted(((self._near[i] & left).bit_count(), i) for i in _members(choices))
            if not gains or len(chosen) + self._fewest_for(left, allowed) >= len(self._best):
                continue
            for _, i in gains:
                stack.append((left & ~self._near[i], allowed & ~choices, [*chosen, i]))
                choices &= ~(1 << i)

    def _fewest_for(self, left: int, allowed: int) -> int:
        """A lower bound from the most points that one ball could still take."""
        return -(-left.bit_count() // max((self._near[i] & left).bit_count() for i in _members(allowed)))

    def _group_points(self) -> None:
        """The point that fits the fewest groups joins one of them, or starts its own."""
        seeds = self._packing(self._all)
        balls: list[_Ball] = [(1 << i, self._points[i]) for i in seeds]
        stack = [iter([(self._all - sum(1 << i for i in seeds), balls)])]
        while stack and len(self._best) > self._at_least:
            state = next(stack[-1], None)
            if state is None:
                stack.pop()
            elif len(state[1]) < len(self._best):
                if state[0]:
                    stack.append(self._placements(*state))
                else:
                    self._best = [centre for _, centre in state[1]]

    def _placements(self, left: int, balls: list[_Ball]) -> Iterator[tuple[int, list[_Ball]]]:
        self._spend(10 + left.bit_count() * len(balls))
        i = min(_members(left), key=lambda i: sum(not group & ~self._partners[i] for group, _ in balls))
        point, left = self._points[i], left & ~(1 << i)
        for place, (group, centre) in enumerate(balls):
            if group & ~self._partners[i] or len(balls) >= len(self._best):
                continue
            self._spend(5 * len(point))
            moved = centre if _distance(point, centre) <= self._radius else self._centre_of(group | 1 << i)
            if moved is not None:
                yield left, [*balls[:place], (group | 1 << i, moved), *balls[place + 1 :]]
        yield left, [*balls, (1 << i, point)]

    def _centre_of(self, group: int) -> Pattern | None:
        if group not in self._centres:
            centre, radius = smallest_ball([self._points[i] for i in _members(group)], self._spend)
            self._centres[group] = centre if radius <= self._radius else None
        return self._centres[group]
