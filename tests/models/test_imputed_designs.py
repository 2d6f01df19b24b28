"""Imputation with surveys and random intercepts."""

import numpy as np
import pandas as pd
import pytest
from support import estimates, near, refusal, simulated

import logitreport as lr


def surveyed(rows=8000):
    """Those who weigh ten times as much have the opposite slope, so an imputation that ignores weights is far off."""
    data = simulated(rows, 5, lambda d: (d["group"] == "a") * -2.0 * d["x"])
    return data.assign(w=np.where(data["group"] == "a", 10.0, 1.0), h=data.index % 8, unit=data.index // 8 % 5)


def test_imputations_respect_a_surveys_weights():
    data, design = surveyed(), {"survey_weights": "w", "survey_strata": "h", "cluster": "unit"}
    gaps = data.assign(x=data["x"].mask(np.random.default_rng(1).random(len(data)) < 0.5))
    model = lr.fit("y ~ x + z", gaps, impute=4, **design)
    assert estimates(model) == pytest.approx(estimates(lr.fit("y ~ x + z", data, **design)), abs=0.1)
    assert model.coefficients()["t_df"].max() < 32  # the design's own


def test_rescaled_weights_give_the_same_imputations():
    data = surveyed(300).assign(x=lambda d: d["x"].mask(d.index % 4 == 0), y=lambda d: d["y"].mask(d.index < 9))
    first, second = (lr.fit("y ~ x", data.assign(w=data["w"] * k), impute=3, survey_weights="w") for k in (1, 1000))
    assert estimates(first) == near(estimates(second))
    assert "part of the design" in refusal("y ~ x", data, impute=3, survey_weights="w", auxiliary="w")


def test_a_value_of_a_patient_or_a_tooth_is_imputed_once_for_it():
    rng, rows = np.random.default_rng(2), np.arange(150 * 4 * 4)
    data = pd.DataFrame({"patient": rows // 16, "tooth": rows // 4 % 4})
    data = data.assign(age=rng.normal(size=150)[rows // 16], wear=rng.normal(size=600)[rows // 4])
    effects = 0.8 * rng.normal(size=150)[rows // 16] + 0.5 * rng.normal(size=600)[rows // 4]
    data["y"] = (0.7 * data["age"] + data["wear"] + effects + rng.logistic(size=len(rows)) > 0) * 1
    gaps = data.assign(age=data["age"].mask(rows // 16 % 4 == 0), wear=data["wear"].mask(rows // 4 % 3 == 0))
    formula = "y ~ age + wear + (1 | patient/tooth)"
    model = lr.fit(formula, gaps, impute=4)
    filled = model.imputations().query("Imputation_ == 1")
    assert filled.groupby("patient")["age"].nunique().max() == 1
    assert filled.groupby(["patient", "tooth"])["wear"].nunique().max() == 1
    assert estimates(model) == pytest.approx(estimates(lr.fit(formula, data)), abs=0.15)
    again = lr.fit(formula, model.imputations(), imputed="Imputation_")
    assert again.coefficients()["std_error"].to_numpy() == near(model.coefficients()["std_error"], 1e-4)
