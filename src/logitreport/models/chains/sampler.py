"""The chains, which are run one after another in the same arrays."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...data.arrays import Array
from ...formula.design import Design
from ..family import Family
from .columns import Columns
from .covariate import CovariateModel
from .gaps import Gaps
from .outcome import OutcomeModel
from .possible import Possible
from .table import Table


class Sampler:
    """`values` has every column as it is now filled."""

    def __init__(self, design: Design, family: Family, table: Table, gaps: Sequence[Gaps], seed: int) -> None:
        self.generator, self.size = np.random.default_rng(seed), table.size
        self.values: dict[str, Array] = {name: values.copy() for name, values in table.columns.items()}
        for own in gaps:
            if own.of_clusters:
                self.values[own.name] = own.values[own.groups]
        self.gaps, self.possible = [own for own in gaps if len(own.units)], Possible(design, table)
        self.owners = {own.name: own.by_row(table.size) for own in gaps} if self.possible.rules else {}
        self._scatter()
        main_effects = [each for name in self.values for each in table.main_effect(name)]
        self.columns = Columns(table.size, main_effects, self.values)
        self.outcome = OutcomeModel(design, family, self.possible, self.values, self.generator)
        self.covariates = [CovariateModel(own, table, self.columns, self.generator) for own in self.gaps]

    def warm_up(self, cycles: int) -> None:
        """A chain that is thrown away. It finds the coefficients from which the first starts, and tunes the rounds."""
        for _ in range(cycles):
            self._cycle()
            for model in self.covariates:
                model.tune()

    def chain(self, cycles: int) -> Iterator[None]:
        """Pauses after each cycle. The first replaces values taken at random, under the coefficients last drawn."""
        self._scatter()
        for own in self.gaps:
            self.columns.refresh(own.name, own.rows)
            self.outcome.columns.refresh(own.name, own.rows[: own.analysed])
        for model in self.covariates:
            model.fill(self.outcome, starting=True)
            model.regression.renew()
        self.outcome.regression.renew()
        yield
        for _ in range(cycles - 1):
            self._cycle()
            yield

    def _cycle(self) -> None:
        if self.covariates:
            self.outcome.draw()
        for model in self.covariates:
            model.draw()
            model.fill(self.outcome, starting=False)

    def _scatter(self) -> None:
        for own in self.gaps:
            drawn = self.generator.choice(own.values[~np.isnan(own.values)], len(own.units))
            self.values[own.name][own.rows] = drawn[own.owners]
        self.possible.mend(self.values, self.owners, self.generator)
