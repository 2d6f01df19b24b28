"""The parts of a report, by section. Each part is a function from the Context to blocks.

A part yields nothing when the model has nothing for it, and raises NotApplicable when it would be invalid; the
methods section lists those with their reasons. present/outline.py says which parts each aim has, and in what order.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ...document import Block
from ...models.traits import Trait
from ..context import Context
from . import (
    adjustment,
    assumptions,
    category_fit,
    checklist,
    classification,
    coefficients,
    distributions,
    effects,
    elsewhere,
    equation,
    fit,
    flow,
    imputation,
    interactions,
    manuscript,
    marker,
    methods,
    missing,
    predictions,
    probabilities,
    proportional,
    random_effects,
    risks,
    sample,
    screening,
    sensitivity,
    shrinkage,
    subgroups,
    summary,
    survey,
    syntax,
    tools,
    transport,
    validation,
)

Maker = Callable[[Context], Iterable[Block]]


@dataclass(frozen=True)
class Part:
    """One that is `late` refers to the others, so it is made after them."""

    title: str
    blocks: Maker
    late: bool = False


def _either(one_value: Maker, categories: Maker) -> Maker:
    """A part that takes another form for an ordinal or multinomial outcome."""
    return lambda c: (categories if c.has(Trait.CATEGORIES) else one_value)(c)


def _inferred(usual: Maker) -> Maker:
    """A part that is about intervals or tests, which a penalized model lacks."""

    def blocks(c: Context) -> Iterable[Block]:
        c.fit.family.require(Trait.INFERENCE)
        return usual(c)

    return blocks


SECTIONS = {
    "summary": {"summary": Part("Summary", summary.first_page)},
    "sample": {
        "exclusions": Part("Exclusions", sample.account),
        "flow": Part("Flow diagram", flow.diagram),
        "characteristics": Part("Description", sample.description),
        "survey-design": Part("Survey design", survey.design),
        "missing": Part("Missing values", sample.missing),
        "missing-patterns": Part("Patterns of missing values", missing.patterns),
        "included-and-excluded": Part("Included and excluded rows", missing.comparison),
        "distributions": Part("Distributions", distributions.figures),
    },
    "effects": {
        "screening": Part("Screening", screening.table),
        "effects-table": Part("Effects", lambda c: (shrinkage.table if c.options.penalty else effects.table)(c)),
        "path": Part("Path of the penalty", shrinkage.path),
        "forest": Part("Forest plot", _inferred(effects.forest)),
        "shift": Part("Shift chart", probabilities.shift),
    },
    "proportional-odds": {
        "brant": Part("Test of proportional odds", proportional.tables),
        "cut-plot": Part("Plot of the odds ratios at each cut", proportional.plot),
    },
    "random-effects": {
        "variance-table": Part("Random intercepts", random_effects.variation),
        "group-effects": Part("Plot of the groups' effects", random_effects.effects),
        "population-averaged": Part("Population-averaged effects", random_effects.averaged),
    },
    "adjustment": {"adjustment-table": Part("Steps of adjustment", adjustment.table)},
    "interactions": {
        "strata": Part("Interactions", _inferred(interactions.strata)),
        "additive": Part("Additive interaction", _inferred(interactions.additive)),
    },
    "curves": {"curves": Part("Nonlinear effects", _inferred(interactions.curves))},
    "risks": {
        "standardized-risks": Part("Standardized risks", _either(_inferred(risks.standardized), probabilities.table)),
        "marginal-effects": Part("Marginal effects", _inferred(risks.marginal)),
    },
    "subgroups": {
        "subgroup-table": Part("Subgroups", subgroups.table),
        "subgroup-forest": Part("Forest plot of subgroups", subgroups.forest),
    },
    "sensitivity": {
        "sensitivity-table": Part("Sensitivity analyses", sensitivity.table),
        "sensitivity-forest": Part("Forest plot of sensitivity analyses", sensitivity.forest),
        "e-value": Part("E-value", sensitivity.e_value),
    },
    "imputation": {
        "imputed-variables": Part("Imputed variables", imputation.variables),
        "complete-cases": Part("Complete cases", imputation.complete_cases),
        "convergence": Part("Convergence", imputation.convergence),
        "imputed-values": Part("Observed and imputed values", imputation.values),
    },
    "predictions": {
        "s-curves": Part("Predicted curves", _either(predictions.curves, probabilities.curves)),
        "stacked": Part("Stacked probabilities", probabilities.stacked),
        "categories": Part("Predictions by category", _either(predictions.categories, probabilities.by_level)),
        "model-curve": Part("The model's S-curve", predictions.whole_model),
    },
    "manuscript": {"manuscript": Part("Manuscript", manuscript.paragraphs, late=True)},
    "coefficients": {
        "coefficient-table": Part("Coefficients", coefficients.table),
        "term-tests": Part("Term tests", coefficients.tests),
        "equation": Part("Equation", equation.written),
    },
    "clusters": {"clusters": Part("Clusters", coefficients.clusters)},
    "selection": {"selection": Part("Selection", validation.selection)},
    "fit": {
        "fit-statistics": Part("Fit", fit.statistics),
        "concordance": Part("Concordance", category_fit.concordance),
        "anova": Part("ANOVA table", fit.anova),
        "hosmer-lemeshow": Part("Hosmer-Lemeshow test", fit.hosmer_lemeshow),
        "fagerland-hosmer": Part("Fagerland-Hosmer test", category_fit.goodness),
        "archer-lemeshow": Part("Archer-Lemeshow test", survey.archer_lemeshow),
        "calibration": Part("Calibration plot", fit.calibration),
    },
    "classification": {
        "accuracy": Part("Classification", _either(classification.at_cutoff, category_fit.classification)),
        "roc": Part("ROC curve", classification.discrimination),
        "cutoffs": Part("Cutoffs", classification.cutoffs),
        "marker": Part("Cutoffs of the marker", marker.cutoffs),
        "decision-curve": Part("Decision curve", classification.decisions),
    },
    "assumptions": {
        "events-per-variable": Part("Events per variable", assumptions.events),
        "collinearity": Part("Collinearity", assumptions.collinearity),
        "linearity": Part("Linearity", assumptions.linearity),
        "residuals": Part("Residual plots", assumptions.residuals),
        "influence": Part("Influential rows", assumptions.influence),
        "influence-plot": Part("Plot of influence", assumptions.influence_plot),
    },
    "validation": {
        "new-sample": Part("The external sample", elsewhere.samples),
        "new-data": Part("New data", validation.new_data),
        "new-calibration": Part("Calibration in new data", validation.new_calibration),
        "new-roc": Part("ROC curve in new data", validation.new_roc),
        "new-decision-curve": Part("Decision curve in new data", validation.new_decisions),
        "bootstrap": Part("Bootstrap validation", validation.bootstrap),
        "stability": Part("Stability of the predictions", shrinkage.stability),
        "by-group": Part("Leaving out each group", transport.by_group),
        "subgroup-performance": Part("Performance in subgroups", transport.within_subgroups),
    },
    "update": {"update": Part("Update", elsewhere.update)},
    "tools": {
        "calculator": Part("Calculator", tools.calculator),
        "risk-score": Part("Risk score", tools.score),
        "nomogram": Part("Nomogram", tools.nomogram_part),
    },
    "syntax": {"syntax": Part("Syntax", syntax.programs)},
    "checklist": {"checklist": Part("Checklist", checklist.checklist, late=True)},
    "methods": {"methods": Part("Methods", methods.appendix, late=True)},
}
PARTS = {key: part for parts in SECTIONS.values() for key, part in parts.items()}
