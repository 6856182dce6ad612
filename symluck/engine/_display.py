"""A whole bound for display: the inequality, its conditions in brief, and what it rests on."""

from collections.abc import Callable, Iterable
from typing import Any

import sympy

from symluck._symbolic import divisibility
from symluck._symbolic.printing import LINE, aligned, condition_text, formula_latex, formula_text, rows, width_of
from symluck._text import inert_latex, notebook_text, words_latex

_INEQUALITIES = (sympy.Ge, sympy.Gt, sympy.Le, sympy.Lt)


def _in_brief(
    conditions: Iterable[Any], formula: Callable[[Any], str], condition: Callable[[Any], str], signs: tuple[str, str]
) -> tuple[list[str], list[str]]:
    """Each symbol's tightest numerical ends as one chain, then the other conditions; and apart, the whole symbols."""
    ends: dict[sympy.Symbol, dict[int, tuple[sympy.Expr, bool]]] = {}
    others, wholes = [], []
    for relation in conditions:
        parts = divisibility(relation)
        sides: Any = (relation.gts, relation.lts) if isinstance(relation, _INEQUALITIES) else ()
        side = next((s for s in (1, -1) if sides and sides[::s][0].is_Symbol and sides[::s][1].is_Number), 0)
        if parts and parts[0].is_Symbol and parts[1] == 1:
            wholes.append(formula(parts[0]))
        elif side:
            symbol, number = sides[::side]
            new = (side * number, isinstance(relation, sympy.Gt | sympy.Lt))
            known = ends.setdefault(symbol, {})
            known[side] = max(known.get(side, new), new)
        else:
            others.append(condition(relation))
    chains = []
    for symbol, known in ends.items():
        left = f"{formula(known[1][0])} {signs[known[1][1]]} " if 1 in known else ""
        right = f" {signs[known[-1][1]]} {formula(-known[-1][0])}" if -1 in known else ""
        chains.append(left + formula(symbol) + right)
    return chains + others, wholes


def conditions_text(conditions: Iterable[Any]) -> str:
    """Conditions on one line, for a terminal."""
    relations, wholes = _in_brief(conditions, formula_text, condition_text, ("<=", "<"))
    return "; ".join(part for part in (", ".join(relations), wholes and f"whole {', '.join(wholes)}") if part)


def conditions_latex(conditions: Iterable[Any]) -> str:
    """Conditions on one line, as mathematics."""
    relations, wholes = _in_brief(conditions, formula_latex, formula_latex, (r"\le", "<"))
    return r",\quad ".join([*relations, *([rf"{', '.join(wholes)} \text{{ whole}}"] if wholes else [])])


def _left_side(bound: Any) -> str:
    return {"risk": "R", "probability": r"\Pr"}.get(bound.quantity) or words_latex(bound.quantity)


def inequality_latex(bound: Any) -> str:
    """What a bound says, as mathematics."""
    return rf"{_left_side(bound)} \le {formula_latex(bound.expr)}"


def statement_latex(bound: Any) -> str:
    """A bound with its conditions, assumptions and source, as one formula."""
    words = (bound.name, *bound.assumptions, bound.source)
    name, *notes = (words_latex(text) for text in words)
    lines = (rf"{name}\colon\quad \displaystyle {inequality_latex(bound)}", conditions_latex(bound.conditions), *notes)
    return r"$\begin{array}{l} " + r" \\ ".join(line for line in lines if line) + r" \end{array}$"


def statement_markdown(bound: Any) -> str:
    """The same for a notebook, where words can wrap."""
    source = f" ({notebook_text(bound.source)})" if bound.source else ""
    parts = [f"**{notebook_text(bound.name)}**{source}", f"$${inert_latex(inequality_latex(bound))}$$"]
    if bound.conditions:
        parts.append(f"for ${inert_latex(conditions_latex(bound.conditions))}$.")
    if "d" in bound.meanings:
        parts.append(f"$d$ is {notebook_text(bound.meanings['d'])}.")
    if bound.assumptions:
        parts.append(f"Assumes: {'; '.join(map(notebook_text, bound.assumptions))}.")
    return "\n\n".join(parts)


def with_cases(formula: Any, lead: str = "", conditions: Iterable[Any] = ()) -> str:
    """A formula that fits a page. A case that is infinite gives way to the condition under which the other holds."""
    needs = list(conditions)
    if isinstance(formula, sympy.Piecewise) and len(formula.args) == 2 and formula.args[1].args[0] is sympy.oo:
        formula, needs = formula.args[0].args[0], [*sympy.ordered(sympy.And.make_args(formula.args[0].args[1])), *needs]
    lines = rows(lead, formula, {str(symbol) for symbol in formula.atoms(sympy.Symbol)} | {"R"})
    for place, need in enumerate(map(formula_latex, needs)):
        words = rf"\quad \text{{for }} {need}" if place == 0 else rf"\ {need}"
        fits = width_of(lines[-1] + words) <= LINE
        lines[-1] += "," * (place > 0)
        lines[-1:] = [f"{lines[-1]} {words}"] if fits else [lines[-1], rf"\quad {words}"]
    return aligned(lines)


def bound_latex(bound: Any) -> str:
    """What a bound says, with the conditions that are not just that a count is whole, to fit a page."""
    stated = (condition for condition in bound._declared if not divisibility(condition))
    return with_cases(bound.expr, rf"{_left_side(bound)} \le", stated)
