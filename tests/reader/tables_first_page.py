"""The unnumbered tables of the first page."""

from functools import partial

import numpy as np

from .tables_effects import term_of, trend_note
from .tables_page import Page, interval
from .tables_performance import auc, calibration, errors, scored

NEW = {"external": "External data", "holdout": "Holdout sample"}


def due(t, numbered, aim, parts):
    """The caption and the reader of each."""
    if t.terms and aim == "prediction":
        yield f"Performance in predicting {t.event}", performance
    if t.terms and "manuscript" in parts and "summary" in parts:
        if t.exposure and t.modifiers(t.exposure):
            adjusted = "adjusted " if adjusters(t) else ""
            yield f"The {adjusted}{t.effect} for {t.event} in each case", partial(cases, whole=Page(numbered["strata"]))
        else:
            yield numbered["effects"].caption, partial(preview, whole=Page(numbered["effects"]))


def adjusters(t):
    return [v for v in t.predictors if v != t.exposure and v not in t.modifiers(t.exposure)]


def copies(t, page, whole):
    """Just the exposure's lines of a table that has been held to the data, or all of them if there is no exposure."""
    own = [line for line in whole.lines if line.role != "divider" and t.exposure in (None, *term_of(t, line))]
    assert (page.first, page.columns, page.lines) == (whole.first, whole.columns, own)


def cases(t, page, whole):
    copies(t, page, whole)
    page.notes({})


def preview(t, page, whole):
    copies(t, page, whole)
    names = [t.noun(v) for v in adjusters(t)]
    others = " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
    page.notes(
        {
            f"{t.short}, {t.effect}; CI, confidence interval. {t.method}": True,
            f"Crude and adjusted estimates use the same {t.n:,} {t.units}; adjusted ones allow for "
            f"{others if t.exposure else 'all other predictors shown'}.": t.has_crude,
            "Every estimate allows for the offset.": "offset(" in t.formula,
            f"A p beside a heading is the {t.test} test of that term as a whole.": any(
                line.role == "heading" and any(line.cells.values()) for line in page.lines
            ),
            trend_note(t, trended := [v for v in t.trended if t.exposure in (None, v)]): trended,
            "A row that names a condition holds only there, because of an interaction; any crude estimate and counts "
            "are for everyone.": not t.exposure and any(map(t.modifiers, t.predictors)),
        }
    )


def measured(t, s):
    error = np.mean((s.y - s.predicted) ** 2)
    if not t.binary:
        return {"n": len(s.y), "R²": 1 - error / s.y.var()}
    return {"n": len(s.y), "Events": s.y.sum(), "AUC": interval(*auc(t, s)), "Brier score": error}


def performance(t, page):
    found, columns, rows = t.json["validation"], {}, {}
    for which in (which for which in NEW if found[which]):
        columns[NEW[which]] = measured(t, s := scored(t, which)) | calibration(t, s) | errors(t, s)
    if boot := found["bootstrap"]:
        names = {"AUC": "auc", "Brier score": "brier"} if t.binary else {"R²": "r_squared"}
        names["Calibration slope"] = "calibration_slope"
        columns["Development, corrected"] = {label: boot[name] for label, name in names.items()}
    columns["Development, apparent"] = measured(t, scored(t))
    assert page.columns == list(columns), "the sternest comes first"
    for column, cells in columns.items():
        for label, says in cells.items():
            rows.setdefault(label, {})[column] = says
    page.has("Measure", rows)
    intercept = ", and intercept 0" if "Calibration intercept" in rows else ""
    page.notes(
        {
            f"Brackets hold {t.ci}s.": t.binary or set(columns) & set(NEW.values()),
            "Corrected figures allow for optimism, by the bootstrap.": boot,
            f"The ideal calibration slope is 1{intercept}.": "Calibration slope" in rows,
        }
    )
