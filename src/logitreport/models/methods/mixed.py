"""Random intercepts for a binary outcome, by maximum likelihood. statsmodels has only a Bayesian fit of these."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...data.arrays import Array
from ...errors import InputError, NotApplicable
from ...formula.sample import Sample
from ...remedy import Advice, example
from ...sampling import Sampling, group_sums
from ...solver.maximum import Maximum
from ...solver.newton import inverse
from ...solver.problem import Problem
from ...solver.quadrature import Quadrature
from ...solver.variances import Point, ascend, climb, with_zeros
from ..equation import Equation, root_of
from ..family import Family
from ..sentence import Sentence
from ..statsmodels_call import Call
from ..traits import Trait
from . import mixed_syntax
from .method import Description, Method
from .syntax import Statements, Variables

_POINTS = (5, 9, 15, 25, 41, 67, 109, 177, 289, 469, 761)
_MOST_NODES = 8_000  # of all the levels together, beyond which a fit would take too long to be of use
_SAME_VALUE, _SAME_ESTIMATES = 1e-3, 1e-6  # of the log-likelihood, and in squared standard errors
_MANY_ROWS = 100_000  # beyond which those two are for each so many rows, or the points needed would grow with the rows
_MAX_SD = 30
_STEPS = 12  # before asking whether a rule is too rough to lead anywhere
_FEW_ROWS = 5_000  # below which more care costs nothing
_PINHEIRO = (
    "Pinheiro JC, Bates DM. Approximations to the log-likelihood function in the nonlinear mixed-effects model. "
    "J Comput Graph Stat 1995;4:12–35."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class MixedMaximum(Maximum):
    """`hessian` is theta's, with the SDs free. `top` has them too, and `zeros` has the places of any at 0."""

    top: Point
    zeros: list[int]
    points: tuple[int, ...] = ()


def check_groups(sample: Sample) -> None:
    """A level whose groups cannot be told from the rows, or from the level above, has no variance to estimate."""
    names, sampling, above = sample.formula.random, sample.sampling, 1
    for name, groups in zip(names, sampling.levels, strict=True):
        advice = f"Leave '{name}' out of the random intercept." if len(names) > 1 else "Check the column."
        if groups.max() + 1 == above:
            within = f" within each '{names[0]}'" if above > 1 else ""
            order = " The larger unit goes first, as in (1 | patient/tooth)." if above > 1 else ""
            raise InputError(f"The random intercept's '{name}' has one value{within}. {advice}{order}")
        if (above := groups.max() + 1) == sampling.people:
            raise InputError(f"The random intercept needs rows that share a '{name}', and each has its own. {advice}")
    means = np.bincount(groups, sample.y) / np.bincount(groups)
    if np.abs(sample.y - means[groups]).max() <= 1e-12 * np.abs(sample.y).max():
        raise InputError(
            Advice(
                f"The outcome never varies within one '{name}', so its random intercept has no finite estimate. "
                "Analyse one row for each, or leave the intercept out and pass ",
                example("cluster", names[0]),
                ".",
            )
        )


def check_between(problem: Problem) -> None:
    """Predictors that can give each group a level of its own leave nothing for the random intercept."""
    basis, groups = problem.rows.basis, problem.sampling.levels[0]
    if groups.max() >= len(basis):
        return
    sums, sizes = group_sums(groups, basis, np.ones(len(groups))), np.bincount(groups)
    if (np.square(sums).sum(axis=1) > sizes * (1 - 1e-9)).all():  # the basis is orthonormal
        raise InputError(
            f"The predictors already tell all {len(sizes)} groups of the random intercept apart, so no variation is "
            "left for it to measure. Leave out the random intercept, or the predictors that are fixed within a group."
        )


def _finer(likelihood: Quadrature, top: Point, reached: bool) -> tuple[Quadrature, Point, bool]:
    """A rule with more points at a level where they matter, its value at the top, and whether none do.

    The level with fewest goes first, as its roughness would otherwise be blamed on the other.
    """
    slack = max(len(likelihood.rows.y) / _MANY_ROWS, 1)
    for level, points in sorted(enumerate(likelihood.points), key=lambda each: (each[1], -each[0])):
        more = (*likelihood.points[:level], _POINTS[_POINTS.index(points) + 1], *likelihood.points[level + 1 :])
        finer = likelihood.with_points(more)
        point = finer.at(top.parameters)
        change = point.gradient if reached else point.gradient - top.gradient
        moved = change @ point.covariance() @ change if np.isfinite(point.hessian).all() else np.inf
        if not (abs(point.value - top.value) < slack * _SAME_VALUE and moved < slack * _SAME_ESTIMATES):
            return finer, point, False
    return finer, point, True


