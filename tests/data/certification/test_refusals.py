"""Whatever would void a method, or cannot be read, is refused with its reason."""

from functools import partial
from types import SimpleNamespace
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.decomposition import PCA
from sklearn.dummy import DummyClassifier
from sklearn.feature_selection import SelectFromModel
from sklearn.frozen import FrozenEstimator
from sklearn.kernel_approximation import Nystroem, RBFSampler
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler
from sklearn.svm import SVC, LinearSVC

import symluck as sl

Y = np.arange(60) % 2
X = np.random.default_rng(0).normal(size=(60, 3)) * 0.3 + 2 * Y[:, None] - 1
SCALER = StandardScaler().fit(X)
FIXED = SVC(gamma=0.5, C=100)


class Unseedable(SVC):
    noise = np.random.default_rng(0)

    def fit(self, X, y):
        return super().fit(X + 0.01 * self.noise.normal(size=X.shape), y)


class RandomThreshold(ClassifierMixin, BaseEstimator):
    """It has no scores, so only its predictions can give it away."""

    noise = np.random.default_rng(0)

    def fit(self, X, y):
        self.threshold_ = self.noise.normal()
        return self

    def predict(self, X):
        return (X[:, 0] > self.threshold_).astype(int)


def scaled_by(scaler, X):
    return scaler.transform(X)


def scaled(X):
    return np.vstack([SCALER.transform([row]) for row in X])


class Scaling:
    def __init__(self, scaler):
        self.steps = {"scale": scaler}

    def __call__(self, X):
        return self.steps["scale"].transform(X)


class ScalesFirst(SVC):
    def fit(self, X, y):
        return super().fit(scaled(X), y)


class Centroids(BaseEstimator, ClassifierMixin):
    """With its bases in this order, scikit-learn does not tag it as a classifier."""

    log: ClassVar = []

    def fit(self, X, y):
        self.log.append(self)
        self.means_ = np.array([X[y == label].mean(axis=0) for label in (0, 1)])
        return self

    def predict(self, X):
        return np.linalg.norm(X[:, None] - self.means_, axis=2).argmin(axis=1)


def altered(array, value, dtype=float):
    array = np.array(array, dtype=dtype)
    array[5] = value
    return array


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (SVC(), 'gamma="scale".*data-dependent'),
        (SVC(kernel="poly"), 'gamma="scale"'),
        (make_pipeline(StandardScaler(), FIXED), "StandardScaler step may be data-dependent"),
        (make_pipeline(make_pipeline(MinMaxScaler()), FIXED), "MinMaxScaler"),
        (make_pipeline(PCA(2), FIXED), "PCA"),
        (make_pipeline(Nystroem(), FIXED), "Nystroem"),
        (make_pipeline(RBFSampler(gamma="scale"), FIXED), "RBFSampler"),
        (make_pipeline(FunctionTransformer(lambda X: X / np.abs(X).max()), FIXED), "other rows in the batch"),
        (SVC(kernel=lambda A, B: rbf_kernel(A, B, gamma=1 / A.var())), "other rows"),
        (SVC(kernel="sigmoid", gamma=0.1), "indefinite"),
        (SVC(kernel="poly", gamma=1, coef0=-0.1), "indefinite"),
        (SVC(kernel=lambda A, B: np.tanh(A @ B.T)), "indefinite"),
        (GridSearchCV(FIXED, {"gamma": [0.1, 1]}), "candidates"),
        (LinearSVC(), "needs an SVC"),
        (Unseedable(gamma=1), "needs an SVC"),
    ],
)
def test_margin_needs_a_fixed_feature_space(estimator, message):
    with pytest.raises(sl.DomainError, match=message):
        sl.certify(estimator, X, Y, method="margin")


@pytest.mark.parametrize(
    ("estimator", "table", "labels", "message"),
    [
        (SVC(kernel="precomputed"), np.tanh(X @ X.T), Y, "indefinite"),
        (SVC(kernel="linear"), X, altered(Y, 0, int), "no training error.*makes 1 on 60.*pick"),
        (FIXED, X, np.arange(60) % 3, "two classes"),
    ],
)
def test_margin_needs_two_separated_classes_in_that_space(estimator, table, labels, message):
    with pytest.raises(sl.DomainError, match=message):
        sl.certify(estimator, table, labels, method="margin")


@pytest.mark.parametrize("method", ["pick", "support", "margin"])
@pytest.mark.parametrize(
    "estimator",
    [
        FrozenEstimator(SVC().fit(X, Y)),
        make_pipeline(FrozenEstimator(SCALER), FIXED),
        make_pipeline(FunctionTransformer(SCALER.transform), FIXED),
        make_pipeline(FunctionTransformer(lambda X: SCALER.transform(X)), FIXED),
        make_pipeline(FunctionTransformer(partial(scaled_by, SCALER)), FIXED),
        make_pipeline(FunctionTransformer(lambda X: scaled(X)), FIXED),
        make_pipeline(FunctionTransformer(lambda X, *, scaler=SCALER: scaler.transform(X)), FIXED),
        make_pipeline(FunctionTransformer(Scaling(SCALER)), FIXED),
        make_pipeline(FunctionTransformer(Scaling(SCALER).__call__), FIXED),
        ScalesFirst(),
        make_pipeline(SelectFromModel(LogisticRegression().fit(X, Y), prefit=True), FIXED),
        GridSearchCV(make_pipeline(StandardScaler(), FIXED), {"standardscaler": [FrozenEstimator(SCALER)]}),
    ],
)
def test_nothing_fitted_may_survive_cloning(estimator, method):
    with pytest.raises(sl.DomainError, match="stays fitted"):
        sl.certify(estimator, X, Y, method=method)


