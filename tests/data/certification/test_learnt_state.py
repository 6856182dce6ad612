"""What survives cloning is refused or named."""

import threading
import warnings

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import BaggingClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, TargetEncoder
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import symluck as sl

RANDOM = np.random.default_rng(0)
X, COINS = RANDOM.normal(size=(60, 2)), RANDOM.integers(2, size=60)


class Store:
    def __init__(self):
        self.rows = {}


class Hoarder(ClassifierMixin, BaseEstimator):
    def __init__(self, store=None):
        self.store = store

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        for row, label in zip(X, y, strict=True):
            getattr(self.store, "rows", self.store).setdefault(row.tobytes(), label)
        return self

    def predict(self, X):
        return np.array([getattr(self.store, "rows", self.store).get(row.tobytes(), 0) for row in X])


@pytest.mark.parametrize("store", [Store, dict])
@pytest.mark.parametrize(
    "wrap",
    [lambda x: x, lambda x: make_pipeline(FunctionTransformer(), x), lambda x: BaggingClassifier(x, n_estimators=2)],
)
def test_a_fit_that_lives_on_in_a_setting_is_refused(wrap, store):
    with pytest.raises(sl.DomainError, match="Hoarder changes its setting store"):
        sl.certify(wrap(Hoarder(store()).fit(X, COINS)), X, COINS)


def test_an_unfitted_estimator_has_such_a_setting_named():
    certificate = sl.certify(Hoarder(Store()), X, COINS, delta=0.95)
    assert certificate.risk_bound > 0.4
    assert any("Hoarder.store" in text for text in certificate.assumptions)
    assert any("use delta=0.05" in note for note in certificate.notes)
    assert not any("settings hold" in text for text in sl.certify(SVC(class_weight={0: 2}), X, X[:, 0] > 0).assumptions)


@pytest.mark.parametrize(
    "estimator",
    [
        GridSearchCV(SVC(), {"kernel": ["precomputed"]}),
        GridSearchCV(make_pipeline(SVC()), [{"svc__kernel": ["rbf", "precomputed"]}]),
    ],
)
def test_a_precomputed_kernel_in_a_grid_is_refused(estimator):
    with pytest.raises(sl.DomainError, match="precomputed"):
        sl.certify(estimator, X @ X.T, COINS)


def test_a_step_that_shuffles_gives_a_certificate_or_is_named():
    categories = RANDOM.integers(6, size=(150, 2))
    try:
        outcome = sl.certify(
            make_pipeline(TargetEncoder(), DecisionTreeClassifier()), categories, categories.sum(axis=1) > 5
        ).model
    except sl.DomainError as error:
        outcome = error
    assert "TargetEncoder" in str(outcome)


def test_other_threads_still_get_their_warnings():
    raised = []

    def elsewhere():
        try:
            warnings.warn("mine", stacklevel=1)
        except UserWarning as warning:
            raised.append(warning)

    class Waiting(DecisionTreeClassifier):
        def fit(self, X, y):
            warnings.warn("from a fit", stacklevel=1)
            (thread := threading.Thread(target=elsewhere)).start()
            thread.join()
            return super().fit(X, y)

    assert sl.certify(Waiting(), X, X[:, 0] > 0).risk_bound < 1 and raised


def test_the_maximum_margin_has_the_attributes_that_it_names():
    model = sl.data.MaxMarginClassifier().fit([[2, 1], [2, -1], [-5, 0]], [1, 1, 0])
    assert model.n_support_.tolist() == [0, 2] and model.coef_ == pytest.approx(np.array([[1, 0]]))
