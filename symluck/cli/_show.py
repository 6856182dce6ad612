"""`symluck show`."""

import argparse

from symluck.cli._bound import add_bound, find_bound
from symluck.cli._output import common_fields, marks_of, print_field, print_json, print_latex, print_sources


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = "State a bound, with its conditions, assumptions and source."
    parser.epilog = "examples:\n  symluck show vc\n  symluck show margin --latex"
    add_bound(parser)
    parser.add_argument("--latex", action="store_true", help="print only the inequality, in LaTeX")


def run(args: argparse.Namespace) -> int:
    from symluck._symbolic.printing import condition_text, formula_latex, formula_text, plain_text
    from symluck._text import in_ascii, printable
    from symluck.bounds import DESCRIPTIONS, TIGHTER, definitions_in
    from symluck.engine import conditions_text, inequality_latex, statement_of

    bound = find_bound(args)
    description, rival = DESCRIPTIONS.get(bound.name), TIGHTER.get(bound.name)
    if args.json:
        print_json(
            {
                **common_fields(bound),
                "quantity": bound.quantity,
                "formula": plain_text(bound.expr),
                "latex": formula_latex(bound.expr),
                "parameters": [symbol.name for symbol in bound.parameters],
                "meanings": dict(bound.meanings),
                "conditions": [condition_text(condition) for condition in bound.conditions],
                "assumptions": list(bound.assumptions),
                "source": bound.source,
                "description": description,
                "tighter": str(rival) if rival else None,
            }
        )
    elif args.latex:
        print_latex(in_ascii(inequality_latex(statement_of(bound))), marks_of(bound))
    else:
        print(f"{bound.name}: {printable(bound.quantity)} <= {formula_text(bound.expr)}")
        print_field("about:", [description] if description else [])
        meanings = [f"{name} is {meaning}" for name, meaning in bound.meanings.items()]
        print_field("where:", [*meanings, *definitions_in(bound)])
        print_field("conditions:", [conditions_text(bound.conditions)])
        print_sources(bound)
        print_field("tighter:", [str(rival)] if rival else [])
    return 0
