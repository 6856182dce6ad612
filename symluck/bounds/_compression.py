"""Bounds for a hypothesis that can be rebuilt from a few of the examples."""

from functools import partial

from sympy import binomial, log

from symluck._symbolic import integrality
from symluck.bounds._common import BOUNDED_LOSS, COMPRESSION, NO_TRAINING_ERROR, ZERO_ONE_LOSS, risk_bound
from symluck.bounds._luckiness import Luckiness
from symluck.engine import Assumption, Bound, fixed_beforehand
from symluck.functions import BinomialSum, BinomialTailInverse, CampiGaratti
from symluck.lemmas import PAPER
from symluck.symbols import d, delta, k, m

_REBUILT = "the hypothesis is reconstructed from d of the examples, whatever their order"
_SIZE = {"d": "the number of examples from which the hypothesis is reconstructed"}
_bound = partial(risk_bound, setting=COMPRESSION, meanings=_SIZE)


def _subsets() -> Luckiness:
    """A sample at least as lucky is rebuilt from a subset of at most d of the 2m points."""
    return Luckiness(BinomialSum(2 * m, d), conditions=[integrality(d), d <= m])


def sparsity() -> Bound:
    return _bound(
        *_subsets()._formula_and_conditions(),
        name="sparsity",
        assumptions=[NO_TRAINING_ERROR, ZERO_ONE_LOSS, _REBUILT],
        source=f"{PAPER}, Theorems 8 and 12, stratified",
    )


def sparsity_agnostic() -> Bound:
    return _bound(
        *_subsets()._formula_and_conditions(agnostic=True),
        name="sparsity_agnostic",
        assumptions=[BOUNDED_LOSS, _REBUILT],
        source=f"{PAPER}, Theorems 9 and 12, stratified",
    )


def compression() -> Bound:
    return _bound(
        BinomialTailInverse(k, m - d, delta / ((d + 1) * (d + 2) * binomial(m, d))),
        [integrality(d), d < m, k <= m - d],
        "compression",
        assumptions=[ZERO_ONE_LOSS, _REBUILT, "k counts the errors on the other examples"],
        meanings=_SIZE | {"k": "the number of errors on the other m - d examples"},
        source="Laviolette, Marchand and Shah 2005",
    )


def stable_compression() -> Bound:
    return _bound(
        2 * (d * log(4) + log(1 / delta)) / (m - 2 * d),
        [integrality(d), m > 2 * d],
        "stable_compression",
        assumptions=[
            NO_TRAINING_ERROR,
            ZERO_ONE_LOSS,
            "the compression has at most d examples",
            fixed_beforehand("d"),
            "removing any of the other examples does not change the hypothesis",
        ],
        source="Bousquet, Hanneke, Moran and Zhivotovskiy 2020",
    )


def scenario() -> Bound:
    return _bound(
        BinomialTailInverse(d - 1, m, delta),
        [integrality(d), d >= 1, d <= m],
        "scenario",
        assumptions=[
            NO_TRAINING_ERROR,
            "a convex programme in d variables with a unique solution, and one constraint for each example",
        ],
        meanings={"d": "the number of variables of the convex programme"},
        source="Campi and Garatti 2008",
    )


def campi_garatti() -> Bound:
    return _bound(
        CampiGaratti(d, m, delta),
        [integrality(d), d <= m],
        "campi_garatti",
        assumptions=[
            Assumption.NO_ERROR_OUTSIDE_COMPRESSION,
            "the compression of d examples is unchanged by dropping others",
            "it is changed by adding a misclassified example",
        ],
        source="Campi and Garatti 2023",
    )
