"""Seeded studies with imputed values: some imputed by the package, and some beforehand and stacked."""

from functools import cache

import numpy as np
import pandas as pd

from .studies import CLUSTER, GEE, LINEAR, POISSON, commoner, drawn, separated, with_arms, with_gaps

COPIES = 3
STACKED, CHAINED = {"imputed": "Imputation_"}, {"impute": COPIES}


def incomplete(d):
    """Some lack the outcome too."""
    lacks = d.index % 41 == 2
    return with_gaps(d).assign(y=d["y"].mask(lacks), score=d["score"].mask(lacks))


def stacked(d):
    """Every gap, even in the outcome, gets an observed value at random."""
    rng, copies = np.random.default_rng(0), [d.assign(Imputation_=0)]
    for number in range(1, COPIES + 1):
        drawn_values = {name: pd.Series(rng.choice(d[name].dropna(), len(d))) for name in d if d[name].isna().any()}
        copies.append(d.fillna(drawn_values).assign(Imputation_=number))
    return pd.concat(copies, ignore_index=True)


def both(*changes):
    def change(d):
        for each in changes:
            d = each(d)
        return d

    return change


def arm_unknown(d):
    return d.assign(arm=d["arm"].mask(d.index % 29 == 1))


def in_families(d):
    """Income is a family's, and is unknown for some. A few people have no family."""
    income = d.groupby("family")["income"].transform("first").mask(d["family"] % 9 == 0)
    return d.assign(income=income, family=d["family"].mask(d.index % 53 == 7))


ELSEWHERE = both(incomplete, stacked)
VARIED = {"Complete": {"impute": 0}, "More": {"impute": 4}}
SHAPES = {
    "stacked": ("y ~ age + smoke + dose + site", {**STACKED, "exposure": "smoke"}, ELSEWHERE),
    "stacked, linear": ("score ~ age + smoke + dose", {**STACKED, **LINEAR}, ELSEWHERE),
    "stacked, clustered": ("y ~ age + smoke", {**STACKED, **CLUSTER, "subset": ["dose > 1"]}, ELSEWHERE),
    "stacked, gee": ("y ~ age + smoke", {**STACKED, **GEE}, both(with_gaps, stacked)),
    "stacked, risk ratios": ("y ~ age + smoke", {**STACKED, **POISSON}, ELSEWHERE),
    "stacked, separated": ("y ~ age + smoke + site", STACKED, both(separated, with_gaps, stacked)),
    "chained": (
        "y ~ smoke * sex + age + I(age^2)",
        {**CHAINED, "exposure": "smoke", "auxiliary": ["dose"]},
        incomplete,
    ),
    "chained, trial": (
        "y ~ arm + age",
        {**CHAINED, "design": "trial", "exposure": "arm", "subgroups": ["sex"], "sensitivity": VARIED},
        both(with_arms(2), with_gaps, arm_unknown),
    ),
    "chained, validated": ("y ~ age + smoke", {**CHAINED, "aim": "prediction", "validation_data": commoner}, with_gaps),
    "chained, families": ("y ~ income + smoke", {**CHAINED, **CLUSTER}, both(incomplete, in_families)),
}


@cache
def study(shape):
    return drawn(SHAPES[shape], 360, [0, *shape.encode()])
