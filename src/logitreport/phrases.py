"""English that reads well with any column's name, and better with a label. Findings and the report both use it."""

import re
from collections.abc import Iterable

from .data.units import split_unit
from .formula.blueprint import Predictor

_PROPER = re.compile(
    r"(Apgar|Charlson|Elixhauser|Glasgow|Gleason|Karnofsky|Breslow|Bishop|Barthel|Rankin|Framingham|Mallampati|Angle|Little"
    r"|Parkinson|Alzheimer|Crohn|Hodgkin|Down|Barrett|Graves|Hamilton|Beck|Child|Caesarean|Doppler|Gram|Helicobacter"
    r"|Streptococcus|Candida|Mediterranean|Hispanic|African|Asian|European|Black|White|Medicaid|Medicare)\b"
)
# A name with no label is a word for something that people have only if it is one of these, or ends as they do.
_CONDITION = re.compile(
    r"death|mortality|relapse|survival|response|stroke|sepsis|cancer|caries|diabetes|asthma|obesity|pain|fever|toxicity"
    r"|recovery|disease|injury|surgery|chemotherapy|pregnancy|smoking|bleeding|healing|failure|fracture|success"
    r"|[a-z]{3,}(itis|osis|a?emia|pathy|ssion|nsion|ection|cation|rrence)",
    re.IGNORECASE,
)
# A label is such a word unless it is a question, a comparison, a verb, a kind of person or the name of a slot.
_NO_CONDITION = re.compile(
    r".*[?:=<>≤≥≠_].*|(has|had|have|is|was|did|does|do|ever|never|any|no|not|born|on|in|with|\w+[^e]ed)\b.*"
    r"|(.* )?(\w*[^e]ed|smoker|user|drinker|carrier|responder|survivor|fe?male|man|woman|sex|gender|dead|alive|positive"
    r"|negative|obese|\w+ic|present|pregnant|case|control|status|group|arm|type|class|code|flag|result|outcome|event)",
    re.IGNORECASE,
)
_ABSENT, _PRESENT = ("no", "n", "0", "false", "absent"), ("yes", "y", "1", "true", "present")
_RELATIONS = {
    "=": ("not ", ""),
    "≠": ("", "not "),
    ">": ("at most ", "above "),
    "≥": ("below ", "at least "),
    "<": ("at least ", "below "),
    "≤": ("above ", "at most "),
}
_SIGNS = {"==": "=", "!=": "≠", ">=": "≥", "<=": "≤"}
_PLURALS = {"person": "people", "woman": "women", "man": "men", "child": "children", "tooth": "teeth", "foot": "feet"}
_PLURALS |= {"mouse": "mice", "fetus": "fetuses", "sinus": "sinuses", "sheep": "sheep", "vertebra": "vertebrae"}
_PLURALS |= {f"{stem}is": f"{stem}es" for stem in ("prosthes", "metastas", "diagnos", "anastomos", "stenos")}


def joined(words: Iterable[str], last: str = "and", most: int = 15) -> str:
    words = list(words)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} others"]
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} {last} {words[-1]}" if words else ""


def opening(text: str) -> str:
    """With a capital, unless the first word has one inside, as pH does."""
    return text[0].upper() + text[1:] if text.split()[0].islower() and text[0].isascii() else text


def noun(label: str) -> str:
    """A label within a sentence: without its unit, and without a capital that only marked its start."""
    if parts := re.fullmatch(r"([^=≠<>≤≥]+) ([<>≤≥]) (−?[\d.,]+)", label):
        value = with_singular_unit(parts[3], split_unit(parts[1])[1])
        return f"{noun(parts[1])} {_RELATIONS[parts[2]][True]}{value}"
    name = split_unit(label)[0]
    name = name.rstrip("?: ") or name  # of a questionnaire's heading, which would end the sentence
    ordinary = (
        re.match(r"[A-Z][a-z][a-z'’-]*( |$)", name) and not _PROPER.match(name) and not re.search(r" [A-Z][a-z]", name)
    )
    return name[0].lower() + name[1:] if ordinary else name


def with_article(phrase: str) -> str:
    return f"{'an' if phrase[0] in 'aeiou' else 'a'} {phrase}"


