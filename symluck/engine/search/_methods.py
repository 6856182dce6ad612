"""A bound's inverse at given numbers."""

from collections.abc import Mapping
from functools import cached_property
from typing import NoReturn

import mpmath
import sympy

from symluck._text import printable
from symluck.engine._inputs import read_target, read_values
from symluck.engine._statement import Statement
from symluck.engine.search._domain import Constraint, constraints_on, domain_of
from symluck.engine.search._inversion import Answer, Inversion
from symluck.engine.search._search import Search
from symluck.errors import DomainError, UnprovenWarning, warn_caller
from symluck.numerics.arithmetic import exclusive, read_digits, result_bits, working
from symluck.numerics.evaluator import symbol_name


class Searching(Statement):
    """The methods of `Bound` that search for a value of one parameter."""

    @cached_property
    def _constraints(self) -> dict[str, list[Constraint]]:
        return {}

    def _inversion(self, symbol: sympy.Symbol, values: Mapping[str, object], digits: int) -> Inversion:
        name = symbol_name(symbol)
        self._require_free_target()
        if name in values:
            raise DomainError(f"{printable(name)} is what is being solved for, so it takes no value.")
        names = [self._target, *(other for other in self._symbols if other != name)]
        inputs = read_values(self.name, values, names, self._wholes)
        target = read_target(values[self._target], self._target)
        del inputs[self._target]
        with working(64):
            fixed = self._checked(inputs, (check for check in self._checks if name not in check.node.free))
        if name not in self._constraints:
            self._constraints[name] = constraints_on(symbol, self._checks, self.expr)
        domain = domain_of(name, self._constraints[name], fixed, result_bits(digits))
        search = Search(self._node, domain.guards, name, fixed, target, domain.grid)
        return Inversion(printable(self.name), search, domain, digits, self._target)

    def _warned(self, answer: Answer, symbol: sympy.Symbol) -> int | mpmath.mpf:
        if not answer.proven:
            name = printable(symbol_name(symbol))
            warn_caller(
                UnprovenWarning(
                    f"{printable(self.name)} meets its target at the {name} returned, and at every other point tried "
                    f"on that side, but symluck could not prove that it stays there. Evaluate it at the {name} that "
                    f"you use, or limit {name} by a condition."
                )
            )
        return answer.value

    @exclusive
    def min_samples(self, /, *unnamed: NoReturn, **values: object) -> int:
        """The least sample size from which the bound stays at or under `epsilon`, exactly.

        It warns with `UnprovenWarning` if "stays" cannot be proven.

        >>> import symluck as sl
        >>> sl.bounds.sparsity.min_samples(epsilon=0.15, d=50, delta=0.05)
        6507
        """
        self._refuse_unnamed(unnamed)
        return self._warned(search_for(self, values), self._sample_size())

    @exclusive
    def solve(self, variable: object, /, *, digits: int = 15, **values: object) -> int | mpmath.mpf:
        """The extreme value of a parameter that still meets `epsilon`: an int, or an mpf on the safe side.

        >>> import symluck as sl
        >>> sl.bounds.vc.solve("d", epsilon=0.1, m=10**5, delta=0.05)
        495
        """
        symbol = self._symbol(variable)
        return self._warned(search_for(self, values, symbol, digits), symbol)


@exclusive
def search_for(bound: Searching, values: Mapping[str, object], variable: object = None, digits: int = 15) -> Answer:
    """What `min_samples` gives, or `solve` if a variable is named, with whether it is proven and with no warning.

    It raises `NeverMet` if there is proven to be no answer, and a plain `NoSolution` if none was found.
    """
    if variable is None:
        return bound._counted._inversion(bound._sample_size(), values, digits).sample_size()
    symbol = bound._symbol(variable)
    inversion = bound._inversion(symbol, values, read_digits(digits))
    return inversion.sample_size() if symbol.name == "m" else inversion.extreme()
