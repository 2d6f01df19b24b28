"""Parts of the sample in which next to no one has some level of the exposure (Petersen and others 2012).

A standardized risk supposes that anyone could have had either level. Where no one did, it is the model's guess.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ..data.column import Cell
from ..formula.blueprint import Predictor
from ..formula.design import Design
from .describe import places_of

LEAST_SHARE = 0.1  # of the sample
LEAST_EXPECTED = 10  # people at the level, had it been spread evenly: chance leaves none once in e¹⁰
PER_PERSON = 50  # and so many more for each one who is there


@dataclass(frozen=True, kw_only=True)
class Gap:
    """Of the `n` people whose `term` stands in `relation` to `value`, only `exposed` have the exposure's `level`."""

    level: Cell
    term: str
    relation: Literal["==", "<=", ">="]
    value: Cell
    n: int
    share: float
    exposed: int


def gaps(design: Design, exposure: Predictor) -> list[Gap]:
    """The clearest gap for each level of the exposure, among the levels and tails of each other predictor."""
    size, clearest = len(exposure.points), dict[int, tuple[float, Gap]]()
    for other in (p for p in design.blueprint.predictors if p != exposure):
        both = design.having(exposure, other)
        sample, places = both.sample, places_of(both, exposure)
        if not len(places):
            continue
        shares = np.bincount(places, sample.sampling.counts, size) / sample.sampling.people
        codes, values = pd.factorize(both.inputs[other.expression], sort=True)
        for place, point in enumerate(exposure.points):
            counts = np.array([np.bincount(codes, sample.sampling.counts * own) for own in (1, places == place)])
            parts: dict[Literal["==", "<=", ">="], np.ndarray] = {"==": counts}
            if not other.levels:
                parts = {"<=": counts.cumsum(axis=1), ">=": counts[:, ::-1].cumsum(axis=1)[:, ::-1]}
            for relation, (people, exposed) in parts.items():
                shortfall = (people * shares[place] - PER_PERSON * exposed) * (
                    people >= LEAST_SHARE * sample.sampling.people
                )
                at = int(np.argmax(shortfall))
                if shortfall[at] >= LEAST_EXPECTED and (place not in clearest or shortfall[at] > clearest[place][0]):
                    gap = Gap(
                        level=exposure.shown(point),
                        term=other.name,
                        relation=relation,
                        value=other.shown(values[at]),
                        n=int(people[at]),
                        share=float(people[at] / sample.sampling.people),
                        exposed=int(exposed[at]),
                    )
                    clearest[place] = shortfall[at], gap
    return [clearest[place][1] for place in sorted(clearest)]
