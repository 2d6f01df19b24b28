"""The written equation: each of its numbers, and what it gives when it is worked out as printed."""

import math
import re

import numpy as np
from scipy import special

from .printed import value
from .sentences import fixed, gaps, iff, overall, same, says
from .sentences_study import spelt

LINKS = {
    "logistic": ("1 / (1 + exp(−z))", special.expit),
    "probit": ("Φ(z)", special.ndtr),
    "cloglog": ("1 − exp(−exp(z))", lambda z: -np.expm1(-np.exp(z))),
    "linear": ("", lambda z: z),
}
SIGNS = {"−": "-", "×": "*", "²": "**2", "³": "**3", "^": "**"}


fixed("The fitted equation is:", "coefficients")
fixed(
    "A term in square brackets is 1 if true and 0 if not.",
    "coefficients",
    lambda r: any(row.level for row in r.j.coefficients),
)
fixed("Equation: odds = exp(z).", "coefficients", lambda r: r.odds and r.binary and r.population)


@says("Equation: probability = ~.", "coefficients", lambda r: r.binary and r.population and r.predicts)
def inverse(r, text):
    assert text == LINKS[r.j.model.kind][0]


@says("Equation: ~ = ~.", "coefficients")
def equation(r, left, right):
    if r.facts(r.section, "derived") and r.section == "coefficients":
        r.tell("definition", left, right)
        return
    if r.graded:  # which are worked out as a whole
        r.tell("line", left, right)
        return
    shrunken = r.section == "validation"
    name = "z" if shrunken else "log odds" if r.matched else f"{'logit' if r.odds else r.scale}, z"
    assert left == (r.outcome if r.linear else name)
    iff("own constant" in right, r.matched)
    right = right.removeprefix("the matched set's own constant ")
    r.tell("equation", right)
    if r.offset:
        right, _, offset = right.rpartition(" + ")
        assert f"offset({offset})" in r.study.formula
    parts = re.split(r" (?=[+−] \d+(?:\.\d| ×))", right)
    for part, row, own in zip(parts, r.j.coefficients, r.boot.shrunken if shrunken else r.j.coefficients, strict=True):
        sign, number, factors = gaps("<+ |− |−|>#< × ~|>", part)
        same(number, -own.estimate if "−" in sign else own.estimate)
        assert not own.estimate or value(number)[1] <= abs(own.estimate) / 99, "too few digits"
        assert ":".join(re.findall(r": (.*?)]", factors)) == (row.level or "")
        assert re.findall(r" / (\d+)\)", factors) == ([f"{row.per:g}"] if row.per != 1 else [])
        labels = [] if row.term == "Intercept" else [label.split(",")[0] for label in row.label.split(" × ")]
        assert all(
            label.partition(" (")[0].lower() in factor.lower()
            for label, factor in zip(labels, factors.split(" × ")[1:], strict=True)
        )


@says("Its derived terms are:")
def derived(r):
    r.tell("derived", True)


def indicator(name, level, columns):
    """Whether each row has a level, falls in a band of a number, or meets a comparison."""
    if name not in columns:
        name, bound = name.split(" > ")
        return (columns[name] > float(bound.replace(",", ""))) == (level == "yes")
    if band := re.fullmatch(r"> (\d+)(?: to (\d+))?", level):
        return (columns[name] > float(band[1])) & (columns[name] <= float(band[2] or "inf"))
    return columns[name].map(spelt).str.lower() == level.lower()


def worked_out(text, columns, derived):
    """Each name is replaced by its values, the longest first, and what is left must be arithmetic."""
    values = {"max": np.maximum, "log": np.log}

    def stored(found):
        if found[1]:
            own = indicator(found[1], found[2], columns)
        else:
            own = derived[found[0]] if found[0] in derived else columns[found[0]]
        values[name := f"v{len(values)}"] = np.asarray(own, float)
        return name

    names = "|".join(map(re.escape, sorted({*columns, *derived}, key=len, reverse=True)))
    text = re.sub(rf"\[([^]]*): ([^]]*)]|(?<!\w)(?:{names})(?![a-z\d])", stored, text)
    return eval(text.translate(str.maketrans(SIGNS)), {"__builtins__": {}}, values)


def printed_z(r, rows, line=0):
    """The right side of the fitted equation. The manuscript may ask before the reader has come to it."""
    own = (section for section in r.document.sections if section.key != "validation")  # whose equation is shrunken
    first, *rest = (block.lines for section in own for block in section.blocks if hasattr(block, "lines"))
    columns = {r.label(name): rows[name] for name in r.columns}
    if "doubtful-unit" in r.codes:  # which is then left out
        columns |= {name.removesuffix(" (%)"): own for name, own in columns.items()}
    defined = [line for lines in rest for line in lines]
    derived = {left: worked_out(" ".join(right), columns, {}) for left, right in defined}
    z = worked_out(" ".join(first[line][1]).replace("the matched set's own constant", "0"), columns, derived)
    return z + np.zeros(len(rows))


@overall
def the_equation_gives_the_predictions(r):
    if r.graded:
        return
    assert len(r.facts("coefficients", "equation")) == 1
    if r.predicts and r.population:
        predicted = r.study.model.predict(r.copies[0]).iloc[:, 0].to_numpy()
        z, link, reach = printed_z(r, r.copies[0]), LINKS[r.j.model.kind][1], 0.003
        reach *= r.rows[r.j.model.outcome].std() if r.linear else 1
        nodes, weights = np.polynomial.hermite_e.hermegauss(60)
        sd = next(iter(r.facts("coefficients", "spread")), 0)
        low, high = (link(np.add.outer(z + step, sd * nodes)) @ weights / weights.sum() for step in (-reach, reach))
        assert ((low - 1e-12 <= predicted) & (predicted <= high + 1e-12)).all()
    elif r.poisson:
        for point in r.j.s_curves[::7]:
            each = [np.exp(printed_z(r, own.assign(**{point.term: point.value}))) for own in r.copies]
            mean = np.average(np.mean(each, axis=0), weights=r.weights)
            assert mean > 0.997 if point.estimate is None else math.isclose(mean, point.estimate, rel_tol=0.003)
    else:
        for row in (row for row in r.j.effects if row.order == 1 and not row.at and not row.reference):
            start = 0 if row.level is None else next(x.level for x in r.j.effects if x.term == row.term and x.reference)
            low, high = (printed_z(r, r.rows.assign(**{row.term: x})) for x in (start, row.level or 1))
            assert row.estimate is None or np.allclose(high - low, row.estimate, atol=0.003)
