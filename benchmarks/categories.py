"""Ordinal and multinomial models: python benchmarks/categories.py [reports statsmodels].

Times are the processor's, so other work on the machine changes them little.
"""

import sys
import time

import numpy as np
import pandas as pd
from common import PREDICTORS, cohort, table

import logitreport as lr

FORMULA = f"stage ~ {PREDICTORS}"


def staged(rows, categories):
    data = cohort(rows)
    return data.assign(stage=pd.qcut(data["days"], categories, labels=False))


def timed(work, *arguments, **options):
    start = time.process_time()
    return work(*arguments, **options), time.process_time() - start


def reports():
    def row(kind, categories):
        model, fitting = timed(lr.fit, FORMULA, staged(100_000, categories), kind=kind)
        return kind, categories, fitting, timed(lambda: model.report().to_html())[1]

    lr.report(FORMULA, staged(2000, 3), kind="multinomial").to_html()
    rows = (row(kind, categories) for kind in ("ordinal", "multinomial") for categories in (4, 20))
    table(["100,000 rows", "Categories", "Fit, s", "Report, s"], rows)


def statsmodels():
    """OrderedModel starts at our answer, so its time is mostly that of its numerical Hessian."""

    def row(name, data):
        model, ours = timed(lr.fit, FORMULA, data, kind="ordinal")
        result, theirs = timed(lambda: model.statsmodels_result)
        errors = model.coefficients()["std_error"].to_numpy()
        return name, ours, theirs, f"{np.abs(result.bse.to_numpy()[: len(errors)] / errors - 1).max():.1g}"

    data = staged(10_000, 4)
    row("", staged(1000, 4))
    sets = {"As they are": data, "One predictor times 1,000": data.assign(sugar=1000 * data["sugar"])}
    header = ["10,000 rows", "Ours, s", "OrderedModel, s", "Largest relative gap in a standard error"]
    table(header, (row(*each) for each in sets.items()))


if __name__ == "__main__":
    for part in (reports, statsmodels):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()