def _settled(problem: Problem, start: Array) -> tuple[Quadrature, Point] | None:
    """The first rule whose top does not move with more points, and that top."""
    levels, few = problem.sampling.levels, len(problem.rows.y) < _FEW_ROWS
    likelihood = Quadrature(problem.rows, levels, (_POINTS[few],) * len(levels))
    point = likelihood.at(start)
    while _POINTS[-1] not in likelihood.points and math.prod(likelihood.points) < _MOST_NODES:
        top, reached = ascend(likelihood, point, tolerance=100 * _SAME_ESTIMATES, steps=_STEPS)
        lost = np.abs(top.parameters[likelihood.sds]).max() > _MAX_SD
        if lost and max(likelihood.points) > 40:
            break
        finer, point, same = _finer(likelihood, top, reached)
        if same and (best := climb(finer, point, tolerance=_SAME_ESTIMATES / (100 if few else 1))):
            return None if lost else (likelihood, best)
        likelihood, point = finer, finer.at(start) if lost else point
    return None


class MixedLikelihood(Method):
    tests_by_refitting = False

    @staticmethod
    def suits(family: Family) -> bool:
        return family.has(Trait.RANDOM)

    @property
    def name(self) -> str:
        return "quadrature"

    def maximum(self, problem: Problem, by_content: Callable[[], Array]) -> Maximum | None:
        """From the fit without groups, with more points at each level until more change nothing."""
        check_between(problem)
        plain, levels = self.maximum_from(problem, problem.null[0]), problem.sampling.levels
        if plain is None or not plain.flattest > 1e-6:
            return plain and replace(plain, hessian=0 * plain.hessian)  # the data may be separated
        settled = _settled(problem, np.append(1.15 * plain.theta, np.full(len(levels), 0.9)))
        if settled is None:
            return None
        likelihood, size = settled[0], len(plain.theta)
        top, zeros = with_zeros(*settled)
        return MixedMaximum(
            objective=plain.objective,
            theta=top.parameters[:size],
            value=top.value,
            hessian=inverse(top.covariance(zeros)[:size, :size]),
            top=top,
            zeros=zeros,
            points=likelihood.points,
        )

    def deviance(self, problem: Problem, maximum: Maximum) -> float:
        return -2 * maximum.value

    def information(self, problem: Problem, maximum: Maximum) -> Array:
        return maximum.hessian

    def completed(self, equation: Equation, problem: Problem, maximum: Maximum) -> Equation:
        assert isinstance(maximum, MixedMaximum)
        size, covariance = len(maximum.theta), maximum.top.covariance(maximum.zeros)
        root = root_of(covariance[:size, :size])
        shared = np.linalg.solve(root, covariance[:size, size:]).T
        return replace(
            equation,
            root=problem.to_coefficients @ root,
            sds=tuple(maximum.top.parameters[size:].tolist()),
            sd_root=np.hstack([shared, root_of(covariance[size:, size:] - shared @ shared.T)]),
        )

    def score(self, problem: Problem, theta: Array, maximum: Maximum) -> tuple[float, Array, Array]:
        assert isinstance(maximum, MixedMaximum)
        sds, size = maximum.top.parameters[len(maximum.theta) :], len(theta)
        point = Quadrature(problem.rows, problem.sampling.levels, maximum.points).at(np.append(theta, sds))
        free = size + np.flatnonzero(sds)
        side = point.hessian[:size, free]
        through = side @ np.linalg.solve(point.hessian[np.ix_(free, free)], side.T)
        return point.value, point.gradient[:size], point.hessian[:size, :size] - through

    def nuisance(self, maximum: Maximum) -> dict[str, float]:
        assert isinstance(maximum, MixedMaximum)
        return {"points": max(maximum.points)}

    def reports_statsmodels(self, sampling: Sampling) -> bool:
        return False

    def in_statsmodels(self, call: Call, sampling: Sampling) -> Any:
        raise NotApplicable("statsmodels has no maximum-likelihood fit of this mixed model")

    def described(self, profile: bool, separated_by: str) -> Description:
        used = "The model was fitted by maximum likelihood with adaptive Gauss-Hermite quadrature"
        return Description(
            estimation="by maximum likelihood with adaptive Gauss-Hermite quadrature",
            test="Wald",
            intervals="Wald intervals and p-values",
            limits="Wald",
            manuscript=(Sentence(used, (_PINHEIRO,)),),
        )

    def r(self, variables: Variables) -> Statements:
        return mixed_syntax.r(variables)

    def stata(self, variables: Variables) -> Statements:
        return mixed_syntax.stata(variables)

    def spss(self, variables: Variables) -> Statements:
        raise NotApplicable("GENLINMIXED uses a pseudo-likelihood, which gives other estimates")
