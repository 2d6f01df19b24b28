"""The tables of stacked imputations say what statsmodels gives in each copy, joined by hand."""

import shutil
import subprocess
from functools import cache

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import logitreport as lr
from logitreport.document import Code, Paragraph
from logitreport.present.context import Context
from logitreport.present.sections.flow import flow_of

from .sentences import gaps, same
from .sentences_study import Reading
from .studies_imputed import COPIES, SHAPES, study
from .tables import READ_ELSEWHERE
from .test_whole import precisions


def table(shape, name):
    return next(each for each in study(shape).report().document.tables if each.name == name)


@cache
def copies(shape):
    return Reading(study(shape)).copies


@cache
def fits(shape):
    formula = study(shape).formula
    if "linear" in shape:
        return [smf.ols(formula, own).fit() for own in copies(shape)]
    return [smf.logit(formula, own).fit(disp=0) for own in copies(shape)]


def rubin(shape, name):
    """The estimate, its standard error, and Barnard and Rubin's degrees of freedom."""
    estimates, complete = [own.params[name] for own in fits(shape)], fits(shape)[0].df_resid
    between = (1 + 1 / COPIES) * np.var(estimates, ddof=1)
    total = np.mean([own.bse[name] ** 2 for own in fits(shape)]) + between
    observed = (complete + 1) / (complete + 3) * complete * (1 - between / total)
    return np.mean(estimates), np.sqrt(total), 1 / ((between / total) ** 2 / (COPIES - 1) + 1 / observed)


@pytest.mark.parametrize("shape", ["stacked", "stacked, linear"])
@pytest.mark.parametrize(("label", "name"), [("Age", "age"), ("Smoking", "smoke[T.yes]"), ("Dose", "dose")])
def test_each_coefficient_has_its_own_degrees_of_freedom(shape, label, name):
    estimate, error, df = rubin(shape, name)
    p = 2 * stats.t.sf(abs(estimate / error), df)
    coefficient, test = (
        next(row.cells for row in table(shape, own).rows if row.cells[0].startswith(label))
        for own in ("coefficients", "term tests")
    )
    assert table(shape, "coefficients").header[1:6] == ("B", "SE", "t", "df", "p")
    for text, number in zip(coefficient[1:6], (estimate, error, estimate / error, df, p), strict=True):
        same(text, number)
    assert table(shape, "term tests").header == ("Term", "F", "df", "p")
    above, below = gaps("# and #", test[2])
    same(test[1], (estimate / error) ** 2, above, 1, below, df, test[3], p)


@pytest.mark.parametrize("name", ["term tests", "linearity"])
def test_a_printed_f_has_the_printed_p(name):
    own = table("stacked", name)
    assert own.header[1] == "F"
    for _, statistic, df, p in (row.cells for row in own.rows):
        above, below = (float(x.strip(">").replace(",", "")) for x in gaps("# and #", df))
        least, most = (stats.f.sf(max(float(statistic) + step, 0), above, below) for step in (0.005, -0.005))
        assert least - 0.003 <= float(p.strip("<>")) <= most + 0.003


def test_counts_beside_effects_are_of_observed_values():
    rows, own = Reading(study("stacked")).rows, table("stacked", "effects")
    counts = {row.cells[0]: row.cells[1] for row in own.rows}
    for label, part in (("yes", rows[rows["smoke"] == "yes"]), ("Age, per year", rows.dropna(subset="age"))):
        assert counts[label] == f"{part['y'].sum():.0f}/{len(part)}"
    assert f"Estimates are pooled over {COPIES} imputations; counts leave out imputed values." in own.note


def test_classification_has_rounded_means():
    own, y = table("stacked", "classification"), copies("stacked")[0]["y"].to_numpy()
    classed = np.mean([each.predict() >= 0.5 for each in fits("stacked")], axis=0)
    same(own.rows[0].cells[1], classed[y == 1].sum(), own.rows[1].cells[1], classed[y == 0].sum())
    assert own.note.endswith("Counts are means over the imputations, rounded.")


def test_measures_of_fit_are_pooled_on_the_stated_scale():
    binary, linear = (table(shape, "fit") for shape in ("stacked", "stacked, linear"))
    same(dict(row.cells for row in binary.rows)["McFadden R²"], np.mean([own.prsquared for own in fits("stacked")]))
    assert "Each measure of fit is a mean over the imputations." in binary.note
    cells, each = dict(row.cells for row in linear.rows), fits("stacked, linear")
    same(cells["R²"], np.tanh(np.mean([np.arctanh(np.sqrt(own.rsquared)) for own in each])) ** 2)
    same(cells["Residual SD"], np.sqrt(np.mean([own.scale for own in each])))
    assert "R² is pooled on Fisher's z scale, and the residual SD is the root of the mean variance." in linear.note


