"""A survey's model in other programs. The design has every row, and m_use marks the subpopulation."""

from ..traits import Trait
from . import category_syntax, syntax
from .syntax import Statements, Variables

_OBSERVED = "* For this link Stata uses the observed information, so its standard errors differ a little"


def r(v: Variables) -> Statements:
    assert v.survey
    columns = {"m_weight": v.survey.weights, "m_stratum": v.survey.strata, "m_population": v.survey.population}
    roles = {"weights": "m_weight", "strata": "m_stratum", "fpc": "m_population"}
    arguments = ", ".join(f"{role} = ~{name}" for role, name in roles.items() if columns[name])
    known = " & ".join(f"!is.na({own})" for own in (*columns.values(), v.group) if own)
    family = v.family.kind.names.r.replace("binomial", "quasibinomial").replace("poisson", "quasipoisson")
    model = [
        *(f"d${name} <- {own}" for name, own in columns.items() if own),
        f"d <- d[{known}, ]",
        'options(survey.lonely.psu = "adjust")',
        f"design <- survey::svydesign(~{'m_group' if v.group else '1'}, {arguments}, nest = TRUE, data = d)",
    ]
    if v.family.has(Trait.CATEGORIES):
        model.append(category_syntax.r_survey(v))
        reach = f"qt({(1 + v.confidence) / 2:g}, {v.survey.df}) * sqrt(diag(vcov(m)))"
        printed = ["summary(m)", f"exp(coef(m) + outer({reach}, c(0, -1, 1)))[seq_along(m$coefficients), ]"]
    else:
        model.append(f"m <- survey::svyglm({syntax.r_formula(v)}, subset(design, m_use), family = {family})")
        printed = [f"summary(m, df.resid = {v.survey.df})", syntax.r_limits(v, "confint", f"ddf = {v.survey.df}")]
    return Statements(fit=[*model, *printed], to_pool=[*model, syntax.R_COVARIANCE])


def stata(v: Variables) -> Statements:
    assert v.survey
    survey, command = v.survey, v.family.kind.names.stata or "glm"
    setup = [f"egen long m_stratum = group({survey.strata})"] if survey.strata else []
    design = ["strata(m_stratum)" if survey.strata else "", f"fpc({survey.population})" if survey.population else ""]
    design = [*filter(None, design), "singleunit(centered)"]
    setup.append(f"svyset {'m_group' if v.group else '_n'} [pweight = {survey.weights}], {' '.join(design)}")
    above, terms, display = syntax.stata_parts(v, command)
    above += [] if v.family.kind.link.canonical else [_OBSERVED]
    options = " ".join([*([syntax.stata_family(v)] if command == "glm" else []), *terms, *display])
    model = f"{' '.join([command, 'm_outcome', *v.predictors])}, {options}".removesuffix(", ")
    return Statements(setup=setup, fit=[*above, f"svy, subpop(m_use) dof({survey.df}): {model}"])
