"""The symbols of one text: which names stand alone, which have a role, and which would hide a mistake."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

import sympy
from sympy import Expr, Symbol

from symluck._spelling import GREEK, PROSE, SpelledSymbol, name_latex, name_of, spelled
from symluck._symbolic.parsing._syntax import (
    SIDE_BY_SIDE,
    Group,
    Node,
    Power,
    Product,
    base_of,
    children_of,
    descendants,
    items_of,
    unbraced,
)
from symluck._symbolic.parsing.tokens import FUNCTIONS, Function, Name, Source, excerpt

_CONSTANTS = {"e": sympy.E, "pi": sympy.pi}
# These are how SymPy prints its other constants, in plain text and in `latex`.
_PLAIN_CONSTANTS = {**_CONSTANTS, "E": sympy.E}
_LATEX_CONSTANTS = {**_CONSTANTS, **{str(one): one for one in (sympy.EulerGamma, sympy.Catalan, sympy.GoldenRatio)}}


@dataclass(frozen=True)
class Context:
    """What is known about a text before it is read.

    Attributes
    ----------
    sizes
        The candidates for the size, of which the first that occurs is taken.
    target, failure
        The names that have these roles.
    declared
        The names that the user has given a role, and so certainly means.
    known
        The symbols of the bound that the text adds to.
    is_bound
        Whether the text is part of a bound, where a name that hides the size would give a wrong sample size.
    functions
        The functions that it may call.
    """

    sizes: tuple[str, ...]
    target: str
    failure: str
    declared: frozenset[str] = frozenset()
    known: Mapping[str, Symbol] = field(default_factory=dict)
    is_bound: bool = False
    functions: Mapping[str, Function] = field(default_factory=lambda: FUNCTIONS)


def labels_in(bracket: Node) -> list[Name] | None:
    """The names in a bracket such as (h), (Q‖P) or (A(S)). None if it holds anything else."""
    if not (isinstance(bracket, Group) and bracket.is_bracket and bracket.opening == bracket.closing):
        return None
    labels = []
    for item in map(unbraced, items_of(unbraced(bracket.inside))):
        if isinstance(item, Name):
            labels.append(item)
        elif isinstance(item, Product) and len(item.factors) == 2 and item.factors[1].operator == SIDE_BY_SIDE:
            head, inner = item.factors[0].node, labels_in(item.factors[1].node)
            if not isinstance(head, Name) or inner is None:
                return None
            labels += [head, *inner]
        else:
            return None
    return labels


def _names_that_stand_alone(tree: Node) -> Iterator[Name]:
    """The names that are certainly numbers: not before a bracket, and not the labels in one that follows a name."""
    pending = [tree]
    while pending:
        node = pending.pop()
        children = list(children_of(node))
        if isinstance(node, Name):
            yield node
        elif isinstance(node, Product):
            for left, right in pairwise(node.factors):
                bracket = base_of(right.node)
                is_bracket = isinstance(bracket, Group) and bracket.is_bracket and right.operator == SIDE_BY_SIDE
                if is_bracket and isinstance(base_of(left.node), Name):
                    _replace_by_exponent(children, left.node)
                    if labels_in(bracket):
                        _replace_by_exponent(children, right.node)
        pending += children


def _replace_by_exponent(nodes: list[Node], node: Node) -> None:
    nodes.remove(node)
    if isinstance(node, Power):
        nodes.append(node.exponent)


class Scope:
    """The symbols of one syntax tree."""

    def __init__(self, tree: Node, source: Source, context: Context) -> None:
        self.source, self.context = source, context
        alone = list(_names_that_stand_alone(tree))
        self._alone = {name.identity for name in alone}
        self._present = {name.name for name in alone} | context.known.keys()
        size = next((size for size in context.sizes if size in self._present), None)
        self.sizes = {size} if size else set(context.sizes)
        self._bases = {base_of(node) for node in descendants(tree) if isinstance(node, Power)}
        self._first_occurrences: dict[str, Name] = {}
        # The variables of the sums and integrals around the part that is being read.
        self.variables: list[str] = []

    def has_role(self, name: str) -> bool:
        return name in self.sizes or name in (self.context.target, self.context.failure)

    def stands_alone(self, name: Name) -> bool:
        """Whether the name is used as a number somewhere."""
        return name.identity in self._alone or (name.is_bare and name.name in self.variables)

    def constant(self, name: Name) -> Expr | None:
        if not name.is_bare or name.name in self.context.known or name.name in self.context.declared:
            return None
        return (_LATEX_CONSTANTS if self.source.is_latex else _PLAIN_CONSTANTS).get(name.name)

    def symbol(self, name: Name) -> Expr:
        """The constant or the symbol that a name stands for. A symbol has no assumptions yet."""
        if (constant := self.constant(name)) is not None:
            return constant
        if name.is_operator and name.is_script:
            problem = "an expectation or a probability has no value that can be computed. Write one letter for it."
            raise self.source.error(name, problem)
        if self.source.is_latex and name.is_bare and name.name in PROSE:
            raise self.source.error(name, "a formula cannot hold prose. Give conditions apart from it.")
        self.require_no_hidden_dependence(name, name)
        if self.context.is_bound and not self.source.is_latex:
            self._require_one_word(name)
        first = self._first_occurrences.setdefault(name.name, name)
        if first.identity != name.identity:
            raise self._clash(name, self.source.typed(first))
        known = self.context.known.get(name.name)
        if known is not None and name.text not in ("", known.text if isinstance(known, SpelledSymbol) else ""):
            raise self._clash(name, known.text if isinstance(known, SpelledSymbol) else known.name)
        # This is how rhat prints, so what is printed reads back as it was.
        if name.name == "Rhat" and re.sub(r"[{}\s]", "", name.latex) == r"\hatR" and self._is_free("rhat", "Rhat"):
            return spelled("rhat", name_latex("rhat"))
        return spelled(first.name, first.latex, first.text)

    def _is_free(self, name: str, other: str) -> bool:
        """Whether a symbol may take this name in place of its other one."""
        is_taken = name in self._present and name not in self.context.known
        return not is_taken and other not in self.context.known and other not in self.context.declared

    def _clash(self, name: Name, other: str) -> Exception:
        problem = f"this and {excerpt(other)} would both be named {name.name}. Write another letter for one of them."
        return self.source.error(name, problem)

    def require_no_hidden_dependence(self, part: Name, whole: Name) -> None:
        """Refuse a name whose subscript shows that it is not a constant. `part` is the name or one of its arguments."""
        for subscript in part.subscripts:
            if subscript in self.variables:
                problem = f"this changes with {subscript}, in a way that is not given. Write it as a formula."
                raise self.source.error(whole, problem)
            is_meant = whole.name in self.context.declared or whole.name in self.context.known
            if self.context.is_bound and subscript in self.sizes and not is_meant:
                raise self.source.error(
                    whole,
                    f"{whole.name} depends on the size {subscript}, and would be taken for a constant. Write it as a "
                    f'formula in {subscript} or, if it is measured on the sample, pass observed="{whole.name}".',
                )

    def _require_one_word(self, name: Name) -> None:
        """Refuse a word that is likely to be several symbols run together, as in exp(-2nt^2) or logn."""
        word = name.stem
        if not name.is_word or word == "KL" or name.name in self.context.declared or name.name in self.context.known:
            return
        if len(word) == 2 and word.isalpha():
            is_suspect = name in self._bases or any(one in self.sizes or one in self._present for one in word)
            parts = list(word) if is_suspect else []
        else:
            splits = ([word[:place], word[place:]] for place in range(1, len(word)))
            parts = next((split for split in splits if self._are_run_together(*split)), [])
        if parts:
            apart = " ".join(parts) + self.source.typed(name)[len(word) :]
            problem = f"it could be one name, or {excerpt(apart)}. Write a space between symbols, or use another name."
            raise self.source.error(name, problem)

    def _are_run_together(self, first: str, second: str) -> bool:
        if first in ("ln", "log", "sqrt"):
            return len(second) == 1 or name_of(second) in GREEK
        return any(one in self.sizes and name_of(other) in GREEK for one, other in ((first, second), (second, first)))
