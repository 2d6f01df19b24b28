"""A refusal or a finding in the page's own terms, with the controls that it names and the remedies to click."""

import ast
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from ..data.names import cleaned
from ..errors import InputError, listed
from ..options import OPTIONS
from ..remedy import Remedy, Rewrite, Setting, worded
from .controls import CHOICES, TITLES
from .wire import sent

_NAME = "|".join(sorted(TITLES, key=len, reverse=True))
_TEXT = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_VALUE = (
    rf"""{_TEXT}|\{{(?:{_TEXT}|\{{(?:{_TEXT}|[^{{}}'"])*\}}|[^{{}}'"])*\}}|\[(?:{_TEXT}|[^\]'"])*\]|-?\d+(?:\.\d+)?"""
)
_SETTING = re.compile(rf"(?:\b[Tt]he option )?(?<![\w'=])({_NAME})=({_VALUE})")
_OPTION = re.compile(rf"\b(?:[Tt]he |an? )?options? '?({_NAME})\b'?")
_PASSED = re.compile(rf"\b([Pp]ass|[Gg]ive|[Uu]se) ({_NAME})(?=[.,;]| (?:with|to|for|as|if|and)\b)")
_BARE = re.compile(rf"(?<=\s)'({_NAME})'|(?<![\w'])((?=[a-z]+_)(?:{_NAME}))(?![\w'])")
_FORMS = {"categories": "categories", "curve": "a curve", "number": "a number"}
_TERM = r"(`[^`]+`|[^()\s,]+)"


def _verb(old: str, new: str, rest: str, then: str) -> list[tuple[str, str]]:
    """Replace a verb, in the middle of a sentence or at its start."""
    return [(rf"\b(?:{verbs}) {rest}", f"{own} {then}") for verbs, own in ((old, new), (_capitals(old), new.title()))]


def _capitals(verbs: str) -> str:
    return "|".join(verb.capitalize() for verb in verbs.split("|"))


_TITLE = "“[^”]+”(?: of '[^']+')?"
# The page's way to do what a message says of a formula, and the grammar around a setting.
_PHRASES = (
    *_verb("pass|use|write|give|add", "set", rf"({_TITLE}) set to", r"\1 to"),
    *_verb("write|use|try|pass", "enter", r"('[^']+') entered as", r"\1 as"),
    *_verb("leave out", "change", rf"({_TITLE}) set to", r"\1 from"),
    *_verb("pass", "choose", "(both)", r"\1"),
    *_verb("pass", "use", "(“)", r"\1"),
    *_verb("pass", "give", "(its|the|one)", r"\1"),
    (r"(“[^”]+”)([^“.]*?), (?:such as|as in) \1(?: of '[^']+')? set to", r"\1\2, such as"),
    (r"(?<=[Ss]et )(“[^”]+”)( to [^.]*? or) \1 set to", r"\1\2 to"),
    (r"(?<=a curve): ('[^']+') entered as a curve\.?", r" for \1, under “Enters as”."),
    (r"(as (?:categories|a curve|a number)) in the formula", r"\1"),
    (r" \(with a dot, write .*?\)(?=, or)", ""),
    (r"(?<=eave it out) of the formula", " of the model"),
    (
        r"model\.update(?: or logitreport validate --update)?",
        "“Recalibrate”, under “Validate a saved or published model”",
    ),
    (r"Save its model first: logitreport run .*", "Open it, run it and save its model first."),
    (r"Make one with model\.save\(.*", "Run a model, and save it with the link above its report."),
    (r", or (?:give|use) lr\.roc [^.]*", ""),
    (r"(?<=Leave out )criterion", "“" + TITLES["criterion"] + "”"),
    (r"Leave it out of the option", "Untick it there"),
    (r"write the event as a condition, such as I\(.*?\) ~ \.\.\.", "tick “Split into two”."),
    (r"write I\(.*? > \.\.\.\)", "tick “Split into two”"),
    (r"write it in the formula with C\(\), cut\(\) or quantiles\(\)", "choose groups under “Enters as”"),
    (r"(?<=into groups), as in I\(.*\)", ""),
    (r"(?<=the counts as )weights", "“Counts”"),
    (r"(?<=without )trials", "“Totals”"),
    (r"; it was given \{.*: (.*)\}\.$", r"; it was given \1."),
)


