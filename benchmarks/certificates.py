"""The methods of `certify` side by side, for docs/certificates.md. Run it with OMP_NUM_THREADS=1."""

from time import process_time

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import symluck as sl

SHUFFLES = 9
METHODS = {
    "holdout": {"method": "holdout"},
    "holdout, a fifth": {"method": "holdout", "test_size": 0.2},
    "pick": {},
    "pick, at most 32": {"max_picks": 32},
}


def half_space(rows, noise):
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, 10))
    return X, (X[:, 0] > 0) ^ (random.random(rows) < noise)


def problems():
    pixels, digit = load_digits(return_X_y=True)
    machine = SVC(C=100, gamma=0.05)
    yield "digits, ten classes, SVC", machine, pixels / 16, digit
    yield "digits, 0 against the rest, SVC", machine, pixels / 16, digit == 0
    cancer = load_breast_cancer(return_X_y=True)
    yield "breast cancer, logistic", make_pipeline(StandardScaler(), LogisticRegression()), *cancer
    yield "breast cancer, tree", DecisionTreeClassifier(), *cancer
    yield "half-space, logistic", LogisticRegression(), *half_space(2000, 0)
    yield "half-space, 10% of labels wrong, logistic", LogisticRegression(), *half_space(2000, 0.1)


def main():
    for name, estimator, X, y in problems():
        print(f"{name}: {len(y)} rows")
        for label, options in METHODS.items():
            found, seconds = [], []
            for seed in range(SHUFFLES if "method" in options else 1):  # the order of the rows does not affect pick
                order = np.random.default_rng(seed).permutation(len(y))
                start = process_time()
                found.append(sl.certify(estimator, X[order], y[order], progress=False, **options))
                seconds.append(process_time() - start)
            middle = sorted(found, key=lambda certificate: certificate.risk_bound)[len(found) // 2]
            print(f"  {label:<18}{middle.risk_bound:.3f}  {np.median(seconds):6.2f} s", *middle.notes, flush=True)


if __name__ == "__main__":
    main()
