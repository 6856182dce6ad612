"""The paper's main theorems, for a complexity d that is fixed before the data, and our sharper forms of them."""

from functools import partial

from sympy import Expr, ceiling, log, sqrt

from symluck.bounds._common import BOUNDED_LOSS, LUCKINESS, NO_TRAINING_ERROR, ZERO_ONE_LOSS, lg, risk_bound
from symluck.engine import Bound, fixed_beforehand
from symluck.lemmas import PAPER, with_dependence
from symluck.symbols import d, delta, m, rhat, tau

_FIXED = fixed_beforehand("d")
_REALISABLE = [NO_TRAINING_ERROR, ZERO_ONE_LOSS, _FIXED, "the luckiness is ω-small"]
_AGNOSTIC = [BOUNDED_LOSS, _FIXED, "the luckiness is ω-small at scale tau"]
_bound = partial(risk_bound, setting=LUCKINESS, meanings={"d": "a number of bits with ω(δ/4) ≤ 2^d"})


def covering() -> Bound:
    return _bound(
        4 / m * (d + log(2 / delta)),
        name="covering",
        assumptions=[NO_TRAINING_ERROR, ZERO_ONE_LOSS, _FIXED],
        meanings={"d": "ln of the largest number of loss patterns of the class, or of the learner, on 2m points"},
        source=f"{PAPER}, Theorem 3",
    )


def luckiness() -> Bound:
    return _bound(
        2 / m * (d + lg(4 / delta)),
        name="luckiness",
        assumptions=[*_REALISABLE, "the luckiness ignores the sample's order"],
        source=f"{PAPER}, Theorem 5",
    )


def algorithmic_luckiness() -> Bound:
    return _bound(
        2 / m * (d + lg(4 / delta)),
        name="algorithmic_luckiness",
        assumptions=_REALISABLE,
        source=f"{PAPER}, Theorem 8",
    )


def _agnostic(formula: Expr, name: str, source: str, unrefereed: bool = False) -> Bound:
    """A smaller scale needs a larger cover, so tau cannot be chosen while d stays as it is."""
    bound = _bound(formula, name=name, assumptions=_AGNOSTIC, source=source, unrefereed=unrefereed)
    return with_dependence(bound, "tau", "d")


def algorithmic_luckiness_agnostic() -> Bound:
    return _agnostic(
        rhat + sqrt(8 / m * (d + lg(4 / delta))) + 4 * tau,
        name="algorithmic_luckiness_agnostic",
        source=f"{PAPER}, Theorem 9",
    )


def algorithmic_luckiness_sharp() -> Bound:
    return _bound(
        ceiling(d + lg(4 / delta)) / m,
        name="algorithmic_luckiness_sharp",
        assumptions=_REALISABLE,
        source=f"symluck's sharper form of {PAPER}, Theorem 8",
        unrefereed=True,
    )


def algorithmic_luckiness_agnostic_sharp() -> Bound:
    return _agnostic(
        rhat + sqrt((m + 1) * (d * log(2) + log(4 / delta))) / m + 1 / (2 * sqrt(m)) + 2 * tau,
        name="algorithmic_luckiness_agnostic_sharp",
        source=f"symluck's sharper form of {PAPER}, Theorem 9",
        unrefereed=True,
    )
