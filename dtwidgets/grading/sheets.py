"""CSV files, as spreadsheets save them and safe to open in one."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

MOST_BYTES = 50 * 2**20
NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d\d?)?")


@dataclass
class Sheet:
    """`rows` holds each row that is not empty, by its line number, padded to the header's length."""

    header: list[str]
    rows: dict[int, list[str]]
    delimiter: str

    def column(self, *names: str) -> int | None:
        """Where the first of these headings is, whatever its case."""
        headings = [" ".join(heading.casefold().split()) for heading in self.header]
        return next((headings.index(name.casefold()) for name in names if name.casefold() in headings), None)


def read_sheet(path: Path) -> Sheet:
    if path.stat().st_size > MOST_BYTES:
        raise ValueError(f"{path} is larger than {MOST_BYTES // 2**20} MB.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter)
    try:
        rows = {reader.line_num: row for row in reader if "".join(row).strip()}  # noqa: B035
    except csv.Error as error:
        raise ValueError(f"{path}, line {reader.line_num}: {error}.") from None
    if not rows:
        raise ValueError(f"{path} is empty.")
    header = rows.pop(min(rows))
    for line, row in rows.items():
        if any(cell.strip() for cell in row[len(header) :]):
            raise ValueError(
                f"{path}, line {line}, has more cells than the first line. The headings must come first, "
                f"and a value with {delimiter!r} in it needs quotes."
            )
        row[:] = (row + [""] * len(header))[: len(header)]
    return Sheet(header, rows, delimiter)


def number_in(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if NUMBER.fullmatch(cell.strip()) else None


def write_sheet(path: Path, rows: Iterable[Sequence[str]], delimiter: str = ",") -> None:
    """Excel needs a byte-order mark to read accents, so a file that has any gets one."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([_as_text(cell) for cell in row] for row in rows)
    encoding = "utf-8" if text.getvalue().isascii() else "utf-8-sig"
    path.write_text(text.getvalue(), encoding=encoding, errors="replace", newline="")


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) and len(cell) > 1 and number_in(cell) is None
    return f"'{cell}" if is_formula else cell
