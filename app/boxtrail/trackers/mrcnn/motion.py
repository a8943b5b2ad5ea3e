"""Where MR-CNN expects its target, and how far it believes what it finds."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from boxtrail.footage import Picture
from boxtrail.geometry import Box, overlap
from boxtrail.trackers.company import LONGEST_CROSSING
from boxtrail.trackers.flow import Surroundings
from boxtrail.trackers.mrcnn.bearing import Bearing, Trail
from boxtrail.trackers.mrcnn.finish import Finish
from boxtrail.trackers.mrcnn.pose import UPRIGHT, Pose
from boxtrail.trackers.states import damp_sizes, to_boxes, to_states
from boxtrail.trackers.visibility import IN_VIEW, Visibility

FLOW_GROWTH = 0.55
"""The share of optical flow's change of size that is believed."""
SIZE_RATE, SHAPE_RATE = 0.4, 0.25
"""The same for box regression. Its errors are noise and average out; a true change persists."""
SHAPE_PULL = 0.012
"""On each frame, the shape goes this much of the way back to that of the box set out from."""
FLOW_SHARE = 0.2
"""Of the centre, where flow and the networks agree."""
SPEED_RATE, COASTING = 0.15, 0.95
MOVING, STEADY = 0.04, 2.0
"""A target is on the move above this many of its sizes a frame, and this many times its unrest."""
STUCK = 0.5
"""The share of that speed which a box must lose at once to count as stuck."""
CALM, FADED = 0.12, 0.87
"""Below this unrest and share of its usual score, a covered target goes behind something."""
LONGEST_COVER = 30
"""Frames. After that it has more probably changed its look."""
LURED = 0.3
"""The share of a lure by which a match must be off the course to be taken for it."""
SPIN_RATE = 0.4
SWAYING, SPINNING = 0.026, 0.052
"""Radians a frame: parallax and swinging limbs show as up to the first; the second is real."""
LONG_LOSS = 10
"""Frames. After that the target is looked for as the user showed it."""
RESIZED = 2.0
"""A box whose area has changed by this factor may have done so in going astray."""
RESTING = 0.4
"""A patch rests when its recent confidence is below this share of the best patch's."""
LEAST_INSIDE = 0.7
"""With less of its box in the picture, a target is leaving and is not learnt from."""


def is_inside(box: Box, picture: Picture) -> bool:
    return box.clipped(*picture.shape[1::-1]).area >= LEAST_INSIDE * box.area


