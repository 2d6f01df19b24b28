"""The rows and columns that imputation works on: the sample's, auxiliary columns, and rows that lack the outcome."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ...data.arrays import Array
from ...data.codes import group_column
from ...data.column import Column, Variable
from ...data.instructions import instructions
from ...data.names import find, is_identifier, matches
from ...data.problems import FEW
from ...data.suspects import suspect_codes, suspect_problem
from ...data.typed import type_column
from ...errors import InputError
from ...formula.design import Design
from ...formula.expression import Expression, column, columns_in, nodes
from ...formula.sample import Sample
from ...formula.surveyed import design_names, survey_of
from ...options import Options

MAX_LEVELS = 50
WEIGHT, _STRATUM = "\0weight", "\0stratum"  # no column of data has these names


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    """The analysed rows come first, and `places` has the place of each in the sample. The rest lack the outcome.

    Rows are in an order that follows from what they hold, and columns in that of their names. `points` has the values
    of each column that is imputed, and predicts others, as categories. A survey's weight and stratum are columns too,
    and its sampling units are the clusters.
    """

    columns: Mapping[str, Array]
    points: Mapping[str, Array]
    y: Array
    clusters: Array | None
    inner: Array | None
    places: Array
    auxiliary: tuple[Variable, ...]

    @property
    def size(self) -> int:
        return len(next(iter(self.columns.values())))

    def main_effect(self, name: str) -> list[Expression]:
        if name not in self.points:
            return [column(name)]
        return [("is", column(name), point) for point in self.points[name][1:].tolist()]


def model_expressions(design: Design) -> list[Expression]:
    """The analysis model's columns. An offset is one more, whose coefficient is left to the data."""
    blueprint = design.blueprint
    own = [parameter.expression for parameter in blueprint.parameters if parameter.pieces]
    return own + ([blueprint.offset.expression] if blueprint.offset else [])


def table_of(design: Design, options: Options) -> Table:
    sample, expressions = design.sample, model_expressions(design)
    only_outcome = set(columns_in(sample.outcome.expression)) - set(columns_in(*expressions))
    own = {name: each for name, each in sample.dataset.columns.items() if name not in only_outcome}
    analysed = np.searchsorted(sample.eligible.rows, sample.dataset.rows)
    auxiliary = _auxiliary(sample, analysed, options)
    groups, inner, design_columns = _sampled(sample, options)
    others = _without_outcome(sample, analysed, [groups, inner, *design_columns.values()], options)
    points = {name: at for name, each in (own | auxiliary).items() if (at := _points(each, expressions)) is not None}
    columns = {
        name: np.append(each.values, _elsewhere(each, points.get(name), sample, others, options))
        for name, each in own.items()
    }
    rows = np.append(analysed, others)
    columns |= {name: each.values[rows] for name, each in auxiliary.items()}
    columns |= {name: values[rows] for name, values in design_columns.items()}
    points |= {_STRATUM: np.unique(columns[_STRATUM])} if _STRATUM in columns else {}
    columns = {name: columns[name] for name in sorted(columns, key=lambda name: (name.casefold(), name))}
    y = np.append(sample.y, np.full(len(others), np.nan))
    order = np.lexsort((*(each[rows] for each in (inner, groups) if each is not None), *reversed(columns.values()), y))
    order = order[~np.logical_and.reduce([np.isnan(each) for each in (y, *columns.values())])[order]]
    places = order[: len(analysed)]
    return Table(
        columns={name: values[order] for name, values in columns.items()},
        points=points,
        y=y[places],
        clusters=None if groups is None else np.unique(groups[rows[order]], return_inverse=True)[1],
        inner=None if inner is None else np.unique(inner[rows[order]], return_inverse=True)[1],
        places=places,
        auxiliary=tuple(each.variable for each in auxiliary.values()),
    )


def _points(own: Column, expressions: list[Expression]) -> Array | None:
    """The values of a category. A number is one if it has two values, or the model only asks which value it has."""
    distinct, itself = np.unique(own.values[~np.isnan(own.values)]), column(own.variable.name)
    uses = [node[0] for each in expressions for node in nodes(("*", each)) if itself in node[1:]]
    return distinct if own.variable.levels or len(distinct) <= 2 or set(uses) == {"is"} else None


def _typed(sample: Sample, name: str, options: Options) -> Column:
    """On every eligible row."""
    source = sample.eligible
    place = find(name, source.names)
    label = next((label for key, label in options.labels.items() if place in matches(key, source.names)), None)
    told = replace(instructions(source, options)[place], label=label, as_codes=place in sample.formula.codes())
    return type_column(source, place, name, told)


