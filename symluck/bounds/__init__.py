"""The catalogue of bounds, and `Luckiness`, from which the paper's own are derived."""

import typing as _typing

from symluck._moved import publish as _publish
from symluck.bounds._catalogue import by_name, catalogue
from symluck.bounds._common import BEST_KNOWN
from symluck.bounds._ghost import best_ghost_size
from symluck.bounds._guide import DESCRIPTIONS, FIRST_CHOICES, TIGHTER, Rival, definitions_in
from symluck.bounds._luckiness import Luckiness
from symluck.bounds._necessary import necessary_samples
from symluck.bounds._vc import usual_choices

# Declaring a bound in its family's file exports it. A type checker reads the same files.
if _typing.TYPE_CHECKING:
    from symluck.bounds._compression import *  # noqa: F403
    from symluck.bounds._held_out import *  # noqa: F403
    from symluck.bounds._margin import *  # noqa: F403
    from symluck.bounds._pac_bayes import *  # noqa: F403
    from symluck.bounds._refined import *  # noqa: F403
    from symluck.bounds._stability import *  # noqa: F403
    from symluck.bounds._theorems import *  # noqa: F403
    from symluck.bounds._vc import *  # noqa: F403
else:
    globals().update(catalogue)
    __all__ = sorted(["Luckiness", "best_ghost_size", "catalogue", *catalogue])

_publish(__name__)
