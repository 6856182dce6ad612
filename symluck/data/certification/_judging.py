"""How a fitted model does on each row, and whether that depends on the row alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symluck.data._inputs import Flags, Floats, Indices, describe, take
from symluck.data.certification._sample import Sample
from symluck.data.geometry import spread
from symluck.errors import DomainError

_ROWS_TRIED_ALONE = 3
_SINGLE_BITS, _DOUBLE_BITS = 11, 24
_BATCH_DEPENDENT = (
    "the model's answer for a row changes with the other rows in the batch, or from one call to the next, so it is "
    "not one fixed classifier. Remove steps that use batch statistics or draw random numbers when predicting. If "
    "rounding decides ties, as between equally near neighbours, use one thread or another model."
)


@dataclass(frozen=True, eq=False)
class Verdicts:
    """For each row: the prediction, whether it is wrong, and the lead of the true class's score over the best other.

    The lead is -inf for a class the model has not met, and 0 for a model without scores. It keeps only ``bits`` bits,
    so that rows which tie but for rounding do tie, in whatever batch they are scored.
    """

    predicted: NDArray[Any]
    wrong: Flags
    lead: Floats
    on_boundary: Flags
    bits: int

    @property
    def counts_as_wrong(self) -> Flags:
        return self.wrong | self.on_boundary

    def agrees_with(self, other: "Verdicts", rows: Indices) -> bool:
        """Whether these are, but for rounding, the other's verdicts on some of its rows."""
        tolerance = 2.0 ** (3 - self.bits)
        scale = np.abs(other.lead[np.isfinite(other.lead)]).max(initial=0)
        same = (self.predicted == other.predicted[rows]) | self.on_boundary | other.on_boundary[rows]
        same |= self.wrong & other.wrong[rows] & (self.lead < 0)  # Two wrong classes may tie as well.
        close = np.isclose(self.lead, other.lead[rows], rtol=tolerance, atol=tolerance * scale + 2.0**-38)
        return bool(same.all() and close.all())


def judge(model: Any, sample: Sample, rows: Indices) -> Verdicts:
    """Raises whatever the model raises."""
    labels = sample.y[rows]
    predicted = np.asarray(model.predict(take(sample.X, rows))).reshape(len(rows))
    method = next((name for name in ("decision_function", "predict_proba") if hasattr(model, name)), None)
    lead, bits, on_boundary = np.zeros(len(rows)), _DOUBLE_BITS, np.zeros(len(rows), dtype=bool)
    if method and hasattr(model, "classes_"):
        scores = np.asarray(getattr(model, method)(take(sample.X, rows)))
        bits = _SINGLE_BITS if _is_single(scores) or _is_single(sample.X) else bits
        scores = scores.astype(np.float64).reshape(len(rows), -1)
        is_true = labels[:, None] == np.asarray(model.classes_)[None, :]
        if scores.shape[1] == 1 and is_true.shape[1] == 2:
            scores = np.hstack([-scores, scores]) / 2
        if scores.shape == is_true.shape:
            lead = np.where(is_true, scores, -np.inf).max(axis=1) - np.where(is_true, -np.inf, scores).max(axis=1)
            lead = _coarsen(lead, bits)
            on_boundary = (lead == 0) & (method == "decision_function")
            lead[np.isnan(lead)] = 0
    return Verdicts(predicted, predicted != labels, lead, on_boundary, bits)


def _is_single(table: Any) -> bool:
    types = np.ravel(table.dtypes) if hasattr(table, "iloc") else [table.dtype]
    return any(str(kind).lower() in ("float16", "float32") for kind in types)


def _coarsen(values: Floats, bits: int) -> Floats:
    exponents = np.maximum(np.frexp(values)[1] - bits, -40)
    return np.ldexp(np.round(np.ldexp(values, -exponents)), exponents)


def judge_in_parts(model: Any, sample: Sample, rows: Indices) -> Iterator[tuple[Indices, Verdicts | None]]:
    """The verdicts, in the order of the rows. None marks one row that the model rejects, such as a new category."""
    try:
        verdicts = judge(model, sample, rows)
    except MemoryError:
        raise
    except Exception as error:
        if len(rows) == 1:
            yield rows, None
            return
        explained = False
        for half in np.array_split(rows, 2):
            for part, found in judge_in_parts(model, sample, half):
                explained |= found is None
                yield part, found
        if not explained:
            raise DomainError(f"the model fails on a batch but on no row of it: {describe(error)}.") from error
    else:
        yield rows, verdicts


def count_errors(model: Any, sample: Sample, rows: Indices) -> int:
    """A row that the model rejects, or that only rounding could decide, counts as an error."""
    parts = judge_in_parts(model, sample, rows) if len(rows) else ()
    return sum(1 if found is None else int(found.counts_as_wrong.sum()) for _, found in parts)


def check_row_by_row(model: Any, sample: Sample, rows: Indices, verdicts: Verdicts) -> None:
    """Refuse a model that answers differently for rows given alone, or in other company and order."""
    alone = spread(len(rows), _ROWS_TRIED_ALONE)
    for batch in (spread(len(rows), 64)[::-2], *alone[:, None]):
        if not reproduces(model, sample, rows, verdicts, batch):
            raise DomainError(_BATCH_DEPENDENT)


def reproduces(model: Any, sample: Sample, rows: Indices, verdicts: Verdicts, batch: Indices) -> bool:
    """Whether the model gives the known verdicts on ``rows[batch]``."""
    try:
        return judge(model, sample, rows[batch]).agrees_with(verdicts, batch)
    except MemoryError:
        raise
    except Exception:
        return False
