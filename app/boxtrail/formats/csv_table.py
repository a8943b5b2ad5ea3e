"""Our own CSV: a row for each box."""

import csv
import re
from collections import Counter
from collections.abc import Hashable
from math import nan
from operator import itemgetter

from boxtrail.formats import limits
from boxtrail.formats.contract import Format
from boxtrail.formats.details import Detail, details_of
from boxtrail.formats.files import InputFile
from boxtrail.formats.reading import UNSAID, Reading, row_key
from boxtrail.formats.tables import SEPARATORS, Table, first_lines, split
from boxtrail.formats.wording import listed
from boxtrail.formats.writing import Writing
from boxtrail.project.rows import Source
from boxtrail.project.track import Attribute

NEEDED = ("frame", "x", "y", "w", "h")
COLUMNS = ("frame", "time", "track", "label", *NEEDED[1:], "source", "confidence", "occluded")
_OPTIONAL = ("track", "label", "source", "confidence", "occluded", "accepted")
_OTHER_NAMES = {
    **{"left": "x", "top": "y", "width": "w", "height": "h", "class": "label"},
    **{"track_id": "track", "id": "track", "score": "confidence", "conf": "confidence"},
}
_ATTRIBUTE_COLUMN = re.compile(r"(object|frame):(.+)", re.IGNORECASE)
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def spreadsheet_text(text: str) -> str:
    """An apostrophe stops a spreadsheet from running a cell as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def _from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write(writing: Writing) -> None:
    accepted = ["accepted"] if Detail.REVIEW_MARKS in details_of(writing.tracks) else []
    names = [attribute.name for attribute in writing.attributes]
    extra = [f"{'frame' if a.per_frame else 'object'}:{a.name}" for a in writing.attributes]
    times = writing.footage.times.round(6).tolist()
    labels = {label: spreadsheet_text(label) for label in writing.labels}
    words = [source.word for source in Source]
    with writing.open("annotations.csv") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow([*COLUMNS, *accepted, *extra])
        for entry in writing.entries(decimals=None):
            frame, track, confidence = entry.frame, entry.track, entry.confidence
            row = [frame, times[frame], track.id, labels[track.label], *entry.box]
            row += words[entry.source], "" if confidence != confidence else confidence
            row.append(int(entry.occluded))
            if accepted:
                row.append(int(entry.accepted))
            if names:
                row += [spreadsheet_text(entry.attributes.get(name, "")) for name in names]
            table.writerow(row)
    for frame in writing.frames:
        writing.add_image(frame, f"images/{writing.image_name(frame)}")


def _column_names(cells: list[str]) -> list[str]:
    names = [re.sub(r"[ -]", "_", cell.strip().lstrip("# ").lower()) for cell in cells]
    for other, ours in _OTHER_NAMES.items():
        if other in names and ours not in names:
            names[names.index(other)] = ours
    return names


def find_header(file: InputFile) -> tuple[int, str, list[str]]:
    """The line that names most of the needed columns, from 0; its separator; what it lacks."""
    best = 0, ",", list(NEEDED)
    for number, line in enumerate(first_lines(file)):
        for separator in SEPARATORS:
            names = _column_names(split(line, separator))
            missing = [name for name in NEEDED if name not in names]
            if len(missing) < len(best[2]):
                best = number, separator, missing
    return best


class _Columns:
    """Where the header puts each column. One that it lacks reads as an empty cell."""

    def __init__(self, header: list[str], reading: Reading) -> None:
        if len(header) > limits.MOST_COLUMNS:
            raise reading.error(f"over {limits.MOST_COLUMNS:,} columns, the most for an import.")
        self.names = _column_names(header)
        self.attributes: dict[str, int] = {}
        unknown = []
        for at, (cell, name) in enumerate(zip(header, self.names, strict=True)):
            if match := _ATTRIBUTE_COLUMN.fullmatch(cell.strip()):
                title = reading.name(match[2])
                reading.attributes[title] = Attribute(title, (), match[1].lower() == "frame")
                self.attributes[title] = at
            elif name and name not in (*COLUMNS, *_OPTIONAL):
                unknown.append(cell)
        if unknown:
            reading.note(f"Left out the columns {listed(unknown)}.")
        for name in (*NEEDED, *_OPTIONAL):
            if (count := self.names.count(name)) > 1 or (name in NEEDED and not count):
                raise reading.error(f"the header must name the column {name} once.")
        self.needed = itemgetter(*map(self.names.index, NEEDED))
        self.optional = itemgetter(*(self.at(name) for name in _OPTIONAL))

    def at(self, name: str) -> int:
        return self.names.index(name) if name in self.names else len(self.names)

    def padded(self, cells: list[str], reading: Reading) -> list[str]:
        spare = len(self.names) - len(cells)
        if spare < 0:
            raise reading.error(f"{len(cells)} cells, but the header has {len(self.names)}.")
        return cells + [""] * (spare + 1)


def read(file: InputFile, reading: Reading) -> None:
    line, separator, missing = find_header(file)
    if missing:
        reading.place = line + 1
        raise reading.error(f"the header lacks {', '.join(missing)}; it needs frame, x, y, w, h.")
    table = Table(file, reading, separator)
    rows = table.rows(after_line=line)
    header = next(rows, [])
    columns = _Columns(header, reading)
    detections = _are_detections(Table(file, reading, separator), line, columns, reading)
    keys: dict[str, Hashable] = {}
    for cells in rows:
        if cells == header:  # files joined end to end
            continue
        cells = columns.padded(cells, reading)
        track, label, source, score, occluded, accepted = map(str.strip, columns.optional(cells))
        if track not in keys:
            keys[track] = None if detections else row_key(track)
        draft = reading.draft(keys[track], _from_text(label))
        numbers = columns.needed(cells)
        if not "".join(numbers[1:]).strip():
            (frame,) = table.numbers(numbers[:1])
            if source.lower() == Source.MANUAL.word and draft.key is not None:
                reading.add_absence(draft, frame)
            else:
                reading.tally("row", "Left out {} without a box.")
            continue
        frame, *box = table.numbers(numbers)
        if min(box[2:]) <= 0:
            reading.check_box(box)
        unsaid = UNSAID if score or draft.key is None else Source.MANUAL  # people give no scores
        reading.add(
            draft,
            frame,
            box,
            reading.source(source) if source else unsaid,
            table.numbers([score])[0] if score else nan,
            reading.flag(occluded, "occluded"),
            bool(accepted) and reading.flag(accepted, "accepted"),
            {name: _from_text(cells[at]) for name, at in columns.attributes.items()},
        )


def _are_detections(table: Table, line: int, columns: _Columns, reading: Reading) -> bool:
    """Scored boxes without ids, several of one label on a frame."""
    if "track" in columns.names or "confidence" not in columns.names:
        return False
    frame_and_label = itemgetter(columns.at("frame"), columns.at("label"))
    uses = Counter(frame_and_label(columns.padded(row, reading)) for row in table.rows(line + 1))
    return uses.total() > len(uses)


FORMAT = Format(
    "csv",
    "CSV",
    ".csv",
    write,
    ~Detail.ABSENCES,
    lone_file="annotations.csv",
    read=read,
    pattern="*.[ct]sv",
)
