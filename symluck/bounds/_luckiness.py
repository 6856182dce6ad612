"""From an ω-small luckiness to a bound."""

from collections.abc import Iterable
from typing import Any

import sympy
from sympy.logic.boolalg import Boolean

from symluck._prover import Signs
from symluck._symbolic import as_expression, as_formula, range_of, rebuilt, substitute, unify
from symluck._symbolic.printing import formula_text
from symluck.bounds import _theorems
from symluck.bounds._common import BOUNDED_LOSS, LUCKINESS, NO_TRAINING_ERROR, ZERO_ONE_LOSS, lg
from symluck.engine import Bound, parameters_of, stated_conditions
from symluck.errors import DomainError
from symluck.numerics.arithmetic import exclusive
from symluck.symbols import d, delta, m, rhat, tau

# By (agnostic, sharp): the theorem, and the weight of each whole d. The weights need to cover only the d that can give
# a bound under 1.
_THEOREMS = {
    (False, False): (_theorems.algorithmic_luckiness, 2 / m),
    (True, False): (_theorems.algorithmic_luckiness_agnostic, 2 / m),
    (False, True): (_theorems.algorithmic_luckiness_sharp, 1 / m),
    (True, True): (_theorems.algorithmic_luckiness_agnostic_sharp, 1 / (2 * m)),
}


class Luckiness:
    """A luckiness, given by its ω: a formula in m, delta and parameters of its own that bounds the lucky set's cover.

    `fixed` says that those parameters are known before the data. By default they are read off the sample, and the bound
    is stratified to pay for that. `tau` is the scale of the cover, for the agnostic bounds; a symbol
    named tau in ω stands for it. If ω has delta and no tau, it is taken to count at the scale for that delta.

    >>> import symluck as sl
    >>> from symluck.symbols import d, m
    >>> sl.Luckiness(sl.BinomialSum(2 * m, d)).bound().expr == sl.bounds.sparsity.expr
    True
    """

    @exclusive
    def __init__(
        self, omega: object, fixed: bool = False, tau: object = 0, *, conditions: Iterable[Boolean] | Boolean = ()
    ) -> None:
        if not isinstance(fixed, bool):
            raise DomainError(f"fixed must be True or False, got a {type(fixed).__name__}.")
        size = Bound(omega if isinstance(omega, Bound) else as_formula(omega, "omega"), conditions, "ω")
        self.fixed = fixed
        self.tau = as_expression(tau, "tau")
        if "tau" in parameters_of(size):
            # The scale at which ω counts is the scale that the bound pays for.
            self.tau = parameters_of(size)["tau"] if self.tau == 0 else self.tau
        self._size = size
        self.omega: sympy.Expr = self._at_scale(size).expr
        if self.omega.is_number and not rebuilt(sympy.Gt, [self.omega, sympy.S.Zero]):
            raise DomainError(f"omega must be above 0, got {formula_text(self.omega)}.")
        if self.tau.is_negative:
            raise DomainError(f"tau must be at least 0, got {formula_text(self.tau)}.")

    def __repr__(self) -> str:
        return f"Luckiness({formula_text(self.omega)}, fixed={self.fixed}, tau={formula_text(self.tau)})"

    def _at_scale(self, size: Bound) -> Bound:
        return size.subs(tau=self.tau) if "tau" in parameters_of(size) else size

    def _statement(self, agnostic: bool = False, sharp: bool = False) -> tuple[sympy.Expr, list[Any]]:
        """The formula and its conditions. The catalogue words its own assumptions round them."""
        if not agnostic and self.tau != 0:
            raise DomainError("a cover at a scale tau > 0 does not count loss patterns, so it needs agnostic=True.")
        theorem, weight = _THEOREMS[bool(agnostic), bool(sharp)]
        confidence = delta if self.fixed else delta * weight
        ours = {"m": m, "delta": delta, "rhat": rhat}

        def at_confidence(part: Any) -> Any:
            return substitute(unify(part, ours), {delta: confidence / 4})

        # The delta in ω moves, and a scale that is put in for tau afterwards does not move with it.
        size, scale = self._size, unify(self.tau, ours)
        if "delta" in parameters_of(size):
            scale = scale if "tau" in parameters_of(size) else at_confidence(scale)
            moved = [at_confidence(condition) for condition in stated_conditions(size)]
            size = Bound(at_confidence(size.expr), moved, "ω")
        size = self._at_scale(size)
        omega, conditions = unify(size.expr, ours), [unify(condition, ours) for condition in stated_conditions(size)]
        bits = _binary_log(omega)
        ranges = [r for symbol in (m, delta, *size.parameters) for r in range_of(symbol).relations(symbol)]
        counts = Signs([*conditions, *(unify(relation, ours) for relation in ranges)]).nonnegative(bits)
        if not self.fixed:
            bits = rebuilt(sympy.ceiling, [bits])
            bits = bits if counts else rebuilt(sympy.Max, [sympy.S.Zero, bits])
        elif not counts:
            conditions.append(rebuilt(sympy.Ge, [omega, sympy.S.One]))
            if conditions[-1] is sympy.false:
                raise DomainError(f"omega must be at least 1, as it bounds a count, got {formula_text(self.omega)}.")
        return substitute(theorem.expr, {d: bits, delta: confidence, tau: scale}), [
            *conditions,
            rebuilt(sympy.Ge, [scale, sympy.S.Zero]),
        ]

    @exclusive
    def bound(self, agnostic: bool = False, sharp: bool = False) -> Bound:
        """Theorem 8 for this ω, or Theorem 9 if `agnostic`, or their sharper forms if `sharp`."""
        theorem, _ = _THEOREMS[bool(agnostic), bool(sharp)]
        when = "fixed beforehand" if self.fixed else "read off the sample"
        return Bound(
            *self._statement(agnostic, sharp),
            f"{theorem.name} with ω = {formula_text(self.omega)}",
            assumptions=[
                *([BOUNDED_LOSS] if agnostic else [NO_TRAINING_ERROR, ZERO_ONE_LOSS]),
                "the luckiness is ω-small",
                f"the parameters of ω are {when}",
            ],
            source=theorem.source + ("" if self.fixed else ", stratified by Lemma 19"),
            setting=LUCKINESS,
        )


def _binary_log(omega: sympy.Expr) -> sympy.Expr:
    """lg ω, with the exponent of a power brought down, unless its base could be negative."""
    base, exponent = omega.as_base_exp()
    factors = sympy.Mul.make_args(base)
    return exponent * lg(base) if all(f.as_base_exp()[0].is_nonnegative for f in factors) else lg(omega)
