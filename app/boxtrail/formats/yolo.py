"""An Ultralytics YOLO detection dataset."""

lazy import yaml

from boxtrail.formats.contract import Format
from boxtrail.formats.details import Detail
from boxtrail.formats.writing import Writing


def write(writing: Writing) -> None:
    width, height = writing.footage.size
    classes = {label: number for number, label in enumerate(writing.labels)}
    split = writing.training_split()
    # One value outside 0 to 1, or a sixth column, makes Ultralytics skip the whole image.
    for frame, boxes in writing.clipped_frames():
        image, stem = writing.paired_names(frame)
        lines = (
            f"{classes[entry.track.label]} {(x + w / 2) / width:.7f} {(y + h / 2) / height:.7f} "
            f"{w / width:.7f} {h / height:.7f}\n"
            for entry, (x, y, w, h) in boxes
        )
        writing.write(f"labels/{split[frame]}/{stem}.txt", "".join(lines))
        writing.add_image(frame, f"images/{split[frame]}/{image}")
    # No `path`: a relative one is not resolved against this file.
    description = {
        "train": "images/train",
        "val": "images/val" if len(split) > 1 else "images/train",
        "names": dict(enumerate(writing.labels)),
    }
    writing.write("data.yaml", yaml.safe_dump(description, allow_unicode=True, sort_keys=False))
    if not writing.with_images:
        writing.notes.append("These are the labels alone; export with images to train on them.")
    writing.note_incomplete_frames()


FORMAT = Format("yolo", "YOLO", "", write, Detail.LABELS)
