"""The syntax of ordinal and multinomial models. R's is run where R is installed."""

import shutil

import numpy as np
import pytest
from reader.studies import people, with_gaps
from reader.studies_designs import SURVEY, surveyed
from reader.studies_imputed import stacked
from syntax_reader import built, in_r, programs, written

import logitreport as lr

GRADES = ["none", "mild", "bad", "worst"]
ORDINAL = {"kind": "ordinal", "levels": {"grade": GRADES}}
NOMINAL = {"kind": "multinomial", "reference": {"grade": "mild"}}
STACKED = {"imputed": "Imputation_"}


def graded():
    d = surveyed(people(360, 3))
    return d.assign(grade=np.array(GRADES)[(d["score"].rank(pct=True) * 3.99).astype(int)])


RUN = {
    "ordinal": (" + offset(exposed)", {**ORDINAL, "weights": "n"}),
    "ordinal profile": ("", {**ORDINAL, "ci": "profile", "confidence": 0.9}),
    "ordinal clusters": ("", {**ORDINAL, "cluster": "family", "weights": "n"}),
    "ordinal survey": (" + offset(exposed)", {**ORDINAL, **SURVEY, "subset": "region != 5"}),
    "ordinal stacked": ("", {**ORDINAL, **STACKED}),
    "multinomial": ("", {**NOMINAL, "weights": "n"}),
    "multinomial profile": ("", {**NOMINAL, "ci": "profile", "confidence": 0.9}),
    "multinomial clusters": ("", {**NOMINAL, "cluster": "family", "weights": "n"}),
    "multinomial stacked": ("", {**NOMINAL, **STACKED}),
}


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
@pytest.mark.parametrize("name", RUN)
def test_r_prints_our_estimates_and_limits(name, tmp_path):
    more, options = RUN[name]
    data = with_gaps(graded())
    (stacked(data) if "imputed" in options else data).to_csv(tmp_path / "data.csv", index=False)
    model = lr.fit(f"grade ~ age + smoke{more}", tmp_path / "data.csv", **options)
    ours, ending = model.coefficients(), "\nx <- log(x)"
    columns = ["estimate", "conf_low", "conf_high"]
    if "imputed" in options:
        ending = '\nx <- x[!grepl("|", x$term, fixed = TRUE), c("estimate", "conf.low", "conf.high")]'
    elif "clusters" in name:
        ending, columns = f"\nx <- tail(x, {len(ours)})", ["estimate", "std_error"]
    theirs = in_r(f"{programs(model)['R'].text} -> x{ending}\nwrite.csv(x, 'out.csv', row.names = FALSE)", tmp_path)
    theirs = theirs.sort_values(theirs.columns[0]).to_numpy()
    assert theirs == pytest.approx(ours.sort_values("estimate")[columns].to_numpy(), rel=2e-3, abs=2e-4)


@pytest.mark.parametrize(("options", "order"), [(ORDINAL, GRADES), (NOMINAL, ["mild", "bad", "none", "worst"])])
@pytest.mark.parametrize("language", ["R", "Stata", "SPSS"])
def test_the_outcome_is_numbered_in_our_order(options, order, language):
    data = graded()
    made = built(programs(lr.fit("grade ~ age", data, **options))[language].text, language, data)
    assert made["m_outcome"].tolist() == data["grade"].map(order.index).tolist()


@pytest.mark.parametrize(
    ("more", "options", "language", "words"),
    [
        ("", {**ORDINAL, "weights": "n"}, "Stata", "ologit m_outcome m_age if m_use [fweight = n], level(95) or"),
        (" + offset(dose)", ORDINAL, "Stata", "ologit m_outcome m_age if m_use, offset(m_offset) level(95) or"),
        ("", {**NOMINAL, "cluster": "family"}, "Stata", "m_use, vce(cluster m_group) baseoutcome(0) level(95) rrr"),
        ("", {**NOMINAL, **SURVEY}, "Stata", ": mlogit m_outcome m_age, baseoutcome(0) level(95) rrr"),
        ("", {**ORDINAL, **SURVEY}, "Stata", ": ologit m_outcome m_age, level(95) or"),
        ("", ORDINAL, "SPSS", "PLUM m_outcome WITH m_age /CRITERIA = CIN(95) /LINK = LOGIT"),
        ("", NOMINAL, "SPSS", "NOMREG m_outcome (BASE = FIRST ORDER = ASCENDING) WITH m_age /CRITERIA = CIN(95)"),
        (" + offset(dose)", ORDINAL, "SPSS", "its PLUM takes no offset"),
        ("", {**ORDINAL, "cluster": "family"}, "SPSS", "no cluster-robust errors"),
        (" + offset(dose)", {**ORDINAL, "cluster": "family"}, "R", "leaves the offset out"),
        ("", {**NOMINAL, **SURVEY}, "R", "no multinomial model"),
        ("", {**ORDINAL, **SURVEY, "subset": "grade in ['none', 'bad']"}, "R", "three categories or more"),
    ],
)
def test_each_command_or_the_reason_for_none(more, options, language, words):
    assert words in written(f"grade ~ age{more}", graded(), **options)[language]
