"""Bounds for a hypothesis drawn at random from a posterior."""

from functools import partial

from sympy import log, sqrt

from symluck.bounds._common import BOUNDED_LOSS, PAC_BAYES
from symluck.engine import Bound
from symluck.functions import KLInverse
from symluck.symbols import KL, delta, m, rhat

_BUDGET = (KL + log(2 * sqrt(m) / delta)) / m
_GIBBS = [BOUNDED_LOSS, "the prior is fixed beforehand", "both risks are averages over the posterior (Gibbs risks)"]
_bound = partial(Bound, conditions=[m >= 8], setting=PAC_BAYES, assumptions=_GIBBS)

pac_bayes_kl = _bound(KLInverse(rhat, _BUDGET), name="pac_bayes_kl", source="Maurer 2004")

mcallester = _bound(rhat + sqrt(_BUDGET / 2), name="mcallester", source="Maurer 2004, with Pinsker's inequality")
