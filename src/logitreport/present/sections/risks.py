"""Risks, their differences and ratios, and average slopes."""

import itertools
from collections.abc import Iterator
from typing import Any

from ...document import Block, Paragraph, Row, Table
from ...findings.design import COMMON
from .. import numbers, results
from ..context import Context
from ..voice import amount, noun, split_unit


def number_needed(row: Any) -> str:
    """Altman's form: where the difference may be zero, the interval passes through infinity."""

    def named(number: float) -> str:
        return f"{'NNH' if number > 0 else 'NNT'} {numbers.fixed(abs(number), 1 if abs(number) < 100 else 0)}"

    if row.risk_difference_low * row.risk_difference_high > 0:
        low, high = sorted((abs(row.number_needed_low), abs(row.number_needed_high)))
        return f"{named(row.number_needed)} ({named(low)[4:]} to {named(high)[4:]})"
    return f"{named(row.number_needed)} ({named(row.number_needed_low)} to ∞ to {named(row.number_needed_high)})"


def standardized(c: Context) -> Iterator[Block]:
    voice = c.voice
    if not c.risks:
        return
    sentences = results.leading_risk(c)
    if (c.analysis.events or 0) > COMMON * c.fit.sample.people and (pair := c.analysis.odds_beside_risk) is not None:
        sentences.append(
            f"Because the outcome is common, the odds ratio overstates the risk ratio: for {noun(pair['label'])} = "
            f"{numbers.value(pair['level'])} they are {numbers.ratio(pair['odds_ratio'])} and "
            f"{numbers.ratio(pair['risk_ratio'])}."
        )
    if sentences:
        yield Paragraph(" ".join(sentences))
    rows = []
    for (_, label), own in itertools.groupby(c.risks, lambda row: (row.term, row.label)):
        rows.append(Row((label,), "heading"))
        for row in sorted(own, key=lambda row: not row.reference):
            cells = [
                numbers.percents(row.risk, row.risk_low, row.risk_high)
                if not numbers.absent(row.risk)
                else "not estimable"
            ]
            if row.reference:
                cells += ["0 (reference)", "1 (reference)"]
            elif not numbers.absent(row.risk_difference):
                cells.append(
                    numbers.interval(
                        *numbers.points(row.risk_difference, row.risk_difference_low, row.risk_difference_high)
                    )
                )
                cells += [
                    numbers.interval(
                        *numbers.triple(row.risk_ratio, row.risk_ratio_low, row.risk_ratio_high, voice.decimals, True)
                    ),
                    number_needed(row),
                ]
            rows.append(Row((numbers.value(row.level), *cells), "reference" if row.reference else "level"))
    header = (
        "Predictor",
        f"Risk ({voice.ci})",
        f"Difference, points ({voice.ci})",
        f"Risk ratio ({voice.ci})",
        f"Number needed ({voice.ci})",
    )
    note = (
        "Each risk is the mean prediction if everyone analysed had that level and kept their other values. NNT is "
        "the number needed to treat for one event fewer, and NNH the number needed to harm for one more; they assume "
        "that the event is unwanted and the association causal."
    )
    yield Table("risks", f"Standardized risk of {voice.event}", header, tuple(rows), note)


def marginal(c: Context) -> Iterator[Block]:
    found = [row for row in c.analysis.marginal_effects.itertuples() if not numbers.absent(row.estimate)]
    if not found:
        return
    voice, rows = c.voice, []
    for row in found:
        name, unit = split_unit(row.label)
        rows.append(
            Row(
                (
                    f"{name}, per {amount(row.per, unit)}",
                    numbers.interval(*numbers.points(row.estimate, row.conf_low, row.conf_high)),
                    numbers.p_value(row.p_value),
                )
            )
        )
    row = max(found, key=lambda row: abs(row.estimate) / (row.std_error + 1e-300))
    estimate, low, high = numbers.points(row.estimate, row.conf_low, row.conf_high)
    yield Paragraph(
        f"On average, the probability of {voice.event} differed by {estimate} percentage points for each additional "
        f"{amount(row.per, split_unit(row.label)[1])} of {noun(row.label)} ({voice.limits(low, high)})."
    )
    header = ("Predictor", f"Difference, percentage points ({voice.ci})", "p")
    yield Table(
        "marginal effects",
        "Average marginal effects",
        header,
        tuple(rows),
        "The slope of each observation's predicted probability, averaged over the sample.",
    )
