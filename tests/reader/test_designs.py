"""The tables and the rarer sentences of mixed models and surveys, against the data and the JSON."""

import numpy as np
import pytest
from scipy import stats

import logitreport as lr
from logitreport.document import Paragraph
from logitreport.present.context import Context
from logitreport.present.sections.flow import flow_of

from .printed import value
from .sentences import gaps, same
from .sentences_study import Reading
from .studies import LABELS, people
from .studies_designs import SURVEY, study


def table(report, name):
    return next(each for each in report.document.tables if each.name == name)


def prose(report):
    return " ".join(block.text for block in report.document.blocks() if isinstance(block, Paragraph))


@pytest.mark.parametrize(
    ("shape", "name"), [("survey", "term tests"), ("survey", "linearity"), ("mixed, linear", "term tests")]
)
def test_a_printed_f_on_its_printed_df_has_the_printed_p(shape, name):
    own = table(study(shape).report(), name)
    assert own.header[1] == "F"
    assert "Wald p" not in own.note
    for _, statistic, df, p in (row.cells for row in own.rows):
        above, below = map(float, gaps("# and #", df))
        assert float(p.strip("<")) == pytest.approx(stats.f.sf(float(statistic), above, below), abs=0.003)


def test_each_coefficient_of_a_linear_mixed_model_has_its_own_df():
    own = study("mixed, linear")
    for row, numbers in zip(table(own.report(), "coefficients").rows, own.json["coefficients"], strict=True):
        same(row.cells[4], numbers["t_df"])
        assert "." in row.cells[4]


@pytest.mark.parametrize("name", ["main result", "effects", "adjustment", "subgroups"])
def test_a_table_of_conditional_effects_says_so(name):
    assert "Odds ratios are for the same infant." in table(study("mixed").report(), name).note


@pytest.mark.parametrize("name", ["effects", "subgroups", "classification", "score risks"])
def test_a_survey_s_table_of_counts_says_that_they_are_unweighted(name):
    assert "Counts are unweighted" in table(study("survey").report(), name).note


def test_the_flow_counts_rows_and_weights_its_percentages():
    rows, flow = Reading(study("survey")).rows, flow_of(Context(study("survey").model._analysis))
    parts = [rows, *(own for _, own in rows.groupby("smoke"))]
    for lines, own in zip([flow.stages[-1].lines, *flow.groups], parts, strict=True):
        count, share = gaps("# with the event (weighted #)", lines[-1])
        same(count, own["y"].sum(), share, np.average(own["y"], weights=own["weight"]))


def test_a_survey_s_risk_score_counts_each_row_once():
    cells = [cell for row in table(study("survey").report(), "score risks").rows for cell in row.cells if "/" in cell]
    rows = Reading(study("survey")).rows
    assert np.sum([list(map(int, cell.split("/"))) for cell in cells], axis=0).tolist() == [rows["y"].sum(), len(rows)]


def test_sensitivity_analyses_say_how_they_change_what_is_compared():
    varied = {"Plain": {"formula": "y ~ smoke"}, "Nested": {"formula": "y ~ smoke + (1 | household/family)"}}
    report = lr.report("y ~ smoke + (1 | family)", study("mixed").data, exposure="smoke", sensitivity=varied)
    assert table(report, "sensitivity").note.endswith(
        "Plain: logistic regression; no random intercept, so that the odds ratio is population-averaged. Nested: "
        "random intercepts for “household” and “family”, so that the odds ratio is for the same “family”."
    )
    assert "for “Plain” (population-averaged)" in prose(report)


def test_an_unweighted_sensitivity_analysis_drops_the_whole_design():
    data, varied = study("survey, linear").data, {"Raw": {"survey_weights": None}}
    report = lr.report("y ~ smoke", data, exposure="smoke", sensitivity=varied, **SURVEY)
    own, cells = table(report, "sensitivity"), data.groupby(["smoke", "y"]).size().to_numpy()
    odds, error = np.log(cells[0] * cells[3] / cells[1] / cells[2]), np.sqrt((1 / cells).sum())
    for text, reach in zip(gaps("# (# to #)", own.rows[-1].cells[2]), (0, -1.96, 1.96), strict=True):
        same(text, np.exp(odds + reach * error))
    assert own.note.endswith("Raw: logistic regression; without the survey's weights and design.")


@pytest.mark.parametrize("weighted", [True, False])
def test_external_figures_are_called_weighted_only_if_those_data_have_weights(weighted):
    data = study("survey, linear").data
    new = data if weighted else people(360, 4)
    report = lr.report("y ~ age", data, validation_data=new, bootstrap=0, labels=LABELS, **SURVEY)
    text, caption = prose(report), next(x.caption for x in report.document.figures if x.name == "external roc")
    same(text.split("observed risk there was ")[1].split(",")[0], np.average(new["y"], weights=new.get("weight")))
    assert ("Estimates there were weighted." in text) == weighted
    assert ("design-based form" in caption) == weighted
    assert table(report, "external").note.endswith("are weighted." if weighted else "have no survey weights.")


def test_few_groups_get_a_mixed_model_s_caution_and_no_robust_error_s():
    data = study("mixed").data[:144].rename(columns={"household": "g", "family": "h"})
    report = lr.report("y ~ smoke + (1 | g/h)", data, exposure="smoke")
    assert "few-clusters" not in [each["code"] for each in report.to_dict()["findings"]]
    assert "With only 12 clusters, their variance is poorly estimated." in prose(report)
    assert "for each cluster (“g”), and one for each subcluster (“h”) within a cluster." in prose(report)


def test_the_manuscript_counts_weights_of_zero_and_lone_units():
    data = study("survey, linear").data
    data = data.assign(weight=data["weight"].mask(data.index % 90 == 1, 0), area=data["area"].mask(data.index < 30, 0))
    text = prose(lr.report("y ~ smoke", data, exposure="smoke", **SURVEY))
    assert "34 primary sampling units in 12 strata, which gave 22 degrees of freedom" in text
    assert "In 1 stratum with a single sampling unit, that unit was centred on the mean of all units" in text
    assert "We left out 4 observations with a survey weight of 0." in text


def test_a_comparison_of_surveys_has_the_adjusted_df():
    models = (lr.fit(f"y ~ age{more}", study("survey, linear").data, **SURVEY) for more in ("", " + site"))
    _, statistic, df, p = table(lr.compare(*models), "nested tests").rows[0].cells
    assert df == "2 and 23"
    assert value(p)[0] == pytest.approx(stats.f.sf(float(statistic), 2, 23), abs=0.003)


def test_the_manuscript_says_how_imputation_allowed_for_the_design():
    report = lr.report("y ~ smoke", study("survey").data, impute=2, sections="manuscript", bootstrap=0, **SURVEY)
    assert "with the predictors, the strata and random intercepts for the sampling units." in prose(report)
