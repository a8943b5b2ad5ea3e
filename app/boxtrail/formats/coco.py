"""COCO with track ids, as CVAT, TAO and CocoVID each spell them."""

import json
import re
from collections.abc import Hashable, Iterable, Iterator
from math import nan
from pathlib import PurePosixPath
from typing import Any, TextIO

from boxtrail.formats.contract import Format
from boxtrail.formats.details import Detail
from boxtrail.formats.files import InputFile
from boxtrail.formats.json_text import Json, as_text, expecting, parsed
from boxtrail.formats.keyframes import envelope
from boxtrail.formats.reading import KEYFRAME, UNSAID, Reading, row_key
from boxtrail.formats.wording import listed, quoted
from boxtrail.formats.writing import DECIMALS, Writing
from boxtrail.project.rows import Source

RESERVED = ("track_id", "keyframe", "occluded", "rotation")
"""Keys of `attributes` that have a meaning of their own."""
_SOURCES = {source.word: source for source in Source}
_BOOLEANS = ("false", "true")


def write(writing: Writing) -> None:
    footage = writing.footage
    categories = {label: number for number, label in enumerate(writing.labels, 1)}
    size = {"width": footage.width, "height": footage.height}
    video = {"id": 1, "name": footage.path.name, **size, "fps": float(footage.rate)}
    head = {
        "info": {"description": footage.path.name},
        "licenses": [],
        "videos": [video | {"neg_category_ids": [], "not_exhaustive_category_ids": []}],
        "categories": [
            {"id": number, "name": label, "supercategory": ""}
            for label, number in categories.items()
        ],
        "tracks": [
            {"id": track.id, "category_id": categories[track.label], "video_id": 1}
            for track in writing.tracks
        ],
    }
    with writing.open("annotations/instances_default.json") as file:
        file.write(json.dumps(head).removesuffix("}"))
        _write_list(file, "images", _images(writing))
        _write_list(file, "annotations", _annotations(writing, categories))
        file.write("}\n")
    if taken := [each.name for each in writing.attributes if each.name in RESERVED]:
        writing.notes.append(f"Left out the attributes {listed(taken)}: COCO uses those names.")
    writing.note_incomplete_frames()


def _write_list(file: TextIO, name: str, values: Iterable[str]) -> None:
    file.write(f',\n"{name}": [')
    file.writelines(f"{',' if at else ''}\n{value}" for at, value in enumerate(values))
    file.write("\n]")


def _images(writing: Writing) -> Iterator[str]:
    footage = writing.footage
    times = footage.times.round(6).tolist()
    for frame in writing.frames:
        name = writing.image_name(frame)
        writing.add_image(frame, f"images/default/{name}")
        yield (
            f'{{"id": {frame + 1}, "file_name": {json.dumps(name)}, "width": {footage.width}, '
            f'"height": {footage.height}, "video_id": 1, "frame_index": {frame}, '
            f'"frame_id": {frame}, "time": {times[frame]}}}'
        )


def _annotations(writing: Writing, categories: dict[str, int]) -> Iterator[str]:
    words = list(_SOURCES)
    # pycocotools takes an id of 0 for "unmatched", and CVAT drops boxes that are not keyframes.
    for number, entry in enumerate(writing.entries(), 1):
        track, (x, y, w, h) = entry.track, entry.box
        score = f', "score": {entry.confidence}' if entry.confidence == entry.confidence else ""
        accepted = ', "accepted": true' if entry.accepted else ""
        own = "".join(
            f", {json.dumps(name)}: {json.dumps(value)}"
            for name, value in entry.attributes.items()
            if name not in RESERVED
        )
        yield (
            f'{{"id": {number}, "image_id": {entry.frame + 1}, "video_id": 1, '
            f'"category_id": {categories[track.label]}, "track_id": {track.id}, '
            f'"instance_id": {track.id}, "bbox": [{x}, {y}, {w}, {h}], '
            f'"area": {round(w * h, DECIMALS)}, "iscrowd": 0, "segmentation": [], '
            f'"source": "{words[entry.source]}"{score}{accepted}, '
            f'"attributes": {{"track_id": {track.id}, "keyframe": true, '
            f'"occluded": {_BOOLEANS[entry.occluded]}{own}}}}}'
        )


def read(file: InputFile, reading: Reading) -> None:
    document = parsed(file, reading, _slim)
    if isinstance(document, list):
        raise reading.error("a bare list of COCO results does not say which frame an image is.")
    with expecting("COCO", reading):
        labels = {each["id"]: as_text(each["name"]) for each in document.get("categories") or []}
        reading.labels += labels.values()
        frames = _frames(document, reading)
        annotations, reading.unit = document["annotations"], "annotation"
        for at in range(len(annotations)):
            # Letting go of each in turn spares other threads one long pause at the end.
            annotation, annotations[at], reading.place = annotations[at], None, at + 1
            if at % 4096 == 0:
                reading.progress(at, len(annotations))
            if annotation["image_id"] not in frames:
                raise reading.error(f"no image has the id {quoted(annotation['image_id'])}.")
            if (frame := frames[annotation["image_id"]]) is not None:
                _read_annotation(annotation, frame, labels, reading)


