"""What a section is given."""

from dataclasses import dataclass, field
from functools import cached_property

from ..document import Block, Paragraph
from ..findings import Findings, findings_of
from ..formula.blueprint import Blueprint, Predictor
from ..models.fit import Fit
from ..models.methods.method import Description
from ..models.traits import Trait
from ..options import Options
from ..phrases import joined
from ..stats.analysis import Analysis
from ..stats.describe import SCATTER
from ..stats.effect import Effect
from ..stats.standardize import Risk
from .series import CurveMaker
from .units import group_unit_of, inner_unit_of, unit_of
from .wording import Wording, term_noun

MAX_PANELS = 24


@dataclass(frozen=True, eq=False)
class Context:
    """`shown` are the keys of the report's parts, and `covered` of those that its manuscript speaks of.

    The builder fills the rest as it goes, so that later parts can refer to earlier ones.
    """

    analysis: Analysis
    shown: frozenset[str] = frozenset()
    covered: frozenset[str] = frozenset()
    blocks: dict[str, list[Block]] = field(default_factory=dict)  # by part
    numbers: dict[str, str] = field(default_factory=dict)  # of tables and figures, by name
    sections: list[tuple[str, str]] = field(default_factory=list)  # the key of each, and where its parts stand
    omitted: dict[str, str] = field(default_factory=dict)  # reasons, by what was left out

    @property
    def fit(self) -> Fit:
        return self.analysis.fit

    @property
    def options(self) -> Options:
        return self.analysis.options

    @cached_property
    def words(self) -> Wording:
        return Wording(self.fit.equation, self.options.decimals, [*self.effects, *self.strata])

    @cached_property
    def findings(self) -> Findings:
        return findings_of(self.analysis)

    @cached_property
    def predictors(self) -> list[Predictor]:
        """With the exposure first."""
        return sorted(self.fit.blueprint.predictors, key=lambda predictor: predictor != self.analysis.study.exposure)

    @cached_property
    def method(self) -> Description:
        separated_by = joined(map(term_noun, self.analysis.unnested.separation or self.fit.separation))
        where = " in at least one imputation" if separated_by and self.fit.imputations else ""
        return self.fit.described(separated_by + where)

    @property
    def effects(self) -> list[Effect]:
        return self.analysis.effects

    @property
    def strata(self) -> list[Effect]:
        return self.analysis.stratum_effects

    @property
    def blueprint(self) -> Blueprint:
        """The model's terms, whatever the spelling of its formula."""
        return self.analysis.unnested.blueprint

    @cached_property
    def term_p(self) -> dict[str, float]:
        """Of each whole term. A product that cannot be tested as an interaction has NaN."""
        tables = (self.analysis.term_tests, self.analysis.interaction_tests)
        return {term: p for table in tables for term, p in zip(table["term"], table["p_value"], strict=True)}

    def is_clear(self, p_value: float) -> bool:
        """Whether an interval at the report's level would exclude no effect."""
        return bool(p_value < round(1 - self.options.confidence, 12))

    @property
    def risks(self) -> list[Risk]:
        return self.analysis.standardized_shares if self.has(Trait.CATEGORIES) else self.analysis.standardized_risks

    @cached_property
    def curves(self) -> CurveMaker:
        standardized = self.options.s_curves == "standardized"
        standardizer = self.analysis.standardizer if standardized else None
        self.fit.family.require(Trait.POPULATION)
        return CurveMaker(words=self.words, at=self.analysis.at, fit=self.fit, standardizer=standardizer)

    @cached_property
    def unit(self) -> tuple[str, str]:
        """What is analysed, in the singular and the plural."""
        return unit_of(self.options, self.analysis.study.cluster)

    @cached_property
    def group_unit(self) -> tuple[str, str]:
        return group_unit_of(self.options, self.analysis.study.cluster)

    @cached_property
    def inner_unit(self) -> tuple[str, str]:
        """Of the groups within those, where random intercepts are nested."""
        return inner_unit_of(next(iter(self.fit.sample.formula.random[1:]), None))

    def counted(self, count: float, unit: tuple[str, str] | None = None) -> str:
        """1,908 visits."""
        return f"{count:,.0f} {(unit or self.unit)[bool(count != 1)]}"

    def unless_in_manuscript(self, *sentences: str) -> list[Paragraph]:
        """A paragraph of sentences that the manuscript has too, for a report without it."""
        text = " ".join(filter(None, sentences))
        return [Paragraph(text)] if text and "manuscript" not in self.shown else []

    def has(self, *traits: Trait) -> bool:
        return self.fit.family.has(*traits)

    def cite(self, *names: str) -> str:
        """ " (Table 2, Figure 3)", for those that the report has."""
        cited = [self.numbers[name] for name in names if name in self.numbers]
        return f" ({', '.join(cited)})" if cited else ""

    def where(self, *names: str) -> str:
        """Table 2 and Figure 3: the same, as words of a sentence."""
        return joined(self.numbers[name] for name in names if name in self.numbers)


def first_panels(predictors: list[Predictor]) -> tuple[list[Predictor], str]:
    rest = len(predictors) - MAX_PANELS
    return predictors[:MAX_PANELS], f" The first {MAX_PANELS} of {len(predictors)} are drawn." if rest > 0 else ""


def points_drawn(c: Context) -> str:
    """What a caption must add about a scatter whose points are not simply the observations."""
    sample = c.fit.sample
    counted = " Each point is a row, whatever its count." if sample.sampling.counted else ""
    thinned = f" At most {SCATTER:,} points are drawn, the extremes among them." if len(sample.y) > SCATTER else ""
    return counted + thinned