def test_a_standardized_risk_is_the_mean_of_each_imputation_s():
    pairs = zip(fits("stacked"), copies("stacked"), strict=True)
    risk = np.mean([fit.predict(own.assign(smoke="yes")).mean() for fit, own in pairs])
    same(next(row.cells[1] for row in table("stacked", "risks").rows if row.cells[0] == "yes").split()[0], risk)


def test_the_flow_excludes_only_for_the_outcome_and_sets_an_imputed_exposure_apart():
    r, flow = Reading(study("stacked")), flow_of(Context(study("stacked").model._analysis))
    lines, left = flow.stages[-1].lines, flow.stages[-1].left
    assert left == (f"{r.lost} observations excluded for a missing value", f"• Relapse: {r.lost}")
    assert lines[-1] == f"{r.rows[r.columns].isna().any(axis=1).sum()} with at least one value imputed"
    sizes = r.rows["smoke"].fillna("(imputed)").value_counts()
    assert [group[:2] for group in flow.groups] == [
        (f"Smoking: {level}", f"{sizes[level]} observations") for level in ("no", "yes", "(imputed)")
    ]


def test_a_predictor_that_the_imputations_leave_empty_is_named_as_a_cause():
    data = study("stacked").data
    data = data.assign(dose=data["dose"].mask(data.index % 360 < 20))
    report = lr.report("y ~ age + dose", data, imputed="Imputation_", sections="manuscript", bootstrap=0)
    text = " ".join(b.text for own in report.document.sections for b in own.blocks if isinstance(b, Paragraph))
    assert "We excluded observations that lacked the outcome or a value that the imputations had left empty." in text


def test_sensitivity_analyses_say_how_they_impute():
    note = table("chained, trial", "sensitivity").note
    assert note.endswith("Complete: complete cases only, with no imputation. More: with 4 imputations.")


def test_a_main_analysis_of_complete_cases_does_not_speak_for_an_imputed_one():
    own = study("chained")
    document = lr.report("y ~ smoke + age", own.data, exposure="smoke", sensitivity={"MI": {"impute": 2}}).document
    text = " ".join(b.text for section in document.sections for b in section.blocks if isinstance(b, Paragraph))
    assert "“MI” (with 2 imputations by chained equations, pooled by Rubin's rules)" in text
    assert "Only complete rows are used in the main analysis." in text


@pytest.mark.parametrize(("shape", "more"), [("stacked", "how the imputations"), ("chained", "why missing at random")])
def test_the_checklist_points_to_the_imputation(shape, more):
    number = next(own.number for own in study(shape).report().document.sections if own.key == "imputation")
    cells = next(row.cells for row in table(shape, "checklist").rows if row.cells[0] == "12c")
    assert number in cells[2]
    assert more in cells[3]


@cache
def has_mice():
    command = ["Rscript", "-e", "mice::pool.table"]
    return shutil.which("Rscript") and not subprocess.run(command, capture_output=True).returncode


@pytest.mark.parametrize("shape", [name for name in SHAPES if name.startswith("stacked") and "separated" not in name])
def test_the_program_for_r_gives_the_pooled_coefficients(shape, tmp_path):
    own = study(shape)
    own.data.sort_values("Imputation_", ascending=False, kind="stable").to_csv(tmp_path / "data.csv", index=False)
    report = lr.report(own.formula, tmp_path / "data.csv", **own.options, confidence=0.9, sections="syntax")
    (section,) = (each for each in report.document.sections if each.key == "syntax")
    (program,) = (block.text for block in section.blocks if isinstance(block, Code))  # Stata and SPSS have none
    if not has_mice():
        pytest.skip("R's mice is not installed")
    (tmp_path / "model.R").write_text(f"{program} -> pooled\nwrite.csv(pooled, 'pooled.csv')", encoding="utf-8")
    subprocess.run(["Rscript", "model.R"], cwd=tmp_path, check=True, capture_output=True)
    theirs, ours = pd.read_csv(tmp_path / "pooled.csv"), pd.DataFrame(report.to_dict()["coefficients"])
    for name in ("estimate", "std_error", "conf_low", "p_value"):
        assert theirs[name.replace("_", ".")].to_numpy() == pytest.approx(ours[name].to_numpy(), rel=1e-3, abs=1e-5)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_column_has_one_precision(shape):
    tables = [each for each in study(shape).report().document.tables if each.name not in READ_ELSEWHERE]
    mixed = {(each.name, *key) for each in tables for key, own in precisions(each).items() if len(own) > 1}
    assert mixed <= {(name, "df", "") for name in ("term tests", "curve tests", "linearity")}  # whole, and then not
