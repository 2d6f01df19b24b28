"""The findings on missing values and imputation, on both sides of their thresholds."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import finding, near, simulated

import logitreport as lr
from logitreport.findings.missing import r_hat_limit
from logitreport.stats.imputation import r_hat


def lacking(x=40, y=0):
    data = simulated(200)
    return data.assign(x=data["x"].mask(data.index < x), y=data["y"].mask(data.index >= 200 - y))


def stacked(data):
    return pd.concat([data, data.bfill().ffill(), data.fillna(0)], keys=range(3), names=["m"]).reset_index(level=0)


def imputed(data, **changed):
    model = lr.fit("y ~ x + z", data, impute=4, bootstrap=0)
    vars(model._analysis)["imputation"] = replace(model._analysis.imputation, **changed)
    return model


@pytest.mark.parametrize(
    ("data", "options", "ending"),
    [
        (lacking(), {}, ', and pass impute="auto" for multiple imputation.'),
        (lacking(), {"select": "backward"}, "."),
        (lacking(), {"holdout": 0.3}, "."),
        (lacking().assign(n=2), {"weights": "n"}, "."),
        (lacking(x=0, y=40), {}, "."),
        (stacked(lacking()), {"imputed": "m", "impute": 0}, ", and leave out impute=0 to pool the imputations."),
    ],
)
def test_imputation_is_advised_only_where_it_can_be_had(data, options, ending):
    advice = finding(lr.fit("y ~ x + z", data, bootstrap=0, **options), "missing-data").advice
    assert advice == f"See the table of included and excluded rows{ending}"


@pytest.mark.parametrize(("lost", "compared"), [(9, False), (10, True)])
def test_a_handful_of_rows_is_not_said_to_differ(lost, compared):
    message = finding(lr.fit("y ~ x + z", lacking(lost)[:100], bootstrap=0), "missing-data").message
    assert ("differ most" in message) == compared


@pytest.mark.parametrize(("lost", "severity"), [(9, "note"), (10, "warning"), (79, "warning"), (80, "serious")])
def test_after_imputation_only_what_is_still_excluded_counts(lost, severity):
    own = finding(lr.fit("y ~ x + z", stacked(lacking(y=lost)), imputed="m", bootstrap=0), "missing-data")
    assert own.severity == severity
    assert own.message == (
        f"Values were imputed in 40 of {200 - lost} rows ({40 / (200 - lost):.1%}): x in 40. Another {lost} rows "
        "lacked the outcome, and were excluded. A row that lacks the outcome is left out even where the imputations "
        "filled it."
    )
    assert "missing at random" in own.advice


@pytest.mark.parametrize(
    ("data", "options", "due"),
    [
        (lacking(x=0), {"impute": 5}, True),
        (lacking(x=0, y=5), {"impute": "auto"}, True),
        (stacked(lacking(x=0, y=5)), {"imputed": "m"}, True),
        (lacking(x=1), {"impute": 2}, False),
        (lacking(x=0), {}, False),
        (lacking(x=0), {"impute": 0}, False),
    ],
)
def test_nothing_to_impute(data, options, due):
    assert bool(finding(lr.fit("y ~ x + z", data, bootstrap=0, **options), "nothing-imputed")) == due


@pytest.mark.parametrize(
    ("fraction", "severity", "enough"),
    [(0.312, None, 0), (0.313, "note", 40), (0.8, "note", 80), (0.801, "warning", 90)],
)
def test_too_few_imputations(fraction, severity, enough):
    own = finding(imputed(lacking(), imputations=20, largest_fraction_missing=fraction), "few-imputations")
    assert (own and own.severity) == severity
    assert not own or own.advice.startswith(f"Pass impute={enough} ")


@pytest.mark.parametrize(("gaps", "due"), [(100, False), (101, True)])
def test_a_variable_that_is_mostly_missing(gaps, due):
    own = finding(imputed(lacking(gaps)), "mostly-missing")
    assert bool(own) == due
    assert not own or own.message.startswith("Most values of x were imputed, in 101 of 200 rows (50.5%)")


def test_r_hat_is_a_function_of_the_f_between_chains_in_the_later_half():
    trace = np.random.default_rng(0).normal(size=(6, 10))
    assert r_hat(trace) == near(np.sqrt((4 + stats.f_oneway(*trace[:, 5:]).statistic) / 5))
    assert np.isnan(r_hat(np.ones((6, 10))))


@pytest.mark.parametrize(("beyond", "due"), [(-0.001, False), (0.001, True)])
def test_poor_mixing(beyond, due):
    own = imputed(lacking()).imputation()
    value = r_hat_limit(4, own.cycles - own.cycles // 2) + beyond
    raised = finding(imputed(lacking(), variables=own.variables.assign(r_hat=value)), "poor-mixing")
    assert bool(raised) == due
    assert not raised or raised.message.startswith(f"The chains that imputed x stayed apart (R-hat {value:.2f})")


@pytest.mark.parametrize("chains", [5, 20, 100])
def test_chains_that_mix_are_seldom_doubted_and_those_that_stick_mostly_are(chains):
    rng = np.random.default_rng(chains)

    def doubted(correlation):
        covariance = correlation ** np.abs(np.subtract.outer(np.arange(10), np.arange(10)))
        traces = rng.multivariate_normal(np.zeros(10), covariance, (300, chains))
        return np.mean([r_hat(trace) > r_hat_limit(chains, 5) for trace in traces])

    assert doubted(0.6) < 0.01
    assert doubted(0.99) > 0.9


def test_codes_are_noticed_in_a_number_that_was_imputed():
    data = lacking().assign(z=lambda d: np.where(d.index % 9, d.index % 4 + 1, np.nan))
    assert finding(lr.fit("y ~ x + z", data, impute=2, bootstrap=0), "category-codes").variables == ("z",)
