"""How the probabilities and counts in a derivation are written for a reader.

The checker sees an undefined function such as Fail_8(m, d, delta, epsilon), and knows only that it is not negative.
A reader sees what it stands for, P(R > ε, R̂ = 0, ω ≤ 2ᵈ), and is told what each letter means.
"""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from sympy import Expr, Function, Symbol, preorder_traversal, sympify
from sympy.core.function import AppliedUndef

from symluck._symbolic import Formula, substitute

_WRITTEN: dict[Any, tuple[Sequence[Symbol], Formula]] = {}


class Notation(Expr):
    """A piece of notation with formulas in its gaps. It is only ever printed."""

    is_commutative = True
    is_number = False
    text: ClassVar[str]
    latex: ClassVar[str]
    meaning: ClassVar[str] = ""
    args: Any

    def __new__(cls, *parts: object) -> Any:
        return super().__new__(cls, *(sympify(part, strict=True) for part in parts))

    def _sympystr(self, printer: Any) -> str:
        return self.text % tuple(map(printer._print, self.args))

    def _latex(self, printer: Any) -> str:
        return self.latex % tuple(map(printer._print, self.args))


class Probability(Notation):
    """The probability that all its arguments hold."""

    def _sympystr(self, printer: Any) -> str:
        clauses = (
            f"{printer._print(one.lhs)} = {printer._print(one.rhs)}" if one.is_Equality else printer._print(one)
            for one in self.args
        )
        return f"P({', '.join(clauses)})"

    def _latex(self, printer: Any) -> str:
        clauses = r",\ ".join(map(printer._print, self.args))
        return rf"P\left({clauses}\right)"


def notation(text: str, latex: str, meaning: str = "") -> Any:
    """New notation, with %s for each gap. `meaning` is a clause for the glossary, such as "R is the risk"."""
    return type("Notation", (Notation,), {"text": text, "latex": latex, "meaning": meaning})


def quantity(name: str, arguments: Sequence[Symbol], written_as: Formula) -> Any:
    """An undefined function of these arguments, which is printed as `written_as`. Pickles and JSON hold the name."""
    function = Function(name, nonnegative=True)
    _WRITTEN[function] = arguments, written_as
    return function


def event(name: str, arguments: Sequence[Symbol], *clauses: Formula) -> Any:
    """The probability that all the clauses hold, as a `quantity`."""
    return quantity(name, arguments, Probability(*clauses))


def written(formula: Formula) -> Formula:
    """The formula with each declared quantity in the reader's notation."""
    replacements = {}
    for applied in formula.atoms(AppliedUndef):
        arguments, form = _WRITTEN.get(applied.func, ((), None))
        if form is not None and len(arguments) == len(applied.args):
            replacements[applied] = substitute(form, dict(zip(arguments, applied.args, strict=True)), as_written=True)
    return substitute(formula, replacements, as_written=True)


def glossary(formulas: Iterable[Formula]) -> list[str]:
    """What the notation in these formulas means, in the order of first use."""
    nodes: Iterable[Any] = (node for formula in formulas for node in preorder_traversal(written(formula)))
    return list(dict.fromkeys(node.meaning for node in nodes if isinstance(node, Notation) and node.meaning))
