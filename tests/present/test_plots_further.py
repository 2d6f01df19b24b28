"""The forest plots of subgroups and sensitivity analyses draw what their tables say."""

import numpy as np
import pandas as pd
import pytest
from drawn import Plot, assert_same, words
from support import data_file

import logitreport as lr

VARIED = {"Under 70": {"subset": "age < 70"}, "Probit": {"kind": "probit"}, "Crude": {"formula": "died ~ rx"}}
LONG = "A label that runs on for far longer than any column of a figure has room for"


def fitted(**options):
    asked = {"exposure": "rx", "subgroups": ["sex", "I(age > 200)", "grade"], "sensitivity": VARIED, **options}
    return lr.fit("died ~ rx + age", pd.read_csv(data_file("colon.csv")), **asked)


def lines(ax):
    """The texts at each height, from left to right; the headings first."""
    texts = sorted(ax.texts, key=lambda text: text.get_position()[::-1])
    heights = dict.fromkeys(text.get_position()[1] for text in texts)
    return {y: [words(text) for text in texts if text.get_position()[1] == y] for y in heights}


def assert_draws(ax, cells, rows, diamonds):
    plot, (_, *heights), (_, *printed) = Plot(ax), lines(ax), lines(ax).values()
    assert printed == [list(filter(None, own)) for own in cells]
    drawn = [y for y, own in zip(heights, printed, strict=True) if any(" to " in text for text in own)]
    points = {y: (x, line.get_marker()) for line in plot.markers for x, y in line.get_xydata() if not np.isnan(x)}
    strokes = {y0: (x0, x1) for x0, y0, x1, _ in plot.segments if not np.isnan(x0)}
    assert sorted(points) == sorted(strokes) == drawn
    values = rows.dropna(subset="odds_ratio")[["odds_ratio", "odds_ratio_low", "odds_ratio_high"]]
    assert_same([(points[y][0], *strokes[y]) for y in drawn], values)
    assert [points[y][1] for y in drawn] == ["D"] * diamonds + ["s"] * (len(drawn) - diamonds)
    assert plot.vertical == [1]
    plot.assert_axis("x", "log", values)


def cells_of(model, name):
    return [row.cells for table in model.report().document.tables if table.name == name for row in table.rows]


@pytest.mark.parametrize(("place", "level"), [(0, "levamisole"), (1, "levamisole and 5FU")])
def test_the_forest_of_subgroups(place, level):
    model = fitted()
    cells, ax = cells_of(model, "subgroups"), model.plot_subgroups(level=level)
    assert_draws(
        ax, cells[place * len(cells) // 2 :][1 : len(cells) // 2], model.subgroups().query("level == @level"), 1
    )
    assert next(iter(lines(ax).values())) == [
        f"{level} events/n",
        "control events/n",
        "OR (95% CI)",
        "p for interaction",
    ]


def test_the_forest_of_sensitivity_analyses_leaves_out_another_measure():
    model = fitted(subset="rx != 'levamisole'")
    cells = [own[:3] for own in cells_of(model, "sensitivity") if own[0] != "Probit"]
    assert_draws(model.plot_sensitivity(), cells, model.sensitivity(), 1)


def test_of_several_comparisons_one_must_be_chosen():
    with pytest.raises(lr.InputError, match="'levamisole', 'levamisole and 5FU'"):
        fitted().plot_subgroups()


@pytest.mark.parametrize(
    "options",
    [{}, {"labels": {"sex": LONG}, "levels": {"rx": {"control": LONG, "levamisole": "b", "levamisole and 5FU": "c"}}}],
)
def test_no_text_is_cut_off_or_overlaps(options):
    for figure in (each for each in fitted(**options).report().document.figures if each.name.endswith(" forest")):
        drawing = figure.draw()
        drawing.draw_without_rendering()
        boxes = [text.get_window_extent().padded(-1) for text in drawing.axes[0].texts]
        assert all(drawing.bbox.contains(*box.p0) and drawing.bbox.contains(*box.p1) for box in boxes)
        assert all(box.count_overlaps(boxes) == 1 for box in boxes)
