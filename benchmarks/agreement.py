"""Compare seeded random models with R: python benchmarks/agreement.py [--share 0.1] [FAMILY[-SEED] ...].

Needs Rscript with rms, car, pROC, logistf, sandwich, geepack, survival, lpSolve, lmerTest, numDeriv, survey, ordinal,
VGAM, glmnet, mice and jsonlite. A Firth fit that logistf does not match must match firth_search.R, which climbs from
many starts. MC_CORES sets the cores that R uses. An imputed model is imputed here; R fits the copies and pools them.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
from random_models import random_model

import logitreport as lr

MODELS = {"single": 900, "grouped": 120, "categories": 380, "combined": 600}


def penalized(fit):
    """Firth's objective, which no report prints, for a basis that is orthonormal over people, as R's is."""
    basis = fit.solved.problem.rows.basis
    return fit.solved.maximum.value - np.linalg.slogdet(basis * fit.sampling.counts @ basis.T)[1] / 2


def fitted(case, path):
    random = f" + (1 | {case['random']})" if case.get("random") else ""
    return lr.fit(case["formula"] + random, path, bootstrap=0, **case["options"])


def ours_grouped(case, path):
    model = fitted(case, path)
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
    model = fitted(case, path)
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


def ours_plain(case, path):
    """Of a model that is pooled, selected or penalized."""
    model = fitted(case, path)
    table, fit = model.coefficients(), model._analysis.fit
    numbers = {"estimate": table["estimate"], "std_error": table["std_error"], "slopes": table["estimate"][1:]}
    if not fit.imputations:
        numbers |= {"deviance": [fit.deviance], "eta": np.quantile(fit.eta, [0, 0.25, 0.5, 0.75, 1])}
    return numbers, {"separation"} if fit.separation or model._analysis.study.candidates.separation else set()


def ours_categories(case, path):
    model = fitted(case, path)
    table, fit = model.coefficients(), model._analysis.fit
    numbers = {name: table[name] for name in ("estimate", "std_error")} | {"n": [fit.sampling.counts.sum()]}
    if "cluster" not in case["options"]:
        numbers |= {"deviance": [fit.deviance], "aic": [model.fit_statistics().aic]}
        numbers |= {"term_tests": model.term_tests()["statistic"]}
    return numbers | {"last_limits": table[["conf_low", "conf_high"]].iloc[-1]}, set()


def verdict(case, answer, path):
    """What happened, starting with "DISAGREE" if that needs a look."""
    separated, options = answer.get("separated", [False])[0], case["options"]
    read = ours_categories if options.get("kind") in ("ordinal", "multinomial") else ours
    read = ours_plain if options.keys() & {"impute", "select", "penalty"} else read
    try:
        numbers, codes = read(case, path)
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
    tolerance = 1e-4 if firth or separated or options.keys() & {"correlation", "method", "penalty"} else 1e-5
    for name in answer.keys() & numbers.keys():
        # R orders columns in its own way, so they are compared as sorted sets.
        theirs, mine = (np.sort(np.array(each, dtype=float)) for each in (answer[name], numbers[name]))
        floor = 1e-7 if name in ("p_value", "term_tests", "hosmer") else 1e-9 * np.abs(theirs).max(initial=0)
        floor = 1e-4 if name == "eta" else floor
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


def chosen(names, share):
    for family, _, seed in (name.partition("-") for name in names or MODELS):
        for each in [int(seed)] if seed else range(round(share * MODELS[family])):
            yield random_model(family, each)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(MODELS)}; or one model, such as single-7")
    parser.add_argument("--share", type=float, default=1, help="of each family's models")
    arguments = parser.parse_args()
    tally, cases = Counter(), []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for case, frame in chosen(arguments.names, arguments.share):
            frame.to_csv(path := folder / f"{case['id']}.csv", index=False)
            cases.append(case)
            with suppress(lr.InputError):  # R then judges the refusal by the complete rows
                if "impute" in case["options"]:
                    fitted(case, path).imputations().to_csv(folder / f"{case['id']}-copies.csv", index=False)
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
        tally[case["id"].partition("-")[0], result.split(":")[0]] += 1
    for (family, result), count in sorted(tally.items()):
        print(f"{count:5} {family}: {result}")
    return any(result == "DISAGREE" for _, result in tally)


if __name__ == "__main__":
    sys.exit(main())
