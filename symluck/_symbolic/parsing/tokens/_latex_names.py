r"""Names in LaTeX: a letter or a word with its font, accents, subscript and primes, such as \hat{\mathcal R}_S'."""

import re
from collections import deque
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import takewhile

from symluck._spelling import GREEK, GREEK_LETTERS, name_latex, name_of
from symluck._symbolic.parsing.tokens._names import Name, Style
from symluck._symbolic.parsing.tokens._source import Source, Span
from symluck._symbolic.parsing.tokens._tex import Piece, Pieces, next_is, take_argument

FONTS = {
    f"\\{command}": style
    for style, commands in {
        Style.ORDINARY: "mathrm mathit mathsf operatorname mathop rm it sf text textrm textit textsf textsc textup "
        "textnormal mbox",
        Style.BOLD: "mathbf boldsymbol bm bf textbf",
        Style.CALLIGRAPHIC: "mathcal mathscr cal",
        Style.FRAKTUR: "mathfrak frak",
        Style.BLACKBOARD: "mathbb",
        Style.TYPEWRITER: "mathtt texttt",
    }.items()
    for command in commands.split()
}
# These take no argument, and change the font of what follows.
_DECLARATIONS = (r"\rm", r"\it", r"\sf", r"\bf", r"\cal")
ACCENTS = {r"\hat": "hat", r"\widehat": "hat", r"\bar": "bar", r"\overline": "bar", r"\tilde": "tilde"}
ACCENTS |= {r"\widetilde": "tilde", r"\vec": "vec"}
LETTERS = {f"\\{name}": name_of(name) for name in (*GREEK, "varepsilon")}
_MARKS = {"*": "star", r"\ast": "star", r"\star": "star", "'": "prime", "′": "prime", r"\prime": "prime"}
_SUBSCRIPT_WORDS = {r"\infty": "inf", "+": "plus", **_MARKS} | {rf"\{word}": word for word in ("max", "min", "sup")}

# Words that authors often type with no command for upright type. Read as letters, they would be wrong.
_FUNCTION_WORDS = ("sqrt", "log", "exp", "max", "min", "ln")
_OPERATOR_WORDS = ("Var", "var", "Cov", "tr", "Tr", "dim", "Pr", "det", "rank", "diam")
_APPLIED_WORDS = (
    "KL",
    "VCdim",
    "VCDim",
    "VCD",
    "VC",
    "Pdim",
    "Ldim",
    "Rad",
    "error",
    "err",
    "er",
    "Var",
    "Tr",
    "tr",
    "Pr",
)
_LOOKS_LIKE_A_WORD = re.compile(
    r"[A-Za-z][a-z]{3}|KL|VC|OPT|MSE|SNR|opt|err|emp|dim|Var|Rad|eps|^(?:pi|eta|rho|tau|[pc][hs]i)$"
)


