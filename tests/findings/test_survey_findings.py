"""The findings on a survey, on both sides of their thresholds."""

import numpy as np
import pytest
from support import finding, simulated

import logitreport as lr

ROWS = simulated(600).assign(w=2.5, unit=np.arange(600) % 30, layer=np.arange(600) % 10)
DESIGN = {"survey_weights": "w", "survey_strata": "layer", "cluster": "unit"}


def said(code, rows, formula="y ~ x", **options):
    own = finding(lr.fit(formula, rows, **options), code)
    return own and f"{own.severity}: {own.message} {own.advice}"


def test_a_stratum_with_one_unit():
    assert not said("single-unit-stratum", ROWS, subset="(unit != 0) & (unit != 10)", **DESIGN)
    text = said("single-unit-stratum", ROWS.query("unit not in (0, 10)"), **DESIGN)
    assert text.startswith("warning: One stratum has a single sampling unit. Such a unit was compared with the mean")
    assert "2 strata have" in said("single-unit-stratum", ROWS.query("unit not in (0, 10, 1, 11)"), **DESIGN)


def test_few_degrees_of_freedom():
    def of(units, formula="y ~ x"):
        return said("few-design-df", ROWS.assign(unit=ROWS.index // 7 % units), formula, **DESIGN | alone)

    alone = {"survey_strata": None}
    assert not of(9)
    assert "warning: The design has only 7 degrees of freedom" in of(8)
    assert "The 10 coefficients cannot all be tested together." in of(10, "y ~ x + C(layer)")
    assert said("few-design-df", ROWS, subset="unit == 1", **DESIGN).startswith("serious")
    assert not said("few-design-df", ROWS, subset="layer < 4", **DESIGN)
    text = said("few-design-df", ROWS, subset="layer < 3", **DESIGN)
    assert (
        "only 9 of the 30 sampling units, which alone would give 6 degrees of freedom and not the design's 20" in text
    )


def test_extreme_weights():
    def of(heavy, weight):
        return said("extreme-weights", ROWS.assign(w=np.where(ROWS.index < heavy, weight, 1)), survey_weights="w")

    assert not of(60, 9)  # Kish's design effect is 9 / 1.8², or 2.8
    assert not of(1, 31)
    assert of(1, 32).startswith("warning: The weights are very uneven. The largest is 32 times the median")
    assert "the 600 rows are worth about 185 of equal weight" in of(60, 11)  # 1200² / (540 + 60 × 121)
    assert of(60, 11).startswith("note")


def test_poor_fit():
    rows = simulated(3000, extra=lambda d: 0.8 * d["x"] ** 2).assign(w=2.5)
    assert "(Archer-Lemeshow p < 0.001)" in said("poor-calibration", rows, survey_weights="w")
    assert not said("poor-calibration", rows, "y ~ x + I(x ** 2)", survey_weights="w")


@pytest.mark.parametrize(
    ("survey", "names"),
    [
        ("NHANES", "WTMEC2YR SDMVSTRA SDMVPSU"),
        ("NHIS", "WTFA_A PSTRAT PPSU"),
        ("BRFSS", "_LLCPWT _STSTR _PSU"),
        ("DHS", "v005 v022 v021"),
        ("KNHANES", "wt_itvex kstrata psu"),
        ("MEPS", "PERWT19F VARSTR VARPSU"),
        ("HCUP", "DISCWT NIS_STRATUM HOSP_NIS"),
    ],
)
def test_an_unused_design_gets_the_options_that_silence_it(survey, names):
    options = dict(zip(DESIGN, names.split(), strict=True))
    rows = ROWS.rename(columns=dict(zip(DESIGN.values(), options.values(), strict=True)))
    text = said("unused-survey-design", rows)
    assert f"design of {survey}," in text
    assert text.endswith(f"pass {', '.join(f'{option}={name!r}' for option, name in options.items())}.")
    assert not said("unused-survey-design", rows, **options)
    text = said("unused-survey-design", rows, **options | {"cluster": None})
    assert text.endswith(f"pass cluster={options['cluster']!r}.")
    assert "estimates" not in text


def test_the_advice_says_what_a_survey_would_refuse():
    rows = ROWS.rename(columns={"w": "WTMEC2YR"}).assign(WTINT2YR=1)
    text = said("unused-survey-design", rows, method="firth")
    assert "pass survey_weights='WTMEC2YR', and leave out method='firth'. The data has 2 columns of weights" in text
    assert "and leave out the random intercept." in said("unused-survey-design", rows, "y ~ x + (1 | unit)")


def test_names_that_are_no_survey():
    assert not said("unused-survey-design", ROWS.rename(columns={"unit": "psu"}))
    assert not said("unused-survey-design", ROWS.assign(**{f"V{n:03}": 1 for n in range(1, 30)}))


def test_a_surveys_strata_given_as_matched_sets():
    assert not said("large-matched-sets", ROWS.assign(layer=ROWS.index // 49), strata="layer")
    text = said("large-matched-sets", ROWS.assign(layer=ROWS.index // 50), strata="layer")
    assert all(words in text for words in ("12 sets with a median of 50 rows", "survey_strata='layer'"))
