"""The likelihood of a binary outcome with random intercepts, by adaptive Gauss-Hermite quadrature.

A row's linear predictor is x·theta + s₁·a + s₂·u, where a belongs to its outer group and u to its inner one, and both
are standard normal. With one level there is only u. Each integral has its nodes centred on the peak of its integrand
and scaled to its width; an inner integral is centred afresh for every node of the outer one.

The nodes, weighted by the integrand, are also the posterior of a and u. So the gradient is the posterior mean of the
score that known effects would give, and the curvature is their mean information less the variance of that score
(Louis 1982). Groups go through in blocks, so memory does not grow with the rows times the nodes.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy import sparse, special

from ..data.arrays import Array
from .likelihood import Observations
from .variances import Point

_BLOCK = 150_000  # rows times nodes


@cache
def _rule(points: int) -> tuple[Array, Array]:
    """Nodes, and the logs of their weights over the normal density."""
    nodes, weights = special.roots_hermitenorm(points)
    nodes, weights = nodes[weights > 1e-200], weights[weights > 1e-200]
    return nodes, np.log(weights / np.sqrt(2 * np.pi)) + nodes**2 / 2


def _nodes(centre: Array, scale: Array, points: int) -> tuple[Array, Array]:
    """Along a new last axis, with the logs of the weights that integrate against a standard normal."""
    standard, weights = _rule(points)
    nodes = centre[..., None] + scale[..., None] * standard
    return nodes, weights + np.log(scale)[..., None] - nodes**2 / 2


def _integrated(logs: Array) -> tuple[Array, Array]:
    """The log of the sum over the last axis, and each node's share of it."""
    top = logs.max(axis=-1, keepdims=True)
    shares = np.exp(logs - top)
    total = shares.sum(axis=-1, keepdims=True)
    return (top + np.log(total))[..., 0], shares / total


def _peaks(derivatives: Callable[[Array], tuple[Array, Array]], at: Array) -> tuple[Array, Array]:
    """The peak and the width of many likelihoods, each times a standard normal density.

    The density alone has a curvature of 1, so a peak is no further away than the slope. That brackets Newton's steps.
    """
    low, high = np.full_like(at, -np.inf), np.full_like(at, np.inf)
    for _ in range(60):
        slope, curvature = derivatives(at)
        slope, curvature = slope - at, np.maximum(curvature, 0) + 1
        step = slope / curvature
        if not (step * slope).max() > 1e-3:
            break
        low, high = np.maximum(low, at + np.minimum(slope, 0)), np.minimum(high, at + np.maximum(slope, 0))
        at = np.where(((at + step >= low) & (at + step <= high)) & (np.abs(step) < 4), at + step, (low + high) / 2)
    return at + step, 1 / np.sqrt(curvature)


def _summing(groups: Array, weights: Array) -> sparse.csr_array:
    """Groups by their members, which are in order."""
    starts = np.append(0, np.cumsum(np.bincount(groups)))
    return sparse.csr_array((weights, np.arange(len(groups)), starts), shape=(len(starts) - 1, len(groups)))


def _summed(matrix: sparse.csr_array, values: Array) -> Array:
    return np.asarray(matrix @ values.reshape(len(values), -1)).reshape(-1, *values.shape[1:])


def _spread(scores: Array, shares: Array, weights: Array | float) -> tuple[Array, Array]:
    """The mean of the scores over their last axis, and their covariance summed over all else, with `weights`."""
    mean = np.einsum("q...k,...k->q...", scores, shares)
    apart = scores - mean[..., None]
    apart *= np.sqrt(shares * weights)
    apart = apart.reshape(len(apart), -1)
    return mean, apart @ apart.T


