"""PLACEHOLDER"""

from collections.abc import Callable, Iterator

from ..stats.analysis import Analysis
from .finding import Finding

CHECKS: tuple[Callable[[Analysis], Iterator[Finding]], ...] = ()
