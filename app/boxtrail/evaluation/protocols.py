"""Simulated annotators. Each runs one tracker on one clip; `truth` is NaN where it is absent."""

import time
from collections.abc import Mapping

import numpy as np

from boxtrail.assist import fill_keyframes
from boxtrail.assist.plans import Pictures
from boxtrail.evaluation.dataset import present
from boxtrail.evaluation.entrants import Csrt
from boxtrail.evaluation.metrics import centre_errors
from boxtrail.footage import Picture
from boxtrail.geometry import Box, interpolate, overlap
from boxtrail.trackers import Tracker

KEYFRAME_INTERVAL = 30
TIMED_FRAMES = 80
SETTLING_FRAMES = 20
COVERED_FRAMES = 10


def one_pass(
    tracker: Tracker | Csrt, pictures: Pictures, truth: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each frame's box and confidence, from the first true box alone."""
    tracker.start(pictures[0], truth[0])
    boxes, confidences = truth.copy(), np.ones(len(truth))
    for frame in range(1, len(truth)):
        step = tracker.step(pictures[frame])
        boxes[frame], confidences[frame] = step.box, step.confidence
    return boxes, confidences


def corrections(
    tracker: Tracker | Csrt, pictures: Pictures, truth: np.ndarray, least: float, teach: bool = True
) -> list[int]:
    """The frames where overlap fell below `least`, and the true box was handed over."""
    tracker.start(pictures[0], truth[0])
    corrected = []
    for frame in range(1, len(truth)):
        step = tracker.step(pictures[frame])
        if not np.isnan(truth[frame, 0]) and overlap(step.box, truth[frame]) < least:
            (tracker.correct if teach else tracker.start)(pictures[frame], truth[frame])
            corrected.append(frame)
    return corrected


def linear_corrections(truth: np.ndarray, least: float) -> list[int]:
    """Keyframes after the first: the last, then the worst frame until none is below `least`."""
    frames = present(truth)
    keys = [0, int(frames[-1])]
    while True:
        overlaps = overlap(interpolate(frames, keys, truth[keys]), truth[frames])
        if overlaps.min() >= least:
            return keys[1:]
        keys = sorted([*keys, int(frames[overlaps.argmin()])])


def fill(tracker: Tracker | Csrt | None, pictures: Pictures, truth: np.ndarray) -> np.ndarray:
    """The overlaps between regular keyframes: ours fill, CSRT runs forwards, None interpolates."""
    frames = present(truth)
    keys = np.union1d(frames[frames % KEYFRAME_INTERVAL == 0], frames[-1:])
    keyframes = {int(key): Box.of(truth[key]) for key in keys}
    boxes = np.full_like(truth, np.nan)
    if tracker is None:
        boxes[frames] = interpolate(frames, keys, truth[keys])
    elif isinstance(tracker, Csrt):
        _run_forwards(tracker, pictures, keyframes, boxes)
    else:
        rows = fill_keyframes(pictures, keyframes, tracker)
        boxes[rows["frame"]] = rows["box"]
    between = np.setdiff1d(frames, keys)
    return overlap(boxes[between], truth[between])


def _run_forwards(
    tracker: Csrt, pictures: Pictures, keyframes: Mapping[int, Box], boxes: np.ndarray
) -> None:
    for frame in range(max(keyframes)):
        if frame in keyframes:
            tracker.start(pictures[frame], keyframes[frame])
        else:
            boxes[frame] = tracker.step(pictures[frame]).box


def covered_patch(tracker: Tracker, pictures: Pictures, truth: np.ndarray) -> list[bool]:
    """With each quadrant covered in turn: on each frame, is its patch the least confident?"""
    frames = range(SETTLING_FRAMES + 1, SETTLING_FRAMES + COVERED_FRAMES + 1)
    if len(truth) < frames.stop or np.isnan(truth[frames]).any():
        return []
    one_pass(tracker, pictures, truth[: frames.start])
    settled, hits = tracker.snapshot(), []
    for right, down in np.ndindex(2, 2):
        tracker.restore(settled)
        for frame in frames:
            x, y, w, h = truth[frame]
            quadrant = Box(x + right * w / 2, y + down * h / 2, w / 2, h / 2)
            patches = tracker.step(_covered(pictures[frame], Box(x, y, w, h), quadrant)).patches
            nearest = centre_errors([patch.box for patch in patches], quadrant).argmin()
            hits.append(bool(nearest == np.argmin([patch.confidence for patch in patches])))
    return hits


def _covered(picture: Picture, target: Box, part: Box) -> Picture:
    """The picture with `part` replaced by background from the target's roomier side."""
    height, width, _ = picture.shape
    x1, y1, x2, y2 = map(round, part.clipped(width, height).corners)
    shift = round(1.25 * target.w) * (1 if target.centre[0] < width / 2 else -1)
    source = min(max(x1 + shift, 0), width - (x2 - x1))
    covered = picture.copy()
    covered[y1:y2, x1:x2] = picture[y1:y2, source : source + x2 - x1]
    return covered


def speed(tracker: Tracker | Csrt, pictures: Pictures, truth: np.ndarray) -> tuple[int, float]:
    """The number of steps on the clip's first frames, and the seconds that they took."""
    first, *rest = (pictures[frame] for frame in range(min(TIMED_FRAMES, len(truth))))
    tracker.start(first, truth[0])
    began = time.perf_counter()
    for picture in rest:
        tracker.step(picture)
    return len(rest), time.perf_counter() - began
