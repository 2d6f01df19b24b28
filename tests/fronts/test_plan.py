"""A plan is read as people save it, refused with its place, and gives the report that its options give."""

import html
import io
import json
import random
import re
import shlex
import shutil
import tomllib
from pathlib import Path

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import REFERENCE, ROOT, data_file

import logitreport as lr
from logitreport.api.plan import open_plan
from logitreport.cli import main
from logitreport.options import DEFAULTS, OPTIONS
from logitreport.storage.plan_writing import WIDTH, encode

HEAD = 'formula = "low ~ age + smoke"\ndata = "births.csv"\n'
PLAN = """formula = "low ~ age + ui"  # the model
data = "data/births.csv"
bootstrap = 0
levels = {ui = {0 = "calm", 1 = "irritable"}}

[labels]
age = "Âge de la mère"
"""
MEANT = {"bootstrap": 0, "levels": {"ui": {0: "calm", 1: "irritable"}}, "labels": {"age": "Âge de la mère"}}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "data").mkdir()
    for name in ("births.csv", "data/births.csv"):
        shutil.copy(data_file("birthwt.csv"), tmp_path / name)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def saved(content, name="plan.toml"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def refusal(content):
    with pytest.raises(lr.InputError) as caught:
        lr.run(saved(content))
    return str(caught.value)


def test_version_1_always_opens():
    plan = open_plan(REFERENCE / "plan-v1.toml")
    options = DEFAULTS.changed(**plan.options)
    assert set(options.given()) == set(OPTIONS) - {"templates"}
    assert (plan.formula, plan.data.resolve()) == ("low ~ age + lwt * smoke + race", data_file("birthwt.csv").resolve())
    assert options.validation_data.samefile(data_file("pima_test.csv"))
    assert options.levels == {"ui": {"0": "no", "1": "yes"}, "race": ("white", "black", "other")}
    assert options.missing == {"age": (999,), "lwt": (998, "unknown")}
    assert (options.notes, options.trend) == (("One paragraph, on two lines.", "Another."), ("ftv",))
    assert options.sensitivity == {
        "All ages": {"subset": None},
        "Crude": {"formula": "low ~ smoke", "kind": "logistic", "per": {"age": 5}},
    }


@pytest.mark.parametrize(
    "content",
    [
        PLAN,
        "version = 1\n" + PLAN.rstrip(),
        PLAN.encode("utf-8-sig"),
        PLAN.encode("utf-16"),
        ("\ufeff" + PLAN).encode("utf-16-be"),
        PLAN.replace("\n", "\r\n"),
        PLAN.replace("\n", "\r"),
        PLAN.replace("data/", "data\\\\"),
        PLAN.replace('"data/births.csv"', r"'data\births.csv'"),
    ],
)
def test_a_plan_as_people_save_it(content, folder, monkeypatch):
    expected = lr.report("low ~ age + ui", "births.csv", **MEANT).to_dict()
    saved(content)
    monkeypatch.chdir(folder / "data")
    assert lr.run("../plan.toml").to_dict() == expected


@pytest.mark.parametrize(
    ("lines", "place", "words"),
    [
        ('exposur = "smoke"', "line 3, exposur", "Did you mean 'exposure'?"),
        ('rows-are = "births"', "line 3, rows-are", "Did you mean 'rows_are'?"),
        ('kind = "probt"', "line 3, kind", "Did you mean 'probit'?"),
        ('notes = """\n[a]\nconfidence = 1"""\nconfidence = 95', "line 6, confidence", "it was given 95"),
        ('subset = [\n  "age > 1", # ]\n  "age < 99",\n]\nseed = -1', "line 7, seed", "whole number"),
        ("[per]\nlwt = 5\nage = -1", "line 5, per.age", "above 0"),
        ("per = 10", "line 3, per", "needs a table"),
        ("[subset]\nage = 18", "line 3, subset", "is not a table"),
        ('[lables]\nage = "Age"', "line 3, lables", "Did you mean 'labels'?"),
        ('[labels]\nbirth.weight = "Weight"', "line 4, labels.birth", "in quotes"),
        ('[levels.age]\n1.5 = "Some"', "line 3, levels.age", "in quotes"),
        ('[labels]\nage = "Age"\n\nexposure = "smoke"', "line 6, labels.exposure", "move it above"),
        ('[levels.smoke]\nno = "No"\ndesign = "cohort"', "line 5, levels.smoke.design", "move it above"),
        ('[sensitivity.A]\nkind = "probit"\ntitle = "T"', "line 5, sensitivity.A.title", "move it above"),
        ('[sensitivity."No 2"]\nsubst = "age > 1"', 'line 4, sensitivity."No 2".subst', "Did you mean 'subset'?"),
        ('[sensitivity.A]\nci = "wald"\nkind = "probt"', "line 5, sensitivity.A.kind", "Did you mean 'probit'?"),
        ("[sensitivity.A]\nformula = 1", "line 4, sensitivity.A.formula", "text in quotes"),
        ("[sensitivity.A]", "line 3, sensitivity.A", "one or more changes"),
        ('[[sensitivity]]\nkind = "probit"', "line 4, sensitivity.kind", "give the analysis a name"),
        ('templates = "mine"', "line 3, templates", "names no templates"),
        ('sensitivity.A.templates = "mine"', "line 3, sensitivity.A.templates", "names no templates"),
        ('output = "paper.docx"', "line 3, output", "no files to write"),
        ('validation_data = "-"', "line 3, validation_data", "standard input"),
        ('validation_data = "birth.csv"', "line 3, validation_data", "Did you mean 'births.csv'?"),
        ('validation_data = "data"', "line 3, validation_data", "no file 'data'"),
        (r'validation_data = "data\births.csv"', "line 3, validation_data", "backslash"),
        (r'validation_data = "C:\Users\me\births.csv"', "line 3", "backslash"),
        ("version = 2\nnovelty = 1", "line 3, version", "Upgrade"),
        ('version = "1.0"', "line 3, version", "version = 1"),
        ("title = “Smoking”", "line 3", "curly quotes"),
        ('title = "Smoking”\nseed = 1', "line 3", "curly quotes"),
        ("seed\u00a0= 1", "line 3", "non-breaking"),
        ("```", "line 3", "Markdown"),
        ("cutoff = 0,3", "line 3", "with a point"),
        ("kind = probit", "line 3", "Put text in quotes"),
        ("[sensitivity.Model 2]", "line 3", "name with spaces"),
        ("seed = 1\nseed = 2", "line 4", "given twice"),
        ('keep = ["age"', "line 3", "bracket"),
        ('exposure = "smok"', "line 3, exposure", "Did you mean 'smoke'?"),
        ('[labels]\nage = "Age"\nsmok = "Smoking"', "line 5, labels.smok", "Did you mean 'smoke'?"),
        ('subset = "age > 99"', "line 3, subset", "No row is left"),
        ('reference = {smoke = "ys"}', "line 3, reference.smoke", "Did you mean 'yes'?"),
        ('exposure = "smoke"\nsubgroups = ["rase"]', "line 4, subgroups", "Did you mean 'race'?"),
        ('describe = ["ftw"]', "line 3, describe", "Did you mean 'ftv'?"),
        ('exposure = "smoke"\n[sensitivity.A]\nsubset = "aeg > 1"', "line 5, sensitivity.A.subset", "'age'?"),
        ('exposure = "smoke"\n[sensitivity.A]\nformula = "low ~ age"', "line 4, sensitivity.A", "no predictor"),
    ],
)
def test_a_refusal_has_its_place_and_remedy(lines, place, words):
    message = refusal(HEAD + lines)
    assert message.startswith(f"plan.toml, {place}: ")
    assert words in message


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "has no formula"),
        ('formula = "low ~ age"', "has no data"),
        (HEAD.replace("age", "aeg"), "line 1, formula: The data has no column 'aeg'"),
        (HEAD.replace("age", "__import__('os')"), "cannot call"),
        (PLAN.encode("cp1252"), "line 7: The text is not in UTF-8"),
        (PLAN.encode("utf-16-le"), "line 1: The text is not in UTF-8"),
        (b"{\\rtf1\\ansi formula}", "rich text"),
        ("#" * 1_000_001, "over 1 MB"),
        ("a = " + "[" * 5000, "nested"),
        ("a" + ".a" * 100_000 + " = 1", "nested"),
    ],
    ids=range(10),
)
def test_what_is_no_plan_is_refused(content, words):
    assert words in refusal(content)


