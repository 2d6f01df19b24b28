// Step 4: the report, its findings and its downloads.

import { advice, button, fileButton, fold, problemAt } from "./controls.js";
import { h } from "./dom.js";
import { signature } from "./plan.js";
import { download, predict, run } from "./running.js";
import { state } from "./state.js";

const FILES = [
  ["Word", "report.docx"],
  ["PDF", "report.pdf"],
  ["HTML", "report.html"],
  ["Excel tables", "report.xlsx"],
  ["figures", "figures.zip"],
];
const SEVERITIES = { serious: "Serious", warning: "Warning", note: "Note" };

export const isStale = () => state.result.asked !== signature();

// The report lists every finding. Here are those that a click or a control can answer.
function findings() {
  const own = state.result.findings.filter(({ remedies, controls }) => remedies.length || controls.length);
  const line = (finding) =>
    h(
      "div",
      { class: `callout ${finding.severity}` },
      h("p", { class: "tag" }, SEVERITIES[finding.severity]),
      advice(finding),
    );
  return own.length > 0 && h("div", { id: "findings" }, own.map(line));
}

function newRows(disabled) {
  const text =
    "Choose a file with the predictors' columns. You get it back with each row's prediction added. A saved model can be validated later on other data.";
  const buttons = [
    fileButton("new-rows", "Choose a file of new rows", predict, { disabled }),
    button("Save the model", () => download("model.json"), { disabled }),
    state.result.updated && button("Save the updated model", () => download("updated.json"), { disabled }),
  ];
  return [h("p", { class: "hint" }, text), h("div", { class: "buttons" }, buttons), problemAt("predict")];
}

function recipes() {
  const code = (id) => state.result[id] && h("pre", { tabindex: 0 }, h("code", { id }, state.result[id]));
  return [
    h(
      "p",
      { class: "hint" },
      "Run any one of these in the folder of your files. Save pasted cells as pasted.tsv first.",
    ),
    ["plan", "command", "call"].map(code),
  ];
}

export function resultView() {
  const [{ result, making }, disabled] = [state, isStale()];
  return h(
    "section",
    { id: "result", class: disabled && "stale" },
    h("h2", { id: "result-heading", tabindex: -1 }, h("span", null, "4"), "Your report"),
    disabled &&
      h(
        "div",
        { id: "stale", class: "caution" },
        h("p", null, "This report is of earlier choices or data."),
        h("div", { class: "buttons" }, button("Run again", run)),
      ),
    !disabled && findings(),
    h(
      "div",
      { class: "buttons", role: "group", "aria-label": "Downloads" },
      FILES.map(([name, file]) => button(`Download ${name}`, () => download(file), { disabled })),
      h("span", { class: "hint", role: "status" }, making && `Making ${making}…`),
    ),
    problemAt("download"),
    result.predicts && fold("predict", "Predict for new rows, or save the model", () => newRows(disabled)),
    (result.call || result.plan) && fold("recipes", "Make this report again without the page", recipes),
    // A new frame for each run: a new address in the old one would be a step for the Back button.
    h("iframe", {
      key: result.run,
      id: "report",
      title: "The report",
      sandbox: "allow-scripts",
      src: `/runs/${result.run}/report.html`,
    }),
  );
}
