"""The catalogue of bounds, and `Luckiness`, from which the paper's own are derived."""

from symluck._moved import publish as _publish
from symluck.bounds._catalogue import catalogue
from symluck.bounds._compression import (
    campi_garatti,
    compression,
    scenario,
    sparsity,
    sparsity_agnostic,
    stable_compression,
)
from symluck.bounds._ghost import best_ghost_size
from symluck.bounds._held_out import empirical_bernstein, hoeffding, occam, test_set
from symluck.bounds._luckiness import Luckiness
from symluck.bounds._margin import margin, margin_compression, margin_cover
from symluck.bounds._necessary import necessary_samples
from symluck.bounds._pac_bayes import mcallester, pac_bayes_kl
from symluck.bounds._stability import bousquet_elisseeff, nu_stability, uniform_stability
from symluck.bounds._theorems import (
    algorithmic_luckiness,
    algorithmic_luckiness_agnostic,
    algorithmic_luckiness_agnostic_sharp,
    algorithmic_luckiness_sharp,
    covering,
    luckiness,
)
from symluck.bounds._vc import hypergeometric, rademacher_vc, vapnik, vc, vc_agnostic

__all__ = [
    "Luckiness",
    "algorithmic_luckiness",
    "algorithmic_luckiness_agnostic",
    "algorithmic_luckiness_agnostic_sharp",
    "algorithmic_luckiness_sharp",
    "best_ghost_size",
    "bousquet_elisseeff",
    "campi_garatti",
    "catalogue",
    "compression",
    "covering",
    "empirical_bernstein",
    "hoeffding",
    "hypergeometric",
    "luckiness",
    "margin",
    "margin_compression",
    "margin_cover",
    "mcallester",
    "nu_stability",
    "occam",
    "pac_bayes_kl",
    "rademacher_vc",
    "scenario",
    "sparsity",
    "sparsity_agnostic",
    "stable_compression",
    "test_set",
    "uniform_stability",
    "vapnik",
    "vc",
    "vc_agnostic",
]

_publish(__name__)
