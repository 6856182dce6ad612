"""Rebuilding a model from a few rows, as a function of those rows and nothing else."""

from contextlib import suppress
from itertools import islice
from typing import Any

import joblib
import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import Pipeline

from symluck._text import printable
from symluck.data._inputs import Indices, Table, describe, rows_with_gaps, take
from symluck.data.certification._judging import check_row_by_row, judge, judge_in_parts, reproduces
from symluck.data.certification._sample import Sample
from symluck.data.certification._template import is_estimator, parts_of
from symluck.errors import DomainError, SymluckError

_AUDITED_PARTS = 20
_FINAL_REFITS = 3
_MIXTURES = 256
_IMPUTE = (
    " X holds nan or a missing value in row {}. If the estimator does not take those, put a SimpleImputer before it in "
    "a pipeline."
)


def _fit(template: Any, sample: Sample, rows: Indices) -> Any:
    """A fresh clone fitted on these rows, and seen to predict. Raises whatever the estimator raises."""
    model = clone(template)
    model.fit(take(sample.X, rows), sample.y[rows])
    judge(model, sample, rows[:2])
    return model


def fit_all(template: Any, sample: Sample) -> Any:
    """A fit on every row, whose failure is the caller's to hear of."""
    try:
        return _fit(template, sample, np.arange(len(sample)))
    except (MemoryError, SymluckError):
        raise
    except Exception as error:
        gaps = sample.origin[rows_with_gaps(sample.X)]
        hint = _IMPUTE.format(gaps.min()) if len(gaps) else ""
        raise DomainError(f"the estimator cannot be fitted on these data: {describe(error)}.{hint}") from error


class Rebuilder:
    """Fits a fresh clone on some rows, taken in the sample's order by value."""

    def __init__(self, template: Any, sample: Sample) -> None:
        self._template, self._sample = template, sample

    def __call__(self, rows: Indices) -> tuple[Any, bool]:
        """The model, and whether it is the fallback: the commonest label of these rows, the least if there is a tie.

        That stands in when the rows hold one class, or the estimator cannot fit them and then predict them. No other
        row has a say in it.
        """
        sample = self._sample
        if len(np.unique(sample.y[rows])) > 1:
            try:
                return _fit(self._template, sample, rows), False
            except MemoryError:
                raise
            except Exception:
                pass
        return DummyClassifier(strategy="most_frequent").fit(take(sample.X, rows), sample.y[rows]), True

    def audit(self, model: Any, rows: Indices, final: bool = True) -> None:
        """Refuse a model that a second fit on its rows does not reproduce, or that is not one fixed classifier."""
        sample = self._sample
        parts = islice(judge_in_parts(model, sample, np.arange(len(sample))), _AUDITED_PARTS)
        judged = [(part, found) for part, found in parts if found is not None]
        if not judged:
            judged = [(rows[:2], judge(model, sample, rows[:2]))]
        part, verdicts = max(judged, key=lambda pair: len(pair[0]))
        check_row_by_row(model, sample, part, verdicts)
        for _ in range(_FINAL_REFITS if final else 1):
            twin, _ = self(rows)
            same = reproduces(twin, sample, part, verdicts, np.arange(len(part)))
            if not same or not _agree_between(model, twin, take(sample.X, rows)):
                step = _random_step(self._template, take(sample.X, rows), sample.y[rows])
                raise DomainError(
                    f"the refit is not deterministic: two fits on the same {len(rows)} rows gave different models, "
                    f"from the step {step}. Give every source of randomness a random_state parameter, a seeded cv "
                    "splitter or a fixed seed, and use one thread."
                )


def _random_step(estimator: Any, table: Table, labels: Any) -> str:
    """The first step whose output differs between two fits, with the estimators inside it; or else the last step."""
    with suppress(Exception):  # then the estimator is named as a whole
        while isinstance(estimator, Pipeline):
            *transformers, estimator = (step for _, step in estimator.steps if is_estimator(step))
            for step in transformers:
                table, again = [clone(step).fit_transform(table.copy(), labels) for _ in range(2)]
                if joblib.hash(table) != joblib.hash(again):
                    estimator = step
                    break
    outer, *inner = dict.fromkeys(type(part).__name__ for part in parts_of(estimator) if is_estimator(part))
    return printable(f"{outer}, which holds {', '.join(inner)}" if inner else outer)


def _agree_between(model: Any, twin: Any, table: Table) -> bool:
    """Two models may agree on every row and differ in the gap between the classes, so try mixtures of the rows."""
    random = np.random.default_rng(0)
    left, right = (take(table, ends) for ends in random.integers(table.shape[0], size=(2, _MIXTURES)))
    weights = random.random((_MIXTURES, 1))
    try:
        if sparse.issparse(table):
            mixtures = (left.multiply(weights) + right.multiply(1 - weights)).tocsr()
        else:
            mixtures = left * weights + right * (1 - weights)
        return bool(np.array_equal(model.predict(mixtures.copy()), twin.predict(mixtures)))
    except MemoryError:
        raise
    except Exception:  # Text and categories do not mix.
        return True
