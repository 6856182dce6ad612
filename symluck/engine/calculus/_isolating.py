"""Solving f(x) <= level for x, as a formula.

The sample-complexity solver loosens a bound until it has a short answer. This one looks for the root itself: it undoes
the layers of f, and where x occurs more than once it solves a quadratic or uses Lambert's W.
"""

from collections.abc import Iterable
from typing import Any, Self

import sympy

from symluck._prover import Signs
from symluck._symbolic import denial, factors_of, linear_in, rebuilt, relation, shielded, substitute
from symluck._symbolic.printing import formula_text
from symluck.engine.calculus._common import plainly
from symluck.engine.closed_form import as_usual, is_exponential, log_of, moves, split, terms_of
from symluck.engine.rewrite import trend
from symluck.errors import NoClosedForm
from symluck.functions import (
    BinaryKL,
    BinomialCDF,
    BinomialTailInverse,
    CampiGaratti,
    ChernoffInverse,
    KLInverse,
    facts_of,
)

_MOST_STEPS = 80
# Each with its inverse, whether it rises, and the ends of its values.
_SIGMOIDS = {sympy.erf: (sympy.erfinv, 1, -1, 1), sympy.erfc: (sympy.erfcinv, -1, 0, 2)}


class WrongWay(NoClosedForm):
    """The formula moves the other way with the variable."""


