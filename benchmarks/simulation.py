"""Check by simulation what the report claims: python benchmarks/simulation.py [--runs 1000] [PART ...]."""

import argparse
from functools import partial

import numpy as np
import pandas as pd
from common import table
from scipy.special import expit, ndtr, softmax

import logitreport as lr

EFFECT = 0.7


def study(rng, rows, extra=lambda data: 0, intercept=-1.0):
    """An exposure, a confounder x and another predictor z."""
    x = rng.normal(size=rows)
    data = pd.DataFrame({"x": x, "z": rng.normal(size=rows), "exposed": 1 * (rng.random(rows) < expit(0.6 * x))})
    data["group"] = rng.choice(list("abc"), rows)
    eta = intercept + EFFECT * data["exposed"] + 0.6 * data["x"] - 0.4 * data["z"] + extra(data)
    return data.assign(y=1 * (eta + rng.logistic(size=rows) > 0), amount=eta + rng.normal(size=rows))


def mouths(rng, patients=100, teeth=8):
    """Teeth share a normal factor with their mouth, through a copula, so the marginal model is exactly logistic."""
    patient = np.repeat(np.arange(patients), teeth)
    data = pd.DataFrame(
        {"patient": patient, "exposed": rng.integers(2, size=patients)[patient], "x": rng.normal(size=len(patient))}
    )
    uniform = ndtr((rng.normal(size=patients)[patient] + rng.normal(size=len(patient))) / np.sqrt(2))
    return data.assign(y=1 * (uniform < expit(-1 + EFFECT * data["exposed"] + 0.5 * data["x"])))


def coverage(rng, runs):
    low, high = (mean_risk(-1 + EFFECT * e, np.hypot(0.6, 0.4)) for e in (0, 1))

    def odds(data, formula="y ~ exposed + x + z", **options):
        row = lr.fit(formula, data, **options).coefficients().set_index("term").loc["exposed"]
        return row["conf_low"] < EFFECT < row["conf_high"]

    def risks(name, truth):
        row = lr.fit("y ~ exposed + x + z", study(rng, 500)).standardized_risks().iloc[1]
        return row[f"{name}_low"] < truth < row[f"{name}_high"]

    def matched():
        sets = np.repeat(np.arange(150), 4)
        return study(rng, 600, lambda data: rng.normal(size=150)[sets]).assign(set=sets)

    claims = {
        "Odds ratio, Wald, 500 rows": lambda: odds(study(rng, 500)),
        "Odds ratio, profile, 100 rows": lambda: odds(study(rng, 100), ci="profile"),
        "Odds ratio, Firth, 50 rows": lambda: odds(study(rng, 50), method="firth"),
        "Risk difference, 500 rows": lambda: risks("risk_difference", high - low),
        "Risk ratio, 500 rows": lambda: risks("risk_ratio", high / low),
        "Odds ratio, 100 clusters of 8, `cluster`": lambda: odds(mouths(rng), "y ~ exposed + x", cluster="patient"),
        "The same by GEE": lambda: odds(mouths(rng), "y ~ exposed + x", cluster="patient", correlation="exchangeable"),
        "The same with the clusters ignored": lambda: odds(mouths(rng), "y ~ exposed + x"),
        "Odds ratio, 150 matched sets of 4": lambda: odds(matched(), strata="set"),
        "Mean difference, 50 rows": lambda: odds(study(rng, 50), "amount ~ exposed + x + z", kind="linear"),
    }
    table(
        ["95% interval", "Covers"],
        ((name, f"{np.mean([covers() for _ in range(runs)]):.1%}") for name, covers in claims.items()),
    )


