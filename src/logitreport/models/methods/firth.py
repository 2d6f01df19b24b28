"""Firth's penalized likelihood, whose estimates are finite even where the data are separated."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ...data.arrays import Array
from ...errors import NotApplicable
from ...sampling import Sampling
from ...solver.likelihood import Likelihood
from ...solver.maximum import Maximum
from ...solver.newton import FIRST, Solution, maximize
from ...solver.peaks import Search
from ...solver.penalized import Penalized
from ...solver.problem import Problem
from ..sentence import Sentence
from ..statsmodels_call import Call
from ..traits import Trait
from . import syntax
from .method import Description, Method, by_likelihood
from .syntax import Statements, Variables

_SOURCES = (
    "Firth D. Bias reduction of maximum likelihood estimates. Biometrika 1993;80:27–38.",
    "Heinze G, Schemper M. A solution to the problem of separation in logistic regression. Stat Med 2002;21:2409–19.",
)


class Firth(Method):
    needs = (Trait.ODDS, Trait.LIKELIHOOD, Trait.PREDICTS)
    penalized = True

    @property
    def name(self) -> str:
        return "firth"

    def objective(self, problem: Problem, weights: Array | None = None, subspace: Array | None = None) -> Penalized:
        return Penalized(problem.weighted(weights), subspace)

    def maximum(self, problem: Problem, by_content: Callable[[], Array]) -> Maximum | None:
        objective = self.objective(problem)
        solution = maximize(objective, problem.null[0])
        if not solution.converged[0]:
            return None
        return Maximum(
            objective=objective,
            theta=solution.theta[0],
            value=float(solution.value[0]),
            hessian=objective.information(solution.theta, FIRST)[0],
            search=Search(objective, by_content),
        ).topmost()

    def selection_deviance(self, problem: Problem, weights: Array, members: Array, solution: Solution) -> Array:
        return np.asarray(-2 * Likelihood(problem.weighted(weights)).evaluate(solution.theta, members)[0])

    def reports_statsmodels(self, sampling: Sampling) -> bool:
        return False

    def in_statsmodels(self, call: Call, sampling: Sampling) -> Any:
        raise NotApplicable("statsmodels has no Firth fit")

    def described(self, profile: bool, separated_by: str) -> Description:
        how = "by Firth's penalized likelihood as in R's logistf, with standard errors from the information"
        who = f"Because the data were separated by {separated_by}, we" if separated_by else "We"
        which = "Because the data are separated, the" if separated_by else "The"
        limits = ", with penalized profile intervals" if profile else ""
        return replace(
            by_likelihood(how, profile, "penalized "),
            subject="Firth's model",
            manuscript=(Sentence(f"{who} used Firth's penalized likelihood", _SOURCES),),
            summary=f"{which} estimates are from Firth's penalized likelihood{limits}.",
            variant="Firth's penalized likelihood",
            brief="Estimates are from Firth's penalized likelihood.",
            likelihood="The likelihood is the ordinary one, at Firth's estimates.",
        )

    def r(self, variables: Variables) -> Statements:
        syntax.check_trials(variables, possible=False)
        model = f"{syntax.r_formula(variables)}, {syntax.r_data(variables)}"
        settings = f"alpha = {1 - variables.confidence:g}, pl = {str(variables.profile).upper()}"
        return Statements(fit=[f"m <- logistf::logistf({model}, {settings})", "summary(m)"])

    def stata(self, variables: Variables) -> Statements:
        raise NotApplicable("it has no built-in Firth fit, and the add-on firthlogit gives Wald intervals")

    def spss(self, variables: Variables) -> Statements:
        raise NotApplicable("it has no built-in Firth fit")
