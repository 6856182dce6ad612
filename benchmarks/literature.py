"""Bounds from the literature, as users type them: the inputs on which the formula solver is scored and tested.

Where a source gives only an order, the constant is a symbol. They are inputs, and not references.
"""

from typing import NamedTuple

from sympy import E, Integral, Rational, Sum, binomial, exp, floor, log, oo, pi, sqrt, symbols

import symluck as sl

m, d, delta, rhat, epsilon = symbols("m d delta rhat epsilon", positive=True)
B, C, H, K, KL, R, alpha, b, gamma, k, p, rho, t, v, x = symbols(
    "B C H K KL R alpha b gamma k p rho t v x", positive=True
)
lam, j = symbols("lambda", positive=True), symbols("j", integer=True, positive=True)
NATS, PRECISION = log(1 / delta), log(1 / epsilon)
USUAL = {"delta": "0.05", "d": 10, "rhat": "0.01", "KL": 20, "H": 1000}


class Case(NamedTuple):
    """A bound, values for it and a target, its textbook order, and whether its size has a power of a log."""

    bound: sl.Bound
    values: dict
    target: str
    order: object
    steep: bool


CASES = {}


def case(name, formula, *conditions, target="0.05", order=None, steep=False, **values):
    bound = sl.Bound(formula, conditions, name)
    given = {symbol.name: (USUAL | values)[symbol.name] for symbol in bound.parameters if symbol != m}
    CASES[name] = Case(bound, given, target, order, steep)


VC, VC_RATE = (d >= 1, m >= d), d * PRECISION + NATS
FAT = floor(577 * R**2 / gamma**2)
DEVIATION = 4 * (d * (log(2 * m / d) + 1) - log(delta / 4)) / m

case("finite class", log(H / delta) / m, H >= 2, order=(log(H) + NATS) / epsilon)
case("finite class, agnostic", sqrt(2 * log(2 * H / delta) / m), H >= 2, order=(log(H) + NATS) / epsilon**2)
case("Blumer et al.", 2 / m * (d * log(2 * E * m / d, 2) + log(2 / delta, 2)), *VC, order=VC_RATE / epsilon)
case("Blumer et al., as a tail", 2 * (2 * E * m / d) ** d * 2 ** (-t * m / 2), *VC, t="0.05")
case("VC by Rademacher", sqrt(2 * d * log(E * m / d) / m) + sqrt(NATS / (2 * m)), *VC, order=VC_RATE / epsilon**2)
case("Vapnik, relative deviation", rhat + DEVIATION / 2 * (1 + sqrt(1 + 4 * rhat / DEVIATION)), *VC)
case("Hanneke", C * (d + NATS) / m, C=1800, order=C * (d + NATS) / epsilon)
case(
    "linear, by Rademacher",
    2 * rho * B * R / sqrt(m) + sqrt(2 * log(2 / delta) / m),
    rho=1,
    B=5,
    R=1,
    order=((rho * B * R) ** 2 + NATS) / epsilon**2,
)
case(
    "compression, Bernstein form",
    rhat + sqrt(4 * rhat * k * log(m / delta) / m) + 8 * k * log(m / delta) / m,
    k >= 1,
    k=10,
)
case(
    "Littlestone and Warmuth", (log(binomial(m, d)) + log(m / delta)) / (m - d), d >= 1, m > d, order=VC_RATE / epsilon
)
case("PAC-Bayes", sqrt((KL + log(m / delta)) / (2 * (m - 1))), m >= 2)
case("Catoni 2007", (1 - exp(-C * rhat - (KL + NATS) / m)) / (1 - exp(-C)), C=1)
case("Catoni, fixed lambda", rhat + lam / (8 * m) + (KL + NATS) / lam, **{"lambda": 1000})
case(
    "Bartlett 1998",
    sqrt(2 / m * (d * log(34 * E * m / d) * log(578 * m, 2) + log(4 / delta))),
    *VC,
    target="0.1",
    steep=True,
)
case(
    "Shawe-Taylor et al. 1998",
    2 / m * (FAT * log(8 * E * m / FAT, 2) * log(32 * m, 2) + log(8 * m / delta, 2)),
    gamma <= R,
    m >= FAT,
    R=1,
    gamma="0.5",
    target="0.1",
    steep=True,
)
case("Feldman and Vondrak", log(m) * log(m / delta) / sqrt(m) + sqrt(NATS / m), steep=True)
case("iterated logarithm", 1.7 * sqrt((log(log(2 * m)) + 0.72 * log(5.2 / delta)) / m), m >= 2)
case("Hoeffding at every m", sqrt(log(2 * m * (m + 1) / delta) / (2 * m)), order=(PRECISION + NATS) / epsilon**2)
case(
    "Bernstein",
    sqrt(2 * v * NATS / m) + 2 * b * NATS / (3 * m),
    v="0.1",
    b=1,
    target="0.01",
    order=(v / epsilon**2 + b / epsilon) * NATS,
)
case("Bernstein, as a tail", exp(-m * t**2 / (2 * v + 2 * b * t / 3)), v="0.1", b=1, t="0.01")
case("Chernoff, as a tail", exp(-m * sl.BinaryKL(p + t, p)), p + t < 1, p="0.1", t="0.01")
case("Gaussian tail", exp(-m * t**2 / 2) / (t * sqrt(2 * pi * m)), t="0.1", target="1e-9")
case("Johnson and Lindenstrauss", H**2 * exp(-m * (t**2 / 2 - t**3 / 3) / 2), t < 1, H >= 2, H=10**6, t="0.1")
case(
    "cover at a fixed scale",
    2 * alpha + sqrt(2 * (d * log(3 / alpha) + log(2 / delta)) / m),
    alpha <= 1,
    alpha="0.01",
    target="0.1",
)
case("nonparametric rate", C * m ** (-1 / (2 + p)) + sqrt(NATS / m), C=2, p=1, target="0.1")
case("Makovoz, polynomial entropy", m ** (-Rational(1, 2) - 1 / d), d=4, target="0.001")
case("Makovoz, exponential entropy", 2 * exp(-m / 4) / sqrt(m), target="1e-6", order=PRECISION)
case(
    "Dudley, optimised",
    12 * B / sqrt(m) * (1 + log(sqrt(m) / (3 * B))),
    B >= 1,
    m >= 9 * B**2,
    B=2,
    target="0.1",
    steep=True,
)
case("chaining, finite", 2**-K + 6 / sqrt(m) * Sum(2**-j * sqrt(d * (j + 2) * log(2)), (j, 1, K)), K=10, target="0.1")
case("chaining, infinite", 6 / sqrt(m) * Sum(2**-j * sqrt(d * j), (j, 1, oo)), target="0.1", order=d / epsilon**2)
case(
    "Dudley's integral",
    12 / sqrt(m) * Integral(sqrt(d * log(3 / x)), (x, 0, 1)) + sqrt(NATS / (2 * m)),
    target="0.1",
    order=(d + NATS) / epsilon**2,
)


def catalogue_cases():
    """Each catalogue bound at the usual values, with β = ν = 1/m for stability and a ghost sample of 4m."""
    values = USUAL | {"k": 2, "tau": 0, "v": "0.01", "r": "0.01"}
    for name, bound in sl.catalogue.items():
        names = {symbol.name for symbol in bound.parameters}
        tied = bound.subs({own: tie for own, tie in {"beta": 1 / m, "nu": 1 / m, "g": 4 * m}.items() if own in names})
        yield name, Case(tied, {s.name: values[s.name] for s in tied.parameters if s.name != "m"}, "0.05", None, False)
