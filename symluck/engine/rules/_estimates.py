"""Rules that raise f(m) to something of a simpler shape. The tight forms use them only when no exact rule applies."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import sympy
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from symluck._prover import MonotoneStep
from symluck._symbolic import Relation, construct, factors_of, linear_in, operands, relation, substitute
from symluck.engine.rewrite import Relaxation, powers_of
from symluck.engine.rules._matching import as_quadratic, numerators
from symluck.engine.rules.solver import (
    Form,
    Goal,
    NoRuleApplies,
    Reduction,
    Rewrite,
    Rewrites,
    SizeSolver,
    Term,
    degree_in_logs,
    is_exponential,
    is_polylog,
    lemmas,
    linear_in_log,
    log_of,
    power_terms,
    split_product,
    split_sum,
    summands,
    total,
)
from symluck.functions import facts_of

# The letters of the inequalities that the proofs quote.
_u, _x, _y = (Symbol(name, real=True) for name in "uxy")


class PartBound(NamedTuple):
    """A bound on a part of a formula, the inequality that gives it, and the values of that inequality's letters."""

    value: Expr
    reason: str
    letters: dict[str, Expr]
    inequality: tuple[Relation, ...] = ()


def bounding_part(goal: Goal, solver: SizeSolver, part: Expr, bound_on: Callable[[int], PartBound]) -> Rewrite:
    """The step that replaces a part by its upper (1) or lower (-1) bound, whichever raises the formula."""
    used: list[PartBound] = []

    def value(side: int) -> Expr:
        used.append(bound_on(side))
        return used[-1].value

    monotone = solver.monotone_step(goal.formula, part, value)
    _, reason, letters, inequality = used[0]
    return Rewrite(reason, monotone.after, monotone=monotone, values=letters, inequality=inequality)


def relax_special_functions(goal: Goal, solver: SizeSolver) -> Rewrites | None:
    """Each special function and each rounding is replaced by the estimate that it declares, as Φ(n, d) ≤ (en/d)^d."""
    relaxation = _RelaxationForLargeSizes(solver)
    if not relaxation.contains_target(goal.formula) or is_left_to_its_inverse(goal.formula, solver):
        return None
    passes = tuple(Rewrite(reason, step.after, monotone=step) for step, reason in relaxation.steps(goal.formula))
    solver.log.cited += relaxation.lemmas
    solver.require_domain(passes[-1].formula)
    return Rewrites("; ".join(one.reason for one in passes), passes)


def is_left_to_its_inverse(formula: Expr, solver: SizeSolver) -> bool:
    """Whether the formula is a + b·F(u) for a function that declares an inverse in u, and the form is the tightest."""
    call = split_product(split_sum(formula, solver.variable).varying, solver.variable).varying
    facts = facts_of(call) if solver.form is Form.LAMBERT else None
    inverse = facts.inverse(sympy.Dummy()) if facts else None
    return inverse is not None and inverse.relation.lhs in call.args and not solver.varies(inverse.relation.rhs)


class _RelaxationForLargeSizes(Relaxation):
    """Meets each condition of an estimate by a threshold, where `relax` would only state it."""

    def __init__(self, solver: SizeSolver) -> None:
        super().__init__(solver.known, solver.variable)
        self._solver = solver

    def require(self, condition: Boolean) -> None:
        self._solver.require(condition)
        self.known = self._solver.known


def linearise_exponential(goal: Goal, solver: SizeSolver) -> Rewrite | None:
    """1 + u ≤ e^u, and e^u ≤ 1 + u + u² for u ≤ 1. They are used where u tends to a constant."""
    m = solver.variable

    def bound_on(base: Expr, u: Expr, side: int) -> PartBound:
        solver.require(relation(base, ">", 0))
        if side < 0:
            return PartBound(1 + u, "exp(u) ≥ 1 + u", {"u": u}, (relation(sympy.exp(_u), ">=", 1 + _u),))
        solver.require(relation(u, "<=", 1))
        inequality = relation(sympy.exp(_u), "<=", 1 + _u + _u**2), relation(_u, "<=", 1)
        return PartBound(1 + u + u**2, "exp(u) ≤ 1 + u + u² for u ≤ 1", {"u": u}, inequality)

    for power in sympy.ordered(goal.formula.atoms(sympy.exp, sympy.Pow)):
        if is_exponential(power, m):
            base, exponent = power.as_base_exp()
            u = exponent * log_of(base, m, solver.known)
            if _tends_to_zero(split_sum(u, m).varying, solver):
                return bounding_part(goal, solver, power, partial(bound_on, base, u))
    return None


