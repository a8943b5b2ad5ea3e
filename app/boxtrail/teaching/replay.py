"""One take's steps and curves, filled by one thread while another shows them."""

import threading
from dataclasses import dataclass

import numpy as np

from boxtrail.assist.sandbox import CACHE_BYTES
from boxtrail.geometry import Box, overlap
from boxtrail.project.rows import MOST_PATCHES
from boxtrail.results import Status, Step
from boxtrail.teaching.lesson import Take
from boxtrail.teaching.material import Material, Moment


@dataclass(frozen=True, eq=False)
class Curves:
    """A row for each of the material's frames, NaN until it is tracked."""

    boxes: np.ndarray
    overlap: np.ndarray
    confidence: np.ndarray
    patches: np.ndarray


class Replay:
    def __init__(self, material: Material, take: Take, earlier: Curves | None = None) -> None:
        count = len(material.frames)
        self.material, self.take = material, take
        self.earlier = earlier
        """From before the take was changed."""
        self.curves = Curves(
            *(np.full(shape, np.nan) for shape in ((count, 4), count, count, (count, MOST_PATCHES)))
        )
        self.moments: dict[int, Moment] = {}
        self.cancelled = threading.Event()
        self.finished = False

    def run(self) -> None:
        try:
            with self.material.video.fork(cache_bytes=CACHE_BYTES) as reader:
                for moment in self.material.moments(self.take, reader, self.cancelled):
                    self._keep(moment)
        finally:
            self.finished = True

    def ready(self, frame: int) -> bool:
        """Whether all that there will be for this frame is here."""
        return self.finished or frame in self.moments

    def step_at(self, frame: int) -> Step | None:
        moment = self.moments.get(frame)
        return moment.step if moment else None

    def given_at(self, frame: int) -> Box | None:
        moment = self.moments.get(frame)
        return moment.given if moment else None

    def _keep(self, moment: Moment) -> None:
        curves, at = self.curves, moment.frame - self.material.frames.start
        if step := moment.step:
            truth, found = self.material.truth[at], step.status is not Status.LOST
            curves.boxes[at] = step.box if found else np.nan
            curves.overlap[at] = np.nan if np.isnan(truth[0]) else overlap(step.box, truth) * found
            curves.confidence[at] = step.confidence
            curves.patches[at, : len(step.patches)] = [patch.confidence for patch in step.patches]
        self.moments[moment.frame] = moment
