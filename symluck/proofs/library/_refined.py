"""The luckiness theorems at full strength, and the exact bound for a VC class."""

from typing import Any

from sympy import Eq, Rational, Symbol, ceiling, exp, log, sqrt, symbols

from symluck import bounds
from symluck._symbolic import Formula, whole
from symluck.functions import BinomialCDF, BinomialSum
from symluck.proofs._derivation import Derivation
from symluck.proofs._events import event
from symluck.proofs._quantities import Below, Growth, lucky
from symluck.proofs._steps import Cases, Chain
from symluck.proofs.library import _finite_checks
from symluck.proofs.library._own_notation import (
    OURS,
    SMALL,
    Fails,
    FailsLucky,
    L,
    PValue,
    Swapped,
    eta,
    ghost_sum,
    is_regular,
    limit_of,
    needed_errors,
    p_value,
    q_of,
    r,
    training_sum,
)
from symluck.symbols import d, delta, epsilon, g, k, m, n, rhat, tau

_IRREGULAR = "ω-smallness fails with probability at most δ/4"
_STRATIFIED = (
    "For an ω that is read off the sample, put the price W of counting-lemma in place of 2ᵈ. The union over the cover "
    "is then weighted by 1/W_a, and the weights sum to at most 1. Luckiness.bound(form=...) returns that bound."
)


def _through_the_ghost(start: Formula, name: str, bound: Any, *clauses: Formula) -> tuple[Chain, list[Any]]:
    """The first two steps of an exact bound, and the definitions of η and r that the catalogue's entry makes."""
    _, _, level, ghost, chance = bound.expr.args
    shown = event(f"Shown{name}", [d], ghost_sum >= needed_errors, *clauses)
    unlikely = event(f"Unlikely{name}", [d, n, eta], p_value(n) <= eta, *clauses)
    chain = (
        Chain(start)
        .argued(
            "<=",
            shown(d) / chance,
            "given the training sample, j is binomial. By the definition of BinInv, a risk above ε gives j ≥ J with "
            f"probability at least {chance}",
        )
        .argued(
            "<=",
            unlikely(d, m + ghost, eta) / chance,
            "by the definition of HypInv, as the hypergeometric tail falls with the number of errors",
        )
    )
    return chain, [whole(m, k), k < m, delta <= 1, Eq(epsilon, bound.expr), Eq(eta, level)]


def _p_values() -> Cases:
    return Cases(
        "For one pattern, Hyp(k, m, k + j, m + g) is at most η on a share of at most η of the orderings",
        {"m": range(1, 5), "g": range(1, 5)},
        test=_finite_checks.the_hypergeometric_tail_is_a_p_value,
    )


_P_VALUE = "for a fixed pattern k + j is fixed, so the tail is the distribution function of k, taken at k"


def algorithmic_luckiness_exact() -> Derivation:
    bound = bounds.algorithmic_luckiness_exact
    chain, hypotheses = _through_the_ghost(FailsLucky(d, epsilon), "Lucky", bound, lucky)
    regular = event("UnlikelyRegular", [d, n, eta], p_value(n) <= eta, lucky, is_regular)
    chance = bound.expr.args[-1]
    return Derivation(
        FailsLucky(d, epsilon) <= delta,
        [
            _p_values(),
            chain.argued("<=", (delta / 4 + regular(d, 2 * m, eta)) / chance, _IRREGULAR)
            .argued(
                "<=",
                (delta / 4 + 2**d * PValue(2 * m, eta)) / chance,
                "given the 2m points, their order is uniform, and by counting-lemma at most 2ᵈ patterns are learnt",
            )
            .argued("<=", (delta / 4 + 2**d * eta) / chance, _P_VALUE)
            .symbolic("=", delta, "by the choice of η"),
        ],
        hypotheses=hypotheses,
        assumptions=["a 0-1 loss", f"{SMALL}, with ω a count of distinct loss patterns", "d is fixed beforehand"],
        example={"m": 2, "k": 0, "d": 0, "delta": 1},
        uses=["counting-lemma"],
        id="algorithmic-luckiness-exact",
        title="The luckiness theorem, with exact tails",
        source=OURS,
        verdict="holds",
        note=f"ε is read at the observed k, and no union over k is needed. At k = m the bound is 1. {_STRATIFIED}",
    )


def vc_exact() -> Derivation:
    chain, hypotheses = _through_the_ghost(Fails(epsilon), "", bounds.vc_exact)
    return Derivation(
        Fails(epsilon) <= delta,
        [
            _p_values(),
            chain.argued(
                "<=",
                Growth(m + g, d) * PValue(m + g, eta) / r,
                "given the m + g points, their order is uniform. Take a union over the class's patterns on them",
            )
            .argued("<=", Growth(m + g, d) * eta / r, _P_VALUE)
            .cited("<=", BinomialSum(m + g, d) * eta / r, "sauer", m=m + g)
            .symbolic("=", delta, "by the choice of η"),
        ],
        hypotheses=[*hypotheses, whole(g, d), r < 1],
        assumptions=["a 0-1 loss", "a class of VC dimension d", "g and r are fixed beforehand"],
        example={"m": 2, "k": 0, "d": 0, "delta": 1, "g": 1, "r": "1/2"},
        id="vc-exact",
        title="The VC bound, with exact tails",
        source=OURS,
        verdict="holds",
        note="ε is read at the observed k, and no union over k is needed. At k = m the bound is 1.",
    )


