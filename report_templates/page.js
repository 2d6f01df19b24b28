// The page of `logitreport serve`. Whatever comes from the data is set as text, never as HTML.
"use strict";
const $ = (id) => document.getElementById(id);
const every = (selector) => [...document.querySelectorAll(selector)];
// Each tab has its own state, and the server knows nothing of it but the key of an upload.
const state = { file: null, data: null, columns: [], rows: new Map(), interactions: [], run: null, loads: 0 };

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function fill(select, choices, blank) {
  const before = select.value;
  select.replaceChildren(...(blank ? [new Option(blank, "")] : []), ...choices.map((choice) => new Option(choice, choice)));
  if (choices.map(String).includes(before)) select.value = before;
}

function clearProblems() {
  every(".problem").forEach((problem) => (problem.textContent = ""));
  every("[aria-invalid]").forEach((control) => control.removeAttribute("aria-invalid"));
}

function showProblem(field, message) {
  const [problem, control] = [$(`${field}-problem`) || $("formula-problem"), $(field)];
  problem.textContent = message;
  problem.closest("details")?.setAttribute("open", "");
  if (control && field !== "run") control.setAttribute("aria-invalid", "true");
  control?.focus({ preventScroll: true });
  problem.scrollIntoView({ block: "center" });
}

async function ask(path, body) {
  const json = body !== undefined && !(body instanceof Blob);
  const request = body === undefined ? {} : { method: "POST", body: json ? JSON.stringify(body) : body };
  const response = await fetch(path, { ...request, headers: json ? { "Content-Type": "application/json" } : {} }).catch(() => {
    throw new Error("logitreport does not answer. Start it again with: logitreport serve");
  });
  if (response.ok) return response;
  const { error, field } = await response.json();
  throw Object.assign(new Error(error), { status: response.status, field });
}
const askJson = async (path, body) => (await ask(path, body)).json();

// ---- Data

async function send(file) {
  if (file === "example") return (await askJson("/example", {})).data;
  const limit = Number(document.body.dataset.limit);
  if (file.size > limit) throw new Error(`The file is over ${limit / 1e6} MB, the page's limit. Use the command logitreport fit for it.`);
  return (await askJson(`/data?name=${encodeURIComponent(file.name)}`, file)).data;
}

function settings(within) {
  const set = every(`${within} [data-option]`).filter((control) => !control.disabled && control.value.trim());
  return Object.fromEntries(set.map((control) => [control.id, control.value.trim()]));
}

async function load(file) {
  const turn = ++state.loads;
  clearProblems();
  if (file !== state.file) every("#reading [data-option]").forEach((control) => (control.value = ""));
  state.file = file;
  $("loaded").textContent = "Reading…";
  try {
    const data = await send(file);
    const found = await askJson("/columns", { data, options: settings("#reading") });
    if (turn !== state.loads) return;
    Object.assign(state, { data, columns: found.columns });
    $("loaded").textContent = [`${found.name}: ${found.rows.toLocaleString("en")} rows and ${found.columns.length} columns.`, ...found.notes].join(" ");
    showPreview(found);
    showChoices();
  } catch (error) {
    if (turn !== state.loads) return;
    // The earlier data must not pass for this file. The choices stay in the hidden form.
    $("loaded").textContent = "";
    $("preview").hidden = $("choices").hidden = true;
    showProblem("data", error.message);
  }
  $("result").hidden = true;
}

function showPreview({ columns, preview }) {
  const line = (tag, cells) => make("tr", {}, ...cells.map((cell) => make(tag, {}, String(cell))));
  const values = ({ levels, low, high }) => {
    if (!levels.length) return low === null ? "" : `${+low.toPrecision(6)} to ${+high.toPrecision(6)}`;
    return levels.slice(0, 4).join(", ").slice(0, 40) + (levels.length > 4 ? ", …" : "");
  };
  const head = [(column) => column.type, values, (column) => `${column.missing} missing`].map((cell) => line("td", columns.map(cell)));
  const body = preview[0].map((_, row) => line("td", preview.map((cells) => cells[row])));
  const names = line("th", columns.map((column) => column.name));
  const problems = columns.filter((column) => column.problem).map((column) => make("p", { className: "small" }, column.problem));
  $("preview").replaceChildren(make("table", {}, make("thead", {}, names, ...head), make("tbody", {}, ...body)), ...problems);
  $("preview").hidden = false;
}

// ---- Choices

function predictorRow(column) {
  const named = (control, what) => Object.assign(control, { ariaLabel: `${what} ${column.name}` });
  const row = {
    tick: make("input", { type: "checkbox" }),
    treat: named(make("select"), "Treatment of"),
    reference: named(make("select"), "Reference level of"),
    per: named(make("input", { placeholder: "1", inputMode: "decimal" }), "Units of"),
    label: named(make("input"), "Name to print for"),
    levels: named(make("input", { placeholder: "low, high or 0:no, 1:yes" }), "Levels in order of"),
    missing: named(make("input", { placeholder: "such as 999" }), "Codes for missing in"),
    valid: named(make("input", { placeholder: "that look like codes" }), "Real values of"),
  };
  const cells = [make("label", {}, row.tick, column.name), row.treat, row.reference, row.per, row.label, row.levels, row.missing, row.valid];
  return { ...row, line: make("tr", {}, ...cells.map((cell) => make("td", { className: "words" }, cell))) };
}

