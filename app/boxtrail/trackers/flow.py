"""The target's motion between two frames, measured by optical flow (Kalal's median flow)."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import cv2
import numpy as np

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
_PLACES = (np.indices((GRID, GRID)).reshape(2, -1).T + 0.5) / GRID - 0.5
_LATTICE = np.indices((5, 5)).reshape(2, -1).T - 2
_RIM = _LATTICE[np.abs(_LATTICE).max(axis=1) == 2] * 0.18 * SIZE
"""Points near the surroundings' edge, in their pixels from the centre."""


class Flow(NamedTuple):
    change: np.ndarray | None
    """Of the target's state, if it could be measured."""
    spin: float | None
    """How far it turned clockwise, in radians."""
    background: np.ndarray
    """How far the background moved; 0 if that could not be measured."""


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

    def flow(self, picture: Picture, active: np.ndarray, inner: float = 0.8) -> Flow:
        """Up to `picture`, from the `inner` share of the box's `active` quadrants."""
        zoom, places = SIZE / np.array(self.region[2:]), _PLACES
        if active[:4].any():
            places = places[active[(places[:, 0] > 0) + 2 * (places[:, 1] > 0)]]
        before = np.vstack([_RIM / zoom, places * inner * self.box[2:]])
        start = (before * zoom + (SIZE - 1) / 2).astype(np.float32)
        grey = _grey(picture, self.region)
        end, found = _flow(self.grey, grey, start)
        back, returned = _flow(grey, self.grey, end)
        errors = np.where(found & returned, np.hypot(*(back - start).T), np.inf)
        moves, rim = (end - start) / zoom, len(_RIM)
        held = moves[:rim][errors[:rim] < WORST_RETURN / 2]
        background = _median(held) if len(held) > rim // 4 else np.zeros(2)
        change, spin = _change(before[rim:], moves[rim:], errors[rim:])
        return Flow(change, spin, background)


def _change(
    places: np.ndarray, moves: np.ndarray, errors: np.ndarray
) -> tuple[np.ndarray, float] | tuple[None, None]:
    if (typical := _median(errors)) > WORST_RETURN:
        return None, None
    good = errors <= max(typical, 0.1)
    before, after = places[good], places[good] + moves[good]
    ratios = _differences(after) / _differences(before)
    growth = _median(np.abs(ratios)).clip(1 - LARGEST_GROWTH, 1 + LARGEST_GROWTH)
    change = np.array([*_median(after - growth * before), *np.log([growth, growth])])
    return change, float(_median(np.angle(ratios)))


def _differences(points: np.ndarray) -> np.ndarray:
    """Of every pair, as complex numbers: their ratio is a growth and a turn."""
    numbers, order = points.view(complex), np.arange(len(points))
    return (numbers - numbers.T)[order[:, None] < order]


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
