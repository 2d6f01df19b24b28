"""Verdicts, axis limits and page breaks, on both sides of where they change."""

from math import inf, nan
from types import SimpleNamespace as Fake

import numpy as np
import pandas as pd
import pytest

from logitreport.models.traits import Trait
from logitreport.present import checks, context, effect_rows, performance, table_one
from logitreport.present.plots import canvas, curves, rows
from logitreport.present.plots.performance import paint_calibration, paint_influence
from logitreport.present.sections import classification, risks, validation
from logitreport.present.syntax.stata import STATA


def new_axes():
    return canvas.axes(canvas.blank(4, 4), 0.5, 0.5, 3, 3)


@pytest.mark.parametrize(
    ("differences", "words"),
    [
        ((0, -0.1, 0.1), "∞"),
        ((1e-8, nan, nan), "NNH 100,000,000.0"),
        ((-0.01, nan, nan), "NNT 100.0"),
        ((1 / 99.5, nan, nan), "NNH 99.5"),
        ((0.2, 0.1, 0.25), "NNH 5.0 (4.0 to 10.0)"),
        ((-0.2, -0.25, -0.1), "NNT 5.0 (4.0 to 10.0)"),
        ((0.1, -0.05, 0.25), "NNH 10.0 (NNT 20.0 to ∞ to NNH 4.0)"),
    ],
)
def test_the_number_needed(differences, words):
    row = {}
    for end, difference in zip(("", "_low", "_high"), differences, strict=True):
        row |= {f"risk_difference{end}": difference, f"number_needed{end}": 1 / difference if difference else inf}
    assert risks.number_needed(Fake(**row)) == words


@pytest.mark.parametrize(("p", "clear"), [(0.049, True), (0.05, False)])
def test_checks_are_judged_at_five_percent(p, clear):
    analysis = Fake(
        spread=Fake(skewness=0, df=1, p_value=p),
        hosmer_lemeshow=Fake(applicable=True, p_value=p, statistic=1, df=8),
        ranking=Fake(probability=range(3)),
        unseen=[],
    )
    c = Fake(analysis=analysis, has=lambda *traits: Trait.SURVEY not in traits, blueprint=Fake(parameters=range(2)))
    c.fit = Fake(imputations=0)
    assert ("was evidence that their variance was unequal" in checks.residuals(c)) == clear
    assert ("indicated a lack" if clear else "did not detect a lack") in checks.hosmer_lemeshow(c)
    c.blueprint.parameters = range(3)
    assert checks.hosmer_lemeshow(c) == ""


@pytest.mark.parametrize(("low", "failed"), [(0.5, True), (0.501, False), (None, False)])
def test_an_auc_whose_interval_reaches_chance_has_failed(monkeypatch, low, failed):
    monkeypatch.setattr(performance, "miscalibration", lambda *_: [])
    assert performance.has_failed(Fake(fit=Fake(family=None)), Fake(auc_low=low)) == failed


@pytest.mark.parametrize(
    ("below", "shown"), [(0.1, "0.1234"), (0.1234, "0.12345"), (0.123456, "0.1234567"), (0.9, "0.1234")]
)
def test_the_best_cutoff_moves_no_one(below, shown):
    c = Fake(analysis=Fake(ranking=Fake(probability=np.array([below, 0.12345678]))))
    assert classification._best_cutoff(c, 0.12345678) == shown


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ([0.3, 0.2, 0.1, 0, 0, 0], "does not beat both simple policies at any threshold."),
        ([0.31, 0.2, 0.11, 0.01, 0.01, -0.01], "from a threshold of about 30% to 50%."),
    ],
)
def test_the_longest_run_of_net_benefit_is_named(model, words):
    curve = pd.DataFrame(
        {"threshold": np.arange(1, 7) / 10, "everyone": [0.3, 0.2, 0.1, 0, -0.1, -0.2], "model": model}
    )
    assert classification.decision_figure("decision curve", "the data", curve).caption.endswith(words)


@pytest.mark.parametrize(
    ("separated", "lost", "used", "words"),
    [
        (1, 0, 50, "1 was separated and got Firth's fit"),
        (2, 0, 47, "2 were separated and got Firth's fit and 3 could not be fitted and did not count"),
        (0, 4, 50, "4 lacked a level, which then had no coefficient"),
    ],
)
def test_troubled_resamples_are_counted(separated, lost, used, words):
    found = Fake(separated=separated, lost_level=lost, used=used, resamples=50)
    assert validation._troubles(found) == f"Of the resamples, {words}."


@pytest.mark.parametrize(("sd", "decimals"), [(0, 4), (0.5, 2), (5, 1), (99.5, 1), (100, 0), (1e-12, 8)])
def test_a_mean_has_the_decimals_of_its_sd_or_else_its_own(sd, decimals):
    assert table_one._decimals(Fake(shown_as="mean", summaries=[Fake(sd=sd, mean=0.005)])) == decimals


