"""Write a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

from ..errors import InputError

PathLike = str | os.PathLike[str]


def check_target(path: PathLike, suffixes: Iterable[str], inputs: Iterable[Path] = ()) -> Path:
    """Refuse at once what could not be written after a long run, and never write over the data."""
    target, suffixes = Path(path).expanduser(), list(suffixes)
    if target.suffix.lower() not in suffixes:
        raise InputError(f"'{target}' must end in one of {', '.join(suffixes)}, which chooses its format.")
    if not target.parent.is_dir() or target.is_dir():
        raise InputError(
            f"'{target}' cannot be written: " + ("it is a folder." if target.is_dir() else "its folder does not exist.")
        )
    if target.exists() and any(source.exists() and target.samefile(source) for source in inputs):
        raise InputError(f"'{target}' is an input of this analysis, and would be lost. Choose another name.")
    return target


def write(path: Path, content: bytes) -> None:
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(content)
        draft.replace(target)
    except OSError as error:
        raise InputError(
            f"'{path}' cannot be written: {error.strerror}. If another program has it open, close it."
        ) from None
    finally:
        draft.unlink(missing_ok=True)
