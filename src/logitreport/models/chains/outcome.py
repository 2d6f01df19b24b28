"""The analysis model as imputation uses it: to weigh candidate values by the likelihood of the outcome."""

from collections.abc import Mapping

import numpy as np

from ...data.arrays import Array
from ...formula.design import Design
from ...formula.expression import column, columns_in
from ..family import Family
from ..kinds import KINDS
from ..traits import Trait
from .clusters import sums_by
from .columns import Columns
from .gaps import Gaps
from .likelihoods import Likelihood, Linked, Multinomial
from .possible import Possible
from .regression import Regression
from .table import WEIGHT, Table, model_expressions


def working_model(family: Family, y: Array) -> tuple[Likelihood, Array]:
    """A kind whose fitted values are not probabilities has no likelihood to weigh by, so a logistic one stands in."""
    if family.kind.form:  # an ordinal outcome too, which leaves each category its own slopes
        return Multinomial(int(y.max())), y
    if family.kind.traits >= {Trait.CONTINUOUS}:
        return Linked(family.kind.link, dispersed=True), (y - y.mean()) / y.std()
    return Linked((family.kind if Trait.LIKELIHOOD in family.kind.traits else KINDS["logistic"]).link), y


class OutcomeModel:
    """A column that the analysis model lacks is added as a main effect.

    A survey's weights matter just where effects vary with them, so each effect may (Kim and others 2006).
    """

    def __init__(
        self,
        design: Design,
        family: Family,
        possible: Possible,
        values: Mapping[str, Array],
        generator: np.random.Generator,
    ) -> None:
        table: Table = possible.table
        expressions, size = model_expressions(design), len(table.y)
        modelled = columns_in(*expressions)
        expressions += [("*", column(WEIGHT), each) for each in expressions] if WEIGHT in values else []
        expressions += [each for name in values if name not in modelled for each in table.main_effect(name)]
        self.columns, self.possible = Columns(size, expressions, values), possible
        likelihood, self.y = working_model(family, table.y)
        clusters = None if table.clusters is None else table.clusters[:size]
        self.regression = Regression(likelihood, self.columns.x, np.arange(1, len(self.columns.x)), clusters, generator)

    def draw(self) -> None:
        self.regression.draw(self.columns.x, self.y)

    def choose(self, gaps: Gaps, candidates: Array, weights: Array, generator: np.random.Generator) -> Array:
        """One of each gap's `candidates`, with a chance of exp(`weights`) times the likelihood of the gap's rows."""
        rows, owners = gaps.rows[: gaps.analysed], gaps.owners[: gaps.analysed]
        if not len(rows):
            return _pick(weights, generator)
        inputs = self.columns.inputs(gaps.name, rows) | {column(gaps.name): candidates[:, owners]}
        allowed = self.possible.allows(inputs, gaps.name)
        with np.errstate(invalid="ignore", over="ignore"):
            change = self.columns.change(gaps.name, rows, inputs, self.regression.coefficients)
        change = change if allowed.all() else np.where(allowed, change, 0)
        eta = self.regression.eta(self.columns.x, rows)[:, None] + change
        if not gaps.of_clusters:
            weights[:, : len(rows)] += self._likelihood(eta, rows, allowed)
            return _pick(weights, generator)
        units, first, members = np.unique(owners, return_index=True, return_inverse=True)
        if gaps.groups is not self.possible.table.clusters:  # an inner group has no intercept of its own here
            weights[:, units] += sums_by(members, self._likelihood(eta, rows, allowed), len(units))
            return _pick(weights, generator)
        effects = self.regression.effects
        assert effects is not None
        own = effects.clusters[rows[first]]
        mean = np.array([sums_by(members, each, len(units)) for each in change]) / effects.sizes[own]
        moved, prior = effects.yielding(mean, own)
        eta += (moved - effects.values[:, None, own])[:, :, members]
        weights[:, units] += prior + sums_by(members, self._likelihood(eta, rows, allowed), len(units))
        chosen = _pick(weights, generator)
        effects.values[:, own] = moved[:, chosen[units], np.arange(len(units))]
        return chosen

    def _likelihood(self, eta: Array, rows: Array, allowed: Array) -> Array:
        """Its floor leaves a value that is all but ruled out ahead of one that is impossible."""
        return np.where(allowed, np.fmax(self.regression.evaluate(eta, self.y[rows])[0], -1e200), -np.inf)


def _pick(weights: Array, generator: np.random.Generator) -> Array:
    """A place on the first axis, with a chance of exp(`weights`)."""
    running = np.exp(weights - weights.max(axis=0))
    for place in range(1, len(running)):  # faster than cumsum along this axis
        running[place] += running[place - 1]
    return np.asarray((running <= generator.random(running.shape[1]) * running[-1]).sum(axis=0))
