"""What a model can be asked for. A kind or a structure of rows has a trait only if it lists it."""

from dataclasses import dataclass
from enum import Enum

_CLUSTERED = "it assumes independent rows, and these are clustered"
_MATCHED = "a conditional model has no intercept, so no probabilities"


@dataclass(frozen=True, eq=False, kw_only=True)
class Lacking:
    """What is said when the kind, or the structure, lacks a trait. One that has no reason here has no say."""

    kind: str | None = None
    structure: str | None = None


class Trait(Enum):
    BINARY = Lacking(kind="it is for a binary outcome")
    CONTINUOUS = Lacking(kind="it is for a continuous outcome")
    CATEGORIES = Lacking(kind="it is for an ordinal or multinomial outcome")
    ORDERED = Lacking(kind="it is for an ordinal outcome")
    NOMINAL = Lacking(kind="it is for a multinomial outcome")
    ODDS = Lacking(kind="this model's coefficients are not log odds")
    # There is a likelihood to test with, and to take the variance from.
    LIKELIHOOD = Lacking(kind="this model has robust errors and no true likelihood", structure=_CLUSTERED)
    # Each row has a fitted value, and so a residual.
    FITTED = Lacking(
        kind="it needs one fitted value for each row, and there is one for each category", structure=_MATCHED
    )
    # That value can serve as the row's prediction.
    PREDICTS = Lacking(kind="this model is not made to predict", structure=_MATCHED)
    # Its average holds outside the sample.
    POPULATION = Lacking(kind="this model does not estimate risks or means", structure=_MATCHED)
    # Its coefficients have standard errors. Only a penalty takes that away.
    INFERENCE = Lacking(structure="its coefficients have no standard errors")
    INDEPENDENT = Lacking(structure=_CLUSTERED)
    CLUSTERED = Lacking(structure="no clusters were given")
    MATCHED = Lacking(structure="no matched sets were given")
    RANDOM = Lacking(structure="the formula has no random intercept")
    SURVEY = Lacking(structure="no survey weights were given")


FOR_ONE_PERSON = (Trait.POPULATION, Trait.PREDICTS)  # a prediction that can be given to someone new
