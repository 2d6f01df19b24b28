"""Numbers that may stand for "no answer", though nobody has declared them missing.

A usual code such as 99 is suspect only if honest data would seldom put it there. The upper tail of the other values
is taken to fall as a power (Hill's estimator), which is generous to counts and laboratory values. Among ages of 14
to 45, one 99 is far beyond that tail; among lengths of stay that straggle up to 55 days it is not, but five are.
"""

import math
import re
from collections.abc import Mapping, Sequence

import numpy as np

from ..errors import listed
from ..remedy import Advice
from .arrays import Array
from .column import Column
from .names import cleaned, plain
from .terms import declaring

NO_ANSWER = re.compile(
    r"\W*(refus\w*|declined|prefer\w* not\b.*|(do ?n.?t|do(es)? not|did ?n.?t|did not) (know|remember|answer)|dk"
    r"|unknown|unsure|missing|skipped|inapplicable|n/?a|no (answer|response|data|information)|non.?response"
    r"|not (known|sure|applicable|answered|asked|ascertained|assessed|available|done|examined|measured|recorded"
    r"|reported|stated)|can.?t (say|remember)|(could not|cannot) (be )?(assess|obtain|determin|measur)\w*"
    r"|weiß nicht|keine angabe|unbekannt|verweigert|ne sait pas|inconnu|no sabe|no contesta|desconocido|não sabe"
    r"|ignorado|weet niet|onbekend|non so)( to \w+| or .*| (data|value|answer)| ?[/,;(-].*)?\W*",
    re.IGNORECASE,
)
_CODE = re.compile(r"-[178]|-?(9+|8{2,}|7{2,}|9+[678]|9{2,}\.9+)")
_TAIL = 20  # values from which the tail is judged
_CHANCE = 0.002


def suspect_codes(column: Column, by_distance: bool = True) -> list[float]:
    """Those among the column's values that are labelled as no answer, or are usual codes that stand apart."""
    if column.variable.levels and not column.labels:
        return []
    values = column.numbers()
    values = values[~gaps] if (gaps := np.isnan(values)).any() else values
    suspects = [code for code, text in column.labels.items() if NO_ANSWER.fullmatch(cleaned(text)) and code in values]
    if by_distance and not column.variable.levels:
        settled = [*suspects, *column.valid]
        rest = values[~np.isin(values, settled)] if settled else values
        apart = _apart(rest, 1) + (_apart(-rest, -1) if rest.min(initial=0) < 0 else [])
        suspects += [code for code in apart if not _is_top_code(column.labels.get(code, ""))]
    return sorted(code for code in suspects if code not in column.valid)


def _is_top_code(label: str) -> bool:
    """As in "99 or over"."""
    return any(map(str.isdigit, label))


def _apart(values: Array, sign: int) -> list[float]:
    """The largest values, if they are usual codes that stand apart from the rest."""
    outlying: list[float] = []
    rest = values
    while len(outlying) < 5 and len(rest) and (top := float(rest.max())) > 0:
        if not _CODE.fullmatch(plain(sign * top)) and not (top in (7, 8) and sign * 9 in outlying):
            break
        rest = rest[rest < top]
        if not len(rest) or rest.min() == rest.max():
            break
        outlying.append(sign * top)
        count = int((values == top).sum())
        if (sign < 0 and _is_below_positives(top, count, rest)) or _is_beyond(top, count, rest):
            return outlying + _apart(rest, sign)
    return []


def _is_below_positives(code: float, count: int, rest: Array) -> bool:
    """With signs reversed. A lone -1 just below values that thin out towards 0 may be a real change."""
    gap = code - rest.max()
    if rest.max() > 0 or gap <= 1:
        return False
    return bool(count >= 3 or gap >= min(max(0.4 * np.ptp(rest), 2), 8))


def _is_beyond(code: float, count: int, rest: Array) -> bool:
    rest = np.sort(rest)
    gap, spread = code - rest[-1], rest[-1] - rest[len(rest) // 100]
    if gap <= max((0.75 if count < 3 else 0.2) * spread, 2) or gap <= 3 * np.median(
        np.diff(distinct := np.unique(rest))
    ):
        return False
    if len(distinct) == 2 and spread == 1:  # a yes or no has no tail
        return True
    origin = min(rest[len(rest) // 2], 0) - 1
    tail = np.log(rest[-1 - min(_TAIL, max(len(rest) // 3, 1)) :] - origin)
    scale = max(float(np.mean(tail[1:] - tail[0])), 1e-9)
    step = 1.0 if (distinct % 1 == 0).all() else 0.1
    reaching = math.exp((tail[-1] - math.log(code - origin)) / scale)
    landing = min(step / (scale * (code - origin)), 1.0)
    return bool((reaching * landing) ** count < _CHANCE)


def codes_beyond(values: Array, fitted: Sequence[float]) -> list[float]:
    """Usual codes far outside the range that a model was fitted on. This needs no other rows to compare with."""
    low, high = fitted
    reach = max(0.75 * (high - low), 2)
    far = (values > high + reach) | (values < low - reach) | ((values < 0) & (values <= low - 2) & (low >= 0))
    return [code for code in np.unique(values[far]).tolist() if _CODE.fullmatch(plain(code))]


def suspect_problem(column: Column, codes: Sequence[float]) -> str | None:
    if not codes:
        return None
    name, values = column.variable.name, column.numbers()
    coded = np.isin(values, codes)
    rest = values[~coded & ~np.isnan(values)]
    span = f", and otherwise runs from {rest.min():g} to {rest.max():g}" if len(rest) else ""
    return Advice(
        f"The column '{name}' is {_shown(codes, column.labels)} in {coded.sum():,} of the rows{span}. That looks like "
        "a code for missing. If it is, pass ",
        declaring("missing", name, codes),
        "; if it is a real value, pass ",
        declaring("valid", name, codes),
        ".",
    )


def _shown(codes: Sequence[float], labels: Mapping[float, str]) -> str:
    return listed(plain(code) + (f' ("{cleaned(labels[code])}")' if code in labels else "") for code in codes)
