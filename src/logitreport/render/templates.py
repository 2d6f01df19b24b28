"""Where the templates are."""

from pathlib import Path

import jinja2

from ..errors import InputError


def shipped(name: str) -> Path:
    """A folder that the wheel holds inside the package, and a checkout at its root."""
    package = Path(__file__).resolve().parents[1]
    return package / name if (package / name).is_dir() else package.parents[1] / name


def environment(override: str | None = None) -> jinja2.Environment:
    if override is not None and not Path(override).is_dir():
        raise InputError(f"The option 'templates' names '{override}', which is not a folder.")
    loader = jinja2.FileSystemLoader([*([override] if override else []), shipped("report_templates")])
    return jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )


def source(templates: jinja2.Environment, name: str) -> str:
    """A file as it stands, not run as a template."""
    assert templates.loader is not None
    return templates.loader.get_source(templates, name)[0]
