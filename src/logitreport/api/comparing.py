"""`logitreport compare`: plans, saved models and formulas, each made into a model."""

import os
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..data.read import content_of
from ..errors import InputError, clipped
from ..options import DEFAULTS
from ..options.validating import FOR_NEW_DATA, PRESENTING
from ..render import files
from ..render.text import render_text
from ..stats.comparison import MAX_MODELS
from ..storage.plan import MAX_BYTES
from .comparison import comparison_report
from .existing import load
from .functions import fit, fit_plan
from .plan import open_plan
from .prediction import PredictionModel
from .reports import SUFFIXES, paths_of

_EXAMPLE = 'as in: logitreport compare "low ~ age" "low ~ age + smoke" births.csv'


def compare_command(words: Sequence[str], outputs: Sequence[str], options: Mapping[str, Any]) -> str:
    """Write the reports, and return what to print. The options apply to every model that is fitted."""
    named, data = _sorted(words)
    new = options.get("validation_data")
    targets = [files.check_target(path, SUFFIXES, paths_of(*named, data, new)) for path in outputs]
    fitting = {name: own for name, own in options.items() if name not in (*PRESENTING, "validation_data")}
    models = [_model(word, data, fitting) for word in named]
    if all(type(model) is PredictionModel for model in models):
        DEFAULTS.only(FOR_NEW_DATA, **fitting)  # nothing was fitted, so any other would be ignored
        passed = dict(options)
    else:  # a sheet or a table is of the file that was fitted
        shared = [name for name in FOR_NEW_DATA if new and name not in ("sheet", "table")]
        passed = {name: own for name, own in options.items() if name not in fitting or name in shared}
    report = comparison_report(models, None, passed)
    if not targets:
        return render_text(report.document.without_figures())
    report.save(*targets)
    return f"Wrote {', '.join(outputs)}"


def _is_file(word: str) -> bool:
    return Path(word).suffix.lower() in (".toml", ".json")


def _is_formula(word: str) -> bool:
    """A path may hold a tilde too."""
    return "~" in word[1:] and not _is_file(word) and not os.path.isfile(word)


def _sorted(words: Sequence[str]) -> tuple[list[str], str | None]:
    """The models in order, and the data file of any formulas."""
    named = [word for word in words if _is_file(word) or _is_formula(word)]
    others, formulas = [word for word in words if word not in named], any(map(_is_formula, named))
    if formulas and len(others) != 1:
        raise InputError(f"Formulas need one data file, and {len(others)} were given. Name it last, {_EXAMPLE}")
    if others and not formulas:
        raise InputError(
            f"'{clipped(others[0])}' is no formula, plan (.toml) or saved model (.json). To compare models on new "
            "data, give those as --validation-data."
        )
    if others == ["-"]:
        raise InputError("Standard input can be read only once, and each formula reads the data. Name a file.")
    if not 2 <= len(named) <= MAX_MODELS:
        raise InputError(f"Give 2 to {MAX_MODELS} models, not {len(named)}, {_EXAMPLE}")
    return named, next(iter(others), None)


def _model(word: str, data: str | None, options: Mapping[str, Any]) -> PredictionModel:
    if data and _is_formula(word):
        return fit(word, data, **options)
    if Path(word).suffix.lower() == ".json" or _is_equation(word):
        return load(word)
    if (plan := open_plan(word)).models:
        raise InputError(f"'{clipped(word)}' tests a model, and fits none. Name the model's own file in its place.")
    return fit_plan(plan, options)


def _is_equation(path: str) -> bool:
    """A TOML file of published coefficients. Any fault is left for the reader of plans to explain."""
    try:
        return "coefficients" in tomllib.loads(content_of(Path(path).expanduser(), MAX_BYTES).decode("utf-8-sig"))
    except (InputError, ValueError, RecursionError):
        return False
