"""How often each finding appears with its fault, and without: python benchmarks/findings.py [--runs 50] [CODE ...]."""

import argparse
from functools import partial

import numpy as np
from common import table
from simulation import study

import logitreport as lr

rng = np.random.default_rng(3)
USUAL, LINEAR, IMPUTED = "y ~ exposed + x + z + group", {"kind": "linear"}, {"impute": 20}
MEAN, GRADED, MIXED = "amount ~ exposed + x + z", "grade ~ exposed + x + z", "amount ~ exposed + x + (1 | site)"
SURVEY = {"survey_weights": "weight", "survey_strata": "stratum", "cluster": "site"}
ORDINAL, LASSO = {"kind": "ordinal"}, {"penalty": "lasso"}


def sound(rows=1000, extra=lambda data: 0):
    """`grade` has proportional odds, sites differ in `amount`, and `gappy` is x with a tenth missing."""
    data, site = study(rng, rows, extra), np.arange(rows) % 60
    return data.assign(
        id=range(rows),
        age=rng.integers(20, 80, rows),
        site=site,
        stratum=site % 6,
        weight=rng.lognormal(5, 0.4, rows),
        amount=data["amount"] + 0.5 * rng.normal(size=60)[site],
        grade=graded(0.7 * data["exposed"] + 0.5 * data["x"] + extra(data)),
        gappy=data["x"].mask(rng.random(rows) < 0.1),
    )


def graded(eta):
    return np.digitize(eta + rng.logistic(size=len(eta)), [-1, 0.2, 1.4])


def first(data, count, **values):
    data.loc[: count - 1, list(values)] = list(values.values())
    return data


def bent(rows=1000):
    return sound(rows, lambda data: data["x"] ** 2 - 1)


def gaps(share):
    return sound().assign(gappy=lambda data: data["x"].mask(rng.random(1000) < share))


def unlike_centres():
    return sound(extra=lambda data: 1.5 * (np.arange(1000) % 6 < 3))


# The data with the fault, the formula and the options. Without the fault, the same model is fitted to sound().
FAULTS = {
    "few-events": (lambda: sound(80), USUAL, {}),
    "separation": (lambda: sound().eval("y = y * (group != 'a')"), USUAL, {}),
    "sparse-cells": (lambda: first(first(sound(), 6, group="d", y=0), 2, y=1), USUAL, {}),
    "missing-data": (lambda: first(sound(), 150, x=np.nan), USUAL, {}),
    "category-codes": (lambda: sound().eval("age = age % 3 + 1"), f"{USUAL} + age", {}),
    "aliased": (lambda: sound().eval("age = 12 * x"), f"{USUAL} + age", {}),
    "collinearity": (lambda: sound().eval("z = x + z / 5"), USUAL, {}),
    "nonlinearity": (lambda: sound(extra=lambda data: 0.4 * data["x"] ** 2), USUAL, {}),
    "influential-rows": (lambda: first(sound(), 1, x=15.0, y=0), USUAL, {}),
    "poor-calibration": (bent, USUAL, {}),
    "poor-calibration, in a survey": (partial(bent, 2000), USUAL, SURVEY),
    "poor-overlap": (lambda: sound().eval("exposed = exposed * (group != 'a')"), USUAL, {"exposure": "exposed"}),
    "repeated-identifier": (lambda: sound().eval("id = id // 4"), USUAL, {}),
    "few-clusters": (lambda: sound().eval("site = site % 12"), USUAL, {"cluster": "site"}),
    "few-rows": (lambda: sound(18), "amount ~ x + z", LINEAR),
    "unequal-variance": (lambda: sound().eval("amount = amount * exp(x / 4)"), MEAN, LINEAR),
    "skewed-residuals": (lambda: sound().eval("amount = exp(amount / 2)"), MEAN, LINEAR),
    "few-groups": (lambda: sound().eval("site = site % 12"), MIXED, LINEAR),
    "zero-variance": (
        lambda: sound().assign(amount=lambda d: d["amount"] - d.groupby("site")["amount"].transform("mean")),
        MIXED,
        LINEAR,
    ),
    "single-unit-stratum": (lambda: first(sound(), 1, stratum=9), USUAL, SURVEY),
    "few-design-df": (lambda: sound().eval("site = site % 12"), USUAL, SURVEY),
    "extreme-weights": (lambda: first(sound(), 1, weight=20_000.0), USUAL, SURVEY),
    "unused-survey-design": (lambda: sound().eval("WTMEC2YR = weight\nSDMVSTRA = stratum\nSDMVPSU = site"), USUAL, {}),
    "large-matched-sets": (lambda: sound().eval("site = stratum"), USUAL, {"strata": "site"}),
    "non-proportional-odds": (
        lambda: sound().assign(
            grade=lambda d: d["grade"].mask((d["grade"] == 2) & (d["exposed"] == 1) & (d["z"] > -0.5), 3)
        ),
        GRADED,
        ORDINAL,
    ),
    "poor-fit": (bent, GRADED, ORDINAL),
    "rare-category": (lambda: first(sound(), 4, grade=4), GRADED, ORDINAL),
    "sparse-categories": (
        lambda: first(first(sound(), 9, group="d", grade=0), 2, grade=2),
        f"{GRADED} + group",
        ORDINAL,
    ),
    "nothing-imputed": (partial(gaps, 0), "y ~ gappy + z", IMPUTED),
    "mostly-missing": (partial(gaps, 0.6), "y ~ gappy + z", IMPUTED),
    "few-imputations": (partial(gaps, 0.6), "y ~ gappy + z", IMPUTED),
    "no-signal": (lambda: sound().assign(y=rng.integers(2, size=1000)), USUAL, LASSO),
    "varying-performance": (unlike_centres, USUAL, {"validate_by": "stratum"}),
    "untested-groups": (
        lambda: sound().eval("group = group.where(stratum > 0, 'd')"),
        USUAL,
        {"validate_by": "stratum"},
    ),
}
# The new data with the fault, for a model of sound data.
ELSEWHERE = {
    "poor-calibration, in new data": lambda: sound(extra=lambda data: 1),
    "few-validation-events": lambda: sound(150),
    "no-discrimination": lambda: sound().assign(y=rng.integers(2, size=1000)),
    "many-excluded": lambda: first(sound(), 200, x=np.nan),
}


def findings(name, faulty):
    if name in ELSEWHERE:
        return lr.fit(USUAL, sound()).validate((ELSEWHERE[name] if faulty else sound)()).findings
    make, formula, options = FAULTS[name]
    return lr.fit(formula, (make if faulty else sound)(), bootstrap=0, **options).findings


def row(name, runs):
    code, comma, where = name.partition(",")
    faulty, quiet = (
        [{own.severity for own in findings(name, each) if own.code == code} for _ in range(runs)]
        for each in (True, False)
    )
    shares = (
        np.mean([bool(own - but) for own in found])
        for found, but in ((faulty, set()), (quiet, set()), (quiet, {"note"}))
    )
    return f"`{code}`{comma}{where}", *(f"{share:.0%}" for share in shares)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=50)
    parser.add_argument("codes", nargs="*", default=[*FAULTS, *ELSEWHERE])
    given = parser.parse_args()
    header = ["Finding", "With the fault", "On sound data", "On sound data, above a note"]
    table(header, (row(name, given.runs) for name in given.codes))
