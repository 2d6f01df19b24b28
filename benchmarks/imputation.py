"""Check imputation by simulation: python benchmarks/imputation.py [--runs 600] [--mice 40] [study ...]."""

import argparse
import io
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from common import table
from scipy.optimize import brentq
from scipy.special import expit

import logitreport as lr

ROWS, MISSING = 1000, 0.3


@dataclass(frozen=True, kw_only=True)
class Study:
    """`truths` has, for each effect that is judged, the term in R's spelling and its true coefficient."""

    make: Callable
    formula: str
    truths: dict
    options: dict = field(default_factory=dict)
    share: float = 1.0  # of the runs


def lost(rng, y, z):
    """Missing at random: likelier with a higher outcome and a higher z, which are always known."""
    risk = 0.5 * (y - y.mean()) / y.std() + 0.5 * z
    return rng.random(len(z)) < expit(risk + brentq(lambda shift: expit(risk + shift).mean() - MISSING, -9, 9))


def predictors(rng):
    z = rng.normal(size=ROWS)
    return 0.5 * z + np.sqrt(0.75) * rng.normal(size=ROWS), z


def event(rng, eta):
    return 1 * (eta + rng.logistic(size=len(eta)) > 0)


def with_gaps(rng, y, x, z):
    return pd.DataFrame({"y": y, "x": np.where(lost(rng, y, z), np.nan, x), "z": z})


def plain(rng):
    x, z = predictors(rng)
    g = np.array(list("abc"))[np.digitize(0.5 * z + rng.logistic(size=ROWS), [-0.7, 0.7])]
    y = event(rng, -1 + 0.6 * x + 0.4 * z + 0.4 * (g == "b") + 0.8 * (g == "c"))
    return with_gaps(rng, y, x, z).assign(g=np.where(lost(rng, y, z), None, g))


def curved(rng):
    x, z = predictors(rng)
    return with_gaps(rng, event(rng, -1 + 0.5 * x + 0.4 * z + 0.5 * x**2), x, z)


def crossed(rng):
    x, z = predictors(rng)
    return with_gaps(rng, event(rng, -1 + 0.5 * x + 0.4 * z + 0.6 * x * z), x, z)


def sharp(rng):
    x, z = predictors(rng)
    return with_gaps(rng, x + z + 0.4 * rng.normal(size=ROWS), x, z)


def helped(rng):
    """The gaps depend on the auxiliary column, so without it they are not at random."""
    x, z = predictors(rng)
    y, proxy = event(rng, -1 + 0.6 * x + 0.4 * z), x + 0.5 * rng.normal(size=ROWS)
    return pd.DataFrame({"y": y, "x": np.where(lost(rng, y, proxy), np.nan, x), "z": z, "proxy": proxy})


