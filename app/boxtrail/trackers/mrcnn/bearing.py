"""The way that the box has come, and what a correction on it says about the way ahead."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from boxtrail.geometry import Box, overlap
from boxtrail.trackers.mrcnn.course import BASE, DRIFT, course_to, mended, momentum

UNRECOGNISED, DOUBTED = 0.3, 0.7
"""A user's box that scores less is probably, or possibly, on a hidden target."""
WARY_FRAMES, HELD_FRAMES = 8, 10
"""For so long after such a box, its motion is trusted; or the course that it confirms."""
LONGEST_TRAIL = 2000


class Waypoint(NamedTuple):
    frame: int
    box: Box
    background: np.ndarray
    heading: int
    wary: int


@dataclass(frozen=True, eq=False)
class Trail:
    path: np.ndarray
    """The centres up to the box set out from, as far as they are known."""
    steps: tuple[Waypoint, ...] = ()
    """Those since."""
    corrected: Trail | None = None
    """The trail whose last step that box replaced."""

    def __deepcopy__(self, memo: dict) -> Self:
        return self

    def up_to(self, frame: int) -> Trail | None:
        for count in range(len(self.steps), 0, -1):
            if self.steps[count - 1].frame == frame:
                return Trail(self.path, self.steps[:count])
        return self.corrected and self.corrected.up_to(frame)


@dataclass
class Bearing:
    frame: int
    trail: Trail
    heading: int = 0
    """1 while frame numbers rise, -1 while they fall."""
    wary: int = 0
    """For this many frames, a stuck box is not believed however well it scores."""
    lure: np.ndarray | None = None
    """While it is `wary`: the way that it strayed before the user's box, in pixels a step."""

    @property
    def on_course(self) -> bool:
        """Whether what shows in its box is probably something else, so that flow would mislead."""
        return self.wary > 0 and self.lure is not None

    def take_over(self, before: Bearing, box: Box, score: float) -> np.ndarray | None:
        """After a correction that the networks gave `score`. Returns any velocity to hold."""
        if not (trail := before.trail.up_to(self.frame)):
            return None
        last, since = trail.steps[-1], len(trail.steps)
        path = np.vstack([trail.path, *(step.box.centre for step in trail.steps[-DRIFT - BASE :])])
        self.trail = Trail(mended(path, box, since), corrected=trail)
        self.heading, self.wary = last.heading, last.wary
        if hidden := score < UNRECOGNISED and overlap(last.box, box) > 0.1:
            self.wary = WARY_FRAMES
        course = course_to(path, box, since)
        if course and score < DOUBTED and course.was_led_off(path, last.background):
            self.lure, self.wary = course.lure, HELD_FRAMES
            return course.velocity
        return momentum(path, box) if hidden else None

    def turns_round(self, frame: int) -> bool:
        """Head for `frame`. A repair sets out backwards from a correction."""
        heading = 1 if frame >= self.frame else -1
        if turns := heading == -self.heading:
            self.trail = replace(self.trail, path=self.trail.path[-1:])
        self.frame, self.heading = frame, heading
        return turns

    def pass_through(self, box: Box, background: np.ndarray) -> None:
        self.wary = max(self.wary - 1, 0)
        here = Waypoint(self.frame, box, background, self.heading, self.wary)
        self.trail = replace(self.trail, steps=(*self.trail.steps[1 - LONGEST_TRAIL :], here))
