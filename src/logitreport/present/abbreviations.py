"""Each abbreviation is spelt out once: where a text first uses it, and in the list at the report's end."""

import re
from collections.abc import Iterable

MEANINGS = {
    "AIC": "Akaike's information criterion",
    "AUC": "area under the receiver operating characteristic curve",
    "BIC": "Bayesian information criterion",
    "CI": "confidence interval",
    "df": "degrees of freedom",
    "IQR": "interquartile range",
    "OR": "odds ratio",
    "PR": "prevalence ratio",
    "RERI": "relative excess risk due to interaction",
    "ROC": "receiver operating characteristic",
    "RR": "risk ratio",
    "SD": "standard deviation",
    "SE": "standard error",
    "SMD": "standardized mean difference",
    "VIF": "variance inflation factor",
}
# Each with what stands before it in our own sentences, so that a user's label is left alone.
_IN_SENTENCES = {
    "AIC": "lowered ",
    "AUC": "[Tt]he ",
    "CI": r"(?:%|Wald|likelihood|design-based) ",
    "df": r"\d ",
    "RERI": "[Tt]he ",
    "SD": "(?:per|residual|mean and|the(?= SD of the intercepts)) ",
}


def spelt_out(paragraphs: Iterable[str]) -> list[str]:
    """The first use has the meaning, and the abbreviation too if it comes again."""
    text = "\n".join(paragraphs)
    for short, before in _IN_SENTENCES.items():
        uses = list(re.finditer(rf"{before}({short}(s?))\b", text))
        if uses:
            start, end = uses[0].span(1)
            within = text.count("(", 0, start) > text.count(")", 0, start)
            again = "" if len(uses) == 1 else f" [{uses[0][1]}]" if within else f" ({uses[0][1]})"
            text = f"{text[:start]}{MEANINGS[short]}{uses[0][2]}{again}{text[end:]}"
    return text.split("\n") if text else []


def listed_in(text: str) -> str:
    return "; ".join(f"{short}, {long}" for short, long in MEANINGS.items() if re.search(rf"\b{short}s?\b", text))
