"""Compiling a SymPy expression, once, into a tree that the evaluator reads without touching SymPy."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal, Protocol, Self

import sympy
from flint import fmpq
from sympy.core.relational import Relational
from sympy.functions.elementary.piecewise import ExprCondPair

from symluck._text import printable
from symluck.errors import DomainError
from symluck.numerics.arithmetic import Value, read_rational
from symluck.numerics.evaluator._operations import OPERATIONS, Operation

Kind = Literal["number", "symbol", "call", "cases", "sum", "product", "series", "integral", "undefined"]

_MAX_DEPTH = 100
_LONGEST_LABEL = 80
# SymPy makes these of its own accord, as when it turns tan(x + π/2) into -cot(x).
_QUOTIENTS: dict[type, tuple[Any, Any]] = {
    sympy.cot: (sympy.cos, sympy.sin),
    sympy.sec: (None, sympy.cos),
    sympy.csc: (None, sympy.sin),
    sympy.coth: (sympy.cosh, sympy.sinh),
    sympy.sech: (None, sympy.cosh),
    sympy.csch: (None, sympy.sinh),
}


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    """A number, a named symbol, a call, cases (value, condition, ...), or a loop (term, first, last) over a name.

    An infinite series and an integral are loops too, and have a `label` for messages.
    """

    kind: Kind
    free: frozenset[str]
    args: tuple["Node", ...] = ()
    operation: Operation | None = None
    number: fmpq | None = None
    name: str = ""
    depth: int = 0
    label: str = ""


class Point(Protocol):
    """Values for the names of a tree, as `Evaluation` holds them."""

    def value(self, node: Node) -> Value: ...

    def rational(self, node: Node) -> fmpq | None: ...

    def steps(self, loop: Node) -> list[Self]: ...

    def at(self, name: str, value: Value) -> Self: ...


def number(value: fmpq) -> Node:
    return Node("number", frozenset(), number=value)


def call(operation: Operation, *args: Node) -> Node:
    return _branch("call", args, operation=operation)


def _branch(kind: Kind, args: tuple[Node, ...], operation: Operation | None = None, name: str = "") -> Node:
    free = [arg.free - {name} if position == 0 else arg.free for position, arg in enumerate(args)]
    depth = 1 + max((arg.depth for arg in args), default=0)
    if depth > _MAX_DEPTH:
        raise DomainError(f"the expression is past the limit: it is nested more than {_MAX_DEPTH} deep.")
    return Node(kind, frozenset().union(*free), args, operation, name=name, depth=depth)


def symbol_name(symbol: Any) -> str:
    """The name that values are matched by. Two Dummies never share one."""
    return f"{symbol.name}_{symbol.dummy_index}" if symbol.is_Dummy else symbol.name


def compile_expression(expr: sympy.Basic) -> Node:
    """The tree of an expression or a condition. Equal parts share one node, and so are computed once."""
    try:
        return _compile(expr)
    except RecursionError:
        raise DomainError(f"the expression is past the limit: it is nested more than {_MAX_DEPTH} deep.") from None


@lru_cache(maxsize=4096, typed=True)
def _compile(expr: Any) -> Node:
    if isinstance(expr, sympy.Rational):
        return number(fmpq(expr.p, expr.q))
    if isinstance(expr, sympy.Float):
        return number(read_rational(expr, "a number in the expression"))
    if isinstance(expr, sympy.Symbol):
        return Node("symbol", frozenset({symbol_name(expr)}), name=symbol_name(expr))
    if expr is sympy.true or expr is sympy.false:
        return number(fmpq(int(bool(expr))))
    if hasattr(expr, "_operation"):
        return call(expr._operation, *map(_compile, expr._operands()))
    if isinstance(expr, sympy.Lt) and expr.rhs is sympy.oo:  # true if it has a value, and otherwise an error
        return _compile(sympy.Ge(sympy.Abs(expr.lhs, evaluate=False), -1, evaluate=False))
    if isinstance(expr, Relational):
        # Built by hand: SymPy's own subtraction would work out any numbers in the two sides.
        negated = call(OPERATIONS[sympy.Mul], number(fmpq(-1)), _compile(expr.rhs))
        return call(OPERATIONS[type(expr)], call(OPERATIONS[sympy.Add], _compile(expr.lhs), negated))
    if (usual := respelled(expr)) is not expr:
        return _compile(usual)
    if expr.is_Add and any(hasattr(term, "_as_sum") for term in expr.args):
        # A term that cancels here would otherwise count twice over a range.
        opened = sympy.Add(*(term._as_sum() if hasattr(term, "_as_sum") else term for term in expr.args))
        if len(sympy.Add.make_args(opened)) < len(expr.args):
            return _compile(opened)
    if type(expr) in OPERATIONS:
        return call(OPERATIONS[type(expr)], *map(_compile, expr.args))
    if isinstance(expr, sympy.Piecewise):
        pairs: tuple[ExprCondPair, ...] = expr.args  # type: ignore[assignment]
        return _branch("cases", tuple(_compile(part) for pair in pairs for part in pair.args))
    if isinstance(expr, sympy.Sum | sympy.Product | sympy.Integral):
        return _loop(expr)
    if expr in (sympy.oo, -sympy.oo, sympy.zoo, sympy.nan, sympy.I):
        return Node("undefined", frozenset(), name=str(expr))
    return _compile(_in_known_terms(expr))


def _loop(series: Any) -> Node:
    if any(len(limit) < 3 for limit in series.limits):
        raise DomainError("an integral needs both its limits, as in Integral(f, (x, 0, 1)).")
    *inner, (index, first, last) = series.limits
    term = series.func(series.function, *inner) if inner else series.function
    if any(symbol != index and symbol_name(symbol) == symbol_name(index) for symbol in term.free_symbols):
        # Values go by name, so an index must not share one with a symbol that is free.
        index, old = sympy.Dummy(index.name), index
        term = term.xreplace({old: index})
    if isinstance(series, sympy.Integral):
        return _integral(term, index, first, last, _label(series))
    if isinstance(series, sympy.Sum) and (first.is_infinite or last.is_infinite):
        return _series(term, index, first, last, _label(series))
    return _over("sum" if isinstance(series, sympy.Sum) else "product", term, index, first, last)


def _over(kind: Kind, term: Any, index: Any, first: Any, last: Any) -> Node:
    return _branch(kind, (_compile(term), _compile(first), _compile(last)), name=symbol_name(index))


def _label(series: Any) -> str:
    text = printable(str(series))
    return text if len(text) <= _LONGEST_LABEL else f"{text[:_LONGEST_LABEL]}..."


def _scaled(kind: Kind, term: Any, index: Any, first: Any, last: Any, label: str) -> Node:
    """With its constant factor outside, so that a search in that factor encloses the rest only once."""
    constant, rest = term.as_independent(index, as_Add=False)
    loop = replace(_over(kind, rest, index, first, last), label=label)
    return loop if constant == 1 else call(OPERATIONS[sympy.Mul], _compile(constant), loop)


def _integral(term: Any, x: Any, low: Any, high: Any, label: str) -> Node:
    if low == 0 and not high.is_infinite and high != 1 and not term.has(sympy.Piecewise):
        # On [0, 1] the root of ln(D/x) vanishes exactly at the end, where rounding would make it complex.
        share = sympy.Dummy(positive=True)
        term, x, high = sympy.factor_terms(high * term.xreplace({x: high * share})), share, sympy.S.One
    return _scaled("integral", term, x, low, high, label)


def _series(term: Any, j: Any, first: Any, last: Any, label: str) -> Node:
    """An infinite series as series that run upwards, and whose terms have no power of a negative number."""
    if first is sympy.oo or last is -sympy.oo:
        raise DomainError(f"{label} must run upwards.")
    i = sympy.Dummy(integer=True)
    if first.is_infinite:
        halves = [(term.xreplace({j: -i}), i, sympy.S.One if last.is_infinite else -last)]
        halves += [(term, j, sympy.S.Zero)] if last.is_infinite else []
        return call(OPERATIONS[sympy.Add], *(_series(*half, sympy.oo, label) for half in halves))
    if signs := [power for power in term.atoms(sympy.Pow) if power.base.is_negative and power.exp.has(j)]:
        term = term.xreplace({power: (-1) ** power.exp * (-power.base) ** power.exp for power in signs})
        halves = [term.xreplace({j: first + 2 * i + parity}) for parity in (0, 1)]
        label = f"the series of every other term of {label}"
        return call(OPERATIONS[sympy.Add], *(_scaled("series", half, i, sympy.S.Zero, last, label) for half in halves))
    # Terms that cancel must be one fraction for their decay to be seen.
    term = sympy.factor(term) if term.is_Add and term.is_rational_function(j) else term
    return _scaled("series", term, j, first, last, label)


def respelled(expr: Any) -> Any:
    """A function that has several spellings, in the usual one. Anything else is returned as it is."""
    if isinstance(expr, sympy.log) and len(expr.args) == 2:
        return sympy.log(expr.args[0]) / sympy.log(expr.args[1])
    if type(expr).__module__ == "sympy.codegen.cfunctions" and hasattr(expr, "_eval_expand_func"):
        return expr._eval_expand_func()  # log2, log10, log1p, expm1 and the like
    if isinstance(expr, sympy.Derivative) and not (done := expr.doit(deep=False)).has(sympy.Derivative):
        return done
    return expr


def _in_known_terms(expr: Any) -> sympy.Basic:
    if isinstance(expr, sympy.UnevaluatedExpr) or hasattr(expr, "_stands_for"):
        return getattr(expr, "_stands_for", None) or expr.args[0]
    if isinstance(expr, sympy.factorial):
        return sympy.gamma(expr.args[0] + 1, evaluate=False)
    if isinstance(expr, sympy.RisingFactorial | sympy.FallingFactorial):
        start, count = expr.args
        top = start + count - 1 if isinstance(expr, sympy.RisingFactorial) else start
        return sympy.binomial(top, count, evaluate=False) * sympy.factorial(count, evaluate=False)
    if isinstance(expr, sympy.harmonic) and len(expr.args) == 1:
        by_digamma = sympy.polygamma(0, expr.args[0] + 1, evaluate=False) + sympy.EulerGamma
        # Balls cannot show that the two terms cancel at 0, or leave exactly 1.
        cases = [(value, sympy.Eq(expr.args[0], value, evaluate=False)) for value in (0, 1)]
        return sympy.Piecewise(*cases, (by_digamma, True), evaluate=False)
    if type(expr) in _QUOTIENTS:
        above, below = (side(expr.args[0], evaluate=False) if side else sympy.S.One for side in _QUOTIENTS[type(expr)])
        return above / below
    if isinstance(expr, sympy.beta):
        a, b = expr.args if len(expr.args) == 2 else expr.args * 2
        return sympy.Mul(
            *(sympy.gamma(x, evaluate=False) ** n for x, n in ((a, 1), (b, 1), (a + b, -1))), evaluate=False
        )
    if isinstance(expr, sympy.betainc):
        return sympy.beta(*expr.args[:2], evaluate=False) * sympy.betainc_regularized(*expr.args)
    if isinstance(expr, sympy.Not):
        return sympy.Piecewise((0, expr.args[0]), (1, True), evaluate=False)
    if isinstance(expr, sympy.Contains) and expr.args[1] is sympy.S.Integers:
        return sympy.Eq(sympy.Mod(expr.args[0], 1, evaluate=False), 0, evaluate=False)
    raise DomainError(f"symluck has no proven enclosure for {printable(type(expr).__name__)}.")
