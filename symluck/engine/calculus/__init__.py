"""Deriving bounds from bounds: tails and confidence bounds, union bounds, the choice of a parameter, and comparison."""

import lazy_loader as _lazy_loader

# The names in __init__.pyi load on first use, so that evaluating a bound does not import the solver.
__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)
