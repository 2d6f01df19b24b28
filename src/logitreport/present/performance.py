"""Sentences about how well the model predicts. Each names the data that its numbers come from."""

from ..findings.finding import counted
from ..findings.fit import miscalibration
from ..models.family import Family
from ..models.traits import Trait
from ..phrases import joined
from ..stats.analysis import EXTERNAL
from ..stats.statistic import maybe
from ..stats.validation import Validation
from . import mixed_text, numbers
from .context import Context


def own_data(c: Context) -> str:
    return "the development data" if c.analysis.unseen else "the data that were fitted"


def _design(c: Context, tested: Validation | None) -> str | None:
    """Of the data that were fitted, or of new data, which need not have the design's columns."""
    if tested:
        return tested.design
    return "survey" if c.has(Trait.SURVEY) else "clusters" if c.has(Trait.CLUSTERED) else None


def auc_method(c: Context, tested: Validation | None = None) -> str:
    forms = {"clusters": "a cluster-robust form of ", "survey": "a design-based form of "}
    return f"{forms.get(_design(c, tested) or '', '')}DeLong's method"


def is_weighted(c: Context, tested: Validation | None = None) -> bool:
    return _design(c, tested) == "survey"


def how_judged(c: Context, tested: Validation | None = None) -> str:
    """What follows a caption or a note about performance."""
    if not c.has(Trait.SURVEY):
        return mixed_text.averaged(c)
    return " Estimates are weighted." if is_weighted(c, tested) else " These data have no survey weights."


def auc_parts(estimate: float | None, low: float | None, high: float | None) -> tuple[str, str, str]:
    """At an AUC of exactly 1, or with every prediction tied, the method gives a width of 0, which is no interval."""
    limits = (None, None) if low == high else (low, high)
    return numbers.fixed(estimate, 3), numbers.fixed(limits[0], 3), numbers.fixed(limits[1], 3)


def explained(c: Context) -> str:
    """What R² is a share of."""
    outcome = c.words.event + (" less the offset" if c.blueprint.offset else "")
    whole = f"the variance of {outcome}" if c.fit.has_constant else f"the sum of squares of {outcome} about 0"
    return f"{numbers.percent(c.analysis.fit_statistics.r_squared)} of {whole}"


def brier_decimals(brier: float | None) -> int:
    return max(numbers.places(brier, 2), 3)


def internal(c: Context) -> list[str]:
    analysis, words, sentences = c.analysis, c.words, []
    if not c.has(Trait.PREDICTS) or not analysis.study.candidates.slopes:
        return []
    if c.has(Trait.CONTINUOUS):
        spread = f"{numbers.significant(analysis.fit_statistics.residual_sd)} {words.outcome_unit}".strip()
        sentences.append(f"In {own_data(c)}, the model explained {explained(c)}, with a residual SD of {spread}.")
        if c.has(Trait.RANDOM):
            sentences.append(f"Both figures count the variation between {c.group_unit[1]} as unexplained.")
    elif discriminates(c):
        area, low, high = auc_parts(analysis.auc.estimate, analysis.auc.conf_low, analysis.auc.conf_high)
        sentences.append(f"In {own_data(c)}, the AUC was {area} ({words.limits(low, high)}){c.cite('roc')}.")
    if "bootstrap" in c.covered and (boot := maybe(lambda: analysis.bootstrap)):
        corrected = [f"R² was {numbers.fixed(boot.r_squared, 3)}"]
        if c.has(Trait.BINARY):
            brier = numbers.fixed(boot.brier, brier_decimals(analysis.fit_statistics.brier))
            corrected = [f"the AUC was {numbers.fixed(boot.auc, 3)}", f"the Brier score {brier}"]
        if not numbers.absent(boot.calibration_slope):
            corrected.append(f"the calibration slope {numbers.fixed(boot.calibration_slope, 3)}")
        sentences.append(f"Corrected for optimism, {joined(corrected)}{c.cite('bootstrap')}.")
    return sentences


def discriminates(c: Context) -> bool:
    """Whether the report speaks of an AUC."""
    asked = {"roc", "bootstrap", "new-data"} & c.covered
    return c.has(Trait.BINARY, Trait.PREDICTS) and bool(c.analysis.study.candidates.slopes and asked)


def calibration_parts(tested: Validation, name: str) -> tuple[str, str, str]:
    """The "slope" or the "intercept", with its limits."""
    decimals = numbers.places(tested.outcome_sd, 4) if name == "intercept" and tested.outcome_sd else 3
    return numbers.triple((tested[f"calibration_{name}{end}"] for end in ("", "_low", "_high")), min(decimals, 6))


def measure_parts(tested: Validation, name: str, decimals: int = 3) -> tuple[str, str, str]:
    """A measure of `Validation` that has limits. The root mean squared error is "rmse"."""
    estimate = tested.prediction_error if name == "rmse" else tested[name]
    decimals = min(numbers.places(estimate, 3), 6) if name == "rmse" else decimals
    return numbers.triple((estimate, tested[f"{name}_low"], tested[f"{name}_high"]), decimals)


