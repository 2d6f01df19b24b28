import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import special, stats
from support import R, data_file, estimates, finding, near, refusal, simulated

import logitreport as lr
from logitreport.models.resampling import Resampler
from logitreport.stats import bootstrap

NEW = {"lwt": [100, 160], "race": ["white", "black"], "smoke": ["no", "yes"]}


def resamples(model, count):
    """The rows of each resample that the bootstrap draws."""
    resampler = Resampler(model._analysis.study.candidates, model._analysis.options)
    weights = np.vstack([resampler.sampling.resamples(*batch) for batch in bootstrap.batches(resampler, count)])
    return [np.repeat(resampler.order, own.astype(int)) for own in weights]


def area(y, score):
    return stats.mannwhitneyu(score[y == 1], score[y == 0]).statistic / y.sum() / (1 - y).sum()


@pytest.mark.parametrize("select", [None, "backward"])
def test_the_bootstrap_equals_plain_statsmodels_refits(pima, select):
    model = lr.fit("type ~ npreg + glu + bp + bmi", pima, select=select)
    x, y = sm.add_constant(pima[["npreg", "glu", "bp", "bmi"]]), (pima["type"] == "Yes").to_numpy(int)

    def eta_from(rows):
        kept = list(x)
        while (result := sm.Logit(y[rows], x.iloc[rows][kept]).fit(disp=0)).pvalues[1:].max() > 0.05 and select:
            kept.remove(result.pvalues[1:].idxmax())
        return (x[kept] @ result.params).to_numpy()

    def scores(eta, rows):
        return np.array([area(y[rows], eta[rows]), np.mean((y[rows] - special.expit(eta[rows])) ** 2)])

    everyone, gaps, lines = np.arange(200), [], []
    for rows in resamples(model, 25):
        eta = eta_from(rows)
        gaps.append(scores(eta, rows) - scores(eta, everyone))
        lines.append(sm.Logit(y, sm.add_constant(eta)).fit(disp=0).params)
    found = model.bootstrap(25)
    assert [found.auc, found.brier] == near(scores(eta_from(everyone), everyone) - np.mean(gaps, axis=0), 1e-5)
    assert [found.calibration_intercept, found.calibration_slope] == pytest.approx(np.mean(lines, axis=0), abs=2e-5)


def test_corrected_figures_are_those_of_rms(births):
    found, rms = lr.fit("low ~ lwt + race + smoke", births).bootstrap(4000), R["corrected"]
    assert [2 * found.auc - 1, found.nagelkerke, found.brier] == pytest.approx(
        [rms["Dxy"], rms["R2"], rms["B"]], abs=0.005
    )
    assert [found.calibration_slope, found.calibration_intercept] == pytest.approx(
        [rms["Slope"], rms["Intercept"]], abs=0.015
    )


def test_troubled_resamples_are_counted_and_used(births):
    model = lr.fit("low ~ lwt + rare", births.assign(rare=births.index.isin([0, 1, 188])))
    found, drawn = model.bootstrap(), [set(rows) for rows in resamples(model, 200)]
    sides = [bool(rows & {0, 1}) + (188 in rows) for rows in drawn]
    assert (found.lost_level, found.separated, found.used) == (sides.count(0), sides.count(1), 200)
    assert 0.2 < found.calibration_slope < 1.1


def test_the_seed_decides_and_threads_do_not(births, monkeypatch):
    model = lr.fit("low ~ lwt + race", births)
    first = model.bootstrap(300, seed=5).auc
    monkeypatch.setattr("os.cpu_count", lambda: 1)
    assert model.bootstrap(300, seed=5).auc == first != model.bootstrap(300, seed=6).auc


def test_many_rows_are_resampled_only_when_asked(births, monkeypatch):
    monkeypatch.setattr(bootstrap, "AUTOMATIC_ROWS", 100)
    assert "runs only when asked" in " ".join(str(lr.report("low ~ lwt", births)).split())
    assert lr.report("low ~ lwt", births, bootstrap=30).to_dict()["validation"]["bootstrap"]["resamples"] == 30


