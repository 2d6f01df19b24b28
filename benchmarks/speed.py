"""Time each interface, without R: python benchmarks/speed.py [scaling formats baselines helpers page]."""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
import statsmodels.formula.api as smf
from common import BIRTHS, FORMULA, PREDICTORS, cohort, process, seconds, table

import logitreport as lr
from logitreport.data.read import read
from logitreport.options import DEFAULTS


def scaling(folder):
    def rows():
        for size in (200, 10_000, 1_000_000, 5_000_000):
            data, repeats = cohort(size), 3 if size < 10**6 else 1
            data.to_csv(folder / "data.csv", index=False)
            command = process(
                "logitreport", "fit", FORMULA, folder / "data.csv", "-o", folder / "r.html", repeats=repeats
            )
            main = seconds(lambda: lr.fit(FORMULA, data).odds_ratios(), repeats)  # noqa: B023
            whole = seconds(lambda: lr.report(FORMULA, data).to_html(), repeats)  # noqa: B023
            yield size, *command, (folder / "r.html").stat().st_size / 1e6, main, whole

    table(["Rows", "Command, s", "GB", "HTML, MB", "`fit().odds_ratios()`, s", "`report().to_html()`, s"], rows())


def formats(folder):
    words = ["logitreport", "fit", "low ~ age + lwt + race + smoke + ptl + ht + ui", BIRTHS, "-o", folder / "r.html"]
    extras = {"html": [], **{suffix: ["-o", folder / f"r.{suffix}"] for suffix in ("pdf", "docx", "xlsx", "json")}}
    # In turn, so that a drift in the computer's speed falls on all alike.
    rounds = [{suffix: process(*words, *more, repeats=1)[0] for suffix, more in extras.items()} for _ in range(9)]
    added = pd.DataFrame(rounds).median().to_dict()
    html = added.pop("html")
    rows = [("HTML", html, ""), *((f"HTML and .{suffix}", both, both / html - 1) for suffix, both in added.items())]
    table(["Output, 189 rows", "Command, s", "Added, as a share of the HTML run"], rows)


def baselines(folder):
    data = cohort(1_000_000)
    data.to_csv(path := folder / "data.csv", index=False)
    pairs = {
        "`--help`, against `import statsmodels.api`": (
            process("logitreport", "--help", repeats=7)[0],
            process(sys.executable, "-c", "import statsmodels.api", repeats=7)[0],
        ),
        "Reading a million rows, against `pandas.read_csv`": (
            seconds(lambda: read(path, DEFAULTS), 9),
            seconds(lambda: pd.read_csv(path), 9),
        ),
        "`fit().odds_ratios()` on a million rows, against `smf.logit().fit()`": (
            seconds(lambda: lr.fit(FORMULA, data).odds_ratios()),
            seconds(lambda: smf.logit(FORMULA, data).fit(disp=0)),
        ),
    }
    table(
        ["Work", "Ours, s", "Baseline, s", "Ours / baseline"],
        ((name, *pair, pair[0] / pair[1]) for name, pair in pairs.items()),
    )


def helpers(folder):
    formula = f"event ~ rcs(age, 4) + sex * treated + {PREDICTORS.removeprefix('age + ')}"
    calls = {
        **{
            name: lambda model, data, name=name: getattr(model, name)()
            for name in (
                "odds_ratios term_tests curve_tests stratum_odds_ratios additive_interactions standardized_risks "
                "marginal_effects fit_statistics hosmer_lemeshow auc cutoffs linearity influence"
            ).split()
        },
        "contrast": lambda model, data: model.contrast({"age": 70}, {"age": 50}),
        "plot_s_curve": lambda model, data: model.plot_s_curve("age", by="sex"),
        "predict": lambda model, data: model.predict(data),
        "validate": lambda model, data: model.validate(data),
        "lr.compare": lambda model, data: lr.compare(lr.fit("event ~ age", data), model).to_dict(),
    }
    times = {name: [] for name in ("lr.fit", *calls, "lr.from_statsmodels")}
    for size in (200, 1_000_000):
        data = cohort(size)
        times["lr.fit"].append(seconds(lambda: lr.fit(formula, data), 1))  # noqa: B023
        for name, call in calls.items():
            model = lr.fit(formula, data)  # afresh, as a model keeps what it has computed
            times[name].append(seconds(lambda: call(model, data), 1))  # noqa: B023
        result = smf.logit("event ~ age + bmi + sex", data).fit(disp=0)
        times["lr.from_statsmodels"].append(seconds(lambda: lr.from_statsmodels(result), 1))  # noqa: B023
    table(
        ["Call", "200 rows, ms", "1,000,000 rows, ms"],
        ((f"`{name}`", *(round(1000 * t) for t in own)) for name, own in times.items()),
    )


def page(folder):
    """From the click on Run until the report is on the page, in Chromium."""
    from playwright.sync_api import sync_playwright

    def rows(browser):
        for size in (1_000, 100_000):
            cohort(size).drop(columns=["days", "patient"]).to_csv(folder / "data.csv", index=False)
            tab = browser.new_page()
            tab.goto(address)
            tab.set_input_files("#file", folder / "data.csv")
            tab.get_by_label("Outcome", exact=True).select_option("event")
            tab.fill("#formula", FORMULA)
            time.sleep(2)  # as a person would take
            times = []
            for _ in range(5):
                start = time.perf_counter()
                tab.evaluate(
                    "new Promise(done => { document.addEventListener('load', done, {capture: true, once: true}); "
                    "document.getElementById('run').click() })"
                )
                times.append(time.perf_counter() - start)
            yield size, times[0], statistics.median(times[1:])

    server = subprocess.Popen(["logitreport", "serve", "--no-browser"], stdout=subprocess.PIPE, text=True)
    try:
        address = re.search(r"http\S+", server.stdout.readline())[0]
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            table(["Rows", "First Run, s", "Later Runs, s"], rows(browser))
    finally:
        server.kill()


if __name__ == "__main__":
    lr.report(FORMULA, cohort(200)).to_html()  # loads the libraries
    with tempfile.TemporaryDirectory() as scratch:
        for part in (scaling, formats, baselines, helpers, page):
            if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
                part(Path(scratch))
