"""Where a line overtakes a logarithm, as a formula fit to print."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import sympy

from symluck._symbolic import Held, rebuilt


@dataclass(frozen=True)
class Threshold:
    """A sufficient m, and a simpler expression that is never above it."""

    formula: sympy.Expr
    at_least: sympy.Expr


class Clipped(sympy.Function):
    """Max(value, least), until it is known whether the clipping is ever needed."""


def larger_root(lead: sympy.Expr, a: sympy.Expr, b: sympy.Expr, elementary: bool) -> Threshold:
    """The larger root of lead·x = a ln x + b, or Chatzigeorgiou's bound on it."""
    scale = sympy.factor_terms(a / lead)
    weights: dict[sympy.Expr, sympy.Expr] = defaultdict(lambda: sympy.S.Zero)
    stand_ins = {log: sympy.Dummy() for log in _outer_logs(b) if log != sympy.log(2)}
    rest = b.xreplace(stand_ins)
    for log, stand_in in stand_ins.items():
        weight = rest.diff(stand_in)
        if not weight.has(*stand_ins.values()):
            weights[log] += weight
            rest = rest.xreplace({stand_in: sympy.S.Zero})
    rest = rest.xreplace({stand_in: log for log, stand_in in stand_ins.items()})
    # exp(b/a), with each logarithm in b turned into a power
    groups: dict[sympy.Expr, sympy.Expr] = defaultdict(lambda: sympy.S.One)
    for log, weight in weights.items():
        groups[_tidy(weight / a)] *= log.args[0]
    rest = _tidy(rest / a)
    if rest.has(sympy.log(2)) and not _tidy(rest / sympy.log(2)).has(sympy.log(2)):
        groups[_tidy(rest / sympy.log(2))] *= 2
        rest = sympy.S.Zero
    groups = _merged(groups)
    if elementary:
        groups[sympy.S.One] *= scale / sympy.E
        u = sympy.Add(*(power * sympy.log(base) for power, base in groups.items())) + rest
        u = Clipped(u, sympy.S.Zero)
        return Threshold(scale * (1 + sympy.sqrt(2 * u) + u), scale)
    powers = (_power(1 / base, power) for power, base in groups.items())
    argument = -sympy.Mul(*powers) * rebuilt(sympy.exp, [-rest]) / scale
    return Threshold(-scale * sympy.LambertW(Clipped(argument, -1 / sympy.E), -1, evaluate=False), scale)


def _merged(groups: dict[sympy.Expr, sympy.Expr]) -> dict[sympy.Expr, sympy.Expr]:
    """Fewer powers: x^(d/(d + 1)) is x times x^(-1/(d + 1)), which can join another root of that degree."""
    merged: dict[sympy.Expr, sympy.Expr] = defaultdict(lambda: sympy.S.One)
    for power, base in groups.items():
        rest = _tidy(1 - power)
        if rest != power and rest in groups and sympy.numer(rest) == 1 and power != 0:
            merged[sympy.S.One] *= base
            merged[rest] /= base
        else:
            merged[power] *= base
    return merged


def _power(base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
    # SymPy would spread a root of a fraction over its prime factors.
    if isinstance(exponent, sympy.Rational) and exponent.q > 2:
        return sympy.Pow(base, Held(exponent))
    return rebuilt(sympy.Pow, [base, exponent])


def _outer_logs(expr: Any) -> set[sympy.Expr]:
    if isinstance(expr, sympy.log):
        return {expr}
    return set().union(*map(_outer_logs, expr.args)) if expr.is_Add or expr.is_Mul else set()


def _tidy(expr: sympy.Expr) -> sympy.Expr:
    simple = expr.count_ops() < 40 and not expr.atoms(sympy.Function) - {sympy.log(2)}
    return sympy.factor_terms(sympy.cancel(expr) if simple else expr)
