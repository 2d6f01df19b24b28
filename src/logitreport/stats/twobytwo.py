"""A two-by-two table, from its counts."""

from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..options import DEFAULTS
from .record import Record, with_limits


@dataclass(frozen=True, eq=False, repr=False)
class TwoByTwo(Record):
    """The exposed against the unexposed.

    Ratios have the usual intervals on the log scale (Woolf's and Katz's), and the difference has Newcombe's. Where a
    zero cell leaves those undefined, the odds ratio has the exact conditional interval and the risk ratio Koopman's.
    """

    risk_exposed: float
    risk_unexposed: float
    odds_exposed: float
    odds_unexposed: float
    odds_ratio: float
    odds_ratio_low: float
    odds_ratio_high: float
    risk_ratio: float
    risk_ratio_low: float
    risk_ratio_high: float
    risk_difference: float
    risk_difference_low: float
    risk_difference_high: float
    chi_square: float
    chi_square_p: float
    fisher_p: float
    zero_cell: bool


def two_by_two(*counts: object, confidence: float = 0.95) -> TwoByTwo:
    """Give exposed with the event, exposed without, unexposed with, unexposed without; or those as two rows.

    The chi-square is Pearson's, without a continuity correction.

    >>> import logitreport as lr
    >>> round(lr.two_by_two(60, 40, 42, 58).odds_ratio, 3)
    2.071
    """
    from scipy import stats
    from statsmodels.stats.contingency_tables import Table2x2
    from statsmodels.stats.proportion import confint_proportions_2indep

    table, alpha = _table(counts), 1 - DEFAULTS.changed(confidence=confidence).confidence
    (a, b), (c, d) = table.astype(float)
    with np.errstate(all="ignore"):
        usual = Table2x2(table, shift_zeros=False)
        odds, risks = usual.oddsratio_confint(alpha), usual.riskratio_confint(alpha)
        if not table.all():
            odds = stats.contingency.odds_ratio(table).confidence_interval(1 - alpha)
            risks = _koopman(a, a + b, c, c + d, stats.chi2.isf(alpha, 1))
        gap = confint_proportions_2indep(a, a + b, c, c + d, method="newcomb", compare="diff", alpha=alpha)
        pearson = (
            stats.chi2_contingency(table.astype(float), correction=False)[:2]
            if table.sum(axis=0).all()
            else (np.nan, np.nan)
        )
        p, q = a / (a + b), c / (c + d)
        measures = {
            "risk_exposed": p,
            "risk_unexposed": q,
            "odds_exposed": a / b,
            "odds_unexposed": c / d,
            **with_limits("odds_ratio", (a * d / (b * c), *odds)),
            **with_limits("risk_ratio", (p / q, *risks)),
            **with_limits("risk_difference", (p - q, *gap)),
            "chi_square": pearson[0],
            "chi_square_p": pearson[1],
            "fisher_p": stats.fisher_exact(table).pvalue,
        }
    return TwoByTwo(**{name: float(value) for name, value in measures.items()}, zero_cell=not table.all())


def _table(counts: tuple[object, ...]) -> np.ndarray:
    try:
        table = np.asarray(counts, dtype=float).reshape(2, 2)
    except (TypeError, ValueError):
        raise InputError(
            "Give four counts: exposed with and without the event, then unexposed with and without."
        ) from None
    if not ((table >= 0) & (table <= 1e9) & (table == np.floor(table))).all() or not table.sum(axis=1).all():
        raise InputError(
            f"The counts must be whole, from 0 to a billion, with someone in each group; they are {table.tolist()}."
        )
    return table.astype(np.int64)


def _koopman(a: float, m: float, c: float, n: float, critical: float) -> tuple[float, float]:
    """The ratios that a score test does not reject. statsmodels' closed form fails on some zero cells."""
    from scipy.optimize import brentq

    def excess(log_ratio: float) -> float:
        ratio = np.exp(log_ratio)
        middle = ratio * (m + c) + a + n
        q = 2 * (a + c) / (middle + np.sqrt(max(middle**2 - 4 * ratio * (m + n) * (a + c), 0)))
        parts = ((x - size * p) ** 2 / max(size * p * (1 - p), 1e-9) for x, size, p in ((a, m, ratio * q), (c, n, q)))
        return float(sum(parts) - critical)

    centre = float(np.clip(np.log((a / m + 1e-300) / (c / n + 1e-300)), -40, 40))
    low = np.exp(brentq(excess, -40, centre)) if a else 0.0
    return low, np.exp(brentq(excess, centre, 40)) if c else np.inf
