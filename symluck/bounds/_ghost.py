"""Choosing the size of the ghost sample."""

from sympy import Expr, sqrt

from symluck import symbols
from symluck.bounds._catalogue import catalogue
from symluck.engine import Bound, Setting, Statement, read_values
from symluck.functions import BinomialSum, GhostLimit
from symluck.numerics.arithmetic import with_flint_lock

# A larger ghost is as good as an infinite one, and only costs more patterns.
_MOST_GHOSTS_PER_EXAMPLE = 1000
# A rule that looks at m alone, as the ghost sample size must not depend on the errors observed.
_USUAL_GHOSTS_PER_EXAMPLE = 4


@with_flint_lock
def best_ghost_size(*, m: object, k: object, d: object, delta: object) -> int:
    """Choose the ghost sample size g that makes the hypergeometric bound tightest.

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
    limited = Bound(catalogue["hypergeometric"], symbols.g <= _MOST_GHOSTS_PER_EXAMPLE * symbols.m)
    best = limited.argmin("g", **given)["g"]
    # Where every example is an error, all sizes give 1, and the usual one is m.
    return int(str(inputs["m"])) if inputs["k"] == inputs["m"] else int(best)


def usual_choices(statement: Statement) -> dict[str, tuple[Expr, str]]:
    """For each parameter that is the user's to choose and that a table fills in: a formula, and the same in words."""
    choices: dict[str, tuple[Expr, str]] = {}
    m, ratio = symbols.m, _USUAL_GHOSTS_PER_EXAMPLE
    # A user's own Symbol named g or r may mean anything, so only the catalogue's are filled in.
    origins = [origin for origin in statement.history() if origin.setting == Setting.VC_CLASS]
    limits = [limit for origin in origins for limit in origin.formula.atoms(GhostLimit)]
    if symbols.g in statement.parameters and statement.setting:
        choices["g"] = (m, "m") if limits else (ratio * m, f"{ratio}m")
    if any(limit.args[-1] == statement.symbols.get("r") for limit in limits):
        choices["r"] = sqrt(symbols.delta / BinomialSum(2 * m, symbols.d)), "√(δ/Φ(2m, d))"
    return choices
