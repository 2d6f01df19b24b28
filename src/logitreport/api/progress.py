"""A progress bar for runs that last more than a second, on a terminal or in a notebook."""

import sys
from time import monotonic
from typing import Any

_WORK = {"resample": "Bootstrap", "imputation": "Imputing", "step": "Selecting"}


class Bar:
    def __init__(self) -> None:
        self._started: float | None = None
        self._bar: Any = None

    def __call__(self, done: int, total: int, unit: str) -> None:
        self._started = self._started or monotonic()
        if self._bar is None and done < total and monotonic() - self._started > 1:
            from tqdm import tqdm

            # None hides the bar where the output is no terminal; a notebook's is none either, but shows it well.
            self._bar = tqdm(
                total=total,
                initial=done,
                desc=_WORK.get(unit, "Validating"),
                unit=f" {unit}s",
                leave=False,
                disable=False if "ipykernel" in sys.modules else None,
            )
        if self._bar is not None:
            self._bar.update(done - self._bar.n)
        if done == total:
            if self._bar is not None:
                self._bar.close()
            self._started = self._bar = None
