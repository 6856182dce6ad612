"""The exceptions and the warnings that symluck raises."""

import sys
import warnings

__all__ = [
    "DomainError",
    "MissingExtra",
    "NoSolution",
    "PrecisionError",
    "SuspectWarning",
    "SymluckError",
    "SymluckWarning",
    "UnprovenWarning",
]


class SymluckError(Exception):
    """The base of every error that symluck raises on purpose."""


class DomainError(SymluckError, ValueError):
    """An input breaks a condition or a limit."""


class NoSolution(SymluckError, ValueError):
    """The target is never met, or there is no closed form."""


class NoClosedForm(NoSolution):
    """No formula was found, though a search at given numbers may succeed."""


class NeverMet(NoSolution):
    """No value of the unknown brings the bound to its target and keeps it there."""


class PrecisionError(SymluckError, ArithmeticError):
    """The digits could not be proven within the work cap."""


class MissingExtra(SymluckError, ImportError):
    """The feature needs an optional package that is not installed."""


class SymluckWarning(UserWarning):
    """The base of every warning that symluck gives. Its text names the remedy.

    Examples
    --------
    >>> import warnings, symluck as sl
    >>> with warnings.catch_warnings(action="error", category=sl.SymluckWarning):
    ...     sl.bounds.test_set.min_samples(epsilon=0.05, k=0, delta=0.05)
    59
    """


class UnprovenWarning(SymluckWarning):
    """An answer meets its target, but it is not proven that every value beyond it does."""


class SuspectWarning(SymluckWarning):
    """An input or a result is probably not what was meant, as with a negative risk or a fit that is ignored.

    Examples
    --------
    >>> import symluck as sl
    >>> issubclass(sl.SuspectWarning, sl.SymluckWarning)
    True
    """


def warn_caller(warning: SymluckWarning) -> None:
    """Warn at the line that called into symluck, however deep the call has gone since."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] == "symluck":
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, stacklevel=level)
