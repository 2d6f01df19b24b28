"""Imputations for subgroup analyses. The main model's know one effect of the exposure, and would flatten several."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..formula.blueprint import Parameter, Piece, Predictor
from ..formula.coding import MAX_PARAMETERS
from ..formula.copies import filled_from
from ..formula.covariate import Covariate
from ..formula.design import Design
from ..options import Options
from ..progress import Progress
from .chains import impute
from .fit import Fit


def with_modifiers(
    fit: Fit, exposure: Predictor, modifiers: Sequence[Covariate], options: Options, progress: Progress | None
) -> Design:
    """The fit's design with the modifiers' columns too, imputed again under an effect of the exposure at each level.

    Imputations that were made elsewhere stay as they are, and give these columns whatever values they have.
    """
    sample = fit.sample
    assert sample.imputations is not None
    new = {name: own for each in modifiers for name, own in each.on_rows.items() if name not in sample.dataset.columns}
    wider = replace(sample, dataset=replace(sample.dataset, columns={**sample.dataset.columns, **new}))
    if sample.stack:
        wholes = {name: own for each in modifiers for name, own in each.columns.items()}
        gaps = (name for name, own in new.items() if np.isnan(own.values).any())
        filled = {name: filled_from(wholes[name], new[name], sample.stack, sample.dataset.rows) for name in gaps}
        imputations = replace(sample.imputations, filled={**sample.imputations.filled, **filled})
    else:
        imputations = impute(
            _crossed(replace(fit.design, sample=wider), exposure, modifiers), fit.family, options, progress
        )
    return replace(fit.design, sample=replace(wider, imputations=imputations))


def _crossed(design: Design, exposure: Predictor, modifiers: Sequence[Covariate]) -> Design:
    blueprint = design.blueprint
    effects = [blueprint.parameters[place].pieces for place in blueprint.involving(exposure)]
    predictors, parameters = {each.expression: each for each in blueprint.predictors}, list(blueprint.parameters)
    for each in modifiers:
        own = Predictor(
            name=each.name,
            label=each.label,
            expression=each.expression,
            levels=each.levels,
            points=each.points,
            numeric=False,
        )
        within = [Piece(("is", each.expression, point), each.name, each.label) for point in each.points[1:]]
        if predictors.setdefault(each.expression, own) is own or not predictors[each.expression].levels:
            parameters += [Parameter((piece,), (each.name,)) for piece in within]
        parameters += [
            Parameter((*pieces, piece), (exposure.name, each.name)) for pieces in effects for piece in within
        ]
    if len(parameters) > MAX_PARAMETERS:
        raise InputError(
            f"With 'impute', the option 'subgroups' needs a model of {len(parameters):,} parameters to impute from; "
            f"the limit is {MAX_PARAMETERS}. Name fewer subgroups."
        )
    crossed = replace(blueprint, predictors=tuple(predictors.values()), parameters=tuple(parameters), aliases=())
    return Design.of(replace(design.sample, imputations=None), crossed)
