// Data and plans coming in, and plans going out.

import { fitToData, openPlan } from "./edits.js";
import { locked } from "./formula.js";
import { optionsOf, READING, unfinished, withFilesAs } from "./plan.js";
import { attempt, show } from "./problems.js";
import { ask, askJson, copyOf, post, save, upload, withFiles } from "./server.js";
import { blankPlan, names, redraw, state } from "./state.js";

const reading = () => ({ data: state.data?.id, options: optionsOf([...READING, "missing", "valid", "levels"]) });
let [loads, reads, asked, known, timer] = [0, 0, "", [], 0];
let [arriving, underWay] = [Promise.resolve(), Promise.resolve()];

async function read() {
  const [turn, { data }, { options }] = [++reads, state, reading()];
  try {
    const table = await withFiles([data], () => askJson("/columns", { data: data.key, options }));
    if (turn !== reads) return;
    const wasLocked = state.table ? locked() : state.plan.written !== null;
    state.table = table;
    fitToData(known, wasLocked);
    known = names();
    if (state.problem?.place === "data") state.problem = null;
  } catch (error) {
    if (turn !== reads) return;
    state.table = null; // the earlier data must not pass for these
    if (error.status === 410)
      Object.assign(state, { data: null, notice: `Load ${data.name} again. Your choices are kept.` });
    else state.problem = { ...(error.problem ?? { message: error.message }), place: "data" };
  }
  state.busy = "";
  redraw();
}

// The columns are read again whenever the plan changes how they are read.
export function watchReading() {
  clearTimeout(timer);
  if (state.data && JSON.stringify(reading()) !== asked) timer = setTimeout(settled, 250);
}

export async function settled() {
  await arriving;
  for (let waited; waited !== underWay || (state.data && JSON.stringify(reading()) !== asked); await waited) {
    if (state.data && JSON.stringify(reading()) !== asked) {
      asked = JSON.stringify(reading());
      underWay = read();
    }
    waited = underWay;
  }
}

async function receive(file, turn) {
  const data = await upload(file);
  if (turn !== loads) return;
  const { options, waitingFor } = state.plan;
  const again = waitingFor || !state.data || data.name === state.data.name;
  for (const name of READING)
    if (name === "sheet" ? !data.sheets.includes(options.sheet) && !waitingFor : !again) delete options[name];
  state.notice =
    state.data && state.table && !waitingFor ? "These replace the earlier data, and your choices are kept." : "";
  state.data = data;
}

export async function load(file) {
  Object.assign(state, { busy: "Reading…", problem: null });
  redraw();
  arriving = receive(file, ++loads).catch((error) => {
    Object.assign(state, { data: null, table: null, busy: "", notice: "" });
    show({ ...error.problem, place: "data" });
  });
  await settled();
}

export const loadText = (text) => text.trim() && load(new File([text], "pasted.tsv"));

export function clear() {
  [loads, reads, asked, known] = [loads + 1, reads + 1, "", []];
  Object.assign(state, {
    plan: blankPlan(),
    data: null,
    table: null,
    result: null,
    problem: null,
    notice: "",
    busy: "",
    search: "",
  });
  state.unfolded.clear();
  redraw();
}

export const loadPlan = (file) =>
  attempt("data", async () => {
    openPlan(await (await post("/plan/open", await copyOf(file))).json());
    [asked, state.notice] = ["", ""];
    redraw();
    await settled();
  });

export const savePlan = () =>
  attempt("run", async () => {
    await settled();
    if (unfinished()) return show(unfinished());
    await save(await ask("/plan", withFilesAs("name")), "plan.toml");
  });

export const saveExamples = () => attempt("data", async () => save(await ask("/examples.zip"), "examples.zip"));
