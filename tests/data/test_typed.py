import numpy as np
import pandas as pd
import pytest
from support import FORMULA, assert_clean, data_file, estimates, near, refusal

import logitreport as lr


@pytest.mark.parametrize(
    "convert",
    [
        lambda d: d.convert_dtypes(),
        lambda d: d.convert_dtypes(dtype_backend="pyarrow"),
        lambda d: d.astype(object),
        lambda d: d.astype(str),
        lambda d: d.astype({"age": "int8", "weight_kg": "float32", "low": bool}),
        lambda d: d.astype({"race": "category", "smoke": "category", "low": "category"}),
        lambda d: d.astype({"low": "boolean", "age": pd.SparseDtype(int)}),
        lambda d: d.set_axis([7] * len(d)),
        lambda d: d.set_index(["ptl", "ht"]),
        lambda d: d.rename(columns={"age": " age "}).assign(extra=[[1]] * len(d)),
    ],
)
def test_any_dataframe_works_and_is_left_alone(births, convert):
    data = convert(births)
    before = data.copy(deep=True)
    assert_clean(data).report(bootstrap=0).to_dict()
    pd.testing.assert_frame_equal(data, before)


@pytest.mark.parametrize("mark", ["", " ", "NA", ".", "#N/A", "n/a", "NaN", "#DIV/0!", None, pd.NA])
def test_marks_for_missing(births, mark):
    typed = births.astype(object)
    typed.loc[3, "age"] = typed.loc[5, "race"] = mark
    assert estimates(lr.fit(FORMULA, typed)) == near(estimates(lr.fit(FORMULA, births.drop([3, 5]))))


def levels(values, **options):
    return lr.columns(pd.DataFrame({"x": values}), **options)["levels"].item()


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["yes", "YES ", "yes", "No"], ("No", "yes")),
        (["non smoker", "nonsmoker", "Non smoker", "nonsmoker"], ("nonsmoker",)),
        (["caf\u00e9", "cafe\u0301", "tea"], ("café", "tea")),
        (["AA", "Aa", "aa", "unknown"], ("AA", "Aa", "aa", "unknown")),
        (["AA", "aa"], ("AA", "aa")),
        (["AG", "GG", "GG", "gg"], ("AG", "GG")),
        (["I", "II", "II", "ii"], ("I", "II")),
        (["None", "-", "+", "Na"], ("+", "-", "Na", "None")),
        (["inf", "inf", "sup"], ("inf", "sup")),
        (["b", "C", "a"], ("a", "b", "C")),
        (pd.Categorical(["low", "Low", "high"], ["low", "Low", "unused", "high"]), ("low", "Low", "high")),
    ],
)
def test_levels(values, expected):
    assert levels(values) == expected


def test_a_declared_category_can_be_missing():
    assert levels(["yes", "no", "Unknown"], missing={"x": ["unknown"]}) == ("no", "yes")
    assert levels(pd.Categorical([1, 2, 9]), missing={"x": 9}) == ("1", "2")


@pytest.mark.parametrize(
    ("column", "words"),
    [
        (pd.date_range("2020-01-01", periods=189), "dates"),
        (pd.date_range("2020-01-01", periods=189).strftime("%d/%m/%Y"), "dates"),
        (np.resize(["2020-01-01", "2021-06-30"], 189), "dates"),
        (pd.to_timedelta(np.arange(189), "D"), "dates"),
        ([f"P{i}x" for i in range(189)], "identifier"),
        ([f"{i} kg" for i in range(189)], "'0 kg'"),
        ([*["<0.1"] * 150, *range(39)], "'<0.1'"),
        (["one"] * 189, "constant"),
        ([3] * 189, "constant"),
        ([np.inf, *range(188)], "infinite"),
        ([None] * 189, "No row is left"),
        ([[1]] * 189, "lists"),
    ],
)
def test_unusable_predictors(births, column, words):
    message = refusal("low ~ x", births.assign(x=column))
    assert words in message
    assert "x" in message


def test_a_numbered_identifier_is_refused_under_a_dot(births):
    data = births[["low", "age"]].assign(patient_id=range(189))
    assert ". - patient_id" in refusal("low ~ .", data)
    assert list(lr.fit("low ~ . - patient_id", data).coefficients()["term"]) == ["Intercept", "age"]


def test_bands_are_categories_and_other_text_among_numbers_must_be_asked_for(births):
    data = births.assign(visits=births["ftv"].map(lambda n: "2+" if n > 1 else str(n)))
    assert list(lr.fit("low ~ visits", data).coefficients()["level"][1:]) == ["1", "2+"]
    data["visits"] = data["visits"].replace("2+", "many")
    assert "C(visits)" in refusal("low ~ visits", data)
    assert list(lr.fit("low ~ C(visits)", data).coefficients()["level"][1:]) == ["1", "many"]


def test_changing_the_dataframe_afterwards_leaves_the_model_alone(births):
    model, mean = lr.fit("low ~ weight_kg", births), births["weight_kg"].mean()
    births.loc[:, "weight_kg"] = 0.0
    assert model.describe()["mean"].iloc[0] == near(mean)


def test_long_cluster_numbers_stay_apart(visits):
    model = lr.fit("outcome ~ treat", visits.assign(patient=visits["patient"] + 10**17), cluster="patient")
    assert model.groups().count == 111


def test_the_report_says_what_was_done():
    text = " ".join(str(lr.report(FORMULA, data_file("untidy_labels.csv"), missing={"age": [45]}, bootstrap=0)).split())
    assert "'YES' as 'yes'" in text
    assert "age: 45 was taken as missing" in text
