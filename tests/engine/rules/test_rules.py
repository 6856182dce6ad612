"""The table of rules, the steps that a run gives, and the ranges that a formula relies on."""

import mpmath
import pytest
import sympy
from sympy import Min, Rational, log, sqrt

import symluck as sl
from symluck.engine import statement_of
from symluck.engine.closed_form import derive
from symluck.engine.rules import _solving, _table
from symluck.engine.rules._estimates import PartBound, bounding_part
from symluck.engine.rules.solver import Kind, SizeRule, outermost
from symluck.symbols import d, delta, epsilon, m

C, V, a, alpha, p = sympy.symbols("C V a alpha p", positive=True)


def test_every_rule_states_its_formula():
    assert all(rule.apply.__doc__ for rule in _table.RULES)


def test_one_run_gives_the_answer_and_its_steps():
    sauer, tangent = derive(statement_of(sl.bounds.vc), "textbook", {}).steps
    assert [sauer.rule.__name__, tangent.rule.__name__] == ["relax_special_functions", "tangent_to_logarithm"]
    assert tangent.goal.formula == sauer.step.rewrites[-1].formula
    assert sl.evaluate(tangent.step.values["a"], d=3) == pytest.approx(6 / mpmath.log(2))


def with_rule(monkeypatch, rule):
    monkeypatch.setattr(_solving, "RULES", (SizeRule(rule, Kind.ESTIMATE), *_table.RULES))


def sine_rule(amplitude):
    def bound_sine(goal, solver):
        sine = outermost(goal.formula, (sympy.sin,), solver.variable)
        if sine is None:
            return None
        return bounding_part(goal, solver, sine, lambda side: PartBound(side * amplitude, "|sin u| ≤ 1", {}))

    return bound_sine


def test_a_rule_is_one_function_and_one_entry(monkeypatch):
    with_rule(monkeypatch, sine_rule(sympy.S.One))
    assert sl.Bound((2 + sympy.sin(m)) / m).sample_complexity() == 3 / epsilon


def test_the_checker_rejects_a_wrong_rule(monkeypatch):
    def halve_logarithm(goal, solver):
        part = outermost(goal.formula, (sympy.log,), solver.variable)
        return part and bounding_part(goal, solver, part, lambda side: PartBound(sqrt(m) / 2, "ln x ≤ √x/2", {}))

    bound = sl.Bound(log(m) / m)
    assert sl.explain_sample_complexity(bound).check().ok
    with_rule(monkeypatch, halve_logarithm)
    assert not sl.explain_sample_complexity(bound).check().ok


@pytest.mark.parametrize("target", [Rational(1, 10), 1, 50])
def test_a_formula_suffices_for_a_target_above_one_or_says_that_it_does_not(target):
    bound = sl.Bound(C * ((V * log(m) + log(1 / delta)) / m) ** (1 / (2 - alpha)), [alpha <= 1])
    values = {"C": 1000, "V": 10, "alpha": 1, "delta": 0.05}
    formula = bound.sample_complexity("textbook")
    sizes = [sl.evaluate(bound.sample_complexity("textbook", epsilon=target), **values)]
    if target <= 1 or not formula.is_Piecewise:
        sizes.append(sl.evaluate(formula, epsilon=target, **values))
    for size in sizes:
        assert 1000 * (10 * mpmath.log(size) + mpmath.log(20)) / size <= target


def test_a_formula_states_the_limit_on_the_target_only_if_it_is_used_and_not_declared():
    needs_it = sqrt((d * log(2 * m / d) + log(1 / delta)) / m)
    assert sl.Bound(needs_it, [d >= 1, m >= d]).sample_complexity("textbook").args[0].cond == (epsilon <= 1)
    assert not sl.Bound(needs_it, [d >= 1, m >= d], quantity="risk").sample_complexity("textbook").is_Piecewise
    assert sl.Bound(sqrt(d / m)).sample_complexity(epsilon=2) == d / 4


def test_a_symbolic_power_needs_a_nonnegative_base():
    formula = sl.Bound(Min((log(m / d) / m) ** a, 1 / m)).sample_complexity()
    assert sl.evaluate(formula, d=100, a=0.5, epsilon=0.1) >= 100


def test_an_even_power_is_not_inverted_where_its_base_is_negative():
    with pytest.raises(sl.NoSolution):  # it tends to 1/9, so no size meets a target under that
        sl.Bound((1 / m - Rational(1, 3)) ** 2).sample_complexity()


def test_a_bound_that_rises_with_its_size_has_a_largest_size():
    largest = sl.evaluate(sl.Bound(sl.parse("1-(1-p)^m")).invert("m"), epsilon=0.05, p=0.001)
    assert largest == pytest.approx(mpmath.log(0.95) / mpmath.log(0.999))


def test_an_inverse_with_a_case_can_be_substituted():
    scale = sl.Bound(p + sqrt(C / m)).invert("C")
    assert scale.is_Piecewise
    composed = sl.Bound(C / m, quantity="deviation", target="eta").subs(C=scale)
    assert composed.evaluate(m=7, epsilon=0.5, p=0.25) == Rational(1, 16)
    with pytest.raises(sl.DomainError):
        composed.evaluate(m=7, epsilon=0.1, p=0.25)
