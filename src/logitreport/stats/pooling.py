"""How the statistics that rest on the rows' fitted values are joined over imputations. Each is a `Rule`."""

from dataclasses import asdict, replace
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from scipy import special

from ..data.arrays import Array
from ..errors import NotApplicable
from ..models.fit import Fit
from ..models.hypotheses import Test, columns_for_tests, omnibus, referred
from ..models.rubin import Pooled, d2
from ..models.traits import Trait
from ..sampling import Sampling
from .category_fit import CategoryClassification, Concordance
from .classification import Classification
from .coefficients import reported
from .diagnostics import Influence
from .discrimination import Auc
from .goodness import FitStatistics
from .grouping import Groups
from .ranking import Ranking, wilson
from .residuals import Spread
from .statistic import Rule

_DIGITS = 4  # that a probability keeps, so that the table of all of them is small at any number of rows


def left_out(reason: str) -> Rule:
    def refuse(values: list[Any], fit: Fit) -> NoReturn:
        raise NotApplicable(reason)

    return Rule(refuse)


def pooled_r_squared(values: Any) -> float:
    """On Fisher's z scale (Harel 2009), as in `pool.r.squared` of mice."""
    return float(np.tanh(np.arctanh(np.sqrt(np.clip(values, 0, 1 - 1e-16))).mean()) ** 2)


def _fit_statistics(values: list[FitStatistics], fit: Fit) -> FitStatistics:
    """Pseudo R² and the Brier score are means, and the omnibus test is D1."""
    test, each = omnibus(fit), pd.DataFrame(map(asdict, values)).dropna(axis=1)
    means = {
        name: float(each[name].mean())
        for name in ("cox_snell", "nagelkerke", "mcfadden", "tjur", "brier")
        if name in each
    }
    if "r_squared" in each:
        explained, people = pooled_r_squared(each["r_squared"]), fit.sampling.people
        left = people - len(fit.equation.coefficients)
        means |= {"r_squared": explained, "adjusted_r_squared": 1 - (1 - explained) * (left + fit.slopes) / left}
    return FitStatistics(
        f_statistic=test.statistic,
        omnibus_df=test.df,
        residual_df=test.residual_df,
        omnibus_p=test.p_value,
        residual_sd=fit.equation.residual_sd,
        **means,
    )


def _auc(values: list[Auc], fit: Fit) -> Auc:
    """Rubin's rules on the AUC's own scale, as DeLong's interval is."""
    areas = [each.estimate for each in values]
    pooled = Pooled.of(areas, [each.std_error**2 for each in values], fit.equation.df)
    area, error = float(np.mean(areas)), float(np.sqrt(pooled.total))
    low, high = np.clip(area + np.array([-1, 1]) * pooled.critical(fit.equation.confidence) * error, 0, 1).tolist()
    return Auc(estimate=area, std_error=error, conf_low=low, conf_high=high)


def _coarse(ranking: Ranking) -> Array:
    """Each probability, rounded down so that it stays on its side of a cutoff, with its non-events and events."""
    scale = 10.0 ** (_DIGITS - 1 - np.floor(np.log10(np.maximum(ranking.probability, 1e-12))))
    distinct, place = np.unique(np.floor(ranking.probability * scale + 1e-9) / scale, return_inverse=True)
    return np.array([distinct, np.bincount(place, ranking.non_events), np.bincount(place, ranking.events)])


def _ranking(values: list[Array], fit: Fit) -> Ranking:
    """Every imputation's predictions, each with its share of a person. Counts from it are means over imputations."""
    probability, non_events, events = np.hstack(values)
    people = np.append(non_events, events) / len(values)
    used, y = people > 0, np.repeat([0.0, 1.0], len(events))
    ranking = Ranking.of(y[used], np.tile(probability, 2)[used], Sampling(counts=people[used]), fit.equation.confidence)
    return replace(ranking, independent=fit.family.has(Trait.INDEPENDENT))


