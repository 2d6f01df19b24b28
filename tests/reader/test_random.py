"""Every word and number of the section on random intercepts, against the JSON, the data and a clustered fit."""

import re
from functools import cache

import numpy as np
import pandas as pd
import pytest

import logitreport as lr
from logitreport.document import Figure, Paragraph, Table

from .printed import NUMBER, value
from .sentences import gaps, iff, p_is, same
from .sentences_study import fields
from .studies import LINEAR, drawn, with_gaps
from .studies_designs import in_households
from .studies_imputed import STACKED, both, stacked
from .test_whole import precisions


def alike(d):
    return d.assign(y=d.groupby("family").cumcount() % 2)


SHAPES = {
    "one level": ("y ~ smoke * sex + age + (1 | family)", {"exposure": "smoke", "rows_are": "visits"}, in_households),
    "nested": ("y ~ age + smoke + (1 | household/family)", {"confidence": 0.9}, in_households),
    "probit": ("y ~ age + (1 | household)", {"kind": "probit", "aim": "prediction"}, in_households),
    "linear": ("score ~ age + site + (1 | household/family)", LINEAR, in_households),
    "empty": ("y ~ (1 | family)", {}, in_households),
    "zero": ("y ~ smoke + (1 | family)", {}, alike),
    "imputed": ("y ~ age + smoke + (1 | family)", STACKED, both(in_households, with_gaps, stacked)),
}
every_shape = pytest.mark.parametrize("shape", SHAPES)


class Section:
    def __init__(self, shape):
        self.study = drawn(SHAPES[shape], 360, 3)
        report = self.study.model.report(bootstrap=0, sections="random-effects")
        self.blocks, self.j = report.document.sections[0].blocks, fields(report.to_dict())
        self.levels, self.kind, self.imputed = self.j.random_effects, self.j.model.kind, shape == "imputed"
        self.nested, self.predictors = len(self.levels) > 1, bool(self.j.effects)
        self.rows = self.study.options.get("rows_are", "observations")
        self.level = f"{100 * self.j.model.confidence:g}%"
        self.paragraphs = [block.text for block in self.blocks if isinstance(block, Paragraph)]
        self.tables = [block for block in self.blocks if isinstance(block, Table)]
        self.ones = [level.column for level in self.levels]
        self.plurals = [{"family": "families", "household": "households"}[name] for name in self.ones]


section = cache(Section)


class Text:
    """Read from its start, a template at a time, until nothing is left."""

    def __init__(self, text):
        self.left = f"{text} ■"

    def then(self, template):
        *words, self.left = gaps(f"{template} …", self.left)
        return words

    def ends(self):
        assert self.left == "■"


@every_shape
def test_the_explanation(shape):
    s = section(shape)
    text, (outer, inner), p = Text(s.paragraphs[0]), (s.levels[0], s.levels[-1]), s.j.clustering_test.p_value
    text.then(f"The model gives each {s.ones[0]} an intercept{f', and each {s.ones[-1]} a further one' * s.nested}.")
    icc, what, adjusted = text.then(
        f"The intraclass correlation, #, is the share of the variance in _ that lies between {s.plurals[0]}"
        "<, after allowing for the predictors|>."
    )
    same(icc, outer.icc)
    iff(adjusted, s.predictors)
    iff(what == "the underlying tendency to the outcome", s.kind != "linear")
    if s.nested:
        same(*text.then(f"With the variance between {s.plurals[1]} added, that share is #."), inner.icc)
    if s.kind == "logistic" and outer.sd:
        (ratio,) = text.then(
            f"If two {s.plurals[0]}{' with the same predictors' * s.predictors} are picked at random, the higher odds "
            "are over # times the lower in half of such pairs. That is the median odds ratio."
        )
        same(ratio, outer.median_odds_ratio)
        if s.nested:
            same(*text.then(f"For two {s.plurals[1]} of one {s.ones[0]}, it is #."), inner.median_odds_ratio)
    shown = f"(_{' in the imputation that shows it least' * s.imputed})"
    unclear = f"There is no clear evidence of clustering {shown}, which does not rule it out."
    p_is(*text.then(f"There is evidence of clustering {shown}." if p < 1 - s.j.model.confidence else unclear), p)
    text.ends()


