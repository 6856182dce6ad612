"""Refuting a system of polynomial inequalities by a Farkas certificate, found by linear programming.

Treat each monomial as an independent variable. The inequalities p₁ ≥ 0, ..., pₙ ≥ 0, some of them strict, are
contradictory if Σ λᵢpᵢ is identically zero for weights λᵢ ≥ 0 that are positive on at least one strict inequality. If
there are no such weights, the system is enlarged by multiplying facts by nonnegative monomials. Each multiplier is
chosen so that the product cancels a term that is already present.

The weights are found by the simplex method with Bland's rule, in rational arithmetic. The search may fail, but it
cannot mislead, because `_is_certificate` checks what it finds.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from operator import add, gt, sub

from flint import fmpq, fmpq_mpoly

from symluck._prover._rational_functions import POSITIVE, UNKNOWN, Monomial, Sign, terms
from symluck.numerics.arithmetic import charge_work

_MAX_COLUMNS = 700
_MAX_PIVOTS = 600
_ZERO, _ONE = fmpq(0), fmpq(1)

MonomialSign = Callable[[Monomial], Sign]
_SparseRow = dict[int, fmpq]  # the nonzero entries, by column


class Constraint:
    """The sum of these terms is nonnegative, or positive if strict. Positive atoms may have negative exponents.

    Attributes
    ----------
    added, subtracted
        The monomials with positive coefficients, and those with negative ones.
    """

    __slots__ = ("_truncations", "added", "strict", "subtracted", "terms")

    def __init__(self, terms: Iterable[tuple[Monomial, fmpq]], strict: bool) -> None:
        self.terms, self.strict = tuple(terms), strict
        self.added: set[Monomial] = set()
        self.subtracted: set[Monomial] = set()
        for term, coefficient in self.terms:
            (self.added if coefficient > _ZERO else self.subtracted).add(term)
        self._truncations: dict[int, Constraint] = {}

    @classmethod
    def of(cls, polynomial: fmpq_mpoly, strict: bool) -> "Constraint":
        return cls(terms(polynomial), strict)

    def truncated(self, variables: int) -> "Constraint":
        """The same, without the exponents of atoms that do not exist. Long tuples are slow to hash."""
        if variables not in self._truncations:
            shorter = [(term[:variables], coefficient) for term, coefficient in self.terms]
            self._truncations[variables] = Constraint(shorter, self.strict)
        return self._truncations[variables]

    def times(self, factor: Monomial, sign: Sign) -> "Constraint":
        """The product with a monomial that is known to be nonnegative or positive."""
        product = [(tuple(map(add, term, factor)), coefficient) for term, coefficient in self.terms]
        return Constraint(product, self.strict and sign is POSITIVE)


def refute(
    negated_goal: Constraint,
    facts: Sequence[Constraint],
    sign_of: MonomialSign,
    *,
    variables: int,
    rounds: int,
    divide: bool = False,
) -> bool:
    """Whether the negated goal contradicts the facts, after at most so many rounds of multiplying them by monomials.

    With `divide`, facts may also be divided by positive atoms.
    """
    negated_goal, facts = negated_goal.truncated(variables), [fact.truncated(variables) for fact in facts]
    sign_of = cache(sign_of)
    if _is_infeasible([negated_goal, *facts], sign_of):
        return True
    columns = [negated_goal]
    multiples = _Multiples(facts, sign_of, divide)
    to_cancel = [(monomial, coefficient > 0) for monomial, coefficient in negated_goal.terms]
    for _ in range(rounds):
        new = multiples.cancelling(to_cancel, room=_MAX_COLUMNS - len(columns))
        if not new:
            break
        columns += new
        if _is_infeasible(columns, sign_of):
            return True
        # A negative multiple of a nonnegative monomial needs no fact: the monomial itself cancels it.
        signed = ((term, term in column.added) for column in new for term, _ in column.terms)
        to_cancel = [(term, is_added) for term, is_added in signed if is_added or sign_of(term) is UNKNOWN]
    return False


def can_cancel(required: Sequence[Mapping[int, fmpq]], optional: Sequence[Mapping[int, fmpq]]) -> bool:
    """Whether a nonnegative combination of sparse vectors is zero, with a positive weight on a required one."""
    columns = [
        Constraint(tuple(((index,), value) for index, value in vector.items()), is_required)
        for vectors, is_required in ((required, True), (optional, False))
        for vector in vectors
    ]
    return _is_infeasible(columns, lambda monomial: UNKNOWN)


class _Multiples:
    """Products of the facts with monomials. No product is made twice."""

    def __init__(self, facts: Sequence[Constraint], sign_of: MonomialSign, divide: bool) -> None:
        self._facts, self._sign_of, self._divide = facts, sign_of, divide
        self._tried: set[tuple[int, Monomial]] = set()
        # The terms that can cancel an added monomial (True) and a subtracted one, each with the number of its fact.
        self._opposites: dict[bool, list[tuple[int, Monomial]]] = {True: [], False: []}
        for number, fact in enumerate(facts):
            for term, _ in fact.terms:
                self._opposites[term in fact.subtracted].append((number, term))

    def cancelling(self, targets: list[tuple[Monomial, bool]], room: int) -> list[Constraint]:
        """Products that contain a target with the opposite sign. A target is a monomial, and whether it is added."""
        products: list[Constraint] = []
        for target, is_added in dict.fromkeys(targets):
            charge_work(3 * len(self._opposites[is_added]))
            for number, term in self._opposites[is_added]:
                if not self._divide and any(map(gt, term, target)):
                    continue
                factor = tuple(map(sub, target, term))
                if (number, factor) in self._tried:
                    continue
                if len(products) > room:
                    return products
                self._tried.add((number, factor))
                if (sign := self._sign_of(factor)) is not UNKNOWN:
                    products.append(self._facts[number].times(factor, sign))
        return products


def _is_infeasible(columns: list[Constraint], sign_of: MonomialSign) -> bool:
    """Whether these inequalities, with the known signs of their monomials, have a Farkas certificate."""
    subtracted = dict.fromkeys(term for column in columns for term, _ in column.terms if term in column.subtracted)
    slacks = [
        Constraint([(term, _ONE)], sign is POSITIVE) for term in subtracted if (sign := sign_of(term)) is not UNKNOWN
    ]
    usable = _prune(columns + slacks)
    if not any(column.strict for column in usable):
        return False
    weights = _find_weights(usable)
    return weights is not None and _is_certificate((usable[j], weight) for j, weight in weights.items())


def _is_certificate(combination: Iterable[tuple[Constraint, fmpq]]) -> bool:
    """Whether the weights are nonnegative, a strict inequality takes part, and yet the sum is identically zero."""
    total: dict[Monomial, fmpq] = defaultdict(fmpq)
    strict = False
    for inequality, weight in combination:
        if weight < 0:
            return False
        strict = strict or (inequality.strict and weight > 0)
        for term, coefficient in inequality.terms:
            total[term] += weight * coefficient
    return strict and not any(total.values())


def _prune(columns: list[Constraint]) -> list[Constraint]:
    """Drop every column with a term that no other column can cancel."""
    while True:
        charge_work(8 * len(columns))
        added = set().union(*(column.added for column in columns))
        subtracted = set().union(*(column.subtracted for column in columns))
        kept = [column for column in columns if column.added <= subtracted and column.subtracted <= added]
        if len(kept) == len(columns):
            return kept
        columns = kept


def _find_weights(columns: list[Constraint]) -> dict[int, fmpq] | None:
    """Nonnegative weights under which the columns cancel, and the strict ones have a positive total.

    That total is maximised over the cone of weights that cancel. The cone's only vertex is the origin, so the answer is
    a ray along which the objective is unbounded.
    """
    rows = _constraint_rows(columns)
    objective = {j: fmpq(1) for j, column in enumerate(columns) if column.strict}
    basis: dict[int, _SparseRow] = {}
    for row in rows:
        if row:
            column = max(row)
            _pivot([*rows, objective], row, column)
            basis[column] = row
    for _ in range(_MAX_PIVOTS):
        entering = min((j for j, value in objective.items() if value > _ZERO), default=None)
        if entering is None:
            return None
        leaving = min((j for j, row in basis.items() if entering in row and row[entering] > _ZERO), default=None)
        if leaving is None:
            return {entering: fmpq(1)} | {j: -row[entering] for j, row in basis.items() if entering in row}
        basis[entering] = basis.pop(leaving)
        _pivot([*rows, objective], basis[entering], entering)
    return None


def _constraint_rows(columns: list[Constraint]) -> list[_SparseRow]:
    """For each monomial, its coefficient in each column. The sparsest rows come first."""
    by_monomial: dict[Monomial, _SparseRow] = defaultdict(dict)
    for j, column in enumerate(columns):
        for term, coefficient in column.terms:
            by_monomial[term][j] = coefficient
    return sorted(by_monomial.values(), key=len)


def _pivot(rows: list[_SparseRow], pivot_row: _SparseRow, column: int) -> None:
    """One step of Gauss-Jordan elimination, in place."""
    scale = pivot_row[column]
    for j in pivot_row:
        pivot_row[j] /= scale
    others = [row for row in rows if column in row and row is not pivot_row]
    charge_work(2 * len(pivot_row) * len(others))
    for row in others:
        factor = row[column]
        for j, value in pivot_row.items():
            if difference := row.get(j, _ZERO) - factor * value:
                row[j] = difference
            else:
                del row[j]
