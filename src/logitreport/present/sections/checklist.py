"""The statistical items of STROBE, TRIPOD+AI and CONSORT, and where the report bears on each."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...document import Block, Paragraph, Row, Table
from ...formula.expression import JUMPS, columns_in, nodes
from ...models.traits import Trait
from ..context import Context

_GROUPS = {"random-effects": True, "clusters": True}


class Item(NamedTuple):
    """`sections` says, for each section's key, whether what it holds in this report bears on the item."""

    number: str
    topic: str
    sections: Mapping[str, bool]
    left: str  # to the author


def _measured(c: Context) -> set[str]:
    """The columns behind the predictors that hold a quantity, and not categories or a yes and no."""
    used = columns_in(*(predictor.expression for predictor in c.predictors))
    whole = {p.variables[0] for p in c.predictors if p.levels and p.expression == ("column", p.variables[0])}
    return {v.name for v in c.fit.blueprint.variables if v.name in used and not v.levels} - whole


def _grouped(c: Context) -> bool:
    """Whether the formula cuts a quantity into categories."""
    steps = (node for p in c.predictors if p.levels for node in nodes(p.expression) if node[0] in JUMPS)
    return bool(_measured(c) & set(columns_in(*steps)))


def _missing(c: Context) -> dict[str, bool]:
    """The sample's section counts missing values, or says that no row was left out."""
    account = c.fit.sample.account
    lacking = any(account.missing.values())
    return {"sample": lacking or not account.excluded, "imputation": True, "manuscript": lacking, "methods": True}


def _why_missing(c: Context) -> str:
    """What is left to the author."""
    if (made := c.fit.sample.imputations) is None:
        return "Say why values are missing."
    more = "why missing at random is plausible" if made.chains else "how the imputations were made"
    return f"Say why values are missing, and {more}."


def _size(c: Context) -> dict[str, bool]:
    """The events per variable."""
    return {"assumptions": not c.has(Trait.CONTINUOUS) and bool(c.analysis.events_per_variable.parameters)}


def _equation(c: Context, bears: bool) -> dict[str, bool]:
    """A prediction report gives the equation a section of its own."""
    return {"equation" if c.options.chosen_aim == "prediction" else "coefficients": bears}


def strobe(c: Context) -> list[Item]:
    surveyed = c.has(Trait.SURVEY)
    interacts = any(len(term.predictors) > 1 for term in c.analysis.study.candidates.blueprint.terms)
    return [
        Item(
            number="7",
            topic="Outcome, exposures, confounders and modifiers",
            sections={"summary": True},
            left="Define each clinically, and say why it was chosen.",
        ),
        Item(
            number="9",
            topic="Sources of bias",
            sections={},
            left="Describe what was done about selection, measurement and confounding.",
        ),
        Item(number="10", topic="Study size", sections=_size(c), left="Say how the size was decided before the study."),
        Item(
            number="11",
            topic="Handling of quantitative variables",
            sections={"effects": bool(_measured(c)), "curves": True, "assumptions": "linearity" in c.numbers},
            left="Justify any cut points.",
        ),
        Item(
            number="12a",
            topic="Statistical methods and control of confounding",
            sections={"manuscript": True, "proportional-odds": True, "methods": True},
            left="Justify the set of adjusters.",
        ),
        Item(
            number="12b",
            topic="Methods for subgroups and interactions",
            sections={"interactions": True, "subgroups": True, "manuscript": interacts or bool(c.options.subgroups)},
            left="Say which were planned.",
        ),
        Item(number="12c", topic="Handling of missing data", sections=_missing(c), left=_why_missing(c)),
        Item(
            number="12d",
            topic="Matching, sampling or loss to follow-up",
            sections={"sample": surveyed, "manuscript": surveyed or c.fit.sampling.groups is not None, **_GROUPS},
            left="Describe the design's own features.",
        ),
        Item(
            number="12e",
            topic="Sensitivity analyses",
            sections={"sensitivity": True, "manuscript": bool(c.options.sensitivity)},
            left="Say which were planned." if c.options.sensitivity else "Run and describe any.",
        ),
        Item(
            number="13a",
            topic="Numbers at each stage",
            sections={"sample": True},
            left="Add those screened, eligible and enrolled before this file.",
        ),
        Item(
            number="14a",
            topic="Characteristics of participants",
            sections={"sample": "sample" in c.numbers},
            left="Add variables outside the model.",
        ),
        Item(
            number="14b",
            topic="Missing values of each variable",
            sections={"sample": _missing(c)["sample"]},
            left="Add variables outside the model.",
        ),
        Item(
            number="15",
            topic="Outcome data",
            sections={"sample" if "sample" in c.numbers else "summary": True},
            left="Add follow-up time, if it varied.",
        ),
        Item(
            number="16a",
            topic="Unadjusted and adjusted estimates with their precision",
            sections={"effects": True, "adjustment": True},
            left="Name the estimate of primary interest.",
        ),
        Item(
            number="16b",
            topic="Boundaries of categories",
            sections={"effects": _grouped(c)},
            left="Give those of any variable grouped before this file.",
        ),
        Item(
            number="16c",
            topic="Absolute risk",
            sections={"risks": True},
            left="State the period that the risk refers to.",
        ),
        Item(
            number="17",
            topic="Other analyses",
            sections=dict.fromkeys(("interactions", "curves", "selection", "subgroups", "sensitivity"), True),
            left="Report every other model that was tried.",
        ),
        Item(
            number="19",
            topic="Limitations",
            sections={"summary": bool(c.findings)},
            left="Discuss the findings, and the direction and size of any bias.",
        ),
    ]


