// The changes to the plan that touch more than one choice.

import { conditionOf, levelsOf, subgroupOf } from "./conditions.js";
import { heldModel } from "./existing.js";
import { formula, locked, outcomeIn, ROLES, termOf, write } from "./formula.js";
import { applies, given, OF_COLUMNS, READING } from "./plan.js";
import { blankPlan, column, declared, names, pair, redraw, setPair, state, validating } from "./state.js";
import { columnOf, parts, replaced } from "./tokens.js";
import { listed, values, valuesText } from "./typed.js";

const OF_THE_OUTCOME = ["kind", "event", "trials", "cutoff", "required_sensitivity"];
const LISTS = ["missing", "valid", "at"];

// Every control goes through here. A typed formula that the controls could say gives way once they say another.
export function change(edit) {
  const followed = state.table && !locked() && !validating();
  edit(state.plan);
  if (followed && locked()) state.plan.written = null;
  state.plan.pinned = state.plan.pinned.filter((name) => state.plan.options[name]);
  redraw();
}

export function chooseQuestion(question) {
  const { plan } = state;
  const back = validating();
  Object.assign(plan, { question, pinned: [] });
  if (back && plan.written !== null && outcomeIn(plan.written) !== plan.outcome) {
    forget(OF_THE_OUTCOME);
    write(plan.written);
  }
}

export function forget(options) {
  for (const name of options) delete state.plan.options[name];
}

export function chooseOutcome(name) {
  forget(OF_THE_OUTCOME);
  Object.assign(state.plan, { outcome: name, split: null });
  const { type, distinct } = column(name);
  if (type === "number" && (distinct ?? Infinity) > 12) state.plan.options.kind = "linear";
}

export function tick(name, on) {
  const { plan } = state;
  if (on && !plan.terms.some((term) => term.column === name)) plan.terms.push({ column: name, form: "" });
  if (on) return;
  plan.terms = plan.terms.filter((term) => term.column !== name);
  plan.interactions = plan.interactions.filter((both) => !both.includes(name));
  for (const option of ["per", "reference", "at"]) setPair(option, name);
}

export function setTerm(name, choice) {
  tick(name, true);
  const term = state.plan.terms.find((own) => own.column === name);
  Object.assign(term, choice);
  if (!choice.form) return;
  for (const option of ["per", "reference", "at"]) setPair(option, name);
  if (choice.form !== "categories" && column(name).type !== "category") setPair("levels", name);
}

// Whatever names a category follows it to its new name.
export function setLevels(name, pairs) {
  const { options, split, outcome } = state.plan;
  const named = (list) =>
    new Map(
      (list ?? column(name).values.map((value) => [value, ""])).map(([value, own]) => [value, own.trim() || value]),
    );
  const [before, after] = [named(pair("levels", name)), named(pairs)];
  const follow = (old) => {
    const value = [...before.keys()].find((key) => before.get(key) === old);
    return [...after.values()].includes(old) && [...before.values()].filter((own) => own === old).length > 1
      ? old
      : (after.get(value) ?? value ?? old);
  };
  setPair("levels", name, pairs);
  if (pair("reference", name)) setPair("reference", name, follow(pair("reference", name)));
  if (name === outcome && options.event) options.event = follow(options.event);
  const changes = (options.sensitivity ?? []).flatMap((own) => own.changes).map((own) => own.value);
  for (const own of [...(options.subset ?? []), ...changes].filter((each) => each?.column === name))
    own.value = follow(own.value);
  if (split && name === outcome) split.value = follow(split.value);
}

function likelyOutcome() {
  const binary = names().filter((name) => levelsOf(name).length === 2 && !/^(sex|gender|male|female)$/i.test(name));
  return (
    names().find((name) => /^outcome$/i.test(name)) ??
    binary.find((name) => /^(0,1|no,yes)$/i.test(levelsOf(name).join())) ??
    binary[0] ??
    names()[0]
  );
}

function startAfresh() {
  const reading = READING.map((name) => [name, state.plan.options[name]]);
  state.plan = { ...blankPlan(), options: Object.fromEntries(reading) };
  chooseOutcome(likelyOutcome());
}

// New data keep the choices for the columns that they still have. `before` are the names that the old data had.
export function fitToData(before, wasLocked) {
  const { plan } = state;
  if (plan.waitingFor) return bindOpened();
  if (!column(plan.outcome)) {
    if (plan.terms.length) state.notice = `These data have no column '${plan.outcome}', so the choices were cleared.`;
    return startAfresh();
  }
  const gone = new Set(before.filter((name) => !column(name)));
  const lost = plan.terms.map((term) => term.column).filter((name) => !column(name));
  if (!wasLocked && locked()) plan.written = null;
  for (const name of lost) tick(name, false);
  for (const name of OF_COLUMNS) plan.options[name] = plan.options[name]?.filter(([key]) => !gone.has(key));
  for (const name of ["keep", "trend", "describe", "auxiliary"])
    plan.options[name] = plan.options[name]?.filter((key) => !gone.has(key));
  plan.options.adjust = plan.options.adjust?.map((step) => step.filter((key) => !gone.has(key)));
  if (lost.length && !wasLocked) state.notice = `These data have no ${listed(lost)}, so the model goes without.`;
}

