"""Finding the files that students handed in, and who the learning platform says they came from."""

import re
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

MOST_FILES = 20_000
MOST_NOTEBOOK_BYTES = 50 * 2**20

CANVAS = re.compile(r"(?:^|/)(?P<person>[^_/]*)_(?:(?:LATE|late)_)?(?P<number>\d+)_\d+_[^/]+$")
MOODLE = re.compile(r"(?:^|/)(?P<person>[^/]*)_(?P<number>\d+)_assignsubmission_")
# What a student hands in by mistake for the notebook.
WRONG_FORMATS = {".html", ".htm", ".pdf", ".zip", ".docx", ".py", ".json"}


class Unmarkable(Exception):
    """A file that can't be marked at all. The message becomes its status."""


@dataclass(frozen=True)
class Sender:
    platform: str
    number: str
    name: str


@dataclass(frozen=True)
class Submission:
    """A file, by its name in the folder or zip. A zip is read in memory and never unpacked."""

    name: str
    path: Path
    in_zip: bool = False

    @property
    def sender(self) -> Sender | None:
        for platform, pattern in (("moodle", MOODLE), ("canvas", CANVAS)):
            if match := pattern.search(self.name):
                return Sender(platform, match["number"], match["person"])
        return None

    @property
    def is_notebook(self) -> bool:
        return ".ipynb" in PurePosixPath(self.name).name.lower()  # browsers add .json or .txt

    def read(self) -> bytes:
        if not self.is_notebook:
            raise Unmarkable("unreadable: not a notebook; ask for the .ipynb file")
        try:
            with zipfile.ZipFile(self.path).open(self.name) if self.in_zip else self.path.open("rb") as file:
                content = file.read(MOST_NOTEBOOK_BYTES + 1)
        except (OSError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise Unmarkable(f"unreadable: {error}") from None
        if len(content) > MOST_NOTEBOOK_BYTES:
            raise Unmarkable(f"too large: the limit is {MOST_NOTEBOOK_BYTES // 2**20} MB")
        return content


def collect(path: Path, ignoring: Iterable[Path] = ()) -> list[Submission]:
    """Every notebook, and every other file that seems to be all that someone handed in."""
    if not path.exists():
        raise FileNotFoundError(f"There is no file or folder {path}.")
    if path.is_file() and path.suffix.lower() != ".zip":
        return [Submission(path.name, path)]
    files = _in_folder(path, ignoring) if path.is_dir() else _in_zip(path)
    files = sorted((file for file in files if not _is_clutter(file.name)), key=lambda file: file.name)
    if len(files) > MOST_FILES:
        raise ValueError(f"{path} holds more than {MOST_FILES:,} files. Mark it in parts.")
    with_notebook = {_owner(file) for file in files if file.is_notebook}
    strays: dict[object, Submission] = {}
    for file in files:
        likely = file.sender or PurePosixPath(file.name).suffix.lower() in WRONG_FORMATS
        if likely and _owner(file) not in with_notebook:
            strays.setdefault(_owner(file), file)
    found = [file for file in files if file.is_notebook or strays.get(_owner(file)) is file]
    if not found:
        raise ValueError(f"There is no notebook (.ipynb) in {path}.")
    return found


def _owner(file: Submission) -> object:
    folder, _, name = file.name.rpartition("/")
    return file.sender or folder or name.partition(".")[0]


def _is_clutter(name: str) -> bool:
    *folders, file = name.replace("\\", "/").split("/")
    hidden = any(folder in ("__MACOSX", "__pycache__") or re.match(r"\.[^.]", folder) for folder in folders)
    return hidden or file.startswith("._") or file == ".DS_Store"


def _in_folder(folder: Path, ignoring: Iterable[Path]) -> list[Submission]:
    ignored = [path.resolve() for path in ignoring]
    paths = (path for path in folder.rglob("*") if path.is_file())
    kept = (path for path in paths if not any(map(path.resolve().is_relative_to, ignored)))
    return [Submission(path.relative_to(folder).as_posix(), path) for path in kept]


def _in_zip(path: Path) -> list[Submission]:
    try:
        with zipfile.ZipFile(path) as archive:
            names = [member.filename for member in archive.infolist() if not member.is_dir()]
    except zipfile.BadZipFile:
        raise ValueError(f"{path} is not a whole zip file. Download it again.") from None
    if len(set(names)) < len(names):
        raise ValueError(f"{path} holds two files with one name. Unpack it, keep both, and mark the folder.")
    return [Submission(name, path, in_zip=True) for name in names]
