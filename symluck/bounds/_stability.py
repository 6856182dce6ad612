"""Bounds for an algorithm that changes little when one example does."""

from functools import partial

from sympy import log, sqrt

from symluck.bounds._common import BOUNDED_LOSS, STABILITY, risk_bound
from symluck.bounds._luckiness import Luckiness
from symluck.engine import Bound
from symluck.lemmas import PAPER
from symluck.symbols import beta, delta, m, nu, rhat

_UNIFORM = [BOUNDED_LOSS, "removing any one example changes the loss at any point by at most beta"]
_bound = partial(risk_bound, setting=STABILITY)


def uniform_stability() -> Bound:
    return _bound(
        rhat + 2 * beta + sqrt(2 * m * (4 * beta + 1 / m) ** 2 * log(1 / delta)),
        name="uniform_stability",
        assumptions=_UNIFORM,
        source=f"{PAPER}, Theorem 14",
    )


def nu_stability() -> Bound:
    # One hypothesis covers everything that the algorithm can reach, at scale ν.
    return _bound(
        *Luckiness(1, fixed=True, tau=nu)._formula_and_conditions(agnostic=True),
        name="nu_stability",
        assumptions=[
            BOUNDED_LOSS,
            "the algorithm ignores order and is ν-stable; uniform stability gives nu = 2 m beta",
        ],
        source=f"{PAPER}, Section 6.3",
    )


def nu_stability_sharp() -> Bound:
    return _bound(
        rhat + 2 * nu + (1 + 2 * m**2 * nu / (m - 1)) * sqrt(log(1 / delta) / (2 * m)),
        [m >= 2],
        "nu_stability_sharp",
        assumptions=[
            BOUNDED_LOSS,
            "the algorithm is deterministic and ignores order",
            "it is ν-stable on every double sample, even one with repeated points; a ν measured on one sample will "
            "not do",
        ],
        meanings={"nu": "ν(m, 1), the ν-stability when one example is swapped"},
        source=f"symluck's sharper form of {PAPER}, Section 6.3",
        unrefereed=True,
    )


def bousquet_elisseeff() -> Bound:
    return _bound(
        rhat + 2 * beta + (4 * m * beta + 1) * sqrt(log(1 / delta) / (2 * m)),
        name="bousquet_elisseeff",
        assumptions=_UNIFORM,
        source="Bousquet and Elisseeff 2002",
    )
