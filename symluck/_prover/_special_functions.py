"""Special functions as atoms, with the facts that each one declares in `symluck.functions`.

A call must first be shown to lie in the function's domain. A factorial, a binomial coefficient or a binomial tail at
small integers is then evaluated exactly. Any other call becomes an atom, with three kinds of fact:

- the function's range and, in a thorough search, its elementary upper and lower bounds;
- its order relative to each earlier call of the same function, where the declared monotonicity decides that;
- f(g(y)) = y, where g is an inverse that is defined implicitly, or that of an error function.

Lambert's W is described by its defining equation.
"""

from contextlib import suppress
from math import comb, factorial

import sympy
from sympy import Expr

from symluck._prover._attempts import Unproved
from symluck._prover._expressions import ExpressionProver
from symluck._prover._polynomial_signs import Atom
from symluck._prover._rational_functions import NONNEGATIVE, POSITIVE, UNKNOWN, RationalFunction
from symluck._symbolic import operands, relation
from symluck.functions import BinomialCDF, BinomialSum, Facts, ImplicitFunction, facts_of

MAX_EXPANDED_TERMS = 1000
_MAX_EXPANDED_TRIALS = 20_000


class SpecialFunctionProver(ExpressionProver):
    """Adds every function that declares its facts, and Lambert's W."""

    def __init__(self) -> None:
        super().__init__()
        self._calls: dict[Expr, RationalFunction] = {}

    def _translate_other(self, expr: Expr) -> RationalFunction:
        if isinstance(expr, sympy.LambertW):
            return self._lambert_w(expr)
        if (facts := facts_of(expr)) is None:
            return super()._translate_other(expr)
        if isinstance(expr, sympy.factorial | sympy.binomial | BinomialSum):
            if not (self.assumes_defined or self._is_defined_by_gamma(expr)):
                for argument in operands(expr):
                    self._translate_nonnegative(argument, expr)
                    self._require_integer(argument, expr)
        elif not (facts.general.domain or self.assumes_defined):
            return super()._translate_other(expr)  # it has poles, which no relation describes
        for condition in facts.domain:
            self._require(condition, expr)
        arguments = [self.translate(argument) for argument in operands(expr)]
        exact = _evaluate_exactly(expr, arguments)
        return self._call_atom(expr, facts, arguments) if exact is None else exact

    def _is_defined_by_gamma(self, call: Expr) -> bool:
        """Whether 0 ≤ k ≤ n for a call at (n, k), or 0 ≤ n for n!. The arguments then need not be integers."""
        n, k = operands(call)[0], operands(call)[-1]
        return self.is_nonnegative(self.translate(k)) and self.proves_directly(relation(k, "<=", n))

    def _call_atom(self, call: Expr, facts: Facts, arguments: list[RationalFunction]) -> RationalFunction:
        is_integer = facts.integer_with is not None and all(
            self.is_integer(self.translate(argument)) for argument in facts.integer_with
        )
        is_count = is_integer and all(map(self.is_nonnegative, arguments))
        key = (call.func, *(self.normalise(argument).key for argument in arguments))
        result = self.atom(key, Atom(NONNEGATIVE if is_count else UNKNOWN, is_integer))
        if call in self._calls:
            return result
        earlier_calls = {other: value for other, value in self._calls.items() if other.func == call.func}
        self._calls[call] = result
        self._add_estimates(facts, result)
        for other, value in earlier_calls.items():
            for direction in (1, -1):
                if self._is_monotone_between(other, call, direction):
                    self.add_fact((result - value) * direction)
        self._add_inverse_equations(call, arguments)
        if isinstance(call, sympy.erfinv | sympy.erfcinv):
            self._add_zero(self.translate(call.inverse()(call, evaluate=False)) - arguments[0])
        if isinstance(call, BinomialSum) and is_count:
            self.add_fact(result - self.translate(sympy.binomial(*call.args, evaluate=False)))
        return result

    def _add_estimates(self, facts: Facts, result: RationalFunction) -> None:
        relaxations = facts.relaxations if self.thorough and not self.at_point else ()
        for estimate in (*facts.range, *relaxations):
            with suppress(Unproved):  # an estimate that is undefined here adds nothing
                if all(map(self.proves_directly, estimate.conditions)):
                    self.add_fact((self.translate(estimate.value) - result) * estimate.side)
        self.update_signs(result)

    def _add_inverse_equations(self, call: Expr, arguments: list[RationalFunction]) -> None:
        """If this call is taken at an inverse of its function, add the equation that defines the inverse.

        Each inverse is a probability, which is 1 where the equation has no root. So it must be shown to be below 1.
        """
        for inverse, root in list(self._calls.items()):
            if not isinstance(inverse, ImplicitFunction):
                continue
            equation = inverse._equation(inverse, *operands(inverse))
            for other in equation.atoms(call.func) - {inverse}:
                pairs = zip(operands(other), arguments, strict=True)
                is_same_call = all(self.normalise(self.translate(x) - y).is_zero() for x, y in pairs)
                if is_same_call and self.is_positive(-root + 1):
                    self._add_zero(self.translate(equation))

    def _add_zero(self, value: RationalFunction) -> None:
        self.add_fact(value)
        self.add_fact(-value)

    def _is_monotone_between(self, first: Expr, second: Expr, direction: int) -> bool:
        """Whether the declared monotonicity shows second ≥ first (direction 1), or second ≤ first (direction -1)."""
        # A proof may compare many counting functions, and a thorough search for each pair adds to its work.
        is_thorough = self.thorough and isinstance(first, sympy.erf | sympy.erfc)
        for position, (old, new) in enumerate(zip(operands(first), operands(second), strict=True)):
            step = self.translate(new) - self.translate(old)
            trends = zip(*(facts.trends[position] for facts in map(facts_of, (first, second)) if facts), strict=True)
            if not step.is_zero() and not any(
                self.is_nonnegative(step * (direction * start.direction), thorough=is_thorough)
                and all(map(self.proves_directly, start.conditions + end.conditions))
                for start, end in trends
            ):
                return False
        return True

    def _lambert_w(self, call: sympy.LambertW) -> RationalFunction:
        """W₀(z) for z > 0, and W₋₁(z), have the sign of z and satisfy log |W| + W = log |z|."""
        z, branch = (*operands(call), sympy.S.Zero)[:2]
        if branch not in (0, -1):
            return super()._translate_other(call)
        if branch == 0 and not self.is_positive(self.translate(z)):
            return self._principal_lambert_w(call, z)
        unit = -1 if branch == -1 else 1
        self._translate_nonnegative(unit * z, call, strict=True)
        log_z = sympy.log(unit * z, evaluate=False)
        absolute = self.atom((sympy.LambertW, self.normalise(self.translate(z)).key), Atom(POSITIVE))
        if branch == -1:
            self._require(relation(log_z, "<=", -1), call)
            self.add_fact(absolute - 1)
        self._add_zero(self.log(absolute) + absolute * unit - self.translate(log_z))
        return absolute * unit

    def _principal_lambert_w(self, call: sympy.LambertW, z: Expr) -> RationalFunction:
        """W₀(z) for z of unknown sign. The atom is u = W + 1 ≥ 0, which satisfies (u - 1)·exp(u) = e·z."""
        self._require(relation(sympy.E * z, ">=", -1), call)
        u = self.atom((sympy.LambertW, self.normalise(self.translate(z)).key, "plus 1"), Atom(NONNEGATIVE))
        self._add_zero((u - 1) * self._exp_with_facts(u) - self.translate(sympy.E * z))
        return u - 1


def _evaluate_exactly(call: Expr, arguments: list[RationalFunction]) -> RationalFunction | None:
    """The value of a counting function, or a binomial tail as a polynomial in p, if the integers are small."""
    first, second = arguments[0].as_integer(), arguments[min(1, len(arguments) - 1)].as_integer()
    if first is None or second is None or not 0 <= min(first, second) <= MAX_EXPANDED_TERMS or first.bit_length() > 63:
        return None
    if isinstance(call, sympy.factorial):
        return RationalFunction(factorial(first))
    if isinstance(call, sympy.binomial):
        return RationalFunction(comb(first, second))
    if isinstance(call, BinomialSum):
        return RationalFunction(sum(comb(first, i) for i in range(min(first, second) + 1)))
    if isinstance(call, BinomialCDF) and second <= _MAX_EXPANDED_TRIALS:
        k, n, p = first, second, arguments[2]
        return sum((p**i * (-p + 1) ** (n - i) * comb(n, i) for i in range(min(k, n) + 1)), RationalFunction(0))
    return None
