"""Decide what a column holds: numbers, categories, or something that no model can use."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np
import pandas as pd

from ..errors import InputError
from ..remedy import Advice, Setting
from . import numbers
from .absent import absent_numbers, absent_texts, missing_note
from .arranged import arranged
from .arrays import Array
from .codes import EXACT, has_telling_digits, kept_apart, one_spelling, read_as_one
from .column import Cell, Column, Level, Variable
from .doubt import Doubt
from .instructions import Instructions, Request, declared_of
from .levels import alphabetical, check_letter_case, joined_spellings, merged
from .names import cleaned
from .numeric import from_numbers
from .order import natural_order
from .problems import text_problem
from .source import Source
from .terms import as_categories


@dataclass(frozen=True, kw_only=True)
class _Cells:
    """A column's distinct cells, so that a million rows cost one pass. `codes` gives each row's, or -1."""

    codes: Array
    distinct: list[object]
    texts: list[str]
    counts: Array
    live: Array  # not missing
    notes: tuple[str, ...]

    @property
    def places(self) -> list[int]:
        return np.flatnonzero(self.live).tolist()


def type_column(source: Source, place: int, name: str, told: Instructions) -> Column:
    declared = declared_of(source, place)
    if told.levels:
        told = replace(told, join_spellings=False)
    variable = Variable(name=name, label=cleaned(told.label or declared.label or name), levels=(), missing=told.missing)
    request = Request(source=source, variable=variable, declared=declared, told=told)
    column = _typed(request, source.as_typed(place) if request.as_codes else source.cells(place))
    return replace(arranged(request, column), ordered=True) if told.levels else column


def _typed(request: Request, cells: pd.Series) -> Column:
    types = pd.api.types
    if types.is_numeric_dtype(cells) and not types.is_bool_dtype(cells) and not types.is_complex_dtype(cells):
        values = cells.to_numpy(dtype=float, na_value=np.nan)
        values = values if request.source.file else values.copy()  # the caller may change a DataFrame's arrays
        single = np.dtype(getattr(cells.dtype, "numpy_dtype", getattr(cells.dtype, "subtype", cells.dtype))) == "f4"
        if not (request.as_codes and types.is_integer_dtype(cells) and (np.abs(values) >= 1e15).any()):
            return replace(from_numbers(request, numbers.shortest(values) if single else values), single=single)
    tallied = _distinct(request, cells)
    labelled_text = request.declared.value_labels and any(isinstance(tallied.distinct[i], str) for i in tallied.places)
    if isinstance(cells.dtype, pd.CategoricalDtype) or labelled_text:
        return _declared_levels(request, cells, tallied)
    return _from_cells(request, tallied)


def _distinct(request: Request, cells: pd.Series) -> _Cells:
    name, missing = request.variable.name, request.variable.missing
    try:
        codes, uniques = pd.factorize(cells)
    except (TypeError, NotImplementedError):
        raise InputError(f"The column '{name}' holds lists or other objects. Give it one value a cell.") from None
    distinct = list(uniques)
    texts = [cleaned(float(cell) if _is_number(cell) and abs(cell) < 1e15 else cell) for cell in distinct]
    counts = np.bincount(codes + 1, minlength=len(texts) + 1)[1:]
    marks = set(numbers.MISSING_MARKS).difference(request.told.levels)
    marked = np.array([text in marks for text in texts], dtype=bool)
    declared = absent_texts(texts, missing, request.declared, exactly=bool(request.told.levels)) & ~marked
    if not any(isinstance(cell, str) for cell in distinct) and not isinstance(cells.dtype, pd.CategoricalDtype):
        declared &= np.array([not _is_number(cell) or abs(cell) >= EXACT for cell in distinct], dtype=bool)
    notes = missing_note(name, [texts[i] for i in np.flatnonzero(declared)], int(counts[declared].sum()))
    return _Cells(codes=codes, distinct=distinct, texts=texts, counts=counts, live=~marked & ~declared, notes=notes)


def _from_cells(request: Request, cells: _Cells) -> Column:
    name, source, live = request.variable.name, request.source, cells.live
    values = np.array([cell if _is_number(cell) else np.nan for cell in cells.distinct], dtype=float)
    places = [i for i in cells.places if isinstance(cells.distinct[i], str)]
    typed = [cells.texts[i] for i in places]
    percent = not request.as_codes and not np.nansum(np.abs(values[live])) and numbers.are_percentages(typed)
    if percent:
        typed = [text.rstrip("%％ ") for text in typed]
    mark = source.chosen_decimal or numbers.evident_mark(typed[:2000])
    if mark is None and source.european and not any("." in text for text in typed):
        mark = ","
    values[places] = numbers.parse_all(typed, mark or ".")
    marked = [
        text for text, i in zip(typed, places, strict=True) if not np.isnan(values[i]) and re.search("[.,]", text)
    ]
    is_number = live & ~np.isnan(values) & np.isfinite(values[live]).any()  # beside "sup", "inf" is a category
    stray = live & ~is_number
    if is_number.any():
        stray &= ~np.array([bool(numbers.MISSING_AMONG_NUMBERS.fullmatch(text)) for text in cells.texts])
    if stray.any():
        kept = cells.places
        problem = text_problem(
            name,
            [cells.distinct[i] for i in kept],
            [cells.texts[i] for i in kept],
            cells.counts[kept],
            ~stray[kept],
            lambda i: request.row(cells.codes == kept[i]),
        )
        return replace(_text_levels(request, cells), problem=problem)
    cells = replace(cells, live=is_number)
    if problem := _doubtful_mark(request, mark, marked, [cells.texts[i] for i in cells.places] if not percent else []):
        return replace(_text_levels(request, cells), problem=problem)
    if request.as_codes and _spelling_matters(request, cells):
        return _codes_as_typed(request, cells, values)
    comma = mark == "," and bool(marked)
    notes = cells.notes + ((f"{name} was read with a decimal comma.",) if comma else ())
    column = from_numbers(request, np.append(np.where(is_number, values, np.nan), np.nan)[cells.codes], notes)
    if comma and not source.chosen_decimal and not source.european:
        column = replace(column, doubts=(*column.doubts, _decimal_comma(name, marked[0])))
    if comma and source.settings.get("decimal") == ".":
        return replace(column, unportable=f"{name} has decimal commas, and would be read as text")
    return replace(column, unportable=f"{name} has percent signs, and would be read as text") if percent else column


def _is_number(cell: object) -> bool:
    return isinstance(cell, int | float | Decimal | np.integer | np.floating) and not isinstance(cell, bool)


def _doubtful_mark(request: Request, mark: str | None, marked: list[str], texts: list[str]) -> str | None:
    name, source = request.variable.name, request.source
    if not marked or source.chosen_decimal:
        return None
    points_may_group = source.european or source.settings.get("decimal") == ","
    if mark is None and ("," in "".join(marked) or points_may_group):
        return Advice(
            f"In the column '{name}', '{marked[0]}' could have a decimal mark or a thousands separator, and nothing "
            "else in the column tells which. Pass ",
            Setting("decimal", "."),
            " or ",
            Setting("decimal", ","),
            ".",
        )
    if mark == "," and not source.european and numbers.may_be_answers(texts):
        return Advice(
            f"In the column '{name}', '{marked[0]}' could be two answers, or a number with a decimal comma. For "
            "categories write ",
            as_categories(name),
            "; for numbers pass ",
            Setting("decimal", ","),
            ".",
        )
    return None


def _decimal_comma(name: str, example: str) -> Doubt:
    return Doubt(
        code="decimal-comma",
        variables=(name,),
        message=f"{name} was read with a decimal comma, so that '{example}' is {numbers.parse(example, ','):.10g}.",
        advice=Advice("If that is right, pass ", Setting("decimal", ","), " to say so."),
    )


def _spelling_matters(request: Request, cells: _Cells) -> bool:
    listed = [text for text in (*request.told.levels, *request.told.fitted) if isinstance(text, str)]
    texts = [*(cells.texts[i] for i in cells.places), *request.told.fitted]
    return has_telling_digits(texts) or len(set(one_spelling(listed))) < len(set(listed))


def _codes_as_typed(request: Request, cells: _Cells, values: Array) -> Column:
    """In the order of their numbers, which they keep as codes."""
    name = request.variable.name
    others = [cell for cell in request.variable.missing if cleaned(cell) not in cells.texts]
    absent = cells.live & absent_numbers(values, others, request.declared)
    notes = missing_note(name, [cells.texts[i] for i in np.flatnonzero(absent)], int(cells.counts[absent].sum()))
    cells = replace(cells, live=cells.live & ~absent, notes=cells.notes + notes)
    codes = {cells.texts[i]: float(values[i]) for i in cells.places}
    order = sorted(codes, key=lambda text: (codes[text], text))
    column = _with_levels(request, cells, {i: cells.texts[i] for i in cells.places}, order)
    shared = pd.Index([codes[text] for text in order]).duplicated(keep=False)
    twins = [text for text, is_shared in zip(order, shared, strict=True) if is_shared]
    # Another program reads a text file's digits as numbers, and any other file's cells as they are stored.
    text_file = request.source.retype is not None
    levels = tuple(
        Level(level.label, (codes[level.label],) if text_file and not twins else level.cells, codes[level.label])
        for level in column.variable.levels
    )
    near = [text for text in twins if abs(codes[text]) < 1e15]
    return replace(
        column,
        variable=replace(column.variable, levels=levels),
        doubts=(kept_apart(name, near),) if near else (),
        unportable=read_as_one(name) if twins and text_file else None,
    )


def _text_levels(request: Request, cells: _Cells) -> Column:
    name, places = request.variable.name, cells.places
    kept, counts = [cells.texts[i] for i in places], cells.counts[places].tolist()
    spelled = merged(kept, counts) if request.told.join_spellings else kept
    joined = {text: to for text, to in zip(kept, spelled, strict=True) if text != to}
    if joined:
        check_letter_case(name, kept, spelled, counts)
    order = sorted(set(spelled), key=alphabetical)
    column = _with_levels(request, cells, dict(zip(places, spelled, strict=True)), natural_order(order) or order)
    if not joined:
        return column
    doubt = joined_spellings(name, joined)
    return replace(column, notes=(*column.notes, doubt.message), doubts=(doubt,))


def _declared_levels(request: Request, series: pd.Series, cells: _Cells) -> Column:
    labels, distinct = request.declared.value_labels, cells.distinct
    rank = {cell: place for place, cell in enumerate(list(labels) or list(series.cat.categories))}
    places = sorted(cells.places, key=lambda i: (rank.get(distinct[i], len(rank)), str(distinct[i])))
    spelled = {i: cleaned(labels.get(distinct[i], distinct[i])) for i in places}
    order = list(dict.fromkeys(spelled.values()))
    chosen = (not labels and series.cat.ordered) or order not in (sorted(order), sorted(order, key=alphabetical))
    return replace(_with_levels(request, cells, spelled, order), ordered=bool(chosen))


def _with_levels(request: Request, cells: _Cells, spelled: dict[int, str], order: list[str]) -> Column:
    members: dict[str, list[Cell]] = {label: [] for label in order}
    rank = {label: place for place, label in enumerate(order)}
    places = np.full(len(cells.distinct) + 1, np.nan)
    for i, label in spelled.items():
        cell = cells.distinct[i]
        members[label].append(float(cell) if _is_number(cell) else str(cell))  # type: ignore[arg-type]
        places[i] = rank[label]
    levels = tuple(Level(label, tuple(sorted(own, key=str)), _code(label, own[0])) for label, own in members.items())
    return Column(replace(request.variable, levels=levels), places[cells.codes], cells.notes)


def _code(label: str, cell: Cell) -> float | None:
    return cell if isinstance(cell, float) else {"false": 0.0, "true": 1.0}.get(label.lower())
