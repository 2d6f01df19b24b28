"""Optimism-corrected performance by the bootstrap, as `validate` in R's rms computes it.

Each resample repeats the whole procedure, selection included. Its model does better on its own resample than on the
data; the mean gap is the optimism, which is taken off the model's apparent performance.
"""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..data.arrays import Array, tiles
from ..data.threads import workers
from ..errors import NotApplicable
from ..models.equation import Equation
from ..models.family import Family
from ..models.fit import Fit
from ..models.recalibration import Recalibrator
from ..models.resampling import Resampler
from ..models.study import Study
from ..models.traits import Trait
from ..models.tuning import FOLDS
from ..options import Options
from ..progress import Progress
from .pooling import pooled_r_squared
from .record import Record
from .stability import Stability, followed, stability

DEFAULT, AUTOMATIC_ROWS = 200, 100_000
_AUTOMATIC_WORK, _MOST_WORK = 3e10, 2e13
_BATCH = 600_000  # numbers in a batch of resamples


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap(Record):
    """The corrected figures, with the apparent ones in `measures`.

    The calibration intercept is fitted together with the slope, as in rms. `shrunken` holds the coefficients times
    `shrinkage`, with the intercept estimated again. `selected` says how often selection kept each term.

    Under a penalty the calibration slope and intercept are medians: a resample that is shrunk to almost nothing has
    a slope without bound.
    """

    resamples: int
    used: int
    separated: int
    lost_level: int
    seed: int
    shrinkage: float
    calibration_slope: float
    calibration_intercept: float
    measures: pd.DataFrame
    shrunken: pd.DataFrame | None
    selected: pd.DataFrame | None
    stability: Stability | None
    auc: float | None = None
    brier: float | None = None
    nagelkerke: float | None = None
    r_squared: float | None = None
    rmse: float | None = None


def resamples_for(study: Study) -> int:
    asked = study.options.bootstrap
    if asked == 0:
        raise NotApplicable("no resamples were asked for")
    if asked is None and len(study.fit.sample.y) > AUTOMATIC_ROWS:
        raise NotApplicable(f"above {AUTOMATIC_ROWS:,} rows it runs only when asked for, as with bootstrap=200")
    if not study.candidates.slopes:
        raise NotApplicable("the model has no predictors")
    if study.options.penalty and not study.fit.slopes:
        raise NotApplicable("the lasso kept no predictor")
    if study.options.select and study.fit.sampling.survey:
        raise NotApplicable("selection cannot be repeated in a survey's resamples, which have lost its design")
    work = (asked or DEFAULT) * _work(study)
    if work > _MOST_WORK:
        raise NotApplicable("so many refits of so large a model would take days; ask for fewer resamples")
    if asked is None and work > _AUTOMATIC_WORK:
        raise NotApplicable(
            "it would take minutes for this model, so it runs only when asked for, as with bootstrap=200"
        )
    return asked or DEFAULT


def _work(study: Study) -> float:
    """Of one resample: its refits, by the data's own count, times their cells. A second does about 10^8."""
    fit, steps, refits = study.candidates, len(study.steps), 1.0
    terms = len(fit.blueprint.terms)
    if study.options.select == "backward":
        refits += (steps + 1) * (terms - steps / 2 if study.options.criterion == "aic" else 1)
    refits *= 5 if fit.method.penalized else 1
    return float((100 * terms**2 if _is_crowded(fit, study.options) else refits) * fit.design.columns.size)


def _is_crowded(fit: Fit, options: Options) -> bool:
    """With fewer events than parameters every resample separates, and each of AIC's refits is a long one of Firth's."""
    if options.criterion != "aic" or not fit.family.has(Trait.BINARY):
        return False
    events = fit.sampling.counts @ fit.sample.y
    return bool(min(events, fit.sampling.people - events) < len(fit.design.columns))