def test_options_are_laid_over_the_plans():
    saved(HEAD + 'bootstrap = 0\ntitle = "Old"\nsubset = "age > 20"\nlabels = {age = "Years", smoke = "Old"}')
    words = ["--title", "New", "--subset", "age < 30", "--labels", "smoke=Smoking", "-o", "r.json", "--save", "m.json"]
    assert main(["run", "plan.toml", *words]) == 0
    options = {"title": "New", "subset": "age < 30", "labels": {"age": "Years", "smoke": "Smoking"}, "bootstrap": 0}
    assert json.loads(Path("r.json").read_bytes()) == lr.report("low ~ age + smoke", "births.csv", **options).to_dict()
    assert len(lr.load("m.json").predict({"age": 25, "smoke": "no"})) == 1
    with pytest.raises(lr.InputError, match=r"^In the option 'subset'"):
        lr.run("plan.toml", subset="aeg > 1")


@pytest.mark.parametrize("words", ["-o plan.json", "--save plan.json", "-o data.xlsx", "--save-plan link.toml"])
def test_a_run_never_writes_over_its_plan_or_data(words, folder, capsys):
    shutil.copy(data_file("title_rows.xlsx"), "data.xlsx")
    Path("link.toml").hardlink_to(saved('formula = "low ~ age"\ndata = "data.xlsx"', "plan.json"))
    before = {path: path.read_bytes() for path in folder.glob("*.*")}
    assert main(["run", "plan.json", *words.split()]) == 2
    assert "would be lost" in capsys.readouterr().err
    with pytest.raises(lr.InputError, match="would be lost"):
        lr.run("plan.json").save(words.split()[1])
    assert {path: path.read_bytes() for path in folder.glob("*.*")} == before


