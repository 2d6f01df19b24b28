"""What may be said of a model that was fitted elsewhere, without changing it."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from support import near

import logitreport as lr


@pytest.mark.parametrize(
    ("terms", "ranges", "expected"),
    [
        ({"grade": {"1": 0, "2": 0.7, "3": 1.0}}, {"grade": (1, 3)}, [0, 0.7, 1.0]),
        ({"I(age > 65)": 0.7}, {"age": (18, 90)}, [0, 0.7]),
    ],
)
def test_a_range_leaves_a_published_reference_level_as_it_is(terms, ranges, expected):
    table = lr.from_coefficients({"Intercept": -2, **terms}, outcome="died", ranges=ranges).odds_ratios()
    assert table["odds_ratio"].tolist() == near(np.exp(expected).tolist())
    assert table["reference"].tolist() == [own == 0 for own in expected]


@pytest.mark.parametrize("ends", [("high", "low"), (18, np.inf), (18, [90, 99]), (90, 18), 18])
def test_a_range_is_two_finite_numbers(ends):
    with pytest.raises(lr.InputError, match="its lowest and highest value"):
        lr.from_coefficients({"Intercept": -2, "age": 0.1}, outcome="died", ranges={"age": ends})


@pytest.mark.parametrize(
    ("name", "value"),
    [("subset", "age > 20"), ("penalty", "ridge"), ("survey_weights", "lwt"), ("impute", 5), ("imputed", "age")],
)
def test_an_option_that_would_change_a_statsmodels_fit_is_named(births, name, value):
    result = smf.logit("low ~ age + lwt", births.assign(lwt=births["lwt"].mask(births.index < 20))).fit(disp=0)
    with pytest.raises(lr.InputError, match=f"The option '{name}' would change the fit"):
        lr.from_statsmodels(result, **{name: value})
