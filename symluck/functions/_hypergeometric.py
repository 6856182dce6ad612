"""The hypergeometric distribution function and its inverse."""

from typing import Any

import sympy

from symluck._symbolic import integrality
from symluck.functions._base import CountingFunction
from symluck.functions._binomial import lower_tail_estimate, summation_index
from symluck.functions._facts import FALLS, NONNEGATIVE, PROBABILITY, RISES, Declaration, Estimate, Inverse
from symluck.functions._inverses import tail_inverse_estimate
from symluck.numerics.evaluator import Operation, on_rationals
from symluck.numerics.kernels import (
    exact_hypergeometric_cdf,
    hypergeometric_cdf,
    hypergeometric_tail_inverse,
    spare_marks,
)
from symluck.numerics.ranges import (
    hypergeometric_inverse_growth,
    hypergeometric_inverse_span,
    spare_marks_growth,
    spare_marks_span,
)


class HypergeometricCDF(CountingFunction):
    """The probability of drawing at most k marked items, without replacement.

    Parameters
    ----------
    k : int or sympy.Expr
        The most marked items in the draw.
    n : int or sympy.Expr
        The number of items drawn, at most N.
    K : int or sympy.Expr
        The number of marked items in the population, at most N.
    N : int or sympy.Expr
        The size of the population.

    Raises
    ------
    DomainError
        On evaluation, if an argument is not an integer or is out of range. Also on differentiation, as it has no
        derivative.

    Examples
    --------
    >>> from symluck import HypergeometricCDF
    >>> HypergeometricCDF(1, 3, 4, 10)
    2/3
    >>> HypergeometricCDF(400, 10**4, 5000, 10**5).evalf(30)
    0.000000363802741256115090528798022854
    """

    _operation = Operation(
        hypergeometric_cdf,
        on_rationals(lambda *counts: exact_hypergeometric_cdf(*(count.p for count in counts))),
        probability=True,
    )
    _argument_names = ("k", "n", "K", "N")
    _latex_name = r"\operatorname{Hyp}"

    @staticmethod
    def _declare(*args: Any) -> Declaration:
        k, n, K, N = args
        return Declaration(
            domain=(n >= 0, n <= N, K >= 0, K <= N),
            counts=args,
            range=PROBABILITY,
            trends=(RISES, FALLS, FALLS, RISES),
            relaxations=(lower_tail_estimate(k, n, K / N),),
        )

    @classmethod
    def eval(cls, k: sympy.Expr, n: sympy.Expr, K: sympy.Expr, N: sympy.Expr) -> sympy.Expr | None:
        if all(arg.is_number for arg in (k, n, K, N)):
            return cls._small_exact_value(k, n, K, N)
        return sympy.S.One if k in (n, K) else None

    def _eval_rewrite_as_Sum(self, *args: sympy.Expr, **hints: Any) -> sympy.Expr:
        (k, n, K, N), i = args, summation_index()
        return sympy.Sum(sympy.binomial(K, i) * sympy.binomial(N - K, n - i) / sympy.binomial(N, n), (i, 0, k))


class HypergeometricTailInverse(CountingFunction):
    """HypInv(k, n, δ, N), the least K with ``HypergeometricCDF(k, n, K, N) <= delta``.

    If a population had this many marked items or more, a draw would show k or fewer with probability at most δ.

    Parameters
    ----------
    k : int or sympy.Expr
        The number of marked items in the draw, less than n.
    n : int or sympy.Expr
        The number of items drawn, at most N.
    delta : number or sympy.Expr
        The tail probability.
    N : int or sympy.Expr
        The size of the population.

    Raises
    ------
    DomainError
        On evaluation, if a count is not an integer or is out of range. Also on differentiation, as it has no
        derivative.

    Examples
    --------
    >>> from symluck import HypergeometricTailInverse
    >>> HypergeometricTailInverse(1, 3, "2/3", 10)
    4
    >>> HypergeometricTailInverse(20, 1000, "1e-400", 5000).doit()
    2880
    """

    _operation = Operation(
        hypergeometric_tail_inverse,
        span=hypergeometric_inverse_span,
        growth=hypergeometric_inverse_growth,
    )
    _argument_names = ("k", "n", "delta", "N")
    _latex_name = r"\operatorname{HypInv}"

    @staticmethod
    def _declare(*args: Any) -> Declaration:
        k, n, delta, N = args
        # Chernoff's bound for drawing with replacement holds without it too (Hoeffding 1963, Theorem 4).
        share = tail_inverse_estimate(k, n, delta)
        return Declaration(
            domain=(k >= 0, k < n, n <= N, delta > 0, delta <= 1),
            counts=(k, n, N),
            range=(*NONNEGATIVE, Estimate(1, N, "the size of the population")),
            integer_with=(),
            trends=(RISES, FALLS, FALLS, RISES),
            relaxations=(share._replace(value=N * share.value + 1),),
            inverse=lambda y: Inverse(HypergeometricCDF(k, n, y, N) <= delta, (integrality(y), y >= 0, y <= N)),
        )

    @classmethod
    def eval(cls, k: sympy.Expr, n: sympy.Expr, delta: sympy.Expr, N: sympy.Expr) -> sympy.Expr | None:
        # k = n is left standing, so that a Piecewise can give that case another value.
        return None if k == n else cls._small_exact_value(k, n, delta, N)

    def _operands(self) -> tuple[sympy.Expr, ...]:
        # Over a range of n, the ghost sample size N - n is known far better than N and n apart.
        k, n, delta, total = self.args
        return k, n, delta, total - n

    def _as_sum(self) -> sympy.Expr:
        return self.args[0] + _SpareMarks(*self._operands())

    def _eval_is_integer(self) -> bool:
        return True


class _SpareMarks(CountingFunction):
    """HypergeometricTailInverse(k, n, delta, n + ghost) - k. Only the evaluator sees it."""

    _operation = Operation(
        spare_marks,
        span=spare_marks_span,
        growth=spare_marks_growth,
    )
    _argument_names = ("k", "n", "delta", "ghost")
