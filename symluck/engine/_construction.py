"""Making a statement from the arguments of `Bound`."""

from __future__ import annotations  # an annotation must not load the parser

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

import sympy
from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from symluck._prover import Hypotheses
from symluck._symbolic import (
    Range,
    as_formula,
    integrality,
    name_of,
    parsing,
    range_of,
    substitute,
    symbols_by_name,
    variables,
)
from symluck._text import printable, unknown_parameter
from symluck.engine._parse import default_context, signed_symbols, stated_conditions, with_signs
from symluck.engine._roles import DEVIATIONS, ERROR_RATE, FAILURE, SIZES, TARGET, Roles, first_present
from symluck.engine._statement import PROBABILITY, RISK, Statement
from symluck.errors import DomainError
from symluck.functions import BinomialSum


class AmbiguousTarget(DomainError):
    """A text has both epsilon and delta, and no keyword says which of them is its target."""


@dataclass(frozen=True)
class RoleRequest:
    """The keywords of `Bound` that assign roles, as the user gave them. None leaves a role to its default."""

    size: object = None
    target: object = None
    failure: object = None
    observed: object = None
    quantity: str | None = None


@dataclass(frozen=True)
class Description:
    """The keywords of `Bound` that describe it, as the user gave them."""

    name: str | None = None
    assumptions: Iterable[str] | str = ()
    source: str = ""
    setting: str = ""
    meanings: Mapping[str, str] | None = None
    unrefereed: bool = False


def new_statement(expr: object, conditions: object, request: RoleRequest, description: Description) -> Statement:
    """The statement for text or a SymPy expression, or for another statement with further conditions and details."""
    if request.quantity is not None:
        _require_text(request.quantity, "quantity")
    if isinstance(expr, str):
        base, stated, request = _from_text(expr, conditions, request, description)
    else:
        base = _described(expr if isinstance(expr, Statement) else Statement(as_formula(expr, "a bound")), description)
        known = symbols_by_name([*base.parameters, base.formula])
        stated = [*base.conditions, *stated_conditions(conditions, known, lambda: _context(request)).relations]
    roles = _roles(base, request, symbols_by_name([*base.parameters, base.formula, *stated]))
    if request.size is None and (isinstance(expr, sympy.Basic) or base.roles.size_keeps_own_range):
        roles = replace(roles, size_keeps_own_range=roles.size in SIZES[1:])
    formula, counts = _with_binomial_sums(base.formula, base.ranges, roles)
    quantity = request.quantity or base.quantity
    statement = replace(base, quantity=quantity).with_formula(formula, [*stated, *counts], roles=roles)
    if isinstance(expr, Statement) and (quantity, roles.failure) == (base.quantity, base.roles.failure):
        return replace(statement, provenance=base.provenance)
    return replace(statement, failure_probability=None if statement.is_tail else statement.symbols.get(roles.failure))


def _context(request: RoleRequest) -> parsing.Context:
    """What the keywords tell about a bound's text before it is read."""
    keywords = {"size": request.size, "target": request.target, "failure": request.failure}
    given = {role: role_name(spelling, role) for role, spelling in keywords.items() if spelling is not None}
    observed = [] if request.observed is None else listed_names(request.observed)
    usual = default_context()
    return replace(
        usual,
        sizes=(given["size"],) if "size" in given else usual.sizes,
        target=given.get("target", usual.target),
        failure=given.get("failure", usual.failure),
        declared=frozenset([*given.values(), *(role_name(name, "observed") for name in observed)]),
        is_bound=True,
    )


