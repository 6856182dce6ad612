"""The paper's numbered results as derivations that can be checked, and the means to write your own.

>>> from symluck.proofs import results
>>> report = results["lemma-18"].check()
>>> report.ok, report.counts
(True, {'symbolic': 6, 'exhaustive': 0, 'cited': 0, 'argued': 0})
"""

from symluck._moved import publish as _publish
from symluck._symbolic import whole
from symluck.proofs._derivation import Derivation, Report, check_results, summary_of
from symluck.proofs._explaining import explain_sample_complexity
from symluck.proofs._steps import Cases, Chain
from symluck.proofs.calculus import explain
from symluck.proofs.library import outside, results

__all__ = ["Cases", "Chain", "Derivation", "Report", "outside", "results", "whole"]

_publish(__name__)
