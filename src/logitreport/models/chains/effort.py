"""How many imputations and cycles a table gets, and the sizes that are refused."""

import math
from collections.abc import Sequence

import numpy as np

from ...errors import InputError
from ...formula.design import Design
from ...options import Options
from .gaps import Gaps
from .table import MAX_LEVELS, Table

MAX_COEFFICIENTS = 2_000
MAX_FILLED = 200_000_000
MAX_WORK = 5e11
_FEWEST_CYCLES, _MOST_CYCLES = 10, 50


def imputations_for(design: Design, options: Options) -> int:
    """With auto, the percentage of incomplete rows (White, Royston and Wood 2011), and at least 20."""
    if options.impute != "auto":
        return int(options.impute or 0)
    incomplete = np.logical_or.reduce([np.isnan(each.values) for each in design.sample.dataset.columns.values()])
    return max(20, -(-100 * int(incomplete.sum()) // len(incomplete)))


def cycles_for(gaps: Sequence[Gaps]) -> int:
    """A cycle keeps about the missing share of what the last one got wrong. These leave under 1% of it."""
    share = max(0.01, *(own.share for own in gaps))
    return min(max(math.ceil(math.log(0.01) / math.log(share)), _FEWEST_CYCLES), _MOST_CYCLES)


def check_size(design: Design, table: Table, gaps: Sequence[Gaps], count: int, cycles: int) -> None:
    widths = {name: len(table.main_effect(name)) for name in table.columns}
    columns, sizes = 1 + sum(widths.values()), [len(design.blueprint.parameters)]
    for name in (own.name for own in gaps if len(own.units)):
        if widths[name] >= MAX_LEVELS:
            raise InputError(
                f"'{name}' has gaps and {widths[name] + 1:,} levels; the limit for imputing is {MAX_LEVELS}. Join the "
                "rare ones."
            )
        sizes.append(widths[name] * (columns - widths[name]))
        if sizes[-1] > MAX_COEFFICIENTS:
            raise InputError(
                f"The model that imputes '{name}' would have {sizes[-1]:,} coefficients; the limit is "
                f"{MAX_COEFFICIENTS:,}. Use fewer predictors, levels or auxiliary columns."
            )
    filled = count * sum(int(np.isnan(each.values).sum()) for each in design.sample.dataset.columns.values())
    if filled > MAX_FILLED:
        raise InputError(
            f"{count} imputations would fill {filled:,} values; the limit is {MAX_FILLED:,}. Ask for fewer imputations."
        )
    # Each model costs a fixed amount for each row, a pass over its coefficients, and once a chain their information.
    work = count * table.size * sum(cycles * (40 + size) + size**2 / 20 for size in sizes)
    if work > MAX_WORK:
        raise InputError(
            f"{count} imputations of {len(gaps)} columns in {table.size:,} rows would take hours: about {work:.1e} "
            f"operations, and the limit is {MAX_WORK:.0e}. Use fewer imputations, predictors or auxiliary columns."
        )