def _from_text(
    text: str, conditions: object, request: RoleRequest, description: Description
) -> tuple[Statement, list[Boolean], RoleRequest]:
    """A statement with the formula and the ranges, the conditions to add to it, and the roles that the text implies."""
    context = _context(request)
    written = parsing.parse_bound(text, context)
    known = symbols_by_name([written.formula])
    stated = stated_conditions(conditions, known, lambda: context, written.conditions)
    symbols = symbols_by_name([written.formula, *stated.relations])
    base = Statement(written.formula, roles=Roles(observed=(ERROR_RATE,)), left_side=written.left_side)
    base, request = _described(base, description), _with_implied_roles(request, written, symbols)
    for name in sorted(stated.real - symbols.keys()):
        raise unknown_parameter(base.name, name, symbols)
    roles = _roles(base, request, symbols)
    symbols = signed_symbols(symbols, stated, roles)
    formula, relations = with_signs(written.formula, stated.relations, symbols)
    # Only a role gives a letter its usual range and meaning: the k of a text need not count errors.
    usual = [name for name in (SIZES[0], FAILURE, ERROR_RATE) if not roles.is_displaced(name)]
    ranges = {name: range_of(symbol, by_name=False) for name, symbol in symbols.items() if name not in usual}
    return replace(base, formula=formula, parameters=tuple(symbols.values()), ranges=ranges), relations, request


def _with_implied_roles(
    request: RoleRequest, written: parsing.WrittenBound, parameters: Collection[str]
) -> RoleRequest:
    """A formula in epsilon is a tail, as textbooks write one, and so is a bound on P(X > t)."""
    if request.quantity is not None:
        return request
    names = symbols_by_name([written.formula])
    is_declared = request.target is not None or request.failure is not None
    if written.event and request.failure is None and FAILURE not in names:
        return replace(request, quantity=PROBABILITY)
    if FAILURE in written.event and TARGET not in names and not is_declared:  # here delta is the deviation
        return replace(request, quantity=PROBABILITY, target=TARGET)
    if is_declared:
        return request
    if TARGET not in names:  # a condition may still limit the target
        return replace(request, target=TARGET) if TARGET in parameters else request
    if FAILURE in names:
        raise AmbiguousTarget(
            f"the formula has both {TARGET} and {FAILURE}, so say what they are. If {TARGET} is the target and occurs "
            f'in its own bound, pass quantity="risk". If it is an ordinary parameter, name another target, as in '
            f'target="alpha". If the formula is a tail, pass quantity="probability", with failure= if {FAILURE} is '
            "not its target."
        )
    return replace(request, quantity=PROBABILITY)


def _described(base: Statement, given: Description) -> Statement:
    listed = given.assumptions
    assumptions = [listed] if isinstance(listed, str) or not isinstance(listed, Iterable) else list(listed)
    if not isinstance(given.unrefereed, bool):
        raise DomainError(f"unrefereed must be True or False, got a {type(given.unrefereed).__name__}.")
    if not isinstance(given.meanings, Mapping | None):
        raise DomainError(f"meanings must map names to text, got a {type(given.meanings).__name__}.")
    meanings = {str(name): _require_text(text, "a meaning") for name, text in (given.meanings or {}).items()}
    return replace(
        base,
        name=base.name if given.name is None else _require_text(given.name, "name"),
        assumptions=tuple(
            dict.fromkeys([*base.assumptions, *(_require_text(x, "an assumption") for x in assumptions)])
        ),
        source=_require_text(given.source, "source") or base.source,
        setting=_require_text(given.setting, "setting") or base.setting,
        meanings={**base.meanings, **meanings},
        unrefereed=given.unrefereed or base.unrefereed,
    )


def _require_text(value: object, role: str) -> str:
    if not isinstance(value, str):
        raise DomainError(f"{role} must be text, got a {type(value).__name__}.")
    return str(value)


