"""The model in R."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from ...data.numbers import MISSING_MARKS
from ...errors import NotApplicable
from ...models.fit import Fit
from ...models.kinds import Trait
from ...options import Options
from .script import Language, Script


def _text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


_RESERVED = "if else repeat while function for in next break TRUE FALSE NULL Inf NaN NA".split()
R = Language(
    {
        "min": "pmin({}, {})",
        "max": "pmax({}, {})",
        "ceil": "ceiling({})",
        "round": "round({})",
        "if": "ifelse({}, {}, {})",
        "undefined": "NA",
        "log2": "log2({})",
    },
    lambda name: (
        f"d${name}"
        if re.fullmatch(r"[A-Za-z][A-Za-z0-9_.]*", name) and name not in _RESERVED
        else f"d[[{_text(name)}]]"
    ),
    _text,
    "trimws({})",
    "toupper({})",
    "!is.na({})",
)
_HAVEN = {".sav": "read_sav", ".zsav": "read_sav", ".dta": "read_dta", ".sas7bdat": "read_sas", ".xpt": "read_xpt"}


def _reading(fit: Fit) -> Iterator[str]:
    account = fit.sample.account
    file, settings, suffix = _text(account.file or ""), account.settings, Path(account.file or "").suffix.lower()
    marks = [
        *MISSING_MARKS[:5],
        "NaN",
        "#N/A",
        *(
            code
            for column in fit.sample.table.columns.values()
            if not column.variable.levels
            for code in column.variable.missing
            if isinstance(code, str)
        ),
    ]
    absent = f"c({', '.join(map(_text, marks))})" if account.excluded else '""'
    if suffix in _HAVEN:
        yield f"d <- as.data.frame(haven::zap_labels(haven::{_HAVEN[suffix]}({file})))"
    elif "separator" in settings and account.file != "-":
        encoding = str(settings["encoding"]).upper().replace("-SIG", "-BOM").replace("-16-", "-16")
        extra = [f"sep = {_text(str(settings['separator']).strip(' '))}"] * (settings["separator"] != ",") + [
            'dec = ","'
        ] * (settings["decimal"] == ",")
        extra += [f"skip = {settings['skip']}"] * bool(settings["skip"]) + [f"fileEncoding = {_text(encoding)}"] * (
            encoding not in ("UTF-8", "ASCII")
        )
        yield (
            f"d <- read.csv({', '.join([file, *extra])}, check.names = FALSE, strip.white = TRUE, na.strings = "
            f"{absent})"
        )
    elif suffix in (".xlsx", ".xlsm", ".xls"):
        yield (
            f"d <- as.data.frame(readxl::read_excel({file}, {_text(str(settings['sheet']))}, skip = "
            f"{settings['skip']}, na = {absent}))"
        )
    else:
        yield "# d is the data, with the same columns and codes"


def program(fit: Fit, options: Options) -> str:
    script, family = Script(fit, options, R), fit.family
    weights, trials, group = script.roles
    lines = list(_reading(fit))
    if script.conditions:
        lines.append("d <- d[which(" + " &\n  ".join(script.conditions) + "), ]")
    expanded = weights and (group or family.has(Trait.CONTINUOUS))
    if expanded:
        lines.append(f"d <- d[rep(seq_len(nrow(d)), {weights}), ]")
    if fit.correlation is not None:
        lines.append(f"d <- d[order({group}), ]")
    lines += [f"d${name} <- as.numeric({code})" for name, code in script.definitions.items()]
    lines += [f"d$m_group <- factor({group})"] * bool(group)
    if trials and (fit.firth or fit.correlation is not None):
        raise NotApplicable("this fit needs one row for each trial")
    start = (
        []
        if (fit.blueprint.intercept and script.predictors) or family.has(Trait.MATCHED)
        else ["1" if fit.blueprint.intercept else "0"]
    )
    terms = [
        *start,
        *script.predictors,
        *["offset(m_offset)"] * bool(fit.blueprint.offset),
        *["strata(m_group)"] * family.has(Trait.MATCHED),
    ]
    formula = f"{f'cbind(m_outcome, {trials} - m_outcome)' if trials else 'm_outcome'} ~ {' + '.join(terms)}"
    data = "data = d" + (f", weights = {weights}" if weights and not expanded else "")
    level, link = f"{options.confidence:g}", family.kind.commands["r"]
    if fit.firth:
        lines.append(
            f"m <- logistf::logistf({formula}, {data}, alpha = {1 - options.confidence:g}, pl = "
            f"{str(fit.profile).upper()})"
        )
    elif family.has(Trait.MATCHED):
        lines += ["library(survival)", f"m <- clogit({formula}, {data})"]
    elif fit.correlation is not None:
        lines.append(f'm <- geepack::geeglm({formula}, {link}, {data}, id = m_group, corstr = "exchangeable")')
    else:
        lines.append(
            f"m <- lm({formula}, {data})" if family.has(Trait.CONTINUOUS) else f"m <- glm({formula}, {link}, {data})"
        )
    if family.has(Trait.CLUSTERED) and fit.correlation is None:
        lines += ["v <- sandwich::vcovCL(m, cluster = d$m_group)", "cbind(B = coef(m), SE = sqrt(diag(v)))"]
    else:
        lines.append("summary(m)")
        if fit.method in ("ml", "least-squares"):
            limits = (
                f"cbind(coef(m), confint{'' if fit.profile or family.has(Trait.CONTINUOUS) else '.default'}(m, level "
                f"= {level}))"
            )
            lines.append(f"exp({limits})" if family.has(Trait.ODDS) else limits)
        elif fit.profile and not fit.firth:
            lines.append("# clogit gives Wald intervals, not the profile intervals of this report")
    return "\n".join(lines)
