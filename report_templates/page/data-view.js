// Step 1: the data.

import { button, field, fileButton, fold, menu, plain, problemAt } from "./controls.js";
import { goTo, h } from "./dom.js";
import { clear, load, loadPlan, loadText, saveExamples } from "./loading.js";
import { given } from "./plan.js";
import { cancel } from "./running.js";
import { setting } from "./settings.js";
import { declared, state } from "./state.js";

export const take = (file) => (file.name.toLowerCase().endsWith(".toml") ? loadPlan(file) : load(file));

// The box never holds text, so a second paste cannot join the first.
function pasteBox() {
  const onpaste = (event) => {
    event.preventDefault();
    const [text, [file]] = [event.clipboardData.getData("text"), event.clipboardData.files];
    if (text) loadText(text);
    else if (file) take(file);
  };
  const oninput = ({ target }) => {
    const text = target.value;
    target.value = "";
    if (text.trim().includes("\n")) loadText(text); // dragged in, or pasted from a phone's keyboard
  };
  const placeholder = state.data
    ? "Paste or drop mended data here to replace these"
    : "Copy the cells in Excel, with their row of names, and paste them here. Or drop a file: Excel, CSV, SPSS, Stata or SAS.";
  return h("textarea", {
    id: "paste",
    rows: state.data ? 1 : 4,
    "aria-label": "Paste your data",
    placeholder,
    onpaste,
    oninput,
  });
}

function preview({ columns }) {
  const shown = columns.slice(0, 100);
  const cell = (text) => h("td", { class: text === null && "gap" }, text ?? "missing");
  const body = shown[0].cells.map((_, at) =>
    h(
      "tr",
      null,
      shown.map(({ cells }) => cell(cells[at])),
    ),
  );
  const head = h(
    "tr",
    null,
    shown.map(({ name }) => h("th", { scope: "col" }, name)),
  );
  return h(
    "div",
    { id: "preview", class: "table", tabindex: 0, role: "region", "aria-label": "The first rows of the data" },
    h("table", null, h("thead", null, head), h("tbody", null, body)),
  );
}

function sheets() {
  const { options } = state.plan;
  const set = (name) => {
    options.sheet = name;
  };
  return h(
    "div",
    { class: "grid" },
    field("sheet", declared.options.sheet.title, "", (more) =>
      menu(options.sheet || state.table?.sheet || "", plain(state.data.sheets), set, more),
    ),
  );
}

function status() {
  const { data, table, busy, notice, plan } = state;
  const size =
    data &&
    table &&
    `${data.name}: ${table.rows.toLocaleString("en")} rows and ${table.columns.length.toLocaleString("en")} columns.`;
  return (
    busy ||
    [
      size,
      ...(table?.notes ?? []),
      plan.waitingFor ? `The plan is open. Now load its data, ${plan.waitingFor.data}.` : notice,
    ]
      .filter(Boolean)
      .join(" ")
  );
}

export function dataView() {
  const { data, table, plan } = state;
  const reading = ["table", "encoding", "decimal"];
  const set = reading.filter(given).map((name) => `${declared.options[name].title}: ${given(name)}`);
  const startAgain = () => {
    cancel();
    clear();
    goTo("paste");
  };
  return h(
    "section",
    { id: "data" },
    h("h2", null, h("span", null, "1"), "Your data"),
    pasteBox(),
    h(
      "div",
      { class: "buttons" },
      fileButton("file", "Choose a file", take),
      fileButton("plan-file", "Open a plan", loadPlan, { accept: ".toml,.txt" }),
      !data && button("Load an example", () => load("example")),
      !data && button("Download the manual's examples", saveExamples, { class: "link" }),
      (data || plan.outcome || plan.waitingFor) && button("Clear data and choices", startAgain, { class: "link" }),
    ),
    problemAt("data"),
    h("p", { id: "loaded", role: "status" }, status()),
    table?.warnings.map((text) => h("div", { class: "caution" }, h("p", null, text))),
    data && (data.sheets.length > 1 || plan.options.sheet) && sheets(),
    table?.columns.length > 0 && preview(table),
    data &&
      fold("reading", ["Was it read wrongly? ", h("span", { class: "set" }, set.join(" · "))], () =>
        h("div", { class: "grid" }, reading.map(setting)),
      ),
  );
}