@pytest.mark.parametrize(("count", "note"), [(24, ""), (25, " The first 24 of 25 are drawn.")])
def test_panels_left_out_are_owned_up_to(count, note):
    assert context.first_panels([*range(count)]) == ([*range(24)], note)


def test_the_name_of_a_higher_interaction():
    names = [effect_rows.ratio_name(Fake(is_ratio=ratio, short="OR"), n) for ratio in (True, False) for n in (2, 3)]
    assert names == [
        "ratio of ORs",
        "ratio of ratios of ORs",
        "difference of effects",
        "difference of differences of effects",
    ]


def curve(estimate, low, high):
    return [("", pd.DataFrame({"x": [100, 200], "estimate": estimate, "conf_low": low, "conf_high": high}))]


@pytest.mark.parametrize(
    ("style", "series", "limits"),
    [
        ("percent", curve(0.5, 0.4, 0.7), (0, 0.735)),
        ("percent", curve(0.5, 0.4, 0.71), (0, 1)),
        ("percent", curve(0, 0, 0), (0, 1)),
        ("plain", curve([20, 30], 10, [60, inf]), (8, 62)),
        ("log", curve([0.5, 2], 0.4, 3), (0.4 / 1.05, 3.15)),
        ("log", curve([0.5, 2], 0.001, 900), (0.125 / 1.05, 8.4)),
        ("log", curve([2, 3], 0.001, 900), (0.25 / 1.05, 12.6)),
        ("log", curve([0.2, 0.5], 0.001, 900), (0.05 / 1.05, 4.2)),
    ],
)
def test_a_curve_is_never_cut_off(style, series, limits):
    assert curves.Curves(series, "x", "y", style).limits() == pytest.approx(limits)


def test_an_axis_name_moves_below_levels_of_two_lines():
    def height(level):
        ax = new_axes()
        curves.paint_curves(ax, curves.Curves(curve(2, 1, 3), "x", "y", levels=["a", level]))
        return ax.xaxis.label.get_position()[1]

    assert height("a level with a name that needs two lines") < height("b") < 0


@pytest.mark.parametrize(
    ("style", "null", "values", "limits"),
    [
        ("plain", 0, [10, 20, nan, inf], (-1, 21)),
        ("plain", None, [10, 30], (9, 31)),
        ("percent", None, [0.1, 0.4], (0, 0.42)),
        ("percent", None, [0.99], (0, 1)),
        ("log", 1, [10, 100], (10**-0.1, 10**2.1)),
        ("log", 1, [1e-9, 1e9], (10**-4.4, 10**4.4)),
    ],
)
def test_rows_share_an_axis_that_holds_the_null(style, null, values, limits):
    assert rows._limits(np.array(values), rows.Axis("", "", style, null)) == pytest.approx(limits)


def test_levels_that_run_on_keep_their_heading():
    lines = [rows.Line("Town"), *(rows.Line(str(place), "1", indent=True) for place in range(38))]
    assert rows.pages(lines[:-1]) == [lines[:-1]]
    assert rows.pages(lines) == [lines[:20], [rows.Line("Town (continued)"), *lines[20:]]]


@pytest.mark.parametrize(("high", "top"), [(0.7, 0.735), (0.71, 1)])
def test_calibration_has_one_scale_for_both_axes(high, top):
    ax, groups = new_axes(), pd.DataFrame([{"expected": 0.3, "observed": 0.4, "conf_low": 0.2, "conf_high": high}])
    paint_calibration(ax, groups, pd.DataFrame(columns=["x", "y"]), ("", ""))
    assert ax.get_xlim() == ax.get_ylim() == pytest.approx((-0.015 * top, 1.015 * top))


def test_the_three_most_influential_rows_are_named_where_there_is_room():
    ax, found = new_axes(), pd.DataFrame({"row": [150, 156, 158, 190], "cooks_distance": [0.4, 0.3, 0.2, 0.1]})
    paint_influence(ax, found, 100, 200)
    assert [(text.get_text(), *text.get_position()) for text in ax.texts] == [("150", 150, 0.4), ("158", 158, 0.2)]


def test_a_new_name_has_a_prefix_only_if_it_needs_one():
    assert STATA.columns(["long name", "long!"]) == {"long name": "long_name", "long!": "v_long"}


def test_an_arrow_marks_each_limit_beyond_the_axis():
    ax, lines = new_axes(), [rows.Line("a", "1", 1, 1e-9, 2), rows.Line("b", "1", 1, 0.5, 1e9)]
    rows.paint_rows(ax, lines, rows.Axis("", "", "log", 1))
    arrows = {line.get_marker(): line.get_xydata().tolist() for line in ax.lines}
    assert (arrows["<"], arrows[">"]) == ([[ax.get_xlim()[0], 0.5]], [[ax.get_xlim()[1], 1.5]])
