"""The command. It imports the libraries only once it has work for them."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import __version__
from .errors import InputError
from .options import DEFAULTS, OPTIONS, READING_A_FILE
from .options.describing import TABLE_ONE_OPTIONS
from .options.typed import typed_options
from .options.validating import REPORTING, VALIDATING

if TYPE_CHECKING:
    from .api import Model, Report
    from .findings.finding import Findings

_DATA = "a CSV, Excel, SPSS, Stata, SAS or Parquet file, or - for standard input"
_MODEL = "a .json file from fit --save, or a published equation in a .toml file"


def _add_options(command: argparse.ArgumentParser, names: Iterable[str]) -> None:
    groups: dict[str, Any] = {}
    for name in names:
        option, default = OPTIONS[name], getattr(DEFAULTS, name)
        group = groups.get(option.group) or groups.setdefault(option.group, command.add_argument_group(option.group))
        extra = " May be repeated." if option.shape != "one" else f" Default: {default}." if default is not None else ""
        shown = "|".join(option.choices) or option.example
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


def _add_outputs(command: argparse.ArgumentParser) -> None:
    _add_reports(command)
    command.add_argument("--save", metavar="MODEL.json", help="Save the model, for logitreport predict.")
    command.add_argument("--save-plan", metavar="PLAN.toml", help="Save the analysis as a plan, for logitreport run.")
    _add_figures(command)


def _add_validation(command: argparse.ArgumentParser) -> None:
    command.usage = "logitreport validate MODEL DATA [-o FILE] [--update intercept|slope] [options]"
    command.add_argument("model", help=_MODEL)
    command.add_argument("data", help=_DATA)
    command.add_argument("--outcome", metavar="COLUMN", help="The outcome's column, if it is not the model's.")
    command.add_argument(
        "--update", choices=("intercept", "slope"), help="Fit the intercept again, or the intercept and slope."
    )
    command.add_argument("--save", metavar="MODEL.json", help="Save the updated model.")
    _add_reports(command)
    _add_figures(command)
    _add_options(command, (*VALIDATING, *REPORTING))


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

    fit = command("fit", "Fit a model, and print its main table or write its report.", _fit)
    fit.usage = "logitreport fit FORMULA DATA [-o FILE] [options]"
    fit.add_argument("formula", help='such as "low ~ age + race + smoke"')
    fit.add_argument("data", help=_DATA)
    _add_outputs(fit)
    _add_options(fit, OPTIONS)
    plan = command("run", "Run a plan. Options given here are laid over its own.", _run)
    plan.usage = "logitreport run PLAN.toml [-o FILE] [options]"
    plan.add_argument("plan", help="a TOML file of formula, data and options, such as fit --save-plan writes")
    _add_outputs(plan)
    _add_options(plan, OPTIONS)
    table = command("table-one", "Describe a sample, overall and in groups, with no model.", _table_one)
    table.usage = "logitreport table-one DATA [VARIABLE ...] [--by COLUMN] [-o FILE] [options]"
    table.add_argument("data", help=_DATA)
    table.add_argument(
        "variables", nargs="*", default=[], help="Default: every column but identifiers, dates and free text."
    )
    table.add_argument("--by", metavar="COLUMN", help="The groups to compare.")
    _add_reports(table)
    _add_options(table, TABLE_ONE_OPTIONS)
    compare = command("compare", "Compare models: plans, saved models, or formulas with one data file.", _compare)
    compare.usage = "logitreport compare MODEL MODEL [MODEL ...] [DATA] [-o FILE] [options]"
    compare.add_argument(
        "models",
        nargs="+",
        metavar="MODEL",
        help="a formula, a plan (.toml) or a saved model (.json); formulas are followed by their data file",
    )
    _add_reports(compare)
    _add_options(compare, OPTIONS)
    _add_validation(command("validate", "Test a saved or published model on new data, and update it.", _validate))
    predict = command("predict", "Add a saved model's predictions to each row of a file.", _predict)
    predict.add_argument("model", help=_MODEL)
    predict.add_argument("data", help=_DATA)
    predict.add_argument("-o", "--output", metavar="FILE.csv", help="Default: standard output.")
    _add_options(predict, (*READING_A_FILE, "cutoff"))
    columns = command("columns", "List each column's type, label, levels and missing count.", _columns)
    columns.add_argument("data", help=_DATA)
    _add_options(columns, READING_A_FILE)
    serve = command("serve", "Open a page on this computer to paste data, choose and run.", _serve)
    serve.add_argument("--port", type=int, default=0, help="Default: any free port.")
    serve.add_argument("--no-browser", action="store_true", help="Print the address without opening it.")
    return main


def _options(arguments: argparse.Namespace) -> dict[str, Any]:
    options = typed_options({name: words for name in OPTIONS if (words := getattr(arguments, name, None))})
    DEFAULTS.changed(**options)  # a bad one is refused before the libraries load
    return options


@contextmanager
def _standard_output() -> Iterator[None]:
    """Flushes at the end, since a full disk may not show before."""
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Standard output cannot be written: {error.strerror}. Send it somewhere else.") from None


def _show(text: str) -> None:
    with _standard_output():
        print(text)


def _fit(arguments: argparse.Namespace) -> None:
    options = _options(arguments)
    from . import api

    fitting = partial(api.fit, arguments.formula, arguments.data, **options)
    _deliver(arguments, fitting, arguments.data, options.get("validation_data"))


def _run(arguments: argparse.Namespace) -> None:
    options = _options(arguments)
    from .api.functions import fit_plan
    from .api.plan import open_plan

    plan = open_plan(arguments.plan)
    others = (each.get("validation_data") for each in (plan.options, options))
    _deliver(arguments, partial(fit_plan, plan, options), plan.path, plan.data, *others)


def _deliver(arguments: argparse.Namespace, fitting: Callable[[], "Model"], *read: object) -> None:
    """Check where the files will go, fit the model, and write them all. None may replace a file that is `read`."""
    from .api.model import paths_of
    from .api.reports import PLAN
    from .render import files

    inputs = paths_of(*read)
    targets, saved = _targets(arguments, inputs)
    plan = arguments.save_plan and files.check_target(arguments.save_plan, [PLAN], inputs)
    model = fitting()
    report = model.report()
    contents = {plan: report.to_plan(plan.parent).encode()} if plan else {}
    contents |= _contents(arguments, report, targets)
    if saved:
        contents[saved] = model.to_json().encode()
    files.write(contents)
    _conclude(arguments, lambda: str(model), lambda: model.findings, arguments.save_plan)


def _targets(arguments: argparse.Namespace, inputs: tuple[Path, ...]) -> tuple[list[Path], Path | None]:
    """Those of the reports, and of the saved model."""
    from .api.reports import SUFFIXES
    from .render import files

    targets = [files.check_target(path, SUFFIXES, inputs) for path in arguments.output]
    saved = files.check_target(arguments.save, [".json"], inputs) if arguments.save else None
    if saved and saved.resolve() in [target.resolve() for target in targets]:
        raise InputError("--save and -o name the same file. Give the model and the report different names.")
    return targets, saved


def _contents(arguments: argparse.Namespace, report: "Report", targets: Iterable[Path]) -> dict[Path, bytes]:
    figures = report.figure_files(arguments.figures, arguments.figure_format) if arguments.figures else {}
    return figures | {target: report.to_bytes(target.suffix) for target in targets}


def _conclude(
    arguments: argparse.Namespace, brief: Callable[[], str], findings: Callable[[], "Findings"], plan: str | None = None
) -> None:
    if not arguments.output:
        _show(brief())
    for finding in findings() if arguments.output else ():
        if finding.severity != "note":
            print(
                f"{finding.severity.capitalize()} [{finding.code}] {finding.message} {finding.advice}", file=sys.stderr
            )
    if written := [*arguments.output, *filter(None, (arguments.save, plan, arguments.figures))]:
        _show(f"Wrote {', '.join(written)}")


def _validate(arguments: argparse.Namespace) -> None:
    options = _options(arguments)
    if arguments.save and not arguments.update:
        raise InputError("--save writes the updated model. Add --update intercept or --update slope.")
    from . import api
    from .api.model import paths_of
    from .findings.validation import validation_findings
    from .present.validating.report import validation_brief
    from .render import files
    from .render.text import render_text

    targets, saved = _targets(arguments, paths_of(arguments.model, arguments.data))
    model, reporting = api.load(arguments.model), {name: options.pop(name) for name in REPORTING if name in options}
    test = partial(model.update, refit=arguments.update) if arguments.update else model.validate
    result: Any = test(arguments.data, arguments.outcome, **options)
    contents = _contents(arguments, result.report(**reporting), targets)
    files.write(contents | ({saved: result.to_json().encode()} if saved else {}))
    study = result._validation
    _conclude(arguments, lambda: render_text(validation_brief(study)), partial(validation_findings, study))


def _compare(arguments: argparse.Namespace) -> None:
    options = _options(arguments)
    from .api.comparing import compare_command

    _show(compare_command(arguments.models, arguments.output, options))


def _table_one(arguments: argparse.Namespace) -> None:
    options = _options(arguments)
    from . import api
    from .api.model import paths_of
    from .api.reports import SUFFIXES
    from .render import files

    targets = [files.check_target(path, SUFFIXES, paths_of(arguments.data)) for path in arguments.output]
    table = api.table_one(arguments.data, arguments.by, arguments.variables or None, **options)
    table.save(*targets)
    _show(f"Wrote {', '.join(arguments.output)}" if targets else str(table))


def _predict(arguments: argparse.Namespace) -> None:
    from . import api
    from .api.model import paths_of
    from .render import files

    target = arguments.output and files.check_target(arguments.output, [".csv"], paths_of(arguments.data))
    scored = api.load(arguments.model).scored_csv(arguments.data, **_options(arguments))
    if target:
        encoding = "utf-8" if scored.isascii() else "utf-8-sig"  # Excel needs the mark to read UTF-8
        files.write({target: scored.encode(encoding)})
        _show(f"Wrote {arguments.output}")
    else:
        with _standard_output():
            sys.stdout.buffer.write(scored.encode())


def _columns(arguments: argparse.Namespace) -> None:
    from . import api
    from .present.brief import columns_brief
    from .render.text import render_text

    _show(render_text(columns_brief(api.columns(arguments.data, **_options(arguments)))))


def _serve(arguments: argparse.Namespace) -> None:
    from .web import serve

    gc.enable()
    serve(arguments.port, not arguments.no_browser)


def _joined(words: Sequence[str]) -> list[str]:
    """argparse would take the -syntax of `--sections -syntax` for a flag."""
    joined: list[str] = []
    for word in words:
        if joined[-1:] == ["--sections"] and len(word) > 2 and not word.startswith("--"):
            word = f"{joined.pop()}={word}"
        joined.append(word)
    return joined


def _parsed(words: Sequence[str]) -> argparse.Namespace:
    """argparse leaves over the variables of `table-one DATA --by sex age bmi`, which follow a flag."""
    main = parser()
    arguments, rest = main.parse_known_args(_joined(words))
    if rest and ("variables" not in arguments or any(word.startswith("-") for word in rest)):
        main.error(f"unrecognized arguments: {' '.join(rest)}")
    if rest:
        arguments.variables = [*arguments.variables, *rest]
    return arguments


def main(words: Sequence[str] | None = None) -> int:
    try:
        with _standard_output():  # for --help and --version
            arguments = _parsed(sys.argv[1:] if words is None else words)
        arguments.action(arguments)
    except InputError as error:
        print(f"logitreport: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print("logitreport: The computer ran out of memory. Use fewer rows, columns or levels.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def run() -> None:
    """The process's entry. It spends no time collecting garbage during the imports, or freeing them at exit."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")
    gc.disable()
    try:
        status = main()
    except BrokenPipeError:
        status = 1
    sys.stderr.flush()
    os._exit(status)
