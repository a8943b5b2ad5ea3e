"""GOT-10k: one split of the dataset, with a sequence for each object."""

import time

import numpy as np

from boxtrail.formats.contract import Format
from boxtrail.formats.details import Detail
from boxtrail.formats.files import InputFile
from boxtrail.formats.reading import Reading
from boxtrail.formats.sequences import (
    Sequence,
    add_lines,
    read_lines,
    read_numbers,
    read_property,
    sequences,
)
from boxtrail.formats.wording import one_line
from boxtrail.formats.writing import Writing

EMPTY = "0,0,0,0"
# Despite its name, cover rises with how much is visible. The scorer skips frames at 0.
HALF_VISIBLE, ALL_VISIBLE = 4, 8


def write(writing: Writing) -> None:
    names = []
    for sequence in sequences(writing, EMPTY):
        names.append(name := sequence.name)
        cover = np.where(sequence.occluded, HALF_VISIBLE, ALL_VISIBLE) * sequence.boxed
        sequence.write_boxes(f"{name}/groundtruth.txt", EMPTY)
        sequence.write_flags(f"{name}/absence.label", sequence.absent)
        sequence.write_flags(f"{name}/cover.label", cover)
        sequence.write_flags(f"{name}/cut_by_image.label", _cut_by_image(sequence))
        sequence.write_lines(f"{name}/meta_info.ini", _description(sequence))
        sequence.add_images(name, "{:08d}.jpg")
    writing.write("list.txt", "".join(f"{name}\n" for name in names))


def _cut_by_image(sequence: Sequence) -> np.ndarray:
    rows = sequence.track.visible
    corner, sides = rows["box"][:, :2], rows["box"][:, 2:]
    cut = ((corner < 0) | (corner + sides > sequence.writing.footage.size)).any(axis=1)
    return np.isin(sequence.frames, rows["frame"][cut])


def _description(sequence: Sequence) -> list[str]:
    """In the dataset's own order: pytracking goes by the position of each line."""
    footage = sequence.writing.footage
    seconds = (footage.times[sequence.frames[at]] for at in (0, -1))
    begin, end = (time.strftime("%H:%M:%S", time.gmtime(each)) for each in seconds)
    return [
        "[METAINFO]",
        f"url: {one_line(footage.path.name)}",
        f"begin: {begin}",
        f"end: {end}",
        f"anno_fps: {sequence.rate:g}Hz",
        f"object_class: {one_line(sequence.track.label)}",
        *(f"{key}: unknown" for key in ("motion_class", "major_class", "root_class")),
        "motion_adverb: unknown",
        f"resolution: {footage.size}",
    ]


def read(file: InputFile, reading: Reading) -> None:
    lines = read_lines(file, reading)
    cover = read_numbers(file, ["cover.label"], len(lines), missing=ALL_VISIBLE)
    absent = read_numbers(file, ["absence.label"], len(lines)) > 0
    label = read_property(file, "meta_info.ini", "object_class")
    add_lines(file, lines, reading, label, absent, cover <= HALF_VISIBLE)


FORMAT = Format(
    "got10k",
    "GOT-10k",
    "",
    write,
    Detail.IDENTITIES | Detail.LABELS | Detail.OCCLUSION | Detail.ABSENCES,
    lone_file="*/groundtruth.txt",
    lone_file_carries=Detail.IDENTITIES,
    read=read,
    pattern="groundtruth.txt",
    file_per_object=True,
)
