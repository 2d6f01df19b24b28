"""The imputed values themselves: beside the observed ones, and stacked for another program."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..data.arrays import Array
from ..data.names import find, plain
from ..errors import InputError
from ..formula.design import MAX_CELLS
from ..formula.sample import Sample
from ..formula.surveyed import design_names
from ..options import Options
from .characteristic import is_two_valued

NUMBER_COLUMN = "Imputation_"
PERCENTILES = {"p5": 0.05, "q1": 0.25, "median": 0.5, "q3": 0.75, "p95": 0.95}


def observed_and_imputed(sample: Sample) -> pd.DataFrame:
    """Each level's `share`, or a number's percentiles. The imputed values of every imputation are taken together."""
    assert sample.imputations is not None
    filled, columns = sample.imputations.filled, sample.dataset.columns
    rows = [
        {"name": name, "label": own.variable.label, "values": which, **summary}
        for name, own in columns.items()
        if name in filled
        for which, values in (("observed", own.values[~np.isnan(own.values)]), ("imputed", filled[name].values.ravel()))
        for summary in _summaries(levels_of(sample, name), values)
    ]
    return pd.DataFrame(rows, columns=["name", "label", "values", "level", "share", *PERCENTILES])


def levels_of(sample: Sample, name: str) -> dict[float, str]:
    """By value, in order. A number has none, unless it was imputed as a category."""
    own, chains = sample.dataset.columns[name], sample.imputations.chains if sample.imputations else None
    if not own.variable.levels and (chains.methods[name] != "matching" if chains else is_two_valued(own.values)):
        return {x: plain(x) for x in np.unique(own.values[~np.isnan(own.values)]).tolist()}
    return {float(place): level.label for place, level in enumerate(own.variable.levels)}


def _summaries(levels: dict[float, str], values: Array) -> Iterator[dict[str, Any]]:
    if levels:
        counts = np.bincount(np.searchsorted(list(levels), values), minlength=len(levels))
        for level, count in zip(levels.values(), counts, strict=True):
            yield {"level": level, "share": count / len(values)}
    else:
        yield dict(zip(PERCENTILES, np.quantile(values, list(PERCENTILES.values())), strict=True))


def stacked(sample: Sample, options: Options) -> pd.DataFrame:
    """The rows analysed as observed and then in each imputation, as `complete(imp, "long", TRUE)` in R's mice."""
    assert sample.imputations is not None
    copies, size, columns = sample.imputations.count + 1, len(sample.y), sample.dataset.columns
    if copies * size * len(columns) > MAX_CELLS:
        raise InputError(
            f"{copies:,} copies of {size:,} rows by {len(columns)} columns are over the limit of {MAX_CELLS:,} cells. "
            "Use fewer imputations."
        )
    data: dict[str, Any] = {NUMBER_COLUMN: np.repeat(np.arange(copies), size)}
    for name, own in columns.items():
        values = np.tile(own.values, (copies, 1))
        if filled := sample.imputations.filled.get(name):
            values[1:, filled.rows] = filled.values
        data[name] = values.ravel()
        if labels := [level.label for level in own.variable.levels]:
            data[name] = pd.Categorical.from_codes(np.nan_to_num(data[name], nan=-1).astype(np.intp), labels)
    source = sample.eligible
    for name in filter(None, (*sample.formula.random, options.cluster, *design_names(options).values())):
        if name not in data:
            read = source.cells if name in (options.survey_weights, options.survey_population) else source.as_typed
            cells = read(find(name, source.names)).to_numpy()
            data[name] = np.tile(cells[np.searchsorted(source.rows, sample.dataset.rows)], copies)
    return pd.DataFrame(data)
