"""The shorthand that the library's derivations share."""

from typing import Any

from sympy import Eq, Symbol, log

from symluck._symbolic import Formula, as_expression, substitute, variables
from symluck.symbols import epsilon, rhat

i = Symbol("i", integer=True)
Gamma = Symbol("Gamma", positive=True)

PAPER = "Herbrich and Williamson 2002"


def lg(value: Formula) -> Formula:
    return log(value) / log(2)


def at(bound: Any, **values: object) -> Formula:
    """A catalogue entry's live expression, with these values for its parameters."""
    symbols = {symbol.name: symbol for symbol in variables(bound.expr)}
    return substitute(
        bound.expr,
        {symbols[name]: as_expression(values[name], name, as_written=True) for name in symbols if name in values},
        as_written=True,
    )


def epsilon_is(bound: Any) -> Formula:
    """The hypothesis that ε is a catalogue entry's expression, less any training risk."""
    return Eq(epsilon, bound.expr - rhat if bound.expr.has(rhat) else bound.expr, evaluate=False)
