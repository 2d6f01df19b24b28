"""PLACEHOLDER"""

from typing import Any

from ..models.study import Study

Marker = Any


def of_study(study: Study) -> Marker | None:
    return None
