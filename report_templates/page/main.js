// The page of `logitreport serve`. state.js has what it knows, and the views draw all of it again after each change.

import { dataView, take } from "./data-view.js";
import { goTo, patch } from "./dom.js";
import { settled, watchReading } from "./loading.js";
import { modelView } from "./model-view.js";
import { resultView } from "./result-view.js";
import { follow, supervised } from "./running.js";
import { askJson } from "./server.js";
import { column, listen, redraw, remember, remembered, state } from "./state.js";

function draw() {
  const ready = state.data && column(state.plan.outcome);
  patch(document.querySelector("main"), [dataView(), ready && modelView(), ready && state.result && resultView()]);
}

async function resume({ plan, data, result, running, unfolded }) {
  Object.assign(state, { plan, data, unfolded: new Set(unfolded), busy: data ? "Reading…" : "" });
  const answer = result && (await askJson(`/runs/${result.run}`).catch(() => null));
  state.result = answer && { ...answer, ...result };
  redraw();
  await settled();
  if (running?.run && state.table) await supervised(running, follow);
}

for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    document.body.classList.toggle("dropping", name === "dragover");
    if (event.target.type === "file") return;
    event.preventDefault();
    if (name === "drop") for (const file of [...event.dataTransfer.files].slice(0, 2)) take(file);
  });
}

const earlier = remembered();
for (const listener of [draw, remember, watchReading]) listen(listener);
if (earlier) resume(earlier);
else redraw();
if (!earlier?.data) setTimeout(() => goTo("paste", "nearest"));
