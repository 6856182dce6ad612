"""A bound's inverse as a formula."""

from typing import Literal

import sympy

from symluck.engine._inputs import with_target
from symluck.engine.closed_form._formula import derive
from symluck.engine.rewrite import Rewriting


class ClosedForms(Rewriting):
    """The methods of `Bound` that invert it as a formula."""

    def sample_complexity(
        self,
        /,
        form: Literal["lambert", "elementary", "textbook", "order"] = "lambert",
        *,
        epsilon: object = None,
        **values: object,
    ) -> sympy.Expr:
        """Derive a formula for the number of examples that brings the bound down to a target.

        Every sample size at or above the formula meets the target.

        Parameters
        ----------
        form : {"lambert", "elementary", "textbook", "order"}, default "lambert"
            "lambert" is the tightest, and may use Lambert's W function. "elementary" is nearly as tight, without it.
            "textbook" is short, with its constants rounded up to three digits. "order" is the textbook form without its
            constants, so it shows the rate and is not itself a sufficient size.
        epsilon : number, optional
            The target for the bound. If it is left out, the formula is written in the symbol ``epsilon``. If the bound
            is a tail probability that is written in epsilon, this is the deviation, and the target is ``delta``.
        **values
            Numbers or formulas to put in first, for any parameter but the sample size.

        Returns
        -------
        sympy.Expr
            The formula. It is infinite where no size is known to suffice, as for epsilon ≤ rhat. For a risk or a
            probability it is meant for targets up to 1.

        Raises
        ------
        NoSolution
            If the bound does not fall as the sample grows, or has a shape that symluck cannot solve.
        DomainError
            If the form is unknown, the bound has no sample size m, n or N, or a value breaks a condition.

        See Also
        --------
        min_samples : The exact least size at given numbers.
        symluck.explain_sample_complexity : The derivation of this formula.

        Examples
        --------
        >>> import symluck as sl
        >>> sl.bounds.vc.sample_complexity("textbook")
        457*(d*log(157/(10*epsilon)) + log(4/delta))/(100*epsilon)
        >>> sl.bounds.vc.sample_complexity("order")
        (d*log(1/epsilon) + log(1/delta))/epsilon
        """
        return derive(self, form, with_target(epsilon, values)).formula
