"""What an expression does for every m from some M on: proven bounds of the form offset + c m^a (ln m)^b.

Here c is an interval, so one `Growth` holds the expression over the whole unbounded range. As M rises, c closes on the
true coefficient. What grows or shrinks faster than every power is kept as its logarithm.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf
from typing import TypeAlias

from flint import arb, fmpq

from symluck.numerics.arithmetic import HALF, ONE, ZERO, Value, ball
from symluck.numerics.ranges._interval import NOUGHT, UNIT, Interval, Unbounded

_Order: TypeAlias = tuple[fmpq, fmpq]
_FLAT: _Order = (ZERO, ZERO)
_ONE = Interval.of(1)


@dataclass(frozen=True)
class Growth:
    """offset + coefficient · m^a (ln m)^b for all m >= M, where `order` is (a, b); or exp(`logarithm`)."""

    log_start: arb
    coefficient: Interval = NOUGHT
    order: _Order = _FLAT
    offset: fmpq = ZERO
    logarithm: "Growth | None" = None

    @staticmethod
    def variable(start: Value) -> "Growth":
        """m itself, from a start of at least 16, past which ln ln m / ln m falls."""
        return Growth(ball(start).log(), _ONE, (ONE, ZERO))

    def constant(self, value: "Value | int | Interval") -> "Growth":
        """A value that does not grow, over the same range."""
        if isinstance(value, fmpq | int):
            return Growth(self.log_start, offset=fmpq(value))
        return Growth(self.log_start, value if isinstance(value, Interval) else Interval.of(value))

    @property
    def exact(self) -> fmpq | None:
        """The value, if it is one rational throughout."""
        return self.offset if self.logarithm is None and self.coefficient.is_zero() else None

    @property
    def vanishes(self) -> bool:
        """Whether all but the offset tends to 0."""
        bounded = -inf < self.coefficient.lo and self.coefficient.hi < inf
        return self.logarithm is None and self.order < _FLAT and bounded

    @property
    def diverges(self) -> bool:
        """Whether it tends to +∞."""
        if self.logarithm is not None:
            return self.logarithm.diverges
        return self.order > _FLAT and self.coefficient.lo > 0

    @property
    def value(self) -> Interval:
        """Every value taken from M on."""
        if self.logarithm is not None:
            return self.logarithm.value.exp()
        return Interval.of(self.offset) + self.coefficient * self._scale(self.order)

    def _scale(self, order: _Order) -> Interval:
        """The range of m^a (ln m)^b."""
        a, b = order
        if order == _FLAT:
            return _ONE
        if order > _FLAT:
            return self._scale((-a, -b)).power(-ONE)
        peak = self.log_start.max(arb(b / -a)) if a < 0 < b else self.log_start
        return UNIT * Interval.of(a * peak + b * peak.log()).exp()

    def _in_order(self, order: _Order) -> Interval:
        """The coefficient when written with an order at least its own."""
        return self.coefficient * self._scale((self.order[0] - order[0], self.order[1] - order[1]))

    def _tame(self) -> "Growth":
        return self if self.logarithm is None else self.constant(self.value)

    def _without_offset(self) -> "Growth":
        if self.offset == 0:
            return self._tame()
        return replace(self, offset=ZERO) + self.constant(Interval.of(self.offset))

    def _lift(self, other: "Growth | Value | int | Interval") -> "Growth":
        return other if isinstance(other, Growth) else self.constant(other)

    def _aligned(self, other: "Growth") -> tuple[Interval, Interval, _Order]:
        order = max((g.order for g in (self, other) if not g.coefficient.is_zero()), default=_FLAT)
        first, second = (NOUGHT if g.coefficient.is_zero() else g._in_order(order) for g in (self, other))
        return first, second, order

    def __add__(self, other: "Growth | Value | int | Interval") -> "Growth":
        other = self._lift(other)
        for large, small in ((self, other), (other, self)):
            if large.logarithm is not None and large.value.hi == inf:
                return (large.logarithm + ((small / large)._tame() + 1).log()).exp()
        first, second, order = self._tame()._aligned(other._tame())
        return Growth(self.log_start, first + second, order, self.offset + other.offset)

    def __sub__(self, other: "Growth | Value | int") -> "Growth":
        return self + self._lift(other) * -1

    def __mul__(self, other: "Growth | Value | int | Interval") -> "Growth":
        other = self._lift(other)
        for factor, rest in ((self.exact, other), (other.exact, self)):
            if factor is not None and rest.logarithm is None:
                coefficient = rest.coefficient * Interval.of(factor)
                return Growth(self.log_start, coefficient, rest.order, rest.offset * factor)
        if self.logarithm or other.logarithm:
            (first, first_sign), (second, second_sign) = self.unsigned(), other.unsigned()
            if first_sign and second_sign:
                size = (first.log() + second.log()).exp()
                return size if first_sign == second_sign else size._tame() * -1
        first, second = self._without_offset(), other._without_offset()
        order = (first.order[0] + second.order[0], first.order[1] + second.order[1])
        return Growth(self.log_start, first.coefficient * second.coefficient, order)

    def unsigned(self) -> tuple["Growth", int]:
        """The size and the sign, if the sign is certain and never zero; otherwise itself and 0."""
        if self.logarithm is not None or self._without_offset().coefficient.lo > 0:
            return self, 1
        return (self * -1, -1) if self._without_offset().coefficient.hi < 0 else (self, 0)

    def __truediv__(self, other: "Growth | Value | int") -> "Growth":
        return self * self._lift(other).power(-ONE)

    def power(self, exponent: "Growth | fmpq") -> "Growth":
        times = exponent.exact if isinstance(exponent, Growth) else exponent
        if times is None or self.logarithm is not None:
            return (self.log() * exponent).exp()
        if self.exact is not None and times == -1 and self.exact != 0:
            return self.constant(1 / self.exact)
        if self.vanishes and self.offset != 0 and (self.offset == 1 or (times.q == 1 and abs(times) <= 8)):
            # The limit stays exact, so that 1 - x² is seen to vanish as x tends to 1.
            relative = self * (1 / self.offset)
            if relative.value.lo > 0.5:
                return (relative.log() * times).exp() * self.offset ** int(times.p)
        base = self._without_offset()
        return Growth(self.log_start, base.coefficient.power(times), (base.order[0] * times, base.order[1] * times))

    def sqrt(self) -> "Growth":
        return self.power(HALF)

    def log(self) -> "Growth":
        if self.logarithm is not None:
            return self.logarithm
        if self.offset == 1 and self.vanishes:
            return (self - 1) * self.value.hull(_ONE).power(-ONE)
        base = self._without_offset()
        a, b = base.order
        result = self.constant(base.coefficient.log())
        if a == 0:
            # 0 <= ln ln m <= (2/e) sqrt(ln m)
            return result + Growth(self.log_start, UNIT, (ZERO, HALF)) * b
        slower = UNIT * Interval.of(b * self.log_start.log() / self.log_start)
        return result + Growth(self.log_start, Interval.of(a) + slower, (ZERO, ONE))

    def exp(self) -> "Growth":
        if self.offset == 0 and self.vanishes:
            return self * self.value.hull(NOUGHT).exp() + 1
        if self.logarithm is None and (self.order <= _FLAT or self.coefficient.is_zero()):
            return self.constant(self.value.exp())
        return Growth(self.log_start, logarithm=self)

    def stepped(self, step: Callable[[arb], arb], slack: Interval) -> "Growth":
        """The ceiling or the floor, which differs from its argument by something in `slack`."""
        if self.logarithm is None and self.order <= _FLAT:
            return self.constant(self.value.increasing(step))
        return self + slack

    def hull(self, other: "Growth") -> "Growth":
        """Anything between the two."""
        first, second = self._tame(), other._tame()
        if first.offset != second.offset:
            first, second = first._without_offset(), second._without_offset()
        one, another, order = first._aligned(second)
        return Growth(self.log_start, one.hull(another), order, first.offset)

    def greatest(self, other: "Growth") -> "Growth":
        gap = (self - other).value
        return self if gap.lo >= 0 else other if gap.hi <= 0 else self.hull(other)

    def least(self, other: "Growth") -> "Growth":
        gap = (self - other).value
        if gap.lo >= 0 or gap.hi <= 0:
            return other if gap.lo >= 0 else self
        if self.vanishes and other.vanishes and self.offset == other.offset:
            return self.hull(other)
        return self.constant(Interval(min(self.value.lo, other.value.lo), min(self.value.hi, other.value.hi)))

    def at_most_one(self) -> "Growth":
        """A probability whose envelope reaches past 1, brought back."""
        value = self.value
        return self if value.hi <= 1 else self.constant(Interval(min(value.lo, arb(1)), arb(1)))

    def require_positive(self) -> "Growth":
        if not (self.logarithm is not None or self._without_offset().coefficient.lo > 0):
            raise Unbounded
        return self
