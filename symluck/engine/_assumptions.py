"""What a bound takes on trust: text for its readers, and a kind for the code that must act on it."""

import re
from collections.abc import Iterable
from enum import Flag
from functools import reduce
from operator import or_
from typing import Any, Self


class Kind(Flag):
    """What an assumption says, as far as code acts on it."""

    OTHER = 0
    NO_TRAINING_ERROR = 1
    ZERO_ONE_LOSS = 2
    HELD_OUT = 4
    VC_CLASS = 8


class Assumption(str):
    """An assumption or a setting. It compares, hashes, prints and pickles as its text."""

    kind: Kind

    def __new__(cls, text: str, kind: Kind = Kind.OTHER) -> Self:
        self = super().__new__(cls, text)
        self.kind = kind
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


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
}


def read_assumption(text: str) -> Assumption:
    """A user's words, or a pickle's, with the kinds that they name. No other code reads such wording."""
    if isinstance(text, Assumption):
        return text
    found = (kind for kind, wording in _WORDINGS.items() if re.search(wording, " ".join(text.split()), re.IGNORECASE))
    return Assumption(text, reduce(or_, found, Kind.OTHER))


def lifted(assumptions: Iterable[str], name: str) -> tuple[Assumption, ...]:
    """The assumptions of a bound that holds for all values of a parameter at once, so that it need not be fixed."""
    own = (
        rf"(the [\w ]+ )?\b{re.escape(name)} (is )?(fixed|chosen|known) (beforehand|before the data|without seeing \w+)"
    )
    left = []
    for text in map(read_assumption, assumptions):
        rest = re.sub(rf"^{own}($|, and |[,;] )|(, with |, and |; |, ){own}$", "", text)
        rest = re.sub(
            r"^(the parameters of \w+) (are fixed)", lambda found: f"{found[1]} other than {name} {found[2]}", rest
        )
        left += [Assumption(rest, text.kind)] if rest else []
    return tuple(left)


def assumed(assumptions: Iterable[str], kind: Kind) -> str:
    """The first assumption of this kind, or "" if there is none."""
    return next((one for one in map(read_assumption, assumptions) if one.kind & kind), "")
