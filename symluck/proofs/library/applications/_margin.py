"""Margin bounds: two that hold, and the corrected form of Theorem 17."""

from sympy import Abs, E, Eq, Expr, Sum, Symbol, binomial, ceiling, floor, log, sqrt, symbols

from symluck import bounds, lemmas
from symluck._symbolic import Relation, relation, whole
from symluck.functions import BinomialSum
from symluck.proofs._derivation import Derivation
from symluck.proofs._steps import Cases, Chain
from symluck.proofs.library import _small_cases
from symluck.proofs.library._notation import PAPER, Gamma, at, epsilon_is, i, lg
from symluck.proofs.library._quantities import Dist, Fail_cover, Fail_hull, Growth
from symluck.symbols import d, delta, epsilon, l1, m, n, p, rho

_SETTING = [
    "the feature map is fixed before the data",
    "w has length 1 and the margin Γ on the normalised training points",
    "p balls of radius ρ cover the points with α ≠ 0",
]
_ONE_SIZE = "The statement is for one size d. Over all sizes the failure probabilities sum to less than δ."
_ALL_SIZES = (
    Chain(delta * Sum(1 / (i * (i + 1)), (i, 1, m - 1)), "δ is divided among the sizes.")
    .symbolic("=", delta * (1 - 1 / m), "the sum telescopes")
    .symbolic("<", delta)
)


def _approximation_within(radius: Expr, title: str, *conditions: Relation) -> Chain:
    """Prove that with the catalogue's number of terms d, the sparse approximation is within `radius`."""
    given = [whole(p), p >= 1, *conditions, Eq(n, floor((rho * l1 / radius) ** 2) + 2 * p)]
    return (
        Chain(Dist(n, p, rho, l1), title, given)
        .cited("<=", lemmas.makovoz_sharp.expr, "makovoz-sharp")
        .symbolic("<", radius, "⌊x⌋ + 1 exceeds x")
    )


def margin_cover() -> Derivation:
    bound, (score, shift) = bounds.margin_cover, symbols("s e", real=True)
    subsets, patterns, small = binomial(m, d), BinomialSum(2 * (m - d), d + 1), Abs(shift) < Gamma / 2
    hidden = 2 ** -((m - d) * epsilon)
    return Derivation(
        Fail_cover(m, d, epsilon) <= delta / (d * (d + 1)),
        [
            _approximation_within(Gamma / 2, "With n = d terms, some w′ comes within half the margin of w."),
            Chain(
                score + shift,
                "A normalised score s under w becomes s + e under w′. At a training point:",
                [small, score >= Gamma],
            ).symbolic(">", Gamma / 2),
            Chain(score + shift, "At an error of w:", [small, score <= 0]).symbolic("<", Gamma / 2),
            Chain((m - d) * epsilon, "The number of ghost errors to rule out is an integer.").symbolic(
                "=", ceiling(lg(2 * d * (d + 1) * subsets * patterns / delta)), "by the choice of ε"
            ),
            Chain(Fail_cover(m, d, epsilon))
            .argued(
                "<=",
                2 * subsets * Growth(2 * (m - d), d + 1) * hidden,
                "the scores up to Γ/2 under w′ include every error of w and no training point. Given the d points, "
                "such regions are defined by a fixed function plus a space of d + 1 dimensions, so their VC dimension "
                "is at most d + 1. Apply the binomial median and a random permutation to the other m - d points, for "
                "each choice of the d",
            )
            .cited("<=", 2 * subsets * patterns * hidden, "sauer", m=2 * (m - d), d=d + 1)
            .symbolic("<=", delta / (d * (d + 1)), "⌈x⌉ ≥ x"),
            _ALL_SIZES,
        ],
        hypotheses=[whole(m, d), delta <= 1, bound.conditions, epsilon_is(bound)],
        assumptions=[*_SETTING, "w is any combination of training points, with any intercept"],
        uses=["algorithmic-luckiness-sharp"],
        id="margin-cover",
        title="A margin bound for any combination of training points",
        verdict="holds",
        note=f"{_ONE_SIZE} A larger d than the margin requires is also valid: add any training points. So is the "
        "number of points with α ≠ 0, as w is then its own approximation.",
    )


def margin_compression() -> Derivation:
    bound, sine, cosine = bounds.margin_compression, Symbol("s", nonnegative=True), Symbol("c", positive=True)
    radius = Gamma / (1 + sqrt(1 - Gamma**2))
    return Derivation(
        Fail_hull(m, d, epsilon) <= delta / (d * (d + 1)),
        [
            _approximation_within(radius, "With n = d terms, the random draws come this close to w.", Gamma <= 1),
            "The draws average signed support vectors, which all score the same under w, so their error is orthogonal "
            "to w. The least-norm point in the hull of the d drawn points is no longer than that average. So its "
            "direction v makes an angle θ with w whose tangent obeys the bound above.",
            "Angles obey the triangle inequality. So with s = sin θ and c = cos θ, an error of w has a normalised "
            "score of at most s under v, and a training point one of at least cos(arccos Γ + θ).",
            Chain(
                Gamma * cosine - sqrt(1 - Gamma**2) * sine,
                "That cosine is above s.",
                [Gamma <= 1, sine / cosine < radius],
            ).symbolic(">", sine),
            Chain(Fail_hull(m, d, epsilon))
            .argued(
                "<=",
                binomial(m, d) * (1 - epsilon) ** (m - d),
                "the d points fix v, though not θ. But the regions of low score under v are nested, so each of mass "
                "above ε contains one fixed region of mass at least ε, which the other m - d points must all miss",
            )
            .symbolic("=", delta / (d * (d + 1)), "by the choice of ε"),
            _ALL_SIZES,
        ],
        hypotheses=[whole(m, d), delta <= 1, bound.conditions, epsilon_is(bound)],
        assumptions=[*_SETTING, "w is the exact maximum-margin solution with no intercept, and α its dual solution"],
        id="margin-compression",
        title="A margin bound for the maximum-margin solution",
        verdict="holds",
        note=_ONE_SIZE,
    )


