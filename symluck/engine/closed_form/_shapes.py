"""Taking an expression apart by how it depends on one symbol m."""

from collections import defaultdict
from typing import Any

import sympy

from symluck._symbolic import rebuilt

Terms = dict[tuple[sympy.Expr, sympy.Expr], sympy.Expr]


def split_logs(expr: Any, m: sympy.Symbol) -> Any:
    """Each logarithm of a product as a sum, with everything free of m left in one logarithm."""
    if not (expr.has(sympy.log) and expr.has(m)) or isinstance(expr, sympy.Sum | sympy.Product):
        return expr
    if isinstance(expr, sympy.log):
        return log_of(split_logs(expr.args[0], m), m)
    return rebuilt(expr.func, [split_logs(arg, m) for arg in expr.args])


def log_of(expr: Any, m: sympy.Symbol) -> sympy.Expr:
    if isinstance(expr, sympy.exp):
        return expr.args[0]
    if expr.is_Add and (common := sympy.factor_terms(expr)).is_Mul and not common.is_polynomial(m):
        return log_of(common, m)
    if expr.is_Pow and expr.has(m):
        return expr.exp * log_of(expr.base, m)
    if expr.is_Mul and expr.has(m):
        fixed = expr.as_independent(m, as_Add=False)[0]
        if not fixed.could_extract_minus_sign():
            return sympy.log(fixed) + sympy.Add(*(log_of(factor, m) for factor in expr.args if factor.has(m)))
    return sympy.log(expr)


def terms_of(expr: sympy.Expr, m: sympy.Symbol) -> Terms:
    """The coefficient of each m^power · rest, where rest is whatever else depends on m."""
    opaque = {part: sympy.Dummy() for part in _opaque_parts(expr, m)}
    reveal = {stand_in: part for part, stand_in in opaque.items()}
    terms: Terms = defaultdict(lambda: sympy.S.Zero)
    for term in sympy.Add.make_args(sympy.expand(expr.xreplace(opaque), power_exp=False, power_base=False, log=False)):
        coefficient, moving = term.as_independent(m, *reveal, as_Add=False)
        power, rest = sympy.S.Zero, sympy.S.One
        for factor in sympy.Mul.make_args(moving):
            base, exponent = factor.as_base_exp()
            power, rest = (power + exponent, rest) if base == m else (power, rest * factor)
        terms[power, rest.xreplace(reveal)] += coefficient
    return {key: sympy.factor_terms(value) for key, value in terms.items() if value != 0}


def _opaque_parts(expr: Any, m: sympy.Symbol) -> set[sympy.Expr]:
    if not expr.has(m) or expr == m or (expr.is_Pow and expr.base == m and not expr.exp.has(m)):
        return set()
    if expr.is_Add or expr.is_Mul or (expr.is_Pow and expr.exp.is_Integer and 0 < expr.exp <= 4):
        return set().union(*(_opaque_parts(arg, m) for arg in expr.args))
    return {expr}