function showChoices() {
  // A corrected file keeps the choices made for the columns that it still has.
  const [earlier, names] = [state.rows, state.columns.map((column) => column.name)];
  state.rows = new Map(state.columns.map((column) => [column.name, { ...(earlier.get(column.name) || predictorRow(column)), column }]));
  for (const { column, treat, reference, label } of state.rows.values()) {
    const category = column.type === "category";
    fill(treat, category ? ["categorical", ...(column.coded ? ["numeric"] : [])] : ["numeric", "categorical"]);
    fill(reference, column.levels, "first level");
    label.placeholder = column.label;
  }
  $("predictors").tBodies[0].replaceChildren(...[...state.rows.values()].map((row) => row.line));
  const known = names.includes($("outcome").value);
  fill($("outcome"), names);
  if (!known) {
    $("outcome").value = (state.columns.find((column) => column.levels.length === 2) || state.columns[0]).name;
    $("outcome-label").value = $("outcome-missing").value = $("outcome-valid").value = $("outcome-levels").value = "";
  }
  every("[data-columns]").forEach((select) => fill(select, names, select.dataset.columns));
  $("choices").hidden = false;
  showEvents();
  refresh(!known || [...earlier.keys()].some((name) => !names.includes(name)));
}

function showEvents() {
  const { column } = state.rows.get($("outcome").value);
  fill($("event"), column.levels.length === 2 ? column.levels : [], "automatic: 1, yes or positive");
  $("outcome-label").placeholder = column.label;
}

const taken = () => ["outcome", "cluster", "strata", "weights", "trials"].map((id) => $(id).value);
const chosen = () => [...state.rows.values()].filter((row) => row.tick.checked && !taken().includes(row.column.name));

const boxes = () => Object.fromEntries(every("[data-lines]").filter((box) => box.value.trim()).map((box) => [box.id, box.value]));

