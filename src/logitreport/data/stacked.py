"""Multiple imputations, stored as copies of the data one below another. The copies are not more patients."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..options import MAX_IMPUTATIONS, Options
from ..remedy import Advice, Setting, example
from .arrays import Array
from .doubt import Doubt
from .names import cleaned, find, folded
from .problems import FEW
from .source import Source

# As SPSS, SAS, Stata, ice, mice and NHANES number the copies. R's read.csv puts an X before an underscore.
_NUMBER = re.compile(r"imputation_|x?(_imputation_|_mi_m|_mj|_mult_)|\.imp")
# These may mean something else, such as an implant, so they count only where the rows do repeat.
_PERHAPS_NUMBER = re.compile(r"[._]?(imp|imput[a-z]*|implicate|mi_?m)([ _.]?(m|n|no|nr|num|number|id|set|index))?_?")
_STATA_OWN = re.compile(r"x?_mi_(id|miss)")
_ROW_NUMBER = re.compile(r"\.id|x?_mi")
_WIDE_COPY = re.compile(r"x?_\d+_(.+)")

_PERSON = re.compile(r"\.id|x?_mi_id|x?_mi")


@dataclass(frozen=True, eq=False, kw_only=True)
class Stack:
    """`places` has, for the original data and then each imputation, where each original row stands in the `whole`.

    A row that an imputation leaves out, as Stata's mlong does with complete ones, stands where the original does.
    """

    whole: Source
    original: Source
    column: str
    places: Array


def stack_in(source: Source, options: Options, conditions: set[int]) -> Stack | None:
    """The imputations that `imputed` names, or SPSS's own, unless `conditions` choose among them."""
    if options.imputed:
        place = find(options.imputed, source.names)
    elif "Imputation_" in source.names and (source.file or "").lower().endswith((".sav", ".zsav")):
        place = source.names.index("Imputation_")
        if place in conditions or source.cells(place).nunique() < 2:
            return None
    else:
        return None
    name = source.names[place]
    if place in conditions:
        raise InputError(f"The option 'subset' cannot use '{name}', as 'imputed' pools every copy. Leave one out.")
    original, *copies = _copies(source, place)
    person = next((at for at, own in enumerate(source.names) if _PERSON.fullmatch(folded(own))), None)
    places = [_aligned(source, original, copy, person, name) for copy in copies]
    kept = np.isin(np.arange(len(source.rows)), original)
    return Stack(whole=source, original=source.keeping(kept), column=name, places=np.array([original, *places]))


def _is_original(cell: object) -> bool:
    return cleaned(cell) == "0" or cleaned(cell).lower().startswith("original")


def _copies(source: Source, place: int) -> list[Array]:
    """The rows of the original data, and then of each imputation."""
    name, cells = source.names[place], source.cells(place)
    codes, numbers = pd.factorize(cells)
    if (codes < 0).any():
        raise InputError(
            f"The column '{name}' numbers the imputations, but is empty in row {source.rows[np.argmin(codes)]}. "
            "Number every row, with 0 for the original data."
        )
    original = [at for at, number in enumerate(numbers.tolist()) if _is_original(number)]
    if len(original) != 1:
        raise InputError(
            f"The imputations numbered by '{name}' lack the original data, as number 0, so the values that were "
            'observed cannot be told from those that were not. Add them; in mice, use complete(imp, "long", include '
            "= TRUE)."
        )
    if not 2 <= len(numbers) - 1 <= MAX_IMPUTATIONS:
        raise InputError(
            f"Pooling needs 2 to {MAX_IMPUTATIONS:,} imputations, and '{name}' numbers {len(numbers) - 1:,} beside the "
            "original data. Check the column given as 'imputed'."
        )
    copies = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    return [copies.pop(original[0]), *copies]


def _aligned(source: Source, original: Array, copy: Array, person: int | None, name: str) -> Array:
    if person is None:
        if len(copy) != len(original):
            raise InputError(
                f"An imputation numbered by '{name}' has {len(copy):,} rows, and the original data have "
                f"{len(original):,}. Each needs every row, in one order, or a column named .id or _mi_id to match them."
            )
        return copy
    first, own = (pd.Index(source.cells(person).iloc[rows]) for rows in (original, copy))
    if not (first.is_unique and own.is_unique and own.isin(first).all()):
        raise InputError(
            f"The column '{source.names[person]}' must name each row once in every imputation numbered by '{name}', "
            "and in the original data. Mend it, or delete it to match the rows by their order."
        )
    places = original.copy()
    places[first.get_indexer(own)] = copy
    return places


