"""Maximum likelihood, for an outcome of two or more categories in independent rows."""

from ..family import Family
from ..traits import Trait
from . import category_syntax, syntax
from .firth import Firth
from .method import Description, Method, by_likelihood
from .syntax import Statements, Variables


class MaximumLikelihood(Method):
    gains_deviance = True

    @staticmethod
    def suits(family: Family) -> bool:
        return family.has(Trait.LIKELIHOOD)

    @property
    def for_separation(self) -> Method | None:
        return Firth(self.family) if self.family.has(*Firth.needs) else None

    def described(self, profile: bool, separated_by: str) -> Description:
        return by_likelihood(self.family.kind.estimation, profile)

    def r(self, variables: Variables) -> Statements:
        if self.family.has(Trait.CATEGORIES):
            return category_syntax.r(variables)
        model = f"m <- glm({syntax.r_formula(variables)}, {self.family.kind.names.r}, {syntax.r_data(variables)})"
        limits = syntax.r_limits(variables, "confint" if variables.profile else "confint.default")
        return Statements(fit=[model, "summary(m)", limits], to_pool=[model, syntax.R_COVARIANCE])

    def stata(self, variables: Variables) -> Statements:
        return Statements(fit=syntax.stata_model(variables))

    def spss(self, variables: Variables) -> Statements:
        if self.family.has(Trait.CATEGORIES):
            return category_syntax.spss(variables)
        if variables.trials or variables.offset or not self.family.has(Trait.ODDS):
            return Statements(fit=syntax.spss_genlin(variables))
        start = f"LOGISTIC REGRESSION VARIABLES = m_outcome WITH {' '.join(variables.predictors)}"
        start += "" if variables.intercept else " /ORIGIN"
        end = f"/CRITERIA = ITERATE(50) CUT({variables.cutoff:g})"
        return Statements(fit=syntax.spss_procedure(variables, start, "/PRINT = CI", end))
