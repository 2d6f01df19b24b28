"""Which options go together. One that would have no effect is refused by name."""

from ..errors import InputError
from ..options import Options
from .family import CLUSTERED, EXCHANGEABLE, INDEPENDENT, MATCHED, Family
from .kinds import KINDS
from .methods.firth import Firth
from .traits import FOR_ONE_PERSON, Trait

_NEEDS = {
    "correlation": "cluster",
    "criterion": "select",
    "threshold": "select",
    "keep": "select",
    "clusters_are": "cluster",
    "auxiliary": "impute",
}
_EXCLUDES = {
    ("strata", "cluster"): "the conditional likelihood already allows for the matched sets",
    ("strata", "weights"): "each row of a matched set must be one person",
    ("strata", "trials"): "each row of a matched set must be one person",
    ("trials", "event"): "the outcome already counts the events",
    ("criterion", "threshold"): "selection by AIC has no threshold",
}
_STRUCTURES = {"strata": MATCHED, "correlation": EXCHANGEABLE, "cluster": CLUSTERED}
# The traits that an option needs, where it is given (or has this value).
_TRAITS: dict[tuple[str, object], tuple[Trait, ...]] = {
    ("event", None): (Trait.BINARY,),
    ("trials", None): (Trait.BINARY,),
    ("cutoff", None): (Trait.BINARY, Trait.PREDICTS),
    ("strata", None): (Trait.ODDS,),
    ("design", "case-control"): (Trait.ODDS,),
    ("method", "firth"): Firth.needs,
    ("ci", "profile"): (Trait.BINARY, Trait.LIKELIHOOD),
    ("criterion", "aic"): (Trait.LIKELIHOOD,),
    ("bootstrap", None): (Trait.PREDICTS,),
    ("aim", "prediction"): (Trait.PREDICTS,),
    ("s_curves", "profile"): FOR_ONE_PERSON,
    ("holdout", None): (Trait.PREDICTS,),
    ("validation_data", None): (Trait.PREDICTS,),
}

_NOT_IMPUTED = {
    "weights": "each of the people whom a row counts would need values of their own",
    "trials": "each of the people whom a row counts would need values of their own",
    "strata": "the imputations would have to respect the matched sets",
    "select": "each imputation could choose other terms",
    "holdout": "the outcomes that are set aside would have helped to impute; the bootstrap validates instead",
}


def check_imputing(options: Options, weights: str | None) -> None:
    """`weights` may come from the file, as may imputations."""
    option = "impute" if options.impute else "imputed"
    reasons = {f"'{name}'": reason for name, reason in _NOT_IMPUTED.items() if getattr(options, name)}
    if weights and not options.weights:
        reasons["the SPSS file's WEIGHT BY, which weighting='none' turns off"] = _NOT_IMPUTED["weights"]
    if options.ci == "profile":
        reasons["ci='profile'"] = "Rubin's rules pool standard errors"
    for other, reason in reasons.items():
        way = "Leave one out" if option == "impute" else "Leave that out, or pass impute=0 for the complete cases"
        raise InputError(f"The option '{option}' cannot be combined with {other}: {reason}. {way}.")


def family_of(options: Options) -> Family:
    given = {name: value for name, value in options.given().items() if name not in ("bootstrap", "impute") or value}
    for name, needed in _NEEDS.items():
        if name in given and needed not in given:
            raise InputError(f"The option '{name}' has no effect without '{needed}'. Pass both, or neither.")
    if options.select == "univariable" and "criterion" in given:
        raise InputError(
            f"The option criterion={options.criterion!r} cannot be combined with select='univariable', which goes by "
            "each crude p-value. Leave out criterion, or use select='backward'."
        )
    for (first, second), reason in _EXCLUDES.items():
        if first in given and second in given:
            raise InputError(f"The options '{first}' and '{second}' cannot be combined: {reason}. Leave one out.")
    structure = next((own for option, own in _STRUCTURES.items() if option in given), INDEPENDENT)
    family = Family(kind=KINDS[options.kind], structure=structure, design=options.design)
    for (name, value), traits in _TRAITS.items():
        lacking = [trait for trait in traits if not family.has(trait)]
        if lacking and name in given and (value is None or value == given[name]):
            other = (
                "'strata'"
                if options.strata
                else "'cluster'"
                if lacking[0] not in family.structure.traits
                else "'design'"
            )
            other = (
                f"kind={options.kind!r}" if lacking[0].value.kind and lacking[0] not in family.kind.traits else other
            )
            own = f"'{name}'" if value is None else f"{name}={value!r}"
            reason = "Firth's fit is for ordinary logistic regression" if value == "firth" else family.lacks[lacking[0]]
            raise InputError(f"The option {own} cannot be combined with {other}: {reason}. Leave one out.")
    return family
