"""``plan``: how many test examples to collect, and how many errors to accept. It needs no NumPy."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq, fmpz
from mpmath import mpf

from symluck import bounds, symbols
from symluck.engine import confidence_note, enclose
from symluck.errors import DomainError, NoSolution, PrecisionError
from symluck.functions import BinomialCDF
from symluck.numerics import format_number, read_number
from symluck.numerics.arithmetic import charge_work, read_rational, show, with_flint_lock
from symluck.numerics.evaluator import Evaluation, Node, compile_expression

_PASS_PROBABILITY = BinomialCDF(symbols.k, symbols.m, symbols.p)
_AT_MOST = compile_expression(symbols.t >= _PASS_PROBABILITY)
_AT_LEAST = compile_expression(symbols.t <= _PASS_PROBABILITY)
# The work of one comparison beyond the steps that its kernel counts.
_OVERHEAD = 100


@dataclass(frozen=True, repr=False)
class Plan:
    """A test plan, as made by `plan`: test ``m`` examples, and accept the model if it makes at most ``k`` errors.

    Attributes
    ----------
    m : int
        The number of test examples.
    k : int
        The largest number of errors with which ``bounds.test_set`` is still at most ``epsilon``.
    power : mpmath.mpf
        The probability that a model whose true risk is ``risk`` passes, rounded down.
    epsilon, risk, delta : fractions.Fraction
        The values that the plan was made for.

    Examples
    --------
    >>> import symluck as sl
    >>> found = sl.plan(epsilon=0.05, risk=0.01)
    >>> found.m, found.k, f"{found.power:.3f}"
    (124, 2, '0.871')
    """

    m: int
    k: int
    power: mpf
    epsilon: Fraction
    risk: Fraction
    delta: Fraction

    def __repr__(self) -> str:
        epsilon, risk, delta = map(format_number, (self.epsilon, self.risk, self.delta))
        lines = [
            f"Plan: test m = {fmpz(self.m)} examples, and accept at most k = {fmpz(self.k)} errors",
            f"  A pass shows that risk ≤ {epsilon} with probability at least 1 - {delta}.",
            f"  A model with risk {risk} passes with probability at least {self.power:.4g}.",
        ]
        return "\n".join(lines + [f"  {note}." for note in [confidence_note(self.delta)] if note])


@with_flint_lock
def plan(*, epsilon: object, risk: object, power: object = 0.8, delta: object = 0.05) -> Plan:
    """Find the smallest test set on which a good model is likely to be shown good.

    A model passes if its errors on the test set bring ``bounds.test_set`` to ``epsilon`` or below. The plan is the
    least size at which a model whose true risk is ``risk`` passes with probability at least ``power``. That probability
    is not monotone in the size, so a slightly larger test set can have less power.

    Parameters
    ----------
    epsilon : number
        The bound on the risk that a pass is to show, between 0 and 1.
    risk : number
        The true risk that you expect of the model. It must be under ``epsilon``, and the closer it is, the larger the
        test. A wrong guess changes the probability of passing, but never what a pass shows.
    power : number, default 0.8
        The minimum acceptable probability that such a model passes.
    delta : number, default 0.05
        The maximum probability with which a model whose risk exceeds ``epsilon`` may pass.

    Returns
    -------
    Plan
        The size ``m``, the acceptance number ``k``, and the ``power`` reached. ``m`` and ``k`` are exact.

    Raises
    ------
    DomainError
        If ``risk`` is not under ``epsilon``, or a value is out of its range.
    NoSolution
        If ``power`` is 1 and ``risk`` is not 0.
    PrecisionError
        If the search exceeds the work cap, as when ``risk`` is extremely close to ``epsilon``.

    Examples
    --------
    >>> import symluck as sl
    >>> sl.plan(epsilon=0.01, risk=0.005, power=0.8, delta=0.05)
    Plan: test m = 1941 examples, and accept at most k = 12 errors
      A pass shows that risk ≤ 0.01 with probability at least 1 - 0.05.
      A model with risk 0.005 passes with probability at least 0.8191.
    """
    bounds.test_set.evaluate(m=1, k=0, delta=delta)  # This validates δ.
    given = {"epsilon": epsilon, "risk": risk, "power": power, "delta": delta}
    exact = {name: read_rational(value, name) for name, value in given.items()}
    _check_ranges(exact["epsilon"], exact["risk"], exact["power"])
    try:
        m, k = _smallest_plan(**exact)
    except PrecisionError as error:
        raise PrecisionError(
            "the search for the smallest plan exceeded the work cap. Move risk further from epsilon, "
            "or use less extreme numbers."
        ) from error
    reached = enclose(_PASS_PROBABILITY, k=k, m=m, p=exact["risk"]).lower
    return Plan(m, k, reached, *(read_number(exact[name], name) for name in ("epsilon", "risk", "delta")))


def _check_ranges(epsilon: fmpq, risk: fmpq, power: fmpq) -> None:
    if not 0 < epsilon < 1:
        raise DomainError(f"epsilon must be between 0 and 1, got {show(epsilon)}. For 5% use epsilon=0.05.")
    if not 0 < power <= 1:
        raise DomainError(f"power must be in (0, 1], got {show(power)}. For 80% use power=0.8.")
    if risk < 0:
        raise DomainError(f"risk must be at least 0, got {show(risk)}.")
    if risk >= epsilon:
        raise DomainError(
            f"risk must be under epsilon, got risk={show(risk)} and epsilon={show(epsilon)}. Such a model passes with "
            "probability at most delta, however large the test."
        )
    if power == 1 and risk > 0:
        raise NoSolution("no test is passed for certain by a model that sometimes errs. Ask for a power under 1.")


def _smallest_plan(epsilon: fmpq, risk: fmpq, power: fmpq, delta: fmpq) -> tuple[int, int]:
    """The least size m that has the power, and its acceptance number k.

    Let m(k) be the least size at which k errors pass. Between m(k) and m(k + 1), each further example only lowers the
    power. So the answer is m(k) for some k, although not every larger k has the power.

    Most values of k can be skipped. At the size m(k) - 1, the test "at most k errors" accepts a model with risk ε with
    probability above δ. By the Neyman-Pearson lemma, no valid test on that many examples or fewer has more power. So if
    this test lacks the power, then so does every acceptance number up to k.
    """

    def holds(relation: Node, k: int, m: int, rate: fmpq, level: fmpq) -> bool:
        charge_work(_OVERHEAD)
        return Evaluation({"k": fmpq(k), "m": fmpq(m), "p": rate, "t": level}).holds(relation)

    def least_size(k: int, start: int = 0) -> int:
        return _first_true(lambda m: holds(_AT_MOST, k, m, epsilon, delta), max(start, k + 1))

    k = _first_true(lambda k: holds(_AT_LEAST, k, least_size(k) - 1, risk, power), 0)
    m = least_size(k)
    while not holds(_AT_LEAST, k, m, risk, power):
        k, m = k + 1, least_size(k + 1, m + 1)
    return m, k


def _first_true(holds: Callable[[int], bool], start: int) -> int:
    """An n with holds(n), such that n is ``start`` or holds(n - 1) is false. It is found by doubling and bisection."""
    low, high = start - 1, start
    while not holds(high):
        low, high = high, high + 2 * (high - low)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high


Plan.__module__ = "symluck.data"
plan.__module__ = "symluck"
