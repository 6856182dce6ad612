"""New bounds and formulas from a bound."""

from typing import Any, Self

import sympy

from symluck._prover import Signs
from symluck._symbolic import substitute, unify
from symluck.engine._inputs import with_values
from symluck.engine._statement import Statement
from symluck.engine.rewrite._asymptotic import leading_term
from symluck.engine.rewrite._relax import Relaxation, resolved
from symluck.engine.rewrite._transforms import (
    as_pairs,
    conditions_after,
    derivative,
    in_usual_symbols,
    order_of_derivative,
    rationals,
    read_replacements,
    simplified,
)
from symluck.errors import DomainError
from symluck.numerics.arithmetic import exclusive
from symluck.numerics.evaluator import symbol_name


class Rewriting(Statement):
    """The methods of `Bound` that make another formula from it."""

    @exclusive
    def subs(self, /, *replacements: Any, **values: object) -> Self:
        """The bound with numbers or expressions put in for parameters, all at once. The conditions follow along.

        >>> import symluck as sl
        >>> from symluck.symbols import m
        >>> sl.bounds.covering.subs(d=50, delta=1 / m).expr
        4*(log(2*m) + 50)/m
        """
        given = {self._symbol(key): value for key, value in (*as_pairs(replacements), *values.items())}
        new = read_replacements(given, self._symbols, self._wholes)
        relations = conditions_after(self._checks, new)
        expr = substitute(self.expr, new)
        if expr.has(sympy.zoo, sympy.nan):
            raise with_values(DomainError("the expression divides by zero."), rationals(new))
        earlier = {name: substitute(value, new) for name, value in self.substitutions.items()}
        kept = [symbol for symbol in self.parameters if symbol not in new]
        record = {symbol_name(symbol): value for symbol, value in new.items()} | earlier
        return self._with(expr, relations, [*kept, *new.values()], substitutions=record)

    @exclusive
    def simplify(self) -> Self:
        """The same bound, with its formula simplified."""
        return self._with(simplified(self.expr), self._declared, self.parameters)

    @exclusive
    def relax(self) -> Self:
        """An elementary bound that is never smaller, with the conditions of the steps that led to it.

        >>> import symluck as sl
        >>> relaxed = sl.lemmas.growth_function.relax()
        >>> relaxed.expr, relaxed.conditions[-2:]
        ((E*m/d)**d, (1 <= d, d <= m))
        """
        expr, *conditions = in_usual_symbols((self.expr, *self.conditions), self._symbols)
        relaxation = Relaxation(Signs(conditions))
        steps = list(relaxation.steps(expr))
        if not steps:
            return self
        relaxed = unify(resolved(steps[-1][0].after, relaxation.signs), self._symbols)
        needs = [*self._declared, *relaxation.needs]
        return self._with(relaxed, needs, self.parameters, name=f"{self.name} (relaxed)")

    @exclusive
    def diff(self, /, *variables: object, **options: object) -> sympy.Expr:
        """A derivative, with ceilings dropped and BinomialSum continued. As in SymPy, ``diff("m", 2)`` is the second.

        >>> import symluck as sl
        >>> sl.bounds.covering.diff("d")
        4/m
        """
        if options.keys() - {"evaluate"}:
            raise DomainError("diff takes the names of parameters, not values; put those into subs or sl.evaluate.")
        order = order_of_derivative(variables, self._symbol)
        expr, *order = in_usual_symbols((self.expr, *order), self._symbols)
        return unify(derivative(expr, order), self._symbols)

    @exclusive
    def asymptotic(self, variable: object = "m") -> sympy.Expr:
        """The leading term as a parameter grows. A finite limit is kept beside the leading term of the rest.

        >>> import symluck as sl
        >>> sl.bounds.vc.asymptotic("m")
        2*d*log(m)/(m*log(2))
        """
        symbol = self._symbol(variable)
        others = (condition for condition in self.conditions if symbol not in condition.free_symbols)
        expr, large, *known = in_usual_symbols((self.expr, symbol, *others), self._symbols, symbol_name(symbol))
        return unify(leading_term(expr, large, Signs(known)), self._symbols)
