"""A bound's inverse as a formula."""

from typing import Literal

import sympy

from symluck._symbolic import printable_rational, substitute, unify
from symluck._text import quoted
from symluck.engine._inputs import read_target
from symluck.engine._statement import AT_MOST_ONE
from symluck.engine.closed_form._formula import sample_complexity
from symluck.engine.rewrite import Rewriting, in_usual_symbols
from symluck.errors import DomainError
from symluck.numerics.arithmetic import exclusive
from symluck.symbols import epsilon


class ClosedForms(Rewriting):
    """The methods of `Bound` that invert it as a formula."""

    @exclusive
    def sample_complexity(self, /, form: Literal["lambert", "elementary"] = "lambert", **values: object) -> sympy.Expr:
        """A formula in epsilon such that every sample size at or above it suffices. For a risk, epsilon is at most 1.

        It is infinite where no size is known to suffice, as for epsilon <= rhat. Values, if given, are put in.

        >>> import symluck as sl
        >>> sl.bounds.vc.sample_complexity()
        -2*d*LambertW(-epsilon*(delta/4)**(1/d)*exp(-1)*log(2)/4, -1)/(epsilon*log(2))
        """
        if form not in ("lambert", "elementary"):
            raise DomainError(f'form must be "lambert" or "elementary", got {quoted(form)}.')
        size = self._sample_size()
        if size.name in values:
            raise DomainError(f"{size.name} is what is being solved for, so it takes no value.")
        target = {epsilon: printable_rational(read_target(values.pop("epsilon")))} if "epsilon" in values else {}
        given = self.subs(**values) if values else self
        parts = (given.expr, size, *given.conditions)
        expr, m, *conditions = in_usual_symbols(parts, given._symbols, size.name)
        formula = sample_complexity(expr, conditions, m, form == "elementary", self.quantity in AT_MOST_ONE)
        return unify(substitute(formula, target) if target else formula, given._symbols)
