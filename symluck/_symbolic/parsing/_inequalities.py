"""Finding the bound in an inequality. The other side is only displayed, so it need not be a formula."""

import re
from typing import NamedTuple

from symluck._spelling import GREEK_LETTERS, name_of
from symluck._symbolic.parsing.tokens import (
    ACCENTS,
    FONTS,
    LETTERS,
    MARKS,
    Kind,
    Mark,
    Source,
    Span,
)

_PIECE = re.compile(r"\\(?:left|right)\s*\.|\\[A-Za-z]+|\\.|[<>=!:]=|.", re.DOTALL)
_PROBABILITY = re.compile(
    r"(?:\\(?:math[a-z]+|text[a-z]*|operatorname)\s*)?[{\s]*(?:\\?Pr(?:ob)?|P)(?![A-Za-z])[^-+]*?[(\[{].*"
    r"(?:[<>≤≥]|\\[lg](?:t|eq?|eqslant)(?![A-Za-z]))",
    re.DOTALL,
)
_OTHER_COMMANDS = "left right big Big bigg Bigg bigl bigr Bigl Bigr frac sqrt Pr sup inf max min log ln exp exists "
_OTHER_COMMANDS += "forall sim quad langle rangle star prime nabla top colon"
# A user's LaTeX is printed again only if it has no other commands than these, which can do nothing but typeset.
_HARMLESS = {*MARKS, *FONTS, *ACCENTS, *LETTERS, *(f"\\{name}" for name in (*_OTHER_COMMANDS.split(), *",;:! "))}


class Sides(NamedTuple):
    """Where the bound is, and where the bounded quantity is if the text has one."""

    bound: Span
    quantity: Span | None = None
    sign: Mark | None = None


def sides_of(source: Source, end: int) -> Sides:
    """The larger side is the bound. In a chain it is the largest, and in an equation the right side."""
    signs, breaks = _outermost_signs(source, end)
    if not signs:
        return Sides(Span(0, end))
    for sign in signs:
        if sign.value in ("~", "!="):
            raise source.error(
                sign, "this does not state a bound. Write an inequality, with a letter for any constant."
            )
    rising, falling = ([sign for sign in signs if direction in sign.value] for direction in "<>")
    if (rising and falling) or any(place > signs[0].start for place in breaks if place < signs[-1].start):
        raise source.error(
            signs[-1], "there is more than one statement. Give one inequality, and its conditions apart."
        )
    first, last = Span(0, signs[0].start), Span(signs[-1].end, end)
    if falling:
        return Sides(first, last, falling[0])
    return Sides(last, first, (rising or signs)[-1])


def _outermost_signs(source: Source, end: int) -> tuple[list[Mark], list[int]]:
    """The relations that are in no bracket, and the positions of the commas and wide spaces that are in none."""
    signs, breaks, depth = [], [], 0
    for found in _PIECE.finditer(source.text, 0, end):
        kind, value = MARKS.get(found[0], (None, ""))
        if found[0] in "{}" or (kind in (Kind.OPEN, Kind.CLOSE) and value != "|"):
            depth += 1 if kind is Kind.OPEN or found[0] == "{" else -1
        elif depth == 0 and kind is Kind.RELATION and value != "in":
            signs.append(Mark(*found.span(), kind, value))
        elif depth == 0 and found[0] in (
            ",",
            ";",
            r"\quad",
            r"\qquad",
            r"\forall",
            r"\Rightarrow",
            r"\implies",
            "\\\\",
        ):
            breaks.append(found.start())
    return signs, breaks


def event_words(source: Source, quantity: Span) -> frozenset[str]:
    """The names in the bounded quantity if it is the probability of an inequality, as P(X > t) is. Otherwise none."""
    typed = source.typed(quantity)
    words = re.findall(f"[A-Za-z]+|[{GREEK_LETTERS}]", typed) if _PROBABILITY.match(typed) else []
    return frozenset(map(name_of, words))


def quantity_latex(source: Source, quantity: Span) -> str:
    """The bounded quantity as it was typed, or nothing if that is not LaTeX that is safe to print."""
    typed = " ".join(source.typed(quantity).split())
    commands = re.findall(r"\\[A-Za-z]+|\\.?", typed)
    is_safe = set(commands) <= _HARMLESS and re.fullmatch(r"[\w\s\\{}()\[\]|<>=+\-*/^,;:.!']*", typed, re.ASCII)
    is_whole = commands.count(r"\left") == commands.count(r"\right") and "^^" not in typed
    return typed if source.is_latex and is_safe and is_whole else ""
