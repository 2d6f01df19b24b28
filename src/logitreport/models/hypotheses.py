"""Tests of several contrasts at once, in the way that suits the fit's method."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from ..data.arrays import Array
from ..data.threads import shared_map
from ..solver.basis import centred_within
from ..solver.newton import inverse
from .fit import Fit
from .methods import method_for
from .rubin import d1
from .traits import Trait

_BLOCK = 20_000  # rows


@dataclass(frozen=True)
class Test:
    """`statistic` is a chi-square, or an F where the model has residual degrees of freedom."""

    statistic: float
    df: int
    p_value: float
    residual_df: float = np.inf


def columns_for_tests(fit: Fit) -> list[str]:
    """Those of a table of tests, after its own. Only an F has residual degrees of freedom."""
    return ["statistic", "df", "p_value", *(["residual_df"] if fit.equation.uses_t else [])]


def referred(chi_square: float, df: int, residual_df: float) -> Test:
    if not df:
        return Test(np.nan, 0, np.nan)
    chi_square = float(np.maximum(chi_square, 0))
    if np.isinf(residual_df):
        return Test(chi_square, df, float(special.chdtrc(df, chi_square)))
    p_value = float(special.fdtrc(df, residual_df, chi_square / df))
    return Test(statistic=chi_square / df, df=df, p_value=p_value, residual_df=residual_df)


def _beyond(fit: Fit, contrasts: Array, given: Array) -> Array:
    """What the contrasts hold that is uncorrelated with those that are `given`."""
    spread = fit.equation.spread
    return contrasts - np.linalg.lstsq(spread(given).T, spread(contrasts).T)[0].T @ given if len(given) else contrasts


def _referred(fit: Fit, chi_square: float, contrasts: Array, given: Array) -> Test:
    equation, size, residual_df = fit.equation, len(contrasts), fit.equation.df
    if size and equation.variance_slopes is not None:  # Fai and Cornelius (1996), as in lmerTest
        contrasts = _beyond(fit, contrasts, given)
        each = equation.satterthwaite(np.linalg.svd(equation.spread(contrasts), full_matrices=False)[0].T @ contrasts)
        mean = float((each / (each - 2)).sum())
        residual_df = float(each[0]) if size == 1 else 2 * mean / (mean - size) if each.min() > 2 else 2.0
    statistic, residual_df = fit.method.adjusted(chi_square, size, residual_df)
    return referred(statistic, size, residual_df) if residual_df > 0 else Test(np.nan, size, np.nan)


def _pooled_test(fit: Fit, contrasts: Array, given: Array) -> Test:
    """D1 of what the contrasts hold beyond those that are `given`."""
    equation, size = fit.equation, len(contrasts)
    assert equation.root is not None and equation.between is not None
    if not size or (not fit.sampling.independent and size + len(given) > equation.df):
        return Test(np.nan, size, np.nan)
    contrasts = _beyond(fit, contrasts, given)
    estimates, root, between = (contrasts @ each for each in (equation.coefficients, equation.root, equation.between))
    shrunk, complete_df = fit.method.adjusted(size, size, equation.df)
    statistic, residual_df = d1(estimates, root, between, equation.imputations, complete_df)
    return referred(statistic * shrunk, size, residual_df)


def _directions_of(fit: Fit, contrasts: Array) -> Array:
    """Orthonormal directions of theta that stand for independent contrasts of the coefficients."""
    return np.asarray(np.linalg.qr((contrasts @ fit.solved.problem.to_coefficients).T)[0])


def wald(theta: Array, covariance: Array, directions: Array) -> tuple[Array, Array]:
    """Wald's chi-square for each problem, and the number of directions along which its theta varies."""
    variances, axes = np.linalg.eigh(directions.T @ covariance @ directions)
    varies = variances > 1e-13 * np.einsum("bii->b", covariance)[:, None]
    along = np.einsum("bk,bkj->bj", theta @ directions, axes)
    return np.where(varies, along**2 / np.where(varies, variances, 1), 0).sum(axis=1), varies.sum(axis=1)


def _distances(fit: Fit, directions: Sequence[Array]) -> Array:
    solved, distances = fit.solved, np.zeros(len(directions))
    real = [i for i, each in enumerate(directions) if each.shape[1]]
    if real and fit.method.tests_by_refitting:
        distances[real] = solved.maximum.likelihood_ratios([directions[i] for i in real])
        return distances
    both = np.array([solved.covariance, solved.exact_covariance])
    for i in real:
        statistic, rank = wald(np.array([solved.theta] * 2), both, directions[i])
        distances[i] = statistic[0] if rank.min() == directions[i].shape[1] else np.nan  # too few clusters
    return distances


