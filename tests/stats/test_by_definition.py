"""Descriptions, accuracy and smoothing, against their definitions worked out one person at a time."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.proportion import proportion_confint
from support import near, simulated

import logitreport as lr
from logitreport.stats.calibration import calibration_curve, smooth
from logitreport.stats.ranking import Ranking

DATA = simulated(240, seed=5).assign(w=lambda d: d["x"] + np.exp(d["z"]))
EVENT = DATA["y"].to_numpy() == 1


def summary(values):
    return [len(values), values.mean(), values.std(), *values.quantile([0.05, 0.25, 0.5, 0.75, 0.95])]


def among(positive, event):
    """For each measure, whether each person it counts was classed correctly."""
    correct = pd.Series(positive == event)
    groups = {"sensitivity": event, "specificity": ~event, "ppv": positive, "npv": ~positive, "accuracy": slice(None)}
    return {name: correct[own] for name, own in groups.items()}


def test_the_description_is_of_each_group():
    columns = ["n", "mean", "sd", "p5", "q1", "median", "q3", "p95"]
    groups = {"all": DATA, "event": DATA[EVENT], "no event": DATA[~EVENT]}
    table = lr.fit("y ~ x + group", DATA).describe()
    assert len(table) == 12
    for _, row in table.iterrows():
        own = groups[row["group"]]
        if row["term"] == "x":
            assert summary(own["x"]) == near(row[columns])
        else:
            at_level = own["group"] == row["level"]
            assert [at_level.sum(), at_level.mean()] == near(row[["n", "share"]])
    for _, row in lr.fit("w ~ group", DATA, kind="linear").describe().iterrows():
        assert summary(DATA.loc[DATA["group"] == row["level"], "w"]) == near(row[columns])


def test_each_cutoff_has_its_own_accuracy():
    model = lr.fit("y ~ x + z", DATA)
    risk, table = model.predict(DATA)["probability"].to_numpy(), model.cutoffs()
    for row in table.itertuples():
        shares = {name: own.mean() for name, own in among(risk >= row.cutoff - 1e-11, EVENT).items()}
        assert [getattr(row, name) for name in shares] == pytest.approx([*shares.values()], nan_ok=True)
        assert row.youden == pytest.approx(shares["sensitivity"] + shares["specificity"] - 1)
    best = max(np.mean(risk[EVENT] >= cutoff) - np.mean(risk[~EVENT] >= cutoff) for cutoff in risk)
    assert table.loc[table["best"], "youden"].tolist() == [pytest.approx(best)]
    usual = [0.01, 0.02, 0.05, *np.arange(1, 10) / 10, 0.95]
    assert table.loc[~table["best"], "cutoff"].tolist() == [c for c in usual if risk.min() < c < risk.max()]


def test_clustered_accuracy_has_wilsons_interval_for_the_effective_size():
    data = pd.concat([DATA, DATA[:150], DATA[:60]]).rename_axis("patient").reset_index()
    model = lr.fit("y ~ x + z", data, cluster="patient")
    risk, event = model.predict(data)["probability"].to_numpy(), data["y"].to_numpy() == 1
    found = model.classification(0.4).measures.set_index("measure")
    for name, correct in among(risk >= 0.4, event).items():
        share = correct.mean()
        variance = (((correct - share).groupby(data["patient"]).sum() / len(correct)) ** 2).sum() * 240 / 239
        size = share * (1 - share) / variance
        assert [share, *proportion_confint(share * size, size, method="wilson"), len(correct), size] == near(
            found.loc[name]
        )

    wins = (np.sign(risk[event, None].round(11) - risk[~event].round(11)) + 1) / 2
    pull = np.zeros(len(data))
    pull[event], pull[~event] = ((wins.mean(axis) - wins.mean()) / wins.shape[1 - axis] for axis in (1, 0))
    error = np.sqrt((np.bincount(data["patient"], pull) ** 2).sum() * 240 / 239)
    area = model.auc()
    expected = [wins.mean(), error, *stats.norm.interval(0.95, wins.mean(), error)]
    assert [area.estimate, area.std_error, area.conf_low, area.conf_high] == near(expected)


def test_the_spread_of_residuals():
    exog = sm.add_constant(DATA[["x", "z"]])
    residual = sm.OLS(DATA["w"], exog).fit().resid
    found = lr.report("w ~ x + z", DATA, kind="linear", bootstrap=0).to_dict()["residuals"]
    expected = [*het_breuschpagan(residual, exog)[:2], 2, stats.skew(residual)]
    assert [found[name] for name in ("statistic", "p_value", "df", "skewness")] == near(expected)


def test_the_smoother_is_lowess_from_the_first_to_the_last_percentile():
    x, y = DATA.sort_values("x")[["x", "w"]].to_numpy().T
    found = smooth(x, y, np.ones(len(x)))
    assert found["x"].to_numpy()[[0, -1]] == near(np.percentile(x, [1, 99], method="hazen"))
    expected = sm.nonparametric.lowess(y, x, it=0, xvals=found["x"].to_numpy(copy=True))
    assert found["y"].to_numpy() == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize(("distinct", "smoothed"), [(7, False), (8, True)])
def test_a_trend_needs_eight_distinct_predictions(distinct, smoothed):
    step = np.arange(len(DATA)) % distinct
    assert (len(calibration_curve(Ranking.of_arrays(EVENT, (step + 1) / 10))) > 0) == smoothed
    report = lr.report("w ~ step", DATA.assign(step=step), kind="linear", sections=["assumptions"], bootstrap=0)
    [figure] = [each for each in report.document.figures if each.name == "residuals"]
    assert len(figure.draw().axes[0].lines) == 2 + smoothed
