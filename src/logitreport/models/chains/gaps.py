"""Where one column needs values: in single rows, or in whole clusters."""

from dataclasses import dataclass

import numpy as np

from ...data.arrays import Array
from .table import Table

_BY_CHANCE = 0.05


@dataclass(frozen=True, eq=False, kw_only=True)
class Gaps:
    """A unit is a row, or one of the `groups` within which the column is constant. `values` has each unit's.

    `units` are those that lack one, and `rows` are their rows, of which the first are `analysed`. `owners` has the
    place in `units` of each of the rows.
    """

    name: str
    groups: Array | None
    values: Array
    units: Array
    rows: Array
    owners: Array
    analysed: int

    @property
    def of_clusters(self) -> bool:
        return self.groups is not None

    @property
    def share(self) -> float:
        return len(self.units) / len(self.values)

    def by_row(self, size: int) -> Array:
        """The owner of every row, or −1."""
        owners = np.full(size, -1)
        owners[self.rows] = self.owners
        return owners


def gaps_of(table: Table, name: str) -> Gaps:
    values, groups = table.columns[name], None
    for level in (table.clusters, table.inner):
        if groups is None and level is not None and (shared := _shared(values, level)) is not None:
            values, groups = shared, level
    unit_of = np.arange(table.size) if groups is None else groups
    units, rows = np.flatnonzero(np.isnan(values)), np.flatnonzero(np.isnan(values[unit_of]))
    return Gaps(
        name=name,
        groups=groups,
        values=values,
        units=units,
        rows=rows,
        owners=np.searchsorted(units, unit_of[rows]),
        analysed=int(np.searchsorted(rows, len(table.y))),
    )


def _shared(values: Array, clusters: Array) -> Array | None:
    """Each cluster's value, if its rows always agree, and enough clusters have several for that not to be chance."""
    known, own = ~np.isnan(values), np.full(clusters.max() + 1, np.nan)
    own[clusters[known]] = values[known]
    if (own[clusters[known]] != values[known]).any():
        return None
    counts = np.unique(own[~np.isnan(own)], return_counts=True)[1]
    agreement = np.square(counts / counts.sum()).sum()
    return own if agreement ** (known.sum() - counts.sum()) < _BY_CHANCE else None
