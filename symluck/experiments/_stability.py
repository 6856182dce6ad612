"""How far a learner's losses move when its sample changes (the paper's Definitions 13 and 15)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from operator import sub
from typing import Any

from symluck._progress import track
from symluck.experiments._enumeration import LIMIT, Cases, count_draws, count_halves, draws, halves
from symluck.experiments._inputs import Indices, Learner, Loss, Pattern, Sample, double, labelled, sample_size
from symluck.experiments._losses import learnt_losses, zero_one_loss
from symluck.experiments._order import pick
from symluck.experiments._printing import number_text, sample_text

# Comparing this many bits, all at once, costs about as much as one call to a learner.
_BITS_PER_CASE = 50_000


@dataclass(frozen=True, repr=False)
class Stability:
    """A learner's stability, as `beta_stability` or `nu_stability` measures it.

    The definitions range over all possible examples, so the value is a lower bound unless yours are all there are.

    Attributes
    ----------
    value : fractions.Fraction
        The least β or ν that these examples allow.
    witness : tuple
        Two training samples that attain it.
    by_distance : tuple of fractions.Fraction
        For ν, entry j is ν(m, j): the greatest distance over halves that differ in j examples. For β it is empty.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> stability = ex.nu_stability(ex.memoriser, [(1, 1), (2, 1), (3, 1), (4, 1)])
    >>> print(stability.value, stability.by_distance[1])
    1 1/2
    """

    value: Fraction
    witness: tuple[Sample, Sample]
    by_distance: tuple[Fraction, ...] = ()

    def __repr__(self) -> str:
        one, other = map(sample_text, self.witness)
        text = f"{'ν' if self.by_distance else 'β'} = {number_text(self.value)}, between {one} and {other}."
        if not self.by_distance:
            return text
        return f"{text}\nWith 0, 1, ... examples exchanged: {', '.join(map(number_text, self.by_distance))}."


def beta_stability(
    learner: Learner,
    examples: Iterable[Any],
    *,
    m: int,
    loss: Loss = zero_one_loss,
    limit: int = LIMIT,
    progress: bool | None = None,
) -> Stability:
    """Measure uniform stability: the most that any loss changes when one training example is dropped.

    This is Definition 13 of Herbrich and Williamson (2002).

    Parameters
    ----------
    learner : callable
        ``learner(sample)`` returns a hypothesis, which is a function from x to a prediction.
    examples : list of (x, y)
        The possible examples. Samples are made of them, with repetition, and the loss is measured at each.
    m : int
        The size of a sample before one example is dropped.
    loss : callable, optional
        ``loss(prediction, y)`` returns a number. The default is `zero_one_loss`.
    limit : int, default 2,000,000
        The most cases to list. They are counted before the run starts.
    progress : bool, optional
        Whether to draw a progress bar. By default one appears after two seconds, in a terminal or a notebook.

    Returns
    -------
    Stability
        β, and two samples that attain it.

    Raises
    ------
    DomainError
        If an argument, or what one of your functions returns, is not of the form described, or if there are more than
        ``limit`` cases.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> ex.beta_stability(ex.thresholds, [(0, 0), (1, 1)], m=2)
    β = 1, between [(0, 0), (1, 1)] and [(0, 0)].
    """
    pool, m = labelled(examples, "examples"), sample_size(m)
    losses = learnt_losses(learner, pool, loss, remember=True)
    cases = count_draws(len(pool), m, losses.ordered)
    Cases(cases.count, cases.unordered, "samples, each shortened in every way").within(
        Cases(m if losses.ordered else min(m, len(pool)), min(m, len(pool)), "")
    ).check(limit)
    worst, witness = Fraction(-1), ((), ())
    for sample in cases.run(draws(len(pool), m, losses.ordered), limit, progress):
        before = losses(sample)
        for place in range(m):
            if place and sample[place] == sample[place - 1]:
                continue
            shorter = sample[:place] + sample[place + 1 :]
            change = max(map(abs, map(sub, before, losses(shorter))))
            if change > worst:
                worst, witness = Fraction(change), (pick(pool, sample), pick(pool, shorter))
    return Stability(worst, witness)


def nu_stability(
    learner: Learner,
    double_sample: Iterable[Any],
    *,
    loss: Loss = zero_one_loss,
    limit: int = LIMIT,
    progress: bool | None = None,
) -> Stability:
    """Measure ν-stability: how far apart the hypotheses learnt from two halves of a double sample can be.

    The distance is the mean absolute difference of their losses on the double sample. This is Definition 15 of Herbrich
    and Williamson (2002). A learner that depends on order can have ν(m, 0) > 0.

    Parameters
    ----------
    learner : callable
        ``learner(sample)`` returns a hypothesis, which is a function from x to a prediction.
    double_sample : list of (x, y)
        The m training examples, followed by the m ghost examples.
    loss : callable, optional
        ``loss(prediction, y)`` returns a number. The default is `zero_one_loss`.
    limit : int, default 2,000,000
        The most cases to list. They are counted before the run starts.
    progress : bool, optional
        Whether to draw a progress bar. By default one appears after two seconds, in a terminal or a notebook.

    Returns
    -------
    Stability
        The greatest distance, two halves that attain it, and the greatest for each number of examples exchanged.

    Raises
    ------
    DomainError
        If an argument, or what one of your functions returns, is not of the form described, or if there are more than
        ``limit`` cases.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> ex.nu_stability(ex.memoriser, [(1, 1), (2, 1), (3, 1), (4, 1)])
    ν = 1, between [(1, 1), (2, 1)] and [(3, 1), (4, 1)].
    With 0, 1, ... examples exchanged: 0, 1/2, 1.
    """
    sample = double(double_sample)
    m = len(sample) // 2
    losses = learnt_losses(learner, sample, loss)
    origins: dict[tuple[Indices, Pattern], Indices] = {}
    for half in count_halves(m, losses.ordered).run(halves(m, losses.ordered), limit, progress):
        origins.setdefault((tuple(sorted(half)), losses(half)), half)
    trained_on = list(origins.values())
    values = {value for _, pattern in origins for value in pattern}
    scale, least = lcm(*(value.denominator for value in values)), min(values)
    whole = {value: int((value - least) * scale) for value in values}
    work = len(origins) ** 2 * 2 * m * max(whole.values()).bit_length() // _BITS_PER_CASE
    Cases(work, work, f"rounds to compare {len(origins):,} halves in pairs").check(limit)
    rows = [[whole[value] for value in pattern] for _, pattern in origins]
    widest = _widest_pairs(rows, trained_on, progress)
    _, one, other = max(widest, key=lambda found: found[0])
    by_distance = tuple(Fraction(total, 2 * m * scale) for total, _, _ in widest)
    return Stability(max(by_distance), (pick(sample, trained_on[one]), pick(sample, trained_on[other])), by_distance)


def _widest_pairs(
    rows: list[list[int]], trained_on: list[Indices], progress: bool | None
) -> list[tuple[int, int, int]]:
    """For each number of examples exchanged: the greatest 1-norm distance, and the two rows that have it.

    There are 83 million pairs at m = 8, so each row meets all the others at once. Bit i of every mask stands for row
    i, and a column of numbers is a list of masks, one for each binary digit from the lowest up.
    """
    m, everyone = len(trained_on[0]), (1 << len(rows)) - 1
    depth = max(map(max, rows)).bit_length()
    columns = [
        [_mask(value >> digit & 1 for value in column) for digit in range(depth)] for column in zip(*rows, strict=True)
    ]
    lacks = [_mask(position not in half for half in trained_on) for position in range(2 * m)]
    # Equal rows share their distances to the others.
    alike: dict[tuple[int, ...], list[int]] = {}
    for index, row in enumerate(rows):
        alike.setdefault(tuple(row), []).append(index)
    widest = [(-1, 0, 0)] * (m + 1)
    for values, indices in track(alike.items(), "loss patterns", len(alike), progress):
        total = [0] * (depth + (2 * m).bit_length())
        for value, column in zip(values, columns, strict=True):
            _add_distance(total, value, column, everyone)
        for index in indices:
            for exchanged, among in enumerate(_by_count([lacks[position] for position in trained_on[index]], everyone)):
                distance, other = _largest(total, among)
                if distance > widest[exchanged][0]:
                    widest[exchanged] = (distance, index, other)
    return widest


def _mask(flags: Iterable[int]) -> int:
    return int("".join("01"[flag] for flag in flags)[::-1], 2)


def _by_count(masks: Sequence[int], everyone: int) -> list[int]:
    """For each j, the rows that lie in exactly j of the masks."""
    exactly = [everyone]
    for mask in masks:
        moved = [rows & mask for rows in exactly]
        exactly = [rows ^ out | into for rows, out, into in zip([*exactly, 0], [*moved, 0], [0, *moved], strict=True)]
    return exactly


def _add_distance(total: list[int], value: int, column: list[int], everyone: int) -> None:
    """Add |column - value| to the total, by a ripple-carry subtraction and addition."""
    difference, borrow = [], 0
    for digit, plane in enumerate(column):
        ones = everyone if value >> digit & 1 else 0
        difference.append(plane ^ ones ^ borrow)
        borrow = (plane ^ everyone) & (ones | borrow) | ones & borrow
    # Where the difference is negative, flip its digits and carry in 1.
    carry = borrow
    for digit, plane in enumerate(total):
        term = difference[digit] ^ borrow if digit < len(difference) else 0
        total[digit], carry = plane ^ term ^ carry, plane & term | carry & (plane ^ term)


def _largest(total: list[int], among: int) -> tuple[int, int]:
    """The largest number among these rows, and a row that has it."""
    largest = 0
    for digit in reversed(range(len(total))):
        if among & total[digit]:
            among, largest = among & total[digit], largest | 1 << digit
    return largest, among.bit_length() - 1
