"""What a long run shows: one progress bar at a time, and none of the warnings of its many small fits."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import count
from typing import TypeVar

import numpy as np

from symluck._progress import track

_Item = TypeVar("_Item")
_BAR_IS_TAKEN = ContextVar("bar_is_taken", default=False)
_IS_QUIET = ContextVar("is_quiet", default=False)


def track_alone(items: Iterable[_Item], description: str, total: int | None = None) -> Iterator[_Item]:
    """Like ``track``, but silent inside ``steps``."""
    return track(items, description, total, show=False if _BAR_IS_TAKEN.get() else None)


@contextmanager
def steps(description: str, total: int | None, show: bool | None) -> Iterator[Callable[[], object]]:
    """Gives a function to call after each step."""
    ticks = track(count(), description, total, show)
    token = _BAR_IS_TAKEN.set(True)
    try:
        next(ticks)
        yield ticks.__next__
    finally:
        _BAR_IS_TAKEN.reset(token)
        ticks.close()  # type: ignore[attr-defined]


class _InQuietRun(type):
    def __subclasscheck__(cls, category: type) -> bool:
        return _IS_QUIET.get()


class _WarningOfOurFits(Warning, metaclass=_InQuietRun):
    """All threads share the filters, so this category matches any warning, but only from within `quietly`."""


@contextmanager
def quietly() -> Iterator[None]:
    """Fits on a handful of rows warn as a matter of course, and the caller's filters must not make that a failure."""
    entry, filters = ("ignore", None, _WarningOfOurFits, None, 0), warnings.filters
    filters.insert(0, entry)  # type: ignore[attr-defined]
    token = _IS_QUIET.set(True)
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        _IS_QUIET.reset(token)
        with suppress(ValueError):  # the filters were reset meanwhile
            filters.remove(entry)  # type: ignore[attr-defined]
