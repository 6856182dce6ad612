"""The record of a sample complexity's proof: what has been assumed, what has been named, and each line."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import sympy
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from symluck._prover import Hypotheses
from symluck._symbolic import Relation, as_nonnegative, factors_of, relation, substitute, terms_of, unused_name
from symluck._symbolic.printing import formula_text
from symluck.engine.rewrite import usual_signs
from symluck.engine.rules.solver._steps import Step
from symluck.errors import NoClosedForm, NoSolution


class NoRuleApplies(NoClosedForm):
    """No rule applies to some part of the inequality."""


def does_not_fall() -> NoSolution:
    return NoSolution(
        "the bound does not fall as the sample grows, so there is no size from which it stays under the target. If a "
        "parameter should shrink with the size, put in a formula for it with subs."
    )


class Line(NamedTuple):
    """The claim that the previous expression stands in relation `sign` to `to`, given only the relations `using`.

    The `premises` are those of them that were not known before the step, and that other lines establish.
    """

    sign: str
    to: Expr
    using: tuple[Boolean, ...]
    step: Step
    premises: tuple[Boolean, ...]


def line_for(step: Step, to: Expr, known: Hypotheses, *using: Boolean, sign: str = "<=") -> Line:
    return Line(sign, to, (*known.conditions, *using, *step.using), step, (*using, *step.using))


@dataclass
class TargetLimit:
    """The assumption that the target is at most 1, where the user has not declared it, and whether it has been used."""

    condition: Relation
    is_used: bool = False


class _WatchingLimit(Hypotheses):
    """Hypotheses that note the first claim which follows from them only with the limit on the target."""

    def __init__(self, conditions: Iterable[Boolean], limit: TargetLimit) -> None:
        super().__init__(conditions)
        self._limit = limit

    def given(self, *conditions: Boolean) -> Hypotheses:
        return _WatchingLimit((*self.conditions, *conditions), self._limit)

    def holds(self, condition: Boolean) -> bool:
        if not super().holds(condition):
            return False
        if not self._limit.is_used:
            others = Hypotheses(one for one in self.conditions if one != self._limit.condition)
            self._limit.is_used = not others.holds(condition)
        return True


class Argument(NamedTuple):
    """A chain of lines. `given` are the conditions of the cases that it belongs to."""

    start: Expr
    lines: tuple[Line, ...]
    given: tuple[Boolean, ...] = ()


@dataclass
class ProofLog:
    """What all the parts of one proof share. None of its conditions involves the size.

    Attributes
    ----------
    known
        The bound's conditions, and the requirements so far.
    names
        The names that are taken.
    small
        The target and the failure probability.
    limit
        The one of the known conditions that the formula must state if it is used.
    digits
        The significant digits to which the textbook form rounds its constants.
    is_for_order
        Whether only the order is wanted, so that a Max in the formula costs nothing.
    requirements
        The formula is infinite unless these hold.
    nondegenerate
        Strict forms of what is known. The lemmas need them, and by continuity the formula does not.
    cited
        The ids of the results that prove the estimates of special functions.
    """

    known: list[Boolean]
    names: set[str]
    target: Symbol
    small: Collection[Symbol]
    limit: TargetLimit | None
    digits: int
    is_for_order: bool
    requirements: list[Boolean] = field(default_factory=list)
    nondegenerate: list[Boolean] = field(default_factory=list)
    definitions: dict[Symbol, Expr] = field(default_factory=dict)
    cited: list[str] = field(default_factory=list)

    def hypotheses(self, further: Iterable[Boolean] = ()) -> Hypotheses:
        conditions = (*self.known, *further)
        return (
            _WatchingLimit(conditions, self.limit) if self.limit and not self.limit.is_used else Hypotheses(conditions)
        )

    def define(self, value: Expr, *candidates: str) -> Symbol:
        """A new positive symbol for a value, under the first of these names that is free."""
        for symbol, defined in self.definitions.items():
            if defined == value:
                return symbol
        symbol = Symbol(unused_name(candidates, self.names), positive=True)
        self.names.add(symbol.name)
        self.definitions[symbol] = value
        return symbol

    def definition(self, symbol: Symbol) -> Relation:
        return relation(symbol, "==", self.definitions[symbol])

    def written_out(self, formula: Expr) -> Expr:
        """The formula with each defined symbol replaced by what it stands for."""
        for symbol, value in reversed(self.definitions.items()):
            # SymPy takes branch -1 of W for complex, and would refuse to compare it.
            if value.has(sympy.LambertW) and any(part.has(symbol) for part in formula.atoms(sympy.Max, sympy.Min)):
                value = sympy.Abs(value.as_coeff_Mul()[1], evaluate=False)
            formula = substitute(formula, {symbol: value})
        return formula

    def condition_written_out(self, condition: Boolean) -> Boolean:
        return substitute(condition, {symbol: self.written_out(symbol) for symbol in self.definitions})

    def withdraw_requirements(self, kept: int) -> None:
        """Forget all but the first few requirements, as the attempt that made the others has failed."""
        for requirement in self.requirements[kept:]:
            self.known.remove(requirement)
        del self.requirements[kept:]

    def require(self, condition: Boolean, known: Hypotheses, is_exponent: bool = False) -> None:
        """Make the formula conditional on something that the parameters must satisfy for a step to be valid."""
        if known.holds(condition) or condition in self.nondegenerate:
            return
        if (inequality := as_nonnegative(condition)) is None:
            raise NoRuleApplies
        gap, strict = inequality
        if known.nonnegative(-gap):
            raise does_not_fall()
        if not known.nonnegative(gap):
            needed = usual_signs(gap, known)
            if not (needed and known.given(*needed).nonnegative(gap)):
                if is_exponent:
                    raise _unknown_exponent(gap, known)
                needed = [_without_signed_factors(gap, strict, known)]
                strict = strict and not known.given(*needed).holds(condition)
            self.known += needed
            self.requirements += needed
        if strict:
            bases = [factor.as_base_exp()[0] for factor in factors_of(gap)]
            if all(map(known.given(*self.known).nonnegative, bases)):
                self.nondegenerate += [relation(base, ">", 0) for base in bases if not known.positive(base)]
            else:
                self.nondegenerate.append(condition)


def _unknown_exponent(exponent: Expr, known: Hypotheses) -> NoClosedForm:
    bases = (factor.as_base_exp()[0] for factor in factors_of(sympy.factor_terms(exponent)))
    part = next((base for base in bases if base.is_Add and not known.nonnegative(base)), exponent)
    part = -part if part.as_coeff_Add()[0] < 0 else part
    return NoClosedForm(f"the sample complexity depends on the sign of {formula_text(part)}. State it as a condition.")


def _without_signed_factors(gap: Expr, strict: bool, known: Hypotheses) -> Relation:
    """The condition gap > 0 or gap ≥ 0 without its nonnegative factors, and with its negative terms on the right."""
    terms = terms_of(sympy.Mul(*(factor for factor in factors_of(gap) if not known.nonnegative(factor))))
    subtracted = -sympy.Add(*(term for term in terms if term.could_extract_minus_sign()))
    return relation(sympy.Add(*terms) + subtracted, ">" if strict else ">=", subtracted)
