"""A model with random intercepts in other programs."""

from ...errors import NotApplicable
from .syntax import Statements, Variables


def r(v: Variables) -> Statements:
    raise NotApplicable("PLACEHOLDER")


def stata(v: Variables) -> Statements:
    raise NotApplicable("PLACEHOLDER")


def spss(v: Variables) -> Statements:
    raise NotApplicable("PLACEHOLDER")
