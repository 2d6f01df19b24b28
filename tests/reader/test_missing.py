"""Every cell and note of the tables on imputation, against the stacked data and statsmodels' fits of them."""

from functools import cache

import numpy as np
import pytest
import statsmodels.formula.api as smf

import logitreport as lr

from . import studies
from .studies import people, with_gaps
from .tables_missing import cells, smd
from .tables_page import Page, Says, interval, one, p_value, percent, same

FORMULA, COPIES = "y ~ age + smoke + site", 4
ROWS = {"age": "Age, per year", "smoke[T.yes]": ("Smoking", "yes")}
ROWS |= {f"site[T.{level}]": ("Clinic", level) for level in ("north", "west")}
LABELS = {name: studies.LABELS[name] for name in ("y", "age", "smoke", "site")}
DATA = with_gaps(people(360, 5)).assign(y=lambda d: d["y"].mask(d.index % 41 == 2))
ANALYSED = DATA.dropna(subset="y")


@cache
def made(where):
    model = lr.fit(FORMULA, DATA, impute=COPIES, labels=LABELS, bootstrap=0)
    if where == "elsewhere":
        model = lr.fit(FORMULA, model.imputations(), imputed="Imputation_", labels=LABELS, bootstrap=0)
    report = model.report()
    return model, report.to_dict(), {table.name: Page(table) for table in report.document.tables}


def r_hat(trace):
    later = np.array(trace)[:, len(trace[0]) // 2 :]
    n, within = later.shape[1], later.var(axis=1, ddof=1).mean()
    return np.sqrt(((n - 1) / n * within + later.mean(axis=1).var(ddof=1)) / within)


@pytest.mark.parametrize("where", ["here", "elsewhere"])
def test_the_table_of_imputed_variables(where):
    _, json, pages = made(where)
    rows, here = {}, where == "here"
    for v, method in {"age": "Predictive mean matching", "smoke": "Logistic regression"}.items():
        record, gaps = one(json["imputation"]["variables"], name=v), ANALYSED[v].isna()
        rows[LABELS[v]] = {"Imputed": same(record["imputed"], gaps.sum()), "Share": percent(gaps.mean())}
        if here:
            rows[LABELS[v]] |= {"Method": method, "R-hat": same(record["r_hat"], r_hat(json["convergence"][v]))}
    pages["imputation"].has("Variable", rows)
    cycles = len(json["convergence"]["age"][0]) if here else 0
    pages["imputation"].notes(
        {
            f"Shares are of the {len(ANALYSED)} observations analysed.": True,
            f"The {COPIES} imputations came with the data, which do not say how they were made.": not here,
            f"Each of the {COPIES} imputations is the end of its own chain of {cycles} cycles. R-hat compares the "
            "chains over the later half of those. It is near 1 if they agree, though chains this short can give "
            "1.5 by chance.": here,
        }
    )


@pytest.mark.parametrize("where", ["here", "elsewhere"])
def test_the_table_of_complete_cases(where):
    model, json, pages = made(where)
    complete, *fits = (smf.logit(FORMULA, own).fit(disp=0) for _, own in model.imputations().groupby("Imputation_"))
    left, right = f"Complete cases (n\xa0=\xa0{complete.nobs}): ", f"Imputed (n\xa0=\xa0{len(ANALYSED)}): "
    reference = dict.fromkeys((left + "OR (95% CI)", right + "OR (95% CI)"), "1 (reference)")
    rows = {"Smoking": {}, "Clinic": {}, ("Smoking", "no"): reference, ("Clinic", "east"): reference}
    for name, key in ROWS.items():
        record = one(
            json["complete_cases"]["effects"], term=name.split("[")[0], level=None if name == "age" else key[1]
        )
        estimates = [fit.params[name] for fit in fits]
        between = (1 + 1 / COPIES) * np.var(estimates, ddof=1)
        share = between / (between + np.mean([fit.bse[name] ** 2 for fit in fits]))
        df = len(ANALYSED) - 5
        df = 1 / (share**2 / (COPIES - 1) + (df + 3) / (df + 1) / df / (1 - share))
        same(record["estimate"], np.mean(estimates))
        same(record["complete_estimate"], complete.params[name])
        rows[key] = {
            left + "OR (95% CI)": interval(*np.exp([complete.params[name], *complete.conf_int().loc[name]])),
            left + "p": p_value(complete.pvalues[name]),
            right + "OR (95% CI)": interval(*(record[f"odds_ratio{end}"] for end in ("", "_low", "_high"))),
            right + "p": p_value(record["p_value"]),
            right + "FMI": share + (1 - share) * 2 / (df + 3),
        }
    page, events = pages["complete cases"], complete.model.endog.sum()
    assert page.caption == "Complete-case and pooled odds ratios for relapse"
    page.has("Predictor", rows)
    page.notes(
        {
            "OR, odds ratio; CI, confidence interval; FMI, fraction of missing information, which is about the share "
            "of an estimate's variance that is due to the missing values. Both are from the same model.": True,
            Says("Of the complete cases, # had the event, and of all analysed, #.", events, DATA["y"].sum()): True,
        }
    )


def test_complete_beside_incomplete_rows():
    page, incomplete = made("here")[2]["included and excluded"], DATA.isna().any(axis=1).to_numpy()
    parts = {"All": DATA, "Complete": DATA[~incomplete], "Incomplete": DATA[incomplete]}
    columns, rows = {f"{name} (n\xa0=\xa0{len(own)})": own for name, own in parts.items()}, {}
    for v, kind, level in (("age", "mean", None), ("smoke", "count", "yes"), ("y", "count", 1)):
        heading = f"{LABELS[v]}, {'n (%)' if level else 'mean (SD)'}"
        rows[heading] = {c: cells(own[v], kind, level) for c, own in columns.items()} | {
            "SMD": smd(DATA[v], incomplete)
        }
        rows[heading, "Missing, n"] = {c: own[v].isna().sum() for c, own in columns.items()}
    rows["Clinic, n (%)"] = {"SMD": smd(DATA["site"], incomplete)}
    for level in set(DATA["site"]):
        rows["Clinic, n (%)", level] = {c: cells(own["site"], "count", level) for c, own in columns.items()}
    assert page.caption == "Characteristics of complete and incomplete observations"
    page.has("Characteristic", rows)
    page.notes(
        {
            "The incomplete observations lack at least one value. Only observed values are described.": True,
            f"The incomplete observations include the {DATA['y'].isna().sum()} that the analysis left out.": True,
            "Percentages are of each column, without the missing values.": True,
            "SMD is the standardized mean difference, without its sign.": True,
        }
    )
