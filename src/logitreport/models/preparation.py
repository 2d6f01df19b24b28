"""From a source to the design that is fitted: subset, complete or imputed rows, any holdout, and one coding."""

from dataclasses import dataclass, replace

import numpy as np

from ..data.arrays import Array
from ..data.read import read
from ..data.source import Source
from ..data.weights import check_weighting
from ..errors import InputError
from ..formula.coding import draw_up
from ..formula.complete import complete_cases
from ..formula.design import Design
from ..formula.eligible import eligible_rows
from ..formula.sample import Sample
from ..options import Options
from ..progress import Progress
from ..remedy import Advice, Setting
from .chains import impute
from .combinations import check_imputing
from .family import Family
from .ordering import by_content, ranks_of
from .traits import Trait

HELD_OUT = "a place in the holdout sample"
UNINFORMATIVE = "a matched set with only cases or only controls"


@dataclass(frozen=True, eq=False, kw_only=True)
class Preparation:
    """`whole` is the sample before a holdout, or matched sets that say nothing, were set aside."""

    whole: Sample
    design: Design
    holdout: Sample | None
    uninformative_sets: int


def sample_of(formula: str, source: Source, family: Family, options: Options) -> Sample:
    if options.weighting and options.validation_data is not None and not (options.weights or source.weight):
        check_weighting(options, read(options.validation_data, Options()))
    else:
        check_weighting(options, source)
    eligible = eligible_rows(formula, source, options)
    if options.impute or (eligible.stack and options.impute is None):
        check_imputing(options, eligible.weights)
    return complete_cases(eligible, options, family.kind.read_outcome)


def prepare(whole: Sample, family: Family, options: Options, progress: Progress | None = None) -> Preparation:
    sample, holdout, uninformative = whole, None, 0
    if whole.sampling.sets is not None:
        if whole.account.weights:
            raise InputError(
                Advice(
                    "The SPSS file has WEIGHT BY on, which cannot be combined with 'strata'. Pass ",
                    Setting("weighting", "none"),
                    ".",
                )
            )
        sample, uninformative = _informative(whole, whole.sampling.sets)
    if options.holdout:
        aside = _set_aside(whole, family, options.holdout, options.seed)
        left = whole.sampling.counts - aside
        holdout = whole.take(np.flatnonzero(aside), aside[aside > 0])
        sample = whole.narrowed(np.flatnonzero(left), HELD_OUT, left[left > 0])
    blueprint = draw_up(sample.formula, sample.outcome, sample.dataset, options)
    # Under selection, removing an interaction must not take a main effect with it.
    design = Design.of(sample, blueprint.unnested if options.select else blueprint)
    if options.impute and sample.dataset.gaps:
        design = replace(design, sample=replace(sample, imputations=impute(design, family, options, progress)))
    return Preparation(whole=whole, design=design, holdout=holdout, uninformative_sets=uninformative)


def _informative(sample: Sample, sets: Array) -> tuple[Sample, int]:
    cases = np.bincount(sets, sample.y)
    mixed = (cases > 0) & (cases < np.bincount(sets))
    if not mixed.any():
        raise InputError("No matched set has both a case and a control. Check the column given as 'strata'.")
    part = sample.narrowed(np.flatnonzero(mixed[sets]), UNINFORMATIVE)
    # Knots and means come from all complete rows, as they do in R.
    return replace(part, dataset=replace(part.dataset, wider=sample.dataset)), int((~mixed).sum())


def _set_aside(sample: Sample, family: Family, share: float, seed: int) -> Array:
    """How many of each row's people go to the holdout: that share of each outcome, or of the clusters."""
    generator, counts, clusters = np.random.default_rng(seed), sample.sampling.counts, sample.sampling.clusters
    if clusters is not None:
        means = np.bincount(clusters, counts * sample.y) / np.bincount(clusters, counts)
        order = np.lexsort((generator.random(len(means)), ranks_of(means / sample.y.std())))
        chosen = np.zeros(len(means))
        chosen[order] = np.diff(np.floor(generator.random() + share * np.arange(len(means) + 1)))
        aside: Array = chosen[clusters] * counts
    else:
        aside, order, strata = np.zeros(len(counts)), by_content(sample), sample.y
        if family.has(Trait.CONTINUOUS):
            strata = np.searchsorted(np.quantile(sample.y, [0.25, 0.5, 0.75]), sample.y)
        for rows in (order[strata[order] == value] for value in np.unique(strata)):
            people = counts[rows].astype(np.int64)
            if people.sum() < 1e9:  # the most that NumPy draws without replacement
                aside[rows] = generator.multivariate_hypergeometric(people, round(share * people.sum()))
            else:
                aside[rows] = generator.binomial(people, share)
    for part in (aside, counts - aside):
        if len(np.unique(sample.y[part > 0])) < 2:
            raise InputError(
                f"With holdout={share}, one part of the sample has a single outcome. Use the bootstrap instead."
            )
    return aside
