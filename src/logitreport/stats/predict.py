"""Predictions for new rows, and along a predictor's range."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import special

from ..data.arrays import Array
from ..data.source import Source
from ..errors import InputError
from ..formula.blueprint import Predictor
from ..formula.expression import Inputs, column
from ..formula.newrows import read_rows
from ..models.equation import Equation
from ..models.traits import FOR_ONE_PERSON, Trait
from ..options import DEFAULTS, Options
from .ranking import tied

_BLOCK = 100_000


def predicted(equation: Equation, inputs: Inputs, rows: int | None = None) -> dict[str, Array]:
    """The mean with its Wald interval, made on the link's scale. A linear model adds the interval for one person.

    With random intercepts it is for someone in a new group, averaged over the effects that the group might have.
    """
    blueprint, inverse = equation.blueprint, equation.family.kind.link.inverse
    columns = blueprint.columns(inputs, rows=rows)
    with np.errstate(invalid="ignore"):
        eta = equation.estimable_predictor(inputs, columns)
        error = equation.std_errors(columns.T) if equation.correlated else np.full(len(eta), np.nan)
        if equation.averaging:
            eta, slope, in_sd = equation.averaging.predictor(eta)
            if equation.root is not None:
                error = np.linalg.norm(equation.spread((columns * slope).T, in_sd), axis=1)
        reach = equation.criticals(columns.T) * error
        limits = {"estimate": eta, "conf_low": eta - reach, "conf_high": eta + reach}
        if equation.residual_sd is not None:
            spread = equation.critical * np.hypot(error, equation.residual_sd)
            limits |= {"prediction_low": eta - spread, "prediction_high": eta + spread}
        return {name: inverse(values) for name, values in limits.items()}


def predicted_shares(equation: Equation, inputs: Inputs, rows: int | None = None) -> dict[str, Array]:
    """Each category's probability, with its limits by the delta method on the logit scale, named for it."""
    form, columns, named = equation.family.kind.form, equation.blueprint.columns(inputs, rows=rows), dict[str, Array]()
    assert form is not None
    with np.errstate(all="ignore"):
        eta = equation.estimable_predictor(inputs, columns)
        categories = zip(equation.blueprint.outcome.levels, form.probabilities(eta), form.slopes(eta), strict=True)
        for label, share, slopes in categories:
            gradients = equation.layout.gathered(slopes.T[:, :, None] * columns.T[:, None])
            reach = equation.criticals(gradients) * equation.std_errors(gradients) / (share * (1 - share))
            low, high = (special.expit(special.logit(share) + side * reach) for side in (-1, 1))
            named |= {f"probability_{label}": share, f"conf_low_{label}": low, f"conf_high_{label}": high}
    return named


def predict(equation: Equation, source: Source, options: Options) -> pd.DataFrame:
    """One result for each row, in order. `flag` says why a row has none, or which values are out of range."""
    several, width = equation.family.has(Trait.CATEGORIES), equation.layout.width
    if several:
        equation.family.require_shares()
    else:
        equation.family.require(*FOR_ONE_PERSON)
    if several and options.cutoff != DEFAULTS.cutoff:
        raise InputError("The option 'cutoff' is for a binary outcome. The class is the likeliest category.")
    compute, length = (predicted_shares if several else predicted), _BLOCK // width**2
    blueprint, rows = equation.blueprint, read_rows(equation.blueprint, source, options)
    count = int(rows.complete.sum())
    parts = [
        compute(equation, {k: v[at : at + length] for k, v in rows.inputs.items()}, min(count - at, length))
        for at in range(0, max(count, 1), length)
    ]
    table = pd.DataFrame(index=source.frame.index)
    for name in parts[0]:
        values = np.full(len(table), np.nan)
        values[rows.complete] = np.concatenate([part[name] for part in parts])
        table[name] = values
    flags = np.full(count, "", dtype=object)
    for variable in blueprint.variables:
        if variable.range and (given := rows.columns.get(column(variable.name))) is not None:
            flags[(given < variable.range[0]) | (given > variable.range[1])] += (
                f"{variable.name} is outside the fitted range; "
            )
    flag = np.full(len(table), "a value is missing", dtype=object)
    flag[rows.complete] = pd.Series(flags, dtype=object).where(flags == "", lambda own: own.str[:-2]).to_numpy()
    for name, doubtful in rows.withheld.items():
        flag[doubtful] = f"{name} looks like a code, not a value; declare it with missing or valid"
    estimate = table.iloc[:, 0].to_numpy()
    flag[rows.complete & np.isnan(estimate)] = "no one in the fitted data had this combination"
    if equation.family.has(Trait.BINARY):
        table = table.rename(columns={"estimate": "probability"})
        classes = np.array([*blueprint.outcome.levels, None], dtype=object)
        table["class"] = classes[np.where(np.isnan(estimate), 2, tied(np.nan_to_num(estimate)) >= options.cutoff)]
    if several:
        likeliest = tied(np.nan_to_num(table.iloc[:, ::3].to_numpy())).argmax(axis=1)
        table["class"] = np.array([*blueprint.outcome.levels, None], object)[
            np.where(np.isnan(estimate), -1, likeliest)
        ]
    return table.assign(flag=flag)


def grid_of(predictor: Predictor, points: int = 81) -> Array:
    if predictor.levels:
        return np.array(predictor.points)
    if not predictor.span:
        raise InputError(
            f"The range of '{predictor.name}' is not known. Pass ranges={{{predictor.name!r}: (low, high)}}."
        )
    low, *_, high = predictor.span
    return np.union1d(np.linspace(low, high, points), np.linspace(predictor.span[1], predictor.span[-2], points // 2))


def profile_curve(equation: Equation, predictor: Predictor, held: Mapping[Predictor, float]) -> pd.DataFrame:
    """Predictions across one predictor, with the others at their median or commonest level unless `held`."""
    equation.family.require(*FOR_ONE_PERSON)
    grid = grid_of(predictor)
    inputs = {**equation.blueprint.typical(), **{p.expression: x for p, x in held.items()}, predictor.expression: grid}
    # A saved range is rounded outwards, perhaps to where a transform is undefined.
    defined = np.isfinite(equation.blueprint.columns(inputs)).all(axis=0)
    return pd.DataFrame({"x": grid, **predicted(equation, inputs)})[defined].reset_index(drop=True)
