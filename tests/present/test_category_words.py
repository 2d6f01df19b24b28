"""Sentences of ordinal and multinomial reports that no seeded study of the reader has."""

import numpy as np
import pandas as pd
import pytest

import logitreport as lr
from logitreport.document import Paragraph
from logitreport.present.build import context_for
from logitreport.present.sections.flow import flow_of

GRADES = ["slight", "marked", "grave"]
DATA = pd.DataFrame({"grade": np.repeat(GRADES * 2, [30, 20, 10, 10, 20, 30]), "sex": np.repeat(["f", "m"], 60)})
ORDINAL = {"kind": "ordinal", "levels": {"grade": GRADES}}


def text(model, section):
    return " ".join(b.text for b in model.report(sections=[section]).document.blocks() if isinstance(b, Paragraph))


def test_a_reversed_order_is_not_quoted_as_the_same_outcome():
    reversed_order = {"Reversed": {"levels": {"grade": GRADES[::-1]}}}
    told = text(lr.fit("grade ~ sex", DATA, exposure="sex", sensitivity=reversed_order, **ORDINAL), "manuscript")
    assert "We made one sensitivity analysis" in told
    assert "for “Reversed”" not in told


@pytest.mark.parametrize(
    ("label", "named"), [("How bad is it?", "“How bad is it?”"), ("Outcome", "“Outcome”"), ("Pain (mm)", "pain (mm)")]
)
def test_the_outcome_is_named_so_that_the_sentence_reads(label, named):
    model = lr.fit("grade ~ sex", DATA, labels={"grade": label}, **ORDINAL)
    assert f"The outcome is {named}, from lowest to highest: “slight” in 40 (33.3%)" in text(model, "summary")


@pytest.mark.parametrize(
    ("options", "due"),
    [
        (ORDINAL, "from lowest to highest: slight, marked, grave"),
        ({"kind": "multinomial", "reference": {"grade": "marked"}}, "rather than the base, “marked”"),
    ],
)
def test_a_loaded_model_states_its_order_or_its_base(options, due, tmp_path):
    lr.fit("grade ~ sex", DATA, **options).save(tmp_path / "model.json")
    assert due in " ".join(str(lr.load(tmp_path / "model.json")).split())


def test_a_saturated_model_claims_no_test_of_fit():
    sizes = [30, 20, 10, 10, 20, 30, 15, 35, 10]
    data = pd.DataFrame({"grade": np.repeat(GRADES * 3, sizes), "site": np.repeat(["a", "b", "c"], 60)})
    assert "Fagerland" not in text(lr.fit("grade ~ site", data, kind="multinomial"), "manuscript")


def test_the_flow_counts_each_category_at_each_level_of_the_exposure():
    flow = flow_of(context_for(lr.fit("grade ~ sex", DATA, exposure="sex", **ORDINAL)._analysis))
    assert flow.groups[1][-3:] == ("• slight: 10 (16.7%)", "• marked: 20 (33.3%)", "• grave: 30 (50.0%)")


def test_a_table_in_several_parts_is_not_cited_by_its_first_alone():
    data = pd.DataFrame(
        {"kind": np.repeat(list("abcdef") * 2, np.arange(10, 22)), "sex": np.repeat(["f", "m"], [75, 111])}
    )
    document = lr.report("kind ~ sex", data, kind="multinomial", exposure="sex").document
    first, _ = (table.number for table in document.tables if table.name == "effects")
    assert any(f"shown in {first} onwards" in block.text for block in document.blocks() if isinstance(block, Paragraph))
