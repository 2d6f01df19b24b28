"""Random intercepts in a formula: `(1 | patient)`, and `(1 | patient/tooth)` for teeth within patients."""

import re
from collections.abc import Iterator

from ..data.terms import quoted
from ..errors import InputError, clipped
from ..remedy import Advice, example
from .tokens import TOKEN, names_in

_NESTED = "Random intercepts are fitted for one grouping, or for two of which one lies within the other"


def written(groups: tuple[str, ...]) -> str:
    return f"(1 | {'/'.join(map(quoted, groups))})"


def without_intercepts(formula: str) -> tuple[str, tuple[str, ...]]:
    """The rest of the formula, and the columns of the groups, outermost first."""
    terms = list(_terms(formula)) if isinstance(formula, str) and "|" in formula else []
    if not terms:
        return formula, ()
    groups = [
        _groups(formula[start + 1 : bar.start("sign")], formula[bar.end() : end - 1]) for start, bar, end in terms
    ]
    if len(groups) > 1:
        first, *others = dict.fromkeys(name for own in groups for name in own)
        nested = f"If each {others[0]} lies within one {first}, write {written((first, others[0]))}. " if others else ""
        raise InputError(
            f"The formula has {len(groups)} random terms, and crossed random effects are not fitted. {nested}"
            f"Otherwise keep {written((first,))}, and enter any other grouping as a predictor with C()."
        )
    start, _, end = terms[0]
    before, after = formula[:start].rstrip(), formula[end:].lstrip()
    if not before.endswith(("+", "~", "∼", "˜", "～")) or after[:1] not in ("", "+", "-"):
        raise InputError(f"Join the random intercept to the other terms with +, as in y ~ x + {written(groups[0])}.")
    if before.endswith("+"):
        return f"{before[:-1]} {after}", groups[0]
    return f"{before} {after[1:] if after.startswith('+') else f'1 {after}'}", groups[0]


def _terms(formula: str) -> Iterator[tuple[int, re.Match[str], int]]:
    """Where each bracket that holds a bar starts, its bar, and where it ends. Within a call, a bar means "or"."""
    opened: list[tuple[int, bool, re.Match[str] | None]] = []
    previous = None
    for token in TOKEN.finditer(formula):
        if token["sign"] == "(":
            call = bool(previous and previous["name"]) or bool(opened and opened[-1][1])
            opened.append((token.start("sign"), call, None))
        elif token["sign"] in ("|", "||") and opened and not opened[-1][1]:
            opened[-1] = (opened[-1][0], False, token)
        elif token["sign"] == ")" and opened:
            start, _, bar = opened.pop()
            if bar and re.search("[~∼˜～]", formula[:start]):
                yield start, bar, token.end()
        previous = token


def _groups(left: str, right: str) -> tuple[str, ...]:
    names, signs = tuple(names_in(right)), [token["sign"] for token in TOKEN.finditer(right) if token["sign"]]
    if not names or len(names) != len(signs) + 1 or {*signs} - {"/", ":"} or len({*names}) < len(names):
        raise InputError(
            "A random intercept names its columns, as in (1 | patient) or (1 | patient/tooth), not "
            f'"{clipped(right)}". Put backticks around a name with spaces. '
            "If you meant 'or', put the condition inside I()."
        )
    if left.strip() != "1":
        raise InputError(
            Advice(
                f"The term ({clipped(left.strip())} | {clipped(right.strip())}) has a random slope, and only random "
                f"intercepts are fitted. The nearest model has {written(names[:2])}; or leave the term out and pass ",
                example("cluster", names[0]),
                ", whose errors allow for slopes that vary. If you meant 'or', put the condition inside I().",
            )
        )
    if len(names) > 2 or ":" in signs:
        raise InputError(f"{_NESTED}. The nearest model has {written(names[:2])}.")
    return names
