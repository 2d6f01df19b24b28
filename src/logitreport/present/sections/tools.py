"""Ways to use the model on one case: a calculator, a score and a nomogram."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from ...data.arrays import Distribution
from ...data.column import Cell, Variable
from ...document import Block, Calculator, Figure, Paragraph, Role, Row, Table
from ...errors import NotApplicable
from ...formula.expression import column, columns_in
from ...models.traits import FOR_ONE_PERSON, Trait
from ...phrases import noun
from ...stats.nomogram import Scale, nomogram
from ...stats.score import PRINTING_ERROR, SHARE
from ...storage.saved_model import encode
from .. import mixed_text, numbers, pooled, survey_text
from ..context import Context
from ..plots.nomogram import Ruler, nomogram_figure, sheets

MAX_CALCULATOR = 120  # parameters; the page holds their covariance


def calculator(c: Context) -> Iterator[Block]:
    c.fit.family.require(*FOR_ONE_PERSON)
    blueprint, equation = c.fit.blueprint, c.fit.equation
    if len(blueprint.parameters) > MAX_CALCULATOR:
        raise NotApplicable(f"it is for models of at most {MAX_CALCULATOR} parameters")
    if not blueprint.inputs:
        return
    needed, own, fields = (
        columns_in(*(p.expression for p in blueprint.inputs)),
        {p.expression: p for p in blueprint.predictors},
        [],
    )
    for variable in sorted((v for v in blueprint.variables if v.name in needed), key=lambda v: needed.index(v.name)):
        predictor = own.get(column(variable.name))
        if predictor and predictor.levels:
            choices = list(zip(predictor.points, (level.label for level in predictor.levels), strict=True))
        else:
            choices = [(place, level.label) for place, level in enumerate(variable.levels)]
        values, weights = c.fit.sample.dataset.observed(column(variable.name), variable.name)
        start = predictor.typical if predictor else float(Distribution.of(values, weights).ranked(weights.sum() // 2))
        fields.append(
            {
                "name": variable.name,
                "label": variable.label,
                "choices": choices,
                "range": variable.range,
                "missing": [code for code in variable.missing if not isinstance(code, str)],
                "start": start if choices else _start(variable, start),
            }
        )
    saved = encode(equation, c.options.cutoff)
    model = {
        **{key: saved[key] for key in ("kind", "coefficients", "covariance_root", "residual_sd")},
        **{key: saved[key] for key in ("imputations", "between_root")},
        "columns": [parameter.expression for parameter in blueprint.parameters],
        "aliases": [(alias.parameter.expression, alias.weights) for alias in blueprint.aliases],
        "levels": [(p.expression, p.points) for p in blueprint.predictors if not p.numeric],
        "offset": blueprint.offset.expression if blueprint.offset else 0,
        "fields": fields,
        "critical": equation.critical,
        "averaging": equation.averaging
        and {"table": equation.averaging.table[:, ::2].round(7).tolist(), "root": equation.total_sd_root.tolist()},
        "criticals": equation.criticals_by_share(),
        "response": c.words.response,
        "ci": c.words.ci,
    }
    yield Calculator(
        model,
        "The HTML version of this report has a calculator for one case. Validate the model before using it in care.",
    )


def _start(variable: Variable, median: float) -> float:
    """The median to two digits, or more where the range is narrow, so that the form opens on no one's own values."""
    low, high = variable.range
    sizes = [size for size in (abs(median), high - low) if size] or [1]
    return round(median, 1 - math.floor(math.log10(min(sizes))))


def _exact(value: Cell) -> str:
    return value if isinstance(value, str) else numbers.exact(value)


def _band(row: Any) -> str:
    if row.level is not None:
        return _exact(row.level)
    if math.isinf(row.low):
        return "any" if math.isinf(row.high) else f"< {_exact(row.high)}"
    return f"≥ {_exact(row.low)}" if math.isinf(row.high) else f"{_exact(row.low)} to < {_exact(row.high)}"


def _risk(risk: float) -> str:
    return ">99.9%" if risk > 0.999 else numbers.percent(risk)


def _in_columns(entries: Sequence[tuple[str, ...]], across: int, role: Role = "plain") -> list[Row]:
    """Rows in which a list runs down one column, and then down the next. A short list stays in one."""
    down = max(math.ceil(len(entries) / across), min(len(entries), 4))
    return [Row(tuple(itertools.chain(*entries[line::down])), role) for line in range(down)]


