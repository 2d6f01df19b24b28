"""Marginal standardization: predict for everyone as if they had one value, and average.

This is Stata's `margins`, and `avg_predictions`, `avg_comparisons` and `avg_slopes` in R's marginaleffects.
Intervals are by the delta method, with the other predictors taken as fixed. In a survey, the means at a predictor's
levels also allow for the sampling of the others (Graubard and Korn 1999), as Stata's `vce(unconditional)` does.

Each mean comes with its `spread`: its row of a root of the means' covariance. Spreads add and scale as gradients do, so
those of differences and ratios follow from them.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ..data.arrays import Array
from ..data.column import Cell
from ..formula.blueprint import Predictor
from ..formula.expression import JUMPS, Inputs, evaluate, nodes
from ..models.equation import Intervals, root_of
from ..models.fit import Fit
from ..models.influence import linearized
from ..models.rubin import Pooled
from ..models.traits import Trait
from .alike import pooled_rows

_BLOCK = 16_384  # rows, whose columns stay in the cache from one setting to the next


def delta_holds(fit: Fit, *predictors: Predictor) -> float:
    """1, or NaN for a predictor that separates the outcomes: its likelihood is nothing like a normal curve."""
    return np.nan if any(p in term.predictors for p in predictors for term in fit.separation) else 1.0


def limits_scale(fit: Fit) -> str:
    """Where the link has no ceiling, a risk's error does not shrink near 1, as the logit scale would need it to."""
    return "log" if fit.family.kind.link.inverse(np.ones(1))[0] > 1 else "logit"


