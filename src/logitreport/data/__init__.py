"""A file or DataFrame becomes typed columns, their labels, and a record of what was done to them."""
