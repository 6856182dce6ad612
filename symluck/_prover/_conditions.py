"""Proving that an expression is not negative under a bound's conditions. False means "not shown", never "negative"."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import sympy

from symluck._symbolic import as_nonnegative, divisibility
from symluck.functions import BinomialSum, SpecialFunction

_MAX_DEGREE = 12


class Signs:
    """The signs that follow from some conditions.

    The linear conditions are solved for new variables that are only known to be nonnegative: d >= 1 and m >= d become
    d = 1 + x and m = 1 + x + y. A rational function whose coefficients then have one sign has that sign.
    """

    def __init__(self, conditions: Iterable[Any]) -> None:
        self._relations = list(conditions)
        self._wholes = {part[0] for r in self._relations if (part := divisibility(r)) and part[1].is_Integer}
        self._solutions: dict[sympy.Symbol | None, dict[sympy.Symbol, sympy.Expr]] = {}
        self._known: dict[tuple[sympy.Expr, bool], bool] = {}

    @cached_property
    def _facts(self) -> list[tuple[sympy.Expr, bool]]:
        facts = [self._tightened(*fact) for relation in self._relations if (fact := as_nonnegative(relation))]
        return sorted(facts, key=lambda fact: len(fact[0].free_symbols))

    def _changes(self) -> Iterator[dict[sympy.Symbol, sympy.Expr]]:
        for skip in (None, *sympy.ordered({symbol for gap, _ in self._facts for symbol in gap.free_symbols})):
            if skip not in self._solutions:
                self._solutions[skip] = _solved(self._facts, skip)
            yield self._solutions[skip]

    def _tightened(self, gap: sympy.Expr, strict: bool) -> tuple[sympy.Expr, bool]:
        return (gap - 1, False) if strict and self.whole(gap) else (gap, strict)

    def whole(self, expr: sympy.Expr) -> bool:
        integers = {symbol: sympy.Dummy(integer=True) for symbol in self._wholes if symbol.is_Symbol}
        integers |= {step: sympy.Dummy(integer=True) for step in expr.atoms(sympy.ceiling, sympy.floor)}
        return bool(expr.xreplace(integers).is_integer)

    def positive(self, expr: sympy.Expr) -> bool:
        return self._sign(expr, True)

    def nonnegative(self, expr: sympy.Expr) -> bool:
        """Whether the expression is at least 0 wherever it has a value."""
        return self._sign(expr, False)

    def holds(self, relation: Any) -> bool:
        if relation is sympy.true:
            return True
        if parts := divisibility(relation):
            return self.whole(parts[0] / parts[1])
        fact = as_nonnegative(relation)
        return fact is not None and self._sign(*fact)

    def _sign(self, expr: sympy.Expr, strict: bool) -> bool:
        key = (sympy.Integer(expr) if isinstance(expr, int) else expr, strict)
        if key not in self._known:
            self._known[key] = False
            self._known[key] = self._by_shape(*key) or self._by_algebra(*key)
        return self._known[key]

    def _by_shape(self, expr: Any, strict: bool) -> bool:
        args = expr.args
        if expr.is_Atom:
            return bool(expr.is_positive if strict else expr.is_nonnegative)
        if expr.is_Add:
            return all(map(self.nonnegative, expr.args)) and (not strict or any(map(self.positive, expr.args)))
        if expr.is_Mul:
            unsigned = [factor for factor in expr.args if not self._sign(factor, strict)]
            return len(unsigned) % 2 == 0 and all(self._negative(factor, strict) for factor in unsigned)
        if expr.is_Pow:
            if expr.exp.is_negative and self.nonnegative(expr.base):
                return True
            root = expr.exp.is_Rational and not expr.exp.is_Integer
            return self._sign(expr.base, strict) or (not strict and bool(root or expr.exp.is_even))
        if isinstance(expr, sympy.log):
            return self._above_one(expr.args[0], strict)
        if isinstance(expr, sympy.ceiling):
            return self._sign(expr.args[0], strict)
        if isinstance(expr, sympy.floor):
            return self.nonnegative(expr.args[0] - int(strict))
        if isinstance(expr, sympy.Max | sympy.Min):
            return (any if isinstance(expr, sympy.Max) else all)(self._sign(arg, strict) for arg in args)
        if isinstance(expr, sympy.Piecewise):
            return all(self._sign(value, strict) for value, _ in args)
        if isinstance(expr, BinomialSum | sympy.binomial):
            return self._above_one(expr, False)
        never_negative = isinstance(expr, sympy.Abs) or (isinstance(expr, SpecialFunction) and expr._nonnegative)
        return isinstance(expr, sympy.exp) or (never_negative and not strict)

    def _negative(self, expr: Any, strict: bool) -> bool:
        if isinstance(expr, sympy.log):
            return self._above_one(1 / expr.args[0], strict)
        if expr.is_Pow:
            return bool(expr.exp.is_odd) and self._negative(expr.base, strict)
        return bool(expr.is_Atom or expr.is_Add) and self._sign(-expr, strict)

    def _above_one(self, expr: Any, strict: bool) -> bool:
        if isinstance(expr, BinomialSum | sympy.binomial):
            n, d = expr.args
            return (
                not strict and self.nonnegative(d) and self.nonnegative(n if isinstance(expr, BinomialSum) else n - d)
            )
        if isinstance(expr, sympy.exp):
            return self._sign(expr.args[0], strict)
        if expr.is_Pow and self._sign(expr.exp, strict) and self._above_one(expr.base, strict):
            return True
        if expr.is_Pow and expr.exp != -1 and self._sign(-expr.exp, strict) and self._above_one(1 / expr.base, strict):
            return True
        if expr.is_Mul:
            large = [
                f for f in expr.args if (f is sympy.E or not f.is_rational_function()) and self._above_one(f, False)
            ]
            if large and self._above_one(sympy.Mul(*(f for f in expr.args if f not in large)), strict):
                return True
        return self._sign(expr - 1, strict)

    def _by_algebra(self, expr: Any, strict: bool) -> bool:
        if any(
            (expr - gap).is_Number and expr - gap >= 0 and (open_ or not strict or expr != gap)
            for gap, open_ in self._facts
        ):
            return True
        if not (expr.is_Add or expr.is_Symbol):
            return False
        above, below = expr.as_numer_denom() if expr.count_ops() < 8 else (expr, sympy.S.One)
        if below.is_Symbol and below.is_nonnegative and self._sign(above, strict):
            return True
        rational = self._rational(expr, {})
        if any(power.exp.is_Integer and abs(power.exp) > _MAX_DEGREE for power in rational.atoms(sympy.Pow)):
            return False
        for change in self._changes():
            above, below = sympy.together(rational.xreplace(change)).as_numer_denom()
            if _termwise(below, False) and _termwise(above, strict):
                return True
        return False

    def _rational(self, expr: Any, stand_ins: dict[sympy.Expr, sympy.Expr]) -> sympy.Expr:
        """The expression with each part that is not rational replaced by a variable with that part's range."""
        if expr.is_Symbol or expr.is_Rational:
            return expr
        if expr.is_Add or expr.is_Mul:
            return expr.func(*(self._rational(arg, stand_ins) for arg in expr.args))
        if expr.is_Pow and expr.exp.is_Integer and abs(expr.exp) <= _MAX_DEGREE:
            return self._rational(expr.base, stand_ins) ** expr.exp
        if expr not in stand_ins:
            free = sympy.Dummy(nonnegative=True)
            if expr == sympy.log(2):
                stand_ins[expr] = 1 / (1 + free)
            elif expr is sympy.E or expr is sympy.pi:
                stand_ins[expr] = 2 + free
            elif self.nonnegative(expr):
                stand_ins[expr] = sympy.Dummy(positive=True) if self.positive(expr) else free
            else:
                stand_ins[expr] = sympy.Dummy(real=True)
        return stand_ins[expr]


