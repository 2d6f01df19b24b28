"""Ridge and lasso. models/shrunk.py makes the fit, as statsmodels' `fit_regularized` is far too slow for a path."""

from typing import Any

from ...errors import NotApplicable
from ...sampling import Sampling
from ..family import Family
from ..statsmodels_call import Call
from ..traits import Trait
from .method import Description, Method
from .syntax import Statements, Variables


class Shrinkage(Method):
    @staticmethod
    def suits(family: Family) -> bool:
        return family.penalty is not None

    @property
    def name(self) -> str:
        return str(self.family.penalty)

    def reports_statsmodels(self, sampling: Sampling) -> bool:
        return False

    def in_statsmodels(self, call: Call, sampling: Sampling) -> Any:
        raise NotApplicable("the penalized fit is logitreport's own")

    def described(self, profile: bool, separated_by: str) -> Description:
        return Description(
            estimation=f"with a {self.name} penalty, as in R's glmnet",
            test="",
            intervals="no intervals",
            limits="",
            subject="The penalized model",
        )

    def r(self, variables: Variables) -> Statements:
        v = variables
        columns = ", ".join(f"{name} = d${name}" for name in v.predictors)
        settings = [
            f"cbind({v.trials} - d$m_outcome, d$m_outcome)" if v.trials else "d$m_outcome",
            f'family = "{"binomial" if self.family.has(Trait.BINARY) else "gaussian"}"',
            *([f"weights = {v.weights}"] if v.weights else []),
            *(["offset = d$m_offset"] if v.offset else []),
            f"alpha = {int(self.name == 'lasso')}",
            "lambda = strength * c(8, 4, 2, 1)",
            "control = list(thresh = 1e-14)",
        ]
        return Statements(
            fit=[
                f"x <- cbind({columns}{', 0' if len(v.predictors) == 1 else ''})",  # glmnet needs two columns
                f"strength <- {v.strength:.10g}",
                f"m <- glmnet::glmnet(x, {', '.join(settings)})",
                "coef(m, s = strength)",
            ]
        )

    def stata(self, variables: Variables) -> Statements:
        raise NotApplicable("its penalized fits search a grid of strengths of their own")

    def spss(self, variables: Variables) -> Statements:
        raise NotApplicable("it has no built-in command for this penalized fit")