def clustered(rng):
    """100 clinics of 10. They differ in x and in the outcome, and w is a clinic's own."""
    clinic = np.arange(ROWS) // 10
    (x, z), (own, w, effect) = predictors(rng), rng.normal(size=(3, ROWS // 10))[:, clinic]
    x = (x + own) / np.sqrt(2)
    y = 0.5 * x + 0.4 * z + 0.5 * w + 0.7 * effect + rng.normal(size=ROWS)
    gone = lost(rng, *(np.bincount(clinic, each) / 10 for each in (y, z)))[clinic]
    return with_gaps(rng, y, x, z).assign(w=np.where(gone, np.nan, w), clinic=clinic)


def in_clinics(rng):
    """100 clinics of 10 with random intercepts, and a binary outcome."""
    clinic, (x, z) = np.arange(ROWS) // 10, predictors(rng)
    y = event(rng, -0.5 + 0.6 * x + 0.4 * z + rng.normal(size=ROWS // 10)[clinic])
    return with_gaps(rng, y, x, z).assign(clinic=clinic)


def surveyed(rng):
    """Half as likely to be sampled without the event, in 10 strata of 4 units."""
    x, z = (np.concatenate(own) for own in zip(predictors(rng), predictors(rng), strict=True))
    y, unit = event(rng, -1 + 0.6 * x + 0.4 * z), np.arange(2 * ROWS) % 40
    data = with_gaps(rng, y, x, z).assign(unit=unit, stratum=unit // 4, weight=3.0 - 1.5 * y)
    return data[rng.random(2 * ROWS) < 1 / data["weight"]]


def graded(rng):
    x, z = predictors(rng)
    return with_gaps(rng, np.digitize(0.6 * x + 0.4 * z + rng.logistic(size=ROWS), [-1, 0.2, 1.4]), x, z)


STUDIES = {
    "plain": Study(make=plain, formula="y ~ x + z + g", truths={"Main effect": ("x", 0.6), "Category": ("gc", 0.8)}),
    "crossed": Study(make=crossed, formula="y ~ x * z", truths={"Interaction": ("x:z", 0.6)}),
    "curved": Study(make=curved, formula="y ~ x + I(x^2) + z", truths={"Quadratic term": ("I(x^2)", 0.5)}),
    "sharp": Study(
        make=sharp,
        formula="y ~ x + z",
        truths={"Linear outcome, R² 0.95": ("x", 1.0)},
        options={"kind": "linear"},
        share=0.25,
    ),
    "helped": Study(
        make=helped,
        formula="y ~ x + z",
        truths={"With an auxiliary column": ("x", 0.6)},
        options={"auxiliary": "proxy"},
        share=0.25,
    ),
    "clustered": Study(
        make=clustered,
        formula="y ~ x + z + w",
        truths={"Clustered, a row's value": ("x", 0.5), "Clustered, a cluster's value": ("w", 0.5)},
        options={"kind": "linear", "cluster": "clinic"},
        share=0.25,
    ),
    "mixed": Study(
        make=in_clinics,
        formula="y ~ x + z + (1 | clinic)",
        truths={"Binary, with a random intercept": ("x", 0.6)},
        share=0.25,
    ),
    "survey": Study(
        make=surveyed,
        formula="y ~ x + z",
        truths={"Survey, sampled by outcome": ("x", 0.6)},
        options={"survey_weights": "weight", "survey_strata": "stratum", "cluster": "unit"},
        share=0.25,
    ),
    "ordinal": Study(
        make=graded, formula="y ~ x + z", truths={"Ordinal": ("x", 0.6)}, options={"kind": "ordinal"}, share=0.25
    ),
}


def ours(study, samples, imputing):
    options = {name: value for name, value in study.options.items() if imputing or name != "auxiliary"}
    fits = (
        lr.fit(study.formula, data, **options, **({"impute": 20, "seed": run} if imputing else {}))
        for run, data in enumerate(samples)
    )
    rows = pd.concat(model.coefficients() for model in fits)
    return rows.assign(term=rows["term"] + rows["level"].fillna(""))


def by_mice(study, samples):
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "studies.csv"
        pd.concat(data.assign(run=run) for run, data in enumerate(samples)).to_csv(path, index=False)
        command = ["Rscript", Path(__file__).with_suffix(".R"), path, study.formula]
        return pd.read_csv(io.BytesIO(subprocess.check_output(command)))


def judged(rows, term, truth):
    if rows is None:
        return "", ""
    own = rows[rows["term"] == term]
    covers = (own["conf_low"] < truth) & (truth < own["conf_high"])
    return f"{own['estimate'].mean() / truth - 1:+.1%}".replace("-", "−"), f"{covers.mean():.1%}"


def results(names, runs, mice_runs):
    for name in names:
        study, rng = STUDIES[name], np.random.default_rng(list(STUDIES).index(name))
        samples = [study.make(rng) for _ in range(round(runs * study.share))]
        mice = by_mice(study, samples[:mice_runs]) if mice_runs and study.share == 1 else None
        methods = ours(study, samples, True), mice, ours(study, samples, False)
        for effect, truth in study.truths.items():
            yield effect, len(samples), *(cell for rows in methods for cell in judged(rows, *truth))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", default=list(STUDIES), help=", ".join(STUDIES))
    parser.add_argument("--runs", type=int, default=600)
    parser.add_argument("--mice", type=int, default=40, help="how many of the runs mice gets; 0 needs no R")
    given = parser.parse_args()
    header = ["Effect", "Runs", "Bias", "Covers", "mice: bias", "Covers", "Complete cases: bias", "Covers"]
    table(header, results(given.studies, given.runs, given.mice))
