"""Solving f(m) <= T for all large m in closed form, by the shape of f.

The outer layers of f are undone one by one. What is left is cleared of fractions, and must be a polynomial in a power
of m, or A m^p - a ln m - b. Each loosening on the way only strengthens the inequality, so a threshold always suffices.
"""

from typing import Any

import sympy

from symluck._prover import Signs
from symluck._symbolic import as_nonnegative, linear_in, rebuilt, substitute
from symluck.engine.closed_form._lambert import Threshold, larger_root
from symluck.engine.closed_form._shapes import Terms, log_of, split_logs, terms_of
from symluck.engine.rewrite import Relaxation
from symluck.errors import NoSolution

_MAX_DEPTH = 8


class NoShape(Exception):
    """The inequality has none of the shapes that can be solved."""


class _WithoutShifts(Relaxation):
    """Frees logarithms and roots of the constant in a m + c, for m >= 1."""

    def __init__(self, conditions: list[Any], m: sympy.Symbol) -> None:
        super().__init__(conditions, m)
        self._m = m

    def _is_replaced(self, expr: Any) -> bool:
        root = expr.is_Pow and abs(expr.exp) == sympy.S.Half
        line = linear_in(expr.args[0], self._m, self._m) if root or isinstance(expr, sympy.log) else None
        return line[1] != 0 if line is not None else self._power_plus_constant(expr) is not None

    def _power_plus_constant(self, expr: Any) -> tuple[sympy.Expr, sympy.Expr] | None:
        """(u, c) if the expression is ln(u + c) for a single term u >= 1 and a constant c >= 0."""
        if isinstance(expr, sympy.log) and expr.args[0].is_Add:
            shift, term = expr.args[0].as_independent(self._m, as_Add=True)
            if (
                not term.is_Add
                and term != 0
                and self.signs.nonnegative(shift)
                and self.signs.nonnegative(sympy.log(term))
            ):
                return term, shift
        return None

    def _replaced(self, expr: Any, side: int) -> sympy.Expr:
        m = self._m
        if linear_in(expr.args[0], m, m) is None:
            term, shift = self._power_plus_constant(expr)  # type: ignore[misc]
            return log_of(term, m) + (sympy.log(1 + shift) if side > 0 else 0)
        slope, shift = linear_in(expr.args[0], m, m)  # type: ignore[misc]
        if not self.signs.positive(slope):
            raise NoShape
        is_log = isinstance(expr, sympy.log)
        rises = side > 0 if is_log else (side > 0) == (expr.exp > 0)
        if not self.signs.nonnegative(shift):
            self.need(expr.args[0] >= 1)
        if self.signs.nonnegative(-shift if rises else shift):
            return sympy.log(slope) + sympy.log(m) if is_log else (slope * m) ** expr.exp
        if not (rises and self.signs.nonnegative(shift)):
            raise NoShape
        if is_log:
            return sympy.log(slope + shift) + sympy.log(m)
        return (sympy.sqrt(slope * m) + shift / (2 * sympy.sqrt(slope))) ** (2 * expr.exp)


