"""What the study's design means for the analysis."""

from collections.abc import Iterator

from ..data.names import plain
from ..data.terms import quoted
from ..data.units import split_unit
from ..formula.expression import column
from ..models.traits import Trait
from ..phrases import circumstance, noun, opening, relation, with_singular_unit
from ..remedy import Advice, Setting, example
from ..stats.analysis import Analysis
from .finding import Finding, counted

ENOUGH_CLUSTERS, TOO_FEW_CLUSTERS = 40, 15
COMMON = 0.1


def poor_overlap(analysis: Analysis) -> Iterator[Finding]:
    exposure = analysis.study.exposure
    for gap in analysis.overlap:
        assert exposure is not None
        other = analysis.fit.blueprint.predictor(gap.term)
        rest = {"==": "!=", "<=": ">", ">=": "<"}[gap.relation]
        level, value = (cell if isinstance(cell, str) else plain(cell) for cell in (gap.level, gap.value))
        name = quoted(other.name) if other.expression == column(other.name) else other.name
        condition = f"{name} {rest} {repr(value) if isinstance(gap.value, str) else value}"
        part = circumstance([(other, value)])
        if gap.relation != "==":
            bound = with_singular_unit(value, split_unit(other.label)[1])
            part = f"when {relation(noun(other.label), gap.relation, bound, 'was')}"
        whole = "the sample with both values observed" if analysis.fit.imputations else "the sample"
        yield Finding(
            code="poor-overlap",
            severity="warning",
            variables=(*exposure.variables, *other.variables),
            message=f"The data hold no real comparison {part}, which is {gap.share:.0%} of {whole}: of those "
            f"{gap.n:,}, {f'only {gap.exposed:,}' if gap.exposed else 'none'} {'was' if gap.exposed < 2 else 'were'} "
            f"seen {circumstance([(exposure, level)])}. Estimates for the whole sample therefore rest on the model's "
            "assumptions.",
            advice=Advice(
                "Analyse those who could have had any level, with ",
                Setting("subset", [*analysis.options.subset, condition]),
                ".",
            ),
        )


def repeated_identifier(analysis: Analysis) -> Iterator[Finding]:
    whole = analysis.study.preparation.whole
    if whole.account.repeated_identifier:
        name, distinct = whole.account.repeated_identifier
        harm = "intervals and p-values are wrong, usually too small"
        if analysis.options.penalty:
            harm = "cross-validation and the bootstrap flatter the model"
        yield Finding(
            code="repeated-identifier",
            severity="warning",
            variables=(name,),
            message=f"The column '{name}' looks like a subject identifier, and has {distinct:,} values in "
            f"{len(whole.y):,} rows. The rows were analysed as independent; if they are not, {harm}.",
            advice=Advice(
                "If rows share a subject, such as teeth in one mouth or repeated visits, pass ",
                Setting("cluster", name),
                ".",
            ),
        )


def few_clusters(analysis: Analysis) -> Iterator[Finding]:
    analysis.fit.family.require(Trait.CLUSTERED, Trait.INFERENCE)
    count, several = analysis.groups.count, analysis.fit.family.has(Trait.CATEGORIES)
    if count < ENOUGH_CLUSTERS and not analysis.fit.family.has(Trait.RANDOM):
        serious = count < TOO_FEW_CLUSTERS or count <= len(analysis.coefficients)
        yield Finding(
            code="few-clusters",
            severity="serious" if serious else "warning",
            variables=(analysis.options.cluster or "",),
            message=f"There are only {count} clusters. Robust standard errors need about {ENOUGH_CLUSTERS}; with "
            "fewer, intervals are too narrow and p-values too small.",
            advice="Treat borderline results with caution"
            + ("." if several else ", or use a mixed model or a small-sample correction."),
        )


def uninformative_sets(analysis: Analysis) -> Iterator[Finding]:
    if count := analysis.study.preparation.uninformative_sets:
        total = count + analysis.groups.count
        yield Finding(
            code="uninformative-sets",
            severity="warning" if count > 0.2 * total else "note",
            variables=(analysis.options.strata or "",),
            message=f"Of {total:,} matched sets, {count:,} had only cases or only controls among the complete rows. "
            "Such sets say nothing about the odds ratios and were left out.",
            advice="State the number of sets analysed in the paper.",
        )


def selection(analysis: Analysis) -> Iterator[Finding]:
    if analysis.options.select:
        candidates = counted(len(analysis.study.candidates.blueprint.terms), "candidate term")
        univariable = analysis.options.select == "univariable"
        done = "Univariable screening left out" if univariable else "Backward selection removed"
        missed = " A term can matter only once others are allowed for, and screening misses it." if univariable else ""
        yield Finding(
            code="selection",
            severity="warning",
            variables=tuple(step.term.name for step in analysis.study.steps),
            message=f"{done} {len(analysis.study.steps)} of {candidates}. The same data chose the "
            "terms and estimated them, so the final p-values are optimistic, the intervals too narrow and the "
            f"effects too large.{missed}",
            advice="Report all the candidates and the selection rule. Do not read a removed term as having no effect.",
        )


def common_outcome(analysis: Analysis) -> Iterator[Finding]:
    fit = analysis.fit
    fit.family.require(Trait.ODDS, Trait.POPULATION, Trait.INFERENCE)
    share, risk, mixed = fit.sampling.mean(fit.sample.y), fit.family.risk, fit.family.has(Trait.RANDOM)
    if share > COMMON and fit.slopes:
        instance = ""
        if (pair := analysis.odds_beside_risk) is not None:
            row, odds_ratio = pair
            level = row.level if isinstance(row.level, str) else format(row.level, "g")
            where = circumstance([(fit.blueprint.predictor(row.term), level)], "is")
            own, whole = (" within one group", " over everyone") if mixed else ("", "")
            instance = (
                f" {opening(where)}, the odds ratio is {odds_ratio:.2f}{own} and the {risk} ratio "
                f"{row.risk_ratio:.2f}{whole}."
            )
        instead = (
            Advice(", with ", example("cluster", analysis.study.cluster), " in place of the random intercept")
            if mixed
            else ""
        )
        weighted = "weighted " if fit.sampling.survey else ""
        yield Finding(
            code="common-outcome",
            severity="note",
            variables=(),
            message=f"The outcome is common ({weighted}{share:.0%}), so an odds ratio overstates the {risk} ratio: it "
            f"lies further from 1.{instance}",
            advice=Advice(
                "Write about odds, or pass ",
                Setting("kind", "modified-poisson", example=mixed),
                f" for {risk} ratios",
                instead,
                ".",
            ),
        )