def due_rows(s, model):
    """Each row's label, and the numbers in its cell."""
    data = s.study.data.query("Imputation_ == 0") if s.imputed else s.study.data
    for place, level in enumerate(model.random_effects):
        sizes = data.groupby(s.ones[: place + 1]).size()
        yield " within ".join(s.plurals[place::-1]).capitalize(), []
        yield "Number", [len(sizes)]
        if sizes.nunique() == 1:
            yield f"{s.rows.capitalize()} in each", [sizes.max()]
        else:
            yield f"{s.rows.capitalize()} in each, median (range)", [sizes.median(), sizes.min(), sizes.max()]
        names = {"sd": "SD of the intercepts", "icc": "Intraclass correlation"}
        for key, name in (names | ({"median_odds_ratio": "Median odds ratio"} if s.kind == "logistic" else {})).items():
            if key == "icc" and (s.nested or s.kind == "linear"):
                yield name, [level.icc]
            else:
                yield f"{name} ({s.level} CI)", [level[key + end] for end in ("", "_low", "_high")]
    if s.kind == "linear":
        yield f"SD within {s.plurals[-1]}", [level.residual_sd]
    yield "Test against no clustering", []
    yield "Likelihood ratio", [model.clustering_test.statistic]
    yield "p", [model.clustering_test.p_value]


def assert_cell(text, values):
    for printed, number in zip(gaps({0: "", 1: "#", 3: "# (# to #)"}[len(values)], text), values, strict=True):
        same(printed, number)


@every_shape
def test_each_cell_of_the_table(shape):
    s = section(shape)
    table, models = s.tables[0], {"This model": s.j} | ({"With no predictors": s.j.empty_model} if s.predictors else {})
    assert table.header == ("Measure", *models)
    for column, model in enumerate(models.values(), 1):
        for row, (label, values) in zip(table.rows, due_rows(s, model), strict=True):
            assert row.cells[0] == label
            assert_cell(row.cells[column], values)


@every_shape
def test_the_note_of_the_table(shape):
    s = section(shape)
    text = Text(s.tables[0].note)
    text.then("SD, standard deviation; CI, confidence interval.")
    if s.kind == "linear":
        text.then("SDs are in the units of the outcome.")
    else:
        scale, latent = text.then(
            f"SDs are on the _ scale, and the intraclass correlation takes the variance within {s.plurals[-1]} as ~."
        )
        assert scale == {"logistic": "log odds", "probit": "probit"}[s.kind]
        total = sum(level.sd**2 for level in s.levels)
        assert s.levels[-1].icc == pytest.approx(total / (total + {"π²/3": np.pi**2 / 3, "1": 1}[latent]))
        if s.predictors:
            text.then(f"Since that is fixed, a predictor that varies within {s.plurals[-1]} can raise an SD.")
    if s.nested:
        text.then(f"The intraclass correlation of {s.plurals[1]} includes the variance between {s.plurals[0]}.")
        if s.kind == "logistic":
            text.then("Each median odds ratio is of one level's intercepts, with the other's held equal.")
    if s.imputed:
        text.then("This model's SDs are pooled by Rubin's rules, and its test is the weakest of any imputation.")
    text.then(
        f"{'With no predictors, intervals' if s.imputed else 'Intervals'} are from the profile likelihood, or Wald's "
        "on the log scale where an SD is over ten standard errors from 0."
    )
    more = " plus a quarter of that on 2 df. This is conservative" * s.nested
    text.then(f"As a variance cannot be negative, p is half that of χ² on 1 df{more}.")
    if shape == "zero":
        text.then("A likelihood ratio of 0 has a p of 1.")
    text.ends()


@every_shape
def test_the_caption_of_the_plot(shape):
    s = section(shape)
    figures = [block for block in s.blocks if isinstance(block, Figure)]
    assert len(figures) == (shape != "zero")
    for figure in figures:
        text = Text(figure.caption)
        (count,) = text.then(
            f"The effects of the # {s.plurals[0]}: how far each one's intercept lies from the average, with a "
            f"{s.level} interval. Each is shrunk towards 0, the more so the less the data say. The ranks are "
            "uncertain, and the intervals take the model's estimates as known."
            + " Effects are pooled over the imputations."
            * s.imputed
        )
        same(count, len(figure.draw().axes[0].lines[-1].get_xdata()))
        text.ends()


