"""Rules that invert the outermost operation, where the variable is in just one operand, which is called u.

Each is stated for a goal f ≤ T. It serves for f ≥ T too, with its inequalities reversed.
"""

from functools import reduce

import sympy
from sympy import Expr, Symbol

from symluck._prover import Hypotheses
from symluck._symbolic import construct, factors_of, operands, relation, terms_of
from symluck.engine.rules.solver import (
    SLOT,
    Goal,
    Inversion,
    Reformulation,
    RootSolver,
    Solver,
    depends_on,
    is_exponential,
    split_product,
    split_sum,
)
from symluck.functions import (
    BinaryKL,
    BinomialCDF,
    BinomialTailInverse,
    CampiGaratti,
    ChernoffInverse,
    KLInverse,
    facts_of,
)

_BY_DEFINITION = "by the definition of the inverse"


def invert_sum(goal: Goal, solver: Solver) -> Inversion | None:
    """c + u ≤ T if u ≤ T − c."""
    c, u = split_sum(goal.formula, solver.variable)
    if c == 0 or _keeps_constants(u, solver):
        return None
    return Inversion("subtracting c", Goal(u, goal.level - c, goal.side), c + SLOT, values={"c": c})


def invert_product(goal: Goal, solver: Solver) -> Inversion | None:
    """c·u ≤ T if u ≤ T/c, for c > 0, and if u ≥ T/c, for c < 0."""
    c, u = split_product(goal.formula, solver.variable)
    if c == 1 or _keeps_constants(u, solver):
        return None
    sign = solver.sign(c, preferred=goal.side * solver.direction if u == solver.variable else 0)
    return Inversion("dividing by c", Goal(u, goal.level / c, goal.side * sign), c * SLOT, values={"c": c})


def _keeps_constants(u: Expr, solver: Solver) -> bool:
    """The rules for a size match sums of terms with their coefficients, so those stay unless more can be inverted."""
    if not solver.finds_threshold:
        return False
    m = solver.variable
    while (inner := split_product(split_sum(u, m).varying, m).varying) != u:
        u = inner
    is_invertible = u == m or isinstance(u, sympy.Pow | sympy.Function) or is_exponential(u, m)
    return not is_invertible and _common_exponent(u, m) is None


def invert_logarithm(goal: Goal, solver: Solver) -> Inversion | None:
    """ln u ≤ T if u ≤ e^T."""
    if not isinstance(goal.formula, sympy.log):
        return None
    [u] = operands(goal.formula)
    return Inversion("taking exponentials", Goal(u, exponential(goal.level), goal.side), sympy.log(SLOT))


def invert_exponential(goal: Goal, solver: Solver) -> Inversion | None:
    """b^u ≤ T if u ≤ ln T/ln b, for b > 1, and if u ≥ ln T/ln b, for 0 < b < 1. It needs T > 0."""
    base, u = goal.formula.as_base_exp()
    if solver.varies(base) or not solver.varies(u):
        return None
    solver.require(relation(base, ">", 0))
    solver.require(relation(goal.level, ">", 0))
    # For b^(-u) the level is ln(1/T), which is positive as a rule.
    coefficient, inner = split_product(u, solver.variable)
    flip = -1 if coefficient.could_extract_minus_sign() else 1
    level = sympy.Add(*(term / sympy.log(base) for term in terms_of(logarithm(goal.level**flip, solver.known))))
    side = flip * goal.side
    side *= solver.sign(base - 1, preferred=side * solver.direction if inner == solver.variable else 0)
    return Inversion("taking logarithms", Goal(flip * u, level, side), base ** (flip * SLOT))


def invert_power(goal: Goal, solver: Solver) -> Inversion | None:
    """u^p ≤ T if u ≤ T^(1/p), for p > 0, and if u ≥ T^(1/p), for p < 0. An even power has a negative root too."""
    if not isinstance(goal.formula, sympy.Pow) or solver.varies(goal.formula.exp):
        return None
    return _taking_root(goal, goal.formula.base, goal.formula.exp, solver)


def invert_common_power(goal: Goal, solver: Solver) -> Inversion | None:
    """u^(ap)·v^(bp) is (u^a·v^b)^p for u, v ≥ 0, which is inverted as a power."""
    if (exponent := _common_exponent(goal.formula, solver.variable)) is None:
        return None
    powers = [factor.as_base_exp() for factor in factors_of(goal.formula)]
    if not (solver.finds_threshold or all(solver.known.nonnegative(base) for base, _ in powers)):
        return None
    for base, _ in powers:
        solver.require(relation(base, ">=", 0))
    return _taking_root(goal, sympy.Mul(*(base ** (own / exponent) for base, own in powers)), exponent, solver)


