"""Seeded properties over the whole catalogue. `tests/cases.py` says how to run them at length."""

from fractions import Fraction

import pytest
from mpmath import libmp

import symluck as sl
from tests import independent
from tests.cases import ENTRIES, admissible, draw, meets_conditions, names, probability, seeds, size_name, up_to
from tests.independent import real

ORACLE_ERROR = real("1e-32")


def exact(value):
    return Fraction(*map(int, libmp.to_rational(value._mpf_)))


def meets(bound, values, epsilon):
    """Whether the bound applies and is at most epsilon, from enclosures alone; None at a tie that they cannot split."""
    if not meets_conditions(bound, values):
        return False
    result = bound.enclose(digits=40 + len(str(max(values.values()) // 1)), **values)
    lower, upper = (
        Fraction(str(end)) if abs(end._mpf_[2]) < 9000 else real(end) for end in (result.lower, result.upper)
    )
    target = epsilon if isinstance(upper, Fraction) else real(epsilon)
    return True if upper <= target else False if lower > target else None


def test_the_enclosure_holds_the_independent_value():
    for rng in seeds("holds", 300):
        bound, values = admissible(rng, largest_m=120, largest_count=30)
        digits = rng.randint(1, 25)
        result, expected = bound.enclose(digits=digits, **values), independent.FORMULAS[bound.name](**values)
        lower, upper, slack = real(result.lower), real(result.upper), expected * ORACLE_ERROR
        assert lower - slack <= expected <= upper + slack, (bound.name, values)
        assert upper - lower <= expected * real(10) ** -digits, (bound.name, values)
        assert real(str(result.lower)) - slack <= expected <= real(str(result.upper)) + slack, (bound.name, values)


def test_more_digits_refine_fewer_at_any_size():
    for rng in seeds("refines", 300):
        largest = 10 ** rng.choice([3, 6, 12, 18, 40, 100])
        bound, values = admissible(rng, largest, rng.choice([100, largest]), smallest_exponent=400)
        few = rng.randint(1, 20)
        coarse, fine = (bound.enclose(digits=digits, **values) for digits in (few, few + rng.randint(5, 30)))
        assert coarse.lower <= fine.lower <= fine.upper <= coarse.upper, (bound.name, values, few)


def test_bounds_rise_as_delta_falls_and_as_d_grows():
    # Past d = m/2 the count of subsets falls again, and two bounds that are then near 1 fall with it.
    for rng in seeds("moves", 300):
        largest = 10 ** rng.choice([2, 4, 9, 30])
        bound, values = admissible(rng, largest, largest // 3, sl.catalogue)
        name = rng.choice([name for name in ("delta", "d") if name in values])
        moved = values | {
            name: values["delta"] * probability(rng) if name == "delta" else values["d"] + 1 + up_to(rng, 50)
        }
        if meets_conditions(bound, moved) and (name == "delta" or 2 * moved["d"] <= values["m"]):
            assert bound.enclose(**values).lower <= bound.evaluate(**moved), (bound.name, values, moved)


def test_a_relaxation_is_never_below_its_bound():
    relaxed = {name: entry.relax() for name, entry in ENTRIES.items()}
    for rng in seeds("relaxes", 300):
        largest = 10 ** rng.choice([1, 2, 4, 9, 30])
        bound, values = admissible(rng, largest, largest)
        if meets_conditions(relaxed[bound.name], values):
            assert bound.enclose(**values).lower <= relaxed[bound.name].evaluate(**values), (bound.name, values)
        else:
            with pytest.raises(sl.DomainError):
                relaxed[bound.name].evaluate(**values)


def test_min_samples_meets_the_target_from_there_on_and_not_just_before():
    for rng in seeds("inverts", 150):
        bound, values = admissible(rng, 10 ** rng.choice([2, 4, 9, 20]), rng.choice([30, 3000]))
        size, reached = size_name(bound), bound.evaluate(digits=rng.randint(2, 6), **values)
        if not 1e-30 < reached < 1e30:
            continue
        epsilon, others = Fraction(str(reached)), {name: x for name, x in values.items() if name != size}
        try:
            least = bound.min_samples(epsilon=epsilon, **others)
        except sl.NoSolution:
            assert not meets(bound, others | {size: 4 * 10**150}, epsilon), (bound.name, values, epsilon)
            continue
        step = {"makovoz": 4, "makovoz_convex": 2}.get(bound.name, 1)
        later = [least + step * up_to(rng, rng.choice([20, least])) for _ in range(4)]
        assert all(meets(bound, others | {size: m}, epsilon) is not False for m in (least, *later)), (
            bound.name,
            values,
        )
        assert least == step or not meets(bound, others | {size: least - step}, epsilon), (bound.name, values, epsilon)


def test_solve_gives_a_value_that_meets_the_target_next_to_one_that_does_not():
    for rng in seeds("solves", 150):
        bound, values = admissible(rng, 10 ** rng.choice([2, 4, 9]), rng.choice([30, 3000]))
        name, reached = rng.choice(names(bound)), bound.evaluate(digits=rng.randint(2, 6), **values)
        if name in (size_name(bound), "g", "r") or not 1e-30 < reached < 1:
            continue
        epsilon, others = Fraction(str(reached)), {other: x for other, x in values.items() if other != name}
        worse = -1 if name in ("delta", "t") else 1
        try:
            answer = bound.solve(name, epsilon=epsilon, digits=10, **others)
        except sl.NoSolution:
            far = Fraction(1, 10**3000) if name == "delta" else 10**3000
            assert meets(bound, others | {name: far}, epsilon) is not False, (bound.name, name, values, epsilon)
            continue
        if isinstance(answer, int):
            found, beyond = answer, answer + worse
        elif answer == 0 or answer > real("1e-3000"):
            found = Fraction(str(answer))
            beyond = found * (1 + worse * Fraction(1, 10**8)) if found else worse * Fraction(1, 10**30)
        else:
            continue
        context = (bound.name, name, values, epsilon, answer)
        assert worse * (found - values[name]) >= -abs(found) / 10**8, context
        assert meets(bound, others | {name: found}, epsilon) is not False, context
        assert not meets(bound, others | {name: beyond}, epsilon), context


def test_every_input_gives_a_result_or_a_symluck_error():
    odd = [0, -1, 0.5, 2, "1e9999", "1e-10000", "1e10001", float("nan"), "inf", True, None, "x", 1j, [1], "10^10^10"]
    outcomes = set()
    for rng in seeds("survives", 300):
        bound = ENTRIES[rng.choice(sorted(ENTRIES))]
        values = draw(rng, bound, 10 ** rng.choice([1, 3, 18, 300]), 10 ** rng.choice([1, 18, 300]), 2000)
        if rng.random() < 0.5:
            values[rng.choice(sorted(values))] = rng.choice(odd)
        try:
            result = bound.enclose(digits=rng.choice([1, 15, 40]), **values)
        except sl.SymluckError as error:
            outcomes.add("refused")
            assert str(error) and "\n" not in str(error)
        else:
            outcomes.add("answered")
            assert 0 <= result.lower <= result.upper and str(result), (bound.name, values)
    assert outcomes == {"answered", "refused"}