@dataclass
class Motion:
    box: Box
    surroundings: Surroundings
    whole: bool
    """Whether the box that the tracker set out from lay inside the picture."""
    sides: np.ndarray
    """That box's, were the target upright."""
    bearing: Bearing
    pose: Pose
    spin: float = 0.0
    """How fast it has lately been turning."""
    finish: Finish | None = None
    velocity: np.ndarray = field(default_factory=lambda: np.zeros(2))
    background: np.ndarray = field(default_factory=lambda: np.zeros(2))
    """How far that has moved since the last frame."""
    unrest: float = 0.1
    """How far the target typically strays from its velocity, in its sizes."""
    patches: np.ndarray = field(default_factory=lambda: np.ones(4))
    """Their recent confidence."""
    visibility: Visibility = field(default_factory=Visibility)
    usual: float = 0.7
    """The recent score."""
    contact: int = 0
    """Frames for which its box has been passing another object's, or the picture's edge."""
    covered: int = 0
    """Frames for which it has seemed to be passing behind something."""
    missing: int = 0
    """Frames since the target was last found."""
    tried: tuple[Box, ...] = ()
    """The latest places searched in vain."""
    uncollected: int = 0
    untrained: int = 0

    @classmethod
    def at_rest(cls, picture: Picture, box: Box, frame: int, pose: Pose = UPRIGHT) -> Self:
        sides = box[2:] / np.exp(pose.growth)
        whole = is_inside(box, picture)
        bearing = Bearing(frame, Trail(np.array([box.centre])))
        return cls(box, Surroundings.of(picture, box), whole, sides, bearing, pose)

    @property
    def active(self) -> np.ndarray:
        return self.patches >= RESTING * self.patches.max()

    @property
    def coasting(self) -> Box:
        return self.box.moved(*self.velocity)

    @property
    def resized(self) -> bool:
        """Whether a long search must also try the size set out with."""
        change = self.box.area / self.sides.prod()
        return self.missing > LONG_LOSS and not 1 / RESIZED < change < RESIZED

    @property
    def crossing(self) -> bool:
        """Whether it is passing another object, so its earlier velocity and score stand."""
        return 0 < self.contact <= LONGEST_CROSSING

    @property
    def spinning(self) -> bool:
        return abs(self.spin) > SWAYING

    @property
    def behind(self) -> bool:
        return 0 < self.covered <= LONGEST_COVER

    def note_cover(self, visibility: float, score: float) -> None:
        fades = self.covered or (self.unrest < CALM and score < FADED * self.usual)
        self.covered = self.covered + 1 if fades and visibility < IN_VIEW else 0

    def is_stuck(self, found: Box) -> bool:
        """Whether a target that was on the move now seems to be part of the background."""
        swerve = np.subtract(found.centre, self.coasting.centre) / self.box[2:]
        bearing = self.bearing
        if bearing.wary and bearing.lure is not None:
            lure = bearing.lure / self.box[2:]
            return abs(swerve @ lure) > LURED * lure @ lure
        drag = (self.background - self.velocity) / self.box[2:]
        least = MOVING if bearing.wary else max(MOVING, STEADY * self.unrest)
        return np.hypot(*drag) > least and swerve @ drag > STUCK * drag @ drag

    def flowed(self, picture: Picture, turning: bool) -> Box | None:
        active = self.active[self.pose.corners.argsort()]
        change, spin, self.background = self.surroundings.flow(picture, active)
        if change is None or spin is None or self.missing:
            return None
        change[2:] *= FLOW_GROWTH
        self.spin += SPIN_RATE * (spin - self.spin)
        if turning and self.spinning:
            believed = float(np.interp(abs(self.spin), (SWAYING, SPINNING), (0, 1)))
            before, self.pose = self.pose, self.pose.turned(believed * spin, self.box)
            change[2:] += self.pose.growth - before.growth
        return Box.of(to_boxes(to_states(self.box) + change))

    def steadied(self, found: Box, flowed: Box | None, sure: bool) -> Box:
        """A weak match is often a half-hidden target: it keeps its size and half its course."""
        if self.resized:
            return found
        if not sure:
            course = self.coasting
            share = 0.5 if overlap(found, course) > 0.3 else 1
            return course.moved(*share * np.subtract(found.centre, course.centre))
        expected = to_states(flowed or self.box)
        change = to_states(found) - expected
        damp_sizes(change, SIZE_RATE, SHAPE_RATE)
        stray = np.log(self.sides[0] / self.sides[1]) + (self.pose.growth - expected[2:]) @ (1, -1)
        change[2:] += SHAPE_PULL * stray * np.array([0.5, -0.5])
        if flowed and overlap(found, flowed) > 0.6:
            change[:2] *= 1 - FLOW_SHARE
        return Box.of(to_boxes(expected + change))

    def arrive(self, picture: Picture, box: Box, score: float, patches: np.ndarray) -> None:
        moved = np.subtract(box.centre, self.box.centre) * (not self.missing)
        self.unrest += 0.1 * (np.hypot(*(moved - self.velocity) / box[2:]) - self.unrest)
        if not self.crossing:
            self.velocity += SPEED_RATE * (COASTING * moved - self.velocity)
            self.usual += 0.1 * (score - self.usual)
        self.box, self.surroundings = box, Surroundings.of(picture, box)
        self.patches += (patches - self.patches) / 2
        self.missing, self.tried = 0, ()

    def coast(self, picture: Picture, box: Box, lost: bool) -> None:
        self.box, self.surroundings = box, Surroundings.of(picture, box)
        self.velocity *= COASTING
        self.missing = self.missing + 1 if lost else 0
        if self.missing > LONG_LOSS:
            self.pose, self.spin = UPRIGHT, 0
