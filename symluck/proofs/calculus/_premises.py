"""The bounds that a proof starts from: one that is taken as given, and a luckiness theorem at a given ω."""

import sympy
from sympy import Expr, Symbol

from symluck._symbolic import Relation, relation, variables
from symluck.engine import RISK, Provenance, Statement
from symluck.proofs._events import Confidence
from symluck.proofs._steps import Chain, Part, Sentence, relations_of
from symluck.proofs.calculus._log import Claim, Context, DerivationLog
from symluck.proofs.library import STRATA, AnyStratum


def given_bound(log: DerivationLog, bound: Statement, context: Context) -> Claim:
    """A bound that no operation made. The proposition supposes it, and the proof applies it."""
    varied = [name for name in bound.symbols if context.values[name] != log.parameters.get(name)]
    letters = {name: Symbol(f"{name}_0" if name in log.parameters else name) for name in varied}
    log.premises.append(_supposition(bound, context.with_values(letters), list(letters.values())))

    choices = []
    for name, letter in letters.items():
        value = context.values[name]
        if not (isinstance(value, Symbol) and value.name == letter.name):
            choices.append(relation(letter, "==", value))
        elif value in log.definitions:
            choices.append(relation(value, "==", log.definitions[value]))
    opening = "Take {1}. By hypothesis" if choices else "By hypothesis"
    formula = context.at(bound.formula)
    if bound.is_tail:
        chain = log.assume_probability(formula)
        log.notation[chain.start] = context.probability
        return Claim(log.say(chain, opening + ", {0}.", tuple(choices)))
    chain = log.assume(context.quantity, formula)
    if bound.failure_probability is None:
        return Claim(log.say(chain, opening + ", {0}.", tuple(choices)))
    spent = context.at(bound.failure_probability)
    chain = log.say(chain, opening + ", with probability at least {2}, {0}.", tuple(choices), Confidence(spent))
    return Claim(chain, log.assume_probability(spent))


def _supposition(bound: Statement, general: Context, letters: list[Symbol]) -> Sentence:
    conditions = [general.at(one) for one in relations_of(bound.all_conditions)]
    formula = general.at(bound.formula)
    on_letters = tuple(
        _where_defined(one, formula) for one in conditions if not set(letters).isdisjoint(variables(one))
    )
    subject = general.probability if bound.is_tail else general.quantity
    clauses = []
    if on_letters and {one.lhs for one in on_letters} == set(letters) and all(one.rhs.is_number for one in on_letters):
        clauses.append("for all {1:ranges}")
    elif letters:
        clauses.append("for all {2} with {1:ranges}" if on_letters else "for all {2}")
    confidence: Part = ""
    if bound.failure_probability is not None:
        confidence = Confidence(general.at(bound.failure_probability))
        clauses.append("with probability at least {3}")
    opening = "Suppose ({4}) that" if bound.source else "Suppose that"
    claim = "the risk satisfies {0}." if bound.quantity == RISK else "{0}."
    template = ", ".join([opening, *clauses, claim]) if clauses else f"{opening} {claim}"
    inequality = relation(subject, "<=", formula)
    return Sentence(template, (inequality, on_letters, tuple(letters), confidence, bound.source))


def _where_defined(condition: Relation, formula: Expr) -> Relation:
    """The condition x ≥ 0 is made strict if the formula divides by x."""
    powers = (power for power in formula.atoms(sympy.Pow) if power.base == condition.lhs)
    is_divisor = any(power.exp.could_extract_minus_sign() for power in powers)
    is_sign = (condition.rel_op, condition.rhs) == (">=", 0)
    return relation(condition.lhs, ">", 0) if is_sign and is_divisor else condition


def luckiness_theorem(log: DerivationLog, bound: Statement, made: Provenance, context: Context) -> Claim:
    """A theorem for ω ≤ 2^j with a fixed j, the step that lets j depend on the sample, and the choice of j."""
    [theorem], constants = made.parts, {name: context.at(value) for name, value in made.constants}
    values = {name: context.at(value) for name, value in made.values}
    bits, confidence, j = values["d"], values["delta"], log.symbol("j", nonnegative=True)
    omega = log.symbol("omega")
    log.uses.append(made.lemma)
    size = context.at(made.formulas[0])
    log.premises.append(
        Sentence(
            "Let {0} be the risk, and let {1} bound the size of the lucky set's cover at confidence {2}.",
            (context.quantity, relation(omega, "==", size), confidence / 4),
        )
    )

    def at(number: Expr) -> Expr:
        return context.with_values(values | {"d": number}).at(theorem.formula)

    failure = log.say(
        log.assume_probability(confidence),
        "We use {1}: for any fixed {2}, with probability at least {3}, if {4} then {5}.",
        theorem.source,
        relation(j, ">=", 0),
        Confidence(confidence),
        relation(omega, "<=", 2**j),
        relation(context.quantity, "<=", at(j)),
    )
    if "weight" in constants:
        log.uses.append("lemma-19")
        log.chains.append(failure)
        spent, limit = context.values["delta"], context.at(STRATA[made.lemma].limit)
        failure = log.say(
            union_over_strata(log, spent),
            "A risk is at most 1, and this bound is below 1 only if {1}. Give each such integer {2} the weight {3}. "
            "These weights sum to at most 1, so by the union bound (Lemma 19 of that paper), with probability at "
            "least {4}, the statement holds for all of them at once.",
            relation(j, "<", limit),
            j,
            constants["weight"],
            Confidence(spent),
        )
    if "penalty" in constants:
        log.uses.append("counting-lemma")
        failure = log.say(
            failure,
            "By the counting lemma, the same bound holds for an {1} that is read off the sample, if {2} is replaced "
            "by {3}.",
            omega,
            2**j,
            constants["penalty"],
        )
    else:
        covered = Chain(size).symbolic("<=", sympy.Pow(2, bits, evaluate=False))
        choice = relation(j, "==", bits), relation(omega, "<=", 2**j)
        log.chains.append(log.say(covered, "Now take {1}, so that {2}.", *choice))
    chain = log.assume(context.quantity, at(bits)).symbolic("==", context.at(bound.formula))
    return Claim(log.say(chain, "This gives {0}."), failure)


def union_over_strata(log: DerivationLog, spent: Expr) -> Chain:
    """The probability that any stratum fails, if each has its weight's share and the weights sum to at most 1."""
    total, number = log.symbol("W", nonnegative=True), log.next_event()
    log.worded.append(relation(total, "<=", 1))
    union = Chain(AnyStratum(number, spent, total))
    return union.cited("<=", spent * total, "weighted-union-bound", i=number, delta=spent, W=total).symbolic(
        "<=", spent
    )