@pytest.mark.parametrize("shape", [name for name in SHAPES if name != "empty"])
def test_the_effects_stand_beside_those_of_a_clustered_fit(shape):
    s = section(shape)
    text, table, odds = Text(s.paragraphs[1]), s.tables[1], s.kind == "logistic"
    effects = {"logistic": "odds ratios", "probit": "probit coefficients", "linear": "mean differences"}[s.kind]
    text.then(
        f"This model's {effects} are conditional: they compare {s.rows} within one {s.ones[-1]}, or in "
        f"{s.plurals[-1]} with the same intercept{'s' * s.nested}. The option 'cluster' gives population-averaged "
        f"{effects} instead, which compare {s.rows} across all {s.plurals[0]}, whatever their intercepts."
    )
    text.then(
        "For a continuous outcome the two should be close. If they are not, a predictor may act differently within "
        f"{s.plurals[0]} and between them."
        if s.kind == "linear"
        else f"Those tend to lie nearer to {int(odds)}, and more so the more the intercepts vary. The two answer "
        "different questions, so a paper should say which it reports."
    )
    text.ends()
    robust = lr.fit(s.study.formula.partition(" + (1")[0], s.study.data, **s.study.options, cluster=s.ones[0])
    assert [name for name, _ in table.spans] == ["", "Conditional (this model)", "Population-averaged"]
    for column, model in enumerate((s.study.model, robust), 1):
        due = model.effects().query("not reference")
        due = due[due["term"].str.contains(s.study.options.get("exposure", ""))]
        values = (np.exp if odds else np.asarray)(due[["estimate", "conf_low", "conf_high"]].to_numpy())
        for cell, own in zip((row.cells[column] for row in table.rows if " to " in row.cells[1]), values, strict=True):
            assert_cell(cell, own)
    few = f" With only {s.levels[0].groups} {s.plurals[0]}, its intervals may be too narrow."
    assert table.note == (
        f"Both models have the same predictors and {s.rows}. The second has no random intercepts, and its standard "
        f"errors are robust to clustering within {s.plurals[0]}.{few * (s.levels[0].groups < 40)}"
    )


@every_shape
def test_a_measure_has_one_precision(shape):
    first, *others = section(shape).tables
    for name in ("SD ", "Intraclass", "Median odds"):
        cells = " ".join(cell for row in first.rows if row.cells[0].startswith(name) for cell in row.cells[1:])
        assert len({len(number.partition(".")[2]) for number in re.findall(NUMBER, cells)}) <= 1
    assert all(len(own) <= 1 for table in others for own in precisions(table).values())


def test_the_findings():
    data = section("zero").study.data.query("family < 12")
    said = {each.code: f"{each.message} {each.advice}" for each in lr.fit("y ~ (1 | family)", data).findings}
    assert said["zero-variance"] == (
        "The variance of the random intercept for 'family' is estimated as zero, as its groups differ no more than the "
        "rest of the model leads one to expect. The estimates are those of the model without that intercept. This does "
        "not show that the groups are alike: the upper limit of the SD says how far they may differ. Report it as a "
        "result, and keep the intercept if the study's design calls for it."
    )
    assert said["few-groups"] == (
        f"The random intercept for 'family' rests on only {data['family'].nunique()} groups. With fewer than about 30, "
        "the variance between them is poorly estimated. It tends to be too small, and intervals too narrow, above all "
        "for predictors that are constant within a group. Treat borderline results with caution. If the groups are "
        "large, and the predictors vary within them, compare with a model that has C(family) as a predictor instead."
    )


@pytest.mark.parametrize("aim", [None, "association", "prediction"])
def test_every_aim_has_the_section(aim):
    report = section("zero").study.model.report(aim=aim, bootstrap=0)
    assert "random-effects" in [each.key for each in report.document.sections]


def test_extreme_values_keep_their_meaning():
    rng, group = np.random.default_rng(0), np.arange(120) // 6
    data = {"g": group, "y": 1e-8 * (rng.normal(size=120) + 1000 * rng.normal(size=20)[group])}
    report = lr.report("y ~ (1 | g)", pd.DataFrame(data), kind="linear", sections="variance-table")
    cells = dict(row.cells for row in report.document.tables[0].rows)
    assert cells["Intraclass correlation"] == ">0.999"
    within = np.sqrt(pd.Series(data["y"]).groupby(group).var().mean())
    assert value(next(text for name, text in cells.items() if "SD within" in name))[0] / within == pytest.approx(
        1, 0.01
    )
