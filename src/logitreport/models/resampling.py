"""Bootstrap resamples as weights, and the whole fitting procedure repeated on a batch of them."""

import zlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..data.arrays import Array
from ..formula.available import own_blueprint
from ..formula.blueprint import Term
from ..formula.design import Design
from ..options import Options
from ..sampling import Sampling
from ..solver.basis import independent, triangle_of
from ..solver.likelihood import gram
from ..solver.newton import Solution
from ..solver.problem import Problem
from ..solver.separation import is_separated
from .fit import Fit
from .methods import method_for
from .methods.firth import Firth
from .methods.method import Method
from .ordering import by_content
from .selection import Batch, eliminate
from .shrunk import ShrunkFit
from .traits import Trait
from .univariable import crude_fit, forced_terms, resampled_p_values
from .variance_parts import VarianceParts

_TOLERANCE = 1e-7  # the last step is still taken, so coefficients end within about 1e-4 standard errors
_FEW = 20  # rows, which a resample then all lacks once in e^20


@dataclass(frozen=True, eq=False, kw_only=True)
class Refits:
    """One row for each resample. `eta` is its model's linear predictor for the data, of no use if it `failed`."""

    eta: Array
    kept: Array
    separated: Array
    lost_level: Array
    failed: Array


@dataclass(frozen=True, eq=False)
class Resampler:
    """`fit` is the model before any selection. That of one candidate takes its order of rows from the `whole`."""

    fit: Fit
    options: Options
    whole: "Resampler | None" = None

    @cached_property
    def order(self) -> Array:
        """Rows sorted by their content, so that the order of the file does not change the resamples."""
        if self.whole:
            return self.whole.order
        return by_content(self.fit.sample, self.fit.eta / self.fit.solved.problem.unit)

    @cached_property
    def _problem(self) -> Problem:
        return self.fit.solved.problem.reordered(self.order)

    @property
    def sampling(self) -> Sampling:
        """Of the sorted rows, which every resample and refit is in terms of."""
        return self._problem.sampling

    def refit(self, weights: Array) -> Refits:
        """A resample that separates gets Firth's penalty, whatever its link. A column it lacks gets no coefficient."""
        if self.fit.family.has(Trait.RANDOM):
            return self._stepped(weights)
        if isinstance(self.fit, ShrunkFit):
            return self._shrunk(self.fit, weights)
        fit, problem = self.fit, self._problem
        kept, usual = self._estimable(weights), method_for(fit.family)
        lost_level = np.asarray(~kept.all(axis=1))
        theta = np.tile(fit.solved.maximum.theta, (len(weights), 1))
        separated, failed = self._separated_by_a_level(weights), np.zeros(len(weights), dtype=bool)
        for method in (usual, Firth(fit.family)):
            members = np.flatnonzero(~separated if method is usual else separated | fit.method.penalized)
            if not len(members):
                continue
            own, hessian = weights if len(members) == len(weights) else weights[members], fit.solved.maximum.hessian
            batch = Batch(problem=problem, weights=own, method=method, hessian=hessian, tolerance=_TOLERANCE)
            solution = batch.solve(np.arange(len(members)), kept[members], theta[members])
            if method is usual and fit.family.has(Trait.BINARY):
                separated[members] = self._separated(usual, own, solution.theta, solution.converged)
                solution.converged[separated[members] | fit.method.penalized] = False
            columns, reached = kept[members], solution.theta
            if self.options.select == "univariable":
                columns, reached = self._entered(batch, columns, solution)
            elif self.options.select:
                columns, reached, _ = eliminate(batch, fit.blueprint, self.options, columns, solution)
            sound = solution.converged & np.isfinite(reached).all(axis=1)
            kept[members[sound]], theta[members[sound]], failed[members] = columns[sound], reached[sound], ~sound
        eta = problem.rows.eta(theta)
        eta *= problem.unit
        return Refits(eta=eta, kept=kept, separated=separated, lost_level=lost_level, failed=failed)

    def _shrunk(self, fit: ShrunkFit, weights: Array) -> Refits:
        generator = np.random.default_rng([self.options.seed, zlib.crc32(weights.tobytes())])  # a batch's own folds
        theta = fit.resampled(weights[:, np.argsort(self.order)], self.order, generator)
        none, failed = np.zeros(len(weights), dtype=bool), ~np.isfinite(theta.sum(axis=1))
        eta = self._problem.rows.eta(theta) * self._problem.unit
        return Refits(eta=eta, kept=theta != 0, separated=none, lost_level=none, failed=failed)

    @cached_property
    def _moves(self) -> Array:
        return VarianceParts(self.fit).moves

    def _stepped(self, weights: Array) -> Refits:
        """A mixed model takes one Newton step from its fit. That gives the optimism to first order."""
        fit, problem, clusters = self.fit, self._problem, self.sampling.clusters
        assert clusters is not None
        first, size = np.unique(clusters, return_index=True)[1], len(fit.solved.theta)
        moved = (weights[:, first] / self.sampling.counts[first] - 1) @ self._moves
        eta = problem.rows.eta(fit.solved.theta + moved[:, :size]) * problem.unit
        if averaging := fit.equation.averaging:
            eta, _, in_sd = averaging.predictor(eta)
            eta += in_sd * (moved[:, size:] @ fit.equation.sds / averaging.sd)[:, None]
        none = np.zeros(len(weights), dtype=bool)
        return Refits(eta=eta, kept=np.ones((len(weights), size), bool), separated=none, lost_level=none, failed=none)

    @cached_property
    def _alone(self) -> dict[Term, "Resampler | None"]:
        """Each term that the univariable rule judges, as a model of its own on the rows that are resampled."""
        fit, options, alone = self.fit, self.options, {}
        forced = forced_terms(fit.blueprint, options)
        for term in (term for term in fit.blueprint.terms if term not in forced):
            crude = crude_fit(Design.of(fit.sample, own_blueprint(fit.blueprint, *term.predictors)), fit, options)
            alone[term] = Resampler(crude, options, self) if crude else None
        return alone

    def _entered(self, batch: Batch, kept: Array, first: Solution) -> tuple[Array, Array]:
        """Each resample's columns and theta under the univariable rule. Theta is NaN if the refit failed."""
        kept, theta, active = kept.copy(), first.theta.copy(), np.flatnonzero(first.converged)
        if not len(active):
            return kept, theta
        weights, separated = batch.weights[active], batch.method.penalized and not self.fit.method.penalized
        for term, alone in self._alone.items():
            p_values = np.full(len(active), np.nan)
            if alone:
                own = replace(batch, problem=alone._problem, weights=weights, hessian=alone.fit.solved.maximum.hessian)
                p_values = resampled_p_values(own, alone.fit, alone._estimable(weights), self.fit.profile or separated)
            kept[active[~(p_values < self.options.selection_threshold), None], list(term.columns)] = False
        solution = batch.solve(active, kept[active], theta[active])
        theta[active] = np.where(solution.converged[:, None], solution.theta, np.nan)
        return kept, theta

    @cached_property
    def _rare(self) -> tuple[Array, Array]:
        """The places of the columns that few rows of one outcome have, and which rows have them."""
        columns, y = self.fit.design.columns, self.fit.sample.y > 0
        if not self.fit.family.has(Trait.BINARY):
            return np.zeros(0, np.intp), np.zeros((0, len(y)))
        few = [min(np.count_nonzero(own[y]), np.count_nonzero(own[~y])) < _FEW and own.min() >= 0 for own in columns]
        return np.flatnonzero(few), (columns[few][:, self.order] > 0).astype(float)

    def _separated_by_a_level(self, weights: Array) -> Array:
        """Which has one outcome only. That is the usual way, and it needs no fit to see."""
        present, y = self._rare[1], self._problem.rows.y
        if not len(present):
            return np.zeros(len(weights), dtype=bool)
        events, others = ((weights * own) @ present.T > 0 for own in (y, 1 - y))
        return np.asarray((events != others).any(axis=1))

    def _separated(self, method: Method, weights: Array, theta: Array, converged: Array) -> Array:
        """Newton's steps run on under separation, or leap to where the objective is flat. Few need the exact test."""
        moved = np.abs((theta - self.fit.solved.maximum.theta) @ self._problem.rows.basis).max(axis=1)
        separated = ~converged & (moved > 10)
        for doubtful in np.flatnonzero((converged & (moved > 10)) | (~converged & ~separated)):
            separated[doubtful] = is_separated(method.separating(self._problem, weights[doubtful] > 0))
        return np.asarray(separated)

    @cached_property
    def _fragile(self) -> Array:
        """The rows that a column could rest on alone. One that k units support is lost once in e^k resamples."""
        basis, survey = self._problem.rows.basis, self.sampling.survey
        clusters = survey.units if survey else self.sampling.clusters
        share = np.einsum("pn,pn->n", basis, basis)
        return np.flatnonzero((share if clusters is None else np.bincount(clusters, share)[clusters]) > 1 / 20)

    def _estimable(self, weights: Array) -> Array:
        problem = self._problem
        kept = np.ones((len(weights), len(problem.triangle)), dtype=bool)
        if len(self._fragile):
            absent = gram(problem.rows.basis[:, self._fragile], (weights[:, self._fragile] == 0).astype(float))
            places, present = self._rare
            kept[:, places] = weights @ present.T > 0
            for member in np.flatnonzero((np.linalg.eigvalsh(absent) > 1 - 1e-8).sum(axis=1) > (~kept).sum(axis=1)):
                columns = self.fit.design.columns[:, self.order[weights[member] > 0]]
                kept[member] = np.isin(
                    np.arange(len(columns)), independent(triangle_of(columns), self.fit.blueprint.intercept)
                )
        return kept
