"""Random actions. The model is then read off the controls, as a person would read it, and fitted in Python."""

import random

import pytest
from page_user import assert_same_fit

import logitreport as lr

SHOWN = """() => {
  const value = (label, within = document) => within.querySelector(`[aria-label^="${label}"]`)?.value;
  const lines = (id) => [...document.querySelectorAll(`#${id} .rows > .line`)];
  const rows = [...document.querySelectorAll(".column")].filter((row) => row.querySelector("input").checked);
  const menus = ["outcome", "kind", "event", "cluster"].map((id) => [id, document.getElementById(id)?.value]);
  return {
    ...Object.fromEntries(menus),
    formula: document.getElementById("formula").value,
    terms: rows.map((row) => [row.querySelector(".tick").innerText.trim(), ...["Enters", "Per", "Reference"].map((own) => value(own, row))]),
    interactions: lines("interactions").map((line) => [value("First", line), value("Second", line)]),
    subset: lines("subset").map((line) => ["Column", "Comparison", "Value"].map((own) => value(own, line)).join(" ")),
  };
}"""  # noqa: E501
NUMBERS = {"number": "{}", "curve": "rcs({}, 4)", "log": "log({})", "thirds": "quantiles({}, 3)"}
COLUMNS = ["low", "age", "lwt", "race", "smoke", "ui", "bwt", "clinic"]


class Wanderer:
    def __init__(self, user, births, seed):
        self.user, self.random = user, random.Random(seed)
        self.whole = births.assign(clinic=births.index % 40)[COLUMNS]
        self.paste()
        user.unfold("Who is", "sampled")
        user.tick("age", "race")

    def shown(self):
        return self.user.page.evaluate(SHOWN)

    def one_of(self, selector):
        controls = self.user.page.locator(selector).all()
        return self.random.choice(controls) if controls else None

    def choose(self, selector, among=None):
        if menu := self.one_of(selector):
            offered = menu.evaluate("own => [...own.options].map(option => option.value)")
            menu.select_option(self.random.choice([own for own in offered if not among or own in among]))

    def paste(self):
        self.data = self.whole.sample(170, random_state=self.random.randrange(99))
        if self.random.random() < 0.5:
            self.data["race"] = self.data["race"].map({"white": 1, "black": 2, "other": 3})
        self.user.paste(self.data)

    def tick(self):
        self.one_of(".column input[type=checkbox]:enabled").click()

    def form(self):
        name, own = self.random.choice([("age", NUMBERS), ("lwt", NUMBERS), ("race", ["number", "categories"])])
        self.choose(f'[aria-label="Enters as: {name}"]', own)

    def reference(self):
        self.choose('select[aria-label^="Reference"]')

    def per(self):
        if box := self.one_of('[aria-label^="Per how"]'):
            box.fill(self.random.choice(["10", "0,5", ""]))

    def outcome(self):
        self.choose("#outcome", ["low", "ui", "bwt"])

    def event(self):
        self.choose("#event")

    def cluster(self):
        self.choose("#cluster", ["", "clinic", "age"])

    def interact(self):
        shown = self.shown()
        if shown["interactions"]:
            self.user.press("Remove interaction 1")
        elif len(shown["terms"]) > 1:
            self.user.press("Add an interaction")
            for label, term in zip(("First", "Second"), self.random.sample(shown["terms"], 2), strict=True):
                self.user.set(f"{label} predictor", term[0])

    def restrict(self):
        if self.shown()["subset"]:
            return self.user.press("Remove condition 1")
        self.user.press("Add a condition")
        self.user.set("Column", "lwt")
        return self.user.set("Value", "100")

    def type(self):
        self.user.set("Cluster", "")
        self.user.set("Formula", self.random.choice(["low~smoke+log(lwt)", "ui ~ age + smoke + age:smoke"]))

    def reload(self):
        before = self.shown()
        self.user.page.reload()
        self.user.page.wait_for_selector("#formula")
        assert self.shown() == before

    def model(self):
        """The formula and options that the controls show."""
        shown = self.shown()
        forms = NUMBERS | {"categories": "C({})"}
        terms = {name: forms[form].format(name) for name, form, _, _ in shown["terms"]}
        crossed = [":".join(map(terms.get, both)) for both in shown["interactions"] if {*both} <= {*terms}]
        options = {name: shown[name] or None for name in ("kind", "event", "cluster", "subset")}
        options["per"] = {name: per.replace(",", ".") for name, _, per, _ in shown["terms"] if per}
        options["reference"] = {name: own for name, _, _, own in shown["terms"] if own}
        return f"{shown['outcome']} ~ {' + '.join([*terms.values(), *crossed])}", options

    def terms(self, formula):
        """Text is categories with or without C()."""
        for name in self.data.select_dtypes(exclude="number"):
            formula = formula.replace(f"C({name})", name)
        outcome, right = formula.replace(" ", "").split("~")
        return outcome, sorted(right.split("+"))

    def can_run(self):
        shown = self.shown()
        names = {term[0] for term in shown["terms"]}
        return names and all({*both} <= names for both in shown["interactions"])


ACTIONS = "paste tick tick tick form form reference per outcome event cluster interact restrict type reload".split()


@pytest.mark.parametrize("seed", range(5))
def test_the_fitted_model_is_the_one_that_the_controls_show(user, births, seed):
    wanderer = Wanderer(user, births, seed)
    for action in wanderer.random.choices(ACTIONS, k=12):
        getattr(wanderer, action)()
        formula, options = wanderer.model()
        assert wanderer.terms(user.formula) == wanderer.terms(formula), action
        try:
            expected = wanderer.can_run() and lr.fit(formula, wanderer.data, **options)
        except lr.InputError:
            expected = None
        if expected:
            assert_same_fit(user.run(), expected)
        else:
            assert user.refusal()
