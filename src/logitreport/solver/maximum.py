"""Refits with some contrasts held fixed: likelihood-ratio tests and profile-likelihood intervals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..data.arrays import Array
from .newton import FIRST, Objective, Solution, inverse, maximize
from .peaks import Search

_STATE = 250_000  # numbers in one batch's matrices, which then stay in the cache
_ROUNDS = 6  # the most peaks to search around
_NUDGE = 1e-5  # standard errors
_HIGHER = 1e-7  # peaks that differ by less are equally high


@dataclass(frozen=True, eq=False, kw_only=True)
class Maximum:
    """An objective at its maximum. Firth's can have other peaks: it has a `search`, and `rivals` if that found any."""

    objective: Objective
    theta: Array
    value: float
    hessian: Array
    search: Search | None = None
    rivals: tuple[Array, ...] = ()
    origin: Array | float = 0.0  # a theta with no slopes, at which the objective is defined

    @property
    def flattest(self) -> float:
        """The least curvature. There is none where a GEE's last step took its correlation out of range."""
        return float(np.linalg.eigvalsh(self.hessian)[0]) if np.isfinite(self.hessian).all() else 0.0

    def holding(self, directions: Sequence[Array], starts: Array, tolerance: float) -> Solution:
        """Maximize from each start without moving along its `directions`, which are orthonormal columns."""
        size = len(self.theta)
        length = max(_STATE // size**2, 1)
        parts = []
        for at in range(0, len(starts), length):
            own = directions[at : at + length]
            free = np.array([np.eye(size) - fixed @ fixed.T for fixed in own])
            metric = np.array([self._aligned(self._covariance, fixed, 0) for fixed in own])
            parts.append(vars(maximize(self.objective, starts[at : at + length], None, free, tolerance, metric)))
        return Solution(**{name: np.concatenate([part[name] for part in parts]) for name in parts[0]})

    def topmost(self) -> "Maximum":
        """The highest peak, by a search around each that is found. `hessian` becomes the information there."""
        assert self.search is not None
        peaks, values, nothing = [self.theta], [self.value], np.zeros((len(self.theta), 0))
        waiting, rounds = [0], 0
        while waiting and rounds < _ROUNDS:
            starts, rounds = self.search.starts(peaks[waiting.pop()], nothing), rounds + 1
            if not len(starts):
                continue
            reached = maximize(self.objective, starts)
            for theta, value in zip(reached.theta[reached.converged], reached.value[reached.converged], strict=True):
                if np.linalg.norm(np.array(peaks) - theta, axis=1).min() > 1e-3 * (1 + np.linalg.norm(theta)):
                    waiting.append(len(peaks))
                    peaks.append(theta)
                    values.append(float(value))
            waiting.sort(key=values.__getitem__)
        tied = np.flatnonzero(np.array(values) > max(values) - _HIGHER)
        best = tied[self.search.preferred(np.array(peaks)[tied]) if len(tied) > 1 else 0]
        rivals = tuple(peaks[place] for place in np.argsort(values)[::-1] if place != best)
        information = self.search.objective.information(peaks[best][None], FIRST)[0]
        return replace(self, theta=peaks[best], value=values[best], hessian=information, rivals=rivals)

    def _raise(self, directions: Sequence[Array], held: Solution, places: Array, known: Array) -> None:
        """Move the solutions at `places` to the highest peak that their directions allow.

        The search starts around each solution, and from its point in `known` and each rival, moved into line.
        """
        while self.search and len(places):
            starts, owners = [], []
            for place in places.tolist():
                theta, fixed = held.theta[place], directions[place]
                own = self.search.starts(theta, fixed)
                if self.rivals or len(own) or not held.converged[place]:
                    others = np.array([known[place], *self.rivals[:_ROUNDS]])
                    starts.append(np.vstack([own, self._aligned(others, fixed, theta @ fixed)]))
                    owners += [place] * len(starts[-1])
            if not starts:
                return
            tried, raised = self.holding([directions[place] for place in owners], np.vstack(starts), 1e-12), set()
            for attempt in np.flatnonzero(tried.converged):
                place = owners[attempt]
                if tried.value[attempt] > held.value[place] + _HIGHER * (1 if held.converged[place] else -1):
                    raised.add(place)
                    for name, field in vars(held).items():
                        field[place] = getattr(tried, name)[attempt]
            places = np.array(sorted(raised), dtype=int)

    def _aligned(self, thetas: Array, fixed: Array, targets: Array | float) -> Array:
        """Each theta moved to its targets along the fixed directions, at the least cost if the peak were quadratic."""
        toward = self._covariance @ fixed
        moved = thetas + (targets - thetas @ fixed) @ np.linalg.solve(fixed.T @ toward, toward.T)
        return np.asarray(moved + (targets - moved @ fixed) @ fixed.T)

    @cached_property
    def _covariance(self) -> Array:
        """The inverse of the curvature. Firth's is up to twice the information, so it is measured from its slopes."""
        covariance = inverse(self.hessian)
        if not self.search:
            return covariance
        variances, axes = np.linalg.eigh(covariance)
        root = axes * np.sqrt(np.abs(variances))
        around = self.theta + _NUDGE * np.vstack([0 * self.theta, root.T])
        slopes = self.objective.evaluate(around, np.arange(len(around)))[1] @ root / _NUDGE
        ratios = slopes[0] - slopes[1:]
        ratios = (ratios + ratios.T) / 2
        peaked = np.isfinite(ratios).all() and np.linalg.eigvalsh(ratios)[0] > 0.1
        return np.asarray(root @ np.linalg.solve(ratios, root.T)) if peaked else covariance

    def likelihood_ratios(self, directions: Sequence[Array]) -> Array:
        """Twice the fall in the objective when theta is zero along each set of directions."""
        starts = np.array([self._aligned(self.theta, fixed, 0) for fixed in directions])
        solution = self.holding(directions, starts, 1e-11)
        self._raise(directions, solution, np.arange(len(starts)), np.zeros_like(starts))
        if not solution.converged.all():  # the quadratic guess can be far out for an overwhelming effect
            again = np.flatnonzero(~solution.converged).tolist()
            retry = self.holding(
                [directions[i] for i in again], np.zeros((len(again), len(self.theta))) + self.origin, 1e-11
            )
            solution.value[again] = np.where(retry.converged, retry.value, np.nan)
        return np.asarray(np.maximum(2 * (self.value - solution.value), 0))

    def limits(self, contrasts: Array, critical: float) -> tuple[Array, Array]:
        """Where the signed root of the likelihood ratio reaches ±critical, for each contrast of theta.

        The root is nearly linear in the contrast and its slope is known from the refit's gradient, so Newton's
        method needs few refits. A bracket catches its bad steps.
        """
        lengths = np.linalg.norm(contrasts, axis=1)
        outward = np.vstack([-contrasts, contrasts]) / np.tile(lengths, 2)[:, None]
        toward = outward @ self._covariance
        variance = (toward * outward).sum(axis=1)
        path = toward / variance[:, None]  # how theta moves for each unit of distance
        inside = self._outermost(outward, critical)  # the furthest point known to lie within each limit
        inner, outer = np.vecdot(inside - self.theta, outward), np.full(len(outward), np.inf)
        distance, reached = inner + critical * np.sqrt(variance), inner.copy()
        theta, active = inside.copy(), np.arange(len(outward))
        for _ in range(60):
            starts = theta[active] + path[active] * (distance - reached)[active, None]
            directions = list(outward[active, :, None])
            solution = self.holding(directions, starts, 1e-12)
            if self.search:  # a limit stands only if no other peak is higher there
                before = solution.value.copy()
                settled = np.abs(self.value - before - critical**2 / 2) < 1.1e-5 * critical
                closed = (outer - inner < 1e-3 * inner)[active]
                self._raise(
                    directions, solution, np.flatnonzero(settled | closed | ~solution.converged), inside[active]
                )
                # The far end of a bracket that has closed may have been set on a lower ridge.
                outer[active[closed | (solution.value > before + _HIGHER)]] = np.inf
            root = np.sqrt(np.maximum(2 * (self.value - solution.value), 1e-300))
            beyond = ~(root < critical)
            outer[active[beyond]], inner[active[~beyond]] = distance[active[beyond]], distance[active[~beyond]]
            inside[active[~beyond]] = solution.theta[~beyond]
            sound = active[solution.converged]
            theta[sound], reached[sound] = solution.theta[solution.converged], distance[sound]
            with np.errstate(all="ignore"):
                guess = distance[active] + (critical - root) * root / -(solution.gradient * outward[active]).sum(axis=1)
            close = (np.abs(root - critical) < 1e-5) & solution.converged
            fits = (guess > inner[active]) & (guess < np.minimum(outer[active], 4 * distance[active]))
            halfway = np.where(np.isinf(outer[active]), 2 * distance[active], (inner[active] + outer[active]) / 2)
            distance[active] = np.where(fits | close, guess, halfway)
            narrow = outer[active] - inner[active] <= 1e-9 * inner[active]
            distance[active[narrow & ~solution.converged]] = np.nan  # no limit is better than a guess
            active = active[~close & ~narrow]
            if not len(active):
                break
        distance[active] = np.nan
        below, above = np.split(distance, 2)
        return contrasts @ self.theta - below * lengths, contrasts @ self.theta + above * lengths

    def _outermost(self, outward: Array, critical: float) -> Array:
        """The furthest peak in each direction that is high enough for the interval to take it in."""
        peaks = np.array([self.theta, *self.rivals])
        if self.rivals:
            peaks = peaks[self.objective.evaluate(peaks, np.arange(len(peaks)))[0] > self.value - critical**2 / 2]
        return np.asarray(peaks[(outward @ peaks.T).argmax(axis=1)])
