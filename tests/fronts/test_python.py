"""What an editor, a type checker and `help` show of the Python interface."""

import doctest
import inspect
import os
import subprocess
import sys
from functools import cached_property
from importlib.util import find_spec

import numpy as np
import pytest
from support import ROOT, WINE, near

import logitreport as lr
from logitreport.options import AFTER_THE_FIT, OPTIONS

CLASSES = (lr.Model, lr.PredictionModel, lr.Report)
PUBLIC = {name: getattr(lr, name) for name in lr.__all__ if name not in ("InputError", "NotApplicable")} | {
    f"{owner.__name__}.{name}": member.func if isinstance(member, cached_property) else member
    for owner in CLASSES
    for name, member in vars(owner).items()
    if not name.startswith("_")
}


@pytest.mark.parametrize("name", PUBLIC)
def test_every_helper_has_an_example_that_runs_anywhere(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__, {}, name, None, None)
    if WINE and any('.pdf"' in line.source for line in example.examples):
        pytest.skip("Wine cannot load typst")
    failed, tried = doctest.DocTestRunner().run(example)
    assert tried > 1
    assert not failed


@pytest.mark.parametrize("function", [lr.fit, lr.report, lr.Model.report])
def test_each_option_is_in_the_signature_and_the_help(function):
    wanted = set(AFTER_THE_FIT if function is lr.Model.report else OPTIONS)
    assert set(inspect.signature(function).parameters) - {"self", "formula", "data"} == wanted
    text = " ".join(function.__doc__.split())
    assert not [name for name in wanted if OPTIONS[name].help not in text]


@pytest.mark.skipif(not find_spec("mypy"), reason="mypy is not installed")
def test_mypy_catches_a_misspelt_option_or_value(tmp_path):
    lines = [
        "import logitreport as lr",
        'model = lr.fit("y ~ x", "d.csv", per={"x": 10}, keep=["x"], subset="x > 1", missing={"x": 999})',
        'lr.report(formula="y ~ x", data="d.csv", kind="probit", levels={"x": {0: "no"}}).save("r.pdf")',
        'model.report(title="Title", at={"x": [1, 2]}).save("r.pdf")',
        'lr.fit("y ~ x", "d.csv", cutof=0.3)',
        'lr.report("y ~ x", "d.csv", kind="logit")',
        'model.report(titel="Title")',
        'model.report(kind="probit")',
    ]
    (tmp_path / "use.py").write_text("\n".join(lines))
    words = [sys.executable, "-m", "mypy", "--follow-imports=silent", f"--cache-dir={tmp_path}", tmp_path / "use.py"]
    run = subprocess.run(words, capture_output=True, text=True, cwd=ROOT, env=os.environ | {"MYPYPATH": "src"})
    assert [line.split("use.py:")[1][0] for line in run.stdout.splitlines() if ": error" in line] == list("5678")


def test_every_table_of_effects_has_an_estimate_and_its_limits(births):
    model = lr.fit("low ~ smoke * ui + age", births)
    ratios = [model.odds_ratios(), model.stratum_odds_ratios(), model.additive_interactions()[0].joint]
    others = "coefficients crude effects stratum_effects standardized_risks marginal_effects".split()
    for table in [*ratios, *(getattr(model, name)() for name in others)]:
        known = table.dropna(subset="conf_low")
        assert len(known)
        assert ((known["conf_low"] < known["estimate"]) & (known["estimate"] < known["conf_high"])).all()
    for table in ratios:
        assert np.exp(table["estimate"].to_numpy()) == near(table["odds_ratio"])


def test_an_unknown_example_is_refused_with_the_nearest():
    with pytest.raises(lr.InputError, match="Did you mean 'births'"):
        lr.example("birth")


@pytest.mark.parametrize("helper", ["subgroups", "plot_subgroups"])
@pytest.mark.parametrize("options", [{"aim": "prediction"}, {"penalty": "ridge", "strength": 0.1}])
def test_a_prediction_model_without_an_exposure_has_no_effect_in_subgroups(helper, options):
    model = lr.fit("low ~ age + smoke", lr.example("births"), **options)
    with pytest.raises(lr.NotApplicable, match="subgroup_performance"):
        getattr(model, helper)("ui")
