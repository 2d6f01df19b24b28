"""Ridge and lasso fits, against glmnet and the conditions for a maximum; and the stability of predictions."""

import json
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from support import REFERENCE, ROOT, estimates, finding, refusal

import logitreport as lr
from logitreport.cli import main
from logitreport.document import Code
from logitreport.models.tuning import folds_of

GLMNET = json.loads((REFERENCE / "glmnet.json").read_text())  # what the reports' R programs print, in glmnet 5
WIDE, THREE, LINEAR = " + ".join(f"x{i}" for i in range(60)), "x0 + x1 + x2", {"kind": "linear"}
CASES = {
    "factors": ("y ~ x0 * site + x1", 0.02, {}),
    "splines": ("y ~ rcs(x0, 4) + x1", 0.01, {}),
    "counts": (f"y ~ {THREE}", 0.02, {"weights": "n"}),
    "trials": (f"hits ~ {THREE}", 0.01, {"trials": "n"}),
    "offset": (f"y ~ {THREE} + offset(base)", 0.02, {}),
    "collinear": (f"y ~ {THREE} + twin", 0.02, {}),
    "separated": (f"split ~ {THREE}", 0.005, {}),
    "weak": (f"y ~ {THREE}", 1e-7, {}),
    "huge": (f"y ~ {THREE}", 1e4, {}),
    "one": ("y ~ x0", 0.05, {}),
    "linear": ("score ~ x0 + x1 + site", 0.8, LINEAR),
    "linear, counts and offset": (f"score ~ {THREE} + offset(base)", 0.8, {**LINEAR, "weights": "n"}),
    "wide": (f"y ~ {WIDE}", 0.08, {}),
    "wide, linear": (f"score ~ {WIDE}", 1.5, LINEAR),
}
both = pytest.mark.parametrize("penalty", ["ridge", "lasso"])


