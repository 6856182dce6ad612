"""The leading term of an expression as one variable grows."""

from dataclasses import dataclass
from functools import cmp_to_key
from typing import Any

import sympy
from flint import arb, fmpq

from symluck._symbolic import rebuilt, substitute
from symluck._symbolic.printing import formula_text
from symluck.errors import DomainError, NoSolution
from symluck.functions import BinomialSum, BinomialTailInverse, KLInverse
from symluck.numerics.arithmetic import ball, working
from symluck.numerics.evaluator import Evaluation, compile_expression, symbol_name

_Order = tuple[sympy.Expr, sympy.Expr, sympy.Expr]
_ZERO, _ONE = sympy.S.Zero, sympy.S.One
_FLAT: _Order = (_ZERO, _ZERO, _ZERO)
_Region = dict[sympy.Symbol, tuple[sympy.Expr, sympy.Expr]]


@dataclass(frozen=True)
class _Term:
    """coefficient · x^a (ln x)^b (ln ln x)^c · exp(exponent), where `order` is (a, b, c) and the exponent diverges."""

    coefficient: sympy.Expr
    order: _Order = _FLAT
    exponent: sympy.Expr = _ZERO

    def __mul__(self, other: "_Term") -> "_Term":
        a, b, c = (mine + theirs for mine, theirs in zip(self.order, other.order, strict=True))
        return _Term(self.coefficient * other.coefficient, (a, b, c), self.exponent + other.exponent)

    def __pow__(self, power: sympy.Expr) -> "_Term":
        a, b, c = (part * power for part in self.order)
        return _Term(rebuilt(sympy.Pow, [self.coefficient, power]), (a, b, c), self.exponent * power)

    def at(self, x: sympy.Symbol) -> sympy.Expr:
        a, b, c = self.order
        return self.coefficient * x**a * sympy.log(x) ** b * sympy.log(sympy.log(x)) ** c * sympy.exp(self.exponent)


class _Remainder(sympy.Dummy):
    """The unknown coefficient of the first term that a series leaves out. It must never come to lead."""


_REMAINDER: Any = _Remainder


class _Split(Exception):
    """Which term leads depends on whether a symbol is below, at or above a value."""

    def __init__(self, symbol: sympy.Symbol, value: sympy.Expr) -> None:
        self.symbol, self.value = symbol, value


def leading_term(expr: sympy.Expr, x: sympy.Symbol, region: _Region | None = None) -> sympy.Expr:
    """The leading term; or, if the expression has a finite limit, that limit and the leading term of what is left."""
    region = region or {}
    try:
        return _Expansion(x, region).result(expr)
    except _Split as split:
        symbol, value = split.symbol, split.value
    lowest, highest = region.get(symbol, (-sympy.oo, sympy.oo))
    below = leading_term(expr, x, region | {symbol: (lowest, value)})
    above = leading_term(expr, x, region | {symbol: (value, highest)})
    at = leading_term(substitute(expr, {symbol: value}), x, region)
    if below == above and substitute(below, {symbol: value}) == at:
        return below
    # The cases are tried in order, so those of the lower part need not repeat that the symbol is below the value.
    lower = [(case, symbol < value if holds is sympy.true else holds) for case, holds in _cases(below, symbol)]
    return sympy.Piecewise(*lower, (at, sympy.Eq(symbol, value)), *_cases(above, symbol))


def _cases(expr: Any, symbol: sympy.Symbol) -> list[tuple[Any, Any]]:
    on_symbol = expr.is_Piecewise and all(holds.free_symbols <= {symbol} for _, holds in expr.args)
    return [pair.args for pair in expr.args] if on_symbol else [(expr, sympy.true)]


def _is_nonzero_somewhere(expr: sympy.Expr, x: sympy.Symbol) -> bool:
    """SymPy would look for ever for the leading term of an expression that is zero throughout."""
    node = compile_expression(expr)
    point = {name: fmpq(1, 7 + i) for i, name in enumerate(sorted(node.free))} | {symbol_name(x): fmpq(1_000_003)}
    try:
        with working(256):
            return not ball(Evaluation(point).value(node)).contains(arb(0))
    except (ArithmeticError, DomainError):
        return False