def bookkeeping(source: Source, options: Options) -> set[int]:
    """The places of the columns that imputation adds, which a dot leaves out."""
    names = [folded(name) for name in source.names]
    numbers, known = _numbering(source, options), set(names)
    numbers += [find(options.imputed, source.names)] if options.imputed else []
    return {*numbers} | {
        place
        for place, name in enumerate(names)
        if _STATA_OWN.fullmatch(name)
        or (numbers and _ROW_NUMBER.fullmatch(name))
        or ((copy := _WIDE_COPY.fullmatch(name)) and copy[1] in known)
    }


def unstacked(source: Source, options: Options, validating: bool = False) -> Source:
    """Refuse rows from more than one copy. One imputed copy alone is let through, with a doubt."""
    for place in _numbering(source, options):
        name, copies = source.names[place], [cleaned(cell) for cell in source.cells(place).dropna().unique().tolist()]
        original = next(filter(_is_original, copies), None)
        if len(copies) > 1:
            renaming = "" if _NUMBER.fullmatch(folded(name)) else f" If '{name}' means something else, rename it."
            raise InputError(
                Advice(
                    f"The data holds multiple imputations, stacked and numbered by '{name}'. Its {len(source.rows):,} "
                    "rows repeat the same people, so intervals would be far too narrow. ",
                    _way_forward(name, original, options.subset, validating),
                    renaming,
                )
            )
        if copies and original is None:
            doubt = Doubt(
                code="single-imputation",
                message=f"The rows are one imputed copy of the data ({name} = {copies[0]}). Imputed values were "
                "treated as observed, so the intervals are too narrow.",
                advice="Analyse the data from before imputation, or stack them with every imputation and name the "
                "column that numbers them in the option imputed.",
            )
            source = replace(source, doubts=(*source.doubts, doubt))
    return source


def _way_forward(name: str, original: str | None, subset: tuple[str, ...], validating: bool) -> str:
    if original is None:
        pooling = Advice(", or add them as number 0 and pass ", example("imputed", name))
        return Advice("Use the data from before imputation", "" if validating else pooling, ".")
    condition = f"{name if name.isidentifier() else f'`{name}`'} == {original if original == '0' else repr(original)}"
    if validating:
        return f"Save the original rows, where {condition}, as a file of their own, and validate on that."
    originals = Setting("subset", [*subset, condition], text="" if subset else f'subset="{condition}"')
    return Advice(
        "To pool them, pass ",
        Setting("imputed", name),
        ". To analyse the complete cases of the original data, pass ",
        originals,
        ".",
    )


def _numbering(source: Source, options: Options) -> list[int]:
    grouped = options.cluster or options.strata or options.weights  # rows are then meant to resemble each other
    return [
        place
        for place, name in enumerate(map(folded, source.names))
        if _NUMBER.fullmatch(name)
        or (_PERHAPS_NUMBER.fullmatch(name) and ("imput" in name or not grouped) and _repeats(source, place))
    ]


def _repeats(source: Source, place: int) -> bool:
    """Whether the column splits the rows into equal parts, of which the last two are nearly the same."""
    parts = pd.Series(pd.factorize(source.cells(place))[0])
    sizes = parts.value_counts()
    if len(sizes) < 2 or sizes.min() != sizes.max() or sizes.min() <= FEW:
        return False
    first, second = (source.frame[(parts == part).to_numpy()] for part in sorted(sizes.index)[-2:])
    shares = []
    for at in range(len(source.names)):
        one, other = (part.iloc[:, at].reset_index(drop=True) for part in (first, second))
        if one.astype(str).nunique() > 1:
            shares.append((one.isna() | other.isna() | (one.astype(str) == other.astype(str))).mean())
    return bool(shares) and max(shares) == 1 and sum(shares) > 0.7 * len(shares)
