"""Bounds for a hypothesis that can be rebuilt from a few of the examples."""

from sympy import binomial, log

from symluck._symbolic import is_whole
from symluck.bounds._common import (
    BOUNDED_LOSS,
    COMPRESSION_SIZE,
    NO_TRAINING_ERROR,
    REBUILT_WITHOUT_ORDER,
    ZERO_ONE_LOSS,
)
from symluck.bounds._luckiness import Luckiness
from symluck.engine import Bound
from symluck.functions import BinomialSum, BinomialTailInverse, CampiGaratti
from symluck.lemmas import PAPER
from symluck.symbols import d, delta, k, m

# A sample at least as lucky is rebuilt from a subset of at most d of the 2m points.
_SUBSETS = Luckiness(BinomialSum(2 * m, d), conditions=[is_whole(d), d <= m])

sparsity = Bound(
    *_SUBSETS._statement(),
    name="sparsity",
    setting="compression",
    assumptions=[NO_TRAINING_ERROR, ZERO_ONE_LOSS, REBUILT_WITHOUT_ORDER],
    meanings=COMPRESSION_SIZE,
    source=f"{PAPER}, Theorems 8 and 12, stratified",
)

sparsity_agnostic = Bound(
    *_SUBSETS._statement(agnostic=True),
    name="sparsity_agnostic",
    setting="compression",
    assumptions=[BOUNDED_LOSS, REBUILT_WITHOUT_ORDER],
    meanings=COMPRESSION_SIZE,
    source=f"{PAPER}, Theorems 9 and 12, stratified",
)

compression = Bound(
    BinomialTailInverse(k, m - d, delta / ((d + 1) * (d + 2) * binomial(m, d))),
    [is_whole(d), d < m, k <= m - d],
    "compression",
    setting="compression",
    assumptions=[ZERO_ONE_LOSS, REBUILT_WITHOUT_ORDER, "k counts the errors on the other examples"],
    meanings=COMPRESSION_SIZE | {"k": "the number of errors on the other m - d examples"},
    source="Laviolette, Marchand and Shah 2005",
)

stable_compression = Bound(
    2 * (d * log(4) + log(1 / delta)) / (m - 2 * d),
    [is_whole(d), m > 2 * d],
    "stable_compression",
    setting="compression",
    assumptions=[
        NO_TRAINING_ERROR,
        ZERO_ONE_LOSS,
        "the compression has at most d examples, with d fixed beforehand",
        "dropping other examples changes nothing",
    ],
    meanings=COMPRESSION_SIZE,
    source="Bousquet, Hanneke, Moran and Zhivotovskiy 2020",
)

scenario = Bound(
    BinomialTailInverse(d - 1, m, delta),
    [is_whole(d), d >= 1, d <= m],
    "scenario",
    setting="compression",
    assumptions=[
        NO_TRAINING_ERROR,
        "a convex programme in d variables with a unique solution, one constraint an example",
    ],
    meanings={"d": "the number of variables of the convex programme"},
    source="Campi and Garatti 2008",
)

campi_garatti = Bound(
    CampiGaratti(d, m, delta),
    [is_whole(d), d <= m],
    "campi_garatti",
    setting="compression",
    assumptions=[
        "no error outside the compression",
        "the compression of d examples is unchanged by dropping others",
        "it is changed by adding a misclassified example",
    ],
    meanings=COMPRESSION_SIZE,
    source="Campi and Garatti 2023",
)
