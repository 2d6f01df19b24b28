"""How numbers are printed."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..findings import finding

NONE = "–"


def absent(value: Any) -> bool:
    return value is None or bool(pd.isna(value))


def fixed(value: Any, decimals: int = 2) -> str:
    if absent(value):
        return NONE
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if abs(value) >= 1e13:
        return scientific(value)
    text = f"{value:,.{decimals}f}"
    return text.replace("-", "−" if text.strip("-0.,") else "")


def scientific(value: float, digits: int = 2) -> str:
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{mantissa.replace('-', '−')}×10{str(int(exponent)).translate(str.maketrans('-0123456789', '⁻⁰¹²³⁴⁵⁶⁷⁸⁹'))}"


def places(size: Any, digits: int) -> int:
    """The decimals that show a number of this size to so many significant digits."""
    return 0 if absent(size) or not 0 < abs(size) < math.inf else max(digits - 1 - math.floor(math.log10(abs(size))), 0)


def significant(value: Any, digits: int = 3, least: int = 0) -> str:
    if absent(value) or not value:
        return fixed(value, least)
    return scientific(value, digits) if abs(value) < 1e-4 else fixed(value, max(places(value, digits), least))


def value(cell: Any) -> str:
    """A level, or a value of a predictor, without trailing zeros."""
    if isinstance(cell, str):
        return cell
    text = significant(cell, 4, 1).replace(",", "" if abs(cell) < 10_000 else ",")
    return text if "×" in text else text.rstrip("0").rstrip(".") or "0"


def exact(value: float) -> str:
    """With every digit, since people are sorted by a cutoff or a limit as it is printed."""
    whole, point, rest = np.format_float_positional(abs(value), trim="-").partition(".")
    return ("−" if value < 0 else "") + (f"{int(whole):,}" if len(whole) > 4 else whole) + point + rest


def count(number: Any) -> str:
    return fixed(number, 0)


def share_decimals(shares: Iterable[Any]) -> int:
    """For a column of percentages: one, or as many as give the rarest two digits."""
    return min(column_decimals((100 * share for share in shares if not absent(share)), least=1), 4)


def percent(share: Any, decimals: int | None = None) -> str:
    """By itself, a rare share keeps two digits. None shows as 0% or 100% unless it is."""
    if absent(share):
        return NONE
    if 0 < abs(share) < 1e-6:
        return "<0.0001%"
    if 0 < 1 - share < 1e-6:
        return ">99.9999%"
    decimals, nearest = share_decimals([share]) if decimals is None else decimals, 100 * min(abs(share), abs(1 - share))
    if nearest <= 0.5 * 10.0**-decimals:
        decimals = min(max(decimals, places(nearest, 2 if share < 0.5 else 1)), 4)
    return fixed(100 * share, decimals) + "%"


def p_value(p: Any) -> str:
    return NONE if absent(p) else finding.p_text(p)


def p_clause(p: Any) -> str:
    return "p not available" if absent(p) else finding.p_clause(p)


def ratio(number: Any, decimals: int = 2) -> str:
    """One that would show as 0 keeps two digits."""
    if absent(number):
        return NONE
    if number == 0 or number >= 1e6:
        return "<10⁻³⁰⁰" if number == 0 else ">10³⁰⁰" if math.isinf(number) else scientific(number)
    return significant(number, 2) if number < 10.0**-decimals else fixed(number, decimals)


def column_decimals(values: Iterable[Any], digits: int = 2, least: int = 0) -> int:
    """The decimals that give each of these numbers so many significant digits, up to 6."""
    return min(max([least, *(places(value, digits) for value in values)]), 6)


def interval_decimals(rows: Iterable[Any], is_ratio: bool) -> int:
    """For a column of estimates with their limits: two for ratios, or as many as tell each estimate from its limits."""
    known = [row for row in rows if not absent(row[0])]
    if not is_ratio:
        return column_decimals(estimate if absent(low) else high - low for estimate, low, high in known)

    def apart(row: Sequence[float], decimals: int) -> bool:
        values = {round(x, 9) for x in ((row[0], 1.0) if absent(row[1]) or absent(row[2]) else row)}
        return len({ratio(x, decimals) for x in values}) == len(values) or not 0.5 < row[0] < 2

    return next((decimals for decimals in range(2, 6) if all(apart(row, decimals) for row in known)), 6)


def triple(values: Iterable[Any], decimals: int, is_ratio: bool = False) -> tuple[str, str, str]:
    """An estimate and its limits. Where those are too small for the decimals, they keep their digits."""
    estimate, low, high = values
    if is_ratio:
        return ratio(estimate, decimals), ratio(low, decimals), ratio(high, decimals)
    if decimals == 6 and places(estimate if absent(low) else high - low, 2) > 6:
        return significant(estimate), significant(low), significant(high)
    return fixed(estimate, decimals), fixed(low, decimals), fixed(high, decimals)


def interval(estimate: str, low: str, high: str) -> str:
    return estimate if NONE in (estimate, low, high) else f"{estimate} ({low} to {high})"


def percents(estimate: Any, low: Any, high: Any, decimals: int | None = None) -> str:
    decimals = share_decimals([estimate]) if decimals is None else decimals
    return interval(percent(estimate, decimals), *(percent(limit, decimals).rstrip("%") for limit in (low, high)))


def point_decimals(rows: Iterable[Any]) -> int:
    """For differences in probability, which are printed in percentage points."""
    return max(interval_decimals(([100 * x for x in row] for row in rows), False), 1)


def points(values: Iterable[float], decimals: int) -> tuple[str, str, str]:
    return triple((100 * x for x in values), decimals)
