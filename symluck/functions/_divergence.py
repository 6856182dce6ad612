"""The divergence between two Bernoulli distributions, and its inverse in each argument."""

from typing import Any

import sympy
from flint import fmpq
from sympy.core.function import ArgumentIndexError

from symluck.functions._base import ImplicitFunction, SpecialFunction
from symluck.functions._facts import NONNEGATIVE, PROBABILITY, RISES, Declaration, Estimate, Inverse, Regime, Trend
from symluck.numerics.arithmetic import ONE, Basis, Form, exact_forms
from symluck.numerics.evaluator import Operation, binary_kl_continued
from symluck.numerics.kernels import binary_kl, chernoff_inverse, kl_inverse, rational_root
from symluck.numerics.ranges import kl_inverse_growth, kl_inverse_span


def _exact_kl(basis: Basis, q_form: Form, p_form: Form) -> Form:
    q, p = exact_forms.rational(q_form), exact_forms.rational(p_form)
    pairs = [(a, b) for a, b in ((q, p), (1 - q, 1 - p)) if a != 0]
    return exact_forms.add(
        *(exact_forms.multiply(exact_forms.constant(a), basis.log(exact_forms.constant(a / b))) for a, b in pairs)
    )


def _exact_kl_inverse(basis: Basis, q_form: Form, c: Form) -> Form:
    def solves(p: fmpq) -> bool:
        return _exact_kl(basis, q_form, exact_forms.constant(p)) == c

    q = exact_forms.rational(q_form)
    if q == 0:
        minus_one = exact_forms.constant(-ONE)
        return exact_forms.add(
            exact_forms.constant(ONE), exact_forms.multiply(minus_one, basis.exp(exact_forms.multiply(minus_one, c)))
        )
    return exact_forms.constant(rational_root(lambda: kl_inverse(q, exact_forms.enclosed(c)), 128, solves))


class BinaryKL(SpecialFunction):
    """The relative entropy kl(q ‖ p) between two coins, in nats.

    It is q ln(q/p) + (1 - q) ln((1 - q)/(1 - p)), with 0 ln 0 = 0. ``rewrite(sympy.log)`` writes it out so.

    Parameters
    ----------
    q : number or sympy.Expr
        The observed frequency, in [0, 1].
    p : number or sympy.Expr
        The true probability, in [0, 1].

    Raises
    ------
    DomainError
        On evaluation, if an argument is out of range.

    Examples
    --------
    >>> from symluck import BinaryKL
    >>> from symluck.symbols import p, rhat
    >>> BinaryKL(p, p), BinaryKL(0, p)
    (0, -log(1 - p))
    >>> BinaryKL(rhat, p).diff(p)
    (p - rhat)/(p*(1 - p))
    >>> BinaryKL("1/4", "1/2").evalf(30)
    0.130812035941136959129201806234
    """

    _operation = Operation(binary_kl, _exact_kl, analytic=binary_kl_continued)
    _argument_names = ("q", "p")
    _latex_name = r"\operatorname{kl}"

    @staticmethod
    def _declare(*args: Any) -> Declaration:
        q, p = args
        in_logs = q * sympy.log(q / p) + (1 - q) * sympy.log((1 - q) / (1 - p))
        poisson = p - q - q * sympy.log(p / q)
        return Declaration(
            domain=(q >= 0, q <= 1, p > 0, p < 1),
            range=NONNEGATIVE,
            trends=((Trend(1, (q >= p,)), Trend(-1, (q <= p,))), (Trend(1, (p >= q,)), Trend(-1, (p <= q,)))),
            relaxations=(
                Estimate(1, (p - q) ** 2 / (p * (1 - p)), "the χ² bound on the divergence"),
                Estimate(-1, 2 * (p - q) ** 2, "Pinsker's inequality"),
                Estimate(-1, poisson, "comparison with the Poisson divergence", (q > 0,)),
                *(Estimate(side, in_logs, "the definition of the divergence", (q > 0, q < 1)) for side in (1, -1)),
            ),
            regimes=(Regime(in_logs),),
        )

    @classmethod
    def eval(cls, q: sympy.Expr, p: sympy.Expr) -> sympy.Expr | None:
        if q.is_number and p.is_number and not (0 <= q <= 1 and 0 <= p <= 1):
            return cls._small_exact_value(q, p)
        if q == p:
            return sympy.S.Zero
        if p in (0, 1) and q.is_number:
            return sympy.oo
        if (q.is_zero or q == 1) and not p.is_number:
            return -sympy.log(1 - p if q.is_zero else p)
        return None

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        q, p = self.args
        if argindex not in (1, 2):
            raise ArgumentIndexError(self, argindex)
        return sympy.log(q * (1 - p) / (p * (1 - q))) if argindex == 1 else (p - q) / (p * (1 - p))

    def _eval_rewrite_as_log(self, q: sympy.Expr, p: sympy.Expr, **hints: Any) -> sympy.Expr:
        return q * sympy.log(q / p) + (1 - q) * sympy.log((1 - q) / (1 - p))

    def _latex_arguments(self, printed: list[str]) -> str:
        return r" \,\middle\|\, ".join(printed)


