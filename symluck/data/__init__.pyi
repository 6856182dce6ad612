from ._certificate import Certificate as Certificate
from ._certify import certify as certify
from ._interval import binomial_interval as binomial_interval
from ._planning import Plan as Plan, plan as plan
from ._predictions import certify_predictions as certify_predictions
from .geometry import (
    Approximant as Approximant,
    Cover as Cover,
    MarginQuantities as MarginQuantities,
    MaxMarginClassifier as MaxMarginClassifier,
    cover as cover,
    makovoz as makovoz,
    measure_margin as measure_margin,
)
