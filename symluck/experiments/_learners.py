"""Three learners for the labels 0 and 1. Each hypothesis has a ``support``: examples from which it is learnt again."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from symluck._text import quoted
from symluck.errors import DomainError
from symluck.experiments._inputs import Sample
from symluck.experiments._order import ignores_order


@dataclass(frozen=True, repr=False)
class _Threshold:
    support: Sample

    def __call__(self, x: Any) -> int:
        return 1 if self.support and x >= self.support[0][0] else 0

    def __repr__(self) -> str:
        return f"1 if x >= {self.support[0][0]}" if self.support else "always 0"


@dataclass(frozen=True, repr=False)
class _Interval:
    support: Sample

    def __call__(self, x: Any) -> int:
        return 1 if self.support and self.support[0][0] <= x <= self.support[-1][0] else 0

    def __repr__(self) -> str:
        return f"1 if {self.support[0][0]} <= x <= {self.support[-1][0]}" if self.support else "always 0"


@dataclass(frozen=True, repr=False)
class _Memory:
    points: frozenset[Any]

    @property
    def support(self) -> Sample:
        return tuple((x, 1) for x in sorted(self.points, key=repr))

    def __call__(self, x: Any) -> int:
        return 1 if x in self.points else 0

    def __repr__(self) -> str:
        return f"1 if x in {{{', '.join(repr(x) for x, _ in self.support)}}}" if self.points else "always 0"


def _tally(sample: Iterable[Any]) -> Counter[tuple[Any, Any]]:
    try:
        tally = Counter((x, y) for x, y in sample)
    except (TypeError, ValueError):
        raise DomainError(f"this learner needs pairs (x, y) with a hashable x, got {quoted(sample)}.") from None
    for x, y in tally:
        if y not in (0, 1):
            raise DomainError(f"this learner needs the labels 0 and 1, got {quoted(y)}.")
        if x != x:
            raise DomainError(f"this learner cannot place the point x={quoted(x)}.")
    return tally


def _gains(sample: Iterable[Any]) -> list[tuple[Any, int]]:
    """Each point from left to right, with the errors saved by predicting 1 there rather than 0."""
    tally = _tally(sample)
    try:
        points = sorted({x for x, _ in tally})
    except TypeError:
        raise DomainError(f"this learner needs points x that can be sorted, got {quoted(list(tally))}.") from None
    return [(x, tally[x, 1] - tally[x, 0]) for x in points]


@ignores_order
def thresholds(sample: Iterable[Any]) -> _Threshold:
    """Learn a rule "predict 1 from t upwards", a class of VC dimension 1.

    Of the rules with the fewest training errors it takes the one with the largest t. It is a compression scheme of size
    at most 1.

    Parameters
    ----------
    sample : list of (x, y)
        The training examples, with the labels 0 and 1.

    Returns
    -------
    callable
        The hypothesis. Its ``support`` holds the examples from which the learner would learn it again.

    Raises
    ------
    DomainError
        If a label is not 0 or 1, or the points cannot be sorted.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> rule = ex.thresholds([(1, 0), (5, 1), (3, 1)])
    >>> rule, rule(4)
    (1 if x >= 3, 1)
    """
    best, total = 0, 0
    support: Sample = ()
    for x, gain in reversed(_gains(sample)):
        total += gain
        if total > best:
            best, support = total, ((x, 1),)
    return _Threshold(support)


@ignores_order
def intervals(sample: Iterable[Any]) -> _Interval:
    """Learn a rule "predict 1 from a to b", a class of VC dimension 2.

    Of the intervals with the fewest training errors it takes the one that ends first, and makes it as short as it can.
    It is a compression scheme of size at most 2.

    Parameters
    ----------
    sample : list of (x, y)
        The training examples, with the labels 0 and 1.

    Returns
    -------
    callable
        The hypothesis. Its ``support`` holds the examples from which the learner would learn it again.

    Raises
    ------
    DomainError
        If a label is not 0 or 1, or the points cannot be sorted.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> rule = ex.intervals([(1, 0), (5, 1), (3, 1), (4, 1), (8, 0)])
    >>> rule, rule.support
    (1 if 3 <= x <= 5, ((3, 1), (5, 1)))
    """
    best, total, start = 0, 0, None
    support: Sample = ()
    for x, gain in _gains(sample):
        if total <= 0:
            total, start = 0, x
        total += gain
        if total > best:
            best, support = total, ((x, 1),) if start == x else ((start, 1), (x, 1))
    return _Interval(support)


@ignores_order
def memoriser(sample: Iterable[Any]) -> _Memory:
    """Learn to predict 1 exactly at the points that were seen with the label 1.

    It overfits as badly as a learner can, and so is a good test of a bound.

    Parameters
    ----------
    sample : list of (x, y)
        The training examples, with the labels 0 and 1.

    Returns
    -------
    callable
        The hypothesis. Its ``support`` holds the examples from which the learner would learn it again.

    Raises
    ------
    DomainError
        If a label is not 0 or 1, or a point cannot be hashed.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> ex.memoriser([(1, 0), (5, 1), (3, 1)])
    1 if x in {3, 5}
    """
    return _Memory(frozenset(x for x, y in _tally(sample) if y == 1))
