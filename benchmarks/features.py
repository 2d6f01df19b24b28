"""Each feature beside the plain report, through each interface: python benchmarks/features.py [ROWS] [WORD ...]."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from common import FORMULA, PREDICTORS, cohort, process, seconds, served, table

import logitreport as lr
from logitreport.storage.plan_writing import encode

MEAN, STAGE = f"days ~ {PREDICTORS}", f"stage ~ {PREDICTORS}"
MIXED, NESTED = " + (1 | patient)", " + (1 | clinic/patient)"
GAPPY = FORMULA.replace("sugar", "glucose").replace("smoking", "tobacco")
SURVEY = {"survey_weights": "weight", "survey_strata": "area", "cluster": "clinic"}
PAPER = {"exposure": "treated", "subgroups": ["sex", "grade", "I(age >= 65)"], "adjust": ["age + sex", "bmi"]}
VARIED = {"sensitivity": {"Under 75": {"subset": "age < 75"}, "No diabetes": {"subset": "diabetic == 0"}}}
PREDICTING = {"aim": "prediction"}
FEATURES = {
    "Plain": (FORMULA, {}),
    "A paper: steps, subgroups, sensitivity": (FORMULA, PAPER | VARIED),
    "Splines with interactions": (
        f"{FORMULA} + rcs(age, 5) * sex + rcs(bmi, 4) * smoking".replace("age + bmi + ", ""),
        {},
    ),
    "Linear": (MEAN, {"kind": "linear"}),
    "Modified Poisson paper": (FORMULA, {"kind": "modified-poisson"} | PAPER | VARIED),
    "Profile intervals, paper": (FORMULA, {"ci": "profile"} | PAPER),
    "Firth": (FORMULA, {"method": "firth"}),
    "Firth with 40 rare levels": (f"{FORMULA} + diagnosis", {"method": "firth"}),
    "GEE paper": (FORMULA, {"cluster": "patient", "correlation": "exchangeable"} | PAPER | VARIED),
    "Matched sets, paper": (FORMULA, {"strata": "patient"} | PAPER),
    "Selection by p": (FORMULA, {"select": "backward"}),
    "Selection by AIC": (FORMULA, {"select": "backward", "criterion": "aic"}),
    "Univariable selection": (FORMULA, {"select": "univariable"}),
    "Prediction, leaving out each centre": (FORMULA, PREDICTING | {"validate_by": "area", "subgroups": ["sex"]}),
    "Prediction, validated and updated": (FORMULA, {"validation_data": "other.csv", "update": "slope"}),
    "Ridge": (FORMULA, {"penalty": "ridge"}),
    "Lasso": (FORMULA, {"penalty": "lasso"}),
    "Imputation": (GAPPY, {"impute": 20}),
    "Imputation, subgroups and the bootstrap": (GAPPY, {"impute": 20, "bootstrap": 200} | PAPER),
    "Survey": (FORMULA, SURVEY),
    "Survey paper with sensitivity analyses": (FORMULA, SURVEY | PAPER | VARIED),
    "Imputed survey": (GAPPY, SURVEY | {"impute": 20, "exposure": "treated"}),
    "Random intercept": (FORMULA + MIXED, {}),
    "Random intercept, paper": (FORMULA + MIXED, PAPER | VARIED),
    "Imputed random intercept": (GAPPY + MIXED, {"impute": 20, "exposure": "treated"}),
    "Nested, with its crude fits": (FORMULA + NESTED, {}),
    "Nested linear": (MEAN + NESTED, {"kind": "linear"}),
    "Ordinal paper": (STAGE, {"kind": "ordinal"} | PAPER),
    "Multinomial": (STAGE, {"kind": "multinomial"}),
    "Imputed ordinal": (GAPPY.replace("event", "stage"), {"kind": "ordinal", "impute": 20}),
}


def study(rows, seed):
    """The cohort in patients of 4 rows and clinics of 40, which differ, with 15% gaps in two more columns."""
    data, rng = cohort(rows, seed), np.random.default_rng(seed)
    clinic = data["patient"] // 10
    shift = rng.normal(0, 4, rows)[data["patient"]] + rng.normal(0, 3, rows)[clinic]
    return data.assign(
        clinic=clinic,
        area=clinic % 6,
        weight=rng.lognormal(6, 0.6, rows).round(1),
        days=(days := (data["days"] + shift).round(1)),
        event=1 * (days > days.quantile(0.7)),
        stage=pd.qcut(days, 4, labels=False),
        glucose=data["sugar"].mask(rng.random(rows) < 0.15),
        tobacco=data["smoking"].mask(rng.random(rows) < 0.15),
        diagnosis=[f"dx{min(own, 45)}" for own in rng.zipf(1.6, rows)],
    )


def timed(folder, rows, words):
    data, other, plan, plain = folder / "data.csv", folder / "other.csv", folder / "plan.toml", None
    study(rows, 11).to_csv(data, index=False)
    study(rows, 12).to_csv(other, index=False)
    for name, (formula, options) in FEATURES.items():
        if plain is None or all(word in name for word in words):
            plan.write_text(encode(formula, data.name, options))
            command, memory = process("logitreport", "run", plan, "-o", folder / "report.html", repeats=1)
            called = seconds(lambda: lr.run(plan).to_html(), 1)
            times = np.array([command, called, seconds(partial(served, formula, data, options), 1)])
            plain = times if plain is None else plain
            yield name, *times, memory, (times / plain).max()


if __name__ == "__main__":
    size, *chosen = sys.argv[1:] or ["10000"]
    lr.report(FORMULA, cohort(200)).to_html()  # loads the libraries
    with tempfile.TemporaryDirectory() as scratch:
        header = [f"{int(size):,} rows", "Command, s", "Python, s", "Page, s", "GB", "Most, in plain reports"]
        table(header, timed(Path(scratch), int(size), chosen))
