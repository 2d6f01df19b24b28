"""What surrounds a table is left out, and no patient is."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from support import FORMULA, assert_clean, data_file, finding, refusal

import logitreport as lr
from logitreport.data.read import read
from logitreport.options import DEFAULTS

DATA = pd.read_csv(data_file("birthwt.csv"))[["low", "age", "weight_kg", "race", "smoke"]]
DATA.insert(0, "id", range(1, len(DATA) + 1))
NAMES, ROWS = list(DATA), DATA.to_numpy().tolist()
QUESTIONS = ["Response ID", "Was the baby small?", "Your age?", "Weight", "Race", "Do you smoke?"]


@pytest.fixture(params=["csv", "semicolons", "xlsx"])
def saved(request, tmp_path):
    def save(rows):
        if request.param == "xlsx":
            with xlsxwriter.Workbook(path := tmp_path / "data.xlsx") as book:
                sheet = book.add_worksheet()
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
            return path
        european = request.param == "semicolons"
        cells = [[str(c).replace(".", ",") if european and isinstance(c, float) else c for c in row] for row in rows]
        csv.writer(text := io.StringIO(), delimiter=";" if european else ",").writerows(cells)
        (path := tmp_path / "data.csv").write_bytes(text.getvalue().encode())
        return path

    return save


def summary(statistic, label="", place=0):
    row = ["", *(round(float(DATA[name].agg(statistic)), 2) for name in NAMES[1:4]), "", ""]
    row[place] = label
    return row


@pytest.mark.parametrize(
    ("headings", "footer"),
    [
        ([["", "0/1", "years", "kg", "", ""]], []),
        ([["-", "-", "(y)", "-", "-", "-"]], []),
        ([QUESTIONS], []),
        ([QUESTIONS, [f'{{"ImportId":"QID{i}"}}' for i in range(6)]], []),
        ([["", "Response", "Open-Ended Response", "Open-Ended Response", "Response", "Response"]], []),
        ([], [["Weights were taken at the last visit"]]),
        ([], [[], ["Note: ages", 18, 19, 20, "a", "b", "c", "d"], ["Exported", "2026-01-05"], [1, "low"]]),
        ([], [["", "", "", "* measured twice"]]),
        ([], [summary("mean", "Mean"), summary("std", "SD"), summary("min", "Min"), summary("max", "Max")]),
        ([], [summary("min", "Min", 4), summary("median", "Median", 4), summary("count", "N", 4)]),
        ([], [[], summary("sum", "All", 5), [], ["Source: the clinic"]]),
        ([], [summary("mean"), summary("std")]),
        ([], [summary("sum")]),
        ([], [[], ["Summary"], summary("mean", "Mean"), summary("skew", "Skewness")]),
    ],
)
def test_what_surrounds_the_table_is_skipped_with_a_finding(saved, headings, footer):
    model = assert_clean(saved([NAMES, *headings, *ROWS, *footer]))
    assert finding(model, "skipped-cells")
    assert not finding(model, "missing-data")


@pytest.mark.parametrize(
    "patient",
    [
        [190, 1, 45, 113.4, "Max", "no"],
        [190, 0, 23, 58.9, "N", "yes"],
        [190, 1, 30, 60, "Total", "no"],
        ["", 0, 23, 58.88, "white", ""],
        [190, "", "", "", "", ""],
        ["12a", 1, 30, 60, "white", "no"],
        ["", "unknown", "refused", "<50", "", ""],
        ["new", "a", "b", "c", "white", "no"],
    ],
)
def test_a_patient_is_never_taken_for_a_heading_or_summary(saved, patient):
    for rows in ([patient, *ROWS], [*ROWS, patient]):
        assert len(read(saved([NAMES, *rows]), DEFAULTS).rows) == 190


def test_no_row_of_a_plain_table_is_skipped(tmp_path):
    rng = np.random.default_rng(13)
    for _ in range(150):
        size = rng.integers(3, 60)
        kinds = {
            "y": rng.integers(0, 2, size),
            "age": rng.integers(20, 30, size),
            "crp": rng.lognormal(0, 1.5, size).round(rng.integers(3)),
            "jaw": rng.choice(["Max", "Mand", "N", "Total", "All"], size),
            "visits": rng.poisson(1, size),
        }
        frame = pd.DataFrame(kinds)[rng.choice(list(kinds), rng.integers(2, 6), replace=False)]
        frame = frame.mask(rng.random(frame.shape) < 0.05).dropna(how="all")
        frame.to_csv(tmp_path / "data.csv", index=False)
        assert len(read(tmp_path / "data.csv", DEFAULTS).rows) == len(frame), frame


@pytest.mark.parametrize(
    "footer",
    [[["Mean", 0.9, 31.5, 12.25, "", ""]], [[], ["race", "n", "mean age"], ["white", 96, 24.3], [2, 26, 21.5]]],
)
def test_a_doubtful_end_is_refused_until_table_tells(saved, footer):
    path = saved([NAMES, *ROWS, *footer])
    assert "table='1:190'" in refusal(FORMULA, path)
    assert_clean(path, table="1:190")


@pytest.mark.parametrize("table", ["C3:H192", "c3:h", "$C$3:H192"])
def test_a_table_beside_another(saved, table):
    rows = [["age", "", *NAMES, "", "age"], *([1, "", *row, "", 2] for row in ROWS)]
    path = saved([list("abcdefghij"), [1] * 10, *rows])
    assert_clean(path, table=table)
    assert float(read(path, DEFAULTS.changed(table=table)).as_typed(2).iloc[0]) == DATA["age"][0]


@pytest.mark.parametrize("table", ["A", "F3:A9", "9:3", "0:5", "everything", "900"])
def test_a_range_that_is_none_is_refused(saved, table):
    assert "'table'" in refusal(FORMULA, saved([NAMES, *ROWS]), table=table)


def test_table_is_refused_for_other_data():
    assert "'table' is for" in refusal(FORMULA, DATA, table="A1")


@pytest.mark.parametrize(
    ("separator", "quoting"), [(" ", csv.QUOTE_NONNUMERIC), (",", csv.QUOTE_NONNUMERIC), ("\t", 0)]
)
def test_row_names_from_r(tmp_path, separator, quoting):
    frame = DATA.set_index(DATA["id"].astype(str)).drop(columns="id")
    frame.to_csv(path := tmp_path / "data.txt", sep=separator, quoting=quoting, index_label=False)
    assert "row name" in finding(assert_clean(path), "skipped-cells").message
    assert list(read(path, DEFAULTS).as_typed(5)) == list(DATA["smoke"])
    frame.to_csv(path, sep=separator, quoting=quoting, index_label="")
    assert len(lr.fit("low ~ .", path).coefficients()) == 6


@pytest.mark.parametrize("rows", [(9, 49), (9, 10), (9,)])
def test_ditto_marks_swallow_no_rows(tmp_path, rows):
    def saved(first):
        notes = [first, *('"' if row in rows else "ok" for row in range(1, 189))]
        DATA.assign(note=notes).to_csv(
            tmp_path / "data.tsv", sep="\t", index=False, quoting=csv.QUOTE_NONE, quotechar="'"
        )
        return tmp_path / "data.tsv"

    assert_clean(saved("ok"))
    assert "quote" in refusal(FORMULA, saved('"seen"'))


def test_a_comment_may_run_over_several_lines(tmp_path):
    DATA.assign(note=["pain,\nswelling, fever\n", "\nlate", *["ok"] * 187]).to_csv(tmp_path / "data.csv", index=False)
    assert_clean(tmp_path / "data.csv")


def test_points_beside_decimal_commas_are_not_guessed(tmp_path):
    rows = [f"{i % 2}\t{60 + i},25\t{1 + i % 3}.{101 + 7 * i}" for i in range(40)]
    (path := tmp_path / "data.txt").write_text("\n".join(["y\tkg\tgrams", *rows]))
    assert "'1.101' could have a decimal mark or a thousands separator" in refusal("y ~ grams", path)
    grams = [1000 * (1 + i % 3) + 101 + 7 * i for i in range(40)]
    slope = lr.fit("kg ~ grams", path, kind="linear", decimal=",").coefficients()["estimate"].iloc[1]
    assert slope == pytest.approx(np.polyfit(grams, np.arange(40), 1)[0])


def test_a_doubtful_reading_of_validation_data_is_a_finding(tmp_path):
    (path := tmp_path / "other.csv").write_bytes(
        f"{DATA.to_csv(index=False)}\nNote: weights are in kilograms\n".encode()
    )
    model = lr.fit("low ~ age", DATA, validation_data=path, bootstrap=0)
    assert "In the external data: Row 192 was skipped as notes" in finding(model, "skipped-cells").message
    assert [doubt.code for doubt in model.validate(path).doubts] == ["skipped-cells"]
