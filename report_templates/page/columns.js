// The list of predictors, and what can be said of any one column.

import { levelsOf, shownValue } from "./conditions.js";
import { action, advice, box, button, checkbox, field, group, menu, plain, problemAt, toggle } from "./controls.js";
import { goTo, h } from "./dom.js";
import { change, setLevels, setTerm, tick } from "./edits.js";
import { activeTerms, asksForExposure, formsOf, isCategory, locked, roleOf } from "./formula.js";
import { applies, appliesTo, forms, OF_COLUMNS } from "./plan.js";
import { rowId } from "./problems.js";
import { column, declared, pair, redraw, setPair, state, validating } from "./state.js";
import { listed, values } from "./typed.js";

const MOST_ROWS = 200;
const FORMS = {
  number: "A number",
  categories: "Categories",
  curve: "A curve (spline)",
  log: "Its logarithm",
  thirds: "Thirds",
  quarters: "Quarters",
  fifths: "Fifths",
  bands: "Groups at cut points",
};
const UNFIT = { identifier: "an identifier", unusable: "needs mending", empty: "empty" };

export function contents({ name, type, low, high, distinct, missing }) {
  const [levels, short] = [levelsOf(name), (value) => Number(value.toPrecision(6))];
  const few = isCategory(name) || (type === "number" && distinct && distinct <= 4);
  const what = few
    ? listed(levels, 4) || `${distinct} categories`
    : type === "number"
      ? `${short(low)} to ${short(high)}`
      : UNFIT[type];
  return missing && type !== "empty" ? `${what} · ${missing.toLocaleString("en")} missing` : what;
}

function levelEditor(name) {
  const own = column(name);
  const pairs = pair("levels", name) ?? own.values.map((value) => [value, ""]);
  const unlisted = own.values.filter(
    (value) => !pairs.some(([key, text]) => shownValue(name, key) === value || text === value),
  );
  const id = `${rowId(name)}-levels`;
  const move = (at, by) => () => {
    const moved = pairs.filter((_, place) => place !== at);
    moved.splice(Math.max(at + by, 0), 0, pairs[at]);
    const pressed = document.activeElement;
    change(() => setLevels(name, moved));
    pressed.focus();
  };
  const rename = (at) => (text) => setLevels(name, pairs.with(at, [pairs[at][0], text]));
  const line = ([value, text], at) => {
    const shown = shownValue(name, value);
    return h(
      "div",
      { key: value, class: "category" },
      h("span", null, shown),
      box(text, rename(at), { placeholder: "Name to print", "aria-label": `Name for ${shown} in ${name}` }),
      button("↑", move(at, -1), { "aria-label": `Move ${shown} up` }),
      button("↓", move(at, 1), { "aria-label": `Move ${shown} down` }),
    );
  };
  const add = () => setLevels(name, [...pairs, ...unlisted.map((value) => [value, ""])]);
  const buttons = [
    unlisted.length > 0 && action(`Add ${listed(unlisted)}`, add),
    pair("levels", name)
      ? action("Back to the usual order and names", () => setLevels(name), { class: "link" })
      : action("Keep this order", add, { class: "link" }),
  ];
  return group(
    id,
    declared.options.levels.title,
    declared.options.levels.hint,
    pairs.map(line),
    h("div", { class: "buttons" }, buttons),
  );
}

function control(option, name, model, more) {
  const [value, set] = [pair(option, name), (own) => setPair(option, name, own)];
  const tied = { id: `${rowId(name)}-${option}`, ...more, "aria-label": `${declared.options[option].title}: ${name}` };
  if (option === "describe_as") return menu(value ?? "", declared.options[option].choices, set, tied);
  const listable = levelsOf(name).length && (["categories", undefined].includes(model.get(name)) || isCategory(name));
  const restricted = state.plan.options.subset?.length; // a condition may remove the first
  const first = restricted ? "The first included" : `${levelsOf(name)[0]} (the first)`;
  if (option === "reference" && listable) return menu(value ?? "", [["", first], ...plain(levelsOf(name))], set, tied);
  return box(value, set, { placeholder: { per: "1", labels: column(name).label }[option], ...tied });
}

function hintOf(option, name) {
  const codes = ["missing", "valid", "at"].includes(option) ? values(pair(option, name)) : [];
  if (!codes.length) return declared.options[option].hint;
  const taken = column(name).notes.find((note) => note.includes("taken as missing"));
  return `Read as ${codes.map((code) => `“${code}”`).join(" and ")}. ${option === "missing" ? (taken ?? "No cell holds that.") : ""}`;
}

export function columnField(option, name, model) {
  return (
    appliesTo(option, name, model) &&
    field(`${rowId(name)}-${option}`, declared.options[option].title, hintOf(option, name), (more) =>
      control(option, name, model, more),
    )
  );
}

export function details(name, model) {
  if (!state.unfolded.has(`column ${name}`)) return null;
  const ordered =
    pair("levels", name) ||
    (column(name).values.length > 0 &&
      ["categories", "own", undefined].includes(model.get(name)) &&
      (model.has(name) || column(name).values.length <= 30));
  return h(
    "div",
    { class: "grid more" },
    ["labels", "missing", "valid", "at", "describe_as"].map((option) => columnField(option, name, model)),
    ordered && applies("levels") && levelEditor(name),
  );
}

export function detailsButton(name, text = "More") {
  const key = `column ${name}`;
  return button(text, () => toggle(key), {
    class: "link opens",
    "aria-expanded": String(state.unfolded.has(key)),
    "aria-label": `${text}: ${name}`,
  });
}