def exponential_less_one(goal: Goal, solver: SizeSolver) -> Reduction | None:
    """e^u − 1 ≤ T if u ≤ T/(1 + T), for T > 0, because ln(1 + T) ≥ T/(1 + T)."""
    power, target = goal.formula + 1, goal.level
    if not (isinstance(power, sympy.exp) and _tends_to_zero(power.exp, solver)):
        return None
    solver.require(relation(target, ">", 0))
    slot = sympy.Dummy(real=True)
    return Reduction(
        "ln(1 + u) ≥ u/(1 + u)",
        (Goal(power.exp, target / (1 + target)),),
        lemma=lemmas.LOGARITHM_NEAR_ONE,
        values={"u": target},
        monotone=MonotoneStep(sympy.exp(slot) - 1, ((slot, power.exp, sympy.log(1 + target)),)),
    )


def _tends_to_zero(formula: Expr, solver: SizeSolver) -> bool:
    m, (numerator, denominator) = solver.variable, formula.as_numer_denom()
    if is_polylog(numerator, m) and linear_in(denominator, m, m):
        return True
    terms = power_terms(formula, m)
    return all(term.power != 0 and solver.known.nonnegative(term.power) and is_polylog(term.rest, m) for term in terms)


def drop_shift(goal: Goal, solver: SizeSolver) -> Rewrite | None:
    """1/(a·m + c) ≤ 1/(a·m), for a, c ≥ 0."""
    for power in sympy.ordered(goal.formula.atoms(sympy.Pow)):
        line = linear_in(power.base, solver.variable, solver.variable) if power.exp.is_negative else None
        if line and line.intercept != 0 and all(map(solver.known.nonnegative, line)):
            return bounding_part(goal, solver, power.base, partial(_by_leading_term, power.base, solver))
    return None


def least_shift(goal: Goal, solver: SizeSolver) -> Rewrites | None:
    """1/((m + a)^p·(m + b)^q) ≤ 1/(m + b)^(p + q), for a ≥ b > −m and p, q ≥ 0."""
    m, known = solver.variable, solver.known
    c, varying = split_product(goal.formula, m)
    powers = powers_of(varying, known) if varying.has(sympy.Add) else {}
    lines = {base: line for base in powers if (line := linear_in(base, m, m))}
    if len(lines) < 2 or any(map(solver.varies, (*powers.values(), *(powers.keys() - lines.keys())))):
        return None
    shifts = [sympy.factor(line.intercept / line.slope) for line in lines.values()]
    least = next((one for one in shifts if all(known.nonnegative(other - one) for other in shifts)), None)
    signs = (c, *(line.slope for line in lines.values()), *(-powers[base] for base in lines))
    if least is None or not all(map(known.nonnegative, signs)):
        return None
    solver.require(relation(m + least, ">", 0))
    slots = {base: sympy.Dummy(positive=True) for base in lines}
    template = c * sympy.Mul(*(slots.get(base, base) ** p for base, p in powers.items()))
    slopes = {base: sympy.factor(line.slope) for base, line in lines.items()}
    monotone = MonotoneStep(template, tuple((slots[base], base, slopes[base] * (m + least)) for base in lines))
    constant = substitute(template, {slots[base]: slopes[base] for base in lines})
    gathered = constant * (m + least) ** sympy.together(sympy.Add(*(powers[base] for base in lines)))
    reason = "each factor is at least the one with the least shift"
    return Rewrites(
        reason, (Rewrite(reason, monotone.after, monotone=monotone), Rewrite(reason, gathered, is_equal=True))
    )


