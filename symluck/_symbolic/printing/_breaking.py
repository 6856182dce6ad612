"""Fitting a formula into the width of a page."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

import sympy
from sympy import Basic, Expr, Symbol
from sympy.concrete.expr_with_limits import ExprWithLimits

from symluck._symbolic._substitution import substitute
from symluck._symbolic.printing._letters import latex_letters, spellings_in
from symluck._symbolic.printing._ordering import in_order
from symluck._symbolic.printing._typesetting import signed, typeset, typeset_term

# Widths are in characters of average size. So many fit the line of a standard article.
LINE = 58
# A part is given a name only if it is wider than this. Its definition is indented.
_NARROWEST_NAMED, _INDENT = 8, 6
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
_WIDTHS |= dict.fromkeys("mMW", 1.7)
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


def rows(lead: str, formula: Basic, taken: set[str], width: float = LINE) -> list[str]:
    """Rows for an alignment, each to follow its &: some text and a formula, then the parts that had to be named.

    The names are chosen outside `taken`, and are added to it.
    """
    spellings, width = spellings_in(formula), width - width_of(lead)
    formula, definitions = abbreviated(formula, taken, width)
    first, *others = _lines(formula, width, spellings)
    found = [f"{lead} {first}".strip(), *others]
    for place, (name, part) in enumerate(reversed(definitions.items())):
        first, *others = _lines(part, width - _INDENT, spellings)
        found += [rf"\qquad \text{{{'and' if place else 'where'} }} {name} = {first}", *others]
    return found


def abbreviated(formula: Basic, taken: set[str], width: float) -> tuple[Basic, dict[Symbol, Expr]]:
    """The formula with a letter for each part that keeps it from fitting the width, and what the letters stand for.

    The letters are chosen outside `taken`, and are added to it.
    """
    spellings = spellings_in(formula)
    in_use = latex_letters(formula) | {symbol.name for symbol in formula.atoms(Symbol)}
    definitions: dict[Symbol, Expr] = {}
    while not _fit(_lines(formula, width, spellings), width):
        name = next((name for name in _NAMES if name not in taken | in_use), None)
        part = _part_to_name(formula, width - _INDENT, spellings)
        if name is None or part is None:
            break
        taken.add(name)
        definitions[Symbol(name)] = part
        formula = substitute(formula, {part: Symbol(name)}, as_written=True)
    return formula, definitions


def _fit(lines: list[str], width: float) -> bool:
    return max(map(width_of, lines)) <= width


def _part_to_name(formula: Basic, width: float, spellings: Mapping[str, str]) -> Expr | None:
    """Of the parts that fit the width, the one whose name saves the most, and of those the outermost."""
    counts = Counter(_parts(formula))
    widths = {part: width_of(typeset(part, spellings)) for part in counts if part != formula}
    fitting = [
        part for part in widths if widths[part] > _NARROWEST_NAMED and _fit(_lines(part, width, spellings), width)
    ]

    def saving(part: Expr) -> float:
        # A sum sheds its brackets too.
        return counts[part] * widths[part] * (2 if part.is_Add else 1)

    return max(fitting, key=saving, default=None)


def _parts(formula: Basic) -> Iterator[Expr]:
    if isinstance(formula, Expr):
        yield formula
    # A part of a sum or an integral may depend on its variable.
    if not isinstance(formula, ExprWithLimits):
        for argument in formula.args:
            yield from _parts(argument)


def _lines(formula: Basic, width: float, spellings: Mapping[str, str]) -> list[str]:
    """A sum is broken before its signs. Anything else stays on one line."""
    one_line = typeset(formula, spellings)
    if not isinstance(formula, sympy.Add) or width_of(one_line) <= width:
        return [one_line]
    first, *others = (typeset_term(term, spellings) for term in in_order(formula))
    lines = [first]
    for term in map(signed, others):
        if width_of(lines[-1] + term) <= width:
            lines[-1] += f" {term}"
        else:
            lines.append(rf"\qquad {term}")
    return lines


def aligned(lines: list[str]) -> str:
    """One row as it is, or several flush left."""
    return lines[0] if len(lines) == 1 else "\\begin{aligned}\n&" + " \\\\\n&".join(lines) + "\n\\end{aligned}"