def sites(rng, patients, teeth, each, sds):
    """Patients, their teeth and `each` row of a tooth, with normal intercepts. Half of the patients are exposed."""
    patient, tooth = (np.arange(patients * teeth * each) // size for size in (teeth * each, each))
    data = pd.DataFrame({"patient": patient, "tooth": tooth, "exposed": patient % 2, "x": rng.normal(size=len(tooth))})
    own = sds[0] * rng.normal(size=patients)[patient] + sds[1] * rng.normal(size=patients * teeth)[tooth]
    eta = -1 + EFFECT * data["exposed"] + 0.5 * data["x"] + own
    return data.assign(y=1 * (eta + rng.logistic(size=len(eta)) > 0), amount=eta + rng.normal(size=len(eta)))


def mean_risk(eta, sd):
    nodes, weights = np.polynomial.hermite_e.hermegauss(60)
    return np.average(expit(eta + sd * nodes), weights=weights)


def mixed(rng, runs):
    def covers(formula, shape, sds, **options):
        model = lr.fit(formula, sites(rng, *shape, sds), **options)
        row = model.coefficients().set_index("term").loc["exposed"]
        hits = {"the effect": row["conf_low"] < EFFECT < row["conf_high"]}
        for level, sd in zip(model._analysis.random_effects, sds, strict=False):
            hits[f"the SD by {level.column}"] = level.sd_low < sd < level.sd_high
        if not options:
            truth = np.diff([mean_risk(-1 + EFFECT * e, np.linalg.norm([0.5, *sds])) for e in (0, 1)])[0]
            row = model.standardized_risks("exposed").iloc[1]
            hits["the risk difference"] = row["risk_difference_low"] < truth < row["risk_difference_high"]
        return hits

    one, two = "exposed + x + (1 | patient)", "exposed + x + (1 | patient/tooth)"
    models = {
        "Logistic, 100 patients of 6 rows": lambda: covers(f"y ~ {one}", (100, 6, 1), (1.5, 0)),
        "Logistic, 50 patients of 4 teeth of 3 rows": lambda: covers(f"y ~ {two}", (50, 4, 3), (1, 0.8)),
        "Linear, 12 patients of 5 rows": lambda: covers(f"amount ~ {one}", (12, 5, 1), (1, 0), kind="linear"),
    }
    shares(models, runs)


def survey(rng, runs):
    """From one population, in which both the outcome and the stratum decide who is sampled."""
    unit = np.arange(20 * 100 * 60) // 60
    people = study(rng, len(unit), lambda data: 0.5 * rng.normal(size=2000)[unit] + unit // 100 / 20)
    people = people.assign(unit=unit % 100, stratum=unit // 100, units=100)
    chance = (0.25 + 0.25 * people["y"] + 0.2 * (people["stratum"] % 2)).to_numpy()
    formula = "y ~ exposed + x + z"

    def results(model):
        effect, risk = model.coefficients().set_index("term").loc["exposed"], model.standardized_risks().iloc[1]
        return {
            "the effect": effect[["conf_low", "estimate", "conf_high"]].tolist(),
            "the risk": risk[["risk_low", "risk", "risk_high"]].tolist(),
            "the risk difference": risk[["risk_difference_low", "risk_difference", "risk_difference_high"]].tolist(),
        }

    def covers(truth, **options):
        chosen = (rng.random((20, 100)).argsort(axis=1) < 2).ravel()[unit] & (rng.random(len(unit)) < chance)
        design = {"survey_weights": "weight", "survey_strata": "stratum", "cluster": "unit"}
        model = lr.fit(formula, people[chosen].assign(weight=50 / chance[chosen]), **design, **options)
        return {name: low < truth[name][1] < high for name, (low, _, high) in results(model).items()}

    whole, part = (results(lr.fit(formula, each)) for each in (people, people.query("group == 'a'")))
    models = {
        "Survey, 20 strata of 2 units, about 1,100 rows": lambda: covers(whole),
        "A third of it, by `subset`": lambda: covers(part, subset="group == 'a'"),
    }
    shares(models, runs)


def categories(rng, runs):
    """Four categories. In the multinomial model the exposure raises the odds of the last by EFFECT."""
    cuts, raised = np.array([-1.0, 0.2, 1.4]), np.array([0, -0.3, 0.3, EFFECT])

    def chances(kind, exposed, x):
        if kind == "ordinal":
            return np.diff(expit(cuts - (EFFECT * exposed + 0.5 * x)[:, None]), prepend=0, append=1)
        return softmax(np.outer(exposed, raised) + np.outer(x, [0, 0.5, -0.4, 0.2]), axis=1)

    def covers(kind, patients, teeth, **options):
        """As in `mouths`, a copula leaves each row's own chances as they are."""
        data = mouths(rng, patients, teeth)
        uniform = ndtr((rng.normal(size=patients)[data["patient"]] + rng.normal(size=len(data))) / np.sqrt(2))
        below = chances(kind, data["exposed"].to_numpy(), data["x"].to_numpy()).cumsum(axis=1)[:, :-1]
        data["y"] = (uniform[:, None] > below).sum(axis=1)
        model = lr.fit("y ~ x + exposed", data, kind=kind, exposure="exposed", **options)
        effect = model.coefficients().iloc[-1]
        hits = {"the effect": effect["conf_low"] < EFFECT < effect["conf_high"]}
        if not options:
            nodes, weights = np.polynomial.hermite_e.hermegauss(60)
            low, high = (np.average(chances(kind, e + 0 * nodes, nodes)[:, -1], weights=weights) for e in (0, 1))
            row, truth = model.standardized_risks().iloc[-1], high - low
            hits["the top category's probability"] = row["risk_low"] < high < row["risk_high"]
            hits["its difference"] = row["risk_difference_low"] < truth < row["risk_difference_high"]
        return hits

    designs = {
        "500 rows": (500, 1, {}),
        "profile, 150 rows": (150, 1, {"ci": "profile"}),
        "100 clusters of 8": (100, 8, {"cluster": "patient"}),
    }
    models = {
        f"{kind.title()}, {name}": partial(covers, kind, patients, teeth, **options)
        for kind in ("ordinal", "multinomial")
        for name, (patients, teeth, options) in designs.items()
    }
    shares(models, runs)


def shares(models, runs):
    means = ((name, pd.DataFrame([covers() for _ in range(runs)]).mean()) for name, covers in models.items())
    rows = ((name, what, f"{share:.1%}") for name, own in means for what, share in own.items())
    table(["Model", "95% interval of", "Covers"], rows)


def optimism(rng, runs):
    def padded(rows):
        return study(rng, rows).join(pd.DataFrame(rng.normal(size=(rows, 6))).add_prefix("noise"))

    def rows():
        population = padded(50_000)
        for size, select in ((150, None), (150, "backward"), (600, None)):
            models = (lr.fit("y ~ . - amount", padded(size), select=select) for _ in range(runs))
            areas = np.mean([(m.auc().estimate, m.bootstrap().auc, m.validate(population).auc) for m in models], axis=0)
            yield f"{size} rows, 11 parameters{', with selection' * bool(select)}", *(f"{area:.3f}" for area in areas)

    table(["Model", "Apparent AUC", "Corrected", "In 50,000 new rows"], rows())


def paper(rng, runs):
    def risk_ratio(size, **options):
        """As in `mouths`, with risks that the exposure multiplies by exp(EFFECT)."""
        data = mouths(rng, *size)
        uniform = ndtr((rng.normal(size=size[0])[data["patient"]] + rng.normal(size=len(data))) / np.sqrt(2))
        data["x"] = data["x"].clip(-2, 2)
        data["y"] = 1 * (uniform < np.exp(-1.6 + EFFECT * data["exposed"] + 0.2 * data["x"]))
        row = lr.fit("y ~ x + exposed", data, kind="modified-poisson", **options).coefficients().iloc[-1]
        return {"the risk ratio": row["conf_low"] < EFFECT < row["conf_high"]}

    def subgroups():
        data = study(rng, 900, lambda own: 0.5 * own["exposed"] * (own["group"] == "c"))
        rows = lr.fit("y ~ exposed + x + z", data, exposure="exposed", subgroups="group").subgroups()
        row = rows[rows["subgroup"] == "c"].iloc[0]
        return {"a subgroup's effect": row["conf_low"] < EFFECT + 0.5 < row["conf_high"]}

    models = {
        "Modified Poisson, 500 rows": partial(risk_ratio, (500, 1)),
        "Modified Poisson, 100 clusters of 8": partial(risk_ratio, (100, 8), cluster="patient"),
        "Logistic, 900 rows in three subgroups": subgroups,
    }
    shares(models, runs)


def prediction(rng, runs):
    """A fixed equation that is too extreme and too high. The truth is its performance in a million people."""
    model = lr.from_coefficients({"Intercept": -0.7, "exposed": 1.0, "x": 0.7}, outcome="y")
    rival = lr.from_coefficients({"Intercept": -0.6, "x": 0.5}, outcome="y")
    names = {
        "auc": "the AUC",
        "calibration_slope": "the calibration slope",
        "calibration_intercept": "the calibration intercept",
        "observed_expected": "observed/expected",
        "brier": "the Brier score",
    }

    def limits(data, **options):
        tested, ends = model.validate(data, **options), ("_low", "", "_high")
        [gain] = lr.compare(rival, model, validation_data=data, **options).to_dict()["performance"]["differences"]
        column = {name: data[own] for name, own in options.items()}
        row = lr.roc(data["y"], data["x"], direction="higher", cutoffs=0.5, bootstrap=0, **column).others.iloc[0]
        return {
            **{what: [tested[name + end] for end in ends] for name, what in names.items()},
            "a paired difference in AUC": [gain["conf_low"], gain["estimate"], gain["conf_high"]],
            "a marker's sensitivity": [row["sensitivity" + end] for end in ends],
            "its likelihood ratio": [row["lr_positive" + end] for end in ends],
        }

    def covers(size, **options):
        found = limits(mouths(rng, *size), **options)
        return {what: low < truth[what][1] < high for what, (low, _, high) in found.items()}

    truth = limits(mouths(rng, 1_000_000, 1))
    models = {
        "600 new people": partial(covers, (600, 1)),
        "100 clusters of 8": partial(covers, (100, 8), cluster="patient"),
    }
    shares(models, runs)


SEEDS = {coverage: 1, optimism: 2, mixed: 4, survey: 5, categories: 6, paper: 7, prediction: 8}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000, help="optimism uses a fifth as many")
    parser.add_argument("parts", nargs="*", help="of " + ", ".join(part.__name__ for part in SEEDS) + "")
    arguments = parser.parse_args()
    for part, seed in SEEDS.items():
        if part.__name__ in arguments.parts or not arguments.parts:
            part(np.random.default_rng(seed), arguments.runs // (5 if part is optimism else 1))
