"""What would mend a refusal or a finding, as data, so that Python, the command and the page can each say it their way.

A message is written with its remedies in it as Python has them, which is what `str` gives.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Self


@dataclass(frozen=True)
class Setting:
    """An option with a value. One by name adds to those that are set, and any other takes their place.

    An `example` only shows the form. `text` is Python's spelling, where that is not the value's `repr`.
    """

    option: str
    value: Any = field(hash=False)
    example: bool = field(default=False, kw_only=True)
    text: str = field(default="", kw_only=True, compare=False, repr=False)

    def __str__(self) -> str:
        return self.text or f"{self.option}={self.value!r}"


@dataclass(frozen=True)
class Rewrite:
    """A column as another `term` of the formula: as "categories", as a "curve", or as a "number".

    `formula` is the whole of the new one, where the message shows that.
    """

    column: str
    form: str
    term: str
    formula: str = field(default="", kw_only=True)

    def __str__(self) -> str:
        return self.formula or self.term


Remedy = Setting | Rewrite


class Advice(str):
    """Text that keeps the remedies among its parts. Put it in more text with `Advice`, as an f-string loses them."""

    remedies: tuple[Remedy, ...]

    def __new__(cls, *parts: str | Remedy) -> Self:
        advice = super().__new__(cls, "".join(map(str, parts)))
        named = (remedy for part in parts for remedy in (remedies_in(part) if isinstance(part, str) else [part]))
        advice.remedies = tuple(dict.fromkeys(named))
        return advice


def example(option: str, value: Any, text: str = "") -> Setting:
    return Setting(option, value, example=True, text=text)


def remedies_in(text: str) -> tuple[Remedy, ...]:
    return text.remedies if isinstance(text, Advice) else ()


def worded(text: str, remedies: Iterable[Remedy], say: Callable[[Remedy], str]) -> str:
    """In one pass, so that what is said of one remedy is not taken for another."""
    spelt = {str(remedy): remedy for remedy in remedies}
    pattern = "|".join(map(re.escape, sorted(spelt, key=len, reverse=True)))
    return re.sub(pattern, lambda match: say(spelt[match[0]]), text) if spelt else text
