"""One bound at one set of numbers: its value, or the reason that it has none."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from math import ceil

from sympy import Expr

from symluck import symbols
from symluck._prover import Hypotheses
from symluck._symbolic import as_expression, integrality, relation, substitute, variables
from symluck.bounds import usual_choices
from symluck.engine import (
    ERROR_COUNT,
    ERROR_RATE,
    TARGET,
    UNREFEREED,
    Bound,
    Statement,
    absence_of_errors,
    count_of_errors,
    doubt_about,
    enclosure,
    error_parameters,
    failure_note,
    is_vacuous,
    own_meanings,
    statement_of,
    too_few_errors,
)
from symluck.errors import DomainError, SymluckError
from symluck.numerics import format_number
from symluck.numerics.arithmetic import Rounded, with_flint_lock
from symluck.report._findings import Row
from symluck.report._request import substitutions_of

Point = Mapping[str, Fraction]
# A parameter's value is a formula if it follows from a size that is still unknown.
Arguments = dict[str, Fraction | int | Expr]

ERRORS = (ERROR_COUNT, ERROR_RATE)


class _MissingValues(DomainError):
    def __init__(self, names: list[str]) -> None:
        super().__init__(f"needs {', and '.join(names)}")
        self.names = tuple(names)


@with_flint_lock
def make_row(
    label: str, bound: Bound, point: Point, errors: Collection[str], *, sample_size: bool, digits: int, planning: bool
) -> Row:
    """Evaluate or invert a bound.

    `errors` are the names that stand for training errors in the table. With `planning`, rhat is a rate to plan for, so
    rhat*m need not be an integer.
    """
    statement = statement_of(bound)
    value: Rounded | int | None = None
    missing: tuple[str, ...] = ()
    vacuous, reason = False, ""
    notes = [f"with {substitutions_of(bound)}"] if bound.substitutions else []
    try:
        _require_errors_allowed(statement, point, errors)
        if sample_size:
            value = _sample_size(bound, point, notes)
        else:
            arguments = _arguments(statement, point, None, planning, notes)
            _require_enough_errors(statement, point, arguments, None)
            value = enclosure(statement, arguments, digits).upper
            vacuous = is_vacuous(statement, value)
            notes.append(doubt_about(statement, value))
        if meaning := bound.meanings.get(symbols.nu.name):  # Like d, it means different things in the catalogue.
            notes.append(f"{symbols.nu.name} is {meaning}")
        notes.append(failure_note(statement))
    except SymluckError as error:
        reason, notes = str(error).removesuffix("."), []
        missing = error.names if isinstance(error, _MissingValues) else ()
    if bound.unrefereed:  # A row with no value is marked too, as CSV and JSON give its source.
        notes.append(UNREFEREED)
    return Row(
        bound=label,
        given=dict(point),
        value=value,
        vacuous=vacuous,
        reason=reason,
        setting=str(bound.setting),
        quantity=bound.quantity,
        meaning_of_d=meaning_of_d(bound),
        assumptions=bound.assumptions,
        notes=tuple(filter(None, notes)),
        source=bound.source,
        unrefereed=bound.unrefereed,
        missing=missing,
    )


def meaning_of_d(bound: Bound) -> str:
    """What d stands for, or "" if the bound has no d or does not say."""
    return own_meanings(statement_of(bound)).get(symbols.d.name, "")


def _given_errors(statement: Statement, point: Point, names: Collection[str] = ERRORS) -> dict[str, Fraction]:
    """The point's training errors, by name. A name that is an ordinary parameter of the bound does not count."""
    ordinary = statement.symbols.keys() - set(statement.roles.observed)
    return {name: point[name] for name in names if name in point and name not in ordinary}


def _require_errors_allowed(statement: Statement, point: Point, errors: Collection[str]) -> None:
    for name, value in _given_errors(statement, point, errors).items():
        if value and (assumption := absence_of_errors(statement)):
            raise DomainError(f"needs {assumption}, but {name} = {format_number(value)}")


def _require_enough_errors(statement: Statement, point: Point, arguments: Arguments, least_size: int | None) -> None:
    """Raise an error if `subs` has fixed the count or the rate of errors below the table's.

    They are compared at the table's size or, if `least_size` is given, at every size from that one on.
    """
    name = statement.roles.size
    if name is None or not statement.substitutions.keys() & set(ERRORS) or not (least_size or name in point):
        return
    size = statement.size if least_size else as_expression(point[name], name)
    values = {key: as_expression(value, key) for key, value in {**point, **arguments}.items()} | {name: size}
    known = Hypotheses([relation(size, ">=", least_size), integrality(size)] if least_size else [])
    for kind, value in _given_errors(statement, point).items():
        errors = as_expression(value, kind)
        if kind == ERROR_RATE:
            count = None if least_size else count_of_errors(value, point[name])
            errors = errors * size if count is None else as_expression(count, kind)
        if own := too_few_errors(statement, errors, size, values, known):
            raise DomainError(f"has {own} put in, but {kind} = {format_number(value)}")


