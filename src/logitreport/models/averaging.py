"""Predictions for someone new under random intercepts: the mean over all the effects that their group might have.

That mean is the link's inverse at a rising function of the linear predictor, which is nearly a straight line. It is
tabulated once, so that the averaged model costs little more than the plain one and is judged in the same way.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.arrays import Array
from ..solver.link import Link

_EFFECTS = 9  # standard deviations on each side of the integrand's peak
_LEAST, _STEPS = 1e-12, 1200


@dataclass(frozen=True, eq=False)
class Averaged:
    """`sd` is that of all the levels' effects together."""

    link: Link
    sd: float

    @cached_property
    def table(self) -> Array:
        """Linear predictors, their averaged ones, and the derivatives of those in the first and in `sd`."""
        link, sd = self.link, self.sd
        low, high = link.forward(np.array([_LEAST, 1 - 1e-9]))
        eta = np.linspace(low - 7 * sd, high + 6 * sd, _STEPS)
        effects = np.linspace(-_EFFECTS - 3, _EFFECTS + 3, int(60 * max(sd, 1)) + 41)
        shares = np.exp(-(effects**2) / 2) / np.exp(-(effects**2) / 2).sum()
        grid = eta[:, None] + sd * effects
        mean, slopes = link.inverse(grid) @ shares, link.derivative(grid) @ np.transpose([shares, shares * effects])
        used = (mean > _LEAST) & (mean < 1 - 1e-9)
        averaged = link.forward(mean[used])
        return np.array([eta[used], averaged, *(slopes[used].T / link.derivative(averaged))])

    def predictor(self, eta: Array) -> tuple[Array, Array, Array]:
        """By cubic pieces within the table and straight lines beyond it, with the two derivatives."""
        points, values, slopes, in_sd = self.table
        width, within = points[1] - points[0], np.clip(eta, points[0], points[-1])
        at = np.minimum(np.nan_to_num((within - points[0]) / width).astype(np.intp), len(points) - 2)
        t, chord = (within - points[at]) / width, (values[at + 1] - values[at]) / width
        first, last = slopes[at] - chord, slopes[at + 1] - chord
        slope = chord + first * (1 - t) * (1 - 3 * t) + last * t * (3 * t - 2)
        value = values[at] + width * t * (chord + (1 - t) * (first * (1 - t) - last * t))
        return value + slope * (eta - within), slope, in_sd[at] + t * (in_sd[at + 1] - in_sd[at])

    def conditional(self, averaged: Array) -> Array:
        """The linear predictor that gives an averaged one."""
        eta = np.interp(averaged, self.table[1], self.table[0])
        reached, slope, _ = self.predictor(eta)
        return np.asarray(eta + (averaged - reached) / slope)
