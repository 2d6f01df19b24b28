"""Which values the analysis model can take: none that leaves a term undefined, or gives a factor a new level."""

from collections.abc import Mapping

import numpy as np

from ...data.arrays import Array
from ...errors import InputError, listed
from ...formula.design import Design
from ...formula.expression import Expression, Inputs, column, columns_in, evaluate, nodes
from .table import Table, model_expressions

_TRIES = 300


class Possible:
    def __init__(self, design: Design, table: Table) -> None:
        expressions, dataset = model_expressions(design), design.sample.dataset
        rules: dict[Expression, Array | None] = dict.fromkeys(expressions)
        for factor in {node[1]: None for each in expressions for node in nodes(each) if node[0] == "is"}:
            rules[factor] = np.unique(dataset.observed(factor, "A factor")[0])
        rules |= {each.expression: np.array(each.points) if each.levels else None for each in design.blueprint.inputs}
        self.rules = {each: points for each, points in rules.items() if not _is_safe(each, points)}
        self.sources = {expression: columns_in(expression) for expression in self.rules}
        self.table, self.numbers = table, dataset.rows[table.places]

    def allows(self, inputs: Inputs, name: str) -> Array:
        """By the rules that concern one column."""
        allowed = np.array(True)
        for expression in (each for each, names in self.sources.items() if name in names):
            values, points = evaluate(expression, inputs), self.rules[expression]
            allowed = allowed & (np.abs(values) < 1e100 if points is None else np.isin(values, points))
        return allowed

    def mend(self, values: Mapping[str, Array], gaps: Mapping[str, Array], generator: np.random.Generator) -> None:
        """Draw start values again until all are possible. `gaps` numbers the values to draw, by row, and is else −1."""
        ruled = [name for name in gaps if any(name in names for names in self.sources.values())]
        inputs = {column(name): own[: len(self.numbers)] for name, own in values.items()}
        for attempt in range(_TRIES):
            wrong = {name: np.flatnonzero(~self.allows(inputs, name)) for name in ruled}
            if not (wrong := {name: rows for name, rows in wrong.items() if len(rows)}):
                return
            for name, rows in wrong.items():
                observed = self.table.columns[name][~np.isnan(self.table.columns[name])]
                if attempt > _TRIES / 3 and attempt % 2:  # a rare value that will do is most often an extreme one
                    observed = np.array([observed.min(), observed.max()])
                again = np.isin(gaps[name], gaps[name][rows]) & (gaps[name] >= 0)
                values[name][again] = generator.choice(observed, gaps[name].max() + 1)[gaps[name][again]]
        row = min(rows[0] for rows in wrong.values())
        names = [name for name, rows in wrong.items() if row in rows and np.isnan(self.table.columns[name][row])]
        raise InputError(
            f"No observed value of {listed(map(repr, names))} can fill the gap in row {self.numbers[row]}: each "
            "leaves a term of the formula undefined, or gives it a level that no row has. Change the transform, or "
            "make the term a column of its own."
        )


def _is_safe(expression: Expression, points: Array | None) -> bool:
    """Whether it is a column, or a product of columns and their levels, which any observed values keep defined."""
    safe = ("column", "is", "*") if points is None else ("column",)
    return all(node[0] in safe for node in nodes(expression))
