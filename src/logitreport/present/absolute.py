"""Sentences about standardized risks, and the one precision that they share with their table."""

from collections.abc import Callable
from dataclasses import dataclass

from ..document import Row
from ..models.traits import Trait
from ..phrases import level_text
from ..stats.standardize import Risk
from . import numbers, results
from .context import Context


@dataclass(frozen=True)
class RiskFormat:
    shares: int
    points: int
    ratios: int

    @classmethod
    def of(cls, c: Context) -> "RiskFormat":
        usual = numbers.interval_decimals(map(_ratio, c.risks), True)
        points = numbers.point_decimals(map(_difference, c.risks))
        return cls(
            numbers.share_decimals(row.risk for row in c.risks),
            points,
            usual if c.options.decimals is None else c.options.decimals,
        )

    def difference(self, row: Risk) -> tuple[str, str, str]:
        return numbers.points(_difference(row), self.points)

    def ratio(self, row: Risk) -> tuple[str, str, str]:
        return numbers.triple(_ratio(row), self.ratios, True)

    def line(self, row: Risk, last: Callable[[Risk], str] | None = None) -> Row:
        """Of a table. `last` gives one more cell to a row that has a difference."""
        known = not numbers.absent(row.risk)
        cells = [numbers.percents(row.risk, row.risk_low, row.risk_high, self.shares) if known else "not estimable"]
        if row.reference:
            cells += ["0 (reference)", "1 (reference)"]
        elif not numbers.absent(row.risk_difference):
            cells += [numbers.interval(*self.difference(row)), numbers.interval(*self.ratio(row))]
            cells += [last(row)] if last else []
        return Row((level_text(numbers.value(row.level)), *cells), "reference" if row.reference else "level")


def _difference(row: Risk) -> tuple[float, float, float]:
    return row.risk_difference, row.risk_difference_low, row.risk_difference_high


def _ratio(row: Risk) -> tuple[float, float, float]:
    return row.risk_ratio, row.risk_ratio_low, row.risk_ratio_high


def compared(c: Context) -> list[Risk]:
    """The exposure's levels against its reference, if they are few enough for a sentence each."""
    if not c.has(Trait.BINARY, Trait.POPULATION) or not c.options.exposure:
        return []
    rows = [row for row in c.risks if not numbers.absent(row.risk_difference)]
    return rows if len(rows) <= results.MAX_COMPARISONS else []


def pair(c: Context, row: Risk, verb: str = "was") -> str:
    """44.4% with smoking and 24.3% without."""
    predictor = c.words.predictor(row.term)
    base = next(
        other for other in c.risks if (other.term, other.outcome) == (row.term, row.outcome) and other.reference
    )
    here = results.group(c, predictor, predictor.point(row.level), verb)
    risk, other = (numbers.percent(each.risk, RiskFormat.of(c).shares) for each in (row, base))
    return f"{risk} {here} and {other} {results.other_group(c, predictor, verb)}"


def sentences(c: Context) -> list[str]:
    words, rows = c.words, compared(c)
    if not rows:
        return []
    shown, kind, told = RiskFormat.of(c), "standardized" if len(c.blueprint.inputs) > 1 else "estimated", list[str]()
    for row in rows:
        (gap, *gap_limits), (ratio, *ratio_limits) = shown.difference(row), shown.ratio(row)
        text = f"a difference of {gap} percentage points ({words.limits(*gap_limits)})"
        if words.measure.column != "risk_ratio":  # or it would be a second ratio of the same name
            text += f" and a {words.risk} ratio of {ratio} ({words.limits(*ratio_limits)})"
        cited = "" if told else c.cite("risks")
        told.append(f"The {kind} {words.risk} of {words.event} was {pair(c, row)}{cited}, {text}.")
    if c.analysis.overlap:
        told.append(f"These {words.risk}s are extrapolations, as part of the sample had next to no one at some level.")
    return told
