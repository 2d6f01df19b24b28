import csv
import doctest
import json
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from support import FORMULA, data_file, near

import logitreport as lr
from logitreport.api import progress
from logitreport.cli import main
from logitreport.render import pdf

BIRTHS = str(data_file("birthwt.csv"))


def command(*words, **more):
    return subprocess.run(
        [sys.executable, "-m", "logitreport", *map(str, words)], capture_output=True, encoding="utf-8", **more
    )


def test_without_output_it_prints_the_table_and_findings():
    run = command("fit", "low ~ smoke", "-", input=data_file("birthwt.csv").read_text(encoding="utf-8"))
    assert (run.returncode, run.stderr) == (0, "")
    assert "2.02 (1.08 to 3.78)" in run.stdout
    assert "[common-outcome]" in run.stdout


def test_a_refusal_has_no_traceback():
    run = command("fit", "low ~ aeg", BIRTHS)
    assert (run.returncode, run.stdout) == (2, "")
    assert run.stderr == "logitreport: The data has no column 'aeg'. Did you mean 'age'?\n"


def test_help_loads_no_heavy_library():
    code = (
        "import sys; from logitreport.cli import parser; parser(); sys.exit(bool({'numpy', 'pandas'} & "
        "set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_options_are_those_of_python(tmp_path):
    words = (
        "--per age=10 --reference race=white --missing age=14,15 --confidence 0.9 --bootstrap 10 --at weight_kg=50,60"
    )
    assert (
        main(
            [
                "fit",
                f"{FORMULA} * weight_kg",
                BIRTHS,
                *words.split(),
                "-o",
                str(tmp_path / "r.json"),
                "--figures",
                str(tmp_path / "f"),
            ]
        )
        == 0
    )
    options = {
        "per": {"age": 10},
        "reference": {"race": "white"},
        "missing": {"age": [14, 15]},
        "at": {"weight_kg": [50, 60]},
    }
    expected = lr.report(f"{FORMULA} * weight_kg", BIRTHS, confidence=0.9, bootstrap=10, **options).to_dict()
    written = json.loads((tmp_path / "r.json").read_text(encoding="utf-8"))
    assert {**written, "made_with": None} == {**expected, "made_with": None}
    assert len(list(tmp_path.glob("f/figure-*-forest.png"))) == 1


def test_a_failed_run_damages_no_file(tmp_path, monkeypatch, capsys):
    paths = [tmp_path / name for name in ("r.html", "r.pdf")]
    for path in paths:
        path.write_text("earlier")

    def failing(*_):
        raise lr.InputError("no font")

    monkeypatch.setattr(pdf.fonts, "require", failing)
    assert main(["fit", "low ~ age", BIRTHS, "-o", str(paths[0]), "-o", str(paths[1])]) == 2
    assert {path: path.read_text(encoding="utf-8") for path in tmp_path.iterdir()} == dict.fromkeys(paths, "earlier")


@pytest.mark.parametrize(
    ("name", "words"), [("r.txt", ".html"), ("none/r.html", "folder"), ("data.xlsx", "would be lost")]
)
def test_a_bad_output_is_refused(tmp_path, capsys, name, words):
    data = shutil.copy(data_file("title_rows.xlsx"), tmp_path / "data.xlsx")
    assert main(["fit", "low ~ age", str(data), "-o", str(tmp_path / name)]) == 2
    assert words in capsys.readouterr().err
    with pytest.raises(lr.InputError):
        lr.report("low ~ age", data).save(tmp_path / name)
    assert data.read_bytes() == data_file("title_rows.xlsx").read_bytes()


def test_predict_keeps_every_row_and_cell_and_disarms_formulas(tmp_path):
    model, new, scored = (str(tmp_path / name) for name in ("model.json", "new.csv", "scored.csv"))
    (tmp_path / "new.csv").write_text(
        "id,age,=note,probability\n007,20,=1+1,a\n,,,\n008,NA,-1.5,b\n009,30,@SUM(A1),c\n\n"
    )
    assert main(["fit", "low ~ age", BIRTHS, "--save", model]) == 0
    assert main(["predict", model, new, "-o", scored]) == 0
    with open(scored, newline="") as file:
        header, *rows = csv.reader(file)
    assert header == [
        "id",
        "age",
        "'=note",
        "probability",
        "probability_predicted",
        "conf_low",
        "conf_high",
        "class",
        "flag",
    ]
    assert [row[:3] for row in rows] == [
        ["007", "20", "'=1+1"],
        ["", "", ""],
        ["008", "NA", "-1.5"],
        ["009", "30", "'@SUM(A1)"],
    ]
    assert [rows[1][4], rows[2][4]] == ["", ""]
    assert float(rows[3][4]) == near(lr.fit("low ~ age", BIRTHS).predict({"age": 30})["probability"].item())
    assert main(["predict", model, new, "-o", new]) == 2


def test_predict_answers_a_european_file_in_kind(tmp_path):
    lr.fit("low ~ weight_kg", BIRTHS).save(tmp_path / "model.json")
    assert (
        main(
            [
                "predict",
                str(tmp_path / "model.json"),
                str(data_file("semicolons_cp1252.csv")),
                "-o",
                str(tmp_path / "s.csv"),
            ]
        )
        == 0
    )
    scored = pd.read_csv(tmp_path / "s.csv", sep=";", decimal=",")
    assert scored["probability"].mean() == near(59 / 189)
    assert scored["clinic"][0] == "Hôpital Sainte-Thérèse"


def test_columns(capsys):
    assert main(["columns", str(data_file("labelled.sav"))]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "race category Race white, black, other 0" in lines
    assert "age number Mother's age (years) 14 to 45 0" in lines


def test_a_long_run_shows_progress_in_a_notebook(monkeypatch, capsys):
    clock = iter(range(1, 100))
    monkeypatch.setattr(progress, "monotonic", lambda: next(clock))
    monkeypatch.setitem(sys.modules, "ipykernel", None)
    lr.fit("low ~ age", BIRTHS).bootstrap(500)
    assert "/500" in capsys.readouterr().err


def test_results_display_in_a_notebook():
    model = lr.fit("low ~ age + smoke", BIRTHS, holdout=0.3)
    for result in (
        model,
        model.findings,
        model.fit_statistics(),
        model.hosmer_lemeshow(),
        model.holdout(),
        model.report(),
    ):
        assert "table" in result._repr_html_()
    assert "nagelkerke" in repr(model.fit_statistics())


@pytest.mark.parametrize(
    "module",
    [
        "logitreport",
        "logitreport.api.functions",
        "logitreport.api.arrays",
        "logitreport.stats.samplesize",
        "logitreport.stats.twobytwo",
    ],
)
def test_the_examples_in_docstrings_run(module, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    result = doctest.testmod(__import__(module, fromlist=["_"]))
    assert result.attempted
    assert not result.failed
