"""The statements of the lemmas that the solver applies. `symluck.results` has their proofs, under the same ids."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any, NamedTuple

from sympy import E, Ge, Gt, Le, Symbol, log, sqrt

from symluck._symbolic import substitute

a, b, c, p, q, s, u, v, w, x, y, T = (Symbol(name, real=True) for name in "abcpqsuvwxyT")


class Lemma:
    """That one formula is at most another, under some hypotheses. The solver goes on to meet the last of them.

    `written` gives the two formulas and the hypotheses. It is called on first use, which keeps the import quick.
    """

    def __init__(self, name: str, written: Callable[[], tuple[Any, ...]], positive: tuple[Any, ...] = ()) -> None:
        self.id, self._written, self._positive = name, cache(written), positive

    @cached_property
    def statement(self) -> Any:
        return Le(*self._written()[:2])

    @cached_property
    def hypotheses(self) -> tuple[Any, ...]:
        return (*(Gt(one, 0) for one in self._positive), *self._written()[2:])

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


def _line() -> Any:
    return (a * log(x) + b) / x


def _kappa() -> Any:
    return E / (E - 1)


TANGENT = Lemma("tangent", lambda: (_line(), T, Ge(x, _kappa() * (a * log(a / T) + b) / T)), (a, x, T))
LAMBERT = Lemma("lambert", lambda: (_line(), T, w >= 1, w - log(w) >= b / a + log(a / T), x >= a * w / T), (a, x, T))
LAMBERT_FALLING = Lemma(
    "lambert-falling", lambda: ((b - a * log(x)) / x, T, w + log(w) >= b / a - log(a / T), x >= a * w / T), (a, w, x, T)
)
ITERATED_LOGARITHM = Lemma(
    "iterated-logarithm",
    lambda: (
        (a * log(s * log(x) + c) + b) / x,
        T,
        s * log(x) + c > 0,
        y >= s,
        y >= s * log(a / T) + c,
        x >= _kappa() * (a * log(y) + b) / T,
    ),
    (a, s, x, T),
)
QUADRATIC_ROOT = Lemma(
    "quadratic-root", lambda: (a * u + b * u**2, T, a >= 0, u >= 0, u <= 2 * T / (a + sqrt(a**2 + 4 * b * T))), (b, T)
)
QUADRATIC = Lemma("quadratic", lambda: (a * u + b * u**2, T, u**2 <= T**2 / (a**2 + 2 * b * T)), (b, T))
SQUARING = Lemma("squaring", lambda: (u + v, T, u >= 0, v >= u, v**2 - u**2 + 2 * T * u <= T**2), (T,))
PRODUCTS = Lemma("products", lambda: (u * v, ((u + v) / 2) ** 2))
SUM_OF_ROOTS = Lemma("sum-of-roots", lambda: (u + v, sqrt(2 * (u**2 + v**2))))
SHARES = Lemma("shares", lambda: (u + v, T, u <= s * T, v <= (1 - s) * T))
UNEQUAL_POWERS = Lemma("unequal-powers", lambda: (c / x**q, c * y ** (p - q) / x**p, p <= q, x >= y), (c, y))
ROUNDING = Lemma("rounding", lambda: (a * u, x, a <= b, b * u <= x), (a, x))
