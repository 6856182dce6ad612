"""Cutting plain text and LaTeX into the same tokens, with the names and the functions that they may spell."""

from symluck._symbolic.parsing.tokens._functions import FUNCTIONS, INVERSES, LOGARITHMS, WITHOUT_BRACKETS, Function
from symluck._symbolic.parsing.tokens._latex import latex_tokens
from symluck._symbolic.parsing.tokens._latex_names import ACCENTS, FONTS, LETTERS
from symluck._symbolic.parsing.tokens._names import Name, Style
from symluck._symbolic.parsing.tokens._plain import plain_tokens
from symluck._symbolic.parsing.tokens._source import DEEPEST, LONGEST, Source, Span, excerpt, too_deep
from symluck._symbolic.parsing.tokens._tokens import INVISIBLE, MARKS, Kind, Mark, Token, kind_of, paired
