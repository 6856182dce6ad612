"""Bounds for a hypothesis drawn at random from a posterior."""

from functools import partial

from sympy import Expr, log, sqrt

from symluck.bounds._common import BOUNDED_LOSS, PAC_BAYES, risk_bound
from symluck.engine import Bound
from symluck.functions import KLInverse
from symluck.symbols import KL, delta, m, rhat

_GIBBS = [BOUNDED_LOSS, "the prior is fixed beforehand", "both risks are averages over the posterior (Gibbs risks)"]
_bound = partial(risk_bound, conditions=[m >= 8], setting=PAC_BAYES, assumptions=_GIBBS)


def _complexity() -> Expr:
    return (KL + log(2 * sqrt(m) / delta)) / m


def pac_bayes_kl() -> Bound:
    return _bound(KLInverse(rhat, _complexity()), name="pac_bayes_kl", source="Maurer 2004")


def mcallester() -> Bound:
    return _bound(rhat + sqrt(_complexity() / 2), name="mcallester", source="Maurer 2004, with Pinsker's inequality")
