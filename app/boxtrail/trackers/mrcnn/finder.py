"""Deciding whether a look has found the target, and looking further if it may not have."""

from dataclasses import dataclass

import numpy as np

from boxtrail.footage import Picture
from boxtrail.geometry import Box, overlap
from boxtrail.trackers.company import CROSSING, Company
from boxtrail.trackers.memory import Memory
from boxtrail.trackers.mrcnn.look import Area, Look, choose, sample
from boxtrail.trackers.mrcnn.model import Model
from boxtrail.trackers.mrcnn.motion import Motion, is_inside
from boxtrail.trackers.sampling import from_centres
from boxtrail.trackers.search import likely_place
from boxtrail.trackers.visibility import IN_VIEW

LOST, SURE, LEAP, RESUME = 0.25, 0.4, 0.45, 0.55
"""The least score: to be found, to be learnt from, to be found far away, and after a loss."""
BRIEF_LOSS = 3
"""For this many frames, a target is taken back as readily as it was kept."""
SUSPECT, SUSPECT_INTERVAL = 0.45, 3
"""While the patches' confidence is below this, the box may be on what hides the target.

A wider look costs several ordinary ones, so it is then taken only once in this many frames.
"""
ALIKE = 0.35
"""The least visibility after a loss."""
ON_COURSE = 0.4
"""An overlap with where the target was bound."""
SAME_BOX = 0.45
"""An overlap with another object's box."""
BEHIND, GONE = 0.8, 0.6
"""Below these shares of its usual score, a target is behind another, or past the edge."""
WIDE_REACH, WIDE_PRIOR = 5.0, 0.1


@dataclass
class Finder:
    """For one picture."""

    rng: np.random.Generator
    model: Model
    memory: Memory
    motion: Motion
    picture: Picture
    company: Company

    def verdict(self, near: Look, area: Area, weights: np.ndarray) -> tuple[Look, Box | None]:
        """The look to go by and, if the target is lost, the best guess at its box."""
        found, best = self._is_target(near), near
        suspect = (
            self.motion.patches.mean() < SUSPECT and not self.motion.uncollected % SUSPECT_INTERVAL
        )
        if not found or near.score < SURE or suspect:
            far = self._search(area, weights)
            strays = found and self.company and not overlap(far.box, near.box)
            if far.score > max(near.score + 0.1, LEAP) and not strays:
                best = far
                if (not found or self._visibility(far) > IN_VIEW) and self._is_target(far):
                    return far, None
        if found:
            return near, None
        # A guess on a box just refused would have it accepted next frame.
        cautious = self.company or self.motion.behind
        return near, best.box if best.score > RESUME and not cautious else area.expected

    def _is_target(self, look: Look) -> bool:
        motion = self.motion
        broken = motion.missing or overlap(look.box, motion.box) < 0.2
        if broken and self.company.touches(look.box):
            return False
        if self.company.touches(look.box, SAME_BOX) and self._visibility(look) < IN_VIEW:
            return False  # of two objects on one box, this is the one behind
        share = BEHIND if self.company.touches(motion.box, CROSSING) else GONE
        if motion.crossing and look.score < share * motion.usual:
            return False
        if broken and self.company.is_look_alike(motion.box, look.box):
            return False
        leaps = overlap(look.box, motion.coasting) < ON_COURSE
        if leaps and motion.behind and self._visibility(look) < IN_VIEW:
            return False  # only a target that was in plain view can have leapt away in a blur
        risky = bool(self.company) or not is_inside(motion.box, self.picture)
        if motion.missing > BRIEF_LOSS or (risky and broken):
            return look.score >= RESUME and self._visibility(look) > ALIKE
        return look.score >= LOST

    def _visibility(self, look: Look) -> float:
        return self.motion.visibility.measure(self.memory, self.picture, look.box, False).mean()

    def _search(self, area: Area, weights: np.ndarray) -> Look:
        """A wider window. In a longer loss, that alternates with likely places anywhere."""
        motion = self.motion
        if motion.missing <= BRIEF_LOSS or motion.missing % 3 == 0:
            area = area._replace(reach=WIDE_REACH, candidates=3 * area.candidates, prior=WIDE_PRIOR)
        else:
            passed_over = [*self.company.boxes, *motion.tried]
            like = motion.box
            if motion.resized and motion.missing % 3 == 1:
                like = Box.of(from_centres(like.centre, motion.sides))
            place = likely_place(self.rng, self.memory, self.picture, like, passed_over)
            motion.tried = (*motion.tried[-3:], place)
            area = area._replace(expected=place, prior=0)
        return choose(self.model, *sample(self.rng, self.model, self.picture, area), area, weights)
