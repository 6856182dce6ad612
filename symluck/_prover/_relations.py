"""Proving a relation for all real values that satisfy the hypotheses.

An equation is proved as two inequalities, and a ≠ b as a < b or a > b. For a ≤ b, the sign of b - a is tried directly
(see `_polynomial_signs`), and so are these rules, which use the form of the two sides:

- a sum of nonnegative terms is at least any one of them;
- a special function is bounded by an estimate that it declares;
- take roots or logarithms of both sides;
- compare sums term by term, and products factor by factor;
- compare a logarithm with a rational function by their derivatives;
- write binomial coefficients as factorials;
- split into the cases of a Max, a Min, an Abs or a Piecewise.
"""

import sympy
from sympy import Basic, Dummy, Expr, Product, Sum
from sympy.logic.boolalg import Boolean

from symluck._prover._monotone import MonotoneRewriter, MonotoneStep
from symluck._prover._rational_functions import RationalFunction
from symluck._prover._series import SeriesProver, outer_limits, term_at
from symluck._symbolic import Relation, construct, factors_of, linear_in, operands, relation, substitute, variables
from symluck.functions import BinomialSum, facts_of

_MAX_CASE_SPLITS = 4

_WeightedSums = list[tuple[Expr, Sum]]


class Prover(SeriesProver):
    """Adds the rules for a relation as a whole."""

    def proves(self, claim: Relation, splits: int = _MAX_CASE_SPLITS) -> bool:
        """Whether the claim is proved, with at most so many nested case splits."""
        if (quotient := self._integer_quotient(claim)) is not None and self.is_integer(quotient):
            return True
        left, operator, right = claim.lhs, claim.rel_op, claim.rhs
        if operator == "!=":
            return any(self.proves(relation(left, side, right), splits) for side in ("<", ">"))
        difference = self.normalise(self.translate(right) - self.translate(left))
        if operator == "==":
            return difference.is_zero() or all(
                self.proves(relation(left, side, right), splits) for side in ("<=", ">=")
            )
        if operator in (">", ">="):
            left, right, difference = right, left, -difference
        return self._proves_at_most(left, right, difference, operator in ("<", ">"), splits)

    def _proves_at_most(self, left: Expr, right: Expr, difference: RationalFunction, strict: bool, splits: int) -> bool:
        """Whether left ≤ right, or left < right if strict. `difference` is the translation of right - left."""
        claim = relation(left, "<" if strict else "<=", right)
        return (
            (not strict and isinstance(right, sympy.Max) and left in right.args)
            or (not strict and self.proves_by_one_term(left, right))
            or self.is_nonnegative_by_parts(right - left, strict)
            or self.is_nonnegative(difference, strict)
            or (not strict and (self._by_declared_facts(left, right) or self._by_taking_roots(left, right)))
            or self._by_logarithms_of_sides(left, right, strict)
            or self._term_by_term(left, right, strict, splits)
            or (not strict and self._factor_by_factor(left, right))
            or self._by_factorials(claim, splits)
            or (self.thorough and self.is_nonnegative(difference, strict, thorough=True))
            or (self.thorough and not strict and self._by_derivatives(left, right))
            or self._by_cases(claim, splits)
        )

    def proves_by_monotonicity(self, claim: Relation, step: MonotoneStep) -> bool:
        """Whether the claim is step.before ≤ step.after. Raises `Unproved` if the step is not shown to be valid."""

        def holds(condition: Boolean) -> bool:
            return condition is sympy.true or (isinstance(condition, Relation) and self.fork().proves(condition))

        left, operator, right = claim.lhs, claim.rel_op, claim.rhs
        same_sides = (relation(left, "==", step.before), relation(right, "==", step.after))
        if operator != "<=" or not all(map(holds, same_sides)):
            return False
        MonotoneRewriter(holds, step.slots).rewrite(step.template, 1)
        return True

    def assume_logarithm(self, fact: Relation) -> None:
        """From a known inequality between positive sides with exponentials, assume that between their logarithms."""
        left, operator, right = fact.lhs, fact.rel_op, fact.rhs
        sides = self.translate(left), self.translate(right)
        is_exponential = fact.has(sympy.exp, BinomialSum) or _has_symbolic_exponent(fact)
        if operator != "==" and is_exponential and not fact.has(sympy.log) and all(map(self.is_positive, sides)):
            self.assume(relation(sympy.log(left, evaluate=False), operator, sympy.log(right, evaluate=False)))

    def _by_cases(self, claim: Relation, splits: int) -> bool:
        if not (splits and self.case_splits):
            return False
        return all(self.assuming(case).proves(claim, splits - 1) for case in self.case_splits[-1])

    def proves_by_one_term(self, left: Expr, right: Expr) -> bool:
        """Whether left ≤ right follows from one term of the right side, where only that side has a logarithm."""
        return _only_right_has_log(left, right) and self._by_one_term(left, right)

    def _by_one_term(self, left: Expr, right: Expr) -> bool:
        """Remove the logarithms from the right side, one factor at a time.

        With c ≥ 0, c·(a + b) ≥ c·a if a, b ≥ 0; and c·x^p ≥ c if x ≥ 1 and p > 0.
        """
        factor = next((one for one in factors_of(right) if one.has(sympy.log) and not one.is_number), None)
        if factor is None:
            return self.is_nonnegative(self.translate(right) - self.translate(left))
        rest, (base, exponent) = right / factor, factor.as_base_exp()
        if not self.is_nonnegative_by_parts(rest):
            return False
        if isinstance(factor, sympy.Add) and all(map(self.is_nonnegative_by_parts, factor.args)):
            return any(self._by_one_term(left, rest * term) for term in factor.args)
        excess = operands(base)[0] - sympy.E if isinstance(base, sympy.log) and len(base.args) == 1 else base - 1
        is_at_least_one = bool(exponent.is_positive) and self.is_nonnegative(self.translate(excess))
        return is_at_least_one and self._by_one_term(left, rest)

    def _by_declared_facts(self, left: Expr, right: Expr) -> bool:
        """One side is a declared estimate of the other; or the declared inverse of the left gives the claim."""
        if self._is_declared_estimate(left, right, 1) or self._is_declared_estimate(right, left, -1):
            return True
        if isinstance(left, sympy.LambertW) and len(left.args) == 1:  # z·e^z rises from z = -1
            needed = relation(right, ">=", -1), relation(left.args[0], "<=", right * construct(sympy.exp, [right]))
            return all(map(self.proves_directly, needed))
        facts = facts_of(left)
        inverse = None if facts is None else facts.inverse(right)
        return inverse is not None and all(map(self.proves_directly, (*inverse.conditions, inverse.relation)))

    def _is_declared_estimate(self, expr: Expr, bound: Expr, side: int) -> bool:
        """Whether a call, or its logarithm, declares this upper (side 1) or lower (side -1) bound."""
        is_logarithm = isinstance(expr, sympy.log)
        facts = facts_of(operands(expr)[0] if is_logarithm else expr)
        for estimate in facts.relaxations if facts else ():
            stated = estimate.logarithm if is_logarithm else estimate.value
            conditions = estimate.in_the_limit or estimate.conditions
            if estimate.side == side and stated == bound and all(map(self.proves_directly, conditions)):
                return True
        return False

    def _by_logarithms_of_sides(self, left: Expr, right: Expr, strict: bool) -> bool:
        """For positive a and b, a ≤ b if log a ≤ log b. This is tried when an exponent is symbolic."""
        if not (_has_symbolic_exponent(left) or _has_symbolic_exponent(right)):
            return False
        a, b = self.translate(left), self.translate(right)
        return self.is_positive(a) and self.is_positive(b) and self.is_nonnegative(self.log(b) - self.log(a), strict)

    def _by_taking_roots(self, left: Expr, right: Expr) -> bool:
        """For x, p > 0: x ≤ y^p if x^(1/p) ≤ y, and y^p ≤ x if x^(1/p) ≥ y."""
        for power, x, operator in ((right, left, "<="), (left, right, ">=")):
            y, p = power.as_base_exp()
            if power.is_Pow and not p.is_Integer and self.is_positive_by_parts(p) and self.is_positive_by_parts(x):
                base, exponent = x.as_base_exp()
                if not self.is_positive_by_parts(base):
                    base, exponent = x, sympy.S.One
                if self.proves_directly(relation(construct(sympy.Pow, [base, exponent / p]), operator, y)):
                    return True
        return False

    def _by_derivatives(self, left: Expr, right: Expr) -> bool:
        """Compare ln z with a rational function of z that is 0 at z = 1, by the mean value theorem.

        Their difference is nonnegative on one side of 1 if it has no pole there, and rises as z moves away from 1.
        """
        logarithm, other = (left, right) if isinstance(left, sympy.log) else (right, left)
        symbols = variables(left, right)
        if not (isinstance(logarithm, sympy.log) and len(symbols) == 1 and other.is_rational_function()):
            return False
        [argument], [x], z = operands(logarithm), symbols, Dummy("z", positive=True)
        line = linear_in(argument, x, x)
        if line is None or not line.slope.is_Rational or line.slope == 0:
            return False
        rational = substitute(other, {x: (z - line.intercept) / line.slope})
        difference = (sympy.log(z) - rational) * (1 if logarithm == right else -1)
        for side, operator in ((1, ">="), (-1, "<=")):
            if self.proves_directly(relation(argument, operator, 1)):
                interval = self.assuming(relation(z, operator, 1))
                interval.translate(difference)  # this raises Unproved unless it has a value on the whole interval
                starts_at_zero = substitute(difference, {z: sympy.S.One}) == 0
                return starts_at_zero and interval.proves_directly(relation(side * difference.diff(z), ">=", 0))
        return False

    def _by_factorials(self, claim: Relation, splits: int) -> bool:
        """In a claim that has factorials, write C(n, k) as n!/(k!·(n - k)!) wherever k ≤ n."""
        if not claim.has(sympy.factorial):
            return False
        quotients = {}
        for coefficient in claim.atoms(sympy.binomial):
            n, k = operands(coefficient)
            if coefficient.free_symbols <= claim.free_symbols and self.is_nonnegative(self.translate(n - k)):
                numerator, first, second = (sympy.factorial(count, evaluate=False) for count in (n, k, n - k))
                quotients[coefficient] = numerator / (first * second)
        return bool(quotients) and self.proves(substitute(claim, quotients, as_written=True), splits)

    def _factor_by_factor(self, left: Expr, right: Expr) -> bool:
        """Π aᵢ ≤ Π bᵢ over the same range, if 0 ≤ aᵢ ≤ bᵢ."""
        if not (isinstance(left, Product) and isinstance(right, Product)):
            return False
        _, low, high = outer_limits(left)
        if outer_limits(right)[1:] != (low, high):
            return False
        inner, index = self.with_index(low, high)
        a, b = term_at(left, index), term_at(right, index)
        return inner.proves(relation(0, "<=", a)) and inner.proves(relation(a, "<=", b))

    def _term_by_term(self, left: Expr, right: Expr, strict: bool, splits: int) -> bool:
        """c + Σⱼ wⱼ·Σᵢ aᵢⱼ ≥ 0 if c ≥ 0 and, for each i, Σⱼ wⱼ·aᵢⱼ ≥ 0. The range of each sum is tried for i."""
        difference = right - left
        if not difference.has(Sum) and len(difference.atoms(BinomialSum)) < 2:
            return False
        combination = _as_combination_of_sums(difference)
        if combination is None:
            return False
        rest, sums = combination
        for low, high in dict.fromkeys(outer_limits(series)[1:] for _, series in sums):
            if strict and not self.is_nonnegative(self.translate(high - low)):
                continue
            if self.is_nonnegative(self.translate(rest)) and all(self._can_truncate(*pair, low, high) for pair in sums):
                inner, index = self.with_index(low, high)
                total = sympy.Add(*(weight * term_at(series, index) for weight, series in sums))
                if inner.proves(relation(0, "<" if strict else "<=", total), splits):
                    return True
        return False

    def _can_truncate(self, weight: Expr, series: Sum, low: Expr, high: Expr) -> bool:
        """Whether weight·series is at least its part from low to high."""
        _, start, end = outer_limits(series)
        if (start, end) == (low, high):
            return True
        if not (self.is_nonnegative(self.translate(low - start)) and self.is_nonnegative(self.translate(end - high))):
            return False
        inner, index = self.with_index(start, end)
        return inner.proves(relation(0, "<=", weight * term_at(series, index)))


