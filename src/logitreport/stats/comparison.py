"""Several models of one outcome. Those of one sample are put on the same rows, and tested where they are nested."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import reduce

import numpy as np
import pandas as pd

from ..errors import InputError, listed
from ..formula.sample import Sample
from ..models.fit import Fit
from ..models.hypotheses import columns_for_tests, nested_test
from ..models.study import Study, fit_sample
from ..models.traits import Trait
from .analysis import Analysis

MAX_MODELS = 12


@dataclass(frozen=True, eq=False)
class Comparison:
    """`rows_lost` is, for each model, how many of its rows were incomplete for another. `tests` has each nested pair.

    `samples` lists the places of the models that share their rows.
    """

    analyses: tuple[Analysis, ...]
    rows_lost: tuple[int, ...]
    tests: pd.DataFrame
    samples: tuple[tuple[int, ...], ...]


def compare(studies: Sequence[Study]) -> Comparison:
    if not 2 <= len(studies) <= MAX_MODELS:
        raise InputError(f"Give 2 to {MAX_MODELS} fitted models to compare.")
    first = studies[0]
    for study in studies:
        if study.preparation.holdout:
            raise InputError(
                "A model fitted with 'holdout' cannot be compared. Fit it again without that option, or give "
                "validation_data."
            )
        if study.fit.imputations:
            raise InputError(
                "A model fitted with 'impute' or 'imputed' cannot be compared, as it has no one likelihood. The term "
                "tests of the larger model compare it with smaller ones, and validation_data compares predictions."
            )
        if _basis(study.fit) != _basis(first.fit) or study.options.confidence != first.options.confidence:
            raise InputError(
                "The models must share their kind, design, confidence level and any clusters, strata, survey or "
                "random intercept."
            )
        outcome, wanted = study.fit.sample.outcome, first.fit.sample.outcome
        if (outcome.name, outcome.event) != (wanted.name, wanted.event):
            raise InputError("The models differ in their outcome or its event. Fit them with one outcome.")
        if study.fit.family.has(Trait.CATEGORIES) and outcome.levels != wanted.levels:
            raise InputError(
                f"The models differ in their outcome's categories, or in their order or base: {listed(wanted.levels)} "
                f"in one, and {listed(outcome.levels)} in another. Fit them with the same."
            )
    groups: list[list[int]] = []
    for place, study in enumerate(studies):
        own = next(
            (g for g in groups if all(_one_sample(study.preparation.whole, studies[i].preparation.whole) for i in g)),
            None,
        )
        if own is None:
            groups.append(own := [])
        own.append(place)
    refitted = dict(
        pair for group in groups for pair in zip(group, _on_common_rows([studies[i] for i in group]), strict=True)
    )
    final = [refitted[place] for place in range(len(studies))]
    return Comparison(
        analyses=tuple(map(Analysis, final)),
        rows_lost=tuple(_rows(before) - _rows(after) for before, after in zip(studies, final, strict=True)),
        tests=_nested_tests([study.fit for study in final], groups),
        samples=tuple(map(tuple, groups)),
    )


def _basis(fit: Fit) -> tuple[object, ...]:
    return (
        fit.family.structure,
        fit.sample.formula.random,
        fit.sampling.survey and fit.sampling.survey.df,
        fit.family.measure,
        fit.family.case_control,
    )


def _rows(study: Study) -> int:
    return int(study.preparation.whole.keys.nunique())


def _one_sample(a: Sample, b: Sample) -> bool:
    """Whether the rows differ only through missing values. A subgroup is another sample, and keeps its own rows."""
    return bool(a.keys.isin(b.account.eligible).all() and b.keys.isin(a.account.eligible).all())


def _on_common_rows(studies: Sequence[Study]) -> list[Study]:
    common = reduce(pd.Index.intersection, (study.preparation.whole.keys.unique() for study in studies))
    if not len(common):
        raise InputError("No row is complete for all of the models. Leave out the predictor with the most gaps.")
    aligned = [_aligned(study.preparation.whole, common) for study in studies]
    for other in aligned[1:]:
        _check_same(aligned[0], other)
    return [
        study if sample.keys.equals(study.preparation.whole.keys) else fit_sample(sample, study.options)
        for study, sample in zip(studies, aligned, strict=True)
    ]


def _aligned(sample: Sample, common: pd.Index) -> Sample:
    place = common.get_indexer(sample.keys)
    return sample.narrowed(np.argsort(place, kind="stable")[(place < 0).sum() :], "a missing value in another model")


def _check_same(a: Sample, b: Sample) -> None:
    """Rows are matched by their index, which proves nothing if a DataFrame was sorted or filtered and renumbered."""
    pairs = [(a.y, b.y), (a.sampling.weights, b.sampling.weights), (a.sampling.groups, b.sampling.groups)]
    shared = [(own, b.dataset.columns[name]) for name, own in a.dataset.columns.items() if name in b.dataset.columns]
    pairs += [(one.values, two.values) for one, two in shared if one.variable.levels == two.variable.levels]
    if not all(np.array_equal(one, two) for one, two in pairs):  # type: ignore[arg-type]
        raise InputError(
            "The models differ in their outcome, event or data: the same rows do not hold the same values. "
            "Fit them to one data set, with one outcome."
        )


def _nested_tests(fits: Sequence[Fit], groups: Sequence[Sequence[int]]) -> pd.DataFrame:
    """Each model against the nearest earlier one that it contains or lies within."""
    rows = []
    for later in range(1, len(fits)):
        own = next(group for group in groups if later in group)
        for earlier in reversed(own[: own.index(later)]):
            small, large = sorted((earlier, later), key=lambda place: len(fits[place].equation.coefficients))
            if test := nested_test(fits[small], fits[large]):
                rows.append({"smaller": small + 1, "larger": large + 1, **asdict(test)})
                break
    return pd.DataFrame(rows, columns=["smaller", "larger", *columns_for_tests(fits[0])])
