"""Performance in each group when it is left out of the fit, and within subgroups."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from ...document import Block, Figure, Paragraph, Row, Table
from ...models.traits import Trait
from ...phrases import category, joined, level_text, noun, opening
from ...stats.measures import measures_for
from ...stats.meta_analysis import FEWEST_TO_POOL, FEWEST_TO_PREDICT
from ...stats.statistic import maybe
from ...stats.transport import Transport, WithinSubgroups
from .. import numbers
from ..citations import Citations
from ..context import Context
from ..measures import HEADINGS, IDEAL, NAMES, Formats, count_headings, counts, forest_axis, lacking, limits
from ..plots.rows import Line, pages, rows_figure

_SOURCES = {
    "cycle": "Royston P, Parmar MKB, Sylvester R. Construction and validation of a prognostic model across several "
    "studies, with an application in superficial bladder cancer. Stat Med 2004;23:907–26.",
    "pooling": "Debray TPA, Damen JAAG, Snell KIE, et al. A guide to systematic review and meta-analysis of prediction "
    "model performance. BMJ 2017;356:i6460.",
}
_DATA = {"external": "the external data", "holdout": "the holdout sample", "apparent": "the development data"}
_SCALES = {"auc": "the AUC on the logit scale", "observed_expected": "the observed/expected ratio on the log scale"}


def shown_measures(c: Context) -> list[str]:
    return [name for name in measures_for(c.fit.family) if name != "brier"]


def _ideals(c: Context) -> str:
    level = " and the intercept, with the slope held at 1, is 0" if "calibration_intercept" in shown_measures(c) else ""
    ratio = " Observed / expected above 1 means that predictions are too low."
    return f"Ideally the calibration slope is 1{level}.{ratio if 'observed_expected' in shown_measures(c) else ''}"


def _repeated(c: Context) -> str:
    options = c.options
    steps = {
        "imputation": options.impute and c.fit.imputations,
        "selection of predictors": options.select,
        "tuning of the penalty": options.penalty and not options.strength,
    }
    own = joined(name for name, done in steps.items() if done)
    return f", including the {own}," if own else ""


def _procedure(c: Context, result: Transport) -> str:
    return (
        f"Each of the {len(result.groups)} groups defined by {noun(result.label)} was left out in turn; the model's "
        f"development{_repeated(c)} was repeated on the rest, and the result was tested on that group"
    )


def _left_aside(c: Context, result: Transport) -> Iterator[str]:
    if c.options.holdout:
        yield "The holdout sample took no part in this."
    if result.missing:
        yield f"We left out of this analysis {c.counted(result.missing)} whose group was not recorded."
    if result.incomplete:
        yield f"Testing was on complete cases, which left out {c.counted(result.incomplete)}."
    if lost := result.groups.loc[result.groups["refusal"].isna(), "unpredicted"].sum():
        yield f"No prediction could be made for {c.counted(lost)} with predictor values found in no other group."
    for row in result.groups.dropna(subset="constant").to_dict("records"):
        group = category(row["group"])
        yield f"Without the group {group}, {row['constant']} did not vary, and had no part in that model."


def _pooling(result: Transport) -> str:
    scales = joined(text for name, text in _SCALES.items() if name in set(result.pooled["measure"]))
    return (
        "Results were pooled by random-effects meta-analysis (restricted maximum likelihood, with Hartung–Knapp "
        f"intervals){f', with {scales}' if scales else ''}"
    )


def _pooled(result: Transport) -> dict[str, Any]:
    return {row.measure: row for row in result.pooled.itertuples()}


def _prediction(c: Context) -> str:
    return c.words.ci.replace("CI", "prediction interval")


def _group_results(c: Context, result: Transport, cited: str = "") -> Iterator[str]:
    formats, main, pooled = Formats(result.groups), shown_measures(c)[0], _pooled(result)
    if len(values := result.groups[main].dropna()) > 1:
        yield (
            f"When each group defined by {noun(result.label)} was left out in turn, the {NAMES[main]} in that group "
            f"ranged from {formats.span(main, values.min(), values.max())}{cited}."
        )
    for name, row in pooled.items():
        if name != "calibration_intercept" or "observed_expected" not in pooled:
            new = formats.span(name, row.prediction_low, row.prediction_high)
            new = "" if new == numbers.NONE else f"; {_prediction(c)} for a new group {new}"
            over = "" if row.groups == len(result.groups) else f", from {row.groups} of the groups,"
            yield (
                f"The pooled {NAMES[name]}{over} was {formats.number(name, row.estimate)} "
                f"({c.words.ci} {formats.span(name, row.conf_low, row.conf_high)}{new})."
            )


def by_group(c: Context) -> Iterator[Block]:
    if not (result := c.analysis.transport):
        return
    yield Paragraph(" ".join([f"{_procedure(c, result)}.", *_left_aside(c, result)]))
    yield from c.unless_in_manuscript(*_group_results(c, result))
    yield _group_table(c, result)
    drawn = [name for name in shown_measures(c) if name in ("auc", "calibration_slope", "observed_expected")]
    for name in [*drawn, "calibration_intercept"] if c.has(Trait.CONTINUOUS) else drawn:
        caption = (
            f"{opening(NAMES[name])} in each group defined by {noun(result.label)}, when it was left out of the fit."
        )
        caption += " The diamond is the pooled estimate." if name in _pooled(result) else ""
        if result.groups[name].notna().any():
            yield from _forests(c, f"by-group {name}", caption, name, group_lines(c, result, name))


def _forests(c: Context, key: str, caption: str, name: str, lines: list[Line]) -> Iterator[Figure]:
    caption += f" Bars are {c.words.ci}s{', and the dashed line is the ideal' if name in IDEAL else ''}."
    axis = forest_axis(name, c.words.ci, lines)
    for page, own in enumerate(pages(lines)):
        yield Figure(key, caption + (" Continued." if page else ""), partial(rows_figure, own, axis))


def _line(label: str, name: str, row: dict[Any, Any], formats: Formats, **style: bool) -> Line:
    estimate, low, high = limits(name, row)
    return Line(label=label, text=formats.cell(name, row), estimate=estimate, low=low, high=high, **style)  # type: ignore[arg-type]


def group_lines(c: Context, result: Transport, name: str) -> list[Line]:
    formats = Formats(result.groups)
    lines = [_line(level_text(row["group"]), name, row, formats) for row in result.groups.to_dict("records")]
    if row := _pooled(result).get(name):
        own = {name: row.estimate, f"{name}_low": row.conf_low, f"{name}_high": row.conf_high}
        lines.append(_line("Pooled", name, own, formats, summary=True))
        if not numbers.absent(low := row.prediction_low):
            text = formats.span(name, low, row.prediction_high)
            lines.append(Line(label=_prediction(c), text=text, low=low, high=row.prediction_high))
    return lines


def _group_table(c: Context, result: Transport) -> Table:
    groups, formats, names, pooled = result.groups, Formats(result.groups), shown_measures(c), _pooled(result)
    rows = [
        Row((level_text(row["group"]), *counts(row), *(formats.cell(name, row) for name in names)))
        for row in groups.to_dict("records")
    ]
    summaries = {
        "Pooled": lambda name, x: formats.interval(name, (x.estimate, x.conf_low, x.conf_high)),
        _prediction(c): lambda name, x: formats.span(name, x.prediction_low, x.prediction_high),
        "p for heterogeneity": lambda name, x: numbers.p_value(x.p_value),
    }
    for label, cell in summaries.items():
        cells = [cell(name, pooled[name]) if name in pooled else numbers.NONE for name in names]  # type: ignore[no-untyped-call]
        if set(cells) != {numbers.NONE}:
            rows.append(Row((label, *[""] * len(count_headings(groups)), *cells)))
    how = f"Pooling needs {FEWEST_TO_POOL} groups with an interval."
    if pooled:
        how = (
            f"{_pooling(result)}, over the groups that have an interval. The prediction interval is for a new group, "
            f"and needs {FEWEST_TO_PREDICT} groups. Heterogeneity is tested by Cochran's Q."
        )
    return Table(
        name="by-group",
        caption=f"Performance in each group defined by {noun(result.label)}, when it was left out of the fit",
        header=(opening(result.label), *count_headings(groups), *(HEADINGS[name] for name in names)),
        rows=tuple(rows),
        note=" ".join(
            [f"Brackets hold {c.words.ci}s.", _ideals(c), how, *lacking(map(category, groups["group"]), groups["note"])]
        ),
    )


def _where(result: WithinSubgroups) -> str:
    return _DATA[result.data]


def _variables(result: WithinSubgroups) -> list[pd.DataFrame]:
    return [own for _, own in result.rows.iloc[1:].groupby("variable", sort=False)]


def _subgroup_results(c: Context, result: WithinSubgroups, cited: str = "") -> Iterator[str]:
    formats, main = Formats(result.rows), shown_measures(c)[0]
    ranges = [
        f"from {formats.span(main, values.min(), values.max())} by {noun(own['label'].iloc[0])}"
        for own in _variables(result)
        if len(values := own[main].dropna()) > 1
    ]
    if ranges:
        apparent = "apparent " if result.data == "apparent" else ""
        yield f"Across subgroups of {_where(result)}, the {apparent}{NAMES[main]} ranged {joined(ranges)}{cited}."


def subgroup_lines(result: WithinSubgroups, name: str) -> list[Line]:
    formats = Formats(result.rows)
    lines = [_line("Overall", name, result.rows.to_dict("records")[0], formats, summary=True)]
    for own in _variables(result):
        lines.append(Line(opening(own["label"].iloc[0])))
        lines += [_line(level_text(row["subgroup"]), name, row, formats, indent=True) for row in own.to_dict("records")]
    return lines


def within_subgroups(c: Context) -> Iterator[Block]:
    if not c.options.subgroups or not (result := maybe(lambda: c.analysis.within_subgroups)):
        return
    caution = (
        "The model was fitted to these data, so the figures flatter it, and its calibration in a subgroup that is one "
        "of its predictors may look ideal by construction."
        if result.data == "apparent"
        else ""
    )
    narrower = "A subgroup whose members are more alike has a lower {}, even if the model is right for them."
    main = shown_measures(c)[0]
    yield Paragraph(" ".join(filter(None, [*_subgroup_results(c, result), caution, narrower.format(NAMES[main])])))
    yield _subgroup_table(c, result)
    caption = opening(
        f"{'apparent ' if result.data == 'apparent' else ''}{NAMES[main]} in subgroups of {_where(result)}."
    )
    yield from _forests(c, "subgroup-performance plot", caption, main, subgroup_lines(result, main))


def _subgroup_table(c: Context, result: WithinSubgroups) -> Table:
    formats, names = Formats(result.rows), shown_measures(c)

    def cells(row: dict[Any, Any]) -> tuple[str, ...]:
        return (level_text(row["subgroup"]), *counts(row), *(formats.cell(name, row) for name in names))

    rows, notes = [Row(cells(result.rows.to_dict("records")[0]))], [f"Brackets hold {c.words.ci}s.", _ideals(c)]
    for own in _variables(result):
        label = own["label"].iloc[0]
        rows += [Row((opening(label),), "heading"), *(Row(cells(row), "level") for row in own.to_dict("records"))]
        if missing := result.missing[own["variable"].iloc[0]]:
            notes.append(f"{opening(noun(label))} was not recorded for {c.counted(missing)}.")
        notes += lacking((f"{category(name)} of {noun(label)}" for name in own["subgroup"]), own["note"])
    if c.fit.imputations and result.data == "apparent":
        notes.append("The pooled model was applied to the complete cases.")
    return Table(
        name="subgroup-performance",
        caption=f"{'Apparent performance' if result.data == 'apparent' else 'Performance'} in subgroups of "
        f"{_where(result)}",
        header=("Subgroup", *count_headings(result.rows), *(HEADINGS[name] for name in names)),
        rows=tuple(rows),
        note=" ".join(notes),
    )


def _covered(c: Context) -> tuple[Transport | None, WithinSubgroups | None]:
    subgroups = c.options.subgroups and "subgroup-performance" in c.covered
    return (
        c.analysis.transport if "by-group" in c.covered else None,
        maybe(lambda: c.analysis.within_subgroups) if subgroups else None,
    )


def methods(c: Context, cite: Citations) -> Iterator[str]:
    groups, subgroups = _covered(c)
    if groups:
        yield f"{_procedure(c, groups)} (internal–external cross-validation){cite.of([_SOURCES['cycle']])}."
        yield from _left_aside(c, groups)
        if len(groups.pooled):
            yield f"{_pooling(groups)}{cite.of([_SOURCES['pooling']])}."
    if subgroups:
        names = joined(noun(own["label"].iloc[0]) for own in _variables(subgroups))
        apparent = ", without correction for optimism" if subgroups.data == "apparent" else ""
        complete = "the complete cases of " if apparent and c.fit.imputations else ""
        where = complete + _where(subgroups)
        yield f"Performance was also assessed in subgroups of {where} defined by {names}{apparent}."


def results(c: Context) -> Iterator[str]:
    groups, subgroups = _covered(c)
    if groups:
        yield from _group_results(c, groups, c.cite("by-group", "by-group auc"))
    if subgroups:
        yield from _subgroup_results(c, subgroups, c.cite("subgroup-performance"))