def _roles(base: Statement, request: RoleRequest, names: Collection[str]) -> Roles:
    """The roles that are asked for, and for the rest those of the base statement or the defaults."""

    def parameter(spelling: object, role: str) -> str:
        name = role_name(spelling, role, names)
        if name not in names:
            raise DomainError(f"{role}= must name a parameter, but {unknown_parameter(base.name, name, names)}")
        return name

    inherited, quantity = base.roles, request.quantity or base.quantity
    if (quantity == PROBABILITY) != base.is_tail:
        inherited = replace(inherited, target=inherited.failure if quantity == PROBABILITY else TARGET)
    size = (inherited.size or first_present(SIZES, names)) if request.size is None else parameter(request.size, "size")
    target = inherited.target if request.target is None else role_name(request.target, "target", names)
    if quantity == PROBABILITY:
        target = failure = _tail_target(request, target, names)
    else:
        failure = inherited.failure if request.failure is None else parameter(request.failure, "failure")
    if request.failure is None and quantity != PROBABILITY and failure in (size, target):
        failure = ""  # the default name has another role, so no parameter is the failure probability
    if request.observed is None:
        observed = tuple(name for name in inherited.observed if name not in (size, target, failure))
    else:
        observed = tuple(parameter(name, "observed") for name in listed_names(request.observed))
    _require_distinct(size, target, None if quantity == PROBABILITY else failure, observed)

    is_declared = any(keyword is not None for keyword in (request.target, request.failure, request.quantity))
    was_settled = target in base.symbols and not inherited.target_is_ambiguous
    others = [name for name in names if name not in (size, target, *observed)]
    return Roles(
        size,
        target,
        failure,
        observed,
        deviation=inherited.deviation or first_present(DEVIATIONS, others),
        target_at_most_one=quantity in (RISK, PROBABILITY) if request.quantity else inherited.target_at_most_one,
        target_is_ambiguous=target in names and not (is_declared or was_settled),
    )


def _tail_target(request: RoleRequest, target: str, names: Collection[str]) -> str:
    """A tail's target is its failure probability, so either keyword names it."""
    failure = target if request.failure is None else role_name(request.failure, "failure", names)
    if request.target is not None and failure != target:
        raise DomainError("a tail's target is its failure probability, so give just one of target= and failure=.")
    return failure


def _require_distinct(size: str | None, target: str, failure: str | None, observed: Iterable[str]) -> None:
    holders = [("the size", size), ("the target", target), ("the failure probability", failure)]
    roles: dict[str, str] = {}
    for role, name in (*holders, *(("observed", name) for name in observed)):
        if name is not None and roles.setdefault(name, role) != role:
            raise DomainError(
                f"{printable(name)} cannot be both {roles[name]} and {role}. Name each with size=, target=, failure= "
                "and observed=."
            )


def role_name(spelling: object, role: str, names: Collection[str] = ()) -> str:
    """The name in a keyword such as size=, which may be a Symbol or any spelling of one."""
    if isinstance(spelling, Symbol):
        return spelling.name
    text = _require_text(spelling, role)
    name = name_of(text, names)
    if name in names or name.isidentifier():
        return name
    symbol = parsing.parse_formula(text, default_context(), f"{role}=")
    if not isinstance(symbol, Symbol):
        raise DomainError(f"{role}= must be the name of a symbol, got {printable(repr(text))}.")
    return name_of(symbol.name, names)


def listed_names(names: object) -> list[object]:
    """One name, several in a list, or several separated by commas."""
    if isinstance(names, str):
        return [name.strip() for name in re.split(r",(?![^({]*[)}])", names) if name.strip()]
    return list(names) if isinstance(names, Iterable) else [names]


def _with_binomial_sums(formula: Expr, ranges: Mapping[str, Range], roles: Roles) -> tuple[Expr, list[Boolean]]:
    """Each written-out sum of C(n, i) over an integer n as a BinomialSum, and the conditions that keep it the same."""
    sums: dict[Expr, Expr] = {}
    conditions: list[Boolean] = []
    for total in formula.atoms(sympy.Sum):
        if len(total.limits) > 1 or not isinstance(total.function, sympy.binomial):
            continue
        (index, first, last), (n, chosen) = total.limits[0], total.function.args
        if chosen != index or first != 0 or last.is_finite is False or n.has(index):
            continue
        within = {x: roles.range_of(x.name) or ranges.get(x.name) or roles.own_range(x) for x in variables(n)}
        known = Hypotheses(one for symbol in within for one in within[symbol].relations(symbol))
        if last.free_symbols <= formula.free_symbols and known.is_integer(n) and known.nonnegative(n):
            sums[total] = BinomialSum(n, last)
            if not last.is_integer:
                conditions.append(integrality(last))
    return (substitute(formula, sums) if sums else formula), conditions
