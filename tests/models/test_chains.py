"""Chained equations: what they may fill in, what they recover, and what they refuse."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import logitreport as lr
from logitreport.data.read import read
from logitreport.errors import InputError
from logitreport.models.chains import effort, impute
from logitreport.models.combinations import family_of
from logitreport.models.preparation import prepare, sample_of
from logitreport.options import Options


def study(rows=300, seed=0):
    rng = np.random.default_rng(seed)
    z = rng.normal(size=rows)
    x, g = 0.5 * z + rng.normal(size=rows), np.digitize(z + rng.logistic(size=rows), [-0.7, 0.7])
    data = pd.DataFrame({"x": x, "z": z, "g": np.array(list("abc"))[g], "b": rng.integers(2, size=rows)})
    eta = -1 + 0.5 * x + 0.4 * z + 0.6 * x * z + 0.4 * x**2 + 0.4 * g
    return data.assign(y=1 * (eta + rng.logistic(size=rows) > 0), clinic=np.arange(rows) // 6)


def holed(data, *names, seed=1):
    """About 30% of each, more where the outcome and z are high."""
    rng, risk = np.random.default_rng(seed), expit(-1 + 0.6 * (data.y - data.y.mean()) / data.y.std() + 0.4 * data.z)
    return data.assign(**{name: data[name].mask(rng.random(len(data)) < risk) for name in names})


def prepared(formula, data, progress=None, **given):
    options = replace(Options(), **{"impute": 3} | given)
    family = family_of(options)
    return prepare(sample_of(formula, read(data, options), family, options), family, options, progress).design


def imputed(formula, data, **given):
    return prepared(formula, data, **given).sample.imputations


def estimates(formula, data, **options):
    return lr.fit(formula, data, **options).coefficients().set_index("term")["estimate"]


@pytest.mark.parametrize("kind", ["logistic", "probit", "cloglog", "modified-poisson", "linear"])
def test_every_gap_gets_a_value_that_was_observed(kind):
    data = holed(study().assign(stage=lambda d: 10 * (d.clinic % 4), t=lambda d: 1 + d.clinic % 7), *"xgbt", "stage")
    sample = prepared("y ~ rcs(x, 4) + z + g * b + C(stage) + offset(log(t) / 9)", data, kind=kind).sample
    chains = sample.imputations.chains
    assert chains.methods == {
        "x": "matching",
        "g": "multinomial",
        "b": "logistic",
        "stage": "multinomial",
        "t": "matching",
    }
    for name, own in sample.imputations.filled.items():
        assert own.rows.tolist() == np.flatnonzero(data[name].isna()).tolist()
        assert np.isin(own.values, sample.dataset.columns[name].values).all()
        assert (own.values[0] != own.values[1]).any()
    assert chains.traces["x"][:, -1] == pytest.approx(sample.imputations.filled["x"].values.mean(axis=1))
    assert chains.traces["b"][:, -1] == pytest.approx(
        (sample.imputations.filled["b"].values == data.b.mode()[0]).mean(1)
    )


def test_an_interaction_a_curve_and_a_category_survive():
    data, formula = study(8000), "y ~ x * z + I(x^2) + g"
    pooled = estimates(formula, holed(data, "x", "g"), impute=5)
    # Ordinary chained equations lose about 0.2 of the interaction and 0.15 of the curve.
    assert pooled[["x:z", "I(x^2)"]].tolist() == pytest.approx([0.6, 0.4], abs=0.08)
    assert pooled.tolist() == pytest.approx(estimates(formula, data).tolist(), abs=0.13)


def test_a_telling_outcome_pins_the_value():
    data = study(1500)
    data["y"] = data.x + data.z + np.random.default_rng(2).normal(0, 0.2, 1500)
    own = imputed("y ~ x + z", holed(data, "x"), kind="linear").filled["x"]
    # A draw and the truth each lie 0.2 from y − z.
    assert np.std(own.values - data.x.to_numpy()[own.rows]) == pytest.approx(0.2 * np.sqrt(2), rel=0.15)


def test_imputations_vary_as_much_as_the_data_leave_open():
    """If nothing predicts x, its pooled mean has the variance of the observed values' mean."""
    rng = np.random.default_rng(3)
    data = pd.DataFrame({"y": rng.integers(2, size=400), "x": np.append(rng.normal(size=200), [np.nan] * 200)})
    means = imputed("y ~ x", data, impute=200).filled["x"].values.sum(axis=1) / 400
    assert means.var() == pytest.approx(data.x.var() * (1 / 200 - 1 / 400), rel=0.3)


