"""Seeded random studies of every kind and shape, with the data that each was made from.

No level's name is another's, no label is part of another, and no two effects are alike, so that a number printed under
the wrong name cannot pass.
"""

from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np
import pandas as pd

import logitreport as lr

from .outline import VIEWS

LABELS = {
    "y": "Relapse",
    "score": "Pain (mm)",
    "age": "Age (years)",
    "dose": "Dose (mg)",
    "income": "Income (baht)",
    "smoke": "Smoking",
    "sex": "Gender",
    "site": "Clinic",
    "ward": "Ward",
    "scar": "Scarring",
    "arm": "Treatment",
}


def people(rows, seed):
    """`y` is binary and `score` continuous. Rows share a `family` in fours, and a matched `set` in fives."""
    rng = np.random.default_rng(seed)
    d = pd.DataFrame(
        {
            "age": rng.normal(50, 12, rows).round(),
            "dose": rng.lognormal(1, 0.6, rows).round(2),
            "income": rng.lognormal(13, 0.7, rows).round(-2),
            "smoke": rng.choice(["no", "yes"], rows, p=[0.6, 0.4]),
            "sex": rng.choice(["female", "male"], rows),
            "site": rng.choice(["east", "north", "west"], rows, p=[0.45, 0.3, 0.25]),
            "ward": rng.choice([f"w{letter}" for letter in "abcdef"], rows),
            "scar": rng.binomial(1, 0.35, rows),
            "exposed": rng.uniform(0.5, 2, rows).round(2),
            "family": np.arange(rows) // 4,
            "set": np.arange(rows) // 5,
            "n": rng.integers(1, 5, rows),
            "arm": "control",
        }
    )
    d["dose"] = (d["dose"] * np.where(d["smoke"] == "yes", 1.3, 1)).round(2)  # so that crude and adjusted differ
    d["age"] += 5 * (d["site"] == "north")
    sizes = rng.choice([-1, 1], 8) * rng.uniform(0, 1.2, 8)
    z, smoker, male = (d["age"] - 50) / 12, d["smoke"] == "yes", d["sex"] == "male"
    parts = [z, np.log(d["dose"]) - 1, smoker, male, d["site"] == "north", d["scar"], smoker & male, (z**2 - 1) / 2]
    eta = sizes @ np.array(parts, dtype=float) + rng.normal(0, 0.5, rows)[d["family"]]
    eta += rng.uniform(-1, 0) - eta.mean()
    return d.assign(
        y=(eta + rng.logistic(size=rows) > 0).astype(int), score=(40 + 8 * eta + rng.normal(0, 9, rows)).round(1)
    )


def with_gaps(d):
    return d.assign(age=d["age"].mask(d.index % 11 == 3), smoke=d["smoke"].mask(d.index % 17 == 5))


def separated(d):
    return d.assign(y=d["y"].mask(d["site"] == "west", 0))


def as_trials(d):
    return d.assign(total=d["n"] + 2, y=np.minimum(d["n"] * d["y"] + d.index % 2, d["n"] + 2))


def no_young_smokers(d):
    return d.assign(smoke=d["smoke"].mask(d["age"] < 47, "no"))


def commoner(d):
    """New data in which the model predicts too little."""
    return with_gaps(d.assign(y=d["y"].mask(d.index % 3 == 0, 1), score=d["score"] + 9))


def unrelated(d):
    return d.assign(y=np.roll(d["y"], 7), score=np.roll(d["score"], 7))


def with_arms(count):
    """The last arm lowers the risk, and any other does nothing."""

    def allot(d):
        arm = np.array(["control", "exercise", "surgery"])[d.index % count]
        return d.assign(arm=arm, y=d["y"].mask((d.index % count == count - 1) & (d["n"] > 2), 0))

    return allot


def unchanged(d):
    return d


