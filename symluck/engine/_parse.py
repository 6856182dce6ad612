"""Formulas, bounds and conditions from text, in symbols that have the signs which their authors take for granted."""

from __future__ import annotations  # an annotation must not load the parser

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import sympy
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from symluck import functions
from symluck._spelling import SpelledSymbol
from symluck._symbolic import (
    as_conditions,
    as_expression,
    as_nonnegative,
    parsing,
    printable_rational,
    substitute,
    symbols_by_name,
    unify,
    variables,
    with_assumptions,
)
from symluck._symbolic.printing import condition_text
from symluck._text import printable
from symluck.engine._roles import FAILURE, SIZES, TARGET, Roles
from symluck.errors import DomainError
from symluck.numerics.arithmetic import read_rational, with_flint_lock
from symluck.symbols import USAGE


@cache
def default_context() -> parsing.Context:
    """What is known about a text that belongs to no bound."""
    # The private functions are here too, as the catalogue prints them and what is printed must parse.
    special = {
        name: parsing.Function.of(function, (len(function._argument_names),))
        for name, function in vars(functions).items()
        if isinstance(function, type)
        and issubclass(function, functions.SpecialFunction)
        and hasattr(function, "_operation")
    }
    return parsing.Context(SIZES, TARGET, FAILURE, functions=parsing.FUNCTIONS | special)


@with_flint_lock
def parse(text: str) -> sympy.Expr:
    r"""Read a formula from plain text or LaTeX, which is never executed.

    Parameters
    ----------
    text : str
        The formula. Text that has a backslash, a brace or a dollar sign is LaTeX, where each letter is a symbol. In
        plain text each word is one, and so is each Greek letter.

    Returns
    -------
    sympy.Expr
        The formula, with decimals read exactly. m, d, rhat, delta and epsilon are symluck's own symbols, and any other
        has no assumptions.

    Raises
    ------
    DomainError
        If the text is ambiguous, as ``1/2m`` is, and then the message shows both readings. Also if it is not a
        formula, is over 1,000 characters long, or is nested more than 40 deep.

    See Also
    --------
    Bound : It takes text too, with conditions, and takes each symbol to be at least 0.

    Notes
    -----
    ``ln`` and ``log`` are the natural logarithm, unless a base is given. The manual's page on notation lists all
    that is read.

    Examples
    --------
    >>> import symluck as sl
    >>> sl.parse("2d ln(H/δ)/m")
    2*d*log(H/delta)/m
    >>> sl.parse(r"\sqrt{\frac{\log|\mathcal H|}{m}}")
    sqrt(log(H))/sqrt(m)
    """
    return _in_own_symbols(parsing.parse_formula(text, default_context()), {})


def _in_own_symbols(formula: Expr, known: Mapping[str, Symbol]) -> Expr:
    """The formula in the known symbols of its names, or else in symluck's own."""
    plain = {symbol.name for symbol in variables(formula) if not isinstance(symbol, SpelledSymbol)}
    own = {name: usage.symbol for name, usage in USAGE.items() if name == TARGET or (usage.reserved and name in plain)}
    return _defined(unify(formula, {**own, **known}))


def _defined(formula: Expr) -> Expr:
    if parsing.is_undefined(formula):
        raise DomainError("the formula has no finite real value, given the signs of its symbols.")
    return formula


def read_operand(value: object, name: str, symbols: Mapping[str, Symbol], integer: bool = False) -> Expr:
    """A number, an expression, or text for either. `symbols` are those of the bound that it is for."""
    if (isinstance(value, sympy.Basic) and not value.is_Number) or hasattr(value, "conditions"):
        return as_expression(value, name)
    try:
        return printable_rational(read_rational(value, name, integer))
    except DomainError:
        if not (isinstance(value, str) and _looks_like_formula(value)):
            raise
    context = replace(default_context(), known=symbols)
    return _in_own_symbols(parsing.parse_formula(value, context, f"the value of {printable(name)}"), symbols)


