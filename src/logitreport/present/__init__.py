"""Numbers become blocks: sections, tables, plots and prose."""
