"""Users' words inside mathematics and Markdown."""

import re
from html import escape

from symluck._text._escaping import printable


def words_latex(text: str) -> str:
    """Words inside mathematics. MathJax would show a backslash within \\text, so the escapes go between the runs."""
    runs = re.split(r"([&%$#_{}\\~^<>|])", printable(text))
    return "".join(_SIGNS.get(run, "\\" + run) if i % 2 else rf"\text{{{run}}}" for i, run in enumerate(runs) if run)


_SIGNS = {"\\": r"\backslash{}", "~": r"\sim{}", "^": r"\wedge{}", "<": "<", ">": ">", "|": r"\vert{}"}


def markdown_text(text: str) -> str:
    """Text that Markdown, HTML and MathJax will all leave alone."""
    # A dollar sign alone in its own element cannot pair up with another to start mathematics.
    marked = re.sub(r"[\\`*_{}\[\]()!|~$]", lambda match: f"&#{ord(match[0])};", escape(printable(text), quote=False))
    return re.sub("&#(36|92);", r"<span>&#\1;</span>", marked)


def inert_latex(latex: str) -> str:
    """Mathematics with nothing left in it that Markdown could take for a tag or for the end of the formula."""
    return latex.replace("<", r"\lt ").replace(">", r"\gt ").replace(r"\$", r"\unicode{36}")
