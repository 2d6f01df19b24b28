"""A piece of advice about one analysis."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from ..console import printable
from ..formula.blueprint import Term
from ..remedy import Remedy, remedies_in

Severity = Literal["serious", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("serious", "warning", "note")


@dataclass(frozen=True)
class Finding:
    """`message` says what it means for these results, and `advice` what to do next."""

    code: str
    severity: Severity
    variables: tuple[str, ...]
    message: str
    advice: str
    remedies: tuple[Remedy, ...] = ()  # those that the advice names

    def __post_init__(self) -> None:
        object.__setattr__(self, "remedies", self.remedies or remedies_in(self.advice))


class Findings(tuple[Finding, ...]):
    """A tuple that displays as a table."""

    def __repr__(self) -> str:
        return printable("\n".join(f"{f.severity} [{f.code}] {f.message} {f.advice}" for f in self)) or "No findings."

    def _repr_html_(self) -> str:
        with pd.option_context("display.max_colwidth", None):
            rows = [{**vars(finding), "variables": ", ".join(finding.variables)} for finding in self]
            return (
                str(pd.DataFrame(rows).drop(columns="remedies").to_html(index=False, justify="left"))
                if rows
                else "<p>No findings.</p>"
            )


def variables_of(terms: Iterable[Term]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for term in terms for p in term.predictors for name in p.variables))


def first_few(texts: list[str]) -> str:
    return "; ".join(texts[:4]) + (f"; and {len(texts) - 4} more" if len(texts) > 4 else "")


def p_text(p: float) -> str:
    if p < 0.001 or p > 0.999:
        return "<0.001" if p < 0.001 else ">0.999"
    # A fourth decimal keeps it on its side of 0.05.
    return f"{int(p * 1e4) / 1e4:.4f}" if 0.0495 <= p < 0.05 else f"{p:.3f}"


def p_clause(p: float) -> str:
    text = p_text(p)
    return f"p {text[0]} {text[1:]}" if text[0] in "<>" else f"p = {text}"


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"


def tenths(value: float) -> float:
    """Rounded down, so that 9.96 events per variable never shows as the 10 that it falls short of."""
    return int(value * 10) / 10
