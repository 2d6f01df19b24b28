"""Work on many rows, shared among the processor's cores. NumPy lets other threads run while it computes."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from threading import current_thread
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from .arrays import Array

T = TypeVar("T")
R = TypeVar("R")
_MANY_ROWS, _SHARES, _NAME = 150_000, 4, "logitreport"
_libraries = cache(ThreadpoolController)  # finding them takes 15 ms


@contextmanager
def workers() -> Iterator[ThreadPoolExecutor]:
    """Matrix products keep to one thread meanwhile. On leaving, as by Ctrl-C, work that has not begun is dropped."""
    with _libraries().limit(limits=1), ThreadPoolExecutor(min(os.cpu_count() or 1, _SHARES), _NAME) as pool:
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)


def shared_map(work: Callable[[T], R], items: Iterable[T], rows: int) -> list[R]:
    """In threads, if each item is about many `rows` and this is no such thread already."""
    if rows < _MANY_ROWS or current_thread().name.startswith(_NAME):
        return list(map(work, items))
    with workers() as pool:
        return [each.result() for each in [pool.submit(copy_context().run, work, item) for item in items]]


def shared_sum(summed: Callable[[Iterable[T]], Array], pieces: Iterable[T], rows: int) -> Array:
    """The shares are the same on any computer, and so is the rounding."""
    if rows < _MANY_ROWS:
        return summed(pieces)
    every = list(pieces)
    return np.asarray(np.sum(shared_map(summed, (every[start::_SHARES] for start in range(_SHARES)), rows), axis=0))
