"""Improving the paper's stability bound.

Section 6.3 of the paper suggests two improvements: a finer cover from coding theory, and bounding ν directly for
particular algorithms. `covering_codes` shows that the first does not help. `nu_stability_sharp` is a different
improvement, by McDiarmid's inequality, and does not carry out the second.
"""

from sympy import Eq, Expr, Ge, Max, Min, Symbol, exp, log, sqrt, symbols

from symluck import bounds
from symluck._symbolic import whole
from symluck.proofs._derivation import Derivation
from symluck.proofs._events import event, notation, quantity
from symluck.proofs._steps import Cases, Chain
from symluck.proofs.library import _small_cases
from symluck.proofs.library._notation import UNREFEREED, epsilon_is
from symluck.proofs.library._quantities import Deviation, Draw, gap
from symluck.symbols import beta, delta, epsilon, m, nu, rho


def covering_codes() -> Derivation:
    u, b = symbols("u b", nonnegative=True)
    code = notation(
        "N(%s)",
        "N(%s)",
        "N(ρ) is the least number of halves of 2m points such that every half differs from one of them in at most ρ "
        "points",
    )
    size = quantity("CodeSize", [m, rho], code(rho))(m, rho)
    exponent = m**2 * u**2 / (m + 1)

    def deviation(count: Expr | int, radius: Expr = rho) -> Expr:
        return sqrt((m + 1) * log(2 * count / delta)) / m + 1 / (2 * sqrt(m)) + 4 * beta * radius

    return Derivation(
        Ge(deviation(size), Min(1, b)),
        [
            Chain(
                Draw(m, 2 * m, u / 2),
                "A random half lies within ρ of a given one only if they share m - ρ points. For u > 0 that fraction "
                "of its points is u/2 above the mean.",
            ).cited("<=", exp(-exponent), "serfling", n=2 * m, t=u / 2),
            Chain(4 * beta * rho, "The stability term is 2ν(m, ρ), with Lemma 16's ν = 2βρ.").symbolic(
                ">=", b * (1 - u)
            ),
            Chain(deviation(size), "What a code of radius ρ adds to the empirical risk.")
            .argued(
                ">=",
                deviation(exp(exponent)),
                "the balls cover, and by the first chain each contains a small fraction of the halves",
            )
            .symbolic(">=", sqrt((m + 1) * exponent) / m + 4 * beta * rho)
            .symbolic("=", u + 4 * beta * rho)
            .symbolic(">=", u + b * (1 - u), "by the second chain")
            .symbolic(">=", Min(1, b), "as u lies in [0, 1]"),
            Cases(
                "A half and its complement cover at radius ⌊m/2⌋",
                {"m": range(1, 7)},
                test=_small_cases.a_half_and_its_complement_cover,
            ),
            Chain(
                deviation(2, m / 2), "So two centres come within O(1/√m) of b, which is that limit if b ≤ 1."
            ).symbolic("<=", b + (sqrt(2 * log(4 / delta)) + 1) / sqrt(m)),
        ],
        hypotheses=[whole(m), delta <= 1, Eq(u, Max(0, 1 - 2 * rho / m)), Eq(b, 2 * beta * m)],
        assumptions=["the learner ignores order, and all that is known of it is its uniform stability β"],
        uses=["lemma-16", "algorithmic-luckiness-agnostic-sharp"],
        id="covering-codes",
        title="Covering codes do not help: this argument still needs mβ to tend to 0",
        source=UNREFEREED,
        verdict="holds",
        note="The left side is the deviation in algorithmic-luckiness-agnostic-sharp, when the cover consists of the "
        "hypotheses learnt from the N words of a code. That cover never fails, so 2N/δ stands for 2ᵈ·4/δ. The result "
        "limits this way of proving a bound, and not the learner: nu-stability-sharp needs only β√m → 0.",
    )


def nu_stability_sharp() -> Derivation:
    on_sample, largest = symbols("A D", nonnegative=True)
    change, fails = Symbol("c", positive=True), event("FailsStable", [epsilon], gap > epsilon)
    centred = notation(
        "R - rhat - E(R - rhat)", r"R - \hat{R} - \operatorname{E}(R - \hat{R})", "E is the mean over training samples"
    )()
    total_change, mean_gap, mean_change = (
        quantity(name, [m], notation(text, latex)())(m)
        for name, text, latex in (
            ("Moved", "sum_S Delta + Delta(z) + (m - 1) Delta(x)", r"\sum_{S} \Delta + \Delta(z) + (m - 1) \Delta(x)"),
            ("MeanGap", "max(0, E(R - rhat))", r"\max(0, \operatorname{E}(R - \hat{R}))"),
            ("MeanChange", "E Delta(z)", r"\operatorname{E}\, \Delta(z)"),
        )
    )
    deviates = event("Strays", [epsilon], centred >= epsilon)
    return Derivation(
        fails(epsilon) <= delta,
        [
            Chain(
                total_change,
                "Replace one example by z, and let Δ(x) be the size of the change in the learnt loss at x.",
            ).argued("<=", 2 * m * nu, "Definition 15, on the sample, z and m - 1 copies of x"),
            Chain(
                largest + (on_sample + 1) / m,
                "Let A be the sum of Δ over the sample, and D the largest Δ(x). The risk changes by at most D, and "
                "the empirical risk by at most (A + 1)/m.",
                on_sample + (m - 1) * largest <= 2 * m * nu,
            )
            .symbolic("<=", (on_sample + (m - 1) * largest) / (m - 1) + 1 / m)
            .symbolic("<=", change),
            Chain(mean_gap)
            .argued("<=", mean_change, "z and the example that it replaces are exchangeable")
            .argued("<=", 2 * nu, "with x = z, the first chain gives mΔ(z) ≤ 2mν"),
            Chain(fails(epsilon))
            .argued("<=", deviates(epsilon - 2 * nu), "by that bound on the mean")
            .argued(
                "<=",
                Deviation(m, change, epsilon - 2 * nu),
                "by the second chain, no example changes it by more than c",
            )
            .cited("<=", exp(-2 * (epsilon - 2 * nu) ** 2 / (m * change**2)), "mcdiarmid", c=change, t=epsilon - 2 * nu)
            .symbolic("=", delta, "by the choice of ε"),
        ],
        hypotheses=[
            whole(m),
            m >= 2,
            delta <= 1,
            epsilon_is(bounds.nu_stability_sharp),
            Eq(change, 2 * m * nu / (m - 1) + 1 / m),
        ],
        assumptions=[
            "a loss in [0, 1]",
            "the learner is deterministic and ignores order",
            "ν = ν(m, 1) on every double sample, even one with repeated points",
        ],
        id="nu-stability-sharp",
        title="ν-stability alone gives a bound, provided that ν√m tends to 0",
        source=UNREFEREED,
        verdict="holds",
        note="The repeated points are essential. On distinct points the learner that memorises its sample has ν(m, 1) "
        "= 1/m, and yet its risk can exceed its empirical risk by 1.",
    )
