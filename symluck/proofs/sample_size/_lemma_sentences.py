"""How a proof presents each lemma that solves an inequality: its one-line argument, in the letters of the lemma."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from sympy import E, Expr, Symbol, log

from symluck._symbolic import Relation, relation
from symluck.engine.rules import lemmas

a, b, c, s, u, v, w, x, y, T = (getattr(lemmas, name) for name in "abcsuvwxyT")
# The variable of an inequality that holds for all positive values.
z = Symbol("z", positive=True)


class Wording(NamedTuple):
    """The sentences that follow the lemma's statement. Part 0 is what is left to show, and the others are given here.

    Attributes
    ----------
    is_in_letters
        Whether what is left to show is written as the lemma's last hypothesis, and not as the solver's next goal.
    """

    templates: tuple[str, ...]
    parts: tuple[Relation, ...]
    is_in_letters: bool = True


def _at_most(left: Expr, right: Expr) -> Relation:
    return relation(left, "<=", right)


def _tangent() -> Wording:
    return Wording(
        ("Since {1} for all {2}, taking {3} gives {4}.", "So the inequality holds whenever {0}."),
        (
            _at_most(log(z), z / E),
            relation(z, ">", 0),
            relation(z, "==", T * x / a),
            _at_most(a * log(x), T * x / E + a * log(a / T)),
        ),
    )


def _lambert() -> Wording:
    return Wording(
        (
            "By the definition of Lambert's function, {1} and {2}.",
            "Since {3} for all {4}, taking {5} gives {6}.",
            "So the inequality holds whenever {0}.",
        ),
        (
            *lemmas.LAMBERT.hypotheses[-3:-1],
            _at_most(log(z), z - 1),
            relation(z, ">", 0),
            relation(z, "==", T * x / (a * w)),
            _at_most(a * log(x) + b, T * x / w + a * w - a),
        ),
    )


def _lambert_falling() -> Wording:
    return Wording(
        (
            "By the definition of Lambert's function, {1}, and so {2}.",
            "The numerator is decreasing, so the inequality holds whenever {0}.",
        ),
        (lemmas.LAMBERT_FALLING.hypotheses[-2], _at_most(b - a * log(a * w / T), a * w)),
    )


def _iterated_logarithm() -> Wording:
    return Wording(
        (
            "Note that {1} and {2}.",
            "Since {3} for all {4}, taking {5} gives {6}.",
            "Since {7} for all {4}, it follows that {8}.",
            "So the inequality holds whenever {0}.",
        ),
        (
            *lemmas.ITERATED_LOGARITHM.hypotheses[-3:-1],
            _at_most(log(z), z / E),
            relation(z, ">", 0),
            relation(z, "==", T * x / a),
            _at_most(s * log(x) + c, y * (1 + T * x / (E * a))),
            _at_most(log(1 + z), z),
            _at_most(a * log(s * log(x) + c), a * log(y) + T * x / E),
        ),
    )


def _quadratic_root() -> Wording:
    return Wording(("By the quadratic formula, this holds if {0}.",), (), is_in_letters=False)


def _quadratic() -> Wording:
    return Wording(
        ("By the inequality of the arithmetic and geometric means, {1}.", "So it is enough that {2}, that is, {0}."),
        (_at_most(a * u, T / 2 + a**2 * u**2 / (2 * T)), lemmas.QUADRATIC.hypotheses[-1]),
        is_in_letters=False,
    )


def _squaring() -> Wording:
    return Wording(
        ("Since {1}, we may square: it is enough that {2}, that is, {0}.",),
        (relation(v, ">=", u), _at_most(v**2, (T - u) ** 2)),
        is_in_letters=False,
    )


# By the id of the lemma. Any other lemma is presented by its premises alone.
WORDINGS: Mapping[str, Callable[[], Wording]] = {
    lemmas.TANGENT.id: _tangent,
    lemmas.LAMBERT.id: _lambert,
    lemmas.LAMBERT_FALLING.id: _lambert_falling,
    lemmas.ITERATED_LOGARITHM.id: _iterated_logarithm,
    lemmas.QUADRATIC_ROOT.id: _quadratic_root,
    lemmas.QUADRATIC.id: _quadratic,
    lemmas.SQUARING.id: _squaring,
}
