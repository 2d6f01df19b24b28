"""Small fits of an outcome on a linear predictor that is already known."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from ..data.arrays import Array
from ..sampling import Sampling
from ..solver.likelihood import Likelihood, Observations, Recalibration
from ..solver.newton import FIRST, inverse, maximize
from .equation import Equation
from .estimable import outcome_unit
from .family import Family
from .traits import Trait

_IDEAL = np.array([0.0, 1.0])


@dataclass(frozen=True, eq=False, kw_only=True)
class Lines:
    """The calibration line of each of many predictors, NaN where it has none, and its deviance."""

    intercepts: Array
    slopes: Array
    deviances: Array


@dataclass(frozen=True, eq=False, kw_only=True)
class Recalibrator:
    """`eta` is a linear predictor for the rows of `y`."""

    family: Family
    sampling: Sampling
    y: Array
    eta: Array

    @cached_property
    def _unit(self) -> float:
        return outcome_unit(self.family, self.y)

    @cached_property
    def _rows(self) -> Observations:
        """A constant, with the predictor as an offset."""
        return Observations(
            link=self.family.kind.link,
            basis=np.ones((1, len(self.y))),
            y=self.y / self._unit,
            weights=self.sampling.weights[None],
            offset=self.eta / self._unit,
        )

    def _objective(self, etas: Array) -> Recalibration:
        scores = etas if self._unit == 1 else etas / self._unit
        return Recalibration(self.family.kind.link, scores, self._rows.y, self.sampling.weights)

    @cached_property
    def _hessian(self) -> Array:
        return np.asarray(self._objective(self.eta[None]).curvature(_IDEAL[None], FIRST)[0])

    def lines(self, etas: Array) -> Lines:
        """For predictors that are near `eta`, as those of resamples are."""
        line = maximize(self._objective(etas), np.tile(_IDEAL, (len(etas), 1)), self._hessian, tolerance=1e-6)
        sloped = line.converged & (np.ptp(etas, axis=1) > 1e-9 * self._unit)
        intercepts, slopes = np.where(sloped[:, None], line.theta, np.nan).T
        return Lines(intercepts=intercepts * self._unit, slopes=slopes, deviances=-2 * line.value * self._unit**2)

    def null_deviances(self, weights: Array, offset: Array | None, has_constant: bool) -> Array:
        """With no predictors, under each set of weights."""
        people, start = weights.sum(axis=1), np.zeros((len(weights), 1))
        if has_constant and offset is None and self.family.has(Trait.BINARY):
            events = weights @ self.y
            share = events / people
            return np.asarray(-2 * (special.xlogy(events, share) + special.xlog1py(people - events, -share)))
        level = Likelihood(replace(self._rows, weights=weights, offset=None if offset is None else offset / self._unit))
        values = maximize(level, start).value if has_constant else level.evaluate(start, np.arange(len(weights)))[0]
        return np.asarray(-2 * values * self._unit**2)

    def intercept(self, equation: Equation) -> Array:
        """With the slope held at 1: the estimate and its limits."""
        return self._last_coefficient(self._rows, equation) * self._unit

    def slope(self, equation: Equation) -> Array:
        """The estimate and its limits, which are NaN if its fit does not converge."""
        basis = np.vstack([self._rows.basis, (self.eta - self.eta.mean()) / self._unit])
        return 1 + self._last_coefficient(replace(self._rows, basis=basis), equation)

    def _last_coefficient(self, rows: Observations, equation: Equation) -> Array:
        likelihood, size, clusters = Likelihood(rows), len(rows.basis), self.sampling.clusters
        solution = maximize(likelihood, np.zeros(size))
        if not solution.converged[0]:
            return np.full(3, np.nan)
        covariance = inverse(likelihood.information(solution.theta, FIRST))[0]
        df = self.sampling.people - size if self.family.has(Trait.CONTINUOUS) else np.inf
        if self.sampling.survey or (clusters is not None and clusters.max()):
            df = self.sampling.survey.df if self.sampling.survey else df
            scores = likelihood.scores(solution.theta[0], 0)
            covariance = covariance @ self.sampling.score_variance(rows.basis, scores) @ covariance
        elif self.family.has(Trait.CONTINUOUS):
            covariance *= max(-2 * solution.value[0], 0) / df if df else np.nan
        reach = replace(equation, df=df).critical * np.sqrt(covariance[-1, -1])
        return np.asarray(solution.theta[0, -1] + np.array([0, -reach, reach]))
