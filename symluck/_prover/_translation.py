"""Turn a SymPy formula into a rational function of atoms, proving on the way that it is defined and real."""

from math import comb, factorial, prod
from typing import Self

import sympy
from flint import arb, fmpq
from sympy import Dummy, Symbol
from sympy.core.function import AppliedUndef

from symluck._prover._elementary import Elementary
from symluck._prover._ratio import Ratio
from symluck._prover._signs import Atom
from symluck._prover._work import Unproved
from symluck._symbolic import Formula, Held, instantiated, relation, variables
from symluck._symbolic.printing import plain
from symluck.functions import BinomialCDF, BinomialSum
from symluck.numerics.arithmetic import spend

_MOST_WRITTEN_OUT = 1000
_LARGEST_COUNTED = 20_000


class Translation(Elementary):
    """Knows SymPy's formulas, and takes hypotheses in that form."""

    def __init__(self) -> None:
        super().__init__()
        self.definitions: dict[Symbol, Formula] = {}
        self.thorough = False
        self.at_point = False  # at a point, every member of a family c[h] has the value given for c
        self.open_choices: list[tuple[Formula, Formula]] = []  # pairs under Max, Min or Abs whose order is unknown
        self._translated: dict[Formula, Ratio] = {}

    def assume(self, condition: Formula) -> None:
        left, sign, right = condition.lhs, condition.rel_op, condition.rhs
        if (quotient := self._divisibility(condition)) is not None:
            self.record_whole(quotient)
            self.reconsider(quotient)
            return
        gap = self.value(left) - self.value(right)
        if sign == "!=":
            self.record(gap * gap, strict=True)
        if sign in (">", ">=", "=="):
            self.record(gap, strict=sign == ">")
        if sign in ("<", "<=", "=="):
            self.record(-gap, strict=sign == "<")
        self.reconsider(gap)

    def supposing(self, *conditions: Formula) -> Self:
        other = self.branch()
        for condition in conditions:
            other.assume(condition)
        other._translated.clear()
        other.open_choices.clear()
        return other

    def within(self, low: Formula, high: Formula) -> tuple[Self, Dummy]:
        """A branch with a new index that runs over the whole numbers from low to high."""
        index = Dummy("i", integer=True)
        return self.supposing(relation(index, ">=", low), relation(index, "<=", high)), index

    def value(self, formula: Formula) -> Ratio:
        if formula not in self._translated:
            spend(20)
            self._translated[formula] = self._translate(formula)
        return self._translated[formula]

    def length(self, series: Formula) -> Ratio:
        """The number of terms of a sum or product."""
        index, low, high = series.limits[-1]
        for side, end, signed in ((1, low, index.is_nonnegative), (-1, high, index.is_nonpositive)):
            if signed:
                self._signed(side * end, series, strict=index.is_zero is False)
        for limit in (low, high):
            self._demand(self.is_whole(self.value(limit)), limit, "a whole number", series)
        count = self.value(high) - self.value(low) + 1
        self._demand(self.holds(count, thorough=self.thorough), high - low + 1, "nonnegative", series)
        return count

    @staticmethod
    def term(series: Formula, at: Formula) -> Formula:
        spend(200)
        *inner, (index, _, _) = series.limits
        return instantiated(series.func(series.function, *inner) if inner else series.function, {index: at})

    def _divisibility(self, condition: Formula) -> Ratio | None:
        """For "x is a multiple of k", the quotient that it makes whole."""
        if condition.rel_op == "==" and isinstance(condition.lhs, sympy.Mod) and condition.rhs == 0:
            number, divisor = condition.lhs.args
            return self.value(number) / self._nonzero(divisor, condition.lhs)
        return None

    @staticmethod
    def _demand(proved: bool, part: Formula, quality: str, formula: Formula) -> None:
        if not proved:
            raise Unproved(f"{plain(formula)} needs {plain(part)} to be {quality}, which was not established")

    def _nonzero(self, part: Formula, formula: Formula) -> Ratio:
        value = self.value(part)
        tries = (
            (candidate, effort) for effort in (False, self.thorough) for candidate in (value, -value, value * value)
        )
        self._demand(any(self.holds(x, True, effort) for x, effort in tries), part, "nonzero", formula)
        return value

    def _signed(self, part: Formula, formula: Formula, strict: bool) -> Ratio:
        value = self.value(part)
        proved = self.holds(value, strict) or self.holds(value, strict, self.thorough)
        self._demand(proved, part, "positive" if strict else "nonnegative", formula)
        return value

    def _count(self, part: Formula, formula: Formula) -> Ratio:
        value = self._signed(part, formula, strict=False)
        self._demand(self.is_whole(value), part, "a whole number", formula)
        return value

    def _translate(self, formula: Formula) -> Ratio:
        if formula in self.definitions:
            return self.value(self.definitions[formula])
        if formula is sympy.E:
            return self.exp(Ratio(1))
        if formula is sympy.pi:
            return self._enclosed(("constant", "pi"), Atom(1, ball=arb.pi()))
        match formula:
            case sympy.Rational():
                return Ratio(fmpq(formula.p, formula.q))
            case Held():
                return self.value(formula._stands_for)
            case sympy.Add():
                return sum(map(self.value, formula.args), Ratio(0))
            case sympy.Mul():
                return prod(map(self.value, formula.args), start=Ratio(1))
            case sympy.Indexed() if self.at_point and formula.base.label in self.definitions:
                return self.value(formula.base.label)
            case Symbol() | sympy.Indexed() | AppliedUndef():
                return self._unknown(formula)
            case sympy.exp():
                return self._exp(self.value(formula.args[0]))
            case sympy.Pow():
                return self._power(formula)
            case sympy.log():
                return self._log(formula)
            case sympy.floor():
                return self.floor(self.value(formula.args[0]))
            case sympy.ceiling():
                return -self.floor(-self.value(formula.args[0]))
            case sympy.Mod():
                number, divisor = self.value(formula.args[0]), self._nonzero(formula.args[1], formula)
                return number - divisor * self.floor(number / divisor)
            case sympy.Abs():
                return self._extreme(formula.args[0], -formula.args[0], 1)
            case sympy.Max() | sympy.Min():
                first, *others = formula.args
                rest = others[0] if len(others) == 1 else formula.func(*others, evaluate=False)
                return self._extreme(first, rest, 1 if isinstance(formula, sympy.Max) else -1)
            case sympy.factorial() | sympy.binomial() | BinomialSum():
                return self._counting(formula)
            case BinomialCDF():
                return self._binomial_tail(formula)
            case sympy.Sum() | sympy.Product():
                return self._series(formula)
        raise Unproved(f"the checker has no rules for {plain(formula)}")

    def _unknown(self, formula: Formula) -> Ratio:
        if formula.is_real is False or not formula.is_commutative:
            raise Unproved(f"{plain(formula)} is declared not to be a real number")
        if isinstance(formula, sympy.Indexed):
            name, arguments = formula.base, formula.indices
        else:
            name, arguments = (formula if formula.is_Symbol else formula.func), formula.args
        key = (name, *(self.tidy(self.value(argument)).key for argument in arguments))
        unit = -1 if formula.is_nonpositive else 1
        sign = 1 if formula.is_positive or formula.is_negative else 0 if formula.is_nonnegative or unit < 0 else None
        atom = self.atom(key, Atom(sign, whole=bool(formula.is_integer)))
        if formula.is_nonzero and sign is None:
            self.record(atom * atom, strict=True)
        return atom * unit

    def _exp(self, exponent: Ratio) -> Ratio:
        result = self.exp(exponent)
        if self.ball(result) is None:
            self.record(result - exponent - 1)
        return result

    def _log(self, formula: Formula) -> Ratio:
        if len(formula.args) == 2:
            number, base = (sympy.log(part, evaluate=False) for part in formula.args)
            return self.value(number) / self._nonzero(base, formula)
        argument = self._signed(formula.args[0], formula, strict=True)
        result = self.log(argument)
        if self.ball(result) is None:
            self.record(argument - 1 - result)
            self.record(result - 1 + argument**-1)
        return result

    def _power(self, formula: Formula) -> Ratio:
        exponent = self.value(formula.exp)
        halves = (exponent * 2).integer
        if halves is not None and halves % 2 == 0:
            base = self.value(formula.base) if halves >= 0 else self._nonzero(formula.base, formula)
            return base ** (halves // 2)
        if halves is not None:
            return self.sqrt(self._signed(formula.base, formula, strict=halves < 0)) ** halves
        self._signed(formula.base, formula, strict=True)
        return self._exp(exponent * self.value(sympy.log(formula.base, evaluate=False)))

    def _extreme(self, first: Formula, second: Formula, unit: int) -> Ratio:
        """The larger of two formulas, or with unit=-1 the smaller."""
        a, b = self.value(first) * unit, self.value(second) * unit
        for larger, smaller in ((a, b), (b, a)):
            if self.holds(larger - smaller):
                return larger * unit
        self.open_choices.append((first, second))
        signs = [sign for sign in map(self.sign, (a, b, a + b)) if sign is not None]
        description = Atom(max(signs, default=None), whole=self.is_whole(a) and self.is_whole(b))
        result = self.atom(("max", frozenset((a.key, b.key))), description)
        self.record(result - a)
        self.record(result - b)
        return result * unit

    def _counting(self, formula: Formula) -> Ratio:
        """A factorial, a binomial coefficient or a sum of them, for whole arguments that are not negative."""
        counts = [self._count(part, formula) for part in formula.args]
        n, k = counts[0].integer, counts[-1].integer
        choose = isinstance(formula, sympy.binomial)
        if n is not None and k is not None and min(n, k) <= _MOST_WRITTEN_OUT and n.bit_length() < 64:
            if isinstance(formula, sympy.factorial):
                return Ratio(factorial(n))
            return Ratio(comb(n, k) if choose else sum(comb(n, i) for i in range(min(n, k) + 1)))
        positive = not choose or self.holds(counts[0] - counts[1])
        result = self.atom((formula.func, *(count.key for count in counts)), Atom(int(positive), whole=True))
        if isinstance(formula, BinomialSum):
            self.record(result - self.value(sympy.binomial(*formula.args, evaluate=False)))
        return result

    def _binomial_tail(self, formula: Formula) -> Ratio:
        errors, trials = (self._count(part, formula) for part in formula.args[:2])
        chance = self._signed(formula.args[2], formula, strict=False)
        self._signed(1 - formula.args[2], formula, strict=False)
        k, n = errors.integer, trials.integer
        if k is not None and n is not None and k <= _MOST_WRITTEN_OUT and n <= _LARGEST_COUNTED:
            return sum((chance**i * (-chance + 1) ** (n - i) * comb(n, i) for i in range(min(k, n) + 1)), Ratio(0))
        result = self.atom((BinomialCDF, errors.key, trials.key, chance.key), Atom(0))
        self.record(-result + 1)
        return result

    def _series(self, series: Formula) -> Ratio:
        _, low, high = series.limits[-1]
        count, adding = self.length(series), isinstance(series, sympy.Sum)
        if count.integer is not None and count.integer <= _MOST_WRITTEN_OUT:
            parts = [self.value(self.term(series, low + step)) for step in range(count.integer)]
            return sum(parts, Ratio(0)) if adding else prod(parts, start=Ratio(1))
        inner, index = self.within(low, high)
        term = self.term(series, index)
        if index not in variables(term):
            return self.value(term) * count if adding else self.value(sympy.Pow(term, high - low + 1, evaluate=False))
        sign = inner.sign(inner.value(term))
        if adding and sign == 1 and not self.holds(count, strict=True):
            sign = 0
        result = self.atom(series, Atom(sign, whole=inner.is_whole(inner.value(term))))
        if adding and (closed := self._closed_form(series, inner, index)) is not None:
            self.record(result - closed)
            self.record(closed - result)
            return closed
        return result

    def _closed_form(self, series: Formula, inner: Self, index: Dummy) -> Ratio | None:
        """The value of a sum by the binomial theorem or by telescoping. SymPy guesses; the guess is then proved."""
        _, low, high = series.limits[-1]
        term = self.term(series, index)
        try:
            # The theorem fails for the empty sum, which ends at -1.
            if low == 0 and term.has(choose := sympy.binomial(high, index)) and self.holds(self.value(high)):
                x = instantiated(instantiated(term, {choose: sympy.S.One}), {index: sympy.S.One})
                if inner.tidy(inner.value(term) - inner.value(choose * x**index)).top.is_zero():
                    return self.value(sympy.Pow(1 + x, high))
            small = sympy.count_ops(term) < 12 and all(abs(n.p) + n.q < 20 for n in term.atoms(sympy.Rational))
            if small and variables(term) == [index] and term.is_rational_function(index):
                ratio = sympy.concrete.gosper.gosper_term(term, index)
                partial = sympy.cancel(term * (ratio + 1)) if ratio is not None else sympy.S.Zero
                before = instantiated(partial, {index: index - 1})
                if inner.tidy(inner.value(partial) - inner.value(before) - inner.value(term)).top.is_zero():
                    last, first = (self.value(instantiated(partial, {index: end})) for end in (high, low - 1))
                    return last - first
        except Unproved:
            pass  # the guess is not defined throughout, so the sum stays as it is
        return None
