"""How well an ordinal or multinomial model ranks, fits and classifies the rows that it was fitted to."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from ..data.arrays import Array
from ..models.fit import Fit
from ..models.traits import Trait
from .calibration import hosmer_lemeshow
from .discrimination import Auc
from .ranking import Ranking
from .record import Record


def _ranking(fit: Fit) -> Ranking:
    """By the expected category if they have an order, and otherwise by the probability of any but the base."""
    shares = fit.fitted
    score = np.linspace(0, 1, len(shares)) @ shares if fit.family.has(Trait.ORDERED) else shares[1:].sum(axis=0)
    return Ranking.of(fit.sample.y > 0, score, fit.sampling, fit.equation.confidence)


def crossed(rows: Array, columns: Array, weights: Array, shape: tuple[int, int]) -> Array:
    """The sum of the weights at each pair of codes."""
    cells = rows.astype(np.intp) * shape[1] + columns.astype(np.intp)
    return np.bincount(cells, weights, shape[0] * shape[1]).reshape(shape)


@dataclass(frozen=True, eq=False, repr=False)
class Concordance(Auc):
    """`estimate` is the c index, and Somers' D is 2c − 1."""

    somers_d: float

    @classmethod
    def of(cls, area: Auc) -> "Concordance":
        return cls(**vars(area), somers_d=2 * area.estimate - 1)


def concordance(fit: Fit) -> Concordance:
    """Of the pairs in different categories, the share that the model ranks rightly, with ties as half.

    It is C in R's `rms::lrm` and `survival::concordance`. The variance is from each row's influence, so with two
    categories it is DeLong's. Like his, it takes the predictions as fixed.
    """
    ranking, y, weights = _ranking(fit), fit.sample.y.astype(np.intp), fit.sampling.weights
    sizes, net = np.bincount(y, weights), np.zeros(len(y))
    for category in range(len(sizes)):
        own = np.bincount(ranking.place, weights * (y == category))
        net += np.sign(y - category) * (2 * np.cumsum(own) - own - sizes[category])[ranking.place]
    partners = (sizes.sum() - sizes)[y]
    somers = float(weights @ net / (weights @ partners))
    influence = (net - somers * partners) / (weights @ partners)
    if fit.sampling.independent:
        variance = float((weights * (sizes / np.maximum(sizes - 1, 1))[y]) @ influence**2)
    else:
        variance = ranking.clustered_variance(influence)
    area, error = (somers + 1) / 2, float(np.sqrt(variance))
    low, high = np.clip(area + np.array([-1, 1]) * ranking.critical * error, 0, 1).tolist()
    return Concordance.of(Auc(estimate=area, std_error=error, conf_low=low, conf_high=high))


@dataclass(frozen=True, eq=False, repr=False)
class FagerlandHosmer(Record):
    """With fewer than three groups the test is not `applicable`. `groups` has a row for each group and category.

    It is `sparse` if over a fifth of the expected counts are below 1, which makes its p-value unreliable.
    """

    statistic: float
    df: int | None
    p_value: float
    applicable: bool
    sparse: bool
    groups: pd.DataFrame


def fagerland_hosmer(fit: Fit, groups: int = 10) -> FagerlandHosmer:
    """Pearson's χ² for c categories in g groups, formed as Hosmer and Lemeshow's are, so that ties stay together.

    It has (g − 2)(c − 1) degrees of freedom if multinomial (Fagerland, Hosmer and Bofin 2008), and c − 2 more if
    ordinal (Fagerland and Hosmer 2013): `logitgof` in R's generalhoslem, `mlogitgof` and `ologitgof` in Stata.
    """
    ranking, levels, counts = _ranking(fit), fit.blueprint.outcome.levels, fit.sampling.counts
    sizes = hosmer_lemeshow(ranking, groups).groups["n"].to_numpy()
    group = np.searchsorted(np.cumsum(sizes), np.cumsum(ranking.people))[ranking.place]
    observed = crossed(group, fit.sample.y, counts, (len(sizes), len(levels))).ravel()
    expected = np.transpose([np.bincount(group, counts * shares) for shares in fit.fitted]).ravel()
    table = pd.DataFrame(
        {
            "group": np.repeat(np.arange(1, len(sizes) + 1), len(levels)),
            "n": np.repeat(sizes, len(levels)),
            "outcome": levels * len(sizes),
            "observed": observed.astype(np.int64),
            "expected": expected,
        }
    )
    applicable = len(sizes) >= 3
    df = (len(sizes) - 2) * (len(levels) - 1) + (len(levels) - 2) * fit.family.has(Trait.ORDERED)
    statistic = float(((table["observed"] - table["expected"]) ** 2 / table["expected"]).sum())
    return FagerlandHosmer(
        statistic=statistic if applicable else np.nan,
        df=df if applicable else None,
        p_value=float(special.chdtrc(df, statistic)) if applicable else np.nan,
        applicable=applicable,
        sparse=bool(5 * (expected < 1).sum() > len(expected)),
        groups=table,
    )


@dataclass(frozen=True, eq=False, repr=False)
class CategoryClassification(Record):
    """`counts` has a row for each `observed` and `predicted` category, and `categories` the share of each that is
    classed correctly. In a survey the counts are unweighted and the shares are weighted.
    """

    accuracy: float
    null_accuracy: float
    counts: pd.DataFrame
    categories: pd.DataFrame


def classification(fit: Fit) -> CategoryClassification:
    """Everyone is classed in their most probable category, the first of any that tie, as in SPSS's NOMREG."""
    levels, predicted = fit.blueprint.outcome.levels, fit.fitted.round(10).argmax(axis=0)
    counts, weights = (
        crossed(fit.sample.y, predicted, each, (len(levels), len(levels)))
        for each in (fit.sampling.counts, fit.sampling.weights)
    )
    pairs = {"observed": np.repeat(levels, len(levels)), "predicted": levels * len(levels)}
    return CategoryClassification(
        accuracy=float(np.trace(weights) / weights.sum()),
        null_accuracy=float(weights.sum(axis=1).max() / weights.sum()),
        counts=pd.DataFrame({**pairs, "n": counts.ravel().astype(np.int64)}),
        categories=pd.DataFrame({"outcome": levels, "correct": np.diag(weights) / weights.sum(axis=1)}),
    )