def batches(
    resampler: Resampler, resamples: int, seeds: np.random.Generator | None = None
) -> list[tuple[np.random.Generator, int]]:
    """Each batch has a generator of its own, so the result does not depend on the number of threads."""
    size, rows = resampler.fit.design.columns.shape
    slow = _is_crowded(resampler.fit, resampler.options)  # and Ctrl-C waits for a batch
    folds = FOLDS if resampler.options.penalty and not resampler.options.strength else 1
    length = 2 if slow else int(np.clip(_BATCH // max(rows * folds, size * size), 8, 100))
    counts = [min(length, resamples - done) for done in range(0, resamples, length)]
    seeds = seeds or np.random.default_rng(resampler.options.seed)
    return list(zip(seeds.spawn(len(counts)), counts, strict=True))


def _resampled(
    study: Study, resampler: Resampler, rows: Array, resamples: int, seeds: np.random.Generator
) -> Generator[tuple[Any, Array], None, None]:
    """The apparent performance and the `rows`' linear predictors; then batches of resamples, and how those moved."""
    eta, places = study.fit.equation.averaged(study.fit.eta[resampler.order]), np.argsort(resampler.order)[rows]
    scorer = _Scorer(resampler, eta)
    yield scorer.apparent(), eta[places]

    @np.errstate(all="ignore")  # a resample that goes wrong is counted, not warned about
    def run(batch: tuple[np.random.Generator, int]) -> tuple[pd.DataFrame, Array]:
        weights = resampler.sampling.resamples(*batch)
        refits = resampler.refit(weights)
        flags = {"separated": refits.separated, "lost_level": refits.lost_level, "failed": refits.failed}
        terms = {
            f"kept {i}": refits.kept[:, term.columns].any(axis=1)
            for i, term in enumerate(study.candidates.blueprint.terms)
            if study.options.select or study.options.penalty == "lasso"
        }
        scores = pd.DataFrame({**scorer.optimism(refits.eta, weights), **flags, **terms})
        return scores, refits.eta[:, places] - eta[places]

    with workers() as pool:
        yield from pool.map(run, batches(resampler, resamples, seeds))


def bootstrap(study: Study, progress: Progress | None = None) -> Bootstrap:
    """Imputations share the resamples out among them, so these cost no more than they would without imputation."""
    resamples, fit, seeds = resamples_for(study), study.fit, np.random.default_rng(study.options.seed)
    shares, apparent, parts = np.array_split(np.arange(resamples), fit.imputations or 1), [], []
    rows = None
    for copy, share in zip(study.copies(), shares, strict=True):
        resampler = Resampler(copy.candidates, copy.options)
        rows = followed(copy.fit.eta, resampler.order) if rows is None else rows
        with closing(_resampled(copy, resampler, rows, len(share), seeds)) as results:
            apparent.append(next(results))
            for part in results:
                parts.append(part)
                if progress:
                    progress(sum(len(moves) for _, moves in parts), resamples, "resample")
    every = pd.concat([scores for scores, _ in parts], ignore_index=True)
    used = every[~every["failed"] & np.isfinite(every["error"]) & ~np.isinf(every["explained"])]
    if 2 * len(used) < resamples:  # those that are left are the easiest, and would flatter the model
        raise NotApplicable(f"{resamples - len(used):,} of the {resamples:,} resamples could not be fitted")
    measures = _corrected(pd.DataFrame([scores for scores, _ in apparent]), used, fit.family)
    eta, moves = np.mean([own for _, own in apparent], axis=0), np.vstack([own for _, own in parts])[used.index]
    corrected = dict(zip(measures["measure"], measures["corrected"].tolist(), strict=True))
    shrinkage = float(np.clip(corrected["calibration_slope"], 0, 1))
    shrunken = shrink(study, shrinkage)
    kept = [
        (term.name, term.label, used[f"kept {i}"].mean())
        for i, term in enumerate(study.candidates.blueprint.terms)
        if study.options.select or study.options.penalty == "lasso"
    ]
    return Bootstrap(
        resamples=resamples,
        used=len(used),
        separated=int(every["separated"].sum()),
        lost_level=int(every["lost_level"].sum()),
        seed=study.options.seed,
        shrinkage=shrinkage,
        measures=measures,
        stability=stability(fit.equation, eta, moves, float(used["moved"].mean()))
        if fit.family.has(Trait.POPULATION)
        else None,
        selected=pd.DataFrame(kept, columns=["term", "label", "share"]) if kept else None,
        shrunken=shrunken
        and pd.DataFrame(
            {
                "term": [p.name for p in fit.blueprint.parameters],
                "level": pd.Series([p.level for p in fit.blueprint.parameters], dtype=object),
                "estimate": shrunken.coefficients,
            }
        ),
        **corrected,
    )


def shrink(study: Study, factor: float) -> Equation | None:
    """Slopes times `factor`, with the intercept that keeps the mean prediction right. It has no covariance."""
    fit = study.fit
    if not fit.blueprint.intercept or fit.equation.averaging or fit.family.penalty or np.isnan(factor):
        return None
    coefficients = factor * fit.equation.coefficients
    equation = replace(fit.equation, coefficients=coefficients, root=None, between=None, variance_slopes=None)
    etas = (equation.linear_predictor(design.inputs, design.columns) for design in fit.design.copies())
    lines = (Recalibrator(family=fit.family, sampling=fit.sampling, y=fit.sample.y, eta=eta) for eta in etas)
    coefficients[0] += np.mean([line.intercept(equation)[0] for line in lines])
    return equation


def _corrected(each: pd.DataFrame, resamples: pd.DataFrame, family: Family) -> pd.DataFrame:
    """`each` has the apparent performance in every imputation, or in the one data set."""
    apparent, means, binary = each.mean(), resamples[each.columns].mean(), family.has(Trait.BINARY)
    if family.penalty:
        means.update(resamples.filter(like="calibration").median())
    if len(each) > 1 and not binary:
        apparent["explained"] = pooled_r_squared(each["explained"])
    corrected = (apparent - means).where(~apparent.index.str.startswith("calibration"), means)
    table = pd.DataFrame({"apparent": apparent, "corrected": corrected})
    if not binary:
        table.loc["error"] = np.sqrt(table.loc["error"])
    names = {"error": "brier", "explained": "nagelkerke"} if binary else {"error": "rmse", "explained": "r_squared"}
    table.insert(1, "optimism", table["apparent"] - table["corrected"])
    return table.rename(index=names).reset_index(names="measure")


class _Scorer:
    """Scores many linear predictors at once, each on the data and on its own resample. Rows are sorted by outcome."""

    def __init__(self, resampler: Resampler, eta: Array) -> None:
        self.fit, order, offset = resampler.fit, resampler.order, resampler.fit.design.offset
        self.y, self.counts, self.eta = self.fit.sample.y[order], resampler.sampling.weights, eta[None]
        self.offset, self.binary = None if offset is None else offset[order], self.fit.family.has(Trait.BINARY)
        self.residuals = self.y - self.fit.family.kind.link.inverse(eta)
        self.recalibrator = Recalibrator(family=self.fit.family, sampling=resampler.sampling, y=self.y, eta=eta)

    def optimism(self, eta: Array, weights: Array) -> dict[str, Array]:
        own, data = self._scores(eta, weights)
        return {**{name: own[name] - data[name] for name in own}, **{n: v for n, v in data.items() if n not in own}}

    def apparent(self) -> pd.Series:
        own, data = self._scores(self.eta, self.counts[None])
        return pd.Series({name: values[0] for name, values in (data | own).items()}).drop("moved")

    def _scores(self, eta: Array, weights: Array) -> tuple[dict[str, Array], dict[str, Array]]:
        fit, y, link, people = self.fit, self.y, self.fit.family.kind.link, weights.sum(axis=1)
        squares, data_squares, deviance, moved = np.zeros((4, len(eta)))
        for some, block in tiles(*eta.shape):
            each, score = link.evaluate(eta[some, block], y[block])
            residuals = score if link.canonical else y[block] - link.inverse(eta[some, block])
            error = np.square(residuals)
            residuals -= self.residuals[block]
            moved[some] += np.abs(residuals, out=residuals) @ self.counts[block]
            squares[some] += np.vecdot(error, weights[some, block])
            data_squares[some] += error @ self.counts[block]
            if self.binary:
                deviance[some] -= 2 * np.vecdot(each, weights[some, block])
        lines, everyone = self.recalibrator.lines(eta), fit.sampling.people
        own, data = {"error": squares / people}, {"error": data_squares / everyone}
        null = self.recalibrator.null_deviances(weights, self.offset, fit.has_constant)
        with np.errstate(all="ignore"):
            if self.binary:
                areas = areas_under(eta, y, self.counts, weights)
                own = {"auc": areas[0], **own, "explained": _nagelkerke(deviance, null, people)}
                data = {"auc": areas[1], **data, "explained": _nagelkerke(lines.deviances, fit.null_deviance, everyone)}
            else:
                own["explained"], data["explained"] = 1 - squares / null, 1 - data_squares / fit.null_deviance
        data["moved"] = moved / self.counts.sum()
        return own, {**data, "calibration_slope": lines.slopes, "calibration_intercept": lines.intercepts}


def _nagelkerke(deviance: Array, null: Array | float, people: Array | float) -> Array:
    return np.asarray(np.expm1((deviance - null) / people) / np.expm1(-null / people))


def areas_under(eta: Array, y: Array, counts: Array, weights: Array) -> Array:
    """Each linear predictor's AUC under its own weights and the data's, from one sort of the commoner outcome."""
    split = int(np.searchsorted(y, 1))
    many, few = (slice(split), slice(split, None)) if 2 * split >= len(y) else (slice(split, None), slice(split))
    scores = eta.astype(np.float32)  # which also restores the ties that a matrix product's rounding breaks
    areas, below = np.empty((2, len(eta))), np.zeros(len(y[many]) + 1)
    for member, own in enumerate(scores):
        order = np.argsort(own[many])
        ranked = own[many][order]
        left = np.searchsorted(ranked, own[few])
        ties = (ranked.take(left, mode="clip") == own[few]).nonzero()[0]
        right = left.copy()
        right[ties] = np.searchsorted(ranked, own[few][ties], "right")
        for which, people in enumerate((weights[member], counts)):
            np.cumsum(people[many][order], out=below[1:])
            areas[which, member] = people[few] @ (below[left] + below[right]) / (2 * below[-1] * people[few].sum())
    return areas if many.start is None else 1 - areas
