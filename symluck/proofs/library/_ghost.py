"""The ghost sample and the swaps: Lemmas 20 to 23, Theorem 24 and Lemma 25."""

from typing import Any

from sympy import Abs, Eq, IndexedBase, Rational, Sum, binomial, ceiling, exp, factorial, floor

from symluck import lemmas
from symluck._symbolic import Formula, relation, whole
from symluck.functions import BinomialCDF
from symluck.proofs import _quantities as q
from symluck.proofs._derivation import Derivation
from symluck.proofs._steps import Cases, Chain
from symluck.proofs.library import _enumerations
from symluck.proofs.library._notation import PAPER, at, i
from symluck.symbols import epsilon, g, k, m

_GHOST = "the ghost sample is g further independent examples"


def _printed_binomial_step(g: int, epsilon: Formula) -> Formula:
    return relation(1 - BinomialCDF(ceiling(epsilon * g / 2) - 1, g, epsilon), "<", 1 - (1 - epsilon) ** g)


def _consistent_lemma(bad: Any, ghost: Any, fix: str, **naming: str) -> Derivation:
    errors = ceiling(epsilon * g / 2)
    return Derivation(
        bad(m, epsilon) <= 2 * ghost(m, g, epsilon),
        [
            Cases(
                "Counterexample to the printed step: the chance of εg/2 or more errors is below 1 - (1 - ε)^g",
                {"g": [40], "epsilon": [Rational(1, 10)]},
                test=_printed_binomial_step,
            ),
            Chain(errors, "The errors needed do not pass the binomial's median.").symbolic(
                "<=", floor(epsilon * g), "as εg ≥ 2"
            ),
            Chain(2 * ghost(m, g, epsilon))
            .argued(
                ">=",
                2 * (1 - BinomialCDF(errors - 1, g, epsilon)) * bad(m, epsilon),
                f"{fix}. Its ghost errors are binomial, with a rate above ε",
            )
            .cited(">=", bad(m, epsilon), "binomial-median", k=errors, n=g, p=epsilon),
        ],
        hypotheses=[whole(m, g), epsilon <= 1, epsilon * g >= 2],
        assumptions=["a 0-1 loss", _GHOST],
        source=PAPER,
        verdict="repaired",
        note="The 2002 text uses the chance of at least one ghost error, where it needs that of εg/2. The median "
        "repairs it.",
        **naming,
    )


def _general_lemma(gap: Any, ghost: Any, fix: str, **naming: str) -> Derivation:
    tail = at(lemmas.hoeffding_tail, m=g, t=epsilon / 2)
    return Derivation(
        gap(m, epsilon) <= 2 * ghost(m, g, epsilon),
        [
            Chain(q.Tail(g, epsilon / 2), "The ghost risk seldom falls ε/2 short of the true risk.")
            .cited("<=", exp(-g * epsilon**2 / 2), "hoeffding", m=g, t=epsilon / 2)
            .symbolic("=", tail, "this is lemmas.hoeffding_tail")
            .symbolic("<=", exp(-1), "as ε²g ≥ 2")
            .symbolic("<", Rational(1, 2)),
            Chain(2 * ghost(m, g, epsilon))
            .argued(
                ">=",
                2 * (1 - q.Tail(g, epsilon / 2)) * gap(m, epsilon),
                f"{fix}. Unless its ghost risk falls ε/2 short, the ghost event happens",
            )
            .symbolic(">=", gap(m, epsilon), "by the chain above"),
        ],
        hypotheses=[whole(m, g), epsilon**2 * g >= 2],
        assumptions=["a loss in [0, 1]", _GHOST],
        source=PAPER,
        verdict="holds",
        **naming,
    )


_SOME = "given a bad training sample, fix one bad hypothesis before the ghost is drawn"
_LEARNT = "a bad training sample fixes the hypothesis before the ghost is drawn"


def lemma_20() -> Derivation:
    return _consistent_lemma(
        q.Bad_H, q.Ghost_H, _SOME, id="lemma-20", title="The ghost sample: a class, no training error"
    )


def lemma_21() -> Derivation:
    return _general_lemma(
        q.Gap_H, q.GhostGap_H, _SOME, id="lemma-21", title="The ghost sample: a class, any training error"
    )


def lemma_22() -> Derivation:
    return _consistent_lemma(
        q.Bad_A, q.Ghost_A, _LEARNT, id="lemma-22", title="The ghost sample: a learner, no training error"
    )


def lemma_23() -> Derivation:
    return _general_lemma(
        q.Gap_A, q.GhostGap_A, _LEARNT, id="lemma-23", title="The ghost sample: a learner, any training error"
    )


def theorem_24() -> Derivation:
    ways = binomial(m, k)
    return Derivation(
        Eq(q.Measure(m, k), q.MeanSwap(m, k)),
        [
            Cases(
                "Counterexample: on (1, 2, 3, 4), equation 20 gives the first half {1, 3} more weight than the swaps "
                "do",
                test=_enumerations.swaps_differ_from_equation_20,
            ),
            Chain(q.Measure(m, k))
            .argued(
                "=",
                ways / 2**m * factorial(m, evaluate=False) ** 2 * (ways * factorial(m)) ** -2,
                "equation 20 shares the mass C(m,k)/2ᵐ among the (C(m,k)·m!)² permutations that move k examples, and "
                "m!² of those make one split",
            )
            .symbolic("=", 1 / (2**m * ways))
            .argued(
                "=",
                q.MeanSwap(m, k),
                "each of the C(m,k) swaps of k pairs has the chance 1/2ᵐ, and meets the right examples in both "
                "shuffled halves with the chance 1/C(m,k)²",
            ),
            Cases(
                "Averaged over the orders of each half, the swaps agree with equation 20 on every split",
                {"m": range(1, 4)},
                test=_enumerations.averaged_swaps_equal_equation_20,
            ),
        ],
        hypotheses=[whole(m, k), k <= m],
        assumptions="the event ignores the order within each half, so it is a union of splits",
        id="theorem-24",
        title="From permutations to swaps",
        source=PAPER,
        verdict="corrected",
        note="As printed in the 2002 text the equality is claimed for each fixed double sample. It holds on average "
        "over the orders of each half, which is all that Theorems 8 and 9 need.",
    )


_a, _A, _b, _B = (IndexedBase(name, real=True)[i] for name in "aAbB")
LEAD_OF_A, LEAD_OF_B = (Sum(ghost - training, (i, 1, m)) / m for training, ghost in ((_a, _A), (_b, _B)))
DISTANCE = Sum(Abs(_a - _b) + Abs(_A - _B), (i, 1, m)) / (2 * m)


def lemma_25() -> Derivation:
    return Derivation(
        LEAD_OF_B >= LEAD_OF_A - 2 * DISTANCE,
        Chain(LEAD_OF_B)
        .symbolic("=", LEAD_OF_A + Sum((_a - _b) - (_A - _B), (i, 1, m)) / m, "add and subtract")
        .symbolic(">=", LEAD_OF_A - 2 * DISTANCE, "x ≥ -|x|, term by term"),
        hypotheses=[whole(m)],
        id="lemma-25",
        title="Moving to a nearby loss pattern",
        source=PAPER,
        verdict="holds",
        note="a and b are two loss patterns on the training half, A and B the same two on the ghost half. If their "
        "mean distance is at most τ, the ghost half's lead changes by at most 2τ.",
    )
