"""The kinds of model, one to a file."""

from .cloglog import CLOGLOG
from .linear import LINEAR
from .logistic import LOGISTIC
from .modified_poisson import MODIFIED_POISSON
from .multinomial import MULTINOMIAL
from .ordinal import ORDINAL
from .probit import PROBIT

__all__ = ["KINDS", "LOGISTIC"]

KINDS = {kind.name: kind for kind in (LOGISTIC, PROBIT, CLOGLOG, MODIFIED_POISSON, LINEAR, ORDINAL, MULTINOMIAL)}