class KLInverse(ImplicitFunction):
    """klInv(q, c), the largest p with ``BinaryKL(q, p) <= c``.

    It turns a bound on kl(empirical risk ‖ risk), such as Chernoff's or a PAC-Bayes bound, into a bound on the risk.

    Parameters
    ----------
    q : number or sympy.Expr
        The observed frequency, in [0, 1].
    c : number or sympy.Expr
        The bound on the divergence, which is at least 0.

    Raises
    ------
    DomainError
        On evaluation, if an argument is out of range.

    Examples
    --------
    >>> from symluck import KLInverse
    >>> from symluck.symbols import rhat, t
    >>> KLInverse(1, t), KLInverse(0, t)
    (1, 1 - exp(-t))
    >>> KLInverse(rhat, t).diff(t)
    (1 - KLInverse(rhat, t))*KLInverse(rhat, t)/(-rhat + KLInverse(rhat, t))
    >>> KLInverse("0.1", 2).evalf(30)
    0.923817307638084556459607654075
    """

    _operation = Operation(kl_inverse, _exact_kl_inverse, kl_inverse_span, kl_inverse_growth, probability=True)
    _argument_names = ("q", "c")
    _latex_name = r"\operatorname{klInv}"

    @staticmethod
    def _declare(*args: Any) -> Declaration:
        q, c = args
        variance = q * (1 - q)
        normal = q + sympy.sqrt(2 * variance) * sympy.sqrt(c) + 2 * (1 - 2 * q) * c / 3
        return Declaration(
            domain=(q >= 0, q <= 1, c >= 0),
            range=PROBABILITY,
            trends=(RISES, RISES),
            relaxations=(
                Estimate(1, q + sympy.sqrt(2 * q * c) + c, "the Poisson bound on the kl inverse", lemma="poisson"),
                Estimate(1, q + sympy.sqrt(c / 2), "Pinsker's inequality"),
                Estimate(-1, q, "the definition of the kl inverse"),
            ),
            inverse=lambda y: Inverse(c <= BinaryKL(q, y), (q < y, y < 1)),
            regimes=(
                Regime(normal, c * sympy.sqrt(c / variance), small=(c / variance,)),
                Regime(c, q * sympy.log(c / q) + c**2, small=(c, q / c)),
            ),
        )

    @classmethod
    def eval(cls, q: sympy.Expr, c: sympy.Expr) -> sympy.Expr | None:
        if c.is_negative or q.is_negative or (q - 1).is_positive:
            return cls._small_exact_value(q, c)
        if q == 1 or c.is_zero:
            return q
        return 1 - sympy.exp(-c) if q.is_zero and not c.is_number else None

    @staticmethod
    def _equation(root: sympy.Expr, *args: sympy.Expr) -> sympy.Expr:
        q, c = args
        return BinaryKL(q, root) - c


class ChernoffInverse(ImplicitFunction):
    """The largest q <= 1 with BinaryKL(q, p) <= c: how far a sample mean can rise above its expectation p."""

    _operation = Operation(chernoff_inverse, probability=True)
    _argument_names = ("p", "c")
    _latex_name = r"\operatorname{klInv}_{1}"

    @staticmethod
    def _declare(*args: Any) -> Declaration:
        p, c = args
        normal = p + sympy.sqrt(2 * p * (1 - p)) * sympy.sqrt(c) + (1 - 2 * p) * c / 3
        return Declaration(
            domain=(p > 0, p < 1, c >= 0),
            range=(*PROBABILITY, Estimate(-1, p, "the fact that kl(p, p) = 0")),
            trends=(RISES, RISES),
            relaxations=(
                Estimate(1, p + sympy.sqrt(2 * p * c) + 2 * c / 3, "Bernstein's bound on the divergence"),
                Estimate(1, p + sympy.sqrt(c / 2), "Pinsker's inequality"),
            ),
            inverse=lambda y: Inverse(c <= BinaryKL(y, p), (p < y, y < 1)),
            regimes=(Regime(normal, c * sympy.sqrt(c), small=(c,), fixed=(p,)),),
        )

    @staticmethod
    def _equation(root: sympy.Expr, *args: sympy.Expr) -> sympy.Expr:
        p, c = args
        return BinaryKL(root, p) - c
