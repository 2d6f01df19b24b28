"""PLACEHOLDER"""

from collections.abc import Iterator

from ...document import Block
from ..citations import Citations
from ..context import Context


def cutoffs(c: Context) -> Iterator[Block]:
    yield from ()


def methods(c: Context, cite: Citations) -> Iterator[str]:
    yield from ()


def results(c: Context) -> Iterator[str]:
    yield from ()
