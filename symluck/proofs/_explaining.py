"""The solver's proof of a sample complexity, as a derivation that the checker can confirm."""

from collections.abc import Sequence

import sympy
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from symluck._prover import definitions_among, missing_hypothesis, provable
from symluck._symbolic import Relation, factors_of, relation
from symluck._symbolic.printing import readable
from symluck.engine import Bound, cited_source, statement_of, with_target
from symluck.engine.closed_form import SampleComplexity, derive
from symluck.engine.rules import Line
from symluck.numerics.arithmetic import with_flint_lock
from symluck.proofs._derivation import Derivation, stated_as
from symluck.proofs._open_ranges import as_open_ranges
from symluck.proofs._steps import Chain, Proposition, Sentence, Step, relations_of
from symluck.proofs.library import UNREFEREED_NOTE
from symluck.proofs.sample_size import sentences_for

_HUGE = sympy.Integer(10) ** 60
_MOST_ADDED = 12
_ORDER_NOTE = "The order follows from this size, for a target and a failure probability of at most 1/2."


@with_flint_lock
def explain_sample_complexity(
    bound: Bound, /, form: str = "textbook", *, epsilon: object = None, digits: object = 3, **values: object
) -> Derivation:
    """State a sample complexity as a proposition, with a proof that runs from the bound to the formula.

    Parameters
    ----------
    bound : Bound
        The bound whose sample complexity is wanted.
    form : {"textbook", "lambert", "elementary", "order", "soft"}
        As for `Bound.sample_complexity`. For the last two, the lines lead to the textbook form.
    epsilon : number, optional
        The target. If it is left out, it stays a symbol.
    digits : int, default 3
        The significant digits to which the textbook form rounds its constants.
    **values
        Numbers or formulas to put in first, as for `Bound.sample_complexity`.

    Returns
    -------
    Derivation
        Its statement is that the bound meets its target, and one of its hypotheses is that the sample size is at least
        the formula. Its `formula` is what `Bound.sample_complexity` returns. Nothing is checked until `check`.

    Raises
    ------
    NoSolution
        If there is no formula.

    Examples
    --------
    >>> import symluck as sl
    >>> derivation = sl.explain_sample_complexity(sl.bounds.vc)
    >>> derivation.formula == sl.bounds.vc.sample_complexity("textbook")
    True
    >>> derivation.check().ok, derivation.rests_on
    (True, ('tangent', 'lemma-18'))
    """
    derived = derive(statement_of(bound, "explain_sample_complexity"), form, with_target(epsilon, values), digits)
    log, sentences = derived.log, sentences_for(derived)
    stated = relations_of(derived.hypotheses)
    extra = _keeping_lines_defined(derived, stated)
    chains = []
    for number, argument in enumerate(derived.arguments):
        steps = (_step(line, extra, sentences.get((number, index), ())) for index, line in enumerate(argument.lines))
        chains.append(Chain(argument.start, given=argument.given, steps=tuple(steps)))
    is_large_enough = relation(derived.size, ">=", derived.threshold)
    hypotheses = [*stated, *extra, *map(log.definition, log.definitions)]
    # The tight forms keep the letters for their long parts.
    opening = None if form in ("lambert", "elementary") else _from_normal_form(derived, tuple(hypotheses))
    size = derived.threshold if opening is None else opening.start
    claim = Sentence("If {0:defined}, then {1}.", (relation(derived.size, ">=", size), derived.claim))
    notes = [_ORDER_NOTE if form in ("order", "soft") else "", UNREFEREED_NOTE if bound.unrefereed else ""]
    derivation = Derivation(
        derived.claim,
        chains if opening is None else [opening, *chains],
        hypotheses=[*hypotheses, is_large_enough],
        example={derived.size.name: _HUGE},
        uses=list(dict.fromkeys(log.cited)),
        id="sample-complexity",
        title="A sufficient size",
        source=cited_source(bound.source, bound.unrefereed),
        note=" ".join(filter(None, notes)),
        formula=readable(derived.formula),
    )
    return stated_as(Proposition((claim,), (is_large_enough,)), derivation)


def _from_normal_form(derived: SampleComplexity, hypotheses: tuple[Relation, ...]) -> Chain | None:
    """The lines from the formula in normal form to the threshold, if the two differ and are shown to be equal."""
    size, written_out = derived.sufficient_size(), derived.log.written_out(derived.threshold)
    plain = tuple(one for one in hypotheses if derived.log.definitions.keys().isdisjoint(one.free_symbols))
    if size == derived.threshold or not provable(relation(size, "==", written_out), plain, ()):
        return None
    log, restated = derived.log, relation(derived.size, ">=", derived.threshold)
    letters = tuple(log.definition(symbol) for symbol in log.definitions if derived.threshold.has(symbol))
    template = "Put {1}. The hypothesis then reads {0}." if letters else "The hypothesis can be written as {0}."
    sentence = Sentence(template, (restated, letters))
    steps = (
        Step("==", written_out, "symbolic", "rearranging", _using=plain),
        Step("==", derived.threshold, "symbolic", "by the definitions", _using=hypotheses, _sentences=(sentence,)),
    )
    return Chain(size, steps=steps)


def _keeping_lines_defined(derived: SampleComplexity, stated: Sequence[Relation]) -> list[Relation]:
    """The hypotheses that keep the parameters off the edges of their ranges, where a line may have no value."""
    log = derived.log
    extra = [one for needed in relations_of(log.nondegenerate) for one in (*as_open_ranges(needed, stated), needed)]
    extra = list(dict.fromkeys(extra))
    formulas: list[tuple[Expr | Relation, Sequence[Boolean]]] = [(one, stated) for one in extra]
    values = [*definitions_among(stated).values(), *log.definitions.values()]
    formulas += [(formula, stated) for formula in (*values, derived.threshold)]
    formulas += [(argument.start, argument.lines[0].using) for argument in derived.arguments]
    formulas += [(line.to, line.using) for argument in derived.arguments for line in argument.lines]
    for formula, known in formulas:
        for _ in range(_MOST_ADDED):
            flaw = missing_hypothesis(formula, tuple(one for one in relations_of((*known, *extra)) if one != formula))
            if flaw is None or not isinstance(flaw.needed, Relation):
                break
            sufficient = as_open_ranges(flaw.needed, stated) or _free_of(flaw.needed, derived.size)
            needed = [one for one in sufficient if one not in extra]
            if not needed:
                break
            extra += needed
    return extra


def _free_of(condition: Relation, m: Symbol) -> list[Relation]:
    """A condition; or, if it says that a product is positive, that its factors which are free of m are."""
    sign = ">" if condition.rel_op == "!=" and condition.lhs.is_nonnegative else condition.rel_op
    if m not in condition.free_symbols:
        return [relation(condition.lhs, sign, condition.rhs)]
    factors = (factor.as_base_exp()[0] for factor in factors_of(condition.lhs))
    return [relation(x, ">", 0) for x in factors if m not in x.free_symbols and x.is_nonnegative and not x.is_positive]


def _step(line: Line, extra: Sequence[Relation], sentences: Sequence[Sentence]) -> Step:
    lemma, monotone = line.step.lemma, line.step.monotone
    return Step(
        line.sign,
        line.to,
        "symbolic" if lemma is None else "cited",
        line.step.reason,
        None if lemma is None else lemma.id,
        () if lemma is None else tuple(line.step.values.items()),
        _using=tuple(dict.fromkeys(relations_of((*line.using, *extra)))),
        _movement=None if monotone is None else (monotone.template, monotone.slots),
        _sentences=tuple(sentences),
    )
