"""Ridge and lasso. models/shrunk.py makes the fit, as statsmodels' `fit_regularized` is far too slow for a path."""

from typing import Any

from ...errors import NotApplicable
from ...sampling import Sampling
from ..family import Family
from ..sentence import Sentence
from ..statsmodels_call import Call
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
            test="PLACEHOLDER",
            intervals="PLACEHOLDER",
            limits="",
            manuscript=(Sentence("PLACEHOLDER"),),
        )

    def r(self, variables: Variables) -> Statements:
        raise NotApplicable("PLACEHOLDER")

    def stata(self, variables: Variables) -> Statements:
        raise NotApplicable("PLACEHOLDER")

    def spss(self, variables: Variables) -> Statements:
        raise NotApplicable("PLACEHOLDER")
