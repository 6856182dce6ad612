"""``symluck check``: check the derivations, and count their steps by kind."""

import argparse
import json
from typing import TYPE_CHECKING

from symluck._progress import track

if TYPE_CHECKING:
    from symluck.proofs import Report

_LEGEND = """symbolic: proved for all admissible values. exhaustive: exact, over a finite range.
cited: another result or an outside theorem, side conditions proved. argued: words, not checked."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Check the derivations of the paper's results and of the sharper theorems.\n"
        "With no id, check them all and print a table. With ids, print those derivations."
    )
    parser.epilog = """examples:
  symluck check
  symluck check lemma-18 theorem-8
  symluck check "Corollary 28" --json"""
    parser.add_argument("ids", nargs="*", metavar="ID", help="such as theorem-8, lemma-18 or margin-cover")


def run(args: argparse.Namespace) -> int:
    from symluck.proofs import check_results, results

    ids = list(dict.fromkeys(results[key].id for key in _rejoined(args.ids) or results))
    reports = list(track(check_results(ids), "results", len(ids)))
    if args.json:
        print(json.dumps([report.as_dict() for report in reports], indent=2))
    else:
        in_full = [report for report in reports if args.ids or not report]
        print("\n\n".join([*map(str, in_full), _table(reports)]))
    return 0 if all(reports) else 1


def _rejoined(words: list[str]) -> list[str]:
    """Read the two words of `theorem 8` as one id."""
    ids: list[str] = []
    for word in words:
        if word.isdecimal() and ids and ids[-1].rstrip(".").isalpha():
            ids[-1] += f" {word}"
        else:
            ids.append(word)
    return ids


def _table(reports: "list[Report]") -> str:
    kinds = list(reports[0].counts)
    rows = [("result", "verdict", "check", *kinds)]
    for report in reports:
        entry = report.derivation
        rows.append((entry.id, entry.verdict, "ok" if report else "FAILED", *map(str, report.counts.values())))
    totals = (str(sum(report.counts[kind] for report in reports)) for kind in kinds)
    rows.append((f"{sum(map(bool, reports))} of {len(reports)} pass", "", "", *totals))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    aligned = (
        (
            cell.ljust(width) if place < 3 else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    )
    return "\n".join([*map(" ".join, aligned), "", _LEGEND])
