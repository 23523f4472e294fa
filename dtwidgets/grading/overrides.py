"""The marks that an instructor sets by hand, kept in a file that marking reads and never rewrites."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dtwidgets.engine.names import unknown
from dtwidgets.exercises.dice import normalise
from dtwidgets.grading.results import Result, figure
from dtwidgets.grading.sheets import number_in, read_sheet

HEADER = ("student", "exercise", "mark", "comment")
TOTAL = "total"


@dataclass(frozen=True)
class Override:
    """`student` is an id or a file's name; `exercise` is a name, "total", or either after "lesson."."""

    where: str
    student: str
    exercise: str
    mark: float
    comment: str


def read_overrides(path: Path) -> list[Override]:
    sheet = read_sheet(path)
    columns = [sheet.column("student", "file"), sheet.column("exercise"), sheet.column("mark", "score")]
    if None in columns:
        raise ValueError(f"The first line of {path} must be the headings {','.join(HEADER)}.")
    overrides: dict[tuple[str, str], Override] = {}
    for line, row in sheet.rows.items():
        where = f"{path}, line {line}"
        student, exercise, text, comment = (
            "" if column is None else row[column].strip() for column in (*columns, sheet.column("comment"))
        )
        mark, key = number_in(text), (normalise(student), normalise(exercise))
        if not all(key):
            raise ValueError(f"{where} needs a student, and an exercise or the word {TOTAL}.")
        if mark is None or mark < 0:
            raise ValueError(f"{where}: the mark {text!r} is not a number from 0 up.")
        if key in overrides and overrides[key].mark != mark:
            raise ValueError(f"{where} gives {student} a second mark for {exercise}.")
        overrides[key] = Override(where, *key, mark, comment)
    return list(overrides.values())


def apply_overrides(overrides: Sequence[Override], results: Sequence[Result]) -> list[str]:
    """Set the marks, and return a line for each override whose student is not among the results."""
    unused = []
    for override in overrides:
        lesson, _, exercise = override.exercise.rpartition(".")
        # grades.csv puts an apostrophe before a name that starts like a formula.
        names = {override.student, override.student.removeprefix("'")}
        theirs = [result for result in results if names & {normalise(result.name), normalise(result.file)}]
        theirs = [result for result in theirs if lesson in ("", normalise(result.lesson))]
        if not theirs:
            unused.append(f"{override.where} was not used: no submission matches {override.student}.")
            continue
        known = {normalise(mark.exercise) for result in theirs for mark in result.marks} | {TOTAL}
        if exercise not in known:
            raise unknown("exercise", exercise, sorted(known), f" for {override.student} ({override.where})")
        theirs = [
            result for result in theirs if exercise in (TOTAL, *(normalise(mark.exercise) for mark in result.marks))
        ]
        if len({result.lesson for result in theirs} - {""}) > 1:
            raise ValueError(f"{override.where} fits several lessons. Write {theirs[-1].lesson}.{exercise}.")
        for result in theirs:
            _apply(override, exercise, result)
    return unused


def _apply(override: Override, exercise: str, result: Result) -> None:
    mark = next((mark for mark in result.marks if normalise(mark.exercise) == exercise), None)
    most = mark.points if mark else result.max_score
    if most is not None and override.mark > most:
        raise ValueError(f"{override.where}: {figure(override.mark)} is more than the {figure(most)} on offer.")
    target = mark or result
    target.override = override.mark
    target.notes.append(f"Your instructor set this mark. {override.comment}".strip())
