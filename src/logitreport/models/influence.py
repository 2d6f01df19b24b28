"""The design-based variance of estimates that depend both on the coefficients and on who was sampled."""

from collections.abc import Sequence

import numpy as np

from ..data.arrays import Array
from ..solver.likelihood import gram
from .equation import root_of
from .fit import Fit


def linearized(fit: Fit, gradients: Array, direct: Sequence[Array]) -> Array:
    """A root of their covariance. Each row moves an estimate `direct`ly, and through its pull on the coefficients."""
    link, weights, to_coefficients = fit.family.kind.link, fit.sampling.weights, fit.solved.problem.to_coefficients
    basis = to_coefficients.T @ fit.design.columns
    information = gram(basis, (weights * link.information(fit.eta))[None])[0]
    pulls = np.linalg.solve(information, (gradients @ to_coefficients).T).T @ basis
    influence = pulls * (weights * link.evaluate(fit.eta, fit.sample.y)[1]) + direct
    return root_of(fit.sampling.score_variance(np.nan_to_num(influence), np.ones(len(weights))))
