"""Bounds from martingales: two for a VC class, without the ghost-sample lemma, and one for a growing test set."""

from sympy import Eq, Expr, Symbol, log, sqrt, symbols

from symluck import bounds
from symluck._symbolic import whole
from symluck.functions import BinaryKL, BinomialPeak, BinomialSum
from symluck.proofs._derivation import Derivation
from symluck.proofs._events import Probability, event, notation, quantity
from symluck.proofs._steps import Cases, Chain
from symluck.proofs._theorem import Theorem
from symluck.proofs.library import _small_cases
from symluck.proofs.library._notation import UNREFEREED
from symluck.proofs.library._quantities import Fails, Growth, consistent, risk, supremum
from symluck.symbols import d, delta, epsilon, k, m, rhat

_level = Symbol("x", positive=True)
_mean = notation("E %s", r"\operatorname{E}\, %s")
_CLASS = ["a 0-1 loss", "a class of VC dimension d"]
_ALL_PATTERNS = "no factor is negative, so the learnt pattern's product is at most the sum over the class's patterns"
_SWAPPED = "swapping pairs at random leaves the distribution of the 2m examples, and the class's patterns, unchanged"
_EACH = "over the swaps each pattern's product has a mean of {}"
_over_patterns = notation("sum_h %s", r"\sum_h %s", "the sum over h runs over the class's patterns on the 2m examples")
_over_swaps = notation("E_swaps %s", r"\operatorname{E}_{\text{swaps}}\, %s")

_peaks = notation("xi(%s)", r"\xi(%s)", "ξ(m) is the sum over i of C(m, i) (i/m)^i (1 - i/m)^(m - i)")
Peaks = quantity("Peaks", [m], _peaks(m))
_martingale = notation("X[m]", "X_m", "X[m] is any nonnegative martingale that starts at 1")()
_ever = notation("for some m: %s", r"\exists m\colon %s")
Crosses = quantity("Crosses", [_level], supremum(Probability(_ever(_martingale >= _level))))


def maurer() -> Theorem:
    return Theorem(
        Peaks(m) <= 2 * sqrt(m),
        hypotheses=[whole(m)],
        id="maurer",
        title="The maxima of the binomial probabilities sum to at most 2√m",
        source="Maurer 2004 for m ≥ 8; vc-kl computes the smaller cases",
    )


def ville() -> Theorem:
    return Theorem(Crosses(_level) <= 1 / _level, id="ville", title="Ville's inequality")


def _swaps() -> Cases:
    return Cases(
        "Over the swaps of any 0-1 pattern, ∏(1 + b - a) has mean 1, and ∏(1 - a)(1 + b) has a mean of at most 1",
        {"m": range(1, 5)},
        test=_small_cases.swaps_keep_the_product_at_one,
    )


def vc_consistent() -> Derivation:
    a, b = symbols("a b", nonnegative=True)
    fails = event("FailsConsistent", [epsilon], risk > epsilon, consistent)
    pairs = notation(
        "prod (1 - a[i])(1 + b[i])",
        r"\prod_i (1 - a_i)(1 + b_i)",
        "a[i] and b[i] are the learnt hypothesis's losses on example i of the training and the ghost sample",
    )()
    growth_factor = notation("[rhat = 0] (1 + R)^%s", r"\mathbf{1}[\hat{R} = 0]\,(1 + R)^{%s}")
    on_training, on_both = quantity("Grown", [m], _mean(growth_factor(m))), quantity("Paired", [m], _mean(pairs))
    summed = quantity("Summed", [m], _mean(_over_patterns(pairs)))(m)
    swapped = quantity("SummedSwapped", [m], _mean(_over_patterns(_over_swaps(pairs))))(m)
    threshold = (1 + epsilon) ** m
    return Derivation(
        fails(epsilon) <= delta,
        [
            Chain(((1 - a) * (1 + b) + (1 - b) * (1 + a)) / 2, "One pair of losses, swapped or not by a fair coin.")
            .symbolic("=", 1 - a * b)
            .symbolic("<=", 1),
            _swaps(),
            Chain(fails(epsilon))
            .argued("<=", on_training(m) / threshold, "Markov's inequality")
            .argued("=", on_both(m) / threshold, "given the training sample, the b[i] are independent and have mean R")
            .argued("<=", summed / threshold, _ALL_PATTERNS)
            .argued("=", swapped / threshold, _SWAPPED)
            .argued("<=", Growth(2 * m, d) / threshold, _EACH.format("at most 1"))
            .cited("<=", BinomialSum(2 * m, d) / threshold, "sauer", m=2 * m)
            .symbolic("=", delta, "by the choice of ε"),
        ],
        hypotheses=[whole(m, d), delta <= 1, Eq(epsilon, bounds.vc_consistent.expr)],
        assumptions=_CLASS,
        id="vc-consistent",
        title="The VC bound for no training error, without the ghost-sample lemma",
        source=UNREFEREED,
        verdict="holds",
    )


