"""Rows of text as people save them: any separator, decimal commas, blank rows, a title."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from boxtrail.formats import limits
from boxtrail.formats.files import InputFile
from boxtrail.formats.reading import Reading
from boxtrail.formats.wording import quoted

SEPARATORS = (";", "\t", "|", ",", " ")
LINES_SEARCHED = 50
"""How far down the header, or the first row of numbers, may be."""

_NUMBER = re.compile(r"(?-i:m)?[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?|-?nan", re.IGNORECASE)
_DIGITS = re.compile(r"-?\d[\d\s.,']*")
_COULD_BE_THOUSANDS = re.compile(r"-?[1-9]\d?[.,]\d{3}")
_CORNER_NAMES = {"x2", "xmax", "x_max", "xbr", "right", "cx", "xc", "x_center"}


def split(line: str, separator: str) -> list[str]:
    """One line's cells, for looking ahead."""
    line = " ".join(line.split()) if separator == " " else line
    (cells,) = csv.reader([line], delimiter=separator, skipinitialspace=True)
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def is_numeric(cells: Sequence[str]) -> bool:
    return bool(cells) and all(_NUMBER.fullmatch(cell) for cell in cells)


def _looks_like_data(cells: Sequence[str]) -> bool:
    """Even with a slip in it. To take such a row for a title would shift every frame after it."""
    numbers = sum(is_numeric([cell.strip()]) or bool(_DIGITS.fullmatch(cell)) for cell in cells)
    return numbers >= max(len(cells) / 2, min(len(cells), 2))


def first_lines(file: InputFile) -> list[str]:
    return list(islice(io.StringIO(file.text(100_000), newline=None), LINES_SEARCHED))


def numeric_separator(lines: Sequence[str]) -> str:
    """The separator that makes rows of numbers out of most of these lines."""

    def merit(separator: str) -> int:
        rows = (split(line, separator) for line in lines)
        return sum(len(cells) > 2 and is_numeric(cells) for cells in rows)

    return max(SEPARATORS, key=merit) if any(map(merit, SEPARATORS)) else ","


class Table:
    def __init__(self, file: InputFile, reading: Reading, separator: str) -> None:
        self._file, self._reading, self._separator = file, reading, separator
        self._usual_mark = "," if separator == ";" else "."
        self._marks: dict[str, str] = {}
        self._doubt: tuple[int, str] | None = None
        self._certain = False
        self.blank_line = 0
        """The first blank line that has rows of numbers before and after it."""

    def rows(self, after_line: int = 0) -> Iterator[list[str]]:
        """Each row that holds something, with `reading.place` at its line."""
        reading, text = self._reading, self._file.text()
        reading.file, reading.place = str(self._file), 0
        total = max(text.count("\n"), text.count("\r")) + 1
        if total > limits.MOST_LINES:
            raise reading.error(f"over {limits.MOST_LINES:,} lines, the most for an import.")
        stream = io.TextIOWrapper(io.BytesIO(self._file.data), "utf-8-sig", newline="")
        lines: Iterator[str] = islice(stream, after_line, None)
        if self._separator == " ":
            lines = (line.replace("\t", " ").strip() for line in lines)
        reader = csv.reader(lines, delimiter=self._separator, skipinitialspace=True, strict=True)
        try:
            for count, cells in enumerate(reader):
                reading.place = after_line + reader.line_num
                if count % 4096 == 0:
                    reading.progress(reading.place, total)
                while cells and not cells[-1].strip():
                    cells.pop()
                if cells:
                    yield cells
        except csv.Error as error:
            reading.place += 1
            raise reading.error(f"the row cannot be split into cells ({error}).") from None
        if self._doubt and not self._certain:
            reading.place, cell = self._doubt
            raise reading.error(
                f"{quoted(cell)} could be thousands or a fraction; "
                "save the file with commas between cells and no thousands separators."
            )

    def headless_rows(self) -> Iterator[list[str]]:
        """The rows of a file without a header. Comments and a title are passed over."""
        previous = 0
        for cells in self.rows():
            line = self._reading.place
            if cells[0].startswith("#") and not (cells[0].isupper() and _looks_like_data(cells)):
                previous += bool(previous)  # a comment, and not a spreadsheet's #REF!
            elif previous or not self._is_title(cells):
                if previous and line > previous + 1:
                    self.blank_line = self.blank_line or previous + 1
                previous = line
                yield cells

    def _is_title(self, cells: list[str]) -> bool:
        if _looks_like_data(cells):
            return False
        if _CORNER_NAMES.intersection(cell.strip().lower() for cell in cells):
            raise self._reading.error("the columns must hold left, top, width and height.")
        if self._reading.place > LINES_SEARCHED:
            raise self._reading.error("there is no row of numbers up to here.")
        self._reading.tally("line", "Passed over {} of text above the numbers.")
        return True

    def numbers(self, cells: Sequence[str]) -> list[float]:
        if self._separator == "," and not self._marks:
            try:
                return list(map(float, cells))
            except ValueError:
                pass
        return [self._number(cell.strip()) for cell in cells]

    def _number(self, cell: str) -> float:
        try:
            value = float(cell.replace(",", "."))
        except ValueError:
            cause = f"{quoted(cell)} is not a number." if cell else "a number is missing."
            if _DIGITS.fullmatch(cell):
                cause = f"{quoted(cell)} is not a plain number; remove any thousands separators."
            raise self._reading.error(cause) from None
        if mark := "," if "," in cell else "." if "." in cell else "":
            self._marks.setdefault(mark, cell)
            if len(self._marks) > 1:
                both = " and ".join(map(quoted, self._marks.values()))
                raise self._reading.error(f"{both} use different decimal marks.")
            if mark == self._usual_mark or not _COULD_BE_THOUSANDS.fullmatch(cell):
                self._certain = True
            elif not self._doubt:
                self._doubt = self._reading.place, cell
        return value