def _only_right_has_log(left: Expr, right: Expr) -> bool:
    return right.has(sympy.log) and not left.has(sympy.log)


def _has_symbolic_exponent(formula: Basic) -> bool:
    return any(power.exp.free_symbols for power in formula.atoms(sympy.Pow))


def _as_combination_of_sums(expr: Expr) -> tuple[Expr, _WeightedSums] | None:
    """Write an expression as rest + Σ weight·sum, with no sum in the rest or in a weight; None if that fails."""
    if isinstance(expr, BinomialSum):
        n, k = operands(expr)
        index = Dummy("i", integer=True)
        expr = Sum(sympy.binomial(n, index, evaluate=False), (index, 0, k))
    if isinstance(expr, Sum):
        return sympy.S.Zero, [(sympy.S.One, expr)]
    if not expr.has(Sum, BinomialSum):
        return expr, []
    if isinstance(expr, sympy.Add):
        parts = [part for part in map(_as_combination_of_sums, expr.args) if part is not None]
        if len(parts) == len(expr.args):
            return sympy.Add(*(rest for rest, _ in parts)), [pair for _, sums in parts for pair in sums]
    if isinstance(expr, sympy.Mul):
        with_sums, *others = sorted(expr.args, key=lambda factor: not factor.has(Sum, BinomialSum))
        scale, part = sympy.Mul(*others), _as_combination_of_sums(with_sums)
        if part is not None and not scale.has(Sum, BinomialSum):
            rest, sums = part
            return scale * rest, [(scale * weight, series) for weight, series in sums]
    return None
