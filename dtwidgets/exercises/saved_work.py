"""Keeping the record safe: gathering it from wherever it was left, and writing the autosave file."""

import hashlib
import json
import os
import secrets
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from dtwidgets.exercises import kernel
from dtwidgets.exercises.record import Entry, Record, records_in

FOLDER = ".dtwidgets"

# Running the first cell again makes a new Lesson, which must not forget what the last one held.
_in_this_kernel: dict[str, Record] = {}


class SavedWork:
    """One notebook's record. Outside a kernel, and with DTWIDGETS_AUTOSAVE=off, no file is touched."""

    def __init__(self, lesson: str, student: str, term: str) -> None:
        self.record = Record(lesson, student, term)
        self.first_cell = kernel.running_cell()
        self.notices: list[str] = []
        self.on_write: Callable[[], None] = lambda: None
        self._session = secrets.token_hex(4)
        self._folder = Path.cwd() / FOLDER
        self._uses_files = kernel.in_kernel() and os.environ.get("DTWIDGETS_AUTOSAVE") != "off"
        self._notebook_name = ""
        #: The id and term that the notebook had before this run, if that is known.
        self.earlier: tuple[str, str] | None = None
        if kernel.in_kernel():
            kernel.cell_runs()
            if lesson in _in_this_kernel:
                self._take(_in_this_kernel[lesson])
            _in_this_kernel[lesson] = self.record
        if self._uses_files:
            self._gather()
            self._autosave()

    def write(self, entry: Entry, after: Entry | None) -> Entry:
        if after != self.record.current(entry.key, entry.problem):
            # Counting on in the old session would claim to have seen the version being set aside.
            self._session = secrets.token_hex(4)
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        entry = self.record.write(replace(entry, time=now), self._session, after)
        if self._uses_files:
            self._autosave()
        self.on_write()
        return entry

    def notebook(self) -> tuple[Path, dict[str, Any], bool] | None:
        """The saved copy of the running notebook, and whether it is the only one that it could be."""
        found = kernel.notebooks_holding(self.first_cell)

        def likelihood(path: Path) -> tuple[bool, bool]:
            sources = ("".join(cell["source"]) for cell in found[path]["cells"])
            has_work = any(self._own(record) for record in records_in(found[path])[0])
            return self.first_cell.code in sources, has_work

        path = max(found, key=likelihood, default=None)
        return None if path is None else (path, found[path], len(found) == 1)

    def _gather(self) -> None:
        """The notebook's own work comes first, so it stays current where the autosave file disagrees."""
        if found := self.notebook():
            path, notebook, certain = found
            self._notebook_name = path.name
            records, faults = records_in(notebook)
            self.notices += [f"Some work could not be restored: {fault}." for fault in set(faults)]
            for record in records:
                self._take(record if certain else self.record.only(self._own(record)))
            checkpoint = path.parent / ".ipynb_checkpoints" / f"{path.stem}-checkpoint.ipynb"
            for record in records_in(kernel.read_notebook(checkpoint) or {"cells": []})[0]:
                self.record.merge(self._own(record))
        # nbgrader names no notebook, and runs each student's work in a folder of its own.
        anywhere = not self._notebook_name and "NBGRADER_EXECUTION" in os.environ
        for path in self._folder.glob(f"{self.record.lesson}-*.json") if anywhere else ():
            self._load(path)

    def _take(self, record: Record) -> None:
        if record.lesson == self.record.lesson:
            self.earlier = self.earlier or (record.student, record.term)
            self.record.merge(record)

    def _own(self, record: Record) -> list[Entry]:
        owner = self.record.lesson, self.record.student, self.record.term
        return [entry for entry in record if (record.lesson, entry.student, entry.term) == owner]

    def _load(self, path: Path) -> None:
        try:
            saved = Record.from_json(json.loads(path.read_bytes()))
            self.record.catch_up(saved.only(self._own(saved)))
        except FileNotFoundError:
            pass
        except ValueError:
            kept = path.replace(path.with_suffix(f".{self._session}.unreadable"))
            self.notices.append(f"An autosave file could not be read. It is kept as {FOLDER}/{kept.name}.")

    def _autosave(self) -> None:
        # Without an id, only the notebook's name tells two people in one folder apart.
        owner = [self.record.student, self.record.term, "" if self.record.student else self._notebook_name]
        digest = hashlib.sha256(json.dumps(owner).encode()).hexdigest()[:12]
        path = self._folder / f"{self.record.lesson}-{digest}.json"
        try:
            self._load(path)  # another kernel may have written since
            if own := self._own(self.record):
                self._folder.mkdir(exist_ok=True)
                draft = path.with_suffix(f".{self._session}.tmp")
                draft.write_text(json.dumps(self.record.only(own).to_json()), encoding="utf-8")
                draft.replace(path)
        except OSError as error:
            self._uses_files = False
            self.notices.append(f"Autosave is off ({error.strerror}), so save the notebook often.")
