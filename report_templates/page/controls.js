// The plain controls. Each is given its value, and a function that writes a new one into the plan.

import { h } from "./dom.js";
import { applyRemedy, change } from "./edits.js";
import { applies } from "./plan.js";
import { controlOf, reveal } from "./problems.js";
import { run } from "./running.js";
import { declared, redraw, state, validating } from "./state.js";

export const plain = (list) => list.map((own) => [own, own]);
export const button = (text, onclick, more) => h("button", { type: "button", onclick, ...more }, text);
export const action = (text, edit, more) => button(text, () => change(edit), more);
const writing =
  (set, property = "value") =>
  (event) =>
    change(() => set(event.target[property]));

// A value that is not among the choices is shown all the same, since it is what would be fitted.
export function menu(value, choices, set, more) {
  const all = choices.some(([own]) => own === value) ? choices : [...choices, [value, value]];
  return h(
    "select",
    { ...more, value, onchange: writing(set) },
    all.map(([own, text]) => h("option", { value: own }, text)),
  );
}

export const box = (value, set, more) =>
  h("input", { autocomplete: "off", ...more, value: value ?? "", oninput: writing(set) });

export const checkbox = (text, checked, set, more) =>
  h(
    "label",
    { class: "tick" },
    h("input", { type: "checkbox", ...more, checked, onchange: writing(set, "checked") }),
    h("span", null, text),
  );

export function ticks(choices, chosen, set) {
  const toggle = (name) => (on) => set(on ? [...chosen, name] : chosen.filter((own) => own !== name));
  return h(
    "div",
    { class: "ticks" },
    [...new Set([...choices, ...chosen])].map((name) => checkbox(name, chosen.includes(name), toggle(name))),
  );
}

// The input is emptied, so that a mended file of the same name counts as a change.
export function fileButton(id, text, take, more) {
  const onchange = async ({ target }) => {
    if (target.files.length) await take(target.files[0]);
    target.value = "";
  };
  const onclick = ({ target }) => {
    target.value = "";
  };
  return h("label", { class: "button" }, text, h("input", { id, type: "file", ...more, onchange, onclick }));
}

export function fold(key, summary, content, more) {
  const open = state.unfolded.has(key);
  const onclick = (event) => {
    event.preventDefault();
    toggle(key);
  };
  return h("details", { key, ...more, open }, h("summary", { onclick }, summary), open && content());
}

export function toggle(key) {
  if (!state.unfolded.delete(key)) state.unfolded.add(key);
  redraw();
}

// An existing model cannot be changed, and a risk ratio's model makes no predictions.
function suits({ option, value }) {
  if (validating()) return option && applies(option);
  return !(state.plan.question === "prediction" && value === "modified-poisson");
}

export function advice({ message, remedies: all = [], controls = [], columns = [] }, { runs = true, place } = {}) {
  const remedies = all.filter(suits);
  const apply = (remedy) => () => {
    state.problem = null;
    change(() => applyRemedy(remedy));
    if (runs && state.table) run();
  };
  const others = controls.filter((name) => ![undefined, place].includes(controlOf(name, columns[0])));
  const links = others.filter((name) => !all.some(({ option }) => option === name));
  return [
    h("p", null, message),
    remedies.length + links.length > 0 &&
      h(
        "div",
        { class: "buttons" },
        remedies.map((remedy) => button(remedy.label, apply(remedy))),
        links.map((name) =>
          button(`Go to ${declared.options[name].title}`, () => reveal(name, columns[0]), { class: "link" }),
        ),
      ),
  ];
}

export const problemAt = (place) =>
  state.problem?.place === place &&
  h("div", { id: "problem", class: "problem", role: "alert" }, advice(state.problem, { place }));

// `control` makes the control from the properties that tie it to its label, its hint and any refusal.
export function field(id, title, hint, control, wide) {
  const wrong = state.problem?.place === id;
  const tied = { id, "aria-describedby": `${id}-hint${wrong ? " problem" : ""}`, "aria-invalid": wrong && "true" };
  return [
    h(
      "div",
      { key: id, class: wide ? "field wide" : "field" },
      h("label", { for: id }, title),
      control(tied),
      hint && h("p", { id: `${id}-hint`, class: "hint" }, hint),
    ),
    problemAt(id),
  ];
}

export const group = (id, title, hint, ...content) =>
  h(
    "fieldset",
    { id, class: "wide" },
    h("legend", null, title),
    hint && h("p", { class: "hint" }, hint),
    content,
    problemAt(id),
  );
