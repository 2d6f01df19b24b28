"""PLACEHOLDER"""

from ..stats.analysis import Analysis


class MarkerHelpers:
    _analysis: Analysis


def roc() -> None:
    """PLACEHOLDER"""
