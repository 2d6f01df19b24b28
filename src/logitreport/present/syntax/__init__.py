"""The fitted model as a program for R, Stata or SPSS."""

from . import r, spss, stata

PROGRAMS = {"R": r.program, "Stata": stata.program, "SPSS": spss.program}
