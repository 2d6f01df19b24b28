"""Random intercepts for a continuous outcome, by restricted maximum likelihood. statsmodels' MixedLM is too slow."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ...data.arrays import Array
from ...errors import NotApplicable
from ...sampling import Sampling
from ...solver.maximum import Maximum
from ...solver.newton import inverse
from ...solver.problem import Problem
from ...solver.reml import Reml
from ...solver.variances import climb, with_zeros
from ..equation import Equation, root_of
from ..family import Family
from ..sentence import Sentence
from ..statsmodels_call import Call
from ..traits import Trait
from . import mixed_syntax
from .method import Description, Method
from .mixed import MixedMaximum, check_between
from .syntax import Statements, Variables

_SATTERTHWAITE = (
    "Satterthwaite FE. An approximate distribution of estimates of variance components. Biometrics Bull 1946;2:110–4."
)


class RestrictedLikelihood(Method):
    """Its deviance is the sum of squares about the fixed part, so that R² is of predictions for someone new."""

    tests_by_refitting = False

    @staticmethod
    def suits(family: Family) -> bool:
        return family.has(Trait.RANDOM, Trait.CONTINUOUS)

    @property
    def name(self) -> str:
        return "reml"

    def maximum(self, problem: Problem, by_content: Callable[[], Array]) -> Maximum | None:
        check_between(problem)
        likelihood = Reml(problem.rows, problem.sampling.levels)
        top = climb(likelihood, likelihood.at(likelihood.start)) if likelihood.unit > 1e-7 else None
        if top is None:
            return None
        top, zeros = with_zeros(likelihood, top)
        theta, covariance, value = likelihood.solved(top.parameters)
        theta, objective, hessian = theta + likelihood.origin, self.objective(problem), inverse(covariance)
        return MixedMaximum(objective=objective, theta=theta, value=value, hessian=hessian, top=top, zeros=zeros)

    def residual_df(self, sampling: Sampling, parameters: int | Array) -> float | Array:
        """For a mean. A contrast has Satterthwaite's."""
        return sampling.residual_df(parameters)

    def information(self, problem: Problem, maximum: Maximum) -> Array:
        return maximum.hessian

    def completed(self, equation: Equation, problem: Problem, maximum: Maximum) -> Equation:
        assert isinstance(maximum, MixedMaximum)
        likelihood, parameters = Reml(problem.rows, problem.sampling.levels), maximum.top.parameters
        unit, root = likelihood.unit * problem.unit, root_of(inverse(maximum.hessian))
        uncertainty, whiten = root_of(maximum.top.covariance(maximum.zeros)), np.linalg.inv(root)
        slopes = np.tensordot(uncertainty.T, whiten @ likelihood.covariance_slopes(parameters) @ whiten.T, 1)
        return replace(
            equation,
            root=problem.to_coefficients @ root,
            sds=tuple((unit * parameters[:-1]).tolist()),
            sd_root=np.hstack([np.zeros((len(parameters) - 1, len(root))), unit * uncertainty[:-1]]),
            residual_sd=unit * float(np.linalg.norm([*parameters[:-1], np.exp(parameters[-1])])),
            variance_slopes=slopes,
        )

    def score(self, problem: Problem, theta: Array, maximum: Maximum) -> tuple[float, Array, Array]:
        assert isinstance(maximum, MixedMaximum)
        fitted = Reml(replace(problem.rows, basis=problem.rows.basis[: len(maximum.theta)]), problem.sampling.levels)
        wider = Reml(problem.rows, problem.sampling.levels)
        wider.unit = fitted.unit
        products = wider.products(maximum.top.parameters)[0]
        return maximum.value, products[-1, :-1] - products[:-1, :-1] @ (theta - wider.origin), products[:-1, :-1]

    def reports_statsmodels(self, sampling: Sampling) -> bool:
        return False

    def in_statsmodels(self, call: Call, sampling: Sampling) -> Any:
        from statsmodels.regression.mixed_linear_model import MixedLM

        if sampling.counted or sampling.inner is not None:
            raise NotApplicable("it is made only for one level of groups, without counts")
        return MixedLM(call.y if call.offset is None else call.y - call.offset, call.x, sampling.clusters).fit()

    def described(self, profile: bool, separated_by: str) -> Description:
        used = "The model was fitted by restricted maximum likelihood, with Satterthwaite's degrees of freedom"
        return Description(
            estimation="by restricted maximum likelihood, as in R's lmerTest",
            test="F",
            intervals="Student's t intervals and p-values on Satterthwaite's degrees of freedom",
            limits="",
            manuscript=(Sentence(used, (_SATTERTHWAITE,)),),
            likelihood="Restricted likelihoods cannot compare models with different predictors, so there is no AIC.",
        )

    def r(self, variables: Variables) -> Statements:
        return mixed_syntax.r(variables)

    def stata(self, variables: Variables) -> Statements:
        return mixed_syntax.stata(variables)

    def spss(self, variables: Variables) -> Statements:
        return mixed_syntax.spss(variables)
