"""The helpers for a survey."""

from ..stats.analysis import Analysis
from ..stats.archer_lemeshow import ArcherLemeshow
from ..stats.survey import Summary


class SurveyHelpers:
    _analysis: Analysis

    def survey(self) -> Summary:
        """The design's size, the outcome's weighted mean, the spread of the weights, and the design effects.

        >>> import logitreport as lr
        >>> design = {"survey_weights": "WTMEC2YR", "survey_strata": "SDMVSTRA", "cluster": "SDMVPSU"}
        >>> lr.fit("high_chol ~ age + sex", lr.example("nhanes"), **design).survey().df
        16
        """
        return self._analysis.survey

    def archer_lemeshow(self) -> ArcherLemeshow:
        """The test of fit that takes the place of Hosmer and Lemeshow's in a survey, with its groups.

        >>> import logitreport as lr
        >>> design = {"survey_weights": "WTMEC2YR", "survey_strata": "SDMVSTRA", "cluster": "SDMVPSU"}
        >>> lr.fit("high_chol ~ age + sex + race", lr.example("nhanes"), **design).archer_lemeshow().df
        9
        """
        return self._analysis.archer_lemeshow
