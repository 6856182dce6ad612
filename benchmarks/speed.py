"""Time symluck beside its baselines, in one run: ``python benchmarks/speed.py``.

Every call goes through the public interface with inputs that no earlier call had. Each side's time is the median
processor time of its calls, and the two sides take turns, so that a busy machine slows both. The exit code is 1 if a
target is missed.
"""

import multiprocessing
import os
import platform
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import isclose, log
from statistics import median
from time import process_time

import mpmath
import numpy as np
import sympy
from scipy import optimize, special, stats

import symluck as sl
from symluck.symbols import epsilon, m

bounds = sl.bounds
SOLVE_SECONDS = 20


@dataclass
class Row:
    """Two measurements and the most that their ratio may be."""

    work: str
    baseline: str
    ours: float
    theirs: float
    most: float
    unit: str = "s"

    @property
    def met(self) -> bool:
        return self.ours <= self.most * self.theirs

    def __str__(self) -> str:
        ratio = self.ours / self.theirs
        cells = [self.work, self.baseline, amount(self.ours, self.unit), amount(self.theirs, self.unit)]
        cells.append(f"1/{1 / ratio:,.0f}" if ratio < 0.1 else f"{ratio:.3g}")
        return f"| {' | '.join(cells)} |"


def amount(value: float, unit: str = "s") -> str:
    if unit != "s":
        return f"{value:.0f} {unit}"
    return f"{value:.3g} s" if value >= 1 else f"{value * 1e3:.3g} ms"


def timed(call: Callable[[int], object], case: int) -> tuple[float, object]:
    start = process_time()
    result = call(case)
    return process_time() - start, result


def race(ours, theirs, agree, rounds: int, ours_per_round: int = 1) -> tuple[float, float]:
    """The median time of each side. Case 0 warms up, and the first call of each round is checked against the other."""
    ours(0)
    our_times, their_times = [], []
    for case in range(1, rounds * ours_per_round + 1):
        seconds, result = timed(ours, case)
        our_times.append(seconds)
        if (case - 1) % ours_per_round == 0:
            seconds, other = timed(theirs, case)
            their_times.append(seconds)
            if not agree(result, other, case):
                raise SystemExit(f"the two sides disagree: {result} and {other}")
    return median(our_times), median(their_times)


def vc_by_summing(size: int, dimension: int) -> mpmath.mpf:
    with mpmath.workdps(30 + len(str(size))):
        total = mpmath.fsum(mpmath.binomial(2 * size, i) for i in range(dimension + 1))
        return 2 * mpmath.log(80 * total, 2) / size


def same(first, second, digits: int) -> bool:
    with mpmath.workdps(50):
        return abs(mpmath.mpf(first) / second - 1) < 10.0**-digits


def vc_against_summing() -> Row:
    def theirs(case: int) -> mpmath.mpf:
        with mpmath.workdps(30):
            total = mpmath.fsum(mpmath.binomial(2 * (10**6 + case), i) for i in range(10**5 + 1))
            return 2 * mpmath.log(80 * total, 2) / (10**6 + case)

    times = race(
        lambda case: bounds.vc.evaluate(m=10**6 + case, d=10**5, delta=0.05, digits=30),
        theirs,
        lambda a, b, case: same(a, b, 28),
        rounds=2,
        ours_per_round=200,
    )
    return Row("`vc`, m=1e6, d=1e5, 30 digits", "summing `mpmath.binomial`", *times, 1 / 10_000)


def vc_at_any_size() -> Row:
    times = race(
        lambda case: bounds.vc.evaluate(m=10**100 + case, d=50, delta=0.05),
        lambda case: bounds.vc.evaluate(m=1000 + case, d=50, delta=0.05),
        # The two sides are different numbers, so each is checked against the direct sum.
        lambda a, b, case: (
            case > 3 or (same(a, vc_by_summing(10**100 + case, 50), 15) and same(b, vc_by_summing(1000 + case, 50), 15))
        ),
        rounds=200,
    )
    return Row("`vc`, d=50, m=1e100", "itself at m=1e3", *times, 3)


