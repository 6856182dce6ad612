"""The lemmas as formulas, and stratification."""

from symluck._moved import publish as _publish
from symluck.lemmas._formulas import (
    LEMMAS,
    PAPER,
    binomial_sum,
    growth_function,
    hoeffding_tail,
    makovoz,
    makovoz_convex,
    makovoz_sharp,
    swap_count,
    swap_tail,
)
from symluck.lemmas._stratify import stratify

__all__ = [
    "binomial_sum",
    "growth_function",
    "hoeffding_tail",
    "makovoz",
    "makovoz_convex",
    "makovoz_sharp",
    "stratify",
    "swap_count",
    "swap_tail",
]

_publish(__name__)
