"""Proving that a polynomial in the atoms is nonnegative, from polynomial inequalities that are known to hold.

A polynomial whose terms are all nonnegative is accepted at once, and one that is negative at a sample point is given
up. Otherwise these rules are tried in order, and most of them reduce the goal to simpler ones:

- round irrational coefficients down to rationals;
- find a Farkas certificate from the facts about the polynomial's own atoms (see `_linear_programme`);
- factorise, and find the sign of each factor;
- find a Farkas certificate from all the facts;
- eliminate a square root by squaring;
- take logarithms or exponentials (see `_elementary`).

A *thorough* search adds the discriminant of a quadratic, more multiples of the facts, and products of pairs of them.
Every rule is a sufficient condition, so True is a proof, and False means only that none was found.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable
from copy import copy
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from math import prod
from operator import sub
from typing import NamedTuple, Self

from flint import arb, fmpq_mpoly

from symluck._prover._attempts import Unproved
from symluck._prover._linear_programme import Constraint, refute
from symluck._prover._rational_functions import (
    MAX_ATOMS,
    NONNEGATIVE,
    POSITIVE,
    UNKNOWN,
    Monomial,
    RationalFunction,
    Sign,
    atoms_in,
    coefficients_in,
    constant,
    generator,
    monomial_of,
    terms,
)
from symluck._prover._sample_points import SamplePoints
from symluck.numerics.arithmetic import charge_work, magnitude, midpoint, working_precision

_MAX_DEPTH = 14
_MAX_FACTORED_DEGREE = 40
_MAX_PAIRED_FACTS = 14
_MAX_TERMS_OF_SHORT_GOAL = 5
_ROUNDING_BITS = 40
_MAX_ROUNDED_EXPONENT = 40_000

_Powers = list[tuple[fmpq_mpoly, int]]


@dataclass(frozen=True)
class Atom:
    """What is known about a real quantity that the prover treats as a variable."""

    sign: Sign = UNKNOWN
    is_integer: bool = False
    enclosure: arb | None = None  # of its value, if it is a constant
    sqrt_of: fmpq_mpoly | None = None
    log_of: RationalFunction | None = None
    exp_of: RationalFunction | None = None


class _Fact(NamedTuple):
    polynomial: fmpq_mpoly
    atoms: frozenset[int]
    constraint: Constraint


class PolynomialProver(ABC):
    """The atoms, the facts about them, and the rules that derive the sign of a rational function of them."""

    def __init__(self) -> None:
        self.atoms: list[Atom] = []
        self.sample_points = SamplePoints()
        self._by_key: dict[Hashable, RationalFunction] = {}
        self._integers: list[RationalFunction] = []
        # Facts and goals are keyed by the polynomial's text and by strictness; failed goals by thoroughness too.
        self._facts: dict[tuple[str, bool], _Fact] = {}
        self._proved: set[tuple[str, bool]] = set()
        self._failed: set[tuple[str, bool, bool]] = set()
        self._depth = 0

    def fork(self) -> Self:
        """A copy that can assume more without affecting this prover."""
        other = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, list | dict | set | SamplePoints):
                setattr(other, name, copy(value))
        return other

    def atom(self, key: Hashable, description: Atom) -> RationalFunction:
        """The atom that has this key. It is created on first use."""
        if key in self._by_key:
            return self._by_key[key]
        if len(self.atoms) == MAX_ATOMS:
            raise Unproved(f"the claim has over {MAX_ATOMS} different parts; split it into smaller steps")
        atom = self._by_key[key] = RationalFunction(generator(len(self.atoms)))
        self.atoms.append(description)
        if (enclosure := description.enclosure) is not None:
            self.sample_points.define(atom, lambda: enclosure)
        elif description.sqrt_of is not None:
            self.sample_points.define(atom, arb.sqrt, RationalFunction(description.sqrt_of))
        elif description.log_of is not None:
            self.sample_points.define(atom, arb.log, description.log_of)
        elif description.exp_of is not None:
            self.sample_points.define(atom, arb.exp, description.exp_of)
        if description.is_integer and description.sign is POSITIVE:
            self.add_fact(atom - 1)
        return atom

    def add_fact(self, value: RationalFunction, strict: bool = False) -> None:
        """Take it as known that value ≥ 0, or value > 0 if strict."""
        if strict and self.is_integer(value):
            value, strict = value - 1, False
        numerator, _ = self.with_positive_denominator(self.normalise(value))
        polynomial = self._reduce_roots(numerator)
        for known in (polynomial, *self._squared_consequences(polynomial)):
            if not self._is_termwise_nonnegative(known, strict):
                self._add_polynomial_fact(known, strict)

    def _add_polynomial_fact(self, polynomial: fmpq_mpoly, strict: bool) -> None:
        if (key := (str(polynomial), strict)) not in self._facts:
            self._facts[key] = _Fact(polynomial, frozenset(atoms_in(polynomial)), Constraint.of(polynomial, strict))

    def add_integer(self, value: RationalFunction) -> None:
        """Take it as known that the value is an integer."""
        self._integers.append(value)
        if self.is_positive(value):
            self.add_fact(value - 1)
        for index in atoms_in(value.numerator):
            if self.is_integer(RationalFunction(generator(index))):
                self.atoms[index] = replace(self.atoms[index], is_integer=True)

    def update_signs(self, value: RationalFunction) -> None:
        """After a new fact about this value, find out which of its atoms now have a sign."""
        self._failed.clear()
        for index in atoms_in(value.numerator):
            if self.atoms[index].sign is not POSITIVE:
                sign = self.sign(RationalFunction(generator(index)))
                self.atoms[index] = replace(self.atoms[index], sign=sign)
            if self.atoms[index].is_integer and self.atoms[index].sign is POSITIVE:
                self.add_fact(RationalFunction(generator(index) - 1))
        self._failed.clear()

    def is_nonnegative(self, value: RationalFunction, strict: bool = False, thorough: bool = False) -> bool:
        """Whether it is proved that value ≥ 0, or value > 0 if strict."""
        numerator, _ = self.with_positive_denominator(value)
        return self._prove(numerator, strict, thorough)

    def is_positive(self, value: RationalFunction) -> bool:
        return self.is_nonnegative(value, strict=True)

    def sign(self, value: RationalFunction) -> Sign:
        if not self.is_nonnegative(value):
            return UNKNOWN
        return POSITIVE if self.is_positive(value) else NONNEGATIVE

    def is_integer(self, value: RationalFunction) -> bool:
        """Whether the value is an integer polynomial in integer atoms, possibly plus or times a known integer."""
        return self._is_integer_polynomial(value) or any(
            self._is_integer_polynomial(value - known) or self._is_integer_polynomial(value / known)
            for known in self._integers
            if not known.is_zero() and known.denominator.is_one()
        )

    def normalise(self, value: RationalFunction) -> RationalFunction:
        """The same value with no power of a square root, and no square root as a factor of the denominator."""
        numerator, denominator = value.numerator, value.denominator
        for index in reversed(atoms_in(denominator)):
            if self.atoms[index].sqrt_of is not None and (denominator % generator(index)).is_zero():
                numerator, denominator = numerator * generator(index), denominator * generator(index)
        return RationalFunction(self._reduce_roots(numerator), self._reduce_roots(denominator))

    def with_positive_denominator(self, value: RationalFunction) -> tuple[fmpq_mpoly, fmpq_mpoly]:
        """A numerator and a positive denominator for the value."""
        unit = self._unit(value.denominator)
        if unit is None:
            return value.numerator * value.denominator, value.denominator**2
        return unit * value.numerator, unit * value.denominator

    def enclose(self, value: RationalFunction) -> arb | None:
        """An enclosure of the value, if all its atoms are constants."""
        constants: dict[int, arb] = {}
        for index in atoms_in(value.numerator) + atoms_in(value.denominator):
            if (enclosure := self.atoms[index].enclosure) is None:
                return None
            constants[index] = enclosure

        def evaluate(polynomial: fmpq_mpoly) -> arb:
            total = arb(0)
            for term, coefficient in terms(polynomial):
                total += prod((ball ** term[index] for index, ball in constants.items()), start=arb(coefficient))
            return total

        return evaluate(value.numerator) / evaluate(value.denominator)

    def nonnegative_factors(self, polynomial: fmpq_mpoly) -> tuple[fmpq_mpoly, _Powers]:
        """Write a polynomial as a cofactor times powers of polynomials that are proved nonnegative."""
        cofactor, factors = _factorise(polynomial)
        nonnegative = []
        for factor, power in factors:
            unit = self._unit(factor)
            if unit is None:
                cofactor *= factor**power
            else:
                cofactor *= unit**power
                nonnegative.append((unit * factor, power))
        return cofactor, nonnegative

    def _unit(self, polynomial: fmpq_mpoly, strict: bool = False, thorough: bool = False) -> int | None:
        """1 if the polynomial is proved nonnegative, -1 if it is proved nonpositive, and otherwise None."""
        for effort in (False, True) if thorough else (False,):
            for unit in (1, -1):
                if self._prove(unit * polynomial, strict, effort):
                    return unit
        return None

    def _is_integer_polynomial(self, value: RationalFunction) -> bool:
        return (
            value.denominator.is_one()
            and all(coefficient.q == 1 for coefficient in value.numerator.coeffs())
            and all(self.atoms[index].is_integer for index in atoms_in(value.numerator))
        )

    def _reduce_roots(self, polynomial: fmpq_mpoly) -> fmpq_mpoly:
        """Replace (√s)² by s wherever it occurs."""
        if polynomial.total_degree() < 2:
            return polynomial
        for index in reversed(range(len(self.atoms))):
            radicand = self.atoms[index].sqrt_of
            if radicand is not None and polynomial.degrees()[index] > 1:
                reduced = constant(0)
                for power, coefficient in enumerate(coefficients_in(polynomial, index)):
                    even_part = (RationalFunction(radicand) ** (power // 2)).numerator
                    reduced += coefficient * even_part * generator(index) ** (power % 2)
                polynomial = reduced
        return polynomial

    def _squared_consequences(self, polynomial: fmpq_mpoly) -> list[fmpq_mpoly]:
        """a - b - c ≥ 0 implies a² - b² ≥ 0 if a, b, c ≥ 0. This is done for each term b that has a square root."""
        roots = [index for index in atoms_in(polynomial) if self.atoms[index].sqrt_of is not None]
        if not roots:
            return []
        parts = terms(polynomial)
        if any(self._monomial_sign(term) is UNKNOWN for term, _ in parts):
            return []
        added = sum((c * monomial_of(term) for term, c in parts if c > 0), constant(0))
        subtracted = (c * monomial_of(term) for term, c in parts if c < 0 and any(term[index] for index in roots))
        return [self._reduce_roots(added**2 - term**2) for term in subtracted]

    def _monomial_sign(self, monomial: Monomial) -> Sign:
        result = POSITIVE
        for power, atom in zip(monomial, self.atoms, strict=False):
            if power and atom.sign is not POSITIVE:
                if power < 0 or (atom.sign is UNKNOWN and power % 2):
                    return UNKNOWN
                result = NONNEGATIVE
        return result

    def _is_termwise_nonnegative(self, polynomial: fmpq_mpoly, strict: bool) -> bool:
        if any(coefficient < 0 for coefficient in polynomial.coeffs()):
            return False
        charge_work(15 * len(polynomial))
        signs = list(map(self._monomial_sign, polynomial.monoms()))
        return UNKNOWN not in signs and (not strict or POSITIVE in signs)

    def _prove(self, polynomial: fmpq_mpoly, strict: bool = False, thorough: bool = False) -> bool:
        """Whether it is proved that polynomial ≥ 0, or polynomial > 0 if strict."""
        polynomial = self._reduce_roots(polynomial)
        if self._is_termwise_nonnegative(polynomial, strict):
            return True
        if self._is_termwise_nonnegative(-polynomial, not strict):
            return False
        if (ball := self.enclose(RationalFunction(polynomial))) is not None and (ball > 0 or ball < 0):
            return ball > 0
        text = str(polynomial)
        if any(key in self._proved or key in self._facts for key in ((text, strict), (text, True))):
            return True
        if (text, strict, thorough) in self._failed or self._depth >= _MAX_DEPTH:
            return False
        charge_work(300)
        # Marking the goal beforehand also stops a rule from leading back to it.
        self._failed.add((text, strict, thorough))
        if self.sample_points.is_negative_somewhere(polynomial, or_zero=strict):
            return False
        rules = (
            self._by_rounding,
            self._by_own_facts,
            self._by_factors,
            self._by_all_facts,
            self._by_squaring,
            self._by_logarithms,
            self._by_discriminant,
            self._by_products_of_facts,
        )
        self._depth += 1
        proved = any(rule(polynomial, strict, thorough) for rule in rules)
        self._depth -= 1
        if proved:
            self._proved.add((text, strict))
        return proved

    def _by_rounding(self, polynomial: fmpq_mpoly, strict: bool, thorough: bool) -> bool:
        """Round each irrational coefficient of a nonnegative monomial, such as e/(e - 1), down to a rational."""
        constants = [index for index in atoms_in(polynomial) if self.atoms[index].enclosure is not None]
        if not constants:
            return False
        coefficients: dict[Monomial, fmpq_mpoly] = defaultdict(lambda: constant(0))
        for term, number in terms(polynomial):
            monomial = tuple(0 if index in constants else power for index, power in enumerate(term))
            coefficients[monomial] += number * monomial_of(tuple(map(sub, term, monomial)))
        lower_bound = constant(0)
        for monomial, coefficient in coefficients.items():
            if not coefficient.is_constant():
                if self._monomial_sign(monomial) is UNKNOWN:
                    return False
                ball = self.enclose(RationalFunction(coefficient))
                # A number such as exp(-10^12) is near no rational that could be written down.
                if ball is None or not ball.is_finite() or abs(magnitude(ball.lower())) > _MAX_ROUNDED_EXPONENT:
                    return False
                with working_precision(_ROUNDING_BITS):
                    coefficient = constant(midpoint(ball.lower()))
            lower_bound += coefficient * monomial_of(monomial)
        return self._prove(lower_bound, strict)

    def _by_own_facts(self, polynomial: fmpq_mpoly, strict: bool, thorough: bool) -> bool:
        """The facts that involve only the polynomial's atoms are few, and usually enough."""
        facts = [fact.constraint for fact in self._facts_within(polynomial)]
        return self._refute(self._negation(polynomial, strict), facts, rounds=2)

    def _by_all_facts(self, polynomial: fmpq_mpoly, strict: bool, thorough: bool) -> bool:
        # Multiplying every fact to match a long polynomial is slow, so only a thorough search does it.
        quick_rounds = 2 if len(polynomial) <= _MAX_TERMS_OF_SHORT_GOAL else 0
        facts = [fact.constraint for fact in self._facts.values()]
        if not thorough and len(facts) == len(self._facts_within(polynomial)):
            return False  # they have been tried
        return self._refute(self._negation(polynomial, strict), facts, rounds=4 if thorough else quick_rounds)

    def _by_products_of_facts(self, polynomial: fmpq_mpoly, strict: bool, thorough: bool) -> bool:
        """Use the facts divided by positive atoms, and then the products of pairs of facts."""
        if not thorough:
            return False
        negation, facts = self._negation(polynomial, strict), [fact.constraint for fact in self._facts.values()]
        if self._refute(negation, facts, rounds=3, divide=True):
            return True
        pairs = combinations_with_replacement(self._facts_within(polynomial)[:_MAX_PAIRED_FACTS], 2)
        products = [
            Constraint.of(self._reduce_roots(p * q), first.strict and second.strict)
            for (p, _, first), (q, _, second) in pairs
        ]
        return bool(products) and self._refute(negation, facts + products, rounds=2)

    def _by_factors(self, polynomial: fmpq_mpoly, strict: bool, thorough: bool) -> bool:
        """The sign of a product is the product of the signs of its factors."""
        content, factors = _factorise(polynomial)
        if len(factors) == 1 and factors[0][1] == 1:
            return False
        for factor, power in sorted(factors, key=lambda pair: len(pair[0])):
            if power % 2 or strict:
                unit = self._unit(factor, strict, thorough)
                if unit is None:
                    return False
                content *= unit**power
        return self._is_termwise_nonnegative(content, strict=True)

    def _by_squaring(self, polynomial: fmpq_mpoly, strict: bool, thorough: bool) -> bool:
        """a + b√s ≥ 0 if b ≥ 0 and either a ≥ 0 or b²s ≥ a²; or if a ≥ 0 and a² ≥ b²s."""
        roots = [(index, s) for index in atoms_in(polynomial) if (s := self.atoms[index].sqrt_of) is not None]
        if not roots:
            return False
        index, s = roots[-1]
        a, b = coefficients_in(polynomial, index)
        difference = a**2 - b**2 * s
        if self._prove(b) and (self._prove(a, strict, thorough) or self._prove(-difference, strict, thorough)):
            return True
        return self._prove(a, thorough=thorough) and self._prove(difference, strict, thorough)

    def _by_discriminant(self, polynomial: fmpq_mpoly, strict: bool, thorough: bool) -> bool:
        """ax² + bx + c ≥ 0 if a > 0 and 4ac - b² ≥ 0."""
        index = next((i for i in atoms_in(polynomial) if polynomial.degrees()[i] == 2), None)
        if index is None or not thorough:
            return False
        c, b, a = coefficients_in(polynomial, index)
        return self._prove(a, strict=True) and self._prove(4 * a * c - b**2, strict, thorough=True)

    @abstractmethod
    def _by_logarithms(self, polynomial: fmpq_mpoly, strict: bool, thorough: bool) -> bool:
        """The rules for logarithms and exponentials, which need the layer that creates those atoms."""

    def _facts_within(self, polynomial: fmpq_mpoly) -> list[_Fact]:
        """The facts all of whose atoms occur in the polynomial."""
        atoms = set(atoms_in(polynomial))
        return [fact for fact in self._facts.values() if fact.atoms <= atoms]

    def _negation(self, polynomial: fmpq_mpoly, strict: bool) -> Constraint:
        # A negative integer is at most -1.
        if not strict and self.is_integer(RationalFunction(polynomial)):
            return Constraint.of(-polynomial - 1, strict=False)
        return Constraint.of(-polynomial, not strict)

    def _refute(self, negation: Constraint, facts: list[Constraint], rounds: int, divide: bool = False) -> bool:
        return refute(negation, facts, self._monomial_sign, variables=len(self.atoms) + 1, rounds=rounds, divide=divide)


def _factorise(polynomial: fmpq_mpoly) -> tuple[fmpq_mpoly, _Powers]:
    """The content, and the irreducible factors with their multiplicities. One of a high degree is left as it is."""
    if polynomial.total_degree() > _MAX_FACTORED_DEGREE and len(polynomial) > 1:
        return constant(1), [(polynomial, 1)]
    content, factors = polynomial.factor()
    return constant(content), [(factor, int(power)) for factor, power in factors]
