"""An unfitted, seeded copy of the caller's estimator that carries nothing learnt from data."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import PredefinedSplit
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from symluck._text import quoted
from symluck.data._inputs import describe
from symluck.data.certification._captures import captured
from symluck.errors import DomainError

_SEED = 0


def make_template(estimator: Any) -> Any:
    """The estimator that every fit is a fresh clone of. So warm starts and a ``RandomState`` always begin alike."""
    if isinstance(estimator, type):
        raise DomainError(f"estimator must be an instance: write {estimator.__name__}() with its brackets.")
    try:
        template = clone(estimator) if _may_classify(estimator) else None
    except Exception as error:
        raise DomainError(f"scikit-learn cannot inspect and clone the estimator: {describe(error)}.") from error
    if template is None:
        raise DomainError(
            f"estimator must be a scikit-learn classifier or pipeline, got {quoted(estimator)}. "
            "A class of your own needs fit and predict, and BaseEstimator as a base."
        )
    parts = list(parts_of(template))
    originals = {id(part) for part in parts_of(estimator) if is_estimator(part)}
    for part in parts:
        _refuse_memory(part, shared=id(part) in originals)
    for part in parts:
        _seed(part)
    return template


def _may_classify(estimator: Any) -> bool:
    """A class that lists BaseEstimator before ClassifierMixin, as many do, has no type in its tags."""
    if not hasattr(estimator, "__sklearn_tags__"):
        return False
    kind = get_tags(estimator).estimator_type
    return kind == "classifier" or (kind is None and hasattr(estimator, "predict"))


def parts_of(value: Any, stop_at_estimators: bool = False) -> Iterator[Any]:
    """A value and everything among its settings, down through pipelines, grids and splitters."""
    yield value
    if is_estimator(value) and not stop_at_estimators:
        value = value.get_params(deep=False)
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.dtype == object and value.ndim):
        for item in value:
            yield from parts_of(item, stop_at_estimators)


def is_estimator(value: Any) -> bool:
    """Whether `clone` rebuilds the value from its settings. Anything else it copies as it stands."""
    return hasattr(value, "get_params") and not isinstance(value, type)


def has_learnt(value: Any) -> bool:
    """Whether an estimator, or one among its settings, has been fitted."""
    if not is_estimator(value) or not hasattr(value, "fit"):
        return False
    learnt = any(name.endswith("_") and not name.startswith("_") for name in getattr(value, "__dict__", ()))
    return learnt or any(has_learnt(part) for part in list(parts_of(value))[1:])


def _fitted_within_reach(part: Any) -> Iterator[Any]:
    """Its own settings are examined in their turn, and a class may keep a log of its instances."""
    own = {id(setting) for setting in parts_of(part)} if is_estimator(part) else set()
    for value in captured(part):
        if id(value) not in own and type(value) is not type(part) and has_learnt(value):
            yield value


def _refuse_memory(part: Any, shared: bool) -> None:
    settings = part.get_params(deep=False) if is_estimator(part) else {}
    splits = settings.get("cv")
    prefit = settings.get("prefit") is True or (isinstance(splits, str) and splits == "prefit")
    frozen = shared or prefit or isinstance(part, FrozenEstimator)
    kept = part if frozen else next(_fitted_within_reach(part), None)
    if kept is not None:
        raise DomainError(
            f"the estimator holds a {type(kept).__name__} that stays fitted when it is cloned, and may have seen these "
            "rows. Put it in the pipeline unfitted. If it was fitted on other data, transform X with it first, or for "
            "a whole classifier use symluck.certify_predictions."
        )
    if isinstance(splits, PredefinedSplit | list | tuple | np.ndarray):
        raise DomainError(
            f"the cv of {type(part).__name__} names rows by position, so it cannot be used on a subset of them. "
            "Use a number of folds or a splitter such as StratifiedKFold."
        )


def _seed(part: Any) -> None:
    if isinstance(part, dict):  # A grid of settings.
        for name, values in part.items():
            if isinstance(name, str) and name.endswith("random_state") and isinstance(values, list | tuple):
                part[name] = [_SEED if value is None else value for value in values]
    elif is_estimator(part):
        if part.get_params(deep=False).get("random_state", _SEED) is None:
            part.set_params(random_state=_SEED)
    elif _shuffles(part) and getattr(part, "random_state", _SEED) is None:
        part.random_state = _SEED


def _shuffles(splitter: Any) -> bool:
    return hasattr(splitter, "get_n_splits") and bool(getattr(splitter, "shuffle", True))


def takes_pairs(estimator: Any) -> bool:
    """Whether X is a precomputed matrix to this estimator, or to one that it wraps or searches over."""
    if isinstance(estimator, Pipeline):
        return takes_pairs(next((step for _, step in estimator.steps if is_estimator(step)), None))
    if not (is_estimator(estimator) and hasattr(estimator, "__sklearn_tags__")):
        return False
    settings = estimator.get_params(deep=False)
    inner = [part for value in settings.values() for part in parts_of(value, stop_at_estimators=True)]
    for grid in (part for part in inner if isinstance(part, Mapping) and is_estimator(settings.get("estimator"))):
        for name, choices in grid.items():
            if isinstance(choices, Iterable) and "precomputed" in (one for one in choices if isinstance(one, str)):
                with suppress(ValueError):  # the setting belongs to a step that the grid itself puts in
                    if takes_pairs(clone(settings["estimator"]).set_params(**{name: "precomputed"})):
                        return True
    return get_tags(estimator).input_tags.pairwise or any(map(takes_pairs, inner))
