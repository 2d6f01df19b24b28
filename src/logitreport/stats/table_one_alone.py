"""Table 1 of a data set, with no model to say which rows and variables it has."""

from dataclasses import dataclass

import numpy as np

from ..data.arrays import Array
from ..data.codes import group_column
from ..data.instructions import instructions
from ..data.names import find, is_identifier
from ..data.problems import FEW
from ..data.source import Source
from ..data.stacked import bookkeeping, unstacked
from ..data.weights import check_weighting, weight_by_place, weight_column
from ..errors import InputError
from ..formula.covariate import covariate
from ..formula.eligible import counts_in
from ..formula.subset import Condition, restrict
from ..formula.surveyed import design_names, survey_of
from ..formula.tokens import tight
from ..options import Options
from ..sampling import Sampling
from ..survey import Survey
from .characteristic import Characteristic, as_columns, of_covariate
from .table_one import TableOne, tabulated

MAX_VARIABLES = 500
MAX_UNASKED_LEVELS = 30
IDENTIFIER, DATES, TEXT = "an identifier", "dates or times", "free text or an identifier"


@dataclass(frozen=True, eq=False, kw_only=True)
class Described:
    """`uncounted` rows lack their cluster, count or design, or weigh 0. `left_out` has reasons, by column."""

    table: TableOne
    rows_read: int
    conditions: tuple[Condition, ...]
    uncounted: int
    weights: str | None
    survey: Survey | None
    notes: tuple[str, ...]
    left_out: dict[str, str]


def of_source(whole: Source, options: Options) -> Described:
    """The variables are those in `describe`, or else every column that can be described."""
    check_weighting(options, whole)
    for name in options.labels:
        if tight(name) not in map(tight, options.further_terms):
            find(name, whole.names)
    weights, told = weight_column(whole, options), instructions(whole, options)
    roles = {find(name, whole.names) for name in (options.cluster, options.strata, options.survey_strata) if name}
    source, conditions = restrict(whole, options.subset, told, roles)
    source = unstacked(source, options)
    sampling, kept = (
        _surveyed(whole, source, options) if options.survey_weights else _sampling(source, weights, options)
    )
    notes = dict.fromkeys(source.notes)

    def named(text: str, option: str) -> Characteristic:
        made = covariate(text, source, source.rows[kept], sampling.counts, options, option)
        notes.update(dict.fromkeys(note for column in made.columns.values() for note in column.notes))
        return of_covariate(made)

    by = as_columns(named(options.describe_by, "by"), "by") if options.describe_by else None
    roles |= {*weight_by_place(whole), *bookkeeping(whole, options), *([find(weights, whole.names)] if weights else [])}
    roles |= {find(name, whole.names) for name in design_names(options).values()}
    unasked = [
        name for at, name in enumerate(source.names) if name and at not in roles and not (by and by.name == name)
    ]
    if len(names := options.describe or unasked) > MAX_VARIABLES:
        raise InputError(f"Table 1 takes {MAX_VARIABLES} variables, not {len(names):,}. Name fewer in 'variables'.")
    variables, left_out = [], {}
    for name in names:
        if options.describe:
            variables.append(named(name, "variables"))
        elif is_identifier(name):
            left_out[name] = IDENTIFIER
        else:
            try:
                variable = named(name, "variables")
            except InputError as error:
                left_out[name] = _reason(error)
                continue
            if reason := _unfit(variable, sampling):
                left_out[name] = reason
            else:
                variables.append(variable)
    table = tabulated(variables, by, sampling, options, arms=bool(by) and options.design == "trial")
    if not table.lines:
        raise InputError("There is no variable to describe. Name one or more, other than 'by', in 'variables'.")
    return Described(
        table=table,
        rows_read=len(whole.rows),
        conditions=conditions,
        uncounted=int((~kept).sum()),
        weights=weights,
        survey=sampling.survey,
        notes=tuple(notes),
        left_out=left_out,
    )


def _sampling(source: Source, weights: str | None, options: Options) -> tuple[Sampling, Array]:
    """Of the rows that can be counted, and which those are."""
    counts = counts_in(source, weights, "weights", options) if weights else np.ones(len(source.rows))
    kept, groups = counts > 0, None
    if name := options.cluster or options.strata:
        place = find(name, source.names)
        groups = group_column(source, place, instructions(source, options)[place]).values
        kept &= ~np.isnan(groups)
    if not kept.any():
        raise InputError(
            f"No row is left to describe. Check the column '{weights or name}', which has no usable value."
        )
    sampling = Sampling(
        counts=counts, clusters=groups if options.cluster else None, sets=groups if options.strata else None
    )
    return sampling.take(np.flatnonzero(kept)), kept


def _surveyed(whole: Source, source: Source, options: Options) -> tuple[Sampling, Array]:
    """The same for a survey, whose design is read before any condition."""
    whole = unstacked(whole, options)
    survey = survey_of(whole, options, instructions(whole, options))[0].take(np.searchsorted(whole.rows, source.rows))
    if not (kept := survey.given > 0).any():
        raise InputError(f"No row that meets 'subset' has a weight above 0 in '{options.survey_weights}'. Widen it.")
    return Sampling(counts=np.ones(kept.sum()), survey=survey.take(kept)), kept


def _reason(error: InputError) -> str:
    """A few words, or else the refusal's own sentences, which say what to mend."""
    message = str(error).partition('": ')[2] or str(error)
    short = {
        "holds dates or times": DATES,
        "looks like an identifier": TEXT,
        "No row analysed has a value": "no values",
    }
    return next((reason for words, reason in short.items() if words in message), message)


def _unfit(variable: Characteristic, sampling: Sampling) -> str:
    distinct, known = variable.distinct, int((~np.isnan(variable.values)).sum())
    unrepeated = len(distinct) == known and not sampling.counted
    if len(variable.levels) > MAX_UNASKED_LEVELS:
        return f"{len(variable.levels):,} categories"
    if variable.levels:
        return TEXT if unrepeated and known > 2 else ""
    numbers_rows = unrepeated and known > FEW and (np.diff(distinct) == 1).all()
    return IDENTIFIER if numbers_rows else ""