def tripod(c: Context) -> list[Item]:
    account, predicts, resampled = c.fit.sample.account, c.has(Trait.PREDICTS), "bootstrap" in c.numbers
    evaluated = bool(c.options.holdout) or c.options.validation_data is not None
    grouped, apart = "by-group" in c.numbers, "subgroup-performance" in c.numbers
    beside, updated = "samples" in c.numbers, bool(c.options.update)
    discriminates = c.has(Trait.BINARY, Trait.PREDICTS) and bool(c.predictors)
    performance = dict.fromkeys(("validation", "calibration", "discrimination", "net-benefit"), True)
    measures = {"manuscript": discriminates, **performance, "methods": "roc" in c.numbers}
    return [
        Item(
            number="7",
            topic="Preparation of the data",
            sections={"sample": bool(account.notes or account.excluded or account.conditions)},
            left="Describe the cleaning done before this file.",
        ),
        Item(
            number="8a, 9b",
            topic="Outcome and predictors",
            sections={"summary": True},
            left="Say how and when each was measured.",
        ),
        Item(
            number="9a",
            topic="Choice of candidate predictors",
            sections={},
            left="Say why these, and whether any were screened out beforehand.",
        ),
        Item(
            number="10",
            topic="Sample size",
            sections=_size(c),
            left="Justify it; lr.sample_size gives Riley's criteria.",
        ),
        Item(number="11", topic="Missing data", sections=_missing(c), left=_why_missing(c)),
        Item(
            number="12a",
            topic="Use of the data for development and evaluation",
            sections={"manuscript": evaluated, "validation": True},
            left="Give the reason for any split.",
        ),
        Item(
            number="12b",
            topic="Form of each predictor",
            sections={
                "curves": True,
                **(_equation(c, True) if c.fit.family.penalty else {"coefficients": bool(c.predictors)}),
            },
            left="Justify any cut points.",
        ),
        Item(
            number="12c",
            topic="Model type, building and internal validation",
            sections={
                "manuscript": True,
                "selection": True,
                "effects": bool(c.fit.family.penalty),
                "validation": resampled or grouped or bool(c.options.holdout),
            },
            left="Report any choices made before this run.",
        ),
        Item(
            number="12d",
            topic="Allowance for centres or clusters",
            sections={"sample": c.has(Trait.SURVEY) and bool(c.options.cluster), "validation": grouped, **_GROUPS},
            left="Say why these groups."
            if c.has(Trait.RANDOM) or grouped
            else "Say how differences between them were measured.",
        ),
        Item(
            number="12e", topic="Measures of performance", sections=measures, left="Say why they suit the intended use."
        ),
        Item(
            number="12f",
            topic="Methods of updating",
            sections={"manuscript": updated},
            left="Say why this recalibration was chosen."
            if updated
            else "Describe any recalibration; the option update makes and reports one.",
        ),
        Item(
            number="12g",
            topic="How predictions were computed for the evaluation",
            sections=_equation(c, evaluated),
            left="Say that they came from the fitted equation, unchanged.",
        ),
        Item(
            number="13",
            topic="Class imbalance",
            sections={},
            left="It was not corrected here; report any earlier resampling.",
        ),
        Item(
            number="14",
            topic="Fairness",
            sections={"validation": apart},
            left="Say why these groups matter."
            if apart
            else "Examine performance in the groups that matter, with the option subgroups.",
        ),
        Item(
            number="15",
            topic="Output and thresholds",
            sections={"classification": True, "discrimination": True, "net-benefit": True},
            left="Justify the cutoff clinically.",
        ),
        Item(
            number="16",
            topic="Differences between development and evaluation data",
            sections={},
            left="Compare their setting, eligibility, outcome and predictors.",
        ),
        Item(number="18e", topic="Sharing of data", sections={}, left="Say where the data can be had."),
        Item(
            number="18f",
            topic="Sharing of code",
            sections={"syntax": True, "methods": True},
            left="Say where the code can be had.",
        ),
        Item(
            number="20a, 20b",
            topic="Flow and characteristics of participants",
            sections={"sample": True},
            left="Add earlier stages, dates and follow-up.",
        ),
        Item(
            number="20c",
            topic="Participants in the evaluation beside those in development",
            sections={"validation": beside},
            left="Add variables outside the model." if beside else "Tabulate both; the option validation_data does.",
        ),
        Item(
            number="21",
            topic="Numbers of participants and events",
            sections={"summary": True, "validation": evaluated},
            left="Nothing more.",
        ),
        Item(
            number="22",
            topic="The full model",
            sections={**_equation(c, predicts), "tools": True},
            left="Publish the equation or the saved model.",
        ),
        Item(
            number="23a",
            topic="Performance with intervals",
            sections={"fit": predicts, "classification": True, **performance},
            left="Nothing more." if apart else "Add key subgroups.",
        ),
        Item(
            number="23b",
            topic="Performance across centres or clusters",
            sections={"validation": grouped},
            left="Discuss any differences."
            if grouped
            else "Report it, if it was examined; the option validate_by does.",
        ),
        Item(
            number="24",
            topic="Results of updating",
            sections={"update": True},
            left="Validate the updated model on other data."
            if updated
            else "Give any updated model and its performance.",
        ),
    ]


