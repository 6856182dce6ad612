"""Solving f(m) ≤ T for all large m, with a proof, for `sample_complexity`.

The solver gathers thresholds for m. It writes each step that a rule returns as lines, which hold once m has reached
them all. The answer is the largest threshold.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import sympy
from sympy import Basic, Expr, Symbol
from sympy.logic.boolalg import Boolean

from symluck._prover import Hypotheses, MonotoneRewriter, MonotoneStep, Unproved
from symluck._symbolic import (
    Relation,
    as_nonnegative,
    construct,
    linear_in,
    negation,
    operands,
    relation,
    substitute,
    terms_of,
)
from symluck._symbolic.printing import condition_text
from symluck.engine.rewrite import Relaxation, resolved, usual_signs
from symluck.engine.rules.solver._base import AppliedRule, Kind, SharedRule, Solver
from symluck.engine.rules.solver._proof_log import Argument, Line, NoRuleApplies, ProofLog, does_not_fall, line_for
from symluck.engine.rules.solver._shapes import (
    Term,
    is_polylog,
    outermost,
    power_terms,
    split_sum,
    total,
    typical_value,
)
from symluck.engine.rules.solver._steps import (
    SLOT,
    Cases,
    Goal,
    Inversion,
    Options,
    Reduction,
    Rewrite,
    Rewrites,
    SizeStep,
    Step,
    Threshold,
)
from symluck.engine.rules.solver._textbook import LARGE_ENOUGH, Tidied, tidied
from symluck.engine.rules.solver._thresholds import largest_of
from symluck.errors import NoSolution
from symluck.functions import domain_conditions
from symluck.numerics.arithmetic import charge_work

_DEEPEST = 40
_RULE_WORK = 20_000


class Form(StrEnum):
    """How a formula trades tightness for brevity."""

    LAMBERT = "lambert"
    ELEMENTARY = "elementary"
    TEXTBOOK = "textbook"


@dataclass(frozen=True)
class SizeRule:
    """An entry of the table for a rule that only `SizeSolver` uses, in the given forms. Its goals have side 1."""

    apply: Callable[[Goal, "SizeSolver"], SizeStep | None]
    kind: Kind
    forms: Collection[Form] = tuple(Form)


class Solution(NamedTuple):
    """A formula, the arguments that hold once m is at least that, and the rules that led to it."""

    formula: Expr
    arguments: list[Argument]
    steps: list[AppliedRule]


class ProvedCase(NamedTuple):
    """The lines that prove a goal under a condition, and the arguments that they rest on."""

    condition: Boolean
    lines: list[Line]
    arguments: Sequence[Argument] = ()


class SizeSolver(Solver):
    """Finds a size from which on an inequality holds.

    Attributes
    ----------
    thresholds
        The sizes that m must reach.
    arguments
        The chains of lines so far. Each comes after those that it uses.
    about_definitions
        What is known of defined symbols. It serves only to compare thresholds.
    """

    finds_threshold = True

    def __init__(
        self,
        rules: Sequence[SharedRule | SizeRule],
        variable: Symbol,
        form: Form,
        log: ProofLog,
        assumed: Sequence[Boolean],
    ) -> None:
        """`assumed` is what is known of the size from the start."""
        super().__init__(variable, -1)
        self.form, self.log = form, log
        self._rules, self._assumed, self._depth = rules, assumed, 0
        self._past_thresholds: list[Boolean] = []
        self.thresholds: list[Expr] = []
        self.arguments: list[Argument] = []
        self.about_definitions: list[Boolean] = []

    # Applying rules

    def prove_at_most(self, formula: Expr, level: Expr) -> Relation:
        """Prove formula ≤ level in an argument of its own, and return that relation."""
        lines = self.lines_for(Goal(formula, level))
        self.arguments.append(Argument(formula, tuple(lines)))
        return relation(formula, "<=", level)

    def lines_for(self, goal: Goal) -> list[Line]:
        """The lines from the formula to the level, by the first rule of the table that applies."""
        charge_work(_RULE_WORK)
        if self._depth > _DEEPEST or (goal.formula - goal.level).has(sympy.zoo, sympy.nan, sympy.I):
            raise NoRuleApplies
        if not self.varies(goal.formula):
            self.require(relation(goal.formula, "<=", goal.level))
            return [self.line(Step("by the hypotheses"), goal.level)]
        self._depth += 1
        try:
            rules = (rule for rule in self._rules if isinstance(rule, SharedRule) or self.form in rule.forms)
            for rule in rules:
                position = len(self.steps)
                if (step := rule.apply(goal, self)) is not None:
                    self.steps.insert(position, AppliedRule(rule.apply, rule.kind, goal, step))
                    return self.follow(goal, step)
        finally:
            self._depth -= 1
        raise NoRuleApplies

    def follow(self, goal: Goal, step: SizeStep) -> list[Line]:
        """Do what a step leaves to be done, and give the lines from the formula to the level."""
        match step:
            case Rewrite() | Rewrites():
                rewrites = step.rewrites if isinstance(step, Rewrites) else (step,)
                lines = [self.line(one, one.formula, sign="==" if one.is_equal else "<=") for one in rewrites]
                return lines + self.lines_for(goal._replace(formula=lines[-1].to))
            case Reduction():
                return [self.line(step, goal.level, *map(self._establish, step.premises))]
            case Inversion():
                return self._follow_inversions(goal, step)
            case Cases():
                return self._prove_each_case(goal, step)
            case Options():
                return self._follow_options(goal, step)

    def _establish(self, premise: Goal | Threshold) -> Relation:
        if isinstance(premise, Threshold):
            return self._add_threshold_for_power(premise)
        if premise.side > 0:
            return self.prove_at_most(premise.formula, premise.level)
        return self._prove_nonnegative(premise.formula - premise.level)

    def _follow_inversions(self, goal: Goal, first: Inversion) -> list[Line]:
        """Invert for as long as a rule can, and write all of that as one line."""
        template: Expr = SLOT
        replaced, step, using = goal, first, [*first.using]
        while step.outer is not None:
            template, replaced = substitute(template, {SLOT: step.outer}), step.goal
            if (following := self._inversion_of(step.goal)) is None:
                break
            step = following
            using += step.using
        slot = sympy.Dummy(real=True)
        monotone = MonotoneStep(substitute(template, {SLOT: slot}), ((slot, replaced.formula, replaced.level),))
        if step.goal.formula != self.variable:
            reason = step.reason if step.outer is None else "by the inequality above"
            return self.follow(goal, Reduction(reason, (step.goal,), monotone=monotone, using=tuple(using)))
        if step.goal.side > 0:
            raise does_not_fall()
        threshold = Threshold(step.goal.level)
        return self.follow(goal, Reduction(LARGE_ENOUGH.reason, (threshold,), monotone=monotone, using=tuple(using)))

    def _inversion_of(self, goal: Goal) -> Inversion | None:
        for rule in self._rules:
            if isinstance(rule, SharedRule) and isinstance(step := rule.apply(goal, self), Inversion):
                self.steps.append(AppliedRule(rule.apply, rule.kind, goal, step))
                return step
        return None

    # Cases

    def _follow_options(self, goal: Goal, step: Options) -> list[Line]:
        choice = step.choice
        first, *others = operands(choice)
        if isinstance(choice, sympy.Abs):
            others = [-first]
        second = others[0] if len(others) == 1 else construct(choice.func, others)
        if not step.needs_all:
            return self._prove_any_option(goal, step, [first, second])
        first_is_larger = relation(first, ">=", second)
        values = (second, first) if isinstance(choice, sympy.Min) else (first, second)
        cases = ((first_is_larger, values[0]), (negation(first_is_larger), values[1]))
        return self._prove_each_case(goal, Cases(step.reason, choice, cases))

    def _prove_each_case(self, goal: Goal, step: Cases) -> list[Line]:
        proved = []
        for condition, value in step.cases:
            rewrite = self.replacing(goal.formula, step.choice, value, step.reason, condition)
            self.require_domain(rewrite.formula)
            proved.append(ProvedCase(condition, self.follow(goal, rewrite)))
        return self.follow(goal, self.join_cases(goal, proved))

    def _prove_any_option(self, goal: Goal, step: Options, options: list[Expr]) -> list[Line]:
        """Solve with each option, and take the smaller size."""
        found: list[tuple[list[Line], Solution]] = []
        # An option that is free of m, as in Min(1, ...), is a last resort.
        for option in [option for option in options if self.varies(option)] or options:
            solver, kept = self.for_case(), len(self.log.requirements)
            try:
                lines = solver.follow(goal, solver.replacing(goal.formula, step.choice, option, step.reason))
                found.append((lines, solver.solution()))
            except NoSolution:
                self.log.withdraw_requirements(kept)
                if option == options[-1] and not found:
                    raise
        if not found:
            raise NoRuleApplies
        self.steps += [applied for _, solution in found for applied in solution.steps]
        if len(found) == 1:
            [(lines, solution)] = found
            self.add_threshold(solution.formula)
            self.arguments += solution.arguments
            return lines
        first, second = (solution.formula for _, solution in found)
        least = first if first == second else sympy.Min(first, second, evaluate=False)
        reached, first_is_smaller, proved = self.add_threshold(least), relation(first, "<=", second), []
        for condition, (lines, solution) in zip((first_is_smaller, negation(first_is_smaller)), found, strict=True):
            smaller = self.line(Step("this size is the smaller"), least, condition)
            suffices = Argument(solution.formula, (smaller, self.line(LARGE_ENOUGH, self.variable, reached)))
            proved.append(ProvedCase(condition, lines, [suffices, *solution.arguments]))
        return self.follow(goal, self.join_cases(goal, proved))

    def join_cases(self, goal: Goal, cases: Sequence[ProvedCase]) -> Reduction:
        """Record the proofs of a goal in two complementary cases, and give the step that concludes from them."""
        for condition, lines, arguments in cases:
            for argument in (*arguments, Argument(goal.formula, tuple(lines))):
                self.arguments.append(argument._replace(given=(condition, *argument.given)))
        return Reduction("in either case", using=(relation(goal.formula, "<=", goal.level),))

    def for_case(
        self, *conditions: Boolean, form: Form | None = None, without: Callable[..., SizeStep | None] | None = None
    ) -> "SizeSolver":
        """A solver with thresholds of its own, which knows what this one knows. It may lack one rule."""
        rules = [rule for rule in self._rules if rule.apply is not without]
        assumed = (*self._assumed, *self._past_thresholds, *conditions)
        return SizeSolver(rules, self.variable, form or self.form, self.log, assumed)

    # Thresholds

    def add_threshold(self, size: Expr) -> Relation:
        """Make a size a threshold, and return the relation that says that m is at least that."""
        self.thresholds.append(size)
        return relation(self.variable, ">=", size)

    def _add_threshold_for_power(self, threshold: Threshold) -> Relation:
        m, (raw, power) = self.variable, threshold
        if power == 1:
            return self.add_threshold(raw)
        # An even power of a size of unknown sign does not rise with its constants, so they are rounded first.
        size, tidying = Tidied(raw, ()) if self.known.nonnegative(raw) else self._tidied(raw, m**power)
        # The square of a negative size is sufficient, but it may be of too high an order.
        is_integer_root = (1 / power).is_Integer and not self.log.is_for_order
        has_sign = self.known.nonnegative(size) if is_integer_root else self.known.positive(size)
        base = size if has_sign or is_integer_root else construct(sympy.Max, [size, sympy.S.One])
        root, slot = construct(sympy.Pow, [base, 1 / power]), sympy.Dummy(real=True)
        cases = () if has_sign or base != size else (relation(size, ">", 0),)
        lines = [] if base == size else [self.line(Step("it may be less than 1"), base)]
        step = Step(LARGE_ENOUGH.reason, monotone=MonotoneStep(slot**power, ((slot, root, m),)))
        lines.append(self.line(step, m**power, self.add_threshold(root), *cases))
        self.arguments.append(Argument(size, tuple(lines), cases))
        for other in map(negation, cases):
            self.arguments.append(Argument(size, (self.line(Step(f"{m} is positive"), m**power, other),), (other,)))
        if tidying:
            self.arguments.append(Argument(raw, tidying))
        return relation(raw, "<=", m**power)

    def _tidied(self, size: Expr, upper: Expr) -> Tidied:
        return tidied(size, upper, self.log.hypotheses(self._assumed), self.log, self.form is Form.TEXTBOOK)

    def solution(self, *others: Expr) -> Solution:
        """One formula that is at least every threshold, and at least the sizes given here."""
        thresholds = {size: self._tidied(size, self.variable) for size in self.thresholds}
        known = self.log.hypotheses((*self._assumed, *self.about_definitions))
        formula, arguments = largest_of(thresholds, others, self.variable, known, self.log.small)
        return Solution(formula, [*arguments, *self.arguments], self.steps)

    # Conditions

    @property
    def known(self) -> Hypotheses:
        return self.log.hypotheses((*self._assumed, *self._past_thresholds))

    def require(self, condition: Boolean) -> None:
        """Make a condition hold: by a threshold if it involves m, and as a requirement if it does not."""
        if condition is sympy.false:
            raise NoRuleApplies
        if self.known.holds(condition):
            return
        if not self.varies(condition):
            self.log.require(condition, self.known)
            return
        try:
            if isinstance(condition, sympy.Ne):
                condition = self._eventual_sign(condition.lhs - condition.rhs)
            if (inequality := as_nonnegative(condition)) is None:
                raise NoRuleApplies
            gap = resolved(inequality.gap, self.known)
            if gap == inequality.gap:
                self._require_for_large_sizes(*inequality)
            else:
                self.require(relation(gap, ">" if inequality.strict else ">=", 0))
                self._conclude(Step("the conditions settle the choice"), *inequality, via=gap)
        except NoSolution:
            text = condition_text(condition)
            raise NoRuleApplies(f"the condition {text} may fail for large {self.variable}") from None

    def settle_repeated_choices(self, formula: Expr) -> None:
        """Require m to be so large that each repeated Min or Max equals the argument that it takes as m grows.

        Such a choice is usually a parameter that was optimised and then clipped, so the formula is not monotone in it.
        """
        parts = (part for part in sympy.postorder_traversal(formula) if isinstance(part, sympy.Min | sympy.Max))
        for choice, count in Counter(filter(self.varies, parts)).items():
            if count > 1:
                side = 1 if isinstance(choice, sympy.Min) else -1
                option, *others = sorted(operands(choice), key=lambda one: side * typical_value(one, self.variable))
                with suppress(NoSolution):
                    for other in others:
                        self.require(relation(option, "<=" if side > 0 else ">=", other))

    def require_domain(self, formula: Expr) -> None:
        """Keep m where the formula has a real value."""
        conditions = [one for one in domain_conditions(formula) if isinstance(one, Relation)]
        for power in () if formula.has(sympy.Piecewise) else sympy.ordered(formula.atoms(sympy.Pow)):
            if power.exp.is_negative:
                conditions.append(relation(power.base, "!=", 0))
            if not (power.exp.is_Rational or power.exp.is_integer):
                conditions.append(relation(power.base, ">=", 0))
        # A condition on a part must come before one on a formula that holds it.
        for condition in sorted(conditions, key=lambda one: sympy.count_ops(one.lhs - one.rhs)):
            if self.varies(condition) and condition.free_symbols <= formula.free_symbols and condition.rel_op != "==":
                self.require(condition)

    def require_nondegenerate(self, condition: Boolean) -> None:
        self.log.nondegenerate.append(condition)

    def abbreviated(self, level: Expr) -> tuple[Expr, tuple[Boolean, ...]]:
        name = self.log.define(level, "eta", "zeta")
        return name, (self.log.definition(name),)

    def _eventual_sign(self, gap: Expr) -> Relation:
        """The strict inequality that a formula is likely to satisfy for large m."""
        lead = self._leading_power(power_terms(gap, self.variable))
        leading = lead.coefficient if lead else split_sum(gap, self.variable).varying
        is_negative = leading.could_extract_minus_sign() and not self.known.positive(gap)
        return relation(-gap if is_negative else gap, ">", 0)

    def _require_for_large_sizes(self, gap: Expr, strict: bool) -> None:
        m, sign = self.variable, ">" if strict else ">="
        constant, varying = split_sum(gap, m)
        if line := linear_in(gap, m, m):
            self.require(relation(line.slope, ">", 0))
            self._past_thresholds.append(self.add_threshold(-line.intercept / line.slope + int(strict)))
        elif isinstance(varying, sympy.Min):
            for option in operands(varying):
                self.require(relation(constant + option, sign, 0))
        elif isinstance(gap, sympy.Pow):
            self.require(relation(gap.base, ">" if self.varies(gap.exp) else sign, 0))
        elif gap.is_Mul and not gap.could_extract_minus_sign():
            for factor in operands(gap):
                self.require(relation(factor, sign, 0))
        elif isinstance(gap, sympy.log):
            self.require(relation(operands(gap)[0], sign, 1))
        elif (smaller := self._linear_minorant(gap)) is not None:
            self.require(relation(smaller, sign, 0))
            self._conclude(Step("a rounding changes a number by less than 1"), gap, strict, via=smaller)
        elif gap.is_Add and is_polylog(gap, m) and self.known.nonnegative(constant):
            for term in terms_of(varying):
                self.require(relation(term, ">" if strict and not self.known.positive(constant) else ">=", 0))
        else:
            fact = self._prove_nonnegative(gap, strict)
            conclusion = self.line(Step("rearranging"), gap, fact, sign="<" if strict else "<=")
            self.arguments.append(Argument(sympy.S.Zero, (conclusion,)))
            self._past_thresholds.append(relation(gap, sign, 0))

    def _conclude(self, step: Step, gap: Expr, strict: bool, via: Expr) -> None:
        """Record that a gap is nonnegative, or positive, because a formula that is at most the gap is."""
        lines = self.line(LARGE_ENOUGH, via, sign="<" if strict else "<="), self.line(step, gap)
        self.arguments.append(Argument(sympy.S.Zero, lines))
        self._past_thresholds.append(relation(gap, ">" if strict else ">=", 0))

    def _linear_minorant(self, gap: Expr) -> Expr | None:
        """A linear function of m that is at most the gap, if the gap is one but for its roundings."""
        if not gap.has(sympy.ceiling, sympy.floor) or gap.has(sympy.log):
            return None
        passes = list(Relaxation(self.known, self.variable).steps(-gap))
        smaller = -passes[-1].step.after if passes else gap
        return smaller if linear_in(smaller, self.variable, self.variable) else None

    def _prove_nonnegative(self, gap: Expr, strict: bool = False) -> Relation:
        """Prove a relation which says, once it is rearranged, that the gap is at least 0 or is above 0.

        With c·m^p as the leading term of the gap, the relation is that the other terms over -m^p are at most c.
        """
        m, terms = self.variable, power_terms(gap, self.variable)
        lead = self._leading_power(terms)
        if lead is None:
            constant, varying = split_sum(gap, m)
            return self.prove_at_most(-varying, constant - int(strict))
        self.require(relation(lead.coefficient, ">", 0))
        others = [Term(-term.coefficient, term.power - lead.power, term.rest) for term in terms if term != lead]
        return self.prove_at_most(total(others, m), lead.coefficient / (2 if strict else 1))

    def _leading_power(self, terms: list[Term]) -> Term | None:
        """The plain power of m that dominates all the other terms, if there is one."""
        plain = (term for term in terms if term.rest == 1)
        return next((one for one in plain if all(self.dominates(one, term) for term in terms if term != one)), None)

    # What else rules may ask

    def dominates(self, lead: Term, other: Term) -> bool:
        """Whether one term appears to be the larger for large m. This guides a choice, and proves nothing."""
        lag = other.power - lead.power
        return self.known.nonnegative(lag) and (lag != 0 or not is_polylog(other.rest, self.variable))

    def sign(self, constant: Expr, preferred: int = 0, is_exponent: bool = False) -> int:
        proved = (side for side in (1, -1) if self.known.nonnegative(side * constant))
        side = next(proved, preferred or (-1 if constant.as_coeff_Mul()[0] < 0 else 1))
        self.log.require(relation(side * constant, ">", 0), self.known, is_exponent)
        return side

    def sign_at_answer(self, part: Expr, side: int) -> int:
        self.require(relation(part, ">=", 0))
        return 1

    def is_usually_nonnegative(self, constant: Expr) -> bool:
        """Whether a constant is at least 0, if the symbols that have no stated sign are."""
        return self.known.given(*usual_signs(constant, self.known)).nonnegative(constant)

    def choice_in(self, goal: Goal) -> Expr | None:
        return outermost(goal.formula, (sympy.Max, sympy.Min, sympy.Abs), self.variable) if goal.side > 0 else None

    def directions_in(self, formula: Expr, part: Expr, stands_for: Expr | None = None) -> set[int]:
        """If the part is a dummy symbol, conditions are required of what it `stands_for`."""
        directions: set[int] = set()

        def note(side: int) -> Expr:
            directions.add(side)
            return part

        _Replacer(self, part, note, {} if stands_for is None else {part: stands_for}).upper_bound(formula)
        return directions

    def monotone_step(self, formula: Expr, part: Expr, bound_on: Callable[[int], Expr]) -> MonotoneStep:
        """Raise a formula by replacing a part. `bound_on` gives the part's upper (1) or lower (-1) bound."""
        return _Replacer(self, part, bound_on, {}).upper_bound(formula)

    def replacing(self, formula: Expr, part: Expr, value: Expr, reason: str, *using: Boolean) -> Rewrite:
        """The step that raises a formula by putting a value in place of a part."""
        monotone = self.monotone_step(formula, part, lambda side: value)
        return Rewrite(reason, monotone.after, monotone=monotone, using=using)

    def line(self, step: Step, to: Expr, *using: Boolean, sign: str = "<=") -> Line:
        return line_for(step, to, self.known, *using, sign=sign)


class _Replacer(MonotoneRewriter):
    """Replaces one part of a formula, and meets by thresholds the conditions that monotonicity needs."""

    def __init__(
        self, solver: SizeSolver, part: Expr, bound_on: Callable[[int], Expr], values: Mapping[Expr, Expr]
    ) -> None:
        super().__init__(lambda condition: solver.known.holds(condition))
        self._solver, self._part, self._bound_on, self._values = solver, part, bound_on, values

    def upper_bound(self, formula: Expr) -> MonotoneStep:
        try:
            return self.step(formula)
        except Unproved:
            raise NoRuleApplies from None

    def contains_target(self, formula: Basic) -> bool:
        return self._part in sympy.preorder_traversal(formula)

    def replace_part(self, formula: Expr, side: int) -> Expr | None:
        return self.slot(formula, self._bound_on(side)) if formula == self._part else None

    def require(self, condition: Boolean) -> None:
        self._solver.require(substitute(condition, self._values, as_written=True))
