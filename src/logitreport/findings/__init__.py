"""Numbers and thresholds become advice. docs/findings.md has an entry for each code."""

from ..stats.analysis import Analysis
from ..stats.statistic import maybe
from . import categories, coding, design, fit, missing, mixed, shrinkage, size, survey, transport, validation
from .finding import SEVERITIES, Finding, Findings

__all__ = ["Finding", "Findings", "findings_of"]

CHECKS = (
    size.separation,
    *shrinkage.CHECKS,
    size.few_events,
    size.few_rows,
    size.sparse_cells,
    *categories.CHECKS,
    coding.aliased,
    coding.doubts,
    coding.missing_main_effect,
    missing.missing_data,
    missing.nothing_imputed,
    missing.mostly_missing,
    missing.few_imputations,
    missing.poor_mixing,
    coding.category_codes,
    coding.extrapolation,
    design.poor_overlap,
    design.repeated_identifier,
    design.few_clusters,
    mixed.few_groups,
    mixed.zero_variance,
    design.uninformative_sets,
    design.selection,
    *survey.CHECKS,
    fit.collinearity,
    fit.nonlinearity,
    fit.influential_rows,
    fit.calibration,
    fit.new_data_calibration,
    validation.external_findings,
    *transport.CHECKS,
    fit.residuals,
    design.common_outcome,
)


def findings_of(analysis: Analysis) -> Findings:
    """Every finding, the gravest first."""
    raised = [finding for check in CHECKS for finding in maybe(lambda: list(check(analysis))) or ()]  # noqa: B023
    return Findings(sorted(raised, key=lambda finding: SEVERITIES.index(finding.severity)))
