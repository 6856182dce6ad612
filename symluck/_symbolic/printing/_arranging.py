"""Undoing what SymPy does to a formula, for display: log2 is one function again, and a product of roots one root.

Nothing is evaluated on the way, as SymPy could hang on the numbers.
"""

from typing import overload

import sympy
from sympy import Basic, Expr
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.core.expr import AtomicExpr
from sympy.printing.printer import Printer

from symluck._symbolic._unevaluated import UnevaluatedRational
from symluck.numerics.arithmetic import format_number

_LN_2 = sympy.log(2)
_LONGEST_DENOMINATOR_BITS, _LONGEST_DECIMAL = 39, 8


class BinaryLog(sympy.Function):
    """log2, for display only."""


class Root(sympy.Function):
    """A square root that SymPy does not split, for display only."""


class Decimal(UnevaluatedRational):
    """A positive rational that prints in decimals."""

    def _sympystr(self, printer: Printer) -> str:
        return format_number(self._stands_for)


class Euler(AtomicExpr):
    """The number e, for display only. SymPy would turn its powers into calls of exp."""

    is_number = is_commutative = is_positive = True

    def _eval_evalf(self, prec: int) -> Expr:
        return sympy.E._eval_evalf(prec)

    def _sympystr(self, printer: Printer) -> str:
        return "E"

    def _latex(self, printer: Printer) -> str:
        return "e"


def _reads_best_in_decimals(number: sympy.Rational) -> bool:
    """True of 4.57, and not of 1/20, 3/4 or 7/30."""
    if number.q == 1 or abs(number.p) == 1 or max(abs(number.p), number.q) <= 9:
        return False
    if number.q.bit_length() > _LONGEST_DENOMINATOR_BITS:
        return False
    text = format_number(abs(number))
    return "/" not in text and len(text) <= _LONGEST_DECIMAL


@overload
def arranged(expr: Expr) -> Expr: ...
@overload
def arranged(expr: Basic) -> Basic: ...
def arranged(expr: Basic) -> Basic:
    """The same formula, in the form in which it is to be printed."""
    if isinstance(expr, sympy.Rational) and _reads_best_in_decimals(expr):
        return Decimal(expr) if expr.p > 0 else -Decimal(-expr)
    if not expr.args:
        return expr
    if isinstance(expr, sympy.exp) and expr.args[0].is_Rational:
        return sympy.Pow(Euler(), expr.args[0])
    if isinstance(expr, sympy.log) and len(expr.args) == 2:
        return arranged(sympy.log(expr.args[0]) / sympy.log(expr.args[1]))
    if isinstance(expr, ExprWithLimits):
        return expr.func(arranged(expr.function), *expr.limits) if expr.free_symbols else expr
    if isinstance(expr, sympy.Mul):
        return _with_one_root(expr) or _with_binary_logarithms(expr)
    args = [arranged(arg) for arg in expr.args]
    if isinstance(expr, sympy.Pow) and expr.exp.is_Rational:
        args[1] = expr.exp
    if args == list(expr.args):
        return expr
    evaluates = isinstance(expr, sympy.Function | sympy.Pow | sympy.Max | sympy.Min | sympy.Rel)
    return expr.func(*args, evaluate=False) if evaluates else expr.func(*args)


def _with_one_root(product: sympy.Mul) -> Expr | None:
    """2·√2·√d/√m as √(8d/m), or None if there are not several roots."""
    powers = (arg for arg in product.args if isinstance(arg, sympy.Pow | sympy.exp))
    roots = [power for power in powers if power.exp in (sympy.S.Half, -sympy.S.Half)]
    if len(roots) < 2:
        return None
    number, rest = sympy.Mul(*(arg for arg in product.args if arg not in roots)).as_coeff_Mul()
    inside = abs(number) if any(root.is_number for root in roots) else sympy.S.One
    radicand = sympy.Mul(inside**2, *(root.base ** (2 * root.exp) for root in roots))
    return sympy.Mul(arranged(number / inside), arranged(rest), Root(arranged(radicand)))


def _with_binary_logarithms(product: sympy.Mul) -> Expr:
    """Each division by ln 2 goes with a logarithm, or with a bracket of them."""
    factors = list(product.args)
    for position, scale in enumerate(product.args):
        if isinstance(scale, sympy.Pow) and scale.base == _LN_2 and scale.exp.is_Integer and scale.exp < 0:
            divisions = -scale.exp
            for place, factor in enumerate(factors):
                if divisions and (in_bits := _in_bits(factor)) is not None:
                    factors[place] = in_bits
                    divisions -= 1
            factors[position] = _LN_2**-divisions
    # SymPy would multiply a number into a sum.
    return sympy.Mul(*map(arranged, factors), evaluate=len(factors) > 2 or not factors[-1].is_Add)


def _in_bits(factor: Expr) -> Expr | None:
    """The factor divided by ln 2, if it is a logarithm, or a sum with one logarithm in each term."""
    terms = []
    for term in sympy.Add.make_args(factor):
        logarithms = [part for part in sympy.Mul.make_args(term) if isinstance(part, sympy.log)]
        if len(logarithms) != 1 or len(logarithms[0].args) != 1:
            return None
        terms.append(term / logarithms[0] * BinaryLog(logarithms[0].args[0]))
    return sympy.Add(*terms)
