"""PLACEHOLDER"""

from ..stats.analysis import Analysis


class TransportHelpers:
    _analysis: Analysis