@pytest.mark.parametrize("options", [{}, {"cluster": "clinic"}, {"auxiliary": ("b",)}])
def test_one_seed_gives_one_result(options):
    data = holed(study(), "x", "g", "b").assign(y=lambda d: d.y.mask(d.index % 17 == 0))

    def filled(formula, rows, **more):
        sample = prepared(formula, rows, **options, **more).sample
        order = {name: np.argsort(sample.keys[own.rows]) for name, own in sample.imputations.filled.items()}
        return {name: own.values[:, order[name]].tolist() for name, own in sample.imputations.filled.items()}

    first = filled("y ~ x * g + z + I(x^2)", data)
    assert filled("y ~ x * g + z + I(x^2)", data.sample(frac=1, random_state=1)) == first
    assert filled("y ~ z + I(x * x) + g / x", data, reference={"g": "c"}) == first
    assert filled("y ~ x * g + z + I(x^2)", data, seed=99) != first


@pytest.mark.parametrize("seed", range(3))
def test_no_value_makes_a_term_undefined_or_a_new_level(seed):
    data = study(seed=seed).assign(x=lambda d: d.x.clip(-1.5, 1.5)).eval("high = x + exp(z) / 2")
    data.loc[:9, "high"] += 20
    data = holed(data, "x", "high", seed=seed)
    for term in ("log(high - x)", "cut(high - x, [0, 0.5, 99]) + x", "C(floor(pmin(high - x, 1)))"):
        for copy in prepared(f"y ~ {term}", data, seed=seed).copies():
            columns = copy.sample.dataset.columns
            assert (columns["high"].values >= columns["x"].values).all()


def test_a_gap_that_no_value_can_fill_is_refused():
    data = study().eval("high = x + exp(z)")
    data.loc[4, ["high", "x"]] = np.nan, 500
    with pytest.raises(InputError, match="No observed value of 'high' can fill the gap in row"):
        imputed("y ~ log(high - x)", data)


@pytest.mark.parametrize("seed", range(12))
def test_sparse_separated_and_redundant_models_do_not_fail(seed):
    data = study([14, 30, 80][seed % 3], seed).eval("twin = 2 * x").assign(sign=lambda d: np.where(d.z > 0, "p", "n"))
    data = holed(data.assign(y=1 * (data.x > 0) if seed % 2 else data.y), "x", "twin", "sign", seed=seed)
    data.loc[:1, "g"] = "rare", None
    options = [{}, {"kind": "cloglog"}, {"kind": "linear"}, {"cluster": "clinic"}][seed // 3]
    sample = prepared("y ~ x * g + twin + sign + z", data, **options).sample
    for name, own in sample.imputations.filled.items():
        assert np.isin(own.values, sample.dataset.columns[name].values).all()


def test_a_level_with_no_events_is_seldom_given_to_an_event():
    data = study(600).eval("y = y * (g != 'a')")
    own = imputed("y ~ g + z", holed(data, "g"), impute=10).filled["g"]
    assert (own.values[:, data.y.to_numpy()[own.rows] == 1] == 0).mean() < 0.03


def test_an_auxiliary_column_helps_though_it_has_gaps():
    data = study(600).assign(proxy=lambda d: d.x + 0.1 * np.cos(d.index), ward=lambda d: d.g)
    gappy = holed(data, "x", "ward").assign(proxy=data.proxy.mask(data.index % 50 == 0))
    made = imputed("y ~ x + z", gappy, auxiliary=("proxy", "ward", "z"))
    assert [each.name for each in made.chains.auxiliary] == ["proxy", "ward"]
    assert list(made.filled) == list(made.chains.traces) == ["x"]
    assert np.median(np.abs(made.filled["x"].values - data.x.to_numpy()[made.filled["x"].rows])) < 0.1


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("y", "'y' is the outcome"),
        ("clinic", "'clinic' is the cluster"),
        ("id", "'id' looks like an identifier"),
        ("code", "'code' looks like an identifier"),
        ("day", "'day' holds dates"),
        ("site", "'site' has 60 levels; the limit is 50"),
        ("same", "'same' has one value"),
        ("nowhere", "nowhere"),
    ],
)
def test_an_unusable_auxiliary_column_is_refused_by_name(name, words):
    data = holed(study(), "x").assign(id=range(300), day=pd.date_range("2020-01-01", periods=300), same=1)
    letters = [a + b for a in "abcdefghijklmnopqrst" for b in "bcdfghjkpqrstvw"]
    data = data.assign(code=letters, site=letters[:60] * 5)
    with pytest.raises(InputError, match=f"In the option 'auxiliary'.*{words}"):
        imputed("y ~ x + z", data, auxiliary=(name,), cluster="clinic")


