"""A design in the form that the solver takes."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..data.arrays import Array
from ..errors import InputError, listed
from ..formula.blueprint import Alias, Parameter
from ..formula.design import Design
from .basis import centred_within, independent, invert, triangle_of
from .clusters import group_sums
from .conditional import Conditional
from .kinds import Family, Trait
from .likelihood import Likelihood, Penalized, Rows
from .solver import inverse, maximize


@dataclass(frozen=True)
class Dropped:
    """A column that could not be estimated. In matched sets, `constant` means that it never varies within one."""

    parameter: Parameter
    repeats: tuple[str, ...]
    constant: bool


@dataclass(frozen=True, eq=False)
class Problem:
    """theta = triangle × coefficients. A continuous outcome is divided by its SD, `unit`, for the solver's sake."""

    family: Family
    rows: Rows
    triangle: Array
    unit: float = 1.0

    @property
    def counts(self) -> Array:
        counts: Array = self.rows.weights[0]
        return counts

    @cached_property
    def to_coefficients(self) -> Array:
        return invert(self.triangle)

    def objective(
        self, weights: Array | None = None, firth: bool = False, subspace: Array | None = None
    ) -> Likelihood | Conditional:
        rows = self.rows if weights is None else replace(self.rows, weights=weights)
        return Penalized(rows, subspace) if firth else self.family.structure.objective(rows, self.counts)

    def take(self, order: Array) -> "Problem":
        rows = self.rows
        offset, groups = (None if values is None else values[order] for values in (rows.offset, rows.groups))
        basis, weights = (np.ascontiguousarray(values[:, order]) for values in (rows.basis, rows.weights))
        return replace(self, rows=Rows(rows.link, basis, rows.y[order], weights, offset, groups))

    @cached_property
    def constant(self) -> Array | None:
        """The theta that adds 1 to every linear predictor, if the model has an intercept in any form."""
        theta: Array = self.rows.basis.sum(axis=1)
        return theta if theta @ theta > len(self.rows.y) * (1 - 1e-9) else None

    @cached_property
    def null(self) -> tuple[Array, float]:
        """theta and the objective of the model with no predictors."""
        rows, first = self.rows, np.zeros(1, dtype=int)
        if self.constant is None:
            zero = np.zeros((1, len(rows.basis)))
            plain = Likelihood(rows) if self.family.has(Trait.PREDICTS) else self.objective()
            return zero[0], float(plain.slope(zero, first)[0][0])
        mean = rows.link.forward(np.average(rows.y, weights=self.counts))
        start = mean - (0 if rows.offset is None else np.median(rows.offset))
        level = maximize(Likelihood(replace(rows, basis=np.ones((1, len(rows.y))))), np.array([start]))
        return self.constant * level.theta[0, 0], float(level.value[0])

    def residual_df(self, parameters: int | Array) -> float | Array:
        """The degrees of freedom of t and F, or infinity where the reference is the normal distribution."""
        if self.family.has(Trait.BINARY) or self.family.structure.method:
            return np.inf
        return float(self.counts.sum()) - parameters if self.rows.groups is None else float(self.rows.groups.max())

    def covariance(
        self, objective: Likelihood | Conditional, theta: Array, members: Array, free: Array | None = None
    ) -> Array:
        """The covariance of theta that the family reports, for each problem."""
        bread = inverse(objective.information(theta, members), free)
        people = objective.rows.weights_of(members).sum(axis=1)
        left = people - (theta.shape[1] if free is None else np.einsum("bii->b", free))
        if self.family.has(Trait.CLUSTERED):
            meat = np.array([self.meat(objective, own, member) for own, member in zip(theta, members, strict=True)])
            if self.family.has(Trait.CONTINUOUS) and not self.family.structure.method:
                meat *= ((people - 1) / left)[:, None, None]
            return np.asarray(bread @ meat @ bread)
        if self.family.has(Trait.CONTINUOUS):
            return np.asarray(bread * (-2 * objective.slope(theta, members)[0] / left)[:, None, None])
        return bread

    def meat(self, objective: Likelihood | Conditional, theta: Array, member: int) -> Array:
        """The middle of the sandwich: with the factor G / (G − 1) of R's vcovCL and Stata, or none for a GEE."""
        groups = self.rows.groups
        assert groups is not None
        sums = group_sums(groups, objective.rows.basis, objective.scores(theta, member))
        copies = np.bincount(groups, objective.rows.weights_of(np.array([member]))[0]) / np.bincount(
            groups, self.counts
        )
        factor = 1 if self.family.structure.method else len(sums) / (len(sums) - 1)
        return np.asarray(factor * (sums.T / np.maximum(copies, 1)) @ sums)


def pose(design: Design, family: Family) -> tuple[Design, Problem, tuple[Dropped, ...]]:
    """Drop the columns that cannot be estimated, and find a basis for the rest."""
    sample, scale = design.sample, None
    if family.has(Trait.MATCHED):
        assert sample.groups is not None
        design = design.keeping(range(1, len(design.columns))) if design.blueprint.intercept else design
        columns, scale = centred_within(design.columns, sample.groups), np.linalg.norm(design.columns, axis=1)
    else:
        columns = design.columns
    triangle = triangle_of(columns) if len(columns) else np.zeros((0, 0))
    kept = independent(triangle, design.blueprint.intercept, scale)
    if not kept:
        names = listed(predictor.name for predictor in design.blueprint.predictors) or "the formula has none"
        raise InputError(f"No predictor varies within the matched sets ({names}), so there is nothing to estimate.")
    dropped: list[Dropped] = []
    if len(kept) < len(columns):
        parameters, aliases = design.blueprint.parameters, []
        orthonormal, smaller = np.linalg.qr(triangle[:, kept])
        sizes = np.linalg.norm(triangle, axis=0)
        for place in sorted(set(range(len(columns))) - set(kept)):
            weights = invert(smaller) @ (orthonormal.T @ triangle[:, place])
            flat = sizes[place] <= (0 if scale is None else 1e-12 * scale[place])
            weights[flat | (np.abs(weights) * sizes[kept] <= 1e-7 * sizes[place])] = 0
            repeats = (parameters[kept[i]].name for i in np.flatnonzero(weights) if parameters[kept[i]].pieces)
            aliases.append(Alias(parameters[place], tuple(weights.tolist())))
            dropped.append(Dropped(parameters[place], tuple(dict.fromkeys(repeats)), bool(flat)))
        design, triangle = design.keeping(kept, aliases), smaller
        columns = design.columns if scale is None else columns[kept]
    unit = 1.0 if family.has(Trait.BINARY) else float(sample.y.std()) or 1.0
    rows = Rows(
        family.kind.link,
        invert(triangle).T @ columns,
        sample.y / unit,
        sample.weights[None],
        None if design.offset is None else design.offset / unit,
        sample.groups,
    )
    return design, Problem(family, rows, triangle / unit, unit), tuple(dropped)