CLUSTER, GEE = {"cluster": "family"}, {"cluster": "family", "correlation": "exchangeable"}
LINEAR, POISSON = {"kind": "linear"}, {"kind": "modified-poisson", "bootstrap": None}
SCREENED = {"select": "univariable"}
VISITS = {"rows_are": "visits", "clusters_are": "infant"}
# The formula, the options, and what is done to the data. `validation_data` is what is done to a second draw.
SHAPES = {
    "plain": ("y ~ age + dose + smoke + site", {"per": {"age": 10}}, unchanged),
    "one predictor": ("y ~ smoke", {}, unchanged),
    "no predictors": ("y ~ 1", {}, unchanged),
    "many predictors": ("y ~ age + dose + income + smoke + sex + site + ward + scar", {}, with_gaps),
    "exposure": ("y ~ age + smoke + dose", {"exposure": "smoke", "cutoff": 0.3}, with_gaps),
    "exposure of three levels": ("y ~ site + age", {"exposure": "site", "reference": {"site": "north"}}, unchanged),
    "exposure with a modifier": ("y ~ site * smoke + age", {"exposure": "site"}, unchanged),
    "continuous exposure": ("y ~ age * sex + dose", {"exposure": "age", "per": {"age": 5}}, unchanged),
    "two binary factors": ("y ~ smoke * sex + age", {"exposure": "sex", "confidence": 0.9}, unchanged),
    "three-way": ("y ~ site * smoke * sex", {}, unchanged),
    "nested": ("y ~ sex / smoke + dose", {}, unchanged),
    "product alone": ("y ~ age + age:sex", {}, unchanged),
    "spline": ("y ~ rcs(age, 4) + smoke", {"exposure": "age"}, unchanged),
    "curve by group": ("y ~ (age + I(age^2)) * smoke + log(dose)", {"at": {"age": [40, 65]}}, unchanged),
    "transforms": ("y ~ cut(age, c(0, 45, 55, Inf)) + scale(dose) + I(income > 500000)", {}, unchanged),
    "offset": ("y ~ age + smoke + offset(log(exposed))", {"kind": "cloglog"}, unchanged),
    "subset": ("y ~ age + smoke", {"subset": ["dose > 1.5", "site != 'west'"]}, with_gaps),
    "poor overlap": ("y ~ smoke + age", {"exposure": "smoke"}, no_young_smokers),
    "separated": ("y ~ site + dose + smoke", {"exposure": "site"}, separated),
    "profile": ("y ~ dose + smoke", {"ci": "profile", "decimals": 3}, unchanged),
    "probit": ("y ~ age + site + smoke", {"kind": "probit"}, unchanged),
    "linear": ("score ~ age + income + site + smoke", LINEAR, with_gaps),
    "linear interaction": ("score ~ dose * smoke + rcs(age, 3)", {**LINEAR, "exposure": "smoke"}, unchanged),
    "linear validated": ("score ~ age + smoke", {**LINEAR, "validation_data": commoner}, unchanged),
    "clustered": ("y ~ age + smoke + site", {**CLUSTER, "holdout": 0.3}, unchanged),
    "linear clustered": ("score ~ dose + site", {**LINEAR, **CLUSTER}, unchanged),
    "GEE": ("y ~ dose + smoke * sex", GEE, unchanged),
    "matched": ("y ~ age + smoke + site", {"strata": "set"}, unchanged),
    "case-control": ("y ~ dose + smoke", {"design": "case-control", "validation_data": unchanged}, unchanged),
    "counts": ("y ~ age + site", {"weights": "n"}, with_gaps),
    "trials": ("y ~ dose + smoke", {"trials": "total"}, as_trials),
    "selection": ("y ~ age + dose + income + smoke * sex + site", {"select": "backward"}, unchanged),
    "selection by AIC": (
        "y ~ age + ward + smoke + scar",
        {"select": "backward", "criterion": "aic", "exposure": "smoke"},
        unchanged,
    ),
    "screening": ("y ~ age + dose + income + smoke + site + ward + scar", {**SCREENED, "exposure": "smoke"}, with_gaps),
    "screening with a holdout": ("y ~ age + smoke + sex + site", {**SCREENED, **CLUSTER, "holdout": 0.3}, with_gaps),
    "linear screening": (
        "score ~ age + smoke * sex + ward",
        {**SCREENED, **LINEAR, "keep": ["smoke:sex"], "threshold": 0.1},
        unchanged,
    ),
    "matched screening": ("y ~ age + dose + smoke + site", {**SCREENED, "strata": "set", "threshold": 0.5}, with_gaps),
    "screening of counts": ("y ~ age + dose + smoke + ward", {"select": "backward", "weights": "n"}, with_gaps),
    "quartiles": (
        "y ~ quantiles(age, 4) + smoke + site",
        {"trend": ["site"], "reference": {"site": "west"}},
        with_gaps,
    ),
    "trend of an exposure": (
        "score ~ site + ward",
        {**LINEAR, "exposure": "site", "trend": ["site", "ward"]},
        unchanged,
    ),
    "good validation": ("y ~ age + dose + smoke", {"validation_data": unchanged, "holdout": 0.25}, unchanged),
    "failed validation": ("y ~ age + dose + smoke", {"validation_data": commoner}, unchanged),
    "updated": ("y ~ age + dose + site", {"validation_data": commoner, "update": "slope"}, unchanged),
    "new intercept": ("y ~ log(dose) + smoke", {"validation_data": unchanged, "update": "intercept"}, with_gaps),
    "linear updated": ("score ~ age + sex", {**LINEAR, "validation_data": commoner, "update": "slope"}, unchanged),
    "useless model": ("y ~ age + dose + smoke + sex", {"validation_data": unrelated, "bootstrap": 0}, unchanged),
    "risk ratios": ("y ~ age + smoke + site", POISSON, with_gaps),
    "joint risk ratios": ("y ~ smoke * sex + dose", {**POISSON, "exposure": "smoke"}, unchanged),
    "clustered risk ratios": ("y ~ dose + scar", {**POISSON, **CLUSTER, "exposure": "dose"}, unchanged),
    "prevalence ratios": (
        "y ~ smoke + rcs(age, 3)",
        {**POISSON, "design": "cross-sectional", "exposure": "smoke"},
        unchanged,
    ),
    "cross-sectional": ("y ~ scar + age", {"design": "cross-sectional", "exposure": "scar"}, unchanged),
    "two arms": ("y ~ arm + age", {"design": "trial", "exposure": "arm", "bootstrap": None}, with_arms(2)),
    "three arms": ("y ~ arm + smoke", {"design": "trial", "exposure": "arm", "subset": ["age >= 30"]}, with_arms(3)),
    "named rows": ("y ~ age + smoke", {**GEE, **VISITS, "exposure": "smoke", "holdout": 0.3}, with_gaps),
    "one person's curves": ("y ~ age + dose + smoke + site", {"s_curves": "profile", "exposure": "age"}, unchanged),
    "risk factors": ("y ~ age + smoke + site", {"aim": "association"}, unchanged),
    "no new data": ("y ~ rcs(age, 4) + log(dose) + smoke", {"aim": "prediction"}, unchanged),
    "comparison as exposure": ("y ~ I(age > 55) + dose", {"exposure": "I(age > 55)"}, unchanged),
    "comparison as modifier": ("y ~ smoke * I(age > 55)", {"exposure": "smoke"}, unchanged),
    "no labels": ("y ~ smoke * sex + age + scar", {"labels": None, "exposure": "smoke"}, with_gaps),
}
# Those whose default report and manuscript layout are read too: several of each aim.
BY_AIM = {
    None: ["plain", "many predictors", "curve by group", "three-way", "probit", "linear", "matched", "risk ratios"],
    "association": ["exposure", "two binary factors", "spline", "two arms", "named rows", "risk factors", "no labels"],
    "prediction": [
        "good validation",
        "failed validation",
        "linear validated",
        "case-control",
        "no new data",
        "updated",
    ],
}
USUAL = [shape for shapes in BY_AIM.values() for shape in shapes]


@dataclass(frozen=True, eq=False)
class Study:
    formula: str
    data: pd.DataFrame = field(repr=False)
    options: dict = field(repr=False)
    reports: dict = field(default_factory=dict, repr=False)

    @cached_property
    def model(self):
        return lr.fit(self.formula, self.data, **self.options)

    def report(self, view="all"):
        if view not in self.reports:
            self.reports[view] = self.model.report(**VIEWS[view])
        return self.reports[view]

    @cached_property
    def json(self):
        return self.report().to_dict()


def drawn(shape, rows, seed):
    formula, options, change = shape
    data = people(2 * rows, seed)
    options = {"labels": LABELS, **({} if "strata" in options else {"bootstrap": 12}), **options}
    options = {name: value for name, value in options.items() if value is not None}
    if "validation_data" in options:
        options["validation_data"] = options["validation_data"](data[rows:].reset_index(drop=True))
    return Study(formula, change(data[:rows]), options)


@cache
def study(shape, seed=0):
    return drawn(SHAPES[shape], 360, [seed, *shape.encode()])
