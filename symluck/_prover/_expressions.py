"""Translating SymPy expressions into rational functions of atoms, and hypotheses into facts about them.

The translation is a structural recursion. Each operation first requires the condition under which it is defined and
real: a nonzero divisor, a nonnegative radicand, a positive argument of a logarithm. The checker must prove that
condition, whereas the engine assumes it. The operation then adds its standard facts:

    exp x ≥ 1 + x        1 - 1/x ≤ log x ≤ x - 1        max(a, b) ≥ a, b

A general power x^y becomes exp(y log x). A Max, Min, Abs or Piecewise is replaced by the branch that applies, if that
can be proved. Otherwise it becomes an atom, and its cases are noted for a later case analysis.
"""

from math import prod
from operator import eq, ge, gt, le, lt, ne
from typing import Self

import sympy
from flint import arb, fmpq
from sympy import Basic, Expr, Symbol
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from symluck._prover._attempts import Unproved
from symluck._prover._elementary import ElementaryProver
from symluck._prover._polynomial_signs import Atom
from symluck._prover._rational_functions import NONNEGATIVE, POSITIVE, UNKNOWN, RationalFunction, Sign
from symluck._symbolic import (
    Relation,
    UnevaluatedRational,
    cases_of,
    divisibility,
    factors_of,
    integrality,
    negation,
    operands,
    relation,
)
from symluck._symbolic.printing import claim_text
from symluck.numerics.arithmetic import charge_work

_COMPARISONS = {"<": lt, "<=": le, ">": gt, ">=": ge, "==": eq, "!=": ne}


