"""The binomial sum, the binomial distribution function, and their derivatives."""

from typing import Any

import sympy
from flint import fmpq
from sympy.core.function import ArgumentIndexError
from sympy.printing.printer import Printer

from symluck._symbolic import substitute
from symluck.functions._base import SpecialFunction
from symluck.functions._divergence import BinaryKL
from symluck.functions._facts import FALLS, NONNEGATIVE, PROBABILITY, RISES, Declaration, Estimate, Regime, Trend
from symluck.numerics.arithmetic import Basis, Form, exact_forms
from symluck.numerics.evaluator import Operation, binomial_cdf_continued, binomial_cdf_extended, on_rationals
from symluck.numerics.kernels import (
    binomial_cdf,
    binomial_cdf_derivative,
    binomial_sum,
    binomial_sum_derivative,
    difference_bits,
    exact_binomial_cdf,
    exact_binomial_sum,
)
from symluck.numerics.ranges import binomial_sum_growth, binomial_sum_span


def _exact_sum(basis: Basis, n_form: Form, d_form: Form) -> Form:
    n, d = exact_forms.rational(n_form), exact_forms.rational(d_form)
    if d >= n or n == 2 * d + 1:
        # A power of two stays a power, as it may be far too long to write out.
        return basis.power(exact_forms.constant(fmpq(2)), exact_forms.constant(n if d >= n else n - 1))
    return exact_forms.constant(exact_binomial_sum(n, d))


def summation_index() -> sympy.Dummy:
    """A fresh index for a function's definition as a sum."""
    return sympy.Dummy("i", integer=True, nonnegative=True)


def power_estimates(n: Any, d: Any) -> tuple[Estimate, Estimate]:
    """(e n/d)^d above Φ(n, d), and (n/d)^d below C(n, d), which is at most Φ(n, d)."""

    def power(side: int, base: Any, reason: str) -> Estimate:
        return Estimate(side, base**d, reason, (sympy.Le(1, d), d <= n), d * sympy.log(base), through=BinomialSum(n, d))

    # The upper one holds for every d > 0, and tends to 1 with d.
    above = power(1, sympy.E * n / d, "Sauer's lemma")._replace(in_the_limit=(sympy.Le(0, d), d <= n), lemma="lemma-18")
    return above, power(-1, n / d, "the product formula for the binomial coefficient")


def lower_tail_estimate(k: Any, n: Any, p: Any) -> Estimate:
    """Chernoff's bound on at most k successes in n draws. It holds without replacement too (Hoeffding 1963)."""
    exponent = -((n * p - k) ** 2) / (2 * n * p)
    conditions = (sympy.Le(0, k), k <= n * p, sympy.Le(0, n))
    return Estimate(1, sympy.exp(exponent), "Chernoff's bound", conditions, logarithm=exponent)


