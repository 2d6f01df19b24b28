"""PLACEHOLDER"""

from collections.abc import Iterator

from ...document import Block
from ..context import Context


def design(c: Context) -> Iterator[Block]:
    yield from ()


def archer_lemeshow(c: Context) -> Iterator[Block]:
    yield from ()
