"""Random data, formulas and options. Each gives a report or an InputError.

`python tests/sweep.py 0 500` runs those seeds.
"""

import json
import re
import sys
import tempfile
import traceback
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from support import WINE

import logitreport as lr

TERMS = "x z g flag rcs(x,3) log(dose) quantiles(z,3) C(count) I(x>0) flag:x g*z offset(z/9) poly(z,2) g/x".split()
OUTCOMES = {"linear": "score", "ordinal": "grade", "multinomial": "choice"}
KINDS = ["logistic"] * 4 + [
    "probit",
    "cloglog",
    "modified-poisson",
    "linear",
    "linear",
    *["ordinal", "multinomial"] * 2,
]
SURVEY = {"survey_weights": "weight", "survey_strata": "area", "cluster": "clinic"}
DESIGNS = [{}] * 4 + [
    {"cluster": "patient"},
    {"cluster": "patient", "correlation": "exchangeable"},
    {"strata": "patient"},
    {"weights": "count"},
    {"survey_weights": "weight"},
    SURVEY,
    SURVEY,
    {"random": "patient"},
    {"random": "patient"},
    {"random": "clinic/patient"},
]
OPTIONS = {
    "impute": (0.25, [2, 3]),
    "select": (0.1, ["backward", "univariable"]),
    "penalty": (0.1, ["ridge", "lasso"]),
    "validate_by": (0.05, ["area"]),
    "method": (0.03, ["firth"]),
    "ci": (0.04, ["profile"]),
    "design": (0.3, ["cohort", "cross-sectional", "trial", "case-control"]),
    "subset": (0.15, ["x > -1", "g != 'a'"]),
    "holdout": (0.05, [0.3]),
    "update": (0.1, [None, "intercept", "slope"]),
    "describe": (0.15, ["dose", "choice"]),
    "layout": (0.2, ["manuscript"]),
    "sections": (0.5, ["all"]),
    "s_curves": (0.05, ["profile"]),
    "confidence": (0.1, [0.9]),
}
FURTHER = {
    "subgroups": (0.5, ["g", "z > 0", "area"]),
    "adjust": (0.1, ["x"]),
    "sensitivity": (0.4, [{"Some": {"subset": "dose > 0.3"}}, {"Less": {"formula": "{} ~ flag"}}]),
}
FORMATS = (".html", ".html" if WINE else ".pdf", ".docx", ".xlsx")


def data_of(rng):
    size = int(rng.choice([30, 90, 300, 600]))
    rows = np.arange(size)
    data = pd.DataFrame({"x": rng.normal(size=size), "z": rng.normal(size=size).round(1), "patient": rows // 3})
    data = data.assign(
        g=rng.choice(list("abc"), size, p=[[0.4, 0.3, 0.3], [0.6, 0.36, 0.04]][rng.integers(2)]),
        flag=rng.choice(["no", "yes"], size),
        dose=rng.lognormal(size=size) * rng.choice([1, 1e4]),
        count=rng.integers(1, 4, size),
        weight=rng.lognormal(5, rng.choice([0.2, 1.2]), size),
        clinic=rows // 6 % 12,
        area=rows // 6 % 4,
    )
    own = rng.choice([0, 1.5]) * rng.normal(size=size)[rows // 3]
    score = rng.choice([0, 0.7, 3]) * data["x"] + (data["flag"] == "yes") + own + rng.logistic(size=size)
    grade = np.searchsorted(np.quantile(score, np.linspace(0, 1, rng.integers(3, 7))[1:-1]), score)
    event = score > np.quantile(score, rng.choice([0.5, 0.9]))
    data = data.assign(score=score, y=event * 1, grade=grade, choice=np.array(list("pqrstu"))[grade])
    for name in rng.choice(["x", "z", "g", "flag", "dose", "y", "grade", "weight"], rng.integers(4)):
        data[name] = data[name].mask(rng.random(size) < rng.choice([0.05, 0.3]))
    return data


def study(seed):
    rng = np.random.default_rng(seed)

    def pick(choices):
        return choices[rng.integers(len(choices))]

    def some(table):
        return {name: pick(values) for name, (chance, values) in table.items() if rng.random() < chance}

    data, kind, terms = data_of(rng), pick(KINDS), list(rng.choice(TERMS, rng.integers(1, 4), replace=False))
    outcome, options = OUTCOMES.get(kind, "y"), {"kind": kind, **pick(DESIGNS), **some(OPTIONS)}
    if rng.random() < 0.45 and "penalty" not in options:
        terms, options = ["flag", *terms], {**options, "exposure": "flag", **some(FURTHER)}
        options = json.loads(json.dumps(options).replace("{} ~", f"{outcome} ~"))
    if kind in ("logistic", "probit", "cloglog", "linear") and "strata" not in options:
        options["bootstrap"] = 8
    if "update" in options:
        options["validation_data"] = data_of(rng)
    terms += [f"(1 | {options.pop('random')})"] if "random" in options else []
    return f"{outcome} ~ {' + '.join(terms)}", data, options


def run(seed, folder):
    """Whether it gave a report. Every report is made as text and JSON, and each in turn in one more format."""
    formula, data, options = study(seed)
    try:
        model = lr.fit(formula, data, **options)
    except lr.InputError:
        return False
    report = model.report()
    assert not re.search(r"\b(nan|inf|None|PLACEHOLDER)\b", str(report).partition("in R, Stata and SPSS")[0])
    report.save(
        folder / "report.json", folder / f"report{FORMATS[seed // 3 % 4]}" if seed % 3 == 0 else folder / "a.json"
    )
    model.save(folder / "model.json")
    loaded = lr.load(folder / "model.json")
    assert np.allclose(loaded.coefficients()["std_error"], model.coefficients()["std_error"], equal_nan=True)
    try:
        predicted = model.predict(data)
    except (lr.InputError, lr.NotApplicable):
        return True
    pd.testing.assert_frame_equal(loaded.predict(data), predicted, rtol=1e-12)
    return True


if __name__ == "__main__":
    warnings.simplefilter("error", RuntimeWarning)
    seeds, reports, failures = range(*map(int, sys.argv[1:])), 0, 0
    with tempfile.TemporaryDirectory() as scratch:
        for each in seeds:
            try:
                reports += run(each, Path(scratch))
            except Exception:
                failures += 1
                print(each, study(each)[::2], traceback.format_exc(limit=-3), sep="\n")
    print(f"{reports} reports, {len(seeds) - reports - failures} refusals and {failures} failures")
    sys.exit(bool(failures))