def _termwise(polynomial: sympy.Expr, strict: bool) -> bool:
    terms = sympy.Add.make_args(sympy.expand(polynomial))
    return all(term.is_nonnegative for term in terms) and (not strict or any(term.is_positive for term in terms))


def _solved(facts: list[tuple[sympy.Expr, bool]], skip: sympy.Symbol | None) -> dict[sympy.Symbol, sympy.Expr]:
    """A change of variables that covers every point meeting the facts.

    A variable can be solved for only once, so `skip` names one whose own range is passed over for its other conditions.
    """
    change: dict[sympy.Symbol, sympy.Expr] = {}
    for fact, strict in facts:
        if fact.free_symbols == {skip} or not fact.is_polynomial():
            continue
        gap = fact.xreplace(change)
        free = sympy.Dummy(positive=True) if strict else sympy.Dummy(nonnegative=True)
        for symbol in sorted(gap.free_symbols, key=sympy.default_sort_key):
            slope = gap.diff(symbol)
            if not slope.is_Rational or slope == 0:
                continue
            end = sympy.expand(symbol - gap / slope)
            if slope > 0 and (not symbol.is_nonnegative or (end.is_nonnegative and (end != 0 or strict))):
                solution = end + free
            elif slope < 0 and symbol.is_positive and end.is_Rational and end > 0:
                solution = end / (1 + free)
            else:
                continue
            change = {old: new.xreplace({symbol: solution}) for old, new in change.items()} | {symbol: solution}
            break
    return change
