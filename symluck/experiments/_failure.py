"""The exact probability that a learner's true risk exceeds a bound."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import TypeGuard

import sympy

from symluck._prover import Hypotheses
from symluck._symbolic import as_expression
from symluck._text import printable, quoted, unknown_parameter
from symluck.bounds import by_name
from symluck.engine import (
    ERROR_COUNT,
    ERROR_RATE,
    RISK,
    SIZES,
    Assumption,
    Bound,
    Statement,
    absence_of_errors,
    enclosure,
    error_parameters,
    evaluate,
    stated_absence_of_errors,
    statement_of,
    too_few_errors,
)
from symluck.errors import DomainError
from symluck.experiments._comparison import Constant, exceeds, read_constant
from symluck.experiments._distribution import Distribution, SampleSpace
from symluck.experiments._enumeration import DEFAULT_LIMIT
from symluck.experiments._inputs import (
    ExactNumber,
    Indices,
    Learner,
    Loss,
    Pattern,
    Sample,
    check_signature,
    read_sample_size,
)
from symluck.experiments._invariance import SampleFunction, select
from symluck.experiments._losses import losses_after_training, zero_one_loss
from symluck.experiments._printing import number_text, sample_text


@dataclass(frozen=True)
class _Witness:
    """A sample on which the risk exceeds the bound."""

    sample: Sample
    risk: Fraction
    bound: Constant


@dataclass(frozen=True, repr=False)
class Failure:
    """How often a bound fails, as `failure_probability` finds it.

    Attributes
    ----------
    probability : fractions.Fraction
        The probability that the true risk is strictly above the bound.
    no_claim : fractions.Fraction
        The probability of a sample to which the bound does not apply.
    vacuous : fractions.Fraction
        The probability that the bound is 1 or more.
    witness : object or None
        Of the failures, one with the greatest risk. It has the attributes ``sample``, ``risk`` and ``bound``. It is
        None if the bound never fails.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> coin = ex.Distribution([(0, 0), (1, 1)])
    >>> failure = ex.failure_probability("1/4", ex.thresholds, coin, m=3)
    >>> failure.probability, failure.witness.risk
    (Fraction(1, 8), Fraction(1, 2))
    """

    probability: Fraction
    no_claim: Fraction
    vacuous: Fraction
    witness: _Witness | None

    def __repr__(self) -> str:
        lines = [f"The bound fails with probability {number_text(self.probability)}."]
        if self.no_claim:
            lines.append(f"It makes no claim with probability {number_text(self.no_claim)}.")
        if self.vacuous:
            lines.append(f"It is vacuous with probability {number_text(self.vacuous)}.")
        if self.witness:
            bound = self.witness.bound
            value = evaluate(bound, digits=6) if isinstance(bound, sympy.Expr) else number_text(bound)
            lines.append(
                f"Witness: on {sample_text(self.witness.sample)} "
                f"the risk is {number_text(self.witness.risk)} and the bound is {value}."
            )
        return "\n".join(lines)


def _is_function(value: object) -> TypeGuard[Callable[[Sample], object]]:
    return callable(value) and not isinstance(value, sympy.Basic)  # SymPy's symbols can be called


class _Statistic:
    """A constant, or a user's function of the sample. The value None means that no claim is made on that sample."""

    def __init__(self, value: object, name: str, examples: Sample) -> None:
        self._function: Callable[[Indices], Constant | None]
        if not _is_function(value):
            constant = read_constant(value, name)
            self._function, self.ordered = lambda sample: constant, False
            return
        check_signature(value, name, "sample")

        def compute(sample: Sample) -> Constant | None:
            result = value(sample)
            return None if result is None else read_constant(result, name)

        self._function = function = SampleFunction(value, name, examples, compute)
        self.ordered = function.ordered

    def __call__(self, sample: Indices) -> Constant | None:
        return self._function(sample)