def test_the_shrunken_model_keeps_the_mean(births):
    model = lr.fit("low ~ lwt + race + smoke", births)
    shrunken = model.shrunken()
    assert estimates(shrunken)[1:] == near(estimates(model)[1:] * model.bootstrap().calibration_slope)
    assert shrunken.predict(births)["probability"].mean() == near(59 / 189)


def test_a_holdout_is_stratified_and_never_learnt_from(pima):
    formula = "type ~ rcs(glu, 3) + bmi + bp"
    model = lr.fit(formula, pima, holdout=0.3, select="backward")
    training = pima.iloc[model._analysis.fit.sample.dataset.rows - 1]
    alone = lr.fit(formula, training, select="backward")
    assert (model.holdout().n, model.holdout().events) == (60, 20)
    assert estimates(model) == near(estimates(alone))
    assert model.holdout().auc == near(alone.validate(pima.drop(training.index)).auc)
    later = lr.fit(formula, pima, select="backward").report(holdout=0.3).to_dict()
    assert later["validation"]["holdout"]["auc"] == near(model.holdout().auc)


def test_a_holdout_takes_whole_clusters(visits):
    model = lr.fit("outcome ~ treat", visits, cluster="patient", holdout=0.3)
    assert (model.groups().smallest, model.holdout().n % 4) == (4, 0)


def test_faulty_validation_data_is_named(pima):
    assert "validation_data: The data has no column 'glu'" in refusal(
        "type ~ glu", pima, validation_data=pima[["type"]]
    )
    coded = pima.assign(type=(pima["type"] == "Yes") * 1)
    assert "is 2 in row" in refusal("type ~ glu", coded, validation_data=coded.assign(type=coded["type"] + 1))


def test_selection(births):
    formula = "low ~ age + lwt + race + smoke + ptl + ht + ui + ftv"
    assert list(lr.fit(formula, births, select="backward", criterion="aic").term_tests()["term"]) == R["aic_selection"]
    model = lr.fit(formula, births, select="backward", keep="ftv", exposure="age")
    assert {"ftv", "age", "race"} <= set(model.term_tests()["term"])
    assert model.events_per_variable().parameters == 9
    assert "optimistic" in finding(model, "selection").message


def test_selection_keeps_main_effects_and_rows():
    data = simulated(1500, extra=lambda d: -0.8 * d["x"] + 0.4 * d["z"] + d["x"] * d["z"])
    data["noise"] = np.where(data.index < 100, np.nan, np.random.default_rng(1).normal(size=1500))
    found = lr.report("y ~ x * z + noise", data, select="backward", bootstrap=0).to_dict()
    assert [test["term"] for test in found["term_tests"]] == ["x", "z", "x:z"]
    assert found["sample"]["n"] == 1400


def test_predict(births):
    model = lr.fit("low ~ lwt + race + smoke", births, cutoff=0.4)
    found = model.predict(NEW)
    for name, expected in R["predict"].items():
        assert found[name].to_numpy() == near(expected)
    assert list(found["class"]) == ["0", "1"]
    rows = pd.DataFrame({"lwt": [100, None, 400], "race": "WHITE ", "smoke": "no"}, index=[3, 3, 1])
    found = model.predict(rows)
    assert list(found.index) == [3, 3, 1]
    assert list(found["probability"].isna()) == [False, True, False]
    assert list(found["flag"]) == ["", "a value is missing", "lwt is outside the fitted range"]
    assert model.predict(rows[1:2])["class"].isna().all()
    assert len(model.predict(rows[:0])) == 0


def test_an_unseen_level_is_refused_by_name(births):
    model = lr.fit("low ~ race + C(ui)", births)
    with pytest.raises(lr.InputError, match="'race' has 'asian'"):
        model.predict({"race": "asian", "ui": 0})
    with pytest.raises(lr.InputError, match="'ui' is 7"):
        model.predict({"race": "white", "ui": 7})


