"""The helpers for a survey."""

from ..stats.analysis import Analysis


class SurveyHelpers:
    _analysis: Analysis
