"""Reading what a user asked for: which bounds, and at what numbers. A mistake here is an error, not a row."""

from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from functools import cache
from math import lcm
from typing import Any

from sympy import Expr, Symbol

from symluck import symbols
from symluck._symbolic import divisibility
from symluck._symbolic.printing import formula_text
from symluck._text import printable, quoted, suggestion
from symluck.bounds import BEST_KNOWN, by_name, catalogue
from symluck.engine import Bound
from symluck.errors import DomainError
from symluck.numerics.arithmetic import read_rational
from symluck.report._findings import grouped

Selection = str | Bound | Iterable[str | Bound] | Mapping[str, str | Bound] | None


def select(bounds: Selection) -> dict[str, Bound]:
    """The bounds by their labels, which are distinct."""
    if bounds is None:
        everything = grouped(catalogue.values(), lambda bound: str(bound.setting))
        bounds = [bound for setting in dict.fromkeys([*BEST_KNOWN, *everything]) for bound in everything[setting]]
    if isinstance(bounds, Mapping):
        named = [(str(label), _look_up(bound)) for label, bound in bounds.items()]
    else:
        listed = [bounds] if isinstance(bounds, str | Bound) or not isinstance(bounds, Iterable) else bounds
        found = list(map(_look_up, listed))
        names = [bound.name for bound in found]
        named = [(_spelt_out(bound) if names.count(bound.name) > 1 else bound.name, bound) for bound in found]
    if not named:
        raise DomainError("the list of bounds is empty. Leave it out to compare the whole catalogue.")
    selected: dict[str, Bound] = {}
    for name, bound in named:
        label, count = name, 1
        while label in selected:
            count += 1
            label = f"{name} ({count})"
        selected[label] = bound
    return selected


def _look_up(bound: object) -> Bound:
    if isinstance(bound, Bound):
        return bound
    if not isinstance(bound, str):
        raise DomainError(f"expected a bound's name or a Bound, got {quoted(bound)}. Wrap a formula in symluck.Bound.")
    return by_name[bound]


def _spelt_out(bound: Bound) -> str:
    return f"{bound.name} ({substitutions_of(bound)})" if bound.substitutions else bound.name


def substitutions_of(bound: Bound) -> str:
    """What ``subs`` has put into a bound, as in "d = 50"."""
    return ", ".join(f"{name} = {formula_text(value)}" for name, value in bound.substitutions.items())


@cache
def _range_of(symbol: Symbol) -> Bound:
    """A bound that has only the conditions that go with the symbol itself."""
    return Bound(symbol, quantity="value")


def symbols_named(name: str, bounds: Iterable[Bound]) -> list[Symbol]:
    """What a name stands for in these bounds or, if none has it, in the catalogue."""
    known = [symbol for bound in bounds for symbol in bound.parameters]
    shared = [symbols.epsilon, *(symbol for bound in catalogue.values() for symbol in bound.parameters)]
    for candidates in (known, shared):
        if found := [symbol for symbol in dict.fromkeys(candidates) if symbol.name == name]:
            return found
    hint = suggestion(name, {symbol.name for symbol in known + shared})
    listing = printable(", ".join(sorted({symbol.name for symbol in known})))
    raise DomainError(f"no bound has a parameter named {quoted(name)}.{hint or f' These bounds take {listing}.'}")


def step_of(name: str, bounds: Collection[Bound]) -> int:
    """What a parameter must be a multiple of to suit every bound: 1 for a count, and 0 for a real number."""
    conditions = (c for bound in (*bounds, *map(_range_of, symbols_named(name, bounds))) for c in bound.conditions)
    rules = filter(None, map(divisibility, conditions))
    steps = [int(step) for value, step in rules if getattr(value, "name", None) == name and step.is_Integer]
    return lcm(*steps) if steps else 0


def read_values(name: str, values: Iterable[object], bounds: Collection[Bound]) -> list[Fraction]:
    """The values, exactly. One that no symbol of this name can take, such as delta=95, is refused."""
    *others, last = symbols_named(name, bounds)

    def require(symbol: Symbol, number: Any) -> None:
        _range_of(symbol).evaluate(**{name: number})

    def allows(symbol: Symbol, number: Fraction) -> bool:
        try:
            require(symbol, number)
        except DomainError:
            return False
        return True

    whole = step_of(name, bounds) > 0
    numbers = [_read(value, name, whole) for value in values]
    for number in numbers:
        if not any(allows(symbol, number) for symbol in others):
            require(last, number)
    return numbers


def _read(value: object, name: str, whole: bool) -> Fraction:
    if isinstance(value, Expr) and not value.is_Number:
        raise DomainError(f"{printable(name)} must be a plain number here. Put a formula in with bound.subs.")
    number = read_rational(value, name, whole)
    return Fraction(int(number.p), int(number.q))
