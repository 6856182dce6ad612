"""The exceptions and the warnings that symluck raises."""

import sys
import warnings
from typing import TYPE_CHECKING

from symluck._moved import former_name

if TYPE_CHECKING:
    import mpmath

__all__ = [
    "DomainError",
    "MissingExtra",
    "NoSolution",
    "PrecisionError",
    "SuspectWarning",
    "SymluckError",
    "SymluckWarning",
]


class SymluckError(Exception):
    """The base of every error that symluck raises on purpose. The message names the cause.

    Examples
    --------
    >>> import symluck as sl
    >>> try:
    ...     sl.bounds.vc.evaluate(m=0, d=10, delta=0.05)
    ... except sl.SymluckError as error:
    ...     print(type(error).__name__)
    DomainError
    """


class DomainError(SymluckError, ValueError):
    """An input violates a condition or a limit. It is also a ``ValueError``.

    Examples
    --------
    >>> import symluck as sl
    >>> sl.bounds.vc.evaluate(m=1000, d=10, delta=95)
    Traceback (most recent call last):
    symluck.errors.DomainError: delta must lie in (0, 1], got 95. For 95% confidence use delta=0.05.
    """


class DivergenceError(DomainError):
    """An integral or an infinite series is proven to diverge."""


class NoSolution(SymluckError, ValueError):
    """The target is never met, an answer could not be proven, or no formula was found. It is also a ``ValueError``.

    If a search found a value that it could not prove, the error has that value as its attribute ``candidate``.

    Examples
    --------
    No amount of data brings Hoeffding's bound under the empirical risk:

    >>> import symluck as sl
    >>> try:
    ...     sl.bounds.hoeffding.min_samples(epsilon=0.1, rhat=0.2, delta=0.05)
    ... except sl.NoSolution as error:
    ...     print(error)
    hoeffding never stays at or under epsilon=0.1: as m grows it tends to 0.2.
    """


class NoClosedForm(NoSolution):
    """No formula was found, though a search at given numbers may succeed."""


class NeverMet(NoSolution):
    """No value of the unknown brings the bound to its target and keeps it there."""


class NotProven(NoSolution):
    """A search could not prove its answer. `candidate` is the value that it found, or None if it found none."""

    def __init__(self, message: str, candidate: "int | mpmath.mpf | None" = None) -> None:
        super().__init__(message)
        self.candidate = candidate


class PrecisionError(SymluckError, ArithmeticError):
    """The digits could not be proven within the cap on work or precision. It is also an ``ArithmeticError``.

    Examples
    --------
    This is exactly zero, which no number of digits can show:

    >>> import sympy, symluck as sl
    >>> x = sympy.Symbol("x")
    >>> sl.evaluate(sympy.sin(x) ** 2 + sympy.cos(x) ** 2 - 1, x=1)
    Traceback (most recent call last):
    symluck.errors.PrecisionError: the digits could not be proven within the cap of ... bits of precision. ...
    """


class MissingExtra(SymluckError, ImportError):
    """The feature needs an optional package that is not installed. It is also an ``ImportError``.

    The message has the ``pip`` command that installs it.

    Examples
    --------
    Plot if Matplotlib is there, and otherwise say how to get it:

    >>> import symluck as sl
    >>> try:
    ...     axes = sl.plot(["vc"], over=("m", 100, 10**4), d=10, delta=0.05)
    ... except sl.MissingExtra as error:
    ...     print(error)
    """


class SymluckWarning(UserWarning):
    """The base of every warning that symluck gives. The message names the remedy.

    Examples
    --------
    To stop at a doubtful result, turn the warnings into errors:

    >>> import warnings, symluck as sl
    >>> with warnings.catch_warnings(action="error", category=sl.SymluckWarning):
    ...     sl.bounds.test_set.min_samples(epsilon=0.05, k=0, delta=0.05)
    59
    """


class SuspectWarning(SymluckWarning):
    """An input or a result is probably not what was meant.

    It is given when a risk or a probability comes out negative, and when `certify` ignores an estimator's fit.

    Examples
    --------
    >>> import warnings, symluck as sl
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     print(sl.Bound(sl.parse("1/m - 1")).evaluate(m=2))
    -0.5
    >>> caught[0].category.__name__
    'SuspectWarning'
    """


def __getattr__(name: str) -> object:
    """A class that stored pickles name, and that no longer exists."""
    return former_name(__name__, name)


def warn_caller(warning: SymluckWarning) -> None:
    """Warn at the line that called into symluck, at any depth of the call stack."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] == "symluck":
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, stacklevel=level)
