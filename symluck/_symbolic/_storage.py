"""Expressions in a form that pickles without being evaluated again."""

from typing import Any

import sympy
from sympy.core.relational import Relational

_UNEVALUATED = (sympy.ceiling, sympy.floor, sympy.binomial, sympy.factorial, sympy.Mod, sympy.LambertW, Relational)


def frozen(expr: Any) -> Any:
    """Expressions as nested tuples. Unpickling SymPy's own would evaluate them again, and could hang or round."""
    if isinstance(expr, tuple):
        return (tuple, *map(frozen, expr))
    if not expr.has(*_UNEVALUATED):
        return expr
    return (expr.func, *map(frozen, expr.args))


def thawed(stored: Any) -> Any:
    """The inverse of `frozen`."""
    if not isinstance(stored, tuple):
        return stored
    head, args = stored[0], [thawed(part) for part in stored[1:]]
    if head is tuple:
        return tuple(args)
    return head(*args, evaluate=False) if issubclass(head, _UNEVALUATED) else head(*args)
