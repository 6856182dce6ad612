"""Taking in a user's expression, and matching its symbols by name."""

from collections.abc import Iterable, Mapping
from typing import Any

import sympy

from symluck._symbolic._substitution import Held, printable_rational, substitute
from symluck._text import quoted
from symluck.errors import DomainError
from symluck.numerics.arithmetic import read_rational
from symluck.numerics.evaluator import symbol_name
from symluck.symbols import USAGE


def as_expression(value: object, name: str) -> sympy.Expr:
    """A SymPy expression with exact numbers. Text is read as a number, and never as a formula."""
    if hasattr(value, "_sympy_") and hasattr(value, "conditions"):
        value = value._sympy_()
    if not isinstance(value, sympy.Basic):
        return printable_rational(read_rational(value, name))
    if not isinstance(value, sympy.Expr):
        raise DomainError(f"{name} must be a number or a SymPy expression, got a {type(value).__name__}.")
    return with_exact_numbers(value, name)


def as_formula(value: object, name: str) -> sympy.Expr:
    """`as_expression` where a formula is expected, so that text gets the right advice."""
    if isinstance(value, str):
        raise DomainError(
            f"{name} must be a SymPy expression, not text, which is never run as code. Got {quoted(value)}."
        )
    return as_expression(value, name)


def with_exact_numbers(expr: Any, name: str) -> Any:
    """Each float replaced by its shortest decimal."""
    try:
        floats = expr.atoms(sympy.Float)
    except RecursionError:
        raise DomainError(f"{name} is past the limit: it is nested too deeply.") from None
    exact = {x: printable_rational(read_rational(x, name)) for x in floats}
    # A long decimal, such as the 0.7071067811865476 that SymPy makes of sqrt(0.5), reads better than its fraction.
    exact = {
        x: Held(value) if isinstance(value, sympy.Rational) and value.q > 10**9 else value for x, value in exact.items()
    }
    return substitute(expr, exact) if exact else expr


def symbols_by_name(parts: Iterable[Any]) -> dict[str, sympy.Symbol]:
    """One symbol for each name: the first part's choice, and within a part the best described."""
    chosen: dict[str, sympy.Symbol] = {}
    for part in parts:
        for symbol in sorted(part.free_symbols, key=lambda s: (-len(s.assumptions0), sympy.srepr(s))):
            if not isinstance(symbol, sympy.Symbol):
                raise DomainError(f"a parameter must be a plain Symbol, got a {type(symbol).__name__}.")
            chosen.setdefault(symbol_name(symbol), symbol)
    return chosen


def unify(expr: Any, symbols: Mapping[str, sympy.Symbol]) -> Any:
    """The expression with each symbol replaced by the given one of the same name."""
    twins = {old: new for old in expr.free_symbols if (new := symbols.get(symbol_name(old), old)) != old}
    return substitute(expr, twins) if twins else expr


def in_reading_order(names: Iterable[str]) -> list[str]:
    """m first and delta last, as bounds are usually stated."""
    order = list(USAGE)
    return sorted(names, key=lambda name: (order.index(name) if name in order else order.index("delta") - 0.5, name))
