"""A fitted model: its equation, the intervals of any contrast, and what fitted it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
from scipy import special

from ..data.arrays import Array
from ..formula.blueprint import Blueprint, Term
from ..formula.design import Design
from ..formula.sample import Sample
from ..sampling import Sampling
from ..solver.maximum import Maximum
from ..solver.problem import Problem
from .equation import Equation, Intervals
from .estimable import Dropped
from .family import Family
from .methods.method import Description, Method


@dataclass(frozen=True, eq=False, kw_only=True)
class Solved:
    """A fit on the solver's basis, from which refits start. Nothing outside models/ reads it.

    `theta` and `covariance` are the reported ones. `exact_covariance` is the solver's, whose zeros can be trusted.
    """

    problem: Problem
    maximum: Maximum
    theta: Array
    covariance: Array
    exact_covariance: Array


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit:
    """`result` is the statsmodels result that the equation and the deviance were read from, if they were.

    The deviance is −2 log-likelihood without any penalty, or the residual sum of squares of a continuous outcome.
    """

    equation: Equation
    design: Design
    method: Method
    deviance: float
    profile: bool
    solved: Solved
    result: Any = None
    separation: tuple[Term, ...] = ()
    dropped: tuple[Dropped, ...] = ()
    # Most rows of the odds-ratio table are also coefficients, and a profile costs a dozen refits.
    _profiled: dict[tuple[float, ...], Array] = field(default_factory=dict)

    @property
    def family(self) -> Family:
        return self.equation.family

    @property
    def blueprint(self) -> Blueprint:
        return self.equation.blueprint

    @property
    def sample(self) -> Sample:
        return self.design.sample

    @property
    def sampling(self) -> Sampling:
        return self.design.sample.sampling

    @property
    def fitted_by(self) -> Literal["statsmodels", "logitreport"]:
        return "logitreport" if self.result is None else "statsmodels"

    @property
    def has_constant(self) -> bool:
        """Whether the model has an intercept in any form, as a factor with all of its levels is."""
        return self.solved.problem.constant is not None

    @property
    def slopes(self) -> int:
        """The number of parameters besides any intercepts."""
        return len(self.equation.coefficients) - len(self.solved.problem.intercepts.T)

    @cached_property
    def eta(self) -> Array:
        return self.equation.linear_predictor(self.design.inputs, self.design.columns)

    @cached_property
    def fitted(self) -> Array:
        """Without the effect of a row's own group, where there are random intercepts."""
        return self.equation.mean(self.eta)

    @cached_property
    def null_deviance(self) -> float:
        problem = self.solved.problem
        return -2 * self.method.null_log_likelihood(problem) * problem.unit**2

    @property
    def nuisance(self) -> dict[str, float]:
        return self.method.nuisance(self.solved.maximum)

    @property
    def imputations(self) -> int:
        """How many it is pooled over, or 0."""
        return self.equation.imputations

    def described(self, separated_by: str) -> Description:
        return self.method.described(self.profile, separated_by)

    def evaluated(self) -> Iterator["Fit"]:
        """Each imputation's equation on its own rows, or else this fit. They predict, and cannot be refitted."""
        yield self

    def on_copies(self) -> Iterator["Fit"]:
        """This equation on each imputation's rows, or else this fit. They too only predict."""
        yield self

    def as_one(self) -> "Fit":
        """On the first imputation's rows: for a tool that needs whole rows to choose its ranges, and infers nothing."""
        return next(self.on_copies())

    def on_observed(self) -> "Fit":
        """This equation on the rows that have nothing imputed. It predicts, and cannot be refitted."""
        return self

    def intervals(self, contrasts: Array) -> Intervals:
        """Wald's, or profile-likelihood limits with likelihood-ratio p-values."""
        intervals, maximum = self.equation.intervals(contrasts), self.solved.maximum
        if not self.profile:
            return intervals
        real = {place: tuple(contrasts[place]) for place in np.flatnonzero(np.abs(contrasts).sum(axis=1) > 0)}
        if new := [contrast for contrast in dict.fromkeys(real.values()) if contrast not in self._profiled]:
            directions = np.array(new) @ self.solved.problem.to_coefficients
            ratios = maximum.likelihood_ratios([row[:, None] / np.linalg.norm(row) for row in directions])
            limits = maximum.limits(directions, self.equation.critical)
            self._profiled.update(zip(new, np.column_stack([*limits, special.chdtrc(1, ratios)]), strict=True))
        for place, contrast in real.items():
            intervals.conf_low[place], intervals.conf_high[place], intervals.p_value[place] = self._profiled[contrast]
        return intervals
