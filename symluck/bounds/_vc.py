"""Bounds for a class of finite VC dimension."""

from functools import partial

from sympy import Eq, Max, Piecewise, Symbol, log, sqrt

from symluck._symbolic import integrality
from symluck.bounds._common import NO_TRAINING_ERROR, VC_CLASS, ZERO_ONE_LOSS, risk_bound
from symluck.bounds._luckiness import Luckiness
from symluck.bounds._refined import COUNTED_ERRORS
from symluck.engine import Bound, fixed_beforehand
from symluck.functions import BinomialSum, GhostLimit, HypergeometricTailInverse, SwapKLInverse
from symluck.lemmas import PAPER
from symluck.symbols import d, delta, g, k, m, rhat

_IN_CLASS = "the hypothesis comes from a class fixed beforehand"
_VC_DIMENSION = {"d": "the VC dimension of the class"}
_bound = partial(risk_bound, setting=VC_CLASS, meanings=_VC_DIMENSION)


def _growth() -> Luckiness:
    """Whatever the algorithm does, it stays in the class, which has at most this many patterns on a double sample."""
    return Luckiness(BinomialSum(2 * m, d), fixed=True, conditions=[integrality(d)])


def vc() -> Bound:
    return _bound(
        *_growth()._formula_and_conditions(),
        name="vc",
        assumptions=[NO_TRAINING_ERROR, ZERO_ONE_LOSS, _IN_CLASS],
        source=f"{PAPER}, Theorems 8 and 10",
    )


def vc_agnostic() -> Bound:
    return _bound(
        *_growth()._formula_and_conditions(agnostic=True),
        name="vc_agnostic",
        assumptions=[ZERO_ONE_LOSS, _IN_CLASS],
        source=f"{PAPER}, Theorems 9 and 10",
    )


def vapnik() -> Bound:
    rate = log(4 * BinomialSum(2 * m, d) / delta) / m
    return _bound(
        # rhat + 2E(1 + sqrt(1 + rhat/E)), written so that it plainly rises with E
        rhat + 2 * rate + 2 * sqrt(rate**2 + rhat * rate),
        [integrality(d)],
        "vapnik",
        assumptions=[ZERO_ONE_LOSS, _IN_CLASS],
        source="Vapnik 1998",
    )


def rademacher_vc() -> Bound:
    return _bound(
        rhat + sqrt(2 * log(BinomialSum(m, d)) / m) + sqrt(log(1 / delta) / (2 * m)),
        [integrality(d)],
        "rademacher_vc",
        assumptions=[ZERO_ONE_LOSS, _IN_CLASS, "two classes"],
        source="Mohri, Rostamizadeh and Talwalkar 2018, Corollary 3.9, from Massart's lemma",
    )


def hypergeometric() -> Bound:
    marked = HypergeometricTailInverse(k, m, delta / (4 * BinomialSum(m + g, d)), m + g)
    return _bound(
        Piecewise((1, Eq(k, m)), (Max(1, marked - 1 - k, evaluate=False) / g, True)),
        [integrality(d), k <= m],
        "hypergeometric",
        assumptions=[ZERO_ONE_LOSS, _IN_CLASS, "the ghost sample size g is chosen without seeing k"],
        meanings=_VC_DIMENSION | {"k": "the number of training errors"},
        source="Leboeuf, LeBlanc and Marchand 2021",
    )


# It is not among the shared symbols, where it would lend its meaning to every user's r.
_r = Symbol("r", positive=True)
_EXPOSES = "the probability that the ghost sample has too many errors, if the risk exceeds the bound"


def vc_exact() -> Bound:
    return _bound(
        GhostLimit(k, m, _r * delta / BinomialSum(m + g, d), g, _r),
        [integrality(d), k <= m, _r < 1],
        "vc_exact",
        assumptions=[ZERO_ONE_LOSS, _IN_CLASS, fixed_beforehand("g"), fixed_beforehand("r")],
        meanings=_VC_DIMENSION | {"k": COUNTED_ERRORS, "r": _EXPOSES},
        source="symluck's exact form of the ghost-sample argument",
        unrefereed=True,
    )


def vc_consistent() -> Bound:
    return _bound(
        (BinomialSum(2 * m, d) / delta) ** (1 / m) - 1,
        [integrality(d)],
        "vc_consistent",
        assumptions=[NO_TRAINING_ERROR, ZERO_ONE_LOSS, _IN_CLASS],
        source="symluck's swap argument without the ghost-sample lemma",
        unrefereed=True,
    )


def vc_kl() -> Bound:
    return _bound(
        SwapKLInverse(rhat, log(2 * sqrt(m) * BinomialSum(2 * m, d) / delta) / m),
        [integrality(d)],
        "vc_kl",
        assumptions=[ZERO_ONE_LOSS, _IN_CLASS],
        source="symluck's swap argument without the ghost-sample lemma, and Maurer 2004",
        unrefereed=True,
    )
