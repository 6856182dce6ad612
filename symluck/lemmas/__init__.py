"""The lemmas as formulas, and stratification."""

import typing as _typing

from symluck._moved import publish as _publish
from symluck.lemmas._formulas import LEMMAS, PAPER
from symluck.lemmas._stratify import stratify

# Declaring a lemma exports it. A type checker reads the same file.
if _typing.TYPE_CHECKING:
    from symluck.lemmas._formulas import *  # noqa: F403
else:
    globals().update(LEMMAS)
    __all__ = sorted(["stratify", *LEMMAS])

_publish(__name__)
