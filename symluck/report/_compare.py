"""``compare`` and ``sweep``: several bounds at one set of numbers, or at many."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product
from math import prod

from symluck import symbols
from symluck._progress import track
from symluck._text import printable
from symluck.engine import Bound, Kind, confidence_note, count_of_errors, parameters_of
from symluck.errors import DomainError
from symluck.numerics import format_number
from symluck.numerics.arithmetic import is_array, read_digits
from symluck.report._findings import Findings, Row, grouped
from symluck.report._range import Range, read_range
from symluck.report._request import Selection, read_values, select
from symluck.report._rows import Point, converted_errors, make_row, meaning_of_d
from symluck.report._table import Table

FIXED_COUNT = "k is a count, not a rate: it stays the same whatever m is."
_SHOWN_DIGITS = 4
_KEPT_DIGITS = 15
_MOST_ROWS = 1_000_000


def compare(bounds: Selection = None, *, best: bool = False, digits: int | None = None, **values: object) -> Table:
    """Tabulate bounds at the given values or, with ``epsilon`` in place of ``m``, the sample size that each needs.

    A bound that does not apply keeps its row, with the reason.

    Parameters
    ----------
    bounds : list or dict, optional
        Catalogue names and `Bound` objects, or a dictionary from labels to them. The default is the whole catalogue,
        which prints with the least value of each group first, and with one line for all the rows that lack a parameter.
    best : bool
        Share ``delta`` equally among the bounds listed, so that the least, ``table.best``, is a guarantee.
    digits : int, optional
        How many digits to show, rounded up: 4 by default. Rows, CSV and JSON have at least 15.
    **values : number or str
        ``delta``, one of ``m`` and ``epsilon``, and the bounds' other parameters. Give the errors as a count ``k`` or
        as a rate ``rhat``, and the other follows.

    Returns
    -------
    Table
        One row for each bound.

    Raises
    ------
    DomainError
        If a name is unknown, a value is one that no bound could take, or ``best`` is asked of bounds that one set of
        numbers cannot describe.

    Examples
    --------
    >>> import symluck as sl
    >>> table = sl.compare(["vc", "vapnik"], m=1000, d=10, k=0, delta=0.05)
    >>> print(table["vc"].value)
    0.188326916644066
    >>> sl.compare(["test_set"], epsilon=0.05, k=0, delta=0.05)["test_set"].value
    59
    """
    selected = select(bounds)
    for name, value in values.items():
        if is_array(value):
            raise DomainError(f"compare takes one value of {printable(name)}. For several, use symluck.sweep.")
    if not isinstance(best, bool):
        raise DomainError("best must be True or False.")
    given = {name: read_values(name, [value], selected.values())[0] for name, value in values.items()}
    if best:
        return Table(_best_of(selected, given, digits))
    findings = replace(tabulate(selected, given, {}, digits, None), whole_catalogue=bounds is None)
    rivals = sum(row.value is not None and row.quantity == "risk" for row in findings.rows)
    if rivals > 1 and "delta" in given and not findings.sample_sizes:
        warning = "Each bound holds on its own. To pick the least after seeing the data, split delta among them."
        findings = replace(findings, notes=(*findings.notes, warning))
    return Table(findings)


def sweep(
    bounds: Selection = None,
    *,
    over: Range | None = None,
    points: int = 11,
    digits: int | None = None,
    progress: bool | None = None,
    **values: object,
) -> Table:
    """Tabulate bounds as `compare` does, at every combination of several values.

    Parameters
    ----------
    bounds : list or dict, optional
        As for `compare`.
    over : tuple, optional
        A name and two ends, such as ``("m", 100, 10**7)``, for values that are evenly spaced in the logarithm.
    points : int
        The most values that ``over`` makes.
    digits : int, optional
        How many digits to show, rounded up: 4 by default.
    progress : bool, optional
        Force the progress bar on or off. By default it appears once the sweep has taken two seconds.
    **values : number, str, list or array
        As for `compare`, but each may be several numbers.

    Returns
    -------
    Table
        One row for each bound at each point. `Table.column` lists one bound's values.

    Raises
    ------
    DomainError
        If a name is unknown, a value is one that no bound could take, or there would be over a million rows.

    Examples
    --------
    >>> import symluck as sl
    >>> sl.sweep("test_set", epsilon=0.05, k=[0, 1], delta=0.05).column("test_set")
    [59, 93]
    """
    selected = select(bounds)
    swept = {}
    if over is not None:
        name, numbers = read_range(over, points, selected.values(), values)
        swept[name] = numbers
    given = {}
    for name, value in values.items():
        if is_array(value):
            assert isinstance(value, Iterable)
            listed = list(islice(value, _MOST_ROWS + 1))
            if not listed:
                raise DomainError(f"the list of values for {printable(name)} is empty.")
            if prod(map(len, [selected, listed, *swept.values()])) > _MOST_ROWS:
                raise DomainError(f"a sweep may have at most {_MOST_ROWS:,} rows, and this one has more.")
            swept[name] = read_values(name, listed, selected.values())
        else:
            [given[name]] = read_values(name, [value], selected.values())
    return Table(tabulate(selected, given, swept, digits, progress))


def tabulate(
    bounds: Mapping[str, Bound],
    given: Point,
    swept: Mapping[str, list[Fraction]],
    digits: int | None,
    progress: bool | None,
) -> Findings:
    """Every bound at every combination of the swept values."""
    shown = _SHOWN_DIGITS if digits is None else read_digits(digits)
    names = {*given, *swept}
    sample_sizes = _asks_for_sample_sizes(bounds.values(), names)
    points = [{**dict(zip(swept, combination, strict=True)), **given} for combination in product(*swept.values())]
    for point in points:
        _check_errors(point, sweeping=bool(swept))
    tasks = track(product(points, bounds.items()), "Comparing", len(points) * len(bounds), progress)
    kept = max(shown, _KEPT_DIGITS)
    rows = tuple(
        make_row(label, bound, point, sample_size=sample_sizes, digits=kept, planning=bool(swept))
        for point, (label, bound) in tasks
    )
    notes = tuple(_notes(rows, bounds.values(), names, sample_sizes or "m" in swept))
    notes += confidence_notes(swept.get("delta", [given.get("delta", Fraction(0))]))
    return Findings(rows, given, tuple(swept), sample_sizes, shown, notes)


def confidence_notes(deltas: Collection[Fraction]) -> tuple[str, ...]:
    """A note if every delta looks like a confidence. A range that only reaches up there is meant."""
    note = confidence_note(min(deltas))
    return (f"{note}.",) if note else ()


def _asks_for_sample_sizes(bounds: Collection[Bound], names: Collection[str]) -> bool:
    def all_take(name: str) -> bool:
        return all(name in parameters_of(bound) for bound in bounds)

    targeted = "epsilon" in names and not any("epsilon" in parameters_of(bound) for bound in bounds)
    if targeted and "m" in names:
        raise DomainError("give m for the values of the bounds, or epsilon for their sample sizes, but not both.")
    if not targeted and "m" not in names and all_take("m"):
        raise DomainError("give m for the values of the bounds, or epsilon for their sample sizes.")
    if "delta" not in names and all_take("delta"):
        raise DomainError("delta is missing. For 95% confidence use delta=0.05.")
    return targeted


def with_errors_converted(bound: Bound, values: Mapping[str, object]) -> tuple[dict[str, object], list[str]]:
    """The values for one bound, with the errors as k or as rhat, whichever it takes; and notes on any conversion."""
    own, errors = parameters_of(bound), values.keys() & {"k", "rhat"}
    if errors <= own.keys() or "m" not in own or not ("rhat" in own or symbols.k in bound.parameters):
        return dict(values), []
    others = {name: value for name, value in values.items() if name in own or name not in errors}
    if "m" not in values:  # the bound will ask for it
        return others | dict.fromkeys(own.keys() & {"k", "rhat"}, 0), []
    point = {name: read_values(name, [values[name]], [bound])[0] for name in ("m", *sorted(errors))}
    _check_errors(point, sweeping=False)
    notes: list[str] = []
    try:
        return others | converted_errors(bound, point, point["m"], False, notes), notes
    except DomainError as error:  # it is worded to follow the bound's name in a table
        raise DomainError(f"{printable(bound.name)} {error}.") from None


def _check_errors(point: Point, sweeping: bool) -> None:
    """Refuse a k that m or rhat contradicts."""
    m, k, rhat = (point.get(name) for name in ("m", "k", "rhat"))
    if k is None:
        return
    # A sweep may start below k on its way to larger m. The rows there give the reason.
    if m is not None and k > m and not sweeping:
        raise DomainError(f"k cannot exceed m, got k = {format_number(k)} and m = {format_number(m)}.")
    if rhat is None or k == rhat == 0:
        return
    both = f"k = {format_number(k)} and rhat = {format_number(rhat)}"
    if m is None:
        raise DomainError(f"got {both}. While m is unknown, fix either the count k or the rate rhat.")
    if count_of_errors(rhat, m) != k:
        raise DomainError(f"{both} disagree at m = {format_number(m)}. Give one, and the other follows.")


def _notes(rows: Collection[Row], bounds: Collection[Bound], names: set[str], m_varies: bool) -> Iterator[str]:
    used = {name for bound in bounds for name in parameters_of(bound)}
    if unused := sorted(names - used - {"k", "rhat", "epsilon"}):
        yield f"None of these bounds uses {', '.join(unused)}."
    if m_varies and any(row.given.get("k") for row in rows):
        yield FIXED_COUNT
    counting = (own for own in map(parameters_of, bounds) if "m" in own and own.keys() & {"k", "rhat"})
    if names & {"m", "epsilon"} and not names & {"k", "rhat"} and any(counting):
        yield "Give the number of errors k, or their rate rhat, to fill in more rows (k=0 if there are none)."


def _best_of(bounds: Mapping[str, Bound], given: Point, digits: int | None) -> Findings:
    doubts = _check_comparable(bounds)
    if "delta" not in given:
        raise DomainError("delta is missing, and the best of several bounds needs one to split.")
    # Every bound listed gets a share, even one that turns out not to apply: whether it does may depend on the data.
    share = given["delta"] / len(bounds)
    findings = tabulate(bounds, {**given, "delta": share}, {}, digits, None)
    winner = min((row for row in findings.rows if row.value is not None), key=lambda row: row.value, default=None)
    split = f"Each row uses delta/{len(bounds)} = {format_number(share)}"
    verdict = f"{split}, and none applies."
    if winner:
        verdict = f"{split}, so the best, {winner.bound}, holds at delta = {format_number(given['delta'])}."
        verdict += " The list must be fixed before seeing the data."
    others = [note for note in findings.notes if note not in confidence_notes([share])]
    return replace(
        findings, given=given, best=winner, notes=(verdict, *doubts, *others, *confidence_notes([given["delta"]]))
    )


def _check_comparable(bounds: Mapping[str, Bound]) -> list[str]:
    """Refuse bounds that one set of numbers cannot describe. Return a note on whatever could not be checked."""

    def listing(groups: Mapping[str, list[str]]) -> str:
        parts = [f"{key} in {labels[0]}" for key, labels in groups.items()]
        return printable(", and ".join(parts[:2]))

    for label, bound in bounds.items():
        if "delta" not in parameters_of(bound):
            raise DomainError(f"the best of several splits delta, but {printable(label)} has no delta left to set.")
    quantities = grouped(bounds, lambda label: bounds[label].quantity)
    if len(quantities) > 1:
        raise DomainError(f"the best of several needs bounds on one quantity, got {listing(quantities)}.")
    with_d = [label for label, bound in bounds.items() if "d" in parameters_of(bound)]
    meanings = grouped(with_d, lambda label: meaning_of_d(bounds[label]))
    unstated = meanings.pop("", [])
    if len(meanings) > 1:
        raise DomainError(
            f"the best of several needs one meaning of d, but it is {listing(meanings)}. "
            "List bounds of one kind, or give each its own d with bound.subs(d=...)."
        )
    with_m = [label for label, bound in bounds.items() if bound.setting and "m" in parameters_of(bound)]
    samples = grouped(with_m, lambda label: "held-out" if Kind.HELD_OUT in bounds[label].setting.kind else "training")
    if len(samples) > 1:
        raise DomainError(
            f"the best of several needs one meaning of m, but the examples are {listing(samples)}. "
            "List bounds of one kind, or give each its own m and errors with bound.subs(m=..., ...)."
        )
    if unstated and len(with_d) > 1:
        return [f"This takes d to mean the same in {', '.join(unstated)} as in the other bounds."]
    return []
