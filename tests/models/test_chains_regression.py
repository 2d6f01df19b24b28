"""The drawn coefficients of imputation models, against statsmodels' fits and the truth."""

import numpy as np
import pytest
import statsmodels.api as sm

from logitreport.models.chains.likelihoods import Linked, Multinomial
from logitreport.models.chains.regression import Regression
from logitreport.models.kinds import KINDS

LINEAR = Linked(KINDS["linear"].link, dispersed=True)


def draws(likelihood, x, y, clusters=None):
    model = Regression(likelihood, x, np.arange(1, len(x)), clusters, np.random.default_rng(0))
    model.draw(x, y)
    model.renew()
    return model, np.array([model.draw(x, y) or model.coefficients.ravel() for _ in range(500)])


@pytest.mark.parametrize(
    ("likelihood", "cuts", "peer"),
    [(LINEAR, None, sm.OLS), (Linked(KINDS["probit"].link), [0], sm.Probit), (Multinomial(2), [-1, 1], sm.MNLogit)],
)
def test_draws_have_the_mean_and_spread_of_the_fit(likelihood, cuts, peer):
    rng = np.random.default_rng(1)
    x = np.vstack([np.ones(1500), rng.normal(50, 10, 1500), rng.integers(2, size=1500)])
    latent = [-2, 0.04, 0.5] @ x + rng.logistic(size=1500)
    y = latent if cuts is None else np.digitize(latent, cuts)
    fit, drawn = peer(y, x.T).fit(disp=0), draws(likelihood, x, y)[1]
    assert np.abs((drawn.mean(axis=0) - fit.params.T.ravel()) / fit.bse.T.ravel()).max() < 0.2
    assert drawn.std(axis=0) == pytest.approx(fit.bse.T.ravel(), rel=0.1)


def test_a_clusters_own_column_has_the_uncertainty_of_the_clusters_means():
    rng, clusters = np.random.default_rng(2), np.arange(2000) // 40
    own, effect = rng.normal(size=(2, 50))
    y = (own + effect)[clusters] + rng.normal(size=2000)
    model, drawn = draws(LINEAR, np.vstack([np.ones(2000), own[clusters]]), y, clusters)
    fit = sm.OLS(y.reshape(50, 40).mean(axis=1), sm.add_constant(own)).fit()
    assert drawn.mean(axis=0) == pytest.approx(fit.params, abs=0.03)
    assert drawn.std(axis=0) == pytest.approx(fit.bse, rel=0.12)
    assert model.variance == pytest.approx(1, rel=0.15)
