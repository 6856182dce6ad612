"""A bound's value at given numbers."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NoReturn

import mpmath

from symluck._symbolic import divisibility
from symluck._text import printable
from symluck.engine._access import doubt_about, says_nothing
from symluck.engine._conditions import Check
from symluck.engine._inputs import read_values, with_values
from symluck.engine._statement import Statement
from symluck.errors import DomainError, SuspectWarning, warn_caller
from symluck.numerics.arithmetic import Enclosure, exclusive, read_computed, read_digits


class Evaluating(Statement):
    """The methods of `Bound` that give its value."""

    @exclusive
    def enclose(self, /, *unnamed: NoReturn, digits: int = 15, **values: object) -> Enclosure:
        """Two numbers, right to so many significant digits, that are proven to hold the bound's value."""
        self._refuse_unnamed(unnamed)
        result = self._enclosure(digits, values)
        if doubt := doubt_about(self, result.upper):
            warn_caller(SuspectWarning(f"{printable(self.name)} is {result.upper}, but {doubt}."))
        return result

    def _enclosure(self, digits: object, values: Mapping[str, object]) -> Enclosure:
        count, inputs = read_digits(digits), read_values(self.name, values, self._symbols, self._wholes)
        evaluation = self._checked(inputs, self._checks)
        try:
            return evaluation.enclose(self._node, count)
        except DomainError as error:
            raise with_values(error, inputs) from None

    def evaluate(self, /, *unnamed: NoReturn, digits: int = 15, **values: object) -> mpmath.mpf:
        """The bound's value to so many significant digits, never below the true value."""
        return self.enclose(*unnamed, digits=digits, **values).upper

    def is_vacuous(self, /, *, digits: int = 15, **values: object) -> bool:
        """Whether the value says nothing: a risk or a probability that `evaluate` puts at 1 or more."""
        return says_nothing(self, self.evaluate(digits=digits, **values))

    def lambdify(self) -> Callable[..., mpmath.mpf]:
        """A function of keywords that gives the value as a plain mpf, correct to the caller's ``mp.dps``.

        Counts may be fractional here, so that it can be handed to `mpmath.diff` or `mpmath.findroot`.
        """
        return self._at_working_precision

    @exclusive
    def _at_working_precision(self, /, *unnamed: NoReturn, **values: object) -> mpmath.mpf:
        self._refuse_unnamed(unnamed)
        inputs: Any = read_values(self.name, values, self._symbols, (), read_computed)
        return self._checked(inputs, self._real_checks).nearest(self._node, mpmath.mp.prec)

    @cached_property
    def _real_checks(self) -> list[Check]:
        return [check for check in self._checks if not divisibility(check.relation)]


@exclusive
def value_of(bound: Evaluating, values: Mapping[str, object], digits: int = 15) -> mpmath.mpf:
    """What `evaluate` gives, with no warning. The caller asks `doubt_about` and reports that in its own way."""
    return bound._enclosure(digits, values).upper
