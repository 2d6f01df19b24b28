"""The rows that meet the conditions, with each column that the analysis uses typed. Gaps are still there."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..data.arrays import Array
from ..data.codes import group_column
from ..data.column import Column
from ..data.doubt import Doubt
from ..data.guessed import guess_doubts
from ..data.instructions import Instructions, instructions
from ..data.names import find, matches, plain
from ..data.source import Source
from ..data.stacked import Stack, bookkeeping, stack_in, unstacked
from ..data.suspects import suspect_codes, suspect_problem
from ..data.terms import quoted
from ..data.typed import type_column
from ..data.units import split_unit
from ..data.weights import weight_by_place, weight_column
from ..errors import InputError
from ..options import Options
from ..remedy import Advice, example
from ..survey import Survey
from .copies import original_of
from .intercepts import without_intercepts
from .parse import Formula, parse
from .subset import Condition, places_in, restrict
from .surveyed import design_names, survey_of
from .tokens import tight


@dataclass(frozen=True, eq=False, kw_only=True)
class Eligible:
    """`columns` are the formula's. `roles` has any of weights, trials, cluster, inner, strata and a survey's.

    `ordered` names the columns whose levels the user listed, and `keys` tell rows apart between two models.
    """

    formula: Formula
    whole: Source
    source: Source
    columns: Mapping[str, Column]
    roles: Mapping[str, Column]
    spellings: Mapping[str, str]
    weights: str | None
    ordered: tuple[str, ...]
    rows_read: int
    conditions: tuple[Condition, ...]
    keys: pd.Index
    doubts: tuple[Doubt, ...]
    unportable: tuple[str, ...]
    survey: Survey | None
    stack: Stack | None
    stacked: Mapping[str, Column]  # the formula's columns, in all of the stack


def eligible_rows(text: str, source: Source, options: Options) -> Eligible:
    stack = stack_in(source, options, places_in(options.subset, source.names))
    source = stack.original if stack else source
    weights = weight_column(source, options)
    named = {"weights": weights, "trials": options.trials, "cluster": options.cluster, "strata": options.strata}
    named |= dict(zip(("cluster", "inner"), without_intercepts(text)[1], strict=False)) | design_names(options)
    places = {role: find(name, source.names) for role, name in named.items() if name}
    groups = {place for role, place in places.items() if role in ("cluster", "inner", "strata", "survey_strata")}
    apart = {*places.values(), *weight_by_place(source), *bookkeeping(source, options)}
    formula = parse(
        text, source.names, apart.union(matches(options.validate_by, source.names) if options.validate_by else ())
    )
    told = instructions(source, options)
    whole, unique = source, source.frame.index.is_unique
    source, conditions = restrict(source, options.subset, told, {*formula.codes(), *groups})
    source = unstacked(source, options)
    columns, unit_doubts = typed_columns(formula, source, told, options)
    stacked = typed_columns(formula, stack.whole, told, options)[0] if stack else {}
    if stack:  # typed together, so that a level is the same in every copy, but described as they were observed
        columns = {
            name: replace(original_of(own, stack, source.rows), notes=columns[name].notes)
            for name, own in stacked.items()
        }
    survey, design = survey_of(whole, options, told) if options.survey_weights else (None, {})
    met = np.searchsorted(whole.rows, source.rows) if conditions else slice(None)
    roles = {role: replace(own, values=own.values[met]) for role, own in design.items()} or {
        role: _counts(source, place, told[place], role)
        if role in ("weights", "trials")
        else group_column(source, place, told[place])
        for role, place in places.items()
    }
    read = [*columns.values(), *roles.values(), *(own for each in conditions for own in each.columns.values())]
    doubts = [*source.doubts, *guess_doubts(source, formula.places()), *unit_doubts]
    spelt = [*formula.places().items(), *((place, named[role]) for role, place in places.items())]
    return Eligible(
        formula=formula,
        whole=whole,
        source=source,
        columns=columns,
        roles=roles,
        spellings={name: source.names[place] for place, name in spelt if name},
        weights=weights,
        ordered=tuple(
            name for at, name in formula.places().items() if isinstance(told[at].levels, tuple) and told[at].levels
        ),
        rows_read=len(whole.rows),
        conditions=conditions,
        keys=source.frame.index if unique else pd.Index(np.searchsorted(whole.rows, source.rows)),
        doubts=tuple(dict.fromkeys([*doubts, *(doubt for column in read for doubt in column.doubts)])),
        unportable=tuple(column.unportable for column in read if column.unportable),
        survey=survey and survey.take(met),
        stack=stack,
        stacked=stacked,
    )


def typed_columns(
    formula: Formula, source: Source, told: Mapping[int, Instructions], options: Options
) -> tuple[dict[str, Column], list[Doubt]]:
    terms, codes = {tight(formula.code(tree)) for term in formula.terms for tree in term}, formula.codes()
    terms |= {tight(term) for term in options.further_terms}
    labels = {
        find(name, source.names): label
        for name, label in options.labels.items()
        if tight(name) not in terms or matches(name, source.names)
    }
    columns = {
        name: type_column(source, place, name, replace(told[place], label=labels.get(place), as_codes=place in codes))
        for place, name in formula.places().items()
    }
    doubts = [doubt for column in columns.values() if (doubt := _contradicted_unit(column))]
    for name in (name for doubt in doubts for name in doubt.variables):
        variable = columns[name].variable
        columns[name] = replace(columns[name], variable=replace(variable, label=split_unit(variable.label)[0]))
    return columns, doubts


def _contradicted_unit(column: Column) -> Doubt | None:
    """Excel stores 45% as 0.45, under a heading that still says %."""
    name, unit = split_unit(column.variable.label)
    if unit != "%" or column.variable.levels:
        return None
    values = column.values[~np.isnan(column.values)]
    if not len(values) or np.abs(values).max() > 1:
        return None
    return Doubt(
        code="doubtful-unit",
        variables=(column.variable.name,),
        message=f"{name} is labelled as a percentage, but no value is above 1, as if they were fractions. It is "
        "reported as stored, with no unit.",
        advice=f"If 0.45 means 45%, write I(100 * {quoted(column.variable.name)}) in the formula. If it means 0.45%, "
        f'label it "{name} (percent)".',
    )


def counts_in(source: Source, name: str, role: str, options: Options) -> Array:
    place = find(name, source.names)
    return _counts(source, place, instructions(source, options, strict=False)[place], role).values


def _counts(source: Source, place: int, told: Instructions, role: str) -> Column:
    name = source.names[place]
    column = type_column(source, place, name, told)
    if any(level.code is None for level in column.variable.levels):
        problem = column.problem or f"The option '{role}' needs a column of counts, and '{name}' holds text."
        raise InputError(problem).of_option(role)
    column = replace(column, variable=replace(column.variable, levels=()), values=column.numbers())
    # One cell of a table may well hold 99 people while the others hold few.
    codes = [code for code in suspect_codes(column) if code in column.labels or not 0 < code < 999]
    if suspect := suspect_problem(column, codes):
        raise InputError(suspect, option=role)
    wrong = (column.values < 0) | (column.values % 1 > 0)
    if wrong.any():
        at = np.argmax(wrong)
        raise InputError(
            Advice(
                f"The option '{role}' needs whole counts of people, but '{name}' is {plain(column.values[at])} in row "
                f"{source.rows[at]}. Fractional weights are survey or propensity weights, which need other standard "
                "errors: pass ",
                example("survey_weights", name),
                ".",
            ),
            option=role,
        )
    return column
