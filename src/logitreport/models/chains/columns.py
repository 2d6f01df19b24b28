"""The columns of an imputation model, kept up to date as values are filled in."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...data.arrays import Array
from ...formula.expression import Expression, Inputs, column, columns_in, evaluate


class Columns:
    """`x` has a constant and then a column for each expression, on the first `size` rows."""

    def __init__(self, size: int, expressions: Sequence[Expression], values: Mapping[str, Array]) -> None:
        self.values, self.size = values, size
        self.x = np.ones((1 + len(expressions), size))
        self.involving: dict[str, dict[int, Expression]] = {name: {} for name in values}
        inputs = {column(name): own[: self.size] for name, own in values.items()}
        for place, expression in enumerate(expressions, 1):
            self.x[place] = evaluate(expression, inputs)
            for name in columns_in(expression):
                self.involving[name][place] = expression
        self.sources = {name: columns_in(*own.values()) for name, own in self.involving.items()}

    def inputs(self, name: str, rows: Array) -> dict[Expression, Array]:
        """All that the columns which involve `name` are made from."""
        return {column(each): self.values[each][rows] for each in self.sources[name]}

    def refresh(self, name: str, rows: Array) -> None:
        inputs = self.inputs(name, rows)
        for place, expression in self.involving[name].items():
            self.x[place, rows] = evaluate(expression, inputs)

    def change(self, name: str, rows: Array, inputs: Inputs, coefficients: Array) -> Array:
        """How far other values of `name` would move each linear predictor."""
        change = np.zeros((len(coefficients), *inputs[column(name)].shape))
        for place, expression in self.involving[name].items():
            change += coefficients[:, place, None, None] * (evaluate(expression, inputs) - self.x[place, rows])
        return change

    def without(self, name: str) -> Array:
        return np.delete(np.arange(1, len(self.x)), [place - 1 for place in self.involving[name]])
