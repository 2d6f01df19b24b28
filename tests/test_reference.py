"""The JSON report against R, for every case in reference/cases."""

import json

import pytest
from support import REFERENCE, case, data_file, refusal

import logitreport as lr


def holds(actual, expected, tolerance):
    """Whether `actual` has all that is expected. It may have more keys and rows, in any order."""
    if isinstance(expected, dict):
        return isinstance(actual, dict) and all(holds(actual.get(key), own, tolerance) for key, own in expected.items())
    if isinstance(expected, list):
        return all(any(holds(row, wanted, tolerance) for row in actual or []) for wanted in expected)
    return actual == (expected if isinstance(expected, str) else pytest.approx(expected, rel=tolerance, abs=1e-12))


@pytest.mark.parametrize("name", sorted(path.stem for path in (REFERENCE / "cases").glob("*.json")))
def test_agrees_with_r(name):
    given = case(name)
    options = {
        key: data_file(value) if key == "validation_data" else value for key, value in given.get("options", {}).items()
    }
    if "error" in given:
        message = refusal(given["formula"], data_file(given["data"]), **options)
        assert all(word in message for word in given["error"])
        return
    report = json.loads(lr.report(given["formula"], data_file(given["data"]), **options).to_bytes(".json"))
    for key, expected in given["expect"].items():
        assert holds(report[key], expected, given.get("tolerance", 1e-5)), (key, report[key], expected)
