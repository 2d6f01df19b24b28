"""Tables about the predictions: classification, calibration and validation."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from .printed import shows
from .tables_model import nagelkerke
from .tables_page import agreed, interval, one, percent, percents, same
from .tables_refit import Refit, sums
from .tables_sample import limits

SHARES = {
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "ppv": "Positive predictive value",
    "npv": "Negative predictive value",
    "accuracy": "Correct overall",
}
BEST = " (Youden's best)"


@dataclass
class Scored:
    """One data set's outcomes, predictions and clusters, and its part of the JSON."""

    y: np.ndarray
    eta: np.ndarray
    predicted: np.ndarray
    groups: np.ndarray | None
    json: dict


def scored(t, which=None):
    if which == "external":
        people = t.people_of(t.options["validation_data"])
    else:
        people = t.holdout if which == "holdout" else t.people
    values = {name: people[name].to_numpy() for name in people}
    eta = t.model.design(values) @ t.model.fit.b + t.offset(values)
    record, groups = t.json["validation"][which] if which else t.json, values.get(t.options.get("cluster"))
    predicted = t.model.fit.link(eta)[0].round(12)  # so that equal rows tie
    return Scored(values[t.outcome].astype(float), eta, predicted, groups, record)


def cutoff_of(t):
    return t.options.get("cutoff", 0.5)


def judged(t, s, cutoff):
    """Who is classed correctly, and who each share is of."""
    event, positive = s.y == 1, s.predicted >= cutoff
    among = {"sensitivity": event, "specificity": ~event, "accuracy": event | ~event}
    return positive == event, among | ({"ppv": positive, "npv": ~positive} if t.population else {})


def share(correct, among):
    return correct[among].mean() if among.any() else np.nan


def accuracy_rows(t, s):
    """Wilson's limits, on the effective sample size if there are clusters."""
    (correct, groups), z, rows = judged(t, s, cutoff_of(t)), t.model.fit.critical, {}
    for name, among in groups.items():
        p, n = share(correct, among), among.sum() or np.nan
        if t.clustered and 0 < p < 1:
            totals = sums(s.groups, among * (correct - p) / n)
            n = min(n, p * (1 - p) / (totals @ totals * len(totals) / (len(totals) - 1)))
        low, high = (p + z * z / 2 / n + np.array([-z, z]) * np.sqrt(p * (1 - p) / n + z * z / 4 / n / n)) / (
            1 + z * z / n
        )
        record = one(s.json["classification"]["measures"], measure=name)
        same(s.json["classification"][name], p)
        rows[SHARES[name]] = percents(*agreed(record, estimate=p, conf_low=low, conf_high=high))
    return rows


def classification(t, page, which=None):
    s = scored(t, which)
    record, event, positive = s.json["classification"], s.y == 1, s.predicted >= cutoff_of(t)

    def row(observed, classed_event, classed_none, correct):
        return {
            "Predicted: Event": same(record[classed_event], (observed & positive).sum()),
            "Predicted: No event": same(record[classed_none], (observed & ~positive).sum()),
            "Correct": percent(same(record[correct], share(event == positive, observed))),
        }

    rows = {
        "Event": row(event, "true_positive", "false_negative", "sensitivity"),
        "No event": row(~event, "false_positive", "true_negative", "specificity"),
        "Overall": {"Correct": percent(same(record["accuracy"], np.mean(event == positive)))},
        "Overall, with no predictors": {
            "Correct": percent(same(record["null_accuracy"], max(event.mean(), 1 - event.mean())))
        },
    }
    page.has("Observed", rows)
    page.notes(
        {
            f"A prediction of {cutoff_of(t)} or more is classed as an event. With no predictors, everyone is classed "
            "as the commoner outcome.": True
        }
    )


def accuracy(t, page):
    page.has("Measure", {label: {f"Estimate ({t.ci})": says} for label, says in accuracy_rows(t, scored(t)).items()})
    page.notes(
        {
            "Wilson intervals, widened for clustering." if t.clustered else "Wilson intervals.": True,
            "These figures are for the data that were fitted, so they are optimistic.": True,
            "Predictive values are left out, and the cutoff is no risk: both depend on the share of cases "
            "sampled.": not t.population,
        }
    )


