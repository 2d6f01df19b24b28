"""The options of Table 1 without a model. Its arguments `by` and `variables` stand for `describe_by` and `describe`."""

from .declared import READING_A_FILE
from .validating import SURVEY

TABLE_ONE_OPTIONS = (
    *READING_A_FILE,
    *("labels", "levels"),
    *("design", "subset", "cluster", "strata", "weights", "weighting"),
    *SURVEY,
    *("describe_as", "describe_p", "percentages"),
    *("rows_are", "clusters_are", "title", "author", "notes", "paper", "templates"),
)
