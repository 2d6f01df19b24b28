"""The report of a model on new data."""
