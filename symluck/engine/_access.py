"""What other packages need of a bound beyond its public members."""

from typing import Any, TypeVar

import sympy
from sympy.logic.boolalg import Boolean

from symluck.engine._inputs import Inputs
from symluck.engine._record import Step
from symluck.engine._statement import AT_MOST_ONE, Statement
from symluck.numerics.evaluator import Evaluation

_Bound = TypeVar("_Bound", bound=Statement)


def parameters_of(bound: Statement) -> dict[str, sympy.Symbol]:
    """Its parameters by name."""
    return dict(bound._symbols)


def parameter_of(bound: Statement, name: object) -> sympy.Symbol:
    """One parameter, or an error that suggests the nearest name."""
    return bound._symbol(name)


def sample_size_of(bound: Statement) -> sympy.Symbol:
    """The parameter that `min_samples` solves for."""
    return bound._sample_size(bound._target)


def stated_conditions(bound: Statement) -> tuple[Boolean, ...]:
    """Its conditions, without the ranges that its symbols have of themselves."""
    return bound._declared


def replaced(bound: _Bound, *conditions: Boolean, **details: Any) -> _Bound:
    """The same formula with further conditions, and with another name, assumptions or other details."""
    return bound._with(bound.expr, [*conditions, *bound._declared], bound.parameters, **details)


def last_step(bound: Statement) -> Step | None:
    """The operation that made it, unless it was declared or comes from a pickle that has no record."""
    return bound._step


def says_nothing(bound: Statement, value: Any) -> bool:
    """Whether a value of the bound is vacuous."""
    return bound.quantity in AT_MOST_ONE and bool(value >= 1)


def checked(bound: Statement, inputs: Inputs) -> Evaluation:
    """An evaluation at some of its parameters, which meet every condition that they decide."""
    return bound._checked(inputs, (check for check in bound._checks if check.node.free <= inputs.keys()))
