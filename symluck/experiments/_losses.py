"""The losses of a hypothesis, and of a learner, as exact numbers."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from symluck._text import quoted
from symluck.errors import DomainError
from symluck.experiments._inputs import Hypothesis, Learner, Loss, Pattern, Sample, check_function, exact, labelled
from symluck.experiments._order import OnSamples


def zero_one_loss(prediction: Any, label: Any) -> int:
    """Count a wrong prediction as 1 and a right one as 0.

    Parameters
    ----------
    prediction : object
        What the hypothesis predicts.
    label : object
        The true label.

    Returns
    -------
    int
        0 if the two are equal, and otherwise 1.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> ex.zero_one_loss("cat", "dog"), ex.zero_one_loss(True, 1)
    (1, 0)
    """
    return 0 if prediction == label else 1


def empirical_risk(hypothesis: Hypothesis, sample: Iterable[Any], *, loss: Loss = zero_one_loss) -> Fraction:
    """Compute the mean loss of a hypothesis on a sample.

    Parameters
    ----------
    hypothesis : callable
        A function from x to a prediction.
    sample : list of (x, y)
        The examples.
    loss : callable, optional
        ``loss(prediction, y)`` returns a number. The default is `zero_one_loss`.

    Returns
    -------
    fractions.Fraction
        The exact mean.

    Raises
    ------
    DomainError
        If the sample is empty, an example is not a pair, or a loss is not a rational number.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> ex.empirical_risk(lambda x: x > 1, [(1, 0), (2, 0), (3, 1)])
    Fraction(1, 3)
    """
    check_loss(loss)
    losses = losses_of(hypothesis, labelled(sample, "the sample"), loss)
    return Fraction(sum(losses), len(losses))


def check_loss(loss: Loss) -> None:
    if loss is not zero_one_loss:
        check_function(loss, "the loss", "prediction", "y")


def losses_of(hypothesis: Hypothesis, examples: Sample, loss: Loss) -> Pattern:
    if not callable(hypothesis):
        raise DomainError(
            f"a hypothesis, such as a learner returns, must be a function of (x), got {quoted(hypothesis)}."
        )
    return tuple([exact(loss(hypothesis(x), y), "the loss") for x, y in examples])


def learnt_losses(learner: Learner, pool: Sample, loss: Loss, *, remember: bool = False) -> OnSamples[Pattern]:
    """From a training sample to the losses, on the whole pool, of what is learnt from it."""
    check_function(learner, "the learner", "sample")
    check_loss(loss)
    return OnSamples(
        learner, "the learner", pool, lambda sample: losses_of(learner(sample), pool, loss), remember=remember
    )
