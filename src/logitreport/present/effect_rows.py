"""The labelled rows of a table of effects. The main table, the forest plot and a comparison all lay them out alike."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..document import Role, Row, Table
from ..formula.blueprint import Predictor
from ..phrases import level_text, opening
from ..stats.effect import Effect
from . import by_category, numbers
from .plots.rows import Axis, Line
from .plots.stacked import Panel, on_one_scale
from .wording import Wording, bare_name, step_of


@dataclass(frozen=True, eq=False)
class Labelled:
    """`row` is a row of the effects, or None under a heading. `term` is set on the first line of each term."""

    label: str
    role: Role
    row: Effect | None = None
    term: str | None = None


def _by_category(
    words: Wording, effects: Iterable[Effect], lay_out: Callable[[list[Effect]], Iterable[Labelled]]
) -> list[Labelled]:
    """Rows that name their categories of a multinomial outcome come under a divider for each."""
    rows = list(effects)
    if not (by_category.is_nominal(words) and any(row.outcome for row in rows)):
        return list(lay_out(rows))
    return [
        line
        for outcome in dict.fromkeys(row.outcome for row in rows)
        for line in (
            Labelled(by_category.against(words, outcome), "divider"),
            *lay_out([row for row in rows if row.outcome == outcome]),
        )
    ]


def labelled(words: Wording, effects: Iterable[Effect], first: Predictor | None = None) -> list[Labelled]:
    """The terms that involve `first` come first."""
    return _by_category(words, effects, lambda rows: _labelled(words, rows, first))


def first_adjuster(words: Wording, lines: Sequence[Labelled], exposure: Predictor | None) -> Labelled | None:
    return next((line for line in lines if exposure and line.term and exposure not in words.terms[line.term]), None)


def adjusters_divider(words: Wording) -> Row:
    return Row((f"Adjusters: these {words.effect}s need not be total effects",), "divider")


def _labelled(words: Wording, effects: Iterable[Effect], first: Predictor | None) -> list[Labelled]:
    terms = words.terms
    by_term = ((name, list(rows)) for name, rows in itertools.groupby(effects, lambda row: row.term))
    groups = sorted(by_term, key=lambda group: first not in terms[group[0]])
    lines: list[Labelled] = []
    for name, rows in groups:
        when = f", {words.when(rows[0].at, 'is')}" if rows[0].at else ""
        lines += (
            _main(words.predictor(name), rows, when) if rows[0].order == 1 else _joint(words, terms[name], rows, when)
        )
    return lines


def _main(predictor: Predictor, rows: list[Effect], when: str) -> Iterator[Labelled]:
    if predictor.step is not None:
        yield Labelled(
            label="{}, per {}".format(*step_of(predictor)) + when, role="plain", row=rows[0], term=predictor.name
        )
        return
    yield Labelled(predictor.label + when, "heading", term=predictor.name)
    for row in sorted(rows, key=lambda row: not (row.reference or predictor.curved)):
        yield Labelled(level_text(numbers.value(row.level)), "reference" if row.reference else "level", row)


def ratio_name(words: Wording, order: int) -> str:
    plural = f"{words.short}s" if words.is_ratio else "effects"
    return (
        f"ratio of {'ratios of ' * (order - 2)}"
        if words.is_ratio
        else f"difference of {'differences of ' * (order - 2)}"
    ) + plural


def _joint(words: Wording, predictors: Sequence[Predictor], rows: list[Effect], when: str) -> Iterator[Labelled]:
    names = " × ".join(map(bare_name, predictors))
    yield Labelled(f"{names} ({ratio_name(words, len(predictors))}){when}", "heading", term=rows[0].term)
    for row in rows:
        yield Labelled(
            " × ".join(words.change(p, x) for p, x in zip(predictors, row.points, strict=True)), "level", row
        )


def strata(words: Wording, by_stratum: Iterable[Effect], predictor: Predictor) -> list[Labelled]:
    """A heading for each comparison of one predictor, and under it a row for each stratum."""
    own = (row for row in by_stratum if row.term == predictor.name)
    return _by_category(words, own, lambda rows: _strata(words, rows, predictor))


def _strata(words: Wording, rows: Sequence[Effect], predictor: Predictor) -> Iterator[Labelled]:
    for point in dict.fromkeys(row.points for row in rows):
        yield Labelled(f"{bare_name(predictor)}, {words.change(predictor, point[0])}", "heading")
        yield from (Labelled(words.when(row.at, "is"), "level", row) for row in rows if row.points == point)


def cells(words: Wording, row: Effect | None) -> tuple[str, str]:
    """The effect with its interval, and its p-value."""
    if row is None:
        return "", ""
    if row.reference:
        return f"{words.null} (reference)", ""
    if not row.known:
        return "not estimable", ""
    # An interaction has one test, which stands beside its heading.
    return words.cell(row), numbers.p_value(row.p_value) if row.order == 1 else ""


def crude_cells(words: Wording, row: Effect | None) -> tuple[str, str]:
    if row and row.reference:
        return cells(words, row)
    return cells(words, row.crude if row and row.crude and row.crude.known else None)


def _heading(words: Wording) -> str:
    return words.short if words.equation.root is None else f"{words.short} ({words.ci})"


def plain_table(
    words: Wording, name: str, caption: str, lines: Sequence[Labelled], note: str = "", tests: Mapping[str, str] = {}
) -> Table:
    """`tests` has the p-values that stand beside headings, by term."""
    rows, header = [], ("Predictor", _heading(words), "p")[: 2 if words.equation.root is None else 3]
    for line in lines:
        effect, p_value = cells(words, line.row)
        rows.append(Row((line.label, effect, tests.get(line.term or "", p_value))[: len(header)], line.role))
    return Table(
        name=name,
        caption=caption,
        header=header,
        rows=tuple(rows),
        note=" ".join(filter(None, [*by_category.note(words), note])),
    )


def forest_line(words: Wording, line: Labelled, hollow: bool) -> Line:
    row = line.row
    if row is None:
        return Line(line.label)
    shown = np.clip(words.values(row), 1e-260, 1e260) if words.is_ratio else words.values(row)
    return Line(
        line.label,
        cells(words, row)[0],
        *shown,
        indent=line.role != "plain",
        hollow=hollow or row.reference,
    )  # type: ignore[misc]


def forest_lines(
    words: Wording, effects: Sequence[Effect], by_stratum: Sequence[Effect], exposure: Predictor | None = None
) -> list[Line]:
    """An interacting predictor is shown by stratum, since it has no one effect."""
    blueprint, lines = words.equation.blueprint, []
    for predictor in sorted(blueprint.predictors, key=lambda p: p != exposure):
        adjuster = exposure is not None and predictor != exposure
        if blueprint.modifiers(predictor):
            own = strata(words, by_stratum, predictor)
        else:
            own = labelled(words, (row for row in effects if row.term == predictor.name and row.order == 1))
        lines += [forest_line(words, line, adjuster) for line in own]
    return lines


def forest_panels(
    words: Wording, effects: Sequence[Effect], by_stratum: Sequence[Effect], exposure: Predictor | None = None
) -> list[Panel]:
    """One for each of `equation.outcomes`."""
    return on_one_scale(
        [
            Panel(
                forest_lines(words, by_category.of(effects, each), by_category.of(by_stratum, each), exposure),
                forest_axis(words),
                by_category.against(words, each),
            )
            for each in words.equation.outcomes
        ]
    )


def forest_axis(words: Wording) -> Axis:
    heading = _heading(words)
    if words.is_ratio:
        of = "" if by_category.is_nominal(words) else f" for {words.named_event}"  # a panel's title says which
        return Axis(label=f"{opening(words.effect)}{of} (log scale)", heading=heading, style="log", null=1.0)
    return Axis(f"{words.effect.capitalize()}: {words.equation.blueprint.outcome.label}", heading, null=0.0)
