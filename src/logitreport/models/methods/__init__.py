"""The ways to fit a model, one to a file. Each has its numbers, its words and its commands in other programs."""

from ..family import Family
from .conditional import ConditionalLikelihood
from .gee import Gee
from .least_squares import LeastSquares
from .linearized import Linearized
from .maximum_likelihood import MaximumLikelihood
from .method import Method
from .mixed import MixedLikelihood
from .restricted import RestrictedLikelihood
from .sandwich import Sandwich
from .shrinkage import Shrinkage

# The first that suits a family is its usual method. Firth's is reached from maximum likelihood.
METHODS = (
    Shrinkage,
    RestrictedLikelihood,
    MixedLikelihood,
    Linearized,
    ConditionalLikelihood,
    Gee,
    Sandwich,
    LeastSquares,
    MaximumLikelihood,
)


def method_for(family: Family) -> Method:
    return next(method(family) for method in METHODS if method.suits(family))
