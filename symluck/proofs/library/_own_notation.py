"""The events and the shorthand that the proofs of our own theorems share."""

from sympy import log, sqrt, symbols

from symluck._symbolic import Formula
from symluck.proofs._events import Probability, event, notation, quantity
from symluck.proofs._quantities import lucky, risk, worst
from symluck.symbols import d, epsilon, m, n

OURS = "symluck, unrefereed"

L, eta, r, w = symbols("L eta r w", positive=True)

training_sum = notation("k", "k", "k is the summed loss on the training sample")()
ghost_sum = notation("j", "j", "j is the summed loss on the ghost sample")()
is_regular = notation(
    "regular", r"\text{regular}", "a double sample is regular if its lucky set has a cover of at most ω loss vectors"
)()
needed_errors = notation("J", "J", "J is HypInv(k, m, η, m + g) - k, for a ghost sample of size g")()
p_value = notation(
    "Hyp(k, m, k + j, %s)",
    r"\operatorname{Hyp}(k, m, k + j, %s)",
    "Hyp(k, m, K, n) is the chance that m of n points, K of which are errors, hold at most k errors",
)
limit_of = notation("Q(%s)", r"Q\left(%s\right)", "Q(k) is k + 2√(kL) + L/ln 2")
_fixed = notation("a fixed vector", r"\text{a fixed vector}")()
_given = notation("%s | %s", r"%s \mid %s")

Fails = event("Fails", [epsilon], risk > epsilon)
FailsLucky = event("FailsLucky", [d, epsilon], risk > epsilon, lucky)
Swapped = quantity("Swapped", [m, L], worst(Probability(_given(ghost_sum >= limit_of(training_sum), _fixed))))
PValue = quantity("PValue", [n, eta], worst(Probability(_given(p_value(n) <= eta, _fixed))))

SMALL = "an ω-small algorithmic luckiness"


def q_of(count: Formula, nats: Formula = L) -> Formula:
    """The Q of the swap lemma."""
    return count + 2 * sqrt(count * nats) + nats / log(2)
