"""From a formula and a source to the final fit, through any selection."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..data.source import Source
from ..errors import InputError
from ..formula.blueprint import Predictor
from ..formula.sample import Sample
from ..options import Options
from ..progress import Progress
from .combinations import family_of
from .fit import Fit
from .fitting import fit_design, refit, solve
from .preparation import Preparation, prepare, sample_of
from .retained import with_statsmodels
from .selection import Step, select
from .shrunk import ShrunkFit
from .univariable import Crude, enter, screen


@dataclass(frozen=True, eq=False, kw_only=True)
class Study:
    """`candidates` is the fit before selection. `crude` has the fits that univariable selection went by."""

    options: Options
    preparation: Preparation
    fit: Fit
    candidates: Fit
    steps: tuple[Step, ...]
    crude: tuple[Crude, ...] = ()

    @property
    def exposure(self) -> Predictor | None:
        return self.fit.blueprint.predictor(self.options.exposure) if self.options.exposure else None

    @property
    def cluster(self) -> str | None:
        """The column of the groups that are independent of one another."""
        return next(iter(self.fit.sample.formula.random), self.options.cluster)

    def copies(self) -> Iterator["Study"]:
        """Each imputation as a study of its own, fitted when it is wanted, or else this one."""
        if not self.fit.imputations:
            yield self
            return
        for design in self.fit.design.copies():
            fit = refit(self.fit, design, self.options)
            yield replace(self, fit=fit, candidates=fit)


def fit_study(formula: str, source: Source, options: Options, progress: Progress | None = None) -> Study:
    return fit_sample(sample_of(formula, source, family_of(options, formula), options), options, progress)


def fit_sample(whole: Sample, options: Options, progress: Progress | None = None) -> Study:
    family = family_of(options, whole.formula.text)
    preparation = prepare(whole, family, options, progress)
    candidates = (fit_design if whole.dataset.gaps else solve)(preparation.design, family, options)
    _check_names(candidates, options)
    preparation = replace(preparation, design=candidates.design)  # so that dropped columns are not held twice
    crude = screen(preparation, candidates, options) if options.select == "univariable" else ()
    if options.select == "univariable":
        kept, steps = enter(candidates.blueprint, crude, options)
    else:
        kept, steps = select(candidates, options, progress) if options.select else ([], [])
    if steps:
        fit = fit_design(candidates.design.selected(kept), family, options)
        fit = replace(fit, dropped=tuple(d for d in candidates.dropped if d.parameter not in fit.blueprint.parameters))
    elif isinstance(candidates, ShrunkFit):
        fit = candidates.without_zeros()
    else:
        fit = candidates = with_statsmodels(candidates)
    return Study(
        options=options, preparation=preparation, fit=fit, candidates=candidates, steps=tuple(steps), crude=crude
    )


def check_values(fit: Fit, options: Options) -> None:
    for name, values in options.at.items():
        predictor = fit.blueprint.predictor(name)
        if not (predictor.curved or fit.blueprint.modifiers(predictor)):
            raise InputError(
                f"The option 'at' has no effect for '{name}', which is neither a curve nor in an interaction."
            )
        if not 0 < len(values) <= 20:
            raise InputError(f"The option 'at' takes 1 to 20 values for '{name}'.")
        for value in values:
            predictor.point(value)


def _check_names(fit: Fit, options: Options) -> None:
    check_values(fit, options)
    if options.exposure:
        lost = {name for each in fit.dropped for name in each.parameter.predictors} - {
            p.name for p in fit.blueprint.predictors
        }
        if options.exposure in lost:
            raise InputError(
                f"The exposure '{options.exposure}' cannot be estimated: it repeats other terms, or is the same "
                "throughout each matched set. Leave out the terms that it repeats."
            )
        fit.blueprint.predictor(options.exposure)
