"""Refits with some contrasts held fixed: likelihood-ratio tests and profile-likelihood intervals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..data.arrays import Array
from .solver import Objective, Solution, inverse, maximize

_STATE = 8_000_000  # numbers in one batch's matrices
_AXES = 6


@dataclass(frozen=True, eq=False)
class Summit:
    """An objective at its maximum. One that is `rugged` may have other peaks, as Firth's does on sparse data."""

    objective: Objective
    theta: Array
    value: float
    hessian: Array
    rugged: bool = False

    def holding(self, directions: Sequence[Array], starts: Array, tolerance: float) -> Solution:
        """Maximize from each start without moving along its `directions`, which are orthonormal columns."""
        size = len(self.theta)
        length = max(_STATE // size**2, 1)
        parts = []
        for at in range(0, len(starts), length):
            free = np.array([np.eye(size) - fixed @ fixed.T for fixed in directions[at : at + length]])
            parts.append(vars(maximize(self.objective, starts[at : at + length], self.hessian, free, tolerance)))
        return Solution(**{name: np.concatenate([part[name] for part in parts]) for name in parts[0]})

    def highest(self, directions: Sequence[Array], found: Solution) -> Solution:
        """The best of each solution and those reached from around it: further out, nearer in, and along flat axes."""
        if not self.rugged or not len(directions):
            return found
        bends, axes = np.linalg.eigh(self.hessian)
        strides = (4 * axes / np.sqrt(bends)).T[:_AXES]
        starts = []
        for theta, fixed in zip(found.theta, directions, strict=True):
            kicks = np.vstack([np.outer([-1, 0.6, 2], theta), strides, -strides])
            starts.append(theta + kicks - kicks @ fixed @ fixed.T)
        tries = len(starts[0])
        others = self.holding([fixed for fixed in directions for _ in range(tries)], np.vstack(starts), 1e-12)
        values = np.where(others.converged, others.value, -np.inf).reshape(-1, tries)
        best = values.argmax(axis=1) + tries * np.arange(len(values))
        better = values.max(axis=1) > np.where(found.converged, found.value, -np.inf) + 1e-7
        for name, own in vars(found).items():
            own[better] = getattr(others, name)[best[better]]
        return found

    def likelihood_ratios(self, directions: Sequence[Array]) -> Array:
        """Twice the fall in the objective when theta is zero along each set of directions."""
        covariance, starts = inverse(self.hessian), []
        for fixed in directions:
            toward = covariance @ fixed
            starts.append(self.theta - toward @ np.linalg.solve(fixed.T @ toward, fixed.T @ self.theta))
        solution = self.highest(directions, self.holding(directions, np.array(starts), 1e-11))
        if not solution.converged.all():  # the quadratic guess can be far out for an overwhelming effect
            again = np.flatnonzero(~solution.converged).tolist()
            retry = self.holding([directions[i] for i in again], np.zeros((len(again), len(self.theta))), 1e-11)
            solution.value[again] = np.where(retry.converged, retry.value, np.nan)
        return np.asarray(np.maximum(2 * (self.value - solution.value), 0))

    def limits(self, contrasts: Array, critical: float) -> tuple[Array, Array]:
        """Where the signed root of the likelihood ratio reaches ±critical, for each contrast of theta.

        The root is nearly linear in the contrast and its slope is known from the refit's gradient, so Newton's
        method needs few refits. A bracket catches its bad steps.
        """
        lengths = np.linalg.norm(contrasts, axis=1)
        outward = np.vstack([-contrasts, contrasts]) / np.tile(lengths, 2)[:, None]
        toward = outward @ inverse(self.hessian)
        variance = (toward * outward).sum(axis=1)
        path = toward / variance[:, None]  # how theta moves for each unit of distance
        distance, reached = critical * np.sqrt(variance), np.zeros(len(outward))
        inner, outer = np.zeros(len(outward)), np.full(len(outward), np.inf)
        theta, active = np.tile(self.theta, (len(outward), 1)), np.arange(len(outward))
        for _ in range(60):
            starts = theta[active] + path[active] * (distance - reached)[active, None]
            solution = self.holding(list(outward[active, :, None]), starts, 1e-12)
            if self.rugged:  # a limit stands only if no other peak is higher there
                near = np.flatnonzero(
                    (np.abs(self.value - solution.value - critical**2 / 2) < 1e-4)
                    | (outer - inner < 1e-3 * inner)[active]
                )
                before = solution.value.copy()
                found = self.highest(
                    list(outward[active[near], :, None]), Solution(*(own[near] for own in vars(solution).values()))
                )
                for name, own in vars(solution).items():
                    own[near] = getattr(found, name)
                outer[active[solution.value > before]] = np.inf
            root = np.sqrt(np.maximum(2 * (self.value - solution.value), 1e-300))
            beyond = ~(root < critical)
            outer[active[beyond]], inner[active[~beyond]] = distance[active[beyond]], distance[active[~beyond]]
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
