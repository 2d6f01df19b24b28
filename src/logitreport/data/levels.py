"""Which spellings are one category."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from ..errors import InputError, listed
from ..remedy import Advice, example
from .doubt import Doubt
from .names import folded

_ALLELE_PAIRS = re.compile(r"(?:([a-z])[/|]?\1)+", re.IGNORECASE)
_POWER = re.compile(r"(?<=\d)(?=[²³¹⁰-⁹])")
_SPACE = re.compile(r"(?<!\d) | (?!\d)")  # between digits it matters: "1 2" is not 12
_SHORT_CODE = re.compile(r"[a-z]{1,2}\d{1,2}|\d{1,2}[a-z]{1,2}", re.IGNORECASE)


def level_key(label: str) -> str:
    key = _SPACE.sub("", folded(_POWER.sub("^", label)))
    return key[:-1] if key.endswith(".") and key[:-1].isalpha() else key


def merged(labels: Sequence[str], counts: Sequence[float]) -> list[str]:
    """For each label, the commonest spelling of those that differ from it only by spaces, case or a full stop."""
    groups: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    keys = [level_key(label) for label in labels]
    for key, label, count in zip(keys, labels, counts, strict=True):
        groups[key][label] += count
    only_alleles = all(map(_ALLELE_PAIRS.fullmatch, groups)) or (len(groups) == 1 and len(keys[0]) == 1)
    apart = {key for key, group in groups.items() if only_alleles or any(map(_is_heterozygote, group))}
    commonest = {key: min(group, key=lambda label: (-group[label], label)) for key, group in groups.items()}
    return [label if key in apart else commonest[key] for key, label in zip(keys, labels, strict=True)]


def joined_spellings(name: str, joined: Mapping[str, str]) -> Doubt:
    variants = sorted(f"'{text}' as '{to}'" for text, to in joined.items())
    return Doubt(
        code="spellings-joined",
        variables=(name,),
        message=f"Spellings of {name} were joined: {listed(variants)}.",
        advice="If they are different categories, list each in the option levels.",
    )


def check_letter_case(name: str, labels: Sequence[str], spelled: Sequence[str], counts: Sequence[float]) -> None:
    """In a short code, letter case may carry meaning: M1 is a permanent molar and m1 a primary one."""
    totals: dict[str, float] = defaultdict(float)
    for to, count in zip(spelled, counts, strict=True):
        totals[to] += count
    for label, to, count in zip(labels, spelled, counts, strict=True):
        if (
            label != to
            and label.lower() == to.lower()
            and _SHORT_CODE.fullmatch(to)
            and count > max(totals[to] / 10, 2)
        ):
            apart = example("levels", {name: [to, label, ...]}, f"levels={{{name!r}: [{to!r}, {label!r}, ...]}}")
            spelt = f"levels={{{name!r}: {{{to!r}: {to!r}, {label!r}: {to!r}, ...}}}}"
            joined = example("levels", {name: {to: to, label: to}}, spelt)
            raise InputError(
                Advice(
                    f"The column '{name}' has both '{to}' and '{label}', which may or may not be one category. List "
                    "all its values in the option 'levels'. To keep them apart, write ",
                    apart,
                    "; to join them, ",
                    joined,
                    ".",
                )
            )


def _is_heterozygote(label: str) -> bool:
    return not label.isupper() and not label.islower() and bool(_ALLELE_PAIRS.fullmatch(label))


def alphabetical(label: str) -> tuple[str, str]:
    return label.casefold(), label
