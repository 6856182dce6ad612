"""Which parameters may be chosen to make a bound small, and which are facts about the problem."""

import sympy

from symluck._text import printable
from symluck.engine._assumptions import Kind
from symluck.engine._statement import Statement
from symluck.errors import DomainError
from symluck.symbols import USAGE

_ALWAYS_FACTS = ("m", "delta", "rhat", "k")
# These names are facts only as our own symbols, as users also give them to parameters that are free.
_USUALLY_FACTS = ("v", "beta", "nu", "rho", "l1", "KL")


def require_free(bound: Statement, symbol: sympy.Symbol) -> None:
    """Refuse a parameter unless every admissible value of it gives a valid bound."""
    # It stands for itself, and for each parameter that `subs` has replaced by a formula in it.
    roles = {symbol.name, *(name for name, value in bound.substitutions.items() if symbol in value.free_symbols)}
    facts, refusal = _facts(bound), f"{printable(symbol.name)} is not free to choose in {printable(bound.name)}"
    for tie in (assumption for assumption in bound.assumptions if Kind.TIED in assumption.kind):
        choice, count = tie.about
        if choice in roles and count not in roles:
            raise DomainError(
                f"{refusal}, as {count} depends on it: {printable(tie)}. "
                f"First give {count} as a formula in {printable(symbol.name)}, with subs({count}=...)."
            )
        if choice in roles:
            facts.pop(count, None)
    for name in sorted(roles & facts.keys()):
        subject = "it" if name == symbol.name else f"it is part of {printable(name)}, which"
        raise DomainError(f"{refusal}: {subject} is {printable(facts[name])}. Only a free parameter can be optimised.")


def _facts(bound: Statement) -> dict[str, str]:
    """What each name that is not free stands for."""
    symbols = bound._symbols
    ours = (name for name in _USUALLY_FACTS if name not in symbols or USAGE[name].applies_to(symbols[name]))
    facts = {name: USAGE[name].meaning for name in (*_ALWAYS_FACTS, *ours)}
    if "m" not in symbols and "m" not in bound.substitutions:
        facts["N" if "N" in symbols else "n"] = "the size of the sample"
    if bound.quantity == "probability":
        facts["epsilon" if "epsilon" in symbols else "t"] = USAGE["t"].meaning
    for assumption in bound.assumptions:
        if not assumption.kind & (Kind.FIXED | Kind.FREE):
            names = assumption.about[1:] if Kind.TIED in assumption.kind else assumption.about
            facts |= dict.fromkeys(names, f"settled by the assumption that {assumption}")
    if bound.meanings.get("d", USAGE["d"].meaning) != USAGE["d"].meaning:
        facts["d"] = bound.meanings["d"]
    return facts
