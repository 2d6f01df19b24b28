"""What each aim's report is meant to hold. A part is a section, or something within one that an aim can do without."""

VIEWS = {"all": {"sections": "all"}, "default": {}, "manuscript": {"layout": "manuscript"}}
_ALWAYS = (
    "summary sample effects interactions curves imputation predictions coefficients clusters selection fit assumptions"
)
_ALWAYS += " proportional-odds"
_APPARENT = "calibration accuracy roc cutoffs decisions"
_OWN = {
    None: "forest additive categories calibration accuracy roc bootstrap",
    "association": "forest additive risks categories calibration manuscript syntax checklist",
    "prediction": f"{_APPARENT} bootstrap stability new-figures manuscript tools syntax checklist",
}
_EVERY = {*" ".join([_ALWAYS, *_OWN.values()]).split(), "methods", "distributions", "marginal", "influence-plot"}
_PREDICTION = "summary validation calibration discrimination net-benefit equation tools update"
_BODY = "sample effects proportional-odds random-effects interactions curves risks imputation predictions"
ORDER = {
    None: f"summary {_BODY} coefficients clusters selection fit classification assumptions validation update "
    "manuscript "
    "| tools syntax checklist methods",
    "association": f"summary {_BODY} assumptions manuscript "
    "| coefficients clusters selection fit classification validation update tools syntax checklist methods",
    "prediction": f"{_PREDICTION} {_BODY} manuscript "
    "| coefficients clusters selection fit assumptions syntax checklist methods",
}


def has_new_data(options):
    return "holdout" in options or "validation_data" in options


def aim_of(options):
    implied = "association" if "exposure" in options else "prediction" if has_new_data(options) else None
    return options.get("aim", implied)


def parts_of(options, view):
    """The part "alone" stands for the results that sections state themselves when there is no manuscript."""
    if view == "all":
        return _EVERY
    aim = aim_of(options)
    parts = {*_ALWAYS.split(), *_OWN[aim].split(), "methods"}
    if aim == "prediction" and has_new_data(options):
        parts -= set(_APPARENT.split())
    if aim is None and options.get("kind") in ("probit", "cloglog", "multinomial"):
        parts |= {"risks"}
    parts |= {"bootstrap"} if options.get("bootstrap") else set()
    parts |= {"accuracy", "roc"} if "cutoff" in options else set()
    if view == "manuscript":
        return parts - {"summary", "methods"} | {"manuscript"}
    return parts if "manuscript" in parts else parts | {"alone"}
