"""Exact inputs, balls, tails and certified roots. This layer knows nothing of learning theory, and is private."""

from symluck._moved import publish as _publish
from symluck.numerics.arithmetic import Enclosure, Rounded, format_number, read_count, read_number, to_float

__all__ = ["Enclosure", "format_number", "read_count", "read_number", "to_float"]

_publish(__name__, Rounded)
