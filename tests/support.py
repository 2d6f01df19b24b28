"""What the tests share."""

import ctypes
import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import logitreport as lr

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "tests/reference"
R = json.loads((REFERENCE / "expected.json").read_text(encoding="utf-8"))
FORMULA = "low ~ age + weight_kg + race + smoke"
WINE = sys.platform == "win32" and hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")


def data_file(name):
    return next(path for path in (ROOT / "notebooks/data" / name, REFERENCE / "data" / name) if path.exists())


def case(name):
    return json.loads((REFERENCE / "cases" / f"{name}.json").read_text(encoding="utf-8"))


def near(expected, rel=1e-6):
    return pytest.approx(np.asarray(expected, dtype=float), rel=rel, abs=1e-12)


def estimates(model):
    return model.coefficients()["estimate"].to_numpy()


def assert_like_r(model, expected, rel=1e-6):
    """R orders interactions in its own way, so coefficients are matched by size."""
    table, order = model.coefficients().sort_values("estimate"), np.argsort(expected["estimate"])
    for name in ("estimate", "std_error"):
        assert table[name].to_numpy() == near(np.array(expected[name])[order], rel)


def assert_clean(data, **options):
    """The data give R's answer for the clean births file."""
    rows = case("input-trailing-commas-csv")["expect"]["coefficients"]
    model = lr.fit(FORMULA, data, reference={"race": "black"}, **options)
    assert_like_r(model, pd.DataFrame(rows))
    return model


def refusal(*arguments, **options):
    with pytest.raises(lr.InputError) as caught:
        lr.fit(*arguments, **options)
    return str(caught.value)


def finding(model, code):
    return next((each for each in model.findings if each.code == code), None)


def simulated(rows, seed=0, extra=lambda frame: 0):
    """Data from a known logistic model in x, z and group."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"x": rng.normal(size=rows), "z": rng.normal(size=rows), "group": rng.choice(list("abc"), rows)}
    )
    eta = -0.7 + 0.8 * frame["x"] - 0.4 * frame["z"] + 0.5 * (frame["group"] == "b") + extra(frame)
    return frame.assign(y=(eta + rng.logistic(size=rows) > 0).astype(int))
