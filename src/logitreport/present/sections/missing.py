"""Which values are missing together, and who lacks them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ...data.names import plain
from ...document import Block, Figure
from ...options import DEFAULTS
from ...phrases import joined, noun
from ...stats.missingness import Missingness
from .. import numbers, pooled
from ..context import Context
from ..plots.missing import Grid, patterns_figure
from ..table_one import Printing, printed


def grid_of(own: Missingness) -> Grid:
    headings = []
    for row in own.patterns.itertuples():
        uncounted = f"{row.rows:,} row{'s' * (row.rows != 1)}"
        count = numbers.count(row.people) if row.people > 0 else uncounted
        headings.append(count if row.missing is not None else f"Other\n{count}")
    shown = own.patterns["missing"].dropna()
    drawn = [name for name in own.labels if any(name in names for names in shown)] or list(own.labels)
    missing = np.array([[name in names for names in shown] for name in drawn])
    return Grid([own.labels[name] for name in drawn], headings, missing)


def patterns(c: Context) -> Iterator[Block]:
    if own := c.analysis.missingness:
        caption = (
            f"Patterns of missing values. Each column is a pattern, under its number of {c.unit[1]}, and a square "
            "marks a missing value."
        )
        if (others := own.patterns["patterns"].iloc[-1]) > 1:
            caption += f" The last column sums {others:,} rarer patterns."
        if len((grid := grid_of(own)).labels) < len(c.fit.sample.account.missing):
            caption += " Variables that would have no square are left out."
        yield Figure("missing patterns", caption, partial(patterns_figure, grid))


def comparison(c: Context) -> Iterator[Block]:
    if (own := c.analysis.missingness) and own.comparison:
        options = replace(DEFAULTS, describe_p="hide")
        table = printed(Printing(table=own.comparison, options=options, unit=c.unit, group_unit=c.group_unit))
        yield replace(
            table,
            name="included and excluded",
            caption="Characteristics of {} and {} {}".format(*map(str.lower, own.groups), c.unit[1]),
            spans=(),
            note=" ".join([*_who(c, own), table.note, *_doubts(c, own)]),
        )


def _who(c: Context, own: Missingness) -> Iterator[str]:
    lost, units = c.fit.sample.account.excluded.get(pooled.MISSING), c.unit[1]
    yield f"The {own.groups[1].lower()} {units} lack at least one value."
    if c.fit.imputations:
        yield "Only observed values are described."
        if lost:
            yield f"The incomplete {units} include the {lost:,} that the analysis left out."
    if c.options.holdout:
        yield f"The holdout sample is among the {own.groups[0].lower()}."
    if not own.patterns["people"].gt(0).all():
        yield "Rows that lack their count are left out."
    if c.options.survey_weights and own.comparison and own.comparison.sizes[0] < own.patterns["rows"].sum():
        yield "Rows with a weight of 0, or without their weight, stratum or unit, are left out."


def _doubts(c: Context, own: Missingness) -> Iterator[str]:
    columns = c.fit.sample.dataset.columns
    if own.doubted:
        values = (
            f"{' or '.join(map(plain, codes))} for {noun(columns[name].variable.label)}"
            for name, codes in own.doubted.items()
        )
        yield f"A value of {joined(values, 'or')} looks like a code for missing, and is counted as missing here."
