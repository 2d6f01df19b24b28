"""What a piece of a formula means, and the columns that give it that meaning."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..data.arrays import Array, Distribution
from ..data.column import Column, Level
from ..errors import InputError, listed
from .expression import Expression, column, columns_in, evaluate

NO_YES = (Level("no", code=0.0), Level("yes", code=1.0))


@dataclass(frozen=True)
class Value:
    """A number, a category (with `levels`, which `expression` gives as `points`), or a spline (with `basis`)."""

    expression: Expression
    label: str
    levels: tuple[Level, ...] = ()
    points: tuple[float, ...] = ()
    reference: int = 0
    basis: tuple[Expression, ...] = ()
    definition: str = ""  # of a basis, for the report
    origin: float | None = None  # where it is a column less a constant
    problem: str | None = None
    suspect: str | None = None  # why it cannot be used as a number

    @classmethod
    def truth(cls, expression: Expression, label: str) -> "Value":
        return cls(expression=expression, label=label, levels=NO_YES, points=(0.0, 1.0))

    def number(self) -> Expression:
        """As a number: a category counts only if each of its levels has a code."""
        if refusal := self.problem or self.suspect:
            raise InputError(refusal)
        if self.basis:
            raise InputError(f"A spline of {self.label} is a whole term; it cannot be used inside arithmetic.")
        codes = tuple(level.code for level in self.levels)
        if None in codes:
            raise InputError(
                f"'{self.label}' holds categories ({listed(level.label for level in self.levels)}), so it cannot be "
                "used as a number. Use it as it is, or compare it with a level in quotes."
            )
        if codes == self.points:
            return self.expression
        return ("+", *(("*", code, ("==", self.expression, p)) for code, p in zip(codes, self.points, strict=True)))


@dataclass(frozen=True, eq=False)
class Dataset:
    """The rows that a formula learns from. Where some are not fitted, `wider` still has them.

    They are complete, unless they have `gaps` that imputation fills. A formula then learns from the observed values.
    """

    columns: Mapping[str, Column]
    weights: Array
    rows: Array
    wider: "Dataset | None" = None
    gaps: bool = False

    def known(self, *expressions: Expression) -> Array:
        """Whether each row has every column that these are made from."""
        absent = (np.isnan(self.columns[name].values) for name in columns_in(*expressions))
        return np.asarray(~np.logical_or.reduce([np.zeros(len(self.weights), dtype=bool), *absent]))

    def values(self, expression: Expression, label: str) -> Array:
        """The expression in every row, or NaN in a gap, refusing one that is undefined in some."""
        names = columns_in(expression)
        values = evaluate(expression, {column(name): self.columns[name].values for name in names})
        values = np.broadcast_to(values, self.weights.shape)
        undefined = ~(np.abs(values) < 1e150)
        if self.gaps:
            known = self.known(expression)
            values, undefined = np.where(known, values, np.nan), undefined & known
        check_defined(undefined, label, names, self.rows)
        return values

    def observed(self, expression: Expression, label: str) -> tuple[Array, Array]:
        """The values and the weights of the rows that have it."""
        values = self.values(expression, label)
        if not self.gaps:
            return values, self.weights
        if not (known := ~np.isnan(values)).any():
            raise InputError(f"No row analysed has a value of {label}, so it cannot be imputed. Leave it out.")
        return values[known], self.weights[known]

    def distribution(self, expression: Expression, label: str) -> Distribution:
        if not len(self.weights):
            raise InputError(f"A published equation must state its constants: write the numbers out for {label}.")
        if self.wider and not any(self.columns[name].variable.levels for name in columns_in(expression)):
            return self.wider.distribution(expression, label)
        return Distribution.of(*self.observed(expression, label))


def check_defined(undefined: Array, label: str, names: tuple[str, ...], rows: Array) -> None:
    if undefined.any():
        raise InputError(
            f"{label} is undefined or too large in {undefined.sum():,} of the rows (first in row "
            f"{rows[np.argmax(undefined)]}), because of the values of {listed(map(repr, names))}: the log of 0 or "
            "less, a division by 0, or a value outside a cut's breaks. Change the transform, or declare those values "
            "missing."
        )
