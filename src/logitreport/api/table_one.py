"""Table 1 without a model."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from ..data.read import Data, read
from ..models.combinations import family_of
from ..options import DEFAULTS
from ..options.describing import TABLE_ONE_OPTIONS
from ..present.table_one_alone import described_dict, described_document
from ..stats.table_one_alone import of_source
from .keywords import showing
from .reports import Report, paths_of


@showing(TABLE_ONE_OPTIONS)
def table_one(
    data: Data, by: str | None = None, variables: str | Iterable[str] | None = None, **options: Any
) -> Report:
    """Describe a sample, overall and in the groups of `by`, with standardized differences and tests.

    `variables` are columns or expressions. Without them, it takes every column but identifiers, dates and free text.

    >>> import logitreport as lr
    >>> table = lr.table_one(lr.example("births"), by="smoke", variables=["age", "lwt", "race"])
    >>> [row["summary"] for row in table.to_dict()["table_one"]]
    ['mean', 'median', 'count']
    >>> table.save("table-1.docx")
    """
    chosen = DEFAULTS.only(TABLE_ONE_OPTIONS, **options).changed(describe_by=by, describe=variables)
    family_of(chosen)  # refuses options that do not go together
    described = of_source(read(data, chosen), chosen)
    document, numbers = partial(described_document, described, chosen), partial(described_dict, described)
    return Report(document, numbers, chosen.templates, paths_of(data))
