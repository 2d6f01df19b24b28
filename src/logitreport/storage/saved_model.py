"""The saved model: JSON with a version number, no code and no patient rows. See docs/saved-model-format.md."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from typing import Any

import numpy as np

from ..data.arrays import Array
from ..data.column import Level, Variable
from ..data.rounding import outwards
from ..errors import InputError, clipped
from ..formula.blueprint import Alias, Blueprint, Outcome, Parameter, Piece, Predictor
from ..formula.expression import OPERATIONS, Expression, column, evaluate
from ..models.description import Description, KeptEquation, update_of
from ..models.equation import Equation
from ..models.family import STRUCTURES, Family
from ..models.kinds import KINDS
from ..options import DEFAULTS

FORMAT, VERSION = "logitreport model", 3
MAX_BYTES = 50_000_000


def encode(equation: Equation, cutoff: float, development: Description | None = None) -> dict[str, Any]:
    family, root = equation.family, equation.root
    return {
        "format": FORMAT,
        "version": VERSION,
        "kind": family.kind.name,
        "structure": family.structure.name,
        "design": family.design,
        "penalty": family.penalty,
        "confidence": equation.confidence,
        "cutoff": cutoff,
        "df": None if math.isinf(equation.df) else equation.df,
        "residual_sd": equation.residual_sd,
        "coefficients": equation.coefficients.tolist(),
        "covariance_root": _listed(root),
        "correlated": equation.correlated,
        "imputations": equation.imputations,
        "between_root": _listed(equation.between),
        "random_sds": list(equation.sds),
        "random_sd_root": _listed(equation.sd_root),
        "variance_slopes": _listed(equation.variance_slopes),
        "development": development and asdict(development),
        "updated": update_of(equation),
        **asdict(_without_extremes(equation.blueprint)),
    }


def _listed(values: Array | None) -> Any:
    return None if values is None else values.tolist()


def _shaped(values: Any, *shape: int) -> Array | None:
    return None if values is None else np.array(values, dtype=float).reshape(shape)


def _without_extremes(blueprint: Blueprint) -> Blueprint:
    """A span starts and ends at one person's value, so it takes its column's rounded range, or is rounded likewise."""
    ranges = {column(variable.name): variable.range for variable in blueprint.variables}
    predictors = list(blueprint.predictors)
    for place, predictor in enumerate(predictors):
        if predictor.span:
            least, *quantiles, most = predictor.span
            low, high = ranges.get(predictor.expression) or outwards(least, most)
            predictors[place] = replace(predictor, span=(low, *quantiles, high))
    return replace(blueprint, predictors=tuple(predictors))


def decode(content: bytes, name: str) -> tuple[Equation, float]:
    try:
        saved = json.loads(content)
        if not isinstance(saved, dict) or saved.get("format") != FORMAT:
            raise InputError(f"'{name}' is not a saved model. Make one with model.save(...) or logitreport fit --save.")
        if saved["version"] not in range(1, VERSION + 1):
            raise InputError(
                f"'{name}' has format version {saved['version']}, and this logitreport reads up to version {VERSION}. "
                "Upgrade it."
            )
        if saved["version"] == 1:  # it knew one design
            saved["design"] = "case-control" if saved["case_control"] else None
        if saved["version"] < 3:
            saved |= {"imputations": 0, "random_sds": []} | dict.fromkeys(
                ("between_root", "random_sd_root", "variance_slopes")
            )
        equation = _equation(saved)
        if saved.get("updated") not in (None, "intercept", "slope"):
            raise ValueError("an update is of the intercept or the slope")
        development = _development(saved.get("development"), equation.blueprint)
        return KeptEquation.of(equation, development, saved.get("updated")), float(saved["cutoff"])
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, IndexError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError(f"'{name}' is not a whole saved model ({clipped(repr(error))}). Save it again.") from None


def _equation(saved: Mapping[str, Any]) -> Equation:
    blueprint = Blueprint(
        outcome=_record(Outcome, saved["outcome"]),
        variables=tuple(_record(Variable, each) for each in saved["variables"]),
        predictors=tuple(_record(Predictor, each) for each in saved["predictors"]),
        parameters=tuple(_record(Parameter, each) for each in saved["parameters"]),
        offset=saved["offset"] and _record(Predictor, saved["offset"]),
        aliases=tuple(_record(Alias, each) for each in saved["aliases"]),
    )
    family = Family(
        kind=KINDS[saved["kind"]],
        structure=STRUCTURES[saved["structure"]],
        design=DEFAULTS.changed(design=saved["design"]).design,
        penalty=DEFAULTS.changed(penalty=saved.get("penalty")).penalty,
    )
    size, root = len(family.layout(blueprint.outcome).owners(len(blueprint.parameters))), saved["covariance_root"]
    coefficients = np.array(saved["coefficients"], dtype=float).reshape(size)
    if not np.isfinite(coefficients).all() or not 0 < saved["confidence"] < 1:
        raise ValueError("a number is out of range")
    between = saved["between_root"]
    if between is not None and not (saved["imputations"] >= 2 and saved["df"] > 0 and root):
        raise ValueError("a pooled model lacks its imputations")
    sds = tuple(map(float, saved["random_sds"]))
    if not all(0 <= sd < (100 if saved["residual_sd"] is None else math.inf) for sd in sds):
        raise ValueError("a standard deviation is out of range")
    # Using each part once turns a damaged file into a refusal now, and not a crash later.
    known = {column(variable.name): 0.0 for variable in blueprint.variables}
    for expression in (blueprint.outcome.expression, *(each.expression for each in blueprint.inputs)):
        evaluate(expression, known)
    blueprint.unsupported((1, blueprint.typical()))
    blueprint.columns(blueprint.typical())
    _ = blueprint.terms
    return Equation(
        blueprint=blueprint,
        family=family,
        coefficients=coefficients,
        root=_shaped(root, size, size),
        confidence=saved["confidence"],
        df=float(saved["df"] or np.inf),
        residual_sd=saved["residual_sd"],
        correlated=bool(saved["correlated"]),
        imputations=0 if between is None else int(saved["imputations"]),
        between=_shaped(between, size, -1),
        sds=sds,
        sd_root=_shaped(saved["random_sd_root"], len(sds), -1),
        variance_slopes=_shaped(saved["variance_slopes"], -1, size, size),
    )


def _development(saved: Mapping[str, Any] | None, blueprint: Blueprint) -> Description | None:
    if saved is None:
        return None
    shares = {name: tuple(map(float, own)) for name, own in saved["shares"].items()}
    sizes = {each.name: len(each.levels) for each in blueprint.predictors}
    if any(len(own) != sizes[name] or not own for name, own in shares.items()):
        raise ValueError("the shares do not match the levels")
    mean, sd = (None if saved[name] is None else float(saved[name]) for name in ("mean", "sd"))
    events = None if saved["events"] is None else int(saved["events"])
    return Description(n=int(saved["n"]), events=events, mean=mean, sd=sd, shares=shares)


def _record(kind: Any, saved: Mapping[str, Any]) -> Any:
    return kind(**{field.name: _value(field.name, saved[field.name]) for field in fields(kind)})


def _value(name: str, saved: Any) -> Any:
    if name in ("expression", "step") and saved is not None:
        return _expression(saved)
    if isinstance(saved, dict):
        return _record({"levels": Level, "pieces": Piece, "parameter": Parameter}[name], saved)
    return tuple(_value(name, item) for item in saved) if isinstance(saved, list) else saved


def _expression(saved: Any) -> Expression:
    if not isinstance(saved, list):
        return float(saved)
    if saved[0] == "column":
        return column(str(saved[1]))
    if saved[0] not in OPERATIONS:
        raise ValueError(f"unknown operation {saved[0]!r}")
    return (saved[0], *map(_expression, saved[1:]))
