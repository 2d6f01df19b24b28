"""Least squares, for a continuous outcome in independent rows."""

import numpy as np

from ...data.arrays import Array
from ...sampling import Sampling
from ...solver.maximum import Maximum
from ...solver.newton import Solution
from ...solver.problem import Problem
from ..family import Family
from ..traits import Trait
from . import syntax
from .method import Description, Method
from .syntax import Statements, Variables


class LeastSquares(Method):
    tests_by_refitting = False  # Wald's F is exact

    @staticmethod
    def suits(family: Family) -> bool:
        return family.has(Trait.CONTINUOUS, Trait.LIKELIHOOD)

    def selection_deviance(self, problem: Problem, weights: Array, members: Array, solution: Solution) -> Array:
        return np.asarray(weights[members].sum(axis=1) * np.log(np.maximum(-solution.value, 1e-300)))

    def covariance(self, problem: Problem, maximum: Maximum) -> Array:
        squares = -2 * self.log_likelihood(problem, maximum.theta)
        return super().covariance(problem, maximum) * squares / self.residual_df(problem.sampling, len(maximum.theta))

    def covariances(self, problem: Problem, weights: Array, theta: Array, members: Array, free: Array | None) -> Array:
        squares = -2 * self.objective(problem, weights).evaluate(theta, members)[0]
        left = weights[members].sum(axis=1) - (theta.shape[1] if free is None else np.einsum("bii->b", free))
        return np.asarray(super().covariances(problem, weights, theta, members, free) * (squares / left)[:, None, None])

    def residual_df(self, sampling: Sampling, parameters: int | Array) -> float | Array:
        return sampling.residual_df(parameters)

    def score_statistic(self, statistic: float, df: int, value: float, residual_df: float) -> tuple[float, float]:
        """The score statistic is the sum of squares explained, so it gives the F test of the larger model."""
        return statistic / max(-2 * value - statistic, 1e-300) * (residual_df - df), residual_df - df

    def described(self, profile: bool, separated_by: str) -> Description:
        return Description(
            estimation=self.family.kind.estimation, test="F", intervals="Student's t intervals and p-values", limits=""
        )

    def r(self, variables: Variables) -> Statements:
        fit = [f"m <- lm({syntax.r_formula(variables)}, data = d)", "summary(m)", syntax.r_limits(variables, "confint")]
        return Statements(setup=syntax.r_expansion(variables), fit=fit, to_pool=[fit[0], syntax.R_COVARIANCE])

    def stata(self, variables: Variables) -> Statements:
        return Statements(fit=syntax.stata_model(variables))

    def spss(self, variables: Variables) -> Statements:
        start = f"REGRESSION /VARIABLES = m_outcome {' '.join(variables.predictors)} /STATISTICS = COEFF R ANOVA"
        end = f"{'' if variables.intercept else '/ORIGIN '}/DEPENDENT = m_outcome /METHOD = ENTER"
        return Statements(setup=syntax.spss_offset(variables), fit=syntax.spss_procedure(variables, start, "CI", end))
