"""The sentences, tables and figure of one marker's cutoffs, with or without a model."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..data.units import split_unit
from ..document import Figure, Row, Table
from ..phrases import noun, with_singular_unit
from ..stats.marker import Marker
from . import numbers
from .plots.canvas import Painter, panels
from .plots.marker import Mark, paint_marker

NAMES = {
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "ppv": "Positive predictive value",
    "npv": "Negative predictive value",
    "lr_positive": "Positive likelihood ratio",
    "lr_negative": "Negative likelihood ratio",
}
NEW_DATA = {"external": "the external data", "holdout": "the holdout sample"}
ALLOWING = {"clusters": " They are widened for clustering.", "survey": " They are widened for the design."}


def records(table: pd.DataFrame | None) -> list[Any]:
    return [] if table is None else table.to_dict("records")


def _figure(name: str, value: float) -> str:
    return numbers.fixed(value, 2) if name.startswith("lr_") else numbers.percent(value, 1)


def _parts(row: Any, name: str) -> tuple[str, str, str]:
    estimate, low, high = (row[name + end] for end in ("", "_low", "_high"))
    if name.startswith("lr_") and 0 < estimate < np.inf:
        return numbers.triple((estimate, low, high), 2, is_ratio=True)
    return _figure(name, estimate), _figure(name, low).rstrip("%"), _figure(name, high).rstrip("%")


def _cell(row: Any, name: str) -> str:
    return numbers.interval(*_parts(row, name))


@dataclass(frozen=True)
class MarkerText:
    """`population` is false in a case-control study, which has no predictive values."""

    marker: Marker
    population: bool

    @property
    def noun(self) -> str:
        return noun(self.marker.label)

    @property
    def ci(self) -> str:
        return f"{100 * self.marker.confidence:g}% CI"

    @property
    def required(self) -> str:
        return f"{100 * (self.marker.required_sensitivity or 0):.10g}%"

    @property
    def resamples(self) -> str:
        return f"{self.marker.used:,} bootstrap resample{'' if self.marker.used == 1 else 's'}"

    @property
    def where(self) -> str:
        return "" if self.marker.new_data is None else " in the development data"

    @property
    def measures(self) -> list[str]:
        return [name for name in NAMES if self.population or name not in ("ppv", "npv")]

    def amount(self, cutoff: float) -> str:
        return with_singular_unit(numbers.exact(cutoff), split_unit(self.marker.label)[1])

    def positive(self, cutoff: float, unit: bool = True) -> str:
        """124 mg/dL or more."""
        side = "more" if self.marker.direction == "higher" else "less"
        return f"{self.amount(cutoff) if unit else numbers.exact(cutoff)} or {side}"

    def rule(self, row: Any) -> str:
        return "Youden's index" if row["rule"] == "youden" else f"Sensitivity of at least {self.required}"

    def accuracy(self, row: Any) -> str:
        each = ((name, *_parts(row, name)) for name in ("sensitivity", "specificity"))
        return " and ".join(f"a {name} of {share} ({self.ci} {low} to {high})" for name, share, low, high in each)

    def sentences(self, row: Any, cited: str = "") -> Iterator[str]:
        """Of one chosen cutoff."""
        lead = "Youden's index was highest for"
        if row["rule"] != "youden":
            lead = f"The most specific cutoff with a sensitivity of at least {self.required} was"
        if self.marker.new_data is not None:
            lead = "In the development data, " + lead.replace("The ", "the ")
        limits = ""
        if not numbers.absent(row["cutoff_low"]):
            limits = f" ({self.ci} {numbers.exact(row['cutoff_low'])} to {numbers.exact(row['cutoff_high'])})"
        yield f"{lead} {self.noun} of {self.positive(row['cutoff'])}{limits}, with {self.accuracy(row)}{cited}."
        if self.marker.used:
            first, second = (_figure(name, row[f"{name}_corrected"]) for name in ("sensitivity", "specificity"))
            yield f"Corrected for the choice of cutoff, the sensitivity was {first} and the specificity {second}."
        else:
            yield "These figures are optimistic, as the cutoff was chosen on the same data."
        for new in records(self.marker.new_data):
            if new["rule"] == row["rule"]:
                yield f"In {NEW_DATA[new['data']]}, that cutoff had {self.accuracy(new)}."

    def _note(self, design: str | None, ratios: bool = True) -> str:
        note = f"Intervals are Wilson's{', or for likelihood ratios by the log method,' if ratios else ''} "
        note += f"and treat the cutoff as fixed.{ALLOWING.get(design or '', '')}"
        note += " Estimates are weighted, and counts are not." if design == "survey" and ratios else ""
        note += " Estimates are weighted." if design == "survey" and not ratios else ""
        sampled = " Predictive values are left out, as they depend on the share of cases sampled."
        return note + (" Predictive values depend on how common the event is." if self.population else sampled)

    def _rows(self, row: Any, corrected: bool) -> Iterator[Row]:
        yield Row((f"{self.rule(row)}: {self.positive(row['cutoff'])}",), "divider")
        for name, hit, miss in (
            ("Events", "true_positive", "false_negative"),
            ("Non-events", "false_positive", "true_negative"),
        ):
            yield Row((f"{name} classed as positive", f"{row[hit]:,}/{row[hit] + row[miss]:,}"))
        for name in self.measures:
            yield Row(
                (NAMES[name], _cell(row, name), *([_figure(name, row[f"{name}_corrected"])] if corrected else []))
            )

    def chosen_table(self) -> Table:
        marker, corrected = self.marker, bool(self.marker.used)
        note = self._note(marker.design)
        if corrected:
            note += f" Corrected figures allow for the choice of cutoff, which was repeated in {self.resamples}."
        else:
            note += " The figures are optimistic, as the cutoff was chosen on the same data."
        return Table(
            name="marker",
            caption=f"Accuracy of {self.noun} at the chosen cutoff{'s' if len(marker.chosen) > 1 else ''}{self.where}",
            header=("Measure", f"Estimate ({self.ci})", *(["Corrected"] if corrected else [])),
            rows=tuple(line for row in records(marker.chosen) for line in self._rows(row, corrected)),
            note=note,
        )

    def new_tables(self) -> Iterator[Table]:
        for name, where in NEW_DATA.items():
            if rows := [row for row in records(self.marker.new_data) if row["data"] == name]:
                design = rows[0]["design"]
                yield Table(
                    name=f"marker {name}",
                    caption=f"Accuracy of {self.noun} in {where}",
                    header=("Measure", f"Estimate ({self.ci})"),
                    rows=tuple(line for row in rows for line in self._rows(row, False)),
                    note="No cutoff was chosen on these data. " + self._note(None if pd.isna(design) else design),
                )

    def others_table(self) -> Table:
        names = [name for name in self.measures if not name.startswith("lr_")]
        rows = records(self.marker.others)
        return Table(
            name="marker cutoffs",
            caption=f"Accuracy of {self.noun} at other cutoffs{self.where}, with {self.ci}s",
            header=(self.marker.label, *(NAMES[name] for name in names)),
            rows=tuple(Row((self.positive(row["cutoff"], False), *(_cell(row, n) for n in names))) for row in rows),
            note=self._note(self.marker.design, ratios=False),
        )

    def tables(self) -> list[Table]:
        return [self.chosen_table(), *self.new_tables(), self.others_table()]

    def figure(self) -> Figure:
        side = "above" if self.marker.direction == "higher" else "below"
        caption = (
            f"ROC curve of {self.noun}{self.where}, with cutoffs in its own units. A value at or {side} a cutoff is "
            f"classed as positive.{' Estimates are weighted.' if self.marker.design == 'survey' else ''}"
        )
        if self.marker.required_sensitivity:
            caption += f" The triangle marks the cutoff for a sensitivity of at least {self.required}."
        return Figure("marker roc", caption, partial(panels, [self.painter()], square=True))

    def painter(self) -> Painter:
        def mark(text: str, row: Any) -> Mark:
            return text, 1 - row["specificity"], row["sensitivity"]

        names = {"youden": "Youden", "sensitivity": f"for {self.required}"}
        chosen = [
            mark(f"{self.positive(row['cutoff'], False)} ({names[row['rule']]})", row)
            for row in records(self.marker.chosen)
        ]
        others = [mark(numbers.exact(row["cutoff"]), row) for row in records(self.marker.others)]
        return partial(paint_marker, curve=self.marker.curve, chosen=chosen, others=others, title=self.marker.label)
