"""The result of ``certify``, and how it prints."""

from dataclasses import dataclass
from fractions import Fraction
from textwrap import fill
from typing import TYPE_CHECKING, Any

from symluck._text import html_text, printable

if TYPE_CHECKING:
    from mpmath import mpf

    from symluck.data._inputs import Indices
    from symluck.data.geometry import MarginQuantities
    from symluck.engine import Bound

_DIGITS = 4
_WIDTH = 100
_ROWS = {"pick": "picked rows", "support": "rows it was refitted on", "margin": "support vectors"}


@dataclass(frozen=True, eq=False, repr=False)
class Certificate:
    """With probability at least 1 - ``delta`` over the sample, ``model`` errs on at most ``risk_bound`` of new data.

    ``indices``: the positions in X of the rows that the model rests on. Under "pick" and "support", fitting
    ``clone(model)`` on them, in this order, gives the model again.
    ``bound`` and ``values``: ``risk_bound`` is ``bound.evaluate(**values)``, where δ is divided by ``candidates``.
    ``assumptions``: what has to be true and cannot be checked. ``notes``: what else the reader should know.
    ``training_errors``: the model's errors on all the rows, with those it cannot score or scores as a tie.
    ``sparsity``: the paper's bound for the same rows, if the model was rebuilt from them and has no training error.
    ``quantities``: under "margin", what ``measure_margin`` finds for the model.
    """

    method: str
    model: Any
    risk_bound: "mpf"
    delta: Fraction
    candidates: int
    indices: "Indices"
    bound: "Bound"
    values: dict[str, Any]
    assumptions: tuple[str, ...]
    notes: tuple[str, ...]
    training_errors: int
    sparsity: "mpf | None"
    quantities: "MarginQuantities | None"

    @property
    def vacuous(self) -> bool:
        """Whether the bound is 1 or more, and so says nothing."""
        return bool(self.risk_bound >= 1)

    def __repr__(self) -> str:
        lines = [self._headline()]
        for label, texts in self._entries():
            for position, text in enumerate(texts):
                margin = f"  {'' if position else label:<10}"
                lines.append(fill(text, _WIDTH, initial_indent=margin, subsequent_indent=" " * (len(margin) + 2)))
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        style = 'style="text-align:left;vertical-align:top"'
        rows = "".join(
            f"<tr><th {style}>{label}</th><td {style}>{'<br>'.join(map(html_text, texts))}</td></tr>"
            for label, texts in self._entries()
        )
        # The classes keep MathJax away from dollar signs in the model's settings.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p><strong>{html_text(self._headline())}</strong></p>'
            f"<table>{rows}</table></div>"
        )

    def _headline(self) -> str:
        from symluck.numerics import format_number

        risk = self.bound.evaluate(digits=_DIGITS, **self.values)
        claim = f"risk ≤ {risk!s} with probability at least 1 - {format_number(self.delta)}"
        return f"Vacuous certificate: {claim}" if self.vacuous else f"Certificate: {claim}"

    def _entries(self) -> list[tuple[str, list[str]]]:
        from symluck import bounds
        from symluck.numerics import format_number

        values = ", ".join(f"{name}={format_number(value)}" for name, value in self.values.items())
        errors = f"{self.training_errors} training error{'' if self.training_errors == 1 else 's'}"
        entries = [
            ("model", [printable(" ".join(repr(self.model).split()))]),
            ("method", [f"{self.method}: {len(self.indices)} {_ROWS[self.method]}, of {self.values['m']}; {errors}"]),
            ("bound", [f"{self.bound.name} at {values}"]),
            ("source", [self.bound.source]),
        ]
        if self.sparsity is not None:
            same_rows = {name: self.values[name] for name in ("m", "d", "delta")}
            number = bounds.sparsity.evaluate(digits=_DIGITS, **same_rows)
            flag = " (vacuous)" if self.sparsity >= 1 else ""
            entries.append(("sparsity", [f"{number!s}{flag}: the paper's bound for the same rows, for comparison"]))
        entries += [("assumes", list(self.assumptions)), ("notes", list(self.notes))]
        return [(label, texts) for label, texts in entries if any(texts)]


Certificate.__module__ = "symluck"