def people(n=150, p=6, seed=1):
    g = np.random.default_rng(seed)
    d = pd.DataFrame(g.normal(size=(n, p)).round(3), columns=[f"x{i}" for i in range(p)])
    d["site"], d["n"], d["base"] = g.choice(list("abc"), n), g.integers(1, 6, n), g.normal(0, 0.5, n).round(3)
    d["y"] = (g.random(n) < expit(d.x0 - 0.7 * d.x1)).astype(int)
    d["score"] = (50 + 6 * d.x0 - 3 * d.x1 + g.normal(0, 8, n)).round(2)
    d["hits"] = g.binomial(d.n, 0.2 + 0.4 * d.y)
    return d.assign(twin=2 * d.x0 + d.x2, split=(d.x0 > 0).astype(int), family=np.arange(n) // 5)


def fitted(name, penalty, data=None):
    formula, strength, options = CASES[name]
    data = data or (people(40, 60) if "wide" in name else people())
    return lr.fit(formula, data, penalty=penalty, strength=strength, **options)


def candidates(model):
    return model._analysis.study.candidates


@both
@pytest.mark.parametrize("name", CASES)
def test_coefficients_are_glmnets(name, penalty):
    ours, theirs = candidates(fitted(name, penalty)).equation.coefficients, np.array(GLMNET[f"{name}, {penalty}"])
    assert ours == pytest.approx(theirs, abs=1e-5)
    assert list(ours == 0) == list(theirs == 0)


def test_the_program_for_r_runs(tmp_path):
    name, penalty, has_glmnet = "linear, counts and offset", "lasso", "find.package('glmnet')"
    if not shutil.which("Rscript") or subprocess.run(["Rscript", "-e", has_glmnet], check=False).returncode:
        pytest.skip("R has no glmnet")
    people().to_csv(tmp_path / "d.csv", index=False)
    blocks = fitted(name, penalty, tmp_path / "d.csv").report(sections="syntax").document.blocks()
    (tmp_path / "m.R").write_text(next(block.text for block in blocks if isinstance(block, Code)))
    said = subprocess.run(["Rscript", "m.R"], cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    shown = [line.split()[-1] for line in said.splitlines() if line.startswith(("(Intercept)", "m_"))]
    assert [float("0" if x == "." else x) for x in shown] == pytest.approx(GLMNET[f"{name}, {penalty}"], abs=1e-4)


@both
@pytest.mark.parametrize("seed", range(8))
def test_no_coefficient_can_move_and_gain(seed, penalty):
    """The Karush-Kuhn-Tucker conditions, at the strength that was chosen."""
    g, linear = np.random.default_rng(seed), seed % 2
    d, names = people(int(g.integers(25, 90)), size := int(g.integers(3, 50)), seed), [f"x{i}" for i in range(size)]
    d[names] = (d[names] + d[["x0"]].to_numpy() * g.random()) * 10.0 ** g.integers(-3, 4, size)
    y, x = d["score" if linear else "y"], d[names].to_numpy()
    model = lr.fit(f"{y.name} ~ {' + '.join(names)}", d, penalty=penalty, **(LINEAR if linear else {}))
    b, strength = candidates(model).equation.coefficients, model.shrinkage().strength
    left = y.to_numpy() - (np.asarray if linear else expit)(b[0] + x @ b[1:])
    slope, theta = left @ x / x.std(axis=0) / len(d), b[1:] * x.std(axis=0)
    assert left.mean() == pytest.approx(0, abs=1e-7)
    if penalty == "ridge":
        assert slope == pytest.approx(strength * theta / (y.std(ddof=0) if linear else 1), abs=1e-6)
    else:
        assert slope[theta != 0] == pytest.approx(strength * np.sign(theta[theta != 0]), abs=1e-6)
        assert np.abs(slope).max() <= strength + 1e-6


def test_the_cross_validated_error_is_that_of_ridges_formula():
    d = people()
    model = lr.fit(f"score ~ {THREE}", d, penalty="ridge", **LINEAR)
    fit, tried, y = candidates(model), model.shrinkage().cross_validation, d.score.to_numpy()
    order = np.lexsort([*d[["x2", "x1", "x0", "score"]].to_numpy().T])
    folds = folds_of(fit.sampling, y, order, np.random.default_rng([1, 10]), np.ones(150)) > 0
    x = d[["x0", "x1", "x2"]].to_numpy()
    x = np.column_stack([np.ones(150), x / x.std(axis=0)])
    for row in tried.iloc[::15].itertuples():
        ridge, errors = np.diag([0, 1, 1, 1]) * row.strength / y.std(), []
        for out in folds:
            b = np.linalg.solve(x[~out].T @ x[~out] / 135 + ridge, x[~out].T @ y[~out] / 135)
            errors.append(np.mean((y[out] - x[out] @ b) ** 2))
        assert [row.deviance, row.std_error] == pytest.approx([np.mean(errors), np.std(errors) / 3], rel=1e-4)
    assert model.shrinkage().strength == tried.strength[tried.deviance.idxmin()]


def test_folds_keep_clusters_whole_and_deal_each_draw():
    d, g = people(), np.random.default_rng(0)
    sampling = candidates(lr.fit("y ~ x0", d, penalty="ridge", cluster="family")).sampling
    for weights in (np.ones(150), *sampling.resamples(g, 3)):
        held = (folds_of(sampling, d.y.to_numpy(), np.arange(150), g, weights) * weights).reshape(10, 30, 5)
        assert not np.ptp(held, axis=2).any()
        assert held.sum(axis=0).ravel() == pytest.approx(weights)
        assert held.sum(axis=(1, 2)) == pytest.approx(15)


@pytest.mark.parametrize("options", [{}, {"cluster": "family"}, {"weights": "n"}])
def test_the_seed_decides_and_the_order_of_rows_does_not(options):
    def figures(data, seed):
        model = lr.fit(f"y ~ {THREE} + site", data, penalty="lasso", seed=seed, bootstrap=8, **options)
        boot, tried = model.bootstrap(), model.shrinkage().cross_validation
        return [tried.deviance.min(), *estimates(model), boot.auc, *boot.stability.ranges.to_numpy().sum(axis=0)]

    first = figures(people(), 1)
    assert figures(people().sample(frac=1, random_state=0), 1) == pytest.approx(first, rel=1e-5)
    assert figures(people(), 2)[0] != pytest.approx(first[0])


def test_a_saved_lasso_asks_only_for_what_it_kept(tmp_path):
    model, d = fitted("offset", "lasso"), people()
    lr.fit(f"y ~ {THREE}", d, penalty="lasso", strength=0.08).save(tmp_path / "m.json")
    loaded = lr.load(tmp_path / "m.json")
    predicted = loaded.predict(d[["x0", "x1"]])
    assert predicted.probability.mean() == pytest.approx(d.y.mean())
    assert predicted[["conf_low", "conf_high"]].isna().all(axis=None)
    assert not re.search(r"\bCI\b| p\n", str(loaded) + str(model))


def test_a_holdout_has_no_part_in_the_fit():
    model = lr.fit(f"y ~ {THREE}", people(), penalty="ridge", holdout=0.3)
    used = people().iloc[candidates(model).sample.dataset.rows - 1]
    assert len(used) + model.holdout().n == 150
    assert estimates(model) == pytest.approx(estimates(lr.fit(f"y ~ {THREE}", used, penalty="ridge")))


@pytest.mark.parametrize(
    ("formula", "options", "words"),
    [
        ("y ~ x0", {"exposure": "x0"}, "'exposure'"),
        ("y ~ x0", {"select": "backward"}, "'select'"),
        ("y ~ x0", {"method": "firth"}, "'method'"),
        ("y ~ x0", {"ci": "profile"}, "'ci'"),
        ("y ~ x0", {"adjust": ["x0"]}, "'adjust'"),
        ("y ~ x0", {"strata": "family"}, "'strata'"),
        ("y ~ x0", {"survey_weights": "n"}, "'survey_weights'"),
        ("y ~ x0", {"impute": 5}, "'impute'"),
        ("y ~ x0", {"kind": "probit"}, "kind='probit'"),
        ("y ~ x0", {"aim": "association"}, "aim='association'"),
        ("y ~ x0 + (1 | family)", {}, "random intercept"),
        ("y ~ 0 + x0", {}, "needs an intercept"),
        ("y ~ 1", {}, "at least one predictor"),
    ],
)
def test_refusals(formula, options, words):
    message = refusal(formula, people(), penalty="lasso", **options)
    assert "'penalty'" in message
    assert words in message


def test_too_few_to_cross_validate():
    d = people().assign(y=(np.arange(150) < 2).astype(int))
    assert "at least 3 of the rarer outcome, and there are 2" in refusal("y ~ x0", d, penalty="ridge")
    assert "at least 3 clusters, and there are 2" in refusal("y ~ x0", people(), penalty="ridge", cluster="split")


def test_findings():
    d = people().assign(noise=np.random.default_rng(3).integers(0, 2, 150))
    assert "removed every predictor" in finding(lr.fit("noise ~ x2 + x3", d, penalty="lasso"), "no-signal").message
    assert "strongest penalty" in finding(lr.fit("noise ~ x2 + x3", d, penalty="ridge"), "no-signal").message
    assert "smaller strength" in finding(fitted("huge", "lasso"), "no-signal").advice
    assert [each.code for each in lr.fit("split ~ x0 + x1", d, penalty="lasso").findings] == ["weakest-penalty"]
    assert not lr.fit(f"y ~ {THREE} + x3", d, penalty="lasso").findings
    rarer = min(people(40, 60).y.value_counts())
    assert (
        f"events for 60 candidate parameters: 0.{rarer // 6}" in finding(fitted("wide", "ridge"), "few-events").message
    )


def test_the_command_and_a_plan(tmp_path):
    people().to_csv(data := tmp_path / "d.csv", index=False)
    options = ["--penalty", "lasso", "--strength", "0.02", "--bootstrap", "0"]
    main(["fit", CASES["factors"][0], str(data), *options, "-o", str(tmp_path / "r.json")])
    fitted("factors", "lasso", data).report(bootstrap=0).save(tmp_path / "plan.toml")
    for own in (json.loads((tmp_path / "r.json").read_bytes()), lr.run(tmp_path / "plan.toml").to_dict()):
        assert own["coefficients"][0]["estimate"] == pytest.approx(GLMNET["factors, lasso"][0])


def test_the_manuals_example(tmp_path, monkeypatch):
    code = (ROOT / "docs/shrinkage.md").read_text(encoding="utf-8").split("```")[1].removeprefix("python")
    monkeypatch.chdir(tmp_path)
    exec(code, names := {})
    assert f"# {names['model'].shrinkage().removed}" in code
    assert "Kept in resamples" in (tmp_path / "lasso.html").read_text(encoding="utf-8")


def test_stability_of_two_groups_is_that_of_a_binomial_share():
    """A share of 400 has an SD of √(p(1 − p) / 400), and a normal error a mean size of √(2/π) SDs."""
    d = pd.DataFrame({"x": np.repeat([0, 1], 400), "y": np.repeat([1, 0, 1, 0], [80, 320, 200, 200])})
    own, sds = lr.fit("y ~ x", d, bootstrap=2000).stability(), np.array([0.02, 0.025])
    assert own.mean_absolute_difference == pytest.approx(sds.mean() * np.sqrt(2 / np.pi), rel=0.04)
    expected = np.array([[0.2], [0.5]]) + np.outer(sds, [0, -1.96, 1.96])
    assert own.ranges.to_numpy() == pytest.approx(np.repeat(expected, 100, axis=0), abs=0.004)
    counted = lr.fit("y ~ x", d.value_counts().reset_index(), weights="count", bootstrap=2000).stability()
    assert counted.mean_absolute_difference == pytest.approx(own.mean_absolute_difference, rel=0.06)


def test_stability_of_a_line_follows_its_standard_errors():
    model = lr.fit("score ~ x0", d := people(1500), bootstrap=1000, **LINEAR)
    band = model.predict(d).eval("conf_high - conf_low")
    assert model.stability().mean_absolute_difference == pytest.approx(band.mean() / 3.92 * 0.7979, rel=0.07)


def test_a_case_control_study_has_no_risks_to_be_stable():
    with pytest.raises(lr.NotApplicable, match="case-control"):
        lr.fit("y ~ x0", people(), design="case-control").stability()
