"""A bound's sample complexity as one formula: relax it, solve it, and honour its conditions on the sample size."""

from typing import Any

import sympy
from flint import fmpq

from symluck._prover import Signs
from symluck._symbolic import as_nonnegative, divisibility, linear_in, substitute
from symluck._symbolic.printing import condition_text, formula_text
from symluck.engine.closed_form._lambert import Clipped, Threshold
from symluck.engine.closed_form._thresholds import NoShape, Solver
from symluck.engine.rewrite import Relaxation
from symluck.errors import NoSolution, SymluckError
from symluck.numerics.arithmetic import working
from symluck.numerics.evaluator import Evaluation, compile_expression
from symluck.symbols import epsilon


def sample_complexity(expr: sympy.Expr, conditions: list[Any], m: sympy.Symbol, elementary: bool, to_one: bool) -> Any:
    """A size from which on the bound applies and is at most epsilon. With `to_one`, only epsilon <= 1 matters."""
    expr, from_cases = _eventual_case(expr, m)
    relaxation = Relaxation([*conditions, *from_cases], m)
    floor, moving = relaxation.bound(expr).as_independent(m, as_Add=True)
    conditions = [*conditions, *from_cases, *relaxation.needs]
    # While what is left cannot be negative, the room above the floor is a positive number like epsilon itself.
    has_room = floor != 0 and relaxation.signs.nonnegative(moving)
    room = sympy.Dummy(positive=True) if has_room else epsilon
    limits = [room <= 1] if to_one and (not has_room or relaxation.signs.nonnegative(floor)) else []
    solver = Solver([*conditions, *limits], elementary)
    try:
        thresholds = solver.below(moving if has_room else moving + floor, room, m)
    except NoShape:
        raise NoSolution(
            f"no closed form was found for {formula_text(floor + moving)} <= epsilon. "
            "min_samples gives the exact sample size for given numbers."
        ) from None
    free_of_m = Solver([c for c in (*conditions, *limits) if not c.has(m)], elementary)
    thresholds += [Threshold(x, x) for c in conditions for x in _least_meeting(c, m, solver, free_of_m)]
    thresholds += [Threshold(x, x) for x in (*solver.starts, *free_of_m.starts)]
    formula = _greatest(thresholds, free_of_m.signs)
    requirements = [*solver.requirements, *free_of_m.requirements, *(c for c in relaxation.needs if not c.has(m))]
    if has_room:
        formula, *requirements = (substitute(part, {room: epsilon - floor}) for part in (formula, *requirements))
        requirements.append(epsilon > floor)
    return sympy.Piecewise((formula, sympy.And(*requirements)), (sympy.oo, True)) if requirements else formula


def _greatest(thresholds: list[Threshold], signs: Signs) -> sympy.Expr:
    """One formula that is at least each of them."""
    kept: list[Threshold] = []
    for new in thresholds:
        if not any(signs.nonnegative(old.at_least - new.formula) for old in kept):
            kept = [*(old for old in kept if not signs.nonnegative(new.at_least - old.formula)), new]
    # SymPy takes branch -1 of W for complex and will not put it in a Max, so such a formula is added to the others.
    summands, options = [], []
    for threshold in kept:
        formula = _unclipped(threshold.formula)
        if not formula.has(sympy.LambertW):
            options.append(formula)
        elif len(kept) == 1 or signs.nonnegative(threshold.at_least):
            summands.append(formula)
        else:
            summands.append(formula - threshold.at_least)
            options.append(threshold.at_least)
    if summands and not all(map(signs.nonnegative, options)):
        options.append(sympy.S.Zero)
    return sympy.Add(*summands, *([sympy.Max(*options, evaluate=False)] if options else [])) if kept else sympy.S.One


def _eventual_case(expr: Any, m: sympy.Symbol) -> tuple[sympy.Expr, list[Any]]:
    """The expression without the cases that apply at a single m, and the conditions that put m past them."""
    past: list[Any] = []
    while isinstance(expr, sympy.Piecewise) and isinstance(first := expr.args[0].args[1], sympy.Eq):
        line = linear_in(first.lhs - first.rhs, m, m)
        if line is None:
            break
        past.append(m > -line[1] / line[0])
        expr = sympy.Piecewise(*expr.args[1:])
    return expr, [relation for relation in past if relation is not sympy.true]


def _least_meeting(condition: Any, m: sympy.Symbol, solver: Solver, free_of_m: Solver) -> list[sympy.Expr]:
    """Where a condition starts to hold for good. That m is whole, and so at least 1, goes without saying."""
    if not condition.has(m) or divisibility(condition):
        return []
    fact = as_nonnegative(condition)
    if fact is not None:
        gap, strict = fact
        if Solver([m >= 1], False).signs.holds(condition):
            return []
        try:
            found = [threshold.formula for threshold in free_of_m.below(-gap, sympy.S.Zero, m)]
        except (NoShape, NoSolution):
            pass
        else:
            return [(x + 1 if solver.signs.whole(x) else sympy.floor(x) + 1) if strict else x for x in found]
    raise NoSolution(f"no closed form was found: the condition {condition_text(condition)} may fail for large {m}.")


def _unclipped(formula: sympy.Expr) -> sympy.Expr:
    """Where the target holds for every m, Lambert's W is not real and the formula has no value.

    That takes an absurd target for most bounds, and the formula reads better bare. It keeps its guard if the case
    arises with every parameter at 1.
    """
    while formula.has(Clipped):
        clipped = next(part for part in sympy.postorder_traversal(formula) if isinstance(part, Clipped))
        value, least = clipped.args
        node = compile_expression(sympy.Ge(value, least, evaluate=False))
        try:
            with working(64):
                bare = Evaluation(dict.fromkeys(node.free, fmpq(1))).holds(node)
        except SymluckError:
            bare = True
        formula = substitute(formula, {clipped: value if bare else sympy.Max(value, least, evaluate=False)})
    return formula
