"""What can go wrong with an ordinal or multinomial outcome."""

import itertools
from collections.abc import Iterator

import numpy as np

from ..formula.blueprint import Term
from ..models.fit import Fit
from ..models.traits import Trait
from ..phrases import category, circumstance, joined, noun
from ..remedy import Advice, Setting
from ..stats.analysis import Analysis
from ..stats.shares import by_category
from .finding import Finding, first_few, p_clause, variables_of
from .fit import LARGE_SAMPLE
from .size import SPARSE

RARE = 10
STRONG = 0.01  # a p-value, allowing for the number of terms
GAP = 0.03  # between a group's observed and expected share of a category


def _outcome(analysis: Analysis) -> str:
    return noun(analysis.fit.blueprint.outcome.label)


def non_proportional_odds(analysis: Analysis) -> Iterator[Finding]:
    if not (departures := analysis.departures):
        return
    terms, exposure = [each.term for each in departures], analysis.study.exposure
    central = exposure is None or any(exposure in term.predictors for term in terms)
    # The test is too ready to reject where many categories share few people.
    strong = min(each.p_value for each in departures) * len(analysis.proportional_odds.terms) < STRONG
    otherwise = "" if analysis.fit.blueprint.offset else Advice(", or pass ", Setting("kind", "multinomial"))
    named = joined(
        f"{' × '.join(noun(p.label) for p in each.term.predictors)} ({p_clause(each.p_value)})" for each in departures
    )
    yield Finding(
        code="non-proportional-odds",
        severity="warning" if central and strong else "note",
        variables=variables_of(terms),
        message=f"By Brant's test, the odds ratio differs between the cuts of {_outcome(analysis)} "
        f"for {named}, and by enough to matter. There the common odds ratio is only an average over the cuts, and the "
        "model's probabilities may be off.",
        advice=Advice("Report the odds ratio at each cut beside the common one", otherwise, ".")
        if central
        else "The exposure is not among these. Check that its odds ratios at the cuts tell the same story.",
    )


def rare_category(analysis: Analysis) -> Iterator[Finding]:
    fit = analysis.fit
    fit.family.require(Trait.CATEGORIES)
    counts = zip(fit.blueprint.outcome.levels, np.bincount(fit.sample.y.astype(int), fit.sampling.counts), strict=True)
    if rare := [f"{category(level)} has {count:.0f}" for level, count in counts if count < RARE]:
        ordered = fit.family.has(Trait.ORDERED)
        harm = (
            "That does little harm to a common odds ratio, but probabilities and odds ratios at the cuts beside such a "
            "category are imprecise."
            if ordered
            else "Odds ratios that involve such a category are imprecise and tend to be exaggerated."
        )
        yield Finding(
            code="rare-category",
            severity="note" if ordered else "warning",
            variables=(),
            message=f"Not every category of {_outcome(analysis)} has {RARE} observations: {first_few(rare)}. {harm}",
            advice=f"Join it to {'a neighbour' if ordered else 'a similar category'} with the option levels, if that "
            "makes clinical sense.",
        )


def _thin_cells(fit: Fit, term: Term) -> Iterator[str]:
    """A common odds ratio needs no one category to be full: only that a group is not nearly all at one end."""
    categories = list(map(category, fit.blueprint.outcome.levels))
    cells = itertools.product(*([level.label for level in p.levels] for p in term.predictors))
    for levels, counts in zip(cells, by_category(fit.design, term.predictors)[0], strict=True):
        where, total = circumstance(zip(term.predictors, levels, strict=True), "is"), counts.sum()
        sides = {f"in {name}": count for name, count in zip(categories, counts, strict=True)}
        if fit.family.has(Trait.ORDERED):
            sides = dict(
                [
                    min(
                        (f"above {categories[0]}", total - counts[0]),
                        (f"below {categories[-1]}", total - counts[-1]),
                        key=lambda side: side[1],
                    )
                ]
            )
        yield from (f"{n:.0f} of {total:,.0f} {side} {where}" for side, n in sides.items() if total and n < SPARSE)


def sparse_categories(analysis: Analysis) -> Iterator[Finding]:
    fit = analysis.unnested
    fit.family.require(Trait.CATEGORIES)
    terms = (term for term in fit.blueprint.terms if all(p.levels for p in term.predictors))
    if sparse := {term: thin for term in terms if (thin := list(_thin_cells(fit, term)))}:
        what = "above the lowest category, or below the highest" if fit.family.has(Trait.ORDERED) else "in a category"
        yield Finding(
            code="sparse-categories",
            severity="warning",
            variables=variables_of(sparse),
            message=f"{'Before imputation, some' if fit.imputations else 'Some'} groups have fewer than {SPARSE} "
            f"{what}: {first_few([cell for own in sparse.values() for cell in own])}. Their odds ratios are imprecise "
            "and tend to be exaggerated.",
            advice="Join small levels or categories with the option levels, where that makes clinical sense.",
        )


def poor_fit(analysis: Analysis) -> Iterator[Finding]:
    test = analysis.fagerland_hosmer
    gap = float(((test.groups["observed"] - test.groups["expected"]).abs() / test.groups["n"]).max())
    if test.p_value < 0.05 and not test.sparse and (gap > GAP or analysis.fit.sampling.people <= LARGE_SAMPLE):
        ordered = analysis.fit.family.has(Trait.ORDERED)
        yield Finding(
            code="poor-fit",
            severity="warning" if test.p_value < 0.001 and gap > GAP else "note",
            variables=(),
            message=f"Predicted and observed shares of a category differ by up to {100 * gap:.1f} percentage points "
            f"(Fagerland-Hosmer {p_clause(test.p_value)}). The model may lack a curve or an interaction"
            f"{', or the odds may not be proportional' if ordered else ''}.",
            advice=f"Look at the tests of linearity{' and of proportional odds' if ordered else ''} before using the "
            "probabilities.",
        )


CHECKS = (rare_category, sparse_categories, non_proportional_odds, poor_fit)
