"""What missing values cost, and whether the imputations that filled them can be trusted."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

from scipy import special

from ..errors import InputError, listed
from ..models.combinations import check_imputing
from ..options import MAX_IMPUTATIONS
from ..phrases import noun
from ..remedy import Advice, Setting
from ..stats.analysis import Analysis
from ..stats.imputation import later_cycles
from .finding import Finding, Severity, counted

_SLIGHT, _GRAVE = 0.05, 0.4  # shares excluded
_SMALL, _NOTICED, _UNSTABLE = 0.1, 0.125, 0.2  # Monte Carlo errors, as shares of the standard error
_MOSTLY = 0.5
# The variance between the means of sound chains, over that within them, where each cycle is correlated with the last.
_SOUND_RATIO, _CHANCE = 1.0, 0.001


def missing_data(analysis: Analysis) -> Iterator[Finding]:
    if analysis.missingness is None:
        return
    whole = analysis.study.preparation.whole
    account, lost = whole.account, whole.account.excluded.get("a missing value", 0)
    gaps = {name: count for name, count in sorted(account.missing.items(), key=lambda item: -item[1]) if count}
    share = max(
        lost / len(account.eligible) if not account.people_missing else 0,
        account.people_missing / (account.people_missing + whole.sampling.people),
    )
    severity: Severity = "serious" if share >= _GRAVE else "warning" if share >= _SLIGHT else "note"
    if analysis.imputation:
        sentences = [*_imputed(analysis, lost), _outcome_not_filled(analysis)]
        advice = (
            "Imputation assumes that values are missing at random: that, given what was observed, whether a value is "
            "missing does not depend on that value. The data cannot test this, so say why it is plausible."
        )
    else:
        sentences = [f"Missing values excluded {_of(lost, len(account.eligible))}: {_each(gaps)}."]
        sentences += [_outcome_not_filled(analysis), *(_difference(analysis) if severity != "note" else ())]
        advice = "State the number excluded in the paper." if severity == "note" else _remedy(analysis)
    message = " ".join(filter(None, sentences))
    yield Finding(code="missing-data", severity=severity, variables=tuple(gaps), message=message, advice=advice)


def _of(count: int, rows: int) -> str:
    return f"{count:,} of {rows:,} rows ({count / rows:.1%})"


def _each(counts: Mapping[str, int]) -> str:
    return listed(f"{name} in {count:,}" for name, count in sorted(counts.items(), key=lambda item: -item[1]))


def _imputed(analysis: Analysis, lost: int) -> Iterator[str]:
    own, gaps = analysis.imputation, analysis.missingness
    assert own and gaps
    counts = dict(zip(own.variables["name"], own.variables["imputed"], strict=True))
    yield f"Values were imputed in {_of(own.incomplete, own.n)}: {_each(counts)}."
    if lost:
        what = "the outcome" if gaps.without_outcome == lost else "a value that was not imputed"
        yield f"Another {counted(lost, 'row')} lacked {what}, and {'was' if lost == 1 else 'were'} excluded."


def _outcome_not_filled(analysis: Analysis) -> str:
    pooling = analysis.fit.sample.stack and analysis.options.impute is None
    if pooling and analysis.missingness and analysis.missingness.without_outcome:
        return "A row that lacks the outcome is left out even where the imputations filled it."
    return ""


def _difference(analysis: Analysis) -> Iterator[str]:
    if line := analysis.missingness and analysis.missingness.widest:
        yield (
            f"Of the variables that most of those rows have, they differ most from the rest in {noun(line.label)} "
            f"(standardized mean difference {line.difference.smd:.2f})."
        )
    yield "Leaving those rows out may bias the results."


def _remedy(analysis: Analysis) -> str:
    own, sample = analysis.missingness, analysis.fit.sample
    assert own is not None
    advice = "State the number excluded in the paper"
    if own.comparison:
        advice = "See the table of {} and {} rows".format(*map(str.lower, own.groups))
    if not own.fillable or (sample.stack and analysis.options.impute is None):
        return f"{advice}."
    try:
        check_imputing(replace(analysis.options, impute="auto"), sample.account.weights)
    except InputError:
        return f"{advice}."
    auto = Setting("impute", "auto", text='impute="auto"')
    how = (
        "leave out impute=0 to pool the imputations"
        if sample.stack
        else Advice("pass ", auto, " for multiple imputation")
    )
    return Advice(f"{advice}, and ", how, ".")


def nothing_imputed(analysis: Analysis) -> Iterator[Finding]:
    impute, stack = analysis.options.impute, analysis.fit.sample.stack
    if not analysis.fit.imputations and (impute or (stack and impute is None)):
        yield Finding(
            code="nothing-imputed",
            severity="note",
            variables=(),
            message="No row analysed lacks a predictor, so nothing was imputed or pooled.",
            advice="Report this as an analysis of complete cases.",
        )


def few_imputations(analysis: Analysis) -> Iterator[Finding]:
    """An estimate's Monte Carlo error is about √(fraction / imputations) of its standard error (White et al. 2011)."""
    if (own := analysis.imputation) is None:
        return
    fraction = own.largest_fraction_missing
    if (error := round(math.sqrt(fraction / own.imputations), 9)) > _NOTICED:
        enough = min(10 * math.ceil(round(fraction / _SMALL**2 / 10, 9)), MAX_IMPUTATIONS)
        how = f"Make at least {enough} imputations" if own.column else Advice("Pass ", Setting("impute", enough))
        yield Finding(
            code="few-imputations",
            severity="warning" if error > _UNSTABLE else "note",
            variables=(),
            message=f"With {own.imputations} imputations and up to {fraction:.0%} of the information missing, chance "
            f"in the imputations moves an estimate by about {error:.0%} of its standard error.",
            advice=Advice(how, f" to bring that to about {_SMALL:.0%} or less."),
        )


def r_hat_limit(chains: int, cycles: int) -> float:
    """What sound chains seldom exceed over so many cycles. The usual 1.1 is for chains far longer than these."""
    chance = special.fdtri(chains - 1, chains * (cycles - 1), 1 - _CHANCE)
    return float(math.sqrt(1 - 1 / cycles + _SOUND_RATIO * chance))


def poor_mixing(analysis: Analysis) -> Iterator[Finding]:
    own, made = analysis.imputation, analysis.fit.sample.imputations
    if not (own and made and made.chains):
        return
    for row in own.variables.dropna(subset="r_hat").itertuples():
        if row.r_hat > r_hat_limit(*later_cycles(made.chains.traces[row.name]).shape):
            yield Finding(
                code="poor-mixing",
                severity="warning",
                variables=(row.name,),
                message=f"The chains that imputed {noun(row.label)} stayed apart (R-hat {row.r_hat:.2f}), so its "
                "imputed values may still depend on where each chain began.",
                advice="See the figure of convergence. Leave out a predictor or auxiliary column that nearly repeats "
                "it and is missing in the same rows.",
            )


def mostly_missing(analysis: Analysis) -> Iterator[Finding]:
    if own := analysis.imputation:
        for row in own.variables[own.variables["share"] > _MOSTLY].itertuples():
            yield Finding(
                code="mostly-missing",
                severity="warning",
                variables=(row.name,),
                message=f"Most values of {noun(row.label)} were imputed, in {_of(row.imputed, own.n)}, so its effect "
                "rests heavily on the assumptions of imputation.",
                advice="Compare the result with that of the complete cases, and with a model that leaves it out.",
            )
