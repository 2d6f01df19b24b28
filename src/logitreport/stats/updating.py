"""Recalibrate a model to new data, as R's `glm(y ~ offset(eta))` or `glm(y ~ eta)` does."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..errors import InputError, NotApplicable
from ..models.description import Description, KeptEquation, update_of
from ..models.equation import Equation
from ..models.recalibration import Recalibrator
from ..models.traits import FOR_ONE_PERSON, Trait
from .validation import Predicted, Validation, performance

REFITS = ("intercept", "slope")


@dataclass(frozen=True, eq=False, kw_only=True)
class Update:
    """The new linear predictor is `intercept` + `slope` × the old one. `after` is apparent: on the same rows."""

    refit: str
    intercept: float
    slope: float
    equation: KeptEquation
    after: Validation

    def numbers(self) -> dict[str, Any]:
        own = {name: getattr(self, name) for name in ("refit", "intercept", "slope")}
        return own | {"coefficients": self.equation.coefficients, "apparent": self.after}


def check_update(equation: Equation, refit: str) -> None:
    if not isinstance(refit, str) or refit not in REFITS:
        raise InputError(f"An update refits the 'intercept', or with 'slope' the intercept and slope; not {refit!r}.")
    equation.family.require(*FOR_ONE_PERSON)
    if equation.family.has(Trait.RANDOM):
        raise NotApplicable("a model with random intercepts cannot be updated; fit it again to the new data")
    if all(parameter.pieces for parameter in equation.blueprint.parameters):
        raise NotApplicable("the model has no intercept to update")
    if refit == "slope" and equation.blueprint.offset:
        raise NotApplicable("a new slope would rescale the offset; update the intercept alone")


def updated(
    equation: Equation, rows: Predicted, before: Validation, refit: str, development: Description | None, cutoff: float
) -> Update:
    """The result has no covariance: the old one no longer holds, and the update's own leaves out the old estimates'."""
    slope = _slope(before) if refit == "slope" else 1.0
    line = Recalibrator(family=equation.family, sampling=rows.sampling, y=rows.y, eta=slope * rows.eta)
    intercept = float(line.intercept(equation)[0])
    if not np.isfinite(intercept):
        raise InputError("The new intercept could not be fitted. Check that the predictors' units are the model's.")
    constant = np.array([not parameter.pieces for parameter in equation.blueprint.parameters])
    new = replace(
        KeptEquation.of(equation, development, "slope" if update_of(equation) == "slope" else refit),
        coefficients=slope * equation.coefficients + intercept * constant,
        root=None,
        imputations=0,
        between=None,
    )
    after = performance(new, replace(rows, eta=intercept + slope * rows.eta), cutoff)
    if equation.family.has(Trait.CONTINUOUS):
        left = max(after.n - 1 - REFITS.index(refit), 1)
        new = replace(new, residual_sd=after.prediction_error * (after.n / left) ** 0.5)
    return Update(refit=refit, intercept=intercept, slope=slope, equation=new, after=after)


def _slope(before: Validation) -> float:
    if before.no_slope:
        raise InputError(f"No slope can be fitted, as {before.no_slope}. Update the intercept alone.")
    if before.calibration_slope <= 0:
        raise InputError(
            f"The calibration slope is {before.calibration_slope:.2f}, so a new slope would reverse every effect. "
            "Check that the event and the predictors are coded as the model's were."
        )
    return before.calibration_slope
