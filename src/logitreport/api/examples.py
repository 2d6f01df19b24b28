"""Public data sets and plans that install with the package. notebooks/data/README.md has their sources."""

import re
from pathlib import Path

import pandas as pd

from ..errors import InputError, clipped, suggestion
from ..render import files
from ..render.templates import shipped

FILES = {
    "births": "birthwt.csv",
    "diabetes": "pima_train.csv",
    "diabetes_test": "pima_test.csv",
    "infertility": "infert.csv",
    "liver": "pbc.csv",
    "nhanes": "nhanes.csv",
    "respiratory": "respiratory.csv",
}


def example(name: str) -> pd.DataFrame:
    """A data set to try things on.

    births
        189 births in Springfield, Massachusetts, with low birth weight as `low` (Hosmer and Lemeshow 1989).
    diabetes, diabetes_test
        200 and 332 Pima women, with diabetes as `type` (Smith and others 1988).
    infertility
        A matched case-control study of 248 women, in sets numbered by `stratum` (Trichopoulos and others 1976).
    liver
        418 patients with primary biliary cholangitis at the Mayo Clinic, with its `stage` (Dickson and others 1989).
    nhanes
        8,591 people in the US National Health and Nutrition Examination Survey of 2009 to 2010, with its design.
    respiratory
        A trial with four visits for each of 111 patients, from R's geepack.

    >>> import logitreport as lr
    >>> lr.example("births").shape[0]
    189
    """
    if not isinstance(name, str) or name not in FILES:
        raise InputError(f"There is no example {name!r}. {suggestion(str(name), FILES, 'examples')}")
    return pd.read_csv(shipped("notebooks/data") / FILES[name])


def example_files() -> dict[str, bytes]:
    """The manual's plans and their data by name, as they would lie side by side in one folder."""
    data = {path.name: path.read_bytes() for path in shipped("notebooks/data").iterdir() if path.is_file()}
    plans = {
        path.name: re.sub(rb"(\.\./)?notebooks/data/|examples/", b"", path.read_bytes())
        for path in shipped("examples").glob("*.toml")
    }
    return dict(sorted((data | plans).items()))


def copy_examples(folder: str) -> str:
    """Write them, and say what was done. A file that is there already may hold someone's work, so it stays."""
    target, wanted = Path(folder), example_files()
    try:
        target.mkdir(parents=True, exist_ok=True)
        new = {target / name: content for name, content in wanted.items() if not (target / name).exists()}
    except OSError as error:
        raise InputError(f"The folder '{clipped(folder)}' cannot be made: {error.strerror}. Name another.") from None
    files.write(new)
    kept = "" if len(new) == len(wanted) else " The others were there already, and are unchanged."
    return f"Wrote {len(new)} of {len(wanted)} files to {target.resolve()}.{kept}"
