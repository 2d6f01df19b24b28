"""Which spellings are one category."""

import re
from collections import defaultdict
from collections.abc import Sequence

from .names import folded

_ALLELE_PAIRS = re.compile(r"(?:([a-z])[/|]?\1)+", re.IGNORECASE)


def level_key(label: str) -> str:
    key = folded(label).replace(" ", "")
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


def _is_heterozygote(label: str) -> bool:
    return not label.isupper() and not label.islower() and bool(_ALLELE_PAIRS.fullmatch(label))


def alphabetical(label: str) -> tuple[str, str]:
    return label.casefold(), label
