"""The statistical items of STROBE and TRIPOD+AI, and where the report bears on each."""

from collections.abc import Iterator

from ...document import Block, Paragraph, Row, Table
from ..context import Context

# The item's number, its topic, the sections that bear on it, and what is left to the author.
STROBE = (
    (
        "7",
        "Outcome, exposures, confounders and modifiers",
        ("summary",),
        "Define each clinically, and say why it was chosen.",
    ),
    ("9", "Sources of bias", (), "Describe what was done about selection, measurement and confounding."),
    ("10", "Study size", ("assumptions",), "Say how the size was decided before the study."),
    ("11", "Handling of quantitative variables", ("effects", "curves", "assumptions"), "Justify any cut points."),
    (
        "12a",
        "Statistical methods and control of confounding",
        ("manuscript", "methods"),
        "Justify the set of adjusters.",
    ),
    ("12b", "Methods for subgroups and interactions", ("interactions",), "Say which were planned."),
    ("12c", "Handling of missing data", ("sample", "manuscript"), "Say why values are missing."),
    ("12d", "Matching, sampling or loss to follow-up", ("clusters",), "Describe the design's own features."),
    ("12e", "Sensitivity analyses", (), "Run and describe any."),
    ("13", "Numbers at each stage", ("sample",), "Add those screened, eligible and enrolled before this file."),
    ("14", "Characteristics and missing values", ("sample",), "Add variables outside the model, and follow-up time."),
    ("15", "Outcome data", ("sample", "effects"), "Nothing more, unless follow-up varied."),
    (
        "16a",
        "Unadjusted and adjusted estimates with their precision",
        ("effects",),
        "Name the estimate of primary interest.",
    ),
    ("16c", "Absolute risk", ("risks",), "State the period that the risk refers to."),
    ("17", "Other analyses", ("interactions", "curves", "selection"), "Report every other model that was tried."),
    ("19", "Limitations", ("summary",), "Discuss the findings, and the direction and size of any bias."),
)
TRIPOD = (
    ("7", "Preparation of the data", ("sample",), "Describe the cleaning done before this file."),
    ("8, 9", "Outcome and predictors", ("summary",), "Say how and when each was measured, and why these candidates."),
    ("10", "Sample size", ("assumptions",), "Justify it; lr.sample_size gives Riley's criteria."),
    ("11", "Missing data", ("sample", "manuscript"), "Say why values are missing."),
    ("12a", "How the data were divided", ("manuscript", "validation"), "Give the reason for any split."),
    ("12b", "Form of each predictor", ("coefficients", "curves"), "Justify any cut points."),
    (
        "12c",
        "Model type, building and internal validation",
        ("manuscript", "selection", "validation"),
        "Report any choices made before this run.",
    ),
    ("12d, 23b", "Differences between centres or clusters", ("clusters",), "Examine performance within each."),
    ("12e", "Measures of performance", ("methods",), "Say why they suit the intended use."),
    ("13", "Class imbalance", ("sample",), "It was not corrected here; report any earlier resampling."),
    ("14", "Fairness", (), "Examine performance in the groups that matter."),
    ("15", "Output and thresholds", ("classification",), "Justify the cutoff clinically."),
    ("18f", "Code", ("syntax", "methods"), "Say where code and data can be had."),
    (
        "20",
        "Flow and characteristics of participants",
        ("sample",),
        "Add earlier stages, and describe any validation data.",
    ),
    ("21", "Numbers of participants and events", ("summary", "validation"), "Nothing more."),
    ("22", "The full model", ("coefficients", "tools"), "Publish the equation or the saved model."),
    ("23a", "Performance with intervals", ("fit", "classification", "validation"), "Add key subgroups."),
    ("24", "Updating", (), "Report any recalibration."),
)


def checklist(c: Context) -> Iterator[Block]:
    options = c.options
    predicting = not options.exposure and (options.select or options.holdout or options.validation_data is not None)
    name, items = (
        ("TRIPOD+AI", TRIPOD)
        if (options.checklist or ("tripod" if predicting else "strobe")) == "tripod"
        else ("STROBE", STROBE)
    )
    later = {"methods": "the last appendix"} if not options.sections or "methods" in options.sections else {}
    places = [", ".join(where for key in keys if (where := (later | c.sections).get(key))) for _, _, keys, _ in items]
    yield Paragraph(
        f"This report bears on {sum(map(bool, places))} of the {len(items)} statistical items of {name} below. The "
        "list is an aid in our own words, and does not show that a paper complies: complete the official checklist, "
        "which also covers design and conduct."
    )
    rows = (
        Row((item, topic, place or "Not in this report", left))
        for (item, topic, _, left), place in zip(items, places, strict=True)
    )
    yield Table(
        "checklist",
        f"Statistical items of {name}",
        ("Item", "Topic", "Where", "For the author"),
        tuple(rows),
        text_columns=4,
    )
