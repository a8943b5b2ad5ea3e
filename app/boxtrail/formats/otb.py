"""The Object Tracking Benchmark: one sequence, with a file for each object."""

from boxtrail.formats.contract import Format
from boxtrail.formats.details import Detail
from boxtrail.formats.files import InputFile
from boxtrail.formats.reading import Reading
from boxtrail.formats.sequences import add_lines, read_lines, sequences
from boxtrail.formats.writing import Writing

EMPTY = "NaN,NaN,NaN,NaN"


def write(writing: Writing) -> None:
    objects = list(sequences(writing, EMPTY, writing.frames))
    for sequence in objects:
        number = f".{sequence.track.id}" if len(objects) > 1 else ""
        sequence.write_boxes(f"groundtruth_rect{number}.txt", EMPTY)
    # Toolkits sort the names as text, so all must be equally long.
    digits = max(4, len(str(len(objects[0].frames))))
    objects[0].add_images(".", f"img/{{:0{digits}d}}.jpg")


def read(file: InputFile, reading: Reading) -> None:
    add_lines(file, read_lines(file, reading), reading)


FORMAT = Format(
    "otb",
    "OTB",
    "",
    write,
    Detail.IDENTITIES,
    lone_file="groundtruth_rect.txt",
    read=read,
    pattern="groundtruth_rect*.txt",
    file_per_object=True,
)
