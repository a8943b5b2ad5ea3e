"""Trackers tried out apart from the project: they are given an object, and record nothing."""

import threading
from dataclasses import dataclass, field, replace

import numpy as np

from boxtrail.assist.plans import Pictures
from boxtrail.assist.pupil import Pupil
from boxtrail.assist.scheduler import tracker_for
from boxtrail.errors import BoxtrailError, Cancelled
from boxtrail.footage import Picture
from boxtrail.geometry import Box
from boxtrail.project.changes import Run
from boxtrail.project.rows import has_box, pick
from boxtrail.project.track import Track
from boxtrail.results import Step
from boxtrail.trackers import Tracker

RUN_UP = 20
"""Frames tracked before the one in question, so that the tracker has settled."""
MOST_KEYFRAMES = 6
"""Only the nearest are learnt: each costs a seek, and the user is waiting."""
COVERED_STEPS = 4
"""Weights follow confidence with a lag, so a covered picture is shown this many times."""
COVER_COLOUR = (96, 96, 96)
CACHE_BYTES = 64 << 20
"""Enough for the video reader of a tracker that runs aside."""


@dataclass
class Sandbox:
    """Used by one thread. Another stops its work through `cancelled`."""

    pictures: Pictures
    track: Track
    run: Run
    cancelled: threading.Event = field(default_factory=threading.Event)

    def __getitem__(self, frame: int) -> Picture:
        self._check()
        return self.pictures[frame]

    def run_to(self, frame: int) -> tuple[Tracker, dict[int, Step]]:
        """A new tracker, taught the nearest keyframes and led to `frame`; its steps by frame."""
        tracker = tracker_for(self.run, explain=True, progress=self._check)
        origin = _origin(self.track, frame)
        Pupil(tracker).begin(self, _near(self.track, origin), origin)
        direction = 1 if origin <= frame else -1
        way = range(origin + direction, frame + direction, direction)[-RUN_UP:] or [frame]
        return tracker, {at: tracker.step(self[at], frame=at) for at in way}

    def _check(self, done: int = 0, total: int = 0) -> None:
        if self.cancelled.is_set():
            raise Cancelled("The trial was stopped.")


class Occlusion:
    """One frame, with any part of it covered. No trial affects the next."""

    def __init__(self, sandbox: Sandbox, frame: int) -> None:
        self._tracker, _ = sandbox.run_to(frame)
        self._frame, self._picture = frame, sandbox[frame]
        if box := sandbox.track.box_at(frame):
            self._tracker.move_to(self._picture, box, frame)  # at rest, as the picture will be
        self._before = self._tracker.snapshot()
        self.uncovered = self.cover(None)[1]

    def cover(self, area: Box | None) -> tuple[Picture, Step]:
        """The picture as the tracker saw it, and what it made of it."""
        picture = self._picture.copy()
        if area:
            left, top, right, bottom = (max(round(edge), 0) for edge in area.corners)
            picture[top:bottom, left:right] = COVER_COLOUR
        self._tracker.restore(self._before)
        steps = [self._tracker.step(picture, frame=self._frame + n) for n in range(COVERED_STEPS)]
        return picture, steps[-1]


def _near(track: Track, origin: int) -> Track:
    """The object with only its box on `origin` and the keyframes nearest to that."""
    keys = track.keyframes[np.argsort(np.abs(track.keyframes - origin))[:MOST_KEYFRAMES]]
    return replace(track, rows=pick(track.rows, np.isin(track.rows["frame"], [origin, *keys])))


def _origin(track: Track, frame: int) -> int:
    """Where to set out from: before `frame` if possible, and on the latest keyframe in reach."""
    boxed = track.rows["frame"][has_box(track.rows)]
    if not len(boxed):
        raise BoxtrailError(f"{track.name} has no box to start from.")
    for direction in (1, -1):
        for frames, choose in ((track.keyframes, np.min), (boxed, np.max)):
            gaps = (frame - frames) * direction
            if len(near := gaps[(gaps > 0) & (gaps <= RUN_UP)]):
                return frame - direction * int(choose(near))
    return int(boxed[np.abs(boxed - frame).argmin()])
