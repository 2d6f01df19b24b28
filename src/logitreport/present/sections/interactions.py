"""Effects that are not one number: those that depend on another predictor, and curves."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...document import Block, Figure, Paragraph, Row, Table
from ...formula.blueprint import Predictor
from ...models.traits import Trait
from ...phrases import joined, level_text, noun, opening, with_article
from ...stats.additive import AdditiveInteraction
from ...stats.describe import observed
from ...stats.effects import effect_curve, held_at
from ...stats.predict import grid_of
from .. import by_category, effect_rows, mixed_text, numbers, pooled, results, survey_text
from ..context import MAX_PANELS, Context
from ..plots.canvas import panels
from ..plots.curves import Curves, paint_curves
from ..series import grouper, groups_of
from ..transforms import definition_of
from ..wording import with_unit
from .effects import heading_tests


def strata(c: Context) -> Iterator[Block]:
    blueprint, words = c.blueprint, c.words
    interacting = [p for p in c.predictors if blueprint.modifiers(p)]
    if not interacting:
        return
    yield from c.unless_in_manuscript(*results.interactions(c))
    joint = [row for row in c.effects if row.order > 1]
    notes = [f"Each {words.effect} holds only in its own stratum.", *mixed_text.note(c)]
    if joint:
        notes.append(
            f"A {effect_rows.ratio_name(words, 2)} compares the {words.effect}s of two strata; {words.null} means no "
            "interaction on this scale."
        )
    notes.append("Judge an interaction by its test, not by which strata are significant.")
    if any(not p.levels and p.name not in c.analysis.at for p in interacting):
        notes.append("Numbers are at their quartiles unless chosen with the option at.")
    caption = f"{opening(words.effect)}s for {words.named_event} within strata"
    tables, tests = [], heading_tests(c)
    if c.has(Trait.NOMINAL) and joint:
        notes.append(f"Each p is the {c.method.test} test of that interaction across all categories.")
    for outcome in words.equation.outcomes:
        lines = [line for p in interacting for line in effect_rows.strata(words, by_category.of(c.strata, outcome), p)]
        lines += effect_rows.labelled(words, by_category.of(joint, outcome))
        table = effect_rows.plain_table(words, "strata", caption, lines, " ".join(notes), tests)
        if outcome:  # the column of p is shared, so it cannot hold one category's
            rows = (row if row.role == "heading" else Row(row.cells[:2], row.role) for row in table.rows)
            table = replace(table, rows=tuple(rows))
        tables.append(table)
    yield from by_category.side_by_side(words, tables, before=(0,), own=(1,), after=(2,) if joint else ())


def _reri_parts(c: Context, pair: AdditiveInteraction) -> tuple[str, str, str]:
    return numbers.triple((pair.reri, pair.reri_low, pair.reri_high), c.words.shown_decimals)


def reri(c: Context, pair: AdditiveInteraction, cited: str = "") -> str:
    estimate, low, high = _reri_parts(c, pair)
    names = joined(noun(c.words.predictor(name).label) for name in (pair.first, pair.second))
    when = f" {c.words.when(pair.at)}" if pair.at else ""
    return f"On the additive scale{cited}, the RERI of {names} was {estimate} ({c.words.limits(low, high)}){when}."


def additive(c: Context) -> Iterator[Block]:
    if not any([len(p.levels) for p in term.predictors] == [2, 2] for term in c.blueprint.terms):
        return
    for pair in c.analysis.additive_interactions:
        if not numbers.absent(pair.reri):
            yield _joint_table(c, pair)


def _joint_table(c: Context, both: AdditiveInteraction) -> Table:
    words, first, second = c.words, c.words.predictor(both.first), c.words.predictor(both.second)
    cells = list(both.joint.itertuples())
    a, b = [cells[i].level for i in (0, 2)], [cells[i].at[second.name] for i in (0, 1)]

    within = [words.cell(row) for row in both.within.itertuples()]
    rows = []
    for j, level in enumerate(b):
        pair = [
            text
            for cell in (cells[j], cells[2 + j])
            for text in (f"{cell.events:,}/{cell.n:,}", words.cell(cell) if cell is not cells[0] else "1 (reference)")
        ]
        rows.append(Row((f"{second.label}: {numbers.value(level)}", *pair, within[j])))
    rows.append(Row((f"{second.label}, {numbers.value(b[1])} vs {numbers.value(b[0])}", "", within[2], "", within[3])))
    estimate, low, high = _reri_parts(c, both)
    method = "with no interval, as the data are separated" if low == numbers.NONE else "by the delta method"
    note = (
        f"The four cells share one reference. The last row and column compare within a stratum. Ratio of "
        f"{words.short}s: {within[4]}. RERI: {numbers.interval(estimate, low, high)}, {method}. "
        "A RERI (relative excess risk due to interaction) above 0 means that the two together go with more than the "
        "sum of their separate excesses."
    )
    if c.has(Trait.ODDS):
        note += " It is computed from odds ratios, so it approximates the excess risk only when the outcome is rare."
    if min(cell.estimate for cell in cells) < 0:
        note += (
            " At least one cell is below the reference; RERI is best read with the lowest cell as the reference, which "
            "the option reference sets."
        )
    if both.at:
        note += f" The {words.effect}s hold {words.when(both.at, 'is')}; the counts are for everyone."
    note += pooled.aside(c, "Counts leave out imputed values.") + survey_text.aside(c, "Counts are unweighted.")
    pair_header = ("Events/n", f"{words.short} ({words.ci})")
    return Table(
        name="additive",
        caption=f"Joint {words.effect}s for {noun(first.label)} and {noun(second.label)}",
        header=("", *pair_header, *pair_header, f"{words.short} ({words.ci})"),
        rows=tuple(rows),
        note=note,
        spans=(
            ("", 1),
            *((f"{first.label}: {numbers.value(level)}", 2) for level in a),
            (f"{numbers.value(a[1])} vs {numbers.value(a[0])}", 1),
        ),
    )


def nonlinearity(c: Context, predictor: Predictor, cited: str = "") -> str:
    tests = c.analysis.curve_tests
    p = next(
        iter(tests.loc[(tests["term"] == predictor.name) & (tests["test"] == "nonlinear"), "p_value"]), float("nan")
    )
    if numbers.absent(p):
        return ""
    strength = results.evidence(c, p)
    return (
        f"There was {strength} of a departure from a straight line for {noun(predictor.label)} "
        f"({numbers.p_clause(p)}){cited}."
    )


def effect_plot(c: Context, predictor: Predictor, outcome: str | None = None) -> Curves:
    words, others = c.words, c.fit.blueprint.modifiers(predictor)
    by, groups = groups_of(c.fit.blueprint, predictor, c.analysis.at)
    held = {other: held_at(other) for other in others}
    model = c.fit.equation.part(c.fit.equation.outcomes.index(outcome)) if outcome else c.fit
    series = [(name, effect_curve(model, predictor, grid_of(predictor), {**held, **own})) for name, own in groups]
    label = f"{words.short} against {with_unit(predictor, predictor.reference)}"
    return Curves(
        series=series,
        x_label=predictor.label,
        y_label=f"{words.short} for {level_text(outcome)}" if outcome else label,
        style="log" if words.is_ratio else "plain",
        group=by,
        observed=observed(c.fit, predictor),
        null=float(words.is_ratio),
    )


def curves(c: Context) -> Iterator[Block]:
    words, curved = c.words, [p for p in c.predictors if p.curved]
    if curved:
        yield from c.unless_in_manuscript(*(nonlinearity(c, p) for p in curved[:6]))
        names = {"overall": "any association", "nonlinear": "departure from a straight line"}
        rows = (
            Row((t.label, names[t.test], numbers.fixed(t.statistic), pooled.test_df(c, t), numbers.p_value(t.p_value)))
            for t in c.analysis.curve_tests.itertuples()
        )
        across = " across all categories" if c.has(Trait.NOMINAL) else ""
        note = f"{opening(c.method.test)} tests{across}, including any interactions. " + " ".join(
            f"{p.label}: {definition_of(p)}." for p in curved if p.definition
        )
        yield Table(
            name="curve tests",
            caption="Tests of each curve",
            header=("Predictor", "Test of", words.statistic, "df", "p"),
            rows=tuple(rows),
            note=note.strip(),
            text_columns=2,
        )
    # Where probabilities cannot be shown, the effect against the median stands in for every S-curve.
    has_curves = c.has(Trait.POPULATION) or (c.has(Trait.CATEGORIES) and not c.fit.family.case_control)
    wanted = [p for p in c.predictors if p.curved or not (p.levels or has_curves)]
    shown = wanted[: MAX_PANELS // len(words.equation.outcomes)]
    cut = f" The first {len(shown)} of {len(wanted)} are drawn." if len(shown) < len(wanted) else ""
    pairs = [(p, outcome) for p in shown for outcome in words.equation.outcomes]
    if shown and not curved:
        yield Paragraph(
            "The study's design allows no probabilities, so each continuous predictor is drawn as "
            f"{with_article(words.effect)} against its median."
        )
    for at in range(0, len(pairs), 9):
        some = dict.fromkeys(p for p, _ in pairs[at : at + 9])
        caption = (
            f"{opening(words.effect)} for {words.named_event} across each predictor drawn, against its reference "
            f"value, with a pointwise {'Wald ' if c.fit.profile else ''}{words.ci}. The grey histogram shows where "
            f"the{survey_text.aside(c, 'weighted')}{pooled.aside(c, 'observed')} data lie.{cut}"
        )
        caption = " ".join([caption, *by_category.note(words)])
        for p in some:
            if c.has(Trait.NOMINAL):
                caption += f" The reference for {noun(p.label)} is {with_unit(p, p.reference)}."
            if fixed := [other for other in c.blueprint.modifiers(p) if other != grouper(c.blueprint, p)]:
                held = words.when({other.name: other.shown(held_at(other)) for other in fixed}, "is")
                caption += f" The curves of {noun(p.label)} hold {held}."
        yield Figure(
            "effect curves",
            caption,
            partial(panels, [partial(paint_curves, plot=effect_plot(c, *pair)) for pair in pairs[at : at + 9]]),
        )
