"""Time the whole report on shapes of data unlike the usual: python benchmarks/shapes.py [WORD ...]."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from common import FORMULA, cohort, process, seconds, served, table

import logitreport as lr


def wide():
    rng = np.random.default_rng(1)
    data = pd.DataFrame(rng.normal(size=(10_000, 200)).round(3)).add_prefix("x")
    return data.assign(event=1 * (data.iloc[:, :20].sum(axis=1) / 4 + rng.logistic(size=10_000) > 0.5))


def counts():
    grouped = cohort(200_000).groupby(["event", "age", "sex", "smoking", "grade"]).size()
    return (grouped * 5000).reset_index(name="n")


def rare():
    data = cohort(100_000)
    return data.assign(event=data["event"] * (np.random.default_rng(1).random(100_000) < 0.001 / data["event"].mean()))


def codes():
    ranks = np.random.default_rng(1).choice(150, 5000, p=(odds := np.arange(1, 151) ** -1.2) / odds.sum())
    return cohort(5000).assign(code=[f"dx{rank}" for rank in ranks])


def crowded():
    rng = np.random.default_rng(1)
    data = pd.DataFrame(rng.normal(size=(100, 30)).round(2)).add_prefix("x")
    return data.assign(event=1 * (data["x0"] + data["x1"] + rng.logistic(size=100) > 2))


SHAPES = {
    "200 parameters, 10,000 rows": ("event ~ .", wide, {}),
    "A 100-level factor, 20,000 rows": (
        "event ~ age + sex + C(site)",
        lambda: cohort(20_000).eval("site = patient % 100"),
        {},
    ),
    "0.1% events, 100,000 rows": (FORMULA, rare, {}),
    "Only categories, 100,000 rows": ("event ~ sex + smoking + centre + grade + treated", lambda: cohort(100_000), {}),
    "Firth, 200 rows": (FORMULA, lambda: cohort(200), {"method": "firth"}),
    "Profile intervals, 100,000 rows": (FORMULA, lambda: cohort(100_000), {"ci": "profile"}),
    "Firth with 150 rare levels, 5,000 rows": ("event ~ age + bmi + sugar + code", codes, {}),
    "AIC among 30 predictors, 100 rows, separated": ("event ~ .", crowded, {"select": "backward", "criterion": "aic"}),
    "50,000 clusters": (FORMULA, lambda: cohort(200_000), {"cluster": "patient"}),
    "50,000 clusters, GEE": (FORMULA, lambda: cohort(200_000), {"cluster": "patient", "correlation": "exchangeable"}),
    "50,000 matched sets": (FORMULA, lambda: cohort(200_000), {"strata": "patient"}),
    "A billion people, as counts": ("event ~ age + sex + smoking + grade", counts, {"weights": "n"}),
}


def timed(path, words):
    for name, (formula, make, options) in SHAPES.items():
        if all(word in name for word in words):
            data = make()
            data.to_csv(path, index=False)
            flags = [word for option, value in options.items() for word in (f"--{option}", value)]
            command, memory = process(
                "logitreport", "fit", formula, path, *flags, "-o", path.with_suffix(".html"), repeats=1
            )
            called = seconds(lambda: lr.report(formula, data, **options).to_html(), 1)  # noqa: B023
            yield name, command, memory, called, seconds(partial(served, formula, path, options), 1)


if __name__ == "__main__":
    lr.report(FORMULA, cohort(200)).to_html()  # loads the libraries
    with tempfile.TemporaryDirectory() as folder:
        table(["Shape", "Command, s", "GB", "Python, s", "Page, s"], timed(Path(folder, "data.csv"), sys.argv[1:]))
