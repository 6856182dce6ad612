"""Looking things up by name, and suggesting what a misspelt name meant."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar

from symluck._text._escaping import printable, quoted
from symluck.errors import DomainError

_Entry = TypeVar("_Entry")


def suggestion(name: str, known: Iterable[str]) -> str:
    """The sentence " Did you mean ...?" if one of the known names is close, else nothing."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    close = get_close_matches(name.casefold()[:100], by_folded, n=1, cutoff=0.6)
    return f" Did you mean {printable(by_folded[close[0]])}?" if close else ""


class UnknownName(DomainError, KeyError):
    """A failed look-up. It is a KeyError too, as `Mapping.get` and ``in`` rely on that."""

    __str__ = BaseException.__str__


class Index(Mapping[str, _Entry]):
    """A read-only mapping that suggests the nearest name for one it lacks."""

    def __init__(self, kind: str, entries: Mapping[str, Any]) -> None:
        self._kind, self._entries = kind, dict(entries)

    def _key(self, name: Any) -> Any:
        """The name as it is filed, for an index that forgives other spellings."""
        return name

    def _advice(self, name: object) -> str:
        return suggestion(str(name), self)

    def __getitem__(self, name: str) -> _Entry:
        if name not in self:
            raise UnknownName(f"there is no {self._kind} named {quoted(name)}.{self._advice(name)}")
        return self._entries[self._key(name)]

    def __contains__(self, name: object) -> bool:
        return self._key(name) in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return f"<{len(self)} {self._kind}s: {', '.join(self)}>"


# What people call a parameter when they do not use its name.
_OTHER_NAMES = {"δ": "delta", "ε": "epsilon", "eps": "epsilon", "confidence": "delta", "n": "m", "N": "m", "r": "rhat"}


def unknown_parameter(owner: str, name: str, known: Collection[str]) -> DomainError:
    """The error for a name that is not a parameter, with the likely one."""
    other = _OTHER_NAMES.get(name)
    hint = f" Did you mean {other}?" if other in known else suggestion(name, known)
    takes = f"It takes {', '.join(map(printable, known))}." if known else "It takes none."
    return DomainError(f"{printable(owner)} has no parameter {quoted(name)}.{hint} {takes}")
