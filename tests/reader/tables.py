"""Reads every table of a report. Here are the captions, and when each table is due; the rest is with its reader."""

import itertools
import re
from functools import cache, partial

import numpy as np

from . import tables_comparison as comparison
from . import tables_described as described
from . import tables_effects as effects
from . import tables_elsewhere as elsewhere
from . import tables_first_page as first_page
from . import tables_missing as missing
from . import tables_model as model
from . import tables_performance as performance
from . import tables_sample as sample
from . import tables_screening as screening
from .outline import aim_of, parts_of
from .tables_page import Page
from .tables_truth import Truth, capital, named_in

READ_ELSEWHERE = ("score", "score risks", "checklist")
READ_ELSEWHERE += ("marker", "marker cutoffs", "marker external", "marker holdout")  # in test_marker.py
UNFINISHED = re.compile(r"\b(nan|inf|none|null)\b", re.IGNORECASE)


def due(t, view="all"):
    """The reader of each numbered table that this study's report must have, by caption."""
    parts = parts_of(t.options, view)
    cutoff, predicts = f"at a cutoff of {performance.cutoff_of(t)}", t.binary and not (t.matched or t.poisson)
    risks, ordinary = t.binary and t.population, not t.binary and not t.clustered
    crude = "crude and adjusted " if t.has_crude else ""
    standardized = "Standardized" if sample.is_standardized(t) else "Estimated"
    tables = [
        (described.caption(t), described.characteristics, t.candidates or not t.binary),
        ("Missing values by variable", sample.missing, t.eligible[[t.outcome, *t.candidates]].isna().any(axis=None)),
        (capital(f"{crude}{t.effect}s for {t.event}"), effects.main, t.terms),
        (capital(f"{t.effect}s for {t.event} within strata"), effects.strata, any(map(t.modifiers, t.predictors))),
        ("Tests of each curve", model.curve_tests, t.curves),
        (
            f"{standardized} {t.risk} of {t.event}",
            sample.risks,
            "risks" in parts and risks and set(sample.focus(t)) & set(t.levels),
        ),
        (
            "Average marginal effects",
            sample.marginal,
            "marginal" in parts and risks and set(sample.focus(t)) - set(t.levels),
        ),
        (f"Coefficients of the model for {t.event}", model.coefficients, True),
        (capital(f"{t.test} test of each term"), model.term_tests, t.terms and not ordinary),
        ("Standard errors with and without clustering", model.clusters, t.clustered),
        ("Steps of backward selection", model.selection, t.options.get("select") == "backward"),
        ("Measures of fit", model.fit_measures, True),
        ("Analysis of variance", model.anova, ordinary),
        (
            "Hosmer-Lemeshow contingency table",
            performance.hosmer_lemeshow,
            predicts and not t.clustered and len(np.unique(performance.scored(t).predicted)) > 2,
        ),
        (f"Classification {cutoff}", performance.classification, predicts and "accuracy" in parts),
        (f"Accuracy {cutoff}", performance.accuracy, predicts and "accuracy" in parts),
        ("Accuracy across cutoffs", performance.cutoffs, predicts and t.terms and "cutoffs" in parts),
        ("Collinearity", model.collinearity, len(t.terms) > 1),
        (f"Linearity of the {t.scale}", model.linearity, t.slopes),
        ("The most influential rows", model.influence, not t.matched),
        (
            "Bootstrap validation",
            performance.bootstrap,
            t.full and t.options.get("bootstrap", not (t.matched or t.poisson)) and "bootstrap" in parts,
        ),
    ]
    for which, where, option in (
        ("holdout", "holdout sample", "holdout"),
        ("external", "external data", "validation_data"),
    ):
        asked = option in t.options
        tables += [
            (f"Performance in the {where}", partial(performance.performance, which=which), asked),
            (
                f"Classification of the {where} {cutoff}",
                partial(performance.classification, which=which),
                asked and t.binary,
            ),
        ]
    for term in (x for x in t.terms if t.ratio and [len(t.levels.get(v, ())) for v in x] == [2, 2]):
        a, b = sorted(term, key=lambda v: v != t.exposure)
        filled = len(t.people.groupby([a, b])) == 4
        caption = f"Joint {t.effect}s for {t.noun(a)} and {t.noun(b)}"
        tables.append((caption, partial(effects.joint, a=a, b=b), filled and "additive" in parts))
    tables += [*screening.due(t, parts), *missing.due(t), *elsewhere.due(t)]
    return {caption: reader for caption, reader, applies in tables if applies}


def read(tables, readers, truth):
    tables = [table for table in tables if table.name not in READ_ELSEWHERE]
    assert sorted(table.caption for table in tables) == sorted(readers)
    for table in tables:
        texts = itertools.chain([table.caption, table.note], table.header, *(row.cells for row in table.rows))
        assert not list(filter(UNFINISHED.search, texts))
        try:
            readers[table.caption](truth, Page(table))
        except Exception as error:
            error.add_note(f"In the table: {table.caption}")
            raise


@cache
def truth_of(study):
    # Which rows a holdout drew is in no output, and is all that is taken from inside the model.
    held_out = study.model._analysis.study.preparation.holdout
    return Truth(study.formula, study.data, study.options, study.json, held_out.dataset.rows if held_out else ())


def read_report(study, view="all"):
    """Beside a manuscript, the first page has a preview of the main table. Otherwise it has the table itself."""
    t, parts, document = truth_of(study), parts_of(study.options, view), study.report(view).document
    numbered = {table.name: table for table in document.tables if table.number}
    read([table for table in document.tables if table.number], due(t, view), t)
    opening = [block for block in document.sections[0].blocks if block in document.tables]
    previews = dict(first_page.due(t, numbered, aim_of(t.options), parts))
    read([table for table in document.tables if not table.number], previews, t)
    assert [table for table in opening if table.number] == (
        [numbered["effects"]] if t.terms and "alone" in parts else []
    )
    assert all(table.number or table in opening for table in document.tables)


def read_comparison(report, studies):
    """Models of one sample are fitted to the rows that are complete for all of them."""
    json, truths = report.to_dict(), {}
    for place, (study, own) in enumerate(zip(studies, json["models"], strict=True), 1):
        peers = [other for other in studies if other.options.get("subset") == study.options.get("subset")]
        complete = study.data[list({v for other in peers for v in named_in(other.formula)})].notna().all(axis=1)
        data = study.data.assign(y=study.data["y"].where(complete), score=study.data["score"].where(complete))
        truths[f"Model {place}"] = Truth(study.formula, data, study.options, own)
    t = truths["Model 1"]
    readers = {capital(f"{t.effect}s for {t.event} in each model"): comparison.side_by_side}
    if any(comparison.nested_pairs(truths)):
        readers[capital(f"{t.test} tests of nested models")] = partial(comparison.nested_tests, records=json["tests"])
    read([b for b in report.document.sections[0].blocks if b in report.document.tables], readers, truths)
