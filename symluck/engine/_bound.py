"""`Bound`: a frozen SymPy expression that carries its conditions and its source."""

from typing import Any

from symluck._symbolic import frozen, thawed
from symluck._symbolic.printing import formula_text
from symluck._text import printable
from symluck.engine._display import statement_latex, statement_markdown
from symluck.engine._values import Evaluating
from symluck.engine.closed_form import ClosedForms
from symluck.engine.search import Searching
from symluck.errors import DomainError
from symluck.numerics.arithmetic import exclusive

_STORED_FORMAT = 1


class Bound(Evaluating, Searching, ClosedForms):
    """An upper bound as a formula, with the conditions under which it holds.

    `conditions` are SymPy relations, checked whenever numbers arrive. `assumptions` are what numbers cannot show.
    `quantity` is what is bounded; a "risk" or a "probability" of 1 or more is vacuous. Symbols are matched by name, and
    m, d, rhat and delta always have their usual ranges.

    >>> import sympy, symluck as sl
    >>> m, d, delta = sympy.symbols("m d delta")
    >>> mine = sl.Bound(sympy.sqrt(8 / m * sympy.log(4 * (2 * m) ** d / delta)), name="mine")
    >>> mine.min_samples(epsilon=0.05, d=10, delta=0.05)
    452957
    """

    def __getstate__(self) -> tuple[Any, ...]:
        formulas = frozen((self.expr, self._declared, self.parameters))
        substitutions = {name: frozen(value) for name, value in self.substitutions.items()}
        return _STORED_FORMAT, formulas, self._details() | {"substitutions": substitutions}

    @exclusive
    def __setstate__(self, state: tuple[Any, ...]) -> None:
        stored_format, formulas, details = state
        if stored_format > _STORED_FORMAT:
            raise DomainError(f"this bound was stored in format {stored_format}, by a later symluck.")
        details = details | {"substitutions": {name: thawed(x) for name, x in details["substitutions"].items()}}
        expr, declared, parameters = thawed(formulas)
        self._fill(expr, list(declared), parameters, details)

    def _latex(self, printer: Any) -> str:
        return printer._print(self.expr)

    @exclusive
    def __repr__(self) -> str:
        return f"<Bound {printable(self.name)}: {formula_text(self.expr)}>"

    @exclusive
    def _repr_latex_(self) -> str:
        return statement_latex(self)

    @exclusive
    def _repr_markdown_(self) -> str:
        return statement_markdown(self)


def _restore(*state: Any) -> Bound:
    """Open a bound that the first release stored. Those pickles name this function, so it keeps its place."""
    bound = object.__new__(Bound)
    bound.__setstate__(state)
    return bound
