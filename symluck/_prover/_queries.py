"""The checker's interface to the prover: is a formula defined, does a claim follow, and is it true at a point.

Hypotheses are assumed one at a time, shortest first, and each must be defined wherever those before it hold. The prover
that results from each prefix is cached, since most queries share their first hypotheses. Every extra hypothesis widens
the search, so a claim is tried with small subsets of them before it is tried with all.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

import sympy
from sympy import Basic, Expr, Sum, Symbol

from symluck._prover._attempts import PROOF_WORK, Unproved, attempt
from symluck._prover._monotone import MonotoneStep
from symluck._prover._relations import Prover
from symluck._symbolic import Relation, assumption_conditions, negation, relation, variables
from symluck.errors import SymluckError
from symluck.numerics.arithmetic import try_with_work, with_flint_lock, working_precision
from symluck.numerics.evaluator import Evaluation, compile_expression, symbol_name

_Relations = tuple[Relation, ...]

_EVALUATION_BITS = 64
_EVALUATION_WORK = 20_000
_QUADRATURE_WORK = 1_000_000
_MAX_OPERATIONS_OF_SHORT = 24


class Options(NamedTuple):
    """How a prover treats its hypotheses. See `ExpressionProver` for `thorough` and `assumes_defined`."""

    thorough: bool = False
    expands_definitions: bool = True  # replace each defined symbol by its definition
    skips_undefined: bool = False  # leave out a hypothesis that is not shown to be defined, instead of failing
    assumes_defined: bool = False


def definitions_among(hypotheses: Iterable[Basic]) -> dict[Symbol, Expr]:
    """The hypotheses Eq(symbol, expression) that can serve as definitions: one for each symbol, and none circular."""
    definitions: dict[Symbol, Expr] = {}
    for hypothesis in hypotheses:
        if not isinstance(hypothesis, sympy.Eq):
            continue
        symbol, value = hypothesis.lhs, hypothesis.rhs
        if isinstance(symbol, Symbol) and symbol not in definitions:
            reached = variables(value)
            for other in reached:  # the list grows until it holds every symbol that the value depends on
                reached += [deeper for deeper in variables(definitions.get(other, other)) if deeper not in reached]
            if symbol not in reached:
                definitions[symbol] = value
    return definitions


def prover_for(hypotheses: Iterable[Relation], options: Options, facts: Iterable[Relation] = ()) -> Prover:
    """A prover that has assumed the hypotheses, and then the facts in their order.

    A hypothesis that is not yet shown to be defined is retried after the others.
    """
    hypotheses = list(hypotheses)
    definitions = definitions_among(hypotheses)
    hypotheses += [condition for symbol in definitions for condition in assumption_conditions(symbol, symbol)]
    prover = _empty_prover(tuple(definitions.items()) if options.expands_definitions else (), options)
    waiting = sorted(hypotheses, key=lambda one: (one.has(*definitions), one.has(Sum), _size(one)))
    while waiting:
        errors = {}
        for hypothesis in waiting:
            if isinstance(outcome := _extended(prover, hypothesis), Unproved):
                errors[hypothesis] = outcome
            else:
                prover = outcome
        if len(errors) == len(waiting):
            if options.skips_undefined:
                break
            raise errors[waiting[0]]
        waiting = list(errors)
    for fact in facts:
        if isinstance(outcome := _extended(prover, fact, is_implied=True), Unproved):
            raise outcome
        prover = outcome
    return prover.fork()


@lru_cache(maxsize=64)
def _empty_prover(definitions: tuple[tuple[Symbol, Expr], ...], options: Options) -> Prover:
    prover = Prover()
    prover.definitions = dict(definitions)
    prover.thorough, prover.assumes_defined = options.thorough, options.assumes_defined
    return prover


@lru_cache(maxsize=1024)
def _extended(prover: Prover, hypothesis: Relation, is_implied: bool = False) -> Prover | Unproved:
    """A copy that assumes one more hypothesis. It has a work limit of its own, so that caching changes no result.

    A fact that the earlier hypotheses imply is true at their sample points, even if it cannot be evaluated there.
    """
    extended = prover.fork()
    try:
        with attempt(PROOF_WORK // (20 if prover.assumes_defined else 2)):
            extended.assume(hypothesis)
    except Unproved as error:
        return error.with_traceback(None)
    if is_implied:
        extended.sample_points.keep_if_none_is_left(prover.sample_points)
    return extended


@lru_cache(maxsize=4096)
def _size(formula: Basic) -> int:
    return sympy.count_ops(formula)


def _is_short(formula: Basic) -> bool:
    return _size(formula) <= _MAX_OPERATIONS_OF_SHORT


@lru_cache(maxsize=4096)
@with_flint_lock
def missing_hypothesis(formula: Expr | Relation, hypotheses: _Relations) -> Unproved | None:
    """None if an expression or a relation is shown to be defined under the hypotheses, and otherwise why not."""
    useful = [
        one
        for one in hypotheses
        if _is_short(one) or (one.free_symbols <= formula.free_symbols and not isinstance(one, sympy.Eq))
    ]
    try:
        with attempt():
            prover = prover_for(useful, Options(expands_definitions=False, skips_undefined=True))
            if isinstance(formula, Relation):
                prover.assume(formula)
            else:
                prover.translate(formula)
    except Unproved as error:
        return error
    return None


@lru_cache(maxsize=1024)
@with_flint_lock
def why_undefined(hypotheses: _Relations) -> str:
    """Why the hypotheses were not shown to be defined. It is empty if they were."""
    # Checking each against the shorter ones is quick, even where all together are too many.
    ordered = sorted(hypotheses, key=_size)
    if all(missing_hypothesis(one, tuple(ordered[:position])) is None for position, one in enumerate(ordered)):
        return ""
    try:
        with attempt():
            prover_for(hypotheses, Options(thorough=True))
    except Unproved as error:
        return str(error)
    return ""


@lru_cache(maxsize=4096)
@with_flint_lock
def proof_obstacle(
    claim: Relation,
    hypotheses: _Relations,
    facts: _Relations,
    *,
    thorough: bool,
    by: MonotoneStep | None = None,
    hinted: bool = False,
) -> str | None:
    """None if the claim is proved. Otherwise what stopped the prover, which is empty if it simply found no proof.

    `facts` are the conclusions of earlier steps. If the step is `hinted`, the hypotheses and facts are just those that
    it needs, so no subsets are tried. With `by`, the claim must be that monotone step.
    """
    if hinted and (claim in hypotheses or claim.reversed in hypotheses):
        return None
    obstacles = {}
    for assumed, known in [(hypotheses, facts)] if hinted else _subsets_to_try(claim, hypotheses, facts):
        try:
            with attempt():
                prover = prover_for(assumed, Options(thorough), (*known, *_by_transitivity(assumed, known[-1:])))
                if known:
                    prover.assume_logarithm(known[-1])
                if prover.proves_by_monotonicity(claim, by) if by else prover.proves(claim):
                    return None
        except Unproved as error:
            obstacles[assumed, known] = str(error)
    return obstacles.get((hypotheses, facts), "")


def _by_transitivity(hypotheses: _Relations, facts: _Relations) -> list[Relation]:
    """a ≤ c for each hypothesis a ≤ b and fact b ≤ c. Once denominators are cleared, that is no longer linear."""
    firsts, seconds = ([one for one in group if isinstance(one, sympy.Le | sympy.Ge)] for group in (hypotheses, facts))
    return [relation(a.lts, "<=", b.gts) for a in firsts for b in seconds if a.gts == b.lts and not a.gts.is_Atom]


def _subsets_to_try(claim: Relation, hypotheses: _Relations, facts: _Relations) -> list[tuple[_Relations, _Relations]]:
    """Distinct selections of hypotheses and facts, the cheapest first."""

    def in_claim_symbols(relations: _Relations) -> _Relations:
        return tuple(one for one in relations if one.free_symbols <= symbols)

    symbols = claim.free_symbols
    subsets = [
        (in_claim_symbols(hypotheses), in_claim_symbols(facts)),
        (tuple(filter(_is_short, hypotheses)), ()),
        (hypotheses, ()),
        (hypotheses, facts[-1:]),
        (hypotheses, facts),
    ]
    return list(dict.fromkeys(subsets))


def provable(claim: Relation, hypotheses: _Relations, facts: _Relations = ()) -> bool:
    """Whether a quick search, or else a thorough one, proves the claim."""
    if claim.reversed in (*hypotheses, *facts) or claim in (*hypotheses, *facts):
        return True
    return any(proof_obstacle(claim, hypotheses, facts, thorough=thorough) is None for thorough in (False, True))


@with_flint_lock
def truth_at(claim: Relation, point: Mapping[Symbol, Expr]) -> bool | None:
    """Whether a relation holds at a point, decided rigorously; None if it is undefined or undecided there."""
    try:
        with attempt():
            return decide_at(claim, point)
    except Unproved:
        return None


def decide_at(claim: Relation, point: Mapping[Symbol, Expr]) -> bool | None:
    """The same as `truth_at`, within an attempt that the caller has begun."""
    if (truth := _decide_numerically(claim, point)) is not None:
        return truth
    prover = Prover()
    prover.definitions, prover.at_point = dict(point), True
    try:
        if prover.proves(claim):
            return True
        return False if prover.proves(negation(claim)) else None
    except Unproved:
        return None


def _decide_numerically(claim: Relation, point: Mapping[Symbol, Expr]) -> bool | None:
    """The evaluator's verdict, which is quick. It leaves indexed families and some exact ties to the prover."""
    try:
        values = {symbol_name(symbol): compile_expression(value) for symbol, value in point.items()}
        node = compile_expression(claim)
        if len(values) < len(point) or not claim.free_symbols <= point.keys():
            return None
        with working_precision(_EVALUATION_BITS):
            work = _QUADRATURE_WORK if claim.has(sympy.Integral, sympy.oo) else _EVALUATION_WORK
            return try_with_work(work, lambda: Evaluation(values).holds(node))
    except (SymluckError, KeyError):
        return None


@with_flint_lock
def approximate_text(number: Expr) -> str:
    """A few digits of a constant, for display. It is empty if the prover has no enclosure of it."""
    prover = Prover()
    with attempt():
        ball = prover.enclose(prover.translate(number))
        return "" if ball is None else ball.str(5, radius=False)
