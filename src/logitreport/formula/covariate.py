"""A variable that need not be in the model, on rows that are already chosen. It may have gaps there."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..data.arrays import Array
from ..data.column import Column, Level
from ..data.instructions import instructions
from ..data.names import cleaned, find, matches
from ..data.source import Source
from ..data.suspects import suspect_codes, suspect_problem
from ..errors import InputError, clipped
from ..options import Options
from .bind import bind
from .eligible import typed_columns
from .expression import Expression, columns_in
from .parse import parse
from .sample import Sample
from .tokens import tight
from .value import Dataset


@dataclass(frozen=True, eq=False, kw_only=True)
class Covariate:
    """`values` are numbers, or places in `levels`, with NaN for missing. A level may have no row."""

    name: str
    label: str
    expression: Expression
    levels: tuple[Level, ...]
    points: tuple[float, ...]  # what the expression gives at each level
    values: Array
    columns: Mapping[str, Column]  # that it is made from, on every row of the source
    on_rows: Mapping[str, Column]  # and on the rows chosen

    def places_of(self, values: Array) -> Array:
        """The levels that values of the expression stand for, with NaN for any other."""
        order = np.argsort(self.points)
        places = order[np.searchsorted(np.array(self.points)[order], values).clip(max=len(order) - 1)]
        return np.where(np.array(self.points)[places] == values, places, np.nan)


def covariate_of(sample: Sample, text: str, options: Options, option: str) -> Covariate:
    """One value for each row of a sample. `option` is the one that named it."""
    return covariate(text, sample.eligible, sample.dataset.rows, sample.sampling.weights, options, option)


def covariate_within(sample: Sample, text: str, options: Options, option: str) -> Covariate:
    """In terms of the sample's own columns where it has them, so that it follows their imputed values."""
    source, dataset = sample.stack.whole if sample.stack else sample.eligible, sample.dataset
    shared = {find(name, source.names): own for name, own in dataset.columns.items()}
    return covariate(text, source, dataset.rows, dataset.weights, options, option, shared)


def covariate(
    text: str,
    source: Source,
    rows: Array,
    weights: Array,
    options: Options,
    option: str,
    shared: Mapping[int, Column] = {},
) -> Covariate:
    """`text` is a column or one factor of a formula, and `rows` are among the source's row numbers."""
    try:
        return _covariate(text, source, rows, weights, options, shared)
    except InputError as error:
        raise error.within(f"In the option '{option}', at \"{clipped(text)}\"", option) from None


def _covariate(
    text: str, source: Source, rows: Array, weights: Array, options: Options, shared: Mapping[int, Column]
) -> Covariate:
    name = f"`{text}`" if text in source.names and "`" not in text else text
    formula = parse(f"I({name}) ~ 1", source.names)
    formula.vocabulary.columns.update({at: shared[at].variable.name for at in formula.places().keys() & shared})
    tree = formula.outcome.args[0] if len(getattr(formula.outcome, "args", ())) == 1 else formula.outcome  # type: ignore[attr-defined]
    labelling = {key: label for key, label in options.labels.items() if matches(key, source.names)}
    columns = typed_columns(formula, source, instructions(source, options), replace(options, labels=labelling))[0]
    places = np.searchsorted(source.rows, rows)
    on_rows = {key: replace(each, values=each.values[places]) for key, each in columns.items()}
    on_rows |= {own.variable.name: own for own in shared.values() if own.variable.name in columns}
    known = ~np.logical_or.reduce([np.zeros(len(rows), bool), *(np.isnan(each.values) for each in on_rows.values())])
    if not known.any():
        raise InputError("No row analysed has a value of it.")
    present = {key: replace(each, values=each.values[known]) for key, each in on_rows.items()}
    present = {key: replace(each, suspect=suspect_problem(each, suspect_codes(each))) for key, each in present.items()}
    dataset = Dataset(present, weights[known], rows[known])
    value = bind(tree, formula, dataset)
    if refusal := value.problem or (None if value.levels else value.suspect):
        raise InputError(refusal)
    if value.basis:
        raise InputError("A spline has no one value. Name its column.")
    whole = value.expression[0] == "column"  # type: ignore[index]
    name = columns_in(value.expression)[0] if whole else cleaned(text).strip()
    values = np.full(len(rows), np.nan)
    values[known] = dataset.values(value.expression, name)
    labels = {tight(key): cleaned(label) for key, label in options.labels.items()}
    made = Covariate(
        name=name,
        label=value.label if whole else labels.get(tight(text), value.label),
        expression=value.expression,
        levels=value.levels,
        points=value.points,
        values=values,
        columns=columns,
        on_rows=on_rows,
    )
    return replace(made, values=made.places_of(values)) if made.levels else made
