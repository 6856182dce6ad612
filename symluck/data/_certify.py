"""``certify``. NumPy and scikit-learn are loaded only when it is called."""

from symluck.data._certificate import Certificate


def certify(
    estimator: object,
    X: object,
    y: object,
    *,
    delta: object = 0.05,
    method: str = "pick",
    candidates: int = 1,
    progress: bool | None = None,
) -> Certificate:
    """Train a scikit-learn classifier and bound its error rate on new data, with no data held out.

    The bound holds with probability at least 1 - delta, and **only for the model in the certificate**. The estimator
    passed in is cloned and never changed; any fit it has is ignored, with a warning, and its unset seeds are 0.

    ``method="pick"`` refits on the worst misclassified row, one more at a time, until the others are all right. It
    takes any classifier or pipeline. ``"support"`` refits a support vector machine on its support vectors.
    ``"margin"`` certifies a binary ``SVC`` as trained on every row, if its kernel is fixed and it makes no error.

    If you will try G settings or methods and keep the best, list them first and pass ``candidates=G`` to each call.
    ``progress=None`` shows a bar once a run has turned out long, True at once, and False never.

    >>> import symluck as sl
    >>> from sklearn.datasets import load_digits
    >>> from sklearn.svm import SVC
    >>> X, digit = load_digits(return_X_y=True)
    >>> certificate = sl.certify(SVC(C=100, gamma=0.05), X / 16, digit == 0, delta=0.05)
    >>> certificate.risk_bound < 0.025, certificate.model.predict(X[:3] / 16).tolist()
    (True, [True, False, False])
    """
    from symluck.data.certification import issue

    return issue(estimator, X, y, delta, method, candidates, progress)


certify.__module__ = "symluck"
