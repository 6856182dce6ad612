"""`symluck samples`."""

import argparse
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

import symluck
from symluck._text import printable
from symluck.cli._bound import TYPED_NAME, add_bound, find_bound
from symluck.cli._output import common_fields, marks_of, notes_on, print_field, print_grounds, print_json, print_latex
from symluck.cli._values import add_values, read_assignments
from symluck.errors import DomainError, NoSolution

if TYPE_CHECKING:
    from sympy import Expr, Symbol

    from symluck.engine import Bound
    from symluck.proofs import Report


class _Order(NamedTuple):
    """How an order is written: its operator in LaTeX, and what follows it in text."""

    operator: str
    remark: str


_ORDERS = {"order": _Order("O", ""), "soft": _Order(r"\tilde{O}", ", up to logarithms")}
_FORMS = ("lambert", "elementary", "textbook", *_ORDERS)
_TRY_PLAN = (
    "this size is enough only if the test shows no more errors than you assumed. "
    '"symluck plan" finds a size at which a model is likely to pass'
)


class _Answer(NamedTuple):
    """All that the command prints. It has the least size, a formula, or both."""

    bound: "Bound"
    size: "Symbol"
    form: str
    least: int | None
    formula: "Expr | None"
    excess: Mapping[str, str]
    report: "Report | None"
    lower_bound: int | None
    notes: list[str]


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
        '  symluck samples "log(H/delta)/m" epsilon=0.1 H=1000 delta=5%\n'
        '  symluck samples "3 D G/(2 sqrt(T))" --size T --form textbook --latex\n'
        '  symluck samples "ln(k/beta)/(n eps)" --target alpha --failure beta --where "k >= 1"'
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
    from symluck.bounds import necessary_samples
    from symluck.engine import read_request, statement_of

    bound, values = find_bound(args), read_assignments(args.values)
    if "form" in values:
        raise DomainError("form is not a parameter: write --form textbook, or --elementary.")
    statement = statement_of(bound).sized
    size, target = statement.size.name, statement.target.name
    if size in values:
        raise DomainError(f"{printable(size)} is what is being solved for, so it takes no value.")
    request = read_request(statement, values)
    missing = [name for name in statement.symbols if name not in (size, target, *request.values)]
    if request.target is None:
        missing.insert(0, target)
    elif request.target.free_symbols:
        missing += sorted({str(symbol) for symbol in request.target.free_symbols} - {*missing, *values})
    least = None if missing else bound.min_samples(**values)
    form, is_asked = args.form or ("textbook" if args.steps else "lambert"), bool(args.form or args.steps)
    # Beside an exact size, a formula that is asked for keeps all its symbols, and one that is not keeps the target.
    given: Mapping[str, object] = request.values
    if missing:
        given = values
    elif args.steps or (is_asked and not args.json):
        given = {}
    is_wanted = missing or is_asked or args.json
    formula, report = _derived(bound, form, given, missing, args.steps) if is_wanted else (None, None)
    excess = {}
    if least and is_asked and form not in _ORDERS and formula is not None:
        excess = _excess(formula, least, {**request.values, target: request.target})
    answer = _Answer(
        bound,
        statement.size,
        form,
        least,
        formula,
        excess,
        report,
        necessary_samples(bound, values),
        notes_on(values, bound),
    )
    if args.json:
        _print_as_json(answer)
    elif args.latex:
        _print_as_latex(answer)
    else:
        _print_as_text(answer)
    return 0 if answer.report is None or answer.report else 1


def _derived(
    bound: "Bound", form: str, given: Mapping[str, object], missing: list[str], with_steps: bool
) -> "tuple[Expr | None, Report | None]":
    """The formula, and its checked proof if that is wanted. An exact size makes up for a formula that is not found."""
    try:
        derivation = symluck.explain_sample_complexity(bound, form, **given) if with_steps else None
        formula = bound.sample_complexity(form, **given) if derivation is None else derivation.formula
    except NoSolution as error:
        if missing:
            raise NoSolution(f"{error} For an exact size, give {', '.join(missing)}.") from None
        if with_steps:
            raise
        return None, None
    if formula is not None and formula.is_infinite and missing:
        raise NoSolution(f"{bound.name} never comes down to that target, which is at or under its limit.")
    return formula, None if derivation is None else derivation.check()


