from ._certificate import Certificate as Certificate
from ._certify import certify as certify
from .geometry import (
    Approximant as Approximant,
    Cover as Cover,
    MarginQuantities as MarginQuantities,
    MaxMarginClassifier as MaxMarginClassifier,
    cover as cover,
    makovoz as makovoz,
    measure_margin as measure_margin,
)
