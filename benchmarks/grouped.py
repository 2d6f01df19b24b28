"""Mixed and survey models: python benchmarks/grouped.py [growth statsmodels bootstrap].

Times are the processor's, so other work on the machine changes them little.
"""

import sys
import time
import tracemalloc

import numpy as np
import pandas as pd
from common import FORMULA, PREDICTORS, cohort, table
from scipy.stats import rankdata
from simulation import sites

import logitreport as lr

MODELS = {
    "One level": (f"{FORMULA} + (1 | patient)", {}),
    "Two levels": (f"{FORMULA} + (1 | clinic/patient)", {}),
    "Linear, two levels": (f"days ~ {PREDICTORS} + (1 | clinic/patient)", {"kind": "linear"}),
    "Survey": (FORMULA, {"survey_weights": "weight", "survey_strata": "area", "cluster": "clinic"}),
}


def clinics(rows):
    """Patients of 4 rows in clinics of 100, each with an intercept of its own."""
    rng, data = np.random.default_rng(1), cohort(rows)
    data = data.assign(clinic=data["patient"] // 25, area=data["patient"] // 100, weight=rng.lognormal(size=rows))
    own = 0.8 * rng.normal(size=rows)[data["patient"]] + 0.5 * rng.normal(size=rows)[data["clinic"]]
    eta = own + 0.035 * (data["age"] - 80) + 0.4 * data["diabetic"]
    return data.assign(event=1 * (eta + rng.logistic(size=rows) > 0), days=data["days"] + 4 * own)


def measured(work, *arguments, **options):
    """Its result, its seconds and the gigabytes that it adds at its peak."""
    tracemalloc.start()
    start = time.process_time()
    result = work(*arguments, **options)
    spent, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return result, spent, peak / 1e9


def growth():
    sets = [clinics(rows) for rows in (100_000, 1_000_000)]
    rows = (
        (name, *(number for data in sets for number in measured(lr.fit, formula, data, **options)[1:]))
        for name, (formula, options) in MODELS.items()
    )
    lr.fit(FORMULA, clinics(1000))
    table(["Fit", "100,000 rows, s", "GB", "1,000,000 rows, s", "GB"], rows)


def statsmodels():
    from statsmodels.formula.api import mixedlm

    data, formula = clinics(8_000).dropna(), f"days ~ {PREDICTORS}"
    lr.fit(formula, data, kind="linear")
    start = time.process_time()
    ours = lr.fit(f"{formula} + (1 | patient)", data, kind="linear").coefficients().set_index("term").loc["age"]
    middle = time.process_time()
    theirs = mixedlm(formula, data, groups="patient").fit()
    rows = [
        ("Ours", middle - start, f"{ours['estimate']:.6f}"),
        ("MixedLM", time.process_time() - middle, f"{theirs.params['age']:.6f}"),
    ]
    table(["REML, 8,000 rows", "Seconds", "Slope of age"], rows)


def bootstrap(resamples=200):
    """The optimism of the AUC from one Newton step for each resample, beside that from refitting."""
    rng, formula = np.random.default_rng(1), "y ~ . - amount - tooth + (1 | patient)"

    def auc(model, data):
        ranks, events = rankdata(model.predict(data)["probability"]), data["y"].sum()
        return (ranks[data["y"] == 1].mean() - (events + 1) / 2) / (len(data) - events)

    def rows():
        for patients in (30, 100):
            data = sites(rng, patients, 6, 1, (1.2, 0))
            data = data.join(pd.DataFrame(rng.normal(size=(len(data), 5))).add_prefix("noise"))
            model, gaps = lr.fit(formula, data), []
            for _ in range(resamples):
                drawn = (6 * rng.integers(patients, size=(patients, 1)) + np.arange(6)).ravel()
                resample = data.iloc[drawn].assign(patient=data["patient"].to_numpy()).reset_index(drop=True)
                refitted = lr.fit(formula, resample)
                gaps.append(auc(refitted, resample) - auc(refitted, data))
            stepped = model.auc().estimate - model.bootstrap(2000).auc
            yield patients, *(f"{each:.3f}" for each in (stepped, np.mean(gaps), np.std(gaps) / np.sqrt(resamples)))

    table(["Patients of 6 rows", "Optimism, one step", "By refitting", "Its standard error"], rows())


if __name__ == "__main__":
    for part in (growth, statsmodels, bootstrap):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()
