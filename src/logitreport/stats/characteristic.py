"""A variable as Table 1 sees it, whether it comes from the model or from the data."""

from dataclasses import dataclass, replace

import numpy as np

from ..data.arrays import Array
from ..data.names import plain
from ..errors import InputError, clipped
from ..formula.blueprint import Predictor
from ..formula.covariate import Covariate
from ..formula.design import Design
from ..formula.expression import Expression
from ..formula.functions import MAX_LEVELS
from ..formula.sample import Sample
from .describe import places_of

MAX_GROUPS = 10


@dataclass(frozen=True, eq=False, kw_only=True)
class Characteristic:
    """`values` are numbers, or places in `levels`, with NaN for missing."""

    name: str
    label: str
    expression: Expression
    levels: tuple[str, ...]
    values: Array
    is_outcome: bool = False

    @property
    def distinct(self) -> Array:
        return np.unique(self.values[~np.isnan(self.values)])

    def as_categories(self, distinct: Array) -> "Characteristic":
        """With a level for each of its distinct values, and no other."""
        levels = tuple(self.levels[int(each)] if self.levels else plain(each) for each in distinct.tolist())
        places = np.where(np.isnan(self.values), np.nan, np.searchsorted(distinct, self.values))
        return replace(self, levels=levels, values=places)


def of_predictor(design: Design, predictor: Predictor) -> Characteristic:
    values = design.inputs[predictor.expression]
    if predictor.levels and design.sample.dataset.gaps:
        values = values.copy()
        values[~np.isnan(values)] = places_of(design.having(predictor), predictor)
    elif predictor.levels:
        values = places_of(design, predictor)
    return Characteristic(
        name=predictor.name,
        label=predictor.label,
        expression=predictor.expression,
        levels=tuple(level.label for level in predictor.levels),
        values=values,
    )


def of_outcome(sample: Sample) -> Characteristic:
    outcome = sample.outcome
    return Characteristic(
        name=outcome.name,
        label=outcome.label,
        expression=outcome.expression,
        levels=outcome.levels,
        values=sample.y,
        is_outcome=True,
    )


def is_two_valued(values: Array) -> bool:
    """Two numbers that differ by 1 are categories, as they are in a model."""
    low, high = np.nanmin(values), np.nanmax(values)
    return bool(high - low == 1 and not ((values > low) & (values < high)).any())


def of_covariate(covariate: Covariate) -> Characteristic:
    made = Characteristic(
        name=covariate.name,
        label=covariate.label,
        expression=covariate.expression,
        levels=tuple(level.label for level in covariate.levels),
        values=covariate.values,
    )
    if not (made.levels or is_two_valued(made.values)):
        return made
    distinct = made.distinct
    if len(distinct) > MAX_LEVELS:
        raise InputError(
            f"'{clipped(made.name)}' has {len(distinct):,} levels, and Table 1 lists at most {MAX_LEVELS}. Join the "
            "rare ones, or leave it out."
        )
    return made.as_categories(distinct)


def as_columns(by: Characteristic, option: str) -> Characteristic:
    distinct, name = by.distinct, clipped(by.name)
    if len(distinct) > MAX_GROUPS:
        remedy = "Join the rare ones" if by.levels else f"Group them, as in quantiles({name}, 4)"
        raise InputError(
            f"The option '{option}' names '{name}', which has {len(distinct):,} different values, and Table 1 has "
            f"room for {MAX_GROUPS} groups. {remedy}."
        )
    grouped = by.as_categories(distinct)
    if len(distinct) < 2:
        raise InputError(
            f"The option '{option}' names '{name}', which is {grouped.levels[0]} in every row analysed that has it. "
            "Name a variable with two or more values."
        )
    return grouped
