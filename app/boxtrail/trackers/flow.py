"""The target's motion between two frames, measured by optical flow (Kalal's median flow)."""

from dataclasses import dataclass
from typing import Any, Self

import cv2
import numpy as np

from boxtrail.footage import Picture
from boxtrail.geometry import Box
from boxtrail.trackers.sampling import cut, from_centres

SIZE = 128
REACH = 3.0
GRID = 8
INNER = 0.8
WIN = 9
ASPECT = 0.0
FB = 1.0


@dataclass(frozen=True, eq=False)
class Surroundings:
    box: Box
    region: Box
    grey: np.ndarray

    @classmethod
    def of(cls, picture: Picture, box: Box) -> Self:
        sides = np.array(box[2:])
        sides = REACH * np.sqrt(sides * np.sqrt(box.area))
        region = Box.of(from_centres(box.centre, sides))
        return cls(box, region, _grey(picture, region))

    def motion(self, picture: Picture, active: np.ndarray) -> np.ndarray | None:
        zoom = SIZE / np.array(self.region[2:])
        places = (np.indices((GRID, GRID)).reshape(2, -1).T + 0.5) / GRID - 0.5
        if active[:4].any():
            places = places[active[(places[:, 0] > 0) + 2 * (places[:, 1] > 0)]]
        before = places * INNER * self.box[2:]
        start = (before * zoom + (SIZE - 1) / 2).astype(np.float32)
        grey = _grey(picture, self.region)
        options: dict[str, Any] = {"winSize": (WIN, WIN), "maxLevel": 3, "criteria": (3, 10, 0.02)}
        end, found, _ = cv2.calcOpticalFlowPyrLK(self.grey, grey, start, start.copy(), **options)
        back, returned, _ = cv2.calcOpticalFlowPyrLK(grey, self.grey, end, end.copy(), **options)
        errors = np.where((found * returned).ravel(), np.linalg.norm(back - start, axis=1), np.inf)
        if (typical := np.median(errors)) > FB:
            return None
        good = errors <= max(typical, 0.1)
        before, after = before[good], before[good] + (end - start)[good] / zoom
        i, j = np.triu_indices(len(before), 1)
        old, new = before[i] - before[j], after[i] - after[j]
        growth = np.median(np.linalg.norm(new, axis=1) / np.linalg.norm(old, axis=1))
        growth = np.array([growth, growth])
        if ASPECT:
            for axis in (0, 1):
                wide = np.abs(old[:, axis]) > 0.25 * self.box[2 + axis]
                if wide.sum() > 10:
                    each = np.median(new[wide, axis] / old[wide, axis])
                    growth[axis] += ASPECT * (each - growth[axis])
        growth = growth.clip(0.9, 1.1)
        return np.array([*np.median(after - growth * before, axis=0), *np.log(growth)])


def _grey(picture: Picture, region: Box) -> np.ndarray:
    return cv2.cvtColor(cut(picture, region, (SIZE, SIZE)), cv2.COLOR_RGB2GRAY)
