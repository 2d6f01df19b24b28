"""The design-based variance of estimates that depend both on the coefficients and on who was sampled."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..data.arrays import Array
from ..solver.newton import FIRST
from .equation import root_of
from .fit import Fit


def linearized(fit: Fit, gradients: Array, direct: Sequence[Array]) -> Array:
    """A root of their covariance. Each row moves an estimate `direct`ly, and through its pull on the coefficients."""
    problem, own = fit.solved.problem, np.ix_(*[fit.equation.places[0]] * 2)
    rows = replace(problem.rows, basis=problem.to_coefficients[own].T @ fit.design.columns)
    offset = None if fit.design.offset is None else fit.design.offset / problem.unit
    likelihood = replace(problem, rows=replace(rows, offset=offset)).likelihood()  # on this imputation's columns
    theta = problem.triangle @ fit.equation.coefficients
    pulls = np.linalg.solve(likelihood.information(theta[None], FIRST)[0], (gradients @ problem.to_coefficients).T).T
    basis, each = likelihood.row_scores(theta, 0)
    influence = pulls @ basis * each + direct
    return root_of(fit.sampling.score_variance(np.nan_to_num(influence), np.ones(len(each))))
