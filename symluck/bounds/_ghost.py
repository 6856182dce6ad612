"""Choosing the ghost size of the hypergeometric bound."""

from functools import cache

from flint import fmpq

from symluck import symbols
from symluck.bounds._vc import hypergeometric
from symluck.engine import checked, read_values
from symluck.numerics.arithmetic import WORK_CAP, allow, ball, exclusive, midpoint, nearest_floor, working
from symluck.numerics.evaluator import Evaluation, compile_expression

# Sizes from m/1000 to 1000 m are searched. A larger ghost is as good as an infinite one, and only costs more patterns.
_REACH = 1000
_SMOOTH_COUNT = 100_000
_TOLERANCE = fmpq(1, 250)


@exclusive
def best_ghost_size(*, m: object, k: object, d: object, delta: object) -> int:
    """Choose the ghost size g that makes the hypergeometric bound tightest.

    Parameters
    ----------
    m : int
        The number of training examples.
    k : int
        The number of training errors that you *anticipate*, before you see the data.
    d : int
        The VC dimension.
    delta : number
        The probability that the bound fails.

    Returns
    -------
    int
        A size at which ``bounds.hypergeometric`` is within 0.4% of its least value over sizes up to 1000 m.

    Raises
    ------
    DomainError
        If a value breaks one of that bound's conditions.

    Notes
    -----
    Do not pass the number of errors that you observe. The theorem holds for each g alone, with probability 1 - delta. A
    g that is tuned to the observed k is the best of many such statements, and each of them would need its share of
    delta. Once g is fixed, the bound holds for whatever k turns up.

    Examples
    --------
    >>> import symluck as sl
    >>> g = sl.best_ghost_size(m=1000, k=50, d=10, delta=0.05)
    >>> sl.bounds.hypergeometric.evaluate(m=1000, k=50, d=10, delta=0.05, g=g) < 0.2
    True
    """
    given = {"m": m, "k": k, "d": d, "delta": delta}
    inputs = read_values("best_ghost_size", given, given, ("m", "k", "d"))
    with working(64):
        fixed = checked(hypergeometric, inputs)
        size = int(nearest_floor(ball(fixed.value(compile_expression(symbols.m))) + 0.5))
    formula = compile_expression(hypergeometric.expr)
    allow(10 * WORK_CAP)

    @cache
    def value(g: int) -> fmpq:
        result = Evaluation({"g": fmpq(g)}, fixed).accurate(formula, 32)
        return result if isinstance(result, fmpq) else midpoint(result)

    best = min((size << doubling for doubling in range(_REACH.bit_length())), key=value)
    if inputs["k"] == inputs["m"]:
        return best
    if value(best) * best > _SMOOTH_COUNT:
        # With so large a count the saw teeth vanish, and the bound has one shallow dip.
        return min((best * step // 8 for step in range(4, 17)), key=value)
    # The bound is a count over g, and the count never falls as g grows. So each value rules out a run of larger sizes.
    g = max(1, size // _REACH)
    while g <= size * _REACH:
        best = min(best, g, key=value)
        g = int((g * value(g) / (value(best) * (1 - _TOLERANCE))).floor()) + 1
    # The best size with this count is the last one.
    step = int((best * _TOLERANCE).ceil())
    while step and value(best) * best < 1 / _TOLERANCE**2:
        best, step = (
            (best + step, step) if value(best + step) * (best + step) == value(best) * best else (best, step // 2)
        )
    return best
