"""Seeded studies with random intercepts, and seeded surveys."""

from functools import cache

import numpy as np

from .studies import LINEAR, POISSON, VISITS, drawn, with_gaps

SURVEY = {"survey_weights": "weight", "survey_strata": "region", "cluster": "area"}
FURTHER = {"exposure": "smoke", "adjust": ["age"], "subgroups": ["sex"]}


def in_households(d):
    """Each `household` has three families, and each of the two has an effect of its own."""
    rng, household = np.random.default_rng(1), d["family"] // 3
    own = rng.normal(0, 1, len(d))[household] + rng.normal(0, 1, len(d))[d["family"]]
    y = (3 * d["y"] - 1.7 + 1.5 * own + rng.logistic(size=len(d)) > 0).astype(int)
    return d.assign(household=household, y=y, score=(d["score"] + 5 * own).round(1))


def surveyed(d):
    """Twelve regions have three areas each. Those with the outcome were oversampled, so weighting matters."""
    weight = (np.random.default_rng(2).uniform(50, 150, len(d)) * (2 - d["y"])).round(1)
    return d.assign(region=d.index // 30, area=d.index // 10 % 3, weight=weight)


def surveyed_with_gaps(d):
    return with_gaps(surveyed(d))


SHAPES = {
    "mixed": ("y ~ smoke + age + site + (1 | family)", {**FURTHER, **VISITS}, in_households),
    "mixed, nested": ("y ~ age + smoke + (1 | household/family)", {"kind": "probit"}, in_households),
    "mixed, linear": ("score ~ age + smoke + site + (1 | family)", LINEAR, in_households),
    "survey": ("y ~ smoke + age + site", {**SURVEY, **FURTHER, "subset": ["dose > 1"]}, surveyed_with_gaps),
    "survey, linear": ("score ~ age + smoke + site", {**SURVEY, **LINEAR}, surveyed),
    "survey, weights alone": ("y ~ age + smoke", {"survey_weights": "weight", **POISSON}, surveyed),
}


@cache
def study(shape):
    return drawn(SHAPES[shape], 360, [0, *shape.encode()])
