"""A fit as it would be if its rows were independent: what regression diagnostics are defined on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..data.arrays import Array
from ..solver.likelihood import gram, leverage
from ..solver.newton import inverse
from .equation import root_of
from .family import INDEPENDENT
from .fit import Fit
from .methods import method_for


@dataclass(frozen=True, eq=False)
class Unclustered:
    fit: Fit

    @cached_property
    def _inverse_information(self) -> Array:
        return inverse(self.fit.method.information(self.fit.solved.problem, self.fit.solved.maximum))

    @property
    def root(self) -> Array:
        """A root of the model-based covariance of the coefficients, up to the dispersion."""
        return np.asarray(self.fit.solved.problem.to_coefficients @ root_of(self._inverse_information))

    @cached_property
    def std_errors(self) -> Array:
        """Those that the same kind of model would report without clusters."""
        fit, problem = self.fit, self.fit.solved.problem
        if fit.sampling.independent:
            return fit.equation.std_errors(np.eye(len(fit.equation.coefficients)))
        method = method_for(replace(fit.family, structure=INDEPENDENT))
        apart = replace(problem, sampling=replace(problem.sampling, clusters=None, inner=None, survey=None))
        maximum = replace(fit.solved.maximum, hessian=fit.method.information(problem, fit.solved.maximum))
        return np.asarray(np.linalg.norm(problem.to_coefficients @ root_of(method.covariance(apart, maximum)), axis=1))

    def leverages(self) -> Array:
        """Of one person in each row."""
        variances = leverage(self.fit.solved.problem.rows.basis, self._inverse_information[None])[0]
        return np.asarray(np.minimum(self.fit.family.kind.link.information(self.fit.eta) * variances, 1))

    def moves(self, rows: Array) -> Array:
        """How far each coefficient moves for a unit of score in each of these rows."""
        problem = self.fit.solved.problem
        moves = problem.to_coefficients @ self._inverse_information @ problem.rows.basis[:, rows]
        return np.asarray(moves / problem.unit)

    def explained(self, values: Array) -> float:
        """The sum of squares of the values' regression on the model's columns."""
        basis, weights = self.fit.solved.problem.rows.basis, self.fit.sampling.weights
        moments = basis @ (weights * values)
        return float(moments @ np.linalg.solve(gram(basis, weights[None])[0], moments))
