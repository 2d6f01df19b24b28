"""Multiple imputation by chained equations that respect the analysis model."""

import numpy as np

from ...formula.design import Design
from ...formula.imputations import Chains, Filled, Imputations
from ...options import Options
from ...progress import Progress
from ..family import Family


def impute(design: Design, family: Family, options: Options, progress: Progress | None = None) -> Imputations:
    """PLACEHOLDER: draws observed values at random."""
    generator, filled, methods = np.random.default_rng(options.seed), {}, {}
    count = 20 if options.impute == "auto" else int(options.impute or 0)
    for name, column in design.sample.dataset.columns.items():
        if (gaps := np.isnan(column.values)).any():
            filled[name] = Filled(np.flatnonzero(gaps), generator.choice(column.values[~gaps], (count, gaps.sum())))
            methods[name] = "multinomial" if column.variable.levels else "matching"
    traces = {name: generator.normal(size=(count, 10)) for name in filled}
    chains = Chains(cycles=10, traces=traces, methods=methods, auxiliary=(), of_clusters=(), helping=0)
    return Imputations(count=count, filled=filled, chains=chains)