class _Expansion:
    def __init__(self, x: sympy.Symbol, region: _Region) -> None:
        self._x, self._region = x, region

    def result(self, expr: sympy.Expr) -> sympy.Expr:
        limit, rest = self._opened(expr).as_independent(self._x, as_Add=True)
        if rest == 0:
            return limit
        term = self._lead(rest)
        trend = self._compare(term, _Term(_ONE))
        if trend != 0:
            return term.at(self._x) + (limit if trend < 0 else 0)
        limit += term.coefficient
        try:
            return limit + self._lead(rest - term.coefficient).at(self._x)
        except NoSolution:
            if sympy.expand(limit) == 0:
                raise
            return limit

    def _refuse(self, expr: sympy.Basic) -> NoSolution:
        return NoSolution(
            f"no closed form was found for the leading term of {formula_text(expr)} as {self._x} grows. "
            "The bound's relax() may have one."
        )

    def _sign(self, expr: sympy.Expr) -> int:
        """The sign of an exponent. One that cannot be negative is taken to be positive, as it is in general."""
        expr = sympy.expand(expr)
        if expr == 0:
            return 0
        if expr.is_nonnegative or expr.is_nonpositive:
            return 1 if expr.is_nonnegative else -1
        symbols: list[Any] = [*expr.free_symbols]
        symbol, *others = symbols or [None]
        slope = expr.diff(symbol) if symbol is not None and not others else None
        if slope is None or not slope.is_Rational:
            raise NoSolution(f"the leading term depends on the sign of {formula_text(expr)}. Give its symbols values.")
        root = sympy.expand(symbol - expr / slope)
        lowest, highest = self._region.get(symbol, (-sympy.oo, sympy.oo))
        if lowest < root < highest:
            raise _Split(symbol, root)
        return 1 if (slope > 0) == (root <= lowest) else -1

    def _compare(self, first: _Term, second: _Term) -> int:
        gap = sympy.expand(first.exponent - second.exponent)
        if gap != 0:
            term = self._lead(gap)
            if self._compare(term, _Term(_ONE, (_ZERO, _ONE, _ZERO))) <= 0:
                raise self._refuse(sympy.exp(gap))
            return self._sign(term.coefficient)
        return next((s for a, b in zip(first.order, second.order, strict=True) if (s := self._sign(a - b))), 0)

    def _trend(self, expr: sympy.Expr) -> int:
        """1 if the expression diverges, -1 if it vanishes, 0 if it has another limit."""
        return self._compare(self._lead(expr), _Term(_ONE)) if expr != 0 else -1

    def _opened(self, expr: Any) -> sympy.Expr:
        """A sum with the limit of each term that has one written apart, so that limits can cancel."""
        if expr.is_Piecewise:
            for value, condition in expr.args:
                if condition is sympy.true:
                    return self._opened(value)
                if not (isinstance(condition, sympy.Eq) and self._trend(condition.lhs - condition.rhs) > 0):
                    break
        if not expr.has(self._x):
            return expr
        if expr.is_Add:
            return sympy.Add(*map(self._opened, expr.args))
        factor, core = expr.as_independent(self._x, as_Add=False)
        base, exponent = core.as_base_exp()
        if exponent.has(self._x) and self._trend(exponent * sympy.log(base)) < 0:
            u = exponent * sympy.log(base)
            return sympy.Add(*(factor * term for term in (1, u, u**2 / 2, _REMAINDER() * u**3)))
        if isinstance(core, KLInverse) and not core.args[0].has(self._x) and self._trend(core.args[1]) < 0:
            q, c = core.args
            terms = (q, sympy.sqrt(2 * q * (1 - q)) * sympy.sqrt(c), _REMAINDER() * c)
            return sympy.Add(*(factor * term for term in terms))
        return expr

    def _lead(self, expr: Any) -> _Term:
        x = self._x
        expr = self._opened(expr)
        if not expr.has(x):
            return _Term(expr)
        if expr == x:
            return _Term(_ONE, (_ONE, _ZERO, _ZERO))
        if expr.is_Add:
            return self._lead_of_sum(expr)
        if expr.is_Mul:
            term = _Term(_ONE)
            for factor in expr.args:
                term *= self._lead(factor)
            return term
        base, exponent = expr.as_base_exp()
        if exponent.has(x):
            power = exponent * sympy.log(base)
            return _Term(_ONE, exponent=power) if self._trend(power) > 0 else _Term(sympy.exp(self._lead(power).at(x)))
        if exponent != 1:
            return self._lead(base) ** exponent
        if isinstance(expr, sympy.log):
            return self._lead_of_log(expr.args[0])
        if isinstance(expr, sympy.ceiling | sympy.floor) and self._trend(expr.args[0]) > 0:
            return self._lead(expr.args[0])
        if isinstance(expr, sympy.Max | sympy.Min):
            return self._lead_of_extreme(expr)
        if isinstance(expr, BinomialSum | sympy.binomial) and not expr.args[1].has(x) and self._trend(expr.args[0]) > 0:
            return self._lead(expr.args[0]) ** expr.args[1] * _Term(1 / rebuilt(sympy.factorial, [expr.args[1]]))
        if isinstance(expr, BinomialTailInverse):
            k, n, delta = expr.args
            if (
                self._trend(delta) < 0
                and self._trend(k / sympy.log(delta)) < 0
                and self._trend(sympy.log(delta) / n) < 0
            ):
                return self._lead(-sympy.log(delta) / n)
        raise self._refuse(expr)

    def _lead_of_sum(self, expr: sympy.Expr) -> _Term:
        terms = [self._lead(term) for term in expr.args]
        top = max(terms, key=cmp_to_key(self._compare))
        coefficient = sympy.factor_terms(sympy.Add(*(t.coefficient for t in terms if self._compare(t, top) == 0)))
        if coefficient.has(_Remainder):
            raise self._refuse(expr.replace(lambda part: isinstance(part, _Remainder), lambda _: sympy.Symbol("c")))
        if sympy.expand(coefficient) == 0:
            return self._lead_after_cancellation(expr)
        return _Term(coefficient, top.order, top.exponent)

    def _lead_after_cancellation(self, expr: sympy.Expr) -> _Term:
        """SymPy's own series, which is quick and reliable on a short algebraic expression."""
        x = self._x
        small = all(max(abs(n.p), n.q) <= 1000 for n in expr.atoms(sympy.Rational)) and expr.count_ops() <= 40
        if not (small and expr.is_algebraic_expr(x) and not expr.has(_Remainder) and _is_nonzero_somewhere(expr, x)):
            raise self._refuse(expr)
        return self._lead(expr.xreplace({x: 1 / x}).as_leading_term(x).xreplace({x: 1 / x}))

    def _lead_of_extreme(self, expr: Any) -> _Term:
        side = 1 if isinstance(expr, sympy.Max) else -1
        best = expr.args[0]
        for option in expr.args[1:]:
            best = option if side * self._sign(self._lead(option - best).coefficient) > 0 else best
        return self._lead(best)

    def _lead_of_log(self, argument: Any) -> _Term:
        if isinstance(argument, BinomialSum | sympy.binomial) and argument.args[1].has(self._x):
            n, d = argument.args
            if self._trend(d) > 0 and self._trend(d / n) < 0:
                return self._lead(d * sympy.log(n / d))
        term = self._lead(argument)
        a, b, c = term.order
        if term.exponent != 0:
            return self._lead(term.exponent + a * sympy.log(self._x))
        if self._sign(a) or self._sign(b):
            return _Term(a, (_ZERO, _ONE, _ZERO)) if self._sign(a) else _Term(b, (_ZERO, _ZERO, _ONE))
        if c != 0:
            raise self._refuse(sympy.log(argument))
        return self._lead(argument - 1) if term.coefficient == 1 else _Term(sympy.log(term.coefficient))
