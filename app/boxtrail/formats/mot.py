"""MOTChallenge, and CVAT's MOT 1.1. Frames count from 1; pixels are not shifted."""

import re
from math import nan

from boxtrail.formats.contract import Format
from boxtrail.formats.details import Detail
from boxtrail.formats.files import InputFile
from boxtrail.formats.reading import UNSAID, Reading
from boxtrail.formats.tables import Table, first_lines, numeric_separator
from boxtrail.formats.wording import one_line
from boxtrail.formats.writing import Writing

# What the class column means where there is no labels.txt.
CLASSES = (
    *("pedestrian", "person on vehicle", "car", "bicycle", "motorbike", "non motorized vehicle"),
    *("static person", "distractor", "occluder", "occluder on the ground", "occluder full"),
    *("reflection", "crowd"),
)
IGNORED = "ignored"
"""CVAT's name for the attribute that stands for a 0 in column 7."""
_IGNORED = {IGNORED: "true"}


def write(writing: Writing) -> None:
    # TrackEval scores only class 1, so labels that no object has get no number.
    used = {track.label for track in writing.tracks}
    labels = [label for label in writing.labels if label in used]
    classes = {label: number for number, label in enumerate(labels, 1)}
    with writing.open("gt/gt.txt") as file:
        for entry in writing.entries():
            x, y, w, h = entry.box
            counts = entry.attributes.get(IGNORED) != "true"
            file.write(
                f"{entry.frame + 1},{entry.track.id},{x},{y},{w},{h},"
                f"{counts:d},{classes[entry.track.label]},{not entry.occluded:d}\n"
            )
    writing.write("gt/labels.txt", "".join(f"{one_line(label)}\n" for label in labels))
    footage = writing.footage
    # Datumaro wants exactly these keys and a whole rate; configparser reads % as a reference.
    writing.write(
        "seqinfo.ini",
        f"[Sequence]\nname={one_line(footage.path.stem).replace('%', '%%')}\nimDir=img1\n"
        f"frameRate={max(1, round(footage.rate))}\nseqLength={footage.length}\n"
        f"imWidth={footage.width}\nimHeight={footage.height}\nimExt=.jpg\n",
    )
    for frame in writing.frames:
        writing.add_image(frame, f"img1/{frame + 1:06d}.jpg")
    if writing.lone_file and len(labels) > 1:
        numbers = ", ".join(f"{number} is {label}" for label, number in classes.items())
        writing.notes.append(f"In the class column, {numbers}.")
    writing.note_unannotated_frames()


def read(file: InputFile, reading: Reading) -> None:
    _check_sequence(file, reading)
    names = file.beside("labels.txt")
    labels = [line.strip() for line in names.text().splitlines()] if names else CLASSES
    reading.labels += labels if names else []
    separator = numeric_separator(first_lines(file))
    scored = _has_scores(Table(file, reading, separator))
    table, width = Table(file, reading, separator), 0
    for cells in table.headless_rows():
        width = width or len(cells)
        if not 6 <= len(cells) <= 10:
            raise reading.error(f"a row of MOT has 6 to 10 numbers, not {len(cells)}.")
        if len(cells) != width:
            raise reading.error(f"{len(cells)} numbers, but the first row has {width}.")
        frame, track, x, y, w, h, *rest = table.numbers(cells)
        label, occluded = "", False
        if width in (8, 9):  # with ten, the last three are world coordinates
            number = reading.whole(rest[1], "class")
            if number > 0:
                label = labels[number - 1] if number <= len(labels) else f"class {number}"
                if not names:
                    reading.note("There is no labels.txt, so classes have MOTChallenge's names.")
            occluded = width == 9 and 0 <= rest[2] <= 0.5
        if frame < 1:
            raise reading.error(f"MOT counts frames from 1, but this row has frame {frame:g}.")
        draft = reading.draft(reading.whole(track, "id") if not track < 0 else None, label)
        ignored = _IGNORED if rest and not scored and rest[0] == 0 else None
        score = rest[0] if scored else nan
        reading.add(draft, frame - 1, (x, y, w, h), UNSAID, score, occluded, False, ignored)


def _has_scores(table: Table) -> bool:
    """Column 7 is a flag in ground truth, and a score in a program's output."""
    flags = {"1", "0", "-1"}
    for cells in table.headless_rows():
        if len(cells) > 6 and cells[6] not in flags:
            if table.numbers(cells[6:7])[0] not in (1, 0, -1):
                return True
            flags.add(cells[6])
    return False


def _check_sequence(file: InputFile, reading: Reading) -> None:
    if file.folder_name in ("gt", "det") and (info := file.beside("../seqinfo.ini")):
        size = dict(re.findall(r"^im(width|height) *= *(\d+)", info.text().lower(), re.MULTILINE))
        reading.check_size(size.get("width"), size.get("height"))


_IN_ROWS = Detail.IDENTITIES | Detail.OCCLUSION
FORMAT = Format(
    "mot",
    "MOT",
    "",
    write,
    _IN_ROWS | Detail.LABELS,
    lone_file="gt/gt.txt",
    lone_file_carries=_IN_ROWS,
    read=read,
    pattern="gt.txt",
)
