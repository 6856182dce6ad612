"""Testing that ω bounds the covering number of the lucky set (the paper's Definitions 4 and 7)."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any, TypeAlias

import sympy

from symluck._text import quoted
from symluck.errors import DomainError
from symluck.experiments._comparison import exceeds, number_or_formula
from symluck.experiments._covers import Centres, read_centres, search_cover
from symluck.experiments._distribution import Distribution, Draws
from symluck.experiments._enumeration import LIMIT, Cases, count_halves, count_splits, halves, other_half, splits
from symluck.experiments._inputs import (
    Hypothesis,
    Indices,
    Learner,
    Level,
    Loss,
    Pattern,
    Sample,
    check_function,
    double,
    exact_or_infinite,
    listed,
    non_negative,
    sample_size,
)
from symluck.experiments._losses import check_loss, learnt_losses, losses_of, zero_one_loss
from symluck.experiments._order import OnSamples, declared, pick
from symluck.experiments._printing import number_text, sample_text
from symluck.experiments._sets import levels_of

_Track: TypeAlias = Callable[[Iterable[Any]], Iterable[Any]]


@dataclass(frozen=True)
class _Witness:
    sample: Sample
    luckiness: Level
    covering_number: int
    omega: Any
    hypothesis: Hypothesis


_Finding: TypeAlias = tuple[Fraction, _Witness | None]


@dataclass(frozen=True, repr=False)
class Smallness:
    """The outcome of a test of ω-smallness. It is true if the test passed.

    Attributes
    ----------
    probability : fractions.Fraction
        The probability that the covering number of the lucky set exceeds ω.
    delta : fractions.Fraction
        The probability that was allowed.
    witness : object or None
        If the test failed, a case in which ω is exceeded. It has the double ``sample`` in that order, the
        ``hypothesis``, its ``luckiness`` on the first half, the ``covering_number`` and ``omega``.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> outcome = ex.omega_smallness(ex.thresholds, lambda sample: 0, 2, [(1, 0), (3, 1), (2, 0), (4, 1)])
    >>> outcome.holds, outcome.witness.covering_number
    (False, 3)
    """

    probability: Fraction
    delta: Fraction
    witness: _Witness | None
    _over: str

    @property
    def holds(self) -> bool:
        """Whether ω is exceeded with probability at most ``delta``."""
        return self.probability <= self.delta

    def __bool__(self) -> bool:
        return self.holds

    def __repr__(self) -> str:
        text = (
            f"ω {'holds' if self else 'fails'} {self._over}: it is exceeded with probability "
            f"{number_text(self.probability)}, and δ = {number_text(self.delta)}."
        )
        if not (witness := self.witness):
            return text
        m = len(witness.sample) // 2
        return (
            f"{text}\nWitness: {sample_text(witness.sample[:m])} then {sample_text(witness.sample[m:])}.\n"
            f"The luckiness is {number_text(witness.luckiness)}, so ω = {number_text(witness.omega)}, "
            f"but the covering number is {witness.covering_number:,}."
        )


class _Trial:
    """What the two definitions share: the double samples, the covers, and the comparison with ω."""

    def __init__(self, omega: Any, data: Any, m: Any, delta: Any, tau: Any, centres: Centres, limit: int) -> None:
        self._delta = Fraction(non_negative(delta, "delta"))
        if self._delta > 1:
            raise DomainError(f"delta must lie in [0, 1], got {quoted(delta)}.")
        self._tau, self._centres, self._limit = non_negative(tau, "tau"), read_centres(centres), limit
        self._source = Draws(data) if isinstance(data, Distribution) else None
        self.pool = data.examples if self._source else double(data)
        if m is None and self._source:
            raise DomainError("a test on a distribution needs m, the size of each half of the double sample.")
        self.m = len(self.pool) // 2 if m is None else sample_size(m)
        if not self._source and 2 * self.m != len(self.pool):
            raise DomainError(f"m={self.m} is not half of the double sample's {len(self.pool)} examples.")
        if isinstance(omega, sympy.Basic) or not callable(omega):
            constant = number_or_formula(omega, "omega")
            self.omega = cache(lambda level: constant)
        else:
            check_function(omega, "omega", "luckiness", "m", "delta")
            self.omega = cache(lambda level: number_or_formula(omega(level, self.m, self._delta), "omega"))
        self.too_large = cache(lambda size, level: exceeds(size, self.omega(level)))
        self._cover_size = cache(lambda patterns: len(search_cover(patterns, self._tau, self._centres, self._limit)))

    def cover_sizes(self, ranked: Iterable[tuple[Level, Pattern]]) -> dict[Level, int]:
        """For each level, the covering number of the patterns at that level or above."""
        by_level: dict[Level, set[Pattern]] = {}
        for level, pattern in ranked:
            by_level.setdefault(level, set()).add(pattern)
        lucky: set[Pattern] = set()
        sizes = {}
        for level in sorted(by_level, reverse=True):
            lucky |= by_level[level]
            sizes[level] = self._cover_size(frozenset(lucky)) if self._tau else len(lucky)
        return sizes

    def check(self, cases: Cases) -> None:
        """Refuse if these cases, for every double sample, are too many."""
        total = cases.within(self._source.count(2 * self.m, ordered=False)) if self._source else cases
        total.check(self._limit)

    def run(self, examine: Callable[[Indices, _Track], _Finding], cases: Cases, progress: bool | None) -> Smallness:
        self.check(cases)
        if self._source is None:
            whole = tuple(range(len(self.pool)))
            probability, witness = examine(whole, lambda items: cases.run(items, self._limit, progress))
            over = "over the reorderings of this double sample"
        else:
            # Given which examples were drawn, every order of them is equally likely.
            samples = self._source.count(2 * self.m, ordered=False)
            total, witness = Fraction(0), None
            for sample, weight in samples.run(self._source.weighted(2 * self.m, ordered=False), self._limit, progress):
                share, found = examine(sample, iter)
                total, witness = total + weight * share, witness or found
            probability = self._source.probability(total, 2 * self.m)
            over = f"under this distribution at m = {self.m}"
        return Smallness(probability, self._delta, witness if probability > self._delta else None, over)


def omega_smallness(
    learner: Learner,
    luckiness: Callable[[Sample], Any],
    omega: Any,
    data: Distribution | Iterable[Any],
    *,
    m: int | None = None,
    delta: Any = 0,
    tau: Any = 0,
    centres: Centres = "anywhere",
    loss: Loss = zero_one_loss,
    limit: int = LIMIT,
    progress: bool | None = None,
) -> Smallness:
    """Test whether an algorithmic luckiness is ω-small, on one distribution or one double sample.

    It is ω-small if the covering number of the lucky set exceeds ω with probability at most δ. This is Definition 7 of
    Herbrich and Williamson (2002). A pass is evidence about these data only.

    Parameters
    ----------
    learner : callable
        ``learner(sample)`` returns a hypothesis, which is a function from x to a prediction.
    luckiness : callable
        ``luckiness(sample)`` returns a number, which is larger for a luckier sample. It may be ``math.inf`` or
        ``-math.inf``.
    omega : number or callable
        The limit to test. ``omega(luckiness, m, delta)`` returns a number or a SymPy constant, and gets ``delta`` as a
        ``Fraction``.
    data : Distribution, or list of (x, y)
        A distribution to draw 2m examples from, or one double sample to reorder at random.
    m : int, optional
        The size of each half. It is needed with a distribution.
    delta : number, default 0
        The probability with which ω may be exceeded.
    tau : number, default 0
        The scale of the cover. At 0 the distinct patterns are counted, which is what the theorems for the 0-1 loss
        need.
    centres : {"anywhere", "members"}, default "anywhere"
        Where the centres of a cover may lie. The paper lets them lie anywhere. Taking them from the patterns is much
        quicker, and never needs fewer.
    loss : callable, optional
        ``loss(prediction, y)`` returns a number. The default is `zero_one_loss`.
    limit : int, default 2,000,000
        The most cases to list. They are counted before the run starts.
    progress : bool, optional
        Whether to draw a progress bar. By default one appears after two seconds, in a terminal or a notebook.

    Returns
    -------
    Smallness
        The exact probability, and a counterexample if it is above δ.

    Raises
    ------
    DomainError
        If an argument, or what one of your functions returns, is not of the form described, or if there are more than
        ``limit`` cases.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> ex.omega_smallness(ex.thresholds, lambda sample: 0, 2, [(1, 0), (3, 1), (2, 0), (4, 1)])
    ω fails over the reorderings of this double sample: it is exceeded with probability 1, and δ = 0.
    Witness: [(1, 0), (3, 1)] then [(2, 0), (4, 1)].
    The luckiness is 0, so ω = 2, but the covering number is 3.
    """
    trial = _Trial(omega, data, m, delta, tau, centres, limit)
    losses, level_of = learnt_losses(learner, trial.pool, loss, remember=True), levels_of(luckiness, trial.pool)
    ordered = not declared(learner, luckiness)

    def examine(sample: Indices, track: _Track) -> _Finding:
        counts: Counter[Level] = Counter()
        first_at: dict[Level, Indices] = {}
        ranked = set()
        for half in track(halves(trial.m, ordered)):
            training = pick(sample, half)
            level = level_of(training)
            counts[level] += 1
            first_at.setdefault(level, half)
            ranked.add((level, pick(losses(training), sample)))
        sizes = trial.cover_sizes(ranked)
        bad = [level for level in sizes if trial.too_large(sizes[level], level)]
        if not bad:
            return Fraction(0), None
        level, half = bad[0], first_at[bad[0]]
        reordered = pick(trial.pool, pick(sample, half + other_half(half)))
        witness = _Witness(reordered, level, sizes[level], trial.omega(level), learner(reordered[: trial.m]))
        return Fraction(sum(counts[level] for level in bad), counts.total()), witness

    return trial.run(examine, count_halves(trial.m, ordered), progress)


def classical_omega_smallness(
    hypotheses: Iterable[Hypothesis],
    luckiness: Callable[[Hypothesis, Sample], Any],
    omega: Any,
    data: Distribution | Iterable[Any],
    *,
    m: int | None = None,
    delta: Any = 0,
    loss: Loss = zero_one_loss,
    limit: int = LIMIT,
    progress: bool | None = None,
) -> Smallness:
    """Test whether a classical luckiness is ω-small, on one distribution or one double sample.

    A double sample is bad if, for some hypothesis, the number of loss patterns in its lucky set exceeds ω of its
    luckiness on the first half. That may happen with probability at most δ. This is Definition 4 of Herbrich and
    Williamson (2002).

    Parameters
    ----------
    hypotheses : list of callable
        The class of hypotheses. Each is a function from x to a prediction.
    luckiness : callable
        ``luckiness(hypothesis, sample)`` returns a number, which is larger for a luckier pair.
    omega : number or callable
        The limit to test. ``omega(luckiness, m, delta)`` returns a number or a SymPy constant, and gets ``delta`` as a
        ``Fraction``.
    data : Distribution, or list of (x, y)
        A distribution to draw 2m examples from, or one double sample to reorder at random.
    m : int, optional
        The size of each half. It is needed with a distribution.
    delta : number, default 0
        The probability with which ω may be exceeded.
    loss : callable, optional
        ``loss(prediction, y)`` returns a number. The default is `zero_one_loss`.
    limit : int, default 2,000,000
        The most cases to list. They are counted before the run starts.
    progress : bool, optional
        Whether to draw a progress bar. By default one appears after two seconds, in a terminal or a notebook.

    Returns
    -------
    Smallness
        The exact probability, and a counterexample if it is above δ.

    Raises
    ------
    DomainError
        If an argument, or what one of your functions returns, is not of the form described, or if there are more than
        ``limit`` cases.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> rules = [ex.thresholds([(t, 1)]) for t in range(4)]
    >>> z = [(0, 0), (1, 0), (2, 1), (3, 1)]
    >>> ex.classical_omega_smallness(rules, lambda h, sample: 0, 4, z).holds
    True
    """
    trial = _Trial(omega, data, m, delta, 0, "members", limit)
    check_function(luckiness, "a classical luckiness", "hypothesis", "sample")
    check_loss(loss)
    rules = listed(hypotheses, "hypotheses")
    each_rule = Cases(len(rules), len(rules), "hypotheses")
    patterns = [losses_of(rule, trial.pool, loss) for rule in rules]
    levels_on = OnSamples(
        luckiness,
        "the luckiness",
        trial.pool,
        lambda sample: tuple(exact_or_infinite(luckiness(rule, sample), "the luckiness") for rule in rules),
        remember=True,
    )
    cases = count_splits(trial.m, levels_on.ordered)
    trial.check(Cases(cases.count, cases.unordered, "values of the luckiness").within(each_rule))

    def violations(sample: Indices, reordered: Indices) -> Iterator[_Witness]:
        overall = levels_on(reordered)
        sizes = trial.cover_sizes(zip(overall, (pick(pattern, sample) for pattern in patterns), strict=True))
        for rule, rank, level in zip(rules, overall, levels_on(reordered[: trial.m]), strict=True):
            if trial.too_large(sizes[rank], level):
                yield _Witness(pick(trial.pool, reordered), level, sizes[rank], trial.omega(level), rule)

    def examine(sample: Indices, track: _Track) -> _Finding:
        bad, witness = 0, None
        for first, second in track(splits(trial.m, levels_on.ordered)):
            found = next(violations(sample, pick(sample, first + second)), None)
            bad, witness = bad + (found is not None), witness or found
        return Fraction(bad, cases.count), witness

    return trial.run(examine, cases, progress)
