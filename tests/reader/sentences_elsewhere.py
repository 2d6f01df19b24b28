"""Sentences about the external sample, and the update to it."""

from .sentences import fixed, iff, same, says
from .sentences_findings import finding
from .sentences_methods import CITE, cites


def updates(r):
    return "update" in r.o


@says(
    "We then updated the model by fitting its <intercept|intercept and slope> again to the external data, keeping the "
    f"predictors' <coefficients|relative weights>{CITE}.",
    "manuscript",
    updates,
)
def update_method(r, refitted, kept, numbers):
    iff("slope" in refitted, r.o["update"] == "slope")
    iff("relative" in kept, r.o["update"] == "slope")
    cites(r, numbers, "Steyerberg")


@says(
    "The model was updated by <multiplying every coefficient by # and then |><adding|subtracting> # <to|from> the "
    "intercept@. In the data of the update, the <Brier score|root mean squared error> was # before it and # after it@. "
    "The second figure is apparent, and so optimistic: the updated model has not been validated.",
    "manuscript",
    updates,
)
def update_result(r, slope, verb, size, _, coefficients, measure, before, after, exhibits):
    update, name = r.validation["update"], "prediction_error" if r.linear else "brier"
    same(slope.split()[4] if slope else "1.000000", update.slope, size, abs(update.intercept))
    iff(verb == "adding", update.intercept > 0)
    iff("Brier" in measure, r.binary)
    same(before, r.validation.external[name], after, update.apparent[name])
    r.cited(coefficients, "updated coefficients")
    r.cited(exhibits, "update", "updated calibration")


fixed("The tables, figures and tools of the other sections are of the model before this update.", when=updates)
fixed(
    "Observed against predicted values in the external data after the update (apparent). Each circle is a row. The "
    "dashed diagonal is ideal.",
    when=lambda r: updates(r) and r.linear,
)


@finding(
    "few-validation-events",
    "The validation data have ~, too few to judge the model: at least <100 of each|235> are advised. Read the "
    "intervals rather than the estimates, and test the model on more data<, since an update on so few can make it "
    "worse|>.",
)
def few(r, had, needed, update):
    n, events = r.validation.external.n, r.validation.external.events
    assert had == (f"{n} observations" if r.linear else f"{events} events and {n - events} non-events")
    assert (n if r.linear else min(events, n - events)) < int(needed[:3]) == (235 if r.linear else 100)
    iff(update, updates(r))


@finding(
    "many-excluded",
    "Of # eligible rows in the validation data, # had a missing value and were left out. Say why the values are "
    "missing. Performance may differ in those who were left out.",
)
def many_excluded(r, eligible, lost):
    own = r.validation.external
    same(eligible, own.n + own.excluded, lost, own.excluded)
    assert own.excluded > 0.1 * (own.n + own.excluded)
