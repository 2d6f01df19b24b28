"""Synthetic data and timers for the benchmarks."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

BIRTHS = Path(__file__).parents[1] / "notebooks/data/birthwt.csv"
PREDICTORS = "age + bmi + pressure + sugar + marker + visits + sex + smoking + centre + grade + treated + diabetic"
FORMULA = f"event ~ {PREDICTORS}"
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6)
"""


def cohort(rows, seed=0):
    """Twelve predictors and 21 slopes, five of them text columns, with 1% of one column missing."""
    rng = np.random.default_rng(seed)
    measured = {"age": (60, 12, 0), "bmi": (27, 4.5, 1), "pressure": (130, 17, 0), "sugar": (105, 22, 1)}
    data = pd.DataFrame(
        {name: rng.normal(mean, sd, rows).round(places) for name, (mean, sd, places) in measured.items()}
    )
    data = data.assign(
        marker=rng.gamma(6, 0.2, rows).round(2), visits=rng.poisson(4, rows), diabetic=1 * (rng.random(rows) < 0.2)
    )
    levels = {"sex": "female male", "smoking": "never former current", "grade": "I II III IV", "treated": "no yes"}
    levels["centre"] = "north south east west coast hills city islands"
    eta = -5.5 + data.eval("0.035 * age + 0.03 * bmi + 0.004 * sugar + 0.3 * marker + 0.4 * diabetic").to_numpy()
    for name, words in levels.items():
        place = rng.integers(len(words.split()), size=rows)
        data[name], eta = np.array(words.split())[place], eta + 0.5 * place / place.max()
    data["event"] = 1 * (eta + rng.logistic(size=rows) > 0.8)
    data["days"] = (30 + 4 * eta + rng.normal(0, 6, rows)).round(1)
    data["patient"] = np.arange(rows) // 4
    data["bmi"] = data["bmi"].mask(rng.random(rows) < 0.01)
    return data


def seconds(work, repeats=3):
    """The median time of a call."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def process(*words, repeats=3):
    """The median seconds and the peak gigabytes of a command.

    A small launcher does the measuring, since a child's peak memory starts at its parent's.
    """
    runs = (subprocess.check_output([sys.executable, "-c", _LAUNCHER, *map(str, words)]) for _ in range(repeats))
    times, peaks = zip(*(map(float, run.split()) for run in runs), strict=True)
    return statistics.median(times), max(peaks)


def served(formula, path, options):
    """The page's own requests, from the upload to the report, without a browser. Any other file is beside `path`."""
    from logitreport.web import create_app

    client = create_app().test_client()

    def key(file):
        return client.post(f"/data?name={file.name}", data=file.read_bytes()).json["key"]

    if other := options.get("validation_data"):
        options = options | {"validation_data": key(path.with_name(other))}
    run = client.post("/runs", json={"data": key(path), "formula": formula, "options": options}).json
    while run["state"] == "running":
        run = client.get(f"/runs/{run['run']}").json
    assert client.get(f"/runs/{run['run']}/report.html").status_code == 200, run


def table(header, rows):
    """Print a Markdown table as its rows arrive."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        cells = (
            f"{cell:.3g}" if isinstance(cell, float) else f"{cell:,}" if isinstance(cell, int) else cell for cell in row
        )
        print(f"| {' | '.join(cells)} |", flush=True)
