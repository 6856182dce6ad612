"""Lemma 19: a union bound over strata."""

import sympy

from symluck._symbolic import as_expression, rebuilt, unify
from symluck._symbolic.printing import formula_text
from symluck._text import printable
from symluck.engine import Bound, parameter_of, parameters_of, replaced
from symluck.errors import DomainError
from symluck.numerics.arithmetic import exclusive


@exclusive
def stratify(bound: Bound, weight: object) -> Bound:
    """The bound with delta replaced by delta·weight, so that it holds in all strata at once.

    The weight is a number or a formula in (0, 1]. That the weights sum to at most 1 over the strata is yours to ensure,
    and is recorded as an assumption.

    >>> import symluck as sl
    >>> from symluck.symbols import d
    >>> sl.stratify(sl.bounds.covering, 1 / ((d + 1) * (d + 2))).expr
    4*(d + log(2*(d + 1)*(d + 2)/delta))/m
    """
    if not isinstance(bound, Bound):
        raise DomainError(f"stratify needs a Bound, got a {type(bound).__name__}.")
    delta = parameter_of(bound, "delta")
    share = unify(as_expression(weight, "weight"), parameters_of(bound))
    limits = [rebuilt(sympy.Gt, [share, sympy.S.Zero]), rebuilt(sympy.Le, [share, sympy.S.One])]
    if sympy.false in limits:
        raise DomainError(f"weight must lie in (0, 1], got {formula_text(share)}.")
    shared = bound.subs(delta=delta * share)
    weights = f"the weights {formula_text(share)} are fixed beforehand and sum to at most 1"
    return replaced(
        shared,
        *limits,
        name=f"{printable(bound.name)} (stratified)",
        assumptions=(*bound.assumptions, weights),
        substitutions={name: shared.substitutions[name] for name in bound.substitutions},
    )
