// Where a refusal is shown: at the control that mends it, which is unfolded and given the focus.

import { goTo } from "./dom.js";
import { applies, OF_COLUMNS, READING } from "./plan.js";
import { QUESTIONS } from "./questions.js";
import { column, names, redraw, state } from "./state.js";

export const rowId = (name) => `column-${names().indexOf(name)}`;

// The id of an option's control, or of the column's if it is set by column. Nothing if it is not on the page.
export function controlOf(option, name) {
  if (!state.table) return READING.includes(option) ? option : undefined;
  if (OF_COLUMNS.includes(option)) return column(name) ? `${rowId(name)}-${option}` : undefined;
  return option && applies(option) ? option : undefined;
}

export function reveal(option, name) {
  if (READING.includes(option)) state.unfolded.add("reading");
  if (OF_COLUMNS.includes(option) && column(name)) state.unfolded.add(`column ${name}`);
  for (const { key, groups } of QUESTIONS)
    if (groups.some(([, ...options]) => options.includes(option))) state.unfolded.add(key);
  state.search = "";
  redraw();
  const ids = [controlOf(option, name), column(name) && rowId(name)];
  goTo(ids.find((id) => id && document.getElementById(id)));
}

function placeOf({ option, columns = [], controls = [] }) {
  const name = columns.find(column);
  const [first] = controls;
  if (!option && name === state.plan.outcome && ["event", "kind"].includes(first) && controlOf(first))
    return [first, first];
  if (option && !OF_COLUMNS.includes(option) && !(option === "formula" && name) && controlOf(option))
    return [option, option];
  if (name) return [rowId(name), [option, ...controls].find((own) => OF_COLUMNS.includes(own)), name];
  return ["run"];
}

export function show(problem) {
  const [place, option, name] = problem.place ? [problem.place] : placeOf(problem);
  state.problem = { ...problem, place };
  reveal(option, name);
  if (!document.getElementById("problem")) state.problem.place = "run";
  redraw();
  document.getElementById("problem")?.scrollIntoView({ block: "center" });
}

export async function attempt(place, work) {
  state.problem = null;
  redraw();
  try {
    await work();
  } catch (error) {
    if (!error.problem) throw error;
    show(place === "run" ? error.problem : { ...error.problem, place, remedies: [], controls: [] });
  }
}
