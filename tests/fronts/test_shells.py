"""A printed command means the same in cmd.exe, PowerShell and a POSIX shell, or is not printed."""

import json
import random
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import WINE, simulated

import logitreport as lr
from logitreport.cli import main
from logitreport.options.option import typed_pair
from logitreport.options.typed import typed_options
from logitreport.present.shells import command_line

PIECES = [*"""a 1 = ' " % ! $ ` ^ & | < > ( ) { } [ ] ; , # @ * ? ~ : . / \\ - + “ ’ – é ยา""".split(), " ", "  "]
WORDS = ["007", "0.90", "1e5", "1kb", "0x10", "1.", "-o", "--at=", "--%", "%PATH%", "$HOME", "a!=1", "~", "@a", "a,b"]


def awkward_words(count):
    draw = random.Random(0)
    return [*WORDS, *("".join(draw.choices(PIECES, k=draw.randint(1, 5))) for _ in range(count))]


@pytest.mark.parametrize(
    ("word", "written"),
    [
        ("age=10", "age=10"),
        *((word, f'"{word}"') for word in ("y ~ a^2 & b", "'dose=high'=2", "a,b", "@a", "a != 1", r"a\b", "âge")),
        *((word, None) for word in ('a"b', "a”b", "$a", "`a b`", "5%", "a!b", r"a\\b", "a\\", "a\nb", "")),
        pytest.param("a" * 8192, None, id="too long"),
    ],
)
def test_each_word_is_bare_in_double_quotes_or_not_written(word, written):
    assert command_line([word]) == written


@pytest.mark.parametrize("shell", ["sh", "bash", "cmd", "powershell", "pwsh"])
def test_a_shell_hands_over_the_words_unchanged(shell, tmp_path):
    program = shutil.which(shell) or pytest.skip(f"{shell} is not on PATH")
    if WINE and shell == "powershell":
        pytest.skip("The powershell of Wine is a stub")
    words = [word for word in awkward_words(600) if command_line([word])]
    assert len(words) > 200
    (tmp_path / "echo.py").write_bytes(b"import json, sys; print(json.dumps(sys.argv[1:]))")
    python = Path(sys.executable).as_posix()
    line = f'"{python}" echo.py {command_line(words)}'
    if shell == "cmd":
        command = f'"{program}" /d /s /c "{line}"'
    elif shell in ("sh", "bash"):
        command = [program, "-c", line]
    else:
        command = [program, "-NoProfile", "-Command", f"& {line}"]
    assert json.loads(subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout) == words


@pytest.mark.parametrize(
    ("name", "word", "meant"),
    [
        *(("per", f"{mark}dose=high{mark}=10", {"dose=high": "10"}) for mark in ("", "'", '"', "`")),
        ("per", "I(age >= 18)=2", {"I(age >= 18)": "2"}),
        ("labels", "dose=Dose (1=high)", {"dose": "Dose (1=high)"}),
        ("labels", "'Mother''s dose=high'=Dose (1='high')=", {"Mother's dose=high": "Dose (1='high')="}),
        ("labels", "`a b`:`c d`=Both", {"`a b`:`c d`": "Both"}),
        ("missing", "'dose=high'=8,9", {"dose=high": ["8", "9"]}),
    ],
)
def test_a_name_may_hold_an_equals_sign(name, word, meant):
    assert typed_options({name: [word]}) == {name: meant}


def test_any_name_and_value_can_be_typed():
    words = awkward_words(2000)
    for name, value in zip(words, reversed(words), strict=True):
        assert typed_options({"labels": [typed_pair(name, value)]}) == {"labels": {name: value}}


@pytest.mark.parametrize(
    ("column", "file", "has_command"),
    [
        ("dose=high", "my data.csv", True),
        ("a^b & c>", "-R&D  (1), é.csv", True),
        *((column, "data.csv", False) for column in ('5" tall', "fat %", "now!", "$ paid", "a`b")),
        ("dose", "100% $.csv", False),
    ],
)
def test_the_command_or_else_the_plan_gives_the_report_again(column, file, has_command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    simulated(120).rename(columns={"x": column}).to_csv(file, index=False)
    options = {"per": {column: 2}, "labels": {column: "Dose (1=high)"}, "missing": {column: [99]}, "title": ""}
    numbers = lr.report(f"y ~ z + Q('{column}')", file, bootstrap=0, **options).to_dict()
    command, plan = map(numbers["made_with"].get, ("command", "plan"))
    assert bool(command) == has_command
    Path("plan.toml").write_text(plan, encoding="utf-8-sig", newline="\r\n")  # as Notepad may save it
    assert main([*shlex.split(command or re.search("run: (.*)", plan)[1])[1:-1], "again.json"]) == 0
    assert json.loads(Path("again.json").read_bytes()) == numbers


def test_a_name_in_backticks_keeps_its_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    simulated(120).rename(columns={"x": "dose=high (mg)", "y": "the end"}).to_csv("data.csv", index=False)
    numbers = lr.report("`the end` ~ z + `dose=high (mg)`", "data.csv", per={"dose=high (mg)": 2}).to_dict()
    words = shlex.split(numbers["made_with"]["command"])
    assert words[2] == "Q('the end') ~ z + Q('dose=high (mg)')"
    assert main([*words[1:-1], "again.json"]) == 0
    again = json.loads(Path("again.json").read_bytes())
    assert again["coefficients"] == numbers["coefficients"]
    assert again["effects"] == numbers["effects"]
