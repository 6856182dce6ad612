"""`symluck samples`."""

import argparse
from contextlib import suppress
from typing import Any

from symluck.cli._output import notes_on, print_field, print_grounds, print_json, print_latex
from symluck.cli._values import add_bound, add_values, find_bound, read_assignments
from symluck.errors import DomainError, NoSolution

_FORMS = ("lambert", "elementary", "textbook", "order")
_TRY_PLAN = (
    "this size is enough only if the test shows no more errors than you assumed. "
    '"symluck plan" finds a size at which a model is likely to pass'
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Find the least sample size from which a bound stays at or under epsilon.\n"
        "With values missing, give a formula at or above which every size suffices."
    )
    parser.epilog = (
        "examples:\n"
        "  symluck samples vc epsilon=0.01 d=10 delta=0.05\n"
        "  symluck samples test_set eps=5% k=0 delta=5%\n"
        "  symluck samples vc --form textbook --steps\n"
        "  symluck samples vc --form order --latex\n"
        '  symluck samples "log(H/delta)/m" epsilon=0.1 H=1000 delta=5%'
    )
    add_bound(parser)
    add_values(parser)
    forms = parser.add_mutually_exclusive_group()
    forms.add_argument(
        "--form", choices=_FORMS, help="the kind of formula (default: lambert, or textbook with --steps)"
    )
    forms.add_argument(
        "--elementary", action="store_const", const="elementary", dest="form", help="the same as --form elementary"
    )
    parser.add_argument("--steps", action="store_true", help="derive the formula, and check each line")
    parser.add_argument("--latex", action="store_true", help="print the formula, or the steps, in LaTeX")


def run(args: argparse.Namespace) -> int:
    from flint import fmpz

    from symluck._symbolic.printing import plain_text
    from symluck._text import in_ascii
    from symluck.bounds import necessary_samples
    from symluck.engine import Kind, sample_size_of, target_of, with_cases

    bound, values = find_bound(args.bound), read_assignments(args.values)
    if "form" in values:
        raise DomainError("form is not a parameter: write --form textbook, or --elementary.")
    size, target = sample_size_of(bound).name, target_of(bound)
    needed = [target, *(symbol.name for symbol in bound.parameters if symbol.name != size)]
    missing = [] if size in values else [name for name in needed if name not in values]
    least = None if missing else bound.min_samples(**values)
    form, asked = args.form or ("textbook" if args.steps else "lambert"), bool(args.form or args.steps)
    # Beside an exact size, a formula that is asked for keeps all its symbols, and one that is not keeps the target.
    given = (
        values
        if missing
        else {}
        if args.steps or (asked and not args.json)
        else {n: x for n, x in values.items() if n != target}
    )
    formula = _formula(bound, form, given, missing, args.steps) if missing or asked or args.json else None
    report = _checked_steps(bound, form, given) if args.steps else None
    above = _above(formula, least, values) if least and asked and form != "order" and formula is not None else {}
    necessary, notes = necessary_samples(bound, values), notes_on(values)
    exact = least and str(fmpz(least))

    if args.json:
        fields = {"bound": bound.name, "m": exact, "formula": None if formula is None else plain_text(formula)}
        fields |= {} if necessary is None else {"lower_bound": str(fmpz(necessary))}
        print_json(fields | above | ({} if report is None else {"derivation": report.as_dict()}), notes)
    elif args.latex and report is not None:
        print_latex(report.derivation.latex(), [*notes, *_comparison(above)])
    elif args.latex:
        lead = rf"{size} \text{{ is of order }}" if form == "order" else rf"{size} \ge"
        print_latex(rf"{size} \ge {exact}" if formula is None else in_ascii(with_cases(formula, lead)), notes)
    else:
        if report is not None:
            print(report, end="\n\n")
        _print_answer(bound.name, size, exact, formula, form)
        print_field("excess:", _comparison(above))
        if necessary is not None:
            claim = f"no deterministic learner of such a class gets by on fewer than {fmpz(necessary)} examples"
            print_field("lower bound:", [f"{claim} (Ehrenfeucht, Haussler, Kearns and Valiant 1989)"])
        print_field("note:", notes + [_TRY_PLAN] * bool(exact and Kind.HELD_OUT in bound.setting.kind))
        print_grounds(bound.assumptions, bound.source)
    return 0 if report is None or report else 1


def _formula(bound: Any, form: str, given: dict[str, str], missing: list[str], needed: bool) -> Any:
    """The formula; or None if there is none and an exact size makes up for it."""
    try:
        formula = bound.sample_complexity(form, **given)
    except NoSolution as error:
        if missing:
            raise NoSolution(f"{error} For an exact size, give {', '.join(missing)}.") from None
        if needed:
            raise
        return None
    if formula.is_infinite and missing:
        raise NoSolution(f"{bound.name} never comes down to that target, which is at or under its floor.")
    return formula


def _checked_steps(bound: Any, form: str, given: dict[str, str]) -> Any:
    from symluck.proofs import explain_sample_complexity

    return explain_sample_complexity(bound, form, **given).check()


def _above(formula: Any, least: int, values: dict[str, Any]) -> dict[str, str]:
    """The size that the formula asks for at these values, and its ratio to the exact one."""
    from symluck.engine import evaluate

    with suppress(DomainError):  # it may have no value at the edge of a range
        size = evaluate(formula, **values)
        return {"formula_value": str(size), "ratio": f"{size / least:.3g}"}
    return {}


def _comparison(above: dict[str, str]) -> list[str]:
    return (
        [f"the formula gives {above['formula_value']}, which is {above['ratio']} times the exact size"] if above else []
    )


def _print_answer(name: str, size: str, exact: object, formula: Any, form: str) -> None:
    from symluck._symbolic.printing import formula_text

    needs = None
    if formula is not None and formula.is_Piecewise:
        formula, needs = formula.args[0].args  # the other case is "no size suffices"
    claim = formula is not None and f"{size} {'is of order' if form == 'order' else '>='} {formula_text(formula)}"
    print(f"{name}: {f'{size} >= {exact}' if exact else claim}")
    # A bound that was typed as text is itself named "formula".
    print_field("in general:" if name == "formula" else "formula:", [claim] if claim and exact else [])
    print_field("if:", [] if needs is None else [formula_text(needs)])
    if not exact and form != "order":
        print_field("meaning:", ["every size at or above it suffices; give all the values for the exact least one"])
