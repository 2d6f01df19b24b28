"""An ordinal or multinomial model in R and SPSS. m_outcome numbers the categories from 0, in the report's order."""

from dataclasses import replace

from ...errors import NotApplicable
from ..traits import Trait
from . import syntax
from .syntax import Statements, Variables

_FACTOR = "d$m_outcome <- factor(d$m_outcome)"
# The package sandwich has no scores for a multinomial model. VGAM's coefficients go column by column.
_CLUSTERED = (
    'x <- model.matrix(m, type = "lm")',
    "e <- (depvar(m) - fitted(m))[, -1, drop = FALSE]",
    "s <- rowsum(do.call(cbind, lapply(seq_len(ncol(x)), function(j) x[, j] * e)), d$m_group)",
    "v <- crossprod(s %*% vcov(m)) * nrow(s) / (nrow(s) - 1)",
)


def _r_model(v: Variables) -> list[str]:
    formula, data = syntax.r_formula(v), syntax.r_data(v)
    if v.family.has(Trait.ORDERED):
        return [_FACTOR, f"m <- ordinal::clm({formula}, {data})"]
    return [_FACTOR, "library(VGAM)", f"m <- vglm({formula}, multinomial(refLevel = 1), {data}, epsilon = 1e-10)"]


def r(v: Variables) -> Statements:
    model, level = _r_model(v), f"level = {v.confidence:g}"
    if v.family.has(Trait.NOMINAL):
        limits = [syntax.r_limits(v, "confint", *(['method = "profile"'] if v.profile else []))]
    elif v.profile:
        limits = [f"exp(cbind(m$beta, confint(m, {level})))"]
    else:
        limits = [f'exp(cbind(coef(m), confint(m, {level}, type = "Wald")))[names(m$beta), ]']
    printed = ["summary(m)", *(limits if v.predictors else [])]
    return Statements(fit=[*model, *printed], to_pool=[*model, syntax.R_COVARIANCE])


def r_clustered(v: Variables) -> Statements:
    ordered = v.family.has(Trait.ORDERED)
    if ordered and v.offset:
        raise NotApplicable("the package sandwich leaves the offset out of an ordinal model's scores")
    variance = ["v <- sandwich::vcovCL(m, cluster = d$m_group)"] if ordered else _CLUSTERED
    fit = [*_r_model(replace(v, weights=None)), *variance]
    return Statements(setup=syntax.r_expansion(v), fit=[*fit, syntax.R_ERRORS], to_pool=fit)


def r_survey(v: Variables) -> str:
    if v.family.has(Trait.NOMINAL):
        raise NotApplicable("the package survey has no multinomial model")
    if v.categories < 3:
        raise NotApplicable("its svyolr needs three categories or more")
    formula = syntax.r_formula(v).replace("m_outcome", "factor(m_outcome)", 1)
    return f"m <- survey::svyolr({formula}, subset(design, m_use), control = list(reltol = 1e-14, maxit = 1000))"


def spss(v: Variables) -> Statements:
    names, level = " ".join(v.predictors), f"/CRITERIA = CIN({v.level})"
    if v.family.has(Trait.NOMINAL):
        outcome = "m_outcome (BASE = FIRST ORDER = ASCENDING)"
        return Statements(fit=[f"NOMREG {outcome} WITH {names} {level} /PRINT = PARAMETER SUMMARY LRT"])
    if v.offset:
        raise NotApplicable("its PLUM takes no offset")
    return Statements(
        fit=[
            "* PLUM prints log odds ratios, and uses the expected information, so its standard errors differ a little",
            f"PLUM m_outcome WITH {names} {level} /LINK = LOGIT /PRINT = PARAMETER SUMMARY",
        ]
    )
