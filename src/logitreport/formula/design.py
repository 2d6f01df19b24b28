"""A sample and its blueprint, as the matrix that is fitted."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..data.arrays import Array
from ..errors import InputError
from .blueprint import Alias, Blueprint, Predictor
from .expression import Expression, columns_in
from .sample import Sample

MAX_CELLS = 500_000_000


@dataclass(frozen=True, eq=False)
class Design:
    """`columns` has one row for each parameter; `inputs` has each predictor's values.

    In an imputed sample the inputs have NaN in their gaps, and only the columns of its `copies` mean anything.
    """

    sample: Sample
    blueprint: Blueprint
    inputs: Mapping[Expression, Array]
    columns: Array

    @classmethod
    def of(cls, sample: Sample, blueprint: Blueprint) -> "Design":
        rows, width = len(sample.y), len(blueprint.parameters)
        if rows * width > MAX_CELLS:
            raise InputError(
                f"{rows:,} rows by {width} parameters is over the limit of {MAX_CELLS:,} cells. Use fewer levels, or "
                "count equal rows and pass the counts as weights."
            )
        inputs = {each.expression: sample.dataset.values(each.expression, each.name) for each in blueprint.inputs}
        columns = blueprint.columns(inputs, rows=rows)
        for values, parameter in zip(columns, blueprint.parameters, strict=True):
            size = max(np.fmax.reduce(values), -np.fmin.reduce(values))
            if size >= 1e100 or 0 < size <= 1e-100 or not (sample.dataset.gaps or np.isfinite(values.sum())):
                raise InputError(
                    f"The values of '{parameter.name}' are too large or small to compute with. Rescale it."
                )
        return cls(sample=sample, blueprint=blueprint, inputs=inputs, columns=columns)

    @property
    def offset(self) -> Array | None:
        return self.inputs[self.blueprint.offset.expression] if self.blueprint.offset else None

    @property
    def imputed_inputs(self) -> list[Expression]:
        filled = self.sample.imputations.filled if self.sample.imputations else {}
        return [expression for expression in self.inputs if filled.keys() & set(columns_in(expression))]

    def copies(self) -> Iterator["Design"]:
        """That of each imputation in turn, or else this one. Each is made when it is wanted."""
        if self.sample.imputations is None:
            yield self
            return
        changing = self.imputed_inputs
        for number in range(self.sample.imputations.count):
            sample = self.sample.completed(number)
            filled = {each: sample.dataset.values(each, "A term of imputed values") for each in changing}
            yield replace(self, sample=sample, inputs={**self.inputs, **filled}).recoded(self.blueprint)

    def having(self, *predictors: Predictor) -> "Design":
        """The rows in which these were observed, with nothing imputed."""
        if not self.sample.dataset.gaps:
            return self
        rows = np.flatnonzero(self.sample.dataset.known(*(each.expression for each in predictors)))
        return Design(
            sample=replace(self.sample, imputations=None).take(rows),
            blueprint=self.blueprint,
            inputs={expression: values[rows] for expression, values in self.inputs.items()},
            columns=self.columns[:, rows],
        )

    def recoded(self, blueprint: Blueprint) -> "Design":
        """Another model of the same inputs."""
        return replace(self, blueprint=blueprint, columns=blueprint.columns(self.inputs, rows=len(self.sample.y)))

    def keeping(self, places: Iterable[int], aliases: Iterable[Alias] = ()) -> "Design":
        places = list(places)
        return replace(self, blueprint=self.blueprint.keeping(places, aliases), columns=self.columns[places])

    def selected(self, places: Sequence[int]) -> "Design":
        """These columns, with any that a kept term had lost only because it repeated a column that has now gone."""
        smaller = self.keeping(places)
        own, terms = smaller.blueprint, [parameter.predictors for parameter in smaller.blueprint.parameters]
        lost = [alias for alias in self.blueprint.aliases if alias.parameter.predictors in terms]
        if not any(np.delete(alias.weights, places).any() for alias in lost):
            return smaller
        every = (*own.parameters, *(alias.parameter for alias in lost))
        blueprint = replace(own, parameters=tuple(sorted(every, key=lambda p: terms.index(p.predictors))), aliases=())
        return self.recoded(blueprint)

    def unnested(self) -> "Design":
        return self.recoded(self.blueprint.unnested)

    def alone(self, predictor: Predictor) -> "Design | None":
        """The unadjusted model of one predictor, with any of its columns that the adjusted model had to drop.

        Equal rows become one weighted row, which makes the fit instant.
        """
        blueprint = self.blueprint.alone(predictor)
        if not blueprint.predictors:
            return None
        sample, inputs = self.sample, {each.expression: self.inputs[each.expression] for each in blueprint.inputs}
        plain = sample.sampling.independent and sample.sampling.sets is None and not sample.imputations
        if self.offset is None and plain and sample.outcome.levels:
            codes, distinct = pd.factorize(inputs[predictor.expression])
            if 4 * len(distinct) < len(codes):
                width = len(sample.outcome.levels)
                cells = width * codes + sample.y.astype(np.intp)
                example, weights = np.zeros(width * len(distinct), np.intp), np.bincount(cells, sample.sampling.counts)
                example[cells] = np.arange(len(cells))
                used = np.flatnonzero(weights)
                sample = sample.take(example[used], weights[used])
                inputs = {expression: values[example[used]] for expression, values in inputs.items()}
        return Design(
            sample=sample, blueprint=blueprint, inputs=inputs, columns=blueprint.columns(inputs, rows=len(sample.y))
        )
