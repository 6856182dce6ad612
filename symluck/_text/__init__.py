"""Keeping users' text as text, and looking things up by name."""

from symluck._text._escaping import escape_latex, printable, quoted
from symluck._text._markup import inert_latex, markdown_text, words_latex
from symluck._text._names import Index, UnknownName, suggestion, unknown_parameter
