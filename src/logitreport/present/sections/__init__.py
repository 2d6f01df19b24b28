"""The report's sections, in order. Each part is a function from the Context to blocks.

A part yields nothing when the model has nothing for it, and raises NotApplicable when it would be invalid; the
methods section lists those with their reasons.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from ...document import Block
from ..context import Context
from . import (
    assumptions,
    checklist,
    classification,
    coefficients,
    distributions,
    effects,
    fit,
    interactions,
    manuscript,
    methods,
    predictions,
    risks,
    sample,
    summary,
    syntax,
    tools,
    validation,
)


@dataclass(frozen=True)
class Plan:
    """A title may name the model's {effect}."""

    key: str
    title: str
    parts: Mapping[str, Callable[[Context], Iterable[Block]]]
    appendix: bool = False


SECTIONS = (
    Plan("summary", "Summary", {"Summary": summary.overview, "Notes": summary.notes, "Findings": summary.findings}),
    Plan(
        "sample",
        "Sample",
        {
            "Sample": sample.account,
            "Description": sample.description,
            "Missing values": sample.missing,
            "Continuous predictors": distributions.continuous,
            "Categorical predictors": distributions.categorical,
        },
    ),
    Plan(
        "effects", "{effect}s", {"Exposure": effects.exposure, "Effects": effects.table, "Forest plot": effects.forest}
    ),
    Plan(
        "interactions",
        "Interactions",
        {"Interactions": interactions.strata, "Additive interaction": interactions.additive},
    ),
    Plan("curves", "Nonlinear effects", {"Nonlinear effects": interactions.curves}),
    Plan(
        "risks",
        "Absolute and relative risk",
        {"Standardized risks": risks.standardized, "Marginal effects": risks.marginal},
    ),
    Plan(
        "predictions",
        "Predicted values",
        {"Predicted curves": predictions.curves, "Predictions by category": predictions.categories},
    ),
    Plan("manuscript", "Text for the manuscript", {"Manuscript": manuscript.paragraphs}),
    Plan(
        "coefficients",
        "Coefficients and equation",
        {"Coefficients": coefficients.table, "Term tests": coefficients.tests, "Equation": coefficients.equation},
        True,
    ),
    Plan("clusters", "Clusters", {"Clusters": coefficients.clusters}, True),
    Plan("selection", "Selection", {"Selection": validation.selection}, True),
    Plan(
        "fit",
        "Fit",
        {
            "Fit": fit.statistics,
            "ANOVA table": fit.anova,
            "Hosmer-Lemeshow test": fit.hosmer_lemeshow,
            "Calibration plot": fit.calibration,
        },
        True,
    ),
    Plan(
        "classification",
        "Classification",
        {
            "Classification": classification.at_cutoff,
            "ROC curve": classification.discrimination,
            "Cutoffs": classification.cutoffs,
            "Decision curve": classification.decisions,
        },
        True,
    ),
    Plan(
        "assumptions",
        "Assumptions",
        {
            "Events per variable": assumptions.events,
            "Collinearity and linearity": assumptions.terms,
            "Residual plots": assumptions.residuals,
            "Influential rows": assumptions.influence,
        },
        True,
    ),
    Plan(
        "validation",
        "Validation",
        {"Bootstrap validation": validation.bootstrap, "New data": validation.new_data},
        True,
    ),
    Plan(
        "tools",
        "Using the model",
        {"Calculator": tools.calculator, "Risk score": tools.score, "Nomogram": tools.nomogram_part},
        True,
    ),
    Plan("syntax", "The same model in R, Stata and SPSS", {"Syntax": syntax.programs}, True),
    Plan("checklist", "Reporting checklist", {"Checklist": checklist.checklist}, True),
    Plan(
        "methods",
        "Methods and conventions",
        {"Methods": methods.conventions, "Omitted": methods.omitted, "Reproduction": methods.reproduction},
        True,
    ),
)
