"""Derivations and reports as plain text, LaTeX and Markdown.

A derivation that was generated has a `Proposition`, and its steps have sentences: it is set as prose. One that was
written by hand is set chain by chain. Either shows how its steps were checked only if it comes with a report.
"""

from symluck.proofs._proof import CheckResult, Proof
from symluck.proofs.rendering import _chains, _prose
from symluck.proofs.rendering._outline import cases_text, summary


def as_text(proof: Proof, report: CheckResult | None = None) -> str:
    return (_prose if proof.proposition else _chains).as_text(proof, report)


def as_latex(proof: Proof, report: CheckResult | None = None) -> str:
    return (_prose if proof.proposition else _chains).as_latex(proof, report)


def as_markdown(proof: Proof, report: CheckResult | None = None) -> str:
    return (_prose if proof.proposition else _chains).as_markdown(proof, report)
