"""Two functions that come from mixing likelihood ratios: the limit of `vc_kl`, and the peak in `test_set_anytime`."""

from typing import Any

import sympy
from flint import fmpq
from sympy.core.function import ArgumentIndexError

from symluck._symbolic import operands, substitute
from symluck.functions._base import SpecialFunction
from symluck.functions._divergence import BinaryKL, KLInverse
from symluck.functions._facts import (
    FALLS,
    PROBABILITY,
    RISES,
    Declaration,
    Estimate,
    Inverse,
    Regime,
    Trend,
    declared,
    instantiate,
)
from symluck.functions._over_ranges import declared_growth, declared_span
from symluck.numerics.arithmetic import (
    ONE,
    NotExact,
)
from symluck.numerics.evaluator import Operation, on_rationals
from symluck.numerics.kernels import binomial_peak, exact_binomial, swap_kl_inverse
from symluck.numerics.ranges import (
    Growth,
    Interval,
    Span,
    binomial_peak_growth,
    binomial_peak_rate,
    kl_inverse_growth,
    kl_inverse_span,
    span_rules,
)

_LARGEST_EXACT = 2000


def _swap_span(q: Span, c: Span) -> Span:
    """The values are at two corners. Where one case applies throughout, the rate is that of its formula."""
    corners, u = declared_span(SwapKLInverse, q, c), kl_inverse_span(q, c)
    side = (u.value * u.value - q.value).strict_sign()
    if side < 0:
        return u
    if side == 0 or not corners.value.hi < 1:
        return corners

    def slope() -> Interval:
        excess, rest = (span_rules.total([x, span_rules.negated(y)]) for x, y in ((u, q), (Span.of(ONE), u)))
        variance = span_rules.product([u, rest])
        return q.slope + span_rules.product([excess, excess, variance.power(Span.of(-ONE))]).slope

    return Span(corners.value, slope=slope)


def _swap_growth(q: Growth, c: Growth) -> Growth:
    """The formula of the case that applies throughout, if there is one."""
    u = kl_inverse_growth(q, c)
    side = (u.leading().power(fmpq(2)) - q).strict_sign
    if side < 0:
        return u
    if side > 0 and u.value.hi < 1:
        second = c.exp() - 1 if q.exact == 0 else q + (u - q).power(fmpq(2)) / (u * (1 - u))
        if second.value.hi < 1:
            return second
    return declared_growth(SwapKLInverse, q, c)


class SwapKLInverse(SpecialFunction):
    """With u = KLInverse(q, c): u if u² <= q, and otherwise min(1, q + (u - q)²/(u(1 - u)))."""

    _operation = Operation(swap_kl_inverse, span=_swap_span, growth=_swap_growth, probability=True)
    _argument_names = ("q", "c")
    _latex_name = r"\operatorname{klInv}^{+}"

    @staticmethod
    def _formula(*args: Any) -> Any:
        q, c = args
        u = KLInverse(q, c)
        square, variance = (u - q) ** 2, u * (1 - u)
        return sympy.Piecewise((u, u**2 <= q), (1, square >= (1 - q) * variance), (q + square / variance, True))

    @staticmethod
    def _declare(*args: Any) -> Declaration:
        q, c = args
        slots, plain = declared(KLInverse._declare, 2)
        # docs/tighter.md has the argument for this estimate, and for the trend in q.
        above = Estimate(1, q + sympy.sqrt(2 * q * c) + 3 * c / 2, "comparison with the Poisson divergence")

        def inverse(y: Any) -> Inverse:
            """Each case reaches y at one u: the first at y itself, and the second at the root of a quadratic."""
            root = (q + y + sympy.sqrt((y - q) * (y - q + 4 * q * (1 - q)))) / (2 * (1 + y - q))
            return Inverse(c <= BinaryKL(q, sympy.Min(y, root)), (q < y, y < 1))

        return Declaration(
            domain=(q >= 0, q <= 1, c >= 0),
            range=PROBABILITY,
            trends=(RISES, RISES),
            relaxations=(above, Estimate(-1, q, "the definition of the inverse")),
            inverse=inverse,
            regimes=instantiate(plain.regimes, dict(zip(slots, args, strict=True))),
        )

    @classmethod
    def eval(cls, q: sympy.Expr, c: sympy.Expr) -> sympy.Expr | None:
        return q if q == 1 or c.is_zero else None

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        if argindex not in (1, 2):
            raise ArgumentIndexError(self, argindex)
        slots = [sympy.Dummy(positive=True) for _ in self.args]
        return substitute(self._formula(*slots).diff(slots[argindex - 1]), dict(zip(slots, self.args, strict=True)))

    def _eval_rewrite_as_Piecewise(self, *args: sympy.Expr, **hints: Any) -> Any:
        return self._formula(*args)


def _exact_peak(k: fmpq, n: fmpq) -> fmpq:
    if k.q != 1 or n.q != 1 or n > _LARGEST_EXACT:
        raise NotExact
    return exact_binomial(n, k) * (k / n) ** int(k.p) * (1 - k / n) ** int((n - k).p)


def _peak_span(k: Span, n: Span) -> Span:
    corners = declared_span(BinomialPeak, k, n)
    return Span(corners.value, rate=lambda: binomial_peak_rate(k, n)) if k.value.lo > 0 else corners


class BinomialPeak(SpecialFunction):
    """C(n, k) (k/n)^k (1 - k/n)^(n - k), with 0^0 = 1: the largest that P(Bin(n, p) = k) is for any p."""

    _operation = Operation(binomial_peak, on_rationals(_exact_peak), _peak_span, binomial_peak_growth, probability=True)
    _argument_names = ("k", "n")

    @staticmethod
    def _formula(*args: Any) -> Any:
        k, n = args
        return sympy.binomial(n, k) * (k / n) ** k * (1 - k / n) ** (n - k)

    @staticmethod
    def _declare(*args: Any) -> Declaration:
        k, n = args
        normal = sympy.sqrt(n / (2 * sympy.pi * k * (n - k)))
        # It is h(n)/(h(k) h(n - k)), where h(x) = x! e^x/x^x rises and has a concave logarithm.
        return Declaration(
            domain=(k >= 0, k <= n),
            range=(
                Estimate(-1, 1 / (n + 1), "comparison with the uniform distribution on n + 1 outcomes"),
                *PROBABILITY,
            ),
            trends=((Trend(-1, (2 * k <= n,)), Trend(1, (2 * k >= n,))), FALLS),
            regimes=(
                Regime(k**k * sympy.exp(-k) / sympy.factorial(k), 1 / n, large=(n,), fixed=(k,)),
                Regime(normal, normal**3, large=(k, n - k)),
            ),
        )

    @classmethod
    def eval(cls, k: sympy.Expr, n: sympy.Expr) -> sympy.Expr | None:
        return sympy.S.One if k.is_zero or k == n else None

    def fdiff(self, argindex: int = 1) -> sympy.Expr:
        """The function times the derivative of its logarithm."""
        if argindex not in (1, 2):
            raise ArgumentIndexError(self, argindex)
        k, n = operands(self)
        x = k if argindex == 1 else n
        slope = sympy.polygamma(0, x + 1) - sympy.polygamma(0, n - k + 1) + sympy.log((n - k) / x)
        return self * (-slope if argindex == 1 else slope)

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        slots = sympy.symbols("k n", cls=sympy.Dummy)
        text = printer._print(substitute(self._formula(*slots), dict(zip(slots, self.args, strict=True))))
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}"
