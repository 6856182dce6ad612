"""One bound at one set of numbers: its value, or the reason that it has none."""

import warnings
from collections.abc import Mapping
from fractions import Fraction
from itertools import product
from math import ceil
from typing import Any

from sympy import Rational

from symluck import symbols
from symluck.engine import Bound, parameters_of, sample_size_of
from symluck.errors import DomainError, SymluckError, UnprovenWarning
from symluck.numerics import format_number
from symluck.report._findings import Row, denies_errors
from symluck.report._request import substitutions_of

# A rule that looks at m alone, as the ghost size must not depend on the errors observed.
_GHOSTS_PER_EXAMPLE = 4

Point = Mapping[str, Fraction]


def count_of_errors(rhat: Fraction, m: Fraction) -> int | None:
    """The k with k/m = rhat, if there is one. rhat may be the float nearest to k/m."""
    count = rhat * m
    nearest = round(count)
    # Beyond 2^40 errors a float's rounding is too coarse to single out one count.
    slack = count / 2**52 if nearest < 2**40 else 0
    return nearest if abs(count - nearest) <= slack else None


def make_row(label: str, bound: Bound, point: Point, *, sample_size: bool, digits: int, planning: bool) -> Row:
    """Evaluate or invert a bound. With ``planning``, rhat is a rate to plan for, so rhat*m need not be whole."""
    value, vacuous, reason = None, False, ""
    notes = [f"with {substitutions_of(bound)}"] if bound.substitutions else []
    try:
        _check_training_errors(bound, point)
        if sample_size:
            value = _sample_size(bound, point, notes)
        else:
            arguments = _arguments(bound, point, None, planning, notes)
            value = bound.evaluate(digits=digits, **arguments)
            vacuous = value >= 1 and bound.is_vacuous(digits=digits, **arguments)
    except SymluckError as error:
        reason, notes = str(error).removesuffix("."), []
    return Row(
        bound=label,
        given=dict(point),
        value=value,
        vacuous=vacuous,
        reason=reason,
        setting=bound.setting,
        quantity=bound.quantity,
        meaning_of_d=meaning_of_d(bound),
        assumptions=bound.assumptions,
        notes=tuple(notes),
        source=bound.source,
    )


def meaning_of_d(bound: Bound) -> str:
    """What d stands for, or nothing if the bound has no d or does not say."""
    meaning = bound.meanings.get("d", "")
    return "" if meaning == symbols.USAGE["d"].meaning else meaning


def _check_training_errors(bound: Bound, point: Point) -> None:
    if assumption := denies_errors(bound.assumptions):
        for name in ("k", "rhat"):
            if point.get(name):
                raise DomainError(f"needs {assumption}, but {name} = {format_number(point[name])}")
    # A bound that was given its own m is about another sample, with errors of its own.
    if "m" in bound.substitutions:
        return
    for own, name in product(("k", "rhat"), repeat=2):
        fixed = bound.substitutions.get(own)
        if isinstance(fixed, Rational) and name in point and _understates(own, fixed, name, point):
            raise DomainError(f"has {own} = {format_number(fixed)} put in, but {name} = {format_number(point[name])}")


def _understates(own: str, fixed: Rational, name: str, point: Point) -> bool:
    """Whether a count or rate of errors that ``subs`` has fixed is below the count or rate in the table."""
    value = Fraction(fixed.p, fixed.q)
    if own == name or value == 0:
        return value < point[name]
    if "m" not in point:
        return False
    m = point["m"]
    rate = value if own == "rhat" else point[name]
    count = count_of_errors(rate, m) or rate * m
    return count < point[name] if own == "rhat" else value < count


def _arguments(bound: Bound, point: Point, unknown: str | None, planning: bool, notes: list[str]) -> dict[str, Any]:
    """The bound's parameters: those given, and those that follow from them, as formulas if m is the unknown."""
    wanted = parameters_of(bound)
    found: dict[str, Any] = {name: point[name] for name in wanted if name in point}
    m = wanted["m"] if unknown == "m" else found.get("m")
    if m is not None:
        if "rhat" in wanted and "k" in point:
            found["rhat"] = point["k"] / m if point["k"] else 0
            notes += ["rhat = k/m"] * bool(point["k"])
        # A user's own Symbol named k or g may mean anything.
        if symbols.k in bound.parameters and "k" not in point and "rhat" in point:
            found["k"] = _errors_at_rate(point["rhat"], m, planning, notes)
        if symbols.g in bound.parameters and "g" not in point and bound.setting:
            found["g"] = _GHOSTS_PER_EXAMPLE * m
            notes.append(f"g = {_GHOSTS_PER_EXAMPLE}m")
    if missing := [name for name in wanted if name not in found and name != unknown]:
        either = m is not None and not {"k", "rhat"} & set(point)
        first = ["k or rhat"] if either and {"k", "rhat"} & set(missing) else []
        names = first + [name for name in missing if not (first and name in ("k", "rhat"))]
        raise DomainError(f"needs {', and '.join(names)}")
    return found


def _errors_at_rate(rhat: Fraction, m: object, planning: bool, notes: list[str]) -> int:
    if rhat == 0:
        return 0
    if not isinstance(m, Fraction):
        raise DomainError("needs k: while m is unknown, the rate rhat does not fix a count of errors")
    count = count_of_errors(rhat, m)
    if count is None and not planning:
        raise DomainError(f"needs k: rhat*m = {format_number(rhat * m)} is not a count of errors")
    notes.append("k = rhat*m" + " rounded up" * planning + ", for the 0-1 loss")
    return ceil(rhat * m) if count is None else count


def _sample_size(bound: Bound, point: Point, notes: list[str]) -> int:
    arguments = _arguments(bound, point, sample_size_of(bound).name, True, notes)
    formulas = {name: value for name, value in arguments.items() if not isinstance(value, int | Fraction)}
    numbers = {name: value for name, value in arguments.items() if name not in formulas}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UnprovenWarning)
        size = (bound.subs(**formulas) if formulas else bound).min_samples(**{**numbers, "epsilon": point["epsilon"]})
    for warning in caught:
        if issubclass(warning.category, UnprovenWarning):
            notes.append("not proven for every larger m")
        else:
            warnings.warn_explicit(warning.message, warning.category, warning.filename, warning.lineno)
    return size
