// Steps 2 and 3: the question, the model, the folded questions, and the bar that runs it.

import { columnField, columnProblem, contents, details, detailsButton, predictorList, settingsOf } from "./columns.js";
import { hasWords, SIGNS } from "./conditions.js";
import { action, button, checkbox, field, group, menu, plain, problemAt } from "./controls.js";
import { goTo, h } from "./dom.js";
import { change, chooseOutcome, chooseQuestion } from "./edits.js";
import { existingView } from "./existing-view.js";
import { formula, isBinary, locked, unlock, write } from "./formula.js";
import { comparison, interactions } from "./lists.js";
import { savePlan } from "./loading.js";
import { forms } from "./plan.js";
import { isStale } from "./result-view.js";
import { cancel, run } from "./running.js";
import { questions, setting } from "./settings.js";
import { column, declared, names, redraw, state, validating } from "./state.js";

function aims() {
  const titles = new Map(declared.options.aim.choices);
  const all = [
    ["factors", "Which factors go with the outcome"],
    ["exposure", titles.get("association")],
    ["prediction", titles.get("prediction")],
    ["validate", "Validate a saved or published model"],
  ];
  const radio = ([question, text]) => {
    const onchange = () => change(() => chooseQuestion(question));
    return h(
      "label",
      { class: "tick" },
      h("input", { type: "radio", name: "aim", checked: state.plan.question === question, onchange }),
      h("span", null, text),
    );
  };
  return group("aim", "What do you want to find out?", "", h("div", { class: "aims" }, all.map(radio)));
}

function split() {
  const { plan } = state;
  if (locked() || validating() || !isBinary() || (!plan.split && column(plan.outcome).distinct === 2)) return null;
  const set = (on) => {
    plan.split = on ? { sign: hasWords(plan.outcome) ? "==" : ">=", value: "" } : null;
  };
  const condition = plan.split && [
    `The event is that ${plan.outcome}`,
    comparison(plan.split, plan.outcome, SIGNS.slice(0, 6)),
  ];
  return [
    h("div", { id: "split", class: "line" }, checkbox("Split into two", Boolean(plan.split), set), condition),
    problemAt("split"),
  ];
}

function outcome() {
  const [name, model] = [state.plan.outcome, forms()];
  const chooser = (more) => menu(name, plain(names()), chooseOutcome, { ...more, disabled: locked() });
  return [
    h(
      "div",
      { class: "grid" },
      field("outcome", "Outcome", contents(column(name)), chooser),
      setting("kind"),
      setting("event"),
      columnField("reference", name, model),
    ),
    split(),
    h(
      "div",
      { class: "line" },
      detailsButton(name, validating() ? "The outcome's missing codes" : "The outcome's name, order and missing codes"),
      h("span", { class: "hint set" }, settingsOf(name, model)),
    ),
    columnProblem(name),
    details(name, model),
  ];
}

function formulaBox() {
  const oninput = ({ target }) => {
    write(target.value);
    redraw();
  };
  const hint = locked()
    ? [
        "Your own formula decides the terms, so the ticks only show its columns. ",
        action("Go back to ticks", unlock, { class: "link" }),
      ]
    : "It follows your choices. You need not touch it, but you may.";
  const editor = (more) =>
    h("textarea", { ...more, class: "code", rows: 2, spellcheck: "false", value: formula(), oninput });
  return h("div", { class: "grid" }, field("formula", "Formula", hint, editor, true));
}

function bar() {
  const { running, result } = state;
  const stop = () => {
    cancel();
    goTo("run", "nearest");
  };
  const idle = result && isStale() ? "The choices have changed since the report was made." : "";
  return h(
    "div",
    { class: "bar" },
    h("button", { id: "run", type: "submit", class: "main", "aria-disabled": running && "true" }, "Run"),
    running ? button("Cancel", stop, { key: "cancel" }) : button("Save the plan", savePlan),
    running &&
      h("progress", {
        key: running.share ? "share" : "busy",
        "aria-labelledby": "step",
        ...(running.share ? { value: running.share } : {}),
      }),
    h("span", { id: "step", role: "status" }, running?.step ?? idle),
  );
}

export function modelView() {
  const onsubmit = (event) => {
    event.preventDefault();
    if (!state.running) run();
  };
  return h(
    "form",
    { id: "choices", novalidate: true, autocomplete: "off", onsubmit },
    h("h2", null, h("span", null, "2"), "What are you studying?"),
    aims(),
    validating() && existingView(),
    outcome(),
    h("div", { class: "grid" }, setting("exposure")),
    predictorList(),
    !locked() &&
      !validating() &&
      group("interactions", "Does one predictor's effect depend on another?", "", interactions()),
    !validating() && formulaBox(),
    h("h2", null, h("span", null, "3"), "More about the study", h("small", null, "All of this is optional.")),
    questions(),
    problemAt("run"),
    bar(),
  );
}