def consort(c: Context) -> list[Item]:
    further = any(len(term.predictors) > 1 for term in c.blueprint.terms) or bool(
        c.options.subgroups or c.options.sensitivity
    )
    rows: list[tuple[str, str, dict[str, bool], str]] = [
        ("14", "Outcomes", {"summary": True}, "Say which were prespecified, and how and when each was measured."),
        ("16a", "Sample size", {}, "Say how it was decided, with every assumption."),
        (
            "21a",
            "Methods that compare the arms",
            {"manuscript": True, "methods": True},
            "Add other outcomes and harms.",
        ),
        ("21b", "Who is in each analysis", {"sample": True}, "Say whether each was analysed in the arm allotted."),
        ("21c", "Handling of missing data", _missing(c), _why_missing(c)),
        ("21d", "Methods of further analyses", {"manuscript": further}, "Say which were prespecified."),
        ("22a", "Numbers in each arm", {"manuscript": True}, "Add those randomized and treated before this file."),
        ("22b", "Losses and exclusions", {"sample": True}, "Give them for each arm, with reasons."),
        ("25", "Baseline characteristics", {"sample": "sample" in c.numbers}, "Add any that are not in this file."),
        (
            "26",
            "Results in each arm, with absolute and relative effects",
            {"effects": True, "risks": True},
            "Add other outcomes.",
        ),
        ("27", "Harms", {}, "Give them for each arm."),
        (
            "28",
            "Further analyses",
            {"interactions": True, "subgroups": True, "sensitivity": True},
            "Report all that were made.",
        ),
        ("30", "Limitations", {"summary": bool(c.findings)}, "Discuss bias, imprecision and multiplicity."),
    ]
    return [Item(*row) for row in rows]


_LISTS = {"strobe": ("STROBE", strobe), "tripod": ("TRIPOD+AI", tripod), "consort": ("CONSORT 2025", consort)}


def _chosen(c: Context) -> str:
    options = c.options
    chooses = options.chosen_aim is None and options.select and not c.has(Trait.CATEGORIES)
    predicting = options.chosen_aim == "prediction" or chooses
    return options.checklist or ("tripod" if predicting else "consort" if options.design == "trial" else "strobe")


def checklist(c: Context) -> Iterator[Block]:
    name, items_of = _LISTS[_chosen(c)]
    yield from listed_items(name, items_of(c), c.sections)


def listed_items(name: str, items: Sequence[Item], sections: Sequence[tuple[str, str]]) -> Iterator[Block]:
    """`sections` has each one's key and number."""
    places = [", ".join(dict.fromkeys(where for key, where in sections if item.sections.get(key))) for item in items]
    yield Paragraph(
        f"These are the statistical items of {name}, in our own words. The list does not show that a paper complies: "
        "complete the official checklist, which also covers design and conduct."
    )
    rows = (
        Row((item.number, item.topic, place or "Not in this report", item.left))
        for item, place in zip(items, places, strict=True)
    )
    yield Table(
        name="checklist",
        caption=f"Statistical items of {name}",
        header=("Item", "Topic", "Where", "For the author"),
        rows=tuple(rows),
        text_columns=4,
    )
