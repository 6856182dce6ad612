"""Formulas and conditions as a person would write them: with log2, long numbers kept short, and names escaped."""

import re
from typing import Any

import sympy
from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

from symluck._symbolic._held import Held
from symluck._symbolic._relations import divisibility
from symluck._text import printable, words_latex
from symluck.numerics.arithmetic import format_number

_LONG_BITS = 40


class _BinaryLog(sympy.Function):
    """log2, for display only."""

    def _sympystr(self, printer: Any) -> str:
        return f"log2({printer._print(self.args[0])})"

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        return rf"\log_2{f'^{{{exp}}}' if exp else ''}\left({printer._print(self.args[0])}\right)"


class _Root(sympy.Function):
    """A square root that stays whole, for display only."""

    def _sympystr(self, printer: Any) -> str:
        return f"sqrt({printer._print(self.args[0])})"

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        return rf"\sqrt{{{printer._print(self.args[0])}}}" + (f"^{{{exp}}}" if exp else "")


class _Text(StrPrinter):
    def _print_Integer(self, expr: Any) -> str:
        return format_number(expr) if expr.p.bit_length() > 10_000 else str(expr.p)

    def _print_Rational(self, expr: Any) -> str:
        return "/".join(self._print_Integer(sympy.Integer(part)) for part in (expr.p, expr.q)[: 1 + (expr.q != 1)])

    def _print_Symbol(self, expr: Any) -> str:
        return printable(expr.name)


class _Latex(LatexPrinter):
    def _print_Rational(self, expr: Any) -> str:
        long = max(abs(expr.p), expr.q).bit_length() > _LONG_BITS
        return Held(expr)._latex(self) if long else LatexPrinter._print_Rational(self, expr)

    def _print_Symbol(self, expr: Any, style: str = "plain") -> str:
        if expr.name in _SYMBOL_NAMES:
            return _SYMBOL_NAMES[expr.name]
        plain = re.fullmatch(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*", expr.name)
        return super()._print_Symbol(expr, style) if plain else words_latex(expr.name)

    def _print_Dummy(self, expr: Any) -> str:
        return self._print_Symbol(expr)


_TEXT: Any = _Text
_LATEX: Any = _Latex
_SYMBOL_NAMES = {"rhat": r"\hat{R}", "epsilon": r"\varepsilon", "KL": r"\mathrm{KL}", "l1": r"\lVert\alpha\rVert_1"}


def _as_written(expr: Any) -> Any:
    """Undo what SymPy does to a formula: log(x)/log(2) is one function again, and a product of roots one root.

    Nothing is evaluated on the way, as SymPy could hang on the numbers.
    """
    if not expr.args or isinstance(expr, sympy.Sum | sympy.Product):
        return expr
    roots = [arg for arg in expr.args if expr.is_Mul and arg.is_Pow and abs(arg.exp) == sympy.S.Half]
    if len(roots) > 1:
        number, rest = sympy.Mul(*(arg for arg in expr.args if arg not in roots)).as_coeff_Mul()
        inside = abs(number) if any(root.is_number for root in roots) else 1
        radicand = sympy.Mul(inside**2, *(root.base ** (2 * root.exp) for root in roots))
        return sympy.Mul(number / inside, _as_written(rest), _Root(_as_written(radicand)))
    args = [_as_written(arg) for arg in expr.args]
    reciprocal = 1 / sympy.log(2)
    logs = [arg for arg in args if isinstance(arg, sympy.log)]
    if expr.is_Mul and reciprocal in args and len(logs) == 1:
        return sympy.Mul(*(_BinaryLog(arg.args[0]) if arg is logs[0] else arg for arg in args if arg != reciprocal))
    if args == list(expr.args):
        return expr
    ordinary = expr.is_Add or expr.is_Mul or isinstance(expr, sympy.Tuple)
    return expr.func(*args) if ordinary else expr.func(*args, evaluate=False)


def plain_text(expr: Any) -> str:
    """The expression in SymPy's own syntax, however long its numbers are."""
    return _TEXT().doprint(expr)


def formula_text(expr: Any) -> str:
    """The expression for a terminal."""
    return plain_text(_as_written(expr))


def formula_latex(expr: Any) -> str:
    """The expression for a paper or a notebook."""
    return _LATEX({"ln_notation": True}).doprint(_as_written(expr))


def condition_text(relation: Any) -> str:
    """One condition for a terminal."""
    if parts := divisibility(relation):
        value, step = map(formula_text, parts)
        return f"{value} is whole" if step == "1" else f"{value} is a multiple of {step}"
    if isinstance(relation, sympy.Eq | sympy.Ne):
        return f"{formula_text(relation.lhs)} {relation.rel_op} {formula_text(relation.rhs)}"
    return formula_text(relation)


def condition_latex(relation: Any) -> str:
    """One condition as mathematics."""
    if parts := divisibility(relation):
        value, step = map(formula_latex, parts)
        return rf"{value} \in {'' if step == '1' else step}\mathbb{{Z}}"
    return formula_latex(relation)
