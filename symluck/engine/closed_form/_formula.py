"""A bound's sample complexity as one formula, with the proof that leads to it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import sympy
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from symluck._prover import Hypotheses
from symluck._symbolic import (
    Relation,
    as_nonnegative,
    construct,
    divisibility,
    linear_in,
    relation,
    substitute,
    symbols_by_name,
    unify,
    unused_name,
    variables,
)
from symluck._symbolic.printing import formula_text
from symluck._text import quoted
from symluck.engine._statement import Statement
from symluck.engine.closed_form._order import order_of
from symluck.engine.rewrite import normal_form, read_request, signed_form, signed_symbols, substituted, usual_signs
from symluck.engine.rules import AppliedRule, Argument, Form, NoRuleApplies, ProofLog, TargetLimit, size_solver
from symluck.errors import DomainError, NoClosedForm, NoSolution
from symluck.numerics.arithmetic import read_digits, with_flint_lock

_ORDERS = ("order", "soft")
FORMS = (*Form, *_ORDERS)


class SampleComplexity(NamedTuple):
    """A formula, and all that its derivation needs.

    Attributes
    ----------
    claim
        That the bound is at most its target.
    threshold
        The size from which the claim is proved, in the symbols that `log` defines.
    arguments
        The lines of the proof, for the checker. Each argument comes after those that it uses.
    steps
        The rules that were applied, from the bound to the threshold.
    size_conditions
        The bound's own conditions on the size. The threshold meets them.
    """

    formula: Expr
    claim: Relation
    size: Symbol
    threshold: Expr
    hypotheses: tuple[Boolean, ...]
    arguments: list[Argument]
    steps: list[AppliedRule]
    log: ProofLog
    size_conditions: Sequence[Boolean]

    def sufficient_size(self) -> Expr:
        """The threshold in the bound's own symbols, and in normal form."""
        log = self.log
        known = Hypotheses(map(log.condition_written_out, (*log.known, *log.nondegenerate)))
        return normal_form(log.written_out(self.threshold), known)


@with_flint_lock
def derive(statement: Statement, form: object, keywords: Mapping[str, object], digits: object = 3) -> SampleComplexity:
    """Solve bound ≤ target for the size, in the given form and with the given values put in."""
    if form not in FORMS:
        raise DomainError(f'form must be "lambert", "elementary", "textbook", "order" or "soft", got {quoted(form)}.')
    statement = statement.sized
    value, others = read_request(statement, keywords)
    if statement.size.name in others:
        raise DomainError(f"{statement.size.name} is what is being solved for, so it takes no value.")
    if others:
        statement = substituted(statement, others.items())
    if value is not None and statement.target.name in symbols_by_name([value]):
        statement = _with_new_target(statement, value)
    target = signed_symbols(statement).get(statement.target.name, statement.target)
    is_order = form in _ORDERS
    request = _Request(statement, target, Form.TEXTBOOK if is_order else Form(str(form)), read_digits(digits), is_order)
    # A size that meets one target meets any larger one, unless the formula itself holds the target.
    largest = sympy.S.Half if is_order else sympy.S.One
    is_larger = value is not None and value.is_number and construct(sympy.Min, [value, largest]) != value
    if is_order:
        result = _solved(request, TargetLimit(relation(target, "<=", 1), is_used=True))
        formula = _order(result, statement, is_soft=form == "soft")
    else:
        is_limited = statement.is_at_most_one and not (is_larger and target.name in statement.symbols)
        result = _with_stated_range(request) if is_limited else _solved(request, None)
        formula = _where(result.sufficient_size(), [*map(result.log.condition_written_out, result.log.requirements)])
    if value is not None:
        limit = result.log.limit
        value = largest if is_larger and limit and limit.is_used and target.name not in statement.symbols else value
        formula = substitute(formula, {target: value})
        result = result._replace(hypotheses=(*result.hypotheses, relation(target, "==", value)))
    return result._replace(formula=unify(formula, statement.symbols))


def _with_new_target(statement: Statement, value: Expr) -> Statement:
    """Rename the target, so that a value such as ε/2 can use its old name."""
    name = unused_name(("eta", "xi"), {*statement.symbols, *symbols_by_name([value])})
    if statement.target.name in statement.symbols:
        statement = substituted(statement, [(statement.target.name, Symbol(name, positive=True))])
    return replace(statement, roles=replace(statement.roles, target=name))


class _Request(NamedTuple):
    statement: Statement
    target: Symbol
    form: Form
    digits: int
    is_for_order: bool


