"""Which parts each aim's report has, and in what order."""

from dataclasses import dataclass

from ..errors import InputError, suggestion
from ..models.family import Family
from ..models.traits import Trait
from ..options import Options
from .sections import PARTS, SECTIONS

_TITLES = {
    "summary": "Summary",
    "sample": "Sample",
    "effects": "{effect}s",
    "proportional-odds": "Proportional odds",
    "random-effects": "Random intercepts",
    "adjustment": "Steps of adjustment",
    "subgroups": "Subgroups",
    "sensitivity": "Sensitivity analyses",
    "imputation": "Multiple imputation",
    "interactions": "Interactions",
    "curves": "Nonlinear effects",
    "risks": "Absolute and relative {risk}",
    "predictions": "Predicted values",
    "manuscript": "Text for the manuscript",
    "coefficients": "Coefficients",
    "clusters": "Clusters",
    "selection": "Selection",
    "fit": "Fit",
    "classification": "Classification",
    "assumptions": "Checks",
    "validation": "Validation",
    "update": "Updating the model",
    "tools": "Using the model",
    "syntax": "The same model in R, Stata and SPSS",
    "checklist": "Reporting checklist",
    "methods": "Methods and conventions",
    "calibration": "Calibration",
    "discrimination": "Discrimination",
    "net-benefit": "Net benefit",
    "equation": "The model's equation",
}
# A prediction report draws these out of their usual sections.
_REGROUPED = {
    "calibration": ("new-calibration", "calibration"),
    "discrimination": ("new-roc", "roc", "accuracy", "cutoffs", "marker"),
    "net-benefit": ("new-decision-curve", "decision-curve"),
    "equation": ("equation",),
}
# For each aim: its sections, its appendices, and what it leaves out unless that is asked for.
_AIMS = {
    None: (
        "summary sample effects proportional-odds random-effects adjustment interactions curves risks subgroups "
        "sensitivity imputation predictions coefficients clusters selection fit classification assumptions validation "
        "update manuscript",
        "tools syntax checklist methods",
        "distributions risks cutoffs decision-curve influence-plot manuscript tools syntax checklist",
    ),
    "association": (
        "summary sample effects proportional-odds random-effects adjustment interactions curves risks subgroups "
        "sensitivity imputation predictions assumptions manuscript",
        "coefficients clusters selection fit classification validation update tools syntax checklist methods",
        "distributions marginal-effects influence-plot classification validation tools",
    ),
    "prediction": (
        "summary validation calibration discrimination net-benefit equation tools update sample effects "
        "proportional-odds random-effects adjustment interactions curves risks subgroups sensitivity imputation "
        "predictions manuscript",
        "coefficients clusters selection fit assumptions syntax checklist methods",
        "distributions forest additive risks categories influence-plot",
    ),
}
# What has no meaning for a kind of outcome is absent, and is not listed as left out.
_FOR_ORDERED = "shift proportional-odds stacked concordance"
_FOR_NO_PENALTY = "coefficient-table clusters"
_FOR_ONE_VALUE = (
    "additive marginal-effects model-curve anova hosmer-lemeshow archer-lemeshow calibration roc cutoffs marker "
    "decision-curve residuals influence-plot validation update tools"
)


@dataclass(frozen=True, kw_only=True)
class Outline:
    """A section of one report. Its title may name the model's {effect} and its word for {risk}."""

    key: str
    title: str
    parts: tuple[str, ...]
    appendix: bool


def _parts(name: str) -> set[str]:
    return set(PARTS if name == "all" else SECTIONS.get(name) or _REGROUPED.get(name) or [name])


def _names(options: Options) -> list[tuple[str, str]]:
    """Each name in the option `sections`, with its sign."""
    words = [word.strip() for given in options.sections for word in given.split(",") if word.strip()]
    return [(word[0], word[1:].strip()) if word[0] in "+-" else ("", word) for word in words]


def check_sections(options: Options) -> None:
    known = list(dict.fromkeys(["all", *_TITLES, *PARTS]))
    for _, name in _names(options):
        if name not in known:
            advice = suggestion(name, known, "sections")
            raise InputError(f"The option 'sections' names '{name}', which is no section or part. {advice}")


def _meaningless(family: Family) -> set[str]:
    names = [] if family.has(Trait.ORDERED) else _FOR_ORDERED.split()
    names += _FOR_ONE_VALUE.split() if family.has(Trait.CATEGORIES) else ["fagerland-hosmer"]
    names += _FOR_NO_PENALTY.split() if family.penalty else ["path"]
    return {part for name in names for part in SECTIONS.get(name) or [name]}


def usual_parts(options: Options, family: Family) -> set[str]:
    """Those of the aim, and those that other options ask for."""
    parts, given = set(PARTS).difference(*map(_parts, _AIMS[options.chosen_aim][2].split())), options.given()
    if options.chosen_aim is None and not family.measure.is_ratio:
        parts |= {"standardized-risks"}  # its coefficients have no plain reading
    if family.has(Trait.NOMINAL):
        parts |= {"standardized-risks"}  # its odds ratios are often read as ratios of probabilities
    if options.chosen_aim != "prediction":
        parts -= {"stability", "new-roc", "new-decision-curve"}
    if options.holdout or options.validation_data is not None:
        parts |= {"new-sample", "new-data", "new-calibration"}
        if options.chosen_aim == "prediction":  # the figures of the data that were fitted would only flatter it
            parts -= {"calibration", "roc", "accuracy", "cutoffs", "decision-curve"}
    asked = {"bootstrap": {"bootstrap"}, "cutoff": {"accuracy", "roc"}, "checklist": {"checklist"}}
    asked |= {"validate_by": {"by-group"}, "required_sensitivity": {"marker", "roc"}}
    return parts.union(*(own for name, own in asked.items() if given.get(name))) - _meaningless(family)


def shown_parts(options: Options, family: Family) -> set[str]:
    names = _names(options)
    kept = [_parts(name) for sign, name in names if not sign]
    parts = set[str]().union(*kept) if kept else usual_parts(options, family)
    for sign, name in names:
        parts = parts | _parts(name) if sign == "+" else parts - _parts(name) if sign == "-" else parts
    if family.penalty and "coefficient-table" in parts and kept:  # the one table serves for both
        parts |= {"effects-table"}
    if not parts:
        raise InputError("The option 'sections' removes every part of the report. Keep at least one.")
    return parts - _meaningless(family)


def covered_parts(options: Options, family: Family) -> set[str]:
    """What the manuscript speaks of: all that is usual, even in a report of a few sections, unless it was removed."""
    removed = (_parts(name) for sign, name in _names(options) if sign == "-")
    return shown_parts(options, family) | usual_parts(options, family).difference(*removed)


def outlines(aim: str | None, shown: set[str], categories: bool = False) -> list[Outline]:
    main, appendices = (names.split() for names in _AIMS[aim][:2])
    moved = {key: parts for key, parts in _REGROUPED.items() if key in main}
    elsewhere = {part for parts in moved.values() for part in parts}
    return [
        Outline(
            key=key,
            title="Probability of each category" if categories and key == "risks" else _TITLES[key],
            parts=tuple(p for p in moved.get(key) or (p for p in SECTIONS[key] if p not in elsewhere) if p in shown),
            appendix=key in appendices,
        )
        for key in (*main, *appendices)
    ]
