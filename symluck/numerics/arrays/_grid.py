"""A user's arrays, read by the rules for single numbers and broadcast against each other."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from math import prod
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from symluck._text import printable, quoted
from symluck.errors import DomainError
from symluck.numerics.arithmetic import read_rational

Array: TypeAlias = NDArray[Any]


class Grid:
    """Named arrays of one shape, whose elements are numbered in C order.

    Each holds integers, finite float64 numbers (which stand for their shortest decimals), or exact rationals.
    """

    def __init__(self, given: Mapping[str, Any], wholes: Collection[str]) -> None:
        arrays = {name: _as_array(name, value) for name, value in given.items()}
        try:
            self.shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))
        except ValueError:
            shapes = " and ".join(f"{printable(name)} has shape {array.shape}" for name, array in arrays.items())
            raise DomainError(
                f"the arrays cannot be broadcast together: {shapes}. For every combination, give each its own axis, "
                "as numpy.ix_ does."
            ) from None
        self.size = prod(self.shape)
        self._labels = _shared_labels(given)
        self._arrays = {
            name: np.broadcast_to(self._read(name, array, name in wholes), self.shape) for name, array in arrays.items()
        }

    def _read(self, name: str, array: Array, whole: bool) -> Array:
        if array.dtype.kind in "iu" or (array.dtype == np.float64 and np.isfinite(array).all()):
            return array
        if array.dtype == np.float32 and np.isfinite(array).all():
            # Its own shortest decimal has at most 9 digits, and so is that of the nearest float64 too.
            decimals = (np.format_float_scientific(element, unique=True) for element in array.flat)
            return np.fromiter(map(float, decimals), float, array.size).reshape(array.shape)
        exact = np.empty(array.shape, dtype=object)
        for position in np.ndindex(array.shape):
            try:
                exact[position] = read_rational(array[position], name, whole)
            except DomainError as error:
                first_use = (0,) * (len(self.shape) - array.ndim) + position
                raise DomainError(f"{self._describe(first_use)}: {error}") from None
        return exact

    def blocks(self, length: int) -> Iterator[Array]:
        """The numbers of all the elements, in runs of a length that bounds the working memory."""
        return (np.arange(start, min(start + length, self.size)) for start in range(0, self.size, length))

    def columns(self, rows: Array) -> dict[str, Array]:
        """Each array's elements of these numbers."""
        position = np.unravel_index(rows, self.shape)
        return {name: array[position] for name, array in self._arrays.items()}

    def element(self, row: int) -> dict[str, object]:
        """Each array's element of this number."""
        return {name: array.flat[row] for name, array in self._arrays.items()}

    def where(self, row: int) -> str:
        """The words that name an element in a message."""
        return self._describe(tuple(map(int, np.unravel_index(row, self.shape))))

    def _describe(self, position: tuple[int, ...]) -> str:
        text = f"at position {position[0] if len(position) == 1 else position}"
        if self._labels is None or len(self._labels) != self.shape[-1]:
            return text
        [label] = self._labels[position[-1] : position[-1] + 1].tolist()
        return text if type(label) is int and label == position[-1] else f"{text} (label {quoted(label)})"


def _as_array(name: str, value: Any) -> Array:
    if hasattr(value, "columns"):  # NumPy would cast its columns to one type, and broadcast it as a matrix
        raise DomainError(f"{printable(name)} must be one column, got a whole {type(value).__name__}.")
    if np.ma.is_masked(value):
        return np.where(value.mask, np.array(None), value.data)
    # Left to itself, NumPy would turn True into 1, and round a long integer that stands beside a float.
    if isinstance(value, Sequence) and set(map(type, value)) != {float}:
        try:
            array = np.array(_nested(value), dtype=object)
        except ValueError:
            raise DomainError(f"the rows of {printable(name)} must all have one shape.") from None
        if all(type(element) is int and abs(element) < 2**63 for element in array.flat):
            return array.astype(np.int64)
        return array
    array = np.asarray(value)
    if array.ndim == 0:  # a set, a mapping or a generator
        raise DomainError(f"{printable(name)} must be a number, a list or an array, got a {type(value).__name__}.")
    if array.dtype.kind in "mM":  # NumPy counts a duration as an integer
        raise DomainError(f"{printable(name)} must hold numbers, got {array.dtype}.")
    return array


def _nested(value: Any) -> Any:
    """Nested rows as lists. NumPy would widen the elements of a float32 row, and so change what they mean."""
    if getattr(value, "ndim", 0):
        value = list(np.asarray(value))
    return [_nested(row) for row in value] if isinstance(value, list | tuple) else value


def _shared_labels(given: Mapping[str, Any]) -> Any:
    """The index of the pandas columns among the values. Elements are paired by position, so they must share it."""
    indexes = {name: value.index for name, value in given.items() if hasattr(value, "iloc")}
    first = next(iter(indexes), "")
    for name, index in indexes.items():
        if not index.equals(indexes[first]):
            raise DomainError(
                f"the columns for {printable(first)} and {printable(name)} have different indexes. Align them, or pass "
                "column.to_numpy() to pair their elements by position."
            )
    return indexes.get(first)
