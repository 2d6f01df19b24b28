"""Tests of several contrasts at once, by the method that suits the family."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from ..data.arrays import Array
from .basis import centred_within
from .fit import FIRST, Fit
from .kinds import Trait
from .solver import inverse


@dataclass(frozen=True)
class Test:
    """`statistic` is a chi-square, or an F where the model has residual degrees of freedom."""

    statistic: float
    df: int
    p_value: float


def test_name(fit: Fit) -> str:
    if fit.family.has(Trait.CLUSTERED):
        return "robust Wald"
    return (
        "F" if fit.family.has(Trait.CONTINUOUS) else "penalized likelihood-ratio" if fit.firth else "likelihood-ratio"
    )


def referred(chi_square: float, df: int, residual_df: float) -> Test:
    if not df:
        return Test(np.nan, 0, np.nan)
    chi_square = float(np.maximum(chi_square, 0))
    if np.isinf(residual_df):
        return Test(chi_square, df, float(special.chdtrc(df, chi_square)))
    return Test(chi_square / df, df, float(special.fdtrc(df, residual_df, chi_square / df)))


def directions_of(fit: Fit, contrasts: Array) -> Array:
    """Orthonormal directions of theta that stand for independent contrasts of the coefficients."""
    return np.asarray(np.linalg.qr((contrasts @ fit.problem.to_coefficients).T)[0])


def wald(theta: Array, covariance: Array, directions: Array) -> tuple[Array, Array]:
    """Wald's chi-square for each problem, and the number of directions along which its theta varies."""
    variances, axes = np.linalg.eigh(directions.T @ covariance @ directions)
    varies = variances > 1e-13 * np.einsum("bii->b", covariance)[:, None]
    along = np.einsum("bk,bkj->bj", theta @ directions, axes)
    return np.where(varies, along**2 / np.where(varies, variances, 1), 0).sum(axis=1), varies.sum(axis=1)


def _distances(fit: Fit, directions: Sequence[Array]) -> Array:
    found, real = np.zeros(len(directions)), [i for i, each in enumerate(directions) if each.shape[1]]
    if real and fit.family.has(Trait.BINARY, Trait.INDEPENDENT):
        found[real] = fit.summit.likelihood_ratios([directions[i] for i in real])
        return found
    for i in real:
        statistic, rank = wald(fit.summit.theta[None], fit.covariance[None], directions[i])
        found[i] = statistic[0] if rank[0] == directions[i].shape[1] else np.nan  # too few clusters
    return found


def tests(fit: Fit, hypotheses: Sequence[tuple[Array, Array]]) -> list[Test]:
    """Test that each pair's first contrasts are zero, given that its second are."""
    both = [directions_of(fit, np.vstack(pair)) for pair in hypotheses]
    given = [directions_of(fit, pair[1]) for pair in hypotheses]
    whole, part = np.split(_distances(fit, both + given), 2)
    return [referred(a - b, len(pair[0]), fit.equation.df) for a, b, pair in zip(whole, part, hypotheses, strict=True)]


def test_within(fit: Fit, subspace: Array) -> Test:
    """Test that theta lies in the span of some independent columns: the model against a smaller one."""
    others = np.linalg.qr(subspace, mode="complete")[0][:, subspace.shape[1] :]
    return referred(_distances(fit, [others])[0], others.shape[1], fit.equation.df)


def omnibus(fit: Fit) -> Test:
    if fit.family.has(Trait.BINARY, Trait.INDEPENDENT) and not fit.firth:
        return referred(2 * (fit.log_likelihood - fit.null_log_likelihood), fit.slopes, np.inf)
    constant = fit.problem.constant
    return test_within(fit, np.zeros((fit.slopes, 0)) if constant is None else constant[:, None])


def score_tests(fit: Fit, additions: Sequence[Array]) -> list[Test]:
    """Rao's test of adding each set of columns. It needs no refit, so it costs one pass over the rows for all."""
    problem, size = fit.problem, len(fit.summit.theta)
    basis = np.vstack([problem.rows.basis, *additions])
    if fit.family.has(Trait.MATCHED):
        assert problem.rows.groups is not None
        basis[size:] = centred_within(basis[size:], problem.rows.groups)
    for added in basis[size:]:
        added /= max(np.linalg.norm(added), 1e-300)
    objective = replace(problem, rows=replace(problem.rows, basis=basis)).objective()
    theta = np.append(fit.summit.theta, np.zeros(len(basis) - size))[None]
    (value,), (gradient,) = objective.slope(theta, FIRST)
    information = objective.information(theta, FIRST)[0]
    spread = problem.meat(objective, theta[0], 0) if fit.family.has(Trait.CLUSTERED) else information
    # What is left of the new columns once the model's own are allowed for.
    rest = np.vstack([-inverse(information[:size, :size]) @ information[:size, size:], np.eye(len(basis) - size)])
    found = []
    for own in np.split(rest, np.cumsum([len(each) for each in additions])[:-1], axis=1):
        variances, axes = np.linalg.eigh(own.T @ spread @ own)
        new = variances > 1e-11 * np.trace(spread) / len(basis)
        statistic, df, residual_df = (
            float(((gradient @ own @ axes)[new] ** 2 / variances[new]).sum()),
            int(new.sum()),
            np.inf,
        )
        if fit.family.has(Trait.CONTINUOUS, Trait.INDEPENDENT):  # the score statistic is the sum of squares explained
            residual_df = fit.equation.df - df
            statistic = statistic / max(-2 * value - statistic, 1e-300) * residual_df
        found.append(referred(statistic, df if residual_df > 0 else 0, residual_df))
    return found
