"""From an ω-small luckiness to a bound."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Literal, NamedTuple, TypeVar

import sympy
from sympy.logic.boolalg import Boolean

from symluck._prover import Hypotheses
from symluck._symbolic import as_expression, as_formula, construct, range_of, substitute, unify
from symluck._symbolic.printing import formula_text
from symluck._text import printable, quoted
from symluck.bounds import _theorems
from symluck.bounds._common import BOUNDED_LOSS, LUCKINESS, NO_TRAINING_ERROR, ZERO_ONE_LOSS, lg
from symluck.bounds._refined import DISTINCT, FORMS, Penalty
from symluck.engine import RISK, Bound, Provenance, Transformation, bound_from, statement_of
from symluck.errors import DomainError
from symluck.numerics.arithmetic import with_flint_lock
from symluck.symbols import d, delta, k, m, rhat, tau

_Formula = TypeVar("_Formula", sympy.Expr, Boolean)

# By (agnostic, sharp): the theorem, and the weight of each integer d. The weights need to cover only the d that can
# give a bound under 1.
_THEOREMS = {
    (False, False): (_theorems.algorithmic_luckiness, 2 / m),
    (True, False): (_theorems.algorithmic_luckiness_agnostic, 2 / m),
    (False, True): (_theorems.algorithmic_luckiness_sharp, 1 / m),
    (True, True): (_theorems.algorithmic_luckiness_agnostic_sharp, 1 / (2 * m)),
}
# The ids of the results that prove the paper's two theorems. Each of ours has the name of its bound.
_PAPER_RESULTS = {"algorithmic_luckiness": "theorem-8", "algorithmic_luckiness_agnostic": "theorem-9"}


class _Instance(NamedTuple):
    """A theorem at a given ω."""

    formula: sympy.Expr
    conditions: list[Boolean]
    provenance: Provenance


class Luckiness:
    """An algorithmic luckiness, from which the luckiness theorems give a bound on the risk.

    A luckiness scores a training sample. It is ω-small if, except with probability delta, the hypotheses that the
    algorithm learns from equally lucky or luckier halves of a double sample have a cover of at most ω elements.
    That is yours to prove: symluck takes it on trust.

    Parameters
    ----------
    omega : sympy.Expr or Bound
        ω, as a formula in ``m``, ``delta`` and parameters of its own, such as a compression size ``d``. A `Bound`
        brings its conditions along.
    fixed : bool
        Whether those parameters are known before the data. By default they are read off the sample, and the bound is
        stratified to pay for that.
    tau : number or sympy.Expr
        The scale of the cover, which must be fixed beforehand.
        At 0, ω counts distinct loss patterns. A symbol named ``tau`` in ω stands for this
        scale. It does not move with the ``delta`` in ω. If ω has ``delta`` and no ``tau``, a scale that depends on
        ``delta`` is paid for at the same confidence as ω.
    conditions : iterable of SymPy relations
        What the parameters must satisfy for ω to be valid, as 1 ≤ d ≤ m for (em/d)^d.

    Raises
    ------
    DomainError
        If ω is not a formula or is not positive, or if ``tau`` is negative.

    Examples
    --------
    A hypothesis that is rebuilt from d of the examples comes from one of Φ(2m, d) subsets of the double sample.

    >>> import symluck as sl
    >>> from symluck.symbols import d, m
    >>> sl.Luckiness(sl.BinomialSum(2 * m, d)).bound().expr == sl.bounds.sparsity.expr
    True
    """

    @with_flint_lock
    def __init__(
        self, omega: object, fixed: bool = False, tau: object = 0, *, conditions: Iterable[Boolean] | Boolean = ()
    ) -> None:
        if not isinstance(fixed, bool):
            raise DomainError(f"fixed must be True or False, got a {type(fixed).__name__}.")
        size = Bound(omega if isinstance(omega, Bound) else as_formula(omega, "omega"), conditions, "ω")
        self.fixed = fixed
        self.tau = as_expression(tau, "tau")
        if "tau" in statement_of(size).symbols:
            # The scale at which ω counts is the scale that the bound pays for.
            self.tau = statement_of(size).symbols["tau"] if self.tau == 0 else self.tau
        self._size = size
        self.omega: sympy.Expr = self._at_scale(size).expr
        if self.omega.is_number and not construct(sympy.Gt, [self.omega, sympy.S.Zero]):
            raise DomainError(f"omega must be above 0, got {formula_text(self.omega)}.")
        if self.tau.is_negative:
            raise DomainError(f"tau must be at least 0, got {formula_text(self.tau)}.")

    def __repr__(self) -> str:
        return f"Luckiness({formula_text(self.omega)}, fixed={self.fixed}, tau={formula_text(self.tau)})"

    def _at_scale(self, size: Bound) -> Bound:
        return size.subs(tau=self.tau) if "tau" in statement_of(size).symbols else size

    def _cover(self, confidence: sympy.Expr) -> tuple[sympy.Expr, sympy.Expr, list[Boolean]]:
        """For a theorem at this confidence: ω at a quarter of it, the scale, and the conditions.

        An ω that is read off the sample may be under 1. One that is fixed may not.
        """
        ours = {"m": m, "delta": delta, "rhat": rhat}

        def at_confidence(part: _Formula) -> _Formula:
            return substitute(unify(part, ours), {delta: confidence / 4})

        # The delta in ω moves, and a scale that is put in for tau afterwards does not move with it.
        size, scale = self._size, unify(self.tau, ours)
        if "delta" in statement_of(size).symbols:
            scale = scale if "tau" in statement_of(size).symbols else at_confidence(scale)
            moved = [at_confidence(condition) for condition in statement_of(size).conditions]
            size = Bound(at_confidence(size.expr), moved, "ω")
        size = self._at_scale(size)
        omega, conditions = (
            unify(size.expr, ours),
            [unify(condition, ours) for condition in statement_of(size).conditions],
        )
        if self.fixed and not _is_at_least_one(omega, conditions):
            conditions.append(construct(sympy.Ge, [omega, sympy.S.One]))
            if conditions[-1] is sympy.false:
                raise DomainError(f"omega must be at least 1, as it bounds a count, got {formula_text(self.omega)}.")
        return omega, scale, [*conditions, construct(sympy.Ge, [scale, sympy.S.Zero])]

    def _formula_and_conditions(self, agnostic: bool = False) -> tuple[sympy.Expr, list[Boolean]]:
        """The formula and its conditions, for the catalogue, which adds its own assumptions."""
        instance = self._instance(agnostic, sharp=False)
        return instance.formula, instance.conditions

    def _instance(self, agnostic: bool, sharp: bool) -> _Instance:
        """Theorem 8 or 9 at this ω."""
        if not agnostic and self.tau != 0:
            raise DomainError("a cover at a scale tau > 0 does not count loss patterns, so it needs agnostic=True.")
        theorem, weight = _THEOREMS[bool(agnostic), bool(sharp)]
        confidence = delta if self.fixed else delta * weight
        omega, scale, conditions = self._cover(confidence)
        bits = _logarithm(omega, lg) if self.fixed else _integer_bits(omega, conditions)
        values = {d: bits, delta: confidence, tau: scale}
        provenance = _provenance(theorem(), omega, values, {} if self.fixed else {"weight": weight})
        return _Instance(substitute(theorem().expr, values), conditions, provenance)

    def _refined_instance(self, form: str) -> _Instance:
        """A form of the counting lemma at this ω. It stratifies without splitting the delta in ω."""
        theorem, formula = FORMS[form]
        omega, scale, conditions = self._cover(delta)
        if self.fixed:
            penalty = Penalty(omega, _logarithm(omega, sympy.log))
        elif scale == 0:
            count = omega if _is_at_least_one(omega, conditions) else construct(sympy.Max, [sympy.S.One, omega])
            nats = _logarithm(count, sympy.log)
            share = sympy.Rational(3, 4)
            penalty = Penalty(share * count * (2 + nats) ** 2, nats + 2 * sympy.log(2 + nats) + sympy.log(share))
        else:
            bits = _integer_bits(omega, conditions)
            size = construct(sympy.Pow, [sympy.S(2), bits]) * (bits + 1) * (bits + 2)
            penalty = Penalty(size, bits * sympy.log(2) + sympy.log(bits + 1) + sympy.log(bits + 2))
        # The penalty goes in with the scale, so that a tau inside it is left alone.
        slots = Penalty(sympy.Dummy(positive=True), sympy.Dummy(nonnegative=True))
        values = {tau: scale, **dict(zip(slots, penalty, strict=True))}
        in_bits = lg(penalty.size) if form == "exact" else penalty.nats / sympy.log(2)
        constants = {} if self.fixed else {"penalty": penalty.size}
        provenance = _provenance(theorem(), omega, {d: in_bits, delta: delta, tau: scale}, constants)
        conditions += statement_of(theorem()).conditions
        return _Instance(substitute(formula(slots), values), conditions, provenance)

    def _check_fixed_beforehand(self, form: object) -> None:
        """Refuse a scale, or a fixed ω, that depends on what the bound itself reads off the sample."""
        own = statement_of(self._size).symbols.keys() - {"m", "delta", "tau"}
        errors = {"rhat", "k"} if form == "exact" else {"rhat"}
        if self.fixed and (found := sorted(own & errors)):
            raise DomainError(f"ω depends on the training error {found[0]}, so it is not fixed. Leave fixed=True out.")
        # The paper's forms have always let a scale share a parameter with ω, which may be one that is known beforehand.
        observed = errors | (own if form is not None and not self.fixed else set())
        if found := sorted(observed & {str(symbol) for symbol in self.tau.free_symbols}):
            raise DomainError(
                f"the scale tau must be fixed beforehand, but it depends on {printable(found[0])}, which is read off "
                "the sample. To choose among several scales, split delta among them."
            )

    def _check_form(self, form: object, agnostic: bool, sharp: bool) -> None:
        if not isinstance(form, str) or form not in FORMS:
            raise DomainError(f'form must be "exact", "fast" or "bernstein", got {quoted(form)}.')
        if sharp:
            raise DomainError("sharp=True and form= each choose a theorem. Give one of them.")
        if form != "bernstein" and self.tau != 0:
            raise DomainError(
                f'form="{form}" counts distinct patterns of the 0-1 loss, which a cover at a scale tau > 0 does not. '
                'Use form="bernstein".'
            )
        if form != "bernstein" and agnostic:
            raise DomainError(
                f'form="{form}" needs the 0-1 loss, and agnostic=True asks for any loss in [0, 1]. It allows training '
                'errors as it is, so leave agnostic out, or use form="bernstein" for another loss.'
            )
        if form == "exact" and statement_of(self._size).symbols.get("k", k) != k:
            raise DomainError(
                'form="exact" calls the number of training errors k, and ω has a k of its own. Rename that one, or use '
                "symluck.symbols.k if it is the same number."
            )

    @with_flint_lock
    def bound(
        self, agnostic: bool = False, sharp: bool = False, *, form: Literal["exact", "fast", "bernstein"] | None = None
    ) -> Bound:
        """The bound on the risk that a luckiness theorem gives for this ω.

        With no arguments it is the paper's Theorem 8, for the 0-1 loss and no training error.

        Parameters
        ----------
        agnostic : bool
            Take Theorem 9, for any loss in [0, 1] and any empirical risk ``rhat``.
        sharp : bool
            Take symluck's sharper constants for Theorem 8 or 9.
        form : {"exact", "fast", "bernstein"}, optional
            Take one of symluck's own, unrefereed, theorems, which all allow training errors. "exact" is the tightest,
            for the 0-1 loss and a count ``k`` of errors. "fast" is an elementary formula for the 0-1 loss and a rate
            ``rhat``. "bernstein" is for any loss in [0, 1] and any scale ``tau``. An ω that is read off the sample
            costs them only a factor of about (ln ω)².

        Returns
        -------
        Bound
            It has the parameters of ω, with ``m``, ``delta`` and the theorem's own.

        Raises
        ------
        DomainError
            If the theorem does not suit ``tau`` or the loss, if a fixed ω is under 1, or if ``tau`` or a
            fixed ω depends on something that is read off the sample.

        Notes
        -----
        A fixed ω puts d = lg ω(δ/4) into the theorem, with the condition ω ≥ 1. One that is read off the sample puts
        d = max(0, ⌈lg ω(wδ/4)⌉) and replaces δ by wδ. The weight w is 2/m; if ``sharp`` it is 1/m, or 1/(2m) if also
        ``agnostic``. A ``form`` does not split δ, and replaces 2^d by ¾ ω (2 + ln ω)² at scale 0, or by
        2^d (d + 1)(d + 2) with d = max(0, ⌈lg ω⌉) at any other scale.

        Examples
        --------
        >>> import symluck as sl
        >>> luckiness = sl.Luckiness(2**20, fixed=True)
        >>> print(luckiness.bound(agnostic=True).evaluate(m=1000, rhat=0.05, delta=0.05, digits=3))
        0.509
        >>> print(luckiness.bound(form="exact").evaluate(m=1000, k=50, delta=0.05, digits=3))
        0.119
        """
        if form is not None:
            self._check_form(form, agnostic, sharp)
        if agnostic or form is not None:
            self._check_fixed_beforehand(form)
        if form is None:
            instance = self._instance(agnostic, sharp)
            loss, strata = [BOUNDED_LOSS] if agnostic else [NO_TRAINING_ERROR, ZERO_ONE_LOSS], "Lemma 19"
        else:
            instance = self._refined_instance(form)
            loss, strata = [BOUNDED_LOSS if form == "bernstein" else ZERO_ONE_LOSS], "the counting lemma"
        when = "fixed beforehand" if self.fixed else "read off the sample"
        small = "the luckiness is ω-small" + (DISTINCT if form in ("exact", "fast") else "")
        scale = ["the scale tau is fixed beforehand"] if self.tau != 0 else []
        [theorem] = instance.provenance.parts
        bound = Bound(
            instance.formula,
            instance.conditions,
            f"{theorem.name} with ω = {formula_text(self.omega)}",
            assumptions=[*loss, small, f"the parameters of ω are {when}", *scale],
            source=theorem.source + ("" if self.fixed else f", stratified by {strata}"),
            setting=LUCKINESS,
            quantity=RISK,
            unrefereed=theorem.unrefereed,
        )
        return bound_from(replace(statement_of(bound), provenance=instance.provenance))


def _provenance(
    theorem: Bound, omega: sympy.Expr, values: Mapping[sympy.Symbol, sympy.Expr], constants: Mapping[str, sympy.Expr]
) -> Provenance:
    """The record for `explain`. The constants hold the weight or the penalty that pays for an observed ω."""
    return Provenance(
        Transformation.LUCKINESS,
        (statement_of(theorem),),
        tuple((symbol.name, value) for symbol, value in values.items()),
        (omega,),
        lemma=_PAPER_RESULTS.get(theorem.name, theorem.name.replace("_", "-")),
        constants=tuple(constants.items()),
    )


def _logarithm(omega: sympy.Expr, log: Callable[[sympy.Expr], sympy.Expr]) -> sympy.Expr:
    """A logarithm of ω, with the exponent of a power brought down, unless its base could be negative."""
    base, exponent = omega.as_base_exp()
    factors = sympy.Mul.make_args(base)
    return exponent * log(base) if all(f.as_base_exp()[0].is_nonnegative for f in factors) else log(omega)


def _is_at_least_one(omega: sympy.Expr, conditions: list[Boolean]) -> bool:
    """Whether ω is known to be at least 1."""
    symbols = {m, delta}.union(*(part.free_symbols for part in (omega, *conditions)))
    ranges = [relation for symbol in sympy.ordered(symbols) for relation in range_of(symbol).relations(symbol)]
    return Hypotheses([*conditions, *ranges]).nonnegative(_logarithm(omega, lg))


def _integer_bits(omega: sympy.Expr, conditions: list[Boolean]) -> sympy.Expr:
    """max(0, ⌈lg ω⌉)."""
    bits = construct(sympy.ceiling, [_logarithm(omega, lg)])
    return bits if _is_at_least_one(omega, conditions) else construct(sympy.Max, [sympy.S.Zero, bits])
