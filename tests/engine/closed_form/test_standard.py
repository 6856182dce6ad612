"""The formulas for bounds from the literature are the ones that their authors would print."""

import itertools
import re

import mpmath
import pytest
import sympy

import symluck as sl
from tests.cases import seeds
from tests.literature import LITERATURE

each_bound = pytest.mark.parametrize("name", LITERATURE)


def parts(formula):
    """A formula's finite value, and the conditions on it."""
    if not formula.is_Piecewise:
        return formula, ()
    return formula.args[0].expr, sympy.And.make_args(formula.args[0].cond)


def occurrences(formula):
    return sum(part.is_Symbol for part in sympy.preorder_traversal(formula))


def logarithms(formula):
    return sum(isinstance(part, sympy.log) and not part.is_number for part in sympy.preorder_traversal(formula))


def reference(text):
    """A formula of the table, in which Log is cut off at 1."""
    formula = sl.parse(re.sub(r"\bLog\(", "sinh(", text))
    return formula.replace(sympy.sinh, lambda x: sympy.Max(1, sympy.log(x), evaluate=False))


def value_of(formula, point):
    """By mpmath, and not by symluck."""
    symbols = list(formula.free_symbols)
    with mpmath.workdps(60):
        return sympy.lambdify(symbols, formula, "mpmath", dummify=True)(*(mpmath.mpf(point[x.name]) for x in symbols))


@each_bound
def test_the_textbook_form_suffices_and_is_as_short_and_as_small_as_an_authors(name):
    case = LITERATURE[name]
    formula, conditions = parts(case.bound.sample_complexity("textbook"))
    authors = reference(case.textbook)
    assert case.least_size(case.at) - 1 < value_of(formula, case.at) <= 1.35 * value_of(authors, case.at)
    assert occurrences(formula) <= occurrences(authors) + 2
    assert logarithms(formula) <= logarithms(authors)
    assert sum(part.is_number for part in formula.atoms(sympy.Pow, sympy.log, sympy.exp, sympy.NumberSymbol)) <= 1
    assert all(case.target in map(str, condition.free_symbols) for condition in conditions)


@each_bound
def test_the_default_form_is_near_the_least_size(name):
    case = LITERATURE[name]
    least = case.least_size(case.at)
    assert least - 1 < sl.evaluate(case.bound.sample_complexity(), **case.at) <= 1.6 * least


@pytest.mark.parametrize("name", [name for name, case in LITERATURE.items() if case.order])
def test_the_order_is_as_short_as_an_authors(name):
    case = LITERATURE[name]
    order, conditions = parts(case.bound.sample_complexity("order"))
    assert order.as_coeff_Mul()[0] == 1 and not order.has(sympy.ceiling)
    assert occurrences(order) <= occurrences(reference(case.order)) + 2
    assert logarithms(order) <= logarithms(reference(case.order)) + 1
    assert all(case.target in map(str, condition.free_symbols) for condition in conditions)


def extreme_points(case, count):
    """Admissible points, with a target and a failure probability of at most 1/2."""
    failure = case.options.get("failure", "delta")
    ranges = {case.target: ["0.5", "0.01", "1e-100"], failure: ["0.5", "0.01", "1e-1000"]}
    # Beyond these, the size itself would have an exponent of a hundred digits.
    exponents = ["0.1", "1", "7", "40"] if case.formula.startswith("C n^") else None
    usual = ["1e-100", "0.01", "0.5", "0.99", "1", "2", "1000", "1e100"]
    for rng in seeds(case.formula, 40 * count):
        point = {name: rng.choice(ranges.get(name) or (name != "C" and exponents) or usual) for name in case.at}
        try:
            case.bound.subs({name: value for name, value in point.items() if name != case.target})
        except sl.DomainError:
            continue
        if mpmath.mpf(point.get("Lhat", 0)) < mpmath.mpf(point[case.target]) / 2:
            yield point


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, case in LITERATURE.items() if case.order])
def test_the_order_is_valid_and_near_an_authors_at_extremes(name):
    case = LITERATURE[name]
    order, _ = parts(case.bound.sample_complexity("order"))
    points = list(itertools.islice(extreme_points(case, 10), 10))
    assert len(points) >= 6
    for point in points:
        own, authors = (max(1, value_of(formula, point)) for formula in (order, reference(case.order)))
        assert authors / 10 <= own <= 10 * authors, point
        # The constant is absolute. No bound here needs more than the 216 of Vapnik and Chervonenkis's.
        assert case.least_size(point, digits=260, tried=0) <= 250 * own, point


@pytest.mark.parametrize(
    ("text", "conditions", "point", "least"),
    [
        ("sqrt(2 v ln(n/δ)/n)", "", {"v": "1e-4", "epsilon": "1e-3", "delta": "0.25"}, 1774),
        ("ln(10 c)/m", "", {"c": "0.25", "epsilon": "0.01"}, 92),
        ("2 exp(-m (ε^2 - ε^3)/4)", "", {"epsilon": "0.01", "delta": "0.05"}, 149046),
        ("N^2 exp(-m (ε^2/2 - ε^3/3)/2)", "N >= 2", {"N": "2", "epsilon": "0.1", "delta": "1e-100"}, 99277),
    ],
)
def test_an_order_that_deleting_constants_gets_wrong(text, conditions, point, least):
    assert least / 10 < sl.evaluate(sl.Bound(text, conditions).sample_complexity("order"), **point) < 10 * least