def _arguments(statement: Statement, point: Point, unknown: str | None, planning: bool, notes: list[str]) -> Arguments:
    """The bound's parameters: those that are given, and those that follow from them."""
    found: Arguments = {name: point[name] for name in statement.symbols if name in point}
    name = statement.roles.size or ""
    size = statement.size if unknown == name else point.get(name)
    supplied: set[str | None] = {unknown}
    if size is not None:
        found |= converted_errors(statement, point, size, planning, notes)
        found |= _usual_choices(statement, {**found, name: size}, notes)
        supplied.update(usual_choices(statement))
    if missing := [name for name in statement.symbols if name not in found and name not in supplied]:
        errors = [name for name in statement.observed if name in missing and name in ERRORS]
        if errors and size is not None and not _given_errors(statement, point):
            missing = [" or ".join(ERRORS), *(name for name in missing if name not in errors)]
        raise _MissingValues(missing)
    return found


def _usual_choices(statement: Statement, known: Arguments, notes: list[str]) -> Arguments:
    """The ghost sample size and the like, where they were left out and everything that they depend on is known."""
    values = {name: as_expression(value, name) for name, value in known.items()}
    substituted = {
        name: substitute(formula, {s: values[s.name] for s in variables(formula) if s.name in values})
        for name, formula in statement.substitutions.items()
    }
    values = substituted | values
    found: Arguments = {}
    for name, (formula, description) in usual_choices(statement).items():
        if name not in known and all(symbol.name in values for symbol in variables(formula)):
            found[name] = substitute(formula, {symbol: values[symbol.name] for symbol in variables(formula)})
            notes.append(f"{name} = {description}")
    return found


def converted_errors(
    statement: Statement, point: Point, size: Fraction | Expr, planning: bool, notes: list[str]
) -> Arguments:
    """The rate of errors from their count, or the count from the rate, for a bound that takes the other one."""
    own, given, size_name = error_parameters(statement), _given_errors(statement, point), statement.size.name
    if ERROR_RATE in own and ERROR_COUNT in given:
        rate, count = own[ERROR_RATE].name, given[ERROR_COUNT]
        if rate != ERROR_RATE and rate in point:
            return {}
        if not count:
            return {rate: 0}
        notes.append(f"{rate} = {ERROR_COUNT}/{size_name}")
        return {rate: count / size}
    # A user's own Symbol named k may mean anything.
    if symbols.k in own.values() and given.keys() == {ERROR_RATE}:
        return {ERROR_COUNT: _errors_at_rate(given[ERROR_RATE], size, size_name, planning, notes)}
    return {}


def _errors_at_rate(rate: Fraction, size: Fraction | Expr, size_name: str, planning: bool, notes: list[str]) -> int:
    if rate == 0:
        return 0
    if not isinstance(size, Fraction):
        raise DomainError(
            f"needs {ERROR_COUNT}: while {size_name} is unknown, the rate {ERROR_RATE} does not fix a count of errors"
        )
    count, product = count_of_errors(rate, size), f"{ERROR_RATE}*{size_name}"
    if count is None and not planning:
        raise DomainError(f"needs {ERROR_COUNT}: {product} = {format_number(rate * size)} is not a count of errors")
    rounding = " rounded up" if planning else ""
    notes.append(f"{ERROR_COUNT} = {product}{rounding}, for the 0-1 loss")
    return ceil(rate * size) if count is None else count


def _sample_size(bound: Bound, point: Point, notes: list[str]) -> int:
    statement = statement_of(bound).sized
    arguments = _arguments(statement, point, statement.size.name, True, notes)
    formulas = {name: value for name, value in arguments.items() if isinstance(value, Expr)}
    numbers = {name: value for name, value in arguments.items() if name not in formulas}
    target = statement.roles.target
    # A table's epsilon is the target of any bound that has no such parameter. Its delta is not, if it has both.
    if TARGET in point and TARGET not in statement.symbols and (statement.is_tail or target not in point):
        target = TARGET
    if target not in point:
        raise _MissingValues([target])
    size = (bound.subs(**formulas) if formulas else bound).min_samples(**{**numbers, target: point[target]})
    _require_enough_errors(statement, point, arguments, size)
    return size
