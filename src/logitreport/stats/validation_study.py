"""One model on one new data set: all that the report of a validation needs."""

from dataclasses import dataclass, replace
from functools import cached_property

from ..data.arrays import Array, Distribution
from ..models.description import Description, described, development_of
from ..models.equation import Equation, Estimator
from ..options import Options
from .updating import Update, updated
from .validation import NewSample, Validation


@dataclass(frozen=True, eq=False, kw_only=True)
class ValidationStudy:
    model: Estimator
    sample: NewSample
    tested: Validation
    options: Options
    update: Update | None = None

    @property
    def equation(self) -> Equation:
        return self.model.equation

    @cached_property
    def old(self) -> Description | None:
        return development_of(self.model)

    @cached_property
    def new(self) -> Description:
        return described(self.equation, self.sample.y, self.sample.sampling, self.sample.inputs)

    @cached_property
    def quartiles(self) -> dict[str, Array]:
        """Of each predictor that is a quantity."""
        inputs, weights = self.sample.inputs, self.sample.sampling.weights
        measured = (each for each in self.equation.blueprint.predictors if not each.levels)
        return {
            each.name: Distribution.of(inputs[each.expression], weights).quantiles([0.25, 0.5, 0.75])
            for each in measured
        }

    def with_update(self, refit: str, development: Description | None) -> "ValidationStudy":
        update = updated(self.equation, self.sample, self.tested, refit, development, self.options.cutoff)
        return replace(self, update=update)