@dataclass(frozen=True, eq=False)
class Standardizer:
    """Means of the predictions with some predictors set, and their spreads."""

    fit: Fit
    _known: dict[object, tuple[Array, Array]] = field(default_factory=dict)  # the table and the figure share them

    def means(self, predictor: Predictor, values: Array, held: Mapping[Predictor, float] = {}) -> tuple[Array, Array]:
        """With everyone at each of the values in turn."""
        key = predictor, values.tobytes(), tuple(held.items())
        if key not in self._known:
            self._known[key] = self.estimated(lambda each: each._means(predictor, values, held))
        means, spreads = self._known[key]
        return means, spreads * delta_holds(self.fit, predictor, *held)

    def estimated(self, compute: "Callable[[Standardizer], tuple[Array, Array]]") -> tuple[Array, Array]:
        """Some estimates and their spreads, for `around`."""
        return compute(self)

    def around(self, estimate: Array, spreads: Array) -> Intervals:
        equation = self.fit.equation
        return equation.with_errors(estimate, np.linalg.norm(spreads, axis=1), equation.df)

    def _means(self, predictor: Predictor, values: Array, held: Mapping[Predictor, float]) -> tuple[Array, Array]:
        fixed = {other.expression: value for other, value in held.items()}
        if not predictor.levels and self.only_shifts(predictor, *held):
            means, spreads = self._by_shifts([predictor, *held], {**fixed, predictor.expression: values})
        else:
            settings = [{**fixed, predictor.expression: value} for value in values]
            means, spreads = self._by_passes([predictor, *held], settings, sampled=bool(predictor.levels))
        if self.fit.family.has(Trait.BINARY):
            means[means > 1] = np.nan  # a link without a ceiling has no answer there
        return means, spreads

    def slope(self, predictor: Predictor) -> tuple[Array, Array]:
        """The mean slope of the prediction, for one unit of the predictor."""
        x = self.fit.design.inputs[predictor.expression]
        nudge = 1e-6 * ((predictor.span[4] - predictor.span[2]) or (predictor.span[-1] - predictor.span[0]))
        means, spreads = self._by_passes([predictor], [{predictor.expression: x + step} for step in (-nudge, nudge)])
        return np.diff(means) / (2 * nudge), np.diff(spreads, axis=0) / (2 * nudge)

    def only_shifts(self, *predictors: Predictor) -> bool:
        """Whether setting these moves everyone's linear predictor alike."""
        blueprint = self.fit.blueprint
        return not blueprint.aliases and all(set(blueprint.modifiers(p)) <= set(predictors) for p in predictors)

    def _apart(self, predictors: Sequence[Predictor]) -> tuple[list[int], Array, Array]:
        """Their columns, the linear predictor without these, and each row's share of the sample."""
        fit, weights = self.fit, self.fit.sampling.weights
        own = sorted({place for predictor in predictors for place in fit.blueprint.involving(predictor)})
        rest = fit.eta - sum(fit.equation.coefficients[place] * fit.design.columns[place] for place in own)
        return own, rest, weights / weights.sum()

    def _by_passes(
        self, predictors: Sequence[Predictor], settings: Sequence[Inputs], sampled: bool = False
    ) -> tuple[Array, Array]:
        """A pass over the rows for each setting of the predictors. Only their own columns are remade."""
        blueprint, design, equation = self.fit.blueprint, self.fit.design, self.fit.equation
        own, rest, shares = self._apart(predictors)
        means, in_sd = np.zeros((2, len(settings)))
        gradients = np.zeros((len(settings), len(design.columns)))
        kept = np.zeros((len(settings), len(rest) if sampled and self.fit.sampling.survey else 0))
        for block in (slice(start, start + _BLOCK) for start in range(0, len(rest), _BLOCK)):
            for place, values in enumerate(settings):
                inputs = {key: x[block] if np.ndim(x) else x for key, x in {**design.inputs, **values}.items()}
                columns = [evaluate(blueprint.parameters[at].expression, inputs) for at in own]
                with np.errstate(invalid="ignore"):
                    moved = sum(equation.coefficients[at] * column for at, column in zip(own, columns, strict=True))
                    each, slope, widening = equation.mean_slopes(rest[block] + moved)
                    slope = shares[block] * slope
                    gradient, total = design.columns[:, block] @ slope, slope.sum()
                    gradient[own] = [column @ slope if column.ndim else column * total for column in columns]
                    gradients[place] += gradient
                    means[place] += np.nan if blueprint.unsupported((1, inputs)).any() else shares[block] @ each
                    in_sd[place] += 0 if widening is None else shares[block] @ widening
                if kept.size:
                    kept[place, block] = each
        deviations = list(shares * (kept - means[:, None])) if kept.size else []
        spreads = linearized(self.fit, gradients, deviations) if deviations else equation.spread(gradients, in_sd)
        return means, np.where(np.isfinite(means)[:, None], spreads, np.nan)

    def _by_shifts(self, predictors: Sequence[Predictor], values: Inputs) -> tuple[Array, Array]:
        fit, (own, rest, shares) = self.fit, self._apart(predictors)
        points, sizes, sums = pooled_rows(rest, shares, fit.design.columns, straight=not fit.family.has(Trait.BINARY))
        columns = fit.blueprint.columns(values, [fit.blueprint.parameters[place] for place in own])
        with np.errstate(invalid="ignore"):
            means, slopes, in_sd = fit.equation.mean_slopes(
                (fit.equation.coefficients[own] @ columns)[:, None] + points
            )
            gradients = slopes @ sums
            gradients[:, own] = (columns * (slopes @ sizes)).T
            return means @ sizes, fit.equation.spread(gradients, None if in_sd is None else in_sd @ sizes)

    def intervals(self, means: Array, spreads: Array) -> tuple[Array, Array]:
        """A risk's limits are made on the scale that `limits_scale` names."""
        if self.fit.family.has(Trait.CONTINUOUS):
            plain = self.around(means, spreads)
            return plain.conf_low, plain.conf_high
        with np.errstate(all="ignore"):
            if limits_scale(self.fit) == "log":
                log = self.around(np.log(means), spreads / means[:, None])
                return np.exp(log.conf_low), np.minimum(np.exp(log.conf_high), 1)
            logit = self.around(special.logit(means), spreads / (means * (1 - means))[:, None])
        return special.expit(logit.conf_low), special.expit(logit.conf_high)


class PooledStandardizer(Standardizer):
    """Each imputation gives its own means and their covariance, and Rubin's rules join them.

    A mean's spread is then that of the mean covariance, followed by its distance from the pooled value in each one.
    """

    def estimated(self, compute: Callable[[Standardizer], tuple[Array, Array]]) -> tuple[Array, Array]:
        count, estimates, within = self.fit.imputations, [], np.zeros(1)
        for fit in self.fit.evaluated():
            means, spreads = compute(Standardizer(fit))
            estimates.append(means)
            within = within + np.nan_to_num(spreads) @ np.nan_to_num(spreads).T / count
        pooled = np.mean(estimates, axis=0)
        return pooled, np.hstack([root_of(within), (estimates - pooled).T / np.sqrt(count - 1)])

    def around(self, estimate: Array, spreads: Array) -> Intervals:
        count, equation = self.fit.imputations, self.fit.equation
        within, between = (np.square(part).sum(axis=1) for part in np.split(spreads, [-count], axis=1))
        pooled = Pooled(total=within + (1 + 1 / count) * between, between=between, count=count, complete_df=equation.df)
        return equation.with_errors(estimate, np.sqrt(pooled.total), pooled.df)


