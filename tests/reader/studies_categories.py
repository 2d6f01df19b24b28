"""Seeded studies of ordinal and multinomial outcomes."""

from functools import cache

import numpy as np
import pandas as pd

from .studies import CLUSTER, LABELS, drawn, with_gaps
from .studies_designs import SURVEY, surveyed

GRADES, CARE = ["slight", "marked", "grave", "dire"], ["tablets", "splint", "injection", "rest", "heat", "ice", "tape"]
COMMON = {"labels": LABELS | {"grade": "Severity", "care": "Therapy"}, "bootstrap": None}
ORDINAL = {**COMMON, "kind": "ordinal", "levels": {"grade": GRADES}}
NOMINAL = {**COMMON, "kind": "multinomial", "reference": {"care": "tablets"}}
FURTHER = {
    "exposure": "smoke",
    "adjust": ["age"],
    "subgroups": ["sex"],
    "sensitivity": {"Older": {"subset": "age > 40"}},
}


def categorized(count=3, then=lambda d: d):
    """`grade` cuts the score in four, and `care` has so many categories, of which the second goes with the event."""

    def change(d):
        places = np.random.default_rng(3).integers(0, count, len(d))
        care = np.array(CARE)[np.where((d["y"] == 1) & (d["n"] > 2), 1, places)]
        grade = pd.qcut(d["score"], [0, 0.2, 0.55, 0.85, 1], labels=GRADES).astype(str)
        return then(d.assign(grade=grade, care=care, arm=np.array(["control", "exercise"])[d.index % 2]))

    return change


def few(d):
    return d[:60]


_BOTH = {
    "": ("age + smoke + site", {"per": {"age": 10}}, with_gaps),
    ", further": ("smoke + age + dose", FURTHER),
    ", levels": ("site + age", {"exposure": "site", "trend": ["site"], "weights": "n"}),
    ", modified": ("smoke * sex + rcs(age, 3)", {"exposure": "smoke", **CLUSTER}),
    ", survey": ("age + smoke", {**SURVEY, "exposure": "age"}, surveyed),
    ", imputed": ("smoke + age", {"impute": 3, "exposure": "smoke"}, with_gaps),
    ", selected": ("age + dose + smoke + sex", {"select": "backward", "keep": ["smoke"]}),
    ", trial": ("arm + age", {"design": "trial", "exposure": "arm"}),
    ", small": ("age + dose + smoke + site + sex", {}, few),
}
SHAPES = {
    f"{options['kind']}{name}": (f"{outcome} ~ {terms}", options | own, categorized(3, *change))
    for outcome, options in (("grade", ORDINAL), ("care", NOMINAL))
    for name, (terms, own, *change) in _BOTH.items()
}
SHAPES["multinomial, many"] = ("care ~ smoke + age", NOMINAL | {"exposure": "smoke"}, categorized(7))
SHAPES["multinomial, two"] = ("care ~ smoke + age", NOMINAL | {"exposure": "smoke"}, categorized(2))
SHAPES["multinomial, case-control"] = ("care ~ smoke + age", NOMINAL | {"design": "case-control"}, categorized())


@cache
def study(shape):
    return drawn(SHAPES[shape], 360, [0, *shape.encode()])
