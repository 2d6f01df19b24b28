"""Which options go together. One that would have no effect is refused by name."""

from ..errors import InputError
from ..formula.intercepts import without_intercepts, written
from ..options import Options
from ..remedy import Advice, Setting
from .family import CLUSTERED, EXCHANGEABLE, INDEPENDENT, MATCHED, MIXED, SURVEYED, Family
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
    "strength": "penalty",
    "update": "validation_data",
    "survey_strata": "survey_weights",
    "survey_population": "survey_weights",
}
_EXCLUDES = {
    ("strata", "cluster"): "the conditional likelihood already allows for the matched sets",
    ("strata", "weights"): "each row of a matched set must be one person",
    ("strata", "trials"): "each row of a matched set must be one person",
    ("trials", "event"): "the outcome already counts the events",
    ("criterion", "threshold"): "selection by AIC has no threshold",
    **{
        ("penalty", name): "a shrunken coefficient estimates no one effect"
        for name in ("exposure", "trend", "adjust", "sensitivity")
    },
    **{("penalty", name): "the penalty decides the fit" for name in ("select", "method", "ci", "correlation")},
    ("penalty", "strata"): "a conditional model makes no predictions to tune it by",
    ("penalty", "survey_weights"): "its folds would not follow the survey's design",
    ("survey_weights", "weights"): "each row of a survey must be one person",
    ("survey_weights", "trials"): "each row of a survey must be one person",
    ("survey_weights", "weighting"): "survey weights take the place of any others",
    ("survey_weights", "strata"): "that is for matched sets, and a survey's strata go in 'survey_strata'",
    ("survey_weights", "correlation"): "the design already allows for the sampling units",
    ("survey_weights", "holdout"): "it would split the design; the bootstrap validates instead",
}
_NOT_MIXED = {
    "cluster": "the random intercept already allows for the grouping",
    "strata": "the conditional likelihood already allows for the matched sets",
    "survey_weights": "a multilevel model needs a weight for each level; give the sampling units as 'cluster'",
    "penalty": "the penalty is for models without one, and 'cluster' keeps its folds whole",
    "update": "it would have to be fitted again to the new data",
    "select": "selection is for models without one, so choose the terms with 'cluster' in its place",
}
_STRUCTURES = {"survey_weights": SURVEYED, "strata": MATCHED, "correlation": EXCHANGEABLE, "cluster": CLUSTERED}
# The traits that an option needs, where it is given (or has this value).
_TRAITS: dict[tuple[str, object], tuple[Trait, ...]] = {
    ("event", None): (Trait.BINARY,),
    ("trials", None): (Trait.BINARY,),
    ("cutoff", None): (Trait.BINARY, Trait.PREDICTS),
    ("required_sensitivity", None): (Trait.BINARY, Trait.PREDICTS),
    ("strata", None): (Trait.ODDS, Trait.BINARY),
    ("correlation", None): (Trait.FITTED,),
    ("design", "case-control"): (Trait.ODDS,),
    ("method", "firth"): Firth.needs,
    ("ci", "profile"): (Trait.LIKELIHOOD,),
    ("criterion", "aic"): (Trait.LIKELIHOOD,),
    ("bootstrap", None): (Trait.PREDICTS,),
    ("aim", "prediction"): (Trait.PREDICTS,),
    ("s_curves", "profile"): FOR_ONE_PERSON,
    ("validate_by", None): (Trait.PREDICTS,),
    ("holdout", None): (Trait.PREDICTS,),
    ("validation_data", None): (Trait.PREDICTS,),
    ("update", None): FOR_ONE_PERSON,
}

_NOT_FOR = {
    ("ci", "profile", Trait.CONTINUOUS): "it is for a binary outcome. Leave one out",
    ("design", "case-control", Trait.ORDERED): "sampling by outcome distorts a common odds ratio. Use 'multinomial'",
}
_NOT_IMPUTED = {
    "weights": "each of the people whom a row counts would need values of their own",
    "trials": "each of the people whom a row counts would need values of their own",
    "strata": "the imputations would have to respect the matched sets",
    "penalty": "shrunken coefficients have no variances to pool",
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
        way = (
            "Leave one out"
            if option == "impute"
            else Advice("Leave that out, or pass ", Setting("impute", 0), " for the complete cases")
        )
        raise InputError(Advice(f"The option '{option}' cannot be combined with {other}: {reason}. ", way, "."))


def _check_mixed(options: Options, term: str) -> None:
    reasons = {f"'{name}'": reason for name, reason in _NOT_MIXED.items() if getattr(options, name)}
    if not {Trait.LIKELIHOOD, Trait.FITTED} <= KINDS[options.kind].traits:
        reasons[f"kind={options.kind!r}"] = "that kind allows for groups by the option 'cluster'"
    if options.method == "firth":
        reasons["method='firth'"] = "Firth's fit is for ordinary logistic regression"
    if options.ci == "profile":
        reasons["ci='profile'"] = "a mixed model's coefficients have Wald intervals"
    for other, reason in reasons.items():
        raise InputError(f"The option {other} cannot be combined with the random intercept {term}: {reason}.")


def family_of(options: Options, formula: str = "") -> Family:
    given = {name: value for name, value in options.given().items() if name not in ("bootstrap", "impute") or value}
    if random := without_intercepts(formula)[1]:
        _check_mixed(options, written(random))
    for name, needed in _NEEDS.items():
        if name in given and needed not in given and not (random and name == "clusters_are"):
            raise InputError(f"The option '{name}' has no effect without '{needed}'. Pass both, or neither.")
    if options.select == "univariable" and "criterion" in given:
        raise InputError(
            Advice(
                f"The option criterion={options.criterion!r} cannot be combined with select='univariable', which goes "
                "by each crude p-value. Leave out criterion, or use ",
                Setting("select", "backward"),
                ".",
            )
        )
    for (first, second), reason in _EXCLUDES.items():
        if first in given and second in given:
            raise InputError(f"The options '{first}' and '{second}' cannot be combined: {reason}. Leave one out.")
    if options.penalty and options.kind not in ("logistic", "linear"):
        raise InputError(
            f"The option 'penalty' cannot be combined with kind={options.kind!r}: it is for logistic and linear models."
        )
    if options.penalty and options.aim == "association":
        raise InputError(
            "The option 'penalty' cannot be combined with aim='association': it gives no intervals. Leave one out."
        )
    structure = next((own for option, own in _STRUCTURES.items() if option in given), MIXED if random else INDEPENDENT)
    family = Family(kind=KINDS[options.kind], structure=structure, design=options.design, penalty=options.penalty)
    for (name, choice, trait), reason in _NOT_FOR.items():
        if given.get(name) == choice and family.has(trait):
            raise InputError(f"The option {name}={choice!r} cannot be combined with kind={options.kind!r}: {reason}.")
    for (name, value), traits in _TRAITS.items():
        lacking = [trait for trait in traits if not family.has(trait)]
        if lacking and name in given and (value is None or value == given[name]):
            other = (
                "'strata'"
                if options.strata
                else "'survey_weights'"
                if options.survey_weights and lacking[0] not in family.structure.traits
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
