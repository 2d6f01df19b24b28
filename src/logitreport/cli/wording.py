"""A refusal or a finding in the command's terms: flags that can be pasted, or the lines of a plan."""

import argparse
import ast
import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..options import OPTIONS
from ..remedy import Remedy, Setting, example, worded

# As in "cannot be combined with kind='linear'". An argument in a user's formula follows a comma or a bracket instead.
_MENTION = re.compile(rf"(?<=[a-z] )({'|'.join(OPTIONS)})=('[\w-]+'|(?:0|[1-9]\d*)(?:\.\d+)?\b)")
_FUNCTIONS = {
    "model.update or logitreport": "logitreport",
    "with model.update": "with logitreport validate --update",
    "model.save(...) or logitreport": "logitreport",
    "to lr.fit": "to logitreport fit",
    "give lr.roc": "give Python's lr.roc",
    "use lr.roc": "use Python's lr.roc",
}


def in_command_terms(arguments: argparse.Namespace, text: str, remedies: Iterable[Remedy] = ()) -> str:
    """`run` has lines of its plan, but for an option whose flag was given, which would be laid over them."""
    settings = [*_mentioned(text), *remedies]

    def in_plan(remedy: Remedy) -> bool:
        return "plan" in arguments and isinstance(remedy, Setting) and not getattr(arguments, remedy.option, None)

    def say(remedy: Remedy) -> str:
        if not isinstance(remedy, Setting):
            return str(remedy)
        return (_line if in_plan(remedy) else _flags)(remedy.option, _with_dots(remedy.value))

    for own in filter(in_plan, settings):
        text = text.replace(f"pass {own}", f"give the plan {own}").replace(f"Pass {own}", f"Give the plan {own}")
    text = worded(text, settings, say)
    for python, command in _FUNCTIONS.items():
        text = text.replace(python, command)
    return text


def _mentioned(text: str) -> Iterator[Setting]:
    for match in _MENTION.finditer(text):
        if OPTIONS[match[1]].shape != "by name":
            yield example(match[1], ast.literal_eval(match[2]), match[0])


def _with_dots(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _with_dots(own) for key, own in value.items()}
    return list(map(_with_dots, value)) if isinstance(value, list) else "..." if value is ... else value


def _flags(option: str, value: Any) -> str:
    from ..present.flags import flag_words
    from ..present.shells import command_line

    if (words := flag_words(option, value)) is None:
        return f"{_line(option, value)} in a plan"
    return command_line(words) or (subprocess.list2cmdline if os.name == "nt" else shlex.join)(words)


def _line(option: str, value: Any) -> str:
    from ..storage.plan_writing import encode

    _version, _formula, _data, *lines = filter(None, map(str.strip, encode("", "", {option: value}).split("\n")))
    return f"{' '.join(lines[1:])} under {lines[0]}" if lines[0].startswith("[") else " ".join(lines)
