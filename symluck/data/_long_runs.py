"""What a long run shows: one progress bar at a time, and none of the warnings of its many small fits."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from itertools import count
from threading import Lock
from typing import TypeVar

import numpy as np

from symluck._progress import track

_Item = TypeVar("_Item")
_BAR_IS_TAKEN = ContextVar("bar_is_taken", default=False)
_FILTERS, _FILTERS_LOCK = ExitStack(), Lock()
_quiet_runs = 0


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


@contextmanager
def quietly() -> Iterator[None]:
    """Fits on a handful of rows warn as a matter of course, and the caller's filters must not make that a failure.

    All threads share the filters, so the first run to start sets them and the last to end puts them back.
    """
    global _quiet_runs
    with _FILTERS_LOCK:
        if not _quiet_runs:
            _FILTERS.enter_context(warnings.catch_warnings(action="ignore"))
        _quiet_runs += 1
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        with _FILTERS_LOCK:
            _quiet_runs -= 1
            if not _quiet_runs:
                _FILTERS.close()
