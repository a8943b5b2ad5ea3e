"""Tracks as CVAT and Label Studio keep them: keyframes, and a rule for the frames between."""

import math
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from boxtrail.formats.reading import Draft, Reading, is_usable
from boxtrail.geometry import Box, interpolate
from boxtrail.project.rows import Source


class Then(Enum):
    """What holds until the track's next mark."""

    INTERPOLATED = auto()
    ABSENT = auto()
    UNKNOWN = auto()


class Mark(NamedTuple):
    frame: int
    box: Sequence[float]
    visible: bool
    then: Then
    source: int
    place: int
    occluded: bool = False
    attributes: Mapping[str, str] | None = None
    confidence: float = math.nan


def add_marks(marks: list[Mark], draft: Draft, reading: Reading) -> None:
    """`marks` are in order of frame."""
    for frame, box, visible, _, source, place, occluded, attributes, confidence in marks:
        if visible:
            reading.place = place
            reading.add(draft, frame, box, source, confidence, occluded, False, attributes)
    interpolates = any(mark.source == Source.INTERPOLATED for mark in marks if mark.visible)
    gaps = []
    for mark, following in pairwise(marks):
        if mark.visible and following.frame - mark.frame <= reading.frame_step:
            continue
        frames = _frames_until(mark, following.frame, reading)
        if mark.then is Then.ABSENT:
            gaps.append(frames)
        elif mark.then is Then.INTERPOLATED and frames and is_usable(*mark.box):
            interpolates = True
            if reading.as_keyframes:
                continue
            end = following.box if is_usable(*following.box) else mark.box
            boxes = interpolate(frames, [mark.frame, following.frame], [mark.box, end])
            reading.add_stretch(
                draft, frames, boxes, Source.INTERPOLATED, mark.occluded, mark.attributes
            )
            reading.tallies["box", "Interpolated {} between keyframes."] += len(frames)
    # Programs close a track wherever they have no box, so only in a track that a person keyed
    # does a gap mean that the object is absent.
    if interpolates:
        for frames in gaps:
            reading.add_stretch(draft, frames, math.nan, Source.MANUAL)


def _frames_until(mark: Mark, stop: int, reading: Reading) -> range:
    step = reading.frame_step
    start = mark.frame + step * mark.visible
    return range(start if start >= 0 else start % step, min(stop, reading.footage.length), step)


def envelope(box: Sequence[float], degrees: float, pivot: float, reading: Reading) -> Box:
    """The upright box round one turned clockwise about its corner (pivot 0) or centre (0.5)."""
    if not math.isfinite(degrees):
        raise reading.error("the rotation is not a number.")
    x, y, w, h = box
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    corners = [((i - pivot) * w, (j - pivot) * h) for i in (0, 1) for j in (0, 1)]
    xs = [x + pivot * w + dx * cos - dy * sin for dx, dy in corners]
    ys = [y + pivot * h + dx * sin + dy * cos for dx, dy in corners]
    reading.tally("rotated box", "Replaced {} with the upright box round each.")
    return Box.from_corners(min(xs), min(ys), max(xs), max(ys))
