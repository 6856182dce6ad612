"""`symluck list`."""

import argparse

from symluck.cli._output import print_json, terminal_width


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = "Name every bound and lemma, with its parameters."
    parser.epilog = "examples:\n  symluck list\n  symluck list --json"


def run(args: argparse.Namespace) -> int:
    from symluck.bounds import catalogue
    from symluck.lemmas import LEMMAS

    entries = [*catalogue.values(), *LEMMAS.values()]
    rows = [
        {
            "bound": entry.name,
            "setting": entry.setting or "lemma",
            "parameters": [symbol.name for symbol in entry.parameters],
            "source": entry.source,
        }
        for entry in entries
    ]
    if args.json:
        print_json(rows)
        return 0

    from rich.console import Console
    from rich.table import Table

    table = Table(box=None, pad_edge=False)
    for heading in ("setting", "name", "parameters"):
        table.add_column(heading, no_wrap=heading == "name")
    last = None
    for row in rows:
        table.add_row(
            "" if row["setting"] == last else str(row["setting"]), str(row["bound"]), " ".join(row["parameters"])
        )
        last = row["setting"]
    console = Console(width=terminal_width(), markup=False, highlight=False)
    console.print(table)
    console.print('\n"symluck show NAME" states one, with its conditions and source.')
    return 0
