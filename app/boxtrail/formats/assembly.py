"""From the boxes that a reader found to the tracks and vocabulary of a project."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from boxtrail.errors import InputError
from boxtrail.formats import limits
from boxtrail.formats.linking import link
from boxtrail.formats.reading import KEYFRAME, UNSAID, Draft, Reading
from boxtrail.formats.wording import counted
from boxtrail.project.rows import Rows, Source, has_box, make_rows
from boxtrail.project.track import Attribute, AttributeSpan, Track, Vocabulary

LARGEST_ID = 2**31 - 1
_DRAFTED = np.dtype([(name, float) for name in Draft.COLUMNS])


class _Object(NamedTuple):
    key: Hashable
    label: str
    rows: Rows
    spans: list[AttributeSpan]


def assemble(reading: Reading) -> tuple[tuple[Track, ...], Vocabulary]:
    reading.place = 0
    drafts = reading.drafts
    beyond = _report_missing_frames(drafts, reading)
    objects: list[_Object] = []
    for done, draft in enumerate(drafts):
        reading.progress(done, len(drafts))
        objects.extend(_objects(draft, reading))
        reading.check_objects(len(objects))
    if not objects:
        raise reading.error(f"nothing to import. {beyond}" if beyond else "it holds no boxes.")
    _report_boxes_outside(objects, reading)
    attributes = _attributes(objects, reading)
    tracks = []
    for number, (_, label, rows, spans) in _numbered(objects, reading):
        fixed = {span.name: span.value for span in spans if not attributes[span.name].per_frame}
        changing = tuple(span for span in spans if span.name not in fixed)
        tracks.append(Track(number, label, rows, attributes=fixed, attribute_spans=changing))
    declared = filter(None, map(reading.name, reading.labels))
    labels = dict.fromkeys([*declared, *(track.label for track in tracks)])
    return tuple(tracks), Vocabulary(tuple(labels), tuple(attributes.values()))


def _table(draft: Draft) -> np.ndarray:
    return np.frombuffer(draft.values, _DRAFTED)


def _boxes(table: np.ndarray) -> np.ndarray:
    return np.column_stack([table[side] for side in "xywh"])


def _report_missing_frames(drafts: list[Draft], reading: Reading) -> str:
    length = reading.footage.length
    boxed = [table["frame"][~np.isnan(table["x"])] for table in map(_table, drafts)]
    frames = np.concatenate([[], *boxed])
    missing = frames[(frames < 0) | (frames >= length)]
    if not len(missing):
        return ""
    first, last = int(missing.min()), int(missing.max())
    which = f"frame {first}" if first == last else f"frames {first} to {last}"
    sentence = (
        f"Left out {counted(len(missing), 'box')} on {which}: "
        f"the video has only frames 0 to {length - 1}."
    )
    reading.note(sentence)
    return sentence


def _objects(draft: Draft, reading: Reading) -> Iterator[_Object]:
    table = _table(draft)
    order = np.argsort(table["frame"], kind="stable")
    frames = table["frame"][order]
    order = order[(frames >= 0) & (frames < reading.footage.length)]
    if not len(order):
        return
    if draft.key is None:
        groups = [
            order[part] for part in link(table["frame"][order], _boxes(table)[order], reading)
        ]
        reading.tallies["box", "Joined {} without ids into objects by overlap."] += len(order)
    else:
        groups = [order]
        _refuse_doubles(table[order], draft)
    for group in groups:
        rows = _rows(table[group], reading)
        spans = _spans(rows, group, draft.attributes, reading) if draft.attributes else []
        yield _Object(draft.key, draft.label, rows, spans)


def _refuse_doubles(table: np.ndarray, draft: Draft) -> None:
    doubled = np.flatnonzero(np.diff(table["frame"]) == 0)
    if len(doubled):
        first, second = table["place"][doubled[0] : doubled[0] + 2].astype(int)
        raise InputError(
            f"{draft.origin} {second}: this object already has a box on that frame "
            f"({draft.origin.rpartition(' ')[2]} {first}); give each object its own track id."
        )


def _is_dense(keyframes: np.ndarray, boxes: int, step: int) -> bool:
    """Whether a program made these keyframes: a person leaves most frames between them."""
    return bool(2 * np.count_nonzero(np.diff(keyframes) <= step) > boxes)


def _rows(table: np.ndarray, reading: Reading) -> Rows:
    source, confidence = table["source"].astype(int), table["confidence"]
    keyed = source == KEYFRAME
    boxed = ~np.isnan(table["x"])
    dense = _is_dense(table["frame"][keyed], int(boxed.sum()), reading.frame_step)
    source[keyed] = UNSAID if dense else Source.MANUAL
    # No run changes a manual box, so only the first is one: the rest can be tracked again.
    first = np.argmax(boxed)
    if source[first] == UNSAID:
        source[first] = Source.MANUAL
    source[source == UNSAID] = Source.TRACKED
    odd = (confidence < 0) | (confidence > 1)
    reading.tallies["score", "Left out {} outside 0 to 1; the boxes were kept."] += int(odd.sum())
    return make_rows(
        table["frame"].astype(int),
        _boxes(table),
        source=source,
        confidence=np.where(odd, np.nan, confidence),
        occluded=table["occluded"] > 0,
        accepted=table["accepted"] > 0,
    )


def _spans(
    rows: Rows, positions: np.ndarray, values: Mapping[int, Mapping[str, str]], reading: Reading
) -> list[AttributeSpan]:
    """Stretches of successive boxes on which an attribute keeps its value."""
    boxed = has_box(rows)
    stretches: dict[str, list[list]] = {}
    previous = -1
    for frame, at in zip(rows["frame"][boxed].tolist(), positions[boxed].tolist(), strict=True):
        for name, value in values.get(at, {}).items():
            found = stretches.setdefault(name, [])
            if found and found[-1][1:] == [previous, value]:
                found[-1][1] = frame
            elif value:
                found.append([frame, frame, value])
        previous = frame
    return [
        AttributeSpan(reading.name(name), first, last, reading.text(value))
        for name, found in stretches.items()
        if name.strip()
        for first, last, value in found
    ]


def _attributes(objects: list[_Object], reading: Reading) -> dict[str, Attribute]:
    """As the file declares them, widened to fit the values that it really holds."""
    values: dict[str, dict[str, None]] = {name: {} for name in reading.attributes if name}
    changing = set()
    for _, _, rows, spans in objects:
        frames = rows["frame"][has_box(rows)]
        for name, first, last, value in spans:
            values.setdefault(name, {})[value] = None
            if first > frames[0] or last < frames[-1]:
                changing.add(name)
    if len(values) > limits.MOST_ATTRIBUTES:
        raise reading.error(f"over {limits.MOST_ATTRIBUTES} attributes, the most for an import.")
    attributes = {}
    for name, used in values.items():
        _, choices, per_frame = reading.attributes.get(name, Attribute(name))
        choices = tuple(dict.fromkeys([*choices, *used])) if choices else ()
        attributes[name] = Attribute(name, choices, per_frame or name in changing)
    return attributes


def _numbered(objects: list[_Object], reading: Reading) -> list[tuple[int, _Object]]:
    """Under the file's own ids if every one is usable, else from 1 in their order."""
    uses = Counter(found.key for found in objects if found.key not in (None, ""))
    if shared := sum(count > 1 for count in uses.values()):
        reading.note(f"Made an object for each label of {counted(shared, 'id')} with several.")
    ids = [found.key for found in objects if isinstance(found.key, int)]
    ordered = sorted(objects, key=lambda o: o.key if isinstance(o.key, int) else np.inf)
    if ids and len(ids) == uses.total() and not shared and 0 < min(ids) <= max(ids) <= LARGEST_ID:
        numbers = [*sorted(ids), *range(max(ids) + 1, max(ids) + 1 + len(objects) - len(ids))]
        return list(zip(numbers, ordered, strict=True))
    return list(enumerate(ordered, 1))


def _report_boxes_outside(objects: list[_Object], reading: Reading) -> None:
    width, height = reading.footage.size
    x, y, w, h = np.concatenate([found.rows["box"] for found in objects]).T
    if outside := np.count_nonzero((x >= width) | (y >= height) | (x + w <= 0) | (y + h <= 0)):
        reading.note(
            f"Kept {counted(int(outside), 'box')} wholly outside the {width} x {height} picture; "
            "check that this is the right video."
        )
