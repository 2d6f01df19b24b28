"""Plans as files: opening one, and writing the plan of an analysis."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..data.read import content_of
from ..data.source import Upload
from ..errors import InputError
from ..models.study import Study
from ..options import Options
from ..render.files import PathLike
from ..storage import plan
from ..storage.plan_writing import as_written, encode, encode_testing, name_beside


def open_plan(path: PathLike) -> plan.Plan:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f'The plan must be a file\'s path, such as "plan.toml", not {type(path).__name__}.')
    file = Path(os.path.expanduser(path))
    try:
        if os.path.isfile(file) and file.stat().st_size > plan.MAX_BYTES:
            raise InputError(f"'{file.name}' is over {plan.MAX_BYTES // 10**6} MB, the limit for a plan.")
        return plan.decode(content_of(file, plan.MAX_BYTES), file)
    except InputError as error:
        if file.suffix.lower() in (".toml", ".txt"):
            raise
        raise InputError(f"{error}\nIs it the right file? A plan is a .toml file that names the data.") from None


def plan_text(study: Study, options: Options, inputs: tuple[Path, ...], folder: Path | None) -> str:
    """With every option given. `inputs` start with the data and end with any validation data, if those are paths.

    Without a `folder`, the plan is to be kept beside its data.
    """
    sample, given = study.fit.sample, as_written(options.given())
    file, other = sample.account.file, options.validation_data
    if file in (None, "-") or not isinstance(other, str | os.PathLike | Upload | None) or other == "-":
        raise InputError(
            "A plan names its data by a file's path, and these came from a DataFrame or standard input. Save the data "
            "as a file, and fit from that."
        )
    if other is not None:
        path = other.name if isinstance(other, Upload) else _path_from(folder, inputs[-1])
        given["validation_data"] = path if folder else name_beside(path, str(file))
    return encode(sample.formula.text, _path_from(folder, inputs[0]) if inputs else str(file), given)


def testing_plan_text(
    models: Sequence[Any], data: Any, outcome: str | None, given: Mapping[str, Any], folder: Path | None
) -> str:
    """Each model is a file, or an equation that the plan is to hold. `given` are checked options."""
    if data == "-":
        raise InputError("A plan names its data by a file's path, and these came from standard input. Save them first.")

    def path(file: Any) -> str:
        return file.name if isinstance(file, Upload) else _path_from(folder, Path(file).expanduser().absolute())

    named = [own if isinstance(own, Mapping) else path(own) for own in models]
    return encode_testing(named, path(data), outcome, as_written(given))


def _path_from(folder: Path | None, file: Path) -> str:
    file = file.parent.resolve() / file.name  # a link keeps its own name, which tells the format
    try:
        path = Path(os.path.relpath(file, folder.resolve()) if folder else file.name).as_posix()
    except ValueError:  # on another drive of Windows
        return file.as_posix()
    return f"./{path}" if path.startswith(("-", "~")) else path
