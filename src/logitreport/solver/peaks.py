"""Where to look for another peak of Firth's penalized likelihood.

The penalty rewards each row whose risk is near a half, by as much as the other rows leave its log odds open. Peaks
differ in which of these loose rows they hold near a half, and which they let go to 0 or 1. The objective is concave
wherever no row's log odds has a variance above 2, so data with no loose row need no search.

Every start is defined by log odds and their covariance, and so is the same for any coding of the model.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.arrays import Array
from .likelihood import Likelihood, leverage
from .newton import FIRST, inverse, maximize
from .penalized import Penalized

_LOOSE = 3  # the variance of a row's log odds from which it is worth a search
_WORK = 4e7  # rows × the work of one row × starts, summed over the limits of a table
_LET_GO = 6  # log odds beyond which a row adds next to nothing to the information
_SCALES = (0.5, 0.0, 2.5)


@dataclass(frozen=True, eq=False)
class Search:
    objective: Penalized
    by_content: Callable[[], Array]  # the rows in an order that follows from what they hold

    @cached_property
    def order(self) -> Array:
        """Ties between rows are settled by their content."""
        return self.by_content()

    def tries(self, constrained: bool) -> int:
        """How many starts one search can afford. The estimate is sought once, and a limit for each coefficient."""
        size, rows = self.objective.rows.basis.shape
        each = _WORK / (rows * (size**2 + 100))
        return int(min(each / (size + 4), 4 * size + 5) if constrained else min(each, 4 * size + 40))

    def starts(self, theta: Array, fixed: Array) -> Array:
        """Points around a peak that share its place along the `fixed` directions, the most promising first."""
        rows, tries = self.objective.rows, self.tries(constrained=bool(fixed.size))
        if not tries or fixed.shape[1] == len(theta):
            return np.zeros((0, len(theta)))
        free = np.eye(len(theta)) - fixed @ fixed.T
        covariance = inverse(self.objective.information(theta[None], FIRST)[0], free)
        variance = leverage(rows.basis, covariance[None])[0]
        if not variance.max() > _LOOSE:
            return np.zeros((0, len(theta)))
        eta, moves = rows.eta(theta), [(scale - 1) * theta for scale in _SCALES]
        if not fixed.size:  # without the penalty, every row is let go
            moves.insert(0, maximize(Likelihood(rows), theta, tolerance=1e-6).theta[0] - theta)
        hat = variance * rows.link.information(eta) * rows.weights[0]
        # The variance that the other rows alone would leave, but for a row with a parameter to itself.
        without = np.where(hat < 1 - 1e-7, variance / np.maximum(1 - hat, 1e-7), variance)
        loose, holding = (self._distinct(each, covariance, variance, tries // 3) for each in (variance, hat))
        for far, near in zip(loose, holding, strict=False):
            outward = 3 * (2 * rows.y[[near, far]] - 1) * np.sqrt([without[near], variance[far]])
            for row, shift in zip((far, near, far), (-eta[far], *outward), strict=True):
                moves.append(covariance @ rows.basis[:, row] * shift / variance[row])
        moves = moves[:tries] + [self._handed_over(eta, covariance, row) for row in holding[: tries // 4]]
        return np.asarray(theta + np.array(moves) @ free)

    def _handed_over(self, eta: Array, covariance: Array, row: int) -> Array:
        """The move that lets a held row go, just as far as brings another row to a half in its place."""
        rows = self.objective.rows
        direction = covariance @ rows.basis[:, row] * (2 * rows.y[row] - 1)
        with np.errstate(all="ignore"):
            steps = -eta / (direction @ rows.basis)
        ahead = steps[(steps > 0) & np.isfinite(steps) & (np.abs(eta) > _LET_GO)]
        return np.asarray(direction * (ahead.min() if len(ahead) else 0))

    def preferred(self, thetas: Array) -> int:
        """One of several equally high peaks, as symmetric data have, by a rule that ignores order and coding."""
        basis = self.objective.rows.basis[:, self.order]
        return int(np.argmax(thetas @ basis @ np.sqrt(np.arange(len(self.order)))))

    def _distinct(self, merit: Array, covariance: Array, variance: Array, count: int) -> list[int]:
        """The rows of most merit, without those whose log odds move almost as one with an earlier row's."""
        basis, chosen = self.objective.rows.basis, list[int]()
        merit = np.where(variance > _LOOSE / 6, merit, 0)
        while len(chosen) < count and merit.max() > 0:
            row = int(self.order[np.argmax(merit[self.order] >= merit.max() * (1 - 1e-5))])
            merit[(basis[:, row] @ covariance @ basis) ** 2 > 0.93 * variance * variance[row]] = 0
            merit[row] = 0
            chosen.append(row)
        return chosen