def cutoffs(t, page):
    s, rows = scored(t), {}
    columns = {"sensitivity": "Sensitivity", "specificity": "Specificity", "ppv": "PPV", "npv": "NPV"}
    for line in page.lines:
        printed, best = line.label.removesuffix(BEST), line.label.endswith(BEST)
        record = one(t.json["cutoffs"], best=True) if best else one(t.json["cutoffs"], cutoff=float(printed))
        assert shows(printed, record["cutoff"], down=best)
        correct, among = judged(t, s, float(printed))
        found = {name: share(correct, among[name]) for name in columns if name in among}
        youden = same(record["youden"], found["sensitivity"] + found["specificity"] - 1)
        rows[line.label] = {columns[name]: percent(same(record[name], x)) for name, x in found.items()}
        rows[line.label]["Youden's index"] = youden
    positive = s.predicted >= np.unique(s.predicted)[:, None]
    highest = (positive[:, s.y == 1].mean(axis=1) - positive[:, s.y == 0].mean(axis=1)).max()
    same(one(t.json["cutoffs"], best=True)["youden"], highest)
    assert len(rows) == len(t.json["cutoffs"])
    assert sum(label.endswith(BEST) for label in rows) == 1
    useful = {f"0.{i}" for i in range(1, 10) if 0.02 < np.mean(s.predicted >= i / 10) < 0.98}
    assert useful <= {label.removesuffix(BEST) for label in rows}
    page.has("Cutoff", rows)
    page.notes(
        {
            "PPV and NPV are the positive and negative predictive values.": t.population,
            "Youden's index is sensitivity + specificity − 1.": True,
        }
    )


def hosmer_lemeshow(t, page):
    s, records, rows = scored(t), t.json["hosmer_lemeshow"]["groups"], {}
    ends = np.cumsum([record["n"] for record in records])
    assert ends[-1] == t.n
    assert 3 <= len(records) <= 10
    assert len(np.unique(s.predicted)) < 0.9 * t.n or len(records) == 10
    for number, (own, record) in enumerate(zip(np.split(np.argsort(s.predicted), ends[:-1]), records, strict=True), 1):
        assert np.isin(s.predicted, s.predicted[own]).sum() == len(own), "equal predictions were split"
        n, events, expected = agreed(record, n=len(own), observed=s.y[own].sum(), expected=s.predicted[own].sum())
        rows[str(number)] = {
            "n": n,
            "Events: Observed": events,
            "Events: Expected": expected,
            "Non-events: Observed": n - events,
            "Non-events: Expected": n - expected,
        }
    page.has("Group", rows)
    page.notes({"Groups run from the lowest predictions to the highest. Equal predictions stay in one group.": True})


def auc(t, s):
    """With DeLong's limits, and Obuchowski's for clusters."""
    wins = (np.sign(s.predicted[s.y == 1][:, None] - s.predicted[s.y == 0]) + 1) / 2
    area, parts = wins.mean(), np.zeros(len(s.y))
    variance = wins.mean(axis=1).var(ddof=1) / len(wins) + wins.mean(axis=0).var(ddof=1) / len(wins.T)
    if t.clustered:
        parts[s.y == 1], parts[s.y == 0] = (
            (wins.mean(axis=1) - area) / len(wins),
            (wins.mean(axis=0) - area) / len(wins.T),
        )
        totals = sums(s.groups, parts)
        variance = totals @ totals * len(totals) / (len(totals) - 1)
    reach = stats.norm.ppf((1 + t.how["confidence"]) / 2) * np.sqrt(variance)
    return np.clip([area, area - reach, area + reach], 0, 1)


def recalibrated(t, s, x, offset=0):
    how = {**t.how, "method": "ml", "structure": "clustered" if t.clustered else "independent"}
    return Refit(np.column_stack(x), s.y, how, offset, s.groups)


