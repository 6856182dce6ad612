"""Roots, logarithms, exponentials and floors as atoms, each with the standard facts about it.

Callers prove that an argument is in range before they pass it.
"""

from collections import defaultdict
from itertools import permutations
from math import lcm

from flint import fmpq, fmpz

from symluck._prover._ratio import Monomial, Polynomial, Ratio, atoms_in, constant, generator, monomial_of, terms
from symluck._prover._signs import Atom, SignRules

_SMOOTH_BITS = 12
_LARGEST_POWER = 64
_GRID = 10**6


class Elementary(SignRules):
    """Adds the elementary functions, split over factors and terms so that equal values tend to look equal."""

    def sqrt(self, value: Ratio) -> Ratio:
        if value.top.is_zero():
            return value
        result = Ratio(1)
        for factor, power in self._powers(value):
            result *= Ratio(factor) ** (power // 2)
            if power % 2:
                ball = self.ball(Ratio(factor))
                root = Atom(self.sign(Ratio(factor)) or 0, ball=None if ball is None else ball.sqrt(), square=factor)
                result *= self._enclosed(("sqrt", str(factor)), root)
        return self.tidy(result)

    def log(self, value: Ratio) -> Ratio:
        return sum((self._log_of_factor(factor) * power for factor, power in self._powers(value)), Ratio(0))

    def exp(self, value: Ratio) -> Ratio:
        value = self.tidy(value)
        result = Ratio(1)
        for term, coefficient in terms(value.top):
            result *= self._exp_of_term(Ratio(monomial_of(term), value.bottom), coefficient)
        return result

    def floor(self, value: Ratio) -> Ratio:
        value = self.tidy(value)
        if (number := value.number) is not None:
            return Ratio(fmpq(number.floor()))
        if self.is_whole(value):
            return value
        for term, coefficient in terms(divmod(value.top, value.bottom)[0]):
            if any(term) and self.is_whole(part := Ratio(coefficient * monomial_of(term))):
                return part + self.floor(value - part)
        if (ball := self.ball(value)) is not None and (settled := ball.floor().unique_fmpz()) is not None:
            return Ratio(fmpq(settled))
        # The atom is whichever of ⌊x⌋ and -⌊x⌋ has a known sign.
        key = ("floor", value.key)
        unit, sign = (-1, self.sign(-value)) if self.holds(-value) else (1, None)
        if unit == 1 and self.holds(value):
            sign = int(self.holds(value - 1))
        if key not in self._named:
            self._named[key] = result = self.atom((*key, unit), Atom(sign, whole=True)) * unit
            self.witnesses.compute(result * unit, lambda x: x.mid().floor() * unit, value)
            self.record(value - result)
            self.record(result + 1 - value, strict=True)
        return self._named[key]

    def _powers(self, value: Ratio) -> list[tuple[Polynomial, int]]:
        """Write a nonnegative value as a product of powers of nonnegative polynomials."""
        powers = []
        for part, side in zip(self.oriented(self.tidy(value)), (1, -1), strict=True):
            rest, found = self.factors(part)
            number = Ratio(rest).number
            if number is not None and number > 0:
                found += _primes(number.p, 1) + _primes(number.q, -1)
            else:
                found = [(part, 1)]
            powers += [(factor, side * power) for factor, power in found]
        return powers

    def _enclosed(self, key: tuple[str, str], description: Atom) -> Ratio:
        """An atom; for a constant, with rational bounds among the facts."""
        known = key in self._named
        atom = self.atom(key, description)
        if not known and description.ball is not None and abs(description.ball) < _GRID:
            middle = (description.ball * _GRID).mid().floor().unique_fmpz() or 0
            low, high = fmpq(middle - 1, _GRID), fmpq(middle + 2, _GRID)
            if description.ball > low and description.ball < high:
                self.record(atom - Ratio(low), strict=True)
                self.record(Ratio(high) - atom, strict=True)
        return atom

    def _single(self, value: Ratio) -> Atom:
        """The description of the atom that the value is, or a blank one."""
        indices = atoms_in(value.top)
        single = len(indices) == 1 and value.bottom.is_one() and value.top == generator(indices[0])
        return self.atoms[indices[0]] if single else Atom()

    def _log_of_factor(self, factor: Polynomial) -> Ratio:
        value = Ratio(factor)
        inner = self._single(value)
        if inner.exp_of is not None:
            return inner.exp_of
        if inner.square is not None:
            return self.log(Ratio(inner.square)) / 2
        key = ("log", str(factor))
        if key not in self._named:
            # The atom is whichever of log x and -log x has a known sign.
            unit = -1 if self.holds(-value + 1) else 1
            argument = value**unit
            ball = self.ball(argument)
            description = Atom(self.sign(argument - 1), ball=None if ball is None else ball.log(), log_of=argument)
            self._named[key] = self._enclosed(("log of", argument.key), description) * unit
            if ball is None:
                self.record(value - 1 - self._named[key])
        return self._named[key]

    def _exp_of_term(self, base: Ratio, coefficient: fmpq) -> Ratio:
        argument = self._single(base).log_of
        small = abs(coefficient) <= _LARGEST_POWER
        if argument is not None and coefficient.q <= 2 and small:
            return (argument if coefficient.q == 1 else self.sqrt(argument)) ** int(coefficient.p)
        power = int(coefficient.p) if abs(coefficient.p) <= 8 else (1 if coefficient > 0 else -1)
        exponent = base * (coefficient / power)
        ball = self.ball(exponent)
        description = Atom(1, ball=None if ball is None else ball.exp(), exp_of=exponent)
        return self._enclosed(("exp", exponent.key), description) ** power

    def _by_logarithms(self, polynomial: Polynomial, strict: bool, thorough: bool) -> bool:
        rules = (self._by_exponentiating, self._by_taking_logs, self._by_ordering_logs)
        return any(rule(polynomial, strict, thorough) for rule in rules)

    def _by_ordering_logs(self, polynomial: Polynomial, strict: bool, thorough: bool) -> bool:
        """Learn that log x ≥ log y wherever x ≥ y, and try the facts again."""
        arguments = [(i, argument) for i in atoms_in(polynomial) if (argument := self.atoms[i].log_of) is not None]
        if not thorough or len(arguments) < 2:
            return False
        for (first, x), (second, y) in permutations(arguments, 2):
            if self.holds(x - y):
                self.record(Ratio(generator(first) - generator(second)))
        return self._by_facts(polynomial, strict, thorough)

    def _by_exponentiating(self, polynomial: Polynomial, strict: bool, thorough: bool) -> bool:
        """a·log x + b·log y + c ≥ 0 when x^a·y^b·e^c ≥ 1."""
        indices = atoms_in(polynomial)
        if polynomial.total_degree() != 1 or any(self.atoms[index].log_of is None for index in indices):
            return False
        whole = polynomial * lcm(*(int(coefficient.q) for coefficient in polynomial.coeffs()))
        if sum(map(abs, whole.coeffs())) > 24:
            return False
        return self.holds(self.exp(Ratio(whole)) - 1, strict, thorough)

    def _by_taking_logs(self, polynomial: Polynomial, strict: bool, thorough: bool) -> bool:
        """a·e^u ≥ b·e^v, for positive a and b, when log a + u ≥ log b + v."""
        # Taking the logarithm of a multiple of the constant e would only undo the rule above.
        growing = [i for i in atoms_in(polynomial) if self.atoms[i].exp_of is not None]
        if all(self.atoms[index].ball is not None for index in growing) and self.ball(Ratio(polynomial)) is None:
            return False
        groups: dict[Monomial, Polynomial] = defaultdict(lambda: constant(0))
        for term, coefficient in terms(polynomial):
            groups[tuple(term[index] for index in growing)] += coefficient * monomial_of(term)
        if len(groups) != 2:
            return False
        first, second = map(Ratio, groups.values())
        for gain, loss in ((first, -second), (second, -first)):
            if self.holds(gain, strict=True) and self.holds(loss, strict=True):
                return self.holds(self.log(gain) - self.log(loss), strict, thorough)
        return False


def _primes(number: fmpz, side: int) -> list[tuple[Polynomial, int]]:
    """Take the small primes out of a positive integer; a cofactor that is not a power stays in one piece."""
    return [(constant(fmpq(prime)), side * int(power)) for prime, power in number.factor_smooth(_SMOOTH_BITS)]