def standardizer_of(fit: Fit) -> Standardizer:
    return PooledStandardizer(fit) if fit.imputations else Standardizer(fit)


@dataclass(frozen=True, kw_only=True)
class Risk:
    """The standardized risk at one level, and its difference and ratio from the reference level's.

    `number_needed` is 1 / difference: positive to harm (one more event), negative to treat (one fewer).
    """

    term: str
    label: str
    level: Cell
    reference: bool
    risk: float
    risk_low: float
    risk_high: float
    risk_difference: float
    risk_difference_low: float
    risk_difference_high: float
    risk_ratio: float
    risk_ratio_low: float
    risk_ratio_high: float
    number_needed: float
    number_needed_low: float
    number_needed_high: float
    outcome: str | None = None  # the category that it is the probability of, if there are several


def risk_table(risks: Sequence[Risk]) -> pd.DataFrame:
    """Its `estimate`, `conf_low` and `conf_high` are the risk's."""
    table = pd.DataFrame(map(asdict, risks), columns=[field.name for field in fields(Risk)])
    table = table if any(row.outcome for row in risks) else table.drop(columns="outcome")
    level = pd.Series([row.level for row in risks], dtype=object)
    return table.assign(level=level, estimate=table["risk"], conf_low=table["risk_low"], conf_high=table["risk_high"])


def standardized_risks(standardizer: Standardizer, predictors: Sequence[Predictor], named: bool = True) -> list[Risk]:
    """A ratio's interval is made on the log scale.

    A number needed supposes that the level can be changed, so only a predictor that the user `named` has one.
    """
    return [
        row
        for each in predictors
        if each.levels
        for row in compared_levels(standardizer, each, *standardizer.means(each, np.array(each.points)), named=named)
    ]


def compared_levels(
    standardizer: Standardizer, predictor: Predictor, risks: Array, spreads: Array, named: bool
) -> Iterator[Risk]:
    base, around, one = predictor.points.index(predictor.reference), standardizer.around, 1.0 if named else np.nan
    with np.errstate(all="ignore"):
        gap = around(risks - risks[base], spreads - spreads[base])
        ratio = around(np.log(risks / risks[base]), spreads / risks[:, None] - spreads[base] / risks[base])
        compared = {
            "risk_difference": gap.estimate,
            "risk_difference_low": gap.conf_low,
            "risk_difference_high": gap.conf_high,
            "risk_ratio": np.exp(ratio.estimate),
            "risk_ratio_low": np.exp(ratio.conf_low),
            "risk_ratio_high": np.exp(ratio.conf_high),
            "number_needed": one / gap.estimate,
            "number_needed_low": one / gap.conf_high,
            "number_needed_high": one / gap.conf_low,
        }
    risk = dict(zip(("risk", "risk_low", "risk_high"), (risks, *standardizer.intervals(risks, spreads)), strict=True))
    for place, point in enumerate(predictor.points):
        numbers: dict[str, Any] = {name: float(own[place]) for name, own in risk.items()}
        numbers |= {name: np.nan if place == base else float(own[place]) for name, own in compared.items()}
        level = predictor.shown(point)
        yield Risk(term=predictor.name, label=predictor.label, level=level, reference=place == base, **numbers)


def marginal_effects(fit: Fit, predictors: Sequence[Predictor]) -> pd.DataFrame:
    """The slope of the probability in each continuous predictor, averaged over everyone, per `per` of its own units."""
    rows, standardizer = [], standardizer_of(fit)
    for predictor in (p for p in predictors if not p.levels):
        if _jumps(fit, predictor):
            continue
        slope, spread = standardizer.estimated(partial(Standardizer.slope, predictor=predictor))
        per = 1.0 if predictor.step_label else predictor.per
        intervals = standardizer.around(slope * per, spread * per * delta_holds(fit, predictor))
        rows.append(
            {
                "term": predictor.name,
                "label": predictor.label,
                "per": per,
                **{k: v[0] for k, v in intervals._asdict().items()},
            }
        )
    return pd.DataFrame(
        rows, columns=["term", "label", "per", "estimate", "std_error", "conf_low", "conf_high", "p_value"]
    )


def _jumps(fit: Fit, predictor: Predictor) -> bool:
    """Whether the prediction steps at some value, where it has no slope."""
    inner = set(nodes(predictor.expression))
    parts = (
        node
        for place in fit.blueprint.involving(predictor)
        for node in nodes(fit.blueprint.parameters[place].expression)
    )
    return any(node[0] in JUMPS and node not in inner and predictor.expression in set(nodes(node)) for node in parts)
