// Computes the expression trees of logitreport/formula/expression.py. A test holds it to predict().
(() => {
  const form = document.currentScript.previousElementSibling;
  const model = JSON.parse(form.querySelector("script").textContent);
  const output = form.querySelector("output");
  const sum = (parts) => parts.reduce((a, b) => a + b, 0);
  const dot = (a, b) => sum(a.map((x, i) => x * b[i]));
  const compare = (test) => (a, b) => (Number.isFinite(a) && Number.isFinite(b) ? Number(test(a, b)) : NaN);
  const operations = {
    "+": (...parts) => sum(parts),
    "*": (...parts) => parts.reduce((a, b) => a * b),
    "-": (a, b) => a - b,
    "/": (a, b) => a / b,
    "^": Math.pow,
    "<": compare((a, b) => a < b),
    "<=": compare((a, b) => a <= b),
    ">": compare((a, b) => a > b),
    ">=": compare((a, b) => a >= b),
    "==": compare((a, b) => a === b),
    "!=": compare((a, b) => a !== b),
    is: (a, b) => Number(a === b),
    if: (test, yes, no) => (Number.isNaN(test) ? NaN : test ? yes : no),
    undefined: () => NaN,
    round: (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x)),
  };

  function normal(z) {
    if (Math.abs(z) > 8) return Number(z > 0);
    let total = z;
    for (let term = z, odd = 3; Math.abs(term) > 1e-17 * Math.abs(total); odd += 2) total += term *= (z * z) / odd;
    return Math.min(Math.max(0.5 + (total * Math.exp((-z * z) / 2)) / Math.sqrt(2 * Math.PI), 0), 1);
  }
  const inverse = {
    logistic: (z) => 1 / (1 + Math.exp(-z)),
    probit: normal,
    cloglog: (z) => -Math.expm1(-Math.exp(z)),
    linear: (z) => z,
  }[model.kind];

  function shown(x) {
    if (model.residual_sd !== null) return x.toLocaleString("en", { maximumSignificantDigits: 5 });
    if (x > 0.999 || x < 1e-6) return x > 0.999 ? ">99.9%" : "<0.0001%";
    return `${x < 0.01 ? (100 * x).toPrecision(2) : (100 * x).toFixed(1)}%`;
  }

  function predict(values) {
    const evaluate = (tree) => {
      if (!Array.isArray(tree)) return tree;
      const [name, ...parts] = tree;
      return name === "column" ? values.get(parts[0]) : (operations[name] || Math[name])(...parts.map(evaluate));
    };
    const row = model.columns.map(evaluate);
    const eta = dot(row, model.coefficients) + evaluate(model.offset);
    const known = model.levels.every(([tree, points]) => points.includes(evaluate(tree)));
    const supported = model.aliases.every(([tree, weights]) => {
      const size = dot(weights.map(Math.abs), row.map(Math.abs));
      return Math.abs(evaluate(tree) - dot(weights, row)) <= 1e-6 * size + 1e-9;
    });
    if (!Number.isFinite(eta) || !known || !supported) return null;
    if (!model.covariance_root) return { eta, error: NaN };
    const spread = row.map((_, k) => dot(row, model.covariance_root.map((line) => line[k])));
    const critical = model.between_root ? pooledCritical(row, Math.hypot(...spread)) : model.critical;
    return { ...(model.averaging ? averaged(eta, spread) : { eta, error: Math.hypot(...spread) }), critical };
  }

  // For someone new, over the random intercepts: the table of models/averaging.py, with straight lines beyond it.
  function averaged(eta, spread) {
    const [points, values, slopes, inSd] = model.averaging.table;
    const [width, within] = [points[1] - points[0], Math.min(Math.max(eta, points[0]), points.at(-1))];
    const at = Math.min(Math.floor((within - points[0]) / width), points.length - 2);
    const between = (list) => list[at] + ((within - points[at]) / width) * (list[at + 1] - list[at]);
    const value = values[at] + ((within - points[at]) * (slopes[at] + between(slopes))) / 2;
    const parts = model.averaging.root.map((own, k) => own * between(inSd) + (spread[k] ?? 0) * between(slopes));
    return { eta: value + between(slopes) * (eta - within), error: Math.hypot(...parts) };
  }

  // Its degrees of freedom follow from the share of the variance that lies between imputations.
  function pooledCritical(row, error) {
    const between = model.between_root[0].map((_, k) => dot(row, model.between_root.map((line) => line[k])));
    const place = ((1 + 1 / model.imputations) * dot(between, between) * model.criticals.length) / error ** 2;
    const below = Math.min(Math.floor(place), model.criticals.length - 2);
    return model.criticals[below] + (place - below) * (model.criticals[below + 1] - model.criticals[below]);
  }

  const outside = (value, range) => value < range[0] || value > range[1];

  // A field's number, or the problem with it. A comma or a point is the decimal mark, unless it may mark thousands.
  function read(field, typed) {
    const text = typed.trim().replace("−", "-");
    if (field.choices.length) return { value: Number(text) };
    if (!text) return { problem: `Enter ${field.label}.` };
    const value = Number(text.replace(",", "."));
    if (!/^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(text) || !Number.isFinite(value)) {
      return { problem: `${field.label}: "${text}" is not a number. Type one such as 1250 or 0.2, with no unit.` };
    }
    if (/^[+-]?[1-9]\d{0,2}[.,]\d{3}$/.test(text)) {
      const thousands = Number(text.replace(/[.,]/, ""));
      if (text.includes(",") || (outside(value, field.range) && !outside(thousands, field.range))) {
        const advice = `Type ${thousands}, or ${value.toFixed(4)} for the decimal.`;
        return { problem: `${field.label}: "${text}" can be read in two ways. ${advice}` };
      }
    }
    if (field.missing.includes(value)) return { problem: `${field.label}: ${text} is the code for a missing value.` };
    return { value };
  }

  function update() {
    const inputs = [...form.querySelectorAll("[data-field]")];
    const entries = model.fields.map((field, i) => read(field, inputs[i].value));
    inputs.forEach((input, i) => input.setAttribute("aria-invalid", "problem" in entries[i]));
    const problem = entries.find((entry) => entry.problem)?.problem;
    const values = new Map(model.fields.map((field, i) => [field.name, entries[i].value]));
    const found = problem ? null : predict(values);
    for (const name of ["estimate", "low", "high"]) delete output.dataset[name];
    if (!found) {
      output.textContent = problem ?? "The model has no answer for these values.";
      return;
    }
    const around = (reach) => [-1, 1].map((side) => inverse(found.eta + side * reach));
    const [low, high] = around(found.critical * found.error);
    Object.assign(output.dataset, { estimate: inverse(found.eta), low, high });
    const limits = model.covariance_root ? ` (${model.ci} ${shown(low)} to ${shown(high)})` : "";
    const lines = [`${model.response}: ${shown(inverse(found.eta))}${limits}`];
    if (limits && model.residual_sd !== null) {
      const reach = model.critical * Math.hypot(found.error, model.residual_sd);
      lines.push(`Prediction interval: ${around(reach).map(shown).join(" to ")}`);
    }
    for (const { name, label, range } of model.fields) {
      if (outside(values.get(name), range)) {
        lines.push(`${label} is outside the fitted range, ${range[0]} to ${range[1]}.`);
      }
    }
    output.textContent = lines.join("\n");
  }

  form.addEventListener("input", update);
  window.addEventListener("pageshow", update);
  form.addEventListener("submit", (event) => event.preventDefault());
  update();
})();
