"""Run the notebooks and store their results, so that they can be read on the web: python notebooks/refresh.py"""

from pathlib import Path

import nbformat
from nbclient import NotebookClient

FOLDER = Path(__file__).parent


def make_static(data: dict[str, str]) -> None:
    """Web viewers strip frames and style sheets, so only a DataFrame keeps its HTML."""
    if 'class="dataframe"' not in data.get("text/html", ""):
        data.pop("text/html", None)


for path in sorted(FOLDER.glob("*.ipynb")):
    notebook = nbformat.read(path, as_version=4)
    metadata = dict(notebook.metadata)
    NotebookClient(notebook, record_timing=False, resources={"metadata": {"path": FOLDER}}).execute()
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            make_static(output.get("data", {}))
    notebook.metadata = metadata
    nbformat.write(notebook, path)
