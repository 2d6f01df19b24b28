// The formula that the choices make, and the choices that a formula makes.
//
// A typed formula is kept as it was typed. If the controls can say the same, they follow it. If not, it is `locked`:
// it alone decides the terms, and the controls only show which columns it has.

import { conditionOf, conditionText } from "./conditions.js";
import { column, names, pair, state, validating } from "./state.js";
import { columnOf, columnsIn, parts, same } from "./tokens.js";
import { values } from "./typed.js";

const CALLS = {
  curve: (x) => `rcs(${x}, 4)`,
  log: (x) => `log(${x})`,
  thirds: (x) => `quantiles(${x}, 3)`,
  quarters: (x) => `quantiles(${x}, 4)`,
  fifths: (x) => `quantiles(${x}, 5)`,
  bands: (x, text) => `cut(${x}, c(-Inf, ${values(text).join(", ")}, Inf), right = FALSE)`,
};
export const ROLES = [
  "cluster",
  "strata",
  "weights",
  "trials",
  "survey_weights",
  "survey_strata",
  "survey_population",
  "imputed",
];

export const isCategory = (name) => column(name)?.type === "category" || Boolean(pair("levels", name));

export function formsOf(name) {
  const own = column(name);
  if (own.type === "category") return own.coded ? ["categories", "number"] : ["categories"];
  return ["number", ...(own.distinct ? ["categories"] : []), ...Object.keys(CALLS)];
}

// New data may change a column's type, and a form that it cannot take gives way to its usual one.
export function formOf({ column: name, form }) {
  if (form === "own" || formsOf(name).includes(form)) return form;
  return isCategory(name) ? "categories" : "number";
}

export function termText(term) {
  const [form, x] = [formOf(term), column(term.column).quoted];
  if (form === "own") return term.text;
  if (form === "categories") return isCategory(term.column) ? x : `C(${x})`;
  if (form === "number") return isCategory(term.column) ? `as.numeric(${x})` : x;
  return CALLS[form](x, term.text);
}

export function termOf(text) {
  const used = columnsIn(text);
  if (used.length !== 1 || !column(used[0]) || parts(text, "-*/:^|").length > 1 || /^(offset)?\(/.test(text))
    return null;
  if (columnOf(text)) return { column: used[0], form: "" };
  const cuts = /-Inf,(.*),\s*Inf/.exec(text)?.[1].trim() ?? "";
  const tries = formsOf(used[0]).map((form) => ({ column: used[0], form, text: cuts }));
  return tries.find((term) => same(termText(term), text)) ?? { column: used[0], form: "own", text };
}

export const asksForExposure = () => state.plan.question === "exposure" || state.plan.pinned.includes("exposure");

// A column with another job is out of the model for as long as it has that job, and keeps its tick for afterwards.
export function roleOf(name) {
  const { outcome, groups, options } = state.plan;
  if (name === outcome) return "outcome";
  if (groups[0] && groups.includes(name)) return "groups";
  return ROLES.find((role) => options[role] === name && !(role === "trials" && !takesTotals()));
}

export const isBinary = () => validating() || !["linear", "ordinal", "multinomial"].includes(state.plan.options.kind);
export const takesTotals = () => isBinary() || state.plan.pinned.includes("trials");

export function activeTerms() {
  const { terms, options } = state.plan;
  const exposure = asksForExposure() && column(options.exposure) && options.exposure;
  const implied = exposure && !terms.some((term) => term.column === exposure) ? [{ column: exposure, form: "" }] : [];
  return [...implied, ...terms].filter((term) => column(term.column) && !roleOf(term.column));
}

export function derived(without = []) {
  const { outcome, split, interactions, groups } = state.plan;
  const quoted = (name) => column(name)?.quoted ?? name;
  const texts = new Map(activeTerms().map((term) => [term.column, termText(term)]));
  for (const name of without) texts.delete(name);
  const crossed = interactions.filter((both) => both[0] !== both[1] && both.every((name) => texts.has(name)));
  const right = [...texts.values(), ...crossed.map((both) => both.map((name) => texts.get(name)).join(":"))];
  if (groups[0]) right.push(`(1 | ${groups.filter(Boolean).map(quoted).join("/")})`);
  const left = split && isBinary() ? `I(${conditionText({ ...split, column: outcome })})` : quoted(outcome);
  return `${left} ~ ${right.join(" + ")}`;
}

export const locked = () => !validating() && state.plan.written !== null && !same(state.plan.written, derived());
export const formula = () => state.plan.written ?? derived();

export function predictors() {
  if (!locked()) return activeTerms().map((term) => term.column);
  const right = parts(formula(), "~")[1] ?? "";
  const fixed = parts(right, "+").filter((part) => !/^\(\s*1\s*\|/.test(part));
  const removed = fixed.flatMap((part) => parts(part, "-").slice(1)).map(columnOf);
  const used = columnsIn(fixed.join(" + "));
  const all = used.includes(".") ? names().filter((name) => !roleOf(name)) : used;
  return all.filter((name) => column(name) && !removed.includes(name));
}

export const outcomeIn = (text) => columnsIn(parts(text, "~")[0]).find(column);

export function write(text) {
  const { plan } = state;
  const [left, right = ""] = parts(text, "~");
  const split = conditionOf(/^I\((.*)\)$/s.exec(left)?.[1] ?? "");
  Object.assign(plan, { written: text, outcome: outcomeIn(text) ?? plan.outcome, split: split.sign ? split : null });
  Object.assign(plan, { terms: [], interactions: [], groups: ["", ""] });
  for (const part of parts(right, "+")) {
    const [term, crossed] = [termOf(part), parts(part, ":").map(termOf)];
    if (/^\(\s*1\s*\|/.test(part)) plan.groups = [...columnsIn(part).filter(column), "", ""].slice(0, 2);
    else if (crossed.length === 2 && crossed.every(Boolean)) plan.interactions.push(crossed.map((own) => own.column));
    else if (term && !plan.terms.some((own) => own.column === term.column)) plan.terms.push(term);
  }
}

export function unlock() {
  const { plan } = state;
  const lacking = predictors().filter((name) => !plan.terms.some((term) => term.column === name));
  plan.terms.push(...lacking.map((name) => ({ column: name, form: "" })));
  plan.written = null;
}
