"""PLACEHOLDER"""

from typing import Any

from ..models.study import Study
from ..progress import Progress

Transport = Any
WithinSubgroups = Any


def left_out_in_turn(study: Study, progress: Progress | None) -> Transport | None:
    return None


def within_subgroups(study: Study) -> WithinSubgroups | None:
    return None
