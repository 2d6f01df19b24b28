"""Where a report's time goes, and how much of it is the libraries' own: python benchmarks/floor.py."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
import patsy
from common import BIRTHS, FORMULA, cohort, seconds, table
from statsmodels.discrete.discrete_model import Logit

import logitreport as lr

# In a new process, as the command runs.
STAGES = """
import gc, json, sys, time
gc.disable()
marks = {"": time.perf_counter()}
import pandas, patsy, jinja2, statsmodels.discrete.discrete_model, matplotlib.figure, matplotlib.backends.backend_svg
marks["Importing the libraries"] = time.perf_counter()
import logitreport.cli, logitreport.api as lr
marks["Importing logitreport"] = time.perf_counter()
model = lr.fit(*sys.argv[1:])
marks["Reading and fitting"] = time.perf_counter()
if len(model._analysis.fit.sample.y) <= 100_000:
    model.bootstrap()
marks["The bootstrap"] = time.perf_counter()
report = model.report()
report.document
marks["The other statistics"] = time.perf_counter()
report.to_html()
marks["Figures and HTML"] = time.perf_counter()
print(json.dumps(marks))
"""


def stages(folder):
    times = {}
    for size in (189, 1_000, 10_000, 100_000, 1_000_000):
        formula, path = "low ~ age + lwt + race + smoke + ptl + ht + ui", BIRTHS
        if size > 189:
            formula, path = FORMULA, folder / "data.csv"
            cohort(size).to_csv(path, index=False)
        runs = (subprocess.check_output([sys.executable, "-c", STAGES, formula, path]) for _ in range(3))
        times[f"{size:,}"] = pd.DataFrame(map(json.loads, runs)).diff(axis=1).median()[1:].round(2)
    table(["Seconds, by rows", *times], pd.DataFrame(times).itertuples())


def one_fit():
    data = cohort(1_000)
    y, x = patsy.dmatrices(FORMULA, data, return_type="dataframe")
    answer = Logit(y, x).fit(disp=0).params
    parts = {
        "`lr.fit(...).coefficients()`": lambda: lr.fit(FORMULA, data).coefficients(),
        "patsy's `dmatrices`, which it does without": lambda: patsy.dmatrices(FORMULA, data),
        "patsy's parser alone": lambda: patsy.ModelDesc.from_formula(FORMULA),
        "statsmodels' `Logit`, started at the answer": lambda: Logit(y, x, check_rank=False).fit(answer, disp=0).bse,
    }
    table(["1,000 rows", "ms"], ((name, 1000 * seconds(work, 51)) for name, work in parts.items()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        stages(Path(scratch))
    one_fit()
