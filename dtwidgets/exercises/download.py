"""A button that downloads the notebook as it is now, whether or not it was saved."""

import json
from pathlib import Path
from typing import Any

import anywidget
from nbformat import v4

from dtwidgets.exercises import kernel
from dtwidgets.exercises.record import MIME
from dtwidgets.exercises.saved_work import SavedWork


def live_notebook(work: SavedWork) -> tuple[str, dict[str, Any]]:
    """A file name, and the saved notebook with the live record and the code run since it was saved."""
    name, notebook, saved_at = f"{work.record.lesson}.ipynb", v4.new_notebook(), 0.0
    if found := work.notebook():
        name, notebook, saved_at = found[0].name, found[1], found[0].stat().st_mtime
    cells = notebook["cells"]
    for run in kernel.cell_runs():
        if run.time > saved_at and run.code.strip():
            _cell_for(run, cells)["source"] = run.code
    for cell in cells:
        for output in cell.get("outputs", ()):
            output.get("data", {}).pop(MIME, None)
    data = {"text/plain": "Your answers are recorded here.", MIME: work.record.to_json()}
    _cell_for(work.first_cell, cells)["outputs"] = [v4.new_output("display_data", data)]
    return name, notebook


def _cell_for(run: kernel.CellRun, cells: list[dict[str, Any]]) -> dict[str, Any]:
    """The cell that was run, added at the end if the saved notebook lacks it."""
    for cell in cells:
        same = cell.get("id") == run.id if run.id else "".join(cell["source"]) == run.code
        if same and cell["cell_type"] == "code":
            return cell
    cells.append(v4.new_code_cell(run.code))
    if run.id and all(cell.get("id") != run.id for cell in cells):
        cells[-1]["id"] = run.id
    return cells[-1]


class DownloadButton(anywidget.AnyWidget):
    """The file is made at the click, so it is never stale and no copy of it is stored in an output."""

    _esm = Path(__file__).with_name("download.js")

    def __init__(self, work: SavedWork) -> None:
        super().__init__()
        self._work = work
        self.on_msg(self._answer)

    def __repr__(self) -> str:
        return "Run this cell for a button that downloads your work."

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return data | {"text/plain": repr(self)}, metadata

    def _answer(self, _: object, request: dict[str, Any], buffers: object) -> None:
        name, notebook = live_notebook(self._work)
        self.send({"ticket": request["ticket"], "name": name}, [json.dumps(notebook, indent=1).encode()])
