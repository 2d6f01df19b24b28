"""Who was analysed."""

from collections.abc import Iterator
from dataclasses import replace

from ...document import Block, Paragraph, Row, Table
from ...phrases import joined
from .. import described, numbers, pooled, who
from ..context import Context
from ..table_one import printed


def conditions(c: Context) -> list[str]:
    """How many rows each condition of `subset` removed."""
    account = c.fit.sample.account
    return [who.unmet(account.rows_read, account.conditions)] if account.conditions else []


def exclusions(c: Context) -> str:
    account = c.fit.sample.account
    reasons = joined(f"{count:,} for {reason}" for reason, count in who.excluded(c).items())
    rows = f"the remaining {len(account.eligible):,}" if account.conditions else f"{account.rows_read:,} rows read"
    fate = f"the analysis excluded {reasons}" if reasons else "none was excluded, and none had a missing value"
    filled = []
    if c.fit.imputations:
        fate = f"the analysis excluded {reasons}" if reasons else "none was excluded"
        filled = [f"Values were imputed in {pooled.incomplete(c):,} of the {len(c.fit.sample.y):,} rows analysed."]
    holdout = c.analysis.study.preparation.holdout
    aside = [f"A holdout sample of {c.counted(holdout.sampling.people)} was then set aside."] if holdout else []
    return " ".join([*conditions(c), f"Of {rows}, {fate}.", *filled, *aside])


def account(c: Context) -> Iterator[Block]:
    ledger = c.fit.sample.account
    counted = f" Each row was counted as many times as its {ledger.weights}." if ledger.weights else ""
    yield Paragraph(f"{exclusions(c)}{counted}")
    if ledger.notes:
        yield Paragraph("Done to the data: " + " ".join(ledger.notes), small=True)


def description(c: Context) -> Iterator[Block]:
    if c.analysis.table_one.lines:
        table = printed(described.printing(c))
        without = " The holdout sample is not included." if c.options.holdout else ""
        observed = pooled.aside(c, "The table is of observed values, and has no imputed ones.")
        yield replace(table, note=f"{table.note}{without}{observed}".strip())


def missing(c: Context) -> Iterator[Block]:
    ledger = c.fit.sample.account
    if any(ledger.missing.values()):
        eligible = len(ledger.eligible)
        rows = (
            Row((pooled.label_of(c, name), f"{count:,}", numbers.percent(count / eligible, 1)))
            for name, count in ledger.missing.items()
        )
        yield Table(
            name="missing",
            caption="Missing values by variable",
            header=("Variable", "Rows missing", "Share of rows"),
            rows=tuple(rows),
            note="A row may lack more than one value." + pooled.aside(c, "Counts are from before any imputation."),
        )