def vc_kl() -> Derivation:
    q, u = symbols("q u", positive=True)
    a, b, shift = symbols("a b s", positive=True)
    inside = [q < u, u < 1]
    best, second = (u - q) / (u * (1 - u)), q + (u - q) ** 2 / (u * (1 - u))

    def factors(gamma: Expr | int, at_risk: Expr) -> tuple[Expr, Expr]:
        return 1 - gamma + gamma * at_risk, 1 + gamma * at_risk

    def weighted_log(on_error: Expr, otherwise: Expr) -> Expr:
        return q * log(on_error) + (1 - q) * log(otherwise)

    (low, high), (nearer_low, nearer_high) = factors(best, u), factors(1, second)
    largest = notation(
        "M",
        "M",
        "M is the largest ∏(1 + γ(R - a[i])) for γ in [0, 1], where a[i] is the loss on training example i",
    )()
    subset = notation(
        "prod_I (1 + R - a[i])", r"\prod_{i \in I} (1 + R - a_i)", "I is any fixed set of positions in the sample"
    )()
    paired = notation(
        "prod_I (1 + b[i] - a[i])", r"\prod_{i \in I} (1 + b_i - a_i)", "b[i] is the loss on ghost example i"
    )()
    large = event("Large", [_level], largest >= _level)
    means = {
        name: quantity(name, [m], formula)(m)
        for name, formula in (
            ("Largest", _mean(largest)),
            ("Subset", supremum(_mean(subset))),
            ("SubsetPaired", supremum(_mean(paired))),
            ("SubsetSummed", supremum(_mean(_over_patterns(paired)))),
            ("SubsetSwapped", supremum(_mean(_over_patterns(_over_swaps(paired))))),
        )
    }
    level, patterns = 2 * sqrt(m) * BinomialSum(2 * m, d) / delta, BinomialSum(2 * m, d)
    return Derivation(
        Fails(epsilon) <= delta,
        [
            Chain(
                weighted_log(low, high),
                "With q = rhat, ln ∏(1 + γ(R - a[i])) is m times q ln(1 - γ + γR) + (1 - q) ln(1 + γR), which "
                "increases with R. Let u = klInv(q, c). Take R = u and γ = (u - q)/(u(1 - u)).",
                inside,
            )
            .symbolic("=", weighted_log(q / u, (1 - q) / (1 - u)))
            .symbolic("=", BinaryKL(q, u), "which is c"),
            Chain(best, "That γ may be used if u² ≤ q.", [*inside, u**2 <= q]).symbolic("<=", 1),
            Chain(
                q * nearer_low + (1 - q) * nearer_high,
                "Otherwise take γ = 1 and R = q + (u - q)²/(u(1 - u)). The two factors keep their weighted mean.",
                inside,
            ).symbolic("=", q * low + (1 - q) * high),
            Chain(nearer_low, "They move closer together.", [*inside, u**2 >= q]).symbolic(">=", low),
            Chain(
                weighted_log(a - (1 - q) * shift, b + q * shift),
                "That never lowers the weighted mean of their logarithms.",
                [q < 1, a <= b, (1 - q) * shift < a],
            )
            .cited(
                "<=", weighted_log(a, b + q * shift) - q * (1 - q) * shift / a, "logarithm", z=(a - (1 - q) * shift) / a
            )
            .cited("<=", weighted_log(a, b) - q * (1 - q) * shift * (1 / a - 1 / b), "logarithm", z=(b + q * shift) / b)
            .symbolic("<=", weighted_log(a, b), "as a ≤ b"),
            Chain(m * bounds.vc_kl.expr.args[1], "The threshold for ln M is mc.").symbolic(
                "=", log(level), "this is m times the c of bounds.vc_kl"
            ),
            _swaps(),
            Cases(
                "ξ(m) ≤ 2√m for m < 8, which Maurer's proof does not cover",
                {"m": range(1, 8)},
                test=_small_cases.maurers_inequality_holds,
            ),
            Chain(Fails(epsilon))
            .argued("<=", large(level), "by the chains above, a risk above ε makes ln M at least mc")
            .argued("<=", means["Largest"] / level, "Markov's inequality")
            .argued(
                "<=",
                Peaks(m) * means["Subset"] / level,
                "write each factor as (1 - γ) + γ(1 + R - a[i]), expand the product, and maximise each coefficient "
                "over γ",
            )
            .argued(
                "=",
                Peaks(m) * means["SubsetPaired"] / level,
                "given the training sample, the b[i] are independent and have mean R",
            )
            .argued("<=", Peaks(m) * means["SubsetSummed"] / level, _ALL_PATTERNS)
            .argued("=", Peaks(m) * means["SubsetSwapped"] / level, _SWAPPED)
            .argued("<=", Peaks(m) * Growth(2 * m, d) / level, _EACH.format("1"))
            .cited("<=", Peaks(m) * patterns / level, "sauer", m=2 * m)
            .cited("<=", 2 * sqrt(m) * patterns / level, "maurer")
            .symbolic("=", delta),
        ],
        hypotheses=[whole(m, d), delta <= 1, rhat <= 1, Eq(epsilon, bounds.vc_kl.expr)],
        assumptions=_CLASS,
        example={"m": 1, "d": 0, "delta": 1, "rhat": 0},
        id="vc-kl",
        title="The VC bound at any training error, without the ghost-sample lemma",
        source=UNREFEREED,
        verdict="holds",
        note="At q = 0 the terms with the weight q vanish, and the same steps hold. A bound of 1 needs no proof.",
    )


