"""A distribution on finitely many examples, and exact probabilities over the samples drawn from it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from math import comb, lcm
from operator import mul
from typing import Any

from symluck._text import quoted
from symluck.errors import DomainError
from symluck.experiments._enumeration import LIMIT, Cases, count_draws, draws
from symluck.experiments._inputs import (
    Hypothesis,
    Indices,
    Learner,
    Loss,
    Pattern,
    Sample,
    check_function,
    labelled,
    non_negative,
    sample_size,
    truth,
)
from symluck.experiments._losses import check_loss, learnt_losses, losses_of, zero_one_loss
from symluck.experiments._order import OnSamples
from symluck.experiments._printing import number_text

_EXAMPLES_SHOWN = 8


class Distribution:
    """A probability distribution on finitely many examples.

    Parameters
    ----------
    examples : dict or list
        A mapping from each example ``(x, y)`` to its probability, or a list of examples to draw from uniformly.

    Raises
    ------
    DomainError
        If an example is not a pair, or the probabilities do not sum to exactly 1. Write a third as ``"1/3"``.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> ex.Distribution({(0, 1): "1/4", (0, 0): 0.75})
    Distribution({(0, 1): 1/4, (0, 0): 3/4})
    """

    def __init__(self, examples: Mapping[Any, Any] | Iterable[Any]) -> None:
        if isinstance(examples, Mapping):
            points = labelled(list(examples), "the distribution")
            masses = [Fraction(non_negative(examples[z], f"the probability of {quoted(z)}")) for z in points]
            if sum(masses) != 1:
                raise DomainError(
                    f"the probabilities must sum to exactly 1, got {number_text(sum(masses))}. "
                    'Write a third as "1/3" or Fraction(1, 3), not as a float.'
                )
        else:
            points = labelled(examples, "the distribution")
            masses = [Fraction(1, len(points))] * len(points)
        self._examples = tuple(point for point, mass in zip(points, masses, strict=True) if mass)
        self._probabilities = tuple(mass for mass in masses if mass)

    @property
    def examples(self) -> Sample:
        """The examples of positive probability."""
        return self._examples

    @property
    def probabilities(self) -> tuple[Fraction, ...]:
        """The probability of each of ``examples``."""
        return self._probabilities

    def risk(self, hypothesis: Hypothesis, *, loss: Loss = zero_one_loss) -> Fraction:
        """Compute the true risk of a hypothesis, which is its expected loss.

        Parameters
        ----------
        hypothesis : callable
            A function from x to a prediction.
        loss : callable, optional
            ``loss(prediction, y)`` returns a number. The default is `zero_one_loss`.

        Returns
        -------
        fractions.Fraction
            The exact risk.

        Raises
        ------
        DomainError
            If the hypothesis or the loss is not a function, or a loss is not a rational number.

        Examples
        --------
        >>> from symluck import experiments as ex
        >>> ex.Distribution({(0, 1): "1/4", (0, 0): "3/4"}).risk(lambda x: 0)
        Fraction(1, 4)
        """
        check_loss(loss)
        return Draws(self).risk(losses_of(hypothesis, self.examples, loss))

    def probability(
        self,
        event: Callable[..., Any],
        *,
        m: int,
        g: int | None = None,
        limit: int = LIMIT,
        progress: bool | None = None,
    ) -> Fraction:
        """Compute the probability of an event, by listing every sample that can be drawn.

        Parameters
        ----------
        event : callable
            ``event(sample)`` says whether the event holds. If ``g`` is given, it is called as ``event(sample, ghost)``.
        m : int
            The size of the sample.
        g : int, optional
            The size of a second, independent sample.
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
            If an argument, or what one of your functions returns, is not of the form described, or if there are more
            than ``limit`` cases.

        Examples
        --------
        >>> from symluck import experiments as ex
        >>> coin = ex.Distribution([(0, 0), (1, 1)])
        >>> coin.probability(lambda sample, ghost: sample == ghost, m=3, g=3)
        Fraction(1, 8)
        """
        sizes = [sample_size(m)] if g is None else [sample_size(m), sample_size(g, "g")]
        check_function(event, "the event", *["sample", "ghost"][: len(sizes)])
        happens = OnSamples(event, "the event", self.examples, lambda *samples: truth(event(*samples)))
        source = Draws(self)
        cases = source.count(sizes[0], happens.ordered)
        if g is not None:
            cases = cases.within(source.count(sizes[1], happens.ordered))
        joint = cases.run(source.weighted_together(sizes, happens.ordered), limit, progress)
        return source.probability(sum(weight for samples, weight in joint if happens(*samples)), sum(sizes))

    def __repr__(self) -> str:
        pairs = list(zip(self.examples, self.probabilities, strict=True))
        shown = [f"{quoted(example)}: {number_text(mass)}" for example, mass in pairs[:_EXAMPLES_SHOWN]]
        rest = f", and {len(pairs) - len(shown)} more" * (len(pairs) > len(shown))
        return f"Distribution({{{', '.join(shown)}{rest}}})"


class Draws:
    """The samples of a distribution, with whole-number weights: sums of fractions would be far slower."""

    def __init__(self, distribution: Distribution) -> None:
        if not isinstance(distribution, Distribution):
            raise DomainError(f"the distribution must be an experiments.Distribution, got {quoted(distribution)}.")
        self._denominator = lcm(*(mass.denominator for mass in distribution.probabilities))
        self._weights = [int(mass * self._denominator) for mass in distribution.probabilities]

    def count(self, m: int, ordered: bool) -> Cases:
        return count_draws(len(self._weights), m, ordered)

    def weighted(self, m: int, ordered: bool) -> Iterator[tuple[Indices, int]]:
        for sample in draws(len(self._weights), m, ordered):
            weight, left = 1, m
            for index, copies in Counter(sample).items():
                weight *= self._weights[index] ** copies * (1 if ordered else comb(left, copies))
                left -= copies
            yield sample, weight

    def weighted_together(self, sizes: list[int], ordered: bool) -> Iterator[tuple[tuple[Indices, ...], int]]:
        """Independent samples, one of each size."""
        rest = list(self.weighted_together(sizes[1:], ordered)) if sizes[1:] else [((), 1)]
        for sample, weight in self.weighted(sizes[0], ordered):
            for others, other_weight in rest:
                yield (sample, *others), weight * other_weight

    def probability(self, weight: int | Fraction, m: int) -> Fraction:
        return Fraction(weight, self._denominator**m)

    def risk(self, losses: Pattern) -> Fraction:
        return Fraction(sum(map(mul, self._weights, losses)), self._denominator)


def risk_distribution(
    learner: Learner,
    distribution: Distribution,
    *,
    m: int,
    loss: Loss = zero_one_loss,
    limit: int = LIMIT,
    progress: bool | None = None,
) -> dict[Fraction, Fraction]:
    """Compute the distribution of the true risk of what a learner learns from m examples.

    Parameters
    ----------
    learner : callable
        ``learner(sample)`` returns a hypothesis, which is a function from x to a prediction.
    distribution : Distribution
        Where the examples are drawn from.
    m : int
        The number of training examples.
    loss : callable, optional
        ``loss(prediction, y)`` returns a number. The default is `zero_one_loss`.
    limit : int, default 2,000,000
        The most cases to list. They are counted before the run starts.
    progress : bool, optional
        Whether to draw a progress bar. By default one appears after two seconds, in a terminal or a notebook.

    Returns
    -------
    dict of Fraction to Fraction
        Each risk that can occur, from the least up, and its probability.

    Raises
    ------
    DomainError
        If an argument, or what one of your functions returns, is not of the form described, or if there are more than
        ``limit`` cases.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> ex.risk_distribution(ex.thresholds, ex.Distribution([(0, 0), (1, 1)]), m=3)
    {Fraction(0, 1): Fraction(7, 8), Fraction(1, 2): Fraction(1, 8)}
    """
    source, m = Draws(distribution), sample_size(m)
    losses = learnt_losses(learner, distribution.examples, loss)
    weights: Counter[Fraction] = Counter()
    for sample, weight in source.count(m, losses.ordered).run(source.weighted(m, losses.ordered), limit, progress):
        weights[source.risk(losses(sample))] += weight
    return {risk: source.probability(weights[risk], m) for risk in sorted(weights)}
