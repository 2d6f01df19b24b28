// From the plan to the request. The views ask `applies` and `appliesTo` too, so an option is sent just when it is shown.

import { conditionText, isWhole, subgroupText } from "./conditions.js";
import { existingRequest, isFile, unfinishedModels } from "./existing.js";
import {
  activeTerms,
  asksForExposure,
  derived,
  formOf,
  formula,
  isBinary,
  locked,
  predictors,
  takesTotals,
  termText,
} from "./formula.js";
import { column, declared, pair, state, validating } from "./state.js";
import { number, values } from "./typed.js";

export const READING = ["sheet", "table", "encoding", "decimal"];
export const OF_COLUMNS = ["labels", "missing", "valid", "levels", "reference", "per", "at", "describe_as"];
export const NUMBERS = [
  "confidence",
  "threshold",
  "strength",
  "cutoff",
  "required_sensitivity",
  "holdout",
  "bootstrap",
  "seed",
  "decimals",
];

const has = (name) => applies(name) && Boolean(state.plan.options[name]) && state.plan.options[name] !== "0";
const predicts = () => state.plan.question === "prediction";
const WHEN = {
  event: () => isBinary() && !has("trials") && (!state.plan.split || locked() || validating()),
  trials: takesTotals,
  exposure: asksForExposure,
  correlation: () => has("cluster") && !has("survey_weights"),
  clusters_are: () => has("cluster") || /\(\s*1\s*\|/.test(formula()),
  survey_strata: () => has("survey_weights"),
  survey_population: () => has("survey_weights"),
  auxiliary: () => has("impute"),
  criterion: () => state.plan.options.select === "backward",
  threshold: () => has("select") && !(has("criterion") && state.plan.options.criterion === "aic"),
  keep: () => has("select"),
  penalty: predicts,
  strength: () => has("penalty"),
  holdout: predicts,
  validation_data: predicts,
  update: () => validating() || has("validation_data"),
  validate_by: predicts,
  cutoff: isBinary,
  required_sensitivity: isBinary,
  adjust: () => has("exposure"),
  sensitivity: () => has("exposure"),
  subgroups: () => has("exposure") || predicts(),
};

export function applies(name) {
  const { pinned, models } = state.plan;
  const offered = models.length > 1 ? declared.comparing : declared.validating;
  if (validating() && (name in declared.options || name === "groups") && !offered.includes(name)) return false;
  return pinned.includes(name) || (WHEN[name]?.() ?? true);
}

// What the model makes of each predictor. Under a locked formula that is not known, which "own" stands for.
export function forms() {
  if (validating() || !state.table) return new Map();
  return new Map(
    locked() ? predictors().map((name) => [name, "own"]) : activeTerms().map((term) => [term.column, formOf(term)]),
  );
}

export function appliesTo(option, name, model = forms()) {
  const [form, set, { plan }] = [model.get(name), pair(option, name) !== undefined, state];
  if (!applies(option)) return false;
  if (!column(name)) return true; // a term that an opened plan names
  const numeric = column(name).type !== "category";
  if (option === "reference" && name === plan.outcome) return plan.options.kind === "multinomial";
  if (option === "describe_as") return (form || plan.options.describe?.includes(name)) && (set || numeric);
  if (!["reference", "per", "at"].includes(option)) return true;
  if (!form || set) return Boolean(form);
  if (option === "per") return form === "number" || (form === "own" && numeric);
  if (option === "reference") return ["categories", "curve", "own"].includes(form);
  return ["curve", "own"].includes(form) || (form === "number" && plan.interactions.flat().includes(name));
}

// Of the names in a list, those that are in the model. One that is no column is a term, and is left to the server.
export const inModel = (list, model = forms()) => list.filter((name) => model.has(name) || !column(name));

export const adjusters = (step) => inModel(step).filter((name) => name !== state.plan.options.exposure);

const levelPairs = (pairs) => pairs.map(([value, name]) => [value, name.trim()]);

function byName(option, pairs) {
  const read =
    { missing: values, valid: values, at: values, per: number, levels: levelPairs }[option] ?? ((text) => text.trim());
  const model = forms();
  const numeric = (name) => option === "reference" && model.get(name) === "curve";
  const shown = pairs.filter(([name]) => appliesTo(option, name, model));
  return shown.map(([name, own]) => [name, (numeric(name) ? number : read)(own)]).filter(([, own]) => own.length);
}

const single = (name, text) => (NUMBERS.includes(name) ? number(text) : text.trim());

function variation(changes) {
  const own = {};
  const of = (what) => changes.filter((change) => change.what === what).map((change) => change.value);
  for (const { what, value } of changes) {
    if (what === "everyone") own.subset ??= null;
    else if (what === "subset") own.subset = of("subset").map(conditionText);
    else if (what in declared.options) own[what] = typeof value === "string" ? single(what, value) || null : value;
  }
  const added = of("add")
    .filter(column)
    .map((name) => termText({ column: name, form: "" }));
  const base = of("formula")[0] ?? (of("drop").length ? derived(of("drop")) : formula());
  if (added.length || of("formula").length || of("drop").length) own.formula = [base, ...added].join(" + ");
  return own;
}

const READ = {
  subset: (list) => list.map(conditionText),
  subgroups: (list) => list.map(subgroupText),
  adjust: (steps) =>
    steps.map((step) =>
      adjusters(step)
        .map((name) => column(name)?.quoted ?? name)
        .join(" + "),
    ),
  keep: (list) => inModel(list),
  trend: (list) => inModel(list),
  notes: (text) => (text.trim() ? [text] : []),
  sections: (list) => list.map(({ sign, name }) => sign + name),
  sensitivity: (list) => list.map(({ name, changes }) => [name.trim(), variation(changes)]),
  validation_data: (file) => file,
};

export function given(name) {
  const [own, { shape, usual }] = [state.plan.options[name], declared.options[name]];
  if (!own || !applies(name)) return undefined;
  const value =
    READ[name]?.(own) ?? (shape === "by name" ? byName(name, own) : shape === "many" ? own : single(name, own));
  return value.length === 0 || (value === usual && !(validating() && name === "cutoff")) ? undefined : value;
}

export const optionsOf = (list) =>
  Object.fromEntries(list.map((name) => [name, given(name)]).filter(([, own]) => own !== undefined));

// An exposure implies its aim.
function aim({ exposure }) {
  const wanted = { exposure: !exposure && "association", prediction: "prediction" }[state.plan.question];
  return wanted ? { aim: wanted } : {};
}

export function request() {
  const options = optionsOf(Object.keys(declared.options));
  if (validating()) return { ...existingRequest(), options };
  return { formula: formula(), options: { ...options, ...aim(options) } };
}

// The request, with each file as its "key" for a run, or as its "name" for a plan.
export function withFilesAs(field) {
  const { options, models, ...rest } = request();
  return {
    ...rest,
    data: state.data[field],
    models: models?.map((own) => (isFile(own) ? own[field] : own)),
    options: { ...options, validation_data: options.validation_data?.[field] },
  };
}

// What a result is the result of. A file keeps its id when it has to be sent again under another key.
export const signature = () =>
  JSON.stringify([state.data.id, request()], (name, value) => (name === "key" ? undefined : value));

function isWholeChange({ what, value }) {
  if (what === "subset") return isWhole(value);
  if (what === "drop") return !locked() && predictors().includes(value);
  return what === "add" ? Boolean(column(value)) : what === "formula" ? Boolean(value.trim()) : Boolean(what);
}

// A choice that is half made stops the run: left out in silence, it would look as if it had been fitted.
export function unfinished() {
  const { plan } = state;
  const list = (name) => (applies(name) && plan.options[name]) || [];
  const [free, model] = [!locked() && !validating(), predictors()];
  const models = validating() && unfinishedModels();
  const titles = list("sensitivity").map(({ name }) => name.trim());
  const checks = [
    ["models", models, models],
    [
      "split",
      free && plan.split && isBinary() && !isWhole({ ...plan.split, column: plan.outcome }),
      "Say which values are the event.",
    ],
    ["predictors", free && !model.length && !plan.groups[0] && plan.written === null, "Tick at least one predictor."],
    [
      "predictors",
      free && activeTerms().some((term) => formOf(term) === "bands" && !values(term.text).length),
      "Give the cut points.",
    ],
    [
      "interactions",
      free && plan.interactions.some((both) => both[0] === both[1] || !both.every((name) => model.includes(name))),
      "An interaction needs two different predictors, both ticked. Choose them, or remove it.",
    ],
    ["subset", !list("subset").every(isWhole), "Finish each condition, or remove it."],
    [
      "subgroups",
      !list("subgroups").every((own) => isWhole({ ...own, sign: own.form === "from" ? ">=" : "present" })),
      "Finish each subgroup, or remove it.",
    ],
    [
      "adjust",
      list("adjust").some((step) => !adjusters(step).length),
      "Tick an adjuster for each model, or remove it.",
    ],
    ["sections", list("sections").some(({ name }) => !name), "Choose a section on each line, or remove it."],
    [
      "sensitivity",
      titles.includes("") || new Set(titles).size < titles.length,
      "Give each analysis a name of its own.",
    ],
    [
      "sensitivity",
      list("sensitivity").some(({ changes }) => !changes.length || !changes.every(isWholeChange)),
      "Finish each change, or remove it.",
    ],
  ];
  const [option, , message] = checks.find(([, fails]) => fails) ?? [];
  return option && { option, message };
}
