"""What a penalized model's report says and draws of its penalty, against the JSON; and that it infers nothing."""

import re
from functools import cache

import numpy as np
import pytest
from drawn import Plot, assert_same

import logitreport as lr
from logitreport.document import Figure, Paragraph, Table

from .sentences import iff, items, same, texts
from .sentences_study import fields
from .test_random import Text

TERMS = ["age", "lwt", "race", "smoke", "ht", "ftv"]
FORMULA = " + ".join(TERMS)
SHAPES = {
    "lasso": (f"low ~ {FORMULA}", {"penalty": "lasso"}),
    "given": (f"low ~ {FORMULA}", {"penalty": "lasso", "strength": 0.06}),
    "clustered": (f"low ~ {FORMULA}", {"penalty": "ridge", "cluster": "clinic", "holdout": 0.2}),
    "linear": (f"bwt ~ {FORMULA}", {"penalty": "ridge", "kind": "linear"}),
}
every_shape = pytest.mark.parametrize("shape", SHAPES)


def births():
    return lr.example("births").assign(clinic=np.arange(189) % 45)


class Study:
    def __init__(self, shape):
        formula, self.o = SHAPES[shape]
        self.model = lr.fit(formula, births(), bootstrap=16, **self.o)
        report = self.model.report(sections="all")
        self.document, self.j = report.document, fields(report.to_dict())
        self.own, self.boot, self.linear = self.j.shrinkage, self.j.validation.bootstrap, shape == "linear"
        self.named = {block.name: block for block in self.document.blocks() if isinstance(block, Table | Figure)}
        self.loss = "mean squared error" if self.linear else "mean deviance"

    def starting(self, words):
        (own,) = (section for section in self.document.sections if section.key == "manuscript")
        text = next(block.text for block in own.blocks if isinstance(block, Paragraph) and words in block.text)
        return Text(text[text.index(words) :])


study = cache(Study)


@every_shape
def test_methods(shape):
    s = study(shape)
    text = s.starting(f"The {s.o['penalty']} penalty")
    text.then(
        f"The {s.o['penalty']} penalty [#] was applied to every coefficient but the intercept, with each column "
        "standardized; coefficients are reported in the original units. Its strength (λ, as defined in glmnet [#]) was"
    )
    if "strength" in s.o:
        same(*text.then("fixed at #."), s.o["strength"])
    else:
        (whole,) = text.then(f"chosen to minimize the {s.loss} in 10-fold cross-validation<, keeping clinics whole|>.")
        iff(whole, "cluster" in s.o)
    text.then("Shrunken coefficients are biased towards zero by design, so we give no CIs or p-values for them.")
    how = "at the same strength" if "strength" in s.o else "choosing the strength again"
    s.starting("Performance was corrected").then(
        f"Performance was corrected for optimism with 16 bootstrap resamples< of whole clinics|>, {how} in each [#]. "
        "The corrected calibration slope was the median over the resamples."
    )


@every_shape
def test_results(shape):
    s = study(shape)
    lead = "The strength of the penalty was" if "strength" in s.o else "Cross-validation chose a strength of"
    text = s.starting(lead)
    strength, figure = text.then(f"{lead} #@.")
    same(strength, s.own.strength)
    assert figure == ("" if "strength" in s.o else f" ({s.named['tuning'].number})")
    kept = list(dict.fromkeys(row.term for row in s.j.coefficients[1:] if row.estimate))
    if kept != TERMS:
        said = text.then("The lasso kept ~; it removed ~.")
        assert list(map(items, said)) == [kept, [term for term in TERMS if term not in kept]]
    elif s.o["penalty"] == "lasso":
        text.then("The lasso kept every term.")
    text.then(f"{s.named['effects'].number} gives the shrunken coefficients.")
    text.then(f"{s.named['path'].number} shows how they depend on the strength.")
    text.ends()


