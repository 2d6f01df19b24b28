"""Compare seeded random models with R: python benchmarks/agreement.py [--models 1000] [--seeds 7 18] [--grouped].

Needs Rscript with rms, car, pROC, logistf, sandwich, geepack, survival, lpSolve and jsonlite. A Firth fit that logistf
does not match must match firth_search.R, which climbs from many starts. MC_CORES sets the cores that R uses.
With --grouped the models are mixed and survey ones, which also need lmerTest, numDeriv and survey. With
--categories they are ordinal and multinomial ones, which need ordinal, VGAM and survey.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

import logitreport as lr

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


def random_model(seed, grouped=False, categories=False):
    """30 to 5,000 rows, factors, interactions, curves, missing values, rare events, odd scales, strong effects."""
    rng = np.random.default_rng(seed)
    random, options = GROUPED[seed % len(GROUPED)] if grouped else ("", DESIGNS[seed % len(DESIGNS)])
    fewest, most = (100, 200 if "/" in random and not options else 400) if random else (30, 5000)  # R is slow on these
    if categories:
        options, fewest, most = CATEGORIES[seed % len(CATEGORIES)], 80, 1500
    rows = int(np.exp(rng.uniform(np.log(fewest), np.log(most))))
    data, terms, eta = {}, [], np.zeros(rows)
    strength = rng.choice([0.3, 0.7, 2.5], p=[0.4, 0.4, 0.2])
    for i in range(rng.integers(0, 4)):
        x = [rng.normal(size=rows), rng.lognormal(size=rows), rng.poisson(2, rows), rng.random(rows) < 0.3][
            rng.integers(4)
        ]
        eta += strength * rng.normal() * (x - x.mean()) / x.std()
        data[f"x{i}"] = (x + rng.choice([0, 0, 50, 2000])) * 10.0 ** rng.choice([0, 0, 0, -5, 6])
        forms = ["{}", "rcs({}, 4)", "bs({}, df=4)", "poly({}, 2)"] if len(np.unique(x)) > 25 else ["{}"] * 4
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
    if rng.random() < 0.4:
        frame = frame.mask(rng.random(frame.shape) < 0.04)
    noisy = eta + rng.logistic(size=rows)
    frame = frame.assign(
        y=noisy if options.get("kind") == "linear" else (noisy > 0) * 1, g=groups, w=rng.integers(1, 5, rows)
    )
    if categories:
        shares = rng.dirichlet(np.full(rng.integers(2, 7), 5))
        frame["y"] = np.digitize(noisy, np.quantile(noisy, shares.cumsum()[:-1]))
    case = {"id": seed, "formula": f"y ~ {' + '.join(terms)}", "options": options}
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


def penalized(fit):
    """Firth's objective, which no report prints, for a basis that is orthonormal over people, as R's is."""
    basis = fit.solved.problem.rows.basis
    return fit.solved.maximum.value - np.linalg.slogdet(basis * fit.sampling.counts @ basis.T)[1] / 2


def ours_grouped(case, path):
    random = f" + (1 | {case['random']})" if case["random"] else ""
    model = lr.fit(case["formula"] + random, path, **case["options"])
    table, fit = model.coefficients(), model._analysis.fit
    numbers = {name: table[name] for name in ("estimate", "std_error", "t_df") if name in table}
    return numbers | {"deviance": [fit.deviance], "sds": fit.equation.sds, "df": [fit.equation.df]}


def verdict_grouped(case, answer, path):
    """Estimates are compared in standard errors, as R's optimizers stop short of our tolerance for the others."""
    label = "mixed" if case["random"] else "survey"
    try:
        numbers = ours_grouped(case, path)
    except lr.InputError as error:
        if answer.get("separated", [False])[0]:
            return f"{label}, refused, and separated by R's linear programme"
        failed = "error" in answer or answer["extreme"][0]
        return f"{label}, refused, where R fails or gives probabilities of 0 or 1" if failed else f"DISAGREE: {error}"
    if "estimate" not in answer:
        return f"DISAGREE: fitted here, but in R: {answer}"
    order = np.argsort(answer["estimate"]), np.argsort(numbers["estimate"].to_numpy())
    for name in ("estimate", "std_error", "t_df", "sds", "deviance", "df"):
        if name in answer:
            theirs, mine = np.array(answer[name], dtype=float), np.array(numbers[name], dtype=float)
            if name in ("estimate", "std_error", "t_df"):
                theirs, mine = theirs[order[0]], mine[order[1]]
            scale = {"estimate": np.array(answer["std_error"], dtype=float)[order[0]], "sds": 2, "deviance": 2}
            gap = np.max(np.abs(mine - theirs) / scale.get(name, theirs)) if len(mine) == len(theirs) else np.inf
            if not gap < (2e-3 if case["random"] else 1e-5):
                return f"DISAGREE: {name} by {gap:.2g}; SDs: ours {numbers['sds']}, R {answer.get('sds')}"
    return f"{label}, agree with {answer['by'][0]}"