def _shown(option: str, value: Any) -> str:
    if isinstance(value, Mapping):
        return listed(f"{cleaned(key)} as {cleaned(own)}" for key, own in value.items())
    if isinstance(value, list | tuple):
        return listed(_shown(option, own) for own in value)
    if value is ... or value is None:
        return "…" if value is ... else "nothing"
    choice = CHOICES.get(option, {}).get(str(value))
    return f"“{choice}”" if choice else f"'{value}'" if isinstance(value, str) else cleaned(value)


def _say(remedy: Remedy) -> str:
    if isinstance(remedy, Rewrite):
        return f"'{remedy.column}' entered as {_FORMS.get(remedy.form, remedy.form)}"
    title = f"“{TITLES.get(remedy.option, remedy.option)}”"
    if isinstance(remedy.value, Mapping):
        return " and ".join(f"{title} of '{key}' set to {_shown('', own)}" for key, own in remedy.value.items())
    return f"{title} set to {_shown(remedy.option, remedy.value)}"


def _setting(match: re.Match[str]) -> str:
    """A setting that a message only mentions, as in "cannot be combined with kind='linear'"."""
    try:
        return _say(Setting(match[1], ast.literal_eval(match[2])))
    except (ValueError, SyntaxError, TypeError):
        return f"“{TITLES[match[1]]}”"


def in_page_terms(text: str, remedies: Iterable[Remedy] = (), columns: Collection[str] = ()) -> str:
    """A column may be named like an option, and then keeps its name."""
    text = re.sub(rf"\b[Tt]he option (?=(?:{_NAME})=)", "", text)
    text = _SETTING.sub(_setting, worded(text, [own for own in remedies if str(own) not in columns], _say))
    text = re.sub(rf"(?<=write )C\({_TERM}\)", lambda match: f"'{match[1].strip('`')}' entered as categories", text)
    text = _OPTION.sub(lambda match: f"“{TITLES[match[1]]}”", text)
    text = _PASSED.sub(lambda match: f"{match[1]} “{TITLES[match[2]]}”", text)
    text = _BARE.sub(lambda match: match[0] if (name := match[1] or match[2]) in columns else f"“{TITLES[name]}”", text)
    for pattern, replacement in _PHRASES:
        text = re.sub(pattern, replacement, text)
    return text


def _label(remedy: Remedy) -> str:
    if isinstance(remedy, Rewrite):
        return f"Enter {remedy.column} as {_FORMS.get(remedy.form, remedy.form)}"
    if remedy.option in ("missing", "valid"):
        meaning = "missing" if remedy.option == "missing" else "real"
        return "; ".join(f"Treat {_shown('', own)} in {key} as {meaning}" for key, own in remedy.value.items())
    return "Set " + re.sub("[“”]", "", _say(remedy), count=2).replace(" set to ", " to ")


def _button(remedy: Remedy) -> dict[str, Any]:
    if isinstance(remedy, Rewrite):
        return {"label": _label(remedy), "column": remedy.column, "term": remedy.term}
    return {"label": _label(remedy), "option": remedy.option, "value": sent(remedy.option, remedy.value)}


def advice(text: str, remedies: Collection[Remedy], columns: Collection[str]) -> dict[str, Any]:
    """`controls` are the options that it names and `columns` the columns, each in the order of the text."""
    said = in_page_terms(text, remedies, columns)
    ready = [own for own in remedies if isinstance(own, Rewrite) or (not own.example and own.option in TITLES)]
    places = {name: said.find(f"“{title}”") for name, title in TITLES.items()}
    named = {name: said.find(f"'{name}'") for name in columns}
    return {
        "message": said,
        "remedies": list(map(_button, ready)),
        "controls": sorted((name for name, at in places.items() if at >= 0), key=places.__getitem__),
        "columns": sorted((name for name, at in named.items() if at >= 0), key=named.__getitem__),
    }


def refusal(error: InputError, given: Collection[str] = (), columns: Collection[str] = ()) -> dict[str, Any]:
    """`option` is the control at fault: the error's own, or else the first named that is set or is a column's."""
    own = advice(str(error), error.remedies, columns)
    named = (name for name in own["controls"] if name in given or (OPTIONS[name].shape == "by name" and own["columns"]))
    return own | {"option": error.option or next(named, None)}
