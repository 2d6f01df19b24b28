"""What the reader knows of one study, and how it finds the row that some words name."""

import math
import re
from functools import cached_property

import numpy as np
import pandas as pd

from logitreport.document import Figure, Paragraph

from .abbreviations import shortened
from .outline import aim_of, parts_of
from .sentences import Reader, gaps, iff, items, p_is, same, texts

HELD_ELSEWHERE = ("tools", "syntax", "checklist", "tables", "figures", "random-effects")
# Where the patterns expect what a prediction report or a manuscript layout has moved.
HOMES = {"calibration": "fit", "discrimination": "classification", "net-benefit": "classification"}
HOMES |= {"equation": "coefficients", "supplement": "coefficients", "attention": "summary"}
HOMES |= dict.fromkeys(("statistical methods", "results", "references"), "manuscript")
PLURALS = {"family": "families", "household": "households"}
CONDITIONS = ("Smoking", "Scarring")  # the labels that one can be "with" or "without"
RELATIONS = {"above": ">", "at most": "<=", "at least": ">=", "below": "<", "not": "!="}


class Fields(dict):
    __getattr__ = dict.__getitem__


def fields(value):
    if isinstance(value, dict):
        return Fields({key: fields(item) for key, item in value.items()})
    return [fields(item) for item in value] if isinstance(value, list) else value


def noun(label):
    label = re.sub(r"^(\w+) \((\w+)\) > (\d+)$", r"\1 above \3 \2", label)
    return re.sub(r" \([^()]*\)$", "", label).lower()


def unit(label):
    return "".join(re.findall(r" \(([^()]*)\)$", label))


def singular(plural):
    return re.sub(r"ies$", "y", plural).removesuffix("s")


def spelt(level):
    return level if isinstance(level, str) else f"{level:g}"


def in_words(names):
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def scoring(orders):
    """How each predictor's levels are scored for a trend. One in bands has no order to state."""
    banded = [f"the median of each group for {name}" for name, own in orders.items() if not own]
    ranked = [f"the ranks 1 to {len(own)} for {v} (in the order {in_words(own)})" for v, own in orders.items() if own]
    return ", and ".join(banded + ranked)


def one(rows, **wanted):
    found = [row for row in rows or [] if all(row[key] == value for key, value in wanted.items())]
    assert len(found) == 1, f"{len(found)} rows have {wanted}"
    return found[0]


