// The controls that hold a list: conditions, interactions, subgroups, steps of adjustment, sensitivity analyses, sections.

import { conditionText, DIVISIONS, hasWords, levelsOf, needsValue, SIGNS } from "./conditions.js";
import { action, box, button, menu, plain, ticks } from "./controls.js";
import { h } from "./dom.js";
import { change } from "./edits.js";
import { locked, predictors } from "./formula.js";
import { adjusters } from "./plan.js";
import { optionControl } from "./settings.js";
import { column, declared, names, state } from "./state.js";

export const named = (label) => ({ "aria-label": label });
export const into = (record, key) => (value) => {
  record[key] = value;
};
export const columnMenu = (value, list, set, label) =>
  menu(value, [["", "Choose…"], ...plain(list)], set, named(label));

// `line` draws one item. The focus goes to a new line, and from a removed one to the button that adds.
export function rows(list, set, noun, blank, line) {
  const add = ({ target }) => {
    change(() => set([...list, blank()]));
    target.previousElementSibling.querySelector("select, input")?.focus();
  };
  const remove =
    (at) =>
    ({ target }) => {
      const adder = target.closest(".rows").lastElementChild;
      change(() => set(list.filter((_, place) => place !== at)));
      adder.focus();
    };
  const removal = (at) => button("Remove", remove(at), { class: "link", ...named(`Remove ${noun} ${at + 1}`) });
  const lines = list.map((item, at) => h("div", { class: "line" }, line(item, at), removal(at)));
  return h(
    "div",
    { class: "rows" },
    lines,
    button(`Add ${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`, add, { key: "add" }),
  );
}

const optionRows = (name, ...rest) => rows(state.plan.options[name] ?? [], into(state.plan.options, name), ...rest);

export function comparison(own, name, signs = SIGNS) {
  const offered = hasWords(name) ? signs.filter(([sign]) => !/[<>]/.test(sign) || sign === own.sign) : signs;
  const value =
    hasWords(name) && levelsOf(name).length
      ? columnMenu(own.value, levelsOf(name), into(own, "value"), "Value")
      : box(own.value, into(own, "value"), named("Value"));
  return [menu(own.sign, offered, into(own, "sign"), named("Comparison")), needsValue(own.sign) && value];
}

const blankCondition = () => ({ column: "", sign: "==", value: "" });

function condition(own) {
  if (own.text !== undefined)
    return box(own.text, into(own, "text"), { class: "code", ...named("Condition, written out") });
  const choose = (name) => Object.assign(own, { column: name, sign: hasWords(name) ? "==" : ">=", value: "" });
  const writeOut = () => Object.assign(own, { text: own.column ? conditionText(own) : "" });
  const title = "For a condition with “or”, such as age < 18 | age > 65";
  return [
    columnMenu(own.column, names(), choose, "Column"),
    own.column && comparison(own, own.column),
    action("Write it out", writeOut, { class: "link", title }),
  ];
}

function subgroup(own) {
  if (own.text !== undefined)
    return box(own.text, into(own, "text"), { class: "code", ...named("Subgroup, written out") });
  const choose = (name) =>
    Object.assign(own, {
      column: name,
      form: column(name)?.type === "number" && (column(name).distinct ?? 11) > 10 ? "2" : "",
      value: "",
    });
  return [
    columnMenu(own.column, names(), choose, "Subgroups of"),
    (own.form || column(own.column)?.type === "number") &&
      menu(own.form, DIVISIONS, into(own, "form"), named("Divided")),
    own.form === "from" && box(own.value, into(own, "value"), named("Cut point")),
  ];
}

function step(own, at) {
  const steps = state.plan.options.adjust;
  const earlier = steps.slice(0, at).flat();
  const offered = adjusters(predictors()).filter((name) => !earlier.includes(name));
  return [h("strong", null, `Model ${at + 1} adds`), ticks(offered, adjusters(own), into(steps, at))];
}

function oneChange(own) {
  const options = Object.entries(declared.options).filter(
    ([name, { variable, shape }]) => (variable && shape === "one") || (name === own.what && name !== "subset"),
  );
  const kinds = [
    ["", "Choose a change…"],
    ["subset", "Only rows where"],
    ["everyone", "Include everyone"],
    ["add", "Also adjust for"],
    ...(locked() && own.what !== "drop" ? [] : [["drop", "Do not adjust for"]]),
    ...options.map(([name, { title }]) => [name, title]),
    ["formula", "Another formula"],
  ];
  const choose = (what) => Object.assign(own, { what, value: what === "subset" ? blankCondition() : "" });
  return [menu(own.what, kinds, choose, named("Change")), changedTo(own)];
}

function changedTo(own) {
  const [{ what, value }, set, model] = [own, into(own, "value"), predictors()];
  if (what === "subset") return condition(value);
  if (what === "add")
    return columnMenu(
      value,
      names().filter((name) => !model.includes(name) && name !== state.plan.outcome),
      set,
      "Adjuster",
    );
  if (what === "drop") return columnMenu(value, adjusters(model), set, "Adjuster");
  if (what === "formula") return box(value, set, { class: "code", ...named("Its formula") });
  if (typeof value !== "string") return h("span", null, value.flat(3).join(" "));
  return what in declared.options && optionControl(what, value, set, named("Changed to"));
}

const blankChange = () => ({ what: "", value: "" });
const analysis = (own) =>
  h(
    "div",
    { class: "card" },
    box(own.name, into(own, "name"), {
      placeholder: "Its name, such as Adults only",
      ...named("Name of the analysis"),
    }),
    rows(own.changes, into(own, "changes"), "change", blankChange, oneChange),
  );

function section(own) {
  const signs = [
    ["+", "Add"],
    ["-", "Leave out"],
    ["", "Keep only"],
  ];
  const choices = [
    ["", "Choose…"],
    ["all", "Everything"],
    ...declared.sections,
    ...declared.parts.map(([key, title]) => [key, `Part: ${title}`]),
  ];
  return [
    menu(own.sign, signs, into(own, "sign"), named("What to do")),
    menu(own.name, choices, into(own, "name"), named("Section")),
  ];
}

export function interactions() {
  const side = (both, at) =>
    columnMenu(both[at], predictors(), into(both, at), at ? "Second predictor" : "First predictor");
  return rows(
    state.plan.interactions,
    into(state.plan, "interactions"),
    "interaction",
    () => ["", ""],
    (both) => [side(both, 0), "with", side(both, 1)],
  );
}

export const LISTS = {
  subset: () => optionRows("subset", "condition", blankCondition, condition),
  subgroups: () => optionRows("subgroups", "subgroup", () => ({ column: "", form: "", value: "" }), subgroup),
  adjust: () => optionRows("adjust", "step", () => [], step),
  sensitivity: () => optionRows("sensitivity", "analysis", () => ({ name: "", changes: [blankChange()] }), analysis),
  sections: () => optionRows("sections", "section", () => ({ sign: "+", name: "" }), section),
};
