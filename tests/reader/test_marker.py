"""Every sentence and cell about a marker's cutoffs, against the JSON."""

import pytest

from .sentences import gaps, iff, same
from .sentences_study import Reading, fields
from .studies import LABELS, Study, people
from .test_sentences import read

OPTIONS = {
    "plain": {},
    "required": {"required_sensitivity": 0.9, "holdout": 0.3, "confidence": 0.9},
    "case-control": {"design": "case-control", "bootstrap": 20},
    "clusters": {"cluster": "family", "required_sensitivity": 0.8},
}
MEASURES = {
    "Sensitivity": "sensitivity",
    "Specificity": "specificity",
    "Positive predictive value": "ppv",
    "Negative predictive value": "npv",
    "Positive likelihood ratio": "lr_positive",
    "Negative likelihood ratio": "lr_negative",
}
COUNTS = {"Events": ("true_positive", "false_negative"), "Non-events": ("false_positive", "true_negative")}


@pytest.fixture(scope="module", params=OPTIONS)
def study(request):
    return Study("y ~ age", people(360, 1), {"labels": LABELS, **OPTIONS[request.param]})


def assert_cell(text, row, label):
    name = MEASURES[label]
    estimate, low, high = gaps("# (# to #)", text)
    sign = "%" if estimate.endswith("%") else ""
    same(estimate, row[name], low + sign, row[f"{name}_low"], high + sign, row[f"{name}_high"])


def test_sentences(study):
    r = read(Reading(study, "all"))
    assert r.j.marker
    assert not [fault for fault in r.faults if "cutoff" in fault or "Youden" in fault]


def test_cells(study):
    marker, tables = fields(study.json).marker, {table.name: table for table in study.report().document.tables}
    for name, due in (("marker", marker.chosen), ("marker holdout", marker.new_data)):
        iff(name in tables, due)
        rows = iter(due or ())
        for line in tables[name].rows if due else ():
            label, estimate, *corrected = line.cells
            if line.role == "divider":
                row = next(rows)
                assert f": {row.cutoff:g} " in label
                iff("Youden" in label, row.rule == "youden")
            elif label.endswith(" classed as positive"):
                hit, miss = (row[key] for key in COUNTS[label.split()[0]])
                assert estimate == f"{hit}/{hit + miss}"
            else:
                assert_cell(estimate, row, label)
                same(*((corrected[0], row[f"{MEASURES[label]}_corrected"]) if name == "marker" else ()))
        assert next(rows, None) is None
    others = tables["marker cutoffs"]
    for line, row in zip(others.rows, marker.others, strict=True):
        assert line.cells[0] == f"{row.cutoff:g} or {'more' if marker.direction == 'higher' else 'less'}"
        for label, text in zip(others.header[1:], line.cells[1:], strict=True):
            assert_cell(text, row, label)
    iff("Positive predictive value" in others.header, "design" not in study.options)
    iff(marker.chosen[0].ppv_corrected, "design" not in study.options)
    iff("widened for clustering" in others.note, "cluster" in study.options)
