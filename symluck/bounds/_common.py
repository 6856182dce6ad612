"""Settings, assumptions and shorthand that several families of bounds share."""

import sympy

from symluck.engine import Assumption, Kind

VC_CLASS = Assumption("VC class", Kind.VC_CLASS)
HELD_OUT = Assumption("held-out data", Kind.HELD_OUT)
COMPRESSION, STABILITY, PAC_BAYES, LUCKINESS = "compression", "stability", "PAC-Bayes", "luckiness"
# A table of the whole catalogue opens with these.
BEST_KNOWN = (VC_CLASS, COMPRESSION, STABILITY, HELD_OUT, PAC_BAYES)

NO_TRAINING_ERROR = Assumption("no training error", Kind.NO_TRAINING_ERROR)
ZERO_ONE_LOSS = Assumption("0-1 loss", Kind.ZERO_ONE_LOSS)
BOUNDED_LOSS = "loss in [0, 1]"


def lg(x: sympy.Expr) -> sympy.Expr:
    """The binary logarithm."""
    return sympy.log(x) / sympy.log(2)