function mentions(text, { name, quoted }) {
  if (quoted === name) return text.split(/[\s~+*:()/^,;<>=!&|`-]+/).includes(name);
  return text.includes(quoted) || text.split(/[\n=;]/).some((part) => part.trim() === name);
}

// A column outside the model has a name to print and codes for missing too, if another setting names it.
const namedElsewhere = ({ column }) => mentions([$("describe_by").value, ...Object.values(boxes())].join("\n"), column);

function term({ column, treat }) {
  if (treat.value === "categorical") return column.type === "category" ? column.quoted : `C(${column.quoted})`;
  return column.type === "category" ? `as.numeric(${column.quoted})` : column.quoted;
}

function refresh(rewrite = true) {
  const [rows, others] = [chosen(), taken()];
  const names = rows.map((row) => row.column.name);
  for (const row of state.rows.values()) {
    const [off, category] = [!row.tick.checked, row.treat.value === "categorical"];
    row.line.hidden = others.includes(row.column.name);
    const unused = off && !namedElsewhere(row);
    row.treat.disabled = off;
    row.label.disabled = row.missing.disabled = row.valid.disabled = unused;
    row.levels.disabled = off ? unused : !category;
    row.reference.disabled = off || !category;
    row.per.disabled = off || category || row.column.type === "category";
  }
  const several = ["ordinal", "multinomial"].includes($("kind").value);
  $("outcome-levels").parentElement.hidden = !several;
  $("event").disabled = several || $("kind").value === "linear" || Boolean($("trials").value);
  [$("first"), $("second")].forEach((select) => fill(select, names));
  if ($("second").value === $("first").value) $("second").value = names.find((name) => name !== $("first").value) || "";
  state.interactions = state.interactions.filter((pair) => pair.every((name) => names.includes(name)));
  $("interactions").replaceChildren(...state.interactions.map(interactionChip));
  const terms = [...rows.map(term), ...state.interactions.map((pair) => pair.map((name) => term(state.rows.get(name))).join(":"))];
  if (rewrite) $("formula").value = `${state.rows.get($("outcome").value).column.quoted} ~ ${terms.join(" + ")}`;
}

function interactionChip(pair) {
  const remove = () => {
    state.interactions = state.interactions.filter((other) => other !== pair);
    refresh();
    $("interact").focus();
  };
  return make("button", { type: "button", ariaLabel: `Remove the interaction of ${pair.join(" with ")}`, onclick: remove }, `${pair.join(" × ")} ✕`);
}

function options() {
  const formula = $("formula").value;
  const inModel = chosen().filter(({ column }) => mentions(formula, column) || mentions(formula, { name: ".", quoted: "." }));
  const used = [...state.rows.values()].filter((row) => inModel.includes(row) || (namedElsewhere(row) && !row.line.hidden));
  const byName = (control, read = String, rows = used) =>
    Object.fromEntries(rows.filter((row) => !row[control].disabled && row[control].value.trim()).map((row) => [row.column.name, read(row[control].value.trim())]));
  const outcome = (control, read = String) => ($(`outcome-${control}`).value.trim() ? { [$("outcome").value]: read($(`outcome-${control}`).value) } : {});
  const both = (control, read) => ({ ...outcome(control, read), ...byName(control, read) });
  const codes = (text) => text.split(/[,;]/).map((code) => code.trim()).filter(Boolean);
  const levels = $("outcome-levels").parentElement.hidden ? byName("levels") : both("levels");
  const byColumn = { reference: byName("reference", String, inModel), per: byName("per", String, inModel), levels };
  return { ...settings("main"), ...byColumn, labels: both("label"), missing: both("missing", codes), valid: both("valid", codes) };
}

// ---- Run

async function start() {
  const given = options();
  const [external] = $("validation_data").files;
  if (external) given.validation_data = await send(external);
  const request = () => askJson("/runs", { data: state.data, formula: $("formula").value, options: given, lines: boxes() });
  return request().catch(async (error) => {
    if (error.status !== 410) throw error;
    state.data = await send(state.file); // the server let it go, to stay within its memory
    return request();
  });
}

async function run(event) {
  event.preventDefault();
  if ($("run").ariaDisabled === "true") return;
  clearProblems();
  if (/~\s*$/.test($("formula").value)) return showProblem("formula", "Tick at least one predictor above.");
  const turn = state.loads;
  $("run").ariaDisabled = "true";
  $("result").hidden = true;
  $("progress").hidden = false;
  $("progress").removeAttribute("value");
  try {
    let found = await start();
    for (; found.state === "running"; found = await askJson(`/runs/${found.run}`)) {
      $("step").textContent = found.step;
      if (found.share) $("progress").value = found.share;
    }
    if (turn === state.loads) found.state === "done" ? showReport(found) : showProblem(found.field, found.error);
  } catch (error) {
    showProblem(error.field || "run", error.message);
  }
  $("run").ariaDisabled = "false";
  $("progress").hidden = true;
  $("step").textContent = "";
}

function showReport({ run, ...recipes }) {
  state.run = run;
  for (const id of ["plan", "command", "call"]) {
    $(id).textContent = recipes[id];
    $(id).parentElement.hidden = !recipes[id];
  }
  $("report").src = `/runs/${run}/report.html`;
  $("result").hidden = false;
  $("result-heading").focus({ preventScroll: true });
  $("result").scrollIntoView();
}

async function download(suffix) {
  clearProblems();
  try {
    const href = URL.createObjectURL(await (await ask(`/runs/${state.run}/report.${suffix}`)).blob());
    make("a", { href, download: suffix === "toml" ? "plan.toml" : `report.${suffix}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    showProblem("download", error.message);
  }
}

const loadText = (text) => text.trim() && load(new File([text], "pasted.tsv"));
let typing;
$("paste").addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text");
  if (text.length < 200_000) return; // more would freeze the text box
  event.preventDefault();
  $("paste").value = "";
  loadText(text);
});
$("paste").addEventListener("input", (event) => {
  clearTimeout(typing);
  typing = setTimeout(() => loadText($("paste").value), event.inputType === "insertFromPaste" ? 0 : 300);
});
$("file").addEventListener("click", () => ($("file").value = "")); // so that a corrected file of the same name loads
$("file").addEventListener("change", () => $("file").files.length && load($("file").files[0]));
$("example").addEventListener("click", () => load("example"));
$("reading").addEventListener("change", () => state.file && load(state.file));
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files") || event.target === $("validation_data")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop") load(event.dataTransfer.files[0]);
  });
}
$("choices").addEventListener("change", ({ target }) => {
  if (target === $("all")) state.rows.forEach((row) => (row.tick.checked = target.checked && ["number", "category"].includes(row.column.type)));
  if (target === $("outcome")) {
    for (const id of ["outcome-label", "outcome-missing", "outcome-valid", "outcome-levels", "event"]) $(id).value = "";
    showEvents();
  }
  // Only a choice that changes the terms rewrites a formula that the user has edited.
  const role = ["cluster", "strata", "weights", "trials"].includes(target.id) && state.rows.get(target.value)?.tick.checked;
  refresh(Boolean(role) || target.type === "checkbox" || target === $("outcome") || [...state.rows.values()].some((row) => row.treat === target));
});
$("interact").addEventListener("click", () => {
  const pair = [$("first").value, $("second").value];
  if (pair[1] && !state.interactions.some((other) => pair.every((name) => other.includes(name)))) state.interactions.push(pair);
  refresh();
});
$("choices").addEventListener("submit", run);
every("[data-suffix]").forEach((button) => button.addEventListener("click", () => download(button.dataset.suffix)));