def _classification(values: list[Classification], fit: Fit) -> Classification:
    """The mean counts, rounded, and the shares that those give. Wilson's intervals allow for imputation."""
    first = values[0]
    tp, fp = (
        round(float(np.mean([getattr(each, name) for each in values]))) for name in ("true_positive", "false_positive")
    )
    fn, tn = first.true_positive + first.false_negative - tp, first.false_positive + first.true_negative - fp
    hits, totals = (
        np.array([tp, tn, tp, tn, tp + tn]),
        np.array([tp + fn, tn + fp, tp + fp, tn + fn, tp + fn + tn + fp]),
    )
    shares, sizes = (pd.DataFrame([each.measures[name] for each in values]) for name in ("estimate", "effective_n"))
    with np.errstate(all="ignore"):
        share = np.where(shares.notna().any(), shares.mean() if fit.sampling.survey else hits / totals, np.nan)
        between = np.nan_to_num((1 + 1 / len(values)) * shares.var().to_numpy() / (share * (1 - share)), posinf=0)
        size = 1 / (1 / sizes.mean().to_numpy() + between)
    low, high = wilson(share * size, size, replace(fit.equation, df=np.inf).critical)
    measures = first.measures.assign(estimate=share, conf_low=low, conf_high=high, n=totals, effective_n=size)
    return replace(
        first,
        true_positive=tp,
        false_positive=fp,
        true_negative=tn,
        false_negative=fn,
        measures=measures.reset_index(drop=True),
        **dict(zip(measures["measure"], share.tolist(), strict=True)),
    )


def _category_classification(values: list[CategoryClassification], fit: Fit) -> CategoryClassification:
    """Means, so a count need not be whole."""
    first = values[0]
    return replace(
        first,
        accuracy=float(np.mean([each.accuracy for each in values])),
        counts=first.counts.assign(n=np.mean([each.counts["n"] for each in values], axis=0)),
        categories=first.categories.assign(correct=np.mean([each.categories["correct"] for each in values], axis=0)),
    )


def _collinearity(values: list[pd.DataFrame], fit: Fit) -> pd.DataFrame:
    vif = np.mean([each["vif"] for each in values], axis=0)
    return values[0].assign(vif=vif, adjusted=vif ** (1 / values[0]["df"]))


def _by_d2(chi_squares: Any, df: int) -> Test:
    if not df:
        return referred(0, 0, np.inf)
    statistic, residual_df = d2(np.asarray(chi_squares), df)
    return referred(statistic * df, df, residual_df)


def _linearity(values: list[pd.DataFrame], fit: Fit) -> pd.DataFrame:
    """D2, from the chi-square that has each imputation's p-value."""
    rows = []
    for _, own in pd.concat(values).groupby("term", sort=False):
        df = int(own["df"].min())
        chi_squares = special.chdtri(df, own["p_value"].clip(lower=1e-300))
        rows.append({**own.iloc[0], **asdict(_by_d2(chi_squares, df))})
    return pd.DataFrame(rows, columns=["term", "label", "knots", *columns_for_tests(fit)])


def _spread(values: list[Spread], fit: Fit) -> Spread:
    test = _by_d2([each.statistic for each in values], values[0].df)
    skewness = float(np.mean([each.skewness for each in values]))
    return Spread(statistic=test.statistic, df=test.df, p_value=test.p_value, skewness=skewness)


def _influence(values: list[Influence], fit: Fit) -> Influence:
    """Means, for the rows that are among the most influential in every imputation."""
    by_row = pd.concat([each.rows for each in values]).groupby("row")
    rows = by_row.mean(numeric_only=True).assign(term=by_row["term"].agg(lambda terms: terms.mode().iloc[0]))
    rows = rows[by_row.size() == len(values)].sort_values("cooks_distance", ascending=False, kind="stable")
    if rows.empty:
        raise NotApplicable("no row is among the most influential in every imputation")
    return Influence(float(rows["cooks_distance"].iloc[0]), rows.reset_index())


def _groups(values: list[Groups], fit: Fit) -> Groups:
    """The errors that independent rows would give have the same variance between imputations added."""
    first, unit = values[0], np.eye(len(fit.equation.coefficients))[reported(fit.equation)]
    pooled = fit.equation.pooled(unit)
    if pooled is None or first.errors is None:
        return first
    within = np.mean([each.errors["naive_std_error"] ** 2 for each in values if each.errors is not None], axis=0)
    naive, robust = np.sqrt(within + (1 + 1 / len(values)) * pooled.between), np.sqrt(pooled.total)
    errors = first.errors.assign(std_error=robust, naive_std_error=naive, ratio=robust / naive)
    return replace(first, errors=errors, correlation=fit.nuisance.get("correlation"))


FIT_STATISTICS, AUC, CLASSIFICATION = Rule(_fit_statistics), Rule(_auc), Rule(_classification)
RANKING = Rule(_ranking, kept=_coarse)
COLLINEARITY, LINEARITY, SPREAD = Rule(_collinearity), Rule(_linearity), Rule(_spread)
INFLUENCE, GROUPS = Rule(_influence), Rule(_groups)
CONCORDANCE = Rule(lambda values, fit: Concordance.of(_auc(values, fit)))
CATEGORY_CLASSIFICATION = Rule(_category_classification)
