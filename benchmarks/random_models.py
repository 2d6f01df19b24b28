"""Seeded random data and models, for agreement.py."""

import numpy as np
import pandas as pd

DESIGNS = [
    *[{}] * 11,
    {"ci": "profile"},
    {"method": "firth"},
    {"weights": "w"},
    {"kind": "probit"},
    {"kind": "cloglog"},
    {"kind": "linear"},
    {"cluster": "g"},
    {"cluster": "g", "correlation": "exchangeable"},
    {"strata": "g"},
]
SURVEY = {"survey_weights": "weight", "survey_strata": "stratum", "cluster": "unit"}
# The columns of any random intercept, and the options.
GROUPED = [
    *[("g", {})] * 2,
    *(("g", {"kind": kind}) for kind in ("probit", "cloglog", "linear")),
    ("g/t", {"kind": "linear"}),
    ("g/t", {}),
    ("", SURVEY),
    ("", {**SURVEY, "survey_population": "units"}),
    ("", {**SURVEY, "kind": "probit"}),
    ("", {**SURVEY, "kind": "linear"}),
    ("", {"survey_weights": "weight"}),
]
CATEGORIES = [
    {"kind": "ordinal", "ci": "profile"},
    *(
        {"kind": kind, **more}
        for kind in ("ordinal", "multinomial")
        for more in ({}, {}, {"weights": "w"}, {"cluster": "g"}, SURVEY)
    ),
]

CLUSTER, GEE, COUNTS = {"cluster": "g"}, {"cluster": "g", "correlation": "exchangeable"}, {"weights": "w"}
IMPUTED, BY_LIKELIHOOD = {"impute": 3}, ("logistic", "probit", "cloglog", "linear")
# Every other kind with every design that it allows. "random" is the column of any random intercept, or "" in a survey.
COMBINED = [
    *({"kind": kind, **more} for kind in BY_LIKELIHOOD[1:] for more in (COUNTS, CLUSTER, GEE)),
    *({"kind": kind, **COUNTS, **more} for kind in ("logistic", "linear") for more in (CLUSTER, GEE)),
    *({"kind": "modified-poisson", **more} for more in ({}, COUNTS, CLUSTER)),
    *({"kind": kind, **SURVEY, "random": ""} for kind in ("cloglog", "modified-poisson")),
    *({"kind": kind, "ci": "profile"} for kind in ("probit", "cloglog")),
    {"method": "firth", **COUNTS},
    {"trials": "total"},
    {"trials": "total", "kind": "probit", **CLUSTER},
    *({"kind": kind, "select": "backward", "criterion": "aic"} for kind in ("logistic", "linear")),
    *(
        {"kind": kind, "penalty": penalty, "strength": 0.02, **more}
        for kind in ("logistic", "linear")
        for penalty in ("ridge", "lasso")
        for more in ({}, COUNTS | CLUSTER)
    ),
    *(
        {"kind": kind, **IMPUTED, **more}
        for kind in (*BY_LIKELIHOOD, "modified-poisson")
        for more in ({}, CLUSTER, {**SURVEY, "random": ""})
    ),
    *({"kind": kind, **IMPUTED, **more} for kind in ("ordinal", "multinomial") for more in ({}, CLUSTER, SURVEY)),
    *({"kind": kind, **IMPUTED, "random": "g"} for kind in BY_LIKELIHOOD),
    IMPUTED | GEE,
    IMPUTED | {"method": "firth"},
]
FAMILIES = {
    "single": DESIGNS,
    "grouped": [{**options, "random": random} for random, options in GROUPED],
    "categories": CATEGORIES,
    "combined": COMBINED,
}