def bound_inner_sum(goal: Goal, solver: SizeSolver) -> Rewrite | None:
    """ln(1 + u) ≤ u, √(x + y) ≤ √x + √y, and a sum is within a constant factor of its leading term for large m.

    They free a logarithm, a root or a reciprocal of the sum inside it, the innermost first.
    """
    m = solver.variable
    for part in sympy.postorder_traversal(goal.formula):
        is_log, is_power = isinstance(part, sympy.log), isinstance(part, sympy.Pow) and not solver.varies(part.exp)
        if not (is_log or (is_power and not (part.exp.is_Integer and part.exp > 0))):
            continue
        bases = (factor.as_base_exp()[0] for factor in factors_of(part.args[0]))
        inner = next((base for base in bases if base.is_Add and not is_polylog(base, m)), None)
        if inner is None or len(terms := power_terms(inner, m)) < 2:
            continue
        if is_log and inner == part.args[0] and _tends_to_zero(inner - 1, solver):
            return bounding_part(goal, solver, part, partial(_logarithm_near_one, inner))
        # A number beside m is not worth a term of its own in a short formula.
        is_slight = solver.form is Form.TEXTBOOK and inner.free_symbols == {m} and not inner.has(sympy.log)
        is_root = is_power and part.exp == sympy.S.Half
        if is_root and not is_slight and all(solver.known.nonnegative(term.at(m)) for term in terms):
            return bounding_part(goal, solver, part, partial(_root_of_sum, part.base, solver))
        return bounding_part(goal, solver, inner, partial(_by_leading_term, inner, solver, is_in_log=is_log))
    return None


def _logarithm_near_one(x: Expr, side: int) -> PartBound:
    if side > 0:
        return PartBound(x - 1, "ln(1 + u) ≤ u", {"u": x - 1}, (relation(sympy.log(1 + _u), "<=", _u),))
    return PartBound(1 - 1 / x, "ln x ≥ 1 - 1/x", {"x": x}, (relation(sympy.log(_x), ">=", 1 - 1 / _x),))


def _root_of_sum(radicand: Expr, solver: SizeSolver, side: int) -> PartBound:
    if side < 0:
        lower = _by_leading_term(radicand, solver, side)
        return lower._replace(value=sympy.sqrt(lower.value))
    first, *others = power_terms(radicand, solver.variable)
    x, y = first.at(solver.variable), total(others, solver.variable)
    inequality = relation(sympy.sqrt(_x + _y), "<=", sympy.sqrt(_x) + sympy.sqrt(_y))
    return PartBound(sympy.sqrt(x) + sympy.sqrt(y), "√(x + y) ≤ √x + √y", {"x": x, "y": y}, (inequality,))


def _by_leading_term(inner: Expr, solver: SizeSolver, side: int, is_in_log: bool = False) -> PartBound:
    m, terms = solver.variable, power_terms(inner, solver.variable)
    lead = next((a for a in terms if all(a == b or solver.dominates(a, b) for b in terms)), None)
    if lead is None:
        raise NoRuleApplies
    leading = lead.at(m)
    solver.require(relation(leading, ">", 0))
    known = solver.known
    if known.nonnegative(side * (leading - inner)):
        return PartBound(leading, "the leading term of a sum is enough", {})
    bound = leading * sympy.Rational(4, 3) ** side
    if side > 0 and is_in_log:
        bound = 2 * leading
        is_plain = all(term.rest == 1 and known.nonnegative(term.coefficient) for term in terms)
        if is_plain and known.nonnegative(lead.coefficient - 1) and not known.nonnegative(bound - inner):
            # Under a logarithm a large constant costs little, and a threshold for it might cost much.
            bound = sympy.Add(*(term.coefficient for term in terms)) / m**lead.power
    solver.require(relation(side * (bound - inner), ">=", 0))
    return PartBound(bound, "a sum is within a constant factor of its leading term", {})


def drop_negative_terms(goal: Goal, solver: SizeSolver) -> Rewrite | None:
    """u − v ≤ u for v ≥ 0, and c·u ≤ max(c, 0)·u for u ≥ 0."""
    m, known = solver.variable, solver.known
    terms, kept = power_terms(goal.formula, m), []
    for term in terms:
        if known.nonnegative(-term.at(m)):
            continue
        if not solver.is_usually_nonnegative(term.coefficient) and known.nonnegative(term.rest):
            c = sympy.Add(*(part for part in _distributed(term.coefficient, m) if not known.nonnegative(-part)))
            has_sign = solver.is_usually_nonnegative(c)
            term = term._replace(coefficient=c if has_sign else construct(sympy.Max, [c, sympy.S.Zero]))
        kept.append(term)
    return None if kept == terms else Rewrite("drop the negative terms", total(kept, m))


