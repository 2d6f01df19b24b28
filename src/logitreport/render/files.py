"""Write files whole, and all of them or none."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ..errors import InputError, clipped

PathLike = str | os.PathLike[str]
_NOT_ON_WINDOWS = '<>:"|?*'


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError) as error:
        advice = (
            "If another program has it open, close it."
            if isinstance(error, PermissionError)
            else "Choose another name or place."
        )
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"'{clipped(str(path), 200)}' cannot be written: {cause}. {advice}") from None


def check_target(path: PathLike, suffixes: Iterable[str], inputs: Iterable[Path] = ()) -> Path:
    """Refuse at once what could not be written after a long run, and never write over the data."""
    target, suffixes = Path(path).expanduser(), list(suffixes)
    if target.suffix.lower() not in suffixes:
        raise InputError(f"'{target}' must end in one of {', '.join(suffixes)}, which chooses its format.")
    with _refusing(target):
        if not target.parent.is_dir():
            raise InputError(f"'{target}' cannot be written: its folder does not exist.")
        if target.exists() and any(os.path.exists(source) and target.samefile(source) for source in inputs):
            raise InputError(f"'{target}' is an input of this analysis, and would be lost. Choose another name.")
        _check_replaceable(target)
        if os.name == "nt" and target.exists():
            target.open("r+b").close()  # fails while Word or Excel holds the file
    return target


def _check_replaceable(target: Path) -> None:
    if os.name == "nt" and set(target.name) & set(_NOT_ON_WINDOWS):
        signs = " ".join(_NOT_ON_WINDOWS)
        raise InputError(f"'{target}' cannot be written: Windows allows none of {signs} in a name. Choose another.")
    with suppress(FileNotFoundError):
        mode = target.stat().st_mode
        if not stat.S_ISREG(mode):
            kind = "a folder" if stat.S_ISDIR(mode) else "not an ordinary file"
            raise InputError(f"'{target}' cannot be written: it is {kind}. Choose another name.")
        if not mode & stat.S_IWUSR:
            raise InputError(f"'{target}' cannot be written: it is read-only. Choose another name, or allow writing.")


def write(contents: Mapping[Path, bytes]) -> None:
    """Every file is drafted beside its place before any is replaced, and a failure undoes all that was done."""
    drafts, earlier = [], []
    with ExitStack() as undo:
        for path, content in contents.items():
            with _refusing(path):
                _make_folder(path.parent, undo)
                _check_replaceable(path)
                target = path.resolve()
                draft = _beside(target)
                with draft.open("xb") as file:
                    undo.callback(draft.unlink, missing_ok=True)
                    if target.exists():
                        shutil.copymode(target, draft)
                    file.write(content)
                drafts.append((path, target, draft))
        for place, (path, target, draft) in enumerate(drafts, 1):
            with _refusing(path):
                if not target.exists():
                    undo.callback(target.unlink, missing_ok=True)
                elif place < len(drafts):  # nothing can fail after the last, so it is replaced in one step
                    earlier.append(target.replace(_beside(target)))
                    undo.callback(earlier[-1].replace, target)
                draft.replace(target)
        undo.pop_all()
    for path in earlier:
        with suppress(OSError):  # all is written, though on Windows a virus scanner may still hold the old file
            path.unlink()


def _beside(target: Path) -> Path:
    return target.with_name(f".{secrets.token_hex(6)}.tmp")


def _make_folder(folder: Path, undo: ExitStack) -> None:
    for each in reversed([folder, *folder.parents]):
        if not each.is_dir():
            each.mkdir()
            undo.callback(each.rmdir)
