"""A design of many rare levels, in which most of each row is zeros. The orthonormal basis of such a design is dense.

The columns of one factor never share a row, so their block of the information is diagonal. Eliminating it first (the
Schur complement) leaves a matrix the size of the other columns to invert: 6 by 6 for 150 levels and five numbers.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from ..data.arrays import Array
from .newton import inverse

_WIDE, _GAIN, _PAIRS = 40, 10, 4e7  # columns; how many times fewer the products must be; and the most that are made
_CONDITION = 1e3  # its square is what the raw columns' products lose


@dataclass(frozen=True, eq=False, kw_only=True)
class Products:
    """Each row's outer product with itself, in the design's own columns at unit length, without what is always zero.

    `to_basis` takes those columns to `basis`, and has first the `apart` of them that never share a row. A row of
    `pairs` has their squares, their products with the others, and the others' with each other above the diagonal.
    """

    pairs: sparse.csr_array
    apart: int
    to_basis: Array
    basis: Array

    @classmethod
    def of(cls, columns: Array, to_basis: Array, basis: Array) -> "Products | None":
        """None where dense products would be as fast, or more exact."""
        size, rows = columns.shape
        if size < _WIDE:
            return None
        filled, lengths = np.count_nonzero(columns, axis=0), np.linalg.norm(columns, axis=1)
        if (filled**2).sum() > min(rows * size**2 / _GAIN, _PAIRS) or np.linalg.cond(to_basis * lengths) > _CONDITION:
            return None
        own = sparse.csr_array(columns.T) @ sparse.diags_array(1 / lengths)
        order, apart = _apart_first(own)
        own, rest = own[:, order].tocsr(), size - apart
        first = np.repeat(np.arange(own.nnz), np.repeat(filled, filled))
        row = np.repeat(np.arange(rows), filled**2)
        second = own.indptr[row] + (np.arange(len(first)) - np.append(0, np.cumsum(filled**2))[row]) % filled[row]
        upper = own.indices[first] <= own.indices[second]
        first, second, row = first[upper], second[upper], row[upper]
        left, right = own.indices[first], own.indices[second]
        places = np.where(right < apart, left, apart + left * rest + right - apart)
        pairs = sparse.csr_array((own.data[first] * own.data[second], (row, places)), (rows, apart + size * rest))
        return cls(pairs=pairs, apart=apart, to_basis=(to_basis * lengths)[:, order], basis=basis)

    def take(self, rows: Array | slice, basis: Array) -> "Products":
        return replace(self, pairs=self.pairs[rows], basis=basis)

    def _blocks(self, weights: Array) -> tuple[Array, Array, Array]:
        """Of the information under each row of `weights`: the diagonal block, the one beside it, and the last."""
        entries, size = np.asarray(weights @ self.pairs), len(self.to_basis)
        beside, last = np.split(entries[:, self.apart :].reshape(len(weights), size, -1), [self.apart], axis=1)
        return entries[:, : self.apart], beside, last + np.triu(last, 1).mT

    def gram(self, weights: Array) -> Array:
        (diagonal, beside, last), (own, others) = self._blocks(weights), np.split(self.to_basis, [self.apart], axis=1)
        crossed = own @ beside @ others.T
        return np.asarray((own * diagonal[:, None]) @ own.T + crossed + crossed.mT + others @ last @ others.T)

    def kept(self, subspace: Array) -> Array:
        """The columns that each projector spans. The others have no coefficient within it."""
        within = np.einsum("bpq,pq->bq", subspace @ self.to_basis, self.to_basis)
        return np.asarray(within > 1e-10 * np.square(self.to_basis).sum(axis=0))

    def inverted(self, weights: Array, kept: Array | None) -> tuple[Array, Array]:
        """The log-determinant of the information on the basis, and each row's variance by its inverse.

        For the columns that are `kept`, the determinant is right up to a factor that depends on those alone.
        """
        diagonal, beside, last = self._blocks(weights)
        own, others = np.split(np.ones((1, len(self.to_basis)), bool) if kept is None else kept, [self.apart], axis=1)
        both = others[:, None] & others[:, :, None]
        diagonal, beside = np.where(own, diagonal, 1), beside * (own[:, :, None] & others[:, None])
        scaled = np.nan_to_num(beside / diagonal[:, :, None])
        left = np.where(both, last, np.eye(last.shape[1])) - beside.mT @ scaled
        (sign, size), covariance = np.linalg.slogdet(left), inverse(left) * both
        crossed = -scaled @ covariance
        entries = (
            own * (1 / diagonal - np.vecdot(crossed, scaled)),
            2 * crossed.reshape(len(left), -1),
            (covariance * (2 - np.eye(last.shape[1]))).reshape(len(left), -1),
        )
        size += np.log(diagonal).sum(axis=1) + self._size
        return np.where(sign > 0, size, -np.inf), np.asarray(np.hstack(entries) @ self.pairs.T)

    @cached_property
    def _size(self) -> float:
        return 2 * float(np.linalg.slogdet(self.to_basis)[1])


def _apart_first(columns: sparse.csr_array) -> tuple[list[int], int]:
    """An order of the columns, and how many at its start share no row. The rarest are taken first, and never all."""
    present = (columns != 0).astype(float)
    shared, apart = (present.T @ present).toarray(), list[int]()
    for column in np.argsort(np.diag(shared), kind="stable")[:-1].tolist():
        if not shared[column, apart].any():
            apart.append(column)
    return [*apart, *sorted(set(range(len(shared))) - set(apart))], len(apart)
