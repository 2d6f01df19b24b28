"""The options. Each field gives the type that an editor shows, the default, the help text and the check."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

from ..errors import InputError, suggestion
from .option import Given, option, options_of
from .readers import (
    read_cell,
    read_choice,
    read_imputations,
    read_levels,
    read_number,
    read_paragraphs,
    read_path,
    read_several,
    read_share,
    read_text,
    read_whole,
)
from .variation import read_variation

MAX_RESAMPLES = 100_000
MAX_IMPUTATIONS = 1_000
READING, FIT, STUDY, REPORT = "reading and coding", "the fit", "the study", "the report"
PAPER, SURVEY, MISSING = "the paper's other tables", "a survey", "missing values"
Cell: TypeAlias = str | float
Cells: TypeAlias = tuple[Cell, ...]
Texts: TypeAlias = Given[str | Iterable[str], tuple[str, ...]]


@dataclass(kw_only=True)
class ModelOptions:
    """Those that decide the fit."""

    event: Cell | None = option(
        None, READING, "The outcome's value that counts as the event.", read_cell, example="dead"
    )
    reference: Mapping[str, Cell] = option(
        None,
        READING,
        "The reference level of a categorical predictor or a multinomial outcome, or the reference value of a curve.",
        read_cell,
        shape="by name",
        example="race=white",
    )
    per: Mapping[str, float] = option(
        None,
        READING,
        "Give a predictor's effect per this many units.",
        read_number("a number above 0", lambda number: 1e-100 < number < 1e100),
        shape="by name",
        example="age=10",
    )
    labels: Mapping[str, str] = option(
        None,
        READING,
        "The name to print for a column. End it with the unit in brackets.",
        shape="by name",
        example="lwt=Weight (lb)",
    )
    missing: Given[Mapping[str, Cell | Iterable[Cell]], Mapping[str, Cells]] = option(
        None,
        READING,
        "Values that mean missing in a column.",
        read_several(read_cell),
        shape="by name",
        example="age=999",
        lists=True,
    )
    valid: Given[Mapping[str, Cell | Iterable[Cell]], Mapping[str, Cells]] = option(
        None,
        READING,
        "Values that look like codes for missing, but are real.",
        read_several(read_cell),
        shape="by name",
        example="weight=99",
        lists=True,
    )
    levels: Given[Mapping[str, Iterable[Any] | Mapping[Any, str]], Mapping[str, Cells | Mapping[Cell, str]]] = option(
        None,
        READING,
        "A column's categories in order, the reference first. Write 0:no,1:yes to name codes, and use ; if they hold "
        "commas.",
        read_levels,
        shape="by name",
        example="smoke=never,former,current",
    )
    sheet: str | int | None = option(
        None, READING, "The worksheet's name, or its number counted from 1.", read_cell, example="Data"
    )
    table: str | None = option(
        None, READING, "Where the table is, from its row of names to its last row.", example="A3:F120"
    )
    encoding: str | None = option(
        None, READING, "The file's text encoding, when the detected one is wrong.", example="cp1252"
    )
    decimal: Literal[".", ","] | None = option(None, READING, "The decimal mark, when the file leaves it in doubt.")

    kind: Literal["logistic", "probit", "cloglog", "modified-poisson", "linear", "ordinal", "multinomial"] = option(
        "logistic", FIT, "The kind of model."
    )
    method: Literal["auto", "ml", "firth"] = option(
        "auto",
        FIT,
        "Maximum likelihood, Firth's fit, or Firth's only when the data are separated.",
    )
    ci: Literal["wald", "profile"] | None = option(
        None,
        FIT,
        "How intervals and p-values are made: Wald by default, profile likelihood for Firth's fit.",
    )
    confidence: float = option(0.95, FIT, "The level of every confidence interval.", read_share(0.95), example="0.95")
    select: Literal["backward", "univariable"] | None = option(
        None, FIT, "Remove terms one at a time, or enter those whose crude p-value is under the threshold."
    )
    criterion: Literal["p", "aic"] = option("p", FIT, "What selection goes by: the Wald p-value or AIC.")
    threshold: float | None = option(
        None,
        FIT,
        "The p-value that selection goes by: 0.05 for backward selection and 0.2 for univariable, unless given.",
        read_share(0.05),
        example="0.05",
    )
    keep: Texts = option(
        (), FIT, "A term that selection never removes.", read_several(read_text), shape="many", example="age"
    )

    penalty: Literal["ridge", "lasso"] | None = option(
        None, FIT, "Shrink the coefficients, for a prediction model with few events or many predictors."
    )
    strength: float | None = option(
        None,
        FIT,
        "The penalty's strength, which is lambda in R's glmnet. By default cross-validation chooses it.",
        read_number("a number above 0", lambda number: 1e-12 < number < 1e100),
        example="0.05",
    )
    design: Literal["cohort", "cross-sectional", "trial", "case-control"] | None = option(
        None,
        STUDY,
        "How people were sampled, which sets the words and the checklist. In a trial, the exposure is the arm.",
    )
    subset: Texts = option(
        (),
        STUDY,
        "A condition that a row must meet to be analysed, written as in a formula.",
        read_several(read_text),
        shape="many",
        example="age>=18",
    )
    exposure: str | None = option(
        None, STUDY, "The predictor that the study is about; the others are adjusters.", example="smoke"
    )
    cluster: str | None = option(
        None,
        STUDY,
        "The column that says which rows belong together, such as teeth of one patient or a survey's unit.",
        example="patient",
    )
    correlation: Literal["exchangeable"] | None = option(
        None, STUDY, "Fit a GEE with this correlation within clusters."
    )
    strata: str | None = option(
        None, STUDY, "The column of matched sets, for conditional logistic regression.", example="set"
    )
    weights: str | None = option(None, STUDY, "The column that counts the people in each row.", example="n")
    weighting: Literal["counts", "none"] | None = option(
        None,
        STUDY,
        "Whether weights that are in doubt count people, or SPSS's WEIGHT BY is to be ignored.",
    )
    trials: str | None = option(None, STUDY, "The column of totals, when the outcome counts events.", example="total")
    survey_weights: str | None = option(
        None, SURVEY, "The column of a survey's weights. Its sampling units go in cluster.", example="WTMEC2YR"
    )
    survey_strata: str | None = option(None, SURVEY, "The column of a survey's strata.", example="SDMVSTRA")
    survey_population: str | None = option(
        None, SURVEY, "The column of how many units each stratum's population has, or the share sampled.", example="N"
    )
    impute: int | str | None = option(
        None,
        MISSING,
        "Fill in missing predictors this many times and pool the results. With auto, as many times as the percentage "
        "of incomplete rows, and at least 20.",
        read_imputations(MAX_IMPUTATIONS),
        example="20",
    )
    auxiliary: Texts = option(
        (),
        MISSING,
        "A column that helps to impute, and is not in the model.",
        read_several(read_text),
        shape="many",
        example="weight",
    )
    imputed: str | None = option(
        None,
        MISSING,
        "The column that numbers imputations made elsewhere and stacked, with 0 for the original data.",
        example="Imputation_",
    )


def _read_variation(value: Any) -> dict[str, Any]:
    return read_variation(value, OPTIONS, VARIABLE)


@dataclass(kw_only=True)
class PaperOptions:
    """Those that add tables to the paper, and leave the main fit as it is."""

    describe: Texts = option(
        (), PAPER, "Another variable for Table 1.", read_several(read_text), shape="many", example="bmi"
    )
    describe_by: str | None = option(
        None, PAPER, "The columns of Table 1: by default a categorical exposure, or else the outcome.", example="sex"
    )
    describe_as: Mapping[str, str] = option(
        None,
        PAPER,
        "Give a number in Table 1 as its mean or its median, however skewed it is.",
        read_choice("mean", "median"),
        shape="by name",
        example="age=median",
    )
    describe_p: Literal["show", "hide"] | None = option(
        None, PAPER, "Whether Table 1 has p-values. By default it has, except between a trial's arms."
    )
    percentages: Literal["column", "row"] = option("column", PAPER, "What the percentages of Table 1 are of.")
    adjust: Texts = option(
        (),
        PAPER,
        "The adjusters that the next of several nested models adds.",
        read_several(read_text),
        shape="many",
        example="age+sex",
    )
    subgroups: Texts = option(
        (),
        PAPER,
        "A variable within whose levels the exposure's effect, or a prediction's performance, is given.",
        read_several(read_text),
        shape="many",
        example="sex",
    )
    trend: Texts = option(
        (),
        PAPER,
        "A predictor with ordered levels, to test for a trend.",
        read_several(read_text),
        shape="many",
        example="grade",
    )
    sensitivity: Given[Mapping[str, Mapping[str, Any] | str], Mapping[str, Mapping[str, Any]]] = option(
        None,
        PAPER,
        "The analysis again under a name, with the formula or other options changed. Put ; between the changes.",
        _read_variation,
        shape="by name",
        example="Adults=subset=age>=18",
    )


@dataclass(kw_only=True)
class ReportOptions(PaperOptions):
    """Those that can be changed after the fit."""

    aim: Literal["association", "prediction"] | None = option(
        None,
        REPORT,
        "Which report to write: association with an exposure, prediction with a penalty or any validation, else the "
        "classic one.",
    )
    rows_are: str | None = option(None, REPORT, "What to call the people or things analysed.", example="visits")
    clusters_are: str | None = option(None, REPORT, "What to call the clusters.", example="patients")
    title: str | None = option(None, REPORT, "The report's title.", example="TEXT")
    author: str | None = option(None, REPORT, "The name under the title.", example="TEXT")
    notes: Texts = option((), REPORT, "A paragraph of your own.", read_paragraphs, shape="many", example="TEXT")
    cutoff: float = option(
        0.5, REPORT, "A probability at or above this is classed as an event.", read_share(0.5), example="0.5"
    )
    required_sensitivity: float | None = option(
        None,
        REPORT,
        "For a model of one number, also give the cutoff that has this sensitivity.",
        read_share(0.9),
        example="0.9",
    )
    at: Given[Mapping[str, Cell | Iterable[Cell]], Mapping[str, Cells]] = option(
        None,
        REPORT,
        "The values at which to report an interaction or a curve.",
        read_several(read_cell),
        shape="by name",
        example="lwt=100,150",
        lists=True,
    )
    s_curves: Literal["standardized", "profile"] = option(
        "standardized", REPORT, "Draw the mean prediction for everyone, or the prediction for one typical person."
    )
    bootstrap: int | None = option(
        None,
        REPORT,
        "Resamples for validation: 200 up to 100,000 rows, unless given. 0 turns it off.",
        read_whole(0, MAX_RESAMPLES),
        example="200",
    )
    holdout: float | None = option(
        None, REPORT, "The share of the sample to set aside for validation.", read_share(0.3), example="0.3"
    )
    validation_data: Any = option(
        None, REPORT, "Another data set to validate the model on.", lambda data: data, example="FILE"
    )
    update: Literal["intercept", "slope"] | None = option(
        None, REPORT, "Recalibrate the model to the validation data: a new intercept, or a new intercept and slope."
    )
    validate_by: str | None = option(
        None, REPORT, "Leave out each of this column's groups in turn, and test the model on it.", example="centre"
    )
    seed: int = option(
        1,
        REPORT,
        "The seed of the imputations, the bootstrap, the folds and the holdout split.",
        read_whole(0, 2**32 - 1),
        example="1",
    )
    layout: Literal["report", "manuscript"] = option(
        "report", REPORT, "A report to read, or a manuscript: its text, then each table and figure on its own page."
    )
    paper: Literal["a4", "letter"] = option("a4", REPORT, "The page size of PDF and Word files.")
    decimals: int | None = option(
        None,
        REPORT,
        "Decimal places of effects: by default 2, or more where an interval is narrow.",
        read_whole(0, 6),
        example="2",
    )
    sections: Texts = option(
        (),
        REPORT,
        "The sections or parts to keep, or all. With + or - before a name, add it to the report or remove it.",
        read_several(read_text),
        shape="many",
        example="+tools,-checklist",
        lists=True,
    )
    checklist: Literal["strobe", "tripod", "consort"] | None = option(
        None,
        REPORT,
        "The reporting checklist: CONSORT for a trial's exposure, TRIPOD+AI for prediction, else STROBE.",
    )
    templates: Given[str | os.PathLike[str] | None, str | None] = option(
        None,
        REPORT,
        "A folder whose files replace those of the same name in report_templates.",
        read_path,
        example="FOLDER",
    )


@dataclass(kw_only=True)
class Options(ReportOptions, ModelOptions):
    """The checked options of one analysis. Use `changed`: they are not frozen only because mypy would lose `Given`."""

    @property
    def chosen_aim(self) -> str | None:
        """None for the classic report."""
        validates = self.holdout is not None or self.validation_data is not None or self.validate_by or self.penalty
        return self.aim or ("association" if self.exposure else "prediction" if validates else None)

    @property
    def randomized(self) -> bool:
        return self.design == "trial" and self.exposure is not None

    @property
    def selection_threshold(self) -> float:
        return self.threshold or (0.2 if self.select == "univariable" else 0.05)

    @property
    def further_terms(self) -> tuple[str, ...]:
        """The variables and expressions that the paper's other tables name."""
        return (*self.describe, *filter(None, [self.describe_by]), *self.subgroups)

    def changed(self, /, **given: Any) -> "Options":
        """These options with others laid over them. None leaves an option as it is."""
        for name in given:
            if name not in OPTIONS:
                raise InputError(f"There is no option '{name}'. {suggestion(name, OPTIONS, 'options')}")
        passed = vars(Options(**given))  # Jedi, and so Spyder, follows the keywords to here and completes them
        return replace(self, **{n: OPTIONS[n].checked(n, passed[n]) for n in given if passed[n] is not None})

    def only(self, allowed: Iterable[str], /, **given: Any) -> "Options":
        """`changed`, for a function that takes some of the options."""
        allowed = list(allowed)
        if other := [name for name in given if name not in allowed]:
            raise InputError(f"The option '{other[0]}' does not apply here. The options are: {', '.join(allowed)}.")
        return self.changed(**given)

    def given(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        pairs = ((name, getattr(self, name), getattr(DEFAULTS, name)) for name in OPTIONS)
        return {name: own for name, own, default in pairs if (own is not None if default is None else own != default)}


OPTIONS = options_of(Options)
DEFAULTS = Options()
READING_A_FILE = ("sheet", "table", "encoding", "decimal", "missing", "valid")
AFTER_THE_FIT = tuple(name for name, each in OPTIONS.items() if each.group in (PAPER, REPORT))
# What a sensitivity analysis may change: all that moves an estimate, but for how the file is opened.
VARIABLE = (*(name for name in OPTIONS if name not in (*AFTER_THE_FIT, *READING_A_FILE[:4])), "at", "holdout", "seed")
