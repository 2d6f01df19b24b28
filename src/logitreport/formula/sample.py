"""The rows that are analysed, and an account of those that are not."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..data.arrays import Array
from ..data.doubt import Doubt
from ..data.source import Source
from ..data.stacked import Stack
from ..sampling import Sampling
from .blueprint import Outcome
from .imputations import Imputations
from .parse import Formula
from .subset import Condition
from .value import Dataset


@dataclass(frozen=True, eq=False, kw_only=True)
class Account:
    """What was read and left out. Counts are of rows; `people_missing` weighs them by their counts.

    `excluded` and `missing` count among the rows that meet the `conditions`.
    """

    file: str | None
    settings: Mapping[str, str | int]
    spellings: Mapping[str, str]  # each column's name in the file, where the formula may use another letter case
    rows_read: int
    missing: Mapping[str, int]
    excluded: Mapping[str, int]
    people_missing: float
    notes: tuple[str, ...]
    weights: str | None
    repeated_identifier: tuple[str, int] | None
    conditions: tuple[Condition, ...]
    eligible: pd.Index  # the keys of the rows that meet them, complete or not
    doubts: tuple[Doubt, ...]
    unportable: tuple[str, ...]  # why another program would read the file differently

    def flow(self) -> list[dict[str, str | int]]:
        """What each condition and then each other cause removed. Missing values are there even if they removed none."""
        counts = [
            *((each.text, each.excluded) for each in self.conditions),
            *{"a missing value": 0, **self.excluded}.items(),
        ]
        left = self.rows_read - np.cumsum([count for _, count in counts])
        return [
            {"reason": reason, "excluded": count, "remaining": int(rest)}
            for (reason, count), rest in zip(counts, left, strict=True)
        ]


@dataclass(frozen=True, eq=False, kw_only=True)
class Sample:
    """Each row stands for people with one outcome; a row of events out of trials becomes two.

    `source` is the table as it was read, and `eligible` its rows that meet the conditions. Further analyses use them.
    With `imputations`, the dataset is as observed, gaps and all.
    """

    formula: Formula
    dataset: Dataset
    outcome: Outcome
    y: Array
    sampling: Sampling
    keys: pd.Index  # what identifies a row between two models of the same data
    account: Account
    source: Source
    eligible: Source
    stack: Stack | None = None  # the copies of `source`, if it was imputed elsewhere
    imputations: Imputations | None = None

    @property
    def table(self) -> Source:
        """All that was read, any imputations included."""
        return self.stack.whole if self.stack else self.source

    def take(self, rows: Array, counts: Array | None = None) -> "Sample":
        """These rows in the same coding, with new counts if given."""
        columns = {name: replace(column, values=column.values[rows]) for name, column in self.dataset.columns.items()}
        sampling = self.sampling.take(rows, counts)
        dataset = replace(
            self.dataset, columns=columns, weights=sampling.counts, rows=self.dataset.rows[rows], wider=None
        )
        return replace(
            self,
            dataset=dataset,
            y=self.y[rows],
            sampling=sampling,
            keys=self.keys[rows],
            imputations=self.imputations and self.imputations.take(rows, len(self.y)),
        )

    def completed(self, number: int) -> "Sample":
        """One imputation, counted from 0, as an ordinary sample."""
        assert self.imputations is not None
        columns = dict(self.dataset.columns)
        for name, filled in self.imputations.filled.items():
            columns[name] = replace(columns[name], values=columns[name].values.copy())
            columns[name].values[filled.rows] = filled.values[number]
        return replace(self, dataset=replace(self.dataset, columns=columns, gaps=False), imputations=None)

    def narrowed(self, rows: Array, reason: str, counts: Array | None = None) -> "Sample":
        """These rows as a sample of their own: levels that they lack go, and the others are accounted for."""
        part = self.take(rows, counts)
        columns = {name: column.take(slice(None)) for name, column in part.dataset.columns.items()}
        lost = len(np.unique(self.dataset.rows)) - len(np.unique(part.dataset.rows))
        account = replace(self.account, excluded={**self.account.excluded, **({reason: lost} if lost else {})})
        return replace(part, dataset=replace(part.dataset, columns=columns), account=account)
