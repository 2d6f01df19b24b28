"""A survey's weighted estimates, with errors by Taylor linearization: `svyglm` in R's survey, and `svy` in Stata."""

from typing import Any

from ...data.arrays import Array
from ...errors import NotApplicable
from ...sampling import Sampling
from ..family import Family
from ..sentence import Sentence
from ..statsmodels_call import Call
from ..traits import Trait
from . import survey_syntax
from .method import Description
from .sandwich import Sandwich
from .syntax import Statements, Variables

_BINDER = (
    "Binder DA. On the variances of asymptotically normal estimators from complex surveys. Int Stat Rev 1983;51:279–92."
)


class Linearized(Sandwich):
    @staticmethod
    def suits(family: Family) -> bool:
        return family.has(Trait.SURVEY)

    @property
    def name(self) -> str:
        return "survey"

    def residual_df(self, sampling: Sampling, parameters: int | Array) -> float | Array:
        return sampling.residual_df(parameters)

    def adjusted(self, statistic: Any, df: Any, residual_df: Any) -> tuple[Any, Any]:
        """The adjusted Wald test of Korn and Graubard (1990), as in Stata and SUDAAN."""
        return statistic * (residual_df - df + 1) / residual_df, residual_df - df + 1

    def score_statistic(self, statistic: float, df: int, value: float, residual_df: float) -> tuple[float, float]:
        return self.adjusted(statistic, df, residual_df)

    def reports_statsmodels(self, sampling: Sampling) -> bool:
        return False

    def in_statsmodels(self, call: Call, sampling: Sampling) -> Any:
        raise NotApplicable("statsmodels has no errors for a survey")

    def described(self, profile: bool, separated_by: str) -> Description:
        used = "Estimates were weighted, and standard errors allowed for the design by Taylor linearization"
        return Description(
            estimation="with the survey's weights, as in R's svyglm",
            test="adjusted Wald",
            errors="Taylor-linearized",
            intervals="design-based Student's t intervals and p-values",
            limits="design-based",
            manuscript=(Sentence(used, (_BINDER,)),),
            likelihood="A survey-weighted fit has no true likelihood, so no AIC or likelihood-based R².",
        )

    def r(self, variables: Variables) -> Statements:
        return survey_syntax.r(variables)

    def stata(self, variables: Variables) -> Statements:
        return survey_syntax.stata(variables)

    def spss(self, variables: Variables) -> Statements:
        raise NotApplicable("it needs a plan file of the Complex Samples module")
