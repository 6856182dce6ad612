"""The prover, the solver and the search trust what a function declares, so each fact is tested against its values."""

from itertools import product

import pytest
import sympy
from sympy import Rational

import symluck as sl
from symluck.functions import BinomialPeak, CampiGaratti, ChernoffInverse, GhostLimit, SwapKLInverse, facts_of

COUNTS, REALS = [0, 1, 2, 7, 40], [0, Rational(1, 2), 1, Rational(7, 3), 7, 40]
CHANCES = [Rational(1, 1000), Rational(1, 5), Rational(1, 2), Rational(49, 50)]
POINTS = {
    sl.BinomialSum: (REALS, REALS),
    sl.BinomialCDF: (REALS, REALS, CHANCES),
    sl.BinomialTailInverse: (COUNTS, COUNTS[1:], CHANCES),
    CampiGaratti: (COUNTS, COUNTS[1:], CHANCES),
    sl.HypergeometricCDF: (COUNTS[:4], COUNTS[:4], COUNTS[:4], COUNTS[3:]),
    sl.HypergeometricTailInverse: (COUNTS[:3], COUNTS[1:4], CHANCES, COUNTS[3:]),
    sl.BinaryKL: ([0, *CHANCES, 1], CHANCES),
    sl.KLInverse: ([0, *CHANCES], [Rational(1, 1000), *REALS[1:]]),
    ChernoffInverse: (CHANCES, [Rational(1, 1000), *REALS]),
    SwapKLInverse: ([0, *CHANCES, 1], [0, *CHANCES]),
    BinomialPeak: (REALS, REALS),
    GhostLimit: (COUNTS[:4], COUNTS[2:], [CHANCES[0], CHANCES[2], 1], [1, 7, 200], CHANCES[::2] + CHANCES[3:]),
    sympy.binomial: (REALS, REALS),
    sympy.factorial: (REALS,),
    sympy.ceiling: (REALS,),
    sympy.floor: (REALS,),
    sympy.erf: ([-2, *REALS],),
    sympy.erfc: ([-2, *REALS],),
    sympy.erfinv: ([Rational(-1, 2), *CHANCES],),
    sympy.erfcinv: ([*CHANCES, Rational(3, 2)],),
}


def at_most(first, second):
    return sl.enclose(first, 30).lower <= sl.enclose(second, 30).upper


def holds(conditions):
    return all(bool(one.doit()) for one in conditions)


@pytest.mark.parametrize("function", POINTS, ids=lambda function: function.__name__)
def test_a_function_is_as_it_declares(function):
    symbols = sympy.symbols(f"x:{len(POINTS[function])}")
    call, checked = function(*symbols), 0
    facts = facts_of(call)
    points = (dict(zip(symbols, map(sympy.S, point), strict=True)) for point in product(*POINTS[function]))
    points = [point for point in points if holds(one.subs(point) for one in facts.domain)]

    def value(point):
        return function(*point.values(), evaluate=False)

    for point in points:
        for estimate in (*facts.range, *facts.relaxations):
            if holds(one.subs(point) for one in estimate.conditions):
                assert at_most(*(value(point), estimate.value.subs(point))[:: estimate.side]), (point, estimate)
                checked += 1
        for place, symbol in enumerate(symbols):
            later = [
                other for other in points if other | {symbol: point[symbol]} == point and other[symbol] > point[symbol]
            ]
            for trend, other in product(facts.trends[place], later[:1]):
                if holds(one.subs(end) for one in trend.conditions for end in (point, other)):
                    assert at_most(*(value(point), value(other))[:: trend.direction]), (point, other)
                    checked += 1
        for level in (Rational(3, 10), sympy.Integer(5)):
            inverse = facts.inverse(level)
            if inverse and holds(one.subs(point) for one in inverse.conditions):
                assert at_most(value(point), level) == at_most(*(side.subs(point) for side in inverse.relation.args)), (
                    point
                )
    assert checked >= len(points) > 0
