"""Several models of one outcome, on the same rows."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import reduce

import numpy as np
import pandas as pd

from ..errors import InputError
from ..formula.sample import Sample
from ..models.fit import Fit
from ..models.hypotheses import test_within
from ..models.study import Study, conduct_on
from .analysis import Analysis

MAX_MODELS = 12


@dataclass(frozen=True, eq=False)
class Comparison:
    """`rows_lost` is, for each model, how many of its rows another model lacks. `tests` has each nested pair."""

    analyses: tuple[Analysis, ...]
    rows_lost: tuple[int, ...]
    tests: pd.DataFrame


def compare(studies: Sequence[Study]) -> Comparison:
    if not 2 <= len(studies) <= MAX_MODELS:
        raise InputError(f"Give 2 to {MAX_MODELS} fitted models to compare.")
    first = studies[0]
    for study in studies:
        if study.holdout:
            raise InputError("A model fitted with 'holdout' cannot be compared. Fit it again without that option.")
        if study.fit.family != first.fit.family or study.options.confidence != first.options.confidence:
            raise InputError(
                "The models must share their kind, design, confidence level and any cluster or strata option."
            )
    samples = [study.whole for study in studies]
    common = reduce(pd.Index.intersection, (sample.keys.unique() for sample in samples))
    if not len(common):
        raise InputError("The models have no row in common. Fit them to the same data.")
    aligned = [_aligned(sample, common) for sample in samples]
    for other in aligned[1:]:
        _check_same(aligned[0], other)
    refitted = [
        study if sample.keys.equals(study.whole.keys) else conduct_on(sample, study.options)
        for study, sample in zip(studies, aligned, strict=True)
    ]
    lost = tuple(len(sample.keys.unique()) - len(common) for sample in samples)
    return Comparison(tuple(map(Analysis, refitted)), lost, _nested_tests([study.fit for study in refitted]))


def _aligned(sample: Sample, common: pd.Index) -> Sample:
    place = common.get_indexer(sample.keys)
    return sample.narrowed(np.argsort(place, kind="stable")[(place < 0).sum() :], "a missing value in another model")


def _check_same(a: Sample, b: Sample) -> None:
    """Rows are matched by their index, which proves nothing if a DataFrame was sorted or filtered and renumbered."""
    pairs = [(a.y, b.y), (a.weights, b.weights), (a.groups, b.groups)]
    shared = [(own, b.table.columns[name]) for name, own in a.table.columns.items() if name in b.table.columns]
    pairs += [(one.values, two.values) for one, two in shared if one.variable.levels == two.variable.levels]
    if not all(np.array_equal(one, two) for one, two in pairs):  # type: ignore[arg-type]
        raise InputError(
            "The models differ in their outcome, event or data: the same rows do not hold the same values. "
            "Fit them to one data set, with one outcome."
        )


def _nested_tests(fits: Sequence[Fit]) -> pd.DataFrame:
    """Each model against the nearest earlier one that it contains or lies within."""
    rows = []
    for later in range(1, len(fits)):
        for earlier in reversed(range(later)):
            small, large = sorted((earlier, later), key=lambda place: len(fits[place].summit.theta))
            inner, outer = fits[small].problem.rows, fits[large].problem.rows
            within = outer.basis @ inner.basis.T
            same_offset = np.array_equal(inner.offset, outer.offset)  # type: ignore[arg-type]
            if (
                same_offset
                and len(inner.basis) < len(outer.basis)
                and np.square(within).sum() > len(inner.basis) - 1e-7
            ):
                rows.append({"smaller": small + 1, "larger": large + 1, **asdict(test_within(fits[large], within))})
                break
    return pd.DataFrame(rows, columns=["smaller", "larger", "statistic", "df", "p_value"])
