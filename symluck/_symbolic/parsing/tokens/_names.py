"""A name as it occurs in a text."""

from dataclasses import dataclass
from enum import Enum, auto

from symluck._spelling import GREEK
from symluck._symbolic.parsing.tokens._source import Span


class Style(Enum):
    """What tells apart two symbols that have the same letters."""

    ORDINARY = auto()
    BOLD = auto()
    CALLIGRAPHIC = auto()
    FRAKTUR = auto()
    BLACKBOARD = auto()
    TYPEWRITER = auto()
    CARDINALITY = auto()
    NORM = auto()


@dataclass(frozen=True)
class Name(Span):
    r"""One occurrence of a symbol, such as \hat{L}_S(h).

    Attributes
    ----------
    name
        What its value is passed as: Lhat_S.
    stem
        Its letter or word: L.
    latex, text
        How it prints. An empty `text` is the name.
    subscripts
        The words and numbers in its subscript: S.
    styles
        Its font, and any bars around it.
    arguments
        The names of what it is applied to: h.
    is_operator
        Whether it acts on what follows it, as an expectation does.
    """

    name: str
    stem: str
    latex: str
    text: str = ""
    subscripts: tuple[str, ...] = ()
    styles: tuple[Style, ...] = ()
    arguments: tuple[str, ...] = ()
    is_operator: bool = False

    @property
    def identity(self) -> tuple[object, ...]:
        """What two occurrences of one symbol have in common."""
        return self.name, self.styles, self.arguments

    @property
    def is_bare(self) -> bool:
        """Whether it is a letter or a word with nothing added."""
        return self.name == self.stem and not (self.styles or self.arguments)

    @property
    def is_word(self) -> bool:
        return len(self.stem) > 1 and self.stem not in GREEK

    @property
    def is_script(self) -> bool:
        """Whether its font is one that is used for sets and functions."""
        return bool(self.styles) and self.styles[-1] in (Style.CALLIGRAPHIC, Style.FRAKTUR, Style.BLACKBOARD)

    @property
    def is_barred(self) -> bool:
        return Style.CARDINALITY in self.styles or Style.NORM in self.styles
