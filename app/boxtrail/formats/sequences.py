"""What OTB, VOT, GOT-10k and LaSOT share: a file for each object, with a line for each frame."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from boxtrail.errors import InputError
from boxtrail.formats.files import InputFile
from boxtrail.formats.reading import UNSAID, Reading
from boxtrail.formats.tables import Table, first_lines, numeric_separator
from boxtrail.formats.wording import counted, quoted
from boxtrail.formats.writing import Writing
from boxtrail.project.rows import is_absent
from boxtrail.project.track import DEFAULT_LABEL, Track

FRAME_LIST = "frames.txt"
"""Our addition, where line N is not the video's Nth frame: each line's frame, from 0."""
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


class Sequence:
    """One object's lines to write."""

    def __init__(self, writing: Writing, track: Track, frames: Iterable[int] | None = None) -> None:
        self.writing, self.track = writing, track
        self.name = f"{folder_name(track.label)}-{track.id}"
        rows = track.rows
        if not writing.with_images:
            frames = range(writing.footage.length)  # the lines must match the video itself
        elif frames is None:
            # Toolkits start their tracker on the first line, so that must hold a box.
            frames = rows["frame"][rows["frame"] >= track.visible["frame"][0]].tolist()
        self.frames = list(frames)
        step = writing.selection.asked.step if writing.with_images else 1
        self.rate = writing.footage.rate / step
        self.boxed = np.isin(self.frames, track.visible["frame"])
        self.absent = np.isin(self.frames, rows["frame"][is_absent(rows)])
        occluded = rows["frame"][rows["occluded"]]
        self.occluded = np.isin(self.frames, occluded) & self.boxed

    def write_boxes(self, name: str, empty: str) -> None:
        entries = self.writing.entries([self.track])
        lines = {entry.frame: "{},{},{},{}".format(*entry.box) for entry in entries}
        self.write_lines(name, (lines.get(frame, empty) for frame in self.frames))

    def write_lines(self, name: str, values: Iterable[object]) -> None:
        self.writing.write(name, "".join(f"{value}\n" for value in values))

    def write_flags(self, name: str, values: np.ndarray) -> None:
        self.write_lines(name, values.astype(int).tolist())

    def add_images(self, folder: str, pattern: str) -> None:
        if self.writing.with_images:
            for number, frame in enumerate(self.frames, 1):
                self.writing.add_image(frame, f"{folder}/{pattern.format(number)}")
            if len(self.frames) != self.writing.footage.length:
                self.write_lines(f"{folder}/{FRAME_LIST}", self.frames)


def sequences(writing: Writing, empty: str, frames: list[int] | None = None) -> Iterator[Sequence]:
    """One for each object. `frames` is for objects that share their images."""
    tracks = [track for track in writing.tracks if len(track.visible)]
    if not tracks:
        raise InputError("Nothing to export: there is no box on the chosen frames.")
    if writing.lone_file and len(tracks) > 1:
        raise InputError(
            f"This format needs a file for each of the {len(tracks)} objects; "
            "name a folder or a .zip."
        )
    boxless = 0
    for track in tracks:
        sequence = Sequence(writing, track, frames)
        boxless += int(np.count_nonzero(~sequence.boxed))
        yield sequence
    if boxless:
        writing.notes.append(f"Wrote {empty} on {counted(boxless, 'line')} without a box.")


def folder_name(label: str) -> str:
    """A label as one harmless part of a path, on any system."""
    name = re.sub(r"\W+", "_", label).strip("_")[:40] or DEFAULT_LABEL
    return f"{name}_" if _RESERVED_ON_WINDOWS.fullmatch(name) else name


class Line(NamedTuple):
    place: int
    box: list[float] | None


def plain_box(cells: list[str], table: Table, reading: Reading) -> list[float] | None:
    if len(cells) != 4:
        raise reading.error(f"a row must be four numbers, x, y, w, h; this has {len(cells)}.")
    return table.numbers(cells)


def read_lines(
    file: InputFile,
    reading: Reading,
    parse: Callable[[list[str], Table, Reading], list[float] | None] = plain_box,
) -> list[Line]:
    table = Table(file, reading, numeric_separator(first_lines(file)))
    lines = []
    for cells in table.headless_rows():
        box = parse(cells, table, reading)
        drawn = box is not None and box[2] > 0 and box[3] > 0 and box[0] + box[1] == box[0] + box[1]
        lines.append(Line(reading.place, box if drawn else None))
    if table.blank_line and len(lines) < reading.footage.length and not file.beside(FRAME_LIST):
        reading.place = table.blank_line
        raise reading.error(
            "this blank line may or may not stand for a frame; remove it, or write 0,0,0,0."
        )
    return lines


def read_numbers(file: InputFile, names: Iterable[str], count: int, missing: int = 0) -> np.ndarray:
    """A whole number for each of `count` lines, from the first of these files beside `file`."""
    found = file.beside(*names)
    if found is None:
        return np.full(count, missing)
    words = re.findall(r"[^\s,;]+", found.text(100 * count + 100))
    if odd := next((word for word in words if not re.fullmatch(r"\d{1,9}", word)), None):
        raise InputError(f"{found}: {quoted(odd)} is not a whole number.")
    if len(words) != count:
        raise InputError(
            f"{found} has {counted(len(words), 'value')}, but {file.path.name} has "
            f"{counted(count, 'line')}."
        )
    return np.array(list(map(int, words)), int)


def read_property(file: InputFile, name: str, key: str) -> str:
    """From the lines of `key=value` or `key: value` in the file of that name beside `file`."""
    found = file.beside(name)
    match = re.search(rf"^{key} *[:=](.*)$", found.text(), re.MULTILINE) if found else None
    return match[1].strip() if match else ""


def add_lines(
    file: InputFile,
    lines: list[Line],
    reading: Reading,
    label: str = "",
    absent: np.ndarray | None = None,
    occluded: np.ndarray | None = None,
) -> None:
    count, length = len(lines), reading.footage.length
    frames = list(range(count))
    if count != length and file.beside(FRAME_LIST):
        frames = read_numbers(file, [FRAME_LIST], count).tolist()
    elif count not in (0, length):
        mismatch = f"{counted(count, 'line')} for the video's {counted(length, 'frame')}"
        if reading.several_files:
            raise InputError(f"{file} has {mismatch}; import only this video's sequence.")
        reading.note(f"The file has {mismatch}; its first line was taken for the first frame.")
    draft = reading.draft(_identity(file, reading), label)
    unflagged = np.zeros(count, bool)
    flags = (unflagged if each is None else each for each in (absent, occluded))
    for (reading.place, box), frame, gone, hidden in zip(
        lines, frames, *(each.tolist() for each in flags), strict=True
    ):
        if gone:  # the flags rule: absent frames often keep a plausible box
            reading.add_absence(draft, frame)
        elif box:
            reading.add(draft, frame, box, UNSAID, occluded=hidden)


def _identity(file: InputFile, reading: Reading) -> Hashable:
    """The number that ends the name of the file or of its folder."""
    number = re.fullmatch(r"groundtruth.*[._](\d{1,9})", file.path.stem) or re.fullmatch(
        r".+-(\d{1,9})", file.folder_name if file.path.stem == "groundtruth" else ""
    )
    return reading.own_key(number[1] if number else "")
