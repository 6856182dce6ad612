"""The engine's interface to the prover: what follows from a set of conditions.

Each question is put with only the conditions that are connected to it by shared symbols, and with a small work limit.
The expressions in it are assumed to be defined. Answers are cached. False means "not proved", and never "false".
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

import sympy
from sympy import Basic, Expr
from sympy.logic.boolalg import Boolean

from symluck._prover._attempts import Unproved, attempt
from symluck._prover._queries import Options, prover_for
from symluck._symbolic import Relation, as_nonnegative, integrality, relation
from symluck.numerics.arithmetic import charge_work, with_flint_lock

_Condition = TypeVar("_Condition", bound=Boolean)

_OPTIONS = Options(expands_definitions=False, skips_undefined=True, assumes_defined=True)
_WORK_PER_QUESTION = 100_000
# The caller is charged the same for every question, so that reaching its cap does not depend on what is cached.
_CHARGE_PER_QUESTION = 2000


class Hypotheses:
    """A set of conditions. Its methods say what follows from them, wherever the expression in question is defined."""

    def __init__(self, conditions: Iterable[Boolean]) -> None:
        self.conditions = tuple(dict.fromkeys(one for one in conditions if one is not sympy.true))

    def given(self, *conditions: Boolean) -> "Hypotheses":
        """These hypotheses and some more."""
        return Hypotheses((*self.conditions, *conditions))

    def holds(self, condition: Boolean) -> bool:
        if condition is sympy.true or condition in self.conditions:
            return True
        charge_work(_CHARGE_PER_QUESTION)
        if not isinstance(condition, Relation):
            return False
        return _follows(relevant_conditions(self.conditions, condition), condition)

    def is_integer(self, formula: Expr) -> bool:
        return self.holds(integrality(formula))

    def positive(self, formula: Expr) -> bool:
        return self.holds(relation(formula, ">", 0))

    def nonnegative(self, formula: Expr) -> bool:
        return self.holds(relation(formula, ">=", 0))


def relevant_conditions(conditions: Iterable[_Condition], claim: Basic) -> tuple[_Condition, ...]:
    """The conditions that a chain of shared symbols connects to the claim. The others do not restrict its symbols."""
    conditions = tuple(conditions)
    reached, rest = set(claim.free_symbols), list(conditions)
    while connected := [one for one in rest if not reached.isdisjoint(one.free_symbols)]:
        rest = [one for one in rest if one not in connected]
        reached.update(*(one.free_symbols for one in connected))
    return tuple(one for one in conditions if one not in rest)


@lru_cache(maxsize=16384)
@with_flint_lock
def _follows(conditions: tuple[Boolean, ...], claim: Relation) -> bool:
    try:
        with attempt(_WORK_PER_QUESTION):
            prover = prover_for([one for one in conditions if isinstance(one, Relation)], _OPTIONS)
            inequality = as_nonnegative(claim)
            if inequality is None:
                return prover.proves(claim)
            difference, strict = inequality
            if isinstance(claim, sympy.Le) and prover.proves_by_one_term(claim.lhs, claim.rhs):
                return True
            if prover.is_nonnegative_by_parts(difference, strict):
                return True
            return not prover.is_negative_somewhere(difference) and prover.proves(claim)
    except Unproved:
        return False
