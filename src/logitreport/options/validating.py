"""The options of a model's validation on new data."""

from . import READING_A_FILE

SURVEY = ("survey_weights", "survey_strata", "survey_population")
VALIDATING = (*READING_A_FILE, "subset", "event", "cutoff", "weights", "weighting", "trials", "cluster", *SURVEY)
REPORTING = ("title", "author", "notes", "paper", "layout", "rows_are", "clusters_are", "templates")
VALIDATION_OPTIONS = (*VALIDATING, "update", *REPORTING)  # in the command, in a plan and on the page
