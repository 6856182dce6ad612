"""Stability: Theorem 14 and Lemma 16."""

from sympy import Abs, Expr, Sum, exp, sqrt, symbols

from symluck import bounds
from symluck._symbolic import whole
from symluck.proofs._derivation import Derivation
from symluck.proofs._steps import Cases, Chain
from symluck.proofs.library import _small_cases
from symluck.proofs.library._notation import PAPER, at, epsilon_is, i, lg
from symluck.proofs.library._quantities import Deviation, Fail_14, Nu
from symluck.symbols import beta, delta, epsilon, k, m, nu, rhat


def theorem_14() -> Derivation:
    change = 4 * beta + 1 / m

    def tail(deviation: Expr) -> Expr:
        return exp(-2 * (deviation - 2 * beta) ** 2 / (m * change**2))

    return Derivation(
        Fail_14(m, beta, epsilon) <= delta,
        [
            Chain(Fail_14(m, beta, epsilon))
            .argued(
                "<=",
                Deviation(m, change, epsilon - 2 * beta),
                "replacing one example changes every loss by at most 2β. So the risk minus the empirical risk has a "
                "mean of at most 2β, and changes by at most 4β + 1/m",
            )
            .cited("<=", tail(epsilon), "mcdiarmid", c=change, t=epsilon - 2 * beta)
            .symbolic("=", delta**4, "by the choice of ε")
            .symbolic("<=", delta),
            Chain(tail(bounds.bousquet_elisseeff.expr - rhat), "Half the square root is enough.").symbolic(
                "=", delta, "this is bounds.bousquet_elisseeff"
            ),
        ],
        hypotheses=[whole(m), delta <= 1, epsilon_is(bounds.uniform_stability)],
        assumptions=["a loss in [0, 1]", "removing one example changes no loss by more than β"],
        id="theorem-14",
        title="The uniform stability bound",
        source=f"{PAPER}, after Bousquet and Elisseeff",
        verdict="holds",
    )


def lemma_16() -> Derivation:
    a, b, c = symbols("a b c", real=True)
    return Derivation(
        Nu(m, k, beta) <= 2 * k * beta,
        [
            Chain(
                Abs(a - c),
                "One exchange removes an example, which takes a loss from a to b, and adds one, which takes it to c.",
                [Abs(a - b) <= beta, Abs(b - c) <= beta],
            )
            .symbolic("<=", Abs(a - b) + Abs(b - c), "the triangle inequality")
            .symbolic("<=", 2 * beta),
            Chain(Nu(m, k, beta))
            .argued("<=", Sum(2 * beta, (i, 1, k)), "as order is ignored, k exchanges lead from one half to the other")
            .symbolic("=", 2 * k * beta),
            Cases(
                "The sample mean, with the absolute loss, satisfies the bound on every double sample of 0s and 1s",
                {"m": range(2, 5)},
                test=_small_cases.the_mean_obeys_lemma_16,
            ),
            Chain(
                at(bounds.algorithmic_luckiness_agnostic, d=0, tau=nu),
                "At scale ν one pattern covers all the others, so Theorem 9 applies with d = 0.",
                delta <= 1,
            ).symbolic("=", bounds.nu_stability.expr, "this is bounds.nu_stability"),
            Chain(
                at(bounds.nu_stability, nu=2 * m * beta), "Two halves differ in at most m examples.", delta <= 1
            ).symbolic("=", rhat + sqrt(8 / m * lg(4 / delta)) + 8 * m * beta, "which converges only if mβ tends to 0"),
        ],
        hypotheses=[whole(m, k), k <= m],
        assumptions=["the learner ignores order", "removing one example changes no loss by more than β"],
        id="lemma-16",
        title="Uniform stability implies ν-stability",
        source=PAPER,
        verdict="holds",
    )