def _distributed(part: Expr, m: Symbol) -> list[Expr]:
    """The terms of a constant that is one sum times other factors."""
    sums = [factor for factor in factors_of(part) if factor.is_Add and not factor.is_number]
    if m in part.free_symbols or len(sums) != 1:
        return [part]
    return [one for term in operands(sums[0]) for one in _distributed(part / sums[0] * term, m)]


def quadratic_without_root(goal: Goal, solver: SizeSolver) -> Reduction | None:
    """a·u + b·u² ≤ T if u² ≤ T²/(a² + 2bT), for b, T > 0."""
    if (values := as_quadratic(goal, solver)) is None:
        return None
    hypothesis = lemmas.QUADRATIC.last_hypothesis(values)
    premise = Goal(hypothesis.lhs, hypothesis.rhs)
    return Reduction("this is a quadratic", (premise,), lemma=lemmas.QUADRATIC, values=values)


def unequal_powers(goal: Goal, solver: SizeSolver) -> Rewrites | None:
    """c/m^q ≤ c·y^(p − q)/m^p for p ≤ q and m ≥ y. Here y is the size at which each term alone meets the target."""
    m, coefficients = solver.variable, numerators(goal.formula, solver)
    if len(coefficients) < 2 or any(map(solver.varies, coefficients.values())):
        return None
    p = next((p for p in coefficients if all(solver.known.nonnegative(q - p) for q in coefficients)), None)
    if p is None:
        return None
    for part in (*coefficients.values(), p, goal.level):
        solver.require(relation(part, ">", 0))
    alone = [construct(sympy.Pow, [c / goal.level, 1 / q]) for q, c in coefficients.items()]
    y = solver.log.define(sympy.Max(*alone, evaluate=False), f"{m}_0")
    reached, reason, lemma = solver.add_threshold(y), f"{m} is at least {y}", lemmas.UNEQUAL_POWERS
    terms, rewrites = {q: c / m**q for q, c in coefficients.items()}, []
    for q in (q for q in coefficients if q != p):
        values, slot = {"c": coefficients[q], "p": p, "q": q, "x": m, "y": y}, sympy.Dummy(real=True)
        old, terms[q] = terms[q], lemma.upper_bound(values)
        monotone = MonotoneStep(sympy.Add(*{**terms, q: slot}.values()), ((slot, old, terms[q]),))
        rewrites.append(
            Rewrite(
                reason,
                monotone.after,
                monotone=monotone,
                lemma=lemma,
                values=values,
                using=(reached,),
                inequality=(reached,),
            )
        )
    return Rewrites(reason, tuple(rewrites))


def fold_small_term(goal: Goal, solver: SizeSolver) -> Rewrite | None:
    """c/m^q ≤ c/m^p for p ≤ q and m ≥ 1.

    It is used for a number c ≤ 2, where several terms have the power p and will go under one root in any case.
    """
    m, terms = solver.variable, power_terms(goal.formula, solver.variable)
    for small in terms:
        if not (small.rest == 1 and small.coefficient.is_number and solver.known.nonnegative(2 - small.coefficient)):
            continue
        lead = next((one for one in terms if one.rest != 1 and solver.dominates(one, small)), None)
        if lead and sum(one.power == lead.power for one in terms) > 1 and is_polylog(lead.rest, m):
            slot, others = sympy.Dummy(real=True), total([term for term in terms if term != small], m)
            monotone = MonotoneStep(others + slot, ((slot, small.at(m), small._replace(power=lead.power).at(m)),))
            return Rewrite(f"{m} is at least 1", monotone.after, monotone=monotone, inequality=(relation(m, ">=", 1),))
    return None


