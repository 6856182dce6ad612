"""The holdout method: fit on some of the rows, and test on the others."""

from fractions import Fraction
from math import ceil
from numbers import Integral
from typing import Any

import numpy as np

from symluck.data._inputs import Indices, Table, rows_with_gaps, take
from symluck.data._long_runs import steps
from symluck.data.certification._evidence import Evidence
from symluck.data.certification._judging import check_row_by_row, count_errors, judge_in_parts
from symluck.data.certification._rebuilding import fit_all
from symluck.data.certification._sample import Sample
from symluck.data.certification._template import takes_pairs
from symluck.errors import DomainError
from symluck.numerics import format_number, read_number

_ASSUMPTION = "A prediction depends only on its own row. Spot checks found no exception."


def holdout(template: Any, table: Table, labels: Any, progress: bool | None, test_size: object = 0.5) -> Evidence:
    """The fit never sees the test rows, so it may be as random as it likes."""
    if takes_pairs(template):
        raise DomainError(
            'method="holdout" splits the rows, but each row of a precomputed matrix holds values from all the others. '
            "Pass the features, or split and fit it yourself and use symluck.certify_predictions."
        )
    held = _test_rows(test_size, len(labels))
    # A stratified split would make the test rows dependent. RandomState's stream is the same in every NumPy.
    order = np.random.RandomState(0).permutation(len(labels))
    sample = Sample(table, labels, np.arange(len(labels)))
    test, train = order[:held], order[held:]
    with steps("Fitting and testing", 2, progress) as advance:
        model = fit_all(template, sample.part(train))
        advance()
        errors, rejected = _test(model, sample, test)
        gaps = rejected[rows_with_gaps(take(table, rejected))]
        if len(gaps):  # An estimator that takes no missing value is refused, whichever side of the split they fall.
            fit_all(template, sample.part(np.append(train, gaps[0])))
        advance()
    note = (
        f"The model raised an error on {len(rejected)} of the test rows, as an encoder does for a category that it has "
        "not met. They count as errors."
    )
    counts, notes = {"m": held, "k": errors}, (note,) if len(rejected) else ()
    return Evidence(model, train, "test_set", counts, count_errors(model, sample, train), (_ASSUMPTION,), notes)


def _test_rows(test_size: object, rows: int) -> int:
    """A share of the rows or a number of them, as scikit-learn reads it."""
    size = read_number(test_size, "test_size")
    held = Fraction(ceil(size * rows)) if size < 1 else size
    if held.denominator != 1 or not 0 < held < rows or (size == 1 and not isinstance(test_size, Integral)):
        raise DomainError(
            f"test_size must be a share between 0 and 1, or a number of rows, that leaves some of the {rows} rows on "
            f"each side, got {format_number(size)}."
        )
    return int(held)


def _test(model: Any, sample: Sample, rows: Indices) -> tuple[int, Indices]:
    """The number of errors, and the rows among them that the model rejects."""
    parts = list(judge_in_parts(model, sample, rows))
    judged = [(part, verdicts) for part, verdicts in parts if verdicts is not None]
    if judged:
        check_row_by_row(model, sample, *max(judged, key=lambda pair: len(pair[0])))
    rejected = np.array([part[0] for part, verdicts in parts if verdicts is None], dtype=np.intp)
    return len(rejected) + sum(int(verdicts.counts_as_wrong.sum()) for _, verdicts in judged), rejected
