"""Prove a relation for all real values that meet some hypotheses."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

import sympy
from sympy import Dummy, Product, Sum, Symbol

from symluck._prover._series import Series
from symluck._prover._work import Unproved, attempt
from symluck._symbolic import Formula, declared, denial, rebuilt, relation, substitute, variables
from symluck.errors import SymluckError
from symluck.functions import BinomialSum, facts_of
from symluck.numerics.arithmetic import exclusive, within, working
from symluck.numerics.evaluator import Evaluation, compile_expression, symbol_name

_MOST_SPLITS = 4
_EVALUATION_WORK = 20_000


class Prover(Series):
    """Adds the rules that work on a whole claim: sums term by term, and cases."""

    def proves(self, claim: Formula, splits: int = _MOST_SPLITS) -> bool:
        left, sign, right = claim.lhs, claim.rel_op, claim.rhs
        if (quotient := self._divisibility(claim)) is not None and self.is_whole(quotient):
            return True
        if sign == "!=":
            return any(self.proves(relation(left, side, right), splits) for side in "<>")
        gap = self.tidy(self.value(right) - self.value(left))
        if sign == "==":
            return gap.top.is_zero() or all(self.proves(relation(left, side, right), splits) for side in ("<=", ">="))
        if sign in (">", ">="):
            left, right, gap = right, left, -gap
        strict = sign in ("<", ">")
        ordered = relation(left, "<" if strict else "<=", right)
        return (
            self.holds(gap, strict)
            or (left == 0 and self.by_shape(right, strict))
            or (not strict and (self._by_declared_facts(left, right) or self._by_powers(left, right)))
            or self._by_terms(left, right, strict, splits)
            or (not strict and self._by_factors_of_products(left, right))
            or self._by_factorials(ordered, splits)
            or (self.thorough and self.holds(gap, strict, thorough=True))
            or self._by_cases(ordered, splits)
        )

    def assume_logarithm(self, fact: Formula) -> None:
        """Where a known inequality compares two positive products, assume that their logarithms compare alike."""
        left, right = self.value(fact.lhs), self.value(fact.rhs)
        wanted = fact.rel_op != "==" and fact.has(sympy.exp, BinomialSum) and not fact.has(sympy.log)
        if wanted and self.holds(left, strict=True) and self.holds(right, strict=True):
            logarithms = (sympy.log(side, evaluate=False) for side in fact.args)
            self.assume(fact.func(*logarithms, evaluate=False))

    def _by_cases(self, claim: Formula, splits: int) -> bool:
        if not (splits and self.open_choices):
            return False
        return all(self.supposing(case).proves(claim, splits - 1) for case in self.open_choices[-1])

    def by_shape(self, formula: Formula, strict: bool) -> bool:
        """The sign of a sum or a product from those of its parts, which spares multiplying them out."""
        parts = formula.args
        if formula.is_Add and all(self.by_shape(part, False) for part in parts):
            if not strict or any(self.by_shape(part, True) for part in parts):
                return True
        elif formula.is_Mul and len(parts) > 1:
            unsigned = [part for part in parts if not self.by_shape(part, strict)]
            if len(unsigned) % 2 == 0 and all(self.holds(-self.value(part), strict) for part in unsigned):
                return True
        elif formula.is_Pow and self.by_shape(formula.base, strict and not formula.exp.is_negative):
            return True
        return self.holds(self.value(formula), strict)

    def _by_declared_facts(self, left: Formula, right: Formula) -> bool:
        """A function, or its logarithm, against one of its estimates; or against a level, by its inverse."""
        for own, other, side in ((left, right, 1), (right, left, -1)):
            logarithmic = isinstance(own, sympy.log)
            facts = facts_of(own.args[0] if logarithmic else own)
            for estimate in facts.relaxations if facts else ():
                stated = estimate.logarithm if logarithmic else estimate.value
                conditions = estimate.in_the_limit or estimate.conditions
                if estimate.side == side and stated == other and all(map(self.settles, conditions)):
                    return True
        inverse = (facts := facts_of(left)) and facts.inverse(right)
        return bool(inverse and all(map(self.settles, (*inverse.conditions, inverse.relation))))

    def _by_powers(self, left: Formula, right: Formula) -> bool:
        """x ≤ y^p when x^(1/p) ≤ y, and likewise with the power on the other side."""
        for power, other in ((right, left), (left, right)):
            base, exponent = power.as_base_exp()
            if power.is_Pow and not exponent.is_Integer and all(self.by_shape(x, True) for x in (exponent, other)):
                inner, outer = other.as_base_exp() if self.by_shape(other.as_base_exp()[0], True) else (other, 1)
                root = rebuilt(sympy.Pow, [inner, outer / exponent])
                if self.settles(relation(root, "<=" if power is right else ">=", base)):
                    return True
        return False

    def _by_factorials(self, claim: Formula, splits: int) -> bool:
        if not claim.has(sympy.factorial):
            return False
        quotients = {}
        for choose in claim.atoms(sympy.binomial):
            n, k = choose.args
            if choose.free_symbols <= claim.free_symbols and self.holds(self.value(n - k)):
                top, first, second = (sympy.factorial(count, evaluate=False) for count in (n, k, n - k))
                quotients[choose] = top / (first * second)
        return bool(quotients) and self.proves(substitute(claim, quotients, as_written=True), splits)

    def _by_factors_of_products(self, left: Formula, right: Formula) -> bool:
        if not (isinstance(left, Product) and isinstance(right, Product)):
            return False
        if left.limits[-1][1:] != right.limits[-1][1:]:
            return False
        inner, index = self.within(*left.limits[-1][1:])
        smaller, larger = self.term(left, index), self.term(right, index)
        return inner.proves(relation(0, "<=", smaller)) and inner.proves(relation(smaller, "<=", larger))

    def _by_terms(self, left: Formula, right: Formula, strict: bool, splits: int) -> bool:
        """A gap that is linear in some sums is nonnegative if it is so term by term."""
        gap = right - left
        if not gap.has(Sum) and len(gap.atoms(BinomialSum)) < 2:
            return False
        parts = _linear_parts(gap)
        if parts is None:
            return False
        rest, weighted = parts
        for low, high in dict.fromkeys(series.limits[-1][1:] for _, series in weighted):
            if strict and not self.holds(self.value(high - low)):
                continue
            # Sums over a wider range are cut down to this one, which is safe if their terms count upwards.
            if self.holds(self.value(rest)) and all(self._covers(*pair, low, high) for pair in weighted):
                inner, index = self.within(low, high)
                total = sympy.Add(*(weight * self.term(series, index) for weight, series in weighted))
                if inner.proves(relation(0, "<" if strict else "<=", total), splits):
                    return True
        return False

    def _covers(self, weight: Formula, series: Formula, low: Formula, high: Formula) -> bool:
        _, start, end = series.limits[-1]
        if (start, end) == (low, high):
            return True
        if not (self.holds(self.value(low - start)) and self.holds(self.value(end - high))):
            return False
        inner, index = self.within(start, end)
        return inner.proves(relation(0, "<=", weight * self.term(series, index)))


def _linear_parts(formula: Formula) -> tuple[Formula, list[tuple[Formula, Formula]]] | None:
    """Write a formula as rest + Σ weight·sum, where the weights hold no sums; None if it is not of that form."""
    if isinstance(formula, BinomialSum):
        index = Dummy("i", integer=True)
        formula = Sum(sympy.binomial(formula.args[0], index, evaluate=False), (index, 0, formula.args[1]))
    if isinstance(formula, Sum):
        return sympy.S.Zero, [(sympy.S.One, formula)]
    if not formula.has(Sum, BinomialSum):
        return formula, []
    if formula.is_Add:
        parts = [part for part in map(_linear_parts, formula.args) if part is not None]
        if len(parts) == len(formula.args):
            return sympy.Add(*(rest for rest, _ in parts)), [pair for _, weighted in parts for pair in weighted]
    if formula.is_Mul:
        inside, *others = sorted(formula.args, key=lambda factor: not factor.has(Sum, BinomialSum))
        scale, part = sympy.Mul(*others), _linear_parts(inside)
        if part is not None and not scale.has(Sum, BinomialSum):
            return scale * part[0], [(scale * weight, series) for weight, series in part[1]]
    return None


def definitions_among(hypotheses: Iterable[Formula]) -> dict[Symbol, Formula]:
    """The hypotheses of the form Eq(symbol, formula) that can stand as definitions: one to a symbol, and no circle."""
    found: dict[Symbol, Formula] = {}
    for hypothesis in hypotheses:
        symbol, formula = hypothesis.lhs, hypothesis.rhs
        if hypothesis.rel_op == "==" and symbol.is_Symbol and symbol not in found:
            reached = variables(formula)
            for other in reached:
                reached += [deeper for deeper in variables(found.get(other, other)) if deeper not in reached]
            if symbol not in reached:
                found[symbol] = formula
    return found


def prover_for(hypotheses: Iterable[Formula], thorough: bool) -> Prover:
    """A prover that has assumed the hypotheses, each shown to be defined wherever those before it hold."""
    hypotheses = list(hypotheses)
    prover = Prover()
    prover.definitions, prover.thorough = definitions_among(hypotheses), thorough
    hypotheses += [condition for symbol in prover.definitions for condition in declared(symbol, symbol)]
    waiting = sorted(hypotheses, key=lambda h: (h.has(*prover.definitions), h.has(Sum), sympy.count_ops(h)))
    while waiting:
        errors = {}
        for hypothesis in waiting:
            try:
                prover.assume(hypothesis)
            except Unproved as error:
                errors[hypothesis] = error
        if len(errors) == len(waiting):
            raise errors[waiting[0]]
        waiting = list(errors)
    return prover


@lru_cache(maxsize=1024)
@exclusive
def flaw_in(hypotheses: tuple[Formula, ...]) -> str:
    """Why the hypotheses could not be shown to be defined, or nothing."""
    try:
        with attempt():
            prover_for(hypotheses, thorough=True)
    except Unproved as error:
        return str(error)
    return ""


@lru_cache(maxsize=4096)
@exclusive
def obstacle(
    claim: Formula, hypotheses: tuple[Formula, ...], facts: tuple[Formula, ...], *, thorough: bool
) -> str | None:
    """None if the claim is proved. Otherwise what stopped the prover, which is empty if it just found no proof."""
    # Facts from earlier steps widen the search, so the cheap attempts come first.
    own = claim.free_symbols
    near = tuple(tuple(formula for formula in group if formula.free_symbols <= own) for group in (hypotheses, facts))
    reasons = dict.fromkeys((near, (hypotheses, ()), (hypotheses, facts[-1:]), (hypotheses, facts)), "")
    for assumed, known in reasons:
        try:
            with attempt():
                prover = prover_for(assumed, thorough)
                for fact in known:
                    prover.assume(fact)
                if known:
                    prover.assume_logarithm(known[-1])
                if prover.proves(claim):
                    return None
            reasons[assumed, known] = ""
        except Unproved as error:
            reasons[assumed, known] = str(error)
    return reasons[hypotheses, facts]


def provable(claim: Formula, hypotheses: tuple[Formula, ...], facts: tuple[Formula, ...] = ()) -> bool:
    return any(obstacle(claim, hypotheses, facts, thorough=effort) is None for effort in (False, True))


def _evaluated(claim: Formula, point: Mapping[Symbol, Formula]) -> bool | None:
    """The evaluator's verdict, which is quick. It knows no families, and leaves some exact ties to the prover."""
    try:
        values = {symbol_name(symbol): compile_expression(value) for symbol, value in point.items()}
        node = compile_expression(claim)
        if len(values) < len(point) or not claim.free_symbols <= point.keys():
            return None
        with working(64):
            return within(_EVALUATION_WORK, lambda: Evaluation(values).holds(node))
    except (SymluckError, KeyError):
        return None


def decide_at(claim: Formula, point: Mapping[Symbol, Formula]) -> bool | None:
    """`truth_at`, as part of a longer attempt."""
    if (truth := _evaluated(claim, point)) is not None:
        return truth
    prover = Prover()
    prover.definitions, prover.at_point = dict(point), True
    try:
        if prover.proves(claim):
            return True
        return False if prover.proves(denial(claim)) else None
    except Unproved:
        return None


@exclusive
def truth_at(claim: Formula, point: Mapping[Symbol, Formula]) -> bool | None:
    """Whether a relation holds at these numbers, by exact arithmetic; None if it is undefined or undecided there."""
    try:
        with attempt():
            return decide_at(claim, point)
    except Unproved:
        return None


@exclusive
def roughly(number: Formula) -> str:
    """A few digits of a constant whose sign the prover has decided, for display."""
    prover = Prover()
    with attempt():
        ball = prover.ball(prover.value(number))
        return "" if ball is None else ball.str(5, radius=False)
