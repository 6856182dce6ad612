"""How a symbol is written: the name that its spellings share, the LaTeX of that name, and LaTeX of its own."""

import re
import unicodedata
from collections.abc import Collection, Container, Sequence
from itertools import chain, count

from sympy import Symbol
from sympy.printing.printer import Printer

from symluck._text import words_latex

_SMALL_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi "
    "omega vartheta varkappa varpi varrho varsigma varphi ell"
)
_CAPITAL_GREEK = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
# The names that are one letter in print. Each is also a LaTeX command.
GREEK = frozenset(f"{_SMALL_GREEK} {_CAPITAL_GREEK}".split())
# Before a bracket these letters are taken for functions, as in O(1/m) and Γ(d/2).
FUNCTION_LETTERS = frozenset(
    {"O", "o", "Omega", "Theta", "Phi", "Pi", "Gamma", "zeta", "f", "h", "phi", "varphi", "psi"}
)
# In upright type these words are constants, operators or prose, so a symbol with such a name is set in another type.
_OPERATORS = "e log ln lg exp max min sup inf mod"
_PROSE = "for if when where with and or not otherwise else whole integer real"
PROSE = frozenset(_PROSE.split())
RESERVED_WORDS = PROSE | frozenset(_OPERATORS.split())

_ACCENTED = re.compile(r"(.+)(hat|bar|tilde)")
GREEK_LETTERS = "Α-Ωα-ω"
_SPELLINGS = {"eps": "epsilon", "varepsilon": "epsilon", "lamda": "lambda"}
# The empirical risk rhat prints as a capital with a hat, so each of these names stands in for the other.
_STAND_INS = {"rhat": "Rhat", "Rhat": "rhat"}


def name_of(spelling: str, known: Collection[str] = ()) -> str:
    """The name of a symbol as it may be typed: δ is delta, Γ is Gamma, and eps is epsilon.

    A spelling that is one of the `known` names is that name.
    """

    def spelt_out(letter: re.Match[str]) -> str:
        description = unicodedata.name(letter[0], letter[0])
        word = description.lower().split()[-1]
        word = _SPELLINGS.get(word, word)
        return word.capitalize() if "CAPITAL" in description else word

    if spelling in known:
        return spelling
    name = re.sub(f"[{GREEK_LETTERS}]", spelt_out, unicodedata.normalize("NFKC", spelling))
    return _STAND_INS[name] if _STAND_INS.get(name) in known else _SPELLINGS.get(name, name)


def unused_name(candidates: Sequence[str], taken: Container[str]) -> str:
    """The first candidate that is not taken. If all are, the first one with the least index that is free, as in a_1."""
    stem = candidates[0].partition("_")[0]
    indexed = (f"{stem}_{number}" for number in count(1))
    return next(name for name in chain(candidates, indexed) if name not in taken)


class SpelledSymbol(Symbol):
    """A symbol that prints as its author wrote it, such as the |H| whose name is H. Make one with `spelled`.

    It differs from the plain symbol of its name, or SymPy's cache would hand one formula another's spelling.
    """

    __slots__ = ("latex", "text")
    latex: str
    text: str

    def __new__(cls, name: str, latex: str, text: str, **assumptions: bool | None) -> "SpelledSymbol":
        Symbol._sanitize(assumptions, cls)
        symbol = Symbol.__xnew__(cls, name, **assumptions)
        symbol.latex, symbol.text = latex, text
        return symbol

    def __getnewargs_ex__(self) -> tuple[tuple[str, str, str], dict[str, bool]]:
        return (self.name, self.latex, self.text), Symbol.__getnewargs_ex__(self)[1]

    def _hashable_content(self) -> tuple[object, ...]:
        name, *assumptions = Symbol._hashable_content(self)
        return (f"{name}\0{self.latex}\0{self.text}", *assumptions)

    def _latex(self, printer: Printer, style: str = "plain") -> str:
        return self.latex


# SymPy sorts terms by the name of their class, and then by their content. So a spelling does not move a term.
SpelledSymbol.__name__ = "Symbol"


def spelled(name: str, latex: str, text: str = "", **assumptions: bool | None) -> Symbol:
    """A symbol with this LaTeX, and this text for a terminal. It is a plain one if its name gives both."""
    text = text or name
    if text == name and _without_grouping(latex) == _without_grouping(name_latex(name)):
        return Symbol(name, **assumptions)
    return SpelledSymbol(name, latex, text, **assumptions)


def with_assumptions(symbol: Symbol, **assumptions: bool | None) -> Symbol:
    """The symbol of the same name and spelling that has these SymPy assumptions, and no others."""
    if isinstance(symbol, SpelledSymbol):
        return SpelledSymbol(symbol.name, symbol.latex, symbol.text, **assumptions)
    return Symbol(symbol.name, **assumptions)


def unspelled(symbol: Symbol) -> Symbol:
    """The plain symbol of the same name and assumptions."""
    return Symbol(symbol.name, **symbol.assumptions0) if isinstance(symbol, SpelledSymbol) else symbol


def _without_grouping(latex: str) -> str:
    return re.sub(r"[{}\s]", "", latex)


def name_latex(name: str) -> str:
    r"""The LaTeX for a name. No two names get the same.

    >>> print(*map(name_latex, ["beta_1", "Lhat", "local", "x1"]))
    \beta_{1} \hat{L} \mathrm{local} \mathrm{x1}
    """
    if name == "rhat":
        return r"\hat{R}"
    if re.fullmatch(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*", name):
        stem, *subscripts = name.split("_")
        if not subscripts:
            return _word_latex(stem) if stem in ("e", "pi", "Rhat") else _stem_latex(stem)
        return f"{_stem_latex(stem)}_{{{','.join(map(_subscript_latex, subscripts))}}}"
    if re.fullmatch(r"\w+", name, re.ASCII) and not name[0].isdigit():
        return _word_latex(name.replace("_", r"\_"))
    # Without quotation marks, a name such as "a+b" or "2" would look like a formula.
    looks_like_formula = re.search(r"[-+*/^<>=|~\\(),!\s]", name) or not re.search(r"[^\W\d_]", name)
    return words_latex(f"“{name}”" if looks_like_formula else name)


def _letter_latex(name: str) -> str | None:
    if name in GREEK:
        return r"\varepsilon" if name == "epsilon" else f"\\{name}"
    return name if len(name) == 1 else None


def _word_latex(word: str) -> str:
    return rf"\mathtt{{{word}}}" if word in RESERVED_WORDS else rf"\mathrm{{{word}}}"


def _stem_latex(stem: str) -> str:
    accented = _ACCENTED.fullmatch(stem)
    if accented and (letter := _letter_latex(accented[1])):
        return f"\\{accented[2]}{{{letter}}}"
    return _letter_latex(stem) or _word_latex(stem)


def _subscript_latex(subscript: str) -> str:
    if subscript.isdigit():
        return subscript
    return _letter_latex(subscript) or rf"\mathrm{{{subscript}}}"
