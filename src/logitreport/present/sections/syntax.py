"""The fitted model in R, Stata and SPSS."""

from collections.abc import Iterator

from ...document import Block, Code, Heading, Paragraph
from ...errors import NotApplicable
from ..context import Context
from ..syntax import PROGRAMS
from ..syntax.script import check_unpooled


def programs(c: Context) -> Iterator[Block]:
    if c.options.holdout:
        raise NotApplicable("no other program draws the same holdout sample, so there is no faithful equivalent")
    check_unpooled(c.fit)
    text = (
        "A coauthor can check the coefficients with one of these. Each builds the model's columns under names that "
        "start with m_, so that the event, reference levels, units and rows are the same as here. Remove any units, "
        "notes or totals from the data first."
    )
    if c.options.penalty and not c.options.strength:
        text += " The strength of the penalty is given, as no other program draws the same folds."
    yield Paragraph(f"{text} They fit the final model, without repeating the selection." if c.options.select else text)
    reasons = []
    for name, write in PROGRAMS.items():
        yield Heading(name)
        try:
            yield Code(write(c.analysis.study.candidates if c.options.penalty else c.fit, c.options))
        except NotApplicable as why:
            reasons.append(why.reason)
            yield Paragraph(f"There is no faithful equivalent in {name}: {why.reason}.")
    if len(reasons) == len(PROGRAMS):
        raise NotApplicable(f"no program has a faithful equivalent; in R, {reasons[0]}")
