"""Refits that fail, and fits that run side by side."""

import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from support import data_file, refusal, simulated

import logitreport as lr
from logitreport.models import selection
from logitreport.solver.penalized import Penalized
from logitreport.stats import bootstrap

GEE = {"cluster": "pat", "correlation": "exchangeable"}


def test_a_resample_whose_correlation_leaves_its_range_is_left_out():
    found = lr.fit("y ~ grp + age + I(age^2)", data_file("gee_select.csv"), **GEE).bootstrap()
    assert 100 <= found.used < found.resamples
    assert np.isfinite(found.brier)


def test_a_bootstrap_of_which_most_resamples_fail_gives_no_figures():
    model = lr.fit("y ~ grp + age + I(age^2)", data_file("gee_select.csv"), select="backward", **GEE)
    with pytest.raises(lr.NotApplicable, match=r"1\d\d of the 200 resamples could not be fitted"):
        model.bootstrap()
    assert "of the 200 resamples could not be fitted" in " ".join(str(model.report()).split())


@pytest.mark.parametrize("kind", ["logistic", "probit", "cloglog"])
def test_a_separated_resample_is_fitted_under_any_link(kind):
    births = lr.example("births")
    births["rare"] = births.index.isin([3, 5, 8, 150, 160])
    model = lr.fit("low ~ age + smoke + rare", births, kind=kind)
    result = model.bootstrap(100)
    assert result.separated > 10 and result.used == 100

    solved = model._analysis.fit.solved
    nudges = 1e-4 * np.eye(len(solved.theta))
    thetas = solved.theta + np.vstack([0 * solved.theta, nudges, -nudges])
    values, gradients = Penalized(solved.problem.rows).evaluate(thetas, np.arange(len(thetas)))
    assert gradients[0] == pytest.approx(np.subtract(*np.split(values[1:], 2)) / 2e-4, abs=1e-7)


def test_a_bootstrap_that_would_take_minutes_is_not_begun_unasked(monkeypatch):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(60, 9))).add_prefix("x").assign(y=[1] * 8 + [0] * 52)
    monkeypatch.setattr(bootstrap, "_AUTOMATIC_WORK", 1e8)
    slow = lr.fit("y ~ .", data, method="firth", select="backward", criterion="aic")
    assert "runs only when asked for" in " ".join(str(slow.report()).split())
    assert slow.bootstrap(2).resamples == 2
    assert lr.report("y ~ .", data, method="firth").to_dict()["validation"]["bootstrap"]["resamples"] == 200
    monkeypatch.setattr(bootstrap, "_MOST_WORK", 1e8)
    with pytest.raises(lr.NotApplicable, match="would take days"):
        slow.bootstrap(200)


@pytest.mark.parametrize("criterion", ["p", "aic"])
def test_selection_does_not_go_on_from_a_refit_that_failed(monkeypatch, criterion):
    solve = selection.Batch.solve

    def failing(*given):
        solution = solve(*given)
        solution.converged[:] = False
        return solution

    monkeypatch.setattr(selection.Batch, "solve", failing)
    data = simulated(200).assign(noise=np.random.default_rng(1).normal(size=200))
    assert "did not converge" in refusal("y ~ x + noise", data, select="backward", criterion=criterion)


def test_fits_in_threads_silence_no_warning_of_the_callers(tmp_path):
    simulated(100).to_csv(path := tmp_path / "data.csv", index=False)

    def work(kind):
        lr.two_by_two(0, 3, 4, 5)
        return lr.fit("y ~ x + group", path, kind=kind).statsmodels_result

    work("probit")  # importing statsmodels adds filters of its own
    before = [rule for rule in warnings.filters if rule[0] != "always"]  # pandas can leave an "always" of its own
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, ["logistic", "probit", "linear"] * 8))
    assert [rule for rule in warnings.filters if rule[0] != "always"] == before


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, {"kind": "probit"}, {"kind": "cloglog"}, {"weights": "n"}])
def test_extreme_data_raise_no_warning(options):
    data = simulated(300).assign(n=2)
    data.loc[0, ["x", "y"]] = 5000, 1
    assert np.isfinite(lr.fit("y ~ x + z", data, **options).coefficients()["std_error"]).all()
