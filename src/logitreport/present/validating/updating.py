"""The sentences of an update, for the report of a validation and for that of a model with `validation_data`."""

from ...stats.updating import Update
from ...stats.validation_study import ValidationStudy
from .. import numbers
from ..citations import Citations
from .tables import measures, named

_UPDATING = (
    "Steyerberg EW, Borsboom GJ, van Houwelingen HC, Eijkemans MJ, Habbema JD. Validation and updating of predictive "
    "logistic regression models: a study on sample size and shrinkage. Stat Med 2004;23:2567–86."
)
REFITTED = {"intercept": "intercept", "slope": "intercept and slope"}


def method(update: Update, where: str, citations: Citations) -> str:
    kept = "relative weights" if update.refit == "slope" else "coefficients"
    return (
        f"We then updated the model by fitting its {REFITTED[update.refit]} again to {where}, keeping the "
        f"predictors' {kept}{citations.of([_UPDATING])}."
    )


def result(study: ValidationStudy, coefficients: str = "", performance: str = "") -> str:
    """The last two are the citations of those tables."""
    if not (update := study.update):
        return ""
    sign, size = ("adding {} to", "subtracting {} from")[update.intercept < 0], abs(update.intercept)
    change = f"{sign.format(numbers.significant(size, 4))} the intercept"
    if update.refit == "slope":
        change = f"multiplying every coefficient by {numbers.significant(update.slope, 4)} and then {change}"
    name = "Root mean squared error" if study.tested.events is None else "Brier score"
    before, after = (measures(study, own)[name][0] for own in (study.tested, update.after))
    return (
        f"The model was updated by {change}{coefficients}. In the data of the update, {named(name)} was {before} "
        f"before it and {after} after it{performance}. The second figure is apparent, and so optimistic: the updated "
        "model has not been validated."
    )
