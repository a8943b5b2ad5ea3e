"""CVAT for video 1.1."""

import re
from collections.abc import Iterator
from itertools import pairwise
from operator import itemgetter

from boxtrail.formats.contract import Format
from boxtrail.formats.details import Detail
from boxtrail.formats.files import InputFile
from boxtrail.formats.keyframes import Mark, Then, add_marks, envelope
from boxtrail.formats.reading import KEYFRAME, UNSAID, Reading
from boxtrail.formats.wording import quoted
from boxtrail.formats.writing import DECIMALS, Entry, Writing
from boxtrail.formats.xml_text import DECLARATION, Element, escaped, top_elements
from boxtrail.project.rows import Source
from boxtrail.project.track import Attribute, Track

_NUMBERS = ("frame", "xtl", "ytl", "xbr", "ybr")
_numbers = itemgetter(*_NUMBERS)


def write(writing: Writing) -> None:
    with writing.open("annotations.xml") as file:
        file.write(f"{DECLARATION}<annotations>\n  <version>1.1</version>\n")
        file.writelines(_meta(writing))
        for track in writing.tracks:
            file.writelines(_track(track, writing))
        file.write("</annotations>\n")
    for frame in writing.frames:
        writing.add_image(frame, f"images/{writing.image_name(frame, '.png')}")
    writing.note_unannotated_frames()


def _meta(writing: Writing) -> Iterator[str]:
    footage, asked = writing.footage, writing.selection.asked
    attributes = "".join(map(_declaration, writing.attributes))
    yield f"""\
  <meta>
    <task>
      <id>0</id>
      <name>{escaped(footage.path.name)}</name>
      <size>{len(asked)}</size>
      <mode>interpolation</mode>
      <start_frame>{asked[0]}</start_frame>
      <stop_frame>{asked[-1]}</stop_frame>
      <frame_filter>{f"step={asked.step}" if asked.step > 1 else ""}</frame_filter>
      <labels>
"""
    for label in writing.labels:
        yield f"""\
        <label>
          <name>{escaped(label)}</name>
          <type>rectangle</type>
          <attributes>
{attributes}          </attributes>
        </label>
"""
    yield f"""\
      </labels>
      <original_size>
        <width>{footage.width}</width>
        <height>{footage.height}</height>
      </original_size>
    </task>
  </meta>
"""


def _declaration(attribute: Attribute) -> str:
    choices = "\n".join(map(escaped, attribute.choices))
    return f"""\
            <attribute>
              <name>{escaped(attribute.name)}</name>
              <mutable>{attribute.per_frame}</mutable>
              <input_type>{"select" if choices else "text"}</input_type>
              <default_value></default_value>
              <values>{choices}</values>
            </attribute>
"""


def _track(track: Track, writing: Writing) -> Iterator[str]:
    # CVAT discards boxes that are not keyframes, and holds a box until an outside keyframe. It
    # holds an attribute's value too, so one that has ended is written empty.
    asked = writing.selection.asked
    names = list(dict.fromkeys([*track.attributes, *(span.name for span in track.attribute_spans)]))
    previous = None
    for entry in writing.entries([track]):
        if previous is None:
            yield f'  <track id="{track.id}" label="{escaped(track.label)}" source="manual">\n'
        elif entry.frame > previous.frame + asked.step:
            yield _box(previous, previous.frame + asked.step, names)
        yield _box(entry, entry.frame, names)
        previous = entry
    if previous is not None:
        if previous.frame < asked[-1]:
            yield _box(previous, previous.frame + asked.step, names)
        yield "  </track>\n"


def _box(entry: Entry, frame: int, names: list[str]) -> str:
    x, y, w, h = entry.box
    values = "".join(
        f'<attribute name="{escaped(name)}">{escaped(entry.attributes.get(name, ""))}</attribute>'
        for name in names
    )
    return (
        f'    <box frame="{frame}" outside="{frame != entry.frame:d}" '
        f'occluded="{entry.occluded:d}" keyframe="1" xtl="{x}" ytl="{y}" '
        f'xbr="{round(x + w, DECIMALS)}" ybr="{round(y + h, DECIMALS)}" z_order="0">'
        f"{values}</box>\n"
    )