def test_a_saved_plan_finds_its_data_from_its_own_folder():
    Path("plans").mkdir()
    words = ["fit", "low ~ age", "data/births.csv", "--validation-data", "births.csv", "--labels", "lwt=Spare"]
    assert main([*words, "--save-plan", "plans/p.toml", "-o", "first.json"]) == 0
    assert tomllib.loads(Path("plans/p.toml").read_text(encoding="utf-8")) == {
        "version": 1,
        "formula": "low ~ age",
        "data": "../data/births.csv",
        "validation_data": "../births.csv",
        "labels": {"lwt": "Spare"},
    }
    assert main(["run", "plans/p.toml", "-o", "again.json"]) == 0
    assert Path("again.json").read_bytes() == Path("first.json").read_bytes()


def test_the_plan_copied_from_word_or_html_runs():
    title = 'A <b>long</b> & "quoted" title\u00a0\u2013 ' * 5
    report = lr.report("low ~ age", "births.csv", title=title, labels={"age": "גיל (years)"}, sections="methods")
    paragraphs = docx.Document(io.BytesIO(report.to_bytes(".docx"))).paragraphs
    [word] = (each.text for each in paragraphs if each.style.name == "Code")
    [page] = re.findall("<pre><code>(.*?)</code>", report.to_html(), re.DOTALL)
    for copied in (word, html.unescape(page)):
        assert lr.run(saved(copied)).to_html() == report.to_html()


def test_the_plan_in_the_manual_runs():
    main(["examples", "practice"])
    manual = (ROOT / "docs/plans.md").read_text(encoding="utf-8")
    plan, _, message = re.findall("```(?:toml|text)\n(.*?)\n```", manual, re.DOTALL)
    assert "Also hypertension" in str(lr.run(saved(plan)))
    assert refusal(plan.replace('subset = ""', 'subst = ""')) == message


def test_two_files_of_one_name_stay_two_without_their_folders():
    report = lr.report("low ~ age", "births.csv", validation_data="data/births.csv", bootstrap=0)
    for text in (report.to_plan(), report.to_dict()["made_with"]["plan"]):
        assert tomllib.loads(text)["validation_data"] == "validation-births.csv"


def test_data_given_for_a_plan_are_questioned():
    with pytest.raises(lr.InputError, match="Is it the right file"):
        lr.run("births.csv")


def test_a_dataframe_has_a_call_and_no_plan(births):
    for report in (lr.report("low ~ age", births), lr.report("low ~ age", "births.csv", validation_data=births)):
        assert report.to_dict()["made_with"]["plan"] is None
        assert "lr.report('low ~ age'" in str(report)
        with pytest.raises(lr.InputError, match="Save the data as a file"):
            report.save("report.json", "plan.toml")
    assert not Path("report.json").exists()


