"""How one flat vector of coefficients makes several linear predictors from the same columns.

The vector goes column by column, and the first column is the intercept. For three categories and the columns 1, x:

    multinomial  a₁ a₂ b₁ b₂     each linear predictor has all of its own
    ordinal      a₁ a₂ b         they share the slopes

So a column that is added, or left out, takes its coefficients with it, and a triangular change of basis stays so.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..data.arrays import Array


@dataclass(frozen=True)
class Layout:
    """`width` counts the linear predictors. With one, the coefficients are simply those of the columns."""

    width: int = 1
    shared: bool = False

    def owners(self, columns: int) -> Array:
        """The column of each coefficient."""
        return np.repeat(np.arange(columns), np.where(self.shared & (np.arange(columns) > 0), 1, self.width))

    def places(self, columns: int) -> Array:
        """Linear predictors by columns: the coefficient that each has."""
        first = np.searchsorted(self.owners(columns), np.arange(columns))
        return np.asarray(first + np.arange(self.width)[:, None] * ~(self.shared & (np.arange(columns) > 0)))

    def of_columns(self, chosen: Iterable[int], columns: int) -> list[int]:
        return list(np.flatnonzero(np.isin(self.owners(columns), list(chosen))).tolist())

    def gathered(self, parts: Array) -> Array:
        """Gradients in the coefficients, from those in each linear predictor's own, which are the last two axes."""
        places = self.places(parts.shape[-1])
        flat = np.zeros((*parts.shape[:-2], places.max() + 1))
        for own, part in zip(places, np.moveaxis(parts, -2, 0), strict=True):
            flat[..., own] += part
        return flat

    def lifted(self, contrasts: Array) -> Array:
        """Contrasts of the columns as contrasts of the coefficients: once if shared, or for each linear predictor."""
        if self.width == 1:
            return contrasts
        places = self.places(contrasts.shape[1])
        flat = np.zeros((1 if self.shared else self.width, len(contrasts), places.max() + 1))
        for own, part in zip(places, flat, strict=False):
            part[:, own] = contrasts
        return flat.reshape(-1, flat.shape[-1])

    def expanded(self, matrix: Array) -> Array:
        """A map between two sets of columns that takes intercept to intercept, as one between their coefficients."""
        rows, columns = (self.places(size) for size in matrix.shape)
        flat = np.zeros((rows.max() + 1, columns.max() + 1))
        for down, across in zip(rows, columns, strict=True):
            flat[np.ix_(down, across)] = matrix
        return flat
