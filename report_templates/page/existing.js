// The models that are to be validated: files, and equations that were typed from a paper.

import { column, state } from "./state.js";
import { NUMBER, number } from "./typed.js";

// A line is {column, value, categories, levels}. A column of categories has a coefficient for each, as pairs.
export const byLevel = (line) =>
  column(line.column)?.type === "category" || Boolean(line.categories && column(line.column)?.values.length);
export const levelsIn = (line) =>
  column(line.column).values.map((level) => [level, line.levels.find(([own]) => own === level)?.[1] ?? ""]);

const coefficient = (text) => (NUMBER.test(number(text)) ? Number(number(text)) : Number.NaN);

function equation({ intercept, lines }) {
  const own = (line) =>
    byLevel(line) ? levelsIn(line).map(([level, text]) => [level, coefficient(text)]) : coefficient(line.value);
  return [["Intercept", coefficient(intercept)], ...lines.map((line) => [line.column, own(line)])];
}

export const isFile = (model) => !Array.isArray(model) && !model.lines && !model.equation;

// An equation of an opened plan goes into the boxes, if they can hold all of it.
export function heldModel({ pairs, ...model }) {
  const given = new Map(pairs);
  const lines = [...given]
    .filter(([name]) => name !== "Intercept")
    .map(([name, own]) =>
      Array.isArray(own)
        ? { column: name, value: "", categories: true, levels: own.map(([level, value]) => [level, String(value)]) }
        : { column: name, value: String(own), categories: false, levels: [] },
    );
  const fits = (line) =>
    column(line.column) &&
    byLevel(line) === line.categories &&
    (!line.categories || line.levels.length === column(line.column).values.length);
  const typed = { intercept: String(given.get("Intercept")), lines };
  return pairs && lines.every(fits) && !unfinished(typed) ? typed : model;
}

export function existingRequest() {
  const { models, outcome } = state.plan;
  return { outcome, models: models.map((own) => (own.lines ? equation(own) : own)) };
}

function unfinished(typed) {
  const [pairs, used] = [equation(typed), typed.lines.map((line) => line.column)];
  if (!used.length || !used.every(column) || new Set(used).size < used.length)
    return "Choose another column on each line of the equation.";
  if (pairs.flat(3).some(Number.isNaN)) return "Give the intercept and every coefficient as a number.";
  const unbased = pairs.find(([, own]) => Array.isArray(own) && !own.some(([, value]) => value === 0));
  return unbased && `Give 0 for the reference category of ${unbased[0]}.`;
}

export function unfinishedModels() {
  const { models } = state.plan;
  return models.length
    ? models
        .filter((own) => own.lines)
        .map(unfinished)
        .find(Boolean)
    : "Choose a model's file, or type its equation.";
}
