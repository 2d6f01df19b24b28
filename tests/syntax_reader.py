"""Runs the data steps of the printed programs, with each language's functions as its manual defines them."""

import math
import re
import subprocess

import numpy as np
import pandas as pd
import pytest

import logitreport as lr
from logitreport.document import Heading

TEXT = {"R": r'"(?:\\.|[^"\\])*"', "Stata": r'"[^"]*"', "SPSS": r'"(?:""|[^"])*"'}
SHARED = {"exp": math.exp, "sqrt": math.sqrt, "abs": abs, "sin": math.sin, "cos": math.cos}
LOWER = {"log": math.log, "log10": math.log10, "floor": math.floor}


def half_away(x):
    return x if math.isnan(x) else math.copysign(math.floor(abs(x) + 0.5), x)


def choose(test, yes, no):
    return yes if test else no


FUNCTIONS = {
    "R": {
        **SHARED,
        **LOWER,
        "log2": math.log2,
        "ceiling": math.ceil,
        "round": np.round,
        "pmin": min,
        "pmax": max,
        "ifelse": choose,
        "trimws": str.strip,
        "toupper": str.upper,
        "paste0": lambda *parts: "".join(parts),
        "NA": math.nan,
    },
    "Stata": {
        **SHARED,
        **LOWER,
        "ceil": math.ceil,
        "round": half_away,
        "min": min,
        "max": max,
        "cond": choose,
        "strtrim": str.strip,
        "strupper": str.upper,
        "float": lambda x: float(np.float32(x)),
    },
    "SPSS": {
        **SHARED,
        "LN": math.log,
        "LG10": math.log10,
        "TRUNC": math.trunc,
        "RND": half_away,
        "min": min,
        "max": max,
        "LTRIM": str.strip,
        "UPCASE": str.upper,
        "CONCAT": lambda *parts: "".join(parts),
        "SUM": lambda *parts: np.nansum(parts),
    },
}
# To Python, outside texts. A sign of another language becomes one that Python refuses.
SPELLINGS = {
    "R": [(r"\^", "**"), (r"!is\.na", "present"), (r"d\$", ""), (r"d\[\[", "row[("), (r"\]\]", ")]")],
    "Stata": [(r"\^", "**"), ("!missing", "present"), (r"(?<!\d)\.(?!\d)", "absent")],
    "SPSS": [
        *(("==|!=|\\^", "?"), ("(?<![<>])=", "=="), ("<>", "!=")),
        *(("~MISSING", "present"), (r"\$SYSMIS", "absent")),
    ],
}
STEPS = {
    "R": (r"d <- d\[which\((.*)\), , drop = FALSE\]", r"d\$(m_\w+) <- as\.numeric\((.*)\)"),
    "Stata": (r"generate byte m_use = (.*)", r"generate double (m_\w+) = (.*) if m_use"),
    "SPSS": (r"COMPUTE m_use = (.*)\.", r"COMPUTE (?!m_use)(m_\w+) = (.*)\."),
}


def programs(model):
    blocks = model.report(sections=["syntax"]).document.sections[0].blocks
    return {name.text: code for name, code in zip(blocks[1::2], blocks[2::2], strict=True) if isinstance(name, Heading)}


def in_r(program, folder):
    (folder / "model.R").write_text(program, encoding="utf-8")
    run = subprocess.run(["Rscript", "model.R"], cwd=folder, capture_output=True, text=True)
    if "there is no package called" in run.stderr:
        pytest.skip(run.stderr.splitlines()[0])
    assert run.returncode == 0, run.stderr
    return pd.read_csv(folder / "out.csv")


def written(formula, data, **options):
    """Each program on one line."""
    made = programs(lr.fit(formula, data, **options))
    return {name: " ".join(block.text.replace("///", "").split()) for name, block in made.items()}


def statements(text, language):
    """Stata continues a line only after ///, R only within brackets or after an arrow, and SPSS up to a full stop."""
    found = [""]
    for line in text.splitlines():
        found[-1] = f"{found[-1]} {line.strip()}".strip()
        bare = re.sub(TEXT[language], "", found[-1])
        if language == "Stata" and line.endswith(" ///"):
            found[-1] = found[-1].removesuffix(" ///")
        elif language == "SPSS":
            found += [""] if line.endswith(".") else []
        elif bare.count("(") + bare.count("[") == bare.count(")") + bare.count("]") and not bare.endswith("<-"):
            found.append("")
    assert found.pop() == ""
    return found


def computed(code, language, frame):
    parts = re.split(f"({TEXT[language]})", code)
    for sign, python in SPELLINGS[language]:
        parts[::2] = [re.sub(sign, python, part) for part in parts[::2]]
    if language != "R":
        parts[1::2] = [repr(part[1:-1].replace('""', '"')) for part in parts[1::2]]
    program = compile("".join(parts), language, "eval")
    known = {**FUNCTIONS[language], "present": pd.notna, "absent": math.nan, "__builtins__": {}}
    return [float(eval(program, known, {**row, "row": row})) for row in frame.to_dict("records")]


def built(text, language, frame):
    """The new variables, in the rows that the program keeps."""
    keep, define = STEPS[language]
    made = {}
    for statement in statements(text, language):
        if found := re.fullmatch(keep, statement):
            frame = frame[np.array(computed(found[1], language, frame)) == 1]
        elif found := re.fullmatch(define, statement):
            assert found[1].lower() not in map(str.lower, [*made, *frame])
            made[found[1]] = computed(found[2], language, frame)
    return pd.DataFrame(made, index=frame.index)
