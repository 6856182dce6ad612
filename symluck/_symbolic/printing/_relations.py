"""Formulas as plain text and as LaTeX, in the engine's notation."""

from typing import Any

from symluck._symbolic._relations import divisibility
from symluck._symbolic.printing._formulas import condition_latex, condition_text, formula_latex, formula_text
from symluck._text import printable

LATEX_SIGNS = {"==": "=", "!=": r"\ne", "<=": r"\le", ">=": r"\ge", "<": "<", ">": ">"}


def plain_sign(sign: str) -> str:
    return "=" if sign == "==" else sign


def plain(formula: Any) -> str:
    if not formula.is_Relational:
        return printable(formula_text(formula))
    if divisibility(formula):
        return printable(condition_text(formula))
    return f"{plain(formula.lhs)} {plain_sign(formula.rel_op)} {plain(formula.rhs)}"


def latex(formula: Any) -> str:
    if not formula.is_Relational:
        return formula_latex(formula)
    if divisibility(formula):
        return condition_latex(formula)
    return f"{latex(formula.lhs)} {LATEX_SIGNS[formula.rel_op]} {latex(formula.rhs)}"
