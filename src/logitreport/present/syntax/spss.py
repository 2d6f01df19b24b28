"""The model in SPSS."""

import re
from collections.abc import Iterator

from ...errors import NotApplicable
from ...models.fit import Fit
from ...options import Options
from .lines import pieces, wrapped
from .names import Naming
from .script import Language, Script, check_unpooled


def _text(text: str) -> str:
    if re.search(r"[\n\r]", text):
        raise NotApplicable("a level's name has a line break, which SPSS would not take as text")
    parts = ['"' + piece.replace('"', '""') + '"' for piece in pieces(text)]
    return parts[0] if len(parts) == 1 else f"CONCAT({', '.join(parts)})"


SPSS = Language(
    operations={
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
        "nearest": "RND({})",
    },
    columns=Naming(
        legal=r"[A-Za-z@][\w.$#@]*(?<!\.)",
        reserved="(?i)all|and|by|eq|ge|gt|le|lt|ne|not|or|to|with",
        size=lambda name: len(name.encode()),
        longest=64,
    ).names,
    text=_text,
    trimmed="LTRIM({})",
    upper="UPCASE({})",
    present="~MISSING({})",
)


def program(fit: Fit, options: Options) -> str:
    check_unpooled(fit, "it pools with other degrees of freedom, so its intervals and p-values would differ")
    return "\n".join(wrapped(f"{each}.", "\n  ") for each in _commands(Script(fit, options, SPSS)))


def _commands(script: Script) -> Iterator[str]:
    fit, weights, own = script.fit, script.defined.weights, script.fit.method.spss(script.defined)
    if not script.defined.predictors:
        raise NotApplicable("its regression commands need a predictor")
    yield from script.preface
    if script.options.weighting == "none":
        yield "WEIGHT OFF"
    if fit.profile:
        yield "* SPSS gives Wald intervals here, not the profile intervals of this report"
    yield f"COMPUTE m_use = {' & '.join(script.conditions) or '1'}"
    yield from (f"COMPUTE {name} = {code}" for name, code in script.definitions.items())
    yield from own.setup
    yield "FILTER BY m_use"
    if weights:
        yield f"WEIGHT BY {weights}"
    yield from own.fit
    yield "FILTER OFF"
    if weights:
        yield "WEIGHT OFF"
