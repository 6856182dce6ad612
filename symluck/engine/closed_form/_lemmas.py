"""The statements of the lemmas that the solver applies. `symluck.results` has their proofs, under the same ids."""

from typing import Any, NamedTuple

from sympy import E, Ge, Gt, Le, Symbol, log, sqrt

from symluck._symbolic import substitute

a, b, c, p, q, s, u, v, w, x, y, T = (Symbol(name, real=True) for name in "abcpqsuvwxyT")


class Lemma(NamedTuple):
    """A statement under some hypotheses. The last of them is the one that the solver goes on to meet."""

    id: str
    statement: Any
    hypotheses: tuple[Any, ...]

    def __call__(self, **values: Any) -> "Citation":
        return Citation(self, values)


class Citation(NamedTuple):
    """A lemma with values for its symbols."""

    lemma: Lemma
    values: dict[str, Any]

    def _filled(self, formula: Any) -> Any:
        return substitute(formula, {s: self.values[s.name] for s in formula.free_symbols}, as_written=True)

    @property
    def goal(self) -> Any:
        return self._filled(self.lemma.hypotheses[-1])

    @property
    def bound(self) -> Any:
        return self._filled(self.lemma.statement.rhs)


def _lemma(name: str, small: Any, large: Any, *hypotheses: Any, positive: tuple[Any, ...] = ()) -> Lemma:
    return Lemma(name, Le(small, large), (*(Gt(one, 0) for one in positive), *hypotheses))


_LINE, _KAPPA = (a * log(x) + b) / x, E / (E - 1)

TANGENT = _lemma("tangent", _LINE, T, Ge(x, _KAPPA * (a * log(a / T) + b) / T), positive=(a, x, T))
LAMBERT = _lemma("lambert", _LINE, T, w >= 1, w - log(w) >= b / a + log(a / T), x >= a * w / T, positive=(a, x, T))
LAMBERT_FALLING = _lemma(
    "lambert-falling", (b - a * log(x)) / x, T, w + log(w) >= b / a - log(a / T), x >= a * w / T, positive=(a, w, x, T)
)
ITERATED_LOGARITHM = _lemma(
    "iterated-logarithm",
    (a * log(s * log(x) + c) + b) / x,
    T,
    s * log(x) + c > 0,
    y >= s,
    y >= s * log(a / T) + c,
    x >= _KAPPA * (a * log(y) + b) / T,
    positive=(a, s, x, T),
)
QUADRATIC_ROOT = _lemma(
    "quadratic-root", a * u + b * u**2, T, a >= 0, u >= 0, u <= 2 * T / (a + sqrt(a**2 + 4 * b * T)), positive=(b, T)
)
QUADRATIC = _lemma("quadratic", a * u + b * u**2, T, u**2 <= T**2 / (a**2 + 2 * b * T), positive=(b, T))
SQUARING = _lemma("squaring", u + v, T, u >= 0, v >= u, v**2 - u**2 + 2 * T * u <= T**2, positive=(T,))
PRODUCTS = _lemma("products", u * v, ((u + v) / 2) ** 2)
SUM_OF_ROOTS = _lemma("sum-of-roots", u + v, sqrt(2 * (u**2 + v**2)))
SHARES = _lemma("shares", u + v, T, u <= s * T, v <= (1 - s) * T)
UNEQUAL_POWERS = _lemma("unequal-powers", c / x**q, c * y ** (p - q) / x**p, p <= q, x >= y, positive=(c, y))
ROUNDING = _lemma("rounding", a * u, x, a <= b, b * u <= x, positive=(a, x))
