// A condition is {column, sign, value}, or {text} where the controls cannot say it.

import { column, pair } from "./state.js";
import { columnOf } from "./tokens.js";
import { NUMBER, number } from "./typed.js";

export const SIGNS = [
  ["==", "is"],
  ["!=", "is not"],
  [">=", "is at least"],
  [">", "is above"],
  ["<=", "is at most"],
  ["<", "is below"],
  ["present", "is not missing"],
  ["absent", "is missing"],
];
export const needsValue = (sign) => !["present", "absent"].includes(sign);
export const hasWords = (name) =>
  column(name)?.type === "category" || Boolean(pair("levels", name)?.some(([, own]) => own));

// A column's categories as the report will name them.
export function levelsOf(name) {
  const listed = pair("levels", name)?.map(([value, own]) => own.trim() || shownValue(name, value));
  return listed ? [...new Set(listed)] : (column(name)?.values ?? []);
}

// A plan may know a labelled value by its code.
export function shownValue(name, value) {
  const { values = [], codes = [] } = column(name) ?? {};
  return values.includes(value) ? value : (values[codes.indexOf(value)] ?? value);
}

export function conditionText({ text, column: name, sign, value = "" }) {
  if (text !== undefined) return text;
  const x = column(name)?.quoted ?? `\`${name}\``;
  if (!needsValue(sign)) return `${sign === "present" ? "!" : ""}is.na(${x})`;
  const numeric = NUMBER.test(number(value)) && !(hasWords(name) && levelsOf(name).includes(value));
  return `${x} ${sign} ${numeric ? number(value) : value.includes("'") ? `"${value}"` : `'${value}'`}`;
}

export const conditionWords = ({ text, column: name, sign, value }) =>
  text ?? `${name || "…"} ${new Map(SIGNS).get(sign)} ${needsValue(sign) ? value || "…" : ""}`.trim();

export function conditionOf(text) {
  const gap = /^\s*(!?)is\.na\((.+)\)\s*$/s.exec(text);
  if (gap && columnOf(gap[2])) return { column: columnOf(gap[2]), sign: gap[1] ? "present" : "absent", value: "" };
  const [, left, sign, right] =
    /^\s*(`[^`]+`|[^<>=!]+?)\s*([<>=!]=|[<>])\s*('[^']*'|"[^"]*"|[-\d.]+)\s*$/s.exec(text) ?? [];
  const own = left && columnOf(left) && { column: columnOf(left), sign, value: right.replace(/^['"]|['"]$/g, "") };
  return own && /['"]$/.test(conditionText(own)) === /['"]$/.test(right) ? own : { text };
}

export const isWhole = ({ text, column: name, sign, value }) =>
  text === undefined ? Boolean(name && (!needsValue(sign) || value?.trim())) : Boolean(text.trim());

// A subgroup is {column, form, value}, or {text}.
export const DIVISIONS = [
  ["", "by its values"],
  ["from", "at a cut point"],
  ["2", "in halves"],
  ["3", "in thirds"],
  ["4", "in quarters"],
];

export function subgroupText({ text, column: name, form, value }) {
  if (text !== undefined || !form) return text ?? name;
  if (form === "from") return `I(${conditionText({ column: name, sign: ">=", value })})`;
  return `quantiles(${column(name)?.quoted ?? name}, ${form})`;
}

export function subgroupOf(text) {
  const [, inner, groups] = /^quantiles\((.+),\s*([234])\)$/.exec(text) ?? [];
  const from = conditionOf(/^I\((.*)\)$/s.exec(text)?.[1] ?? "");
  if (column(text) || columnOf(text)) return { column: column(text) ? text : columnOf(text), form: "", value: "" };
  if (inner && columnOf(inner)) return { column: columnOf(inner), form: groups, value: "" };
  return from.sign === ">=" ? { column: from.column, form: "from", value: from.value } : { text };
}
