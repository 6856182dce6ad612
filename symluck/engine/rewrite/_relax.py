"""Replacing special functions and ceilings by elementary bounds, each on the side that can only raise the whole."""

from typing import Any

import sympy

from symluck._prover import Signs
from symluck._symbolic import rebuilt
from symluck._symbolic.printing import formula_text
from symluck.errors import DomainError, NoSolution
from symluck.functions import (
    BinaryKL,
    BinomialCDF,
    BinomialSum,
    BinomialTailInverse,
    CampiGaratti,
    HypergeometricCDF,
    HypergeometricTailInverse,
    KLInverse,
    SpecialFunction,
)

_RELAXED = (SpecialFunction, sympy.binomial, sympy.ceiling, sympy.floor)


class Relaxation:
    """One pass over an expression. `needs` gathers the conditions of the steps used."""

    def __init__(self, conditions: list[Any], variable: sympy.Symbol | None = None) -> None:
        """With a variable, only the parts that depend on it are replaced."""
        self._conditions, self._variable = conditions, variable
        self.signs = Signs(conditions)
        self.needs: list[Any] = []

    def need(self, relation: Any) -> None:
        """Make a step's condition a condition of the result, unless it is known to hold."""
        if relation is sympy.false:
            raise DomainError(
                "the relaxation does not apply to these values: it needs 1 <= d <= n in each C(n, d) or Φ(n, d)."
            )
        if not self.signs.holds(relation):
            self.needs.append(relation)
            self.signs = Signs([*self._conditions, *self.needs])

    def _need_at_least(self, larger: Any, smaller: Any, strict: bool = False) -> None:
        self.need(rebuilt(sympy.Lt if strict else sympy.Le, [sympy.S(smaller), sympy.S(larger)]))

    def _is_replaced(self, expr: Any) -> bool:
        return isinstance(expr, _RELAXED) and (self._variable is None or expr.has(self._variable))

    def _changes(self, expr: Any) -> bool:
        return any(map(self._is_replaced, sympy.preorder_traversal(expr)))

    def _sign(self, expr: sympy.Expr) -> int:
        """The sign that the step relies on; if it is not known, the result is conditional on its being positive."""
        if not self.signs.nonnegative(expr) and self.signs.nonnegative(-expr):
            return -1
        self._need_at_least(expr, 0)
        return 1

    def bound(self, expr: Any, side: int = 1) -> sympy.Expr:
        """An elementary expression that is never below (side 1) or never above (side -1) the given one."""
        if not self._changes(expr):
            return expr
        result = self._bound(expr, side)
        if result.has(sympy.zoo, sympy.nan):
            raise NoSolution(f"there is no rule to relax {formula_text(expr)} to anything finite.")
        return result

    def _bound(self, expr: Any, side: int) -> sympy.Expr:
        if self._is_replaced(expr):
            return self._replaced(expr, side)
        if isinstance(expr, sympy.Max) and len(expr.args) == 2:
            first, second = (self.bound(arg, side) for arg in expr.args)
            return second if self.signs.nonnegative(second - first) else rebuilt(sympy.Max, [first, second])
        if expr.is_Add or isinstance(expr, sympy.Max | sympy.Min | sympy.exp | sympy.ceiling | sympy.floor):
            return rebuilt(expr.func, [self.bound(arg, side) for arg in expr.args])
        if expr.is_Mul:
            fixed = sympy.Mul(*(factor for factor in expr.args if not self._changes(factor)))
            moving = [factor for factor in expr.args if self._changes(factor)]
            side *= self._sign(fixed)
            each = self._nonnegative_bound if len(moving) > 1 else self.bound
            return fixed * sympy.Mul(*(each(factor, side) for factor in moving))
        if expr.is_Pow and not self._changes(expr.exp):
            side *= self._sign(expr.exp)
            if self._variable is not None and expr.exp.has(self._variable):
                return sympy.exp(expr.exp * self.log_bound(expr.base, side), evaluate=False)
            return rebuilt(sympy.Pow, [self._nonnegative_bound(expr.base, side), expr.exp])
        if expr.is_Pow and not self._changes(expr.base):
            return rebuilt(sympy.Pow, [expr.base, self.bound(expr.exp, side * self._sign(sympy.log(expr.base)))])
        if isinstance(expr, sympy.log):
            return self.log_bound(expr.args[0], side)
        if isinstance(expr, sympy.Piecewise) and not any(self._changes(pair.args[1]) for pair in expr.args):
            return sympy.Piecewise(*((self.bound(pair.args[0], side), pair.args[1]) for pair in expr.args))
        raise NoSolution(
            f"there is no rule to relax {formula_text(expr)}: it is not known to rise or fall with its parts."
        )

    def _nonnegative_bound(self, expr: Any, side: int) -> sympy.Expr:
        result = self.bound(expr, side)
        if not self.signs.nonnegative(result if side < 0 else expr):
            self._need_at_least(self.bound(expr, -1), 0)
        return result

    def log_bound(self, expr: Any, side: int) -> sympy.Expr:
        """A bound on the logarithm, written as a sum so that nothing huge is formed."""
        if not self._changes(expr):
            return sympy.log(expr)
        if isinstance(expr, BinomialSum | sympy.binomial):
            ratio, d = self._binomial(expr, side)
            return d * sympy.log(ratio)
        if expr.is_Pow and not self._changes(expr.exp) and self.signs.positive(expr.base):
            return expr.exp * self.log_bound(expr.base, side * self._sign(expr.exp))
        moving = [factor for factor in sympy.Mul.make_args(expr) if self._changes(factor)]
        if expr.is_Mul and all(map(self.signs.positive, moving)):
            fixed = sympy.Mul(*(factor for factor in expr.args if factor not in moving))
            return sympy.log(fixed) + sympy.Add(*(self.log_bound(factor, side) for factor in moving))
        return sympy.log(self._nonnegative_bound(expr, side))

    def _binomial(self, expr: Any, side: int) -> tuple[sympy.Expr, sympy.Expr]:
        """(n/d)^d <= C(n, d) <= Φ(n, d) <= (e n/d)^d for 1 <= d <= n; both ends rise with n and d there."""
        n, d = expr.args
        if self._changes(d) and (side < 0 or isinstance(expr, sympy.binomial)):
            self._need_at_least(self.bound(n, -1), self.bound(d, 1))
        if self._changes(d) and side < 0:
            raise NoSolution(f"there is no rule to bound {formula_text(expr)} from below.")
        if not self.signs.nonnegative(n):
            self._need_at_least(self.bound(n, -1), 0)
        n, d = self.bound(n, side), self.bound(d, side)
        # The upper bound holds for every d > 0 and tends to 1 with d, so a formula derived from it is right at d = 0
        # too, if it has a value there.
        self._need_at_least(d, 0 if side > 0 and self._variable is not None else 1)
        self._need_at_least(n, d)
        return (sympy.E if side > 0 else 1) * n / d, d

    def _replaced(self, expr: Any, side: int) -> sympy.Expr:
        if isinstance(expr, sympy.ceiling | sympy.floor):
            outward = isinstance(expr, sympy.ceiling) == (side > 0)
            return self.bound(expr.args[0], side) + (side if outward else 0)
        if isinstance(expr, BinomialSum | sympy.binomial):
            return rebuilt(sympy.Pow, list(self._binomial(expr, side)))
        if isinstance(expr, BinaryKL) and not any(map(self._changes, expr.args)):
            q, p = expr.args
            return (p - q) ** 2 / (p * (1 - p)) if side > 0 else 2 * (p - q) ** 2
        if isinstance(expr, KLInverse):
            q, c = (self.bound(arg, side) for arg in expr.args)
            return q + sympy.sqrt(2 * q * c) + 2 * c if side > 0 else q
        if side < 0 and expr._nonnegative:
            return sympy.S.Zero
        if isinstance(expr, BinomialTailInverse):
            return self._tail_inverse(*expr.args)
        if isinstance(expr, CampiGaratti):
            d, m, delta = expr.args
            return self._tail_inverse(d, m, delta / (m + 1))
        if isinstance(expr, HypergeometricTailInverse) and not self._changes(expr.args[3]):
            # Chernoff's bound for drawing with replacement holds without it too (Hoeffding 1963, Theorem 4).
            return expr.args[3] * self._tail_inverse(*expr.args[:3]) + 1
        if isinstance(expr, BinomialCDF | HypergeometricCDF) and not any(map(self._changes, expr.args)):
            k, n, *share = expr.args
            p = share[0] if len(share) == 1 else share[0] / share[1]
            self._need_at_least(k, 0)
            self._need_at_least(n * p, k)
            return sympy.exp(-((n * p - k) ** 2) / (2 * n * p))
        raise NoSolution(f"there is no rule to relax {formula_text(expr)}.")

    def _tail_inverse(self, k: Any, n: Any, delta: Any) -> sympy.Expr:
        """BinInv(k, n, δ) <= klInv(k/n, ln(1/δ)/n) <= (k + sqrt(2 k ln(1/δ)) + 2 ln(1/δ)) / n."""
        k, nats = self.bound(k, 1), self.log_bound(1 / delta, 1)
        return (k + sympy.sqrt(2 * k * nats) + 2 * nats) / self._nonnegative_bound(n, -1)
