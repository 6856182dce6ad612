"""The two methods that deliver a model rebuilt from a few of the rows: pick and support."""

from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from symluck.data._inputs import Indices, Table
from symluck.data._long_runs import steps
from symluck.data.certification._evidence import Evidence
from symluck.data.certification._judging import count_errors, judge_in_parts
from symluck.data.certification._rebuilding import Rebuilder, fit_all
from symluck.data.certification._sample import Sample
from symluck.data.certification._template import takes_pairs
from symluck.errors import DomainError
from symluck.numerics import read_count

_ASSUMPTION = (
    "A fit depends only on the rows it is given, and a prediction only on its own row. Spot checks found no exception."
)
_FALLBACK = "The estimator could not be fitted on these few rows, so the model predicts their commonest label."
_CAPPED = "Picking stopped at max_picks={}. d also counts the other rows that are still misclassified: {}."
_WORSE = (
    "This model is much worse on these data than an ordinary fit: it errs on {} of the {} rows, and the estimator "
    'fitted on all of them errs on {}. Try method="holdout".'
)
# Much worse is a quarter more errors, unless the difference is only a few rows or a small share of them.
_MUCH_WORSE, _FEW_ERRORS, _SMALL_SHARE = 1.25, 5, 0.01
_ALWAYS_AUDITED = 8
# After so many failed fits in a row, find out whether the estimator can be fitted at all.
_PATIENCE = 50


def pick(template: Any, table: Table, labels: Any, progress: bool | None, max_picks: object = None) -> Evidence:
    """Pick the worst row and refit, until every other row is right.

    Campi and Garatti's bound needs two things. Dropping rows that were not picked must change nothing: each model
    depends on the picked rows alone, and each pick is first in an order that this model puts on values. And a new row
    that the last model gets wrong must change the picks: it does, as the loop could not stop with it left over. So a
    copy of a picked row is a row like any other, and is picked too while it is wrong.

    If a cap stops the loop, the rows that are still wrong count as picks in the bound. Both things survive: the other
    rows still change nothing, and a new wrong row is either picked or left among those that count.
    """
    cap = None if max_picks is None else read_count(max_picks, "max_picks")
    sample = _sort(template, table, labels, "pick")
    rebuild = Rebuilder(template, sample)
    picked = np.zeros(len(sample), dtype=bool)
    worst: int | None = 0  # With no rows there is no model, and every row is equally wrong.
    fits = failures = 0
    with steps("Picking rows", None, progress) as advance:
        while worst is not None:
            picked[worst] = True
            rows = np.flatnonzero(picked)
            model, fell_back = rebuild(rows)
            fits, failures = (fits, failures + 1) if fell_back else (fits + 1, 0)
            worst = _worst(model, sample, np.flatnonzero(~picked)) if len(rows) != cap else None
            if fell_back and (failures == _PATIENCE or worst is None):
                fit_all(template, sample)
            if worst is None or (not fell_back and (fits <= _ALWAYS_AUDITED or fits.bit_count() == 1)):
                rebuild.audit(model, rows, final=worst is None)
            advance()
        left = count_errors(model, sample, np.flatnonzero(~picked)) if len(rows) == cap else 0
        errors = left + count_errors(model, sample, rows)
        notes = (_FALLBACK,) * fell_back + (_CAPPED.format(cap, left),) * bool(left)
        notes += _against_ordinary_fit(template, sample, errors)
    counts = {"d": len(rows) + left}
    return Evidence(model, sample.origin[rows], "campi_garatti", counts, errors, (_ASSUMPTION,), notes)


def _against_ordinary_fit(template: Any, sample: Sample, errors: int) -> tuple[str, ...]:
    """A note if the model errs much more than one fitted on every row. That fit has no part in the bound."""
    slack = max(_FEW_ERRORS, len(sample) * _SMALL_SHARE)
    if errors <= slack:
        return ()
    try:
        ordinary = count_errors(fit_all(template, sample), sample, np.arange(len(sample)))
    except DomainError:  # then there is nothing to compare with
        return ()
    worse = errors - ordinary > slack and errors > _MUCH_WORSE * ordinary
    return (_WORSE.format(errors, len(sample), ordinary),) if worse else ()


def _worst(model: Any, sample: Sample, rows: Indices) -> int | None:
    """The wrong row with the lowest lead, the first by value among equals. A row the model rejects is worst of all."""
    for part, verdicts in judge_in_parts(model, sample, rows) if len(rows) else ():
        if verdicts is None:
            return int(part[0])
        if len(part) == len(rows):
            wrong = np.flatnonzero(verdicts.counts_as_wrong)
            return int(rows[wrong[verdicts.lead[wrong].argmin()]]) if len(wrong) else None
    return None


def support(template: Any, table: Table, labels: Any, progress: bool | None) -> Evidence:
    """Refit on the support vectors and count the errors on the other rows.

    The compression bound holds for all subsets at once, so the first fit may look at everything.
    """
    sample = _sort(template, table, labels, "support")
    rebuild = Rebuilder(template, sample)
    with steps("Fitting, refitting and checking", 3, progress) as advance:
        rows = _support_vectors(fit_all(template, sample), len(sample))
        advance()
        model, fell_back = rebuild(rows)
        advance()
        rebuild.audit(model, rows)
        advance()
    others = count_errors(model, sample, np.setdiff1d(np.arange(len(sample)), rows))
    errors = others + count_errors(model, sample, rows)
    counts, notes = {"d": len(rows), "k": others}, (_FALLBACK,) if fell_back else ()
    return Evidence(model, sample.origin[rows], "compression", counts, errors, (_ASSUMPTION,), notes)


def _support_vectors(model: Any, rows: int) -> Indices:
    while isinstance(model, Pipeline) or hasattr(model, "best_estimator_"):
        model = model[-1] if isinstance(model, Pipeline) else model.best_estimator_
    # Feature selectors have a support_ too, which is a mask of columns.
    found = np.asarray(getattr(model, "support_", ()))
    if found.dtype.kind not in "iu" or not len(found) or found.max() >= rows:
        raise DomainError(
            f'method="support" needs support vectors, and {type(model).__name__} has none. '
            'Use SVC or NuSVC, or method="pick".'
        )
    return np.unique(found).astype(np.intp)


def _sort(template: Any, table: Table, labels: Any, method: str) -> Sample:
    if takes_pairs(template):
        raise DomainError(
            f'method="{method}" refits on a few rows alone, but each row of a precomputed matrix holds values from all '
            'the others. Pass the features, with the kernel or metric as a name or a function, or use method="margin".'
        )
    return Sample.by_value(table, labels)
