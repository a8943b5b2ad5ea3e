"""The Visual Object Tracking challenge: a sequence for each object."""

import math

from boxtrail.formats.contract import Format
from boxtrail.formats.details import Detail
from boxtrail.formats.files import InputFile
from boxtrail.formats.reading import Reading
from boxtrail.formats.sequences import add_lines, read_lines, read_numbers, read_property, sequences
from boxtrail.formats.tables import Table
from boxtrail.formats.wording import one_line
from boxtrail.formats.writing import Writing
from boxtrail.geometry import Box

EMPTY = "nan,nan,nan,nan"


def write(writing: Writing) -> None:
    names = []
    for sequence in sequences(writing, EMPTY):
        names.append(name := sequence.name)
        sequence.write_boxes(f"{name}/groundtruth.txt", EMPTY)
        sequence.write_flags(f"{name}/occlusion.tag", sequence.occluded)
        sequence.write_flags(f"{name}/absence.tag", sequence.absent)
        properties = {
            "channels.color": "color/%08d.jpg",
            "format": "default",
            "fps": max(1, round(sequence.rate)),
            "label": one_line(sequence.track.label),
            "name": name,
        }
        sequence.write_lines(f"{name}/sequence", map("{0[0]}={0[1]}".format, properties.items()))
        sequence.add_images(name, "color/{:08d}.jpg")
    writing.write("list.txt", "".join(f"{name}\n" for name in names))


def read(file: InputFile, reading: Reading) -> None:
    lines = read_lines(file, reading, _region)
    occluded = read_numbers(file, ["occlusion.tag", "occlusion.label"], len(lines)) > 0
    absent = read_numbers(file, ["absence.tag"], len(lines)) > 0
    add_lines(file, lines, reading, read_property(file, "sequence", "label"), absent, occluded)


def _region(cells: list[str], table: Table, reading: Reading) -> list[float] | None:
    if cells[0].startswith("m") and len(cells) >= 4:
        reading.tally("mask", "Replaced {} with the box round each.")
        return table.numbers([cells[0][1:], *cells[1:4]])
    numbers = table.numbers(cells)
    if numbers in ([0], [1], [2]) or any(map(math.isnan, numbers)):  # codes, or unknown
        return None
    if len(numbers) == 4:
        return numbers
    if len(numbers) == 2:
        reading.tally("point", "Left out {}.")
        return None
    if len(numbers) % 2:
        raise reading.error("a row must be a code from 0 to 2, a rectangle, a polygon or a mask.")
    reading.tally("polygon", "Replaced {} with the upright box round each.")
    xs, ys = numbers[0::2], numbers[1::2]
    return list(Box.from_corners(min(xs), min(ys), max(xs), max(ys)))


FORMAT = Format(
    "vot",
    "VOT",
    "",
    write,
    Detail.IDENTITIES | Detail.LABELS | Detail.OCCLUSION | Detail.ABSENCES,
    lone_file="*/groundtruth.txt",
    lone_file_carries=Detail.IDENTITIES,
    read=read,
    pattern="groundtruth*.txt",
    file_per_object=True,
)
