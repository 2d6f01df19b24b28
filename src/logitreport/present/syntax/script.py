"""What the three programs share: which rows to use, and an expression for each column of the model."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...data.column import Cell, Variable
from ...data.names import matches
from ...data.numbers import parse
from ...errors import NotApplicable, clipped
from ...formula.expression import Expression
from ...formula.subset import Condition
from ...formula.surveyed import design_names
from ...models.fit import Fit
from ...models.methods.mixed_syntax import points_of
from ...models.methods.syntax import SurveyColumns, Variables
from ...models.shrunk import ShrunkFit
from ...options import Options
from .names import unique
from .precision import Precision

_COMMON = {
    **{sign: f"({{}} {sign} {{}})" for sign in ("-", "/", "^", "<", "<=", ">", ">=", "==", "!=")},
    **{name: f"{name}({{}})" for name in ("log", "log10", "exp", "sqrt", "abs", "floor", "sin", "cos")},
    "is": "({} == {})",
    "log2": "(log({}) / log(2))",
    "min": "min({}, {})",
    "max": "max({}, {})",
    "nearest": "round({})",
}
_HELPERS = "m_use m_group m_inner m_offset m_outcome m_time m_last m_weight m_stratum m_population".split()


@dataclass(frozen=True)
class Language:
    """`operations` are templates that differ from the common ones. `columns` and `text` quote what users wrote."""

    operations: Mapping[str, str]
    columns: Callable[[Iterable[str]], Mapping[str, str]]
    text: Callable[[str], str]
    trimmed: str
    upper: str
    present: str


@dataclass(frozen=True, eq=False)
class Script:
    """Within a `condition` of the subset, a column has the levels of the whole file."""

    fit: Fit
    options: Options
    language: Language
    condition: Condition | None = None

    @cached_property
    def spellings(self) -> dict[str, str]:
        account = self.fit.sample.account
        tested = {name: own for each in account.conditions for name, own in each.spellings.items()}
        return {**account.spellings, **tested}

    @property
    def variables(self) -> list[Variable]:
        """Of the model and of the subset's conditions."""
        tested = (own.variable for each in self.fit.sample.account.conditions for own in each.columns.values())
        return [*(column.variable for column in self.fit.sample.dataset.columns.values()), *tested]

    @cached_property
    def _columns(self) -> Mapping[str, str]:
        names = self.spellings.values()
        if clash := [name for name in names if name.lower() in _HELPERS]:
            raise NotApplicable(f"the column {clash[0]} has a name that the program needs for itself")
        return self.language.columns(names)

    def column(self, name: str) -> str:
        return self._columns[self.spellings[name]]

    @cached_property
    def defined(self) -> Variables:
        """What the method's own commands can refer to."""
        fit, account, options = self.fit, self.fit.sample.account, self.options
        weights, trials, group, inner = map(self._if_any, (account.weights, options.trials, *self._groups))
        return Variables(
            family=fit.family,
            predictors=[name for name in self.definitions if name not in ("m_outcome", "m_offset")],
            intercept=fit.blueprint.intercept,
            offset=fit.blueprint.offset is not None,
            weights=weights,
            trials=trials,
            group=group,
            confidence=options.confidence,
            cutoff=options.cutoff,
            profile=fit.profile,
            rows_excluded=bool(account.excluded),
            most_cases=0 if fit.sampling.sets is None else np.bincount(fit.sampling.sets, fit.sample.y).max(),
            inner=inner,
            points=points_of(fit),
            survey=self._survey,
            categories=len(fit.blueprint.outcome.levels),
            strength=fit.strength if isinstance(fit, ShrunkFit) else 0,
        )

    def _if_any(self, name: str | None) -> str | None:
        return self.column(name) if name else None

    @property
    def _groups(self) -> tuple[str | None, str | None]:
        """The column of the clusters, matched sets or sampling units, and of any groups within them."""
        random = iter(self.fit.sample.formula.random)
        return next(random, self.options.cluster or self.options.strata), next(random, None)

    @property
    def _survey(self) -> SurveyColumns | None:
        options, survey = self.options, self.fit.sampling.survey
        if survey is None or not options.survey_weights:
            return None
        if any(matches(name, list(design_names(options).values())) for name in options.missing):
            raise NotApplicable("a column of the survey's design has codes for missing values")
        return SurveyColumns(
            weights=self.column(options.survey_weights),
            strata=self._if_any(options.survey_strata),
            population=self._if_any(options.survey_population),
            df=survey.df,
        )

    def expression(self, expression: Expression) -> str:
        columns = self.condition.columns if self.condition else self.fit.sample.dataset.columns
        precision = Precision(columns, "float" in self.language.operations, all_rows=self.condition is None)
        return self._code(precision.mended(expression))

    def _code(self, expression: Expression) -> str:
        match expression:
            case float() | int():
                text = repr(float(expression)).removesuffix(".0")
                return f"({text})" if expression < 0 else text
            case ("is" | "==" | "!=" as sign, ("column", name), float(place)) if (
                variable := self._variable(name)
            ).levels:
                among = self._among(variable, variable.levels[int(place)].cells)
                return f"(1 - {among})" if sign == "!=" else among
            case ("column", name):
                variable = self._variable(name)
                if all(level.cells == (place,) for place, level in enumerate(variable.levels)):
                    return self.column(name)
                return self._code(
                    ("+", *(("*", float(i), ("is", expression, float(i))) for i in range(1, len(variable.levels))))
                )
            case ("+" | "*" as sign, *parts):
                return "(" + f" {sign} ".join(map(self._code, parts)) + ")"
        template = {**_COMMON, **self.language.operations}.get(expression[0])
        if template is None:
            raise NotApplicable(f"it computes {expression[0]}() differently")
        return template.format(*map(self._code, expression[1:]))

    def _variable(self, name: str) -> Variable:
        if self.condition:
            return self.condition.columns[name].variable
        return self.fit.sample.dataset.columns[name].variable

    def _known(self, variable: Variable) -> list[str]:
        """What a row must meet to have a value."""
        if variable.levels:
            return [self._among(variable, tuple(cell for level in variable.levels for cell in level.cells))]
        codes = (float(code) for code in variable.missing if not isinstance(code, str))
        return [
            self.language.present.format(self.column(variable.name)),
            *(self.expression(("!=", ("column", variable.name), code)) for code in codes),
        ]

    def _test(self, test: Expression) -> str:
        match test:
            case ("&" | "|" as sign, *parts):
                return f"({f' {sign} '.join(map(self._test, parts))})"
            case ("present", name):
                return " & ".join(self._known(self._variable(name)))
            case ("absent", name):
                # An empty cell is neither among the levels nor outside them, until it is asked for by itself.
                known = [self.language.present.format(self.column(name)), *self._known(self._variable(name))]
                return f"(1 - ({' & '.join(dict.fromkeys(known))}))"
        return self.expression(test)

    def _among(self, variable: Variable, cells: tuple[Cell, ...]) -> str:
        language, name, equal = (
            self.language,
            self.column(variable.name),
            self.language.operations.get("==", _COMMON["=="]),
        )
        tests = []
        for cell in cells:
            if not isinstance(cell, str):
                pair = name, self._code(float(cell))
            elif cell.lower() in ("true", "false"):  # which some readers turn into their own spelling
                pair = language.upper.format(language.trimmed.format(name)), language.text(cell.upper())
            else:
                pair = language.trimmed.format(name), language.text(cell.strip(" "))
            tests.append(equal.format(*pair))
        tests = list(dict.fromkeys(tests))
        return tests[0] if len(tests) == 1 else f"({' | '.join(tests)})"

    @property
    def _filled(self) -> list[str]:
        made = self.fit.sample.imputations
        return list(made.filled) if made else []

    @property
    def filled_conditions(self) -> list[str]:
        """What a row must meet in every imputation."""
        return [test for name in self._filled for test in self._known(self._variable(name))]

    @property
    def conditions(self) -> list[str]:
        """What a row must meet to be used, before any imputation. Columns that selection removed still count."""
        account, filled = self.fit.sample.account, self._filled
        if account.unportable:
            raise NotApplicable(account.unportable[0])
        required = [replace(self, condition=each)._test(each.test) for each in account.conditions]
        for name, column in self.fit.sample.dataset.columns.items():
            if name not in filled and (account.missing[name] or (column.variable.levels and account.excluded)):
                required += self._known(column.variable)
        for name in filter(None, (account.weights, self.options.trials, self.options.survey_weights)):
            required += [self.language.present.format(self.column(name)), f"({self.column(name)} > 0)"]
            unequal = self.language.operations.get("!=", _COMMON["!="])
            required += [unequal.format(self.column(name), self._code(code)) for code in self._missing_counts(name)]
        if any(
            account.missing[account.spellings[name]] for name in (*self._groups, self.options.survey_strata) if name
        ):
            raise NotApplicable("some rows have no cluster or set, and each program treats an empty one in its own way")
        return required

    def _missing_counts(self, name: str) -> list[float]:
        spelling = self.fit.sample.account.spellings[name]
        given = (code for key, codes in self.options.missing.items() if matches(key, [spelling]) for code in codes)
        return [number for code in given if (number := parse(str(code), ".")) > 0]

    @cached_property
    def definitions(self) -> dict[str, str]:
        """New variables: the outcome, any offset, and the model's columns in order."""
        blueprint = self.fit.blueprint
        expressions = {"m_outcome": blueprint.outcome.expression} | (
            {"m_offset": blueprint.offset.expression} if blueprint.offset else {}
        )
        taken = [*self._columns, *self._columns.values(), *_HELPERS]
        for parameter in (p for p in blueprint.parameters if p.pieces):
            words = "_".join(
                f"{p.name}_{p.level or ''}" + (f"per_{p.per:g}" if p.per != 1 else "") for p in parameter.pieces
            )
            stem = f"m_{re.sub('[^A-Za-z0-9]+', '_', words).strip('_') or 'x'}"[:28].rstrip("_")
            expressions[unique(stem, [*taken, *expressions])] = parameter.expression
        return {name: _bare(self.expression(expression)) for name, expression in expressions.items()}

    @property
    def preface(self) -> Iterator[str]:
        """Comments for a program that starts with the data open. Signs that could end a comment are left out."""
        yield "* With the data open, and numbers stored as numbers"
        for name, legal in self._columns.items():
            if legal != name:
                shown = clipped(re.sub(r'[/"`$\s]', " ", name), 35)
                yield f'* Rename "{shown}" to {legal}'


def check_unpooled(fit: Fit, why_not: str = "") -> None:
    """Refuse imputations that were made here, and any others if there is a reason."""
    made = fit.sample.imputations
    if made and made.chains:
        raise NotApplicable(
            "no other program draws the same imputed values. To pool them elsewhere, save model.imputations(), which "
            "stacks them and numbers them in the column Imputation_"
        )
    if made and why_not:
        raise NotApplicable(why_not)


def _bare(code: str) -> str:
    """Without a pair of brackets around the whole."""
    depth = 0
    for place, sign in enumerate(re.sub(r'"[^"]*"', lambda quoted: " " * len(quoted[0]), code)):
        depth += (sign == "(") - (sign == ")")
        if depth == 0:
            return code[1:-1] if place == len(code) - 1 and place and "\\" not in code else code
    return code
