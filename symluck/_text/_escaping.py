"""Users' text for a terminal or a message."""


def printable(text: str) -> str:
    """Spell out control characters, so that text stays on one line and cannot drive a terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def quoted(value: object, limit: int = 60) -> str:
    """A short, harmless ``repr`` for an error message."""
    text = printable(repr(value))
    return text if len(text) <= limit else f"{text[: limit - 13]}...{text[-10:]}"