class Isolation:
    """Finds a value of x at which f is at most a level (side 1), or at least that level (side -1).

    `way` is the side of that value on which the inequality is to go on holding: 1 for below it, and -1 for above.
    The value is right where all of `needs` hold, and it is the root itself if `exact`. `means` are the arguments that
    were taken to be means of values in [0, 1]: where no root lies under 1, the value makes them 1.
    """

    def __init__(self, x: sympy.Symbol, way: int, signs: Signs) -> None:
        self.x, self.way, self.signs = x, way, signs
        self.needs: list[Any] = []
        self.means: list[Any] = []
        self.exact = True
        self._steps_left = _MOST_STEPS

    def solved(self, f: Any, level: Any, side: int = 1) -> Any:
        self._steps_left -= 1
        if f == self.x:
            if side != self.way:
                raise WrongWay(f"it moves the wrong way as {self.x} grows")
            return level
        rules = (self._by_layer, self._by_function, self._by_options, self._by_cases, self._by_common_part)
        rules += (self._by_logarithms, self._by_powers, self._by_lambert, self._by_root, self._by_shares)  # type: ignore[assignment]
        for rule in rules if self._steps_left > 0 and self._moves(f) else ():
            before = self.signs, list(self.needs), list(self.means), self.exact
            try:
                if (value := rule(f, level, side)) is not None:
                    return value
            except WrongWay:
                raise
            except NoClosedForm:
                pass  # a later rule may do, with none of this one's conditions
            self.signs, self.needs, self.means, self.exact = before
        raise NoClosedForm(f"no rule undoes {formula_text(f)}")

    def need(self, condition: Any) -> None:
        if condition is sympy.true or self.signs.holds(condition):
            return
        usual = self._usual(condition)
        plain = condition.is_Relational and usual and self.signs.given(*usual).holds(condition)
        needs = usual if plain else [plainly(condition, self.signs)]
        self.needs += needs
        self.signs = self.signs.given(*(one for one in needs if one.is_Relational))

    def sign(self, constant: Any, hoped: int = 0) -> int:
        """The sign of a constant, which becomes a condition if it is not known."""
        usual = self._usual(constant)
        known = (
            side
            for signs in (self.signs, self.signs.given(*usual))
            for side in (1, -1)
            if signs.nonnegative(side * constant)
        )
        side = next(known, hoped or (-1 if constant.could_extract_minus_sign() else 1))
        self.need(relation(side * constant, ">", 0))
        return side

    def _usual(self, formula: Any) -> list[Any]:
        """That its other symbols, where they have no stated sign, are at least 0."""
        return [one for one in as_usual(formula, self.signs) if one.lhs != self.x and not one.lhs.is_Dummy]

    def _moves(self, f: Any) -> bool:
        return moves(f, self.x)

    def trend(self, f: Any) -> int:
        """Which way a part moves with x. Symbols with no stated sign become positive if that settles it."""
        if found := trend(f, self.x, self.signs):
            return found
        usual = self._usual(f)
        if usual and (found := trend(f, self.x, self.signs.given(*usual))):
            for condition in usual:
                self.need(condition)
        return found

    def _by_layer(self, f: Any, level: Any, side: int) -> Any:
        """Undo the outermost operation, if x is in just one of its operands."""
        if f.is_Add or f.is_Mul:
            constant, rest = split(f, self.x, f.func)
            if constant == f.func.identity:
                return None
            if f.is_Add:
                return self.solved(rest, level - constant, side)
            return self.solved(rest, level / constant, side * self.sign(constant))
        if isinstance(f, sympy.log):
            return self.solved(f.args[0], _exponential(level), side)
        base, exponent = f.as_base_exp()
        if self._moves(exponent) and not self._moves(base):
            self.need(relation(level, ">", 0))
            flip = -1 if split(exponent, self.x, sympy.Mul)[0].could_extract_minus_sign() else 1
            digits = sympy.Add(*(term / sympy.log(base) for term in sympy.Add.make_args(self.logarithm(level**flip))))
            return self.solved(flip * exponent, digits, flip * side * self.sign(sympy.log(base)))
        if f.is_Pow and not self._moves(exponent):
            side *= (direction := self.sign(exponent))
            self.need(relation(level, ">=" if direction > 0 else ">", 0))
            # An even power has a second root, which is the one wanted if the base is negative there.
            branch = -1 if exponent.is_even and self.trend(base) == -side * self.way else 1
            return self.solved(base, branch * self._power(level**direction, direction / exponent), side * branch)
        return None

    def logarithm(self, product: Any) -> Any:
        """The logarithm of a product, with exponents brought down."""
        powers = [x.as_base_exp() for x in factors_of(product) if not x.as_base_exp()[1].is_Rational]
        powers = [(base, exponent) for base, exponent in powers if self.signs.positive(base)]
        rest = product / sympy.Mul(*(base**exponent for base, exponent in powers))
        return sympy.log(sympy.powsimp(rest)) + sympy.Add(*(exponent * sympy.log(base) for base, exponent in powers))

    def _power(self, product: Any, exponent: Any) -> Any:
        """A power of a product, factor by factor if their signs allow, so that like factors can meet later."""
        powers = [factor.as_base_exp() for factor in factors_of(product)]
        if exponent == 1 or not all(self.signs.nonnegative(base) for base, _ in powers):
            return rebuilt(sympy.Pow, [product, exponent])
        return sympy.Mul(*(rebuilt(sympy.Pow, [base, sympy.factor(own * exponent)]) for base, own in powers))

    def _by_function(self, f: Any, level: Any, side: int) -> Any:
        moving = [place for place, part in enumerate(f.args) if self._moves(part)]
        if not isinstance(f, sympy.Function) or len(moving) != 1:
            return None
        place, inner = moving[0], f.args[moving[0]]
        if isinstance(f, sympy.ceiling | sympy.floor):
            # A step on the side that helps is dropped.
            self.exact, whole = False, rebuilt(sympy.floor if side > 0 else sympy.ceiling, [level])
            return self.solved(inner, whole if isinstance(f, sympy.ceiling) == (side > 0) else level, side)
        if f.func in _SIGMOIDS:
            inverse, direction, lowest, highest = _SIGMOIDS[f.func]
            self.need(relation(level, ">", lowest))
            self.need(relation(level, "<", highest))
            return self.solved(inner, inverse(level), side * direction)
        if isinstance(f, sympy.LambertW):
            direction = -1 if f.args[1:] == (-1,) else 1
            self.need(relation(direction * (level + 1), ">=", 0))
            return self.solved(inner, level * _exponential(level), side * direction)
        if isinstance(f, BinaryKL) and side < 0:
            return self._by_divergence(f, place, level)
        if isinstance(f, BinomialCDF) and place == 2 and side > 0:
            self.need(relation(level, "<=", 1))
            self.means.append(inner)
            return self.solved(inner, BinomialTailInverse(*f.args[:2], level), -1)
        if isinstance(f, CampiGaratti) and place == 2 and side > 0:
            for condition in (relation(f.args[0], "<", f.args[1]), relation(level, ">", 0), relation(level, "<", 1)):
                self.need(condition)
            return self.solved(inner, _exponential(-f._equation(level, *f.args[:2], sympy.S.One)), -1)
        facts = facts_of(f)
        level = rebuilt(sympy.floor, [level]) if facts and facts.whole_with == () else level
        inverse = side > 0 and facts and facts.inverse(level)
        if not inverse or inner not in inverse.relation.args or any(map(self._moves, inverse.conditions)):
            return None
        for condition in inverse.conditions:
            self.need(condition)
        low, high = inverse.relation.lts, inverse.relation.gts
        return self.solved(inner, *((high, 1) if inner == low else (low, -1)))

    def _by_divergence(self, f: Any, place: int, level: Any) -> Any:
        """The divergence reaches a level on each side of its fixed argument. The lower root mirrors the upper."""
        inner, fixed, inverse = f.args[place], f.args[1 - place], (ChernoffInverse, KLInverse)[place]
        if not (direction := self.trend(inner) * -self.way):
            return None
        self.need(relation(level, ">=", 0))
        inner, fixed = (inner, fixed) if direction > 0 else (1 - inner, 1 - fixed)
        self.means.append(inner)
        return self.solved(inner, inverse(fixed, level), -1)

    def _by_options(self, f: Any, level: Any, side: int) -> Any:
        """One option of a Min is enough to keep it under a level, and all those of a Max are needed."""
        if not isinstance(f, sympy.Min | sympy.Max):
            return None
        options = [option for option in f.args if self._moves(option)]
        if isinstance(f, sympy.Min) == (side > 0):
            self.exact = False
            roots = [self.solved(option, level, side) for option in options]
            return rebuilt(sympy.Max if self.way > 0 else sympy.Min, roots)
        for option in (option for option in f.args if option not in options):
            self.need(relation(side * (level - option), ">=", 0))
        return self._for_all(options, level, side)

    def _for_all(self, parts: list[Any], level: Any, side: int) -> Any:
        if len(parts) > 1 and any(self.trend(part) != side * self.way for part in parts):
            return None
        return rebuilt(sympy.Min if self.way > 0 else sympy.Max, [self.solved(part, level, side) for part in parts])

    def _by_shares(self, f: Any, level: Any, side: int) -> Any:
        """Terms that meet equal shares of the level meet it together."""
        if not f.is_Add or side < 0:
            return None
        self.exact = False
        return self._for_all(list(f.args), level / len(f.args), side)

    def _by_cases(self, f: Any, level: Any, side: int) -> Any:
        """The root of whichever case applies at its own root."""
        if not isinstance(f, sympy.Piecewise):
            return None
        if any(self._moves(pair.args[1]) for pair in f.args) and common_part(f, self.x) != self.x:
            return None
        cases, earlier = [], list[Any]()
        for value, condition in (pair.args for pair in f.args):
            applies = [one for one in (*earlier, condition) if one is not sympy.true]
            if not all(one.is_Relational for one in applies):
                return None
            earlier += [denial(condition)] if condition.is_Relational else []
            if self._moves(value):
                own = self._afresh(self.x, self.way, *applies)
                root = own.solved(value, level, side)
                self.exact, self.means = self.exact and own.exact, self.means + own.means
                cases.append((root, [*own.needs, *(substitute(one, {self.x: root}) for one in applies)]))
        shared = [need for need in cases[0][1] if all(need in needs for _, needs in cases)] if cases else []
        guards = [sympy.And(*(need for need in needs if need not in shared)) for _, needs in cases]
        for need in (*shared, sympy.Or(*guards)):
            self.need(need)
        return sympy.Piecewise(*zip((root for root, _ in cases), [*guards[:-1], True], strict=True))

    def _afresh(self, x: sympy.Symbol, way: int, *known: Any) -> Self:
        other = type(self)(x, way, self.signs.given(*known))
        other._steps_left = self._steps_left
        return other

    def _by_common_part(self, f: Any, level: Any, side: int) -> Any:
        part, slot = common_part(f, self.x), sympy.Dummy(real=True)
        return None if part == self.x else self._through(f, substitute(f, {part: slot}), slot, part, level, side)

    def _through(self, f: Any, outer: Any, slot: sympy.Symbol, part: Any, level: Any, side: int) -> Any:
        """Solve f, which is `outer` with a part in its slot, first for that part."""
        if not (direction := self.trend(part)):
            return None
        ends = [(0, ">"), (0, ">="), (1, "<=")]
        known = [relation(slot, sign, end) for end, sign in ends if self.signs.holds(relation(part, sign, end))]
        own = self._afresh(slot, self.way * direction, *known)
        value = own.solved(outer, level, side)
        for need in own.needs:
            self.need(need)
        self.means += [substitute(mean, {slot: part}) for mean in own.means]
        exact, self.exact = self.exact and own.exact, True
        root = self.solved(part, value, own.way)
        # If the part only comes near that value, f must be seen to stay on its side of the level.
        if not self.exact and self.trend(f) != side * self.way:
            raise NoClosedForm(f"{formula_text(f)} is not shown to move one way with {self.x}")
        self.exact &= exact
        return root

    def _by_logarithms(self, f: Any, level: Any, side: int) -> Any:
        """Write all logarithms in ln x, and take the logarithm of a product with an exponential."""
        if not f.is_Add and any(is_exponential(factor, self.x) for factor in factors_of(f)):
            if isinstance(logarithm := log_of(f, self.x, self.signs), sympy.log):
                return None
            self.need(relation(level, ">", 0))
            return self.solved(-logarithm, self.logarithm(1 / level), -side)
        logs = {log: log_of(log.args[0], self.x, self.signs) for log in f.atoms(sympy.log) if self._moves(log)}
        g = substitute(f, logs)
        return self.solved(g, level, side) if len(logs) > 1 and common_part(g, self.x) != self.x else None

    def _powers(self, f: Any) -> dict[Any, Any] | None:
        """The coefficient of each power of x, if f is a sum of powers."""
        x = sympy.Dummy(positive=True)
        terms = terms_of(substitute(f, {self.x: x}), x)
        return None if any(term.rest != 1 for term in terms) else {-term.power: term.coefficient for term in terms}

    def _by_powers(self, f: Any, level: Any, side: int) -> Any:
        """A ratio of sums of powers, whose numerator is of the first or second degree in some power of x."""
        below = sympy.S.One
        if (powers := self._powers(f - level)) is None:
            slot = sympy.Dummy()
            above, below = sympy.fraction(_factored(f - slot))
            if not self._moves(below) or (powers := self._powers(substitute(above, {slot: level}))) is None:
                return None
        lowest: Any = next((p for p in powers if all(self._at_least(other, p) for other in powers)), None)
        steps = sorted(({sympy.expand(p - lowest) for p in powers} - {0}) if lowest is not None else (), key=str)
        step = next((q for q in steps if set(steps) <= {q, 2 * q}), None)
        if step is None:
            return None
        c, b, a = (
            next((k for p, k in powers.items() if sympy.expand(p - lowest - n * step) == 0), 0) for n in range(3)
        )
        side *= -1 if self.signs.nonnegative(-below) else 1
        positive = step != 1 or lowest != 0 or self.signs.nonnegative(self.x)
        if a == 0:
            self.need(relation(side * self.way * b, ">", 0))
            if self.signs.nonnegative(-side * self.way * b):
                raise WrongWay(f"it moves the wrong way as {self.x} grows")
            value = min(sympy.factor_terms(-c / b), _factored(-c / b), key=sympy.count_ops)
        else:
            value = self._quadratic_root(a, b, c, side * self.way, positive)
        if step != 1 or lowest != 0:
            self.need(relation(value, ">" if lowest.is_negative else ">=", 0))
        root = self._power(value, 1 / step)
        if not (self.signs.nonnegative(below) or self.signs.nonnegative(-below)):
            self.need(relation(substitute(below, {self.x: root}), ">", 0))
        return root

    def _at_least(self, one: Any, other: Any) -> bool:
        gap = sympy.expand(one - other)
        return bool(gap >= 0) if gap.is_Number else self.signs.given(*self._usual(gap)).nonnegative(gap)

    def _quadratic_root(self, a: Any, b: Any, c: Any, slope: int, positive: bool) -> Any:
        """The root of a z² + b z + c at which its slope has the given sign."""
        opening = next((side for side in (1, -1) if self.signs.positive(side * a)), 0)
        if not opening:  # this form of the root has a value where a is 0
            self.need(relation(b**2, ">=", 4 * a * c))
            return sympy.factor_terms(-2 * c / (b + slope * sympy.sqrt(_factored(b**2 - 4 * a * c))))
        middle, product = (sympy.factor_terms(part) for part in (-b / (2 * a), -c / a))
        if positive and slope == opening and self.signs.nonnegative(-middle):
            self.need(relation(product, ">=", 0))
        else:
            self.need(relation(middle**2 + product, ">=", 0))
        return middle + slope * opening * sympy.sqrt(middle**2 + product)

    def _by_root(self, f: Any, level: Any, side: int) -> Any:
        """A sum with a square root in it is a quadratic in that root, or else is squared."""
        terms = [(term, *split(term, self.x, sympy.Mul)) for term in sympy.Add.make_args(f)] if f.is_Add else []
        roots = [one for one in terms if one[2].is_Pow and one[2].exp == sympy.S.Half]
        if not roots:
            return None
        term, factor, root = max(roots, key=lambda one: sympy.count_ops(one[2]))
        constant, inside = split(root.base, self.x, sympy.Add)
        if not self._moves(ratio := _factored((f - term) / inside)):
            slot = sympy.Dummy(nonnegative=True)
            return self._through(f, ratio * slot**2 + factor * slot - ratio * constant, slot, root, level, side)
        side *= self.sign(factor)
        slot = sympy.Dummy(real=True)
        room = (slot - f + term) / factor
        opened = sympy.Add(*(part.at(self.x) for part in terms_of(root.base - room**2, self.x)))
        value = self.solved(substitute(opened, {slot: level}), sympy.S.Zero, side)
        self.need(relation(_factored(substitute(room, {self.x: value, slot: level})), ">=", 0))
        return value

    def _by_lambert(self, f: Any, level: Any, side: int) -> Any:
        """A w^q ln w + B w^q, or A ln w + B w^q, where w is linear in x or is an exponential of x."""
        w, ln = sympy.Dummy(positive=True), sympy.Dummy(real=True)
        for part, x in self._logarithm_arguments(f, w):
            g = substitute(substitute(f, {part: w}), {self.x: x})
            g = substitute(
                g,
                {
                    log: log_of(sympy.factor_terms(sympy.expand_mul(log.args[0])), w, self.signs)
                    for log in g.atoms(sympy.log)
                    if log.has(w)
                },
            )
            line = linear_in(substitute(g, {sympy.log(w): ln}), ln, ln)
            own = self._afresh(w, 1)
            with_log, without = (own._powers(one) for one in line) if line else (None, None)
            if with_log is None or without is None or len(with_log) != 1 or not (direction := self.trend(part)):
                continue
            [(power, a)], rest = with_log.items(), level - without.pop(sympy.S.Zero, 0)
            q, b = next(iter(without.items()), (power, sympy.S.Zero))
            if len(without) > 1 or q == 0 or power not in (0, q):
                continue
            # The slope in w has the sign of A (1 + W), which settles the branch.
            principal = side * self.way * direction * self.sign(a) > 0
            shift = sympy.expand_mul(sympy.factor_terms(b / a))
            z = (
                sympy.factor_terms(q * rest / a) * _exponential(q * shift)
                if power
                else q * shift * _exponential(q * rest / a)
            )
            self.need(relation(sympy.E * z, ">=", -1))
            if not principal:
                self.need(relation(z, "<", 0))
            lambert = rebuilt(sympy.LambertW, [z] if principal else [z, sympy.S.NegativeOne])
            if power and principal:
                value = _exponential(lambert / q - shift)
            else:
                value = ((q * rest / a) / lambert if power else lambert / (q * shift)) ** (1 / q)
            return self.solved(part, value, self.way * direction)
        return None

    def _logarithm_arguments(self, f: Any, w: sympy.Symbol) -> Iterable[tuple[Any, Any]]:
        """Each part of f that may be the w of Lambert's equation, with x in terms of it."""
        for log in sympy.ordered(f.atoms(sympy.log)):
            part = split(log.args[0], self.x, sympy.Mul)[1].as_base_exp()[0]
            if self._moves(log) and (line := linear_in(part, self.x, self.x)):
                yield part, (w - line[1]) / line[0]
        for power in sympy.ordered(f.atoms(sympy.exp, sympy.Pow)):
            base, exponent = power.as_base_exp()
            if not self._moves(base) and (line := linear_in(exponent * sympy.log(base), self.x, self.x)):
                yield power, (sympy.log(w) - line[1]) / line[0]


