"""Ways to use the model on one case: a calculator, a score and a nomogram."""

import itertools
import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ...data.arrays import Distribution
from ...document import Block, Calculator, Figure, Paragraph, Row, Table
from ...errors import NotApplicable
from ...formula.expression import column, columns_in
from ...models.kinds import Trait
from ...models.stored import encode
from ...stats.score import nomogram, round_values
from .. import numbers
from ..context import Context
from ..plots.nomogram import Ruler, nomogram_figure
from ..voice import noun

MAX_CALCULATOR = 120  # parameters; the page holds their covariance


def calculator(c: Context) -> Iterator[Block]:
    c.fit.family.require(Trait.POPULATION)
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
        values = c.fit.sample.table.columns[variable.name].values
        start = (
            predictor.typical
            if predictor
            else float(Distribution.of(values, c.fit.sample.weights).ranked(c.fit.sample.people // 2))
        )
        fields.append(
            {
                "name": variable.name,
                "label": variable.label,
                "choices": choices,
                "range": variable.range,
                "start": start if choices else float(f"{start:.6g}"),
            }
        )
    saved = encode(equation, c.options.cutoff)
    model = {
        **{key: saved[key] for key in ("kind", "coefficients", "covariance_root", "residual_sd")},
        "columns": [parameter.expression for parameter in blueprint.parameters],
        "aliases": [(alias.parameter.expression, alias.weights) for alias in blueprint.aliases],
        "levels": [(p.expression, p.points) for p in blueprint.predictors if not p.numeric],
        "offset": blueprint.offset.expression if blueprint.offset else 0,
        "fields": fields,
        "critical": equation.critical,
        "response": c.voice.response,
        "ci": c.voice.ci,
    }
    yield Calculator(
        model,
        "The HTML version of this report has a calculator for one case. Validate the model before using it in care.",
    )


def _band(row: Any) -> str:
    if row.level is not None:
        return numbers.value(row.level)
    low, high = numbers.value(row.low), numbers.value(row.high)
    return f"< {high}" if math.isinf(row.low) else f"≥ {low}" if math.isinf(row.high) else f"{low} to < {high}"


def score(c: Context) -> Iterator[Block]:
    c.fit.family.require(Trait.BINARY, Trait.POPULATION)
    found, rows = c.analysis.risk_score, []
    for (_, label), bands in itertools.groupby(found.points.itertuples(), lambda row: (row.term, row.label)):
        rows.append(Row((label, "; ".join(f"{_band(row)} scores {row.points}" for row in bands))))
    risks = list(found.risks.itertuples())
    change = f"loses {numbers.fixed(found.auc_lost, 3)}" if found.auc_lost >= 0.0005 else "loses nothing"
    yield Paragraph(
        "For screening, add the points below and read the risk of the total, which runs from "
        f"{numbers.percent(risks[0].risk)} at 0 to {numbers.percent(risks[-1].risk)} at {risks[-1].total}. The "
        f"score's AUC is {numbers.fixed(found.auc, 3)}, so rounding {change} against the full model."
    )
    note = (
        f"One point is {numbers.significant(found.unit)} in the {c.fit.family.kind.scale}. The score is not corrected "
        "for optimism."
    )
    yield Table(
        "score", "Points of the risk score", ("Predictor", "Points for each value"), tuple(rows), note, text_columns=2
    )
    across = 1 if len(risks) <= 12 else 2 if len(risks) <= 24 else 3
    down = math.ceil(len(risks) / across)
    cells_of = [
        (str(r.total), numbers.percent(r.risk), f"{r.events:,}/{r.n:,}" if r.n else numbers.NONE) for r in risks
    ]
    lines = (Row(tuple(cell for own in cells_of[line::down] for cell in own)) for line in range(down))
    yield Table(
        "score risks",
        f"Risk of {c.voice.event} at each total",
        ("Total", "Risk", "Events/n") * across,
        tuple(lines),
        "Events/n is what was observed at that total.",
        text_columns=0,
    )


def nomogram_part(c: Context) -> Iterator[Block]:
    found = nomogram(c.fit)
    rulers = [Ruler("Points", 0, 100, [(x, str(x)) for x in range(0, 101, 10)])]
    for scale in found.scales:
        marks = [
            (x, numbers.value(scale.predictor.shown(value)))
            for x, value in zip(scale.points, scale.values, strict=True)
        ]
        rulers.append(
            Ruler(
                scale.predictor.label, 0, scale.reach, [marks[0], marks[-1], *marks[1:-1]] if len(marks) > 1 else marks
            )
        )
    stretch = 100 / found.total
    rulers.append(Ruler("Total points", 0, 100, [(x * stretch, f"{x:g}") for x in round_values(0, found.total, 12)]))
    names = [f"{100 * p:g}%" if c.has(Trait.BINARY) else numbers.value(p) for p in found.predictions]
    ends = stretch * found.totals if len(found.totals) > 1 else np.array([0, 100])
    rulers.append(
        Ruler(
            c.voice.response,
            ends.min(),
            ends.max(),
            list(zip(stretch * found.totals, names, strict=True)),
        )
    )
    widest = max(found.scales, key=lambda scale: scale.reach).predictor
    caption = (
        "Nomogram. Read each predictor's points on the top line, add them, and find the prediction below the total. "
        f"The longest line, for {noun(widest.label)}, spans 100 points."
    )
    yield Figure("nomogram", caption, partial(nomogram_figure, rulers))
