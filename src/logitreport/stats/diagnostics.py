"""The model's assumptions: enough events, little collinearity, straight lines, and no row that decides the result."""

import itertools
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from ..data.arrays import Array, Distribution
from ..formula.blueprint import Term
from ..formula.expression import column, evaluate
from ..formula.splines import harrell_knots, restricted_cubic
from ..models.fit import Fit
from ..models.hypotheses import columns_for_tests, score_tests
from ..models.leverage import Unclustered
from ..models.traits import Trait
from .describe import places_of
from .record import Record

_AT_ONCE = 16  # predictors in one pass of score tests
_MOST_ROWS = 300  # whose influence is kept


@dataclass(frozen=True, eq=False, repr=False)
class EventsPerVariable(Record):
    """The rarer outcome for each parameter besides the intercept (Peduzzi 1996). Selection's candidates all count.

    A multinomial model has the rarest category for the slopes of all of them (de Jong and others 2019). An ordinal one
    has the effective sample size n − Σ nᵢ³ / n² (Whitehead 1993), as Harrell advises.
    """

    events: int
    parameters: int
    value: float


def events_per_variable(candidates: Fit) -> EventsPerVariable:
    counts, slopes = np.bincount(candidates.sample.y.astype(np.intp), candidates.sampling.counts), candidates.slopes
    graded = candidates.family.has(Trait.ORDERED) and len(counts) > 2
    rarer = int(counts.sum() - (counts**3).sum() / counts.sum() ** 2 if graded else counts.min())
    return EventsPerVariable(rarer, slopes, rarer / slopes if slopes else np.nan)


def collinearity(fit: Fit) -> pd.DataFrame:
    """Generalized variance inflation (Fox and Monette 1992), as in R's `car::vif`.

    `adjusted` is its df-th root, which is on the scale of an ordinary VIF for a term of any size.
    """
    blueprint, layout = fit.blueprint, fit.equation.layout
    skip = layout.width * blueprint.intercept
    root, rows = Unclustered(fit).root[skip:], []
    if len(root):
        triangle = _upper((root / np.linalg.norm(root, axis=1)[:, None]).T)  # a root of the correlations
        inverse = np.linalg.inv(triangle)
        for term in blueprint.terms:
            own = [place - skip for place in layout.of_columns(term.columns, len(blueprint.parameters))]
            roots = (_upper(part) for part in (triangle[:, own], inverse[own].T))
            size = sum(2 * np.log(np.abs(np.diag(each))).sum() for each in roots)
            rows.append((term.name, term.label, float(np.exp(size)), len(own), float(np.exp(size / len(own)))))
    return pd.DataFrame(rows, columns=["term", "label", "vif", "df", "adjusted"])


def _upper(matrix: Array) -> Array:
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def linearity(fit: Fit) -> pd.DataFrame:
    """For each predictor with a single slope, the score test of adding the bends of a restricted cubic spline."""
    rows, plans, x = [], [], column("x")
    for predictor in fit.blueprint.predictors:
        if predictor.step is not None:
            values = evaluate(predictor.step, fit.design.inputs)
            spread = Distribution.of(values, fit.sampling.weights)
            knots = harrell_knots(spread, 4)
            if len(knots) >= 3:
                plans.append((predictor, values, restricted_cubic(x, knots)[1:], len(knots)))
            elif len(spread.values) > 2:  # too tied for knots, so try a square
                plans.append((predictor, values, [("^", ("-", x, spread.mean), 2.0)], 0))
    for at in range(0, len(plans), _AT_ONCE):
        some = plans[at : at + _AT_ONCE]
        additions = [np.array([evaluate(bend, {x: values}) for bend in bends]) for _, values, bends, _ in some]
        for (predictor, _, _, knots_used), test in zip(some, score_tests(fit, additions), strict=True):
            rows.append(
                {
                    "term": predictor.name,
                    "label": predictor.step_label or predictor.label,
                    "knots": knots_used,
                    **asdict(test),
                }
            )
    return pd.DataFrame(rows, columns=["term", "label", "knots", *columns_for_tests(fit)])


@dataclass(frozen=True, eq=False, repr=False)
class Influence(Record):
    """`rows` are numbered as in the file. `shift` is the most that one moves any coefficient, in standard errors."""

    largest_cooks_distance: float
    rows: pd.DataFrame


def influence(fit: Fit) -> Influence:
    """Cook's distance, leverage and Pearson residual of one person in each row, as in R's `cooks.distance`."""
    link, sigma, unclustered = fit.family.kind.link, fit.equation.residual_sd or 1.0, Unclustered(fit)
    hat, score = unclustered.leverages(), link.evaluate(fit.eta, fit.sample.y)[1]
    with np.errstate(all="ignore"):
        residual = score / np.sqrt(np.maximum(link.information(fit.eta), 1e-300)) / sigma
        distance = residual**2 * hat / (1 - hat) ** 2 / len(fit.equation.coefficients)
    distance[~(hat < 1 - 1e-9)] = np.nan
    size = np.nan_to_num(distance, nan=-1)
    top = np.argpartition(-size, min(_MOST_ROWS, len(size)) - 1)[:_MOST_ROWS]
    # Mirrored rows of a sparse table tie, and neither rounding nor the order of the file may rank them.
    rounded = (np.round(each[top], 9) for each in (hat, residual, size / max(size.max(), 1e-300)))
    top = top[np.lexsort((top, *(-each for each in rounded)))]
    with np.errstate(all="ignore"):
        moves = unclustered.moves(top) * score[top] / (1 - hat[top])
        shifts = np.nan_to_num(np.abs(moves / unclustered.std_errors[:, None]))
    shifts[: int(fit.blueprint.intercept and len(shifts) > 1)] = 0
    terms = [":".join(parameter.predictors) or parameter.name for parameter in fit.blueprint.parameters]
    rows = {
        "row": fit.sample.dataset.rows[top],
        "cooks_distance": distance[top],
        "leverage": hat[top],
        "residual": residual[top],
        "shift": shifts.max(axis=0),
        "term": [terms[place] for place in shifts.argmax(axis=0)],
    }
    return Influence(float(distance[top[0]]), pd.DataFrame(rows))


def cells(fit: Fit, term: Term) -> pd.DataFrame:
    """People and events in every combination of a term's categorical predictors, as observed."""
    predictors = [p for p in term.predictors if p.levels]
    design = fit.design.having(*predictors)
    sample = design.sample
    shape = [len(p.levels) for p in predictors]
    cell = np.ravel_multi_index([places_of(design, p) for p in predictors], shape)
    people, events = (
        np.bincount(cell, sample.sampling.counts * each, int(np.prod(shape))).astype(np.int64) for each in (1, sample.y)
    )
    names = itertools.product(*([level.label for level in p.levels] for p in predictors))
    return pd.DataFrame({"levels": list(names), "n": people, "events": events, "non_events": people - events})
