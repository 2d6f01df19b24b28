"""The refusals that users see, and the phrasing that they share."""

import difflib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from .remedy import Remedy, Setting, remedies_in


class InputError(ValueError):
    """The data, the formula or an option cannot be used. The message gives the cause and the remedy."""

    def __init__(self, message: str, *remedies: Remedy, option: str | None = None) -> None:
        """`option` is the one at fault, or "formula" or "data", if that is known.

        A message that is `Advice` brings its remedies, and one that opens by naming an option is about that option.
        """
        super().__init__(str(message))
        opening = re.match(r"The option '?(\w+)['=]", message)
        self.remedies = tuple(dict.fromkeys([*remedies_in(message), *remedies]))
        self.option = option or (opening[1] if opening else None)

    def of_option(self, option: str) -> "InputError":
        """The same refusal, of an option's own column or term, which no change to the formula mends."""
        return InputError(str(self), *(each for each in self.remedies if isinstance(each, Setting)), option=option)

    def within(self, place: str, option: str | None = None) -> "InputError":
        """The same refusal, after the place where it arose."""
        placed = InputError(f"{place}: {self}", *self.remedies, option=self.option)
        return placed.of_option(option) if option else placed

    def apart(self, place: str, option: str) -> "InputError":
        """As `within`, for other data or another analysis, which a change to the main one might not mend."""
        shown = (replace(each, example=True) for each in self.remedies if isinstance(each, Setting))
        return InputError(f"{place}: {self}", *shown, option=option)


class NotApplicable(InputError):
    """A statistic has no meaning for this model. A report lists the reason in its methods."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return f"This does not apply to the model: {self.reason}."


@contextmanager
def at_fault(option: str) -> Iterator[None]:
    """Lay a refusal at this option, unless it knows its own."""
    try:
        yield
    except InputError as error:
        error.option = error.option or option
        raise


def listed(values: Iterable[object], most: int = 8) -> str:
    """Join values with commas, counting those that a message has no room for."""
    words = [clipped(str(value)) for value in values]
    rest = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + rest


def clipped(text: str, most: int = 80) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def suggestion(name: str, choices: Iterable[str], noun: str) -> str:
    """Offer the nearest choice, or list them when none is near."""
    folded = {choice.casefold(): choice for choice in choices if choice}
    near = difflib.get_close_matches(name.casefold(), folded, n=1, cutoff=0.6)
    if near:
        return f"Did you mean '{folded[near[0]]}'?"
    return f"The {noun} are: {listed(folded.values(), 20)}." if folded else f"There are no {noun}."
