"""The names that well-known surveys give to the columns of their designs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..data.names import folded


@dataclass(frozen=True, kw_only=True)
class Naming:
    """Patterns in lower case, the likeliest first."""

    survey: str
    weights: str
    strata: str
    units: str


_NAMINGS = (
    Naming(
        survey="NHANES",
        weights=r"wtmec[24]yr wtmecprp wtint[24]yr wtintprp wtph2yr wts\w+(yr|prp) wtdr(d1|2d)(pp)?",
        strata="sdmvstra",
        units="sdmvpsu",
    ),
    Naming(survey="NHIS", weights="wtfa_(a|c|sa|sc) wtfa", strata="pstrat strat_p", units="ppsu psu_p"),
    Naming(survey="BRFSS", weights="x?_llcpwt x?_finalwt", strata="x?_ststr", units="x?_psu"),
    Naming(survey="DHS", weights="v005", strata="v022 v023", units="v021 v001"),
    Naming(survey="DHS", weights="mv005", strata="mv022 mv023", units="mv021 mv001"),
    Naming(survey="DHS", weights="hv005", strata="hv022 hv023", units="hv021 hv001"),
    Naming(survey="KNHANES", weights="wt_itvex wt_oe wt_ntr wt_tot", strata="kstrata", units="psu"),
    Naming(survey="MEPS", weights=r"perwt\d\df", strata="varstr", units="varpsu"),
    Naming(survey="HCUP", weights="discwt", strata="(nis|neds|nrd|kid)_stratum", units="hosp_(nis|ed|nrd|kid)"),
)


@dataclass(frozen=True, kw_only=True)
class Recognized:
    """`columns` has the likeliest for each option. `weights` are all that the data has, as a survey has several."""

    survey: str
    columns: dict[str, str]
    weights: list[str]


def recognized(names: Sequence[str]) -> Recognized | None:
    """The survey with most of its design among these columns. One name alone must be that of its weights."""
    lower = {folded(name): name for name in names}

    def like(patterns: str) -> list[str]:
        return [name for each in patterns.split() for low, name in lower.items() if re.fullmatch(each, low)]

    surveys = []
    for naming in _NAMINGS:
        weights = like(naming.weights)
        parts = {"survey_weights": weights, "survey_strata": like(naming.strata), "cluster": like(naming.units)}
        columns = {option: own[0] for option, own in parts.items() if own}
        # Many files number their columns v001, v002 and so on, whereas no DHS recode skips v000.
        numbered = naming.weights == "v005" and {"v004", "v006"} <= lower.keys() and "v000" not in lower
        if (weights or len(columns) > 1) and not numbered:
            surveys.append(Recognized(survey=naming.survey, columns=columns, weights=weights))
    return max(surveys, key=lambda each: len(each.columns), default=None)
