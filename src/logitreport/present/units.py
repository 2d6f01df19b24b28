"""What to call the things analysed and their groups, in the singular and the plural."""

import re

from ..data.names import cleaned
from ..options import Options
from ..phrases import number_forms

_CLUSTERS = re.compile(
    r"(patient|participant|subject|child|mother|family|household|school|cent(?:re|er)|hospital|clinic|practice|village"
    r"|tooth|eye|implant)"
    r"[ _.]?(?:id|no|number)?"
)


def unit_of(options: Options, column: str | None = None) -> tuple[str, str]:
    people = options.design == "trial" and not (column or options.cluster or options.strata or options.trials)
    return number_forms(cleaned(options.rows_are or "") or ("participant" if people else "observation"))


def _known(column: str | None, otherwise: str) -> str:
    known = _CLUSTERS.fullmatch((column or "").lower())
    return known[1] if known else otherwise


def group_unit_of(options: Options, column: str | None = None) -> tuple[str, str]:
    """`column` is that of a random intercept, which takes the place of the option cluster."""
    if options.strata:
        return number_forms("matched set")
    return number_forms(cleaned(options.clusters_are or "") or _known(column or options.cluster, "cluster"))


def inner_unit_of(column: str | None) -> tuple[str, str]:
    return number_forms(_known(column, "subcluster"))


def clustering(unit: tuple[str, str]) -> str:
    return f"clustering within {unit[1]}" if is_named(unit) else "clustering"


def is_named(unit: tuple[str, str]) -> bool:
    """Whether it says what the groups are."""
    return unit[0] not in ("cluster", "subcluster")
