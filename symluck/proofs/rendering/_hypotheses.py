"""A derivation's hypotheses for display: irrelevant and implied ones are omitted, and similar ones are grouped."""

from collections.abc import Callable, Sequence

from sympy import Basic, Dummy, Mod, Symbol, count_ops

from symluck._prover import Hypotheses, definitions_among, relevant_conditions
from symluck._symbolic import Relation, assumption_conditions, integrality, relation, substitute, variables
from symluck.numerics.arithmetic import with_flint_lock

_PLACEHOLDER = Symbol("AnySymbol")


@with_flint_lock
def displayed_hypotheses(
    hypotheses: Sequence[Relation], statement: Relation, claims: Sequence[Relation]
) -> list[Relation]:
    """The hypotheses that are relevant to a statement or its proof, with the declared signs of their symbols.

    The checker assumes the signs too. A hypothesis is omitted only if it follows from the remaining ones, or shares no
    symbol with them.
    """
    connected = {one for formula in (statement, *claims) for one in relevant_conditions(hypotheses, formula)}
    stated = [one for one in hypotheses if one in connected or not variables(one)]
    symbols = variables(statement, *stated)
    kept = list(dict.fromkeys([*(one for symbol in symbols for one in assumption_conditions(symbol, symbol)), *stated]))
    # A symbol's declared sign must not be used to prove that same sign.
    without_assumptions = {symbol: Dummy(real=True) for symbol in symbols}
    definitions = definitions_among(stated)
    simple = [one for one in kept if is_simple_bound(one) or _is_divisibility(one)]
    for one in simple:
        others = [other for other in simple if other != one and other in kept]
        claim = substitute(substitute(one, definitions, as_written=True), without_assumptions, as_written=True)
        if Hypotheses(substitute(other, without_assumptions, as_written=True) for other in others).holds(claim):
            kept.remove(one)
    return kept


@with_flint_lock
def essential_hypotheses(hypotheses: Sequence[Relation], statement: Relation) -> list[Relation]:
    """The hypotheses for a proposition, with the declared signs of their symbols and with definitions written out.

    A hypothesis is omitted only if it follows from the remaining ones.
    """
    definitions = definitions_among(hypotheses)

    def written_out(condition: Relation) -> Relation:
        while not definitions.keys().isdisjoint(condition.free_symbols):
            condition = substitute(condition, definitions, as_written=True)
        return _with_number_on_the_right(condition)

    stated = [one for one in hypotheses if not (one.rel_op == "==" and definitions.get(one.lhs) == one.rhs)]
    symbols = variables(statement, *hypotheses)
    signs = [one for symbol in symbols for one in assumption_conditions(symbol, symbol)]
    kept = list(dict.fromkeys(map(written_out, [*signs, *stated])))
    # A symbol's declared sign must not be used to prove that same sign.
    without_assumptions = {symbol: Dummy(real=True) for symbol in symbols}
    for one in sorted(kept, key=count_ops, reverse=True):
        claims = [one, *(other for other in kept if other != one)]
        if is_simple_bound(one) and one.rhs.is_number:
            simple = (claim for claim in claims if is_simple_bound(claim) or _is_divisibility(claim))
            claims = [substitute(claim, without_assumptions, as_written=True) for claim in simple]
        if not _is_divisibility(one) and Hypotheses(claims[1:]).holds(claims[0]):
            kept.remove(one)
    return kept


def _with_number_on_the_right(condition: Relation) -> Relation:
    if condition.rhs.is_number or not condition.lhs.is_number:
        return condition
    return condition.reversed


def is_simple_bound(condition: Relation) -> bool:
    """Whether it compares a symbol with a number or with another symbol."""
    return condition.rel_op in ("<", "<=", ">", ">=") and condition.lhs.is_Symbol and condition.rhs.is_Atom


def _is_divisibility(condition: Relation) -> bool:
    return isinstance(condition.lhs, Mod) and condition.lhs.args[0].is_Symbol


def grouped(conditions: Sequence[Relation], show: Callable[[Basic], str], integer: str) -> list[str]:
    """Conditions in a short form, as in "d, m integer" and "0 < delta <= 1".

    `show` prints a formula, and `integer` is the text that follows the symbols that are integers.
    """
    lower = {one.lhs: one for one in conditions if is_simple_bound(one) and one.rel_op in (">", ">=")}
    upper = {
        one.lhs: one for one in conditions if is_simple_bound(one) and one.rel_op in ("<", "<=") and one.lhs in lower
    }
    placeholder = show(_PLACEHOLDER)
    # Each printed condition, and the symbols that share it if it has a placeholder.
    subjects: dict[str, list[str]] = {}
    for one in conditions:
        subject = one.lhs.args[0] if _is_divisibility(one) else one.lhs
        if subject in upper and one == lower[subject]:
            continue
        if one == upper.get(subject):
            low = lower[subject]
            start = show(relation(low.rhs, "<" if low.rel_op == ">" else "<=", _PLACEHOLDER))
            subjects[start.replace(placeholder, show(one))] = []
        elif subject.is_Symbol and one == integrality(subject):
            subjects.setdefault(placeholder + integer, []).append(show(subject))
        elif subject.is_Symbol and one.rhs.is_Number and variables(one) == [subject]:
            form = show(substitute(one, {subject: _PLACEHOLDER}, as_written=True))
            subjects.setdefault(form, []).append(show(subject))
        else:
            subjects[show(one)] = []
    return [form.replace(placeholder, ", ".join(names)) for form, names in subjects.items()]
