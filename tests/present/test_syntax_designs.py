"""The syntax of mixed models and surveys. R's is run where R is installed."""

import shutil

import numpy as np
import pytest
from reader.studies import as_trials, people, with_gaps
from reader.studies_designs import SURVEY, in_households, surveyed
from reader.studies_imputed import stacked
from syntax_reader import in_r, programs, written

import logitreport as lr

ONE, NESTED, LINEAR = "(1 | family)", "(1 | household/family)", {"kind": "linear"}


def grouped():
    return in_households(people(240, 3))


def awkward_survey():
    """One region has a lone area, another no one eligible, and some weights are 0 or blank."""
    d = with_gaps(surveyed(people(360, 3)))
    weight = d["weight"].mask(d.index % 50 == 1, 0).mask(d.index % 70 == 2)
    return d.assign(area=d["area"].mask(d["region"] == 2, 0), weight=weight, areas=8 + d["region"])


DOMAIN = {**SURVEY, "subset": ["region != 5", "dose > 1.5"]}
RUN = {
    "counts": (f"y ~ smoke + dose + {ONE}", grouped, {"weights": "n"}),
    "trials": (f"y ~ smoke + {ONE}", lambda: as_trials(grouped()), {"trials": "total"}),
    "nested linear": (f"score ~ age + smoke + offset(dose) + {NESTED}", lambda: with_gaps(grouped()), LINEAR),
    "subpopulation": ("y ~ age + smoke", awkward_survey, {**DOMAIN, "survey_population": "areas"}),
    "survey probit": ("y ~ age + smoke", awkward_survey, {**SURVEY, "kind": "probit"}),
    "survey linear": ("score ~ age + site", awkward_survey, {**DOMAIN, **LINEAR}),
    "weights alone": ("y ~ smoke", awkward_survey, {"survey_weights": "weight", "kind": "modified-poisson"}),
    "stacked mixed": (f"y ~ smoke + {ONE}", lambda: stacked(with_gaps(grouped())), {"imputed": "Imputation_"}),
    "stacked survey": (
        "y ~ age + smoke",
        lambda: stacked(with_gaps(surveyed(people(360, 3)))),
        {**DOMAIN, "imputed": "Imputation_"},
    ),
}


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
@pytest.mark.parametrize("name", RUN)
def test_r_gives_our_estimates_errors_and_p_values(name, tmp_path):
    formula, data, options = RUN[name]
    data().to_csv(tmp_path / "data.csv", index=False)
    model = lr.fit(formula, tmp_path / "data.csv", **options)
    program = programs(model)["R"].text
    if "imputed" in options:
        ending = ' -> x\nx <- x[c("estimate", "std.error", "p.value")]'
    else:
        summary = next(line for line in program.splitlines() if line.startswith("summary("))
        ending = f"\nx <- coef({summary})\nx <- x[, c(1, 2, ncol(x))]"
    theirs = in_r(f"{program}{ending}\nwrite.csv(x, 'out.csv', row.names = FALSE)", tmp_path).to_numpy()
    ours = model.coefficients()[["estimate", "std_error", "p_value"]].to_numpy()
    assert theirs[:, :2] == pytest.approx(ours[:, :2], rel=2e-3, abs=2e-4)
    assert np.log(theirs[:, 2]) == pytest.approx(np.log(ours[:, 2]), rel=0.01, abs=0.01)


def test_nested_binary_models_warn_that_r_will_differ():
    own = written(f"y ~ 0 + dose + offset(exposed) + {NESTED}", grouped())
    assert "only Laplace's approximation" in own["R"]
    assert "(1 | m_group/m_inner) + offset(m_offset), d, binomial" in own["R"]
    assert "egen long m_inner = group(household family)" in own["Stata"]
    assert "melogit m_outcome m_dose if m_use, offset(m_offset) noconstant || m_group: || m_inner:, in" in own["Stata"]
    assert "pseudo-likelihood" in own["SPSS"]


def test_linear_mixed_models_use_reml_in_stata_and_spss():
    own = written(f"score ~ dose + {NESTED}", grouped(), **LINEAR, weights="n")
    assert own["Stata"].endswith(
        "preserve expand n if m_use mixed m_outcome m_dose if m_use || m_group: || m_inner:, reml "
        "dfmethod(satterthwaite, oim) level(95) restore"
    )
    assert "SUBJECT(household) /RANDOM = INTERCEPT | SUBJECT(household * family) /METHOD = REML" in own["SPSS"]


def test_stata_keeps_a_survey_s_design_whole():
    own = written("y ~ dose", surveyed(people(360, 3)), **DOMAIN)
    assert own["Stata"].endswith(
        "egen long m_group = group(area) egen long m_stratum = group(region) svyset m_group [pweight = weight], "
        "strata(m_stratum) singleunit(centered) svy, subpop(m_use) dof(24): logit m_outcome m_dose, level(95) or"
    )
