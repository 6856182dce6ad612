"""Printing that the commands share."""

import json
import shutil
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any


def print_json(data: Any, notes: Sequence[str] = ()) -> None:
    print(json.dumps(data | {"notes": notes} if notes else data, indent=2))


def terminal_width() -> int:
    return max(20, shutil.get_terminal_size().columns)


def print_field(label: str, lines: Iterable[str]) -> None:
    """A label with its lines beside it, wrapped to the terminal."""
    width = max(40, min(terminal_width(), 110))
    for number, line in enumerate(lines):
        start = f"{label if number == 0 else '':<13}"
        print(textwrap.fill(line, width, initial_indent=start, subsequent_indent=" " * 15, break_on_hyphens=False))


def print_grounds(assumptions: Iterable[str], source: str) -> None:
    """What a number rests on."""
    print_field("assumes:", assumptions)
    print_field("source:", [source] if source else [])


def notes_on(values: Mapping[str, str]) -> list[str]:
    """What every form of output says about the values given."""
    from symluck.engine import confidence_note

    return [note for note in [confidence_note(values.get("delta", 0))] if note]


def print_latex(formula: str, notes: Iterable[str]) -> None:
    print(formula, *(f"% {note}" for note in notes), sep="\n")