class NameReader:
    """Takes names off the front of a row of pieces."""

    def __init__(self, source: Source, functions: Collection[str]) -> None:
        self._source, self._functions = source, functions

    def take(self, pieces: Pieces) -> Name | None:
        """The name at the front, with its scripts. None, with nothing taken, if there is no name."""
        is_braced = next_is(pieces, "{")
        name = self.take_stem(pieces)
        if name is None or self.is_function(name):
            return name
        while pieces and (longer := self._with_script(name, pieces, is_braced)):
            name = longer
        return name

    def is_function(self, name: Name) -> bool:
        return name.is_bare and name.name in self._functions and name.name not in GREEK

    def take_stem(self, pieces: Pieces) -> Name | None:
        """The same without the scripts."""
        first = pieces[0]
        if first.is_group:
            return self._braced(pieces)
        if first.text in FONTS:
            return self._in_font(pieces)
        if first.text in ACCENTS:
            return self._accented(pieces)
        if first.is_letter:
            return self._letter_or_word(pieces)
        if first.text in LETTERS:
            pieces.popleft()
            return Name(first.start, first.end, LETTERS[first.text], LETTERS[first.text], first.text)
        if re.fullmatch(f"[{GREEK_LETTERS}]", first.text):
            pieces.popleft()
            name = name_of(first.text)
            return Name(first.start, first.end, name, name, r"\pi" if name == "pi" else name_latex(name))
        return None

    def _braced(self, pieces: Pieces) -> Name | None:
        inside = deque(pieces[0].children)
        name = self.take(inside) if inside else None
        if name is None or inside:
            return None
        group = pieces.popleft()
        return replace(name, start=group.start, end=group.end)

    def _letter_or_word(self, pieces: Pieces) -> Name:
        run = _adjacent_letters(pieces)
        letters = "".join(piece.text for piece in run)
        after = pieces[len(run)].text if len(pieces) > len(run) else ""
        is_applied = letters in _APPLIED_WORDS and after in ("(", "[", "_")
        word = letters if is_applied else next(filter(letters.startswith, _FUNCTION_WORDS), letters[0])
        if word == letters[0] and self._looks_like_a_word(letters, after):
            meant = f"\\{letters}" if f"\\{letters}" in LETTERS else rf"\mathrm{{{letters}}}"
            raise self._source.ambiguity(run[0], run[-1], meant, " ".join(letters))
        for _ in word:
            pieces.popleft()
        return Name(run[0].start, run[len(word) - 1].end, word, word, word)

    def _looks_like_a_word(self, letters: str, after: str) -> bool:
        before_function, *functions = re.split("|".join(_FUNCTION_WORDS), letters)
        is_called = after in ("(", "[") and not functions
        if is_called and (letters.lower() in self._functions or re.search(r"[A-Za-z][a-z]{2}$", letters)):
            return True
        return bool(_LOOKS_LIKE_A_WORD.search(before_function))

    def _in_font(self, pieces: Pieces) -> Name:
        command = pieces.popleft()
        if command.text == r"\operatorname" and next_is(pieces, "*"):
            pieces.popleft()
        if command.text in _DECLARATIONS and pieces and pieces[0].is_letter:
            letters = [pieces.popleft() for _ in _adjacent_letters(pieces)]
            argument = Piece(letters[0].start, letters[-1].end, "{", tuple(letters))
        else:
            argument = take_argument(pieces, command, self._source)
        where, inside = Span(command.start, argument.end), deque(argument.contents)
        if all(piece.text.isalnum() or piece.text in ("-", r"\_") for piece in inside) and inside[0].is_letter:
            name = self._word(command, argument)
        elif (inner := self.take(inside)) and not inside:
            name = inner
        else:
            raise self._source.error(where, "a font is read only around one name. Put the rest outside its braces.")
        style = FONTS[command.text]
        latex = self._typed(where, name.latex)
        is_expectation = style is Style.BLACKBOARD and name.stem in ("E", "P", "V")
        return replace(
            name,
            start=where.start,
            end=where.end,
            latex=f"{{{latex}}}" if command.text in _DECLARATIONS else latex,
            styles=name.styles if style is Style.ORDINARY else (*name.styles, style),
            is_operator=command.text == r"\operatorname" or is_expectation or name.name in _OPERATOR_WORDS,
        )

    def _word(self, command: Piece, argument: Piece) -> Name:
        typed = self._source.typed(argument).strip("{}")
        if command.text.startswith((r"\text", r"\mbox")) and " " in typed.strip():
            problem = "a formula cannot hold prose. Write a quantity as one word, and give conditions apart."
            raise self._source.error(Span(command.start, argument.end), problem)
        word = "".join("_" if piece.text in ("-", r"\_") else piece.text for piece in argument.contents)
        return Name(argument.start, argument.end, word, word, name_latex(word))

    def _accented(self, pieces: Pieces) -> Name:
        command = pieces.popleft()
        if pieces and pieces[0].is_letter:  # the accent is on one letter, whatever follows it
            inner = self.take_stem(deque([pieces.popleft()]))
        else:
            inner = self.take_stem(pieces) if pieces else None
        if inner is None:
            raise self._source.error(command, "an accent is read only on a name. Write one letter for the quantity.")
        where = Span(command.start, inner.end)
        stem, underscore, subscripts = inner.name.partition("_")
        return replace(
            inner,
            start=where.start,
            name=stem + ACCENTS[command.text] + underscore + subscripts,
            latex=self._typed(where, f"{command.text}{{{inner.latex}}}"),
        )

    def _with_script(self, name: Name, pieces: Pieces, is_braced: bool) -> Name | None:
        """The name with the subscript or the mark that comes next. None if there is none."""
        if next_is(pieces, "'", "′"):
            return replace(name, end=pieces.popleft().end, name=f"{name.name}prime", latex=f"{name.latex}'")
        if next_is(pieces, "_"):
            script = self._take_script(pieces)
            return self._labelled(name, "_", script)
        if not next_is(pieces, "^"):
            return None
        rest = deque(pieces)
        script = self._take_script(rest)
        texts = [piece.text for piece in script.contents]
        if all(text in _MARKS for text in texts) or (texts == ["+"] and Style.BLACKBOARD in name.styles):
            self._take_script(pieces)
            ending = "".join(_SUBSCRIPT_WORDS[text] for text in texts)
            latex = "".join(texts).replace("′", "'")
            return replace(name, end=script.end, name=name.name + ending, latex=f"{name.latex}^{{{latex}}}")
        if not is_braced and name.name != "e" and self._is_label(name, script, rest):
            return self._labelled(name, "^", self._take_script(pieces))
        if next_is(rest, "_"):  # as in \sigma^2_n, where the exponent comes first
            labelled = self._labelled(name, "_", self._take_script(rest))
            rest.extendleft([script, pieces[0]])
            pieces.clear()
            pieces.extend(rest)
            return labelled
        return None

    def _is_label(self, name: Name, script: Piece, following: Pieces) -> bool:
        r"""Whether a superscript is a label, as in R^{\text{emp}}(h). One that might be either is refused."""
        typed = re.sub(r"[\s{}]", "", self._source.typed(script))
        word = re.fullmatch(r"\\(?:text[a-z]*?|mathrm|mathsf|rm)(?!style)([A-Za-z]{2,})", typed)
        if not (word or re.fullmatch(r"\\pi|\(\w\)", typed)):
            return False
        if next_is(following, "(", "[") and name.stem[0].isupper():
            return True
        base, exponent = self._source.typed(name), self._source.typed(script)
        raise self._source.ambiguity(name, script, f"{{{base}}}^{exponent}", f"{base}_{exponent}")

    def _take_script(self, pieces: Pieces) -> Piece:
        r"""The script after a _ or a ^, as a group. It may be a command with its own argument, as in d_\text{eff}."""
        sign = pieces.popleft()
        parts = [take_argument(pieces, sign, self._source)]
        while parts[-1].text in FONTS or parts[-1].text in ACCENTS:
            parts.append(take_argument(pieces, parts[-1], self._source))
        return parts[0] if len(parts) == 1 else Piece(parts[0].start, parts[-1].end, "{", tuple(parts))

    def _labelled(self, name: Name, sign: str, script: Piece) -> Name:
        if script.text.isdigit() and self._source.text[script.end : script.end + 1].isdigit():
            stem, digits = self._source.typed(name), self._source.text[script.start : script.end + 1]
            where = Span(name.start, script.end + 1)
            raise self._source.ambiguity(where, where, f"{stem}_{{{digits}}}", rf"{stem}_{digits[0]} \cdot {digits[1]}")
        label = self._label(script.contents)
        parts = re.findall(r"[A-Za-z0-9]+", label)
        if not parts:
            raise self._source.error(script, "this script has no letter or digit. Write one letter for the quantity.")
        words = re.findall(r"[A-Za-z]+|[0-9]+", label)
        typed = self._typed(script, rf"\mathrm{{{','.join(parts)}}}")
        is_enclosed = typed.startswith("{")
        stem_latex = f"{{{name.latex}}}" if sign in name.latex else name.latex
        return replace(
            name,
            end=script.end,
            name="_".join([name.name, *parts]),
            latex=stem_latex + sign + (typed if is_enclosed else f"{{{typed}}}"),
            subscripts=(*name.subscripts, *words),
        )

    def _label(self, pieces: Iterable[Piece]) -> str:
        """The words of a script, with spaces between them. Anything that is not safe to print again is refused."""
        label = ""
        for piece in pieces:
            if piece.is_group:
                label += f" {self._label(piece.children)} "
            elif piece.text in _SUBSCRIPT_WORDS or piece.text in LETTERS:
                label += f" {_SUBSCRIPT_WORDS.get(piece.text) or LETTERS[piece.text]} "
            elif piece.text.isalnum():
                label += piece.text if piece.text.isascii() else f" {name_of(piece.text)} "
            elif piece.text in FONTS or piece.text in ACCENTS or piece.text in "-,;/()|_^.":
                label += " "
            else:
                raise self._source.error(piece, "a name's script cannot hold this. Write one letter for the quantity.")
        return label

    def _typed(self, where: Span, otherwise: str) -> str:
        """The author's own LaTeX, unless it has characters that not every engine reads."""
        typed = self._source.typed(where)
        return typed if typed.isascii() else otherwise


def _adjacent_letters(pieces: Pieces) -> list[Piece]:
    start = pieces[0].start
    numbered = takewhile(lambda pair: pair[1].is_letter and pair[1].start == start + pair[0], enumerate(pieces))
    return [piece for _, piece in numbered]