def read(file: InputFile, reading: Reading) -> None:
    end = None
    for element in top_elements(file, reading, "annotations"):
        reading.place = element.line
        if element.tag == "meta":
            end = _read_meta(element, reading)
        elif element.tag == "track":
            _read_track(element, end, reading)
        elif element.tag == "image":
            for shape in _boxes(element, reading):
                shape.fields["frame"] = element.fields.get("id", "")
                mark = _mark(shape, UNSAID, reading)
                add_marks([mark], reading.draft(None, shape.fields.get("label", "")), reading)


def _read_meta(meta: Element, reading: Reading) -> int | None:
    """Returns the task's last frame, if the file gives it."""
    if len(meta.all("project/tasks/task")) > 1:
        raise reading.error("this is a CVAT project of several videos; export the one task.")
    for size in meta.all("original_size") + meta.all("*/original_size"):
        reading.check_size(size.text_at("width"), size.text_at("height"))
    task = next(iter(meta.all("project/tasks/task") + meta.all("task") + meta.all("job")), meta)
    if step := re.search(r"step\s*=\s*([1-9]\d{0,8})", task.text_at("frame_filter")):
        reading.frame_step = int(step[1])
    reading.labels += [label.text_at("name") for label in meta.all("*/labels/label")]
    for attribute in meta.all("*/labels/label/attributes/attribute"):
        name = reading.name(attribute.text_at("name"))
        listed = attribute.text_at("input_type") in ("select", "radio")
        choices = reading.text(attribute.text_at("values")).splitlines() if listed else []
        per_frame = attribute.text_at("mutable").lower() == "true"
        reading.attributes[name] = Attribute(name, tuple(filter(None, choices)), per_frame)
    last = task.text_at("stop_frame")
    return int(last) if re.fullmatch(r"\d{1,18}", last) else None


def _boxes(parent: Element, reading: Reading) -> Iterator[Element]:
    for shape in parent.children:
        if shape.tag == "box":
            yield shape
        else:
            reading.tally("shape", "Left out {} other than boxes.")


def _read_track(track: Element, end: int | None, reading: Reading) -> None:
    keyed = UNSAID if track.fields.get("source") == "auto" else KEYFRAME
    marks = [_mark(shape, keyed, reading) for shape in _boxes(track, reading)]
    if not marks:
        return
    marks.sort(key=itemgetter(0))
    for at, (mark, following) in enumerate(pairwise(marks)):
        # A file that lists interpolated boxes lists them all, so a gap in it is a gap.
        if following.source == Source.INTERPOLATED and mark.then is Then.INTERPOLATED:
            marks[at] = mark._replace(then=Then.UNKNOWN)
    if marks[-1].visible and end is not None and marks[-1].frame + reading.frame_step <= end:
        reading.tally("track", "Ended {} at the last listed box, where CVAT would hold it.")
    key = reading.own_key(track.fields.get("id", ""))
    add_marks(marks, reading.draft(key, track.fields.get("label", "")), reading)


def _mark(shape: Element, keyed: int, reading: Reading) -> Mark:
    fields, reading.place = shape.fields, shape.line
    try:
        frame, x1, y1, x2, y2 = map(float, _numbers(fields))
        rotation = float(fields.get("rotation", 0))
    except KeyError, ValueError:
        found = " ".join(f"{name}={quoted(fields.get(name, ''))}" for name in _NUMBERS)
        raise reading.error(f"a box needs numbers, but has {found}.") from None
    box = min(x1, x2), min(y1, y2), round(abs(x2 - x1), 9), round(abs(y2 - y1), 9)
    visible = not reading.flag(fields.get("outside", "0"), "outside")
    is_key = reading.flag(fields.get("keyframe", "1"), "keyframe")
    return Mark(
        reading.whole(frame, "frame"),
        envelope(box, rotation, 0.5, reading) if rotation else box,
        visible,
        Then.ABSENT if not visible else Then.INTERPOLATED if is_key else Then.UNKNOWN,
        keyed if is_key else Source.INTERPOLATED,
        shape.line,
        reading.flag(fields.get("occluded", "0"), "occluded"),
        {child.fields.get("name", ""): child.text for child in shape.children},
    )


FORMAT = Format(
    "cvat",
    "CVAT for video",
    ".xml",
    write,
    Detail.LABELS | Detail.IDENTITIES | Detail.OCCLUSION | Detail.ATTRIBUTES,
    lone_file="annotations.xml",
    read=read,
    pattern="*.xml",
)
