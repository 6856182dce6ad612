"""Replacing special functions and ceilings by elementary estimates, each on the side that can only raise the whole."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import sympy
from sympy import Basic, Expr, Symbol
from sympy.logic.boolalg import Boolean

from symluck._prover import Hypotheses, MonotoneRewriter, MonotoneStep, Unproved
from symluck._symbolic import Relation, construct, factors_of, operands, relation, substitute
from symluck._symbolic.printing import condition_text, formula_text
from symluck.errors import DomainError, NoClosedForm, SymluckError
from symluck.functions import Estimate, facts_of

_MOST_PASSES = 20


class RelaxationPass(NamedTuple):
    """One pass over a formula, and the names of the estimates that it used."""

    step: MonotoneStep
    reason: str


class Relaxation(MonotoneRewriter):
    """Applies the estimates that functions declare.

    `conditions` gathers the conditions under which they hold, and `lemmas` the ids of the results that prove them.
    """

    def __init__(self, known: Hypotheses, variable: Symbol | None = None) -> None:
        """With a variable, only the parts that depend on it are replaced."""
        super().__init__(lambda condition: self.known.holds(condition))
        self.known, self._variable = known, variable
        self.conditions: list[Boolean] = []
        self.lemmas: list[str] = []
        self._reasons: list[str] = []

    def steps(self, formula: Expr) -> Iterator[RelaxationPass]:
        """Each pass from the outside in, until the formula is elementary."""
        for _ in range(_MOST_PASSES):
            if not self.contains_target(formula):
                return
            self._reasons = []
            try:
                step = self.step(formula)
            except Unproved as error:
                raise NoClosedForm(f"there is no rule to relax this bound: {error}.") from None
            formula = step.after
            if formula.has(sympy.zoo, sympy.nan):
                break
            yield RelaxationPass(step, " and ".join(dict.fromkeys(self._reasons)))
        raise NoClosedForm("there is no rule to relax this bound to anything finite.")

    def require(self, condition: Boolean) -> None:
        """Make a step's condition a condition of the result, unless it is known to hold."""
        if self.holds(condition):
            return
        decided = condition if condition is sympy.false else construct(condition.func, condition.args)
        if decided is sympy.false and isinstance(condition, Relation) and any(side == 0 for side in condition.args):
            raise Unproved(f"it would need {condition_text(condition)}")
        if decided is sympy.false:
            raise DomainError(
                "the relaxation does not apply to these values: they break a condition of one of its steps, such as "
                "1 <= d <= n for Φ(n, d). Relax the bound before you put them in, to see its conditions."
            )
        self.conditions.append(decided)
        self.known = self.known.given(decided)

    def contains_target(self, formula: Basic) -> bool:
        return any(map(self._is_replaced, formula.atoms(sympy.Function)))

    def _is_replaced(self, call: Expr) -> bool:
        if self._variable is not None and self._variable not in call.free_symbols:
            return False
        facts = facts_of(call)
        if facts is None or not facts.general.elementary:
            return facts is not None
        # A factorial is elementary to read, but no formula can be solved through it.
        return self._variable is not None and bool(facts.general.relaxations)

    def replace_part(self, formula: Expr, side: int) -> Expr | None:
        if isinstance(formula, sympy.Abs):
            size, inner = resolved(formula, self.known), formula.args[0]
            return self.rewrite(sympy.Max(inner, -inner) if isinstance(size, sympy.Abs) else size, side)
        if isinstance(formula, sympy.log):
            return self._logarithm(formula.args[0], side)
        return self._estimated(formula, side, logarithm=False) if self._is_replaced(formula) else None

    def _logarithm(self, product: Expr, side: int) -> Expr | None:
        """The logarithm of a product as a sum, so that no huge power is formed."""
        powers = [factor.as_base_exp() for factor in factors_of(product) if self.contains_target(factor)]
        if not any(self._is_replaced(base) for base, _ in powers):
            return None
        if any(self.contains_target(exponent) or not self.known.positive(base) for base, exponent in powers):
            return None

        def logarithm_of(base: Expr, side: int) -> Expr:
            if self._is_replaced(base):
                return self._estimated(base, side, logarithm=True)
            return self.rewrite(sympy.log(base), side)

        constant = sympy.Mul(*(factor for factor in factors_of(product) if not self.contains_target(factor)))
        terms = (exponent * logarithm_of(base, side * self._sign(exponent)) for base, exponent in powers)
        return sympy.log(constant) + sympy.Add(*terms)

    def _estimated(self, call: Expr, side: int, logarithm: bool) -> Expr:
        """A slot for a call and its estimate or, with `logarithm`, for the logarithms of the two."""
        estimate = _estimate(call, side)
        if estimate.through is not None and any(map(self.contains_target, call.args)):
            if estimate.through == call:
                template = self._by_trends(call, side)
                return sympy.log(template) if logarithm else template
            estimate = _estimate(call, side, estimate.through)
        # A formula derived from the estimate is right in the limit too, if it has a value there.
        in_the_limit = estimate.in_the_limit if self._variable is not None else None
        for condition in in_the_limit or estimate.conditions:
            self.require(condition)
        self._reasons.append(estimate.reason)
        if estimate.lemma:
            self.lemmas.append(estimate.lemma)
        if not logarithm:
            return self.slot(call, estimate.value)
        if estimate.logarithm is not None:
            return self.slot(sympy.log(call), estimate.logarithm)
        if side < 0:
            self.require(relation(estimate.value, ">", 0))
        return sympy.log(self.slot(call, estimate.value))


def _estimate(call: Expr, side: int, value: Expr | None = None) -> Estimate:
    """The first estimate that a call declares on this side, or the one with this value."""
    facts = facts_of(call)
    for estimate in (*facts.relaxations, *facts.range) if facts else ():
        if estimate.side == side and value in (None, estimate.value):
            return estimate
    raise Unproved(f"{formula_text(call)} has no elementary bound from {'above' if side > 0 else 'below'}")


def unconditional_passes(formula: Expr, known: Hypotheses) -> Iterator[RelaxationPass]:
    """The passes of `relax`, for as long as they need no condition beyond those known."""
    relaxation = Relaxation(known)
    with suppress(SymluckError):
        for one in relaxation.steps(formula):
            if relaxation.conditions:
                return
            yield one


def resolved(formula: Expr, known: Hypotheses) -> Expr:
    """The same formula without each Abs, and each option of a Max or a Min, that the hypotheses settle."""
    changes = {}
    for part in formula.atoms(sympy.Abs, sympy.Max, sympy.Min):
        if not part.free_symbols <= formula.free_symbols:  # it depends on the variable of a sum or an integral
            continue
        if isinstance(part, sympy.Abs) and isinstance(part.args[0], sympy.LambertW):
            continue  # SymPy takes branch -1 of W for complex, and would refuse to compare it without the Abs
        options = [part.args[0], -part.args[0]] if isinstance(part, sympy.Abs) else list(operands(part))
        side, count = -1 if isinstance(part, sympy.Min) else 1, len(options)
        for option in list(options):
            if any(other != option and known.nonnegative(side * (other - option)) for other in options):
                options.remove(option)
        if len(options) < count:
            changes[part] = options[0] if len(options) == 1 else construct(part.func, options)
    return resolved(substitute(formula, changes), known) if changes else formula