const nameOf = (text) => (column(text) ? text : (columnOf(text) ?? text));

function changesOf(changes) {
  return Object.entries(changes).flatMap(([what, value]) => {
    if (what !== "subset") return [{ what, value: value ?? "" }];
    return value?.length
      ? value.map((text) => ({ what, value: conditionOf(text) }))
      : [{ what: "everyone", value: "" }];
  });
}

// From an option as the server sends it to the form that its control holds.
const HELD = {
  subset: (list) => list.map(conditionOf),
  subgroups: (list) => list.map(subgroupOf),
  adjust: (steps) => steps.map((step) => (column(step) ? [step] : parts(step, "+").map(nameOf))),
  notes: (list) => list.join("\n\n"),
  sections: (list) =>
    list
      .flatMap((own) => own.split(","))
      .map((own) => ({ sign: /[+-]?/.exec(own.trim())[0], name: own.replace(/^[\s+-]+/, "") })),
  sensitivity: (list) => list.map(([name, changes]) => ({ name, changes: changesOf(changes) })),
  validation_data: (name) => ({ name }),
};

function held(name, value) {
  if (HELD[name]) return HELD[name](value);
  const { shape } = declared.options[name];
  if (shape === "by name")
    return value.map(([key, own]) => [nameOf(key), LISTS.includes(name) ? valuesText(own) : own]);
  return shape === "many" ? value.map(nameOf) : value;
}

function pin(options) {
  for (const name of options) if (!applies(name)) state.plan.pinned.push(name);
}

// Until its data are there, an opened plan gives only what is needed to read them.
export function openPlan(opened) {
  const reading = [...READING, "levels"].map((name) => [name, opened.options[name]]);
  const codes = ["missing", "valid"].map((name) => [
    name,
    opened.options[name]?.map(([key, own]) => [key, valuesText(own)]),
  ]);
  state.plan = { ...blankPlan(), options: Object.fromEntries([...reading, ...codes]), waitingFor: opened };
}

function questionOf(aim, options) {
  const validates = ["holdout", "validation_data", "validate_by", "penalty"].some((name) => name in options);
  return (
    { association: "exposure", prediction: "prediction" }[aim] ??
    (options.exposure ? "exposure" : validates ? "prediction" : "factors")
  );
}

function bindOpened() {
  const { plan } = state;
  const { formula: text, models, outcome, data } = plan.waitingFor;
  const { aim, ...options } = plan.waitingFor.options;
  if (models ? outcome && !column(outcome) : !outcomeIn(text)) return;
  Object.assign(plan, { question: models ? "validate" : questionOf(aim, options), waitingFor: null });
  for (const [name, value] of Object.entries(options))
    if (!READING.includes(name)) plan.options[name] = held(name, value);
  if (models) {
    const named = [outcome, ...models.map((own) => own.outcome)].find(column);
    Object.assign(plan, { outcome: named ?? likelyOutcome(), outcomeGiven: Boolean(outcome) });
    plan.models = models.map(heldModel);
  } else write(text);
  pin(Object.keys(options));
  const idle = [...OF_COLUMNS, "keep", "trend"].filter((name) => options[name]?.length > (given(name)?.length ?? 0));
  const titles = idle.map((name) => `“${declared.options[name].title}”`);
  state.notice = [
    data !== state.data.name && `The plan was made for ${data}, and now applies to ${state.data.name}.`,
    idle.length && `What it sets under ${listed(titles)} for columns outside its model is left out.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function rewrite({ column: name, term }) {
  const own = termOf(term);
  if (own && !locked()) return setTerm(own.column, { form: own.form || "number", text: own.text });
  const [left, right] = parts(formula(), "~");
  for (const option of ["per", "reference", "at"]) setPair(option, name);
  write(`${left} ~ ${replaced(right, name, term)}`);
}

export function applyRemedy(remedy) {
  const { option, value } = remedy;
  const { plan } = state;
  if (!option) return rewrite(remedy);
  const { shape } = declared.options[option];
  if (ROLES.includes(option)) {
    // The column gives up its other job, and clusters take the place of random intercepts.
    forget(ROLES.filter((role) => plan.options[role] === value));
    if (option === "cluster" && !locked()) plan.groups = ["", ""];
  }
  if (option === "aim") plan.question = value === "prediction" ? value : "exposure";
  else if (value === null) forget([option]);
  else if (shape === "by name" && option !== "sensitivity") {
    for (const [key, own] of value)
      setPair(
        option,
        key,
        LISTS.includes(option) ? valuesText([...new Set([...values(pair(option, key)), ...own])]) : own,
      );
  } else plan.options[option] = held(option, value);
  if (option === "exposure" && plan.question === "factors") plan.question = "exposure";
  pin([option]);
}
