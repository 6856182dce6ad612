"""The prover's work cap. It counts operations, not seconds, so that a proof passes or fails alike on every machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# One unit is about a microsecond.
_ALLOWANCE = 3_000_000
_left: ContextVar[list[int] | None] = ContextVar("work left", default=None)


class Unproved(Exception):
    """The prover cannot go on; the message says why."""


@contextmanager
def capped(allowance: int = _ALLOWANCE) -> Iterator[None]:
    """Give a block its own allowance, unless it runs inside one that has."""
    token = _left.set(_left.get() or [allowance])
    try:
        yield
    finally:
        _left.reset(token)


def exhausted() -> bool:
    left = _left.get()
    return left is not None and left[0] < 0


def spend(units: int) -> None:
    if (left := _left.get()) is not None:
        left[0] -= units
        if left[0] < 0:
            raise Unproved("the search for a proof reached its work cap; split the step into smaller ones")
