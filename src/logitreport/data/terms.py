"""A column as a formula writes it, and the remedies that name one."""

import re
from collections.abc import Iterable

from ..remedy import Rewrite, Setting

NAME = r"""[^\s~∼˜～+\-−–*×/:^()\[\]{},<>≤≥=!&|%`'"‘’“”;@#$\\?]+"""


def quoted(name: str) -> str:
    """A column's name as a formula must write it."""
    if re.fullmatch(NAME, name) and not re.match(r"[\d.]", name):
        return name
    return f"`{name}`" if "`" not in name else f'Q("{name}")'


def as_categories(name: str) -> Rewrite:
    return Rewrite(name, "categories", f"C({quoted(name)})")


def declaring(option: str, name: str, codes: Iterable[float]) -> Setting:
    """Numbers as `missing` or `valid`, with no point in a whole one."""
    return Setting(option, {name: [int(code) if code % 1 == 0 and abs(code) < 1e15 else code for code in codes]})
