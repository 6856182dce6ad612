"""Formulas and conditions as text and as LaTeX."""

from symluck._symbolic.printing._formulas import (
    condition_latex,
    condition_text,
    formula_latex,
    formula_text,
    plain_text,
)
from symluck._symbolic.printing._relations import LATEX_SIGNS, latex, plain, plain_sign
