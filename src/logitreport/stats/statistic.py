"""The table of statistics. One declaration gives a statistic its cache, its conditions and its place in the JSON."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ..errors import NotApplicable
from ..models.fit import Fit
from ..models.traits import Trait

T = TypeVar("T")
STATISTICS: dict[str, "Statistic[Any]"] = {}


@dataclass(frozen=True)
class Rule:
    """How a statistic is pooled: what is `kept` of it from each imputation, and how those are `joined`."""

    joined: Callable[[list[Any], Fit], Any]
    kept: Callable[[Any], Any] = lambda value: value


@dataclass(frozen=True, kw_only=True)
class Statistic(Generic[T]):
    """An attribute of an Analysis that is computed once, if the model has the traits that it `needs`.

    It is computed again when one of the report's `options` changes. `key` is its path in the JSON, if it has one.

    After imputation, one that is `pooled` is computed in each imputation, and that rule joins the results. Any other
    is computed once, from the pooled fit or the observed values.
    """

    compute: Callable[[Any], T]
    needs: tuple[Trait, ...]
    options: tuple[str, ...]
    key: str | None
    pooled: Rule | None

    def __set_name__(self, owner: type, name: str) -> None:
        STATISTICS[name] = self

    def __get__(self, analysis: Any, owner: type | None = None) -> T:
        if analysis is None:
            return self  # type: ignore[return-value]
        analysis.fit.family.require(*self.needs)
        name = self.compute.__name__
        if self.pooled and analysis.fit.imputations:
            if isinstance(each := analysis.of_copies[name], NotApplicable):
                raise NotApplicable(each.reason)
            value: T = self.pooled.joined(each, analysis.fit)
        else:
            value = self.compute(analysis)
        analysis.__dict__[name] = value
        return value


def statistic(
    *needs: Trait, options: tuple[str, ...] = (), key: str | None = None, pooled: Rule | None = None
) -> Callable[[Callable[[Any], T]], Statistic[T]]:
    return lambda compute: Statistic(compute=compute, needs=needs, options=options, key=key, pooled=pooled)


def in_each(analyses: Iterable[Any]) -> dict[str, list[Any] | NotApplicable]:
    """Every pooled statistic of each imputation's analysis. They share one pass, since each costs a fit to make."""
    results: dict[str, list[Any] | NotApplicable] = {}
    for analysis in analyses:
        for name, own in STATISTICS.items():
            if own.pooled and isinstance(values := results.setdefault(name, []), list):
                try:
                    values.append(own.pooled.kept(getattr(analysis, name)))
                except NotApplicable as why:
                    results[name] = NotApplicable(why.reason)  # without its traceback, which holds the rows
    return results


def maybe(compute: Callable[[], T]) -> T | None:
    """A statistic, or None where it does not apply."""
    try:
        return compute()
    except NotApplicable:
        return None
