"""The command: its entry and its exit status."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence

from ..errors import InputError
from .actions import standard_output
from .parsing import parsed, parser
from .wording import in_command_terms

__all__ = ["main", "parser", "run"]


def main(words: Sequence[str] | None = None) -> int:
    arguments = argparse.Namespace()
    try:
        with standard_output():  # for --help and --version
            arguments = parsed(sys.argv[1:] if words is None else words)
        arguments.action(arguments)
    except InputError as error:
        print(f"logitreport: {in_command_terms(arguments, str(error), error.remedies)}", file=sys.stderr)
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