// What is set among a column's folded details.
export function settingsOf(name, model) {
  const set = ["labels", "missing", "valid", "at", "describe_as"].filter(
    (option) => pair(option, name) && appliesTo(option, name, model),
  );
  const words = set.map((option) => `${declared.options[option].title}: ${pair(option, name)}`);
  return [...words, ...(pair("levels", name) ? ["Your order and names"] : [])].join(" · ");
}

export function columnProblem(name) {
  const { problem, type } = column(name);
  if (state.problem?.place === rowId(name)) return problemAt(rowId(name));
  return (
    problem && type !== "identifier" && h("div", { class: "caution" }, advice(problem, { runs: Boolean(state.result) }))
  );
}

function choices(name, model, term) {
  const small = (title, own) => h("label", { class: "mini" }, h("span", null, title), own);
  const offered = [
    ...formsOf(name).map((form) => [form, FORMS[form]]),
    ...(term?.form === "own" ? [["own", term.text]] : []),
  ];
  const enter = (form) => setTerm(name, { form, text: "" });
  return [
    term && small("Enters as", menu(model.get(name), offered, enter, { "aria-label": `Enters as: ${name}` })),
    model.get(name) === "bands" &&
      small(
        "Groups start at",
        box(term.text, (text) => setTerm(name, { text }), {
          placeholder: "25 30",
          "aria-label": `Groups start at: ${name}`,
        }),
      ),
    ["per", "reference"].map(
      (option) => appliesTo(option, name, model) && small(declared.options[option].title, control(option, name, model)),
    ),
  ];
}

function row(own, model, terms) {
  const { name } = own;
  const [role, fixed] = [
    !model.has(name) && !validating() && roleOf(name),
    asksForExposure() && state.plan.options.exposure === name,
  ];
  const job = role ? `Used for: ${declared.options[role]?.title ?? "Random intercept"}` : fixed && "The exposure";
  const set = settingsOf(name, model);
  return h(
    "div",
    { key: name, class: model.has(name) ? "column chosen" : "column" },
    h(
      "div",
      { class: "about" },
      validating()
        ? h("span", { id: rowId(name), class: "tick" }, name)
        : checkbox(name, model.has(name), (on) => tick(name, on), {
            id: rowId(name),
            disabled: !terms || Boolean(role) || fixed,
          }),
      h("span", { class: "hint" }, [job, own.label !== name && own.label, contents(own)].filter(Boolean).join(" · ")),
      set && h("span", { class: "hint set" }, set),
    ),
    h("div", { class: "choices" }, model.has(name) && choices(name, model, terms?.get(name))),
    detailsButton(name),
    columnProblem(name),
    details(name, model),
  );
}

// An opened plan may set something for a term, or for a column that these data lack.
function strays() {
  const all = OF_COLUMNS.filter(applies).flatMap((option) =>
    (state.plan.options[option] ?? []).filter(([name]) => !column(name)).map((own) => [option, ...own]),
  );
  const line = ([option, name, value]) =>
    h(
      "p",
      { class: "hint set" },
      `${declared.options[option].title} of ${name}: ${[value].flat(2).join(" ")} `,
      action("Remove", () => setPair(option, name), { class: "link" }),
    );
  return all.map(line);
}

function everything(others, model) {
  const free = others.filter(({ name }) => !roleOf(name));
  const [fit, unfit] = [
    free.filter(({ type }) => !UNFIT[type]),
    free.filter(({ type, name }) => UNFIT[type] && !model.has(name)),
  ];
  const all = fit.length > 0 && fit.every(({ name }) => model.has(name));
  const set = (on) => {
    for (const { name } of on ? fit : free) tick(name, on);
  };
  const left = listed(unfit.map(({ name, type }) => `${name} (${UNFIT[type]})`));
  return h(
    "div",
    { class: "line all" },
    checkbox("All predictors", all, set, { disabled: locked() }),
    all && left && h("span", { id: "skipped", class: "set", role: "status" }, `Except ${left}.`),
  );
}

function search() {
  const oninput = ({ target }) => {
    state.search = target.value;
    redraw();
  };
  const onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // which would run the model
    goTo("column-list", "nearest");
  };
  return h("input", {
    type: "search",
    placeholder: "Find a column",
    "aria-label": "Find a column",
    value: state.search,
    oninput,
    onkeydown,
  });
}

export function predictorList() {
  const model = forms();
  const terms = locked() ? null : new Map(activeTerms().map((term) => [term.column, term]));
  const others = state.table.columns.filter(({ name }) => name !== state.plan.outcome);
  const matching = others.filter(({ name, label }) =>
    `${name} ${label}`.toLowerCase().includes(state.search.toLowerCase()),
  );
  const shown = matching.filter(
    ({ name }, at) => at < MOST_ROWS || model.has(name) || state.problem?.place === rowId(name),
  );
  const hidden = others.length - shown.length;
  return group(
    "predictors",
    validating() ? "Your columns" : asksForExposure() ? "Adjust for" : "Predictors",
    "",
    !validating() && everything(others, model),
    others.length > 20 && search(),
    h(
      "div",
      { id: "column-list" },
      shown.map((own) => row(own, model, terms)),
    ),
    hidden > 0 &&
      h("p", { class: "hint" }, `${hidden.toLocaleString("en")} more columns are not listed. Find one by its name.`),
    strays(),
  );
}
