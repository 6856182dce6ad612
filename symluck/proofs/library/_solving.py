"""The lemmas from which sample complexities are derived."""

from sympy import E, Eq, Le, Symbol, exp, log, sqrt

from symluck.engine.rules import lemmas
from symluck.functions import BinaryKL
from symluck.proofs._derivation import Derivation
from symluck.proofs._steps import Chain

a, b, c, p, q, s, u, v, w, x, y, T = (getattr(lemmas, name) for name in "abcpqsuvwxyT")
_TANGENT = "ln z ≤ z - 1"
_DERIVATIVES = "the two sides agree at u = 0, and their derivatives are in this order"


def _proved(lemma: lemmas.Lemma, title: str, *chains: Chain, **example: object) -> Derivation:
    return Derivation(
        lemma.statement, chains, hypotheses=lemma.hypotheses, id=lemma.id, title=title, verdict="holds", example=example
    )


def tangent() -> Derivation:
    return _proved(
        lemmas.TANGENT,
        "Where a linear function exceeds a logarithm, to within a factor of e/(e - 1)",
        Chain((a * log(x) + b) / x)
        .symbolic("=", (a * log(T * x / (E * a)) + a + a * log(a / T) + b) / x, "splitting the logarithm")
        .symbolic("<=", T / E + (a * log(a / T) + b) / x, _TANGENT)
        .symbolic("<=", T, "by the size of x"),
    )


def lambert() -> Derivation:
    return _proved(
        lemmas.LAMBERT,
        "Where a linear function exceeds a logarithm: w is -W₋₁(-exp(-b/a) T/a), or more",
        Chain((a * log(x) + b) / x)
        .symbolic("=", a * (log(T * x / (a * w)) + log(w) + b / a + log(a / T)) / x, "splitting the logarithm")
        .symbolic("<=", a * (log(T * x / (a * w)) + w) / x, "by the choice of w")
        .symbolic("<=", a * (T * x / (a * w) - 1 + w) / x, _TANGENT)
        .symbolic("<=", T, "the difference is (w - 1)(T/w - a/x)"),
    )


def lambert_falling() -> Derivation:
    return _proved(
        lemmas.LAMBERT_FALLING,
        "Where a line and a logarithm together reach a level: w is W(exp(b/a) T/a), or more",
        Chain((b - a * log(x)) / x)
        .symbolic("=", a * (b / a - log(a / T) - log(w) - log(T * x / (a * w))) / x, "splitting the logarithm")
        .symbolic("<=", a * (w - log(T * x / (a * w))) / x, "by the choice of w")
        .symbolic("<=", a * w / x, "this logarithm is at least 0")
        .symbolic("<=", T, "by the size of x"),
    )


def iterated_logarithm() -> Derivation:
    inner, rest = s * log(x) + c, a * log(y) + b
    return _proved(
        lemmas.ITERATED_LOGARITHM,
        "Where a linear function exceeds the logarithm of a logarithm",
        Chain(inner)
        .symbolic("=", s * log(T * x / (E * a)) + s + s * log(a / T) + c, "splitting the logarithm")
        .symbolic("<=", s * T * x / (E * a) + s * log(a / T) + c, _TANGENT)
        .symbolic("<=", y * T * x / (E * a) + y, "by the choice of y"),
        Chain((a * log(inner) + b) / x)
        .symbolic("=", (a * log(inner / y) + rest) / x, "splitting the logarithm")
        .symbolic("<=", (a * (inner / y - 1) + rest) / x, _TANGENT)
        .symbolic("<=", T / E + rest / x, "by the chain above")
        .symbolic("<=", T, "by the size of x"),
    )


def quadratic_root() -> Derivation:
    root = 2 * T / (a + sqrt(a**2 + 4 * b * T))
    return _proved(
        lemmas.QUADRATIC_ROOT,
        "A quadratic is under its level up to its root",
        Chain(u * (a + sqrt(a**2 + 4 * b * T)) - 2 * T).symbolic("<=", 0, "u is at most the root"),
        Chain(a * u + b * u**2 - T)
        .symbolic("=", (u - root) * (b * u + T / root), "factorising")
        .symbolic("<=", 0, "the first factor is not positive, and the second is"),
        Chain(a * u + b * u**2).symbolic("<=", T),
    )


