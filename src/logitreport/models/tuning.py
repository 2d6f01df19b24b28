"""The path of a penalized model, and the strength on it that cross-validation chooses: `cv.glmnet` in R."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..data.arrays import Array
from ..sampling import Sampling
from ..solver.likelihood import Observations
from ..solver.shrinkage import Shrinking

FOLDS, _STEPS = 10, 100
_ON_THE_PATH, _EXACT = 1e-6, 1e-17  # gains in the mean log-likelihood
_PAST = 12  # steps beyond the best, after which a resample's search stops
_CELLS = 150_000  # numbers in the problems that are solved together


def folds_of(sampling: Sampling, y: Array, order: Array, generator: np.random.Generator, weights: Array) -> Array:
    """Folds by rows: the share of a row's weight that each leaves out. They keep clusters whole.

    People or clusters are dealt in turn, by outcome, and people who are counted at random. One that a resample drew
    twice is dealt twice, as a new sample's would be. Keeping the copies together would tune for a smaller sample.
    """
    counts, ranks = sampling.counts, np.argsort(order)
    if sampling.clusters is None and sampling.counted:
        held = generator.multinomial(weights[order].astype(np.int64), np.full(FOLDS, 1 / FOLDS))
        return np.asarray(held[ranks].T / np.maximum(weights, 1))
    units = ranks if sampling.clusters is None else sampling.clusters
    sizes = np.bincount(units, counts)
    draws = np.rint(np.bincount(units, weights) / sizes).astype(np.intp)
    drawn = np.repeat(np.arange(len(sizes)), draws)
    means, count = (np.bincount(units, counts * y) / sizes)[drawn], min(FOLDS, len(sizes))
    bands = np.searchsorted(np.quantile(means, [0.2, 0.4, 0.6, 0.8]), means + 1e-9 * y.std())
    dealt = np.argsort(np.lexsort((generator.random(len(means)), means if len(np.unique(means)) < 3 else bands)))
    held = np.bincount(dealt % count * len(sizes) + drawn, minlength=count * len(sizes)).reshape(count, -1)
    return np.asarray((held / np.maximum(draws, 1))[:, units])


class _Walk(NamedTuple):
    """Each set of weights, then its folds, as problems. By set: the folds' shares, and the value with no slopes."""

    problems: Shrinking
    sizes: Array
    null: Array

    def at(self, strength: float) -> tuple[Array, Array]:
        """Each set's theta, and the mean deviance of the rows that each of its folds leaves out."""
        self.problems.move_to(strength, _ON_THE_PATH)
        scores = self.problems.scores.reshape(len(self.null), -1)
        return self.problems.theta[:: scores.shape[1]], -2 * scores[:, 1:]

    def falling(self, strengths: Array, first: int = 0) -> Iterator[tuple[Array, Array]]:
        """Until the fit stops changing, or is all but perfect."""
        explained = np.zeros(len(self.null))
        for step, strength in enumerate(strengths[first:], first):
            yield self.at(strength)
            before, explained = explained, 1 - self.problems.values[:: self.sizes.shape[1] + 1] / self.null
            if ((explained > 0.999) | ((step > 5) & (explained > 0) & (explained - before < 1e-5 * explained))).all():
                return


@dataclass(frozen=True, eq=False, kw_only=True)
class Path:
    """`thetas` is strengths by columns. `losses` is strengths by folds: their mean deviances."""

    strengths: Array
    thetas: Array
    losses: Array
    sizes: Array  # of the folds, as shares

    @property
    def folds(self) -> int:
        return len(self.sizes)

    @property
    def deviances(self) -> Array:
        return np.asarray(self.losses @ self.sizes)

    @property
    def best(self) -> int:
        return int(np.argmin(self.deviances))


