"""Bounds for a linear classifier with a large margin on clustered data."""

from functools import partial

from sympy import E, binomial, ceiling

from symluck._symbolic import integrality
from symluck.bounds._common import NO_TRAINING_ERROR, ZERO_ONE_LOSS, lg, risk_bound
from symluck.bounds._luckiness import Luckiness
from symluck.engine import Bound
from symluck.functions import BinomialSum
from symluck.lemmas import PAPER
from symluck.symbols import d, delta, m

_SETTING = [NO_TRAINING_ERROR, ZERO_ONE_LOSS, "the feature map is fixed beforehand"]
_RATIO = "κ = ρ_p ‖α‖₁/Γ for any number p of balls; or the number of nonzero coefficients, if that is smaller"
_ANY_WEIGHTS = [*_SETTING, "the weight vector is a combination of the training points, of unit length"]
_bound = partial(risk_bound, setting="margin")


def margin() -> Bound:
    return _bound(
        *Luckiness(
            (2 * E * m / d) ** (2 * d), conditions=[integrality(d), d >= 1, d <= 2 * m]
        )._formula_and_conditions(),
        name="margin",
        assumptions=_ANY_WEIGHTS,
        meanings={"d": "4j for the least j ≥ (ρ_j ‖α‖₁/Γ)²"},
        source=f"{PAPER}, Theorems 8 and 17, stratified; valid by margin_cover, not by the paper's proof",
        unrefereed=True,
    )


def margin_cover() -> Bound:
    return _bound(
        ceiling(lg(2 * d * (d + 1) * binomial(m, d) * BinomialSum(2 * (m - d), d + 1) / delta)) / (m - d),
        [integrality(d), d >= 1, d < m],
        "margin_cover",
        assumptions=_ANY_WEIGHTS,
        meanings={"d": f"⌊4κ²⌋ + 2p, where {_RATIO}"},
        source=f"symluck's replacement for {PAPER}, Theorem 17",
        unrefereed=True,
    )


def margin_compression() -> Bound:
    return _bound(
        1 - (delta / (d * (d + 1) * binomial(m, d))) ** (1 / (m - d)),
        [integrality(d), d >= 1, d < m],
        "margin_compression",
        assumptions=[*_SETTING, "the exact maximum-margin solution with no intercept, and α its dual solution"],
        meanings={"d": f"⌊κ² (1 + √(1 - Γ²))²⌋ + 2p, where {_RATIO}"},
        source=f"symluck's replacement for {PAPER}, Theorem 17",
        unrefereed=True,
    )
