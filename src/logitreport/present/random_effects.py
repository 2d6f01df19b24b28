"""The measures of a mixed model's groups as they are printed, so that the table and every sentence agree."""

from ..models.traits import Trait
from ..stats.random_effects import Level
from . import numbers
from .context import Context

Printed = tuple[str, str, str]


def sd_decimals(c: Context) -> int:
    """A continuous outcome has a scale of its own, on which the SD within groups gets three digits."""
    if c.has(Trait.BINARY):
        return 2
    return numbers.column_decimals([c.analysis.random_effects[0].residual_sd], 3)


def sd_text(c: Context, level: Level) -> Printed:
    return numbers.triple((level.sd, level.sd_low, level.sd_high), sd_decimals(c))


def icc_text(c: Context, level: Level) -> Printed:
    """With three decimals if any is under 0.1, as those of centres and schools are."""
    small = any(0 < each.icc < 0.1 or each.icc > 0.99 for each in c.analysis.random_effects)
    return numbers.triple((level.icc, level.icc_low, level.icc_high), 3 if small else 2)


def ratio_text(c: Context, level: Level) -> Printed:
    ratios = (level.median_odds_ratio, level.median_odds_ratio_low, level.median_odds_ratio_high)
    return numbers.triple(ratios, 2, is_ratio=True)
