"""The probability of an event when a fixed double sample is reordered at random, under three measures."""

from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from math import comb
from typing import Any, TypeAlias

from symluck.experiments._enumeration import LIMIT, Cases, count_splits, splits
from symluck.experiments._inputs import Sample, check_function, double, listed, truth
from symluck.experiments._order import OnSamples

Event: TypeAlias = Callable[[Sample, Sample], Any]


def _prepare(event: Event, double_sample: Iterable[Any]) -> tuple[OnSamples[bool], int]:
    check_function(event, "the event", "first", "second")
    sample = double(double_sample, listed)
    return OnSamples(event, "the event", sample, lambda first, second: truth(event(first, second))), len(sample) // 2


def _shares_by_crossings(event: Event, double_sample: Any, limit: int, progress: bool | None) -> list[Fraction]:
    """For k = 0 to m: the event's share of the reorderings that bring k examples of the second half into the first."""
    happens, m = _prepare(event, double_sample)
    hits: Counter[int] = Counter()
    totals: Counter[int] = Counter()
    for first, second in count_splits(m, happens.ordered).run(splits(m, happens.ordered), limit, progress):
        crossings = sum(position >= m for position in first)
        totals[crossings] += 1
        hits[crossings] += happens(first, second)
    return [Fraction(hits[k], totals[k]) for k in range(m + 1)]


def swap_measure(
    event: Event, double_sample: Iterable[Any], *, limit: int = LIMIT, progress: bool | None = None
) -> Fraction:
    """Compute the probability of an event when a Binomial(m, 1/2) number of examples change halves.

    All reorderings that move the same number across are equally likely. This is the measure in equation 20 of Herbrich
    and Williamson (2002).

    Parameters
    ----------
    event : callable
        ``event(first, second)`` says whether the event holds for these two halves.
    double_sample : list
        The 2m items to reorder. They need not be pairs.
    limit : int, default 2,000,000
        The most cases to list. They are counted before the run starts.
    progress : bool, optional
        Whether to draw a progress bar. By default one appears after two seconds, in a terminal or a notebook.

    Returns
    -------
    fractions.Fraction
        The exact probability.

    Raises
    ------
    DomainError
        If an argument, or what one of your functions returns, is not of the form described, or if there are more than
        ``limit`` cases.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> ex.swap_measure(lambda first, second: set(first) == {1, 3}, [1, 2, 3, 4])
    Fraction(1, 8)
    """
    shares = _shares_by_crossings(event, double_sample, limit, progress)
    m = len(shares) - 1
    return Fraction(sum(comb(m, k) * share for k, share in enumerate(shares)), 2**m)


def reordering_share(
    event: Event, double_sample: Iterable[Any], *, limit: int = LIMIT, progress: bool | None = None
) -> Fraction:
    """Compute the probability of an event when all (2m)! reorderings of a double sample are equally likely.

    Parameters
    ----------
    event : callable
        ``event(first, second)`` says whether the event holds for these two halves.
    double_sample : list
        The 2m items to reorder. They need not be pairs.
    limit : int, default 2,000,000
        The most cases to list. They are counted before the run starts.
    progress : bool, optional
        Whether to draw a progress bar. By default one appears after two seconds, in a terminal or a notebook.

    Returns
    -------
    fractions.Fraction
        The exact probability.

    Raises
    ------
    DomainError
        If an argument, or what one of your functions returns, is not of the form described, or if there are more than
        ``limit`` cases.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> ex.reordering_share(lambda first, second: set(first) == {1, 3}, [1, 2, 3, 4])
    Fraction(1, 6)
    """
    shares = _shares_by_crossings(event, double_sample, limit, progress)
    m = len(shares) - 1
    return Fraction(sum(comb(m, k) ** 2 * share for k, share in enumerate(shares)), comb(2 * m, m))


def swap_share(
    event: Event, double_sample: Iterable[Any], *, limit: int = LIMIT, progress: bool | None = None
) -> Fraction:
    """Compute the probability of an event under a random swap of a double sample.

    Each pair of positions (i, m + i) is exchanged or not on the toss of a fair coin, so there are 2^m swaps.

    Parameters
    ----------
    event : callable
        ``event(first, second)`` says whether the event holds for these two halves.
    double_sample : list
        The 2m items to reorder. They need not be pairs.
    limit : int, default 2,000,000
        The most cases to list. They are counted before the run starts.
    progress : bool, optional
        Whether to draw a progress bar. By default one appears after two seconds, in a terminal or a notebook.

    Returns
    -------
    fractions.Fraction
        The exact probability.

    Raises
    ------
    DomainError
        If an argument, or what one of your functions returns, is not of the form described, or if there are more than
        ``limit`` cases.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> ex.swap_share(lambda first, second: set(first) == {1, 3}, [1, 2, 3, 4])
    Fraction(0, 1)
    """
    happens, m = _prepare(event, double_sample)
    hits = 0
    for swap in Cases(2**m, 2**m, "swaps").run(range(2**m), limit, progress):
        first = tuple([i + m * (swap >> i & 1) for i in range(m)])
        hits += happens(first, tuple([(position + m) % (2 * m) for position in first]))
    return Fraction(hits, 2**m)
