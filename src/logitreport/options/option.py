"""How one option is declared, read and described."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, get_args, get_origin

from ..errors import InputError, clipped
from .readers import Reader, read_choice, read_text

Shape = Literal["one", "many", "by name"]
Passed = TypeVar("Passed")
Checked = TypeVar("Checked")
_QUOTED = re.compile(r"""\s*(?P<mark>['"`])(?P<name>(?:(?!\1).|\1\1)+)\1\s*=(?P<value>.*)""", re.S)


class Given(Generic[Passed, Checked]):
    """Tells a type checker that an option is passed in one form, and is held in another once it is checked."""

    if TYPE_CHECKING:

        def __get__(self, options: object, owner: type | None = None) -> Checked: ...
        def __set__(self, options: object, value: Passed) -> None: ...


@dataclass(frozen=True)
class Option:
    """How one option is read and described. `lists` marks values that are typed with commas between them."""

    group: str
    help: str
    read: Reader = read_text
    shape: Shape = "one"
    choices: tuple[str, ...] = ()
    example: str = ""
    lists: bool = False
    annotation: Any = None  # of what may be passed

    def checked(self, name: str, value: Any) -> Any:
        try:
            if self.choices:
                return read_choice(*self.choices)(value)
            if self.shape != "by name":
                return self.read(value)
            if not isinstance(value, Mapping):
                raise ValueError(
                    f"a mapping from column names to values, such as {{'{self.example}}}".replace("=", "': ")
                )
            return {str(key): self.read(item) for key, item in value.items()}
        except InputError:
            raise
        except ValueError as wanted:
            raise InputError(f"The option '{name}' needs {wanted}; it was given {clipped(repr(value))}.") from None

    def typed(self, name: str, words: list[str]) -> Any:
        """The value of the words given for this option on a command line."""
        if self.shape == "one":
            return words[-1]
        if self.shape == "many":
            return [part for word in words for part in (word.split(",") if self.lists else [word])]
        values: dict[str, Any] = {}
        for word in words:
            if not (pair := _name_and_value(word)):
                raise InputError(
                    f"The option '{name}' needs NAME=VALUE, such as {self.example}; it was given '{word}'."
                )
            key, value = pair
            if "=" in value and not self._reads(value) and self._reads(word.rpartition("=")[2]):
                key, _, value = word.rpartition("=")  # dose=high=10, where the value must be a number
            values[key] = [*values.get(key, []), *value.split(",")] if self.lists else value
        return values

    def _reads(self, value: str) -> bool:
        try:
            self.read(value)
        except ValueError:
            return False
        return True


def _name_and_value(word: str) -> tuple[str, str] | None:
    """A name in quotes may hold anything, with that quote doubled. A bare one may hold a comparison: I(age >= 18)."""
    if quoted := _QUOTED.fullmatch(word):
        return quoted["name"].replace(quoted["mark"] * 2, quoted["mark"]), quoted["value"]
    equals = re.search("(?<![<>!=])=(?!=)", word) or re.search("=", word)
    return (word[: equals.start()].strip(), word[equals.end() :]) if equals else None


def typed_pair(name: str, value: str) -> str:
    """NAME=VALUE as it is typed, with the name in quotes where it would end in the wrong place."""
    bare, doubled = f"{name}={value}", name.replace("'", "''")
    return bare if _name_and_value(bare) == (name, value) else f"'{doubled}'={value}"


def option(default: Any, group: str, help: str, read: Reader = read_text, **details: Any) -> Any:
    about = {"option": Option(group, help, read, **details)}
    if details.get("shape") == "by name":
        return field(default_factory=dict, metadata=about)
    return field(default=default, metadata=about)


def options_of(record: type) -> dict[str, Option]:
    """The options that a dataclass declares. The choices of each are the values of its Literal."""
    options = {}
    for entry in fields(record):
        passed = get_args(entry.type)[0] if get_origin(entry.type) is Given else entry.type
        literal = next((part for part in (passed, *get_args(passed)) if get_origin(part) is Literal), None)
        options[entry.name] = replace(entry.metadata["option"], choices=get_args(literal), annotation=passed)
    return options
