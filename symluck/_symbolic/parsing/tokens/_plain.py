"""Cutting plain text into tokens. A word is one name, and a Greek letter is a name of its own."""

import keyword
import re
import unicodedata
from collections.abc import Collection, Iterator

from symluck._spelling import GREEK, GREEK_LETTERS, name_latex, name_of
from symluck._symbolic.parsing.tokens._functions import ALSO_NAMES
from symluck._symbolic.parsing.tokens._names import Name
from symluck._symbolic.parsing.tokens._source import Source, Span
from symluck._symbolic.parsing.tokens._tokens import CONDITION_WORDS, MARKS, Kind, Mark, Token, grouped

_RAISED = "²³¹⁰ⁱ⁴-ⁿʰ-ʸˠ-ˤᴬ-ᵡᶛ-ᶿ"
_LOWERED = "₀-₉ₐ-ₜᵢ-ᵪⱼ"
_FRACTIONS = "¼-¾⅐-⅞"
_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar"}
_LETTER = rf"[^\W\d_{GREEK_LETTERS}{_RAISED}{_LOWERED}{_FRACTIONS}]"
_DIGITS = r"[0-9]+(?:_[0-9]+)*"
_TOKEN = re.compile(
    rf"""
      (?P<number>(?:{_DIGITS}\.?(?:{_DIGITS})?|\.{_DIGITS})(?:[eE][-+−–]?[0-9]+)?)
    | (?P<word>
        (?P<stem>[{GREEK_LETTERS}][0-9]*|{_LETTER}(?:{_LETTER}|[0-9])*)
        (?P<accent>[{"".join(_ACCENTS)}])?
        (?P<lowered>[{_LOWERED}]*)
        (?P<subscripts>(?:_(?:[{GREEK_LETTERS}]|(?:{_LETTER}|[0-9])*))*)
        (?P<primes>['′]*)
      )
    | (?P<raised>[{_RAISED}]+)
    | (?P<fraction>[{_FRACTIONS}])
    | (?<=[|‖])_(?P<order>[0-9]+|∞)
    | \*\* | [<>=!:]= | \S
    """,
    re.VERBOSE,
)


def plain_tokens(source: Source, span: Span, functions: Collection[str], is_condition: bool) -> list[Token]:
    """The tokens of one stretch of the text."""
    return list(_Tokeniser(source, functions, is_condition).tokens("".join(map(_ordinary, source.text)), span))


def _ordinary(character: str) -> str:
    """A letter such as 𝑚, ϵ or the micro sign as the usual one. Raised and lowered letters stay as they are."""
    usual = unicodedata.normalize("NFKC", character)
    is_script = unicodedata.decomposition(character).startswith(("<super>", "<sub>"))
    return usual if len(usual) == 1 and not is_script else character


class _Tokeniser:
    def __init__(self, source: Source, functions: Collection[str], is_condition: bool) -> None:
        self._source, self._functions, self._is_condition = source, functions, is_condition

    def tokens(self, text: str, span: Span) -> Iterator[Token]:
        for found in _TOKEN.finditer(text, span.start, span.end):
            where = Span(*found.span())
            if found["number"]:
                yield self._number(found)
            elif found["word"]:
                yield from self._word(found)
            elif found["raised"]:
                yield Mark(where.start, where.start, Kind.CARET, "^")
                lowered = "".join(_ordinary(unicodedata.normalize("NFKC", one)) for one in found[0])
                if re.search(f"[{_RAISED}]", lowered):
                    raise self._source.error(where, "this is not an exponent. Write one with ^.")
                yield from grouped(list(self.tokens(" " * where.start + lowered, where)), where)
            elif found["fraction"]:
                yield Mark(where.start, where.end, Kind.BINARY_COMMAND, "frac")
                for digits in unicodedata.normalize("NFKC", found[0]).split("⁄"):
                    yield from grouped([Mark(where.start, where.end, Kind.NUMBER, digits)], where)
            elif found["order"]:
                kind = Kind.NUMBER if found["order"].isdigit() else Kind.INFINITY
                yield Mark(where.start, where.start + 1, Kind.UNDERSCORE, "_")
                yield from grouped([Mark(where.start + 1, where.end, kind, found["order"])], where)
            elif found[0] in MARKS:
                yield Mark(where.start, where.end, *MARKS[found[0]])
            else:
                raise self._source.error(
                    where, "a formula cannot hold this. Use numbers, names, + - * / ^ and brackets."
                )

    def _number(self, found: re.Match[str]) -> Mark:
        if found[0] == "0" and found.string[found.end() : found.end() + 1].isalpha():
            raise self._source.error(Span(found.start(), found.end() + 1), "write the number in decimals.")
        return Mark(*found.span(), Kind.NUMBER, re.sub("[−–]", "-", found[0]))

    def _word(self, found: re.Match[str]) -> list[Token]:
        start, end = found.span()
        word, following = unicodedata.normalize("NFKC", found[0]), found.string[end:].lstrip()
        if self._is_condition and word in CONDITION_WORDS:
            meaning = CONDITION_WORDS[word]
            return [Mark(start, end, *meaning)] if meaning else []
        if self._is_function(word, following):
            return [Mark(start, end, Kind.FUNCTION, word)]
        if re.fullmatch(r"log_([0-9]+|e)", word):
            where = Span(start + len("log_"), end)
            head = [Mark(start, end, Kind.FUNCTION, "log"), Mark(where.start, where.start, Kind.UNDERSCORE, "_")]
            return [*head, *grouped(list(self.tokens(found.string, Span(where.start, where.end))), where)]
        if keyword.iskeyword(word) and word != "lambda":
            raise self._source.error(
                Span(start, end), "a formula cannot hold this word. Give conditions apart from it."
            )
        return [_name(found)]

    def _is_function(self, word: str, following: str) -> bool:
        if word not in self._functions or word not in ALSO_NAMES:
            return word in self._functions
        return following.startswith("(") or (word not in GREEK and following[:1].isalnum())


def _name(found: re.Match[str]) -> Name:
    ending = _ACCENTS.get(found["accent"], "") + found["lowered"] + found["subscripts"]
    name = name_of(found["stem"] + ending) + "prime" * len(found["primes"])
    stem = name_of(found["stem"])
    accented = re.fullmatch(r"(.+?)(?:hat|bar|tilde|[0-9]+)", stem)
    if accented and (len(accented[1]) == 1 or accented[1] in GREEK):
        stem = accented[1]
    subscripts = re.findall(r"[0-9]+|[^\W\d_]+", name_of(f"{found['lowered']}_{found['subscripts']}"))
    latex = name_latex(name.removesuffix("prime" * len(found["primes"]))) + "'" * len(found["primes"])
    return Name(*found.span(), name, stem, latex, subscripts=tuple(subscripts))
