"""What a mixed model says of its groups: how far they vary, whether they vary at all, and each one's own effect."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..data.arrays import Array
from ..solver.newton import maximize
from ..solver.quadrature import Quadrature
from ..solver.reml import Reml
from ..solver.variances import sd_limits
from .fit import Fit
from .methods.mixed import MixedMaximum
from .traits import Trait


@dataclass(frozen=True, eq=False)
class VarianceParts:
    """Of one fit with random intercepts, which is not pooled. All is on the scale of the linear predictor."""

    fit: Fit

    @property
    def _maximum(self) -> MixedMaximum:
        assert isinstance(self.fit.solved.maximum, MixedMaximum) and not self.fit.imputations
        return self.fit.solved.maximum

    @cached_property
    def _likelihood(self) -> Quadrature | Reml:
        rows, levels = self.fit.solved.problem.rows, self.fit.sampling.levels
        return (
            Quadrature(rows, levels, self._maximum.points) if self.fit.family.has(Trait.BINARY) else Reml(rows, levels)
        )

    @property
    def _unit(self) -> float:
        return self._likelihood.unit * self.fit.solved.problem.unit if isinstance(self._likelihood, Reml) else 1.0

    def limits(self) -> Array:
        """Levels by lower and upper limits of the standard deviation, from the profile likelihood.

        Where it is over ten standard errors from zero, Wald's limits on the log scale are as good, and are given.
        """
        top, zeros, critical = self._maximum.top, self._maximum.zeros, replace(self.fit.equation, df=np.inf).critical
        return np.array(
            [
                self._unit * np.array(sd_limits(self._likelihood, top, at, zeros, critical))
                for at in self._likelihood.sds
            ]
        )

    def likelihood_ratio(self) -> float:
        """Against the same model with no random intercepts."""
        if not any(self.fit.equation.sds):
            return 0.0
        if isinstance(self._likelihood, Reml):
            return max(2 * (self._maximum.value - self._likelihood.without_groups()), 0.0)
        plain = maximize(self._maximum.objective, self.fit.solved.problem.null[0])
        return max(2 * (self._maximum.value - float(plain.value[0])), 0.0)

    def effects(self) -> tuple[Array, Array]:
        """Each outermost group's likeliest intercept, and its conditional SD: `ranef(condVar = TRUE)` in R's lme4."""
        effects, errors = self._likelihood.effects(self._maximum.top.parameters)
        return effects * self.fit.solved.problem.unit, errors * self.fit.solved.problem.unit

    @cached_property
    def moves(self) -> Array:
        """Outermost groups by theta and the SDs: how far these move, to first order, if a group is counted again."""
        maximum = self._maximum
        if isinstance(self._likelihood, Reml):
            scores = self._likelihood.group_scores(maximum.top.parameters)
            return np.hstack([scores @ self.fit.solved.covariance, np.zeros((len(scores), len(self.fit.equation.sds)))])
        return np.asarray(maximum.top.scores @ maximum.top.covariance(maximum.zeros))
