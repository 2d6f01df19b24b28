"""Ordinal and multinomial models to and from statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from statsmodels.miscmodels.ordinal_model import OrderedModel
from support import data_file, near

import logitreport as lr

ORDER = ["not.work", "parttime", "fulltime"]
DATA = pd.read_csv(data_file("womenlf.csv"))
DATA["work"] = pd.Categorical(DATA["partic"], ORDER, ordered=True)
DATA["code"] = DATA["work"].cat.codes * 2 + 1
GAPPY = DATA.assign(hincome=DATA["hincome"].mask(DATA.index % 9 == 0))
X, CODES, LOGIT = DATA[["hincome"]], ["1", "3", "5"], {"distr": "logit"}
MODELS = {
    "ordered": (lambda: OrderedModel(DATA["work"], X, **LOGIT), ORDER),
    "ordered arrays": (lambda: OrderedModel(DATA["code"].to_numpy(), X.to_numpy(), **LOGIT), CODES),
    "ordered formula": (lambda: OrderedModel.from_formula("work ~ hincome * children", DATA, **LOGIT), ORDER),
    "ordered gaps": (lambda: OrderedModel.from_formula("code ~ hincome + children", GAPPY, **LOGIT), CODES),
    "ordered without 1": (lambda: OrderedModel.from_formula("work ~ 0 + hincome", DATA, **LOGIT), ORDER),
    "ordered offset": (lambda: OrderedModel(DATA["work"], X, offset=DATA.index.to_numpy() / 300, **LOGIT), ORDER),
    "text": (lambda: sm.MNLogit(DATA["partic"], sm.add_constant(X)), sorted(ORDER)),
    "categorical": (lambda: sm.MNLogit(DATA["work"], sm.add_constant(X)), ORDER),
    "arrays": (lambda: sm.MNLogit(DATA["code"].to_numpy(), sm.add_constant(X.to_numpy())), CODES),
    "dummies": (lambda: sm.MNLogit(pd.get_dummies(DATA["work"], dtype=int), sm.add_constant(X)), ORDER),
    "formula": (lambda: sm.MNLogit.from_formula("code ~ hincome + children", GAPPY), CODES),
    "dropped": (lambda: sm.MNLogit(DATA["code"], sm.add_constant(GAPPY[["hincome"]]), missing="drop"), CODES),
}


@pytest.mark.parametrize("name", MODELS)
def test_a_fit_is_taken_over_with_its_labels_and_order(name):
    make, labels = MODELS[name]
    result = make().fit(method="newton", disp=0)
    model, columns = lr.from_statsmodels(result), result.model.exog.shape[1]
    assert list(model._analysis.fit.blueprint.outcome.levels) == labels
    for ours, theirs in (("estimate", result.params), ("std_error", result.bse)):
        assert np.sort(model.coefficients()[ours]) == near(np.sort(np.asarray(theirs)[:columns], axis=None), 1e-3)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("result", "options", "words"),
    [
        (lambda: OrderedModel(DATA["work"], X).fit(disp=0), {}, "distr='logit'"),
        (lambda: MODELS["ordered"][0]().fit(maxiter=5, disp=0), {}, "method='bfgs'"),
        (lambda: MODELS["text"][0]().fit_regularized(alpha=5, disp=0), {}, "not the maximum-likelihood"),
        (lambda: MODELS["text"][0]().fit(cov_type="HC0", disp=0), {}, "robust"),
        (lambda: sm.MNLogit(DATA["partic"], X).fit(disp=0), {}, "needs its intercepts"),
        (lambda: MODELS["text"][0]().fit(disp=0), {"reference": {"partic": "parttime"}}, "settled the categories"),
    ],
)
def test_a_fit_that_would_change_is_refused(result, options, words):
    with pytest.raises(lr.InputError, match=words):
        lr.from_statsmodels(result(), **options)


@pytest.mark.parametrize("kind", ["ordinal", "multinomial"])
def test_a_published_equation_is_refused_by_name(kind):
    with pytest.raises(lr.InputError, match=f"kind='{kind}'"):
        lr.from_coefficients({"Intercept": 0, "x": 1}, kind=kind)


def test_ordered_model_agrees_with_what_is_reported():
    model = lr.fit("work ~ hincome + children", DATA, kind="ordinal")
    result, table = model.statsmodels_result, model.coefficients()
    assert result.params.to_numpy()[:2] == near(table["estimate"])
    assert result.bse.to_numpy()[:2] == near(table["std_error"], 1e-4)
    cuts = model._analysis.thresholds["estimate"]
    assert result.model.transform_threshold_params(result.params)[1:-1] == near(cuts)


def test_mnlogit_is_what_is_reported():
    model = lr.fit("work ~ hincome + children", DATA, kind="multinomial")
    result, table = model.statsmodels_result, model.coefficients()
    assert result.params.to_numpy().T.ravel() == near(table["estimate"], 1e-12)
    assert result.bse.to_numpy().T.ravel() == near(table["std_error"], 1e-10)
