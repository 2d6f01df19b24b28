"""A survey's model in other programs."""

from ...errors import NotApplicable
from .syntax import Statements, Variables


def r(v: Variables) -> Statements:
    raise NotApplicable("PLACEHOLDER")


def stata(v: Variables) -> Statements:
    raise NotApplicable("PLACEHOLDER")
