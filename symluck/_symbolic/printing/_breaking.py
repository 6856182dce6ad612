"""Fitting a formula into the width of a page."""

import re
from collections.abc import Iterator
from typing import Any

import sympy

from symluck._symbolic._substitution import substitute
from symluck._symbolic.printing._typesetting import in_order, typeset

# Widths are in characters of average size. So many fit the line of a standard article.
LINE = 58
_NAMES = "ABCDFGHJKLMNPQSTUVWXYZ"
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")
_WIDTHS = {
    r"\ln": 1.8,
    r"\log": 2.6,
    r"\exp": 3,
    r"\max": 3.8,
    r"\min": 3.4,
    r"\sqrt": 1.8,
    r"\binom": 2.6,
    r"\frac": 0.6,
}
_WIDTHS |= dict.fromkeys(("+", "-", "=", "<", ">", r"\le", r"\ge", r"\sum", r"\prod", r"\int"), 2.1)
_WIDTHS |= dict.fromkeys(
    (r"\left", r"\right", r"\hat", r"\text", r"\mathrm", r"\operatorname", r"\limits", "^", "_"), 0.1
)


def width_of(latex: str) -> float:
    """About how wide some mathematics is set."""

    def group(tokens: Iterator[str]) -> float:
        width = 0.0
        for token in tokens:
            if token == "}":
                break
            width += group(tokens) if token == "{" else _WIDTHS.get(token, 1)
            if token in (r"\frac", r"\binom"):
                width += max([group(tokens) if next(tokens, "") == "{" else 1 for _ in range(2)])
        return width

    return group(iter(_TOKEN.findall(latex)))


def broken(expr: Any, width: float, taken: set[str]) -> tuple[list[str], list[tuple[Any, list[str]]]]:
    """The formula in lines of at most this width, and the lines of each part that had to be given a name.

    The names are chosen outside `taken`, and are added to it.
    """
    named = []
    while max(map(width_of, lines := _lines(expr, width))) > width:
        parts = [part for part in dict.fromkeys(_parts(expr)) if width_of(typeset(part)) > 10 and part != expr]
        free = [name for name in _NAMES if name not in taken]
        fitting = [part for part in parts if max(map(width_of, _lines(part, width - 6))) <= width - 6]
        if not (fitting and free):
            break
        # The part whose name saves the most, and of those the outermost.
        part = max(fitting, key=lambda one: expr.count(one) * width_of(typeset(one)) * (1 + one.is_Add))
        taken.add(free[0])
        named.append((symbol := sympy.Symbol(free[0]), _lines(part, width - 6)))
        expr = substitute(expr, {part: symbol}, as_written=True)
    return lines, named[::-1]


def _parts(expr: Any) -> Iterator[Any]:
    if isinstance(expr, sympy.Expr):
        yield expr
    # A part of a sum or an integral may depend on its variable.
    for arg in () if hasattr(expr, "limits") else expr.args:
        yield from _parts(arg)


def _lines(expr: Any, width: float) -> list[str]:
    """A sum is broken before its signs. Anything else stays whole."""
    whole = typeset(expr)
    if not expr.is_Add or width_of(whole) <= width:
        return [whole]
    first, *others = map(typeset, in_order(expr))
    lines = [first]
    for term in others:
        signed = f"- {term[1:]}" if term[0] == "-" else f"+ {term}"
        lines[-1:] = (
            [f"{lines[-1]} {signed}"] if width_of(lines[-1] + signed) <= width else [lines[-1], rf"\qquad {signed}"]
        )
    return lines


def rows(lead: str, expr: Any, taken: set[str], width: float = LINE) -> list[str]:
    """Rows for an alignment, each to follow its &: some text and a formula, then the names that this needed."""
    lines, named = broken(expr, width - width_of(lead), taken)
    found = [f"{lead} {lines[0]}".strip(), *lines[1:]]
    for place, (symbol, own) in enumerate(named):
        found += [rf"\qquad \text{{{'and' if place else 'where'} }} {typeset(symbol)} = {own[0]}", *own[1:]]
    return found


def aligned(lines: list[str]) -> str:
    """One row as it is, or several flush left."""
    return lines[0] if len(lines) == 1 else "\\begin{aligned}\n&" + " \\\\\n&".join(lines) + "\n\\end{aligned}"