class _BoundOnSamples:
    """The value of a `Bound` on each sample, with its observed parameters computed from that sample."""

    def __init__(self, bound: Bound, examples: Sample, m: int, values: Mapping[str, object]) -> None:
        statement = statement_of(bound)
        if statement.quantity != RISK:
            raise DomainError(f"{quoted(bound.name)} bounds {quoted(bound.quantity)}, not a risk.")
        _check_substituted_size(statement, m)
        values = statement.by_name(values)
        for name in values:
            if name not in statement.symbols:
                raise unknown_parameter(bound.name, name, statement.symbols)
        self._bound, self._examples, self._m = bound, examples, m
        self._size = statement.roles.size
        # The parameters that are computed from the training errors, under the default names of a rate and a count.
        self._error_names = {
            role: symbol.name for role, symbol in error_parameters(statement).items() if symbol.name not in values
        }
        for name in statement.symbols:
            if name not in (*values, self._size, *self._error_names.values()):
                raise DomainError(f"{quoted(bound.name)} needs {name}: pass a number, or a function of the sample.")
        self._given = {name: _Statistic(value, name, examples) for name, value in values.items()}
        # A function of the sample may stand for the errors under any name, so then only a stated assumption counts.
        reads_sample = any(map(_is_function, values.values()))
        self._needs_zero_errors = bool((stated_absence_of_errors if reads_sample else absence_of_errors)(statement))
        self._needs_zero_one_loss = ERROR_COUNT in self._error_names or Assumption.ZERO_ONE_LOSS in bound.assumptions
        self._cache: dict[tuple[Constant, ...], Constant | None] = {}
        self.ordered = any(statistic.ordered for statistic in self._given.values())

    def __call__(self, sample: Indices, losses: Pattern) -> Constant | None:
        """The bound, or None if it does not apply. ``losses`` are those of the learnt hypothesis on all examples."""
        self._check_losses(losses)
        errors = sum([losses[index] for index in sample])
        if errors and self._needs_zero_errors:
            return None
        measured = {ERROR_COUNT: errors, ERROR_RATE: Fraction(errors, self._m)}
        values: dict[str, Constant] = {name: measured[role] for role, name in self._error_names.items()}
        if self._size is not None:
            values[self._size] = self._m
        given = {name: statistic(sample) for name, statistic in self._given.items()}
        for name, value in given.items():
            if value is None:
                return None
            values[name] = value
        key = (errors, *values.values())
        if key not in self._cache:
            self._cache[key] = self._value(values, sample) if self._allows(errors, values) else None
        return self._cache[key]

    def _allows(self, errors: ExactNumber, values: Mapping[str, Constant]) -> bool:
        """Whether the training errors are no more than any count or rate that was substituted into the bound."""
        known = {name: as_expression(value, name) for name, value in values.items()}
        count = as_expression(errors, "the number of errors")
        return not too_few_errors(statement_of(self._bound), count, sympy.Integer(self._m), known, Hypotheses(()))

    def _check_losses(self, losses: Pattern) -> None:
        for loss in losses:
            if not (loss in (0, 1) if self._needs_zero_one_loss else 0 <= loss <= 1):
                expected = "of 0 or 1" if self._needs_zero_one_loss else "in [0, 1]"
                raise DomainError(f"{quoted(self._bound.name)} needs a loss {expected}, got {number_text(loss)}.")

    def _value(self, values: dict[str, Constant], sample: Indices) -> Constant:
        """The exact value of the bound, once the values have been checked against its conditions."""
        try:
            enclosure(statement_of(self._bound), values)
        except DomainError as error:
            raise DomainError(
                f"{error} That was on the sample {sample_text(select(self._examples, sample))}. "
                "A function that supplies a parameter may return None to make no claim."
            ) from None
        return read_constant(self._bound.subs(**values).expr, "the bound")


def _check_substituted_size(statement: Statement, m: int) -> None:
    """Raise an error if ``subs`` has made the bound one for another sample size. Renaming the size is allowed."""
    sizes = [earlier.roles.size for earlier in statement.history() if earlier.roles.size] or [SIZES[0]]
    allowed = (m, statement.symbols.get(sizes[0]))
    for name in sizes:
        if (fixed := statement.substitutions.get(name, m)) not in allowed:
            raise DomainError(
                f"{quoted(statement.name)} was given {printable(name)}={quoted(fixed)}, but the experiment has m={m}."
            )