def quadratic() -> Derivation:
    return _proved(
        lemmas.QUADRATIC,
        "A quadratic, with no root in the answer",
        Chain(a * u + b * u**2)
        .symbolic("=", (T**2 + (a**2 + 2 * b * T) * u**2 - (a * u - T) ** 2) / (2 * T), "completing the square")
        .symbolic("<=", (T**2 + (a**2 + 2 * b * T) * u**2) / (2 * T), "a square is at least 0")
        .symbolic("<=", T, "by the size of u"),
    )


def squaring() -> Derivation:
    return _proved(
        lemmas.SQUARING,
        "Moving a root to one side, and squaring",
        Chain(u + v)
        .symbolic("=", T + (v**2 - u**2 + 2 * T * u - T**2) / (T + v - u), "the difference of two squares")
        .symbolic("<=", T, "the numerator is at most 0, and the denominator is positive"),
    )


def products() -> Derivation:
    mean = ((u + v) / 2) ** 2
    chain = Chain(u * v).symbolic("=", mean - (u - v) ** 2 / 4, "multiplying out").symbolic("<=", mean)
    return _proved(lemmas.PRODUCTS, "The geometric and the arithmetic mean", chain)


def sum_of_roots() -> Derivation:
    chain = Chain(u + v).symbolic("<=", sqrt((u + v) ** 2 + (u - v) ** 2), "adding a square under the root")
    return _proved(lemmas.SUM_OF_ROOTS, "Two terms under one root", chain.symbolic("=", sqrt(2 * (u**2 + v**2))))


def shares() -> Derivation:
    chain = Chain(u + v).symbolic("<=", s * T + (1 - s) * T, "adding the hypotheses").symbolic("=", T)
    return _proved(lemmas.SHARES, "Terms that meet their shares of a target meet it together", chain)


def unequal_powers() -> Derivation:
    return _proved(
        lemmas.UNEQUAL_POWERS,
        "Beyond any point, a faster decaying power is at most a multiple of a slower one",
        Chain(log(y)).symbolic("<=", log(x), "y is at most x"),
        Chain(log(c / x**q))
        .symbolic("=", log(c) - p * log(x) - (q - p) * log(x), "splitting the logarithm")
        .symbolic("<=", log(c) - p * log(x) - (q - p) * log(y), "p is at most q"),
        Chain(c / x**q).symbolic("<=", lemmas.UNEQUAL_POWERS.statement.rhs, "taking exponentials"),
    )


def tangent_through_origin() -> Derivation:
    chain = Chain(log(u)).symbolic("=", log(u / E) + 1, "splitting the logarithm").symbolic("<=", u / E, _TANGENT)
    return _proved(lemmas.TANGENT_THROUGH_ORIGIN, "The tangent to the logarithm through the origin", chain)


def one_minus_x() -> Derivation:
    return _proved(lemmas.ONE_MINUS_X, "1 - u ≤ exp(-u), in logarithms", Chain(u).symbolic("<=", -log(1 - u), _TANGENT))


def logarithm_near_one() -> Derivation:
    chain = Chain(u / (1 + u)).symbolic("<=", log(1 + u), f"{_TANGENT}, at z = 1/(1 + u)")
    return _proved(lemmas.LOGARITHM_NEAR_ONE, "A lower bound on ln(1 + u)", chain)


def chernoff_upper() -> Derivation:
    ratio = u * (6 + 5 * u) / (2 * (1 + u) * (3 + u))
    return _proved(
        lemmas.CHERNOFF_UPPER,
        "The exponent of the upper Chernoff bound, and of Bennett's",
        Chain(ratio).symbolic("<=", log(1 + u), _DERIVATIVES),
        Chain(u**2 / (2 + 2 * u / 3)).symbolic("=", (1 + u) * ratio - u).symbolic("<=", (1 + u) * log(1 + u) - u),
    )


