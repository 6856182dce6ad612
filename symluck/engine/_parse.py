"""`parse`: a formula from text."""

import sympy

from symluck import functions
from symluck._symbolic import parsed
from symluck.numerics.arithmetic import exclusive

_SPECIAL = {name: getattr(functions, name) for name in (*functions.__all__, "CampiGaratti")}


@exclusive
def parse(text: str) -> sympy.Expr:
    """Read a formula from text, which is never executed.

    Parameters
    ----------
    text : str
        At most 1,000 characters, nested at most 40 deep. It may hold numbers, names, Greek letters, ``+ - * /``, ``^``
        or ``**``, ``e`` and ``pi``. Its functions are ``ln`` and ``log`` (natural, or to a base given second), ``lg``
        and ``log2``, ``log10``, ``exp``, ``sqrt``, ``ceil``, ``floor``, ``abs``, ``min``, ``max``, ``binomial``,
        ``factorial``, ``LambertW`` and symluck's special functions.

    Returns
    -------
    sympy.Expr
        Decimals are exact. m, d, rhat, delta and epsilon are symluck's own symbols, and other names are plain ones.

    Raises
    ------
    DomainError
        For anything else.

    Examples
    --------
    >>> import symluck as sl
    >>> sl.parse("ln(H/δ)/m")
    log(H/delta)/m
    >>> sl.Bound(sl.parse("sqrt(8/m*ln(4*(2*m)^d/delta))")).min_samples(epsilon=0.05, d=10, delta=0.05)
    452957
    """
    return parsed(text, _SPECIAL)
