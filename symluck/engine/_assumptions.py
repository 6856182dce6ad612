"""What a bound takes on trust: text for its readers, and a kind for the code that must act on it."""

import re
from collections.abc import Iterable
from enum import Flag
from typing import Any, Self


class Kind(Flag):
    """What an assumption says, as far as code acts on it. Pickles store these numbers."""

    OTHER = 0
    NO_TRAINING_ERROR = 1
    ZERO_ONE_LOSS = 2
    HELD_OUT = 4
    VC_CLASS = 8
    # How the parameters that it is `about` get their values. Such an assumption says nothing else, so that an
    # operation which pays for it, as stratifying does for FIXED, lifts it by leaving it out.
    FIXED = 16  # a fact about the problem, known before the data
    OBSERVED = 32  # read off the sample: the bound holds for all values at once
    FREE = 64  # any value will do, if it is chosen before the data
    # It is about two parameters, and the second depends on the first, as a covering number does on its scale.
    TIED = 128


class Assumption(str):
    """An assumption or a setting. It compares, hashes, prints and pickles as its text."""

    kind: Kind
    about: tuple[str, ...]

    def __new__(cls, text: str, kind: Kind = Kind.OTHER, about: Iterable[str] = ()) -> Self:
        self = super().__new__(cls, text)
        self.kind, self.about = kind, tuple(about)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)

    def stored(self) -> tuple[Any, ...]:
        """Its text and its type as plain data, for a bound's pickle."""
        return str(self), self.kind.value, self.about

    @classmethod
    def restored(cls, text: str, kind: int, about: tuple[str, ...]) -> Self:
        """The inverse of `stored`."""
        return cls(text, Kind(kind), about)


# A claim must open its clause, so that "not necessarily zero training error" makes none.
_CLAUSE = r"(^|[,;:] |\band )((the \w+|it) (has|makes|achieves) |(assumes|needs|requires|with) )?"
_ERROR = r"(training|empirical)[ -](error|risk|loss|mistake)s?"
_WORDINGS = {
    Kind.NO_TRAINING_ERROR: (
        rf"{_CLAUSE}((no|zero)[ -](error|{_ERROR})|(the )?({_ERROR}|rhat) ?(is|=) ?(zero|0)(?!\.?\d)"
        r"|(the \w+ is )?consistent with the (training )?(sample|data|set))"
    ),
    Kind.ZERO_ONE_LOSS: r"(0[-–/]1|zero[-– ]one) loss",
    Kind.HELD_OUT: r"^held[- ]out data$",
    Kind.VC_CLASS: r"^VC class$",
    Kind.FIXED: r"^(?P<about>\w+) is (fixed|known) (beforehand|in advance)$",
}


def read_assumption(text: str) -> Assumption:
    """A user's words, or an old pickle's, with the kinds that they name. No other code reads such wording."""
    if isinstance(text, Assumption):
        return text
    kind, about = Kind.OTHER, []
    for candidate, wording in _WORDINGS.items():
        if match := re.search(wording, " ".join(text.split()), re.IGNORECASE):
            kind |= candidate
            about += match.groupdict().values()
    return Assumption(text, kind, about)


def assumed(assumptions: Iterable[str], kind: Kind, about: str | None = None) -> str:
    """The first assumption of this kind, about this parameter if one is named; or "" if there is none."""
    typed = map(read_assumption, assumptions)
    return next((one for one in typed if one.kind & kind and (about is None or about in one.about)), "")
