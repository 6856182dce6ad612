"""Reading formulas, bounds and conditions from plain text and LaTeX. The text is never executed.

Each notation has a tokeniser, and both give the same tokens. One grammar makes a syntax tree of them. In that tree a
product is still a flat row, because the meaning of `d(m)` or `ln m/d` depends on the rest of the formula. `_products`
settles each row or refuses it, and `_building` makes the SymPy expression.
"""

import lazy_loader as _lazy_loader

# The names in __init__.pyi load on first use, so that a bound from the catalogue needs no parser.
__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)
