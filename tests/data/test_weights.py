"""Weights multiply the sample size only where they count people."""

import struct

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from support import data_file, estimates, near, refusal, simulated

import logitreport as lr


def weighted_by_last_column(frame, path):
    pyreadstat.write_sav(frame, path)
    content = bytearray(path.read_bytes())
    content[76:80] = struct.pack("<i", struct.unpack_from("<i", content, 68)[0])
    path.write_bytes(content)
    return path


def people(model):
    return model.effects()["n"].max()


@pytest.fixture
def survey():
    return simulated(120)[["y", "x"]].assign(w=np.random.default_rng(1).integers(500, 9000, 120))


def test_weight_by_on_individuals_is_asked_about(tmp_path, survey):
    path = weighted_by_last_column(survey, tmp_path / "a.sav")
    message = refusal("y ~ x", path)
    assert all(
        part in message for part in ("WEIGHT BY w ", "weighting='counts'", "weighting='none'", "survey_weights='w'")
    )
    assert people(lr.fit("y ~ x", path, weighting="counts")) == survey["w"].sum()
    assert estimates(lr.fit("y ~ .", path, weighting="none")) == near(estimates(lr.fit("y ~ x", survey)))


def test_small_and_fractional_weights_by_are_asked_about(tmp_path, survey):
    assert "WEIGHT BY" in refusal("y ~ x", weighted_by_last_column(survey.assign(w=[1, 2] * 60), tmp_path / "a.sav"))
    path = weighted_by_last_column(survey.assign(w=survey["w"] / 5000), tmp_path / "b.sav")
    for options in ({}, {"weighting": "counts"}):
        assert "cannot be a count" in refusal("y ~ x", path, **options)
    assert people(lr.fit("y ~ x", path, weighting="none")) == 120


def test_a_table_of_large_counts_passes_whatever_its_column_is_called(tmp_path):
    table = pd.MultiIndex.from_product([range(20, 80), [0, 1]], names=["x", "y"]).to_frame(index=False)
    table["weight"] = np.random.default_rng(0).integers(500, 9000, len(table))
    assert people(lr.fit("y ~ x", table, weights="weight")) == table["weight"].sum()
    assert people(lr.fit("y ~ x", weighted_by_last_column(table, tmp_path / "a.sav"))) == table["weight"].sum()
    titanic = pd.read_csv(data_file("titanic_counts.csv")).rename(columns={"Freq": "w"}).query("w > 0")
    assert "WEIGHT BY" in str(lr.fit("Survived ~ Sex", weighted_by_last_column(titanic, tmp_path / "b.sav")).report())


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("w", {}),
        ("w", {"x": [0, 1] * 60}),
        ("weight", {"w": [400, 900, 2500] * 40}),
        ("svy_wt", {"w": [1, 2, 3] * 40}),
        ("WTMEC2YR", {"w": [1, 2, 3] * 40}),
    ],
)
def test_rounded_survey_weights_are_asked_about(survey, name, change):
    data = survey.assign(**change).rename(columns={"w": name})
    assert f"'{name}' looks like survey weights" in refusal("y ~ x", data, weights=name)
    assert lr.fit("y ~ x", data, weights=name, weighting="counts").report(bootstrap=0).to_dict()["sample"]["n"] == sum(
        data[name]
    )


def test_small_counts_pass_unasked(survey):
    assert people(lr.fit("y ~ x", survey.assign(weight=[1, 2, 3] * 40), weights="weight")) == 240


def test_weighting_needs_something_to_apply_to(survey):
    for choice in ("counts", "none"):
        assert "'weighting' has no effect" in refusal("y ~ x", survey, weighting=choice)
    assert "cannot be combined" in refusal("y ~ x", survey, weights="w", weighting="none")
    with pytest.raises(lr.InputError, match="'weighting' has no effect"):
        lr.fit("y ~ x", survey).validate(survey, weighting="none")


def test_validation_data_get_the_same_rule(tmp_path, survey):
    path, model = weighted_by_last_column(survey, tmp_path / "a.sav"), lr.fit("y ~ x", survey)
    with pytest.raises(lr.InputError, match="WEIGHT BY w "):
        model.validate(path)
    with pytest.raises(lr.InputError, match="looks like survey weights"):
        model.validate(survey, weights="w")
    assert model.validate(path, weighting="none").n == 120
    assert "WEIGHT BY w " in refusal("y ~ x", survey, validation_data=path)
    for fitted, other in ((survey, path), (path, survey)):
        assert people(lr.fit("y ~ x", fitted, validation_data=other, weighting="none")) == 120
