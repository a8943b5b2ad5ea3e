"""Label Studio's video JSON. Frames count from 1, and boxes are in percent of the picture."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from math import nan

import numpy as np

from boxtrail.footage import Footage
from boxtrail.formats.contract import Format
from boxtrail.formats.details import Detail
from boxtrail.formats.files import InputFile
from boxtrail.formats.json_text import Json, as_text, expecting, parsed
from boxtrail.formats.keyframes import Mark, Then, add_marks, envelope
from boxtrail.formats.reading import KEYFRAME, UNSAID, Reading
from boxtrail.formats.wording import counted
from boxtrail.formats.writing import Writing
from boxtrail.formats.xml_text import escaped
from boxtrail.project.track import Attribute, Track

_ATTRIBUTE = "attribute_"  # keeps a control's name apart from "video" and "box"


def write(writing: Writing) -> None:
    footage = writing.footage
    # Label Studio's time for a frame is the moment at which it ends.
    ends = (footage.times + 1 / footage.rate).round(6).tolist()
    with writing.open("tasks.json") as file:
        file.write(f'[{{"data": {{"video": {json.dumps(footage.path.name)}}},\n')
        file.write('"annotations": [{"result": [\n')
        for at, track in enumerate(track for track in writing.tracks if len(track.visible)):
            file.write(",\n" if at else "")
            file.writelines(_region(track, ends, writing))
            file.writelines(f",\n{json.dumps(each)}" for each in _values(track, writing))
        file.write("\n]}]}]\n")
    writing.write("config.xml", "".join(_config(writing)))
    for frame in writing.frames:
        writing.add_image(frame, f"images/{writing.image_name(frame)}")
    if writing.lone_file:
        writing.notes.append(
            f'The labelling config needs <Video name="video" frameRate="{footage.rate:g}"> and '
            '<VideoRectangle name="box">; an export to a folder or zip includes one.'
        )
    if not _is_steady(footage):
        writing.notes.append(
            "This video's rate varies, and Label Studio assumes a constant one: it will show "
            "some boxes on other frames."
        )
    writing.note_unannotated_frames()


def _region(track: Track, ends: list[float], writing: Writing) -> Iterator[str]:
    footage, step = writing.footage, writing.selection.asked.step
    across, down = 100 / footage.width, 100 / footage.height
    frames = set(track.visible["frame"].tolist())
    yield (
        f'{{"id": "track_{track.id}", "type": "videorectangle", "from_name": "box", '
        f'"to_name": "video", "original_width": {footage.width}, '
        f'"original_height": {footage.height}, "value": {{"labels": {json.dumps([track.label])}, '
        f'"framesCount": {footage.length}, "duration": {ends[-1]}, "sequence": ['
    )
    for at, entry in enumerate(writing.entries([track], decimals=None)):
        x, y, w, h = entry.box
        # A box that is not enabled still shows on its own frame, and hides those that follow.
        enabled = "true" if entry.frame + step in frames else "false"
        yield (
            f'{"," if at else ""}\n{{"frame": {entry.frame + 1}, "time": {ends[entry.frame]}, '
            f'"enabled": {enabled}, "x": {x * across:.7f}, "y": {y * down:.7f}, '
            f'"width": {w * across:.7f}, "height": {h * down:.7f}, "rotation": 0}}'
        )
    yield "\n]}}"


def _values(track: Track, writing: Writing) -> Iterator[Json]:
    for name, choices, _ in writing.attributes:
        if value := track.attributes.get(name):
            yield {
                "id": f"track_{track.id}",
                "type": "choices" if choices else "textarea",
                "from_name": _ATTRIBUTE + name,
                "to_name": "video",
                "value": {"choices" if choices else "text": [value]},
            }


def _config(writing: Writing) -> Iterator[str]:
    yield '<View>\n  <Labels name="labels" toName="video" allowEmpty="true">\n'
    yield from (f'    <Label value="{escaped(label)}"/>\n' for label in writing.labels)
    yield "  </Labels>\n"
    yield f'  <Video name="video" value="$video" frameRate="{writing.footage.rate:.9g}"/>\n'
    yield '  <VideoRectangle name="box" toName="video"/>\n'
    used = {name for track in writing.tracks for name in track.attributes}
    for attribute in (each for each in writing.attributes if each.name in used):
        yield f"  {_control(attribute)}\n"
    yield "</View>\n"


def _control(attribute: Attribute) -> str:
    fields = f'name="{escaped(_ATTRIBUTE + attribute.name)}" toName="video" perRegion="true"'
    choices = "".join(f'<Choice value="{escaped(choice)}"/>' for choice in attribute.choices)
    return f"<Choices {fields}>{choices}</Choices>" if choices else f"<TextArea {fields}/>"


def read(file: InputFile, reading: Reading) -> None:
    document = parsed(file, reading)
    with expecting("Label Studio", reading):
        tasks = document if isinstance(document, list) else [document]
        if not tasks:
            return
        task = tasks[reading.this_video(dict(enumerate(map(_video_name, tasks))))]
        results, keyed = _results(task, reading)
        regions = [each for each in results if "sequence" in each["value"]]
        values = _read_values(results, {str(each.get("id")) for each in regions}, reading)
        frame_at = _clock(regions, reading)
        reading.unit = "region"
        for reading.place, region in enumerate(regions, 1):
            reading.progress(reading.place - 1, len(regions))
            name = str(region.get("id"))
            key = reading.own_key(name.removeprefix("track_"))
            labels = region["value"].get("labels") or [""]
            if len(labels) > 1:
                reading.tally("object", "Kept only the first label of {}.")
            marks = _marks(region, keyed, values.get(name), frame_at, reading)
            add_marks(marks, reading.draft(key, as_text(labels[0])), reading)


def _video_name(task: Json) -> object:
    data = task.get("data") or task
    return data.get("video") or data.get("video_url") or next(iter(data.values()), "")


def _results(task: Json, reading: Reading) -> tuple[list[Json], int]:
    """The results of the latest annotation, else of the latest prediction, and their source."""
    for kind, keyed in (("annotations", KEYFRAME), ("predictions", UNSAID)):
        made = [each for each in task.get(kind) or [] if not each.get("was_cancelled")]
        if made := [each["result"] for each in made if each["result"]]:
            if len(made) > 1:
                reading.note(f"Read the last of the task's {counted(len(made), kind[:-1])}.")
            return [each for each in made[-1] if "value" in each], keyed
    # The JSON-MIN export lists the bare values under each control's name.
    values = (each for found in task.values() if isinstance(found, list) for each in found)
    return [{"value": v} for v in values if isinstance(v, dict) and "sequence" in v], KEYFRAME


def _read_values(results: list[Json], ids: set[str], reading: Reading) -> dict[str, dict[str, str]]:
    """Each region's attributes, by its id."""
    values: dict[str, dict[str, str]] = defaultdict(dict)
    for result in (each for each in results if "sequence" not in each["value"]):
        texts = result["value"].get("choices") or result["value"].get("text")
        if isinstance(texts, list) and str(result.get("id")) in ids:
            name = result["from_name"].removeprefix(_ATTRIBUTE)
            values[str(result["id"])][name] = ", ".join(map(as_text, texts))
        else:
            reading.tally("result", "Left out {} other than video rectangles.")
    return values