def _common_exponent(product: Expr, x: Symbol) -> Expr | None:
    """The power to take out of a product that leaves each factor other than x with an integer exponent."""
    powers = [factor.as_base_exp() for factor in factors_of(product)]
    exponents = [exponent for base, exponent in powers if base != x]
    if not (product.is_Mul and exponents) or any(depends_on(exponent, x) for _, exponent in powers):
        return None
    if all(exponent.is_Rational for exponent in exponents):
        common: Expr = abs(reduce(sympy.gcd, exponents))
    elif len(exponents) == 1:
        [common] = exponents
    else:
        return None
    # To square a sum of roots removes none of them.
    sums = (base for base, exponent in powers if base.is_Add and exponent.is_Integer)
    has_roots = any(not power.exp.is_Integer and power.has(x) for base in sums for power in base.atoms(sympy.Pow))
    return None if common == 1 or common.is_negative or has_roots else common


def _taking_root(goal: Goal, base: Expr, exponent: Expr, solver: Solver) -> Inversion:
    sign = solver.sign(exponent, is_exponent=True)
    # A formula that keeps falling need never reach 0.
    solver.require(relation(goal.level, ">" if sign < 0 or solver.finds_threshold else ">=", 0))
    side = goal.side * sign
    branch = solver.sign_at_answer(base, side) if exponent.is_even else 1
    if solver.finds_threshold:  # a size keeps its factors under one exponent, as in (C/ε)^(d + 1)
        root = construct(sympy.Pow, [goal.level**sign, sympy.factor_terms(sign / sympy.together(exponent))])
    else:
        root = power(goal.level**sign, sign / exponent, solver.known)
    # Under a letter, a symbolic power stays in one piece when its logarithm is taken.
    is_long = exponent.free_symbols and base != solver.variable
    level, using = solver.abbreviated(root) if is_long else (root, ())
    inner = Goal(base, branch * level, side * branch)
    return Inversion("taking roots", inner, SLOT**exponent, values={"p": exponent}, using=using)


def invert_error_function(goal: Goal, solver: Solver) -> Inversion | None:
    """erf u ≤ T if u ≤ erf⁻¹ T, for −1 < T < 1, and erfc u ≤ T if u ≥ erfc⁻¹ T, for 0 < T < 2."""
    call, level, side = goal
    if not isinstance(call, sympy.erf | sympy.erfc):
        return None
    inverse, direction, lowest = (sympy.erfinv, 1, -1) if isinstance(call, sympy.erf) else (sympy.erfcinv, -1, 0)
    solver.require(relation(level, ">", lowest))
    solver.require(relation(level, "<", lowest + 2))
    solver.require_nondegenerate(relation(inverse(level), ">", 0))
    return Inversion(_BY_DEFINITION, Goal(operands(call)[0], inverse(level), side * direction), None)


def invert_lambert_w(goal: Goal, solver: Solver) -> Inversion | None:
    """W₀(u) ≤ T if u ≤ T·e^T, for T ≥ −1, and W₋₁(u) ≤ T if u ≥ T·e^T, for T ≤ −1."""
    call, level, side = goal
    if not isinstance(call, sympy.LambertW):
        return None
    u, *branch = operands(call)
    direction = -1 if branch == [sympy.S.NegativeOne] else 1
    solver.require(relation(direction * (level + 1), ">=", 0))
    return Inversion(_BY_DEFINITION, Goal(u, level * exponential(level), side * direction), None)


def invert_special_function(goal: Goal, solver: Solver) -> Inversion | None:
    """F(u) ≤ T by the inverse that F declares, as klInv(q, u) ≤ T if u ≤ kl(q, T), for q < T < 1."""
    call, facts = goal.formula, facts_of(goal.formula)
    if facts is None or goal.side < 0:
        return None
    inverse = facts.inverse(construct(sympy.floor, [goal.level]) if facts.integer_with == () else goal.level)
    if inverse is None or (any(map(solver.varies, inverse.conditions)) and not solver.finds_threshold):
        return None
    smaller, larger = inverse.relation.lts, inverse.relation.gts
    inner = Goal(smaller, larger, 1) if solver.varies(smaller) else Goal(larger, smaller, -1)
    if inner.formula not in call.args or solver.varies(inner.level):
        return None
    for condition in inverse.conditions:
        solver.require(condition)
    solver.require_nondegenerate(relation(inner.level, ">", 0))
    return Inversion(_BY_DEFINITION, inner, None)


