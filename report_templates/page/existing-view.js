// The controls of the question "Validate a saved or published model".

import { action, box, checkbox, fileButton, group } from "./controls.js";
import { h } from "./dom.js";
import { change, chooseOutcome } from "./edits.js";
import { byLevel, isFile, levelsIn } from "./existing.js";
import { columnMenu, into, named, rows } from "./lists.js";
import { attempt } from "./problems.js";
import { askJson, upload } from "./server.js";
import { setting } from "./settings.js";
import { column, names, state } from "./state.js";
import { listed } from "./typed.js";

const blankLine = () => ({ column: "", value: "", categories: false, levels: [] });

const take = (file) =>
  attempt("models", async () => {
    const held = await upload(file);
    Object.assign(held, await askJson("/model", { data: held.key }));
    change((plan) => {
      const awaited = plan.models.filter((own) => isFile(own) && !own.key);
      const place = plan.models.indexOf(awaited.find((own) => own.name === held.name) ?? awaited[0]);
      plan.models.splice(place < 0 ? plan.models.length : place, 1, held);
      if (!column(held.outcome) || held.outcome === plan.outcome) return;
      if (place < 0) chooseOutcome(held.outcome);
      else if (!plan.outcomeGiven) plan.outcome = held.outcome; // the plan's event and cutoff are for that outcome
    });
  });

function line(own) {
  const setLevel = (level) => (text) => {
    own.levels = levelsIn(own).map(([each, old]) => [each, each === level ? text : old]);
  };
  const forLevel = ([level, text]) =>
    h(
      "label",
      { class: "mini" },
      h("span", null, level),
      box(text, setLevel(level), named(`Coefficient of ${own.column}: ${level}`)),
    );
  const { type, distinct } = column(own.column) ?? {};
  const offered = names().filter((name) => name !== state.plan.outcome);
  return [
    columnMenu(own.column, offered, (name) => Object.assign(own, blankLine(), { column: name }), "Predictor"),
    own.column &&
      (byLevel(own)
        ? levelsIn(own).map(forLevel)
        : box(own.value, into(own, "value"), {
            placeholder: "Its coefficient",
            ...named(`Coefficient of ${own.column}`),
          })),
    type === "number" &&
      (own.categories || (distinct > 2 && distinct <= 12)) &&
      checkbox("As categories", own.categories, into(own, "categories")),
  ];
}

const equation = (own) =>
  h(
    "div",
    { class: "card" },
    h(
      "p",
      { class: "hint" },
      "A logistic equation. Give its coefficients, not its odds ratios, in the units of your columns. A reference category has 0.",
    ),
    h("label", { class: "line" }, h("span", null, "Intercept"), box(own.intercept, into(own, "intercept"))),
    rows(own.lines, into(own, "lines"), "predictor", blankLine, line),
  );

const described = ({ name, outcome, columns }) =>
  columns ? `${name}: ${outcome} from ${listed(columns)}` : `${name}, which is not loaded yet`;

export function existingView() {
  const { plan } = state;
  const model = (own, at) =>
    h(
      "div",
      { class: "line" },
      own.lines ? equation(own) : h("span", null, described(own)),
      action("Remove", () => plan.models.splice(at, 1), { class: "link", ...named(`Remove model ${at + 1}`) }),
    );
  const adders = [
    fileButton("model-file", "Choose a model's file", take, { accept: ".json,.toml" }),
    action("Type an equation", () => plan.models.push({ intercept: "", lines: [blankLine()] })),
  ];
  return [
    group(
      "models",
      "The model",
      "It is tested on your data. Give two or more to compare them.",
      plan.models.map(model),
      h("div", { class: "buttons" }, adders),
    ),
    h("div", { class: "grid" }, setting("update")),
  ];
}