def test_set_anytime() -> Derivation:
    p, ways = symbols("R C", positive=True)
    fails = event("FailsEver", [epsilon], _ever(risk > epsilon))
    mixture = notation(
        "M[m]",
        "M_m",
        "M[m] is the likelihood of the first m results at an error rate θ, over that at R, averaged over a uniform θ",
    )()
    large = event("MixtureCrosses", [_level], _ever(mixture >= _level))
    q, divergence = k / m, bounds.test_set_anytime.expr.args[1]
    peak = ways * q**k * (1 - q) ** (m - k)
    return Derivation(
        fails(epsilon) <= delta,
        [
            Chain(
                log(1 / ((m + 1) * ways * p**k * (1 - p) ** (m - k))),
                "By the beta integral, M[m] is 1/((m + 1) C R^k (1 - R)^(m - k)), with C = C(m, k).",
                [p < 1, k > 0, k < m],
            ).symbolic("=", m * BinaryKL(q, p) - log((m + 1) * peak)),
            Chain(
                m * divergence - log((m + 1) * BinomialPeak(k, m)),
                "At R = ε the divergence is klInv's second argument.",
            ).symbolic("=", log(1 / delta), "this is ln M[m] there"),
            Chain(fails(epsilon))
            .argued("<=", large(1 / delta), "the divergence, and so M[m], increases with R above k/m")
            .argued(
                "<=",
                Crosses(1 / delta),
                "each likelihood ratio is a product of independent factors with mean 1, so M is a martingale",
            )
            .cited("<=", delta, "ville", x=1 / delta),
        ],
        hypotheses=[whole(m, k), k <= m, delta <= 1, Eq(epsilon, bounds.test_set_anytime.expr)],
        assumptions=["a 0-1 loss", "one hypothesis, which does not change as the examples arrive"],
        example={"m": 2, "k": 1, "delta": 1, "R": "1/2"},
        id="test-set-anytime",
        title="A test-set bound that holds at every sample size at once",
        source="Robbins 1970",
        verdict="holds",
        note="ε is evaluated at each m, with the k errors seen so far. At k = 0 the terms in k vanish, and at k = m "
        "the bound is 1.",
    )