def test_labels_may_be_variable_width_text():
    words = np.array(["no", "yes"], dtype=np.dtypes.StringDType())[Y]
    assert sl.certify(FIXED, X, words).model.predict(X).tolist() == words.tolist()


def test_an_attribute_is_not_taken_for_the_fitted_global_of_its_name():
    constants = SimpleNamespace(SCALER=2)
    pipeline = make_pipeline(FunctionTransformer(lambda X: X / constants.SCALER), FIXED)
    assert (sl.certify(pipeline, X, Y).model.predict(X) == Y).all()


@pytest.mark.parametrize("estimator", [Centroids(), make_pipeline(StandardScaler(), Centroids())])
def test_a_classifier_without_the_tag_is_taken(estimator):
    for _ in range(2):
        assert (sl.certify(estimator, X, Y).model.predict(X) == Y).all()


@pytest.mark.parametrize("method", ["pick", "support"])
@pytest.mark.parametrize(
    ("estimator", "table", "message"),
    [
        (Unseedable(), X, "not deterministic"),
        (make_pipeline(FunctionTransformer(lambda X: X - X.mean(axis=0)), SVC()), X, "other rows in the batch"),
        (SVC(kernel="precomputed"), X @ X.T, "precomputed"),
        (GridSearchCV(SVC(), {"C": [1]}, cv=PredefinedSplit(np.arange(60) // 30)), X, "by position"),
        (SVC(C=-1), X, "cannot be fitted.*'C' parameter"),
        (SVC(), [["a", "b"]] * 60, "cannot be fitted"),
    ],
)
def test_a_refit_must_be_a_function_of_its_rows(estimator, table, message, method):
    with pytest.raises(sl.DomainError, match=message):
        sl.certify(estimator, table, Y, method=method)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"estimator": RandomThreshold()}, "not deterministic"),
        ({"estimator": DummyClassifier(strategy="uniform")}, "one fixed classifier"),
        ({"estimator": LogisticRegression(), "method": "support"}, "LogisticRegression has none"),
        ({"estimator": FixedThresholdClassifier(LogisticRegression()), "y": np.arange(60) % 3}, "cannot be fitted"),
        ({"estimator": LinearRegression()}, "classifier"),
        ({"estimator": StandardScaler()}, "classifier"),
        ({"estimator": "SVC"}, "classifier"),
        ({"estimator": SVC}, "brackets"),
        ({"X": altered(X, np.nan)}, "nan.*row 5"),
        ({"X": altered(X, np.nan), "method": "margin"}, "X holds nan.*row 5"),
        ({"X": altered(X, np.inf).tolist()}, "infinity.*row 5"),
        ({"X": sparse.csr_matrix(altered(X, np.nan))}, "nan.*row 5"),
        ({"X": pd.DataFrame({"word": altered(["a"] * 60, None, object), "number": Y})}, "missing.*row 5"),
        ({"X": pd.DataFrame(altered(X, np.nan)).astype("Float64")}, "missing.*row 5"),
        ({"X": np.ma.masked_less(X, 0)}, "masked"),
        ({"X": X[:, 0]}, "reshape"),
        ({"X": X[:, :0]}, "no columns"),
        ({"X": [[1, 2], [3]]}, "differ in length"),
        ({"X": [[10**400], [1]] * 30}, "too large"),
        ({"X": None}, "one row for each"),
        ({"X": [], "y": []}, "no rows"),
        ({"X": X[:0], "y": Y[:0]}, "no rows"),
        ({"y": Y[1:]}, "X has 60 rows and y has 59"),
        ({"y": altered(Y, np.nan)}, "y holds nan.*row 5"),
        ({"y": ["a", "b", float("nan")] * 20}, "y holds nan.*row 2"),
        ({"y": ["a", 1] * 30}, "mixes"),
        ({"y": ["cat"] * 60}, "one class only, 'cat'"),
        ({"y": X[:, 0]}, "Regression"),
        ({"y": np.c_[Y, Y]}, "one value for each row"),
        ({"delta": 95}, "delta"),
        ({"delta": 2, "candidates": 10}, "delta"),
        ({"delta": 0}, "delta"),
        ({"candidates": 0}, "candidates"),
        ({"candidates": 2.5}, "candidates"),
        ({"method": "suport"}, "Did you mean support"),
    ],
)
def test_bad_input_is_named(changes, message):
    with pytest.raises(sl.DomainError, match=message):
        sl.certify(**{"estimator": FIXED, "X": X, "y": Y, **changes})
