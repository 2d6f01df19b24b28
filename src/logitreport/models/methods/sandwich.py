"""The usual estimates with a robust variance: for clusters, and for a kind whose likelihood is only a working one."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...data.arrays import Array
from ...errors import NotApplicable
from ...sampling import Sampling
from ...solver.likelihood import Likelihood
from ...solver.maximum import Maximum
from ...solver.newton import FIRST, inverse
from ...solver.problem import Problem
from ...solver.several import Several
from ..family import Family
from ..sentence import Sentence
from ..statsmodels_call import Call
from ..traits import Trait
from . import category_syntax, syntax
from .method import Description, Method
from .syntax import Statements, Variables

LIANG = "Liang KY, Zeger SL. Longitudinal data analysis using generalized linear models. Biometrika 1986;73:13–22."
NOT_IN_GENLIN = "its robust errors in GENLIN use another small-sample factor and treat counts differently"


class Sandwich(Method):
    tests_by_refitting = False
    corrected = True  # for few clusters, as in R's vcovCL and Stata

    @staticmethod
    def suits(family: Family) -> bool:
        return not family.has(Trait.LIKELIHOOD)

    @property
    def uses_t(self) -> bool:
        return self.corrected and self.family.has(Trait.CONTINUOUS)

    def objective(
        self, problem: Problem, weights: Array | None = None, subspace: Array | None = None
    ) -> Likelihood | Several:
        return problem.likelihood(weights)

    def covariance(self, problem: Problem, maximum: Maximum) -> Array:
        return np.asarray(self.covariances(problem, problem.rows.weights, maximum.theta[None], FIRST, None)[0])

    def covariances(self, problem: Problem, weights: Array, theta: Array, members: Array, free: Array | None) -> Array:
        bread = inverse(self.objective(problem, weights).information(theta, members), free)
        meat = np.array([self._meat(problem, weights, own, m) for own, m in zip(theta, members, strict=True)])
        if self.uses_t and self.family.has(Trait.CLUSTERED):  # a survey has no such factor
            people = weights[members].sum(axis=1)
            left = people - (theta.shape[1] if free is None else np.einsum("bii->b", free))
            meat *= ((people - 1) / left)[:, None, None]
        return np.asarray(bread @ meat @ bread)

    def _meat(self, problem: Problem, weights: Array, theta: Array, member: int) -> Array:
        return self.objective(problem, weights).variance(theta, member, problem.sampling, self.corrected)

    def score_variance(self, problem: Problem, theta: Array, information: Array) -> Array:
        return self._meat(problem, problem.rows.weights, theta, 0)

    def residual_df(self, sampling: Sampling, parameters: int | Array) -> float | Array:
        return sampling.residual_df(parameters) if self.uses_t else np.inf

    def reports_statsmodels(self, sampling: Sampling) -> bool:
        return not (sampling.counted or self.family.kind.form)

    def in_statsmodels(self, call: Call, sampling: Sampling) -> Any:
        if sampling.counted:
            raise NotApplicable("statsmodels' robust errors do not treat weights as counts")
        variance: dict[str, Any] = {"cov_type": "HC0"}
        if sampling.clusters is not None:
            # statsmodels' own correction also has (n − 1) / (n − p), which R and Stata keep for linear models.
            count = sampling.clusters.max() + 1
            factor = {} if self.uses_t else {"use_correction": False, "scaling_factor": count / (count - 1)}
            variance = {"cov_type": "cluster", "cov_kwds": {"groups": sampling.clusters, **factor}}
        return super().in_statsmodels(replace(call, variance=variance), sampling)

    def described(self, profile: bool, separated_by: str) -> Description:
        robust = Description(
            estimation=self.family.kind.estimation,
            test="robust Wald",
            errors="robust",
            intervals="robust Wald intervals and p-values",
            limits="Wald",
            convention="The sandwich has no small-sample factor, as in R's sandwich.",
            likelihood="This model has no true likelihood, so no AIC or likelihood-based R².",
        )
        if not self.family.has(Trait.CLUSTERED):
            return robust
        used = "To allow for correlation within clusters, we used cluster-robust (sandwich) standard errors"
        reference = "Student's t" if self.uses_t else "Wald"
        return replace(
            robust,
            intervals=f"cluster-robust {reference} intervals and p-values",
            errors="cluster-robust",
            limits="" if self.uses_t else "Wald",
            manuscript=(Sentence(used, (LIANG,)),),
            convention="The sandwich has the factor G / (G − 1) for G clusters, as in Stata and R's vcovCL.",
            likelihood="With clusters there is no likelihood, so no AIC or likelihood-based R².",
        )

    def r(self, variables: Variables) -> Statements:
        if self.family.has(Trait.CATEGORIES):
            return category_syntax.r_clustered(variables)
        syntax.check_trials(variables, possible=variables.binomial)
        formula = syntax.r_formula(variables)
        model = f"lm({formula}" if self.family.has(Trait.CONTINUOUS) else f"glm({formula}, {self.family.kind.names.r}"
        variance = "vcovCL(m, cluster = d$m_group)" if variables.group else "sandwich(m)"
        fit = [f"m <- {model}, data = d)", f"v <- sandwich::{variance}", syntax.R_ERRORS]
        return Statements(setup=syntax.r_expansion(variables), fit=fit, to_pool=fit[:-1])

    def stata(self, variables: Variables) -> Statements:
        syntax.check_trials(variables, possible=variables.binomial)
        if variables.group:
            return Statements(fit=syntax.stata_model(variables, "vce(cluster m_group)"))
        remark = "* For n people, Stata's standard errors are larger by the square root of n / (n - 1)"
        return Statements(setup=[remark], fit=syntax.stata_model(variables, "vce(robust)"))

    def spss(self, variables: Variables) -> Statements:
        if self.family.has(Trait.CATEGORIES):
            raise NotApplicable("PLUM and NOMREG have no cluster-robust errors")
        if variables.group:
            raise NotApplicable(NOT_IN_GENLIN)
        syntax.check_trials(variables, possible=False)
        return Statements(fit=syntax.spss_genlin(variables, "COVB = ROBUST"))
