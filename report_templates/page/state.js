// The page's one state. `plan` holds every choice: each control draws from it and writes to it, and plan.js turns it
// into the request. The rest is the data that it applies to, and what came of the last run.

export const declared = JSON.parse(document.body.dataset.declared);

export const blankPlan = () => ({
  question: "factors",
  outcome: "",
  split: null, // a condition that makes the event out of an outcome of many values
  terms: [], // {column, form, text}, in the order in which they were ticked
  interactions: [],
  groups: ["", ""], // of random intercepts, the outer first
  models: [], // to validate: files, and equations typed as {intercept, lines}
  outcomeGiven: false, // by an opened plan, in place of the outcome that its model names
  written: null, // the formula as the user typed it
  options: {}, // as typed. Those by name are lists of pairs
  pinned: [], // options from a plan or a remedy, which are shown and sent whatever the other choices
  waitingFor: null, // an opened plan, until data with its outcome are loaded
});

export const state = {
  plan: blankPlan(),
  data: null, // {id, key, name, sheets}
  table: null,
  result: null,
  running: null,
  problem: null,
  notice: "",
  busy: "",
  making: null, // the file that is being downloaded
  search: "",
  unfolded: new Set(),
};

const indexes = new WeakMap();

export function column(name) {
  if (!state.table) return undefined;
  if (!indexes.has(state.table)) indexes.set(state.table, new Map(state.table.columns.map((own) => [own.name, own])));
  return indexes.get(state.table).get(name);
}

export const names = () => state.table.columns.map((own) => own.name);
export const validating = () => state.plan.question === "validate";

// An existing model brings its own labels and levels.
export function pair(option, name) {
  if (validating() && !declared.validating.includes(option)) return undefined;
  return state.plan.options[option]?.find(([key]) => key === name)?.[1];
}

export function setPair(option, name, value) {
  const others = (state.plan.options[option] ?? []).filter(([key]) => key !== name);
  state.plan.options[option] = value?.length ? [...others, [name, value]] : others;
}

const listeners = [];
export const listen = (listener) => listeners.push(listener);

export function redraw() {
  for (const listener of listeners) listener();
}

// A tab's own storage outlives a reload. It gets the choices and the keys to what the server holds, and no rows.
export function remember() {
  const { plan, data, result, running, unfolded } = state;
  const kept = {
    plan,
    data,
    result: result && { run: result.run, asked: result.asked },
    running,
    unfolded: [...unfolded],
  };
  try {
    sessionStorage.setItem("work", JSON.stringify(kept));
  } catch {
    // The browser may forbid storage, and the page works without it.
  }
}

export function remembered() {
  try {
    return JSON.parse(sessionStorage.getItem("work"));
  } catch {
    return null;
  }
}