def test_new_rows_may_hold_codes_or_labels_and_keep_missing_codes():
    model = lr.fit("low ~ center(age) + race", data_file("labelled.sav"), missing={"age": 999})
    found = model.predict({"age": [20, 20, 999], "race": [2, 2, 1]})["probability"]
    assert found[0] == model.predict({"age": 20, "race": "black"})["probability"].item()
    assert np.isnan(found[2])


def test_classification_and_cutoffs(births):
    model = lr.fit("low ~ lwt + race + smoke", births)
    row = model.classification(0.3).measures.iloc[0]
    assert [row["conf_low"], row["conf_high"]] == near(R["sensitivity"])
    best = model.cutoffs().query("best").iloc[0]
    assert [best["sensitivity"], best["specificity"]] == near(R["youden"])
    p, point = model.predict(births)["probability"], model.decision_curve().iloc[30]
    acted = births["low"][p >= point["threshold"]]
    assert point["model"] == near(
        (acted.sum() - (1 - acted).sum() * point["threshold"] / (1 - point["threshold"])) / 189
    )


def test_a_probability_equal_to_the_cutoff_is_an_event():
    data = pd.DataFrame({"x": np.repeat(["a", "b"], [6, 10]), "y": [1, 1, 1, 0, 0, 0, 1, *[0] * 9]})
    model = lr.fit("y ~ x", data)
    assert model.classification().true_positive == 3
    assert model.predict({"x": "a"})["class"].item() == "1"
    assert not model.hosmer_lemeshow().applicable
    assert "not applicable" in str(model.report())


def test_statistics_on_plain_arrays(births):
    model = lr.fit("low ~ lwt + race", births)
    p = model.predict(births)["probability"]
    assert lr.hosmer_lemeshow(births["low"], p, groups=6).statistic == near(model.hosmer_lemeshow(6).statistic)
    assert lr.auc(births["low"] == 1, list(p)).estimate == near(area(births["low"], p))
    assert lr.brier_score([0, 1], [0.2, 0.6]) == near(0.1)
    for observed, predicted in (([1, 2], [0.1, 0.2]), ([0, 1], [-1, 2]), ([0, 1], [0.5]), ([0, 1], [0.5, None])):
        with pytest.raises(lr.InputError):
            lr.auc(observed, predicted)


@pytest.mark.parametrize(
    ("name", "arguments", "rel"),
    [
        ("cox_snell", {"parameters": 24, "prevalence": 0.174, "r_squared": 0.288}, 0),
        ("nagelkerke", {"parameters": 10, "prevalence": 0.05, "nagelkerke": 0.15}, 0),
        ("auc", {"parameters": 20, "prevalence": 0.1, "auc": 0.8}, 0.01),  # pmsampsize simulates
        ("continuous", {"parameters": 25, "r_squared": 0.2, "mean": 1.9, "sd": 0.6}, 0),
    ],
)
def test_sample_size_agrees_with_pmsampsize(name, arguments, rel):
    found, expected = lr.sample_size(**arguments), R["sample_size"][name]
    assert found.criteria["n"].to_numpy()[: len(expected)] == near(expected, rel)
    assert found.n == near(max(expected), rel)


def test_sample_size_for_an_imprecise_mean():
    """Riley's criterion is a margin of 10%. pmsampsize stops searching after one step, at 240."""
    n = lr.sample_size(5, r_squared=0.7, mean=1, sd=3).n
    margins = [stats.t.ppf(0.975, size - 6) * 3 * np.sqrt(0.3 / size) for size in (n - 1, n)]
    assert margins[0] > 0.1 >= margins[1]


def test_new_rows_are_spelled_by_the_models_levels(births):
    model = lr.fit("low ~ gene", births.assign(gene=np.resize(["AA", "Aa", "aa", "untyped"], 189)))
    one_by_one = [model.predict({"gene": gene})["probability"].item() for gene in ("aa", "AA", "AA", "untyped")]
    assert list(model.predict({"gene": ["aa", "AA", "AA", "Untyped"]})["probability"]) == one_by_one
    assert one_by_one[0] != one_by_one[1]
