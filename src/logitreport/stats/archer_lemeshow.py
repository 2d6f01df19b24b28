"""PLACEHOLDER"""

from typing import Any

from .ranking import Ranking
from .statistic import Rule

ArcherLemeshow = Any


def archer_lemeshow(ranking: Ranking) -> Any:
    return None


POOLED = Rule(lambda values, fit: None)
