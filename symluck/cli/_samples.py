"""`symluck samples`."""

import argparse
from typing import Any

from symluck.cli._output import notes_on, print_field, print_grounds, print_json
from symluck.cli._values import add_bound, add_values, find_bound, read_assignments
from symluck.errors import DomainError, NoSolution


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Find the least sample size from which a bound stays at or under epsilon.\n"
        "With values missing, give a formula at or above which every size suffices."
    )
    parser.epilog = (
        "examples:\n"
        "  symluck samples vc epsilon=0.01 d=10 delta=0.05\n"
        "  symluck samples test_set eps=5% k=0 delta=5%\n"
        "  symluck samples vc --elementary --latex"
    )
    add_bound(parser)
    add_values(parser)
    parser.add_argument("--elementary", action="store_true", help="a formula without Lambert's W")
    parser.add_argument("--latex", action="store_true", help="print the formula in LaTeX")


def run(args: argparse.Namespace) -> int:
    from flint import fmpz

    from symluck._symbolic.printing import formula_latex, formula_text, plain_text
    from symluck.bounds import necessary_samples
    from symluck.engine import sample_size_of

    bound, values = find_bound(args.bound), read_assignments(args.values)
    if "form" in values:
        raise DomainError("form is not a parameter: write --elementary.")
    size = sample_size_of(bound).name
    needed = ["epsilon", *(symbol.name for symbol in bound.parameters if symbol.name != size)]
    complete = size in values or values.keys() >= set(needed)
    least = str(fmpz(bound.min_samples(**values))) if complete else None
    formula: Any = None
    if args.json or not complete:
        try:
            # Beside an exact size, the formula is left in terms of epsilon.
            given = {name: text for name, text in values.items() if not (complete and name == "epsilon")}
            formula = bound.sample_complexity("elementary" if args.elementary else "lambert", **given)
        except NoSolution as error:
            if not complete:
                missing = ", ".join(name for name in needed if name not in values)
                reason = "no closed form was found." if "closed form" in str(error) else error
                raise NoSolution(f"{reason} For an exact size, give {missing}.") from None
    if formula is not None and formula.is_infinite and not complete:
        raise NoSolution(f"{bound.name} never comes down to that epsilon, which is at or under its floor.")
    necessary = necessary_samples(bound, values)
    if args.json:
        floor = {} if necessary is None else {"lower_bound": str(fmpz(necessary))}
        print_json(
            {"bound": bound.name, "m": least, "formula": None if formula is None else plain_text(formula)} | floor
        )
        return 0
    if args.latex:
        print(rf"{size} \ge {least or formula_latex(formula)}")
        return 0
    needs = None
    if formula is not None and formula.is_Piecewise:
        formula, needs = formula.args[0].args  # the other case is "no size suffices"
    print(f"{bound.name}: {size} >= {least or formula_text(formula)}")
    print_field("if:", [] if needs is None else [formula_text(needs)])
    if formula is not None:
        print_field("formula:", ["every size at or above it suffices; give all the values for the exact least one"])
    if necessary is not None:
        claim = f"no deterministic learner of such a class gets by on fewer than {fmpz(necessary)} examples"
        print_field("lower bound:", [f"{claim} (Ehrenfeucht, Haussler, Kearns and Valiant 1989)"])
    print_field("note:", notes_on(values))
    print_grounds(bound.assumptions, bound.source)
    return 0