def test_set(exponent: int) -> Row:
    size = 10**exponent

    def level(case: int) -> float:
        return round(0.05 + case * 1e-6, 6)

    def theirs(case: int) -> float:
        def gap(p: float) -> float:
            return stats.binom.cdf(size // 20, size, p) - level(case)

        return optimize.brentq(gap, 0.05, 1, xtol=1e-16, rtol=1e-15)

    times = race(
        lambda case: bounds.test_set.evaluate(m=size, k=size // 20, delta=level(case)),
        theirs,
        lambda a, b, case: isclose(a, b, rel_tol=1e-11),
        rounds=200,
    )
    return Row(f"`test_set`, k=m/20, m=1e{exponent}, 15 digits", "`brentq` on `binom.cdf`", *times, 2)


def test_set_against_quantile(exponent: int) -> Row:
    size = 10**exponent
    errors = size // 20
    # Ten calls at a time, as one call of SciPy's after other work runs with cold caches and would flatter the ratio.
    levels = [[round(0.05 + (10 * case + i) * 1e-6, 6) for i in range(10)] for case in range(61)]
    ours, theirs = race(
        lambda case: [bounds.test_set.evaluate(m=size, k=errors, delta=level) for level in levels[case]],
        lambda case: [stats.beta.isf(level, errors + 1, size - errors) for level in levels[case]],
        lambda a, b, case: all(isclose(*pair, rel_tol=1e-11) for pair in zip(a, b, strict=True)),
        rounds=60,
    )
    return Row(f"`test_set`, k=m/20, m=1e{exponent}, 15 digits", "one call of `beta.isf`", ours / 10, theirs / 10, 3)


def hypergeometric() -> Row:
    def theirs(case: int) -> float:
        size = 10**6 + 20 * case
        errors, total, i = size // 20, 5 * size, np.arange(51)
        terms = special.gammaln(total + 1) - special.gammaln(i + 1) - special.gammaln(total - i + 1)
        level = log(0.05 / 4) - special.logsumexp(terms)
        above, below = errors, total - size + errors + 1
        while below - above > 1:
            marked = (above + below) // 2
            if stats.hypergeom.logcdf(errors, total, marked, size) <= level:
                below = marked
            else:
                above = marked
        return (below - 1 - errors) / (4 * size)

    def ours(case: int) -> mpmath.mpf:
        size = 10**6 + 20 * case
        return bounds.hypergeometric.evaluate(m=size, k=size // 20, d=50, g=4 * size, delta=0.05)

    times = race(ours, theirs, lambda a, b, case: isclose(a, b, rel_tol=1e-13), rounds=5, ours_per_round=20)
    return Row("`hypergeometric`, m=1e6, k=m/20, d=50, g=4m", "bisection on `hypergeom.logcdf`", *times, 1 / 30)


def min_samples() -> Row:
    sizes = {}

    def target(case: int) -> Fraction:
        return Fraction(1000 + case, 10**33)

    def ours(case: int) -> int:
        sizes[case] = bounds.sparsity.min_samples(epsilon=target(case), d=50, delta=0.05)
        return sizes[case]

    def is_least(size: int, value: object, case: int) -> bool:
        before, at = (bounds.sparsity.enclose(m=size - back, d=50, delta=0.05, digits=60) for back in (1, 0))
        return Fraction(str(at.upper)) <= target(case) < Fraction(str(before.lower))

    def theirs(case: int) -> None:
        # Ten in a row, as the first after other work runs with cold caches and would flatter the ratio.
        for step in range(10):
            bounds.sparsity.evaluate(m=sizes[case] + step, d=50, delta=0.05)

    searching, ten = race(ours, theirs, is_least, rounds=100)
    return Row("`min_samples` of `sparsity`, ε=1e-30", "one `evaluate` there", searching, ten / 10, 100)


def print_cost_of_digits() -> None:
    works = {
        "`vc`, m=1e6, d=1e5": lambda case, digits: bounds.vc.evaluate(
            m=10**6 + case, d=10**5, delta=0.05, digits=digits
        ),
        "`BinomialSum`, n=1e18, d=n/2": lambda case, digits: sl.evaluate(
            sl.lemmas.growth_function, digits, m=10**18 + 2 * case, d=10**18 // 2 + case
        ),
        "`test_set`, m=1e6, k=m/20": lambda case, digits: bounds.test_set.evaluate(
            m=10**6 + case, k=50_000, delta=0.05, digits=digits
        ),
    }
    print("\n| Digits | 15 | 100 | 1,000 | 10,000 |\n|---|---|---|---|---|")
    for name, work in works.items():
        cells = []
        for digits, calls in ((15, 21), (100, 11), (1000, 3), (10_000, 1)):
            cells.append(amount(median(timed(lambda case, n=digits, w=work: w(case, n), i)[0] for i in range(calls))))
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def print_closed_forms() -> None:
    print("\n| Relaxed bound | `sample_complexity()` | `sympy.solve` | What `solve` finds |\n|---|---|---|---|")
    for name in ("covering", "vc", "sparsity"):
        bound = sl.catalogue[name].relax()
        values = {"d": 10, "delta": 0.05, "epsilon": 0.1}
        sympy.core.cache.clear_cache()
        ours, formula = timed(lambda case, b=bound: b.sample_complexity(), 0)
        # How long solve takes varies from run to run, and it may not finish at all.
        with multiprocessing.Pool(1) as pool:
            try:
                theirs, found = pool.apply_async(solutions, (bound.expr, values)).get(SOLVE_SECONDS)
            except multiprocessing.TimeoutError:
                cells = f"stopped at {SOLVE_SECONDS} s | nothing"
            else:
                right = any(abs(root / float(sl.evaluate(formula, **values)) - 1) < 1e-9 for root in found)
                cells = f"{amount(theirs)} | {'the same size' if right else 'another root' if found else 'nothing'}"
        print(f"| `{name}` | {amount(ours)} | {cells} |", flush=True)


def solutions(expr: sympy.Expr, values: dict[str, float]) -> tuple[float, list[complex]]:
    sympy.core.cache.clear_cache()
    start = process_time()
    try:
        roots = sympy.solve(sympy.Eq(expr, epsilon), m)
    except NotImplementedError:
        roots = []
    seconds = process_time() - start
    return seconds, [complex(root.evalf(subs={s: values[s.name] for s in root.free_symbols})) for root in roots]


def print_rows(measures) -> bool:
    """Print each row as soon as it is measured, and say whether all the targets are met."""
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Work | Baseline | symluck | Baseline's | Ratio |\n|---|---|---|---|---|")
    missed = []
    for measure in measures:
        result = measure()
        for row in result if isinstance(result, list) else [result]:
            print(row, flush=True)
            if not row.met:
                missed.append(row)
    for row in missed:
        print(f"\nAbove its target ratio of {row.most:g}: {row.work}")
    return not missed


def main() -> int:
    test_sets = [partial(test_set, exponent) for exponent in (3, 6, 9)]
    test_sets += [partial(test_set_against_quantile, exponent) for exponent in (3, 6)]
    met = print_rows([vc_against_summing, vc_at_any_size, *test_sets, hypergeometric, min_samples])
    print_cost_of_digits()
    print_closed_forms()
    return 0 if met else 1


if __name__ == "__main__":
    raise SystemExit(main())
