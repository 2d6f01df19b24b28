// One option as a labelled control, and the folded questions that hold them.

import { conditionWords, levelsOf } from "./conditions.js";
import { action, box, field, fileButton, fold, group, menu, plain, ticks } from "./controls.js";
import { h } from "./dom.js";
import { change, forget } from "./edits.js";
import { locked, predictors, ROLES } from "./formula.js";
import { LISTS } from "./lists.js";
import { applies, forms, given, inModel, NUMBERS } from "./plan.js";
import { attempt } from "./problems.js";
import { QUESTIONS } from "./questions.js";
import { upload } from "./server.js";
import { declared, names, state, validating } from "./state.js";
import { listed } from "./typed.js";

const namesAColumn = (name) => [...ROLES, "exposure", "validate_by", "describe_by"].includes(name);
const BLANKS = { describe_by: "The exposure, or else the outcome", exposure: "Choose…" };
const PLACEHOLDERS = { bootstrap: "200", decimals: "2" };

function choicesOf(name) {
  if (namesAColumn(name))
    return [
      ["", BLANKS[name] ?? "None"],
      ...plain(names().filter((own) => name === "describe_by" || own !== state.plan.outcome)),
    ];
  if (name === "event")
    return [
      ["", validating() ? "As in the model" : "1, yes or positive"],
      ...plain(levelsOf(state.plan.outcome).slice(0, 12)),
    ];
  return declared.options[name].choices;
}

export function optionControl(name, value, set, more) {
  const [{ usual }, choices] = [declared.options[name], choicesOf(name)];
  if (choices.length) return menu(value || usual, choices, set, more);
  return box(value, set, {
    placeholder: validating() ? "" : (PLACEHOLDERS[name] ?? usual),
    inputmode: NUMBERS.includes(name) && "decimal",
    ...more,
  });
}

function otherData(set) {
  const file = state.plan.options.validation_data;
  const take = (chosen) =>
    attempt("validation_data", async () => {
      const held = await upload(chosen);
      change(() => set(held));
    });
  const name = file && h("span", null, file.key ? file.name : `${file.name}, which is not loaded yet`);
  return h(
    "div",
    { class: "line" },
    fileButton("validation-file", "Choose a file", take),
    name,
    file && action("Remove", () => set(null), { class: "link", "aria-label": "Remove the external data" }),
  );
}

function randomIntercepts() {
  const { groups, outcome } = state.plan;
  const choose = (at) => (more) => {
    const offered = names().filter((name) => name !== outcome && (!at || name !== groups[0]));
    const set = (name) => groups.splice(at, 2, name, ...(at ? [] : [""]));
    return menu(groups[at], [["", "None"], ...plain(offered)], set, { ...more, disabled: locked() });
  };
  return [
    field(
      "groups",
      "Random intercept for each",
      "A mixed model, in place of Cluster. Its effects are within one patient or centre.",
      choose(0),
    ),
    groups[0] &&
      field(
        "inner",
        "And within that, for each",
        "Such as the tooth, for sites within teeth within patients.",
        choose(1),
      ),
  ];
}

// The predictors that have three groups or more.
function graded() {
  const has = ([name, form]) =>
    form === "categories" ? levelsOf(name).length > 2 : !["number", "curve", "log"].includes(form);
  return [...forms()].filter(has).map(([name]) => name);
}

export function setting(name) {
  if (!applies(name)) return null;
  if (name === "groups") return randomIntercepts();
  const [{ title, hint }, value] = [declared.options[name], state.plan.options[name]];
  const set = (own) => {
    state.plan.options[name] = own;
  };
  if (name in LISTS) return group(name, title, hint, LISTS[name]());
  if (name === "validation_data") return group(name, title, hint, otherData(set));
  if (["keep", "trend"].includes(name)) {
    const offered = name === "keep" ? predictors() : graded();
    return (
      offered.length + inModel(value ?? []).length > 0 &&
      group(name, title, hint, ticks(offered, inModel(value ?? []), set))
    );
  }
  if (["describe", "auxiliary"].includes(name)) {
    const used = [state.plan.outcome, ...predictors()];
    return group(
      name,
      title,
      hint,
      ticks(
        names().filter((own) => !used.includes(own)),
        value ?? [],
        set,
      ),
    );
  }
  const oninput = (event) => change(() => set(event.target.value));
  if (name === "notes")
    return field(name, title, hint, (more) => h("textarea", { ...more, rows: 3, value: value ?? "", oninput }), true);
  return field(name, title, hint, (more) => optionControl(name, value, set, more));
}

function answer(name) {
  if (name === "groups")
    return applies(name) && state.plan.groups[0] && `Random intercept: ${state.plan.groups.filter(Boolean).join(", ")}`;
  const [value, { title }] = [given(name), declared.options[name]];
  if (value === undefined) return "";
  if (name === "subset") return `${title} ${listed(state.plan.options.subset.map(conditionWords), 3)}`;
  const words = Array.isArray(value)
    ? listed(
        value.map((own) => (Array.isArray(own) ? own[0] : own)),
        3,
      )
    : (value.name ?? new Map(choicesOf(name)).get(value) ?? value);
  return name === "notes" ? title : `${title}: ${words}`;
}

// A folded question says all that is set inside it, so nothing applies unseen.
function question({ key, title, usual, groups: all }) {
  const groups = all.map((own) => own.filter((name) => name !== "update" || !validating())); // it is beside the model
  const options = groups.flatMap(([, ...own]) => own);
  if (!options.some(applies)) return null;
  const answers = options.map(answer).filter(Boolean);
  const reset = (plan) => {
    forget(options);
    if (options.includes("groups") && !locked()) plan.groups = ["", ""];
  };
  const part = ([heading, ...own]) =>
    own.some(applies) && [heading && h("h3", null, heading), h("div", { class: "grid" }, own.map(setting))];
  const more =
    key === "paper-tables" &&
    !applies("adjust") &&
    h(
      "p",
      { class: "hint" },
      "Steps of adjustment, subgroups and sensitivity analyses appear here once your question has an exposure.",
    );
  const summary = [
    h("span", { class: "asks" }, title),
    h(
      "span",
      { class: answers.length ? "answer set" : "answer" },
      answers.join(" · ") || (validating() && key === "testing" ? "At the model's own cutoff" : usual),
    ),
  ];
  const content = () =>
    h(
      "div",
      { class: "inside" },
      more,
      groups.map(part),
      answers.length > 0 && action("Reset these answers", reset, { class: "link" }),
    );
  return fold(key, summary, content, { id: key, class: "question" });
}

export const questions = () => QUESTIONS.map(question);