def random_model(family, seed):
    """30 to 5,000 rows, factors, interactions, curves, missing values, rare events, odd scales, strong effects."""
    rng = np.random.default_rng(seed)
    options = dict(FAMILIES[family][seed % len(FAMILIES[family])])
    grouped, random = "random" in options, options.pop("random", "")
    categories, imputed = options.get("kind") in ("ordinal", "multinomial"), "impute" in options
    fewest, most = (100, 200 if "/" in random and not options else 400) if random else (30, 5000)  # R is slow on these
    if categories or (imputed and not random):
        fewest, most = 200 if imputed else 80, 1500
    straight = imputed or "penalty" in options  # R would place other knots, and a penalty depends on the basis
    rows = int(np.exp(rng.uniform(np.log(fewest), np.log(most))))
    data, terms, eta = {}, [], np.zeros(rows)
    strength = rng.choice([0.3, 0.7, 2.5], p=[0.4, 0.4, 0.2])
    for i in range(rng.integers(0, 4)):
        x = [rng.normal(size=rows), rng.lognormal(size=rows), rng.poisson(2, rows), rng.random(rows) < 0.3][
            rng.integers(4)
        ]
        eta += strength * rng.normal() * (x - x.mean()) / x.std()
        data[f"x{i}"] = (x + rng.choice([0, 0, 50, 2000])) * 10.0 ** rng.choice([0, 0, 0, -5, 6])
        forms = (
            ["{}", "rcs({}, 4)", "bs({}, df=4)", "poly({}, 2)"]
            if len(np.unique(x)) > 25 and not straight
            else ["{}"] * 4
        )
        terms.append(str(rng.choice(forms, p=[0.76, 0.12, 0.06, 0.06])).format(f"x{i}"))
    for i in range(rng.integers(0 if terms else 1, 3)):
        levels = rng.integers(2, 7)
        place = rng.choice(levels, rows, p=rng.dirichlet(np.full(levels, 3)))
        eta += strength * rng.normal(size=levels)[place]
        data[f"f{i}"] = np.array(list("abcdef"))[place]
        terms.append(f"f{i}")
    if len(terms) > 1 and rng.random() < 0.3:
        terms.append(":".join(rng.choice(terms, 2, replace=False)))
    groups = rng.integers(rows // 4, size=rows)
    eta += rng.normal(size=rows)[groups] * ("cluster" in options)
    design = design_columns(rng, rows) if grouped or categories else {}
    for level in filter(None, random.split("/")):
        eta += rng.choice([0, 0.5, 1, 2]) * rng.normal(size=rows)[design[level]]
    eta += -3.5 if rows > 500 and rng.random() < 0.3 else rng.normal(-0.3, 0.6)
    frame = pd.DataFrame(data)
    if rng.random() < 0.4 or imputed:
        frame = frame.mask(rng.random(frame.shape) < (0.12 if imputed else 0.04))
    noisy = eta + rng.logistic(size=rows)
    frame = frame.assign(
        y=noisy if options.get("kind") == "linear" else (noisy > 0) * 1, g=groups, w=rng.integers(1, 5, rows)
    )
    if categories:
        shares = rng.dirichlet(np.full(rng.integers(2, 7), 5))
        frame["y"] = np.digitize(noisy, np.quantile(noisy, shares.cumsum()[:-1]))
    if "trials" in options:
        frame = frame.assign(total=frame["w"], y=rng.binomial(frame["w"], 1 / (1 + np.exp(-eta))))
    if imputed and design:
        design["weight"] += 1  # the copies have only the rows that are analysed
    case = {"id": f"{family}-{seed}", "formula": f"y ~ {' + '.join(terms)}", "options": options}
    return case | ({"random": random} if grouped else {}), frame.assign(**design)


def design_columns(rng, rows):
    """Unequal groups `g` that hold groups `t`; strata of units whose numbers repeat, and weights, a few of them 0."""
    groups = rng.integers(rows // rng.choice([5, 10, 20]), size=rows)
    strata = rng.integers(rng.integers(3, 30), size=rows)
    return {
        "g": groups,
        "t": 2 * groups + rng.integers(2, size=rows),
        "stratum": strata,
        "unit": rng.integers(1 + strata % 5),
        "units": 6 + strata,
        "weight": rng.lognormal(5, 0.7, rows) * (rng.random(rows) > 0.02),
    }
