"""Exact detection of complete and quasi-complete separation.

Data are separated when some direction b has x·b ≥ 0 for every event and ≤ 0 for every non-event, strictly for one
(Albert and Anderson 1984). That is a linear programme. Only a few rows bind, so it is solved on a working set that
grows by the rows that the last answer gets wrong.
"""

import numpy as np

from ..data.arrays import Array

_SLACK = 1e-7


def is_separated(vectors: Array, likely: Array | None = None) -> bool:
    """Whether some direction is opposed to none of the vectors, and along at least one.

    The columns of `likely` are tried first, each way. Most often it is one level that has a single outcome.
    """
    lengths = np.sqrt(np.einsum("np,np->n", vectors, vectors))
    lengths[lengths < 1e-10 * lengths.max()] = np.inf  # rounding noise has no direction
    for direction in () if likely is None else likely.T / np.abs(likely).max(axis=0)[:, None]:
        margins = vectors @ direction / lengths
        least, most = sorted((-margins.min(), margins.max()))
        if least < _SLACK / 1e4 and most > _SLACK * 100:
            return True
    from scipy.optimize import linprog

    total = (1 / lengths) @ vectors
    batch = 200 + 10 * vectors.shape[1]
    working = np.arange(0, len(vectors), len(vectors) // batch + 1)
    while True:
        answer = linprog(
            -total,
            A_ub=-vectors[working] / lengths[working, None],
            b_ub=np.zeros(len(working)),
            bounds=(-1, 1),
            options={"primal_feasibility_tolerance": 1e-10},
        )
        if answer.x is None:
            return False
        margins = vectors @ answer.x / lengths
        wrong = np.setdiff1d(np.flatnonzero(margins < -_SLACK / 100), working)
        if not len(wrong):
            return bool(margins.max() > _SLACK * 100)
        wrong = wrong[np.unique(margins[wrong], return_index=True)[1]]  # worst first, one of each
        working = np.concatenate([working, wrong[:batch]])
