"""The external sample beside the model's own, and the update to it."""

from dataclasses import replace

import numpy as np

from . import tables_performance as performance
from .tables_page import Says, interval, percent, same
from .tables_truth import capital


def samples(t, page):
    both = {"Development": t.people, "External": t.people_of(t.options["validation_data"])}
    lines = {line.key for line in page.lines}

    def cells(of):
        return {column: of(people) for column, people in both.items()}

    rows = {capital(t.units): cells(len)}
    if t.binary:
        rows["Events"] = cells(lambda d: Says("# (#%)", d["y"].sum(), d["y"].mean()))
    else:
        rows[f"{t.labels['score']}, mean (SD)"] = cells(lambda d: Says("# (#)", d["score"].mean(), d["score"].std()))
    for v in t.predictors:
        label = t.labels[v]
        if v in t.levels:
            rows[label] = {}
            rows |= {(label, k): cells(lambda d, v=v, k=k: percent(np.mean(d[v] == k))) for k in t.levels[v]}
            continue
        rows[label] = cells(lambda d, v=v: interval(*d[v].quantile([0.5, 0.25, 0.75])))
        for key in (key for key in lines if key[0] == label):
            low, high = (float(x) for x in key[1].removeprefix("Outside the model's range, ").split(" to "))
            assert t.people[v].between(low, high).all()
            rows[key] = {"External": (~both["External"][v].between(low, high)).sum()}
    page.has("Characteristic", rows)
    page.notes({"Measured predictors are shown as median (quartiles).": set(t.predictors) - set(t.levels)})


def line(t):
    """The new intercept and slope, and the external data as they predict them."""
    s, record = performance.scored(t, "external"), t.json["validation"]["update"]
    if t.options["update"] == "slope":
        fit = performance.recalibrated(t, s, [s.y**0, s.eta])
    else:
        fit = performance.recalibrated(t, s, [s.y**0], s.eta)
    intercept, slope = (*fit.b, 1)[:2]
    eta = same(record["intercept"], intercept) + same(record["slope"], slope) * s.eta
    return intercept, slope, replace(s, eta=eta, predicted=fit.link(eta)[0].round(12))


def coefficients(t, page):
    intercept, slope, _ = line(t)
    rows = {
        name: {"As validated": b, "Updated": slope * b + intercept * (name == "Intercept")}
        for (_, name), b in zip(t.written.columns, t.written.fit.b, strict=True)
    }
    page.has("Term", rows)


def before_and_after(t, page):
    s, after = performance.scored(t, "external"), line(t)[2]
    before, error = performance.calibration(t, s) | performance.errors(t, s), np.mean((s.y - after.predicted) ** 2)
    apparent = {
        "Calibration slope": performance.recalibrated(t, s, [s.y**0, after.eta]).b[1],
        "Calibration intercept": 0,
    }
    if t.binary:
        before["AUC"] = interval(*performance.auc(t, s))
        apparent |= {"AUC": performance.auc(t, after)[0], "Brier score": error, "Observed/expected ratio": 1}
    else:
        spread = performance.ratio(t, s, (s.y - s.predicted) ** 2, s.y**0)
        before["Root mean squared error"] = interval(*np.sqrt(spread))
        apparent |= {"R²": 1 - error / s.y.var(), "Root mean squared error": np.sqrt(error)}
    page.has(
        "Measure", {name: {f"Before ({t.ci})": before[name], "After, apparent": apparent[name]} for name in before}
    )


def due(t):
    return [
        ("The development and external samples", samples, "validation_data" in t.options),
        ("The coefficients before and after the update", coefficients, "update" in t.options),
        ("Performance before and after the update", before_and_after, "update" in t.options),
    ]
