"""Time the report, the bootstrap and each kind beside R: python benchmarks/against_r.py [report bootstrap kinds].

Needs Rscript with rms 8, pROC, rmarkdown, data.table, sandwich, geepack and survival.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from common import BIRTHS, FORMULA, PREDICTORS, cohort, process, seconds, table

import logitreport as lr

KINDS = {
    "logistic": ({}, "glm(f, binomial, d)"),
    "probit": ({"kind": "probit"}, "glm(f, binomial('probit'), d)"),
    "cloglog": ({"kind": "cloglog"}, "glm(f, binomial('cloglog'), d)"),
    "weights": ({"weights": "count"}, "glm(f, binomial, d, weights = count)"),
    "linear": ({"kind": "linear"}, "summary(lm(update(f, days ~ .), d))"),
    "clustered": ({"cluster": "patient"}, "sandwich::vcovCL(glm(f, binomial, d), d$patient)"),
    "GEE": (
        {"cluster": "patient", "correlation": "exchangeable"},
        "geepack::geeglm(f, binomial, d, id = patient, corstr = 'exchangeable')",
    ),
    "matched": ({"strata": "patient"}, "clogit(update(f, . ~ . + strata(patient)), d)"),
}


def in_r(path, call, repeats, setup=""):
    """The median seconds of one call in R, with its packages and data loaded."""
    code = f"""suppressMessages({{library(rms); library(survival); library(sandwich); library(geepack)}})
        d <- na.omit(read.csv('{path}', stringsAsFactors = TRUE)); f <- {FORMULA}; {setup}
        clock <- function() {{ start <- Sys.time(); {call}; as.numeric(Sys.time() - start, units = 'secs') }}
        cat(median(replicate({repeats}, clock())))"""
    return float(subprocess.check_output(["Rscript", "-e", code]))


def report(folder):
    source = shutil.copy(Path(__file__).with_name("report.Rmd"), folder)

    def rows():
        for size, resamples in ((189, 200), (1_000, 200), (10_000, 200), (100_000, 200), (1_000_000, 0)):
            formula, path, repeats = (
                "low ~ age + lwt + race + smoke + ptl + ht + ui",
                BIRTHS,
                3 if size <= 10_000 else 1,
            )
            if size > 189:
                formula, path = FORMULA, folder / "data.csv"
                cohort(size).to_csv(path, index=False)
            ours, memory = process(
                "logitreport", "fit", formula, path, "--bootstrap", resamples, "-o", folder / "r.html"
            )
            given = f"list(formula = '{formula}', file = '{path}', resamples = {resamples})"
            theirs, _ = process("Rscript", "-e", f"rmarkdown::render('{source}', params = {given})", repeats=repeats)
            yield size, resamples, ours, memory, theirs, theirs / ours

    table(["Rows", "Resamples", "Ours, s", "GB", "R, s", "Times as fast"], rows())


def bootstrap(folder):
    def rows():
        for size, resamples in ((1_000, 1000), (10_000, 200)):
            cohort(size).to_csv(path := folder / "data.csv", index=False)
            model = lr.fit(FORMULA, path)
            ours = seconds(lambda: model.bootstrap(resamples), 5)  # noqa: B023
            theirs = in_r(path, f"validate(m, B = {resamples})", 1, "m <- lrm(f, d, x = TRUE, y = TRUE)")
            yield size, resamples, ours, theirs, theirs / ours

    table(["Rows", "Resamples", "Ours, s", "rms, s", "Times as fast"], rows())


def kinds(folder):
    found = {name: [] for name in KINDS}
    for size in (1_000, 100_000):
        data = cohort(size).eval("count = visits + 1")
        data.to_csv(path := folder / "data.csv", index=False)
        for name, (options, call) in KINDS.items():
            formula = f"days ~ {PREDICTORS}" if name == "linear" else FORMULA
            ours = seconds(lambda: lr.fit(formula, data, **options).coefficients(), 5)  # noqa: B023
            theirs = in_r(path, call, 5)
            found[name] += [1000 * ours, 1000 * theirs, theirs / ours]
    header = [
        "Kind",
        *(f"{size} rows: {what}" for size in ("1,000", "100,000") for what in ("ours, ms", "R, ms", "ratio")),
    ]
    table(header, ((name, *(round(x) if x >= 100 else x for x in own)) for name, own in found.items()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part in (report, bootstrap, kinds):
            if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
                part(Path(scratch))
