"""The columns of a design that can be estimated, as a problem for the solver."""

from dataclasses import dataclass

import numpy as np

from ..errors import InputError, listed
from ..formula.blueprint import Alias, Parameter
from ..formula.coding import MAX_PARAMETERS
from ..formula.design import Design
from ..solver.basis import centred_within, independent, invert, triangle_of
from ..solver.likelihood import Observations
from ..solver.problem import CategoriesProblem, Problem
from ..solver.sparse import Products
from .family import Family
from .traits import Trait


@dataclass(frozen=True, kw_only=True)
class Dropped:
    """A column that could not be estimated. In matched sets, `constant` means that it never varies within one."""

    parameter: Parameter
    repeats: tuple[str, ...]
    constant: bool


def outcome_unit(family: Family, y: np.ndarray) -> float:
    """What the solver divides the outcome by, so that its tolerances mean the same at any scale."""
    return float(y.std()) or 1.0 if family.has(Trait.CONTINUOUS) else 1.0


def _check_width(coefficients: int) -> None:
    if coefficients > MAX_PARAMETERS:
        raise InputError(
            f"Over all its categories the model has {coefficients:,} parameters; the limit is {MAX_PARAMETERS}. Join "
            "rare categories, or use fewer predictors."
        )


def estimable(design: Design, family: Family) -> tuple[Design, Problem, tuple[Dropped, ...]]:
    """Drop the columns that cannot be estimated, and find a basis for the rest."""
    sample, sets, scale = design.sample, design.sample.sampling.sets, None
    if sets is not None:
        design = design.keeping(range(1, len(design.columns))) if design.blueprint.intercept else design
        columns, scale = centred_within(design.columns, sets), np.linalg.norm(design.columns, axis=1)
    else:
        columns = design.columns
    triangle = triangle_of(columns) if len(columns) else np.zeros((0, 0))
    kept = independent(triangle, design.blueprint.intercept, scale)
    if not kept:
        names = listed(predictor.name for predictor in design.blueprint.predictors) or "the formula has none"
        raise InputError(f"No predictor varies within the matched sets ({names}), so there is nothing to estimate.")
    dropped: list[Dropped] = []
    if len(kept) < len(columns):
        parameters, aliases = design.blueprint.parameters, []
        orthonormal, smaller = np.linalg.qr(triangle[:, kept])
        sizes = np.linalg.norm(triangle, axis=0)
        for place in sorted(set(range(len(columns))) - set(kept)):
            weights = invert(smaller) @ (orthonormal.T @ triangle[:, place])
            flat = sizes[place] <= (0 if scale is None else 1e-12 * scale[place])
            weights[flat | (np.abs(weights) * sizes[kept] <= 1e-7 * sizes[place])] = 0
            repeats = (parameters[kept[i]].name for i in np.flatnonzero(weights) if parameters[kept[i]].pieces)
            aliases.append(Alias(parameters[place], tuple(weights.tolist())))
            dropped.append(
                Dropped(parameter=parameters[place], repeats=tuple(dict.fromkeys(repeats)), constant=bool(flat))
            )
        design, triangle = design.keeping(kept, aliases), smaller
        columns = design.columns if scale is None else columns[kept]
    unit = outcome_unit(family, sample.y)
    to_basis = invert(triangle).T
    basis = to_basis @ columns
    rows = Observations(
        link=family.kind.link,
        basis=basis,
        products=Products.of(columns, to_basis, basis),
        y=sample.y / unit,
        weights=sample.sampling.weights[None],
        offset=None if design.offset is None else design.offset / unit,
    )
    if form := family.kind.form:
        layout = family.layout(sample.outcome)
        _check_width(len(layout.owners(len(triangle))))
        whole = layout.expanded(triangle)
        several = CategoriesProblem(rows=rows, sampling=sample.sampling, triangle=whole, form=form, width=layout.width)
        return design, several, tuple(dropped)
    return design, Problem(rows=rows, sampling=sample.sampling, triangle=triangle / unit, unit=unit), tuple(dropped)
