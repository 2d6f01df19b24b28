"""The exposure's effect in subgroups, as a table and as a forest plot."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...data.names import cleaned
from ...document import Block, Figure, Row, Table
from ...models.traits import Trait
from ...phrases import is_presence, is_yes, joined, level_text, noun, opening, with_article
from ...stats.subgroups import Subgroup, Subgroups
from .. import by_category, mixed_text, numbers, reruns, survey_text
from ..context import Context
from ..plots.canvas import wrapped
from ..plots.rows import Axis, Line
from ..plots.stacked import Panel, drawings, on_one_scale
from ..reruns import Entry


@dataclass(frozen=True, eq=False, kw_only=True)
class _Line:
    entry: Entry
    counts: tuple[str, ...]
    effect: str
    p_value: str


def _arms(examined: Subgroups, place: int) -> list[int]:
    """The level that one comparison is of, and then the reference."""
    exposure, row = examined.overall.rerun.exposure, examined.overall.rerun.effects[place]
    return [exposure.points.index(point) for point in (row.points[0], exposure.reference)] if exposure.levels else [0]


def _arm_names(examined: Subgroups, place: int) -> tuple[str, ...]:
    exposure = examined.overall.rerun.exposure
    if not exposure.levels:
        return ()
    names = [level_text(exposure.levels[arm].label) for arm in _arms(examined, place)]
    if is_presence(exposure):
        return tuple(opening(f"{'' if is_yes(name) else 'no '}{noun(exposure.label)}") for name in names)
    plain = all(len(name) > 3 and name[0].isalpha() for name in names)
    return tuple(name if plain else f"{exposure.label}: {name}" for name in names)


def _why_not(c: Context, subgroup: Subgroup, arms: list[int]) -> str:
    people, events = subgroup.people[arms], subgroup.events[arms]
    if not subgroup.people.any():
        return f"no {c.unit[1]}"
    if c.has(Trait.BINARY) and people.all() and not events.any():
        return "no events"
    return "not estimable"


def _lines(c: Context, examined: Subgroups, place: int) -> Iterator[_Line]:
    arms = _arms(examined, place)

    def of(subgroup: Subgroup, indent: bool) -> _Line:
        rerun, row = subgroup.rerun, subgroup.rerun.effects[place]
        events = [subgroup.events[arm] if c.has(Trait.BINARY) else None for arm in arms]
        return _Line(
            entry=Entry(label=level_text(rerun.name), role="level" if indent else "plain", rerun=rerun, row=row),
            counts=tuple(map(reruns.counts, subgroup.people[arms], events)),
            effect=reruns.cells(c, rerun, row)[0] if row.known else _why_not(c, subgroup, arms),
            p_value="",
        )

    yield of(examined.overall, indent=False)
    for modifier in examined.modifiers:
        heading = Entry(label=modifier.predictor.label, role="heading", rerun=examined.overall.rerun, row=None)
        yield _Line(entry=heading, counts=("",) * len(arms), effect="", p_value=numbers.p_value(modifier.p_value))
        yield from (of(subgroup, indent=True) for subgroup in modifier.subgroups)


def a_test(c: Context) -> str:
    return "an F test" if c.method.test == "F" else with_article(f"{c.method.test} test")


def _notes(c: Context, examined: Subgroups) -> list[str]:
    several = len(examined.overall.rerun.effects) > 1
    together = "comparisons and categories" if c.has(Trait.NOMINAL) else "comparisons"
    notes = [
        f"Each variable has a model of its own: the main one, with that variable and its interaction with "
        f"{noun(examined.overall.rerun.exposure.label)}.",
        f"The p for interaction is {a_test(c)}{f', of all the {together} together' if several else ''}, "
        f"with no correction for multiple testing.",
        *mixed_text.note(c),
        *survey_text.note(c),
    ]
    if any(numbers.absent(each.p_value) for each in examined.modifiers):
        notes.append("A dash marks an interaction that could not be tested.")
    if c.has(Trait.NOMINAL) and any(not each.test and each.is_fitted for each in examined.modifiers):
        notes.append("A subgroup, or a level of the exposure in it, that lacks a category is left out of its model.")
    if c.fit.imputations:
        notes.append("Estimates are pooled over imputations, and counts are means over them, rounded.")
    if lacking := [f"{each.missing:,} for {noun(each.predictor.label)}" for each in examined.modifiers if each.missing]:
        notes.append(
            f"{opening(c.unit[1])} with a missing value are left out of that variable's subgroups: "
            f"{joined(lacking, most=50)}."
        )
    return [*notes, *reruns.method_note(c, [own.rerun for each in examined.modifiers for own in each.subgroups])]


def _caption(c: Context, of: str) -> str:
    return f"{opening(c.words.effect)}s for {c.words.named_event} in subgroups: {of}"


def table(c: Context) -> Iterator[Block]:
    if not (examined := c.analysis.subgroups):
        return
    tables = [_table(c, examined.part(each), _notes(c, examined)) for each in c.fit.equation.outcomes]
    last = len(tables[0].header) - 1
    yield from by_category.side_by_side(c.words, tables, before=range(last - 1), own=(last - 1,), after=(last,))


def _table(c: Context, examined: Subgroups, notes: list[str]) -> Table:
    overall, rows = examined.overall.rerun, []
    for place, effect in enumerate(overall.effects):
        if len(overall.effects) > 1:
            rows.append(Row((reruns.comparison(c.words, effect),), "divider"))
        rows += [
            Row((own.entry.label, *own.counts, own.effect, own.p_value), own.entry.role)
            for own in _lines(c, examined, place)
        ]
    arms = _arm_names(examined, 0)
    arms = ("Compared", arms[1]) if arms and len(overall.effects) > 1 else arms
    return Table(
        name="subgroups",
        caption=_caption(c, reruns.subject(c, overall)),
        header=(
            "Subgroup",
            *(arms or [reruns.counts_heading(c)]),
            f"{c.words.short} ({c.words.ci})",
            "p for interaction",
        ),
        rows=tuple(rows),
        note=" ".join([*reruns.key(c, []), *notes]),
        spans=(("", 1), (reruns.counts_heading(c), 2), ("", 2)) if arms else (),
    )


def forest_of(c: Context, examined: Subgroups, place: int) -> tuple[list[Line], Axis]:
    lines = [
        replace(reruns.line(c, own.entry, own.counts, own.p_value), text=own.effect)
        for own in _lines(c, examined, place)
    ]
    counts = reruns.counts_heading(c)
    headings = tuple(f"{wrapped(cleaned(arm), 0.95, 3)}\n{counts.lower()}" for arm in _arm_names(examined, place))
    return [replace(lines[0], summary=True), *lines[1:]], reruns.axis(c, headings or (counts,), "p for\ninteraction")


def panels_of(c: Context, examined: Subgroups, place: int) -> list[Panel]:
    """`place` is among one category's comparisons."""
    return on_one_scale(
        [
            Panel(*forest_of(c, examined.part(each), place), by_category.against(c.words, each))
            for each in c.fit.equation.outcomes
        ]
    )


def forest(c: Context) -> Iterator[Block]:
    if not (examined := c.analysis.subgroups):
        return
    overall = examined.overall.rerun.part(c.fit.equation.outcomes[0])
    for place, effect in enumerate(overall.effects):
        panels = panels_of(c, examined, place)
        if not np.isfinite([line.estimate for panel in panels for line in panel.lines]).any():
            continue
        caption = [
            f"{_caption(c, reruns.subject(c, replace(overall, effects=(effect,))))}.",
            f"Lines are {c.words.ci}s, and the diamond is the estimate for everyone.",
            *by_category.note(c.words),
            *_notes(c, examined),
        ]
        for draw in drawings(panels):
            yield Figure("subgroup forest", " ".join(caption), draw)