class Solver:
    """Finds thresholds. They hold where the parameters meet `requirements` and m is at least all `starts`."""

    def __init__(self, conditions: list[Any], elementary: bool) -> None:
        self._conditions, self._elementary = conditions, elementary
        self.signs = Signs(conditions)
        self.requirements: list[Any] = []
        self.starts: list[sympy.Expr] = []

    def _require_nonnegative(self, expr: sympy.Expr) -> None:
        """For a factor that is divided by: at zero the formula has no value, and so cannot be wrong."""
        if self.signs.nonnegative(expr):
            return
        if self.signs.nonnegative(-expr):
            raise NoSolution(
                "the bound does not fall as the sample grows, so no sample size is enough for good. A parameter may "
                "have to shrink with it, as in subs(beta=1/m)."
            )
        self.requirements.append(expr > 0)
        self._conditions = [*self._conditions, expr > 0]
        self.signs = Signs(self._conditions)

    def below(self, f: Any, target: sympy.Expr, m: sympy.Symbol, depth: int = 0) -> list[Threshold]:
        """Thresholds such that f <= target wherever m is at least all of them."""
        undefined = (target - f).has(sympy.zoo, sympy.nan, sympy.I)
        if depth > _MAX_DEPTH or undefined or f.has(sympy.Piecewise, sympy.Sum, sympy.Product):
            raise NoShape
        if not f.has(m):
            if not self.signs.nonnegative(target - f):
                self.requirements.append(target >= f)
            return []
        for peeled in self._peeled(f, target, m):
            try:
                return [found for inner, goal in peeled for found in self.below(inner, goal, m, depth + 1)]
            except NoShape:
                break
        for method in (self._cleared, self._through_ratio, self._shifted, self._term_by_term):
            try:
                return method(f, target, m, depth + 1)
            except NoShape:
                continue
        raise NoShape

    def _peeled(self, f: Any, target: sympy.Expr, m: sympy.Symbol) -> list[list[tuple[sympy.Expr, sympy.Expr]]]:
        """The inequalities that undo the outer layer of f, if it has one."""
        added, rest = f.as_independent(m, as_Add=True)
        factor, core = rest.as_independent(m, as_Add=False)
        exponentials = [p for p in sympy.Mul.make_args(core) if p.as_base_exp()[1].has(m)]
        others = [p for p in sympy.Mul.make_args(core) if p not in exponentials or p.as_base_exp()[0].has(m)]
        if exponentials and all(map(self.signs.nonnegative, others)):
            sign = -1 if factor.could_extract_minus_sign() else 1
            self._require_nonnegative(sign * factor)
            # A limit that is not positive has no logarithm, which again leaves the formula without a value.
            return [[(sign * log_of(core, m), sign * sympy.log((target - added) / factor))]]
        maxima = [p for p in sympy.Mul.make_args(core) if isinstance(p, sympy.Max)]
        if maxima and self.signs.nonnegative(rest / maxima[0]):
            return [[(added + rest / maxima[0] * option, target) for option in maxima[0].args]]
        if isinstance(core, sympy.Min) and self.signs.nonnegative(factor):
            return [[(added + factor * next(option for option in core.args if option.has(m)), target)]]
        if isinstance(core, sympy.log) and self.signs.nonnegative(-factor):
            return [[(-core.args[0], -sympy.exp((target - added) / factor))]]
        powers: list[Any] = [p.as_base_exp() for p in sympy.Mul.make_args(core)]
        logarithmic = [power for base, power in powers if base.has(sympy.log)]
        if not all(power.is_Rational and (power.q > 1 or self.signs.nonnegative(base)) for base, power in powers):
            return []
        # The power that leaves a lone logarithmic factor bare, or else that clears every root.
        degree = 1 / logarithmic[0] if len(logarithmic) == 1 else max((p.q for b, p in powers if b != m), default=1)
        if degree == 1 or (degree < 0 and len(powers) > 1):
            return []
        self._require_nonnegative(factor)
        self._require_nonnegative(target - added)
        inner, side = sympy.Mul(*(base ** (power * degree) for base, power in powers)), sympy.sign(degree)
        return [[(side * factor**degree * inner, side * (target - added) ** degree)]]

    def _cleared(self, f: Any, target: sympy.Expr, m: sympy.Symbol, depth: int) -> list[Threshold]:
        """Clear fractions, then remove one square root or solve outright."""
        f, loosening = split_logs(f, m), _WithoutShifts(self._conditions, m)
        f = loosening.bound(f) if self.signs.nonnegative(m - 1) else f
        for need in loosening.needs:
            fact = as_nonnegative(need)
            line = linear_in(fact[0], m, m) if fact else None
            if line is None or not self.signs.positive(line[0]):
                raise NoShape
            self.starts.append(-line[1] / line[0])
        hidden: dict[sympy.Expr, sympy.Dummy] = {}
        above, below = sympy.together(self._hide_constants(f, m, hidden)).as_numer_denom()
        reveal = {stand_in: constant for constant, stand_in in hidden.items()}
        fixed, below = below.as_independent(m, as_Add=False)
        if not self.signs.nonnegative(below.xreplace(reveal)):
            if not self.signs.nonnegative(-below.xreplace(reveal)):
                raise NoShape
            fixed, below = -fixed, -below
        goal = self._hide_constants(target, m, hidden)
        reveal = {stand_in: constant for constant, stand_in in hidden.items()}
        terms = {key: substitute(value, reveal) for key, value in terms_of(goal * below - above / fixed, m).items()}
        terms = {(power, substitute(rest, reveal)): value for (power, rest), value in terms.items()}
        roots = {rest for _, rest in terms if rest not in (1, sympy.log(m))}
        if not roots:
            return [self._solved(terms, m)]
        root: Any = roots.pop()
        if roots or not (root.is_Pow and root.exp == sympy.S.Half):
            raise NoShape
        return self._without_root(terms, root, m, depth)

    def _hide_constants(self, expr: Any, m: sympy.Symbol, hidden: dict[sympy.Expr, sympy.Dummy]) -> sympy.Expr:
        """Stand-ins for the functions and powers that are free of m, which expanding would only spoil."""
        if expr.is_Atom or (expr.is_Pow and expr.base == m):
            return expr
        if not expr.has(m) and not (expr.is_Mul or (expr.is_Pow and expr.exp == -1)):
            return hidden.setdefault(expr, sympy.Dummy())
        return expr.func(*(self._hide_constants(arg, m, hidden) for arg in expr.args))

    def _without_root(self, terms: Terms, root: Any, m: sympy.Symbol, depth: int) -> list[Threshold]:
        """P - Q sqrt(R) >= 0."""
        plain = sympy.Add(*(value * m**power * rest for (power, rest), value in terms.items() if rest != root))
        weight = -sympy.Add(*(value * m**power for (power, rest), value in terms.items() if rest == root))
        if not self.signs.nonnegative(weight):
            raise NoShape
        constant = -terms.get((sympy.S.Zero, sympy.S.One), sympy.S.Zero)
        if not root.has(sympy.log(m)):
            # Past its last root P² - Q² R is positive, so P keeps the sign of its leading term there.
            powers = [power for power, rest in terms if rest == 1]
            if plain.has(sympy.log(m)) or not powers or not all(power.is_Rational for power in powers):
                raise NoShape
            self._require_nonnegative(terms[max(powers), sympy.S.One])
            return self._cleared(weight**2 * root.base - plain**2, sympy.S.Zero, m, depth)
        if weight.has(m):
            raise NoShape
        if plain.has(sympy.log(m)):
            return self._cleared((weight**2 + root.base) / 2 - plain, sympy.S.Zero, m, depth)
        # (x + y)² <= 2 x² + 2 y²
        leading = plain + constant
        if leading.is_Add or not self.signs.nonnegative(leading):
            raise NoShape
        return self._cleared(2 * (weight**2 * root.base + constant**2) - leading**2, sympy.S.Zero, m, depth)

    def _through_ratio(self, f: Any, target: sympy.Expr, m: sympy.Symbol, depth: int) -> list[Threshold]:
        """f depends on m only through (a ln m + b)/m: solve for that ratio first."""
        parts = (node for node in sympy.preorder_traversal(f) if isinstance(node, sympy.Expr))
        lines = [(node, line) for node in parts if (line := linear_in(split_logs(node, m), sympy.log(m), m))]
        if not lines:
            raise NoShape
        numerator, (a, b) = lines[0]
        x = sympy.Dummy(positive=True)

        def rewritten(node: Any) -> sympy.Expr:
            if line := linear_in(node, sympy.log(m), m):
                return sympy.cancel(line[0] / a) * m / x + sympy.cancel(line[1] - line[0] * b / a)
            return node.func(*map(rewritten, node.args)) if node.has(sympy.log(m)) else node

        outer = rewritten(split_logs(f, m))
        if outer.has(m) or not self.signs.nonnegative(numerator):
            raise NoShape
        starts = len(self.starts)
        least, *others = self.below(outer, target, x, depth)
        if others or len(self.starts) > starts:
            raise NoShape
        return self._cleared((a * sympy.log(m) + b) / m, 1 / least.formula, m, depth)

    def _shifted(self, f: Any, target: sympy.Expr, m: sympy.Symbol, depth: int) -> list[Threshold]:
        """Count from the c of a denominator m - c."""
        for power in f.atoms(sympy.Pow):
            line = linear_in(power.base, m, m) if power.exp.is_negative else None
            if line and line[1] != 0 and self.signs.nonnegative(power.base / line[0] - 1):
                x, shift = sympy.Dummy(positive=True), -line[1] / line[0]
                solver = Solver([*self._conditions, x >= 1], self._elementary)
                found = solver.below(substitute(f, {m: x + shift}), target, x, depth)
                self.requirements += solver.requirements
                self.starts += [start + shift for start in solver.starts]
                return [Threshold(one.formula + shift, one.at_least + shift) for one in found]
        raise NoShape

    def _term_by_term(self, f: Any, target: sympy.Expr, m: sympy.Symbol, depth: int) -> list[Threshold]:
        """Give each term an equal share of the target."""
        added, rest = f.as_independent(m, as_Add=True)
        if not rest.is_Add:
            raise NoShape
        share = (target - added) / len(rest.args)
        return [found for term in rest.args for found in self.below(term, share, m, depth)]

    def _solved(self, terms: Terms, m: sympy.Symbol) -> Threshold:
        """The threshold of a sum of terms c m^p, with perhaps a c ln m, being nonnegative."""
        logarithm = sympy.log(m)
        powers = sorted({power for power, _ in terms}, key=sympy.default_sort_key)
        if len(powers) == 2 and 0 in powers:
            powers.sort(key=lambda power: power != 0)
            if not self.signs.nonnegative(powers[1]):
                powers.reverse()
                self._require_nonnegative(-powers[0])
        elif all(power.is_Rational for power in powers):
            powers.sort()
        else:
            raise NoShape
        lowest, top = powers[0], powers[-1]
        if any(rest == logarithm and (power != lowest or len(powers) != 2) for power, rest in terms):
            raise NoShape
        lead = terms.get((top, sympy.S.One), sympy.S.Zero)
        self._require_nonnegative(lead)
        costs = {power - lowest: -terms.get((power, sympy.S.One), sympy.S.Zero) for power in powers[:-1]}
        degree = top - lowest
        if (lowest, logarithm) in terms:
            slope = -terms[lowest, logarithm] / degree
            if self.signs.nonnegative(-slope):
                raise NoShape
            self._require_nonnegative(slope)
            return _root_of(larger_root(lead, slope, costs[sympy.S.Zero], self._elementary), degree)
        if len(powers) == 3 and powers[1] - lowest == degree / 2:
            middle, constant = costs[degree / 2], costs[sympy.S.Zero]
            root = (middle + sympy.sqrt(sympy.factor_terms(middle**2 + 4 * lead * constant))) / (2 * lead)
            return _root_of(Threshold(root, root), degree / 2)
        if len(powers) > 2:
            raise NoShape
        if len(powers) == 1:
            return Threshold(sympy.S.Zero, sympy.S.Zero)
        ratio = sympy.factor_terms(costs[sympy.S.Zero] / lead)
        if degree != 1 and not self.signs.nonnegative(ratio):
            ratio = sympy.Max(0, ratio)
        return _root_of(Threshold(ratio, ratio), degree)


def _root_of(threshold: Threshold, degree: sympy.Expr) -> Threshold:
    return Threshold(*(rebuilt(sympy.Pow, [part, 1 / degree]) for part in (threshold.formula, threshold.at_least)))