def theorem_17() -> Derivation:
    j, x = Symbol("j", integer=True, positive=True), Symbol("x", nonnegative=True)
    u, b = symbols("u b", real=True)
    printed, valid = at(bounds.margin, d=4 * j), at(bounds.margin_cover, d=6 * j)
    subsets, patterns = lg(binomial(m, 6 * j)), lg(BinomialSum(2 * (m - 6 * j), 6 * j + 1))
    weight, smooth = lg(12 * j * (6 * j + 1) / delta), 2 / m * (8 * j * u + b)
    return Derivation(
        relation(valid, "<=", printed),
        [
            Cases(
                "On m + s clustered points and m - s probes, every half of the cluster has luckiness -4, and these "
                "halves give BinomialSum(m - s, s) loss patterns",
                {"m": range(4, 7), "s": range(1, 4)},
                test=_small_cases.probes_make_many_patterns,
            ),
            "Halves that leave out equally many of the probes' cluster points differ only by a relabelling of the "
            "axes, so it is enough to solve one of each kind.",
            Cases(
                "Counterexample: those patterns outnumber the printed ω",
                {"m": [82], "s": [24]},
                test=_small_cases.patterns_exceed_theorem_17,
            ),
            Chain(
                floor(4 * x**2) + 2 * j, "With j balls, bounds.margin_cover applies at the size 6j.", x**2 <= j
            ).symbolic("<=", 6 * j),
            Chain(printed, "The printed bound is below 1 only for large m.")
            .symbolic("=", 2 / m * (ceiling(8 * j * u) + b), "bounds.margin at d = 4j")
            .symbolic(">=", smooth),
            Chain(u).symbolic(">=", 1, "as 2j ≤ m"),
            Chain(m).symbolic(">=", 16 * j * u, "as the printed bound is below 1").symbolic(">=", 16 * j),
            Chain(u).symbolic(">=", 2, "as m ≥ 16j"),
            Chain(m).symbolic(">=", 16 * j * u, "once more").symbolic(">=", 32 * j),
            Chain(subsets, "The three parts of bounds.margin_cover.")
            .symbolic("<=", lg(BinomialSum(m, 6 * j)))
            .cited("<=", 6 * j * (u - lg(3)), "lemma-18", d=6 * j)
            .symbolic("<=", 6 * j * u - 9 * j, "as log₂ 3 ≥ 3/2"),
            Chain(patterns)
            .cited(
                "<=", (6 * j + 1) * lg(2 * E * (m - 6 * j) / (6 * j + 1)), "lemma-18", m=2 * (m - 6 * j), d=6 * j + 1
            )
            .symbolic("<=", (6 * j + 1) * u)
            .symbolic("<=", 7 * j * u),
            Chain(weight + 1)
            .symbolic("<=", b + lg(12 * j), "as 6j + 1 ≤ m")
            .symbolic("<=", b + lg(12) + (j - 1) / log(2), "ln j ≤ j - 1")
            .symbolic("<=", b + 9 * j),
            Chain(valid, "Together:")
            .symbolic("<=", (subsets + patterns + weight + 1) / (m - 6 * j), "⌈x⌉ ≤ x + 1")
            .symbolic("<=", (13 * j * u + b) / (m - 6 * j))
            .symbolic("<=", 16 * (13 * j * u + b) / (13 * m), "as m ≥ 32j")
            .symbolic("<=", smooth, "as b ≥ 0")
            .symbolic("<=", printed),
        ],
        hypotheses=[
            whole(m),
            delta <= 1,
            2 * j <= m,
            printed < 1,
            Eq(u, lg(E * m / (2 * j))),
            Eq(b, lg(2 * m / delta)),
        ],
        assumptions="j is at least x², where x is the entropy number of j balls times the 1-norm of α, over the margin",
        uses=["margin-cover"],
        example={"j": 1, "m": 256, "delta": 1, "x": 0},
        id="theorem-17",
        title="The margin luckiness",
        source=PAPER,
        verdict="corrected",
        note="As printed in the 2002 text the margin luckiness is ω-small with ω = (2em/d)^(2d), d = 4j. That is "
        "false. But wherever the risk bound that follows from it is below 1, it is no less than bounds.margin_cover, "
        "and so holds.",
    )
