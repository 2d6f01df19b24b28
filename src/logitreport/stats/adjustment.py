"""The exposure's effect crude, after each step of adjustment, and in the full model: a paper's Model 1, 2 and 3."""

from dataclasses import dataclass

from ..errors import InputError, clipped
from ..formula.blueprint import Predictor
from ..formula.parse import parse
from ..models.fit import Fit
from ..models.fitting import refit
from ..models.study import Study
from .contrasts import At
from .rerun import Rerun, exposure_for, redesigned, written


@dataclass(frozen=True, eq=False)
class Step:
    """`added` are the adjusters that the step before did not have."""

    rerun: Rerun
    added: tuple[Predictor, ...]


def steps(study: Study, fit: Fit, at: At) -> list[Step]:
    """Each is fitted to the rows of the full model, with its coding and by its method."""
    if not study.options.adjust:
        return []
    exposure = exposure_for(study, "adjust")
    full, groups = Rerun.of("", fit, exposure, at), _groups(study, exposure)
    made, names = list[Step](), {exposure.name}
    for place, added in enumerate(groups):
        name, names = f"Model {place}" if place else "Crude", names | {predictor.name for predictor in added}
        try:
            design = redesigned(fit.design, [each for each in written(fit) if {*each.predictors} <= names])
            own = fit if place + 1 == len(groups) else refit(fit, design, study.options)
            made.append(Step(Rerun.of(name, own, exposure, at), added))
        except InputError:  # a smaller GEE can fail where the full one holds
            made.append(Step(full.unknown(name), added))
    return made


def _groups(study: Study, exposure: Predictor) -> list[tuple[Predictor, ...]]:
    """None, then what each step adds, then the rest. A step may repeat the one before, as in "age", "age + sex"."""
    left, groups = [p for p in study.fit.blueprint.predictors if p != exposure], [tuple[Predictor, ...]()]
    for text in study.options.adjust:
        try:
            named = _named(study, text)
            if not (added := tuple(p for p in left if p in named)):
                raise InputError("It adds no adjuster to the steps before it. Leave it out.")
        except InputError as error:
            raise error.within(f"In the option 'adjust', at \"{clipped(text)}\"", "adjust") from None
        groups.append(added)
        left = [p for p in left if p not in added]
    return [*groups, tuple(left)] if left else groups


def _named(study: Study, text: str) -> list[Predictor]:
    sample = study.fit.sample
    step = parse(f"{sample.formula.code(sample.formula.outcome)} ~ {text}", sample.source.names)
    places = {name: place for place, name in sample.formula.places().items()}
    columns = step.columns(*(factor for term in step.terms for factor in term))
    named = [p for p in study.fit.blueprint.predictors if {places[name] for name in p.variables} <= columns.keys()]
    for place in columns.keys() - {places[name] for p in named for name in p.variables}:
        candidates = study.candidates.blueprint.predictors
        if study.steps and any(place in map(places.get, p.variables) for p in candidates):
            raise InputError(f"Selection removed '{columns[place]}' from the model. Name it in 'keep'.")
        raise InputError(f"'{columns[place]}' is no predictor of the full model. Add it to the formula.")
    return named