def test_rows_without_the_outcome_help_and_are_not_returned():
    """Only they show that g follows z above 0."""
    data = study(900).assign(g=lambda d: np.where(d.z > 0.5, "a", np.where(d.z > 0, "b", "c")))
    data.loc[:1, "z"], data.loc[:1, "g"] = [0.2, 2.5], ["b", "a"]
    data.loc[(data.z > 0) & data.index.isin(range(2, 200)), "g"] = None
    data.loc[200:, "y"], data.loc[899, "g"] = np.nan, "unseen"
    made = imputed("y ~ g + z", data, impute=5)
    own = made.filled["g"]
    assert made.chains.helping == 700
    assert own.rows.tolist() == np.flatnonzero(data.g.isna()).tolist()
    assert (own.values == np.where(data.z.to_numpy()[own.rows] > 0.5, 0, 1)).mean() > 0.75


def test_a_clusters_own_value_is_filled_once_for_the_cluster():
    rng, data = np.random.default_rng(4), study(600)
    data = data.assign(w=rng.normal(size=100)[data.clinic], arm=rng.choice(["p", "q"], 100)[data.clinic])
    gappy = holed(data, "x", "w", "arm")
    gappy.loc[gappy.clinic < 25, ["w", "arm"]] = np.nan
    design = prepared("y ~ x + w + arm", gappy, cluster="clinic")
    assert design.sample.imputations.chains.of_clusters == ("arm", "w")
    known = gappy.w.notna().groupby(data.clinic).transform("any").to_numpy()
    for copy in design.copies():
        filled = pd.DataFrame({name: copy.sample.dataset.columns[name].values for name in ("w", "arm")})
        assert (filled.groupby(data.clinic).nunique() == 1).all(axis=None)
        assert filled.w[known].tolist() == data.w[known].tolist()


def test_filled_values_resemble_their_cluster():
    rng, data = np.random.default_rng(5), study(1200)
    data["x"] = rng.normal(size=200)[data.clinic] + 0.5 * rng.normal(size=1200)
    data["y"] = data.x + 2 * rng.normal(size=200)[data.clinic] + rng.normal(size=1200)
    gappy, options = holed(data, "x"), {"kind": "linear", "cluster": "clinic"}
    for copy in prepared("y ~ x + z", gappy, **options).copies():
        within = pd.Series(copy.sample.dataset.columns["x"].values).groupby(data.clinic).var().mean()
        assert within == pytest.approx(0.25, rel=0.2)
    options["correlation"] = "exchangeable"
    pooled = estimates("y ~ x + z", gappy, impute=5, **options)
    assert pooled["x"] == pytest.approx(estimates("y ~ x + z", data, **options)["x"], abs=0.1)


@pytest.mark.parametrize(("gaps", "count", "cycles"), [(1, 20, 10), (42, 21, 10), (43, 22, 10), (160, 80, 21)])
def test_effort_follows_how_much_is_missing(gaps, count, cycles):
    data, told = study(200), []
    made = imputed(
        "y ~ b", data.assign(b=data.b.mask(data.index < gaps)), impute="auto", progress=lambda *a: told.append(a)
    )
    assert (made.count, made.chains.cycles) == made.chains.traces["b"].shape == (count, cycles)
    assert told == [(done + 1, count, "imputation") for done in range(count)]


def test_an_interrupt_stops_it():
    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        imputed("y ~ x", holed(study(), "x"), progress=interrupt)


@pytest.mark.parametrize("limit", ["MAX_LEVELS", "MAX_COEFFICIENTS", "MAX_FILLED", "MAX_WORK"])
def test_a_hopeless_size_is_refused_with_its_limit(monkeypatch, limit):
    monkeypatch.setattr(effort, limit, 2)
    with pytest.raises(InputError, match=r"the limit (for imputing )?is 2"):
        imputed("y ~ x + g", holed(study(), "g"))


def test_memory_grows_only_by_the_filled_values():
    design = prepared("y ~ x * g + rcs(z, 5) + b", holed(study(3000), "x"), impute=2)

    def peak(count):
        options = replace(Options(), impute=count)
        tracemalloc.start()
        made = impute(design, family_of(options), options)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most - made.filled["x"].values.nbytes

    assert peak(20) - peak(2) < design.columns.nbytes
