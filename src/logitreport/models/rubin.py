"""Rubin's rules, and the tests that go with them, as R's mice and mitml compute them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from ..data.arrays import Array
from ..solver.basis import upper


@dataclass(frozen=True, eq=False, kw_only=True)
class Pooled:
    """The variance of some estimates over `count` imputations: its `total`, and the part `between` them.

    `complete_df` is the degrees of freedom that there would be if nothing were missing.
    """

    total: Array
    between: Array
    count: int
    complete_df: float

    @classmethod
    def of(cls, estimates: Any, variances: Any, complete_df: float) -> "Pooled":
        """From a row of each for every imputation."""
        count, between = len(estimates), np.var(estimates, axis=0, ddof=1)
        total = np.mean(variances, axis=0) + (1 + 1 / count) * between
        return cls(total=total, between=between, count=count, complete_df=complete_df)

    @property
    def _share(self) -> Array:
        with np.errstate(invalid="ignore"):
            return np.asarray(np.minimum((1 + 1 / self.count) * self.between / self.total, 1))

    @property
    def df(self) -> Array:
        """Barnard and Rubin's (1999)."""
        share, complete = self._share, self.complete_df
        observed = (complete + 1) / (complete + 3) * complete * (1 - share)
        return np.asarray(observed / (1 + observed * share**2 / (self.count - 1)))

    @property
    def fraction_missing(self) -> Array:
        """Of information: the fmi of mice."""
        return np.asarray(self._share + (1 - self._share) * 2 / (self.df + 3))

    def critical(self, confidence: float) -> Array:
        return np.asarray(np.where(self.total == 0, 0, special.stdtrit(self.df, (1 + confidence) / 2)))


def joined_root(*roots: Array) -> Array:
    """A root of the sum of some covariances, from theirs. Forming the sum would lose half of the digits."""
    return upper(np.hstack(roots).T).T


def d1(estimates: Array, root: Array, between: Array, count: int, complete_df: float) -> tuple[float, float]:
    """Li, Raghunathan and Rubin's (1991) F that some estimates are all zero, and its denominator degrees of freedom.

    The roots are of their total covariance and of that between imputations. One estimate gets the square of its t.
    """
    size, whiten = len(estimates), np.linalg.inv(joined_root(root))
    estimates, between = whiten @ estimates, whiten @ between
    if size == 1:
        alone = Pooled(total=np.ones(1), between=np.square(between).sum(axis=1), count=count, complete_df=complete_df)
        return float(estimates[0] ** 2), float(alone.df[0])
    within = np.linalg.inv(np.eye(size) - (1 + 1 / count) * between @ between.T)
    increase = max(np.trace(within) / size - 1, 1e-12)
    return float(estimates @ within @ estimates / size / (1 + increase)), _d1_df(increase, size, count, complete_df)


def _d1_df(increase: float, size: int, count: int, complete_df: float) -> float:
    """Reiter's (2007), which allows for a small sample. Where it has no answer, the large-sample one is capped."""
    t, observed = size * (count - 1), (complete_df + 1) / (complete_df + 3) * complete_df
    if t <= 4:
        return min(t * (1 + 1 / size) * (1 + 1 / increase) ** 2 / 2, observed / (1 + increase))
    a = increase * t / (t - 2)
    near, far = observed - 2 * (1 + a), observed - 4 * (1 + a)
    if far <= 0:
        return observed / (1 + increase)
    terms = near / (1 + a) ** 2 + 8 * near / (1 + a) / far + 4 / (1 + a) + 4 / near + 16 * near / far**2 + 8 / far
    return 4 + far / (1 + a**2 * terms / (t - 4))


def d2(chi_squares: Array, df: int) -> tuple[float, float]:
    """Li, Meng, Raghunathan and Rubin's (1991) F from each imputation's chi-square, and its denominator df."""
    count = len(chi_squares)
    increase = max((1 + 1 / count) * np.var(np.sqrt(chi_squares), ddof=1), 1e-12)
    statistic = (np.mean(chi_squares) / df - (count + 1) / (count - 1) * increase) / (1 + increase)
    return max(float(statistic), 0), float(df ** (-3 / count) * (count - 1) * (1 + 1 / increase) ** 2)
