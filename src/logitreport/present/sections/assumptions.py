"""Checks of what the model assumes."""

from collections.abc import Iterator
from functools import partial

from ...document import Block, Figure, Paragraph, Row, Table
from ...findings.finding import counted, tenths
from ...findings.fit import COOKS_DISTANCE
from ...findings.size import ENOUGH_EVENTS, TOO_FEW_EVENTS
from ...models.traits import Trait
from ...stats.residuals import residual_points
from .. import checks, numbers, pooled
from ..context import Context, points_drawn
from ..plots.canvas import panels
from ..plots.curves import paint_points
from ..plots.performance import paint_influence


def _events_of_categories(c: Context, parameters: str) -> str:
    epv = c.analysis.events_per_variable
    there, value = f"there {'is' if epv.parameters == 1 else 'are'} {parameters}", numbers.fixed(tenths(epv.value), 1)
    usual = f"The usual minimum is {ENOUGH_EVENTS}, which here would take"
    if c.has(Trait.ORDERED):
        return (
            f"For ordered categories, Whitehead's effective sample size takes the place of the events. It is "
            f"{epv.events:,} and {there} besides the thresholds, which gives {value} for each. {usual} an effective "
            f"size of {ENOUGH_EVENTS * epv.parameters:,}."
        )
    return (
        f"The rarest category occurs {counted(epv.events, 'time')} and {there} across all categories, besides the "
        f"intercepts, so the events per variable are {value}. {usual} {ENOUGH_EVENTS * epv.parameters:,} in the "
        "rarest category."
    )


def _across(c: Context) -> str:
    return " The df count a term's coefficients for all categories together." if c.has(Trait.NOMINAL) else ""


def events(c: Context) -> Iterator[Block]:
    epv = c.analysis.events_per_variable
    parameters = counted(
        epv.parameters, "candidate parameter" if c.options.select or c.options.penalty else "parameter"
    )
    if epv.parameters and c.has(Trait.CATEGORIES) and len(c.blueprint.outcome.levels) > 2:
        yield Paragraph(_events_of_categories(c, parameters))
    elif epv.parameters:
        fewer = f"; {TOO_FEW_EVENTS} to {ENOUGH_EVENTS - 1} can do with bootstrap validation"
        resamples = (
            "bootstrap" in c.covered and c.has(Trait.PREDICTS) and not (c.options.select and c.has(Trait.SURVEY))
        )
        yield Paragraph(
            f"The rarer outcome occurs {counted(epv.events, 'time')} and there "
            f"{'is' if epv.parameters == 1 else 'are'} {parameters}, so the events per variable are "
            f"{numbers.fixed(tenths(epv.value), 1)}. The usual minimum is {ENOUGH_EVENTS}, which here would take "
            f"{ENOUGH_EVENTS * epv.parameters:,} of the rarer outcome"
            f"{fewer if resamples else ''}."
        )


def collinearity(c: Context) -> Iterator[Block]:
    inflation = c.analysis.collinearity
    if len(inflation) > 1:
        yield from c.unless_in_manuscript(checks.collinearity(c))
        rows = (
            Row((row.label, numbers.fixed(row.vif), str(row.df), numbers.fixed(row.adjusted)))
            for row in inflation.itertuples()
        )
        note = (
            "GVIF is the generalized variance inflation factor. Its df-th root is comparable between terms. "
            "Interactions raise it harmlessly."
        ) + pooled.aside(c, "Each GVIF is a mean over the imputations.")
        note += _across(c)
        yield Table(
            name="collinearity",
            caption="Collinearity",
            header=("Term", "GVIF", "df", "GVIF^(1/df)"),
            rows=tuple(rows),
            note=note,
        )


