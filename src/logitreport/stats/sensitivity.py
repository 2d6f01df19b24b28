"""Sensitivity analyses: the exposure's effect when the formula or some options are changed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..errors import InputError, clipped
from ..formula.subset import Condition
from ..models.fit import Fit
from ..models.study import Study
from ..models.variation import varied
from ..options import Options
from ..progress import Progress
from .coefficients import unnested_fit
from .contrasts import At, points_of
from .rerun import Rerun, exposure_for

MAIN = "Main analysis"
MAX_ANALYSES = 50


@dataclass(frozen=True, eq=False, kw_only=True)
class Variation:
    """`changes` are as the user gave them. `constant` names the factors that its rows left nothing to adjust for."""

    rerun: Rerun
    options: Options
    changes: Mapping[str, Any]
    conditions: tuple[Condition, ...]
    constant: tuple[str, ...] = ()


def variations(study: Study, fit: Fit, at: At, progress: Progress | None = None) -> list[Variation]:
    """The main analysis, then each of the others."""
    asked = study.options.sensitivity
    if not asked:
        return []
    if len(asked) > MAX_ANALYSES:
        raise InputError(f"The option 'sensitivity' has {len(asked):,} analyses; the limit is {MAX_ANALYSES}.")
    main = Rerun.of(MAIN, fit, exposure_for(study, "sensitivity", one_effect=False), at)
    made = [Variation(rerun=main, options=study.options, changes={}, conditions=fit.sample.account.conditions)]
    for name, changes in asked.items():
        try:
            made.append(_variation(study, name, changes, progress))
        except InputError as error:
            raise error.apart(f"In the sensitivity analysis '{clipped(name)}'", "sensitivity") from None
    return made


def _variation(main: Study, name: str, changes: Mapping[str, Any], progress: Progress | None) -> Variation:
    if not name.strip() or name.casefold() == MAIN.casefold():
        raise InputError("It needs a name of its own.")
    study, constant = varied(main, changes, progress)
    fit, exposure = unnested_fit(study.fit, study.options), exposure_for(study, "sensitivity", one_effect=False)
    return Variation(
        rerun=Rerun.of(name, fit, exposure, points_of(study.options.at, study.candidates.blueprint)),
        options=study.options,
        changes=changes,
        conditions=fit.sample.account.conditions,
        constant=constant,
    )
