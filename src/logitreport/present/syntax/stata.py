"""The model in Stata."""

import re

from ...errors import NotApplicable
from ...models.fit import Fit
from ...models.kinds import Trait
from ...options import Options
from .script import Language, Script, identifier


def _text(text: str) -> str:
    if re.search(r'["$`\n\r]', text):
        raise NotApplicable("a level's name has a quote, dollar sign or line break, which Stata would not take as text")
    return f'"{text}"'


STATA = Language(
    {"ceil": "ceil({})", "if": "cond({}, {}, {})", "undefined": "."},
    lambda name: identifier(name, "byte double float if in int long using with"),
    _text,
    "strtrim({})",
    "strupper({})",
    "!missing({})",
)


def program(fit: Fit, options: Options) -> str:
    script, family = Script(fit, options, STATA), fit.family
    weights, trials, group = script.roles
    if fit.firth:
        raise NotApplicable("it has no built-in Firth fit, and the add-on firthlogit gives Wald intervals")
    if fit.correlation is not None and (weights or trials):
        raise NotApplicable("xtgee does not treat counts as rows within a cluster")
    lines = ["* With the data open, and numbers stored as numbers"]
    lines += [f"* Rename the columns that Stata cannot spell to: {' '.join(script.renamed)}"] * bool(script.renamed)
    lines.append("generate byte m_use = " + (" ///\n  & ".join(script.conditions) or "1"))
    lines += [f"generate double {name} = {code} if m_use" for name, code in script.definitions.items()]
    lines += [f"egen long m_group = group({group})"] * bool(group)
    offset, link = bool(fit.blueprint.offset), family.kind.commands["stata family"]
    link = link.replace("(binomial)", f"(binomial {trials})") if trials else link
    command, extra = family.kind.commands["stata"], ["vce(cluster m_group)"] * family.has(Trait.CLUSTERED)
    if family.has(Trait.MATCHED):
        command, extra = "clogit", ["group(m_group)"]
    elif fit.correlation is not None:
        lines += [
            "xtset m_group",
            "* For G clusters, Stata's standard errors are larger by the square root of G / (G - 1)",
        ]
        command, extra = "xtgee", [link, "corr(exchangeable) vce(robust)"]
    elif family.has(Trait.BINARY) and (trials or not family.has(Trait.ODDS)):
        command, extra = "glm", [link, "irls", *extra]  # for the expected information, where probit takes the observed
    if offset and command == "regress":
        lines.append("replace m_outcome = m_outcome - m_offset")
    extra += ["offset(m_offset)"] * (offset and command != "regress") + ["noconstant"] * (
        not fit.blueprint.intercept and command != "clogit"
    )
    extra += [f"level({100 * options.confidence:g})"] + ["or" if command.endswith("logit") else "eform"] * family.has(
        Trait.ODDS
    )
    lines += ["* Stata gives Wald intervals, not the profile intervals of this report"] * fit.profile
    lines.append(
        " ".join([command, "m_outcome", *script.predictors, "if m_use", *[f"[fweight = {weights}]"] * bool(weights)])
        + ", "
        + " ".join(extra)
    )
    return "\n".join(lines)
