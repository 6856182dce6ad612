"""Time the commands and the comparisons of bounds: ``python benchmarks/waits.py [CHECKOUT]``.

Each measurement has a fresh process, so nothing is remembered from an earlier one. A time is the median processor time,
and the baseline takes turns with the work. If the folder of another checkout is given, one `campi_garatti.evaluate` is
also timed against that. The exit code is 1 if a target is missed.
"""

import subprocess
import sys
import sysconfig
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from speed import Row, print_rows

COMMAND = str(Path(sysconfig.get_path("scripts"), "symluck"))
IMPORT_SYMPY = [sys.executable, "-c", "import sympy"]
BASELINE = '`python -c "import sympy"`'

# A child's peak memory starts from its parent's, so a small parent does the measuring.
MEASURE = """
import resource, subprocess, sys
output = subprocess.run(sys.argv[1:], check=True, capture_output=True, text=True).stdout
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss, output)
"""
CROSSOVER = """
import time, symluck as sl
first, second, crossover = sl.bounds.vc_kl, sl.bounds.{other}, sl.crossover
start = time.process_time()
crossover(first, second, d=10, rhat=0.05, delta=0.05)
print(time.process_time() - start)
"""
CAMPI_GARATTI = """
import statistics, sys, time
sys.path[:0] = sys.argv[1:]
import symluck as sl
times = []
for case in range(200):
    start = time.process_time()
    sl.bounds.campi_garatti.evaluate(m=10**4 + case, d=50, delta=0.05)
    times.append(time.process_time() - start)
print(statistics.median(times))
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def run(words: list[str]) -> Run:
    # -P keeps the working folder off the path, so that the installed copy is the one that is measured.
    seconds, peak, output = subprocess.check_output([sys.executable, "-P", "-c", MEASURE, *words], text=True).split(
        " ", 2
    )
    return Run(float(seconds), float(peak) / (2**20 if sys.platform == "darwin" else 2**10), output)


def in_turns(first: list[str], second: list[str], rounds: int) -> tuple[list[Run], list[Run]]:
    pairs = [(run(first), run(second)) for _ in range(rounds)]
    return [ours for ours, _ in pairs], [theirs for _, theirs in pairs]


def command(arguments: str, most: float, rounds: int) -> Row:
    ours, theirs = in_turns([COMMAND, *arguments.split()], IMPORT_SYMPY, rounds)
    work = f"`symluck {arguments}` ({median(one.megabytes for one in ours):.0f} MB)"
    return Row(work, BASELINE, median(one.seconds for one in ours), median(one.seconds for one in theirs), most)


def crossover(other: str) -> Row:
    ours, theirs = in_turns([sys.executable, "-P", "-c", CROSSOVER.format(other=other)], IMPORT_SYMPY, 5)
    work = f"`crossover` of `vc_kl` with `{other}`, the call alone"
    return Row(work, BASELINE, median(float(one.output) for one in ours), median(one.seconds for one in theirs), 2)


def campi_garatti(checkout: str) -> Row:
    program = [sys.executable, "-P", "-c", CAMPI_GARATTI]
    times = (median(float(one.output) for one in side) for side in in_turns(program, [*program, checkout], 7))
    return Row("`campi_garatti`, m=1e4, d=50", "the other checkout", *times, 0.6)


def main() -> int:
    measures = [
        partial(command, "eval vc m=1e6 d=50 delta=0.05", 1.25, 21),
        partial(command, "samples rademacher_vc --form textbook", 2, 11),
        partial(command, "samples vapnik --steps", 4, 5),
        partial(command, "check", 30, 3),
        *(partial(crossover, other) for other in ("vapnik", "rademacher_vc")),
        *(partial(campi_garatti, checkout) for checkout in sys.argv[1:]),
    ]
    return 0 if print_rows(measures) else 1


if __name__ == "__main__":
    raise SystemExit(main())