def _sampled(sample: Sample, options: Options) -> tuple[Array | None, Array | None, dict[str, Array]]:
    """For every eligible row: its cluster, its group within that, and the columns that stand for a survey's design."""
    source = sample.eligible
    told = instructions(source, options)
    if sample.sampling.survey:
        survey = survey_of(sample.source, options, told)[0].take(np.searchsorted(sample.source.rows, source.rows))
        logs = np.log(np.where(survey.given > 0, survey.given, np.nan))
        columns = {WEIGHT: (logs - np.nanmean(logs)).round(9)}
        if 1 < len(survey.sizes) <= MAX_LEVELS:  # more are left to the units' own intercepts
            columns[_STRATUM] = survey.strata[survey.units].astype(float)
        return survey.units.astype(float) if options.cluster else None, None, columns
    places = [find(name, source.names) for name in sample.formula.random or filter(None, [options.cluster])]
    outer, inner = [*(group_column(source, place, told[place]).values for place in places), None, None][:2]
    return outer, None if inner is None else outer * (np.nanmax(inner) + 1) + inner, {}


def _without_outcome(sample: Sample, analysed: Array, needed: list[Array | None], options: Options) -> Array:
    lacking = np.zeros(len(sample.eligible.rows), dtype=bool)
    if len(analysed) < len(lacking):
        for name in columns_in(sample.outcome.expression):
            lacking |= np.isnan(_typed(sample, name, options).values)
        lacking[analysed] = False
    return np.flatnonzero(lacking & ~np.isnan(sum(each for each in needed if each is not None)))


def _elsewhere(own: Column, points: Array | None, sample: Sample, rows: Array, options: Options) -> Array:
    """A column in rows that are not analysed. Nothing has checked these, so a value unlike any analysed is a gap."""
    name, unknown = own.variable.name, np.full(len(rows), np.nan)
    if not len(rows) or len(matches(name, sample.eligible.names)) != 1:
        return unknown
    typed = _typed(sample, name, options)
    if bool(typed.variable.levels) != bool(own.variable.levels):
        return unknown
    values = typed.coded_as(own.variable).values[rows]
    within = (values >= np.nanmin(own.values)) & (values <= np.nanmax(own.values))
    return np.where(within if points is None else np.isin(values, points), values, np.nan)


def _auxiliary(sample: Sample, analysed: Array, options: Options) -> dict[str, Column]:
    """Those that the sample does not already have, on every eligible row."""
    names = sample.eligible.names
    roles = {find(name, names): "the outcome" for name in columns_in(sample.outcome.expression)}
    roles |= {
        find(name, names): "part of the design" for name in (*sample.formula.random, *design_names(options).values())
    }
    roles |= {find(options.cluster, names): "the cluster"} if options.cluster else {}
    present = {place for name in sample.dataset.columns for place in matches(name, names)}
    columns = {}
    for text in options.auxiliary:
        try:
            if (place := find(text, names)) in roles:
                raise InputError(f"'{names[place]}' is {roles[place]}, which always helps to impute. Leave it out.")
            if place not in present:
                columns[names[place]] = _checked(_typed(sample, names[place], options), analysed)
        except InputError as error:
            raise error.within("In the option 'auxiliary'", "auxiliary") from None
    return columns


def _checked(own: Column, analysed: Array) -> Column:
    name, values = own.variable.name, own.values[analysed]
    distinct = len(np.unique(values[~np.isnan(values)]))
    if distinct > FEW and (is_identifier(name) or "looks like an identifier" in (own.problem or "")):
        raise InputError(f"'{name}' looks like an identifier: it has {distinct:,} different values. Leave it out.")
    if problem := own.problem or (None if own.variable.levels else suspect_problem(own, suspect_codes(own))):
        raise InputError(problem)
    if distinct < 2:
        held = "one value" if distinct else "no value"
        raise InputError(f"'{name}' has {held} in the rows analysed, so it cannot help. Leave it out.")
    if (levels := len(own.variable.levels)) > MAX_LEVELS:
        raise InputError(f"'{name}' has {levels:,} levels; the limit is {MAX_LEVELS}. Join the rare ones.")
    if np.nanmax(np.abs(own.values)) >= 1e100:
        raise InputError(f"The values of '{name}' are too large to compute with. Rescale it.")
    return own
