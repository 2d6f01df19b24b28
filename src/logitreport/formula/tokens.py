"""Rewrite a formula so that patsy sees only names that we chose.

    low ~ `Weight (lb)` + I(age^2 > 400 & race == "white")    becomes    v0 ~ v1 + I(v2 ** 2 > 400 and v3 == s0)

Columns of any name then work, none can shadow a function, and nothing outside the allow-list survives.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from ..data.names import cleaned, find, matches
from ..data.terms import NAME, quoted
from ..errors import InputError, clipped, suggestion
from ..remedy import Advice, example

MAX_LENGTH = 20_000
MAX_DEPTH = 20

FUNCTIONS = {
    **{name: name for name in "I C Treatment relevel offset cut quantiles center standardize scale ifelse c".split()},
    **{name: name for name in "log log2 log10 log1p exp sqrt abs floor ceil round sin cos square pmin pmax".split()},
    **{name: name for name in "rcs ns bs cr poly mean median sd min max numeric".split()},
    **dict.fromkeys(["factor", "as.factor"], "C"),
    **dict.fromkeys(["is.na", "is_missing"], "is_missing"),
    "ceiling": "ceil",
    "where": "ifelse",
    "minimum": "pmin",
    "maximum": "pmax",
    "std": "sd",
    "ln": "log",
    "as.numeric": "numeric",
    "absolute": "abs",
    "power": "power",
}
_ADVICE = {
    "cbind": Advice(
        "For events out of a total, write the events as the outcome and pass ", example("trials", "total"), "."
    ),
    "strata": Advice("For matched sets, pass ", example("strata", "column"), "."),
    "cluster": Advice("For clustered rows, pass ", example("cluster", "column"), "."),
}
_CODINGS = "Sum Poly Helmert Diff contr.sum contr.poly contr.helmert contr.SAS contr.sdif".split()
_CONSTANTS = {"TRUE": "True", "FALSE": "False", "True": "True", "False": "False", "T": "True", "F": "False"}
_CONSTANTS |= {"Inf": "1e999", "inf": "1e999", "np.inf": "1e999", "Treatment": "Treatment()"}
_CONSTANTS |= {word: word for word in ("and", "or", "not", "in")}
_SIGNS = {"^": "**", "&": "and", "&&": "and", "|": "or", "||": "or", "!": "not", "%in%": "in", "−": "-", "–": "-"}
_SIGNS |= {"≥": ">=", "≤": "<=", "∼": "~", "˜": "~", "～": "~", "×": "*"}
_OPERAND = r"[vs]?\d[\d.e+-]*"
TOKEN = re.compile(
    rf"""\s*(?:`(?P<quoted>[^`]+)`
    |Q\(\s*(?P<mark>['"])(?P<q>.+?)(?P=mark)\s*\)
    |(?P<text>"[^"]*"|'[^']*'|“[^”]*”|‘[^’]*’)
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)(?!{NAME})
    |(?P<name>{NAME})
    |(?P<sign>\*\*|[<>=!]=|&&|\|\||%in%|[~∼˜～+\-−–*×/:^()\[\],<>≤≥=!&|]))""",
    re.VERBOSE | re.DOTALL,
)


@dataclass
class Vocabulary:
    """The columns (`v0`, ...) and quoted texts (`s0`, ...) of a formula. A column is named as the formula spells it."""

    available: Sequence[str]
    columns: dict[int, str] = field(default_factory=dict)  # by place in the data
    texts: list[str] = field(default_factory=list)

    def column(self, name: str) -> str:
        place = find(name, self.available)
        self.columns.setdefault(place, cleaned(name))
        return f"v{place}"

    def text(self, text: str) -> str:
        if text not in self.texts:
            self.texts.append(text)
        return f"s{self.texts.index(text)}"

    def restored(self, code: str) -> str:
        """Rewritten code in the user's own names."""

        def original(match: re.Match[str]) -> str:
            if not match[1]:  # the mark of a keyword
                return ""
            number = int(match[2])
            return repr(self.texts[number]) if match[1] == "s" else quoted(self.columns[number])

        return (
            re.sub(r"\bk_|\b([vs])(\d+)\b", original, code.replace("1e309", "Inf"))
            .replace(" ** ", "^")
            .replace("is_missing(", "is.na(")
        )


def tight(term: str) -> str:
    """A term without the differences of spelling that an option naming it may have."""
    return re.sub(r"\s|\bnp\.", "", term).replace("**", "^").replace('"', "'")


def names_in(term: str) -> list[str]:
    """The columns that a term mentions, where there is no data to look them up in."""
    names = []
    for token in TOKEN.finditer(term):
        name = token["quoted"] or token["q"]
        if token["name"] not in (None, *_CONSTANTS) and not re.match(r"\s*(\(|=(?!=))", term[token.end() :]):
            name = token["name"]
        names += [cleaned(name)] if name else []
    return names


def rewrite(formula: str, vocabulary: Vocabulary, not_in_dot: Collection[int] = ()) -> str:
    if len(formula) > MAX_LENGTH:
        raise InputError(f"The formula has {len(formula):,} characters; the limit is {MAX_LENGTH:,}. Try a dot: y ~ .")
    formula, at, depth, calls = formula.strip(), 0, 0, [False]
    words: list[str] = []
    while at < len(formula):
        token = TOKEN.match(formula, at)
        if not token:
            rest = formula[at:].strip()
            raise InputError(
                f"The formula cannot have '{rest[0]}', at \"{clipped(rest, 30)}\". Close any quote, and put "
                "backticks around a name with signs or spaces: `Weight (lb)`."
            )
        at, inside = token.end(), calls[-1]
        if token["name"]:
            word = _name(token["name"], formula[token.start("name") :], vocabulary, inside)
            if word == ".":
                word = _dot(vocabulary, {*not_in_dot, *_outcome_places(words)})
        elif token["sign"]:
            word = _SIGNS.get(token["sign"], token["sign"])
            if word == "or" and not inside and "~" in words:
                raise _random_effect(formula[at:])
        elif token["text"]:
            word = vocabulary.text(token["text"][1:-1])
        else:
            word = _number(token["number"]) if token["number"] else vocabulary.column(token["quoted"] or token["q"])
        if word in "([":
            depth += 1
            calls.append(inside or (bool(words) and words[-1] in FUNCTIONS))
        elif word in ")]":
            depth -= 1
            calls = calls[:-1] or [False]
        if depth > MAX_DEPTH:
            raise InputError(f"The formula nests brackets more than {MAX_DEPTH} deep. Compute that part as a column.")
        if depth < 0:
            break
        if words and re.fullmatch(rf"{_OPERAND}|[)\]]", words[-1]) and (re.match(_OPERAND, word) or word in FUNCTIONS):
            raise InputError(
                f'The formula lacks a + or other sign before "{clipped(formula[token.start() :].strip(), 30)}".'
            )
        words.append(word)
    if depth:
        raise InputError(f"The brackets in the formula do not pair up: {clipped(formula, 200)}")
    return " ".join(words)


def _random_effect(rest: str) -> InputError:
    group = re.split(r"[)/:+]", rest)[0].strip(" `")
    return InputError(
        f"In a formula, | writes a random effect. A random intercept goes in brackets, as in (1 | {clipped(group)}). "
        "If you meant 'or', put the condition inside I()."
    )


