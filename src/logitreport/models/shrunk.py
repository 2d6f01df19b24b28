"""A ridge or lasso fit. It may have more parameters than rows, and its coefficients have no covariance."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from ..data.arrays import Array
from ..errors import InputError
from ..formula.design import Design
from ..options import Options
from ..solver.likelihood import Likelihood, Observations
from ..solver.maximum import Maximum
from ..solver.problem import Problem
from .equation import Equation
from .estimable import Dropped
from .family import Family
from .fit import Fit, Solved
from .methods import method_for
from .ordering import by_content
from .traits import Trait
from .tuning import FOLDS, Path, Tuner, folds_of

_FEWEST = 3  # of the rarer outcome, or of clusters, to cross-validate with


@dataclass(frozen=True, eq=False, kw_only=True)
class _Standardized(Problem):
    """Its basis is a constant and columns of mean 0 and SD 1, which need not be independent."""

    @cached_property
    def constant(self) -> Array:
        return np.asarray(np.eye(len(self.triangle))[0])


@dataclass(frozen=True, eq=False, kw_only=True)
class ShrunkFit(Fit):
    """`strength` is glmnet's lambda. `tuned` is the path on which cross-validation chose it, unless it was given."""

    strength: float
    tuner: Tuner
    tuned: Path | None

    @cached_property
    def _path(self) -> Path:
        return self.tuned or self.tuner.path(folds=self.tuner.rows.weights[:0])

    @property
    def standardized(self) -> Array:
        """The slopes for one SD of their columns, with every candidate's."""
        return self.solved.theta[1:] * self.solved.problem.unit

    def path(self) -> tuple[Array, Array]:
        """Falling strengths, and at each the slopes for one SD of their columns."""
        unit = self.solved.problem.unit
        return self._path.strengths * unit, self._path.thetas[:, 1:] * unit

    def cross_validation(self) -> tuple[Array, Array]:
        """At each strength of the path, the mean deviance of a row that was left out, and its standard error."""
        path, scale = self._path, self.solved.problem.unit**2
        means = path.deviances
        spread = (path.losses - means[:, None]) ** 2 @ path.sizes
        return means * scale, np.sqrt(spread / (path.folds - 1)) * scale

    def resampled(self, weights: Array, order: Array, generator: np.random.Generator) -> Array:
        """Theta under each set of weights for the rows, with any tuning done again."""
        if self.tuned:
            deal = partial(folds_of, self.sampling, self.sample.y, order, generator)
            return self.tuner.tuned(weights, deal, self.tuned)
        return self.tuner.at(weights, self.strength / self.solved.problem.unit, exact=False)

    def without_zeros(self) -> "ShrunkFit":
        """Less the terms that a lasso removed, unless a product needs them, so that a prediction asks for no more."""
        parameters, coefficients = self.blueprint.parameters, self.equation.coefficients
        used = {frozenset(each.predictors) for each, b in zip(parameters, coefficients, strict=True) if b}
        within = (any(term.issuperset(each.predictors) for term in used) for each in parameters[1:])
        kept = [0, *(place for place, stays in enumerate(within, 1) if stays)]
        if len(kept) == len(parameters):
            return self
        design = self.design.keeping(kept)
        equation = replace(self.equation, blueprint=design.blueprint, coefficients=coefficients[kept])
        return replace(self, design=design, equation=equation)


def shrunk_fit(design: Design, family: Family, options: Options) -> ShrunkFit:
    design, problem, dropped = _standardized(design, family)
    sample, rows = design.sample, problem.rows
    tuner = Tuner(rows=rows, lasso=family.penalty == "lasso", null=problem.null[0])
    tuned, strength = None, (options.strength or 0) / problem.unit
    if not options.strength:
        _check_folds(design, family)
        generator = np.random.default_rng([options.seed, FOLDS])
        folds = folds_of(sample.sampling, sample.y, by_content(sample), generator, sample.sampling.counts)
        tuned = tuner.path(folds)
        strength = float(tuned.strengths[tuned.best])
    start = None if tuned is None else tuned.thetas[tuned.best]
    (theta,), method = tuner.at(rows.weights, strength, exact=True, start=start), method_for(family)
    deviance, none = -2 * method.log_likelihood(problem, theta) * problem.unit**2, np.zeros((0, 0))
    coefficients = np.append(problem.to_coefficients[0] @ theta, theta[1:] / np.diag(problem.triangle)[1:])
    maximum = Maximum(objective=Likelihood(rows), theta=theta, value=-deviance / 2, hessian=none)
    spread = float(np.sqrt(deviance / sample.sampling.people)) if family.has(Trait.CONTINUOUS) else None
    equation = Equation(
        blueprint=design.blueprint,
        family=family,
        coefficients=coefficients,
        root=None,
        confidence=options.confidence,
        residual_sd=spread,
    )
    return ShrunkFit(
        equation=equation,
        design=design,
        method=method,
        deviance=deviance,
        profile=False,
        solved=Solved(problem=problem, maximum=maximum, theta=theta, covariance=none, exact_covariance=none),
        dropped=dropped,
        strength=options.strength or strength * problem.unit,
        tuner=tuner,
        tuned=tuned,
    )


def _standardized(design: Design, family: Family) -> tuple[Design, Problem, tuple[Dropped, ...]]:
    """SDs divide by n, as glmnet's do. A constant column, such as an empty cell's, is dropped."""
    sample, parameters = design.sample, design.blueprint.parameters
    if not design.blueprint.intercept or len(parameters) < 2:
        raise InputError("The option 'penalty' needs an intercept, and at least one predictor to shrink.")
    flat = [place for place in range(1, len(parameters)) if not np.ptp(design.columns[place])]
    dropped = tuple(Dropped(parameter=parameters[place], repeats=(), constant=True) for place in flat)
    design = design.keeping(np.delete(np.arange(len(parameters)), flat).tolist()) if flat else design
    shares, offset = sample.sampling.weights / sample.sampling.weights.sum(), design.offset
    means = np.append(0, design.columns[1:] @ shares)
    basis = design.columns - means[:, None]
    triangle = np.diag(np.sqrt(np.einsum("pn,pn,n->p", basis, basis, shares)))
    basis /= np.diag(triangle)[:, None]
    triangle[0, 1:], unit = means[1:], 1.0
    if family.has(Trait.CONTINUOUS):
        left = sample.y - (0 if offset is None else offset)
        unit = float(np.sqrt(shares @ (left - shares @ left) ** 2))
    rows = Observations(
        link=family.kind.link,
        basis=basis,
        y=sample.y / unit,
        weights=sample.sampling.weights[None],
        offset=None if offset is None else offset / unit,
    )
    return design, _Standardized(rows=rows, sampling=sample.sampling, triangle=triangle / unit, unit=unit), dropped


def _check_folds(design: Design, family: Family) -> None:
    sampling, y = design.sample.sampling, design.sample.y
    sizes = {"rows": sampling.people, "clusters": np.inf if sampling.clusters is None else sampling.clusters.max() + 1}
    if family.has(Trait.BINARY):
        sizes["of the rarer outcome"] = min(sampling.counts @ y, sampling.counts @ (1 - y))
    for name, size in sizes.items():
        if size < _FEWEST:
            raise InputError(
                f"Cross-validation needs at least {_FEWEST} {name}, and there are {size:.0f}. Give a 'strength'."
            )
