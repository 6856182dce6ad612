"""Rows seen through a kernel: inner products a block at a time, and how far rounding can have moved them."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, fields
from math import isfinite
from numbers import Real
from typing import Any, TypedDict

import numpy as np
from scipy import linalg, sparse

from symluck._text import quoted, suggestion
from symluck.data._inputs import Floats, Indices, Table, describe, read_matrix
from symluck.errors import DomainError

_NAMES = ("linear", "rbf", "poly", "precomputed")
_BLOCK_ENTRIES = 2**20
_EPSILON = float(np.finfo(np.float64).eps)
# Relative allowances: the least for any kernel, and for one whose arithmetic we cannot see.
_LEAST_SLACK = 1e-12
_FOREIGN_SLACK = 1e-10


class KernelOptions(TypedDict, total=False):
    """The keywords that name a kernel, as for ``sklearn.svm.SVC``."""

    kernel: str | Callable[..., Any]
    gamma: float | str
    degree: int
    coef0: float


@dataclass(frozen=True)
class Kernel:
    """A kernel that is positive semidefinite, as far as its settings can show."""

    kernel: Any = "linear"
    gamma: Any = "auto"
    degree: Any = 3
    coef0: Any = 0.0

    @classmethod
    def from_options(cls, options: KernelOptions) -> "Kernel":
        known = [field.name for field in fields(cls)]
        for name in options:
            if name not in known:
                raise DomainError(f"there is no kernel setting {quoted(name)}.{suggestion(name, known)}")
        return cls(**options)

    def __post_init__(self) -> None:
        if callable(self.kernel):
            return
        if not isinstance(self.kernel, str) or self.kernel not in (*_NAMES, "sigmoid"):
            raise DomainError(f"kernel must be a function or one of {', '.join(_NAMES)}, got {quoted(self.kernel)}.")
        if self.kernel == "sigmoid":
            raise DomainError("the sigmoid kernel is indefinite, so it has no feature space. Use rbf, poly or linear.")
        if self.kernel in ("rbf", "poly") and self.gamma != "auto" and not _is_nonnegative(self.gamma):
            raise DomainError(f'gamma must be "auto" or a number, at least 0, got {quoted(self.gamma)}.')
        if self.kernel == "poly":
            if not _is_nonnegative(self.degree) or self.degree % 1:
                raise DomainError(f"degree must be a whole number, at least 0, got {quoted(self.degree)}.")
            if not _is_nonnegative(self.coef0):
                raise DomainError(
                    f"a polynomial kernel with coef0={quoted(self.coef0)} is indefinite, so it has no feature space. "
                    "Use coef0 >= 0."
                )

    @property
    def is_foreign(self) -> bool:
        """Whether the values come from the user, so that only a look at them can show a fault."""
        return callable(self.kernel) or self.kernel == "precomputed"

    def width(self, columns: int) -> float:
        return 1 / columns if self.gamma == "auto" else float(self.gamma)

    def between(self, left: Table, right: Table, left_squares: Floats | None = None) -> Floats:
        """The kernel between two sets of rows."""
        if callable(self.kernel):
            return np.asarray(self.call(left, right), dtype=np.float64)
        products = dense(left @ right.T)
        if self.kernel == "rbf":
            left_squares = _squared_lengths(left) if left_squares is None else left_squares
            return self.finish(left_squares[:, None] + _squared_lengths(right) - 2 * products, left.shape[1])
        return self.finish(products, left.shape[1])

    def finish(self, values: Floats, columns: int) -> Floats:
        """From inner products (for rbf, squared distances) to the kernel."""
        if self.kernel == "rbf":
            return np.exp(-self.width(columns) * np.maximum(values, 0))
        if self.kernel == "poly":
            return (self.width(columns) * values + float(self.coef0)) ** int(self.degree)
        return values

    def call(self, left: Table, right: Table) -> Any:
        shape = (left.shape[0], right.shape[0])
        try:
            values = dense(self.kernel(left.copy(), right.copy()))
            if values.shape == shape and np.isfinite(values).all():
                return values
        except Exception as error:
            raise DomainError(f"the kernel function failed on two tables of rows: {describe(error)}.") from error
        raise DomainError(f"the kernel function must give a finite matrix of shape {shape}, got {quoted(values)}.")


class FeatureSpace:
    """The images of some rows. ``slack`` bounds the error of any inner product, or convex combination of them."""

    def __init__(self, X: object, kernel: Kernel) -> None:
        self.kernel = kernel
        table = read_matrix(X)
        rows, columns = table.shape
        # With a precomputed kernel the points are row numbers, so that no part of the matrix is copied early.
        self._gram = _square(table) if kernel.kernel == "precomputed" else None
        self._points = np.arange(rows) if self._gram is not None else table.astype(np.float64, copy=False)
        if kernel.kernel == "rbf" and not sparse.issparse(table):
            self._points = self._points - self._points.mean(axis=0)  # The same distances, with less cancellation.
        with np.errstate(over="ignore", invalid="ignore"):
            self._squares = np.zeros(rows) if kernel.is_foreign else _squared_lengths(self._points)
            self.diagonal, error = self._diagonal_and_error(columns)
            self.slack = float(np.abs(self.diagonal).max() * (_LEAST_SLACK + 2 * rows * _EPSILON + error))
        if not self.slack < 1e280:
            raise DomainError("the kernel overflows on these rows. Rescale X by a constant.")

    def __len__(self) -> int:
        return len(self.diagonal)

    def subset(self, rows: Indices) -> "FeatureSpace":
        part = copy(self)
        part._points, part._squares, part.diagonal = self._points[rows], self._squares[rows], self.diagonal[rows]
        return part

    def columns(self, rows: Indices) -> Floats:
        """The inner products of every point with the given ones."""
        if self._gram is not None:
            return self._gram[np.ix_(self._points, self._points[rows])].astype(np.float64, copy=False)
        return self.kernel.between(self._points, self._points[rows], self._squares)

    def column(self, row: int) -> Floats:
        return self.columns(np.array([row]))[:, 0]

    def gram(self) -> Floats:
        return self.columns(np.arange(len(self)))

    def scores(self, coefficients: Floats) -> Floats:
        """The inner product of every point with a combination of the points."""
        terms = np.flatnonzero(coefficients)
        step = max(16, _BLOCK_ENTRIES // len(self))
        total = np.zeros(len(self))
        for start in range(0, len(terms), step):
            block = terms[start : start + step]
            total += self.columns(block) @ coefficients[block]
        return total

    def check(self, most_rows: int = 1000) -> None:
        """Refuse a user's kernel that these rows, or an even spread of them, show to have no fixed feature space."""
        if not self.kernel.is_foreign:
            return
        part = self.subset(spread(len(self), most_rows))
        gram = part.gram()
        few = spread(len(part), 4)[:-1] if len(part) > 1 else np.arange(1)
        moved = np.abs(part.subset(few).gram() - gram[np.ix_(few, few)]).max()
        if max(moved, np.abs(gram.diagonal() - part.diagonal).max()) > 2 * self.slack:
            raise DomainError(
                "the kernel is data-dependent: its value for two rows changes with the other rows it is given. "
                "Fix its settings beforehand."
            )
        if np.abs(gram - gram.T).max() > 2 * self.slack:
            raise DomainError("the kernel is not symmetric, so it has no feature space. Use rbf, poly or linear.")
        gram[np.diag_indices(len(part))] += max(len(part) * self.slack, 1e-300)
        try:
            linalg.cholesky(gram, overwrite_a=True, check_finite=False)
        except linalg.LinAlgError:
            raise DomainError(
                "the kernel is indefinite: its matrix on these rows has a negative eigenvalue, so it has no feature "
                "space. Use a positive semidefinite kernel."
            ) from None

    def _diagonal_and_error(self, columns: int) -> tuple[Floats, float]:
        """Each squared length, and the worst rounding error of one kernel value relative to the largest of them."""
        kernel, dot_error = self.kernel, (columns + 8) * _EPSILON
        if kernel.kernel == "rbf":
            return np.ones(len(self._squares)), dot_error * (1 + 4 * kernel.width(columns) * self._squares.max())
        if not kernel.is_foreign:
            return kernel.finish(self._squares, columns), dot_error * (kernel.degree if kernel.kernel == "poly" else 1)
        if self._gram is not None:
            diagonal = self._gram.diagonal()
        else:
            blocks = (self._points[start : start + 128] for start in range(0, len(self._squares), 128))
            diagonal = np.concatenate([kernel.call(block, block).diagonal().copy() for block in blocks])
        precision = float(np.finfo(diagonal.dtype).eps) if diagonal.dtype.kind == "f" else 0.0
        return diagonal.astype(np.float64), _FOREIGN_SLACK + 16 * precision


def spread(rows: int, most: int) -> Indices:
    """At most so many row numbers, evenly spaced."""
    return np.linspace(0, rows - 1, min(rows, most)).round().astype(np.intp)


def _is_nonnegative(value: Any) -> bool:
    return isinstance(value, Real) and isfinite(value) and not value < 0


def dense(matrix: Any) -> Any:
    return matrix.toarray() if sparse.issparse(matrix) else np.asarray(matrix)


def _square(table: Table) -> Any:
    if table.shape[0] != table.shape[1]:
        raise DomainError(f"with a precomputed kernel X must be the square matrix of the rows, got {table.shape}.")
    return dense(table)


def _squared_lengths(table: Table) -> Floats:
    if sparse.issparse(table):
        return np.asarray(table.multiply(table).sum(axis=1)).ravel()
    return np.einsum("ij,ij->i", table, table)
