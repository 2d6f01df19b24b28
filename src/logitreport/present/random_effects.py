"""The measures of a mixed model's groups as they are printed, so that the table and every sentence agree."""

import math
from collections.abc import Iterable

from ..models.traits import Trait
from ..stats.random_effects import Level
from . import numbers
from .context import Context

Printed = tuple[str, str, str]


def _decimals(widths: Iterable[float], least: int = 2) -> int:
    """Enough to tell an estimate from its limits."""
    return numbers.column_decimals((width / 2 for width in widths), 1, least)


def _sd_decimals(c: Context) -> int:
    """A continuous outcome has a scale of its own, on which the SD within groups gets three digits."""
    levels = c.analysis.random_effects
    least = 2 if c.has(Trait.BINARY) else numbers.column_decimals([levels[0].residual_sd], 3)
    return _decimals((each.sd_high - each.sd_low for each in levels), least)


def sd_text(c: Context, level: Level) -> Printed:
    return numbers.triple((level.sd, level.sd_low, level.sd_high), _sd_decimals(c))


def residual_text(c: Context, level: Level) -> str:
    return numbers.triple((level.residual_sd, math.nan, math.nan), _sd_decimals(c))[0]


def icc_text(c: Context, level: Level) -> Printed:
    """With three decimals if any is under 0.1, as those of centres and schools are. It is never quite 1."""
    levels = c.analysis.random_effects
    extreme = any(0 < each.icc < 0.1 or each.icc > 0.99 for each in levels)
    decimals = _decimals((each.icc_high - each.icc_low for each in levels), 3 if extreme else 2)
    most = 1 - 10.0**-decimals
    estimate, low, high = (
        f">{numbers.fixed(most, decimals)}" if round(icc, decimals) == 1 else numbers.fixed(icc, decimals)
        for icc in (level.icc, level.icc_low, level.icc_high)
    )
    return estimate, low, high


def ratio_text(c: Context, level: Level) -> Printed:
    widths = (each.median_odds_ratio_high - each.median_odds_ratio_low for each in c.analysis.random_effects)
    ratios = (level.median_odds_ratio, level.median_odds_ratio_low, level.median_odds_ratio_high)
    return numbers.triple(ratios, _decimals(widths), is_ratio=True)
