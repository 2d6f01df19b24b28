"""Risks, their differences and ratios, and average slopes."""

import itertools
from collections.abc import Iterator

import numpy as np

from ...data.units import split_unit
from ...document import Block, Row, Table
from ...phrases import opening
from ...stats.standardize import Risk
from .. import absolute, mixed_text, numbers, survey_text
from ..context import Context
from ..wording import amount, multiple_of

_SEPARATED = "A predictor that separates the outcomes has no intervals here, as the delta method fails for it."


def number_needed(row: Risk) -> str:
    """Altman's form: where the difference may be zero, the interval passes through infinity."""

    def named(number: float) -> str:
        return f"{'NNH' if number > 0 else 'NNT'} {numbers.fixed(abs(number), 1)}"

    if abs(row.risk_difference) < 1e-9:
        return "∞"
    if numbers.absent(row.risk_difference_low):
        return named(row.number_needed)
    if row.risk_difference_low * row.risk_difference_high > 0:
        low, high = sorted((abs(row.number_needed_low), abs(row.number_needed_high)))
        return f"{named(row.number_needed)} ({named(low)[4:]} to {named(high)[4:]})"
    return f"{named(row.number_needed)} ({named(row.number_needed_low)} to ∞ to {named(row.number_needed_high)})"


def standardized(c: Context) -> Iterator[Block]:
    words = c.words
    if not c.risks:
        return
    yield from c.unless_in_manuscript(*absolute.sentences(c))
    changeable = c.options.exposure is not None and c.options.design != "cross-sectional"
    needed, shown = changeable and not c.analysis.overlap, absolute.RiskFormat.of(c)
    rows = []
    for (_, label), own in itertools.groupby(c.risks, lambda row: (row.term, row.label)):
        rows.append(Row((label,), "heading"))
        rows += (
            shown.line(row, number_needed if needed else None) for row in sorted(own, key=lambda row: not row.reference)
        )
    header = (
        "Predictor",
        f"{opening(words.risk)} ({words.ci})",
        f"Difference, points ({words.ci})",
        f"{opening(words.risk)} ratio ({words.ci})",
        *([f"Number needed ({words.ci})"] if needed else []),
    )
    adjusted = len(c.blueprint.inputs) > 1
    whose = (
        f"Each {words.risk} is the{survey_text.aside(c, 'weighted')} mean prediction if everyone analysed had that "
        "level and kept their other values."
    )
    notes = [whose] if adjusted else []
    if needed:
        notes.append(
            "NNT is the number needed to treat for one event fewer, and NNH the number needed to harm for one more; "
            f"they assume that the event is unwanted{'' if c.options.randomized else ' and the association causal'}."
        )
    if c.analysis.overlap:
        notes.append(f"Part of the sample has next to no one at some level, so these {words.risk}s are extrapolations.")
    if any(numbers.absent(row.risk_low) and not numbers.absent(row.risk) for row in c.risks):
        notes.append(_SEPARATED)
    yield Table(
        name="risks",
        caption=f"{'Standardized' if adjusted else 'Estimated'} {words.risk} of {words.named_event}",
        header=header,
        rows=tuple(rows),
        note=(" ".join(notes) + mixed_text.averaged(c)).strip(),
    )


def marginal(c: Context) -> Iterator[Block]:
    slopes = [row for row in c.analysis.marginal_effects.itertuples() if not numbers.absent(row.estimate)]
    if not slopes:
        return
    multiples = [multiple_of(c.words.predictor(row.term), own_units=True) for row in slopes]
    values = [
        m * np.array([row.estimate, row.conf_low, row.conf_high]) for m, row in zip(multiples, slopes, strict=True)
    ]
    decimals, rows = numbers.point_decimals(own.tolist() for own in values), []
    for row, multiple, own in zip(slopes, multiples, values, strict=True):
        name, unit = split_unit(row.label)
        rows.append(
            Row((f"{name}, per {amount(multiple * row.per, unit)}", numbers.interval(*numbers.points(own, decimals))))
        )
    note = (
        f"The slope of each {c.unit[0]}'s predicted probability of {c.words.named_event}, averaged over "
        f"the{survey_text.aside(c, 'weighted')} sample."
    )
    note += mixed_text.averaged(c)
    if any(numbers.absent(row.std_error) for row in slopes):
        note += f" {_SEPARATED}"
    header = ("Predictor", f"Difference, percentage points ({c.words.ci})")
    yield Table(name="marginal effects", caption="Average marginal effects", header=header, rows=tuple(rows), note=note)
