"""An order of the rows that follows from what they hold, so that no random draw depends on the order of the file."""

import numpy as np

from ..data.arrays import Array
from ..formula.sample import Sample

_TIED = 1e-6  # far above the rounding of a linear predictor, and of a fit


def by_content(sample: Sample, score: Array | None = None) -> Array:
    """Sort by outcome, any `score`, and the columns in the order of their names. Only equal rows are left tied."""
    keys = [sample.dataset.columns[name].values for name in sorted(sample.dataset.columns)]
    keys += [
        each for each in (sample.sampling.weights, sample.sampling.groups, sample.sampling.inner) if each is not None
    ]
    keys += [sample.sampling.survey.units] if sample.sampling.survey else []
    if score is None:
        return np.lexsort((*reversed(keys), sample.y))
    ranks = ranks_of(score)
    tied = np.bincount(ranks)[ranks] > 1
    return np.lexsort((*(np.where(tied, key, 0) for key in reversed(keys)), ranks, sample.y))


def ranks_of(values: Array) -> Array:
    """Ranks from 0, shared by values that only rounding tells apart."""
    order, ranks = np.argsort(values), np.zeros(len(values), dtype=np.intp)
    ranks[order[1:]] = np.cumsum(np.diff(values[order]) > _TIED)
    return ranks