def _excess(formula: "Expr", least: int, values: Mapping[str, object]) -> dict[str, str]:
    """The size that the formula asks for at these values, and its ratio to the exact one."""
    from symluck.engine import enclose

    with suppress(DomainError):  # it may have no value at the edge of a range
        size = enclose(formula, **values).upper
        return {"formula_value": str(size), "ratio": f"{size / least:.3g}"}
    return {}


def _excess_in_words(excess: Mapping[str, str]) -> list[str]:
    if not excess:
        return []
    return [f"the formula gives {excess['formula_value']}, which is {excess['ratio']} times the exact size"]


def _digits(size: int) -> str:
    """An integer in full, beyond the 4,300 digits at which str() stops."""
    return str(Decimal(size))


def _print_as_json(answer: _Answer) -> None:
    from symluck._symbolic.printing import plain_text

    fields: dict[str, object] = {
        **common_fields(answer.bound),
        "m": answer.least and _digits(answer.least),
        "formula": None if answer.formula is None else plain_text(answer.formula),
        **answer.excess,
    }
    if answer.lower_bound is not None:
        fields["lower_bound"] = _digits(answer.lower_bound)
    if answer.report is not None:
        fields["derivation"] = answer.report.as_dict()
    print_json(fields, answer.notes)


def _print_as_latex(answer: _Answer) -> None:
    from symluck._symbolic.printing import formula_latex, with_cases
    from symluck._text import in_ascii

    size, notes = formula_latex(answer.size), [*answer.notes, *marks_of(answer.bound)]
    if answer.report is not None:
        print_latex(answer.report.derivation.latex(), [*notes, *_excess_in_words(answer.excess)])
    elif answer.formula is None:
        print_latex(in_ascii(rf"{size} \ge {_digits(answer.least or 0)}"), notes)
    elif answer.form in _ORDERS:
        print_latex(in_ascii(with_cases(answer.formula, f"{size} =", operator=_ORDERS[answer.form].operator)), notes)
    else:
        print_latex(in_ascii(with_cases(answer.formula, rf"{size} \ge")), notes)


def _print_as_text(answer: _Answer) -> None:
    from symluck.engine import Setting

    if answer.report is not None:
        _print_proof(answer.report)
    _print_size(answer)
    print_field("excess:", _excess_in_words(answer.excess))
    if answer.lower_bound is not None:
        claim = f"every deterministic learner of such a class needs at least {_digits(answer.lower_bound)} examples"
        print_field("lower bound:", [f"{claim} (Ehrenfeucht, Haussler, Kearns and Valiant 1989)"])
    is_test_set = answer.least and answer.bound.setting == Setting.HELD_OUT
    print_field("note:", [*answer.notes, _TRY_PLAN] if is_test_set else answer.notes)
    print_grounds(answer.bound)


def _print_proof(report: "Report") -> None:
    """The proof as Jupyter and LaTeX show it. Its steps are marked only if the check fails, to show where."""
    from symluck.proofs import summary_of

    print(f"{report.derivation}\n\n{summary_of(report)}" if report else report, end="\n\n")


def _print_size(answer: _Answer) -> None:
    from sympy import Piecewise

    from symluck._symbolic import cases_of
    from symluck._symbolic.printing import formula_text

    name, size, formula, condition = answer.bound.name, formula_text(answer.size), answer.formula, None
    if isinstance(formula, Piecewise):
        formula, condition = cases_of(formula)[0]  # the other case is "no size suffices"
    if formula is None:
        claim = ""
    elif answer.form in _ORDERS:
        claim = f"{size} is of order {formula_text(formula)}{_ORDERS[answer.form].remark}"
    else:
        claim = f"{size} >= {formula_text(formula)}"
    if answer.least is None:
        print(f"{name}: {claim}")
    else:
        print(f"{'least size' if name == TYPED_NAME else name}: {size} >= {_digits(answer.least)}")
        print_field("in general:" if name == TYPED_NAME else "formula:", filter(None, [claim]))
    print_field("if:", [] if condition is None else [formula_text(condition)])
    if answer.least is None and answer.form not in _ORDERS:
        print_field("meaning:", ["every size at or above it suffices; give all the values for the exact least one"])
