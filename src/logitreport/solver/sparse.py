"""A design of many rare levels, in which most of each row is zeros. The orthonormal basis of such a design is dense."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from ..data.arrays import Array

_WIDE, _GAIN, _PAIRS = 40, 40, 2e7  # columns; how many times fewer the products must be; and the most that are kept
_CONDITION = 1e3  # its square is what the raw columns' products lose


@dataclass(frozen=True, eq=False, kw_only=True)
class Products:
    """Each row's outer product with itself, in the design's own columns. `basis` is `to_basis` times those."""

    pairs: sparse.csr_array
    to_basis: Array
    basis: Array

    @classmethod
    def of(cls, columns: Array, to_basis: Array, basis: Array) -> "Products | None":
        """None where dense products would be as fast, or more exact."""
        size, rows = columns.shape
        if size < _WIDE:
            return None
        filled = np.count_nonzero(columns, axis=0)
        if (filled**2).sum() > min(rows * size**2 / _GAIN, _PAIRS):
            return None
        if np.linalg.cond(to_basis * np.linalg.norm(columns, axis=1)) > _CONDITION:
            return None
        own = sparse.csr_array(columns.T)
        first = np.repeat(np.arange(own.nnz), np.repeat(filled, filled))
        starts = np.append(0, np.cumsum(filled**2))
        within = (np.arange(len(first)) - np.repeat(starts[:-1], filled**2)) % np.repeat(filled, filled**2)
        second = np.repeat(own.indptr[:-1], filled**2) + within
        places, values = own.indices[first] * size + own.indices[second], own.data[first] * own.data[second]
        return cls(
            pairs=sparse.csr_array((values, places, starts), shape=(rows, size**2)), to_basis=to_basis, basis=basis
        )

    def take(self, rows: Array, basis: Array) -> "Products":
        return replace(self, pairs=self.pairs[rows], basis=basis)

    def raw_gram(self, weights: Array) -> Array:
        return np.asarray(weights @ self.pairs).reshape(self.to_basis.shape)

    def raw_leverage(self, covariance: Array) -> Array:
        return np.asarray(self.pairs @ covariance.ravel())

    def gram(self, weights: Array) -> Array:
        return np.array([self.to_basis @ self.raw_gram(each) @ self.to_basis.T for each in weights])

    def leverage(self, covariance: Array) -> Array:
        return np.array([self.raw_leverage(self.to_basis.T @ each @ self.to_basis) for each in covariance])
