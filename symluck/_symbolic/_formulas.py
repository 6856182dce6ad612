"""Reading and rewriting SymPy formulas without letting SymPy evaluate what it gets wrong or never finishes."""

from collections.abc import Iterable, Mapping
from typing import Any

from sympy import (
    And,
    Basic,
    Dummy,
    Eq,
    Expr,
    Float,
    Function,
    Max,
    Min,
    Mod,
    Pow,
    Product,
    Rational,
    Sum,
    Symbol,
    exp,
    log,
    true,
)
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational

from symluck._text import quoted
from symluck.errors import DomainError
from symluck.numerics import read_number

Formula = Any  # a SymPy expression or relation; SymPy's own annotations are too loose to check against


def whole(*values: Formula) -> Formula:
    """The hypothesis that these values are whole numbers.

    >>> from symluck.symbols import m
    >>> whole(m)
    Eq(Mod(m, 1), 0)
    """
    return And(*(Eq(Mod(read_expression(value, "a whole number"), 1), 0) for value in values))


def read_expression(value: object, role: str) -> Formula:
    """A SymPy expression with exact numbers. Text is read as a number, never as code."""
    if isinstance(value, Expr):
        return _exact(value)
    if isinstance(value, Basic) or hasattr(value, "expr"):
        hint = "; for a bound, pass its .expr" if not isinstance(value, Basic) else ""
        raise DomainError(f"{role} must be a SymPy expression or a number, got {quoted(value)}{hint}")
    number = read_number(value, role)
    return Rational(number.numerator, number.denominator)


def read_relation(value: object, role: str) -> Formula:
    if isinstance(value, Relational) and isinstance(value.lhs, Expr) and isinstance(value.rhs, Expr):
        return _exact(value)
    if isinstance(value, bool) or value in (true, ~true):
        raise DomainError(
            f"{role} must be a SymPy relation, got {value}. Write Eq(a, b) for an equation, and "
            "Le(a, b, evaluate=False) or the like where SymPy would decide the relation as it is built."
        )
    raise DomainError(f"{role} must be a SymPy relation such as d <= m, got {quoted(value)}")


def read_conditions(values: object, role: str) -> tuple[Formula, ...]:
    """Relations, with conjunctions opened and those that SymPy already found true left out."""
    if isinstance(values, And):
        values = sorted(values.args, key=str)
    elif isinstance(values, Basic | str | bool) or not isinstance(values, Iterable):
        return () if values is true or values is True else (read_relation(values, role),)
    return tuple(dict.fromkeys(relation for value in values for relation in read_conditions(value, role)))


def relation(left: Formula, sign: str, right: Formula) -> Formula:
    return Relational(left, right, sign, evaluate=False)


def denial(claim: Formula) -> Formula:
    opposite = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
    return relation(claim.lhs, opposite[claim.rel_op], claim.rhs)


def variables(*formulas: Formula) -> list[Symbol]:
    """The free symbols, in a fixed order. A family such as c[h] counts as its label."""
    found = {symbol for formula in formulas for symbol in formula.free_symbols if isinstance(symbol, Symbol)}
    return sorted(found, key=lambda symbol: (symbol.name, str(sorted(symbol.assumptions0.items()))))


def declared(symbol: Symbol, value: Formula) -> list[Formula]:
    """What a symbol's sign and integrality assumptions say, as conditions on a value."""
    signs = {"positive": ">", "nonnegative": ">=", "negative": "<", "nonpositive": "<=", "nonzero": "!="}
    sign = next((sign for name, sign in signs.items() if getattr(symbol, f"is_{name}")), None)
    conditions = [relation(value, sign, 0)] if sign else []
    return [*conditions, relation(Mod(value, 1, evaluate=False), "==", 0)] if symbol.is_integer else conditions


def instantiated(formula: Formula, values: Mapping[Formula, Formula]) -> Formula:
    """Replace parts all at once. An index of summation is never captured, and no ceiling or huge power is evaluated."""
    if formula in values:
        return values[formula]
    if not formula.args:
        return formula
    if isinstance(formula, Sum | Product):
        # Limits run from the innermost index outwards.
        limits: Any = formula.limits
        *inner, (index, low, high) = limits
        term = formula.func(formula.function, *inner) if inner else formula.function
        free = {old: new for old, new in values.items() if index not in old.free_symbols}
        if any(index in new.free_symbols for new in free.values()):
            free[index] = Dummy(index.name, integer=True)
        outer = (free.get(index, index), instantiated(low, values), instantiated(high, values))
        return formula.func(instantiated(term, free), outer)
    parts = [instantiated(part, values) for part in formula.args]
    if all(new is old for new, old in zip(parts, formula.args, strict=True)):
        return formula
    held = isinstance(formula, Relational | Function | Max | Min) and not isinstance(formula, AppliedUndef | exp | log)
    if held or (isinstance(formula, Pow) and parts[1].is_Rational and abs(parts[1]) > 64):
        return formula.func(*parts, evaluate=False)
    return formula.func(*parts)


def _exact(formula: Formula) -> Formula:
    if any(len(limit) != 3 for series in formula.atoms(Sum, Product) for limit in series.limits):
        raise DomainError("a sum or product needs both of its limits")
    floats = {number: read_number(number, "a float") for number in formula.atoms(Float)}
    exact = {number: Rational(value.numerator, value.denominator) for number, value in floats.items()}
    return instantiated(formula, exact) if exact else formula
