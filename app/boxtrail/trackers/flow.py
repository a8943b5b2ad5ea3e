"""The target's motion between two frames, measured by optical flow (Kalal's median flow)."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from scipy.spatial.distance import pdist

from boxtrail.footage import Picture
from boxtrail.geometry import Box
from boxtrail.trackers.sampling import cut, from_centres

SIZE, REACH = 112, 3.0
"""The surroundings' side: in pixels, and in sizes of the target."""
GRID = 8
WINDOW = 9
WORST_RETURN = 1.0
"""Pixels. If points that flow there and back typically miss by more, nothing is measured."""
LARGEST_GROWTH = 0.1


@dataclass(frozen=True, eq=False)
class Surroundings:
    box: Box
    region: Box
    grey: np.ndarray

    @classmethod
    def of(cls, picture: Picture, box: Box) -> Self:
        sides = REACH * np.sqrt(np.array(box[2:]) * np.sqrt(box.area))
        region = Box.of(from_centres(box.centre, sides))
        return cls(box, region, _grey(picture, region))

    def motion(self, picture: Picture, active: np.ndarray, inner: float = 0.8) -> np.ndarray | None:
        """The change of state up to `picture`, from the `inner` share of the box.

        Only points in the `active` quadrants count.
        """
        zoom = SIZE / np.array(self.region[2:])
        places = (np.indices((GRID, GRID)).reshape(2, -1).T + 0.5) / GRID - 0.5
        if active[:4].any():
            places = places[active[(places[:, 0] > 0) + 2 * (places[:, 1] > 0)]]
        before = places * inner * self.box[2:]
        start = (before * zoom + (SIZE - 1) / 2).astype(np.float32)
        grey = _grey(picture, self.region)
        end, found = _flow(self.grey, grey, start)
        back, returned = _flow(grey, self.grey, end)
        errors = np.where(found & returned, np.hypot(*(back - start).T), np.inf)
        if (typical := _median(errors)) > WORST_RETURN:
            return None
        good = errors <= max(typical, 0.1)
        before, after = before[good], before[good] + (end - start)[good] / zoom
        growth = _median(pdist(after) / pdist(before)).clip(1 - LARGEST_GROWTH, 1 + LARGEST_GROWTH)
        return np.array([*_median(after - growth * before), *np.log([growth, growth])])


def _flow(old: np.ndarray, new: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    enough = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.02
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        old, new, points, points.copy(), winSize=(WINDOW, WINDOW), maxLevel=3, criteria=enough
    )
    return moved, found[:, 0] > 0


def _median(values: np.ndarray) -> np.ndarray:
    """Several times quicker than NumPy's on so few values."""
    ordered = np.sort(values, axis=0)
    return (ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2


def _grey(picture: Picture, region: Box) -> np.ndarray:
    return cv2.cvtColor(cut(picture, region, (SIZE, SIZE)), cv2.COLOR_RGB2GRAY)
