"""A small annotated scene, and shortcuts for sending it through the formats."""

from pathlib import Path

import numpy as np

from boxtrail.footage import Footage
from boxtrail.formats import FORMATS, ExportOptions, export_annotations, import_annotations
from boxtrail.project.rows import Source, joined, make_rows
from boxtrail.project.track import Annotations, Attribute, AttributeSpan, Track, Vocabulary


def footage(length=20, rate=30.0, size=(320, 240), **fields):
    fields = {"path": Path("clip.mp4"), "times": np.arange(length) / rate, **fields}
    return Footage(width=size[0], height=size[1], rate=rate, **fields)


def moving(frames, x=10.25, y=20.5):
    return [(x + 3 * frame, y + frame, 30.5, 40.75) for frame in frames]


def scene(on=None, labels=("person", "car")):
    """Object 3 has boxes on 0-4 and 8-11, is absent on 5-7 and lost on 12. Object 7 has 2-5."""
    frames = np.r_[0:5, 8:12]
    manual = np.isin(frames, [0, 8])
    person = make_rows(
        frames,
        moving(frames),
        source=np.where(manual, Source.MANUAL, Source.TRACKED),
        confidence=np.where(manual, np.nan, 0.5 + frames / 100),
        occluded=frames == 3,
    )
    rows = [person[:5], make_rows([5, 6, 7]), person[5:], make_rows(12, source=Source.TRACKED)]
    car = make_rows(range(2, 6), moving(range(2, 6), 150, 100), source=[0, 2, 2, 0])
    tracks = (
        Track(
            3,
            labels[0],
            joined(rows),
            attributes={"shirt": "red"},
            attribute_spans=(AttributeSpan("pose", 1, 3, "walking"),),
        ),
        Track(7, labels[1], car, hidden=True, locked=True),
    )
    attributes = (Attribute("shirt", ("red", "blue")), Attribute("pose", per_frame=True))
    return Annotations(on or footage(), tracks, Vocabulary(tuple(labels), attributes))


def exported(annotations, name, folder, out=None, video=None, **options):
    """The path of an export, under the format's usual kind of name unless `out` gives one."""
    target = folder / (out or f"out{FORMATS[name].suffix}")
    export_annotations(annotations, name, target, ExportOptions(bool(video), **options), video)
    return target


def imported(folder, name, text, on=None, format_name=None, beside=None):
    """Import `text` saved as `name`, with the files in `beside` next to it."""
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    for other, content in {path.name: text, **(beside or {})}.items():
        (path.parent / other).write_bytes(content.encode())
    return import_annotations(path, on or footage(), format_name)


def boxes(tracks, decimals=3):
    """{id: {frame: box}}."""
    return {
        track.id: {b.frame: tuple(round(v, decimals) for v in b.box) for b in track.boxes()}
        for track in tracks
    }


def sources(track):
    """A letter for each row: m, t or i, and a dash for an absence."""
    boxed = {box.frame: box.source[0] for box in track.boxes()}
    return "".join(boxed.get(frame, "-") for frame in track.rows["frame"].tolist())