def tests(fit: Fit, hypotheses: Sequence[tuple[Array, Array]]) -> list[Test]:
    """Test that each pair's first contrasts are zero, given that its second are. Each holds for every category."""
    fit.family.require(Trait.INFERENCE)
    lifted = fit.equation.layout.lifted
    return coefficient_tests(fit, [(lifted(contrasts), lifted(given)) for contrasts, given in hypotheses])


def coefficient_tests(fit: Fit, hypotheses: Sequence[tuple[Array, Array]]) -> list[Test]:
    """The same for contrasts of the flat coefficients."""
    if fit.imputations:
        return [_pooled_test(fit, *pair) for pair in hypotheses]
    both = [_directions_of(fit, np.vstack(pair)) for pair in hypotheses]
    given = [_directions_of(fit, pair[1]) for pair in hypotheses]
    whole, part = np.split(_distances(fit, both + given), 2)
    return [_referred(fit, a - b, *pair) for a, b, pair in zip(whole, part, hypotheses, strict=True)]


def _test_within(fit: Fit, subspace: Array) -> Test:
    """Test that theta lies in the span of some independent columns: the model against a smaller one."""
    others = np.linalg.qr(subspace, mode="complete")[0][:, subspace.shape[1] :]
    contrasts = others.T @ fit.solved.problem.triangle
    if fit.imputations:
        return _pooled_test(fit, contrasts, contrasts[:0])
    return _referred(fit, _distances(fit, [others])[0], contrasts, contrasts[:0])


def nested_test(smaller: Fit, larger: Fit) -> Test | None:
    """Of two fits to the same rows, or None unless the larger contains the smaller and more."""
    if not larger.family.has(Trait.INFERENCE) or not smaller.family.has(Trait.INFERENCE):
        return None
    inner, outer = smaller.solved.problem.rows, larger.solved.problem.rows
    within = outer.basis @ inner.basis.T
    same_offset = np.array_equal(inner.offset, outer.offset)  # type: ignore[arg-type]
    if same_offset and len(inner.basis) < len(outer.basis) and np.square(within).sum() > len(inner.basis) - 1e-7:
        return _test_within(larger, larger.equation.layout.expanded(within))
    return None


def omnibus(fit: Fit) -> Test:
    if not fit.family.has(Trait.INFERENCE):
        return Test(np.nan, fit.slopes, np.nan)
    if fit.method.gains_deviance and not fit.imputations:
        return referred(fit.null_deviance - fit.deviance, fit.slopes, np.inf)
    return _test_within(fit, fit.solved.problem.intercepts)


def score_tests(fit: Fit, additions: Sequence[Array]) -> list[Test]:
    """Rao's test of adding each set of columns. It needs no refit, so it costs one pass over the rows for all."""
    sampling, layout, own = fit.sampling, fit.equation.layout, len(fit.blueprint.parameters)
    added = [
        column
        for some in additions
        for column in (some if sampling.sets is None else centred_within(some, sampling.sets))
    ]
    scales = np.array([1 / max(float(np.linalg.norm(column)), 1e-300) for column in added])
    method = method_for(fit.family)  # the score is that of the likelihood, without any penalty
    ends = np.searchsorted(layout.owners(own + len(added)), own + np.cumsum([0, *map(len, additions)]))
    size, theta = ends[0], np.append(fit.solved.theta, np.zeros(ends[-1] - ends[0]))

    def scored(block: slice) -> tuple[float, Array, Array, Array]:
        part = fit.solved.problem.reordered(block) if apart else fit.solved.problem
        basis = np.vstack([part.rows.basis, *(column[block] * by for column, by in zip(added, scales, strict=True))])
        problem = replace(part, rows=replace(part.rows, basis=basis))
        value, gradient, information = method.score(problem, theta, fit.solved.maximum)
        return value, gradient, information, method.score_variance(problem, theta, information)

    # The scores of independent rows add up, which spares a copy of the whole basis.
    apart = sampling.independent and sampling.sets is None and len(sampling.counts) > _BLOCK
    blocks = [slice(at, at + _BLOCK) for at in range(0, len(sampling.counts), _BLOCK)] if apart else [slice(None)]
    value, gradient, information, spread = (
        np.sum(each, axis=0) for each in zip(*shared_map(scored, blocks, len(sampling.counts)), strict=True)
    )
    # What is left of the new columns once the model's own are allowed for.
    rest = np.vstack([-inverse(information[:size, :size]) @ information[:size, size:], np.eye(len(theta) - size)])
    results = []
    for some in np.split(rest, ends[1:-1] - size, axis=1):
        variances, axes = np.linalg.eigh(some.T @ spread @ some)
        new = variances > 1e-11 * np.trace(spread) / len(theta)
        rao, df = float(((gradient @ some @ axes)[new] ** 2 / variances[new]).sum()), int(new.sum())
        statistic, residual_df = method.score_statistic(rao, df, value, fit.equation.df)
        results.append(referred(statistic, df if residual_df > 0 else 0, residual_df))
    return results