def printed_measures(family: Family, tested: Validation, like: float | None) -> dict[str, tuple[str, str, str]]:
    """Each measure with its limits, as printed. The Brier score has the decimals of a score `like` this one."""
    if tested.events is None:
        first = {"R²": measure_parts(tested, "r_squared"), "Root mean squared error": measure_parts(tested, "rmse")}
    else:
        first = {
            "AUC": auc_parts(tested.auc, tested.auc_low, tested.auc_high),
            "Brier score": measure_parts(tested, "brier", brier_decimals(like)),
        }
    parts = ("slope", "intercept") if family.has(Trait.POPULATION) else ("slope",)
    first |= {f"Calibration {part}": calibration_parts(tested, part) for part in parts}
    if tested.observed_expected is not None:
        first["Observed/expected ratio"] = measure_parts(tested, "observed_expected")
    return first


def measure_cells(c: Context, tested: Validation) -> dict[str, str]:
    """With the decimals of the model's own figures."""
    each = printed_measures(c.fit.family, tested, c.analysis.fit_statistics.brier)
    return {name: numbers.interval(*parts) for name, parts in each.items()}


def new_rows(c: Context, where: str, tested: Validation) -> str:
    """Who was in a validation, and who was not."""
    text = f"{where.capitalize()} had {c.counted(tested.n)}"
    text += "" if tested.events is None else f" and {counted(tested.events, 'event')}"
    text += c.cite("samples") if where == EXTERNAL else ""
    lost = [
        f"{counted(count, 'row')} {why}"
        for count, why in (
            (tested.outside_subset, "that did not meet the inclusion criteria"),
            (tested.excluded, "for which no prediction or outcome was available"),
        )
        if count
    ]
    return f"{text}, after leaving out {joined(lost)}." if lost else f"{text}."


def is_chance(tested: Validation) -> bool:
    return tested.auc_low is not None and tested.auc_low <= 0.5


def name_of(where: str) -> str:
    """What the tables and figures of these data are called."""
    return where.split()[1]


def validation(c: Context, where: str, tested: Validation) -> str:
    """A failure comes before any number that could be mistaken for a success."""
    words, name, sentences = c.words, name_of(where), []
    if faults := miscalibration(c.fit.family, tested):
        sentences.append(f"In {where}, the model was poorly calibrated: its predictions were {joined(faults)}.")
    if is_chance(tested):
        sentences.append(f"In {where}, there was no clear evidence that the model discriminated better than chance.")
    sentences.append(new_rows(c, where, tested))
    if c.has(Trait.SURVEY):
        weighted = is_weighted(c, tested)
        sentences.append(f"Estimates there were {'weighted' if weighted else 'unweighted, for want of weights'}.")
    if c.has(Trait.BINARY):
        area, low, high = auc_parts(tested.auc, tested.auc_low, tested.auc_high)
        measures = [f"the AUC was {area} ({words.limits(low, high)})"]
    else:
        share, low, high = measure_parts(tested, "r_squared")
        measures = [f"R² was {share} ({words.limits(low, high)})"]
    for part in ("slope", "intercept") if c.has(Trait.POPULATION) else ("slope",):
        estimate, low, high = calibration_parts(tested, part)
        if estimate != numbers.NONE:
            measures.append(f"the calibration {part} {estimate} ({words.limits(low, high)})")
    sentences.append(f"In {where}{c.cite(name, f'{name} calibration', f'{name} roc')}, {joined(measures)}.")
    if tested.no_slope:
        sentences.append(f"No calibration slope could be estimated there, as {tested.no_slope}.")
    if c.has(Trait.BINARY, Trait.POPULATION):
        observed, predicted = map(numbers.percent, (tested.mean_observed, tested.mean_predicted))
        sentences.append(f"The observed {words.risk} there was {observed}, and the mean prediction {predicted}.")
    return " ".join(sentences)


def has_failed(c: Context, tested: Validation) -> bool:
    return bool(miscalibration(c.fit.family, tested)) or is_chance(tested)


def validations(c: Context, failed: bool) -> list[str]:
    return [validation(c, where, tested) for where, tested in c.analysis.unseen if has_failed(c, tested) == failed]


def failures(c: Context) -> list[str]:
    """For a first page, in the present tense."""
    sentences = []
    for where, tested in c.analysis.unseen:
        if faults := miscalibration(c.fit.family, tested):
            sentences.append(f"The model is poorly calibrated in {where}, where its predictions are {joined(faults)}.")
        if is_chance(tested):
            sentences.append(f"It is not clear that the model discriminates better than chance in {where}.")
    return sentences


def verdict(c: Context) -> list[str]:
    """The sternest estimate of performance, after any failure."""
    analysis, name = c.analysis, "the AUC" if c.has(Trait.BINARY) else "R²"
    if not c.predictors:
        return failures(c) or ["The model has no predictors, so it predicts the same for everyone."]
    if analysis.unseen:
        where, tested = analysis.unseen[0]
        size = numbers.fixed(tested.r_squared, 3)
        if tested.auc is not None:
            area, low, high = auc_parts(tested.auc, tested.auc_low, tested.auc_high)
            size = f"{area} ({c.words.limits(low, high)})"
        return [*failures(c), f"In {where}, which the model was not fitted to, {name} is {size}."]
    untested = "The model has not been tested on new data."
    if "bootstrap" in c.covered and (boot := maybe(lambda: analysis.bootstrap)):
        size = numbers.fixed(boot.r_squared if boot.auc is None else boot.auc, 3)
        return [untested, f"By the bootstrap, {name} to expect in the same population is {size}."]
    return [untested, "Its apparent performance is likely to be optimistic."]
