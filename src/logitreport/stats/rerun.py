"""The exposure's effect in one more analysis. Adjustment steps, subgroups and sensitivity analyses all give these."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ..data.arrays import Array
from ..errors import InputError
from ..formula.blueprint import Parameter, Predictor
from ..formula.design import Design
from ..formula.expression import Inputs
from ..models.equation import Equation
from ..models.fit import Fit
from ..models.study import Study
from ..models.traits import Trait
from .contrasts import At
from .effect import Effect, effect_table
from .effects import comparisons, stratum_effects


@dataclass(frozen=True, eq=False, kw_only=True)
class Rerun:
    """`effects` has each comparison of the exposure, within each stratum if it interacts. It holds no rows of data."""

    name: str
    equation: Equation
    exposure: Predictor
    effects: tuple[Effect, ...]
    n: int
    events: int | None
    method: str | None
    variant: str  # the name of an unusual method
    random: tuple[str, ...] = ()  # the columns of any random intercepts

    @classmethod
    def of(cls, name: str, fit: Fit, exposure: Predictor, at: At) -> "Rerun":
        if fit.blueprint.modifiers(exposure):
            effects = [row for row in stratum_effects(fit, at) if row.term == exposure.name]
        else:
            effects = comparisons(fit, exposure, at, [{}])
        return cls(
            name=name,
            equation=fit.equation,
            exposure=exposure,
            effects=tuple(effects),
            n=int(fit.sampling.people),
            events=int(fit.sampling.counts @ fit.sample.y) if fit.family.has(Trait.BINARY) else None,
            method=fit.method.name,
            variant=fit.method.described(fit.profile, "").variant,
            random=fit.sample.formula.random,
        )

    def part(self, outcome: str | None) -> "Rerun":
        """The comparisons for one of `equation.outcomes`. They no longer name it, as their heading will."""
        own = (replace(row, outcome=None) for row in self.effects if row.outcome == outcome)
        return replace(self, effects=tuple(own)) if outcome else self

    def unknown(self, name: str) -> "Rerun":
        """The same comparisons, for an analysis that could not be fitted."""
        described = ("term", "label", "level", "points", "reference", "at", "order", "outcome")
        effects = (Effect(**{key: getattr(row, key) for key in described}) for row in self.effects)
        return replace(self, name=name, effects=tuple(effects), method=None, variant="")

    def rows(self, **more: Any) -> pd.DataFrame:
        table = effect_table(self.effects, self.equation).drop(columns=["reference", "order"])
        table.insert(0, "name", self.name)
        return table.assign(n=self.n, events=self.events, method=self.method, **more)


def stacked(tables: Iterable[pd.DataFrame]) -> pd.DataFrame | None:
    tables = list(tables)
    return pd.concat(tables, ignore_index=True) if tables else None


def exposure_for(study: Study, option: str, one_effect: bool = True) -> Predictor:
    exposure = study.exposure
    if exposure is None:
        raise InputError(f"The option '{option}' is about one predictor's effect. Name it with 'exposure' in the fit.")
    if one_effect and (modifiers := study.fit.blueprint.modifiers(exposure)):
        raise InputError(
            f"The option '{option}' needs one effect of '{exposure.name}', and the formula lets that vary with "
            f"'{modifiers[0].name}'. Leave the interaction out, and name '{modifiers[0].name}' in 'subgroups'."
        )
    return exposure


def written(fit: Fit) -> list[Parameter]:
    """The model's columns, with any that it had to drop: another model may be able to estimate them."""
    return [*fit.blueprint.parameters, *(alias.parameter for alias in fit.blueprint.aliases)]


def redesigned(
    design: Design, parameters: Sequence[Parameter], more: Inputs | None = None, rows: Array | None = None
) -> Design:
    """Other columns in the same coding. They may use `more` inputs, and only some `rows`."""
    blueprint = replace(design.blueprint, parameters=tuple(parameters), aliases=()).keeping(range(len(parameters)))
    sample, inputs = design.sample, {**design.inputs, **(more or {})}
    if rows is not None:
        sample, inputs = sample.take(rows), {expression: values[rows] for expression, values in inputs.items()}
    columns = blueprint.columns(inputs, rows=len(sample.y))
    return Design(sample=sample, blueprint=blueprint, inputs=inputs, columns=columns)
