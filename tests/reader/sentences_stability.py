"""The stability of predictions, and the advice to shrink."""

from .sentences import iff, same, says
from .sentences_findings import advice
from .sentences_methods import CITE, cites
from .sentences_study import singular, unit


def stable(r):
    return r.boot and r.boot.stability


@says(
    f"To assess stability{CITE}, we compared each ~'s prediction from the model with those from the resamples' models.",
    "manuscript:manuscript:stability",
    stable,
)
def compared(r, numbers, who):
    assert who == singular(r.unit)
    cites(r, numbers, "Riley")


@says(
    "The mean absolute difference between each ~'s <prediction|predicted ~> from the model and that from a resample's "
    "model was #< _|>@.",
    "manuscript:manuscript:stability",
    stable,
)
def moved(r, who, what, size, units, figure):
    assert who == singular(r.unit)
    assert what == ("prediction" if r.linear else f"predicted {r.risk}")
    assert units.strip() == (unit(r.outcome) if r.linear else "percentage points")
    same(size, r.boot.stability.mean_absolute_difference * (1 if r.linear else 100))
    r.cited(figure, "stability")


@says(
    "Stability of the predictions. Each vertical line is one ~, and spans the middle 95% of the predictions from the "
    "models of # bootstrap resamples. Shorter lines mean a more stable model.< Of # lines, 200 are drawn, evenly "
    "spaced in the order of their predictions.|>< The lines leave out the uncertainty of the imputed values.|>",
    "validation:stability",
    stable,
)
def drawn(r, who, resamples, thinned, imputed):
    counted = who == "row of the data"
    iff(counted, "weights" in r.o or "trials" in r.o)
    same(resamples, r.boot.used)
    iff(imputed, r.j.imputation)
    if not counted:
        assert who == singular(r.unit)
        assert len(r.boot.stability.ranges) == min(r.j.sample.n, 200)
        same(thinned.split()[1] if thinned else "200", max(r.j.sample.n, 200))


advice(
    "few-events",
    "For a prediction model, penalty='ridge' or 'lasso' limits overfitting.",
    lambda r: r.j.model.kind == "logistic" and not (r.matched or r.survey or r.random or r.aim == "association"),
)
