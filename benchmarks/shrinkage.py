"""Whether the bootstrap of a tuned lasso tells the truth, in small samples from a known model."""

import numpy as np
import pandas as pd
from scipy.special import expit

import logitreport as lr

SLOPES = np.array([0.6, 0.45, 0.4, 0.35, 0.25, 0.2, 0.1, 0, 0])


def drawn(rows, seed):
    generator = np.random.default_rng(seed)
    x = generator.normal(size=(rows, len(SLOPES)))
    return pd.DataFrame(x, columns=list("abcdefghi")).assign(y=1 * (generator.random(rows) < expit(x @ SLOPES - 0.9)))


def judged(seed, new):
    model = lr.fit("y ~ .", drawn(190, seed), penalty="lasso")
    if not model.shrinkage().nonzero:
        return None
    boot, true = model.bootstrap(16, seed=seed), model.validate(new)
    return {
        "apparent AUC": model.auc().estimate,
        "corrected AUC": boot.auc,
        "true AUC": true.auc,
        "corrected slope": boot.calibration_slope,
        "true slope": true.calibration_slope,
        "kept in resamples": boot.selected["share"].mean(),
        "kept": model.shrinkage().nonzero / len(SLOPES),
    }


if __name__ == "__main__":
    others = drawn(10_000, 999)
    results = pd.DataFrame(filter(None, (judged(seed, others) for seed in range(1, 61))))
    print(f"Means of {len(results)} data sets", results.mean().round(3).to_string(), sep="\n")
