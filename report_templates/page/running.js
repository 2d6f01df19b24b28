// A run, from the press of the button to its result.

import { goTo } from "./dom.js";
import { isFile } from "./existing.js";
import { settled } from "./loading.js";
import { request, signature, unfinished, withFilesAs } from "./plan.js";
import { attempt, show } from "./problems.js";
import { ask, askJson, copyOf, post, save, withFiles } from "./server.js";
import { redraw, state } from "./state.js";

function start() {
  const { options, models = [] } = request();
  const files = [state.data, options.validation_data, ...models].filter(Boolean);
  return withFiles(files, () => askJson("/runs", withFilesAs("key")));
}

// An opened plan names its files, and the user has to choose them.
function lacking() {
  const { options, models = [] } = request();
  const files = [["validation_data", options.validation_data], ...models.filter(isFile).map((own) => ["models", own])];
  const [option, file] = files.find(([, own]) => own && !own.key) ?? [];
  return file && { option, message: `Choose the file ${file.name}, or remove it.` };
}

const stop = (key) => ask(`/runs/${key}/cancel`, {}).catch(() => {});

export async function follow(running) {
  while (state.running === running) {
    const answer = await askJson(`/runs/${running.run}`);
    if (state.running !== running) return;
    if (answer.state === "running") {
      Object.assign(running, { step: answer.step, share: answer.share });
      redraw();
      continue;
    }
    state.running = null;
    if (answer.state === "failed") return show(answer.problem);
    if (answer.state === "done") state.result = { ...answer, asked: running.asked };
    redraw();
    goTo("result-heading", "start");
  }
}

async function work(running) {
  await settled();
  if (!state.table || state.running !== running) return;
  if (unfinished() || lacking()) return show(unfinished() || lacking());
  running.asked = signature();
  running.run = (await start()).run;
  await (state.running === running ? follow(running) : stop(running.run));
}

export async function supervised(running, job) {
  state.running = running;
  await attempt("run", () => job(running));
  if (state.running === running) state.running = null;
  redraw();
}

export function cancel() {
  if (state.running?.run) stop(state.running.run);
  state.running = null;
  redraw();
}

export function run() {
  cancel();
  return supervised({ step: "Starting" }, work);
}

async function fetched(place, name, asking) {
  state.making = name;
  await attempt(place, async () => save(await asking(), name));
  state.making = null;
  redraw();
}

export const download = (file) => fetched("download", file, () => ask(`/runs/${state.result.run}/${file}`));

export const predict = (file) =>
  fetched("predict", "predictions.csv", async () =>
    post(`/runs/${state.result.run}/predictions.csv`, await copyOf(file)),
  );
