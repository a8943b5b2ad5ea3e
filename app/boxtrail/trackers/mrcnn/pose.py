"""How a target has turned in the picture's plane, so that the networks can be shown it upright.

Boxes stay level with the picture. The target counts as an ellipse that its box just holds.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from boxtrail.geometry import Box
from boxtrail.trackers.sampling import rotation

SLIGHT = math.radians(10)
_CLOCKWISE = np.array([0, 1, 3, 2])
"""The patches' numbers, from the top left round. As a permutation, it is its own inverse."""


class Pose(NamedTuple):
    turn: float = 0.0
    """Clockwise, in radians."""
    shape: float = 0.0
    """The logarithm of width over height before it turned."""

    def turned(self, angle: float, box: Box) -> Pose:
        return Pose(self.turn + angle, self.shape if self.turn else math.log(box.w / box.h))

    @property
    def slight(self) -> bool:
        return abs(math.remainder(self.turn, math.tau)) < SLIGHT

    @property
    def growth(self) -> np.ndarray:
        """The logarithms of how the turn has changed the box's sides."""
        squares = np.exp((self.shape, -self.shape))
        return np.log(self._mixing @ squares / squares) / 2

    @property
    def corners(self) -> np.ndarray:
        """For each of the target's patches, the corner of the box that it is now nearest to."""
        return np.roll(_CLOCKWISE, -round(self.turn / (math.pi / 2)))[_CLOCKWISE]

    def own_sides(self, sides: ArrayLike) -> np.ndarray:
        """The target's own width and height in boxes of these sides."""
        sides = np.asarray(sides)
        if not self.turn:
            return sides
        upright = np.array((self.shape, -self.shape)) / 2
        return np.exp(upright + (np.log(sides) - upright - self.growth) @ self._mixing)

    def to_picture(self, boxes: np.ndarray, moves: np.ndarray) -> np.ndarray:
        """Moves along the target's own axes, as moves of these boxes."""
        sides = boxes[:, 2:]
        shifts = (moves[:, :2] * self.own_sides(sides)) @ rotation(self.turn).T / sides
        return np.hstack([shifts, moves[:, 2:] @ self._mixing])

    def to_target(self, boxes: np.ndarray, moves: np.ndarray) -> np.ndarray:
        sides = boxes[:, 2:]
        shifts = (moves[:, :2] * sides) @ rotation(self.turn) / self.own_sides(sides)
        return np.hstack([shifts, moves[:, 2:] @ self._mixing])

    @property
    def _mixing(self) -> np.ndarray:
        """How much each of the box's sides says about each of the target's."""
        return np.square(rotation(self.turn))


UPRIGHT = Pose()
