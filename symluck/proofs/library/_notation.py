"""The symbols and the shorthand that the library's derivations share."""

from sympy import Eq, Expr, Symbol, log, sqrt

from symluck._symbolic import as_expression, substitute, variables
from symluck.engine import Bound
from symluck.symbols import epsilon, rhat

i = Symbol("i", integer=True)
Gamma = Symbol("Gamma", positive=True)
L = Symbol("L", positive=True)
eta = Symbol("eta", positive=True)

PAPER = "Herbrich and Williamson 2002"
UNREFEREED = "symluck, unrefereed"
UNREFEREED_NOTE = "The bound is, or rests on, an unrefereed result."
OMEGA_SMALL = "an ω-small algorithmic luckiness"


def lg(value: Expr | int) -> Expr:
    return log(value) / log(2)


def at(bound: Bound, **values: object) -> Expr:
    """A catalogue entry's expression, with these values for its parameters."""
    replacements = {
        symbol: as_expression(values[symbol.name], symbol.name, as_written=True)
        for symbol in variables(bound.expr)
        if symbol.name in values
    }
    return substitute(bound.expr, replacements, as_written=True)


def epsilon_is(bound: Bound) -> Eq:
    """The hypothesis that ε is a catalogue entry's expression, minus the empirical risk if it has that term."""
    return Eq(epsilon, bound.expr - rhat if bound.expr.has(rhat) else bound.expr, evaluate=False)


def swap_threshold(count: Expr, nats: Expr = L) -> Expr:
    """Q(k) = k + 2√(kL) + L/ln 2, the threshold of the swap lemma."""
    return count + 2 * sqrt(count * nats) + nats / log(2)
