"""Stacked imputations are not more patients."""

import re

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from support import estimates, finding, near, refusal, simulated

import logitreport as lr

WHOLE = simulated(80)[["y", "x", "z"]]
ORIGINAL = WHOLE.assign(z=WHOLE["z"].mask(WHOLE.index < 10))


def stack(number, row=None, first=0):
    copies = [ORIGINAL, *(ORIGINAL.fillna({"z": m / 10}) for m in (1, 2, 3))]
    frame = pd.concat([copy.assign(**{number: m}) for m, copy in enumerate(copies)][first:])
    return (frame.assign(**{row: frame.index + 1}) if row else frame).reset_index(drop=True)


def assert_advice_gives_the_original(data):
    (condition,) = re.findall(r'subset="(.*?)"', refusal("y ~ x + z", data))
    assert estimates(lr.fit("y ~ .", data, subset=condition)) == near(estimates(lr.fit("y ~ x + z", ORIGINAL)))


@pytest.mark.parametrize(
    ("number", "row"),
    [("Imputation_", None), ("_mi_m", "_mi_id"), ("_mj", "_mi"), (".imp", ".id"), ("X_mi_m", None), ("imp", None)],
)
def test_each_layout_is_refused_with_advice_that_works(number, row):
    assert f"numbered by '{number}'" in refusal("y ~ x", stack(number, row))
    assert_advice_gives_the_original(stack(number, row))


def test_an_spss_file_with_a_labelled_number(tmp_path):
    labels = {"Imputation_": {0: "Original data", 1: "1", 2: "2", 3: "3"}}
    pyreadstat.write_sav(stack("Imputation_"), tmp_path / "a.sav", variable_value_labels=labels)
    assert lr.fit("y ~ x + z", tmp_path / "a.sav").report().to_dict()["imputation"]["imputations"] == 3
    original = lr.fit("y ~ x + z", tmp_path / "a.sav", subset="Imputation_ == 0")
    assert original.coefficients().equals(lr.fit("y ~ x + z", ORIGINAL).coefficients())
    assert_advice_gives_the_original(pd.read_spss(tmp_path / "a.sav"))


def test_statas_mlong_and_wide(tmp_path):
    long = stack("_mi_m", "_mi_id").query("_mi_m == 0 or _mi_id <= 10")
    pyreadstat.write_dta(long.assign(_mi_miss=long["z"].isna() * 1), tmp_path / "a.dta")
    assert_advice_gives_the_original(tmp_path / "a.dta")
    wide = ORIGINAL.assign(_mi_miss=ORIGINAL["z"].isna() * 1, _1_z=WHOLE["z"], _2_z=ORIGINAL["z"].fillna(0))
    assert list(lr.fit("y ~ .", wide).effects()["term"]) == ["x", "z"]


def test_without_the_original_rows_no_subset_is_advised():
    data = stack("_Imputation_", first=1)
    assert "subset" not in refusal("y ~ x", data)
    assert "stacked" in refusal("y ~ x", data, subset="_Imputation_ < 3")
    assert finding(lr.fit("y ~ x + z", data, subset="_Imputation_ == 1"), "single-imputation")


def test_validation_is_refused_but_every_row_is_scored():
    model, data = lr.fit("y ~ x", WHOLE), stack(".imp", ".id")
    with pytest.raises(lr.InputError, match="stacked"):
        model.validate(data)
    assert "stacked" in refusal("y ~ x", WHOLE, validation_data=data)
    assert len(model.predict(data)) == len(data)


def test_an_implant_number_or_a_flag_is_an_ordinary_column():
    data = WHOLE.assign(imp=np.tile([1, 2], 40), imputed=(WHOLE.index < 10) * 1)
    assert {"imp", "imputed"} <= set(lr.fit("y ~ .", data).effects()["term"])
