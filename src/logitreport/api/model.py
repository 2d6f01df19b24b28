"""A fitted model."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..data.column import Cell
from ..document import Document
from ..errors import InputError, NotApplicable
from ..findings import Findings
from ..formula.blueprint import Predictor
from ..models import retained, study
from ..models.combinations import check_imputing, family_of
from ..models.traits import Trait
from ..options import AFTER_THE_FIT, ReportOptions
from ..present import brief, export
from ..present.build import context_for, report_document
from ..present.context import Context
from ..present.outline import check_sections
from ..present.plots.canvas import panels
from ..present.plots.performance import paint_decision_curve
from ..present.sections.classification import roc_painter
from ..present.sections.fit import calibration_painter
from ..present.sections.predictions import model_curve_painter
from ..present.series import CurveMaker
from ..stats import (
    bootstrap,
    calibration,
    diagnostics,
    discrimination,
    goodness,
    score,
    standardize,
    validation,
)
from ..stats.additive import AdditiveInteraction
from ..stats.analysis import RISKS, Analysis
from ..stats.bootstrap import Bootstrap
from ..stats.category_fit import CategoryClassification
from ..stats.classification import Classification
from ..stats.contrasts import At
from ..stats.effect import Effect
from ..stats.grouping import Groups
from ..stats.statistic import maybe
from .categories import CategoryHelpers
from .keywords import method_keywords_of
from .marker import MarkerHelpers
from .missing import MissingHelpers
from .mixed import MixedHelpers
from .paper import PaperHelpers
from .plan import plan_text
from .prediction import PredictionModel, UpdatedModel, plotted
from .reports import Report, paths_of
from .shrinkage import ShrinkageHelpers
from .survey import SurveyHelpers
from .transport import TransportHelpers

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Model(
    TransportHelpers,
    MarkerHelpers,
    ShrinkageHelpers,
    PaperHelpers,
    CategoryHelpers,
    MissingHelpers,
    MixedHelpers,
    SurveyHelpers,
    PredictionModel,
):
    """Made by `lr.fit`. A helper that has no meaning for this kind of model raises `NotApplicable`, with the reason.

    >>> import logitreport as lr
    >>> model = lr.fit("low ~ age + race + smoke", lr.example("births"))
    >>> model.events_per_variable().events
    59
    """

    def __init__(self, analysis: Analysis, inputs: tuple[Path, ...] = ()) -> None:
        check_sections(analysis.options)
        super().__init__(analysis.fit, analysis.options, inputs + paths_of(analysis.options.validation_data))
        self._analysis = analysis
        self._refuse_now()

    def _refuse_now(self) -> None:
        """Faulty data, sections or further analyses, which would otherwise wait for the report."""
        analysis, options = self._analysis, self._analysis.options
        _ = analysis.external, analysis.holdout, self._context
        _ = analysis.adjustment_steps, analysis.subgroups, analysis.variations
        if options.validate_by:
            _ = analysis.transport
        if options.required_sensitivity:
            _ = analysis.marker
        if options.subgroups:
            maybe(lambda: analysis.within_subgroups)
        if options.trend:
            _ = analysis.trend
        if options.describe or options.describe_by or options.describe_as:
            _ = analysis.table_one

    @cached_property
    def _context(self) -> Context:
        return context_for(self._analysis)

    @property
    def _cluster(self) -> str | None:
        return self._analysis.study.cluster

    def _at(self, at: Any = None) -> At:
        return self._analysis.at if at is None else super()._at(at)

    def _effects(self) -> list[Effect]:
        return self._analysis.effects

    def _curves(self, profile: Mapping[Predictor, float] | None) -> CurveMaker:
        if profile is None:
            return self._context.curves
        return replace(super()._curves(profile), fit=self._analysis.fit)

    def _brief(self) -> Document:
        return brief.model_brief(self._context)

    @method_keywords_of(ReportOptions)
    def report(self, **options: Any) -> Report:
        """The full report. It takes the report's options, such as title, cutoff and bootstrap.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ age + race + smoke", lr.example("births"))
        >>> model.report(title="Low birth weight", cutoff=0.3).save("report.html")
        """
        chosen = self._options.changed(**options)
        if early := [name for name in options if name not in AFTER_THE_FIT]:
            raise InputError(f"The option '{early[0]}' changes the model, so give it to lr.fit, not to report.")
        analysis = self._analysis
        if options:
            family_of(chosen, analysis.fit.sample.formula.text)
            study.check_values(analysis.study.candidates, chosen)
            whole = analysis.study.preparation.whole
            if whole.dataset.gaps:
                check_imputing(chosen, whole.account.weights)
            if (chosen.holdout or chosen.impute or chosen.penalty) and (chosen.holdout, chosen.seed) != (
                self._options.holdout,
                self._options.seed,
            ):
                analysis = Analysis(study.fit_sample(whole, chosen, analysis.progress), analysis.progress)
            else:
                analysis = analysis.reported_with(chosen, set(options))
        model = Model(analysis, self._inputs)
        context = model._context
        return Report(
            partial(report_document, context),
            partial(export.report_dict, context),
            chosen.templates,
            model._inputs,
            partial(plan_text, analysis.study, chosen, model._inputs),
        )

    @property
    def findings(self) -> Findings:
        """What deserves a look before publishing, the gravest first.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ age + race + smoke", lr.example("births"))
        >>> "common-outcome" in [finding.code for finding in model.findings]
        True
        """
        return self._context.findings

    @cached_property
    def statsmodels_result(self) -> Any:
        """The statsmodels result whose coefficients, covariance and likelihood are reported.

        Where the report credits logitreport's own solver, this is the same model fitted again, if statsmodels has it.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ age + race + smoke", lr.example("births"))
        >>> int(model.statsmodels_result.nobs)
        189
        """
        return retained.statsmodels_result(self._analysis.fit)

    def _coefficients(self) -> pd.DataFrame:
        return self._analysis.coefficients.copy()

    def _effects_table(self) -> pd.DataFrame:
        return self._analysis.effects_table.copy()

    def crude(self) -> pd.DataFrame:
        """The coefficients of each predictor alone, on the same rows.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ age + race + smoke", lr.example("births"))
        >>> model.crude()["term"].tolist()
        ['age', 'race', 'race', 'smoke']
        """
        return self._analysis.crude_coefficients.copy()

    def describe(self) -> pd.DataFrame:
        """Each predictor by outcome.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ age + race + smoke", lr.example("births"))
        >>> model.describe()["group"].unique().tolist()
        ['all', 'no event', 'event']
        """
        return self._analysis.description.copy()

    def term_tests(self) -> pd.DataFrame:
        """A type II test of each term.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ age + race + smoke", lr.example("births"))
        >>> model.term_tests()["df"].tolist()
        [1, 2, 1]
        """
        return self._analysis.term_tests.copy()

    def interaction_tests(self) -> pd.DataFrame:
        """Each interaction against the model with main effects in its place.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ smoke * ui + age", lr.example("births"))
        >>> model.interaction_tests()["term"].tolist()
        ['smoke:ui']
        """
        return self._analysis.interaction_tests.copy()

    def curve_tests(self) -> pd.DataFrame:
        """The overall test and the test of nonlinearity for each spline or polynomial.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ rcs(lwt, 4)", lr.example("births"))
        >>> model.curve_tests()[["test", "df"]].to_numpy().tolist()
        [['overall', 3], ['nonlinear', 2]]
        """
        return self._analysis.curve_tests.copy()

    def additive_interactions(self) -> list[AdditiveInteraction]:
        """Joint odds ratios and RERI, for each interaction of two binary factors.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ smoke * ui + age", lr.example("births"))
        >>> [pair.term for pair in model.additive_interactions()]
        ['smoke:ui']
        """
        return list(self._analysis.additive_interactions)

    def standardized_risks(self, predictor: str | None = None) -> pd.DataFrame:
        """Risks, differences, ratios and numbers needed: for one predictor, the exposure, or all categorical ones.

        For an ordinal or multinomial model, `risk` is the probability of the category in `outcome`.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ smoke", lr.example("births"))
        >>> model.standardized_risks("smoke")["risk"].round(3).tolist()  # 29 of 115, and 30 of 74
        [0.252, 0.405]
        """
        if predictor is None:
            return self._analysis.risks_table.copy()
        if self._equation.family.has(Trait.CATEGORIES):
            return standardize.risk_table(
                self._analysis.shares.compared([self._equation.blueprint.predictor(predictor)])
            )
        self._equation.family.require(*RISKS)
        chosen = [self._equation.blueprint.predictor(predictor)]
        return standardize.risk_table(standardize.standardized_risks(self._analysis.standardizer, chosen))

    def s_curves(self) -> pd.DataFrame:
        """The mean prediction with everyone at each value of each predictor: the numbers behind the S-curves.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ smoke", lr.example("births"))
        >>> model.s_curves()["probability"].round(3).tolist()  # 29 of 115, and 30 of 74
        [0.252, 0.405]
        """
        return self._analysis.s_curves.copy()

    def marginal_effects(self, predictor: str | None = None) -> pd.DataFrame:
        """The average slope of the probability: for one continuous predictor, or all.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ age + race + smoke", lr.example("births"))
        >>> model.marginal_effects()["term"].tolist()
        ['age']
        """
        self._equation.family.require(*RISKS)
        blueprint = self._equation.blueprint
        return standardize.marginal_effects(
            self._analysis.fit, [blueprint.predictor(predictor)] if predictor else blueprint.predictors
        )

    def fit_statistics(self) -> goodness.FitStatistics:
        """The omnibus test, pseudo R², AIC, BIC and Brier score, or R² and F for a linear model.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ age + race + smoke", lr.example("births"))
        >>> model.fit_statistics().omnibus_df
        4
        """
        return self._analysis.fit_statistics

    def anova(self) -> pd.DataFrame:
        """The analysis of variance of a linear model.

        >>> import logitreport as lr
        >>> model = lr.fit("bwt ~ smoke", lr.example("births"), kind="linear")
        >>> model.anova()["source"].tolist()
        ['Regression', 'smoke', 'Residual', 'Total']
        """
        return self._analysis.anova.copy()

    def hosmer_lemeshow(self, groups: int = 10) -> calibration.HosmerLemeshow:
        """The test and its contingency table.

        >>> import logitreport as lr
        >>> model = lr.fit("type ~ glu + bmi", lr.example("diabetes"))
        >>> model.hosmer_lemeshow(groups=5).df
        3
        """
        self._equation.family.require(Trait.BINARY, Trait.INDEPENDENT)
        _ = self._analysis.hosmer_lemeshow  # which imputations refuse
        return calibration.hosmer_lemeshow(self._analysis.ranking, groups)

    def events_per_variable(self) -> diagnostics.EventsPerVariable:
        """The rarer outcome for each parameter.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ age + race + smoke", lr.example("births"))
        >>> model.events_per_variable().value  # 59 events for 4 parameters
        14.75
        """
        return self._analysis.events_per_variable

    def classification(self, cutoff: float | None = None) -> Classification | CategoryClassification:
        """Counts and accuracy, where a probability at or above the cutoff is an event.

        An ordinal or multinomial model takes no cutoff: it predicts the most probable category.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ smoke", lr.example("births"))
        >>> model.classification(cutoff=0.3).true_positive
        30
        """
        if self._equation.family.has(Trait.CATEGORIES):
            if cutoff is not None:
                raise InputError(f"This model predicts the most probable category, so leave out cutoff={cutoff!r}.")
            return self._analysis.category_classification
        chosen = self._options.changed(cutoff=cutoff)
        return self._analysis.reported_with(chosen, set() if cutoff is None else {"cutoff"}).classification

    def auc(self) -> discrimination.Auc:
        """The area under the ROC curve, with DeLong's interval.

        >>> import logitreport as lr
        >>> model = lr.fit("type ~ glu + bmi", lr.example("diabetes"))
        >>> area = model.auc()
        >>> area.conf_low < area.estimate < area.conf_high
        True
        """
        return self._analysis.auc

    def cutoffs(self) -> pd.DataFrame:
        """Sensitivity, specificity and predictive values across cutoffs, with Youden's best.

        >>> import logitreport as lr
        >>> model = lr.fit("type ~ glu + bmi", lr.example("diabetes"))
        >>> best = model.cutoffs().query("best")
        >>> len(best)
        1
        """
        return self._analysis.cutoffs.copy()

    def decision_curve(self) -> pd.DataFrame:
        """Net benefit at each threshold.

        >>> import logitreport as lr
        >>> model = lr.fit("type ~ glu + bmi", lr.example("diabetes"))
        >>> list(model.decision_curve())
        ['threshold', 'model', 'everyone']
        """
        return self._analysis.decision_curve.copy()

    def collinearity(self) -> pd.DataFrame:
        """The generalized variance inflation of each term.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ age + race + smoke", lr.example("births"))
        >>> model.collinearity()["term"].tolist()
        ['age', 'race', 'smoke']
        """
        return self._analysis.collinearity.copy()

    def linearity(self) -> pd.DataFrame:
        """A test of each straight line against a curve.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ age + race + smoke", lr.example("births"))
        >>> model.linearity()["term"].tolist()
        ['age']
        """
        return self._analysis.linearity.copy()

    def influence(self, rows: int = 10) -> pd.DataFrame:
        """The rows with the largest Cook's distance, up to 300.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ age + race + smoke", lr.example("births"))
        >>> len(model.influence(rows=3))
        3
        """
        return self._analysis.influence.rows.head(rows).copy()

    def groups(self) -> Groups:
        """The clusters or matched sets, and how clustering changed the standard errors.

        >>> import logitreport as lr
        >>> model = lr.fit("outcome ~ treat", lr.example("respiratory"), cluster="patient")
        >>> model.groups().count
        111
        """
        return self._analysis.groups

    def selection(self) -> pd.DataFrame:
        """The terms that selection left out, with the p-value or the change in AIC that decided it.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ smoke + ftv", lr.example("births"), select="backward")
        >>> model.selection()["term"].tolist()
        ['ftv']
        """
        return self._analysis.steps

    def bootstrap(self, resamples: int | None = None, seed: int | None = None) -> Bootstrap:
        """Performance corrected for optimism. Calling this runs it at any number of rows.

        >>> import logitreport as lr
        >>> model = lr.fit("type ~ glu + bmi", lr.example("diabetes"))
        >>> model.bootstrap(resamples=50).used
        50
        """
        chosen = self._options.changed(bootstrap=resamples or self._options.bootstrap or bootstrap.DEFAULT, seed=seed)
        if resamples is None and seed is None and (usual := maybe(lambda: self._analysis.bootstrap)):
            return usual
        return self._analysis.reported_with(chosen, {"bootstrap"}).bootstrap

    def holdout(self) -> validation.Validation:
        """Performance on the rows that `holdout` set aside.

        >>> import logitreport as lr
        >>> model = lr.fit("type ~ glu + bmi", lr.example("diabetes"), holdout=0.25)
        >>> model.holdout().n
        50
        """
        if self._analysis.holdout is None:
            raise NotApplicable("no holdout was set aside; pass holdout=0.3 to lr.fit")
        return self._analysis.holdout

    def updated(self) -> UpdatedModel:
        """The model as the option `update` recalibrated it to `validation_data`, to predict with or save.

        >>> import logitreport as lr
        >>> train, test = lr.example("diabetes"), lr.example("diabetes_test")
        >>> round(lr.fit("type ~ glu + bmi", train, validation_data=test, update="slope").updated().slope, 3)
        1.016
        """
        if not (tested := self._analysis.elsewhere) or not tested.update:
            raise NotApplicable('there was no update; pass validation_data and update="intercept" to lr.fit')
        return UpdatedModel(tested, self._inputs)

    def shrunken(self) -> PredictionModel:
        """The model with its slopes shrunk by the bootstrap's calibration slope, to predict with or save.

        >>> import logitreport as lr
        >>> model = lr.fit("type ~ glu + bmi", lr.example("diabetes"))
        >>> model.shrunken().save("shrunken.json")
        """
        if self._options.penalty:
            raise NotApplicable("the penalty has shrunk this model already")
        equation = bootstrap.shrink(self._analysis.study, self.bootstrap().shrinkage)
        if equation is None:
            raise NotApplicable("shrinkage needs an intercept and a calibration slope")
        return PredictionModel(equation, self._options, self._inputs)

    def risk_score(self, points: int | None = None) -> score.RiskScore:
        """Integer points for each predictor, the risk at each total, and how far those are from the model's risks.

        By default it is the report's score: within 5 percentage points of the model for 95% of the sample, or refused.
        With `points`, a predictor scores at most that many, however coarse that is: see the result's `close_to_model`.

        >>> import logitreport as lr
        >>> model = lr.fit("type ~ glu + bmi", lr.example("diabetes"))
        >>> int(model.risk_score(points=10).points["points"].min())
        0
        """
        area = self._analysis.auc.estimate
        return score.risk_score(self._analysis.fit.as_one(), area, points)

    def plot_s_curve(
        self,
        predictor: str,
        by: str | None = None,
        ax: "Axes | None" = None,
        profile: bool | Mapping[str, Cell] = False,
    ) -> "Axes":
        if not self._equation.family.has(Trait.CATEGORIES):
            return super().plot_s_curve(predictor, by, ax, profile)
        if profile is not False:
            raise NotApplicable("the curves of several categories are standardized; use predict for one person")
        return self.plot_probability(predictor, by=by, ax=ax)

    plot_s_curve.__doc__ = PredictionModel.plot_s_curve.__doc__

    def plot_model_curve(self, ax: "Axes | None" = None) -> "Axes":
        """The whole model's S-curve, with the events and non-events along it, observed shares and the cutoff.

        >>> import logitreport as lr
        >>> model = lr.fit("type ~ glu + bmi", lr.example("diabetes"))
        >>> model.plot_model_curve().figure.savefig("s-curve.png")
        """
        return plotted(model_curve_painter(self._context, with_cutoff=True), ax)

    def plot_roc(self, ax: "Axes | None" = None) -> "Axes":
        """The ROC curve, with the cutoff marked.

        >>> import logitreport as lr
        >>> model = lr.fit("type ~ glu + bmi", lr.example("diabetes"))
        >>> model.plot_roc().figure.savefig("roc.png")
        """
        analysis = self._analysis
        paint = roc_painter(discrimination.roc(analysis.ranking), analysis.auc.estimate, analysis.classification)
        return plotted(paint, ax, partial(panels, [paint], square=True))

    def plot_calibration(self, ax: "Axes | None" = None) -> "Axes":
        """Observed against predicted, in groups and smoothed.

        >>> import logitreport as lr
        >>> model = lr.fit("type ~ glu + bmi", lr.example("diabetes"))
        >>> model.plot_calibration().figure.savefig("calibration.png")
        """
        ranking = self._analysis.ranking
        paint = calibration_painter(
            calibration.calibration_points(ranking),
            calibration.calibration_curve(ranking),
            self._context.has(Trait.POPULATION),
        )
        return plotted(paint, ax, partial(panels, [paint], square=True))

    def plot_decision_curve(self, ax: "Axes | None" = None) -> "Axes":
        """Net benefit against the threshold.

        >>> import logitreport as lr
        >>> model = lr.fit("type ~ glu + bmi", lr.example("diabetes"))
        >>> model.plot_decision_curve().figure.savefig("net-benefit.png")
        """
        return plotted(partial(paint_decision_curve, curve=self._analysis.decision_curve), ax)
