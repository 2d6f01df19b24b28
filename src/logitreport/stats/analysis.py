"""Every statistic of one study, computed when first wanted and then shared by the helpers, the JSON and the report."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..data.arrays import Array
from ..data.read import read
from ..errors import InputError, NotApplicable
from ..formula.blueprint import Predictor
from ..models.family import CLUSTERED
from ..models.fit import Fit
from ..models.fitting import solve
from ..models.study import Study
from ..models.traits import FOR_ONE_PERSON, Trait
from ..models.variance_parts import VarianceParts
from ..options import Options
from ..progress import Progress
from . import (
    additive,
    adjustment,
    archer_lemeshow,
    bootstrap,
    calibration,
    category_fit,
    classification,
    coefficients,
    describe,
    diagnostics,
    discrimination,
    e_value,
    effects,
    goodness,
    grouping,
    imputation,
    imputed_values,
    marker,
    missingness,
    overlap,
    pooling,
    proportional,
    random_effects,
    residuals,
    s_curves,
    score,
    screening,
    sensitivity,
    shares,
    shrinkage,
    standardize,
    subgroups,
    survey,
    table_one,
    transport,
    trend,
    validation,
)
from .bootstrap import Bootstrap
from .classification import Classification
from .contrasts import At, points_of
from .effect import Effect, crude_and_adjusted, effect_table
from .imputation import CompleteCases, Imputation
from .missingness import Missingness
from .random_effects import CLUSTERING_TEST, GROUP_EFFECTS, ClusteringTest, EmptyModel, Level
from .ranking import Ranking
from .rerun import stacked
from .stability import Stability
from .statistic import STATISTICS, in_each, statistic
from .transport import WithinSubgroups
from .validation_study import ValidationStudy

_RANKED = (Trait.BINARY, Trait.PREDICTS)
_DESCRIBING = ("describe", "describe_by", "describe_as", "describe_p", "percentages")
_ELSEWHERE = ("cutoff", "validation_data", "update")
_NO_POOLED_TEST = "its groups differ between imputations, so it has a range and no pooled value"
_NO_POOLED_VALUE = "its groups differ between imputations, so it has no pooled value"
EXTERNAL = "the external data"
RISKS = (Trait.BINARY, Trait.POPULATION)


@dataclass(frozen=True, eq=False)
class Analysis:
    study: Study
    progress: Progress | None = None

    @property
    def fit(self) -> Fit:
        return self.study.fit

    @property
    def options(self) -> Options:
        return self.study.options

    def reported_with(self, options: Options, changed: set[str]) -> "Analysis":
        other = Analysis(replace(self.study, options=options), self.progress)
        kept = (name for name, each in STATISTICS.items() if name in vars(self) and changed.isdisjoint(each.options))
        vars(other).update({name: vars(self)[name] for name in kept})
        return other

    @statistic(options=("cutoff",))
    def of_copies(self) -> dict[str, list[Any] | NotApplicable]:
        """By name, each imputation's value of the statistics that are pooled."""
        return in_each(map(Analysis, self.study.copies()))

    @statistic()
    def unnested(self) -> Fit:
        """The same fit, for all that should not depend on how the formula was spelt."""
        return coefficients.unnested_fit(self.fit, self.options)

    @statistic(options=("at",))
    def at(self) -> At:
        return points_of(self.options.at, self.study.candidates.blueprint)

    @property
    def focus(self) -> tuple[Predictor, ...]:
        """The exposure, or else every predictor."""
        return (self.study.exposure,) if self.study.exposure else self.fit.blueprint.predictors

    @statistic()
    def events(self) -> int | None:
        return int(self.fit.sampling.counts @ self.fit.sample.y) if self.fit.family.has(Trait.BINARY) else None

    @statistic(key="description")
    def description(self) -> pd.DataFrame:
        return describe.describe(self.study.candidates)

    @statistic(options=_DESCRIBING)
    def table_one(self) -> table_one.TableOne:
        return table_one.of_study(self.study)

    @statistic(options=_DESCRIBING, key="table_one")
    def table_one_rows(self) -> pd.DataFrame:
        return self.table_one.rows()

    @statistic(options=("describe_as",))
    def missingness(self) -> Missingness | None:
        return missingness.missingness(self.study)

    @statistic(key="missing_patterns")
    def missing_patterns(self) -> pd.DataFrame | None:
        return self.missingness.patterns if self.missingness else None

    @statistic(options=("describe_as",), key="included_and_excluded")
    def included_and_excluded(self) -> pd.DataFrame | None:
        return self.missingness.rows() if self.missingness else None

    @statistic()
    def screened(self) -> screening.Screening | None:
        return screening.screened(self.study) if self.options.select else None

    @statistic(key="screening")
    def screening(self) -> pd.DataFrame | None:
        return self.screened.rows() if self.screened else None

    @statistic(Trait.INFERENCE, options=("trend",), key="trend")
    def trend(self) -> pd.DataFrame:
        return trend.trends(self.study, self.unnested)

    @statistic(key="coefficients")
    def coefficients(self) -> pd.DataFrame:
        return coefficients.coefficients(self.fit)

    @statistic()
    def crude_fits(self) -> dict[str, Fit]:
        return coefficients.crude_fits(self.unnested, self.options)

    @statistic(key="crude")
    def crude_coefficients(self) -> pd.DataFrame:
        return coefficients.crude_coefficients(self.crude_fits)

    @statistic(options=("at",))
    def effects(self) -> list[Effect]:
        return effects.effects_with_crude(self.unnested, self.crude_fits, self.at)

    @statistic(options=("at",), key="effects")
    def effects_table(self) -> pd.DataFrame:
        return crude_and_adjusted(self.effects, self.fit.equation, self.events is not None)

    @statistic(options=("at",), key="imputation")
    def imputation(self) -> Imputation | None:
        if not self.fit.imputations:
            return None
        tested = self.fit.family.has(Trait.BINARY, Trait.INDEPENDENT)
        return imputation.imputation(self.fit.sample, self.effects, self.of_copies["hosmer_lemeshow"] if tested else [])

    @statistic(options=("at",))
    def complete_cases(self) -> CompleteCases | None:
        if not self.fit.imputations:
            return None
        return imputation.complete_cases(self.unnested, self.effects, self.options, self.at)

    @statistic(options=("at",), key="complete_cases")
    def beside_complete_cases(self) -> dict[str, Any] | None:
        if (own := self.complete_cases) is None:
            return None
        return {**vars(own), "effects": imputation.side_by_side(self.fit, self.effects, own)}

    @statistic(key="convergence")
    def traces(self) -> dict[str, Array] | None:
        made = self.fit.sample.imputations
        return dict(made.chains.traces) if made and made.chains else None

    @statistic(key="observed_and_imputed")
    def observed_and_imputed(self) -> pd.DataFrame | None:
        return imputed_values.observed_and_imputed(self.fit.sample) if self.fit.imputations else None

    @statistic(key="term_tests")
    def term_tests(self) -> pd.DataFrame:
        return coefficients.term_tests(self.unnested)

    @statistic(key="interaction_tests")
    def interaction_tests(self) -> pd.DataFrame:
        return coefficients.interaction_tests(self.unnested, self.term_tests)

    @statistic(key="association_tests")
    def association_tests(self) -> pd.DataFrame:
        return coefficients.association_tests(self.unnested)

    @statistic(key="curve_tests")
    def curve_tests(self) -> pd.DataFrame:
        return effects.curve_tests(self.fit)

    @statistic(options=("at",))
    def stratum_effects(self) -> list[Effect]:
        return effects.stratum_effects(self.unnested, self.at)

    @statistic(options=("at",), key="stratum_effects")
    def strata_table(self) -> pd.DataFrame:
        return effect_table(self.stratum_effects, self.fit.equation)

    @statistic(Trait.ODDS, options=("at",), key="stratum_odds_ratios")
    def stratum_odds_ratios(self) -> pd.DataFrame:
        return self.strata_table

    @statistic(key="additive_interaction")
    def additive_interactions(self) -> list[additive.AdditiveInteraction]:
        return additive.additive_interactions(self.unnested, self.study.exposure)

    @statistic(Trait.POPULATION)
    def standardizer(self) -> standardize.Standardizer:
        return standardize.standardizer_of(self.unnested)

    @statistic(key="s_curves")
    def s_curves(self) -> pd.DataFrame:
        return self.shares.table() if self.fit.family.has(Trait.CATEGORIES) else s_curves.curve_table(self.standardizer)

    @statistic()
    def shares(self) -> shares.Shares:
        self.fit.family.require_shares()
        return shares.Shares(standardize.standardizer_of(self.unnested))

    @statistic()
    def standardized_shares(self) -> list[standardize.Risk]:
        return self.shares.compared(self.focus)

    @statistic(Trait.ORDERED, key="thresholds")
    def thresholds(self) -> pd.DataFrame:
        return proportional.thresholds(self.fit)

    @statistic(Trait.ORDERED)
    def splits(self) -> Fit:
        return proportional.at_each_cut(self.unnested, self.options)

    @statistic(key="proportional_odds")
    def proportional_odds(self) -> proportional.ProportionalOdds:
        return proportional.brant(self.splits, self.fit.blueprint.outcome.levels)

    @statistic(options=("at",))
    def cut_effects(self) -> list[Effect]:
        return effects.effects(self.splits, self.at)

    @statistic(options=("at",), key="cut_odds_ratios")
    def cuts_table(self) -> pd.DataFrame:
        return effect_table(self.cut_effects, self.splits.equation)

    @statistic(options=("at",))
    def departures(self) -> list[proportional.Departure]:
        return proportional.departures(self.unnested, self.cut_effects, self.proportional_odds)

    @statistic(Trait.CATEGORIES, key="observed_shares")
    def observed_shares(self) -> pd.DataFrame:
        return shares.observed(self.fit.design, self.focus)

    @statistic(Trait.ORDERED, key="concordance", pooled=pooling.CONCORDANCE)
    def concordance(self) -> category_fit.Concordance:
        return category_fit.concordance(self.fit)

    @statistic(Trait.CATEGORIES, Trait.INDEPENDENT, key="fagerland_hosmer", pooled=pooling.left_out(_NO_POOLED_VALUE))
    def fagerland_hosmer(self) -> category_fit.FagerlandHosmer:
        return category_fit.fagerland_hosmer(self.fit)

    @statistic(Trait.CATEGORIES, key="category_classification", pooled=pooling.CATEGORY_CLASSIFICATION)
    def category_classification(self) -> category_fit.CategoryClassification:
        return category_fit.classification(self.fit)

    @statistic(*RISKS)
    def standardized_risks(self) -> list[standardize.Risk]:
        return standardize.standardized_risks(self.standardizer, self.focus, named=self.study.exposure is not None)

    @statistic(key="standardized_risks")
    def risks_table(self) -> pd.DataFrame:
        several = self.fit.family.has(Trait.CATEGORIES)
        return standardize.risk_table(self.standardized_shares if several else self.standardized_risks)

    @property
    def odds_beside_risk(self) -> tuple[standardize.Risk, float] | None:
        """The level with the clearest association and its odds ratio, to show how the two ratios differ."""
        odds = {(row.term, row.level): row.estimate for row in self.effects if row.known and not row.at}
        rows = [
            row
            for row in self.standardized_risks
            if (row.term, row.level) in odds and not row.reference and not np.isnan(row.risk)
        ]
        if not rows or not self.fit.family.has(Trait.ODDS):
            return None
        ratio, low, high = np.transpose([(row.risk_ratio, row.risk_ratio_low, row.risk_ratio_high) for row in rows])
        with np.errstate(all="ignore"):
            clearest = rows[int(np.argmax(np.nan_to_num(np.abs(np.log(ratio)) / np.log(high / low)).round(9)))]
            return clearest, float(np.exp(odds[clearest.term, clearest.level]))

    @statistic(key="overlap")
    def overlap(self) -> list[overlap.Gap]:
        exposure = self.study.exposure
        return overlap.gaps(self.fit.design, exposure) if exposure and exposure.levels else []

    @statistic(*RISKS, key="marginal_effects")
    def marginal_effects(self) -> pd.DataFrame:
        return standardize.marginal_effects(self.unnested, self.focus)

    @statistic(options=("adjust", "at"))
    def adjustment_steps(self) -> list[adjustment.Step]:
        return adjustment.steps(self.study, self.unnested, self.at)

    @statistic(options=("adjust", "at"), key="adjustment")
    def adjustment(self) -> pd.DataFrame | None:
        return stacked(
            step.rerun.rows(added=", ".join(p.name for p in step.added)).drop(columns="at")
            for step in self.adjustment_steps
        )

    @statistic(options=("subgroups", "at", "aim"))
    def subgroups(self) -> subgroups.Subgroups | None:
        """Of the exposure's effect. A prediction report without an exposure has their performance alone."""
        if self.options.chosen_aim == "prediction" and not self.options.exposure:
            return None
        return subgroups.subgroups(self.study, self.unnested, self.at, self.progress)

    @statistic(options=("subgroups", "at", "aim"), key="subgroups")
    def subgroup_rows(self) -> pd.DataFrame | None:
        return self.subgroups.rows() if self.subgroups else None

    @statistic(options=("sensitivity", "at"))
    def variations(self) -> list[sensitivity.Variation]:
        return sensitivity.variations(self.study, self.unnested, self.at, self.progress)

    @statistic(options=("sensitivity", "at"), key="sensitivity")
    def sensitivity(self) -> pd.DataFrame | None:
        return stacked(each.rerun.rows(measure=each.rerun.equation.family.measure.name) for each in self.variations)

    @statistic(options=("at",), key="e_value")
    def e_values(self) -> list[e_value.EValue]:
        exposure = self.study.exposure
        if exposure is None or self.options.randomized:
            raise NotApplicable("an E-value is for an exposure that was not randomized")
        if exposure.levels and self.fit.family.has(*RISKS):
            return e_value.of_risks(self.standardized_risks)
        return e_value.of_effects(self.unnested, exposure, self.effects)

    @statistic(key="fit", pooled=pooling.FIT_STATISTICS)
    def fit_statistics(self) -> goodness.FitStatistics:
        return goodness.fit_statistics(self.fit)

    @statistic(
        Trait.CONTINUOUS, Trait.INDEPENDENT, key="anova", pooled=pooling.left_out("sums of squares cannot be pooled")
    )
    def anova(self) -> pd.DataFrame:
        return goodness.anova(self.unnested, self.term_tests)

    @statistic(*_RANKED, pooled=pooling.RANKING)
    def ranking(self) -> Ranking:
        return Ranking.of(self.fit.sample.y, self.fit.fitted, self.fit.sampling, self.options.confidence)

    @statistic(
        Trait.BINARY,
        Trait.INDEPENDENT,
        Trait.INFERENCE,
        key="hosmer_lemeshow",
        pooled=pooling.left_out(_NO_POOLED_TEST),
    )
    def hosmer_lemeshow(self) -> calibration.HosmerLemeshow:
        return calibration.hosmer_lemeshow(self.ranking)

    @statistic(Trait.SURVEY, key="survey", pooled=survey.POOLED)
    def survey(self) -> survey.Summary:
        return survey.summary(self.fit, self.coefficients)

    @statistic(Trait.SURVEY, *_RANKED, key="archer_lemeshow", pooled=archer_lemeshow.POOLED)
    def archer_lemeshow(self) -> archer_lemeshow.ArcherLemeshow:
        return archer_lemeshow.archer_lemeshow(self.ranking, len(self.unnested.blueprint.parameters))

    @statistic(key="events_per_variable")
    def events_per_variable(self) -> diagnostics.EventsPerVariable:
        if self.fit.family.has(Trait.CONTINUOUS):
            self.fit.family.require(Trait.BINARY)
        return diagnostics.events_per_variable(self.study.candidates)

    @statistic(*_RANKED, options=("cutoff",), key="classification", pooled=pooling.CLASSIFICATION)
    def classification(self) -> Classification:
        return classification.classification(self.ranking, self.options.cutoff, self.fit.family.has(Trait.POPULATION))

    @statistic(*_RANKED, key="cutoffs")
    def cutoffs(self) -> pd.DataFrame:
        return classification.cutoff_table(self.ranking, self.fit.family.has(Trait.POPULATION))

    @statistic(Trait.BINARY, *FOR_ONE_PERSON, key="decision_curve")
    def decision_curve(self) -> pd.DataFrame:
        return classification.decision_curve(self.ranking)

    @statistic(*_RANKED, key="auc", pooled=pooling.AUC)
    def auc(self) -> discrimination.Auc:
        return discrimination.auc(self.ranking)

    @statistic(Trait.INFERENCE, key="collinearity", pooled=pooling.COLLINEARITY)
    def collinearity(self) -> pd.DataFrame:
        return diagnostics.collinearity(self.unnested)

    @statistic(Trait.INFERENCE, key="linearity", pooled=pooling.LINEARITY)
    def linearity(self) -> pd.DataFrame:
        return diagnostics.linearity(self.fit)

    @statistic(Trait.FITTED, Trait.INFERENCE, pooled=pooling.INFLUENCE)
    def influence(self) -> diagnostics.Influence:
        """That of a mixed model is judged in the same model without its random intercepts."""
        return diagnostics.influence(self.population_averaged if self.fit.family.has(Trait.RANDOM) else self.unnested)

    @statistic(Trait.RANDOM)
    def population_averaged(self) -> Fit:
        """The same columns with cluster-robust errors in place of random intercepts."""
        return solve(self.unnested.design, replace(self.fit.family, structure=CLUSTERED), self.options)

    @statistic(Trait.RANDOM, options=("at",))
    def averaged_effects(self) -> list[Effect]:
        return effects.effects(self.population_averaged, self.at)

    @statistic(options=("at",), key="population_averaged")
    def averaged_table(self) -> pd.DataFrame:
        return effect_table(self.averaged_effects, self.fit.equation)

    @statistic(Trait.RANDOM, key="random_effects")
    def random_effects(self) -> list[Level]:
        return random_effects.levels(self.fit)

    @statistic(Trait.RANDOM, key="clustering_test", pooled=CLUSTERING_TEST)
    def clustering_test(self) -> ClusteringTest:
        return random_effects.clustering_test(self.fit)

    @statistic(Trait.RANDOM, key="empty_model")
    def empty_model(self) -> EmptyModel:
        return random_effects.empty_model(self.fit, self.options)

    @statistic(Trait.RANDOM, pooled=GROUP_EFFECTS)
    def own_effects(self) -> tuple[Array, Array]:
        """Those of the outermost groups in the order of their codes, with their conditional SDs."""
        return VarianceParts(self.fit).effects()

    @statistic(Trait.RANDOM)
    def group_effects(self) -> pd.DataFrame:
        return random_effects.ranked(self.own_effects, self.fit.equation)

    @statistic(key="influence")
    def most_influential(self) -> dict[str, Any]:
        rows = self.influence.rows.drop_duplicates("row").head(5)
        return {"largest_cooks_distance": self.influence.largest_cooks_distance, "rows": rows}

    @statistic(Trait.CONTINUOUS, Trait.INFERENCE, key="residuals", pooled=pooling.SPREAD)
    def spread(self) -> residuals.Spread:
        return residuals.spread(self.fit)

    @statistic(key="groups", pooled=pooling.GROUPS)
    def groups(self) -> grouping.Groups:
        return grouping.groups(self.fit, self.coefficients)

    @property
    def steps(self) -> pd.DataFrame:
        """The terms removed, in order, with the p-value or the change in AIC that removed each."""
        measure = "aic_change" if self.options.criterion == "aic" else "p_value"
        at_once = self.options.select == "univariable"
        rows = [
            (1 if at_once else i, s.term.name, s.term.label, len(s.term.columns), s.measure)
            for i, s in enumerate(self.study.steps, 1)
        ]
        return pd.DataFrame(rows, columns=["step", "term", "label", "df", measure])

    @statistic(key="selection")
    def selection(self) -> pd.DataFrame | None:
        return self.steps if self.options.select else None

    @statistic(Trait.PREDICTS, options=("bootstrap", "seed"), key="validation.bootstrap")
    def bootstrap(self) -> Bootstrap:
        return bootstrap.bootstrap(self.study, self.progress)

    @statistic(*FOR_ONE_PERSON, options=("bootstrap", "seed"))
    def stability(self) -> Stability:
        assert self.bootstrap.stability is not None
        return self.bootstrap.stability

    @statistic(key="shrinkage")
    def shrinkage(self) -> shrinkage.Shrinkage:
        return shrinkage.shrinkage(self.study)

    @statistic(options=("cutoff",), key="validation.holdout")
    def holdout(self) -> validation.Validation | None:
        sample = self.study.preparation.holdout
        return validation.holdout(self.fit.equation, sample, self.options.cutoff) if sample else None

    @statistic(options=_ELSEWHERE)
    def elsewhere(self) -> ValidationStudy | None:
        """The model in `validation_data`, with any update."""
        if self.options.validation_data is None:
            return None
        try:
            options = validation.external_options(self.study)
            tested = ValidationStudy.of(self.fit, read(options.validation_data, options), options)
        except InputError as error:
            raise error.apart("In validation_data", "validation_data") from None
        return tested.as_asked()

    @statistic(options=_ELSEWHERE, key="validation.external")
    def external(self) -> validation.Validation | None:
        return self.elsewhere.tested if self.elsewhere else None

    @statistic(options=_ELSEWHERE, key="validation.samples")
    def samples(self) -> dict[str, Any] | None:
        own = self.elsewhere
        return {"development": own.old, "external": {**vars(own.new), "quartiles": own.quartiles}} if own else None

    @statistic(options=_ELSEWHERE, key="validation.update")
    def update(self) -> dict[str, Any] | None:
        return self.elsewhere.update.numbers() if self.elsewhere and self.elsewhere.update else None

    @statistic(options=("validate_by",), key="validation.transport")
    def transport(self) -> transport.Transport | None:
        return transport.left_out_in_turn(self.study, self.progress)

    @statistic(options=("validate_by",), key="validation.by_group")
    def by_group(self) -> pd.DataFrame | None:
        return self.transport.groups if self.transport else None

    @statistic(Trait.PREDICTS, options=("subgroups", "aim", "validation_data"), key="validation.subgroups")
    def within_subgroups(self) -> WithinSubgroups | None:
        return transport.within_subgroups(self.study)

    @statistic(*_RANKED, options=("required_sensitivity", "bootstrap", "seed", "validation_data"), key="marker")
    def marker(self) -> marker.Marker | None:
        return marker.of_study(self.study)

    @property
    def unseen(self) -> list[tuple[str, validation.Validation]]:
        """Each validation on new rows with the name of its data, the sterner test first."""
        named = ((EXTERNAL, self.external), ("the holdout sample", self.holdout))
        return [(where, result) for where, result in named if result]

    @statistic(*_RANKED, key="risk_score")
    def risk_score(self) -> score.RiskScore:
        return score.risk_score(self.fit.as_one(), self.auc.estimate)
