"""The paper's lemmas, and the classical tails, as formulas. Each bounds something other than a risk."""

from sympy import E, Min, Symbol, exp, log, sqrt

from symluck._symbolic import integrality
from symluck.engine import Bound
from symluck.functions import BinaryKL, BinomialSum
from symluck.lemmas._entries import with_dependence
from symluck.symbols import d, l1, m, n, p, rho, t, v

PAPER = "Herbrich and Williamson 2002"


def binomial_sum() -> Bound:
    return Bound(
        (E * m / d) ** d,
        [integrality(d), d >= 1, d <= m],
        "binomial_sum",
        quantity="BinomialSum(m, d)",
        meanings={"d": "the index of the last term of the sum"},
        source=f"{PAPER}, Lemma 18",
    )


def growth_function() -> Bound:
    return Bound(
        BinomialSum(m, d),
        [integrality(d)],
        "growth_function",
        quantity="loss patterns",
        assumptions=["0-1 loss, on m points"],
        meanings={"d": "the VC dimension"},
        source=f"{PAPER}, Theorem 10; Sauer 1972",
    )


_DEVIATION = "the event is that a mean exceeds its expectation by t"


def hoeffding_tail() -> Bound:
    return Bound(
        exp(-2 * m * t**2),
        name="hoeffding_tail",
        quantity="probability",
        assumptions=[_DEVIATION, "m independent variables in [0, 1]"],
        source="Hoeffding 1963",
    )


def chernoff_tail() -> Bound:
    return Bound(
        exp(-m * BinaryKL(p + t, p)),
        [p > 0, p < 1, p + t <= 1],
        "chernoff_tail",
        quantity="probability",
        assumptions=[_DEVIATION, "m independent variables in [0, 1]"],
        meanings={"p": "the expectation of the mean"},
        source="Chernoff 1952; Hoeffding 1963, Theorem 1",
    )


_VARIANCE = {"v": "a bound on the true variance of each variable"}


def bennett_tail() -> Bound:
    return Bound(
        exp(-m * v * ((1 + t / v) * log(1 + t / v) - t / v)),
        [v > 0],
        "bennett_tail",
        quantity="probability",
        assumptions=[_DEVIATION, "m independent variables in [0, 1]"],
        meanings=_VARIANCE,
        source="Bennett 1962",
    )


def bernstein_tail() -> Bound:
    return Bound(
        exp(-m * t**2 / (2 * v + 2 * t / 3)),
        [v > 0],
        "bernstein_tail",
        quantity="probability",
        assumptions=[_DEVIATION, "m independent variables in [0, 1]"],
        meanings=_VARIANCE,
        source="Bernstein 1924; Bennett 1962",
    )


def mcdiarmid_tail() -> Bound:
    return Bound(
        exp(-2 * t**2 / (m * Symbol("c", positive=True) ** 2)),
        name="mcdiarmid_tail",
        quantity="probability",
        assumptions=[
            "the event is that a function exceeds its expectation by t",
            "the function has m independent arguments",
        ],
        meanings={"c": "the largest change in the function when one argument is changed"},
        source="McDiarmid 1989",
    )


_SIGMA = Symbol("sigma", positive=True)


def subgaussian_tail() -> Bound:
    return Bound(
        exp(-m * t**2 / (2 * _SIGMA**2)),
        name="subgaussian_tail",
        quantity="probability",
        assumptions=[_DEVIATION, "m independent variables, each with E exp(λ(X − EX)) ≤ exp(λ²σ²/2) for all λ"],
        meanings={"sigma": "the sub-Gaussian scale of each variable"},
        source="Boucheron, Lugosi and Massart 2013, section 2.3",
    )


def subexponential_tail() -> Bound:
    b = Symbol("b", positive=True)
    return Bound(
        exp(-m * Min(t**2 / _SIGMA**2, t / b) / 2),
        name="subexponential_tail",
        quantity="probability",
        assumptions=[_DEVIATION, "m independent variables, each with E exp(λ(X − EX)) ≤ exp(λ²σ²/2) for |λ| ≤ 1/b"],
        meanings={"sigma": "the scale of small deviations", "b": "the scale of large deviations"},
        source="Wainwright 2019, section 2.1.3",
    )


def chebyshev_tail() -> Bound:
    return Bound(
        _SIGMA**2 / (m * t**2),
        [t > 0],
        "chebyshev_tail",
        quantity="probability",
        assumptions=[_DEVIATION, "m independent variables, each with a variance of at most σ²"],
        meanings={"sigma": "a bound on the standard deviation of each variable"},
        source="Bienaymé 1853; Chebyshev 1867",
    )


def swap_tail() -> Bound:
    return Bound(
        exp(-m * t**2 / 2),
        name="swap_tail",
        quantity="probability",
        assumptions=[_DEVIATION, "m independent variables in [-1, 1]"],
        source=f"{PAPER}, the swap step of Theorem 9; Hoeffding 1963",
    )


def swap_count() -> Bound:
    return Bound(
        2 ** (-m * t / 2),
        name="swap_count",
        quantity="probability",
        assumptions=[
            "the event is that m t/2 or more errors all stay in the ghost half",
            "one fixed loss pattern, and a uniformly random swap",
        ],
        source=f"{PAPER}, the swap step of Theorem 8",
    )


_DISTANCE = "the distance is from a combination of points to the best one with n terms"


def makovoz_convex() -> Bound:
    return Bound(
        sqrt(2) * rho * l1 / sqrt(n),
        [integrality(n, 2)],
        "makovoz_convex",
        quantity="distance",
        assumptions=[_DISTANCE, "no coefficient is negative", "rho is the entropy number for n/2 balls"],
        source=f"{PAPER}, Theorem 27; Makovoz 1996",
    )


def makovoz() -> Bound:
    return Bound(
        2 * rho * l1 / sqrt(n),
        [integrality(n, 4)],
        "makovoz",
        quantity="distance",
        assumptions=[_DISTANCE, "rho is the entropy number for n/4 balls"],
        source=f"{PAPER}, Corollary 28",
    )


def makovoz_sharp() -> Bound:
    bound = Bound(
        rho * l1 / sqrt(n - 2 * p + 1),
        [integrality(p), p >= 1, n >= 2 * p],
        "makovoz_sharp",
        quantity="distance",
        assumptions=[_DISTANCE, "rho is the entropy number for p balls"],
        source=f"symluck's sharper form of {PAPER}, Corollary 28",
        unrefereed=True,
    )
    return with_dependence(bound, "p", "rho")