def _factored(expr: Any) -> Any:
    """As one fraction in lowest terms. SymPy would open its logarithms and roots."""
    powers = {power for power in expr.atoms(sympy.Pow) if not (power.exp.is_Integer and abs(power.exp) <= 4)}
    return shielded(
        sympy.factor, expr, powers | expr.atoms(sympy.Function, sympy.Max, sympy.Min, sympy.Sum, sympy.Integral)
    )


def common_part(f: Any, x: sympy.Symbol) -> Any:
    """The largest proper part of f outside which x does not occur."""
    part, slot = f, sympy.Dummy()
    while part != x and (inner := next((arg for arg in part.args if x in arg.free_symbols), None)) is not None:
        part = inner
        if isinstance(part, sympy.Expr) and x not in f.xreplace({part: slot}).free_symbols:
            return part
    return x


def _exponential(level: Any) -> Any:
    """exp(level), with each multiple of a logarithm written as a power."""
    factors, rest = [], []
    for term in sympy.Add.make_args(sympy.expand_mul(level, deep=False)):
        logs = [factor for factor in factors_of(term) if isinstance(factor, sympy.log)]
        if len(logs) == 1 and not any(isinstance(x.as_base_exp()[0], sympy.log) for x in factors_of(term / logs[0])):
            factors.append(rebuilt(sympy.Pow, [logs[0].args[0], term / logs[0]]))
        else:
            rest.append(term)
    whole = len(rest) == len(sympy.Add.make_args(sympy.expand_mul(level, deep=False)))
    return rebuilt(sympy.exp, [level]) if whole else sympy.Mul(*factors) * rebuilt(sympy.exp, [sympy.Add(*rest)])
