"""The main table of a multinomial model, and the crude table of the same shape."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ..data.arrays import Array
from ..document import Row, Table
from ..stats.describe import category_counts
from ..stats.effect import Effect
from . import by_category, effect_rows, numbers, trend
from .context import Context


def tables(
    c: Context,
    effects: Sequence[Effect],
    like: Table,
    *,
    tests: Mapping[str, str],
    trends: Mapping[str, float],
    adjusted: bool,
) -> list[Table]:
    """`tests` and `trends` are across all categories, by term. `like` gives the name, the caption and the note."""
    words, design = c.words, c.analysis.unnested.design
    counts: dict[tuple[str, tuple[float, ...]], Array] = {}
    for predictor in (p for p in c.blueprint.predictors if p.levels or not p.curved):
        points = predictor.points if predictor.levels else (1.0,)
        for point, own in zip(points, category_counts(design, predictor), strict=True):
            counts[predictor.name, (point,)] = own
    each = [
        replace(
            like,
            header=("Predictor", "n", "n", f"{words.short} ({words.ci})", "p"),
            spans=(("", 1), (by_category.heading(words, by_category.base(words)), 1), ("", 3)),
            rows=tuple(_rows(c, by_category.of(effects, outcome), place, counts, tests, trends, adjusted)),
        )
        for place, outcome in enumerate(words.equation.outcomes, 1)
    ]
    return by_category.side_by_side(words, each, before=(0, 1), own=(2, 3), after=(4,))


def _rows(
    c: Context,
    effects: Sequence[Effect],
    place: int,
    counts: Mapping[tuple[str, tuple[float, ...]], Array],
    tests: Mapping[str, str],
    trends: Mapping[str, float],
    adjusted: bool,
) -> Iterator[Row]:
    lines = effect_rows.labelled(c.words, effects, c.analysis.study.exposure)
    last = {line.row.term: line for line in lines if line.row}
    divide_at = effect_rows.first_adjuster(c.words, lines, c.analysis.study.exposure)
    for line in lines:
        if line is divide_at and adjusted:
            yield effect_rows.adjusters_divider(c.words)
        row = line.row
        own = counts.get((row.term, row.points)) if row else None
        people = ("", "") if own is None else (numbers.count(own[0]), numbers.count(own[place]))
        yield Row((line.label, *people, effect_rows.cells(c.words, row)[0], tests.get(line.term or "", "")), line.role)
        if row and row.term in trends and line is last[row.term]:
            yield Row((trend.ROW, "", "", "", numbers.p_value(trends[row.term])), "level")
