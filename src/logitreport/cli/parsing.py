"""The commands and their flags."""

import argparse
from collections.abc import Iterable, Sequence
from typing import Any

from .. import __version__
from ..options import DEFAULTS, OPTIONS, READING_A_FILE
from ..options.describing import TABLE_ONE_OPTIONS
from ..options.validating import VALIDATION_OPTIONS
from ..present.shells import command_line
from . import actions

_DATA = "a CSV, Excel, SPSS, Stata, SAS or Parquet file, or - for standard input"
_MODEL = "a .json file from fit --save, or a published equation in a .toml file"


def _add_options(command: argparse.ArgumentParser, names: Iterable[str]) -> None:
    groups: dict[str, Any] = {}
    for name in names:
        option, default = OPTIONS[name], getattr(DEFAULTS, name)
        group = groups.get(option.group) or groups.setdefault(option.group, command.add_argument_group(option.group))
        extra = " May be repeated." if option.shape != "one" else f" Default: {default}." if default is not None else ""
        shown = "|".join(option.choices) or command_line([option.example]) or option.example
        group.add_argument(
            "--" + name.replace("_", "-"), action="append", metavar=shown, help=(option.help + extra).replace("%", "%%")
        )


def _add_reports(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="FILE",
        help="A .html, .pdf, .docx, .xlsx or .json report. May be repeated.",
    )


def _add_outputs(command: argparse.ArgumentParser, saving: str = "Save the model, for logitreport predict.") -> None:
    _add_reports(command)
    command.add_argument("--save", metavar="MODEL.json", help=saving)
    command.add_argument("--save-updated", metavar="MODEL.json", help="Save the model as --update recalibrated it.")
    command.add_argument("--save-plan", metavar="PLAN.toml", help="Save the analysis as a plan, for logitreport run.")
    _add_figures(command)


def _add_validation(command: argparse.ArgumentParser) -> None:
    command.usage = "logitreport validate MODEL DATA [-o FILE] [--update intercept|slope] [options]"
    command.add_argument("model", help=_MODEL)
    command.add_argument("data", help=_DATA)
    command.add_argument("--outcome", metavar="COLUMN", help="The outcome's column, if it is not the model's.")
    _add_outputs(command, "Save the updated model, as --save-updated does.")
    _add_options(command, VALIDATION_OPTIONS)


def _add_figures(command: argparse.ArgumentParser) -> None:
    command.add_argument("--figures", metavar="FOLDER", help="Write each figure as a file of its own.")
    command.add_argument(
        "--figure-format", choices=("png", "tiff", "svg", "pdf"), default="png", help="Default: png, at 300 dpi."
    )


def parser() -> argparse.ArgumentParser:
    main = argparse.ArgumentParser(
        "logitreport", description="Write a formula, get a regression report fit to publish."
    )
    main.add_argument("--version", action="version", version=f"logitreport {__version__}")
    commands = main.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, help: str, action: Any) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=help, description=help, allow_abbrev=False)
        added.set_defaults(action=action)
        return added

    fit = command("fit", "Fit a model, and print its main table or write its report.", actions.fit)
    fit.usage = "logitreport fit FORMULA DATA [-o FILE] [options]"
    fit.add_argument("formula", help='such as "low ~ age + race + smoke"')
    fit.add_argument("data", help=_DATA)
    _add_outputs(fit)
    _add_options(fit, OPTIONS)
    plan = command("run", "Run a plan. Options given here are laid over its own.", actions.run)
    plan.usage = "logitreport run PLAN.toml [-o FILE] [options]"
    plan.add_argument("plan", help="a TOML file of a formula or a model, data and options, as --save-plan writes")
    _add_outputs(plan)
    _add_options(plan, OPTIONS)
    table = command("table-one", "Describe a sample, overall and in groups, with no model.", actions.table_one)
    table.usage = "logitreport table-one DATA [VARIABLE ...] [--by COLUMN] [-o FILE] [options]"
    table.add_argument("data", help=_DATA)
    table.add_argument(
        "variables", nargs="*", default=[], help="Default: every column but identifiers, dates and free text."
    )
    table.add_argument("--by", metavar="COLUMN", help="The groups to compare.")
    _add_reports(table)
    _add_options(table, TABLE_ONE_OPTIONS)
    compare = command(
        "compare", "Compare models: plans, saved models, or formulas with one data file.", actions.compare
    )
    compare.usage = "logitreport compare MODEL MODEL [MODEL ...] [DATA] [-o FILE] [options]"
    compare.add_argument(
        "models",
        nargs="+",
        metavar="MODEL",
        help="a formula, a plan (.toml) or a saved model (.json); formulas are followed by their data file",
    )
    _add_reports(compare)
    _add_options(compare, OPTIONS)
    _add_validation(
        command("validate", "Test a saved or published model on new data, and update it.", actions.validate)
    )
    predict = command("predict", "Add a saved model's predictions to each row of a file.", actions.predict)
    predict.add_argument("model", help=_MODEL)
    predict.add_argument("data", help=_DATA)
    predict.add_argument("-o", "--output", metavar="FILE.csv", help="Default: standard output.")
    _add_options(predict, (*READING_A_FILE, "cutoff"))
    columns = command("columns", "List each column's type, label, levels and missing count.", actions.columns)
    columns.add_argument("data", help=_DATA)
    _add_options(columns, READING_A_FILE)
    examples = command("examples", "Copy the manual's plans and their data into a folder.", actions.examples)
    examples.add_argument("folder", help="such as practice; it is made if need be")
    serve = command("serve", "Open a page on this computer to paste data, choose and run.", actions.serve)
    serve.add_argument("--port", type=int, default=0, help="Default: any free port.")
    serve.add_argument("--no-browser", action="store_true", help="Print the address without opening it.")
    return main


def _joined(words: Sequence[str]) -> list[str]:
    """argparse would take the -syntax of `--sections -syntax` for a flag."""
    joined: list[str] = []
    for word in words:
        if joined[-1:] == ["--sections"] and len(word) > 2 and not word.startswith("--"):
            word = f"{joined.pop()}={word}"
        joined.append(word)
    return joined


def parsed(words: Sequence[str]) -> argparse.Namespace:
    """argparse leaves over the variables of `table-one DATA --by sex age bmi`, which follow a flag."""
    main = parser()
    arguments, rest = main.parse_known_args(_joined(words))
    if rest and ("variables" not in arguments or any(word.startswith("-") for word in rest)):
        main.error(f"unrecognized arguments: {' '.join(rest)}")
    if rest:
        arguments.variables = [*arguments.variables, *rest]
    return arguments
