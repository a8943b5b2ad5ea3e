"""Pascal VOC. Corners are whole pixels, counted from 1 and included."""

import json

from boxtrail.formats.contract import Format
from boxtrail.formats.details import Detail
from boxtrail.formats.writing import Entry, Writing
from boxtrail.formats.xml_text import DECLARATION, escaped
from boxtrail.geometry import Box


def write(writing: Writing) -> None:
    width, height = writing.footage.size
    split = writing.training_split()
    stems: dict[str, list[str]] = {"train": [], "val": []}
    for frame, boxes in writing.clipped_frames():
        image, stem = writing.paired_names(frame)
        objects = "".join(_object(entry, box, width, height) for entry, box in boxes)
        writing.write(
            f"Annotations/{stem}.xml",
            f"{DECLARATION}<annotation>\n  <filename>{escaped(image)}</filename>\n"
            f"  <size><width>{width}</width><height>{height}</height><depth>3</depth></size>\n"
            f"  <segmented>0</segmented>\n{objects}</annotation>\n",
        )
        writing.add_image(frame, f"JPEGImages/{image}")
        stems[split[frame]].append(stem)
    for part, names in stems.items():
        writing.write(f"ImageSets/Main/{part}.txt", "".join(f"{name}\n" for name in names))
    # Without this, Datumaro and CVAT know only the twenty classes of the original challenge.
    writing.write("dataset_meta.json", json.dumps({"labels": writing.labels}))
    writing.notes.append("Pascal VOC holds whole pixels, so the boxes were rounded.")
    writing.note_incomplete_frames()


def _object(entry: Entry, box: Box, width: int, height: int) -> str:
    x1, y1, x2, y2 = map(round, box.corners)
    x1, y1 = min(x1 + 1, width), min(y1 + 1, height)
    # CVAT rebuilds tracks from these two attributes.
    values = {**entry.attributes, "track_id": str(entry.track.id), "keyframe": "True"}
    attributes = "".join(
        f"      <attribute><name>{escaped(name)}</name>"
        f"<value>{escaped(value)}</value></attribute>\n"
        for name, value in values.items()
    )
    return f"""\
  <object>
    <name>{escaped(entry.track.label)}</name>
    <pose>Unspecified</pose>
    <truncated>{list(box) != entry.box:d}</truncated>
    <difficult>0</difficult>
    <occluded>{entry.occluded:d}</occluded>
    <bndbox>
      <xmin>{x1}</xmin><ymin>{y1}</ymin><xmax>{max(x2, x1)}</xmax><ymax>{max(y2, y1)}</ymax>
    </bndbox>
    <attributes>
{attributes}    </attributes>
  </object>
"""


FORMAT = Format(
    "voc",
    "Pascal VOC",
    "",
    write,
    Detail.LABELS | Detail.IDENTITIES | Detail.OCCLUSION | Detail.ATTRIBUTES,
)