class ExpressionProver(ElementaryProver):
    """Adds SymPy's expressions, and takes hypotheses as SymPy's relations.

    Attributes
    ----------
    definitions
        Symbols that stand for expressions, and are replaced by them.
    thorough
        Whether to use the slower rules, and to add more facts about each function.
    assumes_defined
        Whether to take for granted that every expression has a real value, instead of proving it.
    at_point
        Whether the definitions are the coordinates of a point. Every member of a family c[h] then has the value of c.
    case_splits
        Pairs of conditions of which at least one holds.
    """

    def __init__(self) -> None:
        super().__init__()
        self.definitions: dict[Symbol, Expr] = {}
        self.thorough = False
        self.assumes_defined = False
        self.at_point = False
        self.case_splits: list[tuple[Relation, Relation]] = []
        self._translated: dict[Expr, RationalFunction] = {}

    def assume(self, condition: Relation) -> None:
        if (quotient := self._integer_quotient(condition)) is not None:
            self.sample_points.restrict(quotient, lambda number: number.q == 1)
            self.add_integer(quotient)
            self.update_signs(quotient)
            return
        left, operator, right = condition.lhs, condition.rel_op, condition.rhs
        difference = self.translate(left) - self.translate(right)
        self.sample_points.restrict(difference, lambda number: _COMPARISONS[operator](number, 0))
        if operator == "!=":
            signed = (side for side in (difference, -difference) if self.is_nonnegative(side))
            self.add_fact(next(signed, difference * difference), strict=True)
        if operator in (">", ">=", "=="):
            self.add_fact(difference, strict=operator == ">")
        if operator in ("<", "<=", "=="):
            self.add_fact(-difference, strict=operator == "<")
        self.update_signs(difference)

    def assuming(self, *conditions: Relation) -> Self:
        """A copy that also assumes these conditions. It translates afresh, as they may decide a maximum or a case."""
        other = self.fork()
        for condition in conditions:
            other.assume(condition)
        other._translated.clear()
        other.case_splits.clear()
        return other

    def translate(self, expr: Expr) -> RationalFunction:
        """The expression as a rational function of atoms. Raises `Unproved` if it is not shown to be defined."""
        if expr not in self._translated:
            charge_work(20)
            self._translated[expr] = self._translate(expr)
        return self._translated[expr]

    def proves_directly(self, condition: Boolean) -> bool:
        """Whether a condition follows from signs alone, with no case analysis and no comparison of terms."""
        if isinstance(condition, sympy.And):
            return all(map(self.proves_directly, condition.args))
        if isinstance(condition, sympy.Or):
            return any(map(self.proves_directly, condition.args))
        if (quotient := self._integer_quotient(condition)) is not None:
            return self.is_integer(quotient)
        if isinstance(condition, Relation):
            return self._proves_relation_directly(condition)
        return condition is sympy.true

    def _proves_relation_directly(self, condition: Relation) -> bool:
        left, operator, right = condition.lhs, condition.rel_op, condition.rhs
        difference, strict = self.translate(left) - self.translate(right), operator not in ("<=", ">=")
        if right == 0 and operator in (">", ">=", "!=") and self.is_nonnegative_by_parts(left, strict):
            return True
        if operator == "==":
            return self.is_nonnegative(difference) and self.is_nonnegative(-difference)
        if operator == "!=":
            goals = [difference, -difference, difference * difference]
        else:
            goals = [difference if operator in (">", ">=") else -difference]
        efforts = (False, True) if self.thorough else (False,)
        return any(self.is_nonnegative(goal, strict, thorough) for thorough in efforts for goal in goals)

    def is_nonnegative_by_parts(self, expr: Expr, strict: bool = False) -> bool:
        """Whether expr ≥ 0, or expr > 0 if strict. The signs of its parts are tried first, to avoid expanding it."""
        if isinstance(expr, sympy.log) and len(expr.args) == 1:
            [argument] = operands(expr)
            if self.is_nonnegative(self.translate(argument) - 1, strict):
                return True
            if self.is_negative_somewhere(argument - 1):
                return False
        elif self._parts_give_sign(expr, strict):
            return True
        return self.is_nonnegative(self.translate(expr), strict)

    def is_positive_by_parts(self, expr: Expr) -> bool:
        return self.is_nonnegative_by_parts(expr, strict=True)

    def _parts_give_sign(self, expr: Expr, strict: bool) -> bool:
        if isinstance(expr, sympy.Add):
            all_nonnegative = all(map(self.is_nonnegative_by_parts, expr.args))
            return all_nonnegative and (not strict or any(map(self.is_positive_by_parts, expr.args)))
        if isinstance(expr, sympy.Mul) and len(expr.args) > 1:
            others = [factor for factor in expr.args if not self.is_nonnegative_by_parts(factor, strict)]
            return len(others) % 2 == 0 and all(self.is_nonnegative(-self.translate(one), strict) for one in others)
        if isinstance(expr, sympy.Pow):
            if self.assumes_defined and not strict and isinstance(expr.exp, sympy.Rational) and expr.exp.q > 1:
                return True  # a principal root that is real is nonnegative
            return self.is_nonnegative_by_parts(expr.base, strict and not expr.exp.is_negative)
        return False

    def is_negative_somewhere(self, expr: Expr) -> bool:
        """Whether the expression is negative at one of the sample points, which satisfy the hypotheses."""
        numerator, _ = self.with_positive_denominator(self.translate(expr))
        return self.sample_points.is_negative_somewhere(numerator)

    def _require(self, condition: Boolean, expr: Basic, described: tuple[Expr, str] | None = None) -> None:
        """Prove or assume a condition that expr needs in order to be defined.

        `described` words it for the message, as a part of expr and what that part must be.
        """
        if self.proves_directly(condition):
            return
        if not (self.assumes_defined and isinstance(condition, Relation)):
            wanted = claim_text(condition) if described is None else f"{claim_text(described[0])} to be {described[1]}"
            raise Unproved(f"{claim_text(expr)} needs {wanted}, which was not established", condition)
        self.assume(condition)

    def _require_integer(self, part: Expr, expr: Expr) -> None:
        self._require(integrality(part), expr, (part, "an integer"))

    def _translate_nonzero(self, part: Expr, expr: Basic) -> RationalFunction:
        self._require(relation(part, "!=", 0), expr, (part, "nonzero"))
        return self.translate(part)

    def _translate_nonnegative(self, part: Expr, expr: Expr, strict: bool = False) -> RationalFunction:
        operator, adjective = (">", "positive") if strict else (">=", "nonnegative")
        self._require(relation(part, operator, 0), expr, (part, adjective))
        return self.translate(part)

    def _integer_quotient(self, condition: Boolean) -> RationalFunction | None:
        """x/k, if the condition says that x is a multiple of k."""
        parts = divisibility(condition)
        if parts is None:
            return None
        multiple, divisor = parts
        return self.translate(multiple) / self._translate_nonzero(divisor, condition.args[0])

    def _translate(self, expr: Expr) -> RationalFunction:
        match expr:
            case Symbol() if expr in self.definitions:
                return self.translate(self.definitions[expr])
            case sympy.Indexed() if self.at_point and expr.base.label in self.definitions:
                return self.translate(expr.base.label)
            case Symbol():
                return self._variable(expr, expr, ())
            case sympy.Indexed():
                return self._variable(expr, expr.base, expr.indices)
            case AppliedUndef():
                return self._variable(expr, expr.func, operands(expr))
            case sympy.Rational():
                return RationalFunction(fmpq(expr.p, expr.q))
            case UnevaluatedRational():
                return self.translate(expr._stands_for)
            case sympy.Add():
                return sum(map(self.translate, expr.args), RationalFunction(0))
            case sympy.Mul():
                return prod(map(self.translate, expr.args), start=RationalFunction(1))
            case sympy.Pow():
                return self._power(expr)
        if expr is sympy.E:
            return self.exp(RationalFunction(1))
        if expr is sympy.pi:
            return self._bounded_atom(("constant", "pi"), Atom(POSITIVE, enclosure=arb.pi()))
        return self._translate_function(expr)

    def _translate_function(self, call: Expr) -> RationalFunction:
        arguments = operands(call)
        match call:
            case sympy.exp():
                return self._exp_with_facts(self.translate(arguments[0]))
            case sympy.log():
                return self._log_with_facts(call)
            case sympy.floor():
                return self.floor(self.translate(arguments[0]))
            case sympy.ceiling():
                return -self.floor(-self.translate(arguments[0]))
            case sympy.Mod():
                dividend, divisor = self.translate(arguments[0]), self._translate_nonzero(arguments[1], call)
                return dividend - divisor * self.floor(dividend / divisor)
            case sympy.Abs():
                return self._extremum(arguments[0], -arguments[0], 1)
            case sympy.Max() | sympy.Min():
                first, *others = arguments
                rest = others[0] if len(others) == 1 else call.func(*others, evaluate=False)
                return self._extremum(first, rest, 1 if isinstance(call, sympy.Max) else -1)
            case sympy.Piecewise():
                return self._piecewise(call)
        return self._translate_other(call)

    def _translate_other(self, expr: Expr) -> RationalFunction:
        """An expression with no rule in this layer. If it may be assumed to be defined, it is an atom with no facts."""
        if not self.assumes_defined or not expr.args:
            raise Unproved(f"the checker has no rules for {claim_text(expr)}")
        return self.atom(expr, Atom())

    def _variable(self, expr: Expr, name: object, arguments: tuple[Expr, ...]) -> RationalFunction:
        """A symbol, a member of a family or a call of an undefined function, with what its assumptions say."""
        if expr.is_real is False or not expr.is_commutative:
            raise Unproved(f"{claim_text(expr)} is declared not to be a real number")
        key = (name, *(self.normalise(self.translate(argument)).key for argument in arguments))
        # The atom is whichever of x and -x has a known sign.
        unit, sign = -1 if expr.is_nonpositive else 1, UNKNOWN
        if expr.is_positive or expr.is_negative:
            sign = POSITIVE
        elif expr.is_nonnegative or expr.is_nonpositive:
            sign = NONNEGATIVE
        atom = self.atom(key, Atom(sign, is_integer=bool(expr.is_integer)))
        if isinstance(expr, Symbol):
            self.sample_points.draw(atom, expr, unit)
        if expr.is_nonzero and sign is UNKNOWN:
            self.add_fact(atom * atom, strict=True)
        return atom * unit

    def _exp_with_facts(self, x: RationalFunction) -> RationalFunction:
        """exp x ≥ 1 + x. A thorough search adds exp x ≤ 1 + x + x² for x ≤ 1, and exp x ≥ 1 + x + x²/2 for x ≥ 0."""
        result = self.exp(x)
        if self.enclose(result) is None:
            self.add_fact(result - x - 1)
            if self.thorough and self.is_nonnegative(-x + 1):
                self.add_fact(x**2 + x + 1 - result)
            if self.thorough and self.is_nonnegative(x):
                self.add_fact(result - x**2 / 2 - x - 1)
        return result

    def _log_with_facts(self, call: sympy.log) -> RationalFunction:
        """1 - 1/x ≤ log x ≤ x - 1, and log x ≥ 0 for x ≥ 1."""
        if len(call.args) == 2:
            log_x, log_base = (sympy.log(part, evaluate=False) for part in call.args)
            return self.translate(log_x) / self._translate_nonzero(log_base, call)
        x = self._translate_nonnegative(operands(call)[0], call, strict=True)
        result = self.log(x)
        if self.enclose(result) is None:
            self.add_fact(x - 1 - result)
            self.add_fact(result - 1 + x**-1)
            if (is_positive := self.is_positive(x - 1)) or self.is_nonnegative(x - 1):
                self.add_fact(result, strict=is_positive)
        return result

    def _power(self, power: sympy.Pow) -> RationalFunction:
        exponent = self.translate(power.exp)
        doubled = (exponent * 2).as_integer()
        if doubled is not None and doubled % 2 == 0:
            base = self.translate(power.base) if doubled >= 0 else self._translate_nonzero(power.base, power)
            return base ** (doubled // 2)
        if (extracted := self._extract_from_root(power)) is not None:
            return extracted
        if doubled is not None:
            return self.sqrt(self._translate_nonnegative(power.base, power, strict=doubled < 0)) ** doubled
        if self.assumes_defined and not self.is_positive(base := self.translate(power.base)):
            # A power can be defined though its base is 0, or is negative under an integer exponent.
            is_nonnegative = self.is_nonnegative(base) or exponent.as_rational() is not None
            return self.atom(power, Atom(NONNEGATIVE if is_nonnegative else UNKNOWN))
        self._translate_nonnegative(power.base, power, strict=True)
        return self._exp_with_facts(exponent * self.translate(sympy.log(power.base, evaluate=False)))

    def _extract_from_root(self, root: sympy.Pow) -> RationalFunction | None:
        """(x^p·y)^q = x^(pq)·y^q if x > 0 and pq is an integer. This avoids expanding x^p."""
        if not root.exp.is_Rational:
            return None
        for factor in factors_of(root.base):
            if not isinstance(factor, sympy.Pow):
                continue
            exponent = factor.exp * root.exp
            if exponent.is_Integer and self.is_positive_by_parts(factor.base):
                rest = sympy.Pow(root.base / factor, root.exp, evaluate=False)
                return self.translate(factor.base) ** int(exponent) * self.translate(rest)
        return None

    def _extremum(self, first: Expr, second: Expr, unit: int) -> RationalFunction:
        """max(first, second) if the unit is 1. If it is -1, min(first, second) = -max(-first, -second)."""
        a, b = self.translate(first) * unit, self.translate(second) * unit
        for larger, smaller in ((a, b), (b, a)):
            if self.is_nonnegative(self.normalise(larger - smaller)):
                return larger * unit
        self.case_splits.append((relation(first, "<=", second), relation(first, ">=", second)))
        description = Atom(max(map(self.sign, (a, b, a + b))), is_integer=self.is_integer(a) and self.is_integer(b))
        result = self.atom(("max", frozenset((a.key, b.key))), description)
        self.sample_points.define(result, arb.max, a, b)
        self.add_fact(result - a)
        self.add_fact(result - b)
        return result * unit

    def _piecewise(self, expr: sympy.Piecewise) -> RationalFunction:
        """The branch that applies; or an atom with the sign that every branch has where it applies."""
        signs: list[Sign] = []
        remaining = self  # assumes that no earlier branch applies
        for value, condition in cases_of(expr):
            if remaining.proves_directly(condition):
                if not signs:
                    return self.translate(value)
                return self.atom(expr, Atom(min(*signs, remaining.sign(remaining.translate(value)))))
            if isinstance(condition, Relation) and remaining.proves_directly(negation(condition)):
                continue
            relations = (part for part in sympy.And.make_args(condition) if isinstance(part, Relation))
            inside = remaining.assuming(*relations)
            signs.append(inside.sign(inside.translate(value)))
            if isinstance(condition, Relation):
                if len(signs) == 1:
                    self.case_splits.append((condition, negation(condition)))
                remaining = remaining.assuming(negation(condition))
        return self._translate_other(expr)