@dataclass(frozen=True, eq=False, kw_only=True)
class Tuner:
    """The basis of `rows` is a constant and standardized columns. Folds and resamples keep that standardization."""

    rows: Observations
    lasso: bool
    null: Array

    @cached_property
    def _turned(self) -> tuple[Array, Array | None]:
        """Ridge's slopes lie in the span of the rows, and a rotation keeps its penalty. So a wide basis can be cut."""
        basis = self.rows.basis
        if self.lasso or len(basis) <= len(self.rows.y) + 1:
            return basis, None
        axes, triangle = np.linalg.qr(basis[1:])
        return np.vstack([basis[:1], triangle]), np.block([[np.eye(1, len(triangle) + 1)], [0 * axes[:, :1], axes]])

    def _restored(self, thetas: Array) -> Array:
        axes = self._turned[1]
        return thetas.copy() if axes is None else thetas @ axes.T

    def _problems(self, weights: Array, scored: Array | None = None, start: Array | None = None) -> Shrinking:
        (basis, axes), start = self._turned, self.null if start is None else start
        rows = replace(self.rows, basis=basis, weights=weights / weights.sum(axis=1, keepdims=True))
        return Shrinking(rows, self.lasso, start if axes is None else start @ axes, scored)

    @cached_property
    def strengths(self) -> Array:
        """Falling from where a lasso has no slopes. Ridge starts 1,000 times higher, as in glmnet, and ends lower."""
        top = np.abs(self._restored(self._problems(self.rows.weights).gradient)[0, 1:]).max(initial=1e-9)
        wide = len(self.rows.basis) > len(self.rows.y)
        high, low = (1, 1e-2 if wide else 1e-4) if self.lasso else (1e3, 1e-2 if wide else 1e-3)
        return np.asarray(top * np.geomspace(high * (1 + 1e-6), low, _STEPS))

    def _walk(self, weights: Array, folds: Array, start: Array | None = None) -> _Walk:
        """Each set of weights has its folds by rows."""
        held = weights[:, None] * folds
        every, sizes = np.concatenate([weights[:, None], weights[:, None] - held], axis=1), held.sum(axis=2)
        scored = np.concatenate([0 * weights[:, None], held / np.maximum(sizes, 1e-300)[:, :, None]], axis=1)
        problems = self._problems(every.reshape(-1, every.shape[2]), scored.reshape(-1, every.shape[2]), start)
        return _Walk(problems, sizes / sizes.sum(axis=1, keepdims=True), self._problems(weights).values)

    def path(self, folds: Array) -> Path:
        """Of the data themselves."""
        walk = self._walk(self.rows.weights, folds)
        thetas, losses = zip(*((own[0], loss[0]) for own, loss in walk.falling(self.strengths)), strict=True)
        return Path(
            strengths=self.strengths[: len(thetas)],
            thetas=self._restored(np.array(thetas)),
            losses=np.array(losses),
            sizes=walk.sizes[0],
        )

    def at(self, weights: Array, strength: float, exact: bool, start: Array | None = None) -> Array:
        """Theta under each set of weights. Without a `start` it is reached by steps from the null model."""
        problems = self._problems(weights, start=start)
        for before in self.strengths[self.strengths > strength][::4] if start is None else ():
            problems.move_to(before, 100 * _ON_THE_PATH)
        problems.move_to(strength, _EXACT if exact else _ON_THE_PATH / 100)
        return self._restored(problems.theta)

    def tuned(self, weights: Array, deal: Callable[[Array], Array], near: Path) -> Array:
        """Theta under each set of weights, at the strength chosen in the folds that are dealt for it.

        The search goes each way from the best of a path that is `near`, until it is well past its own best.
        """
        size, rows = self._turned[0].shape
        length, thetas = max(_CELLS // (FOLDS + 1) // max(rows, size * size), 1), []
        for start in range(0, len(weights), length):
            some = weights[start : start + length]
            folds, drawn = np.array([deal(own) for own in some]), np.flatnonzero(some.any(axis=0))
            narrow = self._of_rows(drawn)
            thetas.append(narrow._searched(some[:, drawn], folds[:, :, drawn], near.best, near.thetas[near.best]))
        return np.vstack(thetas)

    def _of_rows(self, rows: Array) -> "Tuner":
        """A resample lacks a third of the rows. It keeps the strengths, and the rotation, of them all."""
        narrow, (basis, axes) = replace(self, rows=self.rows.take(rows)), self._turned
        vars(narrow).update(
            strengths=self.strengths, _turned=(narrow.rows.basis if axes is None else basis[:, rows], axes)
        )
        return narrow

    def _searched(self, weights: Array, folds: Array, first: int, start: Array) -> Array:
        down = self._walk(weights, folds, start)
        down.problems.move_to(self.strengths[first], _ON_THE_PATH / 10)  # the start has seen what the folds leave out
        up = down._replace(problems=copy(down.problems))
        least, best = np.full(len(weights), np.inf), np.zeros((len(weights), len(self._turned[0])))
        for points in (down.falling(self.strengths, first), map(up.at, self.strengths[:first][::-1])):
            since = np.zeros(len(weights))
            for thetas, losses in points:
                deviances = np.vecdot(losses, down.sizes)
                better = deviances < least
                least[better], best[better], since = deviances[better], thetas[better], (since + 1) * ~better
                if since.min() >= _PAST:
                    break
        return self._restored(best)
