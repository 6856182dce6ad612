"""The luckiness theorems at full strength. Each is a formula in the penalty W for the lucky set's cover."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from sympy import Add, Expr, Rational, log, sqrt

from symluck.bounds._common import BOUNDED_LOSS, LUCKINESS, ZERO_ONE_LOSS, risk_bound
from symluck.engine import Bound, fixed_beforehand
from symluck.functions import GhostLimit
from symluck.lemmas import PAPER, Builder, with_dependence
from symluck.symbols import d, delta, k, m, rhat, tau


class Penalty(NamedTuple):
    """W, and its natural logarithm as it is best written."""

    size: Expr
    nats: Expr


def _swap_limit(risk: Expr, nats: Expr) -> Expr:
    """Q(m·risk)/m, for the Q of the swap lemma at L = nats."""
    bits = Add(*(term / log(2) for term in Add.make_args(nats)))  # term by term, so that d ln 2 becomes d
    return risk + 2 * sqrt(risk * nats / m) + bits / m


def _exact(penalty: Penalty) -> Expr:
    return GhostLimit(k, m, delta / (12 * penalty.size), m, Rational(1, 3))


def _fast(penalty: Penalty) -> Expr:
    return _swap_limit(rhat, penalty.nats + log(8 / delta))


def _bernstein(penalty: Penalty) -> Expr:
    # (x + 1/2 + sqrt(x + 1/4))/m, written as a square so that it can be solved for m
    ghost_risk = _swap_limit(rhat + 2 * tau, penalty.nats + log(4 / delta))
    return (sqrt(ghost_risk + 1 / (4 * m)) + 1 / (2 * sqrt(m))) ** 2


_BITS = Penalty(2**d, d * log(2))
COUNTED_ERRORS = "the number of training errors; at k = m the bound is 1"
DISTINCT = ", with ω a count of distinct loss patterns"
_SMALL = [fixed_beforehand("d"), f"the luckiness is ω-small{DISTINCT}"]
_bound = partial(risk_bound, setting=LUCKINESS, meanings={"d": "a number of bits with ω(δ/4) ≤ 2^d"})


def algorithmic_luckiness_exact() -> Bound:
    return _bound(
        _exact(_BITS),
        [k <= m],
        "algorithmic_luckiness_exact",
        assumptions=[ZERO_ONE_LOSS, *_SMALL],
        meanings=_bound.keywords["meanings"] | {"k": COUNTED_ERRORS},
        source=f"symluck's exact form of {PAPER}, Theorems 8 and 9",
        unrefereed=True,
    )


def algorithmic_luckiness_fast() -> Bound:
    return _bound(
        _fast(_BITS),
        name="algorithmic_luckiness_fast",
        assumptions=[ZERO_ONE_LOSS, *_SMALL],
        source=f"symluck's fast-rate form of {PAPER}, Theorems 8 and 9",
        unrefereed=True,
    )


def algorithmic_luckiness_bernstein() -> Bound:
    bound = _bound(
        _bernstein(_BITS),
        name="algorithmic_luckiness_bernstein",
        assumptions=[
            BOUNDED_LOSS,
            fixed_beforehand("d"),
            fixed_beforehand("tau"),
            "the luckiness is ω-small at scale tau",
        ],
        source=f"symluck's fast-rate form of {PAPER}, Theorem 9",
        unrefereed=True,
    )
    # A smaller scale needs more bits, so tau is not free to be minimised over.
    return with_dependence(bound, "tau", "d")


# By the name that `Luckiness.bound` takes: the entry, and its formula at any penalty.
FORMS: dict[str, tuple[Builder, Callable[[Penalty], Expr]]] = {
    "exact": (algorithmic_luckiness_exact, _exact),
    "fast": (algorithmic_luckiness_fast, _fast),
    "bernstein": (algorithmic_luckiness_bernstein, _bernstein),
}
