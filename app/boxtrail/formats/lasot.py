"""LaSOT: a folder for each class, with a sequence for each object. Pixels are not shifted."""

from boxtrail.formats.contract import Format
from boxtrail.formats.details import Detail
from boxtrail.formats.files import InputFile
from boxtrail.formats.reading import Reading
from boxtrail.formats.sequences import add_lines, folder_name, read_lines, read_numbers, sequences
from boxtrail.formats.wording import one_line
from boxtrail.formats.writing import Writing

EMPTY = "0,0,0,0"
FLAG_FILES = ("full_occlusion.txt", "out_of_view.txt", "absent.txt")
"""The dataset has the first two; its evaluation toolkit merges them."""


def write(writing: Writing) -> None:
    for sequence in sequences(writing, EMPTY):
        folder = f"{folder_name(sequence.track.label)}/{sequence.name}"
        sequence.write_boxes(f"{folder}/groundtruth.txt", EMPTY)
        # An occluded object has a box here, so it is never fully hidden in LaSOT's sense.
        writing.write(f"{folder}/full_occlusion.txt", ",".join("0" * len(sequence.frames)))
        writing.write(f"{folder}/out_of_view.txt", ",".join(map(str, sequence.absent.astype(int))))
        writing.write(f"{folder}/nlp.txt", one_line(sequence.track.label))
        sequence.add_images(folder, "img/{:08d}.jpg")


def read(file: InputFile, reading: Reading) -> None:
    lines = read_lines(file, reading)
    full, gone, merged = (read_numbers(file, [name], len(lines)) > 0 for name in FLAG_FILES)
    label, _, number = file.folder_name.rpartition("-")
    # Our own exports keep the exact label as the description; the dataset has a sentence there.
    if (description := file.beside("nlp.txt")) and folder_name(description.text()) == label:
        label = description.text()
    add_lines(file, lines, reading, label if number.isdigit() else "", full | gone | merged)


FORMAT = Format(
    "lasot",
    "LaSOT",
    "",
    write,
    Detail.IDENTITIES | Detail.LABELS | Detail.ABSENCES,
    lone_file="*/*/groundtruth.txt",
    lone_file_carries=Detail.IDENTITIES,
    read=read,
    pattern="groundtruth.txt",
    file_per_object=True,
)