def _read_bound(
    bound: object, examples: Sample, m: int, values: Mapping[str, object]
) -> tuple[Callable[[Indices, Pattern], Constant | None], bool]:
    """The bound as a function of a sample and of the losses after training on it, and whether order matters to it."""
    if isinstance(bound, str) and bound[:1].isalpha():  # other text is a number, such as "1/4"
        bound = by_name[bound]
    if isinstance(bound, Bound):
        on_samples = _BoundOnSamples(bound, examples, m, values)
        return on_samples, on_samples.ordered
    if values:
        raise DomainError(f"only a symluck Bound takes parameters, got {quoted(sorted(values))}.")
    statistic = _Statistic(bound, "the bound", examples)
    return lambda sample, losses: statistic(sample), statistic.ordered


def failure_probability(
    bound: object,
    learner: Learner,
    distribution: Distribution,
    /,
    *,
    m: int,
    loss: Loss = zero_one_loss,
    limit: int = DEFAULT_LIMIT,
    progress: bool | None = None,
    **values: object,
) -> Failure:
    """Compute the exact probability that the true risk of the learnt hypothesis exceeds a bound.

    Parameters
    ----------
    bound : Bound, str, number or callable
        A `~symluck.Bound`, its name in the catalogue, a number, or a function from the sample to a number.
    learner : callable
        ``learner(sample)`` returns a hypothesis, which is a function from x to a prediction.
    distribution : Distribution
        The distribution of the examples.
    m : int
        The number of training examples.
    loss : callable, optional
        ``loss(prediction, y)`` returns a number. The default is `zero_one_loss`.
    limit : int, default 2,000,000
        The maximum number of cases to enumerate. They are counted before the run starts.
    progress : bool, optional
        Whether to draw a progress bar. By default one appears after two seconds, in a terminal or a notebook.
    **values
        For each parameter of a `~symluck.Bound`, a number or, if it is observed, a function of the sample. If they are
        left out, the bound's size is m, ``rhat`` is the empirical risk and ``k`` is the number of training errors.

    Returns
    -------
    Failure
        The probabilities that the bound fails, makes no claim and is vacuous, with a sample on which it fails.

    Raises
    ------
    DomainError
        If a parameter has no value or violates a condition, or if there are more than ``limit`` cases. For a
        `~symluck.Bound`, also if a loss lies outside [0, 1], or is not 0 or 1 where the bound assumes so.
    PrecisionError
        If a risk and the bound are too close for their order to be proven.

    Notes
    -----
    The bound makes no claim on a sample if one of your functions returns None, if there is a training error and the
    bound has no term for errors, or if there are more errors than were substituted with ``subs``. Its assumptions are
    not checked, so that you can measure the effect of violating one.

    Examples
    --------
    >>> from symluck import experiments as ex
    >>> ex.failure_probability("1/4", ex.thresholds, ex.Distribution([(0, 0), (1, 1)]), m=3)
    The bound fails with probability 1/8.
    Witness: on [(0, 0), (0, 0), (0, 0)] the risk is 1/2 and the bound is 1/4.
    """
    space, m = SampleSpace(distribution), read_sample_size(m)
    losses_after = losses_after_training(learner, distribution.examples, loss)
    bound_on, bound_is_ordered = _read_bound(bound, distribution.examples, m, values)

    @cache
    def compare(risk: ExactNumber, value: Constant) -> tuple[bool, bool]:
        """Whether the bound fails, and whether it is vacuous."""
        return exceeds(risk, value), not exceeds(1, value)

    failure_weight = no_claim_weight = vacuous_weight = 0
    witness = None
    for sample, weight in space.iterate(m, losses_after.ordered or bound_is_ordered, limit, progress):
        losses = losses_after(sample)
        value = bound_on(sample, losses)
        if value is None:
            no_claim_weight += weight
            continue
        risk = space.risk(losses)
        fails, is_vacuous = compare(risk, value)
        if is_vacuous:
            vacuous_weight += weight
        if fails:
            failure_weight += weight
            if witness is None or risk > witness.risk:
                witness = _Witness(select(distribution.examples, sample), risk, value)
    return Failure(
        probability=space.probability(failure_weight, m),
        no_claim=space.probability(no_claim_weight, m),
        vacuous=space.probability(vacuous_weight, m),
        witness=witness,
    )
