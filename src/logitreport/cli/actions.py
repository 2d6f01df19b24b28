"""What each command does. It imports the libraries only once it has work for them."""

import argparse
import gc
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..options import DEFAULTS, OPTIONS
from ..options.typed import typed_options
from .wording import in_command_terms

if TYPE_CHECKING:
    from ..api import Model, Report
    from ..api.existing import Tested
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
    _deliver(arguments, fitting, "update" in options, arguments.data, options.get("validation_data"))


def run(arguments: argparse.Namespace) -> None:
    options = _options(arguments)
    from ..api.existing import tested_by
    from ..api.functions import fit_plan
    from ..api.plan import open_plan

    plan = open_plan(arguments.plan)
    updates, read = "update" in plan.overlaid(options), (plan.path, plan.data, *plan.models)
    if plan.models:
        _deliver_tested(arguments, partial(tested_by, plan, options), updates, *read)
    else:
        others = (each.get("validation_data") for each in (plan.options, options))
        _deliver(arguments, partial(fit_plan, plan, options), updates, *read, *others)


@dataclass(frozen=True, kw_only=True)
class _Outputs:
    """Where the files will go, checked before the work. None may replace a file that is read."""

    reports: list[Path]
    saved: Path | None
    updated: Path | None
    plan: Path | None

    @classmethod
    def of(cls, arguments: argparse.Namespace, read: Iterable[object], updates: bool) -> "_Outputs":
        from ..api.reports import PLAN, SUFFIXES, paths_of
        from ..render import files

        def target(path: str | None, suffix: str) -> Path | None:
            return files.check_target(path, [suffix], inputs) if path else None

        inputs = paths_of(*read)
        reports = [files.check_target(path, SUFFIXES, inputs) for path in arguments.output]
        saved, updated = target(arguments.save, ".json"), target(arguments.save_updated, ".json")
        if updated and not updates:
            raise InputError("--save-updated writes the updated model. Add --update intercept or --update slope.")
        flags = {path.resolve(): "-o" for path in reports}
        for flag, path in (("--save", saved), ("--save-updated", updated)):
            if path and (other := flags.setdefault(path.resolve(), flag)) != flag:
                raise InputError(f"{flag} and {other} name the same file. Give each a name of its own.")
        return cls(reports=reports, saved=saved, updated=updated, plan=target(arguments.save_plan, PLAN))


def _deliver(arguments: argparse.Namespace, fitting: Callable[[], "Model"], updates: bool, *read: object) -> None:
    from ..render import files

    outputs = _Outputs.of(arguments, read, updates)
    model = fitting()
    contents = _contents(arguments, model.report(), outputs)
    if outputs.saved:
        contents[outputs.saved] = model.to_json().encode()
    if outputs.updated:
        contents[outputs.updated] = model.updated().to_json().encode()
    files.write(contents)
    _conclude(arguments, model._brief, lambda: model.findings)


def _contents(arguments: argparse.Namespace, report: "Report", outputs: _Outputs) -> dict[Path, bytes]:
    plan = {outputs.plan: report.to_plan(outputs.plan.parent).encode()} if outputs.plan else {}
    report = report._reworded(partial(in_command_terms, arguments))
    figures = report.figure_files(arguments.figures, arguments.figure_format) if arguments.figures else {}
    return plan | figures | {target: report.to_bytes(target.suffix) for target in outputs.reports}


def _conclude(
    arguments: argparse.Namespace, brief: Callable[[], "Document"], findings: Callable[[], "Findings"]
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
    others = (arguments.save, arguments.save_updated, arguments.save_plan, arguments.figures)
    if written := [*arguments.output, *filter(None, others)]:
        _show(f"Wrote {', '.join(written)}")


def validate(arguments: argparse.Namespace) -> None:
    options = _options(arguments)
    from ..api.existing import tested

    testing = partial(tested, [arguments.model], arguments.data, arguments.outcome, options)
    _deliver_tested(arguments, testing, "update" in options, arguments.model, arguments.data)


def _deliver_tested(
    arguments: argparse.Namespace, testing: Callable[[], "Tested"], updates: bool, *read: object
) -> None:
    from ..render import files

    outputs = _Outputs.of(arguments, read, updates)
    if outputs.saved and not updates:
        raise InputError("--save writes the updated model. Add --update intercept or --update slope.")
    result = testing()
    models = [own for own in (outputs.saved, outputs.updated) if own]
    saved = dict.fromkeys(models, result.model.to_json().encode()) if models and result.model else {}
    files.write(_contents(arguments, result.report, outputs) | saved)
    _conclude(arguments, result.brief, lambda: result.findings)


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