class Reading(Reader):
    def __init__(self, study, view="all"):
        super().__init__(parts_of(study.options, view) | {"brief"})
        self.study, self.o, self.j = study, study.options, fields(study.json)
        self.view, self.aim, self.document = view, aim_of(self.o), study.report(view).document
        j, model = self.j, self.j.model
        self.ordinal, self.nominal = model.kind == "ordinal", model.kind == "multinomial"
        self.graded, self.categories = self.ordinal or self.nominal, model.get("categories", [])
        self.by_category = self.nominal and len(self.categories) > 2
        self.linear, self.odds = model.kind == "linear", model.kind == "logistic" or self.graded
        self.binary, self.matched = not (self.linear or self.graded), "strata" in self.o
        self.clustered = "cluster" in self.o
        self.survey, self.random = "survey_weights" in self.o, re.findall(r"[|/] ?(\w+)(?=[/)])", study.formula)
        self.random = self.random if "(1 |" in study.formula else []
        self.clustered = self.clustered and not self.survey
        self.grouped, self.conditional = self.clustered or bool(self.random), self.binary and self.random
        self.population = not self.matched and self.o.get("design") != "case-control"
        self.firth, self.profile = model.method == "firth", model.ci == "profile"
        self.exposure, self.select = self.o.get("exposure"), "select" in self.o
        self.screens, self.backward = (self.o.get("select") == rule for rule in ("univariable", "backward"))
        self.outcome = self.label(model.outcome)
        self.poisson, self.trial = model.kind == "modified-poisson", self.o.get("design") == "trial"
        self.predicts, self.ratio = not (self.poisson or self.matched or self.graded), self.odds or self.poisson
        self.risk = "prevalence" if self.o.get("design") == "cross-sectional" else "risk"
        self.is_named = self.outcome != model.outcome and not isinstance(model.event, str)
        self.event = self.named_event = noun(self.outcome) if self.is_named or not self.binary else "the outcome"
        if isinstance(model.event, str):
            self.named_event = f"the outcome “{self.outcome}: {model.event}”"
        self.unit = self.o.get("rows_are", "participants" if self.trial else "observations")
        self.groups = (
            "matched sets" if self.matched else f"{self.o['clusters_are']}s" if "clusters_are" in self.o else ""
        )
        self.groups = self.groups or ("families" if self.clustered else "")
        self.groups = self.groups or (PLURALS[self.random[0]] if self.random else "")
        self.ci = f"{100 * self.o.get('confidence', 0.95):g}% CI"
        self.scale = {"logistic": "log odds", "cloglog": "complementary log-log", "linear": "mean"}.get(
            model.kind, model.kind
        )
        self.measure = "odds ratio" if self.odds else "mean difference" if self.linear else f"{model.kind} coefficient"
        self.quantity = f"{'odds of' if self.odds else 'mean' if self.linear else 'probability of'} {self.event}"
        self.odds_of = self.named_event
        if self.graded:
            base, other = self.categories[:2]
            which = f"each category of {self.event}" if self.by_category else f"{self.event} being “{other}”"
            self.odds_of = f"a higher category of {self.event}" if self.ordinal else f"{which} rather than “{base}”"
            self.scale, self.quantity = "log odds", f"odds of {self.odds_of}"
            self.measure = "common odds ratio" if self.ordinal else "odds ratio"
        if self.poisson:
            self.scale, self.measure = f"log {self.risk}", f"{self.risk} ratio"
            self.quantity = f"{self.risk} of {self.event}"
        self.predictors = {row.term: row.label for row in j.effects if row.order == 1}
        self.candidates = {row.term: row.label for row in j.get("description") or []} | self.predictors
        self.several, self.offset = len(self.predictors) > 1, "offset(" in study.formula
        self.validation = j.get("validation") or {}
        self.boot = self.validation.get("bootstrap")
        self.unseen = [name for name in ("external", "holdout") if self.validation.get(name)]
        self.own_data = "the development data" if self.unseen else "the data that were fitted"
        self.lost = j.sample.excluded.get("a missing value", 0)
        self.codes = [finding.code for finding in j.get("findings", [])]
        self.separated = "separation" in self.codes
        plain = "F" if self.linear else "penalized likelihood-ratio" if self.firth else "likelihood-ratio"
        self.test = "robust Wald" if self.clustered or self.poisson else plain
        self.test = "adjusted Wald" if self.survey else "Wald" if self.conditional else self.test
        self.imputed = j.get("imputation")
        self.test = "pooled Wald" if self.imputed else self.test

    def read_report(self):
        """The first page and the manuscript each spell out their own abbreviations."""
        blocks = [
            (HOMES.get(section.key, section.key), block)
            for section in self.document.sections
            for block in section.blocks
            if section.key not in HELD_ELSEWHERE and not (section.key == "supplement" and isinstance(block, Figure))
        ]
        prose = {}
        for section in ("summary", "manuscript"):
            own = [b for key, b in blocks if key == section and isinstance(b, Paragraph) and not b.small]
            short, faults = shortened([block.text for block in own])
            prose |= zip(map(id, own), short, strict=True)
            self.faults += [f"{section}: {fault}" for fault in faults]
        for section, self.block in blocks:
            is_new = getattr(self.block, "name", "").startswith(("holdout", "external"))
            self.section = "validation" if is_new else section
            for text in [prose[id(self.block)]] if id(self.block) in prose else texts(self.block):
                self.read(text)

    def numbers(self, *names):
        exhibits = [*self.document.tables, *self.document.figures]
        parts = ([each.number for each in exhibits if each.name == name] for name in names)
        return [own[0] + (" onwards" if own[1:] else "") for own in parts if own and own[0]]

    def cited(self, text, *names):
        """The manuscript cites each of these that the report has. A section need not cite its own."""
        assert text[2:-1] == ", ".join(self.numbers(*names)) or not (text or self.section == "manuscript"), names

    def counted(self, text, number, unit=None):
        """The likes of "360 visits" and "1 visit"."""
        unit = unit or self.unit
        assert text == f"{number:,} {singular(unit) if number == 1 else unit}"

    def label(self, column):
        return self.o.get("labels", {}).get(column, column)

    @cached_property
    def columns(self):
        return [name for name in self.study.data if re.search(rf"\b{name}\b", self.study.formula)]

    @cached_property
    def original(self):
        data = self.study.data
        return data[data[self.o["imputed"]] == 0] if "imputed" in self.o else data

    @cached_property
    def eligible(self):
        data = self.original
        return data.query(" and ".join(self.o["subset"])) if "subset" in self.o else data

    @cached_property
    def rows(self):
        """Those that are complete, with any holdout, or else those that imputation completes."""
        return self.eligible.dropna(subset=self.required)

    @cached_property
    def required(self):
        """The columns that a row must have."""
        return [self.j.model.outcome, *filter(None, [self.o.get("cluster")])] if self.imputed else self.columns

    @cached_property
    def copies(self):
        """Those rows in each imputation, or else just once."""
        if not self.imputed:
            return [self.rows]
        stack = self.study.data if "imputed" in self.o else self.study.model.imputations()
        _, *copies = (own.reset_index(drop=True) for _, own in stack.groupby("Imputation_"))
        return [own.loc[self.rows.index] if len(own) > len(self.rows) else own for own in copies]

    @property
    def weights(self):
        return self.rows[self.o["survey_weights"]] if self.survey else None

    def share(self):
        """Of the rows analysed that have the event."""
        if not self.survey:
            return self.j.sample.events / self.j.sample.n
        return np.average(self.rows[self.j.model.outcome], weights=self.weights)

    def is_share(self, text):
        iff(text.startswith("weighted "), self.survey)
        same(text.removeprefix("weighted "), self.share())

    def cells(self, term):
        """A predictor's value in each of those rows."""
        if quartered := re.fullmatch(r"quantiles\((\w+), 4\)", term):
            return pd.qcut(self.rows[quartered[1]], 4, labels=self.levels(term)).astype(str)
        compared = re.fullmatch(r"I\((\w+ > \d+)\)", term)
        return self.rows.eval(compared[1]).map({True: "yes", False: "no"}) if compared else self.rows[term]

    def term(self, words):
        """The predictor that some words name."""
        if logged := re.fullmatch(r"log\((.*) in (\w+)\)", words):
            assert f"log({self.term(logged[1])})" in self.study.formula
            words = logged[1]
        return {noun(label): term for term, label in self.candidates.items()}[noun(words.split(", in SDs")[0])]

    def terms(self, text, last="and"):
        return [self.term(words) for words in items(text, last)]

    def names(self, text, due):
        """A list names these predictors, or some of them and counts the rest."""
        words, rest = gaps("~< and # others|>", text)
        named = self.terms(words)
        assert set(named) <= set(due)
        assert len(set(named)) + int(rest.split()[1] if rest else 0) == len(due)

    def product(self, words):
        return {self.term(part) for part in words.split(" × ")}

    def parts(self, row):
        return {self.term(part) for part in row.label.split(" × ")}

    def comparisons(self, term):
        return [row for row in self.j.effects if row.term == term and not row.reference]

    def modifiers(self, term):
        return {name for row in self.j.stratum_effects or [] if row.term == term for name in row.at}

    def levels(self, term):
        return list(dict.fromkeys(r.level for r in self.j.description if r.term == term and r.level is not None))

    def continuous(self, terms):
        return [term for term in terms if not self.levels(term)]

    def cell(self, term, text):
        """A level, or a number less its unit."""
        if self.levels(term):
            text = text.removesuffix(f" {unit(self.candidates[term])}").strip("“”")
            return {spelt(level): level for level in self.levels(term)}[text]
        number, _, after = text.partition(" ")
        assert after in ("", unit(self.candidates[term])), f"{after} is not the unit"
        return float(number.replace(",", "").replace("−", "-"))

    def state(self, text, verb):
        """The predictor and its value in "without smoking", "in the control arm" or "age was above 55 years"."""
        if arm := re.fullmatch(r"in the (\w+) arm", text):
            assert self.trial
            return self.exposure, self.cell(self.exposure, arm[1])
        if having := re.fullmatch(r"with(out)? (.*)", text):
            term = self.term(having[2])
            assert self.candidates[term] in CONDITIONS
            return term, sorted(self.levels(term))[not having[1]]
        name, value = text.split(f" {verb} ")
        if compared := re.fullmatch(r"(above|at most) (\S+) (.*)", value):
            column = next(x for x in self.columns if noun(self.label(x)) == name)
            assert compared[3] == unit(self.label(column))
            term = f"I({column} > {compared[2].replace(',', '')})"
            assert term in self.candidates
            return term, "yes" if compared[1] == "above" else "no"
        assert not re.fullmatch("yes|no", value), "a bare yes or no reads as part of the sentence"
        return self.term(name), self.cell(self.term(name), value)

    def condition(self, text, verb="was"):
        """The values in "with smoking, when gender was male and age was 40 years"."""
        having, states = re.fullmatch(r"((?:with|in the).*?)??(?:(?:, )?when (.*))?", text.strip()).groups()
        return dict(self.state(part, verb) for own in (having, states) if own for part in items(own))

    def two_groups(self, first, second, verb="was"):
        """The row for one group against another, as in "with smoking" and "without"."""
        ((term, level),) = self.condition(first, verb).items()
        if second in ("with", "without"):
            second += f" {first.partition(' ')[2]}"
        elif second.startswith("when it "):
            second = first.partition(f" {verb} ")[0] + second.removeprefix("when it")
        iff(first.endswith(" arm"), self.trial and term == self.exposure)
        return self.comparison(term, f"{spelt(level)} versus {spelt(self.condition(second, verb)[term])}")[0]

    def subject(self, text):
        """The predictor and the change in "smoking", "age (per 5 years)" or "gender (male versus female)"."""
        if arms := re.fullmatch(r"the (\w+) arm versus the (\w+) arm", text):
            assert self.trial
            return self.exposure, f"{arms[1]} versus {arms[2]}"
        if stated := re.fullmatch(r"(.*?) \((per .*|[^()]* versus .*)\)", text):
            return self.term(stated[1]), stated[2]
        term, level = self.state(text if " being " in text else f"with {text}", "being")
        (other,) = set(self.levels(term)) - {level}
        return term, f"{spelt(level)} versus {spelt(other)}"

    def per(self, term, words, own_units=False):
        """How many of the JSON's steps an amount such as "10 years" is."""
        name = unit(self.candidates[term]) or "units"
        if f"log({term})" in self.study.formula and not own_units:
            name = "units"
        if words.startswith("SD"):
            spread, after = gaps("SD (# ~)", words)
            same(spread, self.rows[term].std())
            assert after == name
            return 1
        number, after = gaps("<# |>~", words)
        assert after == (name if number else name.removesuffix("s")), f"{after} is not the unit"
        return float(number.replace(",", "") or 1) / self.o.get("per", {}).get(term, 1)

    def comparison(self, term, change, at=None, outcome=None):
        """The row for "yes versus no" or "per 10 years" under a condition, and the multiple of it that is meant."""
        level, multiple = None, 1
        own = {"outcome": outcome or self.categories[1]} if self.nominal else {}
        if change.startswith("per "):
            multiple = self.per(term, change[4:])
        else:
            level, reference = (self.cell(term, text) for text in change.split(" versus "))
            assert near(one(self.j.effects, term=term, reference=True, **own).level, reference), "not the reference"
        rows = self.j.stratum_effects if at else self.comparisons(term)
        rows = [row for row in rows if row.term == term and near(row.level, level) and near(row.at, at or row.at)]
        return one(rows, **own), multiple

    def size(self, value, multiple=1):
        return math.exp(multiple * value) if self.ratio else multiple * value

    def limits(self, text, low, high):
        if low is None or low == high:
            assert text == "no interval"
        else:
            first, second = gaps(f"{self.ci} # to #", text)
            same(first, low, second, high)

    def effect(self, estimate, rest, row, multiple=1, prefix=""):
        """An estimate with its unit, and "95% CI 1.2 to 3.4; p = 0.01"."""
        number, _, after = estimate.partition(" ")
        assert after == (unit(self.outcome) if self.linear else "")
        limits, _, clause = rest.partition("; ")
        same(number, self.size(row[prefix + "estimate"], multiple))
        self.limits(limits, *(self.size(row[prefix + end], multiple) for end in ("conf_low", "conf_high")))
        iff(clause, self.section != "summary")
        if clause:
            p_is(clause, row[prefix + "p_value"])

    def clear(self, p):
        return p < 1 - self.o.get("confidence", 0.95)

    def evidence(self, words, clause, p):
        assert words == ("evidence" if self.clear(p) else "no clear evidence")
        p_is(clause, p)

    def typical(self, term):
        rows = [row for row in self.j.description if row.term == term and row.group == "all"]
        return rows[0].median if rows[0].level is None else max(rows, key=lambda row: row.n).level

    def predict(self, values):
        return float(self.study.model.predict(pd.DataFrame([values])).iloc[0, 0])


def near(a, b):
    """The same level or condition, to the four digits that are printed."""
    if isinstance(a, dict):
        return a.keys() == b.keys() and all(near(a[key], b[key]) for key in a)
    return a == b or (isinstance(a, float) and isinstance(b, float) and math.isclose(a, b, rel_tol=6e-4))
