"""The other annotated objects on a frame, which a target may be mistaken for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from boxtrail.geometry import Box, overlap

CROSSING, TOUCHING = 0.1, 0.2
"""Overlaps with another object's box."""
LEAVING, ENTERING = 0.5, 0.75
"""Gaps to the picture's edge, in shorter sides of the box."""
LONGEST_CROSSING = 45
"""Frames. Objects that overlap for longer travel together, as a rider and a bicycle do."""


@dataclass(frozen=True)
class Company:
    boxes: Sequence[Box]
    size: tuple[int, int]

    def __bool__(self) -> bool:
        return bool(self.boxes)

    def touches(self, box: Box, least: float = TOUCHING) -> bool:
        return any(overlap(box, other) > least for other in self.boxes)

    def is_met(self, box: Box, ahead: Box) -> bool:
        """Whether a target bound `ahead` meets another, or the edge where more may come in."""
        leaving = self and self._edge_gap(ahead) < min(self._edge_gap(box), CROSSING)
        return bool(leaving) or self.touches(box, CROSSING)

    def is_look_alike(self, last: Box, found: Box) -> bool:
        """What has left comes back by an edge, not in the middle."""
        return bool(self) and self._edge_gap(last) < LEAVING and self._edge_gap(found) > ENTERING

    def _edge_gap(self, box: Box) -> float:
        return min(box.x, box.y, *np.subtract(self.size, box.corners[2:])) / min(box.w, box.h)
