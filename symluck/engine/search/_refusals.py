"""The errors with which a search ends when it has no proven answer."""

from operator import attrgetter

import mpmath
from flint import arb, fmpq, fmpz

from symluck.engine.search._question import Question
from symluck.engine.search._search import Probe, Search
from symluck.errors import DomainError, NeverMet, NoSolution, NotProven, SymluckError
from symluck.numerics.arithmetic import Value, show, to_mpf

_USUAL_LIMIT_DIGITS = 9
# So many integers can always be tried one by one.
_NARROW_RANGE = 10**5


class Inapplicable(NoSolution):
    """The formula meets the target only where it cannot be a bound."""


def past_the_limit(question: Question) -> DomainError:
    """The answer exists, but has too many digits."""
    return DomainError(
        f"the {question.variable} at which {question.subject} reaches {question.goal} is past the limit of "
        "39,000 digits."
    )


def not_proven(question: Question, candidate: int | mpmath.mpf, furthest: Value, upwards: bool) -> NotProven:
    """The candidate meets the target, and so does every point that was tried from there to `furthest`."""
    x, side = question.variable, "larger" if upwards else "smaller"
    shown = str(fmpz(candidate)) if isinstance(candidate, int) else str(candidate)
    return NotProven(
        f"{question.subject} is at or under {question.goal} at {x}={shown}, and at each {side} {x} that was tried, "
        f"as far as {x}={rough(furthest)}, but symluck could not prove that it is at every {side} {x}. "
        f"{_advice(question, candidate)}",
        candidate,
    )


def _advice(question: Question, candidate: int | mpmath.mpf | None) -> str:
    x, domain = question.variable, question.domain
    if domain.highest is None:
        digits = 0 if candidate is None else int(mpmath.log10(abs(candidate) + 1))
        limit = f"10**{max(_USUAL_LIMIT_DIGITS, digits + 3)}"
        return f"A condition such as {x} <= {limit} gives a proven answer on that range; if it does not, narrow it."
    if domain.grid.step is None:
        return f"Narrow the range of {x} by a condition."
    return f"A condition that leaves at most {_NARROW_RANGE:,} values of {x} gives a proven answer on that range."


def always_met(question: Question, rising: bool, proven: bool) -> NoSolution:
    """Every value meets the target, and the range has no end on the side where the bound is worst."""
    x, claim = question.variable, f"{question.subject} meets {question.goal}"
    if proven:
        return NoSolution(f"{claim} however {'large' if rising else 'small'} {x} is, so there is no extreme value.")
    return NotProven(f"{claim} at every {x} tried. {_advice(question, None)}")


def at_a_pole(question: Question, point: Value) -> NoSolution:
    """The target is met only because the formula jumps from +∞ to -∞."""
    return Inapplicable(
        f"{question.subject} has a pole near {question.variable}={rough(point)}, and meets {question.goal} only on "
        f"the side where it tends to -∞. Give the range of {question.variable} as a condition."
    )


def negative(question: Question, point: Value) -> NoSolution:
    """The target is met only where the formula cannot be a bound."""
    return Inapplicable(
        f"{question.subject} meets {question.goal} at {question.variable}={rough(point)}, but it is negative there, so "
        f"it does not apply. Give the range of {question.variable} as a condition."
    )


def never_met(search: Search, first: Probe, top: Probe, proven: bool, anywhere: bool) -> SymluckError:
    """The bound misses the target at the top of the range; or, with `anywhere`, over the whole range."""
    question = search.question
    if top.value is None and (first.value is None or not anywhere):
        return _without_value(question, first, top)
    best = min([first, top], key=attrgetter("height")) if anywhere else top
    limit = search.limit if best is top and question.domain.highest is None else None
    if isinstance(limit, fmpq) and limit < question.target:
        return past_the_limit(question)
    outcome = f"at or under {question.goal}: {_reason(search, first, best, limit)}."
    if proven:
        return NeverMet(f"{question.subject} {'is never' if anywhere else 'never stays'} {outcome}")
    verb = "be" if anywhere else "settle"
    return NotProven(f"{question.subject} was not found to {verb} {outcome} {_advice(question, None)}")


def fails_at_jumps(question: Question) -> NeverMet:
    """The bound misses the target again and again, however large the variable is."""
    return NeverMet(
        f"{question.subject} never stays at or under {question.goal}: it exceeds it next to infinitely many jumps of a "
        f"ceiling or a floor. {_advice(question, None)}"
    )


def _without_value(question: Question, first: Probe, top: Probe) -> SymluckError:
    subject, x = question.subject, question.variable
    if top.refusal is None:
        return NeverMet(f"the conditions of {subject} fail for large {x}.")
    if first.refusal is not None:  # the values given are at fault, and not the size of our own points
        return DomainError(f"{subject} has no value at either end of the range of {x}: {first.refusal}")
    return NoSolution(f"{subject} has no value for large {x}. Limit {x} by a condition.")


def _reason(search: Search, first: Probe, best: Probe, limit: Value | None) -> str:
    x = search.question.variable
    if isinstance(limit, arb) and not limit.is_finite():
        least = _lowest_point(search, first, best)
        floor = f"{rough(least.height)} at {x}={rough(least.point)}"
        return f"it grows without limit as {x} does, from a floor of about {floor}"
    if isinstance(limit, fmpq):
        return f"as {x} grows it tends to {show(limit)}"
    if limit is not None and limit.rel_accuracy_bits() >= 20:
        return f"as {x} grows it tends to {rough(limit)}"
    return f"it is {rough(best.height)} at {x}={rough(best.point)}"


def _lowest_point(search: Search, left: Probe, right: Probe) -> Probe:
    """Roughly the minimum of a unimodal bound, by ternary search."""
    grid, ends = search.grid, (left, right)
    for _ in range(60):
        first, second = (grid.between(left.point, right.point, share) for share in (1 / 3, 2 / 3))
        if first is None or second is None:
            break
        near = search.probe(first)
        if first == second:
            far = search.probe(grid.after(first, 1))
            left, right = (left, near) if near.height <= far.height else (far, right)
        else:
            far = search.probe(second)
            left, right = (left, far) if near.height <= far.height else (near, right)
    return min(left, right, *ends, key=attrgetter("height"))


def rough(value: Value) -> str:
    """A short integer in full, and any other number to six digits."""
    if isinstance(value, fmpq) and value.q == 1 and abs(value) < 10**15:
        return str(value)
    return mpmath.nstr(to_mpf(value, 53), 6).removesuffix(".0")