_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class BinomialSum(SpecialFunction):
    """Φ(n, d), the sum of the binomial coefficients C(n, i) over 0 ≤ i ≤ d.

    It counts the subsets of at most d out of n things. By Sauer's lemma, it bounds the number of ways in which a class
    of VC dimension d can label n points.

    Parameters
    ----------
    n : number or sympy.Expr
        The number of things, at least 0.
    d : number or sympy.Expr
        The size of the largest subset. For d ≥ n the sum is 2^n.

    Raises
    ------
    DomainError
        On evaluation, if n is negative.

    Notes
    -----
    Between integers it is continued as ``2**n * BinomialCDF(d, n, 1/2)``. In a derivative,
    ``BinomialSumDerivative(n, d, i, j)`` stands for Φ differentiated i times in n and j times in d.
    ``rewrite(sympy.Sum)`` writes the sum out.

    Examples
    --------
    >>> from symluck import BinomialSum
    >>> from symluck.symbols import d, n
    >>> BinomialSum(10, 3), BinomialSum(n, 0), BinomialSum(n, n)
    (176, 1, 2**n)
    >>> BinomialSum(n, d).diff(d)
    BinomialSumDerivative(n, d, 0, 1)
    >>> BinomialSum(10**6, 1000).evalf(30)
    1.50934430422759068898118262654e+3432
    """

    _operation = Operation(binomial_sum, _exact_sum, binomial_sum_span, binomial_sum_growth)
    _argument_names = ("n", "d")
    _latex_name = r"\Phi"

    @staticmethod
    def _declare(*args: Any) -> Declaration:
        n, d = args
        top, log_term = n**d / sympy.factorial(d), sympy.log(sympy.binomial(n, d))
        return Declaration(
            domain=(n >= 0,),
            range=(*NONNEGATIVE, Estimate(-1, sympy.S.One, "the first term of the sum", (d >= 0,))),
            integer_with=(n, d),
            trends=((Trend(1, (d >= 0,)),), RISES),
            relaxations=power_estimates(n, d),
            regimes=(
                Regime(top * (1 + d * (3 - d) / (2 * n)), n ** (d - 2), large=(n,), fixed=(d,)),
                Regime(2**n, positive=(d - n,)),
                Regime(log_term, d / (n - 2 * d), large=(d, n - 2 * d), of_logarithm=True),
                Regime(n * sympy.log(2), sympy.S.One, large=(n,), positive=(2 * d + 1 - n,), of_logarithm=True),
            ),
        )

    @classmethod
    def eval(cls, n: sympy.Expr, d: sympy.Expr) -> sympy.Expr | None:
        if d.is_zero and not n.is_negative:
            return sympy.S.One
        if n.is_Rational and d.is_Rational:
            return cls._small_exact_value(n, d)
        return 2**n if not n.is_number and (d - n).is_nonnegative else None

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        return BinomialSumDerivative(*self.args, 0, 0, evaluate=False).fdiff(argindex)

    def _eval_is_positive(self) -> bool | None:
        return True if all(arg.is_nonnegative for arg in self.args) else None

    def _eval_is_integer(self) -> bool | None:
        return True if all(arg.is_integer and arg.is_nonnegative for arg in self.args) else None

    def _eval_rewrite_as_Sum(self, n: sympy.Expr, d: sympy.Expr, **hints: Any) -> sympy.Expr:
        i = summation_index()
        return sympy.Sum(sympy.binomial(n, i), (i, 0, d))


class BinomialCDF(SpecialFunction):
    """The probability of at most k successes in n independent trials.

    Parameters
    ----------
    k : number or sympy.Expr
        The most successes.
    n : number or sympy.Expr
        The number of trials, at least 0.
    p : number or sympy.Expr
        The probability of success in one trial, in [0, 1].

    Raises
    ------
    DomainError
        On evaluation, if an argument is out of range.

    Notes
    -----
    For real k and n it is continued by the regularised incomplete beta function, as :math:`I_{1-p}(n - k, k + 1)`.
    In a derivative, ``BinomialCDFDerivative(k, n, p, i, j)`` stands for it differentiated i times in k and j times in
    n. ``rewrite(sympy.Sum)`` writes the sum out.

    Examples
    --------
    >>> from symluck import BinomialCDF
    >>> from symluck.symbols import k, n, p
    >>> BinomialCDF(1, 4, "1/2"), BinomialCDF(n, n, p)
    (5/16, 1)
    >>> BinomialCDF(k, n, p).diff(p)
    p**k*(1 - p)**(-k + n - 1)*(k - n)*binomial(n, k)
    >>> BinomialCDF(10**17, 10**18, "0.1").evalf(30)
    0.500000000842211480847468985686
    """

    _operation = Operation(
        binomial_cdf,
        on_rationals(exact_binomial_cdf),
        probability=True,
        analytic=binomial_cdf_continued,
        extended=binomial_cdf_extended,
    )
    _argument_names = ("k", "n", "p")
    _latex_name = r"\operatorname{Bin}"

    @staticmethod
    def _declare(*args: Any) -> Declaration:
        k, n, p = args
        by_divergence = sympy.exp(-n * BinaryKL(k / n, p))
        return Declaration(
            domain=(n >= 0, p >= 0, p <= 1),
            range=PROBABILITY,
            trends=(RISES, FALLS, FALLS),
            relaxations=(
                lower_tail_estimate(k, n, p),
                Estimate(1, by_divergence, "Chernoff's bound", (k >= 0, k <= n * p, n > 0, p > 0, p < 1)),
            ),
        )

    @classmethod
    def eval(cls, k: sympy.Expr, n: sympy.Expr, p: sympy.Expr) -> sympy.Expr | None:
        if k.is_number and n.is_number and p.is_number:
            return cls._small_exact_value(k, n, p) if n.is_Rational and n <= 200 else None
        return sympy.S.One if (k - n).is_nonnegative or (p.is_zero and k.is_nonnegative) else None

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        return BinomialCDFDerivative(*self.args, 0, 0, evaluate=False).fdiff(argindex)

    def _eval_rewrite_as_Sum(self, k: sympy.Expr, n: sympy.Expr, p: sympy.Expr, **hints: Any) -> sympy.Expr:
        i = summation_index()
        return sympy.Sum(sympy.binomial(n, i) * p**i * (1 - p) ** (n - i), (i, 0, k))


