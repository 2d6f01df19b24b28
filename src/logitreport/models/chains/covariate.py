"""The model of one incomplete column given the other predictors, which proposes values for the outcome to weigh."""

import numpy as np

from ...data.arrays import Array
from ..kinds import KINDS
from .clusters import sums_by
from .columns import Columns
from .donors import Donors
from .gaps import Gaps
from .likelihoods import Linked, Multinomial
from .outcome import OutcomeModel
from .regression import Regression
from .table import Table

_DONORS = 7  # in a round
_MOST_ROUNDS = 8


class CovariateModel:
    """It is fitted to the completed data: where gaps depend on the outcome, the observed rows alone would mislead."""

    def __init__(self, gaps: Gaps, table: Table, columns: Columns, generator: np.random.Generator) -> None:
        self.gaps, self.columns, self.generator = gaps, columns, generator
        self.points, self.values = table.points.get(gaps.name), columns.values[gaps.name]
        self.clusters = gaps.groups
        self.examples = slice(None) if self.clusters is None else np.unique(self.clusters, return_index=True)[1]
        self.observed = np.flatnonzero(~np.isnan(gaps.values))
        self.centre, self.scale = gaps.values[self.observed].mean(), gaps.values[self.observed].std() or 1.0
        self.regression = Regression(
            Linked(KINDS["linear"].link, dispersed=True) if self.points is None else Multinomial(len(self.points) - 1),
            self._x(),
            columns.without(gaps.name),
            None if table.clusters is None or gaps.groups is table.clusters else table.clusters[self.examples],
            generator,
        )
        self.rounds, self.kept = 1, 0.0

    def draw(self) -> None:
        values = self.values[self.examples]
        y = (values - self.centre) / self.scale if self.points is None else np.searchsorted(self.points, values)
        self.regression.draw(self._x(), y)

    def fill(self, outcome: OutcomeModel, starting: bool) -> None:
        """When a chain is `starting`, the values in the gaps are arbitrary, and so are given to no other row."""
        if self.points is None:
            self._match(outcome, starting)
        else:
            eta = self.regression.eta(self._x(), self.gaps.units)
            weights = np.vstack([np.zeros(eta.shape[1]), eta])
            self._put(outcome, np.broadcast_to(self.points[:, None], weights.shape), weights)
        self.columns.refresh(self.gaps.name, self.gaps.rows)

    def tune(self) -> None:
        """Offer more donors if the outcome is so telling that few of them displace a value."""
        if self.kept**self.rounds > 0.3:
            self.rounds = min(2 * self.rounds, _MOST_ROUNDS)

    def _match(self, outcome: OutcomeModel, starting: bool) -> None:
        """The present value competes with the donors', which makes the step exact however few they are."""
        means, units = self.regression.eta(self._x())[0], self.gaps.units
        pool, offered = self.observed if starting else np.arange(len(means)), self.values[self.examples].copy()
        donors, present = Donors(means, self.regression.variance**0.5, pool, units, self.generator), offered[units]
        for turn in range(self.rounds):
            candidates = np.vstack([present, offered[donors.draw(_DONORS, self.generator)]])
            weights = np.zeros(candidates.shape)
            if starting and not turn:
                weights[0] = -1e100  # kept only where no donor's value is possible
            chosen = self._put(outcome, candidates, weights)
            present, self.kept = candidates[chosen, np.arange(len(units))], float(np.mean(chosen == 0))

    def _put(self, outcome: OutcomeModel, candidates: Array, weights: Array) -> Array:
        gaps = self.gaps
        chosen = outcome.choose(gaps, candidates, weights, self.generator)
        self.values[gaps.rows] = candidates[chosen[gaps.owners], gaps.owners]
        outcome.columns.refresh(gaps.name, gaps.rows[: gaps.analysed])
        return chosen

    def _x(self) -> Array:
        """A cluster is described by the means of its rows."""
        if self.clusters is None:
            return self.columns.x
        return np.asarray(sums_by(self.clusters, self.columns.x, len(self.gaps.values)) / np.bincount(self.clusters))
