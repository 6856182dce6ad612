"""Which bound to take: a line on each entry, the entries that most people need, and those that another one beats."""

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
    "test_set": "The exact (Clopper-Pearson) limit for k errors on a test set of fixed size.",
    "hoeffding": "A test set, for any loss in [0, 1]. For counted errors take test_set.",
    "test_set_anytime": "A test set that you check as it grows: it holds at every m at once.",
    "empirical_bernstein": "A test set, for a loss in [0, 1] whose sample variance is small.",
    "occam": "A hypothesis that takes d bits to describe, or is one of 2^d; it holds for all d at once.",
    "vc_kl": "A class of VC dimension d, at any training error, with nothing to tune.",
    "vc_exact": "A class of VC dimension d: usually the least of all, once g and r are tuned beforehand.",
    "vc_consistent": "A class of VC dimension d and no training error, in one short formula.",
    "vc": "The paper's VC bound, for no training error.",
    "vc_agnostic": "The paper's VC bound, with training errors.",
    "vapnik": "Vapnik's classical VC bound, by relative deviations.",
    "rademacher_vc": "The textbook VC bound, by Rademacher complexity. vc_kl is usually much less.",
    "hypergeometric": "A published VC bound by the hypergeometric tail, with a ghost sample size g to tune.",
    "compression": "A hypothesis rebuilt from d examples, with k errors on the rest; d may be observed.",
    "campi_garatti": "A stable compression to d examples with no error on the rest; d may be observed.",
    "stable_compression": "A stable compression whose size d is fixed beforehand; it has no ln m factor.",
    "scenario": "The probability that the solution of a convex programme in d variables breaks a new constraint.",
    "sparsity": "The paper's compression bound, for no training error; d may be observed.",
    "sparsity_agnostic": "The paper's compression bound, for any loss in [0, 1]; d may be observed.",
    "pac_bayes_kl": "A hypothesis drawn from a posterior, at a divergence KL from the prior.",
    "mcallester": "The PAC-Bayes bound with a square root in place of the kl inverse.",
    "bousquet_elisseeff": "A uniformly stable learner. It converges if beta shrinks faster than 1/sqrt(m).",
    "uniform_stability": "The paper's statement of the uniform stability bound (Theorem 14).",
    "nu_stability": "A learner that is ν-stable when any number of examples are swapped. It stays above 4 nu.",
    "nu_stability_sharp": "A learner that is ν-stable for one swap. It converges if nu shrinks faster than 1/sqrt(m).",
    "margin_cover": "Any linear classifier with a large margin on clustered data; d may be observed.",
    "margin_compression": "The exact maximum-margin classifier with no intercept; d may be observed.",
    "margin": "The paper's margin bound (Theorem 17); d may be observed.",
    "covering": "A class or a learner with at most e^d loss patterns, and no training error (Theorem 3).",
    "luckiness": "Classical luckiness, which ranks the hypotheses of a class; no training error (Theorem 5).",
    "algorithmic_luckiness": "The paper's main theorem, for no training error (Theorem 8).",
    "algorithmic_luckiness_agnostic": "The paper's main theorem, for any loss in [0, 1] (Theorem 9).",
    "algorithmic_luckiness_sharp": "Theorem 8 with half the constant.",
    "algorithmic_luckiness_agnostic_sharp": "Theorem 9 with about a third of the deviation.",
    "algorithmic_luckiness_exact": "The luckiness theorem by exact tails, for k training errors: usually the least.",
    "algorithmic_luckiness_fast": "The luckiness theorem for the 0-1 loss, as a short formula.",
    "algorithmic_luckiness_bernstein": "The luckiness theorem for any loss in [0, 1], at its best when rhat is small.",
}


def definitions_in(bound: Bound) -> list[str]:
    """A sentence on each function in the formula that the reference does not list."""
    functions = (one for one in (BinomialPeak, CampiGaratti, SwapKLInverse) if bound.expr.has(one))
    return [f"{one.__name__}({', '.join(one._argument_names)}): {one.__doc__}" for one in functions]


class Rival(NamedTuple):
    """An entry that assumes no more, and is never larger where the other is under 1.

    It takes the same parameters, but for `values`. The claim is made only where the `conditions` hold.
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
