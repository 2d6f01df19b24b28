"""Advice is carried as data, it mends what it is offered for, and the command words it so that it can be pasted."""

import ast
import pickle
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import logitreport as lr
from logitreport.cli import main
from logitreport.errors import InputError
from logitreport.options import OPTIONS
from logitreport.remedy import Advice, Rewrite, Setting, worded
from logitreport.web.messages import in_page_terms

SOURCE = Path(lr.__file__).parent
SHARED = ("data", "formula", "models", "stats", "findings", "storage")  # what any front may reach
ADVISED = re.compile(rf"\b(?:[Pp]ass|[Uu]se|[Ww]rite|[Tt]ry|such as|as in) (?:(?:{'|'.join(OPTIONS)})=|(?:C|rcs)\(\0)")
EXCUSED = ("stats/shrinkage.py", "formula/functions.py")  # the refusal of a method; an argument of C()


def texts(tree):
    """Each string but the docstrings, with a NUL for each field of an f-string."""
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            yield "".join(part.value if isinstance(part, ast.Constant) else "\0" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
            yield node.value


def spelt_out(source):
    return [text for text in texts(ast.parse(source)) if ADVISED.search(text)]


def test_no_advice_is_spelt_as_python_without_its_remedy():
    assert spelt_out('f"Pass cluster={name!r}."') and spelt_out('f"write C({name})"')
    files = (path for folder in SHARED for path in (SOURCE / folder).rglob("*.py"))
    bare = {path.relative_to(SOURCE).as_posix(): spelt_out(path.read_text("utf-8")) for path in files}
    assert {name: own for name, own in bare.items() if own and name not in EXCUSED} == {}


def test_advice_keeps_its_remedies_in_longer_text_and_between_processes():
    linear = Setting("kind", "linear")
    error = pickle.loads(pickle.dumps(InputError(Advice("No. ", Advice("Pass ", linear), "."))))
    assert (str(error), error.remedies) == ("No. Pass kind='linear'.", (linear,))


def test_what_is_said_of_one_remedy_is_not_worded_again():
    remedies = [Setting("impute", 2), Setting("impute", 20)]
    assert worded("impute=20 or impute=2", remedies, "<{}>".format) == "<impute=20> or <impute=2>"


@pytest.fixture
def data():
    random = np.random.default_rng(21)
    x, site = random.uniform(-2, 2, 400).round(2), random.integers(1, 4, 400)
    age = np.r_[[999] * 3, random.integers(20, 70, 397)]
    y = (random.random(400) < 1 / (1 + np.exp(1.5 - x**2))).astype(int)
    return pd.DataFrame({"y": y, "x": x, "study site": site, "age in years": age, "z": random.normal(size=400)})


def refusal(*arguments, **options):
    with pytest.raises(InputError) as caught:
        lr.fit(*arguments, **options).report(bootstrap=0).to_dict()
    return caught.value


def finding(model, code):
    return next((each for each in model.findings if each.code == code), None)


def test_declaring_a_code_ends_its_refusal(data):
    missing, valid = refusal("y ~ `age in years`", data).remedies
    assert (missing, valid) == tuple(Setting(option, {"age in years": [999]}) for option in ("missing", "valid"))
    for remedy, rows in ((missing, 397), (valid, 400)):
        model = lr.fit("y ~ `age in years`", data, **{remedy.option: remedy.value})
        assert model.report(bootstrap=0).to_dict()["sample"]["n"] == rows


@pytest.mark.parametrize(
    ("code", "term", "column", "form"),
    [("category-codes", "`study site`", "study site", "categories"), ("nonlinearity", "x", "x", "curve")],
)
def test_a_rewritten_term_ends_its_finding(data, code, term, column, form):
    [remedy] = finding(lr.fit(f"y ~ {term}", data), code).remedies
    assert (remedy.column, remedy.form) == (column, form)
    assert finding(lr.fit(f"y ~ {remedy.term}", data), code) is None


def test_the_curve_of_a_transformed_column_is_not_offered_as_the_columns(data):
    own = finding(lr.fit("y ~ log(w)", data.assign(w=np.exp(data.x))), "nonlinearity")
    assert "rcs(log(w)" in own.advice and own.remedies == ()


def test_categories_end_the_refusal_of_a_stray_word(data):
    data["study site"] = ["other"] * 20 + list(data["study site"][20:])
    remedy = refusal("y ~ `study site`", data).remedies[-1]
    assert remedy == Rewrite("study site", "categories", "C(`study site`)")
    assert "other" in str(lr.fit(f"y ~ {remedy}", data))


def test_clustering_ends_its_finding_and_is_in_the_json(data):
    data["patient_id"] = np.arange(400) // 4
    model = lr.fit("y ~ z", data)
    assert finding(model, "repeated-identifier").remedies == (Setting("cluster", "patient_id"),)
    [own] = (each for each in model.report(bootstrap=0).to_dict()["findings"] if each["code"] == "repeated-identifier")
    [remedy] = own["remedies"]
    assert finding(lr.fit("y ~ z", data, **{remedy["option"]: remedy["value"]}), "repeated-identifier") is None


def test_a_remedy_survives_in_an_option_which_is_then_at_fault(data):
    error = refusal("y ~ z", data, exposure="z", subgroups="I(`age in years` > 40)")
    assert error.option == "subgroups" and error.remedies[0] == Setting("missing", {"age in years": [999]})
    assert refusal("y ~ z", data, kind="cox").option == "kind"


def test_a_remedy_for_another_analysis_or_other_data_is_only_an_example(data):
    wider = {"Wider": {"formula": "y ~ z + `age in years`"}}
    for option, error in {
        "sensitivity": refusal("y ~ z", data, exposure="z", sensitivity=wider),
        "validation_data": refusal("y ~ `age in years`", data[3:], validation_data=data),
    }.items():
        assert error.option == option and error.remedies and all(each.example for each in error.remedies)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        status = main(words)
        return status, " ".join("".join(capsys.readouterr()).split())

    return run


@pytest.mark.parametrize("name", ["age", "age in years", "HbA1c (%)", "a=b", "it's", "-x", "cost $"])
def test_a_flag_works_when_pasted(data, command, name):
    data.rename(columns={"age in years": name}).to_csv("data.csv", index=False)
    words = ("fit", f"y ~ `{name}`", "data.csv")
    status, said = command(*words)
    flags = re.search(r"If it is, pass (.*); if it is a real value, pass (.*)\.$", said)
    assert status == 2 and flags
    for flag, rows in zip(flags.groups(), ("397", "400"), strict=True):
        status, said = command(*words, *shlex.split(flag))
        assert status == 0 and rows in said


def test_a_line_works_when_put_in_the_plan(data, command):
    data.to_csv("data.csv", index=False)
    plan = 'formula = "z ~ `age in years`"\ndata = "data.csv"\n'
    Path("plan.toml").write_text(plan + 'kind = "linear"\n')
    line, table = re.search(r"give the plan (.*?) under (\[missing\])", command("run", "plan.toml")[1]).groups()
    Path("plan.toml").write_text(f"{plan}{table}\n{line}\n")
    kind = re.search(r"continuous outcome give the plan (.*?),", command("run", "plan.toml")[1])[1]
    Path("plan.toml").write_text(f"{plan}{kind}\n{table}\n{line}\n")
    assert command("run", "plan.toml")[0] == 0
    assert "pass --kind linear" in command("run", "plan.toml", "--kind", "logistic")[1]


def test_the_commands_findings_and_report_name_flags(data, command):
    data.assign(patient_id=np.arange(400) // 4).to_csv("data.csv", index=False)
    words = ("fit", "y ~ z", "data.csv", "--bootstrap", "0")
    for said in (command(*words)[1], command(*words, "-o", "r.html")[1], Path("r.html").read_text("utf-8")):
        assert "pass --cluster patient_id." in said


def test_a_setting_that_is_only_mentioned_is_a_flag_too(data, command):
    data.to_csv("data.csv", index=False)
    assert "with --kind ordinal" in command("fit", "y ~ z", "data.csv", "--kind", "ordinal", "--penalty", "ridge")[1]


@pytest.mark.parametrize(
    ("option", "value", "offered"),
    [("subset", "`age in years` > 40", ["missing", "valid"]), ("weights", "count", ["missing"]), ("event", "2", [])],
)
def test_the_option_at_fault_is_known_and_no_rewrite_is_offered_for_it(data, option, value, offered):
    error = refusal("y ~ z", data.assign(count=["two"] + ["2"] * 399), **{option: value})
    assert (error.option, [each.option for each in error.remedies]) == (option, offered)


def test_the_page_names_no_function_in_a_refusal(tmp_path):
    (tmp_path / "empty.json").write_text("{}")
    for refused in (
        lambda: lr.load(tmp_path / "empty.json"),
        lambda: lr.fit("low ~ age + lwt", lr.example("births"), required_sensitivity=0.9).report(),
        lambda: lr.fit("low ~ age + lwt", lr.example("births"), select="univariable", criterion="aic"),
    ):
        with pytest.raises(lr.InputError) as error:
            refused()
        said = in_page_terms(str(error.value), error.value.remedies)
        assert not re.search(r"lr\.|model\.\w|\w=|\bcriterion\b", said), said
