"""What each command does. It imports the libraries only once it has work for them."""

import argparse
import gc
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..options import DEFAULTS, OPTIONS
from ..options.typed import typed_options
from ..options.validating import REPORTING
from .wording import in_command_terms

if TYPE_CHECKING:
    from ..api import Model, Report
    from ..document import Document
    from ..findings.finding import Findings


def _options(arguments: argparse.Namespace) -> dict[str, Any]:
    options = typed_options({name: words for name in OPTIONS if (words := getattr(arguments, name, None))})
    DEFAULTS.changed(**options)  # a bad one is refused before the libraries load
    return options


@contextmanager
def standard_output() -> Iterator[None]:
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
    with standard_output():
        print(text)


def fit(arguments: argparse.Namespace) -> None:
    options = _options(arguments)
    from .. import api

    fitting = partial(api.fit, arguments.formula, arguments.data, **options)
    _deliver(arguments, fitting, arguments.data, options.get("validation_data"))


def run(arguments: argparse.Namespace) -> None:
    options = _options(arguments)
    from ..api.functions import fit_plan
    from ..api.plan import open_plan

    plan = open_plan(arguments.plan)
    others = (each.get("validation_data") for each in (plan.options, options))
    _deliver(arguments, partial(fit_plan, plan, options), plan.path, plan.data, *others)


def _deliver(arguments: argparse.Namespace, fitting: Callable[[], "Model"], *read: object) -> None:
    """Check where the files will go, fit the model, and write them all. None may replace a file that is `read`."""
    from ..api.reports import PLAN, paths_of
    from ..render import files

    inputs = paths_of(*read)
    targets, saved = _targets(arguments, inputs)
    updated = arguments.save_updated and files.check_target(arguments.save_updated, [".json"], inputs)
    if updated and updated.resolve() in [target.resolve() for target in (*targets, saved) if target]:
        raise InputError("--save-updated names a file that --save or -o does too. Give each its own name.")
    plan = arguments.save_plan and files.check_target(arguments.save_plan, [PLAN], inputs)
    model = fitting()
    report = model.report()
    contents = {plan: report.to_plan(plan.parent).encode()} if plan else {}
    contents |= _contents(arguments, report, targets)
    if saved:
        contents[saved] = model.to_json().encode()
    if updated:
        if not model._options.update:
            raise InputError("--save-updated writes the updated model. Add --update intercept or --update slope.")
        contents[updated] = model.updated().to_json().encode()
    files.write(contents)
    _conclude(arguments, model._brief, lambda: model.findings, arguments.save_updated, arguments.save_plan)


def _targets(arguments: argparse.Namespace, inputs: tuple[Path, ...]) -> tuple[list[Path], Path | None]:
    """Those of the reports, and of the saved model."""
    from ..api.reports import SUFFIXES
    from ..render import files

    targets = [files.check_target(path, SUFFIXES, inputs) for path in arguments.output]
    saved = files.check_target(arguments.save, [".json"], inputs) if arguments.save else None
    if saved and saved.resolve() in [target.resolve() for target in targets]:
        raise InputError("--save and -o name the same file. Give the model and the report different names.")
    return targets, saved


def _contents(arguments: argparse.Namespace, report: "Report", targets: Iterable[Path]) -> dict[Path, bytes]:
    report = report._reworded(partial(in_command_terms, arguments))
    figures = report.figure_files(arguments.figures, arguments.figure_format) if arguments.figures else {}
    return figures | {target: report.to_bytes(target.suffix) for target in targets}


def _conclude(
    arguments: argparse.Namespace,
    brief: Callable[[], "Document"],
    findings: Callable[[], "Findings"],
    *others: str | None,
) -> None:
    from ..console import printable
    from ..render.text import render_text

    say = partial(in_command_terms, arguments)
    if not arguments.output:
        _show(printable(render_text(brief().reworded(say))))
    for finding in findings() if arguments.output else ():
        if finding.severity != "note":
            advice = say(finding.advice, finding.remedies)
            print(f"{finding.severity.capitalize()} [{finding.code}] {say(finding.message)} {advice}", file=sys.stderr)
    if written := [*arguments.output, *filter(None, (arguments.save, *others, arguments.figures))]:
        _show(f"Wrote {', '.join(written)}")


def validate(arguments: argparse.Namespace) -> None:
    options = _options(arguments)
    update = options.pop("update", "").lower()
    if arguments.save and not update:
        raise InputError("--save writes the updated model. Add --update intercept or --update slope.")
    from .. import api
    from ..api.reports import paths_of
    from ..findings.validation import validation_findings
    from ..present.validating.report import validation_brief
    from ..render import files

    targets, saved = _targets(arguments, paths_of(arguments.model, arguments.data))
    model, reporting = api.load(arguments.model), {name: options.pop(name) for name in REPORTING if name in options}
    test = partial(model.update, refit=update) if update else model.validate
    result: Any = test(arguments.data, arguments.outcome, **options)
    contents = _contents(arguments, result.report(**reporting), targets)
    files.write(contents | ({saved: result.to_json().encode()} if saved else {}))
    study = result._validation
    _conclude(arguments, partial(validation_brief, study), partial(validation_findings, study))


def compare(arguments: argparse.Namespace) -> None:
    options = _options(arguments)
    from ..api.comparing import compare_command

    _show(compare_command(arguments.models, arguments.output, options))


def table_one(arguments: argparse.Namespace) -> None:
    options = _options(arguments)
    from .. import api
    from ..api.reports import SUFFIXES, paths_of
    from ..render import files

    targets = [files.check_target(path, SUFFIXES, paths_of(arguments.data)) for path in arguments.output]
    table = api.table_one(arguments.data, arguments.by, arguments.variables or None, **options)
    table.save(*targets)
    _show(f"Wrote {', '.join(arguments.output)}" if targets else str(table))


def predict(arguments: argparse.Namespace) -> None:
    from .. import api
    from ..api.reports import paths_of
    from ..render import files

    target = arguments.output and files.check_target(arguments.output, [".csv"], paths_of(arguments.data))
    scored = api.load(arguments.model).scored_csv(arguments.data, **_options(arguments))
    if target:
        encoding = "utf-8" if scored.isascii() else "utf-8-sig"  # Excel needs the mark to read UTF-8
        files.write({target: scored.encode(encoding)})
        _show(f"Wrote {arguments.output}")
    else:
        with standard_output():
            sys.stdout.buffer.write(scored.encode())


def columns(arguments: argparse.Namespace) -> None:
    from .. import api
    from ..present.brief import columns_brief
    from ..render.text import render_text

    _show(render_text(columns_brief(api.columns(arguments.data, **_options(arguments)))))


def examples(arguments: argparse.Namespace) -> None:
    from ..api.examples import copy_examples

    _show(copy_examples(arguments.folder))


def serve(arguments: argparse.Namespace) -> None:
    from .. import web

    gc.enable()
    web.serve(arguments.port, not arguments.no_browser)
