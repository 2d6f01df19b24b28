import re

import numpy as np
import pytest
from support import ROOT, data_file, finding, simulated

import logitreport as lr


@pytest.mark.parametrize("seed", range(4))
def test_large_sound_data_gets_nothing_above_a_note(seed):
    model = lr.fit("y ~ x + z + group", simulated(30_000, seed))
    assert {each.severity for each in model.findings} == {"note"}
    assert finding(model, "hosmer-lemeshow-large-sample")


@pytest.mark.parametrize(
    ("terms", "severity"),
    [
        ("lwt + race + smoke + ht", None),
        ("lwt + race + smoke + ht + ui", "warning"),
        ("lwt * race * smoke + ht", "serious"),
    ],
)
def test_few_events(births, terms, severity):
    found = finding(lr.fit(f"low ~ {terms}", births), "few-events")
    assert (found and found.severity) == severity
    assert not found or "Corrected for overfitting, the AUC is" in found.message


def test_nonlinearity_suggests_a_formula_that_mends_it():
    data = simulated(2000, extra=lambda d: 0.6 * d["x"] ** 2)
    model = lr.fit("y ~ x * group + z", data)
    found = finding(model, "nonlinearity")
    assert (found.severity, found.variables) == ("warning", ("x",))
    assert finding(model, "poor-calibration")
    assert not finding(lr.fit(found.advice.split(": ", 1)[1], data), "nonlinearity")


def test_collinearity():
    data = simulated(500).assign(twin=lambda d: d["x"] + d["z"] / 10)
    assert finding(lr.fit("y ~ x + twin + group", data), "collinearity").variables == ("x", "twin")
    assert not finding(lr.fit("y ~ far * group + I(far^2)", data.assign(far=data["x"] + 50)), "collinearity")


def test_an_influential_row_is_named_as_in_the_file(tmp_path):
    data = simulated(300)
    data.loc[41, ["x", "y"]] = 15, 0
    data.to_csv(tmp_path / "data.csv", index=False)
    assert "Row 43 " in finding(lr.fit("y ~ x", tmp_path / "data.csv"), "influential-rows").message


def test_sparse_cells(births):
    found = finding(lr.fit("low ~ I(ptl > 1)", births), "sparse-cells")
    assert ": 2 events and 4 non-events when ptl is above 1." in found.message


def test_category_codes(births):
    coded = births.assign(race=births["race"].map({"white": 1, "black": 2, "other": 3}))
    assert "C(race)" in finding(lr.fit("low ~ race", coded), "category-codes").advice
    assert not finding(lr.fit("low ~ C(race) + ptl + ui", coded), "category-codes")


def test_clusters(visits):
    assert "cluster='patient'" in finding(lr.fit("outcome ~ treat", visits), "repeated-identifier").advice
    assert not finding(lr.fit("outcome ~ treat", visits[visits["visit"] == 1]), "repeated-identifier")
    assert not finding(lr.fit("outcome ~ treat", visits, cluster="patient"), "few-clusters")
    assert finding(lr.fit("outcome ~ treat", visits[:80], cluster="patient"), "few-clusters").severity == "warning"


def test_missing_data():
    found = finding(lr.fit("death ~ age + creatinine", data_file("flchain.csv")), "missing-data")
    assert (found.severity, found.variables) == ("warning", ("creatinine",))
    assert "1,350 of 7,874" in found.message


def test_residuals():
    data = simulated(600).assign(fan=lambda d: d["z"] * np.exp(d["x"] / 2), skew=lambda d: np.exp(d["z"]))
    assert finding(lr.fit("fan ~ x", data, kind="linear"), "unequal-variance").severity == "warning"
    assert finding(lr.fit("skew ~ x", data, kind="linear"), "skewed-residuals")
    assert not lr.fit("z ~ x", data, kind="linear").findings


def test_extrapolation(births):
    assert "14 to 45" in finding(lr.fit("low ~ rcs(age, 3)", births, at={"age": 70}), "extrapolation").message


def test_every_code_is_in_the_docs():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "src/logitreport").rglob("*.py"))
    documented = re.findall(r"^\| `([a-z-]+)`", (ROOT / "docs/findings.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert set(re.findall(r'(?:(?:Finding|_warning)\(\s*|code=)"([a-z-]+)"', source)) == set(documented)
