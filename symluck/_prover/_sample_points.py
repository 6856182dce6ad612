"""Random points that satisfy the hypotheses. They prove nothing, but they spare the search for a proof of a false goal.

At each point, every symbol takes a value from one pool of small, moderate and huge numbers, as far as its assumptions
allow. The draw is seeded by the number of the symbol's atom, and never by its name. The other atoms are computed from
the symbols when they are first needed.

A hypothesis about a single symbol, such as δ ≤ 1, narrows that symbol's pool. Any other discards the points at which it
is not seen to hold. A polynomial that is negative at a remaining point cannot be proved nonnegative.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from random import Random

import sympy
from flint import arb, fmpq, fmpq_mpoly

from symluck._prover._rational_functions import MAX_ATOMS, RationalFunction, atoms_in
from symluck.numerics.arithmetic import magnitude, midpoint

_ZERO = fmpq(0)
_POINTS = 48
_MAX_POINTS_TRIED = 16
_SMALL = ("1/1009", "1/21", "3/10", "3/5", "97/100")
_MODERATE = ("-3/2", 1, "6/5", 2, 3, 12, 1013)
_HUGE = (10**6, 10**12, 10**24)
# Irrational atoms are rounded to about 500 bits, so a value this small, relative to its terms, may be 0.
_TOLERANCE = fmpq(1, 2**200)
# A value with a larger binary exponent would be slow to compute with as a rational.
_MAX_EXPONENT = 2000

_Definition = tuple[Callable[..., arb], tuple[RationalFunction, ...]]


class SamplePoints:
    """The value of each atom at each point. Atoms and points are known by their numbers."""

    def __init__(self) -> None:
        self._points = list(range(_POINTS))
        self._pools: dict[int, tuple[fmpq, ...]] = {}
        self._definitions: dict[int, _Definition] = {}
        self._fixed: frozenset[int] = frozenset()
        self._values: dict[tuple[int, int], fmpq | None] = {}

    def __copy__(self) -> "SamplePoints":
        other = SamplePoints()
        other._points, other._fixed, other._pools = self._points, self._fixed, dict(self._pools)
        other._definitions, other._values = dict(self._definitions), dict(self._values)
        return other

    def draw(self, atom: RationalFunction, symbol: sympy.Symbol, unit: int) -> None:
        """Give random values to an atom that stands for unit·symbol."""
        [index] = atoms_in(atom.numerator)
        if index not in self._pools:
            self._pools[index] = tuple(unit * value for value in _pool(frozenset(symbol.assumptions0.items())))

    def define(self, atom: RationalFunction, function: Callable[..., arb], *arguments: RationalFunction) -> None:
        """Give an atom the values of a function of other atoms."""
        [index] = atoms_in(atom.numerator)
        self._definitions[index] = function, arguments

    def restrict(self, value: RationalFunction, test: Callable[[fmpq], bool]) -> None:
        """Take a new hypothesis into account, which is that the value satisfies the test."""
        indices = _atoms_of(value)
        # Narrowing a pool redraws its symbol, which is safe only while no earlier value has been relied on.
        if len(indices) == 1 and (index := indices[0]) in self._pools and index not in self._fixed:
            self._pools[index] = tuple(x for x in self._pools[index] if _satisfies(value, x, test))
            self._values.clear()
            return
        self._fixed = frozenset(self._pools)
        numbers = ((point, self._quotient_at(value, indices, point)) for point in self._points)
        self._points = [point for point, number in numbers if number is not None and test(number)]

    def keep_if_none_is_left(self, earlier: "SamplePoints") -> None:
        """Restore the earlier points if none is left. A fact about a special function discards them all."""
        self._points = self._points or earlier._points

    def is_negative_somewhere(self, polynomial: fmpq_mpoly, or_zero: bool = False) -> bool:
        """Whether the polynomial is negative by more than rounding error, or else exactly 0, at one of the points."""
        indices = atoms_in(polynomial)
        for point in self._points[:_MAX_POINTS_TRIED]:
            if (coordinates := self._coordinates(indices, point)) is None:
                continue
            if (value := polynomial(*coordinates)) == 0 and or_zero:
                return True
            if value < -_TOLERANCE:
                absolute = polynomial.context().from_dict({term: abs(c) for term, c in polynomial.terms()})
                if value < -_TOLERANCE * absolute(*map(abs, coordinates)):
                    return True
        return False

    def _coordinates(self, indices: list[int], point: int) -> list[fmpq] | None:
        """The values of these atoms, with 0 for all others. None if one of them has no value at the point."""
        coordinates = [_ZERO] * MAX_ATOMS
        for index in indices:
            if (index, point) not in self._values:
                self._values[index, point] = self._atom_at(index, point)
            if (value := self._values[index, point]) is None:
                return None
            coordinates[index] = value
        return coordinates

    def _atom_at(self, index: int, point: int) -> fmpq | None:
        if pool := self._pools.get(index):
            return pool[int(_uniform(index, point) * len(pool))]
        if index not in self._definitions:
            return None
        function, arguments = self._definitions[index]
        values = []
        for argument in arguments:
            if (value := self._quotient_at(argument, _atoms_of(argument), point)) is None:
                return None
            values.append(arb(value))
        result = function(*values)
        is_usable = result.is_finite() and (result == 0 or abs(magnitude(result)) < _MAX_EXPONENT)
        return midpoint(result) if is_usable else None

    def _quotient_at(self, value: RationalFunction, indices: list[int], point: int) -> fmpq | None:
        coordinates = self._coordinates(indices, point)
        return None if coordinates is None else _quotient(value, coordinates)


def _atoms_of(value: RationalFunction) -> list[int]:
    return sorted({*atoms_in(value.numerator), *atoms_in(value.denominator)})


def _quotient(value: RationalFunction, coordinates: list[fmpq]) -> fmpq | None:
    if value.denominator.is_one():
        return value.numerator(*coordinates)
    denominator = value.denominator(*coordinates)
    return value.numerator(*coordinates) / denominator if denominator else None


def _satisfies(value: RationalFunction, x: fmpq, test: Callable[[fmpq], bool]) -> bool:
    """Whether a function of a single atom satisfies the test where that atom is x."""
    number = _quotient(value, [x] * MAX_ATOMS)
    return number is not None and test(number)


@lru_cache(maxsize=256)
def _pool(assumptions: frozenset[tuple[str, bool]]) -> tuple[fmpq, ...]:
    """The values that a symbol with these SymPy assumptions may take."""
    values = map(sympy.Rational, (*_SMALL, *_MODERATE, *_HUGE))
    return tuple(fmpq(x.p, x.q) for x in values if not sympy.failing_assumptions(x, **dict(assumptions)))


@cache
def _uniform(index: int, point: int) -> float:
    """A fixed random number in [0, 1) for each atom and point."""
    return Random(index * _POINTS + point).random()
