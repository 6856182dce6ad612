"""The constants of a textbook formula: which are short enough to stay exact, and how the others are rounded."""

from collections.abc import Iterator
from functools import partial

import sympy
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from symluck._prover import Hypotheses, MonotoneRewriter
from symluck._symbolic import (
    UnevaluatedRational,
    exact_rational,
    factors_of,
    operands,
    relation,
)
from symluck.engine.rewrite import number_and_rest
from symluck.errors import SymluckError
from symluck.numerics.arithmetic import read_rational, round_outwards
from symluck.numerics.evaluator import Evaluation, compile_expression


def in_units(formula: Expr, unit: Expr) -> tuple[Expr, dict[Symbol, Expr]]:
    """The formula with a symbol for each ln(x)/unit, and what those symbols stand for."""
    slots = {log: sympy.Dummy(real=True) for log in sympy.ordered(formula.atoms(sympy.log)) if log.free_symbols}
    rewritten = formula.xreplace({log: slot * unit for log, slot in slots.items()})
    return rewritten, {slot: log / unit for log, slot in slots.items()}


def leading_number(expr: Expr, unit: Expr) -> tuple[Expr, Expr]:
    """Split a product into its constant and the rest. With the unit ln 2, 3 ln x splits into 3 ln 2 and log₂ x."""
    number, rest = number_and_rest(expr)
    has_logarithm = any(isinstance(factor, sympy.log) for factor in factors_of(rest))
    return (number * unit, rest / unit) if has_logarithm and number != 1 else (number, rest)


def _is_short(number: Expr) -> bool:
    """Whether a constant is a rational that an author would write exactly, as 16/3, 1/128 or 1024."""
    exact = number._stands_for if isinstance(number, UnevaluatedRational) else number
    if not isinstance(exact, sympy.Rational):
        return False
    smaller, larger = sorted((abs(exact.p), exact.q))
    return bool(larger < 10_000 if smaller == 1 else larger < 100 and exact.q <= 12)


def has_short_constants(formula: Expr, base: int) -> bool:
    """Whether every constant is short, once the logarithms are written to the given base."""
    logs = (log for log in formula.atoms(sympy.log) if log.free_symbols)
    if not all(_is_short(number) for log in logs for number in _constants(log.args[0])):
        return False
    in_base, _ = in_units(formula, sympy.log(base))
    return all(map(_is_short, _constants(sympy.factor_terms(in_base))))


def _constants(formula: Expr) -> Iterator[Expr]:
    number, rest = number_and_rest(formula)
    yield number
    for factor in factors_of(rest):
        for part in operands(factor) if isinstance(factor, sympy.Add | sympy.Pow | sympy.Max | sympy.Min) else ():
            yield from _constants(part)


def count_constants(formula: Expr) -> int:
    return sum(abs(number) != 1 for number in _constants(formula))


def rounded_constant(number: Expr, side: int, digits: int) -> Expr:
    """A constant as it is if it is short or is ln 2, and otherwise to so many digits, on the given side."""
    if _is_short(number) or number == sympy.log(2):
        return number
    try:
        value = Evaluation({}).accurate(compile_expression(number), 64 + 4 * digits, digits)
        return exact_rational(read_rational(str(round_outwards(value, digits, side > 0)), "a constant"))
    except SymluckError:  # it has no enclosure, or is beyond the limit on numbers
        return number


def holds_in_general(known: Hypotheses, condition: Boolean, granted: Boolean | None = None) -> bool:
    """Whether a condition is granted or follows. For x > y, x ≥ y is enough, as the formula has no value at x = y."""
    return condition == granted or known.holds(
        relation(condition.lhs, ">=", condition.rhs) if isinstance(condition, sympy.Gt) else condition
    )


class ConstantRounder(MonotoneRewriter):
    """Rounds each constant that sums, products, powers and logarithms lead to."""

    def __init__(self, known: Hypotheses, digits: int, unit: Expr) -> None:
        super().__init__(partial(holds_in_general, known))
        self._unit = unit
        self._rounded = partial(rounded_constant, digits=digits)

    def contains_target(self, formula: Expr) -> bool:
        if formula.is_number:
            return bool(self._rounded(formula, 1) != formula)
        if formula.is_Mul and self.contains_target(leading_number(formula, self._unit)[0]):
            return True
        if isinstance(formula, sympy.Pow):
            return not formula.base.is_number and self.contains_target(formula.base)
        if not isinstance(formula, sympy.Add | sympy.Mul | sympy.log | sympy.Max | sympy.Min):
            return False
        return any(self.contains_target(part) for part in operands(formula) if not (formula.is_Mul and part.is_number))

    def replace_part(self, formula: Expr, side: int) -> Expr | None:
        if formula.is_number:
            return self.slot(formula, self._rounded(formula, side))
        number, rest = number_and_rest(formula)
        if number == 1:
            return None
        direction, coefficient = self._sign(number), leading_number(formula, self._unit)[0]
        if not (self.contains_target(coefficient) and self.holds(relation(rest, ">=", 0))):
            return number * self.rewrite(rest, side * direction)
        inner = self._from_zero(rest, side * direction)
        size = direction * coefficient
        return number / size * self.slot(size, self._rounded(size, side * direction)) * inner