WORDS = st.lists(st.sampled_from([*"ab=\"'\\#[], ;.é年\t\n\u00a0\ufffd\U000e0001", '"""', "word " * 9, "w" * 99])).map(
    "".join
)
NAMES = st.sampled_from(["event", "title", "0", "a.b", "Weight (lb)", "", "[x]", 'a" = "b'])


@settings(max_examples=200)
@given(WORDS, st.lists(WORDS, max_size=3), st.dictionaries(NAMES, WORDS, min_size=1), st.booleans())
def test_any_text_is_written_as_it_is_read(title, subset, named, folded):
    options = {"title": title, "subset": subset, "labels": named, "levels": {"kind": named}}
    options["sensitivity"] = {name: {"kind": "probit", "labels": named} for name in named}
    text = encode("y ~ x", "births.csv", options, folded)
    copied = "\n".join(line.strip() for line in text.split("\n"))  # a PDF loses the indents
    assert open_plan(saved(copied)).options == options
    assert not folded or max(len(re.sub(" +", " ", line)) for line in text.split("\n")) <= WIDTH + 2


CHOICES = {
    "event": [0, "1"],
    "reference": [{"race": "white"}],
    "per": [{"age": 10}, {"age": 2.5}],
    "labels": [{"age": 'Mother\'s "age" \\ (years)', "low": "Poids faible ≤ 2,5 kg"}, {"ftv": "Visits", "bwt": "g"}],
    "missing": [{"age": [14, 15]}, {"ftv": 6}],
    "levels": [{"ui": {1: "irritable, a little", 0: "calm"}}, {"race": ["white", "other", "black"]}],
    "kind": ["probit", "modified-poisson"],
    "confidence": [0.9],
    "subset": ["lwt > 90", ["age < 40", 'race != "black" | ht == 0']],
    "design": ["cohort"],
    "describe": [["ftv", "I(lwt > 120)"]],
    "describe_by": ["race"],
    "describe_as": [{"age": "median"}],
    "describe_p": ["hide"],
    "percentages": ["row"],
    "adjust": [["age", "race"]],
    "subgroups": [["ui", "age >= 25"]],
    "trend": ["race"],
    "sensitivity": [
        {"Age >= 18": {"subset": ["age >= 18", "lwt < 200"], "per": {"age": 5}}},
        {"event": {"formula": "low ~ smoke + age + race + ht", "subset": None}},
    ],
    "title": ["A very long title, " * 9 + "indeed"],
    "notes": ["One.\n\nTwo."],
    "layout": ["manuscript"],
}


@pytest.mark.parametrize("seed", range(8))
def test_every_way_to_reproduce_a_report_gives_that_report(seed):
    draw = random.Random(seed)
    options = {name: draw.choice(values) for name, values in CHOICES.items() if draw.random() < 0.5}
    report = lr.report("low ~ smoke + age + race + ui", "births.csv", exposure="smoke", **options)
    numbers, text = report.to_dict(), str(report)
    made = numbers["made_with"]
    assert made["plan"] in text
    report.save("data/saved.toml")
    for again in (lr.run("data/saved.toml"), lr.run(saved(made["plan"]))):
        assert (again.to_dict(), str(again)) == (numbers, text)
    assert bool(made["command"]) == ('"' not in str(options))
    if made["command"]:
        assert main([*shlex.split(made["command"])[1:-1], "again.json"]) == 0
        assert json.loads(Path("again.json").read_bytes()) == numbers


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"describe": "ftv"},
        {"describe": "I(ftv > 0)"},
        {"describe_by": "I(ftv > 0)"},
        {"subgroups": "ftv > 0"},
        {"sensitivity": {"More": {"formula": "low ~ smoke + ftv"}}},
        {"sensitivity": {"Fewer": {"subset": "ftv < 3"}}},
    ],
)
def test_the_printed_plan_names_only_the_columns_used(options, folder):
    told = {"labels": {"ftv": "Visits", "bwt": "Secret"}, "missing": {"ftv": [6], "bwt": [709]}}
    report = lr.report("low ~ smoke + age", folder / "data/births.csv", exposure="smoke", **told, **options)
    made = report.to_dict()["made_with"]
    plan = tomllib.loads(made["plan"])
    assert (plan["version"], plan["data"]) == (1, "births.csv")
    assert [plan.get("labels"), plan.get("missing")] == ([{"ftv": "Visits"}, {"ftv": [6]}] if options else [None, None])
    assert not [word for word in ("bwt", "Secret", folder.name) if word in str(made)]
