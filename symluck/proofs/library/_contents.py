"""The derivations that ship with symluck, and the outside theorems that they cite, by id."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar

from symluck._text import UnknownName, quoted, suggestion
from symluck.proofs._derivation import Derivation, Theorem
from symluck.proofs.library import (
    _cited_theorems,
    _counting,
    _ghost,
    _luckiness,
    _makovoz,
    _margin,
    _sharper,
    _stability,
)

_Entry = TypeVar("_Entry", bound=Theorem)
_SHORT_FORMS = {"thm": "theorem", "lem": "lemma", "cor": "corollary", "eq": "equation", "eqn": "equation"}


def _normalised(key: object) -> str:
    """One id for the spellings Theorem 8, theorem_8 and Thm. 8."""
    words = re.findall(r"[^\W\d_]+|\d+", key.casefold()) if isinstance(key, str) else []
    return "-".join(_SHORT_FORMS.get(word, word) for word in words)


class _Shelf(Mapping[str, _Entry]):
    """A read-only mapping. An entry is built when it is asked for, from the catalogue as it then stands."""

    def __init__(self, noun: str, *builders: Callable[[], _Entry]) -> None:
        self._noun = noun
        self._builders = {_normalised(builder.__name__): builder for builder in builders}

    def __getitem__(self, key: str) -> _Entry:
        if key not in self:
            raise UnknownName(f"there is no {self._noun} {quoted(key)}.{_advice(key, list(self))}")
        return self._builders[_normalised(key)]()

    def __contains__(self, key: object) -> bool:
        return _normalised(key) in self._builders

    def __iter__(self) -> Iterator[str]:
        return iter(self._builders)

    def __len__(self) -> int:
        return len(self._builders)

    def __repr__(self) -> str:
        width = max(map(len, self))
        return "\n".join(f"{key:{width}}  {entry.title}" for key, entry in self.items())

    def _ipython_key_completions_(self) -> list[str]:
        return list(self)


def _advice(key: object, known: list[str]) -> str:
    name = _normalised(str(key) if isinstance(key, int) and abs(key) < 100 else key)
    # The paper numbers its theorems, lemmas and corollaries in one sequence.
    same_number = [other for other in known if other.rpartition("-")[2] == name.rpartition("-")[2]]
    if len(same_number) == 1:
        return f" Did you mean {same_number[0]}?"
    return suggestion(name, known) or f" The ids are {', '.join(known)}."


results: Mapping[str, Derivation] = _Shelf(
    "result",
    _luckiness.theorem_3,
    _luckiness.theorem_5,
    _counting.equation_6,
    _luckiness.theorem_8,
    _luckiness.theorem_9,
    _counting.theorem_10,
    _counting.theorem_12,
    _stability.theorem_14,
    _stability.lemma_16,
    _margin.theorem_17,
    _counting.lemma_18,
    _luckiness.lemma_19,
    _ghost.lemma_20,
    _ghost.lemma_21,
    _ghost.lemma_22,
    _ghost.lemma_23,
    _ghost.theorem_24,
    _ghost.lemma_25,
    _makovoz.theorem_27,
    _makovoz.corollary_28,
    _makovoz.corollary_29,
    _makovoz.theorem_30,
    _sharper.algorithmic_luckiness_sharp,
    _sharper.algorithmic_luckiness_agnostic_sharp,
    _makovoz.makovoz_sharp,
    _margin.margin_cover,
    _margin.margin_compression,
)

outside: Mapping[str, Theorem] = _Shelf(
    "outside theorem",
    _cited_theorems.binomial_median,
    _cited_theorems.cantelli,
    _cited_theorems.hoeffding,
    _cited_theorems.mcdiarmid,
    _cited_theorems.sauer,
    _cited_theorems.serfling,
)


def resolve(source: object) -> tuple[Theorem, bool]:
    """What a step cites, and whether it is an outside theorem."""
    if isinstance(source, Derivation):
        return source, False
    if isinstance(source, Theorem) and source.id in outside and source == outside[source.id]:
        return source, True
    if isinstance(source, str) and source in outside:
        return outside[source], True
    if isinstance(source, str) and source in results:
        return results[source], False
    raise UnknownName(f"there is no result or outside theorem {quoted(source)}.{_advice(source, [*results, *outside])}")