def _with_stated_range(request: _Request) -> SampleComplexity:
    """Solve for targets up to 1. A formula that needs that range states it, unless the user has declared it."""
    is_declared = request.statement.roles.target_at_most_one
    limit = TargetLimit(relation(request.target, "<=", 1), is_used=is_declared)
    result = _solved(request, limit)
    if is_declared:
        return result
    if not limit.is_used:
        return _without(limit.condition, result)
    # The limit may have served only a step that came to nothing.
    with suppress(NoSolution):
        unlimited = _solved(request, None)
        if (unlimited.formula, unlimited.log.requirements) == (result.formula, result.log.requirements):
            return unlimited
    result.log.requirements.append(limit.condition)
    return result


def _without(unused: Boolean, result: SampleComplexity) -> SampleComplexity:
    """The same proof without one hypothesis."""

    def others(conditions: tuple[Boolean, ...]) -> tuple[Boolean, ...]:
        return tuple(one for one in conditions if one != unused)

    arguments = [
        argument._replace(lines=tuple(line._replace(using=others(line.using)) for line in argument.lines))
        for argument in result.arguments
    ]
    return result._replace(hypotheses=others(result.hypotheses), arguments=arguments)


def _solved(request: _Request, limit: TargetLimit | None) -> SampleComplexity:
    """Apply the rules. The result's formula is the threshold in the bound's own symbols."""
    statement, target = request.statement, request.target
    m = signed_symbols(statement)[statement.size.name]
    formula, known = signed_form(statement)
    on_size, on_parameters = sympy.sift(known.conditions, lambda one: m in one.free_symbols, binary=True)
    population_limits = (one for one in on_size if _is_population_limit(one, formula, m, known))
    assumed = [*filter(divisibility, on_size), relation(m, ">=", 1), *population_limits]
    log = ProofLog(
        known=[*on_parameters, limit.condition] if limit else on_parameters,
        names={target.name, *(symbol.name for symbol in formula.atoms(Symbol)), *statement.symbols},
        target=target,
        small=[target, *(symbol for symbol in variables(formula) if symbol.name == statement.roles.failure)],
        limit=limit,
        digits=request.digits,
        is_for_order=request.is_for_order,
    )
    solver = size_solver(m, request.form, log, assumed)
    try:
        solver.settle_repeated_choices(formula)
        for condition in on_size:
            solver.require(condition)
        solver.require_domain(formula)
        claim = solver.prove_at_most(formula, target)
        threshold, arguments, steps = solver.solution()
    except NoRuleApplies as error:
        reason = f": {error}" if str(error) else f" for {formula_text(formula)} <= {target}"
        raise NoClosedForm(
            f"no closed form was found{reason}. A search at given numbers, as by min_samples, needs none."
        ) from None
    hypotheses = (*log.known, *assumed)
    return SampleComplexity(log.written_out(threshold), claim, m, threshold, hypotheses, arguments, steps, log, on_size)


def _is_population_limit(condition: Boolean, formula: Expr, m: Symbol, known: Hypotheses) -> bool:
    """Whether it limits the size by a parameter of the formula, as n ≤ N does for sampling without replacement."""
    inequality = as_nonnegative(condition)
    line = linear_in(inequality.gap, m, m) if inequality else None
    return line is not None and known.positive(-line.slope) and formula.has(*line.intercept.free_symbols)


def _order(result: SampleComplexity, statement: Statement, is_soft: bool) -> Expr:
    """The order, for a target and a failure probability of at most ½. It states any other range that it needs."""
    log, size = result.log, result.formula
    stated = signed_form(statement)[1].conditions
    base = Hypotheses(one for one in stated if not one.has(result.size))
    base = base.given(*(relation(symbol, "<=", sympy.S.Half) for symbol in log.small))
    needed = [one for one in map(log.condition_written_out, log.requirements) if not base.holds(one)]
    deviation = signed_symbols(statement).get(statement.roles.deviation or "")
    if deviation is not None and (on_deviation := [one for one in needed if one.free_symbols == {deviation}]):
        # A tail such as exp(-m(t² - t³)) is meant for small t.
        ranges = (relation(deviation, "<=", end) for end in (1, sympy.S.Half))
        if (
            narrower := next((one for one in ranges if all(map(base.given(one).holds, on_deviation))), None)
        ) is not None:
            needed = [narrower, *(one for one in needed if one not in on_deviation)]
    needed += usual_signs(size, base.given(*needed))
    known = base.given(*needed, *map(log.condition_written_out, log.nondegenerate))
    return _where(normal_form(order_of(size, known, is_soft), known), needed)


def _where(formula: Expr, conditions: list[Boolean]) -> Expr:
    """A formula that is infinite unless the conditions hold."""
    return sympy.Piecewise((formula, sympy.And(*conditions)), (sympy.oo, True)) if conditions else formula
