"""The record of a student's work: plain data that can be merged without losing any of it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

MIME = "application/vnd.dtwidgets.record+json"
FORMAT = 1
MOST_ENTRIES = 500

Key = tuple[str, str, str]  # student, term, exercise


class BadRecord(ValueError):
    """A record that is damaged, or is in a later format."""


@dataclass(frozen=True)
class Entry:
    """One answer to one problem. docs/exercises.md describes the fields."""

    student: str
    term: str
    exercise: str
    problem: str
    answer: Any
    time: str = ""
    clock: dict[str, int] = field(default_factory=dict)
    checked: bool = False
    shown: float | None = None
    seen: bool = True
    code: str = ""

    def __post_init__(self) -> None:
        texts = self.student, self.term, self.exercise, self.problem, self.time, self.code
        if not (
            all(isinstance(text, str) for text in texts)
            and all(isinstance(count, int) for count in self.clock.values())
            and (self.shown is None or 0 <= self.shown <= 1)
        ):
            raise TypeError("a field has the wrong type")

    @property
    def key(self) -> Key:
        return self.student, self.term, self.exercise

    def follows(self, other: "Entry") -> bool:
        """Whether this was made in knowledge of the other. Two machines' times could not tell."""
        return all(self.clock.get(session, 0) >= count for session, count in other.clock.items())

    def repeats(self, other: "Entry") -> bool:
        return (self.problem, self.answer) == (other.problem, other.answer)


class Record:
    """For each id and exercise, the current answer and any others that were made without seeing it."""

    def __init__(self, lesson: str, student: str = "", term: str = "", entries: Iterable[Entry] = ()) -> None:
        self.lesson, self.student, self.term = lesson, student, term
        self._versions: dict[Key, list[Entry]] = {}
        self.merge(entries)

    def __iter__(self) -> Iterator[Entry]:
        return (entry for versions in self._versions.values() for entry in versions)

    def versions(self, key: Key) -> list[Entry]:
        """The current entry, then its rivals."""
        return list(self._versions.get(key, ()))

    def merge(self, entries: Iterable[Entry]) -> None:
        """Take in other work. A later version replaces an earlier; one that diverged waits behind it."""
        for entry in entries:
            versions = self._versions.setdefault(entry.key, [])
            if any(known.follows(entry) for known in versions):
                continue
            outdated = [known for known in versions if entry.follows(known) or entry.repeats(known)]
            place = versions.index(outdated[0]) if outdated else len(versions)
            versions[:] = [known for known in versions if known not in outdated]
            versions.insert(place, replace(entry, clock=_latest(entry, *outdated)))

    def catch_up(self, other: "Record") -> None:
        """Merge. Where the other record already knows the current entry, its choice between rivals stands."""
        for key, theirs in other._versions.items():
            ours = self.versions(key)
            informed = bool(ours) and any(entry.follows(ours[0]) for entry in theirs)
            self._versions[key] = []
            self.merge(theirs + ours if informed else ours + theirs)

    def current(self, key: Key, problem: str) -> Entry | None:
        """The current answer to the problem with this fingerprint."""
        return next((entry for entry in self.versions(key) if entry.problem == problem), None)

    def write(self, entry: Entry, session: str, after: Entry | None) -> Entry:
        """Make `entry` current, as the successor of `after`. Versions that `after` never saw are kept."""
        versions = self.versions(entry.key)
        replaced = [known for known in versions if known.repeats(entry) or (after and after.follows(known))]
        tick = 1 + max((known.clock.get(session, 0) for known in versions), default=0)
        entry = replace(entry, clock=_latest(after or entry, *replaced) | {session: tick})
        self._versions[entry.key] = [entry, *(known for known in versions if known not in replaced)]
        return entry

    def origin(self, entry: Entry) -> Entry | None:
        """The same answer given to another id's variant, as when Run All follows a change of id."""
        same = (old for old in self if (old.exercise, old.answer) == (entry.exercise, entry.answer))
        return next((old for old in same if old.key != entry.key and old.problem != entry.problem), None)

    def only(self, entries: Iterable[Entry]) -> "Record":
        return Record(self.lesson, self.student, self.term, entries)

    def to_json(self) -> dict[str, Any]:
        header = {"format": FORMAT, "lesson": self.lesson, "student": self.student, "term": self.term}
        return header | {"entries": [asdict(entry) for entry in self]}

    @classmethod
    def from_json(cls, data: Any) -> "Record":
        if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > FORMAT:
            raise BadRecord("the saved answers come from a later version of dtwidgets; upgrade it")
        try:
            header = data["lesson"], data["student"], data["term"]
            if data["format"] != FORMAT or not all(isinstance(text, str) for text in header):
                raise TypeError("the header is not valid")
            if len(data["entries"]) > MOST_ENTRIES:
                raise TypeError(f"there are more than {MOST_ENTRIES:,}")
            return cls(*header, [Entry(**fields) for fields in data["entries"]])
        except (TypeError, KeyError, AttributeError) as error:
            raise BadRecord(f"the saved answers are damaged ({error})") from None


def _latest(*entries: Entry) -> dict[str, int]:
    sessions = sorted({session for entry in entries for session in entry.clock})
    return {session: max(entry.clock.get(session, 0) for entry in entries) for session in sessions}


def records_in(notebook: Mapping[str, Any]) -> tuple[list[Record], list[str]]:
    """The records in a notebook's outputs, latest first, and why any others can't be read."""
    records, faults = [], []
    for cell in notebook["cells"]:
        for output in cell.get("outputs") or ():
            if MIME in output.get("data", ()):
                try:
                    records.append(Record.from_json(output["data"][MIME]))
                except BadRecord as error:
                    faults.append(str(error))
    records.sort(key=lambda record: max((entry.time for entry in record), default=""), reverse=True)
    return records, faults
