"""The options of a published model, and of the validation or comparison of models on new data."""

from . import READING_A_FILE

PUBLISHED = ("kind", "per", "labels", "confidence", "cutoff", "design", "at", "decimals")
SURVEY = ("survey_weights", "survey_strata", "survey_population")
FOR_NEW_DATA = (*READING_A_FILE, "event", "weights", "weighting", "trials", "cluster", *SURVEY)

VALIDATING = (*FOR_NEW_DATA, "subset", "cutoff")
REPORTING = ("title", "author", "notes", "paper", "layout", "rows_are", "clusters_are", "templates")
VALIDATION_OPTIONS = (*VALIDATING, "update", *REPORTING)  # in the command, in a plan and on the page

PRESENTING = ("title", "author", "notes", "paper", "decimals", "templates")
COMPARING = ("validation_data", *PRESENTING, *FOR_NEW_DATA)