def chernoff_lower() -> Derivation:
    ratio = u * (u - 2) / (2 * (1 - u))
    return _proved(
        lemmas.CHERNOFF_LOWER,
        "The exponent of the lower Chernoff bound",
        Chain(ratio).symbolic("<=", log(1 - u), _DERIVATIVES),
        Chain(u**2 / 2).symbolic("=", (1 - u) * ratio + u).symbolic("<=", (1 - u) * log(1 - u) + u),
    )


def chi_squared_upper() -> Derivation:
    return _proved(
        lemmas.CHI_SQUARED_UPPER,
        "The exponent of the upper tail of a chi-squared variable",
        Chain(log(1 + u)).symbolic("<=", u - u**2 / (2 + 2 * u), _DERIVATIVES),
        Chain(u**2 / (2 + 2 * u)).symbolic("<=", u - log(1 + u), "rearranging"),
    )


def chi_squared_lower() -> Derivation:
    return _proved(
        lemmas.CHI_SQUARED_LOWER,
        "The exponent of the lower tail of a chi-squared variable",
        Chain(log(1 - u)).symbolic("<=", -u - u**2 / 2, _DERIVATIVES),
        Chain(u**2 / 2).symbolic("<=", -u - log(1 - u), "rearranging"),
    )


def x_log_x() -> Derivation:
    kappa = E / (E - 1)
    return _proved(
        lemmas.X_LOG_X,
        "Where x ln x reaches a level, to within a factor of e/(e - 1)",
        Chain(log(c) / kappa)
        .symbolic("<=", log(c) - log(log(c) / E) - 1, _TANGENT)
        .symbolic("<=", log(kappa * c / log(c)), "e/(e - 1) is above 1")
        .symbolic("<=", log(x), "by the size of x"),
        Chain(c)
        .symbolic("<=", x * log(c) / kappa, "by the size of x")
        .symbolic("<=", x * log(x), "by the chain above"),
    )


def x_log_x_root() -> Derivation:
    return _proved(
        lemmas.X_LOG_X_ROOT,
        "Where x ln x reaches a level: w is W(c), or more",
        Chain(exp(w)).symbolic("<=", x, "by the size of x"),
        Chain(w).symbolic("<=", log(x), "taking logarithms"),
        Chain(c)
        .symbolic("<=", w * exp(w), "by the choice of w")
        .symbolic("<=", w * x, "by the size of x")
        .symbolic("<=", x * log(x), "by the chain above"),
    )


def rounding() -> Derivation:
    return _proved(
        lemmas.ROUNDING,
        "A leading constant may be rounded up, whatever the sign of the rest",
        Chain(a * u, given=[u < 0]).symbolic("<=", x, "the left side is negative"),
        Chain(a * u, given=[u >= 0]).symbolic("=", b * u - (b - a) * u).symbolic("<=", x, "a is at most b"),
    )


def poisson() -> Derivation:
    rate, step, limit = Symbol("q", positive=True), Symbol("s", positive=True), Symbol("p", positive=True)
    budget = rate * step**2 / 2
    return Derivation(
        Le(budget, BinaryKL(rate, limit)),
        [
            Chain(1 + step + step**2 / 2).symbolic("<=", exp(step), "the first terms of its series"),
            Chain(log(1 + step + step**2 / 2)).symbolic("<=", step, "taking logarithms"),
            Chain(budget)
            .symbolic("<=", limit - rate - rate * log(limit / rate), "by the chain above")
            .symbolic("<=", rate * log(rate / limit) + (1 - rate) * log((1 - rate) / (1 - limit)), "ln z ≥ 1 - 1/z")
            .symbolic("=", BinaryKL(rate, limit), "by definition"),
        ],
        hypotheses=[Eq(limit, rate * (1 + step + step**2 / 2)), limit < 1],
        id="poisson",
        title="klInv(q, c) ≤ q + √(2qc) + c",
        note="With c = q s²/2, p is q + √(2qc) + c. The divergence rises with p, so its inverse at c is at most p.",
        verdict="holds",
    )
