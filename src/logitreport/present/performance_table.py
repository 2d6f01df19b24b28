"""Every estimate of a model's performance side by side, the sternest first."""

from ..document import Row, Table
from ..models.traits import Trait
from ..stats.statistic import maybe
from ..stats.validation import Validation
from . import mixed_text, numbers, performance
from .context import Context


def _on_new_rows(c: Context, tested: Validation) -> dict[str, str]:
    cells = {"n": numbers.count(tested.n)} | ({} if tested.events is None else {"Events": numbers.count(tested.events)})
    cells |= performance.measure_cells(c, tested)
    cells.pop("Root mean squared error", None)
    return cells


def _on_own_rows(c: Context) -> dict[str, dict[str, str]]:
    analysis, boot = c.analysis, maybe(lambda: c.analysis.bootstrap) if "bootstrap" in c.covered else None
    apparent, corrected = {"n": numbers.count(c.fit.sampling.people)}, {}
    if analysis.events is None:
        apparent["R²"] = numbers.fixed(analysis.fit_statistics.r_squared, 3)
        corrected = {"R²": numbers.fixed(boot.r_squared, 3)} if boot else {}
    else:
        area, decimals = analysis.auc, performance.brier_decimals(analysis.fit_statistics.brier)
        apparent["Events"] = numbers.count(analysis.events)
        apparent["AUC"] = numbers.interval(*performance.auc_parts(area.estimate, area.conf_low, area.conf_high))
        apparent["Brier score"] = numbers.fixed(analysis.fit_statistics.brier, decimals)
        if boot:
            corrected = {"AUC": numbers.fixed(boot.auc, 3), "Brier score": numbers.fixed(boot.brier, decimals)}
    if not boot:
        return {"Development, apparent": apparent}
    corrected["Calibration slope"] = numbers.fixed(boot.calibration_slope, 3)
    return {"Development, corrected": corrected, "Development, apparent": apparent}


def performance_table(c: Context) -> Table:
    columns = {where.removeprefix("the ").capitalize(): _on_new_rows(c, own) for where, own in c.analysis.unseen}
    columns |= _on_own_rows(c)
    names = dict.fromkeys(name for cells in (columns["Development, apparent"], *columns.values()) for name in cells)
    notes = [f"Brackets hold {c.words.ci}s."] if any("(" in x for own in columns.values() for x in own.values()) else []
    if "Development, corrected" in columns:
        notes.append("Corrected figures allow for optimism, by the bootstrap.")
    if "Calibration slope" in names:
        notes.append(
            f"The ideal calibration slope is 1{', and intercept 0' if 'Calibration intercept' in names else ''}."
        )
    if c.has(Trait.SURVEY):
        but = (
            ", except in the external data"
            if not all(performance.is_weighted(c, x) for _, x in c.analysis.unseen)
            else ""
        )
        notes.append(f"Counts are unweighted, and estimates are weighted{but}.")
    return Table(
        name="main performance",
        caption=f"Performance in predicting {c.words.named_event}",
        header=("Measure", *columns),
        rows=tuple(Row((name, *(cells.get(name, "") for cells in columns.values()))) for name in names),
        note=(" ".join(notes) + mixed_text.averaged(c)).strip(),
    )
