"""Symmetrisation by a ghost sample, and random swaps: Lemmas 20 to 23, Theorem 24 and Lemma 25."""

from sympy import Abs, Eq, Expr, IndexedBase, Rational, Sum, binomial, ceiling, exp, factorial, floor

from symluck import lemmas
from symluck._symbolic import Relation, relation, whole
from symluck.functions import BinomialCDF
from symluck.proofs._derivation import Derivation
from symluck.proofs._events import Quantity
from symluck.proofs._steps import Cases, Chain
from symluck.proofs.library import _quantities as q, _small_cases
from symluck.proofs.library._notation import PAPER, at, i
from symluck.symbols import epsilon, g, k, m

_GHOST = "the ghost sample is g further independent examples"


def _printed_binomial_step(g: int, epsilon: Expr) -> Relation:
    return relation(1 - BinomialCDF(ceiling(epsilon * g / 2) - 1, g, epsilon), "<", 1 - (1 - epsilon) ** g)


def _consistent_lemma(bad: Quantity, ghost: Quantity, conditioning: str, *, id: str, title: str) -> Derivation:
    errors = ceiling(epsilon * g / 2)
    return Derivation(
        bad(m, epsilon) <= 2 * ghost(m, g, epsilon),
        [
            Cases(
                "Counterexample to the printed step: the probability of εg/2 or more errors is below 1 - (1 - ε)^g",
                {"g": [40], "epsilon": [Rational(1, 10)]},
                test=_printed_binomial_step,
            ),
            Chain(errors, "The number of errors needed does not exceed the binomial median.").symbolic(
                "<=", floor(epsilon * g), "as εg ≥ 2"
            ),
            Chain(2 * ghost(m, g, epsilon))
            .argued(
                ">=",
                2 * (1 - BinomialCDF(errors - 1, g, epsilon)) * bad(m, epsilon),
                f"{conditioning}. Its ghost errors are binomial, with a rate above ε",
            )
            .cited(">=", bad(m, epsilon), "binomial-median", k=errors, n=g, p=epsilon),
        ],
        hypotheses=[whole(m, g), epsilon <= 1, epsilon * g >= 2],
        assumptions=["a 0-1 loss", _GHOST],
        source=PAPER,
        verdict="repaired",
        note="The 2002 text uses the probability of at least one ghost error, where it needs that of εg/2. The "
        "binomial median repairs the proof.",
        id=id,
        title=title,
    )


def _general_lemma(gap: Quantity, ghost: Quantity, conditioning: str, *, id: str, title: str) -> Derivation:
    tail = at(lemmas.hoeffding_tail, m=g, t=epsilon / 2)
    return Derivation(
        gap(m, epsilon) <= 2 * ghost(m, g, epsilon),
        [
            Chain(q.Tail(g, epsilon / 2), "The ghost risk is rarely ε/2 or more below the true risk.")
            .cited("<=", exp(-g * epsilon**2 / 2), "hoeffding", m=g, t=epsilon / 2)
            .symbolic("=", tail, "this is lemmas.hoeffding_tail")
            .symbolic("<=", exp(-1), "as ε²g ≥ 2")
            .symbolic("<", Rational(1, 2)),
            Chain(2 * ghost(m, g, epsilon))
            .argued(
                ">=",
                2 * (1 - q.Tail(g, epsilon / 2)) * gap(m, epsilon),
                f"{conditioning}. The ghost event occurs unless its ghost risk is at least ε/2 below its risk",
            )
            .symbolic(">=", gap(m, epsilon), "by the chain above"),
        ],
        hypotheses=[whole(m, g), epsilon**2 * g >= 2],
        assumptions=["a loss in [0, 1]", _GHOST],
        source=PAPER,
        verdict="holds",
        id=id,
        title=title,
    )


_FIX_FROM_CLASS = "given a bad training sample, fix one bad hypothesis before the ghost sample is drawn"
_FIX_LEARNT = "a bad training sample fixes the hypothesis before the ghost sample is drawn"


def lemma_20() -> Derivation:
    return _consistent_lemma(
        q.Bad_H, q.Ghost_H, _FIX_FROM_CLASS, id="lemma-20", title="The ghost sample: a class, no training error"
    )


def lemma_21() -> Derivation:
    return _general_lemma(
        q.Gap_H, q.GhostGap_H, _FIX_FROM_CLASS, id="lemma-21", title="The ghost sample: a class, any training error"
    )


def lemma_22() -> Derivation:
    return _consistent_lemma(
        q.Bad_A, q.Ghost_A, _FIX_LEARNT, id="lemma-22", title="The ghost sample: a learner, no training error"
    )


def lemma_23() -> Derivation:
    return _general_lemma(
        q.Gap_A, q.GhostGap_A, _FIX_LEARNT, id="lemma-23", title="The ghost sample: a learner, any training error"
    )


def theorem_24() -> Derivation:
    ways = binomial(m, k)
    return Derivation(
        Eq(q.Measure(m, k), q.MeanSwap(m, k)),
        [
            Cases(
                "Counterexample: on (1, 2, 3, 4), equation 20 gives the first half {1, 3} more weight than the swaps "
                "do",
                test=_small_cases.swaps_differ_from_equation_20,
            ),
            Chain(q.Measure(m, k))
            .argued(
                "=",
                ways / 2**m * factorial(m, evaluate=False) ** 2 * (ways * factorial(m)) ** -2,
                "equation 20 divides the mass C(m,k)/2ᵐ among the (C(m,k)·m!)² permutations that move k examples, and "
                "m!² of those make one split",
            )
            .symbolic("=", 1 / (2**m * ways))
            .argued(
                "=",
                q.MeanSwap(m, k),
                "each of the C(m,k) swaps of k pairs has probability 1/2ᵐ, and selects the right examples in both "
                "shuffled halves with probability 1/C(m,k)²",
            ),
            Cases(
                "Averaged over the orders of each half, the swaps agree with equation 20 on every split",
                {"m": range(1, 4)},
                test=_small_cases.averaged_swaps_equal_equation_20,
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


# Two loss patterns a and b, and for each its ghost mean minus its training mean.
_a, _A, _b, _B = (IndexedBase(name, real=True)[i] for name in "aAbB")
DIFFERENCE_A, DIFFERENCE_B = (Sum(ghost - training, (i, 1, m)) / m for training, ghost in ((_a, _A), (_b, _B)))
DISTANCE = Sum(Abs(_a - _b) + Abs(_A - _B), (i, 1, m)) / (2 * m)


def lemma_25() -> Derivation:
    return Derivation(
        DIFFERENCE_B >= DIFFERENCE_A - 2 * DISTANCE,
        Chain(DIFFERENCE_B)
        .symbolic("=", DIFFERENCE_A + Sum((_a - _b) - (_A - _B), (i, 1, m)) / m, "add and subtract")
        .symbolic(">=", DIFFERENCE_A - 2 * DISTANCE, "x ≥ -|x|, term by term"),
        hypotheses=[whole(m)],
        id="lemma-25",
        title="Replacing a loss pattern by a nearby one",
        source=PAPER,
        verdict="holds",
        note="a and b are two loss patterns on the training half, A and B the same two on the ghost half. If their "
        "mean distance is at most τ, the ghost mean minus the training mean changes by at most 2τ.",
    )