def invert_rounding(goal: Goal, solver: RootSolver) -> Reformulation | None:
    """⌈u⌉ ≤ T if u ≤ ⌊T⌋, and ⌊u⌋ ≤ T if u ≤ T."""
    call, level, side = goal
    if not isinstance(call, sympy.ceiling | sympy.floor):
        return None
    if isinstance(call, sympy.ceiling) == (side > 0):
        level = construct(sympy.floor if side > 0 else sympy.ceiling, [level])
    return Reformulation("removing the rounding", Goal(operands(call)[0], level, side))


def invert_divergence(goal: Goal, solver: RootSolver) -> Reformulation | None:
    """kl(q, u) ≥ T if u ≥ klInv(q, T), and likewise in the first argument. The lower root mirrors the upper."""
    if not isinstance(goal.formula, BinaryKL) or goal.side > 0:
        return None
    q, p = operands(goal.formula)
    u, fixed, inverse = (q, p, ChernoffInverse) if solver.varies(q) else (p, q, KLInverse)
    if solver.varies(fixed) or not (trend := solver.trend(u)):
        return None
    solver.require(relation(goal.level, ">=", 0))
    if trend == solver.direction:
        u, fixed = 1 - u, 1 - fixed
    return Reformulation(_BY_DEFINITION, Goal(u, inverse(fixed, goal.level), -1), is_mean=True)


def invert_binomial_cdf(goal: Goal, solver: RootSolver) -> Reformulation | None:
    """BinomialCDF(k, n, u) ≤ T if u ≥ BinomialTailInverse(k, n, T), for T ≤ 1."""
    if not isinstance(goal.formula, BinomialCDF) or goal.side < 0:
        return None
    k, n, u = operands(goal.formula)
    if solver.varies(k) or solver.varies(n):
        return None
    solver.require(relation(goal.level, "<=", 1))
    return Reformulation(_BY_DEFINITION, Goal(u, BinomialTailInverse(k, n, goal.level), -1), is_mean=True)


def invert_campi_garatti(goal: Goal, solver: RootSolver) -> Reformulation | None:
    """CampiGaratti(k, n, u) ≤ T if u is at least the δ for which T solves the defining equation, for k < n."""
    call, level, side = goal
    if not isinstance(call, CampiGaratti) or side < 0:
        return None
    k, n, u = operands(call)
    if solver.varies(k) or solver.varies(n):
        return None
    for condition in (relation(k, "<", n), relation(level, ">", 0), relation(level, "<", 1)):
        solver.require(condition)
    return Reformulation(_BY_DEFINITION, Goal(u, exponential(-call._equation(level, k, n, sympy.S.One)), -1))


def exponential(exponent: Expr) -> Expr:
    """e to a power, with each multiple of a logarithm written as a power."""
    powers, rest = [], []
    for term in terms_of(sympy.expand_mul(exponent, deep=False)):
        logs = [factor for factor in factors_of(term) if isinstance(factor.as_base_exp()[0], sympy.log)]
        if len(logs) == 1 and isinstance(logs[0], sympy.log):
            powers.append(construct(sympy.Pow, [logs[0].args[0], term / logs[0]]))
        else:
            rest.append(term)
    return sympy.Mul(*powers) * construct(sympy.exp, [sympy.Add(*rest) if powers else exponent])


def logarithm(product: Expr, known: Hypotheses) -> Expr:
    """The logarithm of a product, with symbolic exponents brought down."""
    powers = [factor.as_base_exp() for factor in factors_of(product)]
    powers = [(base, exponent) for base, exponent in powers if not exponent.is_Rational and known.positive(base)]
    rest = product / sympy.Mul(*(base**exponent for base, exponent in powers))
    return sympy.log(sympy.powsimp(rest)) + sympy.Add(*(exponent * sympy.log(base) for base, exponent in powers))


def power(product: Expr, exponent: Expr, known: Hypotheses) -> Expr:
    """A power of a product, factor by factor if their signs allow, so that like factors can be collected later."""
    powers = [factor.as_base_exp() for factor in factors_of(product)]
    if exponent.is_Integer or not all(known.nonnegative(base) for base, _ in powers):
        return construct(sympy.Pow, [product, exponent])
    return sympy.Mul(*(construct(sympy.Pow, [base, sympy.factor(own * exponent)]) for base, own in powers))
