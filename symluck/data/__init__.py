"""From a sample and a model to a guarantee.

``certify_predictions``, ``binomial_interval`` and ``plan`` are for test sets, and work in any installation. The rest
needs the ``data`` extra: ``certify`` trains a scikit-learn classifier and bounds its risk; ``measure_margin``,
``cover`` and ``makovoz`` measure and construct what the margin bounds speak of; and ``MaxMarginClassifier`` is the
learner that those bounds were stated for.
"""

import lazy_loader as _lazy_loader

# The names in __init__.pyi load on first use, so that `from symluck import *` works without NumPy and scikit-learn.
__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)
