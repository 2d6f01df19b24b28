"""A reader of sentences, who knows only the printed words, the JSON, the options and the data.

A pattern is a sentence with gaps: # is a number, ~ is some words, _ is words with no bracket, … is all the rest, @
is any citation of tables and figures, and <a|b|> is a choice, which may hold gaps of its own. Its check is given the
reading and what filled each outermost gap. A sentence that fits no pattern is a fault.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from logitreport import document

from .printed import NUMBER, shows

_GAPS = {"#": f"(?:{NUMBER}%?|–)", "~": r"(?:(?!\. ).)+?", "_": r"[^()]+?", "…": ".+"}
_GAPS["@"] = r"(?: \((?:(?:, )?(?:Table|Figure) S?\d+(?: onwards)?)+\))?"


def compiled(template):
    parts, depth = [], 0
    for sign in re.findall(r"\\.|.", template):
        if sign in _GAPS:
            parts.append(_GAPS[sign] if depth else f"({_GAPS[sign]})")
        elif sign in "<|>":
            parts.append({"<": "(?:" if depth else "(", "|": "|", ">": ")"}[sign])
            depth += (sign == "<") - (sign == ">")
        else:
            parts.append(re.escape(sign[-1]))
    return "".join(parts)


def gaps(template, text):
    found = re.fullmatch(compiled(template), text)
    assert found, f"{text!r} is not of the form {template!r}"
    return found.groups()


@dataclass(frozen=True, eq=False)
class Pattern:
    """It may be said only `when` that is true, and then it must be said in each of the sections `where`.

    "fit:calibration" is the section "fit" of a report that has the part "calibration". Any other must not say it there.
    """

    template: str
    regex: re.Pattern
    check: Callable
    where: dict
    when: Callable


PATTERNS = []
OVERALL = []  # checks of a whole report, once it has been read


def says(template, where="", when=lambda r: True):
    def register(check):
        regex = re.compile(compiled(template) + r"(?<![\d,]\d(?=\.\d))(?: |$)")
        places = {section: set(parts or [section]) for section, *parts in (x.split(":") for x in where.split())}
        PATTERNS.append(Pattern(template, regex, check, places, when))
        PATTERNS.sort(key=lambda pattern: -len(re.sub(r"<.*?>", "", pattern.template)))  # the most exact first
        return check

    return register


def fixed(template, where="", when=lambda r: True):
    says(template, where, when)(lambda r, *words: None)


def overall(check):
    OVERALL.append(check)
    return check


def same(*pairs):
    """Each printed number is the number that follows it."""
    for text, number in zip(pairs[::2], pairs[1::2], strict=True):
        assert shows(text, number), f"{text} is not {number}"


def iff(words, truth):
    assert bool(words) == bool(truth), f"{words!r} was said, and its condition is {bool(truth)}"


def items(text, last="and"):
    return re.split(rf", (?![^()]*\))| {last} ", text)


def p_is(clause, p):
    sign, number = gaps(r"p <=|\<|\>> #", clause)
    same(sign.strip("=") + number, p)


def texts(block):
    match block:
        case document.Paragraph():
            return [block.text]
        case document.Callout():
            return [f"{block.text} {block.advice}"]
        case document.Figure():
            return [block.caption]
        case document.EquationBlock():
            return [f"Equation: {left} = {' '.join(right)}." for left, right in block.lines]
    return []


class Reader:
    """`told` holds what each section has stated, for the checks that nothing is left out."""

    def __init__(self, parts):
        self.shown = parts
        self.met, self.told, self.faults = defaultdict(list), defaultdict(list), []
        self.section = self.block = None

    def tell(self, *fact):
        self.told[self.section].append(fact)

    def facts(self, section, kind):
        return [fact[1] if len(fact) == 2 else fact[1:] for fact in self.told[section] if fact[0] == kind]

    def attempt(self, what, check, *words):
        try:
            check(self, *words)
        except (AssertionError, LookupError, ValueError, TypeError, AttributeError, StopIteration) as error:
            self.faults.append(f"{self.section}: {what} <- {check.__name__}: {error!r}")

    def read(self, text):
        if re.search(r"\b(nan|inf|None|NaN)\b", text):
            self.faults.append(f"{self.section}: {text} <- no number")
        if isinstance(self.block, document.Paragraph) and (label := re.search(r"\b[a-z]+ \(\w+\) > \d+", text)):
            self.faults.append(f"{self.section}: {label[0]} <- a label's unit in mid-sentence")
        while text:
            pattern, found = next(((p, m) for p in PATTERNS if (m := p.regex.match(text))), (None, None))
            if not found:
                sentence, _, text = text.partition(". ")
                self.faults.append(f"{self.section}: {sentence} <- not understood")
                continue
            self.met[self.section].append(pattern)
            if not pattern.when(self):
                self.faults.append(f"{self.section}: {found[0]} <- not true of this model")
            if not pattern.where.get(self.section, set()) <= self.shown:
                self.faults.append(f"{self.section}: {found[0]} <- not for this report")
            self.attempt(found[0], pattern.check, *found.groups())
            text = text[found.end() :]

    def read_sections(self, sections):
        for section in sections:
            self.section = section.key
            for self.block in section.blocks:
                for text in texts(self.block):
                    self.read(text)

    def miss(self, *sections):
        """Note each sentence that these sections must have and lack."""
        for pattern in PATTERNS:
            for section in set(pattern.where) & set(sections):
                if pattern.where[section] <= self.shown and pattern not in self.met[section] and pattern.when(self):
                    self.faults.append(f"{section}: {pattern.template} <- missing")


def largest(chosen, sizes):
    """The one chosen has the largest size, or ties for it."""
    assert math.isclose(sizes[chosen], max(sizes.values()), rel_tol=1e-4, abs_tol=1e-12), f"{chosen} in {sizes}"
