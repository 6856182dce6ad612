"""From a method's evidence to a certificate: the bound, its values, and its assumptions in plain words."""

from typing import Any

from symluck import bounds
from symluck.data._certificate import Certificate
from symluck.data._inputs import read_choice, read_labels, read_table
from symluck.data._long_runs import quietly
from symluck.data.certification._as_trained import margin
from symluck.data.certification._compressing import pick, support
from symluck.data.certification._learnt_settings import refuse_written_settings, state_assumptions
from symluck.data.certification._template import has_learnt, make_template
from symluck.engine import Bound, confidence_note
from symluck.errors import SuspectWarning, warn_caller
from symluck.numerics import format_number, read_count, read_number
from symluck.symbols import d, delta, m

_METHODS = {"pick": pick, "support": support, "margin": margin}
_SAMPLING = "The rows are independent draws from one distribution, and new data come from it too."
_THIS_MODEL = "The model used is the one in this certificate, not refitted or changed."
_FIT_IGNORED = (
    "the estimator is already fitted, and that fit is ignored: certify trains a clone on X, and the bound is for "
    "certificate.model. To bound the fitted model on a test set, count its errors k there and call "
    "symluck.bounds.test_set.evaluate(m=len(y), k=k, delta=...). To train afresh, pass sklearn.base.clone(estimator)."
)
_VACUOUS = "A bound of 1 or more says nothing: the model rests on too many of the rows."
_TRY_PICK = 'The margin bound needs tight clusters or few support vectors. Try method="pick".'


def issue(
    estimator: object, X: object, y: object, failure: object, method: object, candidates: object, progress: bool | None
) -> Certificate:
    method = read_choice(method, "method", _METHODS)
    total, tried = read_number(failure, "delta"), read_count(candidates, "candidates")
    for share in (total, total / tried):  # A bad δ is refused, in the engine's words, before any fitting.
        bounds.sparsity.evaluate(m=2, d=1, delta=share)
    template = make_template(estimator)
    table = read_table(X)
    labels = read_labels(y, table.shape[0])
    with quietly():
        refuse_written_settings(estimator, template, table, labels)
        evidence = _METHODS[method](template, table, labels, progress)
    if has_learnt(estimator):
        warn_caller(SuspectWarning(_FIT_IGNORED))

    rows, size = len(labels), evidence.counts["d"]
    bound = bounds.catalogue[evidence.bound]
    values: dict[str, Any] = {"m": rows, **evidence.counts, "delta": share}
    if size == rows and method != "pick":
        bound, values = _trivial(), {"m": rows, "d": size, "delta": share}
    risk_bound = bound.evaluate(**values)
    compressed = method != "margin" and not evidence.training_errors
    notes = (*evidence.notes, *(f"{note}." for note in [confidence_note(total)] if note))
    if risk_bound >= 1:
        notes += (_VACUOUS, _TRY_PICK) if method == "margin" else (_VACUOUS,)
    return Certificate(
        method=method,
        model=evidence.model,
        risk_bound=risk_bound,
        delta=total,
        candidates=tried,
        indices=evidence.indices,
        bound=bound,
        values=values,
        assumptions=(
            _SAMPLING,
            _chosen_beforehand(tried),
            *evidence.assumptions,
            *state_assumptions(template),
            _THIS_MODEL,
        ),
        notes=notes,
        training_errors=evidence.training_errors,
        sparsity=bounds.sparsity.evaluate(m=rows, d=size, delta=share) if compressed else None,
        quantities=evidence.quantities,
    )


def _chosen_beforehand(candidates: int) -> str:
    if candidates == 1:
        return "The features, the estimator's settings and the method were chosen before seeing these rows."
    return (
        f"The features, the estimator's settings and the method are one of {format_number(candidates)} candidates "
        "listed before seeing these rows. Each is given an equal share of delta."
    )


def _trivial() -> Bound:
    """For a model that rests on every row, where the other bounds are not defined."""
    return Bound(d / m, [d >= m, delta <= 1], name="trivial", source="No risk exceeds 1.")
