"""The model in Stata."""

import re
from collections.abc import Iterator

from ...errors import NotApplicable
from ...models.fit import Fit
from ...options import Options
from .lines import pieces, wrapped
from .names import Naming
from .script import Language, Script, check_unpooled


def _text(text: str) -> str:
    if re.search(r'["$`\n\r]', text):
        raise NotApplicable("a level's name has a quote, dollar sign or line break, which Stata would not take as text")
    parts = [f'"{piece}"' for piece in pieces(text)]
    return parts[0] if len(parts) == 1 else f"({' + '.join(parts)})"


_RESERVED = r"byte|double|float|if|in|int|long|str\d+|strL|using|with|_(all|b|coef|cons|n|N|pi|pred|rc|se|skip)"
STATA = Language(
    operations={"ceil": "ceil({})", "if": "cond({}, {}, {})", "undefined": ".", "float": "float({})"},
    columns=Naming(legal=r"[A-Za-z_]\w*", reserved=_RESERVED, size=len, longest=32).names,
    text=_text,
    trimmed="strtrim({})",
    upper="strupper({})",
    present="!missing({})",
)


def program(fit: Fit, options: Options) -> str:
    check_unpooled(fit, "its mi estimate needs the imputations to be declared first, with mi import")
    statements = _statements(Script(fit, options, STATA))
    return "\n".join(wrapped(each, "\n* " if each.startswith("*") else " ///\n  ") for each in statements)


def _statements(script: Script) -> Iterator[str]:
    fit, group = script.fit, script.defined.group
    own = fit.method.stata(script.defined)
    yield "* Run this from a do-file"
    if "separator" in fit.sample.account.settings:
        yield "* Give import delimited the options asdouble and case(preserve)"
    yield from script.preface
    yield f"generate byte m_use = {' & '.join(script.conditions) or '1'}"
    yield from (f"generate double {name} = {code} if m_use" for name, code in script.definitions.items())
    if group:
        yield f"egen long m_group = group({group})"
    if script.defined.inner:
        yield f"egen long m_inner = group({group} {script.defined.inner})"
    yield from (*own.setup, *own.fit)
