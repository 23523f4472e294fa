"""The object that a notebook's first cell makes: a student's exercises and the record of their work."""

from collections.abc import Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from IPython.display import display

from dtwidgets.exercises import cards, kernel
from dtwidgets.exercises.cards import Card
from dtwidgets.exercises.dice import normalise
from dtwidgets.exercises.exercise import NEEDS_ID, Exercise
from dtwidgets.exercises.record import MIME
from dtwidgets.exercises.saved_work import SavedWork
from dtwidgets.exercises.syllabus import Syllabus
from dtwidgets.views.wording import counted


class Lesson:
    """The exercises of a built-in lesson, or of your own module, as drawn for one student.

    With `homework=True` an id is needed, there are no hints, and a check only records the answer.
    """

    def __init__(self, name: str | ModuleType, student: str = "", term: str = "", homework: bool = False) -> None:
        self._syllabus = Syllabus(name)
        self.name, self.title = self._syllabus.name, self._syllabus.title
        self.student = normalise(student)
        self.term = normalise(term) if self.student else ""
        self.homework = homework
        self._exercises: dict[str, Exercise] = {}
        self._work = SavedWork(self.name, self.student, self.term)
        self._greeting = self._greet()
        if kernel.in_kernel():
            handle = display(self._banner(), display_id=True)
            self._work.on_write = lambda: handle.update(self._banner())

    def __repr__(self) -> str:
        return f"Lesson({self.name!r}, student={self.student!r})"

    def __getitem__(self, name: str) -> Exercise:
        if name not in self._exercises:
            self._exercises[name] = Exercise(self._syllabus, name, self._work, self.homework)
        return self._exercises[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._syllabus.makers)

    def _greet(self) -> list[str]:
        record, owner = self._work.record, (self.student, self.term)
        if self.student:
            notes = [f"These questions are drawn for the id {self.student}. Run each one's cell to see yours."]
        elif self.homework:
            notes = [f"This is homework, so it needs your id. {NEEDS_ID}"]
        else:
            notes = ["These are practice questions. To hand work in, type your id above before you start."]
        answered = {entry.exercise for entry in record if entry.key[:2] == owner}
        if self._work.earlier not in (None, owner) or any(entry.exercise not in answered for entry in record):
            notes.append(
                "The questions changed with the id, so read them again and redo your numbers and trees. "
                "Earlier answers are kept, and come back with the earlier id."
            )
        return notes

    def _banner(self) -> Card:
        """The first cell's output. It carries the whole record, so an answer outlives its own cell."""
        notes = [*self._greeting, *self._work.notices]
        colour = cards.AMBER if len(notes) > 1 or (self.homework and not self.student) else cards.BLUE
        count = len(self._syllabus.makers)
        card = cards.notice_card(colour, self.title, notes, counted(count, "exercise"))
        return Card(card.text, card.html, {MIME: self._work.record.to_json()})

    def progress(self) -> "Progress":
        """The marks so far, what has changed since it was checked, and a download to hand in."""
        rows, earned, answered = [], 0.0, 0
        exercises = [self[name] for name in self]
        for exercise in exercises:
            credit, tried, state = exercise.standing()
            earned, answered = earned + (credit or 0) * exercise.points, answered + tried
            colour = cards.judgement(credit)[0] if credit is not None else cards.BLUE if tried else cards.GREY
            marks = "" if self.homework else cards.marks_text(credit or 0, exercise.points)
            rows.append((colour, exercise.title, state, marks))
        points = sum(exercise.points for exercise in exercises)
        if self.homework:
            total, share = f"{answered} of {len(rows)} recorded", answered / len(rows)
        else:
            total, share = f"{round(earned, 2):g} of {cards.points_text(points)}", earned / points
        card = cards.progress_card("Your progress", total, share, rows)
        return Progress(card.text, card.html, {MIME: self._work.record.to_json()}, self._work)


@dataclass(repr=False)
class Progress(Card):
    """The table of marks, shown with a download button under it."""

    work: Any = None

    def _ipython_display_(self) -> None:
        from dtwidgets.exercises.download import DownloadButton

        display(Card(self.text, self.html, self.extra), DownloadButton(self.work))
