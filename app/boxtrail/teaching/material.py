"""What a tracker is replayed on: a lesson's scene, or a stretch of the user's own video."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import asdict
from typing import NamedTuple

import numpy as np

from boxtrail.assist.evidence import EvidenceCache
from boxtrail.assist.sandbox import RUN_UP, Sandbox
from boxtrail.errors import Cancelled
from boxtrail.geometry import Box
from boxtrail.media import Video, open_video
from boxtrail.project.changes import Run
from boxtrail.project.track import Track
from boxtrail.results import Step
from boxtrail.teaching.films import Film
from boxtrail.teaching.lesson import Take
from boxtrail.trackers import create_tracker


class Moment(NamedTuple):
    frame: int
    step: Step | None
    before: Box | None = None
    """Where the tracker set out from."""
    given: Box | None = None
    """The box that it was given on this frame, after any step."""


class Material(ABC):
    video: Video
    frames: range
    truth: np.ndarray
    """A box for each of `frames`, or NaN."""
    covered: np.ndarray
    """The share of the target that is hidden on each of `frames`, where that is known."""
    truth_name: str

    @abstractmethod
    def moments(self, take: Take, video: Video, cancelled: threading.Event) -> Iterator[Moment]:
        """Slow. `video` is a reader of the calling thread's own."""

    def origin(self, take: Take) -> str:
        """Words to put after a frame's number, to say where its step came from."""
        return ""

    def true_box(self, frame: int) -> Box | None:
        box = self.truth[frame - self.frames.start]
        return None if np.isnan(box[0]) else Box.of(box)


class SceneMaterial(Material):
    truth_name = "truth"

    def __init__(self, film: Film) -> None:
        self.video = open_video(film.video)
        self.frames = range(len(self.video))
        self.truth, self.covered = film.truth, 1 - film.visible

    def moments(self, take: Take, video: Video, cancelled: threading.Event) -> Iterator[Moment]:
        def check(done: int = 0, total: int = 0) -> None:
            if cancelled.is_set():
                raise Cancelled("The replay was stopped.")

        taught = {frame: Box.of(self.truth[frame]) for frame in (0, *take.corrections)}
        taught.update(take.drawn)
        box = taught[0]
        yield Moment(0, None, given=box)
        tracker = create_tracker(take.tracker, progress=check, **asdict(take.settings))
        tracker.explain = True
        tracker.start(video[0], box)
        for frame in self.frames[1:]:
            check()
            picture, given = video[frame], taught.get(frame)
            step = tracker.step(picture)
            if given:
                tracker.correct(picture, given)
            elif frame in take.moves:
                given = Box.of(self.truth[frame])
                tracker.move_to(picture, given, frame)
            yield Moment(frame, step, box, given)
            box = given or step.box


class OwnMaterial(Material):
    """The frames round one of an object's. Nothing here changes the project."""

    truth_name = "annotation"

    def __init__(
        self, video: Video, track: Track, frame: int, evidence: EvidenceCache, take: Take
    ) -> None:
        self.video, self._track, self._frame, self._evidence = video, track, frame, evidence
        self.frames = range(max(frame - RUN_UP, 0), min(frame + RUN_UP + 1, len(video)))
        self.truth = np.array([track.box_at(at) or [np.nan] * 4 for at in self.frames])
        self.covered = np.zeros(len(self.frames))
        step = self._recorded(frame)
        self._recorded_take = take if step and step.trace else None
        """The take whose steps are those of the real run, while the cache still has them."""

    def moments(self, take: Take, video: Video, cancelled: threading.Event) -> Iterator[Moment]:
        if take == self._recorded_take:
            here = self._recorded(self._frame)
            for frame in self.frames:
                step = self._recorded(frame)
                if step and here and type(step.trace) is type(here.trace):
                    yield Moment(frame, step)
            return
        run = Run(0, take.tracker, asdict(take.settings))
        sandbox = Sandbox(video, self._track, run, cancelled)
        tracker, steps = sandbox.run_to(self._frame)
        box = None
        for frame, step in steps.items():
            yield Moment(frame, step, box)
            box = step.box
        way = self.frames[::-1] if next(iter(steps)) > self._frame else self.frames
        for frame in way[way.index(self._frame) + 1 :]:
            step = tracker.step(sandbox[frame], frame=frame)
            yield Moment(frame, step, box)
            box = step.box

    def origin(self, take: Take) -> str:
        return ", as it was tracked" if take == self._recorded_take else ", tracked afresh"

    def _recorded(self, frame: int) -> Step | None:
        run = self._track.run_at(frame)
        return self._evidence.get(run, frame) if run else None