def number_forms(word: str) -> tuple[str, str]:
    """The singular and the plural of a noun that was given in either."""
    *before, last = word.split()
    pair = next(((one, many) for one, many in _PLURALS.items() if last in (one, many)), None)
    if pair is None and re.search(r"[^s]s$", last):
        pair = re.sub(r"ies$", "y", last) if last.endswith("ies") else re.sub(r"(?<=ss|ch|sh)es$|s$", "", last), last
    if pair is None:
        pair = last, re.sub(r"(?<=[^aeiou])y$", "ie", last) + ("es" if last.endswith(("ss", "ch", "sh")) else "s")
    return " ".join([*before, pair[0]]), " ".join([*before, pair[1]])


def names_a_condition(label: str, name: str) -> bool:
    """Whether "odds of ...", "with ..." and "... occurred" make sense of it."""
    text = split_unit(label)[0]
    if _CONDITION.fullmatch(text):
        return True
    return (label != name or " " in text) and not _NO_CONDITION.fullmatch(text)


def level_text(level: str) -> str:
    """With its signs as they are printed."""
    return re.sub(r"[<>]=", lambda sign: _SIGNS[sign[0]], level)


def level_word(level: str) -> str:
    """Within a sentence, a level that could be read as part of the sentence is quoted."""
    bare = level.casefold() in (*_ABSENT, *_PRESENT, "none", "other", "never", "any", "not", "both", "unknown")
    return f"“{level}”" if (bare or len(level) == 1) and not level.isdigit() else level_text(level)


def category(level: str) -> str:
    """One of an outcome's several categories. All are quoted, so that none is read as part of the sentence."""
    return f"“{level_text(level)}”"


def relation(name: str, sign: str, value: str, verb: str, holds: bool = True) -> str:
    """age was at least 18."""
    return f"{name} {verb} {_RELATIONS[_SIGNS.get(sign, sign)][holds]}{value}"


def compared_in(predictor: Predictor) -> tuple[str, str, str] | None:
    """The name, sign and value of a predictor that is one comparison, as I(age > 65) is."""
    parts = re.fullmatch(r"([^=≠<>≤≥]+) ([=≠<>≤≥]) ([^=≠<>≤≥]+)", predictor.label)
    if not parts or [level.label for level in predictor.levels] != ["no", "yes"]:
        return None
    unit = split_unit(parts[1])[1]
    return noun(parts[1]), parts[2], with_singular_unit(parts[3], unit) if unit else level_word(parts[3])


def with_singular_unit(number: str, unit: str) -> str:
    """3 months, 1 month, 20%."""
    if number == "1":
        unit = re.sub(r"\b(year|month|week|day|hour|minute|unit|point|pound|gram|degree)s\b", r"\1", unit)
    return number + (unit if unit in ("", "%") else f" {unit}")


def level_with_unit(predictor: Predictor, level: str) -> str:
    """A level within a sentence. A number or a band of numbers has its unit: > 45 to 55 years."""
    numeric = re.fullmatch(r"[^a-zA-Z]*( to [^a-zA-Z]*)?\d\]?", level)
    return with_singular_unit(level_word(level), split_unit(predictor.label)[1] if numeric else "")


def is_presence(predictor: Predictor) -> bool:
    """Whether its two levels are having something and not having it."""
    labels = sorted((level.label.casefold() for level in predictor.levels), key=_PRESENT.__contains__)
    binary = len(labels) == 2 and labels[0] in _ABSENT and labels[1] in _PRESENT
    return binary and names_a_condition(predictor.label, predictor.name)


def is_yes(level: str) -> bool:
    return level.casefold() in _PRESENT


def state(predictor: Predictor, value: str, verb: str = "was") -> str:
    """race was white; time was 1 month; age was above 65. `value` is a level, or a number as it is printed."""
    if comparison := compared_in(predictor):
        return relation(*comparison, verb, holds=is_yes(value))
    if re.search("[=≠<>≤≥]", predictor.label):
        return f"“{predictor.label}” {verb} {'true' if is_yes(value) else 'false'}"
    return f"{noun(predictor.label)} {verb} {level_with_unit(predictor, value)}"


def circumstance(values: Iterable[tuple[Predictor, str]], verb: str = "was") -> str:
    """with smoking, when race was white and age was 30 years."""
    values = list(values)
    having = [f"{'with' if is_yes(x) else 'without'} {noun(p.label)}" for p, x in values if is_presence(p)]
    states = [state(p, x, verb) for p, x in values if not is_presence(p)]
    return ", ".join(filter(None, [joined(having, most=25), f"when {joined(states, most=25)}" if states else ""]))
