"""A design in the form that the solver takes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..data.arrays import Array
from ..sampling import Sampling
from .basis import invert
from .layout import Layout
from .likelihood import Likelihood, Observations
from .newton import FIRST, maximize
from .several import Several


@dataclass(frozen=True, eq=False, kw_only=True)
class Problem:
    """theta = triangle × coefficients. A continuous outcome is divided by its SD, `unit`, for the solver's sake."""

    rows: Observations
    sampling: Sampling
    triangle: Array
    unit: float = 1.0

    @cached_property
    def to_coefficients(self) -> Array:
        return invert(self.triangle)

    def weighted(self, weights: Array | None) -> Observations:
        """The rows under a batch of weights, or under their own."""
        return self.rows if weights is None else replace(self.rows, weights=weights)

    @property
    def layout(self) -> Layout:
        return Layout()

    def likelihood(self, weights: Array | None = None) -> Likelihood | Several:
        return Likelihood(self.weighted(weights))

    def of_columns(self, chosen: Iterable[int]) -> list[int]:
        """The places of these columns' coefficients."""
        return self.layout.of_columns(chosen, len(self.rows.basis))

    @property
    def intercepts(self) -> Array:
        """Columns that span the thetas of the model with no predictors."""
        return np.zeros((len(self.triangle), 0)) if self.constant is None else self.constant[:, None]

    def reordered(self, order: Array | slice) -> "Problem":
        return replace(self, rows=self.rows.take(order), sampling=self.sampling.take(order))

    @cached_property
    def constant(self) -> Array | None:
        """The theta that adds 1 to every linear predictor, if the model has an intercept in any form."""
        theta: Array = self.rows.basis.sum(axis=1)
        return theta if theta @ theta > len(self.rows.y) * (1 - 1e-9) else None

    @cached_property
    def null(self) -> tuple[Array, float]:
        """theta and the log-likelihood of the model with no predictors."""
        rows = self.rows
        if self.constant is None:
            zero = np.zeros((1, len(rows.basis)))
            return zero[0], float(Likelihood(rows).evaluate(zero, FIRST)[0][0])
        mean = rows.link.forward(np.asarray(self.sampling.mean(rows.y)))
        start = mean - (0 if rows.offset is None else np.median(rows.offset))
        level = maximize(Likelihood(replace(rows, basis=np.ones((1, len(rows.y))))), np.array([start]))
        return self.constant * level.theta[0, 0], float(level.value[0])


@dataclass(frozen=True, eq=False, kw_only=True)
class CategoriesProblem(Problem):
    """An outcome of `width` + 1 categories. The triangle is that of all the coefficients, and there is an intercept."""

    form: type[Several]
    width: int

    @property
    def layout(self) -> Layout:
        return Layout(self.width, self.form.shared)

    def likelihood(self, weights: Array | None = None) -> Several:
        return self.form(self.weighted(weights), self.width)

    @property
    def intercepts(self) -> Array:
        return np.eye(len(self.triangle))[:, : self.width]

    @cached_property
    def null(self) -> tuple[Array, float]:
        rows, shares = self.rows, np.bincount(self.rows.y.astype(np.intp), self.sampling.weights)
        start = self.form.intercepts(shares / shares.sum()) - (0 if rows.offset is None else np.median(rows.offset))
        level = maximize(self.form(replace(rows, basis=rows.basis[:1]), self.width), start / rows.basis[0, 0])
        return self.intercepts @ level.theta[0], float(level.value[0])
