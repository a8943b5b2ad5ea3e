"""Fitting the box that is given out to the way that the user draws.

The box that the tracker steers by is chosen to keep hold of the target, and so leans on what it
taught itself. This last move leans on the user's boxes, and leaves the steering alone.
"""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
import torch

from boxtrail.footage import Picture
from boxtrail.geometry import Box
from boxtrail.trackers.foreground import Foreground
from boxtrail.trackers.memory import Memory
from boxtrail.trackers.mrcnn.features import FeatureMap
from boxtrail.trackers.mrcnn.pose import UPRIGHT, Pose
from boxtrail.trackers.mrcnn.ridge import Ridge, mended
from boxtrail.trackers.mrcnn.samples import all_misses
from boxtrail.trackers.states import damp_sizes

USERS, PENALTY = 4, 2.0
"""The regression is fitted to so many of the user's boxes: those nearest in time."""
REGRESSED = 0.9
SHIFTED, SPREAD_SIZE, SPREAD_SHAPE = 0.28, 0.2, 0.4
"""The shares believed of how the target's points lie differently from those in the user's box."""
SLIGHT, HELD_SIZE, HELD_SHAPE = 0.3, 0.35, 0.28
"""A change of log size well under the first is mostly noise, so these shares of it are undone."""
RATE = 0.5
LARGEST_MOVE = 0.3


@dataclass
class Finish:
    regressor: Ridge
    moments: np.ndarray
    """Of the target's points in the user's nearest box."""
    sides: np.ndarray
    """Of the box set out from, were the target upright."""
    move: np.ndarray = field(default_factory=lambda: np.zeros(4))

    @classmethod
    def of(cls, memory: Memory, frame: int, sides: np.ndarray, dtype: torch.dtype) -> Self:
        nearest = sorted(memory.users, key=lambda samples: abs(samples.frame - frame))[:USERS]
        features, moves = all_misses(nearest)
        regressor = Ridge(features.shape[1], 4, PENALTY, dtype)
        regressor.fit(features, moves)
        return cls(regressor, nearest[0].extras["moments"], sides)

    def measure(
        self, picture: Picture, box: Box, view: FeatureMap, foreground: Foreground, clear: float
    ) -> None:
        """The less `clear` the target is, from 1 to 0, the more the earlier move stands."""
        boxes, pose = np.array([box]), view.window.pose
        move = REGRESSED * pose.to_picture(boxes, self.regressor(view.read(boxes).features))[0]
        if pose.slight:
            spread = foreground.moments(picture, box, view.points) - self.moments
            spread = spread.clip(-LARGEST_MOVE, LARGEST_MOVE)
            spread[:2] *= SHIFTED
            damp_sizes(spread, SPREAD_SIZE, SPREAD_SHAPE)
            move += spread
        self.move += RATE * clear * (move - self.move)

    def __call__(self, box: Box, pose: Pose = UPRIGHT) -> Box:
        back = np.r_[0, 0, np.log(self.sides / box[2:]) + pose.growth]
        changes = np.array([back[2] + back[3], back[2] - back[3]]) / 2
        damp_sizes(back, *(HELD_SIZE, HELD_SHAPE) * np.exp(-np.square(changes / SLIGHT)))
        return Box.of(mended(np.array([box]), (self.move + back)[None])[0])