def _looks_like_formula(text: str) -> bool:
    """Other text is a mistyped number, and the error for one says more."""
    has_name = any(character.isalpha() or character == "√" for character in text)
    return has_name and not re.fullmatch(r"[-+\s]*(nan|inf|infinity|oo|\d\d+(?-i:[kKM]))\s*", text, re.IGNORECASE)


class Stated(NamedTuple):
    """A user's conditions, and the names of the symbols that they declare to be real."""

    relations: list[Boolean]
    real: set[str]


def stated_conditions(
    given: object,
    known: Mapping[str, Symbol],
    context: Callable[[], parsing.Context] = default_context,
    earlier: parsing.Conditions | None = None,
) -> Stated:
    """Conditions as relations or as text, one or several. Each text may use the symbols of those before it.

    `context` is called only if there is text, as that loads the parser.
    """
    several = given if isinstance(given, Iterable) and not isinstance(given, str | sympy.Basic) else [given]
    relations: list[Boolean] = list(earlier.relations) if earlier else []
    real = {symbol.name for symbol in earlier.real} if earlier else set()
    for one in several:
        if isinstance(one, str):
            symbols = {**symbols_by_name(relations), **known}
            conditions = parsing.parse_conditions(one, replace(context(), known=symbols))
            relations += conditions.relations
            real |= {symbol.name for symbol in conditions.real}
        else:
            relations += as_conditions(one)
    return Stated(relations, real)


def read_conditions(conditions: object, symbols: Mapping[str, Symbol] | None = None) -> list[Boolean]:
    """The same without a bound to declare signs for. `symbols` are those that text may refer to."""
    return stated_conditions(conditions, symbols or {}).relations


def signed_symbols(symbols: Mapping[str, Symbol], stated: Stated, roles: Roles) -> dict[str, Symbol]:
    """The symbols of a bound made from text. Each is at least 0, unless a condition says otherwise."""
    real = stated.real | _may_be_negative(stated.relations, symbols)
    signed = {}
    for name, symbol in symbols.items():
        if name in (roles.size, roles.target, roles.failure) or (name == TARGET and name not in real):
            signed[name] = with_assumptions(symbol, positive=True)
        elif name in real:
            signed[name] = with_assumptions(symbol, real=True)
        else:
            signed[name] = with_assumptions(symbol, nonnegative=True)
    return signed


def _may_be_negative(relations: Iterable[Boolean], symbols: Mapping[str, Symbol]) -> set[str]:
    """The names that have a negative lower limit, as in a >= -b, or an upper limit that is not positive."""
    positive = {name: Symbol(name, positive=True) for name in symbols}
    names = set()
    for condition in relations:
        if isinstance(condition, sympy.Ge | sympy.Gt | sympy.Le | sympy.Lt):
            larger, smaller = condition.gts, condition.lts
            if isinstance(larger, Symbol) and unify(smaller, positive).is_negative:
                names.add(larger.name)
            if isinstance(smaller, Symbol) and unify(larger, positive).is_nonpositive:
                names.add(smaller.name)
    return names


def with_signs(
    formula: Expr, relations: Iterable[Boolean], symbols: Mapping[str, Symbol]
) -> tuple[Expr, list[Boolean]]:
    """A formula and its conditions in these symbols. A condition that their signs make false is an error."""
    conditions = []
    for condition in relations:
        twins = {old: symbols[old.name] for old in variables(condition)}
        signed = substitute(condition, twins, as_written=True)
        inequality = as_nonnegative(signed)
        if inequality and (inequality.gap.is_negative or (inequality.strict and inequality.gap.is_nonpositive)):
            raise DomainError(
                f"the condition {condition_text(condition)} can never hold. A symbol is at least 0 unless it is "
                'declared real, as in "a real".'
            )
        conditions.append(signed)
    return _defined(unify(formula, symbols)), conditions
