"""The cutoffs of a model of one number."""

from .printed import value
from .sentences import gaps, iff, same, says
from .sentences_methods import CITE, cites
from .sentences_study import noun, one


def has(r):
    return bool(r.j.get("marker"))


def corrected(r):
    return has(r) and r.j.marker.used > 0


def has_new(r):
    return has(r) and bool(r.j.marker.new_data)


def names(r, words):
    assert words == noun(r.label(r.j.marker.name))


def accuracy(r, row, sensitivity, first, specificity, second):
    same(sensitivity, row.sensitivity, specificity, row.specificity)
    for text, name in ((first, "sensitivity"), (second, "specificity")):
        r.limits(text, 100 * row[f"{name}_low"], 100 * row[f"{name}_high"])


ACCURACY = "a sensitivity of # (_) and a specificity of # (_)"


@says(
    "<In the development data, |><Youden's index was highest for|<T|t>he most specific cutoff with a sensitivity of at "
    f"least # was> ~ of #< _|> or <more|less>< (_)|>, with {ACCURACY}@.",
    "manuscript",
    has,
)
def chosen(r, where, rule, marker, cutoff, unit, side, limits, *rest):
    r.cutoff = row = one(r.j.marker.chosen, rule="youden" if "Youden" in rule else "sensitivity")
    names(r, marker)
    iff(where, has_new(r))
    if row.rule != "youden":
        same(rule.split()[-2], r.o["required_sensitivity"])
    assert value(cutoff)[0] == row.cutoff
    assert side == {"higher": "more", "lower": "less"}[r.j.marker.direction]
    assert not unit or r.label(r.j.marker.name).endswith(f"({unit.strip()})")
    ends = [value(end)[0] for end in gaps(f" ({r.ci} # to #)", limits)] if limits else [None, None]
    assert ends == [row.cutoff_low, row.cutoff_high]
    accuracy(r, row, *rest[:4])
    r.cited(rest[4], *(("marker", "marker roc") if row.rule == "youden" else ()))


@says("Corrected for the choice of cutoff, the sensitivity was # and the specificity #.", "manuscript", corrected)
def after_correction(r, sensitivity, specificity):
    same(sensitivity, r.cutoff.sensitivity_corrected, specificity, r.cutoff.specificity_corrected)


@says(f"In the <external data|holdout sample>, that cutoff had {ACCURACY}.", "manuscript", has_new)
def in_new_data(r, where, *figures):
    accuracy(r, one(r.j.marker.new_data, data=where.split()[0], rule=r.cutoff.rule), *figures)


@says(
    f"A cutoff of ~ was chosen to maximize Youden's index{CITE}<, and another as the most specific with a sensitivity "
    "of at least #|>.",
    "manuscript",
    has,
)
def method(r, marker, numbers, required):
    names(r, marker)
    cites(r, numbers, "Youden")
    iff(required, "required_sensitivity" in r.o)
    assert not required or value(required.split()[-1])[0] == 100 * r.o["required_sensitivity"]


@says(
    "The choice was repeated in # bootstrap resample<s|>, to correct its accuracy for optimism< and to give the cutoff "
    "a percentile interval|>.",
    "manuscript",
    corrected,
)
def repeated(r, count, plural, limits):
    same(count, r.j.marker.used)
    iff(plural, r.j.marker.used > 1)
    iff(limits, any(row.cutoff_low is not None for row in r.j.marker.chosen))


@says(
    "ROC curve of ~< in the development data|>, with cutoffs in its own units. A value at or <above|below> a cutoff is "
    "classed as positive.< Estimates are weighted.|>< The triangle marks the cutoff for a sensitivity of at least #.|>",
    when=has,
)
def caption(r, marker, where, side, weighted, required):
    names(r, marker)
    assert side == {"higher": "above", "lower": "below"}[r.j.marker.direction]
    iff(where, has_new(r))
    iff(weighted, r.survey)
    iff(required, "required_sensitivity" in r.o)


@says("No cutoff of ~ is given, as the model gives everyone the same probability.", when=lambda r: not has(r))
def flat(r, marker):
    assert marker == noun(r.label(r.study.formula.split()[-1]))
    assert len(r.j.coefficients) == 1