def linearity(c: Context) -> Iterator[Block]:
    straight = c.analysis.linearity.dropna()
    if len(straight):
        yield from c.unless_in_manuscript(checks.linearity(c))
        rows = (
            Row((row.label, numbers.fixed(row.statistic), pooled.test_df(c, row), numbers.p_value(row.p_value)))
            for row in straight.itertuples()
        )
        is_f = c.fit.imputations or c.has(Trait.CONTINUOUS, Trait.INDEPENDENT) or c.has(Trait.SURVEY)
        header = ("Predictor", "F" if is_f else "Score χ²", "df", "p")
        note = (
            "Each test adds the bends of a restricted cubic spline, or a square where values are too few. The "
            "p-values do not allow for testing several predictors."
        ) + pooled.aside(c, "F is the statistic D2, which pools the imputations' tests.")
        note += " Each test is across all categories." if c.has(Trait.NOMINAL) else ""
        yield Table(
            name="linearity",
            caption=f"Linearity of the {c.fit.family.measure.scale}",
            header=header,
            rows=tuple(rows),
            note=note,
        )


def residuals(c: Context) -> Iterator[Block]:
    if not c.has(Trait.CONTINUOUS):
        return
    points, spread = residual_points(c.fit.as_one()), c.analysis.spread
    painters = [
        partial(
            paint_points,
            x=points.fitted,
            y=points.residual,
            labels=("Fitted value", "Residual"),
            slope=0,
            trend=points.trend,
        ),
        partial(
            paint_points, x=points.normal, y=points.quantiles, labels=("Normal quantile", "Residual, in SDs"), slope=1
        ),
    ]
    test = (
        f"The Breusch-Pagan test of equal variance gives {numbers.p_clause(spread.p_value)}, and the"
        if checks.tests_spread(c)
        else "The"
    )
    caption = (
        "Residuals against fitted values, which should form a level band of even width, and a normal Q-Q plot, which "
        f"should follow the line. {test} residuals' skewness is {numbers.fixed(spread.skewness)}."
    )
    caption += pooled.aside(c, "The plots are of the first imputation, and the numbers are from all of them.")
    if c.has(Trait.RANDOM):
        caption += " Each residual includes its random intercepts."
    yield Figure("residuals", caption + points_drawn(c), partial(panels, painters))


def influence(c: Context) -> Iterator[Block]:
    top = c.analysis.influence.rows.dropna().drop_duplicates("row").head(5)
    if not len(top):
        return
    yield from c.unless_in_manuscript(checks.influence(c))
    distance, leverage = (numbers.column_decimals([top[name].max()]) for name in ("cooks_distance", "leverage"))
    rows = (
        Row(
            (
                str(r.row),
                numbers.fixed(r.cooks_distance, distance),
                numbers.fixed(r.leverage, leverage),
                numbers.fixed(r.residual),
                numbers.fixed(r.shift),
            )
        )
        for r in top.itertuples()
    )
    note = (
        "Rows are numbered as in the file, where a header is row 1, or from 1 in a DataFrame or statistics package. "
        "Shift is about the largest change in a slope if one observation were left out. "
        f"A distance above {COOKS_DISTANCE}, or a shift above 1, deserves a look."
    ) + pooled.aside(c, "Values are means over the imputations.")
    if c.has(Trait.RANDOM):
        note += " Influence is judged in the model without random intercepts."
    yield Table(
        name="influence",
        caption="The most influential rows",
        header=("Row", "Cook's distance", "Leverage", "Pearson residual", "Shift, in SEs"),
        rows=tuple(rows),
        note=note,
    )


def influence_plot(c: Context) -> Iterator[Block]:
    influential, numbered = c.analysis.influence, c.fit.sample.dataset.rows
    if not len(influential.rows.dropna()):
        return
    painter = partial(paint_influence, rows=influential.rows, first=int(numbered.min()), last=int(numbered.max()))
    which = (
        f"the {len(influential.rows)} most influential rows" if len(influential.rows) < len(numbered) else "each row"
    )
    if c.fit.imputations and len(influential.rows) < len(numbered):
        which = "the rows that are among the most influential in every imputation"
    largest = numbers.significant(influential.largest_cooks_distance, 2)
    yield Figure(
        "influence",
        f"{'Mean ' if c.fit.imputations else ''}Cook's distance of {which}. The largest is {largest}.",
        partial(panels, [painter], 0.9),
    )
