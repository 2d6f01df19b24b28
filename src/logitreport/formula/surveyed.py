"""A survey's design, read from its columns before any row is left out."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..data.arrays import Array
from ..data.codes import group_column
from ..data.column import Column
from ..data.instructions import Instructions
from ..data.names import find, plain
from ..data.source import Source
from ..data.typed import type_column
from ..errors import InputError
from ..options import Options
from ..survey import Survey

NO_WEIGHT = "a survey weight of 0"
_NUMBERS, _GROUPS = ("survey_weights", "survey_population"), ("survey_strata", "cluster")


def design_names(options: Options) -> dict[str, str]:
    """The design's columns, by the option that names each."""
    names = {option: getattr(options, option) for option in (*_NUMBERS, *_GROUPS)}
    return {option: name for option, name in names.items() if name and options.survey_weights}


def survey_of(source: Source, options: Options, told: Mapping[int, Instructions]) -> tuple[Survey, dict[str, Column]]:
    """The design, and its columns by option. A row that lacks one of them is outside it, and has NaN for a weight."""
    columns = {}
    for option, name in design_names(options).items():
        place = find(name, source.names)
        numeric = option in _NUMBERS
        columns[option] = (
            _numbers(source, place, told[place], option) if numeric else group_column(source, place, told[place])
        )
    known = ~np.logical_or.reduce([np.isnan(each.values) for each in columns.values()])
    values = {option: each.values[known] for option, each in columns.items()}
    weighted = values["survey_weights"] > 0
    if not weighted.any():
        raise InputError(f"No row has a weight above 0 in '{options.survey_weights}' and the rest of the design.")
    within = np.unique(values.get("survey_strata", 0 * weighted), return_inverse=True)[1]
    own = values.get("cluster", np.arange(len(within))).astype(np.int64)
    _, first, units = np.unique(within * (own.max() + 1) + own, return_index=True, return_inverse=True)
    df = np.count_nonzero(np.bincount(units[weighted])) - np.count_nonzero(np.bincount(within[weighted]))
    if df < 1:
        raise InputError(
            "No stratum of the survey has two sampling units, so there is nothing to estimate the errors from. Check "
            "the columns given as 'cluster' and 'survey_strata': the units lie within the strata."
        )
    every = np.zeros(len(known), dtype=np.intp)
    every[known] = units
    survey = Survey(
        given=np.where(known, columns["survey_weights"].values, np.nan),
        units=every,
        strata=within[first],
        fractions=_fractions(values.get("survey_population"), within, first, source.rows[known], options),
        df=int(df),
    )
    return survey, columns


def _numbers(source: Source, place: int, told: Instructions, option: str) -> Column:
    name = source.names[place]
    column = type_column(source, place, name, told)
    if column.problem or any(level.code is None for level in column.variable.levels):
        problem = column.problem or f"The option '{option}' needs a column of numbers, and '{name}' holds text."
        raise InputError(problem).of_option(option)
    values = column.numbers()
    if (wrong := (values < 0) | (values > 1e100)).any():
        raise InputError(
            f"The option '{option}' needs numbers of 0 or more, but '{name}' is {plain(values[np.argmax(wrong)])} in "
            f"row {source.rows[np.argmax(wrong)]}. If that is a code for missing, declare it in the option missing."
        )
    return replace(column, variable=replace(column.variable, levels=()), values=values)


def _fractions(population: Array | None, within: Array, first: Array, rows: Array, options: Options) -> Array:
    """As in R and Stata, values that are all 1 or less are the fractions themselves."""
    sampled = np.bincount(within[first])
    if population is None:
        return np.zeros(len(sampled))
    sizes, name = np.zeros(len(sampled)), options.survey_population
    sizes[within] = population
    if (differs := ~np.isclose(sizes[within], population, rtol=1e-6)).any():
        at = np.argmax(differs)
        raise InputError(
            f"The option 'survey_population' needs one value in each stratum, but '{name}' is {plain(population[at])} "
            f"in row {rows[at]} and {plain(sizes[within[at]])} elsewhere in its stratum. Check 'survey_strata'."
        )
    if sizes.max() > 1 and (short := (sizes < sampled)[within]).any():
        at = np.argmax(short)
        raise InputError(
            f"The option 'survey_population' counts the units in each stratum's population, but '{name}' is "
            f"{plain(population[at])} in row {rows[at]}, where {sampled[within[at]]:,} were sampled. Check the column."
        )
    fractions = np.asarray(sampled / sizes if sizes.max() > 1 else sizes)
    if fractions.min() >= 1:
        raise InputError(f"By '{name}' every unit was sampled, so there is no error. Leave out 'survey_population'.")
    return fractions
