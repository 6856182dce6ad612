"""Inverting a bound for numbers: the exact sample size, and the extreme value of any other parameter."""

import warnings
from collections.abc import Iterator
from typing import Any

import mpmath
from flint import arb, fmpq, fmpz

from symluck._text import printable
from symluck.engine.search._domain import Domain
from symluck.engine.search._search import Probe, Search
from symluck.errors import DomainError, NoSolution, PrecisionError, UnprovenWarning
from symluck.numerics.arithmetic import Value, allow, ball, magnitude, read_rational, round_outwards, show, to_mpf
from symluck.numerics.evaluator import Evaluation, Node

# An unbounded parameter is followed up to 2^(2^17), about 10^39,456.
_LAST_DOUBLING = 17
# Where nothing is proven about the far range, this many squarings of the parameter are looked at before giving up.
_BLIND_DOUBLINGS = 9


class Inversion:
    """One bound with every parameter but one fixed, and a target."""

    def __init__(self, owner: str, node: Node, domain: Domain, fixed: Evaluation, target: fmpq, digits: int) -> None:
        self._owner, self._name, self._digits = printable(owner), printable(domain.name), digits
        self._grid, self._lowest, self._highest = domain.grid, domain.lowest, domain.highest
        self._top_is_proven, self._fails_in_the_end = True, False
        self._search = Search(node, domain.guards, domain.name, fixed, target, domain.grid)
        allow(20_000 * (domain.grid.bits + target.height_bits()))

    def _first(self) -> Probe:
        """The bottom of the range; one point further in if the formula has no value just there."""
        point = self._lowest if self._lowest is not None else self._on_grid(fmpq(-(fmpz(2) ** 1024)))
        first = self._search.probe(point)
        if first.value is None and point != self._highest:
            second = self._search.probe(self._grid.after(point, 1))
            return first if second.value is None else second
        return first

    def _on_grid(self, value: fmpq) -> fmpq:
        step = self._grid.step
        return value if step is None else (value / step).ceil() * step

    def _far_points(self) -> Iterator[tuple[int, Probe]]:
        """Points that are each the square of the last."""
        for doubling in range(2, _LAST_DOUBLING + 1):
            point = self._on_grid(fmpq(fmpz(2) ** 2**doubling))
            if self._lowest is None or point > self._lowest:
                yield doubling, self._search.probe(point)

    def _settled(self) -> tuple[Probe, list[Probe]]:
        """A point from which on the bound fares as it does there, and the points tried on the way."""
        search, tried, blind = self._search, [], 0
        for doubling, probe in self._far_points():
            tried.append(probe)
            if not probe.meets and doubling < 7:
                continue
            if search.stays_beyond(probe):
                return probe, tried
            limit = search.limit
            self._fails_in_the_end = limit is not None and limit > search.target
            if probe.meets and self._fails_in_the_end:
                continue
            approaching = limit < search.target if limit is not None else _halved(*tried[-2:])
            blind += probe.meets or not approaching
            if blind >= (_BLIND_DOUBLINGS if probe.meets else 3):
                break
        if not tried:
            raise self._past_the_limit()
        self._top_is_proven = self._fails_in_the_end
        return tried[-1], tried

    def _from_top(self, first: Probe, top: Probe, tried: list[Probe]) -> Probe:
        self._search.proven &= self._top_is_proven
        failures = [probe for probe in (first, *tried) if not probe.meets]
        return self._search.extent(top, failures[-1] if failures else first)

    def sample_size(self) -> int | mpmath.mpf:
        """The least value from which the bound stays at or under the target."""
        first = self._first()
        top, tried = self._top()
        if not top.meets or self._fails_in_the_end:
            raise self._never(top, "never stays")
        return self._answer(self._from_top(first, top, tried), up=True)

    def _top(self) -> tuple[Probe, list[Probe]]:
        return self._settled() if self._highest is None else (self._search.probe(self._highest), [])

    def extreme(self) -> int | mpmath.mpf:
        """The end of the stretch that meets the target, on the side where the bound gets worse."""
        search = self._search
        if self._lowest is None and (self._highest is None or self._highest > 0):
            # A symbol with no stated sign is nearly always meant to be positive, as a margin or a class size is.
            self._lowest = self._grid.inside(fmpq(0), 1)
            try:
                return self.extreme()
            except NoSolution:
                self._lowest, search.proven = None, True
        first = self._first()
        if first.meets and self._highest is None:
            # Nothing past the first failure matters.
            failure = next((probe for doubling, probe in self._far_points() if not probe.meets or doubling > 14), first)
            if not failure.meets:
                return self._answer(search.extent(first, failure), up=False)
        top, tried = self._top()
        meeting = next((probe for probe in tried if probe.meets), None)
        if first.value is None and meeting is not None:
            # The range may simply start later than the conditions say, as under log(x - 5).
            start = search.crossing(meeting, first)
            first = start if search.beyond and search.beyond.value is None else first
            tried = [probe for probe in tried if probe.point > first.point]
        if first.meets:
            edge = search.extent(first, next((probe for probe in tried if not probe.meets), top))
            return self._answer(edge, up=False) if edge is not top else self._worst_end(first, top)
        if top.meets and not self._fails_in_the_end:
            return self._answer(self._from_top(first, top, tried), up=True)
        # The bound may dip under the target between two ends that miss it.
        edge = search.extent(first, meeting or top)
        if edge is top:
            raise self._never(top, "is never", first)
        assert search.beyond is not None
        return self._answer(search.beyond, up=True)

    def _worst_end(self, first: Probe, top: Probe) -> int | mpmath.mpf:
        """Every admissible value meets the target, so the answer is an end of the range, if the range has that end."""
        assert first.value is not None and top.value is not None
        if self._fails_in_the_end:
            raise self._past_the_limit()
        rising = not top.value < first.value
        end = self._highest if rising else self._lowest
        self._search.proven &= self._top_is_proven and self._lowest is not None
        if not isinstance(end, fmpq):
            extent = f"however {'large' if rising else 'small'} {self._name} is"
            extent = (
                f"{extent}, so there is no extreme value" if self._search.proven else f"at every {self._name} tried"
            )
            raise NoSolution(f"{self._owner} meets epsilon={show(self._search.target)} {extent}.")
        return self._answer(top if rising else first, up=not rising)

    def _lowest_point(self, left: Probe, right: Probe) -> Probe:
        """Roughly the bottom of a single dip, by ternary search, for a message."""

        def height(probe: Probe) -> Any:
            return arb.pos_inf() if probe.value is None else ball(probe.value).mid()

        for _ in range(60):
            points = [self._grid.between(left.point, right.point, share) for share in (1 / 3, 2 / 3)]
            if points[0] is None or points[1] is None:
                break
            near, far = (self._search.probe(point) for point in points if point is not None)
            if near.point == far.point:
                far = self._search.probe(self._grid.after(near.point, 1))
                left, right = (left, near) if height(near) <= height(far) else (far, right)
            else:
                left, right = (left, far) if height(near) <= height(far) else (near, right)
        return min(left, right, key=height)

    def _past_the_limit(self) -> DomainError:
        return DomainError(
            f"the {self._name} at which {self._owner} reaches epsilon is past the limit of 39,000 digits."
        )

    def _never(self, top: Probe, never: str, first: Probe | None = None) -> Exception:
        search = self._search
        ends = [probe for probe in (first, top) if probe is not None and probe.value is not None]
        if not ends:
            return search.last_refusal or NoSolution(f"the conditions of {self._owner} fail for large {self._name}.")
        best = min(ends, key=lambda probe: ball(probe.value).mid())  # type: ignore[arg-type]
        limit = search.limit if best is top and self._highest is None else None
        if isinstance(limit, fmpq) and limit < search.target:
            return self._past_the_limit()
        if isinstance(limit, arb) and not limit.is_finite():
            least = self._lowest_point(first or self._first(), top)
            reason = (
                f"it grows without limit as {self._name} does, from a floor of about {_rough(least.value)} "
                f"at {self._name}={_rough(least.point)}"
            )
        elif isinstance(limit, fmpq) or (limit is not None and limit.rel_accuracy_bits() >= 20):
            floor = show(limit) if isinstance(limit, fmpq) else _rough(limit)
            reason = f"as {self._name} grows it tends to its floor, {floor}"
        else:
            reason = f"it is {_rough(best.value)} at {self._name}={_rough(best.point)}"
        proven = search.proven and self._top_is_proven and (first is None or self._lowest is not None)
        verdict = never if proven else "was not found to be" if first else "was not found to settle"
        return NoSolution(f"{self._owner} {verdict} at or under epsilon={show(search.target)}: {reason}.")

    def _answer(self, edge: Probe, up: bool) -> int | mpmath.mpf:
        if not self._search.proven:
            warnings.warn(
                f"{self._owner} meets epsilon at the {self._name} returned, and at every other point tried on that "
                "side, but symluck could not prove that it stays there.",
                UnprovenWarning,
                stacklevel=5,
            )
        point, step = edge.point, self._grid.step
        if step is not None and isinstance(point, fmpq) and step.q == 1:
            return int(point.p)
        answer = round_outwards(self._as_decimal(point, up), self._digits, up)
        if self._is_printable(point) and not self._search.probe(read_rational(str(answer), self._name)).meets:
            raise PrecisionError(
                f"the stretch of {self._name} that meets epsilon is too narrow for {self._digits} digits. Ask for more."
            )
        return answer

    def _is_printable(self, point: Value) -> bool:
        """Whether a real answer's decimals are within the limits on numbers, so that they can be tried in turn."""
        return isinstance(point, fmpq) and abs(magnitude(point)) + 4 * self._digits < 30_000

    def _as_decimal(self, point: Value, up: bool) -> Value:
        """The short decimal just beyond a real answer, if the bound meets the target exactly there."""
        if not (isinstance(point, fmpq) and self._is_printable(point)):
            return point
        decimal = read_rational(str(round_outwards(point, self._digits, not up)), self._name)
        close = abs(decimal - point) * fmpz(2) ** (self._grid.bits - 2) <= abs(point)
        inside = not (self._lowest is not None and decimal < self._lowest) and not (
            self._highest is not None and decimal > self._highest
        )
        return decimal if close and inside and self._search.probe(decimal).meets else point


def _halved(*probes: Probe) -> bool:
    """Whether the bound fell by half or more from the first probe to the last."""
    before, after = probes[0].value, probes[-1].value
    return before is not None and after is not None and 2 * after < before


def _rough(value: Any) -> str:
    if isinstance(value, fmpq) and value.q == 1 and abs(value) < 10**15:
        return str(value)
    return mpmath.nstr(to_mpf(value, 53), 6).removesuffix(".0")
