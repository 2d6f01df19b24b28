"""What the three programs share: which rows to use, and an expression for each column of the model."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from ...data.column import Cell, Variable
from ...errors import NotApplicable
from ...formula.expression import Expression
from ...models.fit import Fit
from ...options import Options

_COMMON = {
    **{sign: f"({{}} {sign} {{}})" for sign in ("-", "/", "^", "<", "<=", ">", ">=", "==", "!=")},
    **{name: f"{name}({{}})" for name in ("log", "log10", "exp", "sqrt", "abs", "floor", "sin", "cos")},
    "is": "({} == {})",
    "log2": "(log({}) / log(2))",
    "min": "min({}, {})",
    "max": "max({}, {})",
}


@dataclass(frozen=True)
class Language:
    """`operations` are templates that differ from the common ones. `column` and `text` quote what users wrote."""

    operations: Mapping[str, str]
    column: Callable[[str], str]
    text: Callable[[str], str]
    trimmed: str
    upper: str
    present: str


@dataclass(frozen=True, eq=False)
class Script:
    fit: Fit
    options: Options
    language: Language

    def column(self, name: str) -> str:
        return self.language.column(self.fit.sample.account.spellings[name])

    @property
    def roles(self) -> list[str | None]:
        """The columns of weights, trials, and clusters or matched sets."""
        names = self.fit.sample.account.weights, self.options.trials, self.options.cluster or self.options.strata
        return [self.column(name) if name else None for name in names]

    def expression(self, expression: Expression) -> str:
        match expression:
            case float() | int():
                text = repr(float(expression)).removesuffix(".0")
                return f"({text})" if expression < 0 else text
            case ("is" | "==" | "!=" as sign, ("column", name), float(place)) if (
                variable := self._variable(name)
            ).levels:
                found = self._among(variable, variable.levels[int(place)].cells)
                return f"(1 - {found})" if sign == "!=" else found
            case ("column", name):
                variable = self._variable(name)
                if all(level.cells == (place,) for place, level in enumerate(variable.levels)):
                    return self.column(name)
                return self.expression(
                    ("+", *(("*", float(i), ("is", expression, float(i))) for i in range(1, len(variable.levels))))
                )
            case ("+" | "*" as sign, *parts):
                return "(" + f" {sign} ".join(map(self.expression, parts)) + ")"
        template = {**_COMMON, **self.language.operations}.get(expression[0])
        if template is None:
            raise NotApplicable(f"it computes {expression[0]}() differently")
        return template.format(*map(self.expression, expression[1:]))

    def _variable(self, name: str) -> Variable:
        return self.fit.sample.table.columns[name].variable

    def _among(self, variable: Variable, cells: tuple[Cell, ...]) -> str:
        language, name, equal = (
            self.language,
            self.column(variable.name),
            self.language.operations.get("==", _COMMON["=="]),
        )
        tests = []
        for cell in cells:
            if not isinstance(cell, str):
                pair = name, self.expression(float(cell))
            elif cell.lower() in ("true", "false"):  # which some readers turn into their own spelling
                pair = language.upper.format(language.trimmed.format(name)), language.text(cell.upper())
            else:
                pair = language.trimmed.format(name), language.text(cell.strip(" "))
            tests.append(equal.format(*pair))
        tests = list(dict.fromkeys(tests))
        return tests[0] if len(tests) == 1 else f"({' | '.join(tests)})"

    @property
    def conditions(self) -> list[str]:
        """What a row must meet to be used. Columns that selection removed still count."""
        found, account = [], self.fit.sample.account
        for name, column in self.fit.sample.table.columns.items():
            variable = column.variable
            if variable.levels and account.excluded:
                found.append(self._among(variable, tuple(cell for level in variable.levels for cell in level.cells)))
            elif account.missing[name]:
                found.append(self.language.present.format(self.column(name)))
                found += [
                    self.expression(("!=", ("column", name), float(code)))
                    for code in variable.missing
                    if not isinstance(code, str)
                ]
        for name in filter(None, (account.weights, self.options.trials)):
            found += [self.language.present.format(self.column(name)), f"({self.column(name)} > 0)"]
        group = self.options.cluster or self.options.strata
        if group and account.missing[account.spellings[group]]:
            raise NotApplicable("some rows have no cluster or set, and each program treats an empty one in its own way")
        return found

    @cached_property
    def definitions(self) -> dict[str, str]:
        """New variables: the outcome, any offset, and the model's columns in order."""
        blueprint = self.fit.blueprint
        found = {"m_outcome": blueprint.outcome.expression} | (
            {"m_offset": blueprint.offset.expression} if blueprint.offset else {}
        )
        taken = {
            name.lower()
            for name in (*self.fit.sample.account.spellings.values(), "m_use", "m_group", "m_offset", "m_outcome")
        }
        for parameter in (p for p in blueprint.parameters if p.pieces):
            words = "_".join(
                f"{p.name}_{p.level or ''}" + (f"per_{p.per:g}" if p.per != 1 else "") for p in parameter.pieces
            )
            name = stem = ("m_" + re.sub("[^A-Za-z0-9]+", "_", words).strip("_"))[:28].rstrip("_")
            while name.lower() in taken or name == "m":
                name = f"{stem}_{len(taken)}"
                taken.add(f"{len(taken)}")
            taken.add(name.lower())
            found[name] = parameter.expression
        return {name: _bare(self.expression(expression)) for name, expression in found.items()}

    @property
    def predictors(self) -> list[str]:
        return [name for name in self.definitions if name not in ("m_outcome", "m_offset")]

    @property
    def renamed(self) -> list[str]:
        """The columns whose names this language cannot spell, as it must have them."""
        return [
            self.language.column(name)
            for name in self.fit.sample.account.spellings.values()
            if self.language.column(name) != name
        ]


def _bare(code: str) -> str:
    """Without a pair of brackets around the whole."""
    depth = 0
    for place, sign in enumerate(re.sub(r'"[^"]*"', lambda quoted: " " * len(quoted[0]), code)):
        depth += (sign == "(") - (sign == ")")
        if depth == 0:
            return code[1:-1] if place == len(code) - 1 and place and "\\" not in code else code
    return code


def identifier(name: str, reserved: str, also: str = "") -> str:
    """A name that Stata or SPSS accepts: the column's own if possible."""
    safe = re.sub(rf"[^\w{also}]+", "_", name).strip("_.")[:32]
    return f"v_{safe}"[:32] if not safe[:1].isalpha() or safe.lower() in reserved.split() else safe