def merge_roots(goal: Goal, solver: SizeSolver) -> Rewrite | None:
    """u + v ≤ √(2u² + 2v²), and x·y ≤ (x² + y²)/2. They leave one root of a·ln m + b over a power of m, or none."""
    m, terms = solver.variable, power_terms(goal.formula, solver.variable)
    if len({term.power for term in terms}) > 1 or not all(is_polylog(term.rest, m) for term in terms):
        return None
    numerator = (part for term in terms for part in summands(term.coefficient * term.rest, m))
    parts = [one for part in numerator for one in _distributed(part, m)]
    roots = [part for part in parts if any(map(_is_symbolic_root, factors_of(part)))]
    if len(parts) < 2 or not roots:
        return None

    def is_linear(polylog: Expr) -> bool:
        return not solver.varies(polylog) or linear_in_log(polylog, m, solver.known) is not None

    slot, scale = sympy.Dummy(real=True), m ** -terms[0].power
    if all(is_linear(part**2) for part in parts) and all(map(solver.known.nonnegative, parts)):
        if terms[0].power == 1 and not any(map(solver.varies, parts)):
            return None
        u, v, *others = sorted(parts, key=lambda part: (solver.varies(part), sympy.count_ops(part)))
        lemma, values = lemmas.SUM_OF_ROOTS, {"u": u, "v": v}
        monotone = MonotoneStep((slot + sympy.Add(*others)) * scale, ((slot, u + v, lemma.upper_bound(values)),))
        return Rewrite("(x + y)² ≤ 2x² + 2y²", monotone.after, monotone=monotone, lemma=lemma, values=values)
    root = next((root for root in roots if solver.varies(root) and is_linear(root**2)), None)
    if root is None or not all(is_linear(part) for part in parts if part != root):
        return None
    x, y = split_product(root, m)
    if (radicand := y.as_base_exp()[0]).is_Mul:
        inside, line = split_product(radicand, m)
        x, y = x * sympy.sqrt(inside), sympy.sqrt(line)
    if not (x.is_number or any((part / x**2).is_number for part in parts)):  # x² would raise the order
        return None
    linear = sympy.Add(*(part for part in parts if part != root))
    monotone = MonotoneStep((slot + linear) * scale, ((slot, root, (x**2 + y**2) / 2),))
    inequality = (relation(2 * _x * _y, "<=", _x**2 + _y**2),)
    return Rewrite(
        "xy ≤ (x² + y²)/2", monotone.after, monotone=monotone, values={"x": x, "y": y}, inequality=inequality
    )


def _is_symbolic_root(factor: Expr) -> bool:
    return not factor.is_number and factor.as_base_exp()[1] == sympy.S.Half


def share_target(goal: Goal, solver: SizeSolver) -> Reduction | None:
    """u + v ≤ T if u ≤ s·T and v ≤ (1 − s)·T. The part u that falls most slowly gets the larger share."""
    m, terms = solver.variable, power_terms(goal.formula, solver.variable)
    if len(terms) == 1 and is_polylog(terms[0].rest, m):
        terms = [terms[0]._replace(rest=part) for part in summands(terms[0].rest, m)]
    if len(terms) < 2:
        return None

    def is_algebraic(term: Term) -> bool:
        return not any(is_exponential(factor, m) for factor in factors_of(term.rest))

    def slowness(term: Term) -> tuple[bool, bool, Expr]:
        has_least_power = all(solver.known.nonnegative(other.power - term.power) for other in terms)
        return is_algebraic(term), has_least_power, degree_in_logs(term.rest, m)

    lead = max(terms, key=slowness)
    alike = [term for term in terms if term.power == lead.power and is_polylog(term.rest * lead.rest, m)]
    first = alike if 0 < len(alike) < len(terms) else [lead]
    others = [term for term in terms if term not in first]
    share: Expr = sympy.S.Half
    if is_algebraic(lead) and not any(map(is_algebraic, others)):
        share = sympy.Rational(7, 8)
    elif is_algebraic(lead) and solver.known.positive(1 - lead.power) and slowness(lead) > max(map(slowness, others)):
        # A parameter may well outweigh a logarithm.
        is_close = any(term.power == lead.power and term.coefficient.free_symbols for term in others)
        share = share if is_close else sympy.Rational(3, 4)
    solver.require(relation(goal.level, ">", 0))
    u, v = total(first, m), total(others, m)
    return Reduction(
        "each part meets its share",
        (Goal(u, share * goal.level), Goal(v, (1 - share) * goal.level)),
        lemma=lemmas.SHARES,
        values={"u": u, "v": v, "s": share, "T": goal.level},
    )
