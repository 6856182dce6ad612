"""The facts of SymPy's own counting and error functions, and the one way to ask for the facts of any call."""

from collections.abc import Callable
from functools import lru_cache
from typing import cast

import sympy
from sympy import Basic, E, Expr, S, log, loggamma, pi, sqrt
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.logic.boolalg import Boolean

from symluck._symbolic import relation
from symluck.functions._base import SpecialFunction
from symluck.functions._binomial import BinomialSum, power_estimates
from symluck.functions._facts import FALLS, RISES, Declaration, Estimate, Facts, Regime, Trend

_GAUSSIAN_RANGE = "the range of the Gaussian distribution function"


def _rounding(x: Expr, *estimates: Estimate) -> Declaration:
    regimes = (Regime(x, S.One, large=(x,)), Regime(x, S.One, large=(-x,)))
    return Declaration(integer_with=(), trends=(RISES,), relaxations=estimates, regimes=regimes)


def _ceiling(x: Expr) -> Declaration:
    above = Estimate(1, x + 1, "the definition of the ceiling")
    below = Estimate(-1, x, "the definition of the ceiling")
    return _rounding(x, above, below)


def _floor(x: Expr) -> Declaration:
    above = Estimate(1, x, "the definition of the floor")
    below = Estimate(-1, x - 1, "the definition of the floor")
    return _rounding(x, above, below)


def _binomial(n: Expr, k: Expr) -> Declaration:
    # Outside 0 <= k <= n it has a value too, unless n is a negative integer and k is not an integer.
    above, below = power_estimates(n, k)
    top = n**k / sympy.factorial(k)
    by_gammas = loggamma(n + 1) - loggamma(k + 1) - loggamma(n - k + 1)
    return Declaration(
        range=(Estimate(-1, S.One, "the definition of the binomial coefficient", (k >= 0, k <= n)),),
        integer_with=(n, k),
        trends=(
            (Trend(1, (k >= 0, k <= n)),),
            (Trend(1, (k >= 0, 2 * k <= n)), Trend(-1, (n <= 2 * k, k <= n))),
        ),
        relaxations=(
            above,
            below._replace(through=sympy.binomial(n, k)),
            Estimate(1, BinomialSum(n, k), "comparison with the binomial sum", (k >= 0, n >= 0)),
        ),
        regimes=(
            Regime(top * (1 - k * (k - 1) / (2 * n)), n ** (k - 2), large=(n,), fixed=(k,)),
            Regime(by_gammas, positive=(k + 1, n - k + 1, n + 1), of_logarithm=True),
        ),
    )


def _factorial(x: Expr) -> Declaration:
    def stirling(side: int, constant: Expr) -> Estimate:
        value, logarithm = constant * sqrt(x) * (x / E) ** x, log(constant) + (x + S.Half) * log(x) - x
        return Estimate(side, value, "Stirling's bound", (x >= 1,), logarithm=logarithm)

    return Declaration(
        domain=(x > -1,),
        range=(Estimate(-1, S.Half, "the minimum of the gamma function"), Estimate(-1, S.One, "x! ≥ 1", (x >= 1,))),
        integer_with=(x,),
        trends=((Trend(1, (x >= 1,)),),),
        relaxations=(stirling(1, E), stirling(-1, sqrt(2 * pi))),
        regimes=(Regime(loggamma(x + 1), large=(x,), of_logarithm=True),),
        elementary=True,
    )


def _stirling(x: Expr) -> Regime:
    return Regime((x - S.Half) * log(x) - x + log(2 * pi) / 2 + 1 / (12 * x), x**-3, large=(x,))


def _gamma(x: Expr) -> Declaration:
    regime = _stirling(x)._replace(of_logarithm=True)
    return Declaration(trends=((Trend(1, (x >= 2,)),),), regimes=(regime,), elementary=True)


def _log_gamma(x: Expr) -> Declaration:
    return Declaration(domain=(x > 0,), trends=((Trend(1, (x >= 2,)),),), regimes=(_stirling(x),), elementary=True)


def _error_function(x: Expr) -> Declaration:
    ends = Estimate(1, S.One, _GAUSSIAN_RANGE), Estimate(-1, S.NegativeOne, _GAUSSIAN_RANGE)
    sign = Estimate(-1, S.Zero, _GAUSSIAN_RANGE, (x >= 0,))
    return Declaration(domain=(sympy.true,), range=(*ends, sign), trends=(RISES,), elementary=True)


def _complementary_error_function(x: Expr) -> Declaration:
    ends = Estimate(1, S(2), _GAUSSIAN_RANGE), Estimate(-1, S.Zero, _GAUSSIAN_RANGE)
    return Declaration(domain=(sympy.true,), range=ends, trends=(FALLS,), elementary=True)


def _inverse_error_function(y: Expr) -> Declaration:
    sign = Estimate(-1, S.Zero, "erf(0) = 0", (y >= 0,))
    return Declaration(domain=(y > -1, y < 1), range=(sign,), trends=(RISES,), elementary=True)


def _inverse_complementary_error_function(y: Expr) -> Declaration:
    sign = Estimate(-1, S.Zero, "erfc(0) = 1", (y <= 1,))
    return Declaration(domain=(y > 0, y < 2), range=(sign,), trends=(FALLS,), elementary=True)


_OF_SYMPY: dict[type, Callable[..., Declaration]] = {
    sympy.ceiling: _ceiling,
    sympy.floor: _floor,
    sympy.binomial: _binomial,
    sympy.factorial: _factorial,
    sympy.gamma: _gamma,
    sympy.loggamma: _log_gamma,
    sympy.erf: _error_function,
    sympy.erfc: _complementary_error_function,
    sympy.erfinv: _inverse_error_function,
    sympy.erfcinv: _inverse_complementary_error_function,
}


@lru_cache(maxsize=1024, typed=True)
def facts_of(call: Basic) -> Facts | None:
    """What is known of a call of a special or a counting function; None for any other expression."""
    declare = call._declare if isinstance(call, SpecialFunction) else _OF_SYMPY.get(type(call))
    return None if declare is None else Facts(declare, cast(tuple[Expr, ...], call.args))


def domain_conditions(expr: Basic) -> list[Boolean]:
    """Relations without which a formula has no value, innermost first. Cases and series are not looked into."""
    if isinstance(expr, sympy.Piecewise | ExprWithLimits):
        return []
    own: tuple[Boolean, ...] = ()
    if isinstance(expr, sympy.log):
        own = (relation(expr.args[0], ">", 0),)
    elif isinstance(expr, sympy.Pow) and expr.exp.is_Rational and not expr.exp.is_Integer:
        own = (relation(expr.base, ">" if expr.exp < 0 else ">=", 0),)
    elif isinstance(expr, SpecialFunction) and (facts := facts_of(expr)):
        own = tuple(one for one in facts.domain if one is not sympy.false)
    return list(dict.fromkeys([*(one for part in expr.args for one in domain_conditions(part)), *own]))
