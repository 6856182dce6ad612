"""Reachable and lucky sets, as the distinct patterns of losses that their hypotheses make."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from typing import Any

from symluck._text import quoted
from symluck.errors import DomainError
from symluck.experiments._enumeration import LIMIT, count_halves, halves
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
    exact,
    exact_or_infinite,
    labelled,
    listed,
)
from symluck.experiments._losses import check_loss, learnt_losses, losses_of, zero_one_loss
from symluck.experiments._order import OnSamples, declared, ignores_order, pick
from symluck.experiments._printing import number_text

_ROWS_SHOWN = 12


class LossPatterns(Set[Pattern]):
    """A set of loss patterns, as `reachable_set` and `lucky_set` return it.

    A pattern is a tuple with the exact loss of one hypothesis on each example. The set supports ``len``, ``in``,
    ``<=``, ``&`` and the other operations of a ``frozenset``, and iterates in sorted order.

    Attributes
    ----------
    sample : tuple of (x, y)
        The examples, in the order that each pattern follows.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> patterns = ex.reachable_set(ex.thresholds, [(1, 0), (3, 1), (2, 0), (4, 1)])
    >>> list(patterns)
    [(0, 0, 0, 0), (0, 1, 0, 0), (0, 1, 0, 1)]
    """

    def __init__(self, sample: Sample, origins: Mapping[Pattern, Any], learner: Learner | None = None) -> None:
        self.sample = sample
        self._origins = {pattern: origins[pattern] for pattern in sorted(origins)}
        self._learner = learner

    def hypothesis(self, pattern: Iterable[Any]) -> Hypothesis:
        """Find a hypothesis that makes a given pattern.

        Parameters
        ----------
        pattern : tuple of numbers
            A member of the set.

        Returns
        -------
        callable
            One of the hypotheses that have these losses.

        Raises
        ------
        DomainError
            If the pattern is not in the set.

        Examples
        --------
        >>> from symluck import experiments as ex
        >>> patterns = ex.reachable_set(ex.thresholds, [(1, 0), (3, 1), (2, 0), (4, 1)])
        >>> patterns.hypothesis((0, 1, 0, 0))
        1 if x >= 4
        """
        losses = tuple(exact(loss, "a loss") for loss in listed(pattern, "a pattern"))
        if losses not in self:
            raise DomainError(f"no hypothesis of this set makes the pattern {quoted(pattern)}.")
        origin = self._origins[losses]
        return origin if self._learner is None else self._learner(pick(self.sample, origin))

    @classmethod
    def _from_iterable(cls, patterns: Iterable[Any]) -> frozenset[Any]:
        return frozenset(patterns)

    def __contains__(self, pattern: object) -> bool:
        return pattern in self._origins

    def __iter__(self) -> Iterator[Pattern]:
        return iter(self._origins)

    def __len__(self) -> int:
        return len(self._origins)

    def __repr__(self) -> str:
        shown = list(self)[:_ROWS_SHOWN]
        width = max((len(number_text(loss)) for pattern in shown for loss in pattern), default=0)
        lines = [f"{len(self):,} loss pattern{'s' * (len(self) != 1)} on {len(self.sample)} examples"]
        for pattern in shown:
            cells = [number_text(loss).rjust(width) for loss in pattern]
            if self._learner is not None:
                cells.insert(len(cells) // 2, "|")
            hypothesis = self.hypothesis(pattern)
            label = "" if repr(hypothesis).startswith("<") else f"   {quoted(hypothesis)}"
            lines.append(f"  {' '.join(cells)}{label}")
        if len(self) > len(shown):
            lines.append(f"  and {len(self) - len(shown):,} more")
        return "\n".join(lines)


def levels_of(luckiness: Callable[[Sample], Any], pool: Sample) -> OnSamples[Level]:
    check_function(luckiness, "an algorithmic luckiness", "sample")
    return OnSamples(
        luckiness,
        "the luckiness",
        pool,
        lambda sample: exact_or_infinite(luckiness(sample), "the luckiness"),
        remember=True,
    )


def reachable_set(
    learner: Learner,
    double_sample: Iterable[Any],
    *,
    loss: Loss = zero_one_loss,
    limit: int = LIMIT,
    progress: bool | None = None,
) -> LossPatterns:
    """List what a learner can learn from half of a double sample.

    The learner is run on the first half of each reordering. This is equation 3 of Herbrich and Williamson (2002).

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
    LossPatterns
        The distinct patterns of losses that those hypotheses make on the whole double sample.

    Raises
    ------
    DomainError
        If an argument, or what one of your functions returns, is not of the form described, or if there are more than
        ``limit`` cases.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> ex.reachable_set(ex.thresholds, [(1, 0), (3, 1), (2, 0), (4, 1)])
    3 loss patterns on 4 examples
      0 0 | 0 0   1 if x >= 3
      0 1 | 0 0   1 if x >= 4
      0 1 | 0 1   always 0
    """
    constant = ignores_order(lambda sample: 0)
    return lucky_set(learner, constant, double_sample, loss=loss, limit=limit, progress=progress)


def lucky_set(
    learner: Learner,
    luckiness: Callable[[Sample], Any],
    double_sample: Iterable[Any],
    *,
    loss: Loss = zero_one_loss,
    limit: int = LIMIT,
    progress: bool | None = None,
) -> LossPatterns:
    """List what a learner can learn from those halves of a double sample that are lucky enough.

    A half counts if it is at least as lucky as the training half. This is Definition 6 of Herbrich and Williamson
    (2002).

    Parameters
    ----------
    learner : callable
        ``learner(sample)`` returns a hypothesis, which is a function from x to a prediction.
    luckiness : callable
        ``luckiness(sample)`` returns a number, which is larger for a luckier sample. It may be ``math.inf`` or
        ``-math.inf``.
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
    LossPatterns
        The distinct patterns of losses that those hypotheses make on the whole double sample.

    Raises
    ------
    DomainError
        If an argument, or what one of your functions returns, is not of the form described, or if there are more than
        ``limit`` cases.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> def sparsity(sample):
    ...     return -len(ex.intervals(sample).support)
    >>> z = [(0, 0), (2, 1), (1, 1), (3, 1)]
    >>> len(ex.lucky_set(ex.intervals, sparsity, z)), len(ex.reachable_set(ex.intervals, z))
    (3, 6)
    """
    sample = double(double_sample)
    m = len(sample) // 2
    ordered = not declared(learner, luckiness)
    losses, level = learnt_losses(learner, sample, loss, remember=ordered), levels_of(luckiness, sample)
    cases = count_halves(m, ordered).run(halves(m, ordered), limit, progress)
    own = level(tuple(range(m)))
    origins: dict[Pattern, Indices] = {}
    for half in cases:
        if level(half) >= own:
            origins.setdefault(losses(half), half)
    return LossPatterns(sample, origins, learner)


def classical_lucky_set(
    hypotheses: Iterable[Hypothesis],
    luckiness: Callable[[Hypothesis, Sample], Any],
    hypothesis: Hypothesis,
    sample: Iterable[Any],
    *,
    loss: Loss = zero_one_loss,
) -> LossPatterns:
    """List the hypotheses of a class that are at least as lucky on a sample as a given one.

    This is the classical notion, from section 4 of Herbrich and Williamson (2002). No learner takes part in it.

    Parameters
    ----------
    hypotheses : list of callable
        The class of hypotheses. Each is a function from x to a prediction.
    luckiness : callable
        ``luckiness(hypothesis, sample)`` returns a number, which is larger for a luckier pair.
    hypothesis : callable
        The hypothesis to compare the others with.
    sample : list of (x, y)
        The examples on which both the luckiness and the losses are measured.
    loss : callable, optional
        ``loss(prediction, y)`` returns a number. The default is `zero_one_loss`.

    Returns
    -------
    LossPatterns
        The distinct patterns of losses that those hypotheses make.

    Raises
    ------
    DomainError
        If an argument, or what one of your functions returns, is not of the form described.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> rules = [ex.memoriser([(x, 1) for x in points]) for points in ([], [1], [2], [1, 2])]
    >>> ex.classical_lucky_set(rules, lambda h, sample: -len(h.support), rules[1], [(1, 1), (2, 1)])
    3 loss patterns on 2 examples
      0 1   1 if x in {1}
      1 0   1 if x in {2}
      1 1   always 0
    """
    check_function(luckiness, "a classical luckiness", "hypothesis", "sample")
    check_function(hypothesis, "the hypothesis", "x")
    check_loss(loss)
    examples = labelled(sample, "the sample")
    own = exact_or_infinite(luckiness(hypothesis, examples), "the luckiness")
    origins: dict[Pattern, Hypothesis] = {}
    for rival in listed(hypotheses, "hypotheses"):
        if exact_or_infinite(luckiness(rival, examples), "the luckiness") >= own:
            origins.setdefault(losses_of(rival, examples, loss), rival)
    return LossPatterns(examples, origins)
