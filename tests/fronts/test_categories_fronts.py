"""Ordinal and multinomial models from the command and from a plan."""

import json
import shutil

import pandas as pd
import pytest
from support import case, data_file, near

import logitreport as lr
from logitreport.cli import main

CASES = {
    "outcomes-ordinal": (["--levels", "stage=I,II,III,IV"], 'levels = { stage = ["I", "II", "III", "IV"] }'),
    "outcomes-multinomial": (["--reference", "partic=not.work"], 'reference = { partic = "not.work" }'),
}
pytestmark = pytest.mark.parametrize("name", CASES)


def r_estimates(own):
    return near([row["estimate"] for row in own["expect"]["coefficients"]])


def test_the_command_fits_saves_and_predicts(name, tmp_path):
    own, (report, model, scored) = case(name), (str(tmp_path / each) for each in ("r.json", "m.json", "s.csv"))
    data, words = str(data_file(own["data"])), ["--kind", own["options"]["kind"], *CASES[name][0]]
    assert main(["fit", own["formula"], data, *words, "-o", report, "--save", model]) == 0
    rows = json.loads((tmp_path / "r.json").read_text(encoding="utf-8"))["coefficients"]
    assert [row["estimate"] for row in rows] == r_estimates(own)
    assert main(["predict", model, data, "-o", scored]) == 0
    ours = pd.read_csv(scored).filter(like="probability_")
    expected = lr.fit(own["formula"], data, **own["options"]).predict(data).filter(like="probability_")
    pd.testing.assert_frame_equal(ours, expected.reset_index(drop=True), atol=1e-6)


def test_a_plan(name, tmp_path):
    own = case(name)
    shutil.copy(data_file(own["data"]), tmp_path)
    lines = [f'{key} = "{own[key]}"' for key in ("formula", "data")]
    (tmp_path / "plan.toml").write_text("\n".join([*lines, f'kind = "{own["options"]["kind"]}"', CASES[name][1]]))
    assert [row["estimate"] for row in lr.run(tmp_path / "plan.toml").to_dict()["coefficients"]] == r_estimates(own)
