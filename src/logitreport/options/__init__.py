"""Every option, declared once for Python, the command line and the web page.

This package imports nothing heavy: `--help` is built from it.
"""

from .declared import AFTER_THE_FIT, DEFAULTS, MAX_IMPUTATIONS, OPTIONS, READING_A_FILE, Options, ReportOptions

__all__ = ["AFTER_THE_FIT", "DEFAULTS", "MAX_IMPUTATIONS", "OPTIONS", "READING_A_FILE", "Options", "ReportOptions"]
