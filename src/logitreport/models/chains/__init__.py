"""Multiple imputation by chained equations that respect the analysis model (Bartlett and others 2015).

A missing x is drawn from p(x | other predictors) × p(outcome | all predictors). The first factor is a covariate model
that never sees the outcome, and the second is the analysis model itself, with its interactions and curves. Ordinary
chained equations put the outcome among the predictors of x instead, which flattens both. R's counterpart is smcfcs,
which draws numbers from a normal distribution; here they come from donors, so that each is a value that was observed.
"""

import numpy as np
from threadpoolctl import threadpool_limits

from ...data.arrays import Array
from ...formula.design import Design
from ...formula.imputations import Chains, Filled, Imputations
from ...options import Options
from ...progress import Progress
from ..family import Family
from .effort import check_size, cycles_for, imputations_for
from .gaps import gaps_of
from .sampler import Sampler
from .table import Table, table_of


def impute(design: Design, family: Family, options: Options, progress: Progress | None = None) -> Imputations:
    """Values for the gaps in every column of the sample."""
    table, count = table_of(design, options), imputations_for(design, options)
    gaps = [gaps_of(table, name) for name, values in table.columns.items() if np.isnan(values).any()]
    cycles = cycles_for(gaps)
    check_size(design, table, gaps, count, cycles)
    filled, position = _empty(design, count), np.argsort(table.places)
    rows = {name: position[own.rows] for name, own in filled.items()}
    commonest = {name: _commonest(table.columns[name][position]) for name in filled if name in table.points}
    traces = {name: np.empty((count, cycles)) for name in filled}
    with threadpool_limits(1):  # threads would add up in another order, and gain nothing on matrices so narrow
        sampler = Sampler(design, family, table, gaps, options.seed)
        sampler.warm_up(cycles)
        for number in range(count):
            for cycle, _ in enumerate(sampler.chain(cycles)):
                for name, own in filled.items():
                    own.values[number] = values = sampler.values[name][rows[name]]
                    traces[name][number, cycle] = np.mean(values == commonest[name] if name in commonest else values)
            if progress:
                progress(number + 1, count, "imputation")
    chains = Chains(
        cycles=cycles,
        traces=traces,
        methods={name: _method(table, name) for name in filled},
        auxiliary=table.auxiliary,
        of_clusters=tuple(own.name for own in gaps if own.of_clusters and own.name in filled),
        helping=table.size - len(table.y),
    )
    return Imputations(count=count, filled=filled, chains=chains)


def _empty(design: Design, count: int) -> dict[str, Filled]:
    gaps = {name: np.flatnonzero(np.isnan(each.values)) for name, each in design.sample.dataset.columns.items()}
    return {name: Filled(rows, np.empty((count, len(rows)))) for name, rows in gaps.items() if len(rows)}


def _commonest(values: Array) -> float:
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    return float(distinct[np.argmax(counts)])


def _method(table: Table, name: str) -> str:
    if name not in table.points:
        return "matching"
    return "multinomial" if len(table.points[name]) > 2 else "logistic"