@dataclass(eq=False, kw_only=True)
class _Block:
    """Whole outer groups. `group` is each row's inner one, and `owner` each inner one's outer. The peaks are kept."""

    rows: Observations
    group: Array
    owner: Array
    inner_peaks: Array
    outer_peaks: Array

    @cached_property
    def members(self) -> sparse.csr_array:
        return _summing(self.group, self.rows.weights[0])

    @cached_property
    def owned(self) -> sparse.csr_array:
        return _summing(self.owner, np.ones(len(self.owner)))

    def _terms(self, eta: Array) -> tuple[Array, Array, Array]:
        y = self.rows.y.reshape(-1, *[1] * (eta.ndim - 1))
        each, score = self.rows.link.evaluate(eta, y)
        if not self.rows.link.canonical:
            return each, score, self.rows.link.observed_information(eta, y)
        information = np.abs(score)  # the logit's score is y − p, which gives p(1 − p) without another exponential
        information *= 1 - information
        return each, score, information

    def inner(self, eta: Array, sd: float) -> tuple[Array, Array]:
        """The peak and width for each inner group and each column of `eta`."""

        def derivatives(effects: Array) -> tuple[Array, Array]:
            _, score, information = self._terms(eta + sd * effects[self.group])
            return sd * _summed(self.members, score), sd**2 * _summed(self.members, information)

        peaks, widths = _peaks(derivatives, np.repeat(self.inner_peaks[:, None], eta.shape[1], axis=1))
        self.inner_peaks = np.nan_to_num(peaks[:, eta.shape[1] // 2])
        return peaks, widths

    def _within(self, eta: Array, sd: float, points: int) -> tuple[Array, Array, Array, Array, Array]:
        """Each inner group's nodes, log-likelihood and posterior, then each row's score and information at them."""
        nodes, weights = _nodes(*self.inner(eta, sd), points)
        each, score, information = self._terms(eta[:, :, None] + (sd * nodes)[self.group])
        return nodes, *_integrated(_summed(self.members, each) + weights), score, information

    def outer(self, eta: Array, sds: Array, points: int) -> tuple[Array, Array]:
        """The peak and width for each outer group, with its inner ones integrated out."""

        def derivatives(effects: Array) -> tuple[Array, Array]:
            shifted = eta + sds[0] * effects[self.owner[self.group]]
            _, _, shares, *each = self._within(shifted[:, None], sds[1], points)
            score, information = (_summed(self.members, own) for own in each)
            mean = (shares * score).sum(axis=(1, 2))
            curvature = (shares * (information - score**2)).sum(axis=(1, 2)) + mean**2
            return sds[0] * (self.owned @ mean), sds[0] ** 2 * (self.owned @ curvature)

        peaks, widths = _peaks(derivatives, self.outer_peaks)
        self.outer_peaks = np.nan_to_num(peaks)
        return peaks, widths

    def at(self, theta: Array, sds: Array, points: tuple[int, ...]) -> tuple[float, Array, Array]:
        """The log-likelihood, each outer group's score, and the curvature."""
        eta, nested = self.rows.eta(theta), len(sds) > 1
        outer, weights = np.zeros((2, len(self.outer_peaks), 1))
        if nested:
            outer, weights = _nodes(*self.outer(eta, sds, points[1]), points[0])
        shifted = eta[:, None] + sds[0] * outer[self.owner[self.group]]
        inner, within, shares, score, information = self._within(shifted, sds[-1], points[-1])
        values, outer_shares = _integrated(_summed(self.owned, within) + weights)
        effects = [np.broadcast_to(outer[self.owner, :, None], inner.shape), inner][not nested :]
        above = outer_shares[self.owner, :, None]
        curvature, means = self._information(information, shares * above, effects), []
        for some in np.array_split(np.arange(outer.shape[1]), min(outer.shape[1], 1 + score.size // (2 * _BLOCK))):
            own = slice(some[0], some[-1] + 1)  # a group may be far larger than a block should be
            scores = self._scores(score[:, own], [effect[:, own] for effect in effects])
            mean, variance = _spread(scores, shares[:, own], above[:, own])
            curvature -= variance
            means.append(mean)
        totals = _summed(self.owned, np.concatenate(means, axis=2).transpose(1, 0, 2)).transpose(1, 0, 2)
        scores, variance = _spread(totals, outer_shares, 1.0)
        return float(values.sum()), scores.T, curvature - variance

    def _scores(self, score: Array, effects: list[Array]) -> Array:
        """Parameters by inner groups by nodes."""
        basis, groups, rows = self.rows.basis, len(self.owner), len(self.group)
        columns = np.vstack([basis, np.ones((len(effects), rows))]) * self.rows.weights
        places = self.group[:, None] + groups * np.arange(len(columns))
        starts = np.arange(rows + 1) * len(columns)
        matrix = sparse.csc_array((columns.T.ravel(), places.ravel(), starts), shape=(groups * len(columns), rows))
        scores = _summed(matrix, score).reshape(len(columns), groups, *score.shape[1:])
        scores[len(basis) :] *= effects
        return scores

    def _information(self, information: Array, posterior: Array, effects: list[Array]) -> Array:
        """What it would be if the effects were known, averaged over their posterior."""
        basis, flat = self.rows.basis, information.reshape(len(information), -1)
        moments = (each.reshape(len(each), -1)[self.group] for each in (posterior, *(posterior * e for e in effects)))
        plain, *mixed = (np.vecdot(flat, each) * self.rows.weights[0] for each in moments)
        side, sums = basis @ np.transpose(mixed), _summed(self.members, information) * posterior
        corner = np.array([[(sums * first * second).sum() for first in effects] for second in effects])
        return np.block([[(basis * plain) @ basis.T, side], [side.T, corner]])


class Quadrature:
    """`levels` numbers each row's group, outermost first, and `points` counts the nodes of each level.

    Its parameters are theta and then the standard deviations.
    """

    def __init__(self, rows: Observations, levels: tuple[Array, ...], points: tuple[int, ...]) -> None:
        self.rows, self.levels, self.points = rows, levels, points
        self.sds = [len(rows.basis) + level for level in range(len(levels))]
        self._blocks = list(self._split())

    def with_points(self, points: tuple[int, ...]) -> "Quadrature":
        """Another rule, whose search for the peaks starts from those of this one."""
        other = Quadrature(self.rows, self.levels, points)
        for name in ("inner_peaks", "outer_peaks"):
            peaks = np.concatenate([getattr(block, name) for block in self._blocks])
            ends = np.cumsum([len(getattr(block, name)) for block in other._blocks])
            for block, own in zip(other._blocks, np.split(peaks, ends[:-1]), strict=True):
                setattr(block, name, own)
        return other

    def _split(self) -> Iterator[_Block]:
        rows, order = self.rows, np.lexsort(self.levels[::-1])
        outer, inner = (np.cumsum(np.diff(self.levels[at][order], prepend=-1) != 0) - 1 for at in (0, -1))
        starts = np.flatnonzero(np.diff(outer, prepend=-1))
        cuts = starts[np.unique(starts // max(_BLOCK // math.prod(self.points), 1), return_index=True)[1]]
        for start, stop in zip(cuts, [*cuts[1:], len(order)], strict=True):
            own, group = order[start:stop], inner[start:stop] - inner[start]
            owner = (outer[start:stop] - outer[start])[np.flatnonzero(np.diff(group, prepend=-1))]
            yield _Block(
                rows=rows.take(own),
                group=group,
                owner=owner,
                inner_peaks=np.zeros(len(owner)),
                outer_peaks=np.zeros(owner[-1] + 1),
            )

    @np.errstate(all="ignore")  # a step that goes too far is shortened
    def at(self, parameters: Array) -> Point:
        theta, sds = np.split(parameters, [self.sds[0]])
        values, parts, curvatures = zip(*(block.at(theta, sds, self.points) for block in self._blocks), strict=True)
        scores = np.vstack(parts)
        return Point(
            parameters=parameters,
            value=float(np.sum(values)),
            gradient=scores.sum(axis=0),
            hessian=np.sum(curvatures, axis=0),
            scores=scores,
        )

    def effects(self, parameters: Array) -> tuple[Array, Array]:
        """Each outermost group's likeliest intercept, and its conditional standard deviation."""
        theta, sds = np.split(parameters, [self.sds[0]])
        parts = [
            block.outer(block.rows.eta(theta), sds, self.points[1])
            if len(sds) > 1
            else block.inner(block.rows.eta(theta)[:, None], sds[0])
            for block in self._blocks
        ]
        peaks, widths = (sds[0] * np.concatenate(each).ravel() for each in zip(*parts, strict=True))
        return peaks, widths
