"""Imputations that were made elsewhere, read from their stack."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..data.arrays import Array
from ..data.column import Column
from ..data.names import plain
from ..data.stacked import Stack
from ..errors import InputError
from .imputations import Filled


def original_of(whole: Column, stack: Stack, rows: Array) -> Column:
    """A column of the whole stack, in these rows of the original data, by their numbers in the file."""
    return replace(whole, values=whole.values[stack.places[0, np.searchsorted(stack.original.rows, rows)]])


def in_copies(whole: Column, stack: Stack, rows: Array) -> Array:
    """Imputations by rows. Each must repeat what was observed, or its rows are not the same people."""
    places = stack.places[:, np.searchsorted(stack.original.rows, rows)]
    original, *_ = values = whole.values[places]
    differs = ~np.isclose(values, original, rtol=1e-6, atol=0) & ~np.isnan(original)
    if differs.any():
        copy, row = np.argwhere(differs)[0]
        raise InputError(
            f"'{whole.variable.name}' differs between row {rows[row]}, in the original data, and row "
            f"{stack.whole.rows[places[copy, row]]}, its copy in an imputation numbered by '{stack.column}'. Put the "
            "rows of each imputation in the same order, and compute any new column in all of them."
        )
    return np.asarray(values[1:])


def unfilled(wholes: Mapping[str, Column], stack: Stack, rows: Array) -> dict[str, Array]:
    """By column, the rows that some imputation leaves empty."""
    return {name: np.isnan(in_copies(whole, stack, rows).sum(axis=0)) for name, whole in wholes.items()}


def filled_from(whole: Column, observed: Column, stack: Stack, rows: Array) -> Filled:
    """The values in the gaps of `observed`, in its coding."""
    gaps, name = np.flatnonzero(np.isnan(observed.values)), observed.variable.name
    written, values = (in_copies(own, stack, rows[gaps]) for own in (whole, whole.coded_as(observed.variable)))
    if (unseen := np.isnan(values) & ~np.isnan(written)).any():
        raise InputError(
            f"The imputations give '{name}' the level {whole.variable.levels[int(written[unseen][0])].label}, which no "
            "row analysed has in the original data. Impute it as a category, or join that level to another."
        )
    distinct = np.unique(observed.values[~np.isnan(observed.values)])
    other = ~np.isin(values, distinct) & ~np.isnan(values)
    if len(distinct) == 2 and np.ptp(distinct) == 1 and other.any():
        raise InputError(
            f"'{name}' is only {plain(distinct[0])} or {plain(distinct[1])} where it was observed, but the imputations "
            f"give it {plain(values[other][0])}. Impute it as a category."
        )
    return Filled(gaps, values)
