"""Generalized estimating equations with an exchangeable correlation. statsmodels' are too slow to report."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ...data.arrays import Array
from ...errors import NotApplicable
from ...sampling import Sampling
from ...solver.exchangeable import Exchangeable
from ...solver.likelihood import Likelihood
from ...solver.maximum import Maximum
from ...solver.newton import FIRST, maximize
from ...solver.problem import Problem
from ..family import EXCHANGEABLE, Family
from ..sentence import Sentence
from ..statsmodels_call import Call
from . import syntax
from .method import Description
from .sandwich import LIANG, NOT_IN_GENLIN, Sandwich
from .syntax import Statements, Variables


class Gee(Sandwich):
    corrected = False

    @staticmethod
    def suits(family: Family) -> bool:
        return family.structure is EXCHANGEABLE

    @property
    def name(self) -> str:
        return "gee"

    def objective(self, problem: Problem, weights: Array | None = None, subspace: Array | None = None) -> Exchangeable:
        return Exchangeable(problem.weighted(weights), problem.sampling)

    def maximum(self, problem: Problem, by_content: Callable[[], Array]) -> Maximum | None:
        independent = maximize(Likelihood(problem.rows), problem.null[0])
        return self.maximum_from(problem, independent.theta[0]) if independent.converged[0] else None

    def information(self, problem: Problem, maximum: Maximum) -> Array:
        return np.asarray(Likelihood(problem.rows).information(maximum.theta[None], FIRST)[0])

    def nuisance(self, maximum: Maximum) -> dict[str, float]:
        assert isinstance(maximum.objective, Exchangeable)
        return {"correlation": maximum.objective.correlation(maximum.theta)}

    def reports_statsmodels(self, sampling: Sampling) -> bool:
        return False

    def in_statsmodels(self, call: Call, sampling: Sampling) -> Any:
        from statsmodels.genmod import cov_struct
        from statsmodels.genmod.generalized_estimating_equations import GEE

        if sampling.counted:
            raise NotApplicable("statsmodels does not treat weights as counts within clusters")
        structure = cov_struct.Exchangeable()
        model = GEE(call.y, call.x, sampling.clusters, family=call.family, cov_struct=structure, offset=call.offset)
        return model.fit(start_params=call.start, ddof_scale=0)

    def described(self, profile: bool, separated_by: str) -> Description:
        used = (
            "To allow for correlation within clusters, we fitted the model by generalized estimating equations with "
            "an exchangeable working correlation and robust standard errors"
        )
        return replace(
            super().described(profile, separated_by),
            estimation="with the exchangeable correlation estimated as in R's geepack",
            manuscript=(Sentence(used, (LIANG,)),),
            convention="",
        )

    def r(self, variables: Variables) -> Statements:
        syntax.check_trials(variables, possible=False)
        model = f"{syntax.r_formula(variables)}, {self.family.kind.names.r}, data = d"
        fitting = f'm <- geepack::geeglm({model}, id = m_group, corstr = "exchangeable")'
        return Statements(
            setup=[*syntax.r_expansion(variables), f"d <- d[order({variables.group}), ]"],
            fit=[fitting, "summary(m)"],
            to_pool=[fitting, syntax.R_COVARIANCE],
        )

    def stata(self, variables: Variables) -> Statements:
        if variables.weights or variables.trials:
            raise NotApplicable("xtgee does not treat counts as rows within a cluster")
        remark = "* For G clusters, Stata's standard errors are larger by the square root of G / (G - 1)"
        options = syntax.stata_family(variables), "corr(exchangeable)", "vce(robust)"
        return Statements(setup=["xtset m_group", remark], fit=syntax.stata_command(variables, "xtgee", *options))

    def spss(self, variables: Variables) -> Statements:
        if variables.weights or variables.trials:
            raise NotApplicable(NOT_IN_GENLIN)
        repeated = f"/REPEATED SUBJECT = {variables.group} CORRTYPE = EXCHANGEABLE ADJUSTCORR = NO COVB = ROBUST"
        return Statements(fit=syntax.spss_genlin(variables, repeated))
