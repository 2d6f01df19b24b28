"""The options for reading a column mean the same in Python, on the command line and in the printed recipe."""

import json
import shlex

import pytest
from support import data_file

import logitreport as lr
from logitreport import cli
from logitreport.options import DEFAULTS


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("never, former,current", ("never", "former", "current")),
        ("1:yes, 0:no", {"1": "yes", "0": "no"}),
        ("1:18-29,2:30+", {"1": "18-29", "2": "30+"}),
        ("8:30,12:00", ("8:30", "12:00")),
        ("<5,000; 5,000+", ("<5,000", "5,000+")),
    ],
)
def test_levels_as_typed(typed, meant):
    assert DEFAULTS.changed(levels={"x": typed}).levels == {"x": meant}


def test_the_printed_command_keeps_the_levels(tmp_path, monkeypatch):
    (tmp_path / "births.csv").write_bytes(data_file("birthwt.csv").read_bytes())
    monkeypatch.chdir(tmp_path)
    levels = {"race": ["white", "other", "black"], "ui": {1: "irritable, a little", 0: "calm"}}
    report = lr.report("low ~ race + ui", "births.csv", levels=levels, bootstrap=0)
    found = report.to_dict()
    assert [row["level"] for row in found["effects"]] == ["white", "other", "black", "irritable, a little", "calm"]
    assert cli.main([*shlex.split(found["made_with"]["command"])[1:-1], "again.json"]) == 0
    assert json.loads((tmp_path / "again.json").read_text(encoding="utf-8"))["effects"] == found["effects"]
