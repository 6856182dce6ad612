"""`symluck plan`."""

import argparse

from symluck._text import unknown_parameter
from symluck.cli._output import notes_on, print_field, print_grounds, print_json
from symluck.cli._values import add_values, read_assignments
from symluck.errors import DomainError

_MEANINGS = {
    "epsilon": "the bound on the risk that a pass is to show",
    "risk": "the true risk that you expect of the model, under epsilon",
    "power": "the least probability that such a model passes; default: 80%",
    "delta": "the largest probability that a model worse than epsilon passes; default: 5%",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Find the smallest test set on which a good model is likely to be shown good,\n"
        "and the most errors with which it passes.\n\nvalues:\n"
    ) + "\n".join(f"  {name:<9}{meaning}" for name, meaning in _MEANINGS.items())
    parser.epilog = (
        "examples:\n"
        "  symluck plan epsilon=1% risk=0.5% power=80% delta=5%\n"
        "  symluck plan epsilon=1e-6 risk=1e-7 power=90% --json"
    )
    add_values(parser, "such as epsilon=1%% or risk=0.005")


def run(args: argparse.Namespace) -> int:
    from flint import fmpz

    from symluck.bounds import test_set
    from symluck.data import plan
    from symluck.numerics import format_number

    values = read_assignments(args.values)
    for name in values:
        if name not in _MEANINGS:
            raise unknown_parameter("plan", name, _MEANINGS)
    if missing := [f"{name} ({_MEANINGS[name]})" for name in ("epsilon", "risk") if name not in values]:
        raise DomainError(f"plan needs a value for {' and '.join(missing)}.")
    found = plan(**values)
    m, k = str(fmpz(found.m)), str(fmpz(found.k))
    given = {name: format_number(getattr(found, name)) for name in ("epsilon", "risk", "delta")}
    if args.json:
        fields = {"m": m, "k": k, "power": str(found.power), **given, "assumptions": test_set.assumptions}
        print_json(fields, notes_on(values))
        return 0
    print(f"plan: test m = {m} examples, and accept at most k = {k} errors")
    print_field("a pass:", [f"shows that risk <= {given['epsilon']} with probability at least 1 - {given['delta']}"])
    print_field("power:", [f"a model with risk {given['risk']} passes with probability at least {found.power:.4g}"])
    print_field("note:", notes_on(values))
    print_grounds(test_set)
    return 0