class _Partial(SpecialFunction):
    """A partial derivative in a function's first two arguments; the last two arguments are the orders."""

    _nonnegative = False

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        *point, first, second = self.args
        if argindex not in (1, 2):
            raise ArgumentIndexError(self, argindex)
        return self.func(*point, first + int(argindex == 1), second + int(argindex == 2))

    @property
    def _orders(self) -> dict[str, sympy.Expr]:
        """The order in each argument, by the argument's name."""
        return {name: order for name, order in zip(self._argument_names, self.args[-2:], strict=False) if order != 0}

    def _latex(self, printer: Printer, exp: str | None = None) -> str:
        def raised(base: str, order: sympy.Expr) -> str:
            return base if order == 1 else f"{base}^{{{printer._print(order)}}}"

        above = raised(r"\partial", sympy.Add(*self._orders.values()))
        below = r" \, ".join(raised(rf"\partial {name}", order) for name, order in self._orders.items())
        point = ", ".join(map(printer._print, self.args[:-2]))
        name = rf"\frac{{{above} {self._latex_name}}}{{{below}}}" if below else self._latex_name
        call = rf"{name}\left({point}\right)"
        return call if exp is None else rf"\left({call}\right)^{{{exp}}}"

    def _text(self, printer: Printer) -> str:
        """As in (∂BinomialSum/∂d)(2*m, d)."""

        def raised(base: str, order: sympy.Expr) -> str:
            return base if order == 1 else base + printer._print(order).translate(_SUPERSCRIPTS)

        function = type(self).__name__.removesuffix("Derivative")
        above = raised("∂", sympy.Add(*self._orders.values()))
        below = "".join(raised(f"∂{name}", order) for name, order in self._orders.items())
        point = ", ".join(map(printer._print, self.args[:-2]))
        return f"({above}{function}/{below})({point})" if below else f"{function}({point})"


class BinomialSumDerivative(_Partial):
    """The derivative of the continued BinomialSum(n, d), i times in n and j times in d."""

    _operation = Operation(binomial_sum_derivative, argument_bits=difference_bits)
    _argument_names = ("n", "d", "i", "j")
    _latex_name = BinomialSum._latex_name


class BinomialCDFDerivative(_Partial):
    """The derivative of the continued BinomialCDF(k, n, p), i times in k and j times in n."""

    _operation = Operation(binomial_cdf_derivative, argument_bits=difference_bits)
    _argument_names = ("k", "n", "p", "i", "j")
    _latex_name = BinomialCDF._latex_name

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        if argindex != 3:
            return super().fdiff(argindex)
        k, n, p = slots = [sympy.Dummy(positive=True) for _ in range(3)]
        in_p = -(n - k) * sympy.binomial(n, k) * p**k * (1 - p) ** (n - k - 1)
        derivative = in_p.diff((k, self.args[3]), (n, self.args[4]))
        return substitute(derivative, dict(zip(slots, self.args, strict=False)))