def _number(text: str) -> str:
    return str(int(text)) if text.isdecimal() and len(text) < 16 else repr(float(text)).replace("inf", "1e999")


def _outcome_places(words: list[str]) -> list[int]:
    if "~" not in words:
        raise InputError("A dot stands for all other columns, so it belongs after the ~, as in y ~ .")
    return [int(word[1:]) for word in words[: words.index("~")] if re.fullmatch(r"v\d+", word)]


def _dot(vocabulary: Vocabulary, taken: set[int]) -> str:
    names = [vocabulary.column(name) for place, name in enumerate(vocabulary.available) if name and place not in taken]
    if not names:
        raise InputError("The dot in the formula stands for the other columns, and the data has none.")
    # patsy recurses once for each +, so long sums are bracketed in groups.
    return "(" + " + ".join("(" + " + ".join(names[i : i + 25]) + ")" for i in range(0, len(names), 25)) + ")"


def _name(name: str, rest: str, vocabulary: Vocabulary, inside: bool) -> str:
    after = rest[len(name) :].lstrip()
    for longer in vocabulary.available:
        if len(longer) > len(name) and rest.startswith(longer) and not re.match(NAME, rest[len(longer) :]):
            raise InputError(f"Put backticks around the column's name in the formula: {quoted(longer)}.")
    if name in _CODINGS and not matches(name, vocabulary.available):
        raise InputError(
            f"The contrast coding {name} is not offered: levels are always compared with a reference level. Leave it "
            "out, and choose that level with the option 'reference'."
        )
    if after.startswith("("):
        return _function(name, vocabulary)
    if inside and re.match("=(?!=)", after):
        return "k_" + re.sub("[^A-Za-z]", "_", name)
    if name == "." or (name in _CONSTANTS and name not in vocabulary.available):
        return _CONSTANTS.get(name, name)
    return vocabulary.column(name)


def _function(name: str, vocabulary: Vocabulary) -> str:
    bare = re.sub(r"^(np|numpy|math|pd)\.", "", name)
    owner, _, method = name.rpartition(".")
    if bare in FUNCTIONS:
        return FUNCTIONS[bare]
    if name in ("and", "or", "not", "in"):
        return name
    if method in ("mean", "median", "std", "min", "max") and matches(owner, vocabulary.available):
        return f"{vocabulary.column(owner)}.{FUNCTIONS[method]}"
    advice = _ADVICE.get(name) or suggestion(
        bare, [name for name in FUNCTIONS if name not in ("c", "is_missing")], "functions allowed"
    )
    raise InputError(Advice(f"A formula cannot call '{clipped(name)}'. ", advice))


def without_backticks(formula: str) -> str:
    """The same formula with Q('a b') for `a b`, which no quoting keeps safe in every shell."""

    def spelt(token: re.Match[str]) -> str:
        name = token["quoted"]
        return token[0].replace(f"`{name}`", f"Q('{name}')") if name and "'" not in name else token[0]

    return TOKEN.sub(spelt, formula)