def ours(case, path):
    model = lr.fit(case["formula"], path, bootstrap=0, **case["options"])
    found = model.report().to_dict()
    table = pd.DataFrame(found["coefficients"]).astype({"conf_low": float, "conf_high": float})
    numbers = {
        "n": [found["sample"]["n"]],
        "estimate": table["estimate"],
        "std_error": table["std_error"],
        "slopes": table["estimate"][1:],
        **{name: table[name][1:] for name in ("conf_low", "conf_high", "p_value")},
        "last_limits": table[["conf_low", "conf_high"]].iloc[-1],
        "deviance": [found["fit"]["minus_2_log_likelihood"]],
        "penalized": [penalized(model._analysis.fit)],
        "aic": [found["fit"]["aic"]],
        "term_tests": [test["statistic"] for test in found["term_tests"]],
        "vif": [term["vif"] for term in found["collinearity"]],
        "cook": [(found["influence"] or {}).get("largest_cooks_distance")],
        "hosmer": [(found["hosmer_lemeshow"] or {}).get("statistic")],
        "auc": [(found["auc"] or {}).get(name) for name in ("conf_low", "estimate", "conf_high")],
    }
    return numbers, {finding["code"] for finding in found["findings"]}


def ours_categories(case, path):
    model = lr.fit(case["formula"], path, **case["options"])
    table, fit = model.coefficients(), model._analysis.fit
    numbers = {name: table[name] for name in ("estimate", "std_error")} | {"n": [fit.sampling.counts.sum()]}
    if "cluster" not in case["options"]:
        numbers |= {"deviance": [fit.deviance], "aic": [model.fit_statistics().aic]}
        numbers |= {"term_tests": model.term_tests()["statistic"]}
    return numbers | {"last_limits": table[["conf_low", "conf_high"]].iloc[-1]}, set()


def verdict(case, answer, path):
    """What happened, starting with "DISAGREE" if that needs a look."""
    separated = answer.get("separated", [False])[0]
    try:
        numbers, codes = (ours_categories if case["options"] in CATEGORIES else ours)(case, path)
    except lr.InputError as error:
        if "are separated" in str(error):
            return "refused as separated, as R's linear programme confirms" if separated else f"DISAGREE: {error}"
        if "converge" in str(error) and answer.get("extreme", [False])[0]:
            return "refused as not converging; R's fit has probabilities of 0 or 1, or does not converge"
        return "refused, as R also fails" if "error" in answer else f"DISAGREE: {error}"
    if "error" in answer:
        return f"DISAGREE: R fails: {answer['error']}"
    if separated != ("separation" in codes):
        return f"DISAGREE: separated in R: {separated}"
    if "failed" in answer:
        return f"fitted here, while R's {answer['failed'][0]}"
    firth = "penalized" in answer
    if firth and abs(numbers["penalized"][0] - answer["penalized"][0]) > 1e-6:
        return f"DISAGREE: penalized likelihood: ours {numbers['penalized'][0]}, R {answer['penalized'][0]}"
    tolerance = 1e-4 if firth or "correlation" in case["options"] else 1e-5
    for name in answer.keys() & numbers.keys():
        # R orders columns in its own way, so they are compared as sorted sets.
        theirs, mine = (np.sort(np.array(each, dtype=float)) for each in (answer[name], numbers[name]))
        floor = 1e-7 if name in ("p_value", "term_tests", "hosmer") else 1e-9 * np.abs(theirs).max(initial=0)
        if len(theirs) and (theirs.shape != mine.shape or not np.allclose(mine, theirs, tolerance, floor)):
            worst = (
                np.argmax(np.abs(mine - theirs) / (np.abs(theirs) + 1e-7)) if theirs.shape == mine.shape else slice(3)
            )
            return (
                f"DISAGREE: {name}{' by Firth' * firth}: ours {mine[worst]} of {len(mine)}, R {theirs[worst]} of "
                f"{len(theirs)}"
            )
    if case.get("search"):
        return "Firth's fit agrees with the search in R, where logistf differs or fails"
    return "agree, by Firth's fit after separation" if separated else "agree"


def judged(cases, folder):
    """Each case with its verdict, and whether R answered it by logistf."""
    (folder / "cases.json").write_text(json.dumps(cases))
    subprocess.run(["Rscript", Path(__file__).with_suffix(".R"), folder], check=True)
    for case, answer in zip(cases, json.loads((folder / "answers.json").read_text()), strict=True):
        result = (verdict_grouped if "random" in case else verdict)(case, answer, folder / f"{case['id']}.csv")
        yield case, result, "penalized" in answer or "logistf" in result


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=int, default=1000)
    parser.add_argument("--seeds", type=int, nargs="+", help="only these models")
    parser.add_argument("--grouped", action="store_true", help="mixed and survey models")
    parser.add_argument("--categories", action="store_true", help="ordinal and multinomial models")
    arguments = parser.parse_args()
    tally, cases = Counter(), []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for seed in arguments.seeds or range(arguments.models):
            case, frame = random_model(seed, arguments.grouped, arguments.categories)
            frame.to_csv(folder / f"{seed}.csv", index=False)
            cases.append(case)
        results, doubtful = [], []
        for case, result, by_logistf in judged(cases, folder):
            if by_logistf and not result.startswith("agree"):
                print(case["id"], "goes to the search.", result.removeprefix("DISAGREE: "), flush=True)
                doubtful.append({**case, "search": True})
            else:
                results.append((case, result))
        results += [(case, result) for case, result, _ in judged(doubtful, folder)]
    for case, result in results:
        if result.startswith("DISAGREE"):
            print(case["id"], case["formula"], case.get("random", ""), case["options"], result)
        tally[result.split(":")[0]] += 1
    for result, count in tally.most_common():
        print(f"{count:5} {result}")
    return bool(tally["DISAGREE"])


if __name__ == "__main__":
    sys.exit(main())
