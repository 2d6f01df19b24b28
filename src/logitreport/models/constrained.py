"""Refits with some contrasts held fixed: likelihood-ratio tests and profile-likelihood intervals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..data.arrays import Array
from .solver import Objective, Solution, inverse, maximize

_STATE = 8_000_000  # numbers in one batch's matrices


@dataclass(frozen=True, eq=False)
class Summit:
    """An objective at its maximum."""

    objective: Objective
    theta: Array
    value: float
    hessian: Array

    def holding(self, directions: Sequence[Array], starts: Array, tolerance: float) -> Solution:
        """Maximize from each start without moving along its `directions`, which are orthonormal columns."""
        size = len(self.theta)
        length = max(_STATE // size**2, 1)
        parts = [
            maximize(
                self.objective,
                starts[at : at + length],
                self.hessian,
                np.array([np.eye(size) - fixed @ fixed.T for fixed in directions[at : at + length]]),
                tolerance,
            )
            for at in range(0, len(starts), length)
        ]
        return Solution(*(np.concatenate([getattr(part, name) for part in parts]) for name in Solution.__annotations__))

    def likelihood_ratios(self, directions: Sequence[Array]) -> Array:
        """Twice the fall in the objective when theta is zero along each set of directions."""
        covariance, starts = inverse(self.hessian), []
        for fixed in directions:
            toward = covariance @ fixed
            starts.append(self.theta - toward @ np.linalg.solve(fixed.T @ toward, fixed.T @ self.theta))
        solution = self.holding(directions, np.array(starts), 1e-11)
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
            active = active[~close & (outer[active] - inner[active] > 1e-9 * inner[active])]
            if not len(active):
                break
        distance[active] = np.nan
        below, above = np.split(distance, 2)
        return contrasts @ self.theta - below * lengths, contrasts @ self.theta + above * lengths