def _by_swaps(chain: Chain, regular: Formula, covered: str) -> Chain:
    """From twice the chance that the ghost's loss passes Q, to δ."""
    return (
        chain.argued("<=", 2 * (delta / 4 + regular), _IRREGULAR)
        .argued("<=", 2 * (delta / 4 + 2**d * Swapped(m, L)), f"given the 2m points, their order is uniform. {covered}")
        .cited("<=", 2 * (delta / 4 + 2**d * exp(-L)), "swap-lemma")
        .symbolic("=", delta, "by the choice of L")
    )


def algorithmic_luckiness_fast() -> Derivation:
    count = Symbol("K", positive=True)
    passes = ghost_sum >= limit_of(training_sum)
    shown, regular = event("Passes", [d, L], passes, lucky), event("PassesRegular", [d, L], passes, lucky, is_regular)
    half = 1 - BinomialCDF(count - 1, m, count / m)
    main = Chain(FailsLucky(d, epsilon)).argued(
        "<=",
        2 * shown(d, L),
        "given the training sample, j is binomial. By the two chains above, a risk above ε gives j ≥ ⌈Q(k)⌉ with "
        "probability at least ½",
    )
    return Derivation(
        FailsLucky(d, epsilon) <= delta,
        [
            Chain(m * epsilon, "With k = m·rhat errors, mε is at least Q(k), rounded up.")
            .symbolic("=", q_of(m * rhat, L + log(2)), "by the choice of ε")
            .symbolic(">=", q_of(m * rhat) + 1)
            .symbolic(">=", ceiling(q_of(m * rhat))),
            Chain(half, "A risk of K/m usually shows as K ghost errors.", [whole(count), count <= m]).cited(
                ">=", Rational(1, 2), "binomial-median", k=count, n=m, p=count / m
            ),
            _by_swaps(main, regular(d, L), "By counting-lemma at most 2ᵈ patterns are learnt"),
        ],
        hypotheses=[
            whole(m),
            delta <= 1,
            Eq(epsilon, bounds.algorithmic_luckiness_fast.expr),
            Eq(L, d * log(2) + log(4 / delta)),
        ],
        assumptions=["a 0-1 loss", f"{SMALL}, with ω a count of distinct loss patterns", "d is fixed beforehand"],
        uses=["counting-lemma"],
        id="algorithmic-luckiness-fast",
        title="The luckiness theorem, at a fast rate",
        source=OURS,
        verdict="holds",
        note=_STRATIFIED,
    )


def algorithmic_luckiness_bernstein() -> Derivation:
    x, spread = symbols("x sigma", positive=True)
    a, b, total = symbols("a b s", nonnegative=True)
    passes = ghost_sum > limit_of(training_sum + 2 * m * tau)
    shown = event("PassesAtScale", [m, d, tau, L], passes, lucky)
    regular = event("PassesAtScaleRegular", [m, d, tau, L], passes, lucky, is_regular)
    main = Chain(FailsLucky(d, epsilon)).argued(
        "<=",
        2 * shown(m, d, tau, L),
        "given the training sample, j has mean σ² = mR, and a variance of at most σ² as each loss is in [0, 1]. By the "
        "chains above, a risk above ε gives j > x with probability at least ½",
    )
    root = sqrt(x + Rational(1, 4)) + Rational(1, 2)
    return Derivation(
        FailsLucky(d, epsilon) <= delta,
        [
            Chain(m * epsilon, "Here x = Q(k + 2mτ), for a summed training loss k = m·rhat.").symbolic(
                "=", root**2, "by the choice of ε"
            ),
            Chain(spread**2 - spread, "A mean σ² above mε is more than σ above x.", spread > root)
            .symbolic("=", (spread - root) * (spread + root - 1) + x)
            .symbolic(">", x),
            Chain(1 - Below(spread**2, spread)).cited(">=", Rational(1, 2), "cantelli", v=spread**2, t=spread),
            Chain(
                q_of(total + 2 * m * tau) - b,
                "Clip a cover's centre to [0, 1]. Moving to it raises the training sum s by at most a, and lowers the "
                "ghost's by at most b, where a + b ≤ 2mτ. So the centre's ghost sum passes its own Q.",
                a + b <= 2 * m * tau,
            )
            .symbolic(">=", total + a + 2 * sqrt((total + 2 * m * tau) * L) + L / log(2))
            .symbolic(">=", q_of(total + a)),
            _by_swaps(main, regular(m, d, tau, L), "By counting-lemma there are at most 2ᵈ centres"),
        ],
        hypotheses=[
            whole(m),
            delta <= 1,
            Eq(epsilon, bounds.algorithmic_luckiness_bernstein.expr),
            Eq(L, d * log(2) + log(4 / delta)),
            Eq(x, q_of(m * (rhat + 2 * tau))),
        ],
        assumptions=["a loss in [0, 1]", f"{SMALL}, at scale τ", "d and τ are fixed beforehand"],
        example={"m": 1, "d": 0, "delta": 1, "rhat": 0, "tau": 0, "sigma": 10, "a": 0, "b": 0},
        uses=["counting-lemma"],
        id="algorithmic-luckiness-bernstein",
        title="The luckiness theorem at a fast rate, for any bounded loss",
        source=OURS,
        verdict="holds",
        note=_STRATIFIED,
    )
