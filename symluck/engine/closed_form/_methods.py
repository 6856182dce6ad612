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
        """A formula in epsilon such that every sample size at or above it suffices.

        Parameters
        ----------
        form : {"lambert", "elementary", "textbook", "order"}
            "lambert" is the tightest, and may use Lambert's W. "elementary" is nearly as tight, with no special
            function. "textbook" is short, with constants of three digits. "order" is the textbook form without its
            constants, and so is not itself a sufficient size.
        epsilon : number, optional
            The target for the bound. If it is left out, the formula is written in the symbol ``epsilon``.
        **values
            Numbers or formulas to put in first, for any parameter but the sample size.

        Returns
        -------
        sympy.Expr
            It is infinite where no size is known to suffice, as for epsilon <= rhat. For a risk or a probability it
            holds for epsilon <= 1.

        Raises
        ------
        NoSolution
            If the bound does not fall as the sample grows, or has a shape that no rule covers.

        Examples
        --------
        >>> import symluck as sl
        >>> sl.bounds.vc.sample_complexity("textbook")
        457*(d*log(157/(10*epsilon)) + log(4/delta))/(100*epsilon)
        >>> sl.bounds.vc.sample_complexity("order")
        (d*log(1/epsilon) + log(1/delta))/epsilon
        """
        return derive(self, form, with_target(epsilon, values)).formula
