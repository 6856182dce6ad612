"""Keeping users' text as text, and suggesting what a misspelt name meant."""

_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def printable(text: str) -> str:
    """Spell out control characters, so that text stays on one line and cannot drive a terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def quoted(value: object, limit: int = 60) -> str:
    """A short, harmless ``repr`` for an error message."""
    text = printable(repr(value))
    return text if len(text) <= limit else f"{text[: limit - 13]}...{text[-10:]}"


def escape_latex(text: str) -> str:
    """Escape text for LaTeX's text mode."""
    return printable(text).translate(_LATEX)
