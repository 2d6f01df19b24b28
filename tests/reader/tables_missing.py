"""The table of included and excluded rows, from one line of data for each person."""

import numpy as np
from scipy import stats

from .tables_described import distance, indicators
from .tables_page import Says, interval, one, same


def everyone(data, columns, options):
    d = data.loc[data.index.repeat(data[options["weights"]])] if "weights" in options else data
    return d[list(columns)].reset_index(drop=True)


def is_category(x):
    return x.dtype == object or str(x.dtype) == "str" or set(x.dropna()) == {0, 1}


def smd(x, incomplete):
    known = x.notna().to_numpy()
    coded = indicators(x[known]) if is_category(x) else x[known].to_numpy(float)
    parts = [coded[incomplete[known] == side] for side in (False, True)]
    return distance(*parts) if min(map(len, parts)) > (not is_category(x)) else np.nan


def variables(t):
    offset = ["exposed"] if "offset(" in t.formula and "exposed" not in t.candidates else []
    return [*t.candidates, *offset, t.outcome]


def headings(t):
    d = t.eligible.dropna(subset=variables(t))
    unused = t.matched and (d.groupby("set")["y"].nunique() < 2).any()
    return ("Complete", "Incomplete") if unused else ("Included", "Excluded")


def due(t):
    first, second = map(str.lower, headings(t))
    yield f"Characteristics of {first} and {second} {t.units}", compared, t.eligible[variables(t)].isna().any(axis=None)


def cells(x, kind, level=None):
    if not len(x := x.dropna()):
        return "–"
    if kind == "count":
        return Says("# (#)", (x == level).sum(), 100 * (x == level).mean())
    return Says("# (#)", x.mean(), x.std()) if kind == "mean" else interval(*x.quantile([0.5, 0.25, 0.75]))


def compared(t, page):
    d, names, rows, kinds = everyone(t.eligible, variables(t), t.options), headings(t), {}, {}
    incomplete = d.isna().any(axis=1).to_numpy()
    parts = zip(("All", *names), (d, d[~incomplete], d[incomplete]), strict=True)
    columns = {f"{name} (n\xa0=\xa0{len(own):,})": own for name, own in parts}
    records = t.json["included_and_excluded"]
    assert [record["term"] for record in records] == sorted(d, key=lambda v: [r["term"] for r in records].index(v))
    for v, x in d.items():
        label = t.options.get("labels", {}).get(v, v)
        kind = kinds[v] = "count" if is_category(x) else "median" if abs(stats.skew(x.dropna())) > 1 else "mean"
        heading = f"{label}, " + {"mean": "mean (SD)", "median": "median (IQR)", "count": "n (%)"}[kind]
        levels = sorted(set(x.dropna())) if kind == "count" else [None]
        rows[heading] = {"SMD": Says("#", same(one(records, term=v)["smd"], smd(x, incomplete)))}
        if levels in ([None], ["no", "yes"]) or label in ("Scarring", "Relapse"):
            rows[heading] |= {name: cells(own[v], kind, levels[-1]) for name, own in columns.items()}
        else:
            rows |= {(heading, str(k)): {c: cells(own[v], kind, k) for c, own in columns.items()} for k in levels}
        if x.isna().any():
            rows[heading, "Missing, n"] = {name: own[v].isna().sum() for name, own in columns.items()}
    page.has("Characteristic", rows)
    gaps = any(kind == "count" and d[v].isna().any() for v, kind in kinds.items())
    page.notes(
        {
            f"The {names[1].lower()} {t.units} lack at least one value.": True,
            f"The holdout sample is among the {names[0].lower()}.": "holdout" in t.options,
            f"Percentages are of each column{', without the missing values' * gaps}.": "count" in kinds.values(),
            "The interquartile range (IQR) runs from the first quartile to the third.": "median" in kinds.values(),
            "SMD is the standardized mean difference, without its sign.": True,
            "A dash marks a comparison for which the data are too few, or vary too little.": any(
                record["smd"] is None for record in records
            ),
        }
    )