@every_shape
def test_the_table(shape):
    s = study(shape)
    table, lasso = s.named["effects"], s.o["penalty"] == "lasso"
    assert table.header == ("Term", "B", *["OR"] * (not s.linear), *["Kept in resamples"] * lasso)
    rows = {row.cells[0]: row.cells[1:] for row in table.rows}
    assert list(rows) == ["Intercept", "age", "lwt", "race", "other", "white", "smoke: yes", "ht", "ftv"]
    estimates = {row.level if row.term == "race" else row.term: row.estimate for row in s.j.coefficients}
    for name, cells in rows.items():
        if b := estimates.get(name.removesuffix(": yes")):
            same(cells[0], b, *((cells[1], np.exp(b)) if not s.linear and name != "Intercept" else ()))
        else:
            assert "".join(cells[:2]) == ("" if name == "race" else "removed")
    for row in s.boot.selected or ():
        same(rows["smoke: yes" if row.term == "smoke" else row.term][-1], row.share)
    assert "The reference level is black for race and “no” for smoke." in table.note


@every_shape
def test_the_path(shape):
    s = study(shape)
    plot, path = Plot(s.named["path"].draw().axes[0]), s.model.path()
    names = path["term"].where(path["level"].isna(), path["term"] + ": " + path["level"].astype(str))
    assert_same(plot.vertical, [s.own.strength])
    for name, line in plot.legend().items():
        assert_same(line.get_xydata(), path.loc[names == name, ["strength", "standardized"]])
    plot.assert_axis("x", "log", path["strength"], s.own.strength)
    plot.assert_axis("y", "plain", path["standardized"])
    same(re.search(r"strength, ([\d.,]*\d)", s.named["path"].caption)[1], s.own.strength)
    if shape == "lasso":
        at = path[(path["strength"] == s.own.strength) & (names == "lwt")]
        b = next(row.estimate for row in s.j.coefficients if row.term == "lwt")
        assert at["standardized"].item() == pytest.approx(b * births()["lwt"].std(ddof=0), abs=1e-3)


@pytest.mark.parametrize("shape", ["lasso", "linear"])
def test_the_cross_validation(shape):
    s = study(shape)
    plot = Plot(s.named["tuning"].draw().axes[0])
    x, y, error = np.transpose([(row.strength, row.deviance, row.std_error) for row in s.own.cross_validation])
    assert_same(plot.curves[0].get_xydata(), np.transpose([x, y]))
    assert_same(plot.areas[0].get_xy()[:-1, 1], [*(y - error), *(y + error)[::-1]])
    assert_same(plot.vertical, [x[y.argmin()]])
    assert plot.y_name.lower() == s.loss
    plot.assert_axis("y", "plain", y - error, y + error)


@pytest.mark.parametrize("shape", ["lasso", "linear"])
def test_the_plot_of_stability(shape):
    s = study(shape)
    plot, ranges = Plot(s.named["stability"].draw().axes[0]), s.boot.stability.ranges
    assert_same(plot.segments, [(row.prediction, row.low, row.prediction, row.high) for row in ranges])
    assert_same(plot.segments[:, 0], np.sort(s.model.predict(births()).iloc[:, 0]))
    for which in "xy":
        plot.assert_axis(which, "plain" if s.linear else "percent", plot.segments)


@every_shape
def test_nothing_is_inferred(shape):
    s = study(shape)
    for section in s.document.sections:
        said = " ".join(text for block in section.blocks for text in texts(block))
        assert not re.search(r"evidence(?! that the model discriminated)|significan|Wald|\bp [=<>]|\bnan\b", said), (
            section.key
        )
    assert "CI" not in s.named["s-curves"].caption
    assert not any("p" in table.header for table in s.document.tables if table.name != "sample")
    for key in ("coefficients", "effects", "s_curves"):
        assert {row.get(name) for row in s.j[key] for name in ("std_error", "conf_low", "p_value")} == {None}
    assert s.j.hosmer_lemeshow is s.j.term_tests is s.j.fit.omnibus_p is s.j.fit.get("adjusted_r_squared") is None
