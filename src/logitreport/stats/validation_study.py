"""One model on one new data set: all that the report of a validation needs."""

from dataclasses import dataclass, replace
from functools import cached_property

from ..data.arrays import Array, Distribution
from ..data.source import Source
from ..errors import InputError, NotApplicable
from ..models.description import FEW, Description, described, development_of
from ..models.equation import Equation, Estimator
from ..options import Options
from .updating import Update, check_update, updated
from .validation import NewSample, Validation, judged, predicted_external


@dataclass(frozen=True, eq=False, kw_only=True)
class ValidationStudy:
    model: Estimator
    sample: NewSample
    tested: Validation
    options: Options
    update: Update | None = None

    @classmethod
    def of(cls, model: Estimator, source: Source, options: Options, outcome: str | None = None) -> "ValidationStudy":
        sample = predicted_external(model.equation, source, options, outcome)
        return cls(model=model, sample=sample, tested=judged(model.equation, sample, options.cutoff), options=options)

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

    def with_update(self, refit: str) -> "ValidationStudy":
        development = development_of(self.model, FEW)  # the updated model may be saved
        update = updated(self.equation, self.sample, self.tested, refit, development, self.options.cutoff)
        return replace(self, update=update)

    def as_asked(self) -> "ValidationStudy":
        """With the update that the option of that name asks for."""
        if not (refit := self.options.update):
            return self
        try:
            check_update(self.equation, refit)
            return self.with_update(refit)
        except NotApplicable as why:
            raise InputError(f"The option 'update' does not apply: {why.reason}.", option="update") from None
        except InputError as error:
            raise error.within("In the option 'update'", "update") from None
