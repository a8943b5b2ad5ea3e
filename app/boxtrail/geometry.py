"""Boxes: x, y, w, h in float pixels of the upright picture, from its top-left corner."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from boxtrail.errors import InputError

LARGEST_COORDINATE = 1e6


class Box(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    @classmethod
    def of(cls, values: Iterable[float]) -> Box:
        """Any four numbers as plain floats, unchecked."""
        return cls(*map(float, values))

    @classmethod
    def from_corners(cls, x1: float, y1: float, x2: float, y2: float) -> Box:
        return cls(min(x1, x2), min(y1, y2), abs(x2 - x1), abs(y2 - y1))

    @property
    def corners(self) -> tuple[float, float, float, float]:
        return self.x, self.y, self.x + self.w, self.y + self.h

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.w / 2, self.y + self.h / 2

    @property
    def area(self) -> float:
        return self.w * self.h

    def contains(self, x: float, y: float) -> bool:
        return self.x <= x <= self.x + self.w and self.y <= y <= self.y + self.h

    def moved(self, dx: float, dy: float) -> Box:
        return Box(self.x + dx, self.y + dy, self.w, self.h)

    def clipped(self, width: float, height: float) -> Box:
        """The part inside a picture; its area is 0 if there is none."""
        x1, x2 = (min(max(x, 0.0), width) for x in (self.x, self.x + self.w))
        y1, y2 = (min(max(y, 0.0), height) for y in (self.y, self.y + self.h))
        return Box.from_corners(x1, y1, x2, y2)


def checked_box(values: Iterable[float], size: tuple[int, int] | None = None) -> Box:
    """A box from outside, refused if it is empty or misses a picture of `size` (width, height)."""
    try:
        box = Box.of(values)
    except TypeError, ValueError:
        raise InputError(f"A box is four numbers, x, y, w, h; got {values!r}.") from None
    text = ",".join(f"{value:g}" for value in box)
    if not all(math.isfinite(value) and abs(value) <= LARGEST_COORDINATE for value in box):
        raise InputError(f"The box {text} needs finite numbers up to {LARGEST_COORDINATE:,.0f}.")
    if box.w <= 0 or box.h <= 0:
        raise InputError(f"The box {text} is empty: its width and height must be above 0.")
    if size and box.clipped(*size).area == 0:
        raise InputError(f"The box {text} lies outside the {size[0]} x {size[1]} picture.")
    return box


def overlap(first: ArrayLike, second: ArrayLike) -> np.ndarray:
    """Intersection over union of (..., 4) boxes, broadcast; 0 where either is empty or NaN."""
    a, b = np.asarray(first, float), np.asarray(second, float)
    # In steps: mypy takes minutes over NumPy calls that nest indexing and arithmetic.
    a_far, b_far = a[..., :2] + a[..., 2:], b[..., :2] + b[..., 2:]
    near, far = np.maximum(a[..., :2], b[..., :2]), np.minimum(a_far, b_far)
    sides = np.maximum(far - near, 0)
    shared = sides[..., 0] * sides[..., 1]
    union = a[..., 2] * a[..., 3] + b[..., 2] * b[..., 3] - shared
    return np.divide(shared, union, out=np.zeros_like(shared), where=union > 0)


def centres(boxes: ArrayLike) -> np.ndarray:
    array = np.asarray(boxes, float)
    return array[..., :2] + array[..., 2:] / 2


def interpolate(frames: ArrayLike, key_frames: ArrayLike, key_boxes: ArrayLike) -> np.ndarray:
    """(N, 4) boxes at `frames`, linear between rising `key_frames` and held beyond them."""
    at, keys = np.asarray(frames, float), np.asarray(key_frames, float)
    return np.stack([np.interp(at, keys, side) for side in np.asarray(key_boxes, float).T], axis=-1)