def test_an_order_states_the_range_that_it_needs():
    _, conditions = parts(sl.Bound("2 exp(-m (ε^2 - ε^3)/4)").sample_complexity("order"))
    assert conditions == {sl.symbols.epsilon <= sympy.S.Half}


@pytest.mark.parametrize(
    ("bound", "form", "expected"),
    [
        (sl.bounds.vc, "textbook", "4.57*(d*log(15.7/epsilon) + log(4/delta))/epsilon"),
        (sl.bounds.vc, "soft", "(d + log(1/delta))/epsilon"),
        (sl.bounds.algorithmic_luckiness, "textbook", "2*(d + log2(4/delta))/epsilon"),
        (sl.bounds.vc_consistent, "textbook", "1.59*(1/epsilon + 1)*(d*log(10.9/epsilon) + log(1/delta))"),
        (
            sl.Bound("4 (d ln(2) + ln(8/delta))/(3 n) + ln(2)/n"),
            "textbook",
            "0.925*(d + log2(13.5/delta))/epsilon",  # (4/3) ln 2 = 0.92420 and 8 · 2^(3/4) = 13.454
        ),
        (sl.Bound("3 L n^(-1/(d + 2))"), "order", "(3*L/epsilon)**(d + 2)"),
    ],
)
def test_a_formula_prints_as_in_a_paper(bound, form, expected):
    assert str(bound.sample_complexity(form)) == expected


def test_constants_are_rounded_up_to_the_digits_asked_for():
    # 2e/((e - 1) ln 2) = 4.56461 and 4e/ln 2 = 15.6866
    assert str(sl.bounds.vc.sample_complexity("textbook", digits=2)).startswith("4.6*(d*log(16/epsilon)")
    assert str(sl.bounds.vc.sample_complexity("textbook", digits=4)).startswith("4.565*(d*log(15.69/epsilon)")


@pytest.mark.parametrize(
    ("text", "function"),
    [("ln(m*ln(m))/m", lambda m: mpmath.ln(m * mpmath.ln(m)) / m), ("1/(m*ln(m))", lambda m: 1 / (m * mpmath.ln(m)))],
)
def test_nested_logarithms_and_one_in_a_denominator(text, function):
    for (form, slack), target in itertools.product([("lambert", 1.6), ("textbook", 3)], [0.2, 1e-3, 1e-30]):
        size = mpmath.mpf(sl.evaluate(sl.Bound(text).sample_complexity(form), epsilon=target))
        assert function(size * (1 + 1e-12)) <= target < function(size / slack)
    assert sl.explain_sample_complexity(sl.Bound(text)).check().ok


@pytest.mark.slow
@each_bound
def test_the_proof_is_short_and_checked_and_has_no_marks(name):
    derivation = sl.explain_sample_complexity(LITERATURE[name].bound)
    report, text = derivation.check(), sl.latex(derivation)
    assert report.ok and not report.argued_in, report
    assert len(text) < 3000 and text.index("Proposition.") < text.index("Proof.")
    assert "symbolic" not in text and "symbolic" in sl.latex(derivation, checks=True)


@pytest.mark.parametrize("text", ["erfc(t sqrt(n/2))/2", "(1 - erf(t sqrt(n/2)))/2"])
def test_a_gaussian_tail_has_its_quantile_as_formula_and_a_checked_proof(text):
    derivation = sl.explain_sample_complexity(sl.Bound(text, "t > 0"))
    # The standard normal quantile at 0.975 is 1.959964.
    assert sl.evaluate(derivation.formula, t=0.1, epsilon=0.025) == pytest.approx(19.59964**2, rel=1e-6)
    assert derivation.check().ok


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Wasserstein", "Raising both sides to the power d + 1,"),
        ("Blumer et al.", "m >= d, so m lies in the range for which the bound is stated. ∎"),
        ("linear, by Rademacher", "Put gamma = epsilon - Lhat."),
        ("Bernstein", "a*u + c*u**2 <= epsilon"),
        ("Tsybakov", "+ log(1/delta), then C*("),
    ],
)
def test_a_proof_says_what_a_reader_needs(name, words):
    assert words in " ".join(str(sl.explain_sample_complexity(LITERATURE[name].bound)).split())


@pytest.mark.parametrize(("target", "size"), [("epsilon/2", 800), ("epsilon/K", 1800), ("K epsilon", 200 / 9)])
def test_a_target_may_hold_its_own_letter(target, size):
    # 2/n^(1/2) <= T from n = 4/T², here at epsilon² = 1/50 and K = 3.
    derivation = sl.explain_sample_complexity(sl.Bound("2/sqrt(n)"), epsilon=target)
    values = {"epsilon": 0.02**0.5} | ({"K": 3} if "K" in target else {})
    assert sl.evaluate(derivation.formula, **values) == pytest.approx(size)
    assert derivation.check().ok
    assert "<= eta" in str(derivation) and "epsilon =" not in str(derivation)
