"""What checking a derivation found."""

from dataclasses import dataclass
from typing import Any

from symluck.proofs import _render
from symluck.proofs._steps import KINDS, Kind


@dataclass(frozen=True)
class Outcome:
    """One step: its claim as text, its kind, and whether no fault was found in it.

    `how` says what that is worth: an argued step is not checked, and fails only if numbers turn up that refute it.
    """

    claim: str
    how: Kind
    ok: bool
    reason: str = ""
    detail: str = ""


@dataclass(frozen=True, repr=False)
class Report:
    """What `Derivation.check` found. It is true only if no step failed and the steps add up to the statement.

    It prints as the derivation, with the outcome beside each step.

    Attributes
    ----------
    derivation : Derivation
        What was checked.
    steps : tuple
        One outcome for each step, with the attributes ``claim``, ``how``, ``ok``, ``reason`` and ``detail``.
    problems : tuple of str
        The faults that belong to no one step.
    argued_in : tuple of str
        The ids of the derivations, among this one and those that it rests on, with steps that no machine checked.

    Examples
    --------
    >>> import symluck as sl
    >>> report = sl.results["corollary-29"].check()
    >>> bool(report), report.argued_in
    (True, ('corollary-28', 'theorem-27'))
    """

    derivation: Any
    steps: tuple[Outcome, ...]
    problems: tuple[str, ...]
    argued_in: tuple[str, ...]

    @property
    def ok(self) -> bool:
        """Whether the derivation passes. It may still rest on argued steps: see ``argued_in``.

        Examples
        --------
        >>> import symluck as sl
        >>> sl.results["lemma-18"].check().ok
        True
        """
        return not self.problems and all(step.ok for step in self.steps)

    def __bool__(self) -> bool:
        return self.ok

    @property
    def counts(self) -> dict[str, int]:
        """The number of steps of each kind.

        Examples
        --------
        >>> import symluck as sl
        >>> sl.results["lemma-18"].check().counts
        {'symbolic': 6, 'exhaustive': 0, 'cited': 0, 'argued': 0}
        """
        return {kind: sum(step.how == kind for step in self.steps) for kind in KINDS}

    def as_dict(self) -> dict[str, Any]:
        """Give the report as data for JSON, as ``symluck check --json`` prints it.

        Returns
        -------
        dict
            With the keys ``id``, ``verdict``, ``ok``, ``steps`` and ``problems``.

        Examples
        --------
        >>> import symluck as sl
        >>> sl.results["lemma-18"].check().as_dict()["steps"][0]["how"]
        'symbolic'
        """
        return {
            "id": self.derivation.id,
            "verdict": self.derivation.verdict,
            "ok": self.ok,
            "steps": [vars(step).copy() for step in self.steps],
            "problems": list(self.problems),
        }

    def __repr__(self) -> str:
        return _render.as_text(self.derivation, self)

    def _repr_markdown_(self) -> str:
        return _render.as_markdown(self.derivation, self)
