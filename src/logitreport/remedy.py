"""What would mend a refusal or a finding, as data, so that Python, the command and the page can each say it their way.

A message is written with its remedies in it as Python has them, which is what `str` gives.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Setting:
    """An option with a value. One by name adds to those that are set. An `example` only shows the form."""

    option: str
    value: Any
    example: bool = False

    def __str__(self) -> str:
        return f"{self.option}={self.value!r}"


@dataclass(frozen=True)
class Rewrite:
    """A column as another `term` of the formula: as "categories", as a "curve", or as a "number"."""

    column: str
    form: str
    term: str

    def __str__(self) -> str:
        return self.term


Remedy = Setting | Rewrite


def worded(text: str, remedies: Iterable[Remedy], say: Callable[[Remedy], str]) -> str:
    for remedy in sorted(remedies, key=lambda each: -len(str(each))):
        text = text.replace(str(remedy), say(remedy))
    return text
