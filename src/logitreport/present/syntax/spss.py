"""The model in SPSS."""

import re
import textwrap

from ...errors import NotApplicable
from ...models.fit import Fit
from ...models.kinds import Trait
from ...options import Options
from .script import Language, Script, identifier


def _text(text: str) -> str:
    if re.search(r"[\n\r]", text):
        raise NotApplicable("a level's name has a line break, which SPSS would not take as text")
    return '"' + text.replace('"', '""') + '"'


SPSS = Language(
    {
        **dict.fromkeys(("==", "is"), "({} = {})"),
        "!=": "({} <> {})",
        "^": "({} ** {})",
        "log": "LN({})",
        "log10": "LG10({})",
        "log2": "(LN({}) / LN(2))",
        "floor": "(TRUNC({0}) - ({0} < TRUNC({0})))",
        "ceil": "(TRUNC({0}) + ({0} > TRUNC({0})))",
        "if": "SUM(({0} <> 0) * {1}, ({0} = 0) * {2})",
        "undefined": "$SYSMIS",
    },
    lambda name: identifier(name, "all and by eq ge gt le lt ne not or to with", "."),
    _text,
    "LTRIM({})",
    "UPCASE({})",
    "~MISSING({})",
)


def _command(text: str) -> str:
    """SPSS reads at most 256 characters of a line, so long commands go on indented lines, broken outside quotes."""
    hidden = re.sub(r'"[^"]*"', lambda quoted: quoted[0].replace(" ", "\0"), text)
    lines = textwrap.wrap(hidden + ".", 100, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)
    return "\n".join(lines).replace("\0", " ")


def program(fit: Fit, options: Options) -> str:
    script, family = Script(fit, options, SPSS), fit.family
    weights, trials, group = script.roles
    if fit.firth:
        raise NotApplicable("it has no built-in Firth fit")
    if family.has(Trait.MATCHED):
        raise NotApplicable("it has no conditional logistic procedure")
    if family.has(Trait.CLUSTERED) and (fit.correlation is None or weights or trials):
        raise NotApplicable("its robust errors in GENLIN use another small-sample factor and treat counts differently")
    if not script.predictors:
        raise NotApplicable("its regression commands need a predictor")
    lines = ["* With the data open, and numbers stored as numbers"]
    lines += [f"* Rename the columns that SPSS cannot spell to: {' '.join(script.renamed)}"] * bool(script.renamed)
    lines += ["* SPSS gives Wald intervals here, not the profile intervals of this report"] * fit.profile
    lines += [
        f"COMPUTE m_use = {' & '.join(script.conditions) or '1'}",
        *(f"COMPUTE {name} = {code}" for name, code in script.definitions.items()),
    ]
    names, level, offset, intercept = (
        " ".join(script.predictors),
        f"{100 * options.confidence:g}",
        bool(fit.blueprint.offset),
        fit.blueprint.intercept,
    )
    simple = not (trials or family.has(Trait.CLUSTERED))
    lines += ["COMPUTE m_outcome = m_outcome - m_offset"] * (simple and offset and family.has(Trait.CONTINUOUS))
    lines += ["FILTER BY m_use", *[f"WEIGHT BY {weights}"] * bool(weights)]
    if simple and family.has(Trait.CONTINUOUS):
        lines.append(
            f"REGRESSION /VARIABLES = {names} /STATISTICS = COEFF R ANOVA "
            f"CI({level}){'' if intercept else ' /ORIGIN'} /DEPENDENT = m_outcome /METHOD = ENTER"
        )
    elif simple and family.has(Trait.ODDS) and not offset:
        lines.append(
            f"LOGISTIC REGRESSION VARIABLES = m_outcome WITH {names}{'' if intercept else ' /ORIGIN'} /PRINT = "
            f"CI({level}) /CRITERIA = ITERATE(50) CUT({options.cutoff:g})"
        )
    else:
        binary = family.has(Trait.BINARY)
        outcome = f"m_outcome OF {trials}" if trials else "m_outcome (REFERENCE = FIRST)" if binary else "m_outcome"
        model = (
            f"INTERCEPT = {'YES' if intercept else 'NO'}{' OFFSET = m_offset' * offset} DISTRIBUTION = "
            f"{'BINOMIAL' if binary else 'NORMAL'} LINK = {family.kind.commands['spss']}"
        )
        repeated = (
            f" /REPEATED SUBJECT = {group} CORRTYPE = EXCHANGEABLE ADJUSTCORR = NO COVB = ROBUST"
            if options.cluster
            else ""
        )
        lines.append(
            f"GENLIN {outcome} WITH {names} /MODEL {names} {model} /CRITERIA METHOD = FISHER CILEVEL = {level}"
            f"{repeated} /PRINT SOLUTION{'(EXPONENTIATED)' * family.has(Trait.ODDS)}"
        )
    return "\n".join(map(_command, [*lines, "FILTER OFF", *["WEIGHT OFF"] * bool(weights)]))