def bootstrap(t, page):
    s, boot, rows = scored(t), t.json["validation"]["bootstrap"], {}
    error, (intercept, slope) = np.mean((s.y - s.predicted) ** 2), recalibrated(t, s, [s.y**0, s.eta]).b
    apparent = {
        "Calibration slope": ("calibration_slope", slope),
        "Calibration intercept": ("calibration_intercept", intercept),
    }
    if t.binary:
        apparent |= {"AUC": ("auc", auc(t, s)[0]), "Brier score": ("brier", error)}
        apparent |= {"Nagelkerke R²": ("nagelkerke", nagelkerke(t))}
    else:
        apparent |= {
            "R²": ("r_squared", t.json["fit"]["r_squared"]),
            "Root mean squared error": ("rmse", np.sqrt(error)),
        }
    for label, (name, number) in apparent.items():
        record = one(boot["measures"], measure=name)
        cells = agreed(record, apparent=number, optimism=number - boot[name], corrected=boot[name])
        rows[label] = dict(zip(["Apparent", "Optimism", "Corrected"], cells, strict=True))
    page.has("Measure", rows)
    page.notes(
        {
            "Corrected is apparent less optimism. The calibration intercept is fitted together with the slope.": True,
            f"Seed {t.options.get('seed', 1)}.": True,
        }
    )


def calibration(t, s):
    def cell(name, fit):
        return interval(*limits(s.json, name, fit.around(fit.b[-1], np.eye(len(fit.b))[-1])))

    rows = {"Calibration slope": cell("calibration_slope", recalibrated(t, s, [s.y**0, s.eta]))}
    if t.population:
        rows["Calibration intercept"] = cell("calibration_intercept", recalibrated(t, s, [s.y**0], s.eta))
    return rows


def ratio(t, s, top, bottom):
    """Of two totals, with the limits of a linearized ratio on the log scale."""
    parts = top / top.sum() - bottom / bottom.sum()
    totals = sums(s.groups, parts) if t.clustered else parts
    reach = stats.norm.ppf((1 + t.how["confidence"]) / 2) * np.sqrt(totals @ totals * len(totals) / (len(totals) - 1))
    return top.sum() / bottom.sum() * np.exp([0, -reach, reach])


def errors(t, s):
    """The rows that rest on a ratio of totals."""
    squares = (s.y - s.predicted) ** 2
    if not t.binary:
        unexplained = ratio(t, s, squares, (s.y - s.y.mean()) ** 2)
        return {"R²": interval(*limits(s.json, "r_squared", 1 - unexplained[[0, 2, 1]]))}
    rows = {"Brier score": interval(*limits(s.json, "brier", ratio(t, s, squares, s.y**0).clip(max=1)))}
    if t.population:
        rows["Observed/expected ratio"] = interval(*limits(s.json, "observed_expected", ratio(t, s, s.y, s.predicted)))
    return rows


def performance(t, page, which):
    s = scored(t, which)
    record, rows = s.json, calibration(t, s) | errors(t, s)
    same(record["n"], len(s.y))
    assert which != "holdout" or abs(len(s.y) / (len(s.y) + t.n) - t.options["holdout"]) < 0.02
    if t.binary:
        wrong = same(record["prediction_error"], np.mean((s.predicted >= cutoff_of(t)) != s.y))
        rows |= {"AUC": interval(*limits(record, "auc", auc(t, s)))}
        rows |= {f"Classed wrongly at a cutoff of {cutoff_of(t)}": percent(wrong), **accuracy_rows(t, s)}
    else:
        rmse, low, high = np.sqrt(ratio(t, s, (s.y - s.predicted) ** 2, s.y**0))
        rows["Root mean squared error"] = interval(*agreed(record, prediction_error=rmse, rmse_low=low, rmse_high=high))
    page.has("Measure", {label: {f"Estimate ({t.ci})": says} for label, says in rows.items()})
    page.notes(
        {
            "The ideal slope is 1.": True,
            "The intercept is fitted with the slope held at 1; above 0, predictions are too low on "
            "average.": t.population,
        }
    )
