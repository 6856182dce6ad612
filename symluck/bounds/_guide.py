"""Advice on choosing a bound: a description of each entry, the most useful entries, and tighter alternatives."""

from collections.abc import Mapping
from typing import NamedTuple

from sympy import Expr, Rational, log
from sympy.logic.boolalg import Boolean

from symluck._symbolic.printing import condition_text, formula_text
from symluck.engine import Bound
from symluck.functions import BinomialPeak, CampiGaratti, SwapKLInverse
from symluck.symbols import d, delta

FIRST_CHOICES = ("test_set", "hoeffding", "test_set_anytime", "vc_kl", "compression", "occam", "pac_bayes_kl")

DESCRIPTIONS = {
    "test_set": "The exact (Clopper-Pearson) confidence limit for k errors on a test set of fixed size.",
    "hoeffding": "A test-set bound for any loss in [0, 1]. For the 0-1 loss, use test_set instead.",
    "test_set_anytime": (
        "A test-set bound that holds for all m simultaneously, so you may check it as the test set grows."
    ),
    "empirical_bernstein": (
        "A test-set bound for a loss in [0, 1]. Use it when the sample variance of the loss is small."
    ),
    "occam": "A bound for a hypothesis that is described in d bits, or is one of 2^d. It holds for all d at once.",
    "vc_kl": "A bound for a class of VC dimension d. It allows training errors and needs no tuning.",
    "vc_exact": "Usually the smallest of the VC bounds, if g and r are tuned before the data are seen.",
    "vc_consistent": "A short formula for a class of VC dimension d, when there is no training error.",
    "vc": "Herbrich and Williamson's VC bound for a hypothesis with no training error.",
    "vc_agnostic": "Herbrich and Williamson's VC bound for a hypothesis that may make training errors.",
    "vapnik": "Vapnik's classical VC bound, which is derived from relative deviations.",
    "rademacher_vc": "The textbook VC bound from Rademacher complexity. The bound vc_kl is usually much smaller.",
    "hypergeometric": "A VC bound that inverts the hypergeometric tail. The size g of the ghost sample can be tuned.",
    "compression": "A bound for a hypothesis that is reconstructed from d examples, where d may depend on the data.",
    "campi_garatti": (
        "A bound for a stable compression set with no errors outside it. Its size d may depend on the data."
    ),
    "stable_compression": (
        "A bound for a stable compression set whose size d is fixed in advance. It has no factor of ln m."
    ),
    "scenario": "A bound on the probability that the solution of a convex programme violates a new constraint.",
    "sparsity": "Herbrich and Williamson's compression bound for no training error, where d may depend on the data.",
    "sparsity_agnostic": "The version of the sparsity bound for any loss in [0, 1]. The size d may depend on the data.",
    "pac_bayes_kl": (
        "The PAC-Bayes bound for a hypothesis drawn from a posterior whose divergence from the prior is KL."
    ),
    "mcallester": "A simpler PAC-Bayes bound, in which a square root replaces the inverse of the divergence.",
    "bousquet_elisseeff": (
        "A bound for a uniformly stable learner. It converges if beta tends to 0 faster than 1/sqrt(m)."
    ),
    "uniform_stability": "The bound for a uniformly stable learner, as Herbrich and Williamson state it in Theorem 14.",
    "nu_stability": "A bound for a learner that is ν-stable under any number of swaps. It always exceeds 4 nu.",
    "nu_stability_sharp": (
        "A bound from ν-stability under one swap. It converges if nu tends to 0 faster than 1/sqrt(m)."
    ),
    "margin_cover": (
        "A bound for any linear classifier with a large margin on clustered data; d may depend on the data."
    ),
    "margin_compression": (
        "A bound for the exact maximum-margin classifier with no intercept, where d may depend on the data."
    ),
    "margin": "Herbrich and Williamson's margin bound (Theorem 17), where d may depend on the data.",
    "covering": "A bound for a class or a learner with at most e^d loss patterns and no training error (Theorem 3).",
    "luckiness": "The classical luckiness bound, for a hypothesis with no training error (Theorem 5).",
    "algorithmic_luckiness": (
        "Herbrich and Williamson's main theorem for a hypothesis with no training error (Theorem 8)."
    ),
    "algorithmic_luckiness_agnostic": "Herbrich and Williamson's main theorem for any loss in [0, 1] (Theorem 9).",
    "algorithmic_luckiness_sharp": "A sharper form of Theorem 8, with half of its leading constant.",
    "algorithmic_luckiness_agnostic_sharp": "A sharper form of Theorem 9, with about a third of its deviation term.",
    "algorithmic_luckiness_exact": (
        "Usually the smallest luckiness bound. It uses exact tail probabilities and allows k training errors."
    ),
    "algorithmic_luckiness_fast": (
        "A short formula for the luckiness bound with the 0-1 loss. It has a fast rate if rhat is small."
    ),
    "algorithmic_luckiness_bernstein": (
        "A Bernstein-type luckiness bound for any loss in [0, 1]. Use it when rhat is small."
    ),
}


def definitions_in(bound: Bound) -> list[str]:
    """A sentence on each function in the formula that the reference does not list."""
    functions = (one for one in (BinomialPeak, CampiGaratti, SwapKLInverse) if bound.expr.has(one))
    return [f"{one.__name__}({', '.join(one._argument_names)}): {one.__doc__}" for one in functions]


class Rival(NamedTuple):
    """An entry that needs no further assumptions, and is never larger where the other bound is less than 1.

    It takes the same parameters, except for `values`. The claim is made only where the `conditions` hold.
    """

    name: str
    values: Mapping[str, Expr] = {}
    conditions: tuple[Boolean, ...] = ()

    def __str__(self) -> str:
        put_in = [f"with {name} = {formula_text(value)}" for name, value in self.values.items()]
        where = [f"for {' and '.join(map(condition_text, self.conditions))}"] if self.conditions else []
        return ", ".join([self.name, *put_in, *where])


# With one hypothesis, d = 0, the √m in vc_kl outgrows the constants of the others.
_VC_KL = Rival("vc_kl", conditions=(d >= 1,))

TIGHTER = {
    "covering": Rival("algorithmic_luckiness_sharp", {"d": d / log(2)}, (delta <= Rational(1, 2),)),
    "algorithmic_luckiness": Rival("algorithmic_luckiness_sharp"),
    "algorithmic_luckiness_agnostic": Rival("algorithmic_luckiness_agnostic_sharp"),
    "algorithmic_luckiness_fast": Rival("algorithmic_luckiness_exact", conditions=(d >= 5,)),
    "vc": Rival("vc_consistent"),
    "vc_agnostic": _VC_KL,
    "vapnik": _VC_KL,
    "hypergeometric": Rival("vc_exact", {"r": Rational(1, 4)}),
    "sparsity": Rival("compression"),
    "margin": Rival("margin_cover", {"d": 3 * d / 2}),
    "uniform_stability": Rival("bousquet_elisseeff"),
    "mcallester": Rival("pac_bayes_kl"),
}
