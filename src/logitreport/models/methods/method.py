"""What every method has. The defaults are those of a likelihood of independent rows."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...data.arrays import Array
from ...sampling import Sampling
from ...solver.conditional import Conditional
from ...solver.likelihood import Likelihood
from ...solver.maximum import Maximum
from ...solver.newton import FIRST, Solution, inverse, maximize
from ...solver.problem import Problem
from ...solver.several import Several
from ..equation import Equation
from ..family import Family
from ..sentence import Sentence
from ..statsmodels_call import Call
from .syntax import Statements, Variables


@dataclass(frozen=True, kw_only=True)
class Description:
    """A method in a report's words. Each of the optional parts is a whole sentence.

    `intervals` stands under tables, and `limits` before "confidence intervals" in the manuscript. `variant` names a
    method that is not the usual one for its kind of model.
    """

    estimation: str
    test: str
    intervals: str
    limits: str
    subject: str = "The model"
    manuscript: tuple[Sentence, ...] = ()
    summary: str = ""
    brief: str = ""
    variant: str = ""
    convention: str = ""
    likelihood: str = ""
    errors: str = ""  # what sort of standard errors, if not the model's own


@dataclass(frozen=True)
class Method(ABC):
    """`theta` has a row for each problem of a batch, and `weights` likewise, or is None for the data's own."""

    family: Family

    penalized = False
    tests_by_refitting = True  # or else by Wald's statistic
    gains_deviance = False  # the omnibus test is the fall in deviance

    @property
    def name(self) -> str:
        return self.family.kind.estimator

    @property
    def for_separation(self) -> "Method | None":
        """The method that still has finite estimates when the data are separated."""
        return None

    # The numbers

    def objective(
        self, problem: Problem, weights: Array | None = None, subspace: Array | None = None
    ) -> Likelihood | Several | Conditional:
        return problem.likelihood(weights)

    def maximum(self, problem: Problem, by_content: Callable[[], Array]) -> Maximum | None:
        return self.maximum_from(problem, problem.null[0])

    def maximum_from(self, problem: Problem, start: Array) -> Maximum | None:
        objective = self.objective(problem)
        solution = maximize(objective, start)
        if not solution.converged[0]:
            return None
        hessian = objective.curvature(solution.theta, FIRST)[0]
        theta, value = solution.theta[0], float(solution.value[0])
        origin = start if self.family.kind.form else 0.0
        return Maximum(objective=objective, theta=theta, value=value, hessian=hessian, origin=origin)

    def separating(self, problem: Problem, used: Array | slice = slice(None)) -> Array:
        """The vectors that a direction with no finite estimate is never opposed to."""
        if isinstance(likelihood := problem.likelihood(), Several):
            return likelihood.separating(used)
        return self.family.kind.separating(problem.rows.basis[:, used], problem.rows.y[used])

    def log_likelihood(self, problem: Problem, theta: Array) -> float:
        """Without any penalty."""
        return float(problem.likelihood().evaluate(theta[None], FIRST)[0][0])

    def deviance(self, problem: Problem, maximum: Maximum) -> float:
        return -2 * self.log_likelihood(problem, maximum.theta)

    def completed(self, equation: Equation, problem: Problem, maximum: Maximum) -> Equation:
        """With whatever the method estimates beside the coefficients."""
        return equation

    def null_log_likelihood(self, problem: Problem) -> float:
        return problem.null[1]

    def selection_deviance(self, problem: Problem, weights: Array, members: Array, solution: Solution) -> Array:
        """What AIC adds twice the number of parameters to."""
        return -2 * solution.value

    def information(self, problem: Problem, maximum: Maximum) -> Array:
        """Of theta, if rows were independent and the dispersion 1."""
        if self.family.kind.link.canonical:
            return maximum.hessian
        return np.asarray(Likelihood(problem.rows).information(maximum.theta[None], FIRST)[0])

    def covariance(self, problem: Problem, maximum: Maximum) -> Array:
        return inverse(self.information(problem, maximum))

    def covariances(self, problem: Problem, weights: Array, theta: Array, members: Array, free: Array | None) -> Array:
        """Of each theta in a batch, within the subspaces that are `free`."""
        return inverse(self.objective(problem, weights).information(theta, members), free)

    def residual_df(self, sampling: Sampling, parameters: int | Array) -> float | Array:
        """The degrees of freedom of t and F, or infinity where the reference is the normal distribution."""
        return np.inf

    def adjusted(self, statistic: Any, df: Any, residual_df: Any) -> tuple[Any, Any]:
        """Wald's statistic as it is referred, and its residual degrees of freedom."""
        return statistic, residual_df

    def score(self, problem: Problem, theta: Array, maximum: Maximum) -> tuple[float, Array, Array]:
        """The objective, its gradient and the information, for more columns than the `maximum` was found with."""
        objective = self.objective(problem)
        (value,), (gradient,) = objective.evaluate(theta[None], FIRST)
        return value, gradient, objective.information(theta[None], FIRST)[0]

    def score_variance(self, problem: Problem, theta: Array, information: Array) -> Array:
        return information

    def score_statistic(self, statistic: float, df: int, value: float, residual_df: float) -> tuple[float, float]:
        """Rao's statistic as it is referred, and its residual degrees of freedom. `value` is the objective's."""
        return statistic, np.inf

    def nuisance(self, maximum: Maximum) -> dict[str, float]:
        """What was estimated beside the coefficients."""
        return {}

    # statsmodels

    def reports_statsmodels(self, sampling: Sampling) -> bool:
        kind = self.family.kind
        return not (kind.slow_in_statsmodels or (kind.form and sampling.counted))

    def in_statsmodels(self, call: Call, sampling: Sampling) -> Any:
        return self.family.kind.fit_in_statsmodels(call)

    # The words and the commands. A program with no faithful command raises NotApplicable.

    @abstractmethod
    def described(self, profile: bool, separated_by: str) -> Description: ...

    @abstractmethod
    def r(self, variables: Variables) -> Statements: ...

    @abstractmethod
    def stata(self, variables: Variables) -> Statements: ...

    @abstractmethod
    def spss(self, variables: Variables) -> Statements: ...


def by_likelihood(estimation: str, profile: bool, penalized: str = "") -> Description:
    """The words of a method with likelihood-ratio tests."""
    return Description(
        estimation=estimation,
        test=f"{penalized}likelihood-ratio",
        intervals=f"{penalized}profile-likelihood intervals with likelihood-ratio p-values"
        if profile
        else "Wald intervals and p-values",
        limits=f"{penalized}profile-likelihood" if profile else "Wald",
    )