def _slim(found: Json) -> None:
    """Outlines are most of a file, and every list lengthens the garbage collector's pauses."""
    found.pop("segmentation", None)
    if isinstance(found.get("bbox"), list):
        found["bbox"] = tuple(found["bbox"])


def _frames(document: Json, reading: Reading) -> dict[Any, int | None]:
    """Each image's frame by its id; None for the images of other videos."""
    images = document["images"]
    frames: dict[Any, int | None] = dict.fromkeys(image["id"] for image in images)
    if len(frames) < len(images):
        raise reading.error("two images have the same id.")
    if not images:
        return frames
    names = {video["id"]: video.get("name") for video in document.get("videos") or []}
    videos = dict.fromkeys(image.get("video_id") for image in images)
    video = reading.this_video({key: names.get(key) or key for key in videos})
    images = [image for image in images if image.get("video_id") == video]
    reading.check_size(images[0].get("width"), images[0].get("height"))
    for image, frame in zip(images, _frame_numbers(images, reading), strict=True):
        frames[image["id"]] = reading.whole(float(frame), "frame")
    return frames


def _frame_numbers(images: list[Json], reading: Reading) -> list[Any]:
    """From the surest evidence that the file has. Image ids are none."""
    names = [PurePosixPath(image.get("file_name", "").replace("\\", "/")) for image in images]
    own = {name: frame for frame, name in enumerate(reading.footage.names)}
    if all(name.name in own for name in names):
        return [own[name.name] for name in names]
    for key in ("frame_index", "frame_id"):  # TAO has both, and its frame_id only counts images
        if all(key in image for image in images):
            return [image[key] for image in images]
    digits = [re.findall(r"\d{1,15}", name.stem)[-1:] for name in names]
    numbers = [int(found[0]) for found in digits if found]
    if len(set(numbers)) == len(images):
        if 0 in numbers or all(re.fullmatch(r"frame_\d{6}", name.stem) for name in names):
            return numbers
        if min(numbers) == 1 and max(numbers) == reading.footage.length:
            return [number - 1 for number in numbers]
    if len(images) == 1 and not numbers:
        reading.note("The file's one image has no frame number, so it was taken for the first.")
        return [0]
    raise reading.error(
        f"it does not say which frame {quoted(names[0].name)} is; give each image a "
        "frame_index from 0, or open the folder of these images as the video."
    )


def _read_annotation(
    annotation: Json, frame: int, labels: dict[Any, str], reading: Reading
) -> None:
    if not annotation.get("bbox"):
        reading.tally("annotation", "Left out {} without a box.")
        return
    box: Any = annotation["bbox"]
    if not isinstance(box, tuple) or len(box) != 4:
        raise reading.error(f"bbox must be four numbers, not {quoted(box)}.")
    box = [*map(float, box)]
    fields = annotation.get("attributes") or {}
    if rotation := float(fields.get("rotation") or 0):
        box = envelope(box, rotation, 0.5, reading)
    if annotation.get("iscrowd") or annotation.get("ignore"):
        reading.tally("box", "Read {} marked as crowd or ignored like any other.")
    source: int | None = _SOURCES.get(str(annotation.get("source")))
    if source is None and "keyframe" in fields:
        source = KEYFRAME if reading.flag(fields["keyframe"], "keyframe") else Source.INTERPOLATED
    category = annotation.get("category_id")
    label = labels.get(category) or ("" if category is None else f"class {category}")
    score = annotation.get("score", fields.get("score"))
    reading.add(
        reading.draft(_identity(annotation, fields), label),
        frame,
        box,
        UNSAID if source is None else source,
        nan if score is None else float(score),
        reading.flag(fields.get("occluded", annotation.get("occluded")), "occluded"),
        annotation.get("accepted") is True,
        {name: as_text(value) for name, value in fields.items() if name not in RESERVED},
    )


def _identity(annotation: Json, fields: Json) -> Hashable:
    key = annotation.get("track_id", fields.get("track_id", annotation.get("instance_id")))
    if isinstance(key, int) and key >= 0:
        return key
    return None if key is None else row_key(str(key))


FORMAT = Format(
    "coco",
    "COCO with track ids",
    ".json",
    write,
    ~Detail.ABSENCES,
    lone_file="annotations/instances_default.json",
    read=read,
    pattern="*.json",
)
