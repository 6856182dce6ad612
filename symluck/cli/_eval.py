"""`symluck eval`."""

import argparse

from symluck.cli._output import notes_on, print_field, print_grounds, print_json
from symluck.cli._values import add_bound, add_digits, add_values, find_bound, read_assignments


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = "Evaluate a bound. The digits are proven, and the last one is rounded up."
    parser.epilog = (
        "examples:\n"
        "  symluck eval sparsity m=1e6 d=50 delta=5%\n"
        "  symluck eval test_set m=100 k=20 delta=0.05 --json\n"
        "  symluck eval vc m=1e100 d=1e6 delta=2^-40 --digits 50"
    )
    add_bound(parser)
    add_values(parser)
    add_digits(parser)


def run(args: argparse.Namespace) -> int:
    from symluck.engine import says_nothing

    bound = find_bound(args.bound)
    values = read_assignments(args.values)
    result = bound.enclose(digits=args.digits, **values)
    vacuous = says_nothing(bound, result.upper)
    if args.json:
        print_json(
            {"bound": bound.name, "lower": str(result.lower), "upper": str(result.upper), "vacuous": vacuous},
            notes_on(values),
        )
        return 0
    print(f"{bound.name}: {bound.quantity} <= {result.upper}")
    if vacuous:
        print_field("vacuous:", [f"a {bound.quantity} is at most 1 anyway, so this says nothing"])
    print_field("note:", notes_on(values))
    print_grounds(bound.assumptions, bound.source)
    return 0
