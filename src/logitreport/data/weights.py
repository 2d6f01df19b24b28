"""Which column weights the rows, and whether it can be taken to count people."""

import re

import pandas as pd

from ..errors import InputError
from ..options import Options
from ..remedy import Advice, Setting
from .names import find, folded, is_identifier, plain
from .problems import FEW
from .source import Source

LARGE = 50  # a person in a national survey stands for hundreds or thousands
WIDEST_TABLE = 30
_WEIGHT = "(weight|wgh?t|wt)s?"
_COUNT_NAME = re.compile(r"n|n[ _.].*|.*[ _.]n|.*(count|freq|number|cases|people|persons|patients|anzahl).*")
_WEIGHT_NAME = re.compile(rf".*({_WEIGHT}|gewicht|peso|poids|pond).*")
_SURVEY_NAME = re.compile(
    rf".*(survey|svy|sampl?|sampling|sample|design|final|fnl|person|pop|prob|strat|llcp)[ _.]?({_WEIGHT}|w)\d*"
    rf"|(p|s|d|hh|per|ps|ps?sp)[ _.]?{_WEIGHT}.*|wt[ _.]?(fa|mec|int|saf|dr|ss).*|s?ip[tc]?w|[hm]?v005"
)


def weight_column(source: Source, options: Options) -> str | None:
    """Counts multiply the sample size, so weights that may be anything else are refused until `weighting` says."""
    if options.weighting == "none":
        if options.weights:
            raise InputError(
                f"The option weighting='none' cannot be combined with weights={options.weights!r}: it only turns off "
                "an SPSS file's WEIGHT BY. Leave one out."
            )
        return None
    if options.survey_weights:  # they take the place of any WEIGHT BY
        return None
    name = options.weights or source.weight
    if name is None:
        return None
    place = find(name, source.names)
    values = pd.to_numeric(source.cells(place), errors="coerce").astype(float)
    values = values[values > 0]
    fractions = values[values % 1 > 0]
    if options.weights:
        # Fractions are refused where the counts are read.
        if not options.weighting and fractions.empty and _like_survey_weights(source, place, values):
            raise InputError(
                Advice(
                    f"The option 'weights' counts people, but '{name}' looks like survey weights. {_inflation(values)} "
                    "If they are counts, pass ",
                    Setting("weighting", "counts"),
                    ". To analyse the rows unweighted, leave out 'weights'. ",
                    _as_survey(name, example=True),
                )
            )
        return name
    unweighted = Advice("To analyse the rows unweighted, pass ", Setting("weighting", "none"), ". ", _as_survey(name))
    if not fractions.empty:
        raise InputError(
            Advice(
                f"The SPSS file has WEIGHT BY {name} on, and a weight of {plain(float(fractions.iloc[0]))} cannot be "
                "a count of people. ",
                unweighted,
            )
        )
    if not options.weighting and (values != 1).any() and not _is_table_of_counts(source, place):
        raise InputError(
            Advice(
                f"The SPSS file has WEIGHT BY {name} on, but does not look like a table of counts. "
                f"{_inflation(values)} "
                "If they are counts, pass ",
                Setting("weighting", "counts"),
                ". ",
                unweighted,
            )
        )
    return name


def weight_by_place(source: Source) -> set[int]:
    """The place of WEIGHT BY's column, which is no predictor for a dot even when it is not applied."""
    return {source.names.index(source.weight)} if source.weight in source.names else set()


def check_weighting(options: Options, source: Source) -> None:
    if options.weighting and not (options.weights or source.weight):
        raise InputError(
            "The option 'weighting' has no effect without 'weights' or an SPSS file that has WEIGHT BY on. "
            "Leave it out."
        )


def _as_survey(name: str, example: bool = False) -> Advice:
    return Advice(
        "If they are survey or propensity weights, pass ", Setting("survey_weights", name, example=example), "."
    )


def _inflation(values: pd.Series) -> str:
    return f"Taken as counts, its weights would turn {len(values):,} rows into {values.sum():,.0f} people."


def _like_survey_weights(source: Source, place: int, values: pd.Series) -> bool:
    name = folded(source.names[place])
    varied = values.nunique() >= min(0.7 * len(values), 100)
    large = len(values) > FEW and values.median() >= LARGE and (varied or _WEIGHT_NAME.fullmatch(name))
    return bool(large or _SURVEY_NAME.fullmatch(name)) and not _is_table_of_counts(source, place)


def _is_table_of_counts(source: Source, place: int) -> bool:
    """Whether a row stands for a kind of person. A file of individuals repeats rows, or measures or names them."""
    name = folded(source.names[place])
    others = [at for at in range(len(source.names)) if at != place]
    if _SURVEY_NAME.fullmatch(name) or len(others) > WIDEST_TABLE:
        return False
    rows = pd.DataFrame({at: pd.factorize(source.cells(at).astype(str))[0] for at in others})
    few = [at for at in others if rows[at].nunique() <= FEW]
    if _COUNT_NAME.fullmatch(name) and not _WEIGHT_NAME.fullmatch(name) and few == others:
        return True
    if any(is_identifier(source.names[at]) for at in others) or rows.duplicated().any():
        return False
    if len(rows) <= FEW:
        return True
    # In a cross-table, most rows have a twin that differs in one column alone, such as the outcome.
    return any(rows.drop(columns=at).duplicated(keep=False).mean() > 0.5 for at in few)
