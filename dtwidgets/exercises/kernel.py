"""What the running Jupyter kernel knows: the cell in hand, the cells run so far and the notebook's file."""

import json
import os
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython


@dataclass(frozen=True)
class CellRun:
    """One running of a cell. Colab and scripts give a cell no id."""

    id: str
    code: str
    time: float


def in_kernel() -> bool:
    return hasattr(get_ipython(), "kernel")


def running_cell() -> CellRun:
    shell: Any = get_ipython()
    request = shell.get_parent() if in_kernel() else {}
    cell_id = request.get("metadata", {}).get("cellId", "")
    return CellRun(cell_id, request.get("content", {}).get("code", ""), time.time())


@cache
def cell_runs() -> list[CellRun]:
    """The cells run since the first call, in order. The list keeps growing."""
    runs = [running_cell()]
    if in_kernel():
        shell: Any = get_ipython()
        shell.events.register("pre_run_cell", lambda _: runs.append(running_cell()))
    return runs


def read_notebook(path: Path) -> dict[str, Any] | None:
    """A notebook's JSON, or None for a file that is missing or is not a notebook."""
    try:
        notebook = json.loads(path.read_bytes())
        return notebook if all("source" in cell for cell in notebook["cells"]) else None
    except (OSError, ValueError, TypeError, KeyError):
        return None


def notebooks_holding(cell: CellRun) -> dict[Path, dict[str, Any]]:
    """The saved notebooks that could be the running one, newest first.

    Jupyter's own name for it goes stale when the file is renamed, so the cell's id has to agree.
    """
    if not cell.id:
        return {}
    named = Path(os.environ.get("JPY_SESSION_NAME", "")).name
    paths = [path for path in Path.cwd().glob("*.ipynb") if path.is_file()]
    found = {}
    for path in sorted(paths, key=lambda path: (path.name == named, path.stat().st_mtime), reverse=True):
        notebook = read_notebook(path)
        if notebook and any(saved.get("id") == cell.id for saved in notebook["cells"]):
            if path.name == named:
                return {path: notebook}
            found[path] = notebook
    return found
