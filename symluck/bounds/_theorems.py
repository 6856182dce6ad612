"""The paper's main theorems, for a complexity d that is fixed before the data, and our sharper forms of them."""

from sympy import ceiling, log, sqrt

from symluck.bounds._common import BOUNDED_LOSS, NO_TRAINING_ERROR, ZERO_ONE_LOSS, lg
from symluck.engine import Bound
from symluck.lemmas import PAPER
from symluck.symbols import d, delta, m, rhat, tau

_BITS = {"d": "a number of bits with ω(δ/4) ≤ 2^d"}
_FIXED = "d is fixed beforehand, and the luckiness is ω-small"

covering = Bound(
    4 / m * (d + log(2 / delta)),
    name="covering",
    setting="luckiness",
    assumptions=[NO_TRAINING_ERROR, ZERO_ONE_LOSS, "d is fixed beforehand"],
    meanings={"d": "ln of the most loss patterns on 2m points, of the class or of what the algorithm can reach"},
    source=f"{PAPER}, Theorem 3",
)

luckiness = Bound(
    2 / m * (d + lg(4 / delta)),
    name="luckiness",
    setting="luckiness",
    assumptions=[NO_TRAINING_ERROR, ZERO_ONE_LOSS, _FIXED, "the luckiness ignores the sample's order"],
    meanings=_BITS,
    source=f"{PAPER}, Theorem 5",
)

algorithmic_luckiness = Bound(
    2 / m * (d + lg(4 / delta)),
    name="algorithmic_luckiness",
    setting="luckiness",
    assumptions=[NO_TRAINING_ERROR, ZERO_ONE_LOSS, _FIXED],
    meanings=_BITS,
    source=f"{PAPER}, Theorem 8",
)

algorithmic_luckiness_agnostic = Bound(
    rhat + sqrt(8 / m * (d + lg(4 / delta))) + 4 * tau,
    name="algorithmic_luckiness_agnostic",
    setting="luckiness",
    assumptions=[BOUNDED_LOSS, f"{_FIXED} at scale tau"],
    meanings=_BITS,
    source=f"{PAPER}, Theorem 9",
)

algorithmic_luckiness_sharp = Bound(
    ceiling(d + lg(4 / delta)) / m,
    name="algorithmic_luckiness_sharp",
    setting="luckiness",
    assumptions=algorithmic_luckiness.assumptions,
    meanings=_BITS,
    source=f"symluck's sharper form of {PAPER}, Theorem 8",
)

algorithmic_luckiness_agnostic_sharp = Bound(
    rhat + sqrt((m + 1) * (d * log(2) + log(4 / delta))) / m + 1 / (2 * sqrt(m)) + 2 * tau,
    name="algorithmic_luckiness_agnostic_sharp",
    setting="luckiness",
    assumptions=algorithmic_luckiness_agnostic.assumptions,
    meanings=_BITS,
    source=f"symluck's sharper form of {PAPER}, Theorem 9",
)
