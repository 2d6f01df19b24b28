"""What can be done with a model's equation alone."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd

from ..console import printable
from ..data.column import Cell, Level, find_level
from ..data.read import Data, read
from ..data.source import Source
from ..data.weights import check_weighting
from ..document import Document, Figure
from ..errors import InputError, NotApplicable
from ..formula.blueprint import Predictor
from ..models.description import FEW, development_of
from ..models.equation import Equation, Estimator
from ..models.traits import Trait
from ..options import READING_A_FILE, Options
from ..options.validating import REPORTING, SURVEY, VALIDATING
from ..present import brief, effect_rows
from ..present.plots.canvas import panels
from ..present.plots.curves import paint_curves
from ..present.plots.stacked import Panel, paint_panel, stacked_figure
from ..present.series import CurveMaker
from ..present.validating.report import update_brief
from ..present.wording import Wording
from ..render import files
from ..render.html import render_html
from ..render.pictures import Pictures
from ..render.sheets import render_csv
from ..render.text import render_text
from ..stats import coefficients, effects, predict
from ..stats.contrasts import At, points_of
from ..stats.effect import Effect, effect_table
from ..stats.effects import Contrast
from ..stats.updating import check_update
from ..stats.validation_study import ValidationStudy
from ..storage import saved_model
from .keywords import showing
from .reports import Report, paths_of
from .validating import ExternalValidation, report_of, result_of

if TYPE_CHECKING:
    import matplotlib.figure
    from matplotlib.axes import Axes

_ESTIMATES = ("estimate", "std_error", "conf_low", "conf_high")
Cases: TypeAlias = Data | Mapping[str, Any] | Sequence[Mapping[str, Any]] | pd.Series


class PredictionModel:
    """A model without its data, from `lr.load` or `lr.from_coefficients`. A fitted `Model` does all of this too.

    >>> import logitreport as lr
    >>> model = lr.from_coefficients({"Intercept": -2, "age": 0.04})
    >>> model.predict({"age": 50})["probability"].tolist()
    [0.5]
    """

    def __init__(self, estimator: Estimator, options: Options, inputs: tuple[Path, ...] = ()) -> None:
        self._estimator, self._options, self._inputs = estimator, options, inputs

    @property
    def _equation(self) -> Equation:
        return self._estimator.equation

    @property
    def _cluster(self) -> str | None:
        return self._options.cluster

    @property
    def _words(self) -> Wording:
        return Wording(self._equation, self._options.decimals, [*self._effects(), *self._strata()])

    def _at(self, at: Mapping[str, Any] | None = None) -> At:
        return points_of(self._options.changed(at=at).at, self._equation.blueprint)

    def _effects(self) -> list[Effect]:
        return effects.effects(self._estimator, self._at())

    def _strata(self) -> list[Effect]:
        return effects.stratum_effects(self._estimator, self._at())

    def _curves(self, profile: Mapping[Predictor, float] | None) -> CurveMaker:
        return CurveMaker(words=Wording(self._equation), at=self._at(), profile=profile or {})

    def _effects_table(self) -> pd.DataFrame:
        return effect_table(self._effects(), self._equation)

    def _coefficients(self) -> pd.DataFrame:
        return coefficients.coefficients(self._estimator)

    def coefficients(self) -> pd.DataFrame:
        """One row for each coefficient, per the unit in `per`.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ age + race + smoke", lr.example("births"))
        >>> model.coefficients()["term"].tolist()
        ['Intercept', 'age', 'race', 'race', 'smoke']
        """
        return self._coefficients()

    def effects(self) -> pd.DataFrame:
        """The main table on the model's own scale. Under an interaction, `at` says where a row holds.

        >>> import logitreport as lr
        >>> model = lr.fit("bwt ~ smoke", lr.example("births"), kind="linear")
        >>> model.effects()["estimate"].round().tolist()
        [0.0, -284.0]
        """
        return self._effects_table()

    def odds_ratios(self) -> pd.DataFrame:
        """The main table as odds ratios. A row whose `order` is above 1 is an interaction: a ratio of odds ratios.

        `estimate`, `conf_low` and `conf_high` are their logarithms, as in `effects`.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ smoke", lr.example("births"))
        >>> model.odds_ratios()["odds_ratio"].round(2).tolist()  # (30 / 44) / (29 / 86)
        [1.0, 2.02]
        """
        self._equation.family.require(Trait.ODDS)
        return self._ratios("odds_ratio")

    def risk_ratios(self) -> pd.DataFrame:
        """The main table of a modified Poisson model, as risk or prevalence ratios. `estimate` is the logarithm.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ smoke", lr.example("births"), kind="modified-poisson")
        >>> model.risk_ratios()["risk_ratio"].round(2).tolist()  # (30 / 74) / (29 / 115)
        [1.0, 1.61]
        """
        if self._equation.family.measure.column != "risk_ratio":
            raise NotApplicable("its coefficients are not log risks; pass kind='modified-poisson' to lr.fit")
        return self._ratios("risk_ratio")

    def _ratios(self, name: str) -> pd.DataFrame:
        table = self.effects()
        conditional = ["at", "order"] if table["at"].any() or (table["order"] > 1).any() else []
        ratios = [
            prefix + each for prefix in ("", "crude_") for each in (name, f"{name}_low", f"{name}_high", "p_value")
        ]
        wanted = ("term", "level", "outcome", "reference", *conditional, "events", "n", *ratios, *_ESTIMATES)
        return table[[each for each in wanted if each in table]]

    def stratum_effects(self, at: Mapping[str, Any] | None = None) -> pd.DataFrame:
        """The effect of each interacting predictor at each level, quartile or value in `at` of the other.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ smoke * age", lr.example("births"))
        >>> model.stratum_effects(at={"age": [20, 30]}).query("term == 'smoke'")["at"].tolist()
        [{'age': 20.0}, {'age': 30.0}]
        """
        rows = effects.stratum_effects(self._estimator, self._at(at))
        return effect_table(rows, self._equation).drop(columns=["order", "reference"])

    def stratum_odds_ratios(self, at: Mapping[str, Any] | None = None) -> pd.DataFrame:
        """`stratum_effects` as odds ratios.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ smoke * ui + age", lr.example("births"))
        >>> len(model.stratum_odds_ratios())
        4
        """
        self._equation.family.require(Trait.ODDS)
        ratios = ("odds_ratio", "odds_ratio_low", "odds_ratio_high")
        return self.stratum_effects(at).filter(["term", "level", "outcome", "at", *ratios, "p_value", *_ESTIMATES])

    def contrast(self, a: Mapping[str, Cell], b: Mapping[str, Cell], outcome: Cell | None = None) -> Contrast:
        """Profile `a` against profile `b`, such as {"sex": "male", "age": 60} against {"sex": "female", "age": 50}.

        In a multinomial model it is for the category `outcome` against the base.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ smoke", lr.example("births"))
        >>> round(model.contrast({"smoke": "yes"}, {"smoke": "no"}).odds_ratio, 2)
        2.02
        """
        return effects.contrast(self._estimator, a, b, outcome)

    @showing(READING_A_FILE)
    def predict(self, rows: Cases, cutoff: float | None = None, **reading: Any) -> pd.DataFrame:
        """The probability, its interval and the class for each row, in order.

        A linear model gives the mean, with its confidence and prediction intervals. An ordinal or multinomial one
        gives each category's probability and limits, and the likeliest as the class.
        `rows` is a DataFrame, a file, or a dict for one case. `reading` takes the options for reading a file.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ smoke", lr.example("births"))
        >>> model.predict({"smoke": ["no", "yes"]})["probability"].round(3).tolist()
        [0.252, 0.405]
        """
        options = self._for_new_data().only(READING_A_FILE, **reading).changed(cutoff=cutoff)
        return predict.predict(self._equation, _source(rows, options), options)

    @showing((*READING_A_FILE, "cutoff"))
    def scored_csv(self, data: Data, **options: Any) -> str:
        """The data's own columns with `predict`'s beside them, as CSV text that is safe to open in a spreadsheet.

        >>> import logitreport as lr
        >>> model = lr.fit("type ~ glu + bmi", lr.example("diabetes"))
        >>> len(model.scored_csv(lr.example("diabetes_test")).splitlines())
        333
        """
        chosen = self._for_new_data().only((*READING_A_FILE, "cutoff"), **options)
        source = _source(data, chosen)
        predictions = predict.predict(self._equation, source, chosen)
        added = [f"{name}_predicted" if name in source.names else name for name in predictions]
        table = pd.concat([source.frame, predictions], axis=1).set_axis([*source.names, *added], axis=1)
        return render_csv(table, *((";", str(source.settings["decimal"])) if source.european else ()))

    @showing(VALIDATING)
    def validate(self, data: Data, outcome: str | None = None, **options: Any) -> ExternalValidation:
        """Performance on other data. Name the `outcome` column, and any `event`, if they differ from the model's.

        The result holds the numbers, and its `report()` is the whole report of the validation.

        >>> import logitreport as lr
        >>> model = lr.fit("type ~ glu + bmi", lr.example("diabetes"))
        >>> model.validate(lr.example("diabetes_test")).n
        332
        """
        return result_of(self._tested_on(data, outcome, options), self._inputs + paths_of(data))

    @showing(VALIDATING)
    def update(
        self, data: Data, outcome: str | None = None, refit: str = "intercept", **options: Any
    ) -> "UpdatedModel":
        """The model recalibrated to other data: a new intercept, or with refit="slope" a new intercept and slope.

        >>> import logitreport as lr
        >>> model = lr.fit("type ~ glu + bmi", lr.example("diabetes"))
        >>> round(model.update(lr.example("diabetes_test"), refit="slope").slope, 3)
        1.016
        """
        check_update(self._equation, refit)
        study = self._tested_on(data, outcome, options).with_update(refit)
        return UpdatedModel(study, self._inputs + paths_of(data))

    def _tested_on(self, data: Data, outcome: str | None, options: Mapping[str, Any]) -> ValidationStudy:
        chosen = self._for_new_data().only(VALIDATING, **options)
        source = read(data, chosen)
        check_weighting(chosen, source)
        words = {name: getattr(self._options, name) for name in ("rows_are", "clusters_are", "paper", "templates")}
        return ValidationStudy.of(self._estimator, source, replace(chosen, **words), outcome)

    def _for_new_data(self) -> Options:
        own = self._options
        return Options(
            cutoff=own.cutoff,
            weights=own.weights,
            weighting=own.weighting if own.weights else None,
            trials=own.trials,
            cluster=self._cluster,
            valid=own.valid,
            levels=own.levels,
            **{name: getattr(own, name) for name in SURVEY},
        )

    def to_json(self) -> str:
        """What `save` writes.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ age + race + smoke", lr.example("births"))
        >>> '"logitreport model"' in model.to_json()
        True
        """
        saved = saved_model.encode(self._equation, self._options.cutoff, development_of(self._estimator, FEW))
        return json.dumps(saved, ensure_ascii=False, allow_nan=False)

    def save(self, path: files.PathLike) -> None:
        """Write the model as JSON, with no patient rows. `lr.load` reads it.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ age + race + smoke", lr.example("births"))
        >>> model.save("model.json")
        """
        files.write({files.check_target(path, [".json"], self._inputs): self.to_json().encode()})

    def plot_s_curve(
        self,
        predictor: str,
        by: str | None = None,
        ax: "Axes | None" = None,
        profile: bool | Mapping[str, Cell] = False,
    ) -> "Axes":
        """The mean prediction with everyone at each value of one predictor, split by another.

        With `profile`, it is the prediction for one person, who has the values given and is otherwise at each median
        or commonest level. A model without its data always draws a profile.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ age + race + smoke", lr.example("births"))
        >>> model.plot_s_curve("age", by="smoke").figure.savefig("age.png")
        """
        if self._equation.family.has(Trait.CATEGORIES):
            raise NotApplicable("the curves of several categories need the data; use predict for one person")
        find = self._equation.blueprint.predictor
        if not isinstance(profile, bool | Mapping):
            raise InputError(f"The profile must be True, or values by name such as {{'age': 30}}, not {profile!r}.")
        given = {} if isinstance(profile, bool) else {find(name): find(name).point(x) for name, x in profile.items()}
        plot = self._curves(None if profile is False else given).plot(find(predictor), find(by) if by else None)
        return plotted(partial(paint_curves, plot=plot), ax)

    def plot_forest(self, ax: "Axes | None" = None, outcome: Cell | None = None) -> "Axes":
        """The adjusted effects with their intervals, by stratum where there is an interaction.

        A multinomial model has a panel for each category, or for the one that `outcome` names.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ age + race + smoke", lr.example("births"))
        >>> model.plot_forest().figure.savefig("forest.png")
        """
        exposure = self._equation.blueprint.predictor(self._options.exposure) if self._options.exposure else None
        overall, by_stratum = self._effects(), self._strata()
        drawn = effect_rows.forest_panels(self._words, overall, by_stratum, exposure)
        if not drawn[0].lines:
            raise InputError("The model has no predictors to draw.")
        return plotted_panels(self._equation, drawn, outcome, ax)

    def _brief(self) -> Document:
        return brief.equation_brief(self._equation)

    def __repr__(self) -> str:
        return printable(render_text(self._brief()))

    def _repr_html_(self) -> str:
        return render_html(self._brief(), Pictures(), self._options.templates, "brief.html.j2")


class UpdatedModel(PredictionModel):
    """Made by `model.update`. It predicts and saves like any other, without intervals.

    Its linear predictor is `intercept` + `slope` × the old one. `before` is the old model's performance on the new
    data. `after` is this one's on the same rows, so it is apparent.

    >>> import logitreport as lr
    >>> updated = lr.fit("type ~ glu + bmi", lr.example("diabetes")).update(lr.example("diabetes_test"))
    >>> round(updated.before.observed_expected, 2), round(updated.after.observed_expected, 2)
    (1.02, 1.0)
    """

    def __init__(self, study: ValidationStudy, inputs: tuple[Path, ...]) -> None:
        assert study.update
        super().__init__(study.update.equation, replace(study.options, subset=()), inputs)
        self._validation, self.before, self.after = study, study.tested, study.update.after
        self.intercept, self.slope = study.update.intercept, study.update.slope

    @showing(REPORTING)
    def report(self, **options: Any) -> Report:
        """The report of the old model's validation, with the update and its results.

        >>> import logitreport as lr
        >>> updated = lr.fit("type ~ glu + bmi", lr.example("diabetes")).update(lr.example("diabetes_test"))
        >>> updated.report().save("update.html")
        """
        return report_of(self._validation, self._inputs, options)

    def _brief(self) -> Document:
        return update_brief(self._validation)


def _source(rows: Cases, options: Options) -> Source:
    if isinstance(rows, Mapping | pd.Series | list | tuple):
        single = isinstance(rows, pd.Series) or (
            isinstance(rows, Mapping) and all(np.ndim(value) == 0 for value in rows.values())
        )
        try:
            rows = pd.DataFrame([rows] if single else rows)
        except ValueError as error:
            raise InputError(f"The rows to predict cannot be made into a table: {error}.") from None
    return Source.of(rows) if isinstance(rows, pd.DataFrame) and not len(rows) else read(rows, options, verbatim=True)


def plotted_panels(equation: Equation, drawn: Sequence[Panel], outcome: Cell | None, ax: "Axes | None") -> "Axes":
    """There is a panel for each of `equation.outcomes`. The axes returned are the first of their figure."""
    names = [name for name in equation.outcomes if name]
    if outcome is not None and not names:
        raise InputError("Only a multinomial model has a panel for each outcome. Leave out 'outcome'.")
    if outcome is not None:
        drawn = [drawn[find_level(outcome, tuple(map(Level, names)), equation.blueprint.outcome.name)]]
    if ax is not None and len(drawn) > 1:
        raise InputError(f"One set of axes holds one category. Name it, as in outcome={names[0]!r}, or leave out 'ax'.")
    return plotted(partial(paint_panel, panel=drawn[0]), ax, partial(stacked_figure, drawn))


def plotted(
    paint: Callable[["Axes"], None], ax: "Axes | None", draw: Callable[[], "matplotlib.figure.Figure"] | None = None
) -> "Axes":
    """Paint on the user's axes, or on a new figure that pyplot does not track and a notebook still shows."""
    if ax is not None:
        paint(ax)
        return ax
    figure = draw() if draw else panels([paint])
    ax = figure.axes[0]
    ax._repr_svg_ = lambda: Pictures().svg(Figure("plot", "", lambda: figure))  # type: ignore[attr-defined]
    return ax