def score(c: Context) -> Iterator[Block]:
    c.fit.family.require(Trait.BINARY, *FOR_ONE_PERSON)
    scored = c.analysis.risk_score
    risks = list(scored.risks.itertuples())
    bound = math.ceil(1000 * (scored.gap_95 + PRINTING_ERROR)) / 10
    yield Paragraph(
        "For screening, add the points below and read the risk of the total, which runs from "
        f"{_risk(risks[0].risk)} at 0 to {_risk(risks[-1].risk)} at {risks[-1].total}. For {SHARE:.0%} of "
        f"the{survey_text.aside(c, 'weighted')} sample, "
        f"this risk is within {numbers.fixed(bound, 1)} percentage points of the model's. The worst gap is "
        f"{numbers.fixed(100 * scored.worst_gap, 1)} percentage points: {_risk(scored.worst_score_risk)} by the score "
        f"and {_risk(scored.worst_model_risk)} by the model. The score's AUC is {numbers.fixed(scored.auc, 3)}, and "
        f"the model's is {numbers.fixed(c.analysis.auc.estimate, 3)}."
        + pooled.aside(c, "The score is from the pooled equation, and is judged on the first imputation.")
    )
    across, rows = min(3, math.ceil(scored.points["term"].value_counts().max() / 4)), []
    for (_, label), bands in itertools.groupby(scored.points.itertuples(), lambda row: (row.term, row.label)):
        entries = [(_band(row), str(row.points)) for row in bands]
        rows += [Row((label,), "heading"), *_in_columns(entries, across, "level")]
    note = (
        f"One point is {numbers.significant(scored.unit)} in the {c.fit.family.measure.scale}. The score is not "
        f"corrected for optimism, and does not hold for values beyond those of the sample."
    )
    yield Table(
        name="score",
        caption="Points of the risk score",
        header=("Value", "Points") * across,
        rows=tuple(rows),
        note=note,
        text_columns=2 * across,
    )
    across = 1 if len(risks) <= 12 else 2 if len(risks) <= 24 else 3
    totals = [(str(r.total), _risk(r.risk), f"{r.events:,}/{r.n:,}" if r.n else numbers.NONE) for r in risks]
    yield Table(
        name="score risks",
        caption=f"Risk of {c.words.named_event} at each total",
        header=("Total", "Risk", "Events/n") * across,
        rows=tuple(_in_columns(totals, across)),
        note=f"Events/n is what was observed at that total{pooled.aside(c, 'in the first imputation')}."
        + survey_text.aside(c, "Counts are unweighted, so they need not match the risks.")
        + mixed_text.averaged(c),
        text_columns=0,
    )


def _ruler(scale: Scale, is_stretch: bool) -> Ruler:
    predictor = scale.predictor
    labels = [_exact(predictor.shown(value)) for value in scale.values]
    name = f"{predictor.label}, {labels[0]} to {labels[1]}" if is_stretch else predictor.label
    return Ruler(name, list(zip(scale.points, labels, strict=True)), complete=bool(predictor.levels))


def nomogram_part(c: Context) -> Iterator[Block]:
    chart = nomogram(c.fit.as_one())
    stretches = Counter(scale.predictor.name for scale in chart.scales)
    shrink = 100 / chart.total_ticks[-1]
    names = [f"{100 * p:g}%" if c.has(Trait.BINARY) else _exact(p) for p in chart.predictions]
    pages = sheets(
        Ruler("Points", [(x, str(x)) for x in range(0, 101, 10)]),
        [_ruler(scale, stretches[scale.predictor.name] > 1) for scale in chart.scales],
        [
            Ruler("Total points", [(shrink * x, f"{x:g}") for x in chart.total_ticks]),
            Ruler(c.words.response, list(zip(shrink * chart.totals, names, strict=True))),
        ],
    )
    widest = max(chart.scales, key=lambda scale: scale.points.max()).predictor
    how = (
        "Read each predictor's points on the top line, add them, and find the prediction below the total. Where a "
        "predictor has several lines, use the one that has the value. "
        f"The widest effect, that of {noun(widest.label)}, spans 100 points."
    ) + mixed_text.averaged(c)
    for number, sheet in enumerate(pages, 1):
        title = "Nomogram" if len(pages) == 1 else f"Nomogram, part {number} of {len(pages)}"
        yield Figure(
            "nomogram" if number == 1 else f"nomogram {number}", f"{title}. {how}", partial(nomogram_figure, sheet)
        )
