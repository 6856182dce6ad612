"""The solver's scoreboard: how far each formula is above the exact size, how long it is, and the time that it takes.

Run it as `python -m benchmarks.formulas`. Each time is taken with nothing remembered from an earlier call.
"""

import sys
import time

import sympy

import symluck as sl
from benchmarks.literature import CASES, catalogue_cases


def timed(work):
    for name, module in list(sys.modules.items()):
        for member in vars(module).values() if name.startswith("symluck.") else ():
            if callable(getattr(member, "cache_clear", None)):
                member.cache_clear()
    sympy.core.cache.clear_cache()
    start = time.process_time()
    return work(), time.process_time() - start


def score(name, case):
    bound, values = case.bound, case.values | {"epsilon": case.target}
    (tight, tight_time), (short, short_time) = (
        timed(lambda f=f: bound.sample_complexity(f)) for f in ("lambert", "textbook")
    )
    length = sympy.count_ops(short.args[0].expr if short.is_Piecewise else short) / max(1, sympy.count_ops(bound.expr))
    exact = bound.min_samples(**values)
    ratios = f"{exact:9} {sl.evaluate(tight, **values) / exact:7.2f} {sl.evaluate(short, **values) / exact:8.2f}"
    report, seconds = timed(lambda: sl.explain_sample_complexity(bound).check())
    checked = f"{seconds:.1f} s" if report and not report.counts["argued"] else "FAILED"
    print(f"{name:37} {ratios} {length:6.1f} {tight_time:7.2f} s {short_time:7.2f} s {checked:>9}", flush=True)


if __name__ == "__main__":
    sl.explain_sample_complexity(sl.bounds.hoeffding).check()  # this loads every module
    print(f"{'':37} {'exact':>9} default textbook length {'default':>9} {'textbook':>9} {'checked':>9}")
    for name, case in (*CASES.items(), *catalogue_cases()):
        score(name, case)
