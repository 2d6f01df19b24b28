"""A model with random intercepts in other programs."""

import math
from typing import TYPE_CHECKING

from ..traits import Trait
from . import syntax
from .syntax import Statements, Variables

if TYPE_CHECKING:
    from ..fit import Fit

_MOST_POINTS = 100  # that lme4 has a rule for
_LAPLACE = "# For nested groups R has only Laplace's approximation, so its estimates will differ from this report's"


def points_of(fit: "Fit") -> int:
    """Of the quadrature that another program needs to match this fit."""
    return min(math.ceil(fit.nuisance.get("points", 0)), _MOST_POINTS)


def r(v: Variables) -> Statements:
    formula = syntax.r_formula(v, f"(1 | m_group{'/m_inner' if v.inner else ''})")
    if v.family.has(Trait.CONTINUOUS):
        model = [f"m <- lmerTest::lmer({formula}, data = d)"]
    else:
        points = 1 if v.inner else v.points
        control = 'control = lme4::glmerControl(optimizer = "bobyqa")'
        model = [_LAPLACE] if v.inner else []
        model.append(f"m <- lme4::glmer({formula}, d, {v.family.kind.names.r}, nAGQ = {points}, {control})")
    return Statements(
        setup=syntax.r_expansion(v),
        fit=[*model, "summary(m)"],
        to_pool=[*model, "v <- as.matrix(vcov(m))"],
        coefficients="lme4::fixef(m)",
    )


def stata(v: Variables) -> Statements:
    if v.family.has(Trait.CONTINUOUS):
        command, options = "mixed", ["reml", "dfmethod(satterthwaite, oim)"]
    else:
        command = f"me{v.family.kind.names.link.lower()}"
        options = [f"intpoints({v.points})", *([f"binomial({v.trials})"] if v.trials else [])]
    above, terms, display = syntax.stata_parts(v, command)
    fixed = " ".join([command, "m_outcome", *v.predictors, "if m_use"]) + (f", {' '.join(terms)}" if terms else "")
    fit = [*above, f"{fixed} || m_group:{' || m_inner:' if v.inner else ''}, {' '.join([*options, *display])}"]
    return Statements(fit=["preserve", f"expand {v.weights} if m_use", *fit, "restore"] if v.weights else fit)


def spss(v: Variables) -> Statements:
    """Of a continuous outcome."""
    names, subjects = " ".join(v.predictors), [v.group, *([f"{v.group} * {v.inner}"] if v.inner else [])]
    parts = [
        f"MIXED m_outcome WITH {names} /FIXED = {names}{'' if v.intercept else ' | NOINT'}",
        *(f"/RANDOM = INTERCEPT | SUBJECT({subject})" for subject in subjects),
        f"/METHOD = REML /CRITERIA = CIN({v.level}) /PRINT = SOLUTION",
    ]
    return Statements(setup=syntax.spss_offset(v), fit=[" ".join(parts)])
