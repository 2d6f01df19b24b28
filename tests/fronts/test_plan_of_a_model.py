"""A plan may test a saved or published model, in place of fitting a formula."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, data_file, near

import logitreport as lr
from logitreport.api.plan import open_plan
from logitreport.cli import main
from logitreport.storage.plan_writing import encode_testing

DATA = 'data = "new.csv"\n'
EQUATION = {"Intercept": -9, "glu": 0.04, "I(bmi > 30)": 1.1}
TYPED = '[model.coefficients]\nIntercept = -9\nglu = 0.04\n"I(bmi > 30)" = 1.1\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(data_file("pima_test.csv"), "new.csv")
    shutil.copy(ROOT / "examples/published.toml", "published.toml")
    lr.fit("type ~ glu + bmi", lr.example("diabetes"), cutoff=0.3).save("model.json")


def run(text, **options):
    Path("plan.toml").write_text(text, encoding="utf-8")
    return lr.run("plan.toml", **options)


def test_a_plan_gives_the_report_of_python():
    saved, typed = lr.load("model.json"), lr.from_coefficients(EQUATION, outcome="type")
    report = run(DATA + 'model = "model.json"\nsubset = ["age > 22"]\nrows_are = "women"', title="Elsewhere")
    assert str(report) == str(saved.validate("new.csv", subset="age > 22").report(rows_are="women", title="Elsewhere"))
    report = run(DATA + 'outcome = "type"\nupdate = "slope"\n' + TYPED)
    assert report.to_dict() == typed.update("new.csv", refit="slope").report().to_dict()
    report = run(DATA + 'model = ["model.json", "published.toml"]')
    assert report.to_dict() == lr.compare(saved, lr.load("published.toml"), validation_data="new.csv").to_dict()


def test_the_command_saves_a_plan_that_makes_the_same_report():
    Path("plans").mkdir()
    flags = ["--update", "intercept", "--cutoff", "0.5", "--missing", "bmi=67.1", "--save-plan", "plans/again.toml"]
    assert main(["validate", "model.json", "new.csv", *flags, "-o", "first.json"]) == 0
    plan = tomllib.loads(Path("plans/again.toml").read_text("utf-8"))
    assert (plan["model"], plan["data"], plan["cutoff"]) == ("../model.json", "../new.csv", 0.5)
    assert main(["run", "plans/again.toml", "-o", "second.json", "--save-updated", "updated.json"]) == 0
    first, second = (json.loads(Path(name).read_text("utf-8")) for name in ("first.json", "second.json"))
    assert first == second
    rows = lr.example("diabetes_test").query("bmi != 67.1")
    assert lr.load("updated.json").predict(rows)["probability"].sum() == near(sum(rows["type"] == "Yes"))


@pytest.mark.parametrize("flag", ["-o", "--save"])
def test_the_model_is_never_written_over(flag):
    before = Path("model.json").read_bytes()
    Path("plan.toml").write_text(DATA + 'model = "model.json"\nupdate = "slope"')
    assert main(["run", "plan.toml", flag, "model.json"]) == 2
    assert main(["validate", "model.json", "new.csv", "--update", "slope", flag, "model.json"]) == 2
    with pytest.raises(lr.InputError):
        lr.run("plan.toml").save("model.json")
    assert Path("model.json").read_bytes() == before


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('model = "model.json"\nformula = "type ~ glu"', "line 3, formula: .* has both"),
        ('model = "model.json"\npenalty = "ridge"', "line 3, penalty: It has no effect in a plan that tests"),
        ('model = ["model.json", "model.json"]\nupdate = "slope"', "line 3, update: .* compares"),
        ('model = "modle.json"', "line 2, model: .*Did you mean 'model.json'"),
        ("model = []", "line 2, model: It needs a file"),
        ("model = 3", "line 2, model: It needs a file"),
        ('model = "model.json"\noutcome = 3', "line 3, outcome: It needs the name"),
        ('formula = "type ~ glu"\noutcome = "type"', "line 3, outcome: The formula names"),
        ('model = "plan.toml"', "the plan of a validation, not a model"),
        (TYPED + "cutoff = 0.3", "line 6, model.coefficients.cutoff: .*move it above"),
        (TYPED + 'outcome = "type"', "move it above"),
        ('[model]\ntemplates = "x"', "An equation has no key 'templates'"),
    ],
)
def test_a_faulty_plan_is_refused_with_its_place(text, words):
    with pytest.raises(lr.InputError, match=words):
        run(DATA + text)


def test_an_equation_or_a_validation_is_not_taken_for_another_plan(capsys):
    with pytest.raises(lr.InputError, match=r'model = "published\.toml"'):
        lr.run("published.toml")
    run(DATA + 'model = "model.json"')
    assert main(["compare", "plan.toml", "model.json", "--validation-data", "new.csv"]) == 2
    assert "tests a model, and fits none" in capsys.readouterr().err
    assert main(["run", "plan.toml", "--select", "backward"]) == 2
    assert "'select' does not apply" in capsys.readouterr().err


NAMES = st.text(st.characters(codec="utf-8"), min_size=1, max_size=30) | st.sampled_from(["event", "outcome", "data"])
NUMBERS = st.floats(-9, 9)
EQUATIONS = st.fixed_dictionaries(
    {"coefficients": st.dictionaries(NAMES, NUMBERS | st.dictionaries(NAMES, NUMBERS, min_size=1), min_size=1)},
    optional={"kind": st.just("probit"), "outcome": NAMES},
)


@given(st.lists(EQUATIONS | st.just("model.json"), min_size=1, max_size=3))
def test_any_models_are_read_as_they_were_written(models):
    Path("plan.toml").write_text(encode_testing(models, "new.csv", "type", {"title": "T"}), encoding="utf-8")
    plan = open_plan("plan.toml")
    assert [getattr(own, "name", own) for own in plan.models] == models
    assert (plan.outcome, plan.options) == ("type", {"title": "T"})