def _clock(regions: list[Json], reading: Reading) -> Callable[[float], int]:
    """From the file's frame numbers, which follow the rate in its labelling config, to ours."""
    footage = reading.footage
    counts = {each["value"].get("framesCount") for each in regions}
    keys = (key for each in regions for key in each["value"]["sequence"])
    timed = ((float(key["frame"]), float(key["time"])) for key in keys if key.get("time"))
    frame, time = max(timed, default=(0.0, 0.0))
    if counts == {footage.length} or not (0 < frame < 1e15 and 0 < time < 1e15):
        return lambda number: int(number) - 1
    # Some programs give the time at which a frame starts, so allow a frame either way.
    if abs(time * footage.rate - frame) <= 1.1 and _is_steady(footage):
        return lambda number: int(number) - 1
    rate = frame / time
    reading.note(f"The file counts {rate:.5g} frames a second, so its boxes were placed by time.")
    end = footage.times[-1] + 1 / footage.rate

    def frame_at(number: float) -> int:
        middle = (number - 0.5) / rate
        if middle > end:
            return footage.length + int((middle - end) * footage.rate)
        return int(np.searchsorted(footage.times, middle, "right")) - 1

    return frame_at


def _is_steady(footage: Footage) -> bool:
    return np.abs(footage.times * footage.rate - np.arange(footage.length)).max() < 0.5


def _marks(
    region: Json,
    keyed: int,
    attributes: dict[str, str] | None,
    frame_at: Callable[[float], int],
    reading: Reading,
) -> list[Mark]:
    across, down = reading.footage.width / 100, reading.footage.height / 100
    by_frame = {}  # keyframes at a higher rate than the video's may share a frame
    for key in sorted(region["value"].pop("sequence"), key=lambda key: float(key["frame"])):
        x, w = float(key["x"]) * across, float(key["width"]) * across
        y, h = float(key["y"]) * down, float(key["height"]) * down
        box = min(x, x + w), min(y, y + h), abs(w), abs(h)
        if rotation := float(key.get("rotation") or 0):
            box = envelope((x, y, w, h), rotation, 0, reading)
        frame = frame_at(reading.whole(float(key["frame"]), "frame"))
        then = Then.INTERPOLATED if reading.flag(key.get("enabled", 1), "enabled") else Then.ABSENT
        score = key.get("score", region.get("score"))
        confidence = nan if score is None else float(score)
        by_frame[frame] = Mark(
            frame, box, True, then, keyed, reading.place, False, attributes, confidence
        )
    marks = list(by_frame.values())
    if (
        marks
        and marks[-1].then is Then.INTERPOLATED
        and (count := region["value"].get("framesCount"))
    ):
        # Label Studio holds a last enabled box to the end of the video.
        stop = frame_at(reading.whole(float(count), "framesCount")) + 1
        marks.append(marks[-1]._replace(frame=stop, visible=False))
    return marks


FORMAT = Format(
    "label-studio",
    "Label Studio video JSON",
    ".json",
    write,
    Detail.LABELS | Detail.IDENTITIES | Detail.OBJECT_ATTRIBUTES,
    lone_file="tasks.json",
    read=read,
    pattern="tasks.json",
)
