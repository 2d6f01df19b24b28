"""Rows pooled by their linear predictor, so that a whole curve of mean predictions takes one pass over them.

Rows within 0.001 of each other are first taken at their mean. A prediction is a smooth function of the predictor, so
these can then be handed on to the four nearest points of a coarser grid, by the weights of cubic interpolation. Each
step moves a mean by a few millionths of itself at most.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from ..data.arrays import Array
from ..sampling import group_sums

_ALIKE, _GRID = 0.001, 0.01  # on the link's scale


class Alike(NamedTuple):
    """At each of some `points`, the share of the sample, and its sums of each column times the shares."""

    points: Array
    shares: Array
    sums: Array


def pooled_rows(eta: Array, shares: Array, columns: Array, straight: bool = False) -> Alike:
    """Where the prediction is a `straight` line in eta, one point serves."""
    if straight:
        return Alike(np.array([shares @ eta]), np.ones(1), (columns @ shares)[None])
    steps = np.floor((eta - eta.min()) / _ALIKE)
    bins = pd.factorize(steps.astype(np.int64) if steps.max() < 1e15 else steps)[0]  # whole numbers hash faster
    sizes = np.bincount(bins, shares)
    fine = Alike(np.bincount(bins, shares * eta) / sizes, sizes, group_sums(bins, columns, shares))
    cell, t = np.divmod(fine.points / _GRID, 1)
    grid, places = np.unique(np.add.outer([-1, 0, 1, 2], cell).ravel(), return_inverse=True)
    if len(grid) >= len(sizes):
        return fine
    weights = [-t * (t - 1) * (t - 2), 3 * (t * t - 1) * (t - 2), -3 * t * (t + 1) * (t - 2), t * (t * t - 1)]
    handed = sparse.csr_array((np.ravel(weights) / 6, (places, np.tile(np.arange(len(sizes)), 4))))
    return Alike(grid * _GRID, handed @ fine.shares, handed @ fine.sums)
